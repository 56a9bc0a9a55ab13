-- :SkillLspContext, :SkillLspReaders and :SkillLspNew. They work in any file of a workspace, such as source code.

local pages = require('skill_lsp.pages')

local M = {}

local function current_path()
  local name = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) or ''
  return name ~= '' and name or vim.fn.getcwd()
end

--- Starts the server if no file of this workspace has done so.
local function current_client()
  local attached = vim.lsp.get_clients({ name = 'skill_lsp', bufnr = 0 })[1]
  if attached then
    return attached
  end
  local config = vim.deepcopy(vim.lsp.config.skill_lsp)
  config.root_dir = vim.fs.root(current_path(), config.root_markers) or vim.fn.getcwd()
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or -1)
  local is_ready = client and vim.wait(30000, function()
    return client.initialized or client:is_stopped()
  end)
  return is_ready and client.initialized and client or nil
end

local function show(method, params)
  local client = current_client()
  if not client then
    return vim.notify('skill-lsp did not start. See :checkhealth vim.lsp.', vim.log.levels.WARN)
  end
  pages.open(client, method, vim.tbl_extend('error', params, { uri = vim.uri_from_fname(current_path()) }))
end

local function complete_host(typed)
  local client = current_client()
  local answer = client and client:request_sync('skill-lsp/hosts', { uri = vim.uri_from_fname(current_path()) })
  return vim
    .iter(answer and answer.result or {})
    :map(function(host)
      return vim.startswith(host.id, typed) and host.id or nil
    end)
    :totable()
end

local function new_file(command)
  local client = current_client()
  if not client then
    return vim.notify('skill-lsp did not start. See :checkhealth vim.lsp.', vim.log.levels.WARN)
  end
  local kind, name, host = unpack(command.fargs)
  local params = { uri = vim.uri_from_fname(current_path()), kind = kind, name = name, host = host }
  client:request('skill-lsp/new', params, function(err, made)
    if err then
      return vim.notify(err.message, vim.log.levels.WARN)
    end
    vim.lsp.util.show_document({ uri = made.uri, range = made.selection }, client.offset_encoding, { focus = true })
  end)
end

local function complete_new(typed, line)
  local word = #vim.split(line, '%s+')
  if word == 4 then
    return complete_host(typed)
  end
  return vim.tbl_filter(function(kind)
    return word == 2 and vim.startswith(kind, typed)
  end, { 'skill', 'command', 'agent', 'rule', 'plugin' })
end

function M.create()
  vim.api.nvim_create_user_command('SkillLspNew', new_file, {
    nargs = '+',
    complete = complete_new,
    desc = 'Make a skill, command, agent, rule or plugin: KIND NAME [HOST]',
  })
  vim.api.nvim_create_user_command('SkillLspContext', function(command)
    show('skill-lsp/context', { host = command.fargs[1], format = 'text' })
  end, { nargs = '?', complete = complete_host, desc = "Show what a host loads from this file's folder" })
  vim.api.nvim_create_user_command('SkillLspReaders', function()
    show('skill-lsp/readers', {})
  end, { desc = 'Show which hosts read this file, and why' })
end

return M
