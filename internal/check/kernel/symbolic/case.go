package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Case is facts about free variables. A copy is independent of the original.
type Case struct {
	theory   *Theory
	presumed []*term.Symbol
	facts    []*logic.Formula
	terms    []*term.Term
	history  *history
	next     int // the number of the next fresh variable
	absurd   bool
	runaway  bool
}

// A history lists the variables that have been eliminated, the latest first.
type history struct {
	bindings term.Subst
	earlier  *history
}

// NewCase returns a case with no facts, in which calls of the presumed functions count as values.
func (th *Theory) NewCase(presumed []*term.Symbol) Case { return Case{theory: th, presumed: presumed} }

// Facts returns what is known, simplified.
func (c *Case) Facts() []*logic.Formula { return slices.Clone(c.facts) }

// Fact returns the fact at a place, or True if there is none.
func (c *Case) Fact(i int) *logic.Formula {
	if i < 0 || i >= len(c.facts) {
		return logic.True
	}
	return c.facts[i]
}

// Absurd reports whether the facts have simplified to false.
func (c *Case) Absurd() bool { return c.absurd }

// Runaway reports whether simplifying the facts was cut short, as it is where the equations loop.
func (c *Case) Runaway() bool { return c.runaway }

// Resolve returns what has become of a term since its variables came in.
func (c *Case) Resolve(t *term.Term) *term.Term {
	s := c.Simplifier()
	for h := c.history; h != nil; h = h.earlier {
		s.bindings = append(s.bindings, h.bindings...)
	}
	return s.resolve(t)
}

// Simplifier returns a simplifier for what holds in c.
func (c *Case) Simplifier() *Simplifier {
	return &Simplifier{Theory: c.theory, facts: c.facts, terms: c.terms, presumed: c.presumed, next: c.next}
}

// Freshen returns a new free variable for each of vars.
func (c *Case) Freshen(vars []*term.Term) term.Subst {
	names := make(term.Subst, len(vars))
	for i, v := range vars {
		names[i] = term.Binding{Var: v, Value: logic.NewVar(logic.Free|logic.ClassOf(v)&logic.Wild, c.next, logic.Base(v), v.Sort())}
		c.next++
	}
	return names
}

// Assume adds facts in place of the one at dropped, if any, and simplifies each by the others.
// It returns the terms as they read afterwards.
func (c *Case) Assume(dropped int, queue []*logic.Formula, terms []*term.Term) []*term.Term {
	s := c.Simplifier()
	if dropped >= 0 {
		s.facts = without(s.facts, dropped)
	}
	// A fact that waits to be looked at again stays in force, so that it serves the others meanwhile.
	var revisit []*logic.Formula
	for len(queue)+len(revisit) > 0 {
		var given, old *logic.Formula
		if len(queue) > 0 {
			given, queue = queue[0], queue[1:]
		} else if given, old, revisit = revisit[0], revisit[0], revisit[1:]; !slices.Contains(s.facts, old) {
			continue
		} else {
			s.facts, s.inert = without(s.facts, slices.Index(s.facts, old)), nil
		}
		// Conjuncts are taken one by one, as their binders may have the same names.
		f := given
		if !f.Is(logic.FormExists) || f.Vars != nil {
			f = s.formula(given)
		}
		if f == logic.False {
			c.absurd = true
			return terms
		}
		if parts, ok := c.spellOut(s, f); ok {
			queue = slices.Concat(parts, queue)
			continue
		}
		if x, value, conditions := s.solve(f, func(*term.Term) bool { return true }); x != nil {
			s.bindings, queue = append(s.bindings, term.Binding{Var: x, Value: value}), slices.Concat(conditions, queue)
			var stale []*logic.Formula
			s.facts, stale = partition(s.facts, func(fact *logic.Formula) bool { return fact.Mask>>(x.Hash()%64)&1 == 1 && fact.Contains(x) })
			s.inert, queue = nil, append(queue, stale...)
			continue
		}
		masked := *f
		f, masked.Mask = &masked, mask(f)
		if s.spent++; (old == nil || !f.Same(old)) && s.spent < maxRewrites {
			for _, fact := range s.facts {
				if s.mayLearn(fact, f) && !slices.Contains(revisit, fact) {
					revisit = append(revisit, fact)
				}
			}
			if s.tidied && f.Is(logic.FormEqual) && s.IsCall(f.Left) && s.constructs(f.Right) {
				queue = append(slices.Clip(queue), logic.Normal(f.Right))
			}
		}
		s.facts, s.inert = append(slices.Clip(s.facts), f), nil
	}
	c.runaway = s.spent > maxRewrites
	if c.facts = s.facts; s.bindings != nil {
		c.history = &history{s.bindings, c.history}
	}
	c.terms = slices.Clone(terms)
	for i, t := range terms {
		if t != nil {
			c.terms[i] = s.term(t)
		}
	}
	return c.terms
}

// spellOut takes apart a fact that is a conjunction or promises a value, and names the values.
func (c *Case) spellOut(s *Simplifier, f *logic.Formula) (parts []*logic.Formula, ok bool) {
	if f.Is(logic.FormExists) {
		if len(f.Vars) == 0 {
			return f.Body, true
		}
		return f.Map(c.Freshen(f.Vars).Apply).Body, true
	}
	if !f.Is(logic.FormSorted) && !f.Is(logic.FormValue) || s.constructs(f.Left) || s.IsInteger(f.Left) && !f.Left.IsVar() {
		return nil, false
	}
	t, sort, class, name := f.Left, f.Sort, logic.Free, ""
	if t.IsVar() {
		meets := sort.Meets(t.Sort())
		if len(meets) != 1 || meets[0] != sort && meets[0] != t.Sort() && (s.isRefined(sort) || s.isRefined(t.Sort())) {
			return nil, false
		}
		sort, name = meets[0], logic.Base(t)
	}
	if f.Form == logic.FormSorted && !s.IsValue(t) {
		class |= logic.Wild
	}
	c.next++
	return []*logic.Formula{logic.Equal(t, logic.NewVar(class, c.next-1, name, sort))}, true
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
