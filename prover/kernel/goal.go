package kernel

import (
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

// A Goal is facts that a counterexample would meet. It never changes.
type Goal struct {
	id *identity
	*obligation
	facts []*logic.Formula
	// states are reachable. If there is a step, the hypotheses hold of the first.
	states []*term.Term
	// measure is the term below which the hypotheses of a structural induction hold.
	measure *term.Term
	history *history
	next    int // the number of the next fresh variable
	absurd  bool
}

// An identity ties a Refutation to its Goal, without keeping the goal's facts alive.
type identity struct{ _ byte }

// A history lists the variables that steps have eliminated, the latest first.
type history struct {
	bindings term.Subst
	earlier  *history
}

// Facts returns what is known, simplified. Steps refer to facts by their places.
func (g *Goal) Facts() []*logic.Formula { return slices.Clone(g.facts) }

// States returns the reachable states that g speaks of: the states before and after a step, or one state, or none.
func (g *Goal) States() []*term.Term { return slices.Clone(g.states) }

// Resolve returns what has become of a term of an earlier goal.
func (g *Goal) Resolve(t *term.Term) *term.Term {
	s := g.Simplifier()
	for h := g.history; h != nil; h = h.earlier {
		s.bindings = append(s.bindings, h.bindings...)
	}
	return s.resolve(t)
}

// Simplifier returns a simplifier for what holds in g.
func (g *Goal) Simplifier() *Simplifier {
	return &Simplifier{Theory: g.theory, facts: g.facts, presumed: g.presumed}
}

// freshen returns a new free variable for each of vars.
func (g *Goal) freshen(vars []*term.Term) term.Subst {
	names := make(term.Subst, len(vars))
	for i, v := range vars {
		names[i] = term.Binding{Var: v, Value: logic.NewVar(logic.Free|logic.ClassOf(v)&logic.Wild, g.next, logic.Base(v), v.Sort())}
		g.next++
	}
	return names
}

// with returns g without the fact at dropped, if any, and with more facts.
func (g *Goal) with(dropped int, more ...*logic.Formula) *Goal {
	child := *g
	if child.id = new(identity); dropped >= 0 {
		child.facts = without(g.facts, dropped)
	}
	child.assume(more)
	return &child
}

// assume adds facts to a goal that is being built, and simplifies each by the others.
func (g *Goal) assume(queue []*logic.Formula) {
	s := g.Simplifier()
	var revisit []*logic.Formula
	withdraw := func(test func(*logic.Formula) bool) {
		var stale []*logic.Formula
		s.facts, stale = partition(s.facts, test)
		s.inert, revisit = nil, append(revisit, stale...)
	}
	for len(queue)+len(revisit) > 0 {
		var given, old *logic.Formula
		if len(queue) > 0 {
			given, queue = queue[0], queue[1:]
		} else {
			given, old, revisit = revisit[0], revisit[0], revisit[1:]
		}
		// Conjuncts are taken one by one, as their binders may have the same names.
		f := given
		if !f.Is(logic.FormExists) || f.Vars != nil {
			f = s.formula(given)
		}
		if f == logic.False {
			g.absurd = true
			return
		}
		if parts, ok := g.spellOut(s, f); ok {
			queue = slices.Concat(parts, queue)
			continue
		}
		if x, value, conditions := s.solve(f, func(*term.Term) bool { return true }); x != nil {
			s.bindings, queue = append(s.bindings, term.Binding{Var: x, Value: value}), slices.Concat(conditions, queue)
			withdraw(func(fact *logic.Formula) bool { return fact.Mask>>(x.Hash()%64)&1 == 1 && fact.Contains(x) })
			continue
		}
		masked := *f
		f, masked.Mask = &masked, mask(f)
		if s.spent++; (old == nil || !f.Same(old)) && s.spent < maxRewrites {
			withdraw(func(fact *logic.Formula) bool { return s.mayLearn(fact, f) })
			if s.tidied && f.Is(logic.FormEqual) && s.IsCall(f.Left) && s.constructs(f.Right) {
				queue = append(slices.Clip(queue), logic.Normal(f.Right))
			}
		}
		s.facts, s.inert = append(slices.Clip(s.facts), f), nil
	}
	g.facts, g.states = s.facts, slices.Clone(g.states)
	for i, state := range g.states {
		g.states[i] = s.term(state)
	}
	if g.measure != nil {
		g.measure = s.term(g.measure)
	}
	if s.bindings != nil {
		g.history = &history{s.bindings, g.history}
	}
}

// spellOut takes apart a fact that is a conjunction or promises a value, and names the values.
func (g *Goal) spellOut(s *Simplifier, f *logic.Formula) (parts []*logic.Formula, ok bool) {
	if f.Is(logic.FormExists) {
		if len(f.Vars) == 0 {
			return f.Body, true
		}
		return f.Map(g.freshen(f.Vars).Apply).Body, true
	}
	if !f.Is(logic.FormSorted) && !f.Is(logic.FormValue) || s.constructs(f.Left) || s.IsInteger(f.Left) && !f.Left.IsVar() {
		return nil, false
	}
	t, sort, class, name := f.Left, f.Sort, logic.Free, ""
	if t.IsVar() {
		meets := sort.Meets(t.Sort())
		if len(meets) != 1 || meets[0] != sort && meets[0] != t.Sort() && s.hasMemberships(sort.Kind.Top()) {
			return nil, false
		}
		sort, name = meets[0], logic.Base(t)
	}
	if f.Form == logic.FormSorted && !s.IsValue(t) {
		class |= logic.Wild
	}
	g.next++
	return []*logic.Formula{logic.Equal(t, logic.NewVar(class, g.next-1, name, sort))}, true
}

// mayLearn reports whether a new fact might simplify an old one.
func (s *Simplifier) mayLearn(old, fact *logic.Formula) bool {
	switch {
	case fact.Mask != 0 && old.Mask&fact.Mask == 0:
		return false
	case fact.Is(logic.FormEqual) && s.IsCall(fact.Left) && old.Contains(fact.Left):
		return true
	case old.Sum != nil && fact.Sum != nil && old.Sum.Direction(fact.Sum) != 0:
		return true
	case old.Form == logic.FormNormal:
		return fact.Form == logic.FormNormal || old.Any(s.IsCall)
	case old.Form == logic.FormExists && (fact.Form != logic.FormExists || fact.Vars != nil) && old.Mask&fact.Mask == fact.Mask:
		return true
	}
	return old.Any(func(t *term.Term) bool { return s.IsCall(t) && !isLinear(t) })
}

// mask has a bit for each free variable of f. Variables may share one.
func mask(f *logic.Formula) (bits uint64) {
	f.Any(func(t *term.Term) bool {
		if t.IsVar() && !logic.IsBound(t) {
			bits |= 1 << (t.Hash() % 64)
		}
		return false
	})
	return bits
}
