-- Connects Maude and CafeOBJ buffers to `reprove lsp`. Set vim.g.reprove_command to a list to start it another way.
local M = {}

local client_id

local function show_verdicts(client, buffer)
  if client.server_capabilities.inlayHintProvider then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

-- Before 0.10, Neovim has only code lenses, and does not hear when they change. Diagnostics change with them.
local function on_diagnostics(...)
  vim.lsp.handlers['textDocument/publishDiagnostics'](...)
  if not vim.lsp.inlay_hint and (vim.bo.filetype == 'maude' or vim.bo.filetype == 'cafeobj') then
    vim.lsp.codelens.refresh()
  end
end

function M.attach()
  local config = {
    name = 'reprove',
    cmd = vim.g.reprove_command or { 'reprove', 'lsp' },
    flags = { debounce_text_changes = 20 },
    handlers = { ['textDocument/publishDiagnostics'] = on_diagnostics },
    on_attach = show_verdicts,
  }
  if vim.fn.executable(config.cmd[1]) == 0 then
    return
  end
  vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
  if not (client_id and vim.lsp.get_client_by_id(client_id)) then
    client_id = (vim.lsp.start or vim.lsp.start_client)(config)
  end
  vim.lsp.buf_attach_client(0, client_id)
end

return M
