// Package generate makes small concrete things of a system: values of its sorts, values that meet a
// condition, initial states, and instances of its theories. Each comes simplest first.
//
// Budgets count evaluations, never time, so an answer depends neither on the machine nor on earlier questions.
package generate

import (
	"context"
	"iter"
	"slices"
	"sync"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Generator serves one instance of a system's theories, and one goroutine at a time.
type Generator struct {
	*ground.World
	claims []*model.Claim

	flow      func() *Flow
	theories  theories
	universes map[int]*universe
	builders  map[*term.Sort][]*constructor
	firsts    map[int]smallest

	// The values that axioms are tried on, by the size of a model. A search that ran out of time need not list them again.
	axiomRows [plenty + 1]map[*term.Sort][]*term.Term
}

// These limits end an evaluation that runs away, as one on an unlikely value may.
const maxRewrites, maxDepth = 200_000, 30_000

// New returns a Generator that also tries the constants of the claims. It takes the World over, and does no work yet.
func New(w *ground.World, claims []*model.Claim) *Generator {
	w.Reducer.Limits.Rewrites, w.Reducer.Limits.Depth = maxRewrites, maxDepth
	own := w.Fork()
	return &Generator{World: w, claims: claims, theories: theories{size: plenty},
		flow:      sync.OnceValue(func() *Flow { return newFlow(own, claims) }),
		universes: map[int]*universe{}, builders: map[*term.Sort][]*constructor{}, firsts: map[int]smallest{}}
}

// Over returns a Generator for another system of the same module, with the same instance of its theories.
func (g *Generator) Over(sys *model.System, claims []*model.Claim) *Generator {
	other := New(g.World.Over(sys), claims)
	other.theories = g.theories
	return other
}

// Flow returns the classes of the system's places. Any goroutine may call it.
func (g *Generator) Flow() *Flow { return g.flow() }

// normal returns the normal form of t, or nil if its evaluation runs away. Its results are kept for later
// callers, so no caller's context may cut it short.
func (g *Generator) normal(t *term.Term) *term.Term {
	normal, err := g.Reducer.Reduce(context.Background(), t)
	if err != nil {
		return nil
	}
	return normal
}

// meets reports whether cond is found to hold, where s has its free variables.
func (g *Generator) meets(ctx context.Context, cond term.Condition, s term.Subst) bool {
	for range g.solve(ctx, problem{cond: cond, given: s, budget: 1 + maxRewrites}) {
		return true
	}
	return false
}

// Domain yields the values of a sort for a class of places, with that many different names.
func (g *Generator) Domain(sort *term.Sort, c *Class, width int) iter.Seq[*term.Term] {
	d := g.universe(width).domain(sort, c, nil)
	return func(yield func(*term.Term) bool) {
		for i := 0; d.at(i) != nil && yield(d.at(i)); i++ {
		}
	}
}

// Literals returns a class that is computed with, and into which the literals of cond flow.
func Literals(cond term.Condition) *Class {
	c := &Class{Arithmetic: true}
	for _, t := range cond.AppendTerms(nil) {
		c.add(slices.DeleteFunc(Parts(t), func(part *term.Term) bool { return !part.IsLiteral() })...)
	}
	return c
}

// Solutions yields values for vars that meet cond, and what its matches bind, until it has tried so many values.
// The variables are those of the owner, a claim or a rule, or with nil, of nothing that the Flow knows.
// They have at least width different names.
func (g *Generator) Solutions(
	ctx context.Context, owner any, vars []*term.Term, cond term.Condition, width, budget int,
) iter.Seq[term.Subst] {
	p, literals := problem{cond: cond.Map(g.Lift), budget: budget}, Literals(cond)
	for _, v := range vars {
		c := literals
		if owner != nil {
			c = g.Flow().Variable(owner, v)
		}
		p.unknowns = append(p.unknowns, unknown{v: v,
			domain: g.universe(max(width, usualWidth)).domain(v.Sort(), c, nil)})
	}
	return func(yield func(term.Subst) bool) {
		for s := range g.solve(ctx, p) {
			if !yield(s) {
				return
			}
		}
	}
}

// Parts returns the distinct subterms of t, the inner ones first.
func Parts(t *term.Term) (parts []*term.Term) {
	var seen TermSet
	var visit func(t *term.Term)
	visit = func(t *term.Term) {
		if seen.Add(t) {
			for _, operand := range t.Operands() {
				visit(operand)
			}
			parts = append(parts, t)
		}
	}
	visit(t)
	return parts
}

// Size measures a term in operators, and in the length of its numbers and strings.
func Size(t *term.Term) int {
	n := 1
	if _, small := t.Int64(); small {
		return n
	}
	if value, ok := t.Rat(); ok {
		n += (value.Num().BitLen() + value.Denom().BitLen()) / 16
	} else if text, ok := t.Text(); ok {
		n += len(text) / 8
	}
	for _, operand := range t.Operands() {
		n += Size(operand)
	}
	return n
}
