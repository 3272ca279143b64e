package loose

import (
	"slices"

	"reprove/rewrite/term"
)

// A sortSurvey holds what decides whether a sort is open.
type sortSurvey struct {
	*classifier
	own     map[*term.Sort][]building // by the declared result
	unknown map[*term.Sort]bool       // an operator with no equations, and no constructor, gives it
	named   map[*term.Sort]bool       // that operator is a constant
	taken   map[*term.Sort]bool       // a transition takes it, even inside an argument
}

// A building is a declaration of a constructor.
type building struct {
	*term.Symbol
	term.Decl
}

// markOpenSorts sets Open where a sort may have elements that no constructor builds.
func (c *classifier) markOpenSorts() {
	s := &sortSurvey{classifier: c,
		own: map[*term.Sort][]building{}, unknown: map[*term.Sort]bool{}, named: map[*term.Sort]bool{}, taken: map[*term.Sort]bool{}}
	for _, f := range c.Symbols {
		for _, d := range f.Decls {
			switch {
			case f.Builds || isLiteral(f, d):
				s.own[d.Result] = append(s.own[d.Result], building{f, d})
			case f.Unspecified:
				s.unknown[d.Result] = true
				s.named[d.Result] = s.named[d.Result] || f.Arity() == 0
			}
		}
	}
	for _, state := range c.States {
		s.take(state)
	}
	for _, sort := range c.sorts() {
		sort.Open = !sort.Parameter && !c.isState(sort.Kind) && s.isOpen(sort)
	}
	s.openEmptySorts()
}

func isLiteral(f *term.Symbol, d term.Decl) bool {
	return f.Special != "" && d.Predefined && (d.Ctor || f.Special == term.Strings || f.Special == term.Qids)
}

func below(sort *term.Sort) []*term.Sort {
	return slices.DeleteFunc(slices.Clone(sort.Kind.Sorts), func(sub *term.Sort) bool { return !sub.Leq(sort) })
}

func (s *sortSurvey) constructors(sort *term.Sort) (all []building) {
	for _, sub := range below(sort) {
		all = append(all, s.own[sub]...)
	}
	return all
}

func (s *sortSurvey) take(sort *term.Sort) {
	for _, b := range s.constructors(sort) {
		for _, arg := range b.Args {
			if !s.taken[arg] {
				s.taken[arg] = true
				s.take(arg)
			}
		}
	}
}

// isTaken reports whether a transition can choose a value of the sort, as itself or as one of a supersort.
func (s *sortSurvey) isTaken(sort *term.Sort) bool {
	offers := func(above *term.Sort) bool { return s.taken[above] && sort.Leq(above) }
	return slices.ContainsFunc(sort.Kind.Sorts, offers)
}

func (s *sortSurvey) isOpen(sort *term.Sort) bool {
	all, subsorts := s.constructors(sort), below(sort)[1:]
	switch {
	case sort.Predefined && sort.Tight:
		return false
	case s.own[sort] == nil && (len(greatest(subsorts)) < 2 || s.unknown[sort]):
		return true // a name for some set, or a collection that only its observers tell of
	case !sort.Tight && len(all) == 1 && all[0].Arity() == 0 && all[0].OwnResult:
		return !s.isCase(sort)
	case !sort.Tight:
		return !slices.ContainsFunc(all, func(b building) bool { return b.Arity() > 0 && b.OwnResult })
	case slices.ContainsFunc(all, func(b building) bool { return b.Arity() > 0 || b.Special != "" }):
		return false
	case slices.ContainsFunc(subsorts, func(sub *term.Sort) bool { return s.constructors(sub) == nil }):
		return false // it is as large as that open subsort
	case slices.ContainsFunc(all, func(b building) bool { return b.Unspecified }):
		return true
	case s.named[sort]:
		return true // a constant that is added later may be meant as one more value
	case len(all) == 1:
		return !s.isCase(sort)
	}
	return s.isTaken(sort)
}

// greatest returns the sorts that are below no other one.
func greatest(sorts []*term.Sort) []*term.Sort {
	return slices.DeleteFunc(slices.Clone(sorts), func(s *term.Sort) bool {
		return slices.ContainsFunc(sorts, func(t *term.Sort) bool { return s != t && s.Leq(t) })
	})
}

// isCase reports whether a sort of one constant only names a case of a supersort that its module declares
// with it, as Zero does of Nat. To open it would put junk in the supersort.
func (s *sortSurvey) isCase(sort *term.Sort) bool {
	return !s.taken[sort] && slices.ContainsFunc(sort.Kind.Sorts[1:], func(above *term.Sort) bool {
		return above != sort && sort.Leq(above) && above.Origin == sort.Origin
	})
}

// openEmptySorts opens each sort whose constructors all need a value of it first, since no sort is empty.
func (s *sortSurvey) openEmptySorts() {
	inhabited := map[*term.Sort]bool{}
	isEmpty := func(sort *term.Sort) bool {
		return !sort.IsKind() && !slices.ContainsFunc(below(sort), func(sub *term.Sort) bool { return inhabited[sub] })
	}
	builds := func(b building) bool { return !slices.ContainsFunc(b.Args, isEmpty) }
	sorts := s.sorts()
	for changed := true; changed; {
		changed = false
		for _, sort := range sorts {
			if !inhabited[sort] && (sort.Open || sort.Parameter || slices.ContainsFunc(s.own[sort], builds)) {
				inhabited[sort], changed = true, true
			}
		}
	}
	for _, sort := range sorts {
		sort.Open = sort.Open || isEmpty(sort)
	}
}
