-- Neovim 0.11+ finds this file on the runtime path: vim.lsp.enable('skill_lsp')

local pages = require('skill_lsp.pages')

--- The server rewrites the file on disk, and Neovim would put the old encoding back at the next write.
local function fix_on_disk(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local params = { command = command.command, arguments = command.arguments }
  client:request('workspace/executeCommand', params, function(err)
    if err then
      vim.notify(err.message, vim.log.levels.WARN)
    elseif not vim.bo[context.bufnr].modified then
      vim.api.nvim_buf_call(context.bufnr, function()
        vim.cmd('silent edit')
      end)
    end
  end, context.bufnr)
end

local function show_references(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local items = vim.lsp.util.locations_to_items(command.arguments[3], client.offset_encoding)
  if #items == 0 then
    return vim.notify('No agent file refers to this file.')
  end
  vim.fn.setqflist({}, ' ', { title = command.title, items = items })
  vim.cmd('botright copen')
end

--- A command that asks the server for a page about a file.
local function show_page(method)
  return function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    pages.open(client, method, { uri = command.arguments[1] })
  end
end

--- The places that a rename left go to the quickfix list, which stays closed.
local function list_leftovers(_, result, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local items = vim.tbl_map(function(location)
    local start = location.range.start
    local column = client.offset_encoding == 'utf-8' and start.character + 1 or 1
    return { filename = vim.uri_to_fname(location.uri), lnum = start.line + 1, col = column, text = location.text }
  end, result.locations)
  vim.fn.setqflist({}, ' ', { title = 'Left by the rename', items = items })
  vim.notify(result.message .. ' See :copen.', vim.log.levels.WARN)
end

vim.filetype.add({ extension = { mdc = 'markdown' }, filename = { ['.cursorrules'] = 'markdown' } })

require('skill_lsp.commands').create()

return {
  cmd = { 'skill-lsp', 'server' },
  filetypes = { 'markdown', 'json', 'jsonc', 'toml', 'yaml' },
  root_markers = { '.skill-lsp.yaml', '.git' },
  capabilities = {
    experimental = { ['skill-lsp'] = { leftovers = true, changes = true, keepsTextAfterCursor = true } },
  },
  handlers = { ['skill-lsp/leftovers'] = list_leftovers, ['skill-lsp/changed'] = pages.refresh },
  commands = {
    ['skill-lsp.fixOnDisk'] = fix_on_disk,
    ['skill-lsp.showReferences'] = show_references,
    ['skill-lsp.showPrompt'] = show_page('skill-lsp/render'),
    ['skill-lsp.showScorecard'] = show_page('skill-lsp/scorecard'),
    ['skill-lsp.showReaders'] = show_page('skill-lsp/readers'),
  },
}
