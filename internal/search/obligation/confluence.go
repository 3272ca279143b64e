package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// maxUndecided is how many pairs of one operator are searched for a counterexample.
const maxUndecided = 12

// A pair is two equations, or two matches of one, that are instantiated to one left side: the peak.
type pair struct{ first, second *term.Statement }

// checkConfluence joins the critical pairs. Arguments are normal forms, so only overlaps at the top
// count, but an equation may overlap itself by matching a multiset in two ways.
//
// The two results of a pair are compared with the help of the very equations under test. That is
// sound by induction along the terminating evaluation: both results come after the peak.
func (c *checker) checkConfluence() {
	for _, f := range c.operators {
		done := map[*term.Statement]bool{}
		for _, eq := range c.definitions(f) {
			if eq.Predefined {
				continue
			}
			for _, other := range c.candidates(eq.Left) {
				if !done[other] && mayDisagree(eq, other) {
					c.checkOverlaps(eq, other)
				}
			}
			done[eq] = true
		}
	}
}

func mayDisagree(eq, other *term.Statement) bool {
	switch {
	case eq.Owise != other.Owise || eq.Right.IsGround() && term.Equal(eq.Right, other.Right) && !eq.Left.Symbol().Assoc:
		return false
	case eq != other:
		return true
	}
	return eq.Left.Any(hasAxioms) ||
		slices.ContainsFunc(eq.Cond, func(fragment term.Fragment) bool {
			return fragment.Form == term.Matches && fragment.Left.Any(hasAxioms)
		})
}

// checkOverlaps examines the pairs of two equations.
func (c *checker) checkOverlaps(eq, other *term.Statement) {
	f := eq.Left.Symbol()
	// The prover has closed forms only for what does not depend on the order in which a multiset is taken apart.
	if eq.Left.Any(hasAxioms) && c.isDetermined(f) {
		return
	}
	for _, first := range c.extended(eq) {
		for _, second := range c.extended(other) {
			first, second := c.fresh(first), c.fresh(second)
			unifiers, complete := unify.Unify(c.ctx, first.Left, second.Left, &c.names)
			for _, u := range unifiers {
				if p := (pair{instance(first, u), instance(second, u)}); c.undecided[f] < maxUndecided && !c.joins(p) {
					c.refutePair(p, eq, other)
				}
			}
			if !complete {
				c.doubtConfluence(f, diag.Warningf(eq.Pos, "%v overlaps %v in more ways than can be listed",
					bare(eq.Left), bare(other.Left)))
			}
		}
	}
}

func (c *checker) isDetermined(f *term.Symbol) bool {
	prover, err := c.prover()
	return err == nil && prover.IsDetermined(c.ctx, f)
}

func (p pair) given() term.Condition { return slices.Concat(p.first.Cond, p.second.Cond) }

func (c *checker) joins(p pair) bool {
	if term.Equal(p.first.Right, p.second.Right) {
		return true
	}
	at, given := origin{p.first.Left, p.first.Owise}, p.given()
	if c.valid(at, given, equality(p.first.Right, p.second.Right)) {
		return true
	}
	const depth = 4
	one, other := c.unfold(p.first.Right, given, depth), c.unfold(p.second.Right, given, depth)
	isNew := !term.Equal(one, p.first.Right) || !term.Equal(other, p.second.Right)
	return term.Equal(one, other) || isNew && c.valid(at, given, equality(one, other))
}

// unfold applies equations to the calls in t whose arguments are data, where the conditions are among those given.
func (c *checker) unfold(t *term.Term, given term.Condition, depth int) *term.Term {
	if t.IsVar() || depth == 0 || t.Symbol().IsLazy() {
		return t
	}
	t = t.Map(func(arg *term.Term) *term.Term { return c.unfold(arg, given, depth) })
	if t.IsVar() || !hasPlaces(t.Symbol()) || t.Symbol().Special != "" || slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return !c.isData(arg) }) {
		return t
	}
	for _, eq := range c.candidates(t) {
		if eq.Owise {
			continue
		}
		matches, _ := c.solutions(eq.Left, nil, t) // any that were found will do
		for _, s := range matches {
			if isAmong(instance(eq, s).Cond, given) {
				return c.unfold(s.Apply(eq.Right), given, depth-1)
			}
		}
	}
	return t
}

