package stated

import (
	"fmt"
	"iter"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/read/flat"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

// A finding is values for which an equation fails in some model, if any were found.
type finding struct {
	fails       bool
	isCertain   bool // it fails in every model
	witness     term.Subst
	left, right *term.Term // what its sides come to
}

// test looks for a witness, and prefers one that depends on no unknown value.
func (e *examiner) test(eq *term.Statement) (found finding) {
	claim := flat.Stated(eq)
	for w, first := range e.Explorer.Witnesses(e.ctx, claim, explore.Quick) {
		found.fails = true
		for witness := range e.variants(w, first) {
			if shown, _ := w.Shows(e.ctx, claim, nil, witness); !shown || !explore.IsCertain(e.ctx, w, claim, witness) {
				continue
			}
			left, err := w.Reduce(e.ctx, eq.Left, witness)
			right, other := w.Reduce(e.ctx, eq.Right, witness)
			if err == nil && other == nil {
				return finding{true, true, witness, left, right}
			}
		}
	}
	return found
}

// variants yields a witness, and then those with another constructor on top of one value. The simplest value is often
// one of which a selector says nothing.
func (e *examiner) variants(w *ground.World, witness term.Subst) iter.Seq[term.Subst] {
	const perConstructor = 8
	return func(yield func(term.Subst) bool) {
		if !yield(witness) {
			return
		}
		for i, b := range witness {
			for _, f := range e.Module.Constructors(b.Var.Sort()) {
				if f == b.Value.Symbol() || f.Special != "" {
					continue
				}
				var vars []*term.Term
				for j, sort := range f.Decls[0].Args {
					vars = append(vars, term.Var(fmt.Sprint("X", j+1), sort))
				}
				instances, _ := e.Explorer.Instances(e.ctx, vars, nil, perConstructor) // out of time, there are none
				for _, s := range instances {
					variant := append(term.Subst{}, witness...)
					variant[i].Value = s.Apply(term.App(f, vars...))
					values, err := w.Values(e.ctx, []*term.Term{b.Var}, variant)
					if err != nil {
						continue
					}
					if variant[i] = values[0]; !yield(variant) {
						return
					}
				}
			}
		}
	}
}

// String says for which values the sides differ.
func (f finding) String() string {
	var values []string
	for _, b := range f.witness {
		values = append(values, b.Var.Name()+" = "+brief(b.Value))
	}
	sides := fmt.Sprintf("its left side is %s and its right side is %s", brief(f.left), brief(f.right))
	if values == nil {
		return sides
	}
	return "for " + strings.Join(values, ", ") + ", " + sides
}

func brief(t *term.Term) string { return term.Printer{Bare: true, Limit: 200}.Term(t) }
