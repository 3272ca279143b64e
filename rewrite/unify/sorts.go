package unify

import (
	"slices"

	"reprove/rewrite/term"
)

// lower specialises the variables of t in each way that gives it the sort.
func (u *search) lower(b branch, t *term.Term, sort *term.Sort) {
	switch {
	case t.Sort().Leq(sort):
		u.solve(b)
	case t.IsGround():
	case t.IsVar():
		for _, meet := range t.Sort().Meets(sort) {
			u.solve(b.bind(t, u.names.Fresh(meet)))
		}
	default:
		u.lowerArguments(b, t, sort)
	}
}

func (u *search) lowerArguments(b branch, t *term.Term, sort *term.Sort) {
	f, args := t.Symbol(), t.Args()
	if last := len(args) - 1; f.Assoc {
		args = []*term.Term{term.App(f, args[:last]...), args[last]}
	}
	domains := maximalDomains(f, sort)
	for _, domain := range domains {
		lowered := b
		for i, arg := range args {
			lowered = lowered.restrict(arg, domain[i])
		}
		u.solve(lowered)
	}
	// A domain that pairs the identity with all of the sort has covered the collapses already.
	covers := func(side int) bool {
		return slices.ContainsFunc(domains, func(d []*term.Sort) bool { return f.Identity.Sort().Leq(d[side]) && sort.Leq(d[1-side]) })
	}
	if hasUnit(f) && covers(0) && covers(1) {
		return
	}
	for rest, survivor := range u.collapses(b, t) {
		u.solve(rest.restrict(survivor, sort))
	}
}

// maximalDomains returns the greatest argument sorts on which f has the sort.
func maximalDomains(f *term.Symbol, sort *term.Sort) [][]*term.Sort {
	var domains [][]*term.Sort
	add := func(domain []*term.Sort) {
		if !slices.ContainsFunc(domains, func(d []*term.Sort) bool { return slices.EqualFunc(domain, d, (*term.Sort).Leq) }) {
			domains = slices.DeleteFunc(domains, func(d []*term.Sort) bool { return slices.EqualFunc(d, domain, (*term.Sort).Leq) })
			domains = append(domains, domain)
		}
	}
	for _, d := range f.Decls {
		if !d.Result.Leq(sort) {
			continue
		}
		if add(d.Args); f.Comm {
			add([]*term.Sort{d.Args[1], d.Args[0]})
		}
	}
	return domains
}

// flexible reports whether an instance of t may be several arguments of the assoc f, or none.
func flexible(f *term.Symbol, t *term.Term) bool {
	if !t.IsVar() && (t.IsGround() || t.Symbol().Identity == nil && !t.Symbol().Idem) {
		return false
	}
	sort := t.Sort()
	return sort.IsKind() || f.Identity != nil && f.Identity.Sort().Leq(sort) ||
		slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(sort) })
}