// isAmong reports whether a condition has only equalities that another one has too.
func isAmong(cond, given term.Condition) bool {
	return !slices.ContainsFunc(cond, func(needed term.Fragment) bool {
		return !slices.ContainsFunc(given, func(known term.Fragment) bool {
			return needed.Form == term.Equals && known.Form == term.Equals &&
				term.Equal(needed.Left, known.Left) && term.Equal(needed.Right, known.Right)
		})
	})
}

// refutePair looks for a ground call that has both results of a pair.
func (c *checker) refutePair(p pair, eq, other *term.Statement) {
	f := eq.Left.Symbol()
	c.undecided[f]++
	for peak := range c.groundCalls(p.first.Left, withLiterals(p.given(), p.first.Right, p.second.Right)) {
		violation := c.disagreement(peak, eq, other)
		if violation == nil {
			continue
		}
		c.undecided[f] = maxUndecided
		s := suspect{f, violation, c.ambiguity, !looksUp(eq.Left) || !looksUp(other.Left)}
		if c.suspect(s); s.isOdd {
			c.doubtConfluence(f, violation)
		} else {
			reason := violation.WithHint("this is harmless as long as no two elements have the same key")
			c.doubt(Keys, f, reason, "%v is never applied to two elements with the same key", f)
		}
		return
	}
	c.doubtConfluence(f, diag.Warningf(eq.Pos, "could not decide whether %s agree wherever both apply",
		theseEquations(eq, other)))
}

// looksUp reports whether a call picks an element of a collection by a constructor or by another argument,
// as status(I, < I, S > P) does.
func looksUp(call *term.Term) bool {
	for i, arg := range call.Args() {
		others := slices.Concat(call.Args()[:i], call.Args()[i+1:])
		isKey := func(t *term.Term) bool {
			return t.IsGround() || slices.ContainsFunc(others, func(other *term.Term) bool { return other.Contains(t) })
		}
		isField := func(element *term.Term) bool { return element.Len() == 1 || below(element, isKey) }
		picks := func(t *term.Term) bool {
			return !t.IsVar() && t.Symbol().Assoc && slices.ContainsFunc(t.Args(), isField)
		}
		if hasPlaces(call.Symbol()) && arg.Any(picks) {
			return true
		}
	}
	return false
}

// ambiguity returns an error if any two equations give a ground call two values.
func (c *checker) ambiguity(call *term.Term) *diag.Error {
	equations := c.candidates(call)
	for i, eq := range equations {
		for _, other := range equations[i:] {
			if violation := c.disagreement(call, eq, other); violation != nil {
				return violation
			}
		}
	}
	return nil
}

func theseEquations(eq, other *term.Statement) string {
	if eq == other {
		return "two matches of this equation"
	}
	return "this equation and the one at " + other.Pos.String()
}

func (c *checker) doubtConfluence(f *term.Symbol, reason *diag.Error) {
	c.doubt(OneResult, f, reason, "confluence of the equations of %v", f)
}

// disagreement returns an error if the two equations give the ground call two values.
func (c *checker) disagreement(call *term.Term, eq, other *term.Statement) *diag.Error {
	results := c.results(other, call)
	for _, one := range c.results(eq, call) {
		for _, another := range results {
			if term.Equal(one, another) || c.isStuck(one) || c.isStuck(another) {
				continue
			}
			hint := "give them conditions that exclude each other, or mark one [owise]"
			if eq == other {
				hint = "the result must not depend on which match is taken"
			}
			return diag.Errorf(eq.Pos, "the equations are not confluent: %v is both %v and %v, by %s",
				call, one, another, theseEquations(eq, other)).
				WithHint("%s", hint)
		}
	}
	return nil
}
