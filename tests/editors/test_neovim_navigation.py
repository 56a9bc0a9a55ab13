from support.neovim import TYPIST, run_in_neovim
from support.workspaces import write_files

FILES = {
    ".git/HEAD": "",
    "CLAUDE.md": "# Orchard\n\n@docs/guide.md\n",
    "docs/guide.md": "# Guide\n\n## Release dates\n\nYear first.\n",
    ".claude/commands/ship-it.md": "Ship it.\n",
}


def test_completion_fills_in_a_path_an_anchor_and_a_name(tmp_path):
    run_in_neovim(
        write_files(tmp_path, FILES),
        TYPIST
        + """
        start_typing_in('CLAUDE.md')
        for typed, expected in pairs({
          ['é😀 @guid'] = 'é😀 @docs/guide.md',
          ['See @docs/g'] = 'See @docs/guide.md',
          ['[When](docs/guide.md#rel'] = '[When](docs/guide.md#release-dates',
          ['Run /ship-'] = 'Run /ship-it',
        }) do
          press('<Esc>Go' .. typed .. '<C-x><C-o>')
          wait_for('the menu for ' .. typed, function() return ask('return vim.fn.pumvisible()') == 1 end)
          press('<C-y>')
          wait_for('the menu to close', function() return ask('return vim.fn.pumvisible()') == 0 end)
          local line = ask('return vim.api.nvim_get_current_line()')
          assert(line == expected, line)
        end
        vim.fn.jobstop(child)
        """,
    )


def test_the_lenses_list_the_importers_and_show_the_prompt(tmp_path):
    run_in_neovim(
        write_files(tmp_path, FILES),
        """
        local function run_lens(path, title)
          open(path)
          local client = vim.lsp.get_clients({ bufnr = 0 })[1]
          local params = { textDocument = vim.lsp.util.make_text_document_params() }
          local lenses = client:request_sync('textDocument/codeLens', params, 90000).result
          local lens = vim.iter(lenses):find(function(each) return each.command.title:find(title, 1, true) end)
          client:exec_cmd(lens.command, { bufnr = vim.api.nvim_get_current_buf() })
        end

        run_lens('docs/guide.md', 'loaded by 1')
        local item = vim.fn.getqflist()[1]
        assert(vim.fs.basename(vim.fn.bufname(item.bufnr)) == 'CLAUDE.md' and item.lnum == 3)
        vim.cmd.cclose()

        run_lens('CLAUDE.md', 'with 1 import')
        wait_for('the prompt', function() return vim.bo.buftype == 'nofile' end)
        assert(buffer_text():find('Year first.', 1, true))
        """,
    )
