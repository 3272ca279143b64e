package tactic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A namer makes bound variables with distinct numbers.
type namer struct{ count int }

func (n *namer) variable(sort *term.Sort) *term.Term {
	n.count++
	return logic.NewVar(logic.Bound, n.count, "", sort)
}

// renamed returns t with new variables.
func (n *namer) renamed(t *term.Term) *term.Term {
	var names term.Subst
	for _, v := range t.AppendVars(nil) {
		names = names.Bind(v, n.variable(v.Sort()))
	}
	return names.Apply(t)
}

// shapeHash is the same for terms that differ only in the names of their variables.
func shapeHash(t *term.Term) uint64 { return (&namer{}).renamed(t).Hash() }

// nameless returns t with variables that keep only their numbers.
func nameless(t *term.Term) *term.Term {
	if !t.IsVar() {
		return t.Map(nameless)
	}
	number, _ := logic.Number(t)
	return logic.NewVar(logic.ClassOf(t), number, "", t.Sort())
}

// holding returns a collection of g that holds an element, and the new variables for the rest of it.
func (p *Prover) holding(names *namer, g *term.Symbol, element *term.Term) (whole *term.Term, others []*term.Term) {
	others = []*term.Term{names.variable(p.theory.PartSort(g))}
	if g.Comm {
		return term.App(g, element, others[0]), others
	}
	others = append(others, names.variable(p.theory.PartSort(g)))
	return term.App(g, others[0], element, others[1]), others
}

// widestArguments returns a variable for each argument of f, of the widest sort that it takes there.
func widestArguments(names *namer, f *term.Symbol) []*term.Term {
	widest := f.Decls[0]
	for _, d := range f.Decls {
		if slices.EqualFunc(widest.Args, d.Args, (*term.Sort).Leq) {
			widest = d
		}
	}
	args := make([]*term.Term, f.Arity())
	for i, sort := range widest.Args {
		args[i] = names.variable(sort)
	}
	return args
}

// generalise returns the facts as one closed formula, and the values that give them back.
func generalise(facts []*logic.Formula) (violation *logic.Formula, values term.Subst) {
	violation = &logic.Formula{}
	count := 0
	var free term.Subst
	for _, fact := range facts {
		var bound term.Subst
		var rename func(*term.Term) *term.Term
		rename = func(t *term.Term) *term.Term {
			if !t.IsVar() {
				return t.Map(rename)
			}
			names := &free
			if logic.IsBound(t) {
				names = &bound
			}
			if names.Lookup(t) == nil {
				count++
				v := logic.NewVar(logic.Bound|logic.ClassOf(t)&logic.Wild, count, logic.Base(t), t.Sort())
				if *names = names.Bind(t, v); names == &free {
					violation.Vars, values = append(violation.Vars, v), values.Bind(v, t)
				}
			}
			return names.Lookup(t)
		}
		violation.Body = append(violation.Body, fact.Map(rename))
	}
	return violation, values
}
