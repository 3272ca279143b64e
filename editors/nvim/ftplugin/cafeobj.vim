if exists('b:did_ftplugin')
  finish
endif

runtime ftplugin/maude.vim
setlocal comments=:--,:** commentstring=--\ %s
