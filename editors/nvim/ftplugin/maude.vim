if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:---,:*** commentstring=---\ %s
setlocal iskeyword+=-,',?,$
let b:undo_ftplugin = 'setlocal comments< commentstring< iskeyword< omnifunc<'

if has('nvim-0.7')
  lua require('reprove').attach()
endif
