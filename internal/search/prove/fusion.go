package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	rewriting "reprove/rewrite/term"
)

// A list that is built with a constructor like cons is no collection, so its functions are no folds. Yet what a test or
// a count gives on a longer list mostly follows from the parts, as in size(put(Q, X)) = size(Q) + size(put(nil, X)).

// fusionSteps is what one such guess may take. A right one needs only the simplest of inductions.
const fusionSteps = guessSteps / 6

// fuse tries that guess for each function that adds to a list on which f recurs.
func (d *definer) fuse(f *checker.Op) {
	domain := d.widestDomain(f)
	if domain == nil || d.IsLoose() || f.Builtin != "" || d.functions[f].Typings == nil || d.functions[f].Closed != nil {
		return
	}
	w := d.worker()
	result := w.Normal(w.Call(f, w.parameters(domain...)...))
	if !result.IsOnly(checker.Booleans) && !result.IsOnly(checker.Rationals) {
		return
	}
	for at, list := range domain {
		if empty := w.emptyList(list); empty != nil && d.varies(w, f, at) {
			for _, g := range d.builders(w, list) {
				_ = w.Try(4*fusionSteps, func() { d.fuseWith(w, f, at, g, empty) }) // without the law, both are unfolded
			}
		}
	}
}

// emptyList returns the constant of a type that has just that and a cons, or else nil.
func (w *worker) emptyList(typ checker.Type) *term {
	patterns := w.patternsOf(typ)
	at := slices.IndexFunc(patterns, func(p *term) bool { return p.IsRigid() && len(p.Args()) == 0 })
	if len(patterns) != 2 || at < 0 || !patterns[1-at].IsRigid() {
		return nil
	}
	return patterns[at]
}

// builders returns the recursive functions into a type that call no other such function, and so not the one under study.
func (d *definer) builders(w *worker, typ checker.Type) (found []*checker.Op) {
	recursive := map[*rewriting.Symbol]*checker.Op{}
	for id := range d.Flat.Ops {
		if g := w.Op(checker.OpID(id + 1)); g.IsDefined() && len(g.Cycle()) > 0 {
			recursive[d.Symbol(g)] = g
			found = append(found, g)
		}
	}
	return slices.DeleteFunc(found, func(g *checker.Op) bool {
		var sides []*rewriting.Term
		for _, eq := range d.System.Module.EquationsOf(d.Symbol(g)) {
			sides = eq.Cond.AppendTerms(append(sides, eq.Right))
		}
		isOther := func(h *rewriting.Symbol) bool { return recursive[h] != nil && recursive[h] != g }
		return g.Constructor || !d.Leq(g.Decls[0].Result, typ.Sort) || slices.ContainsFunc(model.Calls(d.System.Module, sides...), isOther)
	})
}

func (d *definer) fuseWith(w *worker, f *checker.Op, at int, g *checker.Op, empty *term) {
	outer, inner := d.widestDomain(f), d.widestDomain(g)
	own := slices.IndexFunc(inner, func(typ checker.Type) bool { return typ == outer[at] })
	if own < 0 || !d.varies(w, g, own) {
		return
	}
	vars := w.parameters(slices.Concat(outer, inner)...)
	list, built := vars[len(outer)+own], w.Normal(w.Call(g, vars[len(outer):]...))
	on := func(arg *term) *term {
		return w.Call(f, slices.Replace(slices.Clone(vars[:len(outer)]), at, at+1, arg)...)
	}
	call, old, added := on(built), w.Normal(on(list)), w.Normal(on(w.Replace(built, []*term{list}, []*term{empty})))
	var guess *term
	switch none := w.Normal(on(empty)); {
	case none == w.False:
		guess = w.Or(old, added)
	case none == w.True:
		guess = w.And(old, added)
	case none.IsOnly(checker.Rationals) && added.IsOnly(checker.Rationals):
		guess = w.Sub(w.Add(old, added), none)
	}
	if guess == nil || !built.Type().Value {
		return
	}
	c := conjecture{vars: call.Variables(nil), goal: w.Equal(call, guess), measure: []*term{w.Size(list)}}
	if facts := d.byRecursion(w, []conjecture{c}, fusionSteps); facts != nil {
		d.addClosed(w, call, guess, c.vars, facts[0])
	}
}
