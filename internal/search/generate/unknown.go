package generate

import (
	"context"
	"iter"
	"slices"
	"sync"

	"reprove/rewrite/loose"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// In a module of CafeOBJ, a call that no equation covers has some value of its sort. A model chooses each of them.

// The first three models give such calls mixed values, the first value of their sort, and the second.
const (
	plainModels   = 3
	fewValues     = 3   // that such a call chooses among
	maxValuations = 200 // that are tried for one size, where axioms must hold
)

// looseModels is Models for a module of CafeOBJ.
func (g *Generator) looseModels(ctx context.Context) iter.Seq[*Generator] {
	axioms := Axioms(g.Module)
	sizes, tries := []int{usualWidth, 2, 1}, maxValuations
	if len(axioms) == 0 {
		sizes, tries = []int{plenty}, plainModels
	}
	return func(yield func(*Generator) bool) {
		found := 0
		for i := 0; i < len(sizes) && found == 0; i++ {
			th := theories{size: sizes[i]}
			values := g.fewValues(th.size)
			if len(axioms) > 0 && g.axiomRows[th.size] == nil {
				g.axiomRows[th.size] = g.rows(th.size, nil, axioms)
			}
			th.rows = g.axiomRows[th.size]
			for seed := 0; seed < tries && found < plainModels && ctx.Err() == nil; seed++ {
				w := g.Fork()
				w.Reducer = reduce.New(w.Module) // a fork would take the calls that g has left alone for normal forms
				w.Reducer.Interpret = func(call *term.Term) *term.Term { return choose(call, seed, values) }
				model := New(w, g.claims)
				model.theories = th
				if slices.ContainsFunc(axioms, func(axiom *term.Statement) bool { return !model.satisfies(ctx, axiom) }) {
					continue
				}
				if found++; !yield(model) {
					return
				}
			}
		}
	}
}

// fewValues returns a function that lists the simplest values of a sort. Goroutines may share it.
func (g *Generator) fewValues(standIns int) func(*term.Sort) []*term.Term {
	var mu sync.Mutex
	sized, rows := New(g.Fork(), nil), map[*term.Sort][]*term.Term{}
	sized.theories.size, sized.flow = standIns, g.flow
	return func(sort *term.Sort) []*term.Term {
		mu.Lock()
		defer mu.Unlock()
		if rows[sort] == nil {
			for value := range sized.Domain(sort, sized.Flow().unknown, min(standIns, fewValues)) {
				if rows[sort] = append(rows[sort], value); len(rows[sort]) == fewValues {
					break
				}
			}
		}
		return rows[sort]
	}
}

// choose returns the value of a call in one model, or nil if its sort has none at hand.
func choose(call *term.Term, seed int, values func(*term.Sort) []*term.Term) *term.Term {
	f, sort := call.Symbol(), call.Sort()
	if loose.IsComparison(f) {
		return f.Signature.Bool(term.Equal(call.Arg(0), call.Arg(1)) == (f.Name == "_==_"))
	}
	if sort.IsKind() {
		sort = f.Decls[0].Result
	}
	row := values(sort)
	switch {
	case len(row) == 0:
		return nil
	case seed == 1 || seed == 2:
		return row[(seed-1)%len(row)]
	}
	hash := Combine(uint64(seed), uint64(f.Index))
	// A constant function is associative, and is often what an axiom asks for.
	if !f.Assoc && seed%2 == 0 {
		hash = Combine(hash, call.Hash())
	}
	return row[hash%uint64(len(row))]
}
