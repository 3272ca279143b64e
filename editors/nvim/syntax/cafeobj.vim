" CafeOBJ. It reserves no words, so this goes by their usual roles.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword 33-39,42-43,45-90,92,94-122,124,126,128-255

syntax keyword cafeobjStructure mod mod! mod* module module! module* view make principal-sort open close eof
syntax keyword cafeobjImport pr protecting ex extending inc including us using load require
syntax keyword cafeobjKeyword op ops bop bops pred var vars eq ceq beq bceq sort hsort red reduce
syntax keyword cafeobjConditional if then else fi
syntax keyword cafeobjAttribute constr assoc comm idem id: prec: strat: l-assoc r-assoc owise :nonexec
syntax keyword cafeobjBoolean true false
syntax match cafeobjNumber /\<-\=\d\+\>/
syntax region cafeobjString start=/"/ skip=/\\./ end=/"/ oneline
syntax match cafeobjComment /\<\%(--\|\*\*\).*/ contains=@Spell
syntax region cafeobjComment start=/#|/ end=/|#/ contains=@Spell

highlight default link cafeobjStructure Structure
highlight default link cafeobjImport Include
highlight default link cafeobjKeyword Keyword
highlight default link cafeobjConditional Conditional
highlight default link cafeobjAttribute StorageClass
highlight default link cafeobjBoolean Boolean
highlight default link cafeobjNumber Number
highlight default link cafeobjString String
highlight default link cafeobjComment Comment

let b:current_syntax = 'cafeobj'
