autocmd BufRead,BufNewFile *.maude,*.proof set filetype=maude
