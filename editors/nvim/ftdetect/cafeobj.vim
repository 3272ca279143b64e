autocmd BufRead,BufNewFile *.cafe set filetype=cafeobj
