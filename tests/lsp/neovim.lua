-- Edits brighten.c and brighten.cl as a user would, and writes what Neovim then shows to $SEEN as JSON.
local seen = {}

local function wait_for(condition)
  assert(vim.wait(120000, condition, 5), 'timed out')
end

local function edit(name)
  vim.cmd('hide edit ' .. name)
  wait_for(function() return next(vim.lsp.buf_get_clients and vim.lsp.buf_get_clients(0) or vim.lsp.get_clients({ bufnr = 0 })) end)
  return vim.api.nvim_get_current_buf()
end

local function marks(buffer, count)
  wait_for(function() return #vim.diagnostic.get(buffer) == count end)
  return vim.tbl_map(function(d)
    local line = vim.api.nvim_buf_get_lines(buffer, d.lnum, d.lnum + 1, true)[1]
    return { d.code or d.user_data.lsp.code, line:sub(d.col + 1, d.end_col) }
  end, vim.diagnostic.get(buffer))
end

local function use()
  if vim.lsp.start then
    dofile(vim.env.SETTINGS)
  else -- Neovim 0.7
    local client = vim.lsp.start_client({ cmd = { 'cllint', '--lsp' }, root_dir = vim.fn.getcwd() })
    vim.api.nvim_create_autocmd('BufReadPost', { callback = function() vim.lsp.buf_attach_client(0, client) end })
  end
  local host = edit('brighten.c')
  vim.cmd([[%s/sizeof(count)/\/* é😀 *\/ sizeof(\&count)/]])
  seen.after_typing = marks(host, 1)

  vim.fn.search('sizeof(&count)')
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  marks(host, 0)
  seen.after_fixing = vim.trim(vim.api.nvim_get_current_line())

  if vim.lsp.inlay_hint then
    vim.lsp.inlay_hint.enable(true)
    wait_for(function() return #vim.lsp.inlay_hint.get({ bufnr = host }) == 4 end)
    seen.hint = vim.lsp.inlay_hint.get({ bufnr = host })[4].inlay_hint.label
  end

  vim.fn.search('&gain')
  vim.lsp.buf.hover()
  wait_for(function() return #vim.api.nvim_list_wins() == 2 end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, 1, true)[1]

  vim.lsp.buf.definition()
  wait_for(function() return vim.api.nvim_get_current_buf() ~= host end)
  seen.definition = { vim.fn.expand('%:t'), vim.fn.expand('<cword>') }

  edit('brighten.cl')
  vim.cmd('%s/float gain/int gain/')
  seen.after_editing_the_kernel = marks(host, 1)
end

local _, failure = pcall(use)
seen.failure = failure
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.SEEN)
vim.cmd('qall!')
