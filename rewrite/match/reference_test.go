package match

import (
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

// reference matches by trial: it gives each variable every piece of the subject, and keeps the
// substitutions that work. It knows nothing of the axioms but what term.App does.
func reference(pattern, subject *term.Term, given term.Subst, w *termtest.World) (found []term.Subst) {
	values := slices.Clone(w.Identities)
	addPieces(&values, subject, w)
	var try func(vars []*term.Term, s term.Subst)
	try = func(vars []*term.Term, s term.Subst) {
		if len(vars) == 0 {
			if term.Equal(s.Apply(pattern), subject) {
				found = append(found, s)
			}
			return
		}
		for _, value := range values {
			if value.Sort().Leq(vars[0].Sort()) {
				try(vars[1:], s.Bind(vars[0], value))
			}
		}
	}
	try(slices.DeleteFunc(pattern.AppendVars(nil), func(v *term.Term) bool { return given.Lookup(v) != nil }), given)
	return found
}

// addPieces adds each term that occurs in some term equal to t, but for identities.
func addPieces(pieces *[]*term.Term, t *term.Term, w *termtest.World) {
	add := func(piece *term.Term) {
		if term.Index(*pieces, piece) < 0 {
			*pieces = append(*pieces, piece)
		}
	}
	add(t)
	below := t.Spelling()
	if f := t.Symbol(); f != nil && f.IsIter() {
		below = []*term.Term{t.Strip(one)}
	}
	for _, operand := range below {
		addPieces(pieces, operand, w)
	}
	for _, p := range portions(t) {
		add(p.matched)
	}
	for _, f := range w.Binary {
		if f.Assoc && f.HasLeftID() != f.HasRightID() && f.Range == t.Kind() {
			for _, p := range append(portions(t), portion{matched: t}) {
				add(term.App(f, p.matched, f.Identity))
				add(term.App(f, f.Identity, p.matched))
			}
		}
	}
}

// A portion is a part of a term that has the same top operator.
type portion struct {
	matched *term.Term
	replace func(*term.Term) *term.Term
}

func portions(t *term.Term) (found []portion) {
	f, args := t.Symbol(), t.Args()
	switch {
	case f == nil:
	case f.IsIter():
		for _, p := range portions(t.Strip(one)) {
			if p.matched.Symbol() == f {
				found = append(found, portion{p.matched, func(u *term.Term) *term.Term { return term.App(f, p.replace(u)) }})
			}
		}
		found = append(found, portion{t, func(u *term.Term) *term.Term { return u }})
	case f.Assoc && f.Comm:
		for set := range 1 << len(args) {
			var in, out []*term.Term
			for i, arg := range args {
				if set>>i&1 == 1 {
					in = append(in, arg)
				} else {
					out = append(out, arg)
				}
			}
			if len(in) >= 2 && !slices.ContainsFunc(found, func(p portion) bool { return slices.EqualFunc(p.matched.Args(), in, term.Equal) }) {
				found = append(found, portion{term.App(f, in...), func(u *term.Term) *term.Term { return term.App(f, append(out, u)...) }})
			}
		}
	case f.Assoc:
		for from := range args {
			for to := from + 2; to <= len(args); to++ {
				found = append(found, portion{term.App(f, args[from:to]...), func(u *term.Term) *term.Term {
					return term.App(f, slices.Concat(args[:from], []*term.Term{u}, args[to:])...)
				}})
			}
		}
	}
	return found
}
