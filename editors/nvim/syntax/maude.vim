" Maude, with reprove's proof blocks. Maude reserves no words, so this goes by their usual roles.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword 33-39,42-43,45-90,92,94-122,124,126,128-255
syntax sync fromstart

syntax keyword maudeStructure fmod endfm mod endm fth endfth th endth view endv is
syntax keyword maudeImport load sload protecting pr extending ex including inc
syntax keyword maudeKeyword sort sorts subsort subsorts op ops var vars
syntax keyword maudeKeyword eq ceq cq mb cmb rl crl nextgroup=maudeLabel skipwhite
syntax keyword maudeKeyword red reduce rew rewrite frew frewrite search match xmatch
syntax keyword maudeConditional if then else fi
syntax keyword maudeAttribute ctor assoc comm idem iter id: prec gather frozen memo strat ditto owise nonexec metadata
syntax keyword maudeBoolean true false
syntax keyword maudeOperator = => := /\\ \\/ ~ -> ~> \|= ~= =>* =>+ =>! =>1
syntax match maudeNumber /\<-\=\d\+\%([./]\d\+\)\=\>/
syntax match maudeQid /\<'\k\+/
syntax region maudeString start=/"/ skip=/\\./ end=/"/ oneline
syntax match maudeLabel /\[\s*\k\+\s*\]/ contained

syntax region maudeProof matchgroup=maudeStructure start=/^\s*proof\>/ end=/\<endp\>/ contains=ALLBUT,maudeLabel,maudeNested
syntax keyword maudeClaim contained invariant never reachable lemma leadsto terminates refines stabilizes nextgroup=maudeLabel skipwhite
syntax keyword maudeClaim contained probability distribution expectation tests nextgroup=maudeLabel skipwhite
syntax keyword maudeTactic contained of init param prove assume by induction on simplify auto using cases unfold use with
syntax keyword maudeTactic contained after within always eventually
syntax keyword maudeTactic contained define forall exists fair strongly for ranking helpful

syntax match maudeComment /\<\%(---\|\*\*\*\).*/ contains=@Spell
syntax region maudeComment matchgroup=maudeComment start=/\<\%(---\|\*\*\*\)\s*(/ end=/)/ contains=maudeNested,@Spell
syntax region maudeNested matchgroup=maudeComment start=/(/ end=/)/ contained transparent contains=maudeNested

highlight default link maudeStructure Structure
highlight default link maudeImport Include
highlight default link maudeKeyword Keyword
highlight default link maudeClaim Keyword
highlight default link maudeTactic Statement
highlight default link maudeConditional Conditional
highlight default link maudeAttribute StorageClass
highlight default link maudeBoolean Boolean
highlight default link maudeOperator Operator
highlight default link maudeNumber Number
highlight default link maudeQid Constant
highlight default link maudeString String
highlight default link maudeLabel Function
highlight default link maudeComment Comment

let b:current_syntax = 'maude'
