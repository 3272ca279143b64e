package obligation

import (
	"math/bits"
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

const (
	maxCases      = 600
	maxSplits     = 32     // on one branch
	maxNarrowings = 3      // of those splits, the ones on constructors
	maxSteps      = 50_000 // subterms simplified, over all cases
)

// hasLogic reports whether the module has BOOL, in whose terms the goals here are written.
func (c *checker) hasLogic() bool {
	return c.Special(term.And) != nil && c.Special(term.Equality) != nil
}

func (c *checker) connect(connective term.Special, args ...*term.Term) *term.Term {
	if len(args) == 0 {
		return c.Bool(connective == term.And)
	}
	return term.App(c.Special(connective), args...)
}

func (c *checker) equal(s, t *term.Term) *term.Term {
	if t.Is(term.True) {
		return s
	}
	return term.App(c.Instance(term.Equality, s.Kind()), s, t)
}

// sentence returns cond as a Bool term, or nil if it holds more than equalities.
func (c *checker) sentence(cond term.Condition) *term.Term {
	if !c.hasLogic() || slices.ContainsFunc(cond, func(fragment term.Fragment) bool { return fragment.Form != term.Equals }) {
		return nil
	}
	return c.consequence(cond)
}

// consequence returns a Bool term that holds wherever cond does.
func (c *checker) consequence(cond term.Condition) *term.Term {
	var parts []*term.Term
	for _, fragment := range cond {
		if fragment.Form == term.Equals || fragment.Form == term.Matches {
			parts = append(parts, c.equal(fragment.Left, fragment.Right))
		}
	}
	return c.connect(term.And, parts...)
}

// applies returns a Bool term that says whether eq applies to the call, or nil if it finds none.
func (c *checker) applies(eq *term.Statement, call *term.Term) *term.Term {
	cond := c.sentence(eq.Cond)
	if cond == nil || call.Symbol() != eq.Left.Symbol() || !hasPlaces(call.Symbol()) {
		return nil
	}
	var s term.Subst
	var tests []*term.Term
	for i, pattern := range eq.Left.Args() {
		switch arg := call.Args()[i]; {
		case pattern.IsVar() && s.Lookup(pattern) == nil && arg.Sort().Leq(pattern.Sort()):
			s = s.Bind(pattern, arg)
		case pattern.IsVar() && s.Lookup(pattern) != nil || pattern.IsGround() && c.isData(pattern):
			tests = append(tests, c.equal(arg, s.Apply(pattern)))
		default:
			return nil
		}
	}
	return c.connect(term.And, append(tests, s.Apply(cond))...)
}

// noneApplies returns a condition that holds wherever no equation applies to the call, owise aside.
func (c *checker) noneApplies(call *term.Term) (cond term.Condition) {
	for _, eq := range c.candidates(call) {
		if applies := c.applies(eq, call); applies != nil && !eq.Owise {
			cond = append(cond, term.Fragment{Left: applies, Right: c.Bool(false)})
		}
	}
	return cond
}

// valid reports whether goal holds for all values that meet given. It rewrites, splits on the
// truth of each atom that is in the way, and drops the cases that arithmetic rules out.
func (c *checker) valid(at origin, given term.Condition, goal *term.Term) bool {
	if at.peak != nil {
		if below(at.peak, c.alwaysRewrites) {
			return true
		}
		given = slices.Concat(given, c.knownAt(at))
	}
	s := situation{checker: c, origin: at, budget: &budget{maxCases, maxSteps}}
	return s.holds(c.connect(term.Implies, c.consequence(given), goal))
}

// An origin is the call, if any, that a goal arises from.
type origin struct {
	peak  *term.Term // its arguments are normal forms
	owise bool       // no ordinary equation applies to it
}

// knownAt returns what follows from the equations that have not applied at the origin.
func (c *checker) knownAt(at origin) (cond term.Condition) {
	for t := range subterms(at.peak) {
		if t != at.peak || at.owise {
			cond = append(cond, c.noneApplies(t)...)
		}
	}
	return cond
}

type budget struct{ cases, steps int }

// A situation is one case of a proof.
type situation struct {
	*checker
	*budget
	origin
	known      term.Subst // the values of atoms and calls, not only of variables
	splits     int
	narrowings int
	blocked    *term.Term // the first atom whose truth simplification missed
}

func (s situation) holds(goal *term.Term) bool {
	s.blocked = nil
	s.cases--
	switch goal = s.truth(goal); {
	case goal.Is(term.True):
		return true
	case s.splits > 1 && bits.OnesCount(uint(s.splits)) == 1 && s.impossible(): // now and then, as it is dear
		return true
	case s.splits == maxSplits || s.cases < 0 || s.steps < 0:
		return false
	case s.blocked == nil:
		return s.impossible() || s.holdsByConstructors(goal)
	}
	s.splits++
	return s.with(s.blocked, s.Bool(false)).holds(goal) && s.holdsWhere(s.blocked, goal)
}

func (s situation) with(t, value *term.Term) situation {
	s.known = s.known.Bind(t, value)
	return s
}

// holdsWhere takes the case in which the atom is true. An equality is then put to use.
func (s situation) holdsWhere(atom, goal *term.Term) bool {
	if !atom.Is(term.Equality) {
		return s.with(atom, s.Bool(true)).holds(goal)
	}
	left, right := atom.Args()[0], atom.Args()[1]
	if s.shape(left) == left && s.shape(right) == right {
		if unifiers, complete := unify.Unify(s.ctx, left, right, &s.names); complete {
			return !slices.ContainsFunc(unifiers, func(u term.Subst) bool { return !s.holdsUnder(u, goal) })
		}
	}
	if left.IsVar() || !right.IsVar() && s.isData(left) {
		left, right = right, left
	}
	if s = s.with(atom, s.Bool(true)); !right.Contains(left) && s.evaluates(left) {
		s = s.with(left, right)
	}
	return s.holds(goal)
}

// holdsUnder starts afresh on an instance, with what was known as premises.
func (s situation) holdsUnder(u term.Subst, goal *term.Term) bool {
	premises := make([]*term.Term, len(s.known))
	for i, fact := range s.known {
		premises[i] = s.equal(fact.Var, fact.Value)
	}
	if s.known = nil; s.peak != nil {
		s.peak = u.Apply(s.peak)
	}
	return s.holds(u.Apply(s.connect(term.Implies, s.connect(term.And, premises...), goal)))
}

// holdsByConstructors splits a variable that keeps an equation from applying, or else one whose
// values are a few constants.
func (s situation) holdsByConstructors(goal *term.Term) bool {
	if s.narrowings++; s.narrowings > maxNarrowings {
		return false
	}
	for _, fact := range s.known {
		for t := range subterms(fact.Var) {
			v, wanted := t, t
			if !t.IsVar() {
				v, wanted = s.blockingVariable(t)
			}
			if v == nil || v.Sort().IsKind() {
				continue
			}
			values := s.split(v.Sort(), isOpenOnTheLeft(wanted))
			if values != nil && (v != t || !slices.ContainsFunc(values, func(value *term.Term) bool { return !value.IsGround() })) {
				return !slices.ContainsFunc(values, func(value *term.Term) bool { return !s.holdsUnder(term.Subst{{Var: v, Value: value}}, goal) })
			}
		}
	}
	return false
}

func (s situation) impossible() bool {
	a := arithmetic{checker: s.checker}
	for _, fact := range s.known {
		a.know(a.equality(fact.Var, fact.Value, true))
	}
	return a.refutes(formula{})
}
