package module

import (
	"slices"
	"strings"

	"reprove/diag"
	"reprove/rewrite/term"
)

// check reports declarations of f that do not agree.
func (b *builder) check(f *term.Symbol) {
	decls := b.decls[f.Index]
	first := decls[0]
	if first.ditto {
		b.faults = append(b.faults, diag.Errorf(first.pos, "ditto needs an earlier declaration of %s on the same kinds", f.Name))
	}
	for _, d := range decls[1:] {
		if !d.ditto && !b.agree(f, first, d) {
			b.faults = append(b.faults, diag.Errorf(d.pos, "the attributes of %s differ from those at %s", f.Name, first.pos).
				WithHint("declarations on the same kinds are one operator; [ditto] repeats its attributes"))
		}
	}
	if (f.Special == term.Zero || f.Special == term.True) && b.sig.Special(f.Special) != f {
		b.faults = append(b.faults, diag.Errorf(first.pos, "two copies of %s in one module are not supported", first.unit.name))
	}
	if !f.Poly {
		b.checkPreregular(f)
	}
}

func (b *builder) agree(f *term.Symbol, first, d declared) bool {
	x, y := &first.attributes, &d.attributes
	if x.Assoc != y.Assoc || x.Comm != y.Comm || x.Idem != y.Idem || x.Iter != y.Iter || x.Memo != y.Memo ||
		!slices.Equal(x.Strat, y.Strat) || !slices.Equal(x.Frozen, y.Frozen) ||
		(first.left || first.right && f.Comm) != (d.left || d.right && f.Comm) ||
		(first.right || first.left && f.Comm) != (d.right || d.left && f.Comm) {
		return false
	}
	id := b.identity(d)
	return (id == nil || f.Identity == nil || term.Equal(id, f.Identity)) &&
		(d.prec == noPrec || d.prec == f.Prec || !strings.Contains(f.Name, "_")) && (d.gather == "" || d.gather == first.gather || d.gather == f.Gather)
}

// checkPreregular reports arguments on which f has sorts but no least one. If there are any,
// then some are maximal among those that two declarations with unrelated results both accept.
func (b *builder) checkPreregular(f *term.Symbol) {
	decls := f.Decls
	for _, d := range f.Decls {
		if f.Comm && d.Args[0] != d.Args[1] {
			d.Args = []*term.Sort{d.Args[1], d.Args[0]}
			decls = append(slices.Clip(decls), d)
		}
	}
	for i, d := range decls {
		for _, e := range decls[:i] {
			if d.Result.Leq(e.Result) || e.Result.Leq(d.Result) {
				continue
			}
			if args, found := withoutLeastSort(f, d, e, nil); found {
				names := make([]string, len(args))
				for i, s := range args {
					names[i] = s.Name
				}
				b.faults = append(b.faults, diag.Errorf(d.Pos, "%s is not preregular: on (%s) it has the sorts %s and %s, and no least one",
					f.Name, strings.Join(names, ", "), e.Result, d.Result).WithHint("declare it there with a result below both"))
				return
			}
		}
	}
}

// withoutLeastSort extends args to arguments of both d and e on which f has no sort below both results.
func withoutLeastSort(f *term.Symbol, d, e term.Decl, args []*term.Sort) ([]*term.Sort, bool) {
	i := len(args)
	if i == f.Arity() {
		return args, !slices.ContainsFunc(f.Decls, func(c term.Decl) bool {
			return c.Result.Leq(d.Result) && c.Result.Leq(e.Result) && f.Applies(c, args...)
		})
	}
	for _, meet := range d.Args[i].Meets(e.Args[i]) {
		if found, ok := withoutLeastSort(f, d, e, append(args, meet)); ok {
			return found, true
		}
	}
	return nil, false
}
