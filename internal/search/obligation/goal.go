package obligation

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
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
	if !c.hasLogic() {
		return nil
	}
	var parts []*term.Term
	for _, fragment := range cond {
		if fragment.Form != term.Equals {
			return nil
		}
		parts = append(parts, c.equal(fragment.Left, fragment.Right))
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

// An origin is the call, if any, that a goal arises from.
type origin struct {
	peak  *term.Term // its arguments are normal forms
	owise bool       // no ordinary equation applies to it
}

// valid reports whether the prover shows that a goal holds for all values that meet a condition.
func (c *checker) valid(at origin, given, goal term.Condition) bool {
	if at.peak != nil {
		if below(at.peak, c.alwaysRewrites) {
			return true
		}
		given = slices.Concat(given, c.knownAt(at))
	}
	prover, err := c.prover()
	return err == nil && prover.Holds(c.ctx, &model.Claim{Kind: model.Equation, Given: given, Then: goal})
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

func equality(left, right *term.Term) term.Condition {
	return term.Condition{{Left: left, Right: right}}
}
