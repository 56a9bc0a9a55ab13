"""What loads in the monorepo, from three folders."""

import shutil

import pytest

from support.neovim import run_in_neovim
from support.workspaces import REPOSITORY

PAGES = """
local function show(command)
  local before = vim.api.nvim_get_current_buf()
  vim.cmd(command)
  wait_for('the page', function() return vim.api.nvim_get_current_buf() ~= before end)
  return vim.api.nvim_get_current_buf()
end

local function at_start(page)
  local names = {}
  for name in buffer_text(page):match('At the start\\n(.-)\\n\\n'):gmatch('(%S+)  ~%d+ tokens') do
    table.insert(names, name)
  end
  return table.concat(names, ' ')
end
"""


@pytest.fixture
def monorepo(tmp_path):
    return shutil.copytree(REPOSITORY / "fixtures/monorepo", tmp_path, dirs_exist_ok=True)


def test_the_command_from_three_folders_with_no_agent_file_open(monorepo):
    script = """
    for _, case in ipairs({
      { 'api/orders.py', 'codex', 'AGENTS.md api/AGENTS.override.md' },
      { 'web/src/Basket.tsx', 'claude', 'CLAUDE.md AGENTS.md docs/style.md web/CLAUDE.md web/AGENTS.md' },
      { 'GEMINI.md', 'gemini', 'GEMINI.md AGENTS.md' },
    }) do
      vim.cmd.edit(case[1])
      local page = show('SkillLspContext ' .. case[2])
      assert(at_start(page) == case[3], buffer_text(page))
      vim.cmd.close()
    end
    assert(#vim.lsp.get_clients() == 1)
    assert(vim.deep_equal(vim.fn.getcompletion('SkillLspContext co', 'cmdline'), { 'codex', 'copilot' }))
    """
    run_in_neovim(monorepo, PAGES + script)


def test_the_page_follows_unsaved_edits_and_the_disk(monorepo):
    script = """
    open('web/CLAUDE.md')
    local memory, page = vim.api.nvim_get_current_buf(), show('SkillLspContext')
    vim.api.nvim_buf_set_lines(memory, -1, -1, false, { '@../docs/testing.md' })
    wait_for('the import', function() return at_start(page):find('docs/testing.md', 1, true) end)
    vim.fn.writefile({ '# Only here' }, 'CLAUDE.local.md')
    wait_for('the new file', function() return at_start(page):find('CLAUDE.local.md', 1, true) end)
    """
    run_in_neovim(monorepo, PAGES + script)


def test_the_lens_opens_the_reasons_and_enter_opens_the_culprit(monorepo):
    script = """
    open('api/AGENTS.md')
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    local lens = vim.iter(client:request_sync('textDocument/codeLens', params, 90000).result):find(function(each)
      return each.command.command == 'skill-lsp.showReaders'
    end)
    assert(lens.command.title:find('; not .*Codex'), lens.command.title)
    client:exec_cmd(lens.command, { bufnr = 0 })
    wait_for('the reasons', function() return buffer_text():find('Codex: not loaded', 1, true) end)
    assert(vim.wo.wrap and vim.wo.linebreak)
    go_to('api/AGENTS.override.md hides it')
    vim.api.nvim_feedkeys(vim.keycode('<CR>'), 'x', false)
    assert(vim.fn.expand('%:t') == 'AGENTS.override.md', vim.fn.expand('%'))
    """
    run_in_neovim(monorepo, PAGES + script)
