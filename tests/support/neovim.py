"""Lua scripts run in real headless Neovim, with the client as users load it."""

import json
import os
import shutil
import subprocess

import pytest

from support.workspaces import COMMAND, REPOSITORY

PRELUDE = """
vim.opt.runtimepath:append(%s)
vim.cmd('filetype on')
vim.o.swapfile = false
vim.lsp.config('skill_lsp', { cmd = vim.json.decode(%s) })
vim.lsp.enable('skill_lsp')

local function wait_for(what, condition)
  assert(vim.wait(90000, condition, 20), 'timed out waiting for ' .. what)
end

local function diagnostic(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == code end)
end

local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  wait_for('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\\V]] .. text, 'c') > 0, 'no such text: ' .. text)
end

local function apply_action(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title, 1, true) == 1 end })
end

local function buffer_text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\\n')
end
"""

# A script runs to its end before typed keys are read, so the keys go to an embedded Neovim.
TYPIST = """
local child = vim.fn.jobstart({ vim.v.progpath, '--clean', '--headless', '--embed', '-n' }, { rpc = true })
local function ask(code, ...) return vim.rpcrequest(child, 'nvim_exec_lua', code, { ... }) end
local function press(keys) vim.rpcrequest(child, 'nvim_input', keys) end

local function start_typing_in(path)
  ask([[
    local runtime, command, path = ...
    vim.o.runtimepath, vim.o.completeopt = runtime, 'menuone,noinsert'
    vim.lsp.config('skill_lsp', { cmd = command, handlers = {
      ['skill-lsp/status'] = function(_, status) vim.g.ready = status.state == 'ready' and status.files > 0 end,
    } })
    vim.lsp.enable('skill_lsp')
    vim.cmd.edit(path)
  ]], vim.o.runtimepath, vim.lsp.config.skill_lsp.cmd, path)
  wait_for('the index', function() return ask('return vim.g.ready') == true end)
end
"""


def run_in_neovim(root, script):
    """The script may use the functions of `PRELUDE`. A failed `assert` fails the test."""
    neovim = os.environ.get("SKILL_LSP_NVIM") or shutil.which("nvim")
    if not neovim:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Neovim 0.11+ is not on PATH or in SKILL_LSP_NVIM"
        )
    client, command = (
        json.dumps(str(REPOSITORY / "client-neovim")),
        json.dumps(json.dumps([*COMMAND, "server"])),
    )
    lua = root.parent / f"{root.name}.lua"
    lua.write_text(f"{PRELUDE % (client, command)}\n{script}\nprint('script finished')\n")
    state = {f"XDG_{name}_HOME": f"{root}-state" for name in ("STATE", "DATA", "CACHE")}
    run = subprocess.run(
        [neovim, "--clean", "--headless", "-l", lua],
        cwd=root,
        env=os.environ | state,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0 and "script finished" in run.stderr, run.stderr
