"""Hosts' configuration files in Neovim."""

import json

from support.neovim import TYPIST, run_in_neovim
from support.workspaces import check_json, write_files

SETTINGS, GUARD = ".claude/settings.json", ".claude/hooks/guard.sh"

CHOOSER = """
start_typing_in('.claude/settings.json')
ask([[vim.lsp.completion.enable(true, vim.lsp.get_clients({ bufnr = 0 })[1].id, 0)]])

local function choose(...)
  for _, label in ipairs({ ... }) do
    press('<C-x><C-o>')
    wait_for('the menu for ' .. label, function() return ask('return vim.fn.pumvisible()') == 1 end)
    local offered = ask([[return vim.tbl_map(function(item) return item.abbr end, vim.fn.complete_info().items)]])
    local index = vim.fn.index(offered, label)
    assert(index >= 0, label .. ' is not among ' .. vim.inspect(offered))
    vim.rpcrequest(child, 'nvim_select_popupmenu_item', index, true, true, vim.empty_dict())
    wait_for('the menu to close', function() return ask('return vim.fn.pumvisible()') == 0 end)
  end
end

local function save()
  press('<Esc>:write<CR>')
  wait_for('the write', function() return not ask('return vim.bo.modified') end)
  vim.fn.jobstop(child)
end
"""


def test_a_hook_and_a_permission_rule_from_completion_alone(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", SETTINGS: "", GUARD: "#!/bin/sh\n"})
    (tmp_path / GUARD).chmod(0o755)
    run_in_neovim(
        tmp_path,
        TYPIST
        + CHOOSER
        + """
        press('i')
        choose('{ }', 'hooks', 'PreToolUse', 'Bash')
        press('<Tab>')
        choose('.claude/hooks/guard.sh')
        press('<Esc>ggo')
        choose('permissions', 'deny', 'Bash(…)', 'git push *')
        save()
        """,
    )
    handler = {"type": "command", "command": f'"${{CLAUDE_PROJECT_DIR}}"/{GUARD}'}
    assert json.loads((tmp_path / SETTINGS).read_text()) == {
        "permissions": {"deny": ["Bash(git push *)"]},
        "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]},
    }
    assert check_json(tmp_path) == []


def test_a_key_between_quotes_that_the_editor_has_paired(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", SETTINGS: '{"mod"}\n'})
    run_in_neovim(
        tmp_path, TYPIST + CHOOSER + "press('fda') choose('model') press('<Right>: ') choose('opus') save()"
    )
    assert json.loads((tmp_path / SETTINGS).read_text()) == {"model": "opus"}
