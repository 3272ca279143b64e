package ground

import (
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// maxParts is how many parts of the values at hand are guessed for one variable.
const maxParts = 12

// guesses returns values that may meet the literals: the thresholds of their comparisons, parts of the values
// in s, and small ones. Unless a witness records the value, they depend on nothing else, so
// a replay finds what a search has found.
func (e *evaluation) guesses(v *term.Term, literals []*literal, s term.Subst) (values []*term.Term) {
	add := func(candidates ...*term.Term) {
		for _, t := range candidates {
			if t != nil && t.Sort().Leq(v.Sort()) && term.Index(values, t) < 0 && e.IsConstructed(t) {
				values = append(values, t)
			}
		}
	}
	add(e.thresholds(v, literals, s)...)
	limit, largest := len(values)+maxParts, new(big.Int)
	var visit func(t *term.Term)
	visit = func(t *term.Term) {
		if n, ok := t.Int(); ok && n.Cmp(largest) > 0 {
			largest = n
		}
		if len(values) < limit {
			add(t)
		}
		for _, operand := range t.Operands() {
			visit(operand)
		}
	}
	for _, b := range s {
		visit(b.Value)
	}
	if e.Guess != nil && term.Index(e.witnessed, v) >= 0 {
		add(e.Guess(v)...)
	}
	add(e.small(v.Sort(), 2)...)
	add(e.Module.BigInt(new(big.Int).Add(largest, big.NewInt(1))))
	return values
}

// small returns the first few literals of a sort, and its constructors on such values, down to a depth.
func (e *evaluation) small(sort *term.Sort, depth int) (values []*term.Term) {
	m := e.Module
	values = []*term.Term{m.Int(0), m.Int(1), m.Int(-1), m.Text(""), m.Text("a"), m.Qid("a"), m.Float(0)}
	for _, f := range m.Constructors(sort) {
		for _, d := range f.Decls {
			if f.Special != "" && f.Special != term.True && f.Special != term.False || depth == 0 && f.Arity() > 0 {
				continue
			}
			var args []*term.Term
			for _, argSort := range d.Args {
				if inner := e.small(argSort, depth-1); len(inner) > 0 {
					args = append(args, inner[0])
				}
			}
			if len(args) == f.Arity() {
				values = append(values, e.reduce(term.App(f, args...), nil))
			}
		}
	}
	return slices.DeleteFunc(values, func(t *term.Term) bool { return t == nil || !t.Sort().Leq(sort) })
}
