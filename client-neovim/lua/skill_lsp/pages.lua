-- Pages that the server writes, in scratch windows. They follow the workspace, and <CR> opens a line's link.

local M = {}

--- By buffer: the client, method and params that made the page, and its links.
local open_pages = {}

local function fill(buffer, result)
  open_pages[buffer].links = result.links or {}
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(result.text, '\n', { trimempty = true }))
  vim.bo[buffer].modifiable = false
end

local function follow_link()
  local line = vim.fn.line('.') - 1
  local link = vim.iter(open_pages[vim.api.nvim_get_current_buf()].links):find(function(each)
    return each.range.start.line == line
  end)
  if not link then
    return
  end
  local uri, target = link.target:match('^(.*)#L(%d+)$')
  local start = { line = tonumber(target) - 1, character = 0 }
  vim.cmd.wincmd('p')
  vim.lsp.util.show_document({ uri = uri, range = { start = start, ['end'] = start } }, 'utf-8')
end

local function create_window(page, is_markdown)
  local buffer = vim.api.nvim_create_buf(false, true)
  open_pages[buffer] = page
  vim.bo[buffer].bufhidden = 'wipe'
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      open_pages[buffer] = nil
    end,
  })
  local window = vim.api.nvim_open_win(buffer, true, { vertical = true })
  for _, option in ipairs({ 'wrap', 'linebreak', 'breakindent' }) do
    vim.wo[window][0][option] = true
  end
  vim.bo[buffer].filetype = is_markdown and 'markdown' or 'text'
  vim.keymap.set('n', '<CR>', follow_link, { buffer = buffer, desc = 'Open the file that this line names' })
  return buffer
end

function M.open(client, method, params)
  client:request(method, params, function(err, result)
    if err then
      return vim.notify(err.message, vim.log.levels.WARN)
    end
    local page = { client = client, method = method, params = params }
    fill(create_window(page, method == 'skill-lsp/render'), result)
  end)
end

local function is_outdated(page, outdated)
  return vim.iter(outdated):any(function(each)
    local is_about_it = type(each.uri) ~= 'string' or each.uri == page.params.uri
    return page.method == 'skill-lsp/' .. each.request and is_about_it
  end)
end

--- Handles `skill-lsp/changed`.
function M.refresh(_, changed, context)
  for buffer, page in pairs(open_pages) do
    if page.client.id == context.client_id and is_outdated(page, changed.outdated) then
      page.client:request(page.method, page.params, function(err, result)
        if open_pages[buffer] then
          fill(buffer, result or { text = err.message })
        end
      end)
    end
  end
end

return M
