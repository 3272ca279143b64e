package mixfix

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// Much text is calls in prefix form, such as f(a, g(X)), that have one reading wherever they stand.
// One pass folds each of those into a single token, so that the chart has only the rest to work on.
// A call in any doubt stays as it is.

// A piece is a token, or the call that starts at it.
type piece struct {
	word  *word
	call  *term.Term
	at    int32
	depth int32 // of the call
}

// folded returns the input with its plain calls folded, or nil if it has none.
func (in *input) folded() *input {
	if in.unbalanced {
		return nil
	}
	for _, form := range in.forms {
		if !isBalanced(form) {
			return nil
		}
		in.reserve(form)
	}
	pieces, closer := in.scratch.pieces[:0], in.entry(")")
	for i, w := range in.entries[:len(in.tokens)] {
		if w == closer {
			if start, whole := in.callAtEnd(pieces); whole.call != nil {
				if whole.depth > MaxDepth {
					return nil // the chart reports that
				}
				pieces = append(pieces[:start], whole)
				continue
			}
		}
		pieces = append(pieces, piece{word: w, at: int32(i)})
	}
	in.scratch.pieces = pieces
	if len(pieces) == len(in.tokens) {
		return nil
	}
	return in.withPieces(pieces)
}

func (in *input) withPieces(pieces []piece) *input {
	s := &in.scratch
	tokens, entries := s.short.tokens[:0], s.short.entries[:0]
	s.calls = slices.Grow(s.calls[:0], len(pieces))
	for _, p := range pieces {
		if p.call != nil {
			s.calls = append(s.calls, call{term: [1]*term.Term{p.call}})
			c := &s.calls[len(s.calls)-1]
			c.atoms, p.word = c.term[:], &c.word
		}
		tokens, entries = append(tokens, in.tokens[p.at]), append(entries, p.word)
	}
	s.short = *in
	s.short.tokens, s.short.entries = tokens, append(entries, in.entries[len(in.tokens)])
	return &s.short
}

// A call is the word for a folded call, with room for its one atom.
type call struct {
	word
	term [1]*term.Term
}

// callAtEnd reads the last pieces as a call that lacks only its closing parenthesis, and returns where it starts.
func (in *input) callAtEnd(pieces []piece) (start int, whole piece) {
	start = len(pieces) - 2
	for start > 0 && pieces[start].word == in.punctuation[','] && pieces[start+1].word != in.punctuation[')'] {
		start -= 2
	}
	if start--; start < 0 || pieces[start+1].word != in.punctuation['('] || !in.namesOnlyOperators(pieces[start]) {
		return 0, piece{}
	}
	args, depth := in.scratch.args[:0], int32(0)
	for i := start + 2; i < len(pieces); i += 2 {
		arg := in.onlyTerm(pieces[i])
		if arg == nil {
			return 0, piece{}
		}
		args, depth = append(args, arg), max(depth, pieces[i].depth)
	}
	in.scratch.args = args
	f := in.onlyOperator(pieces[start].word, args)
	if f == nil {
		return 0, piece{}
	}
	return start, piece{word: pieces[start].word, call: term.App(f, args...), at: pieces[start].at, depth: depth + 1}
}

// namesOnlyOperators reports whether a piece can be nothing but the name in a prefix form.
func (in *input) namesOnlyOperators(p piece) bool {
	w := p.word
	return p.call == nil && w.starts != nil && !w.reserved && w.atoms == nil && len(w.starts) <= manyProductions &&
		in.vars[in.tokens[p.at].Text] == nil
}

// mayBeLeaf reports whether a name could also be read as a sort, a qualifier or a variable with its sort.
func (g *Grammar) mayBeLeaf(text string) bool {
	return strings.ContainsAny(text, ".:") || g.sig.SortCalled(nameOf(text)) != nil
}

// onlyTerm returns the term of a piece, if it has just one.
func (in *input) onlyTerm(p piece) *term.Term {
	if p.call != nil {
		return p.call
	}
	atoms, declared := p.word.atoms, in.vars[in.tokens[p.at].Text]
	switch {
	case p.word.sorted:
		in.scratch.leaves = in.appendTermLeaves(in.scratch.leaves[:0], int(p.at))
		if len(in.scratch.leaves) == 1 {
			return in.scratch.leaves[0].term
		}
	case len(atoms) == 0:
		return declared
	case len(atoms) == 1 && declared == nil:
		return atoms[0]
	}
	return nil
}

// onlyOperator returns the operator of that name that takes the arguments, if no other reading could.
func (in *input) onlyOperator(name *word, args []*term.Term) (only *term.Symbol) {
	for _, p := range name.starts {
		f := p.symbol
		switch {
		case p.action != apply || f.Assoc:
			return nil
		case f.Arity() < len(args) && in.punctuation[','].reserved: // a comma may be part of an argument
			return nil
		case !takes(f, args):
		case only != nil:
			return nil
		default:
			only = f
		}
	}
	return only
}

func takes(f *term.Symbol, args []*term.Term) bool {
	if len(args) != f.Arity() {
		return false
	}
	for i, arg := range args {
		if arg.Kind() != f.Domain[i] {
			return false
		}
	}
	return true
}

// reserve notes that some words have a use outside prefix forms.
func (g *Grammar) reserve(elements []Element) {
	for _, e := range elements {
		if e.word != "" {
			g.entry(e.word).reserved = true
		}
	}
}

// isBalanced reports whether the parentheses among some words pair up. While those of all productions
// do, a call ends at the parenthesis that closes its first.
func isBalanced(elements []Element) bool {
	depth := 0
	for _, e := range elements {
		switch e.word {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}
