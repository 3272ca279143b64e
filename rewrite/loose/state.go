package loose

import (
	"cmp"
	"slices"

	"reprove/rewrite/term"
)

// A candidate is a kind whose terms might be the histories of a system.
type candidate struct {
	sort         *term.Sort
	observations int  // equations that say what an observer sees after a step
	stutters     bool // some step may change nothing
	uses         map[*term.Kind]bool
}

// findStates returns the state sorts, the main one first. Data has operators like steps and observers too,
// so a state is what is hidden, or else what no other candidate has for its data.
func (c *classifier) findStates() (states []*term.Sort) {
	var all []*candidate
	for _, kind := range c.Kinds {
		if found := c.candidateOf(kind); found != nil {
			all = append(all, found)
		}
	}
	isData := func(a *candidate) bool {
		return !a.sort.Hidden && slices.ContainsFunc(all, func(b *candidate) bool {
			return b.uses[a.sort.Kind] && (!a.uses[b.sort.Kind] || compare(b, a) < 0)
		})
	}
	kept := slices.DeleteFunc(slices.Clone(all), isData)
	slices.SortStableFunc(kept, compare)
	for i, a := range kept {
		if i == 0 || !a.sort.Tight || a.sort.Hidden || a.stutters {
			states = append(states, a.sort)
		}
	}
	return states
}

// compare puts the likelier state first.
func compare(a, b *candidate) int {
	first := func(is bool) int {
		if is {
			return -1
		}
		return 0
	}
	return cmp.Or(
		first(a.sort.Hidden)-first(b.sort.Hidden),
		first(a.uses[b.sort.Kind])-first(b.uses[a.sort.Kind]), // a whole before its parts
		first(a.stutters)-first(b.stutters),
		b.observations-a.observations,
	)
}

// candidateOf returns nil for a kind that cannot hold states.
func (c *classifier) candidateOf(kind *term.Kind) *candidate {
	a := &candidate{sort: kind.Sorts[1], uses: map[*term.Kind]bool{}}
	if i := slices.IndexFunc(kind.Sorts, func(s *term.Sort) bool { return s.Hidden }); i >= 0 {
		a.sort = kind.Sorts[i]
	}
	plain := len(kind.Sorts) == 2 // and each step and observer has the state first
	for _, f := range c.Symbols {
		switch {
		case f.Range == kind && !f.Poly && !a.sort.Hidden && (f.Special != "" || f.Assoc || f.Parameter):
			return nil
		case !isUsers(f):
		case c.isStep(f, kind):
			plain = plain && f.Domain[0] == kind && countOf(kind, f.Domain) == 1
			c.addUses(a, f.Domain...)
		case c.observations(f, kind) > 0:
			plain = plain && f.Domain[0] == kind && countOf(kind, f.Domain) == 1
			a.observations += c.observations(f, kind)
			c.addUses(a, f.Range)
			c.addUses(a, f.Domain...)
		}
	}
	delete(a.uses, kind)
	a.stutters = slices.ContainsFunc(c.Equations, func(eq *term.Statement) bool {
		return c.isStep(eq.Left.Symbol(), kind) && changesNothing(eq)
	})
	if a.sort.Hidden || a.observations > 0 && !a.sort.Parameter && (!a.sort.Tight || plain || a.stutters) {
		return a
	}
	return nil
}

func countOf(kind *term.Kind, kinds []*term.Kind) (n int) {
	for _, other := range kinds {
		if other == kind {
			n++
		}
	}
	return n
}

// addUses adds some kinds, and those that their values may be built from.
func (c *classifier) addUses(a *candidate, kinds ...*term.Kind) {
	for _, kind := range kinds {
		if a.uses[kind] {
			continue
		}
		a.uses[kind] = true
		for _, f := range c.Symbols {
			if f.Range == kind && isUsers(f) && (isMarked(f) || c.heading[f] == nil && f.Decls[0].OwnResult) {
				c.addUses(a, f.Domain...)
			}
		}
	}
}

// isStep reports whether f could be a transition on a kind. One with an equation that has no condition is taken
// for a function here, as enq(Q,X) is.
func (c *classifier) isStep(f *term.Symbol, kind *term.Kind) bool {
	if !isUsers(f) || f.Range != kind || !slices.Contains(f.Domain, kind) {
		return false
	}
	return isMarked(f) || !slices.ContainsFunc(c.heading[f], func(eq *term.Statement) bool { return eq.Cond == nil })
}

// observations counts the equations of f that have a step on a kind for an argument.
func (c *classifier) observations(f *term.Symbol, kind *term.Kind) (n int) {
	if f.Range == kind || !slices.Contains(f.Domain, kind) {
		return 0
	}
	for _, eq := range c.heading[f] {
		if slices.ContainsFunc(eq.Left.Args(), func(arg *term.Term) bool { return c.isStep(arg.Symbol(), kind) }) {
			n++
		}
	}
	return n
}

// changesNothing reports whether an equation gives back an argument of its left side.
func changesNothing(eq *term.Statement) bool {
	return eq.Right.IsVar() && term.Index(eq.Left.Args(), eq.Right) >= 0
}

func (c *classifier) isState(kind *term.Kind) bool {
	return slices.ContainsFunc(c.States, func(s *term.Sort) bool { return s.Kind == kind })
}

// isDerived reports whether an operator into a state sort only abbreviates others. A law such as
// swap(S,P,Q) = swap(S,Q,P) does not define it.
func (c *classifier) isDerived(f *term.Symbol) bool {
	definitions := func(g *term.Symbol) []*term.Statement {
		isOther := func(eq *term.Statement) bool { return g.Range != f.Range || !IsDefinition(eq) }
		return slices.DeleteFunc(slices.Clone(c.heading[g]), isOther)
	}
	return len(definitions(f)) > 0 && !Callees(definitions(f), definitions)[f]
}

// Observers returns the operators of a classified module whose equations say what is seen after a transition.
func Observers(m *term.Module) (observers []*term.Symbol) {
	for _, eq := range m.Equations {
		f := eq.Left.Symbol()
		if IsObservation(m, eq) && !slices.Contains(observers, f) {
			observers = append(observers, f)
		}
	}
	return observers
}

// IsObservation reports whether an equation says what is seen after a transition, or in an initial state.
func IsObservation(m *term.Module, eq *term.Statement) bool {
	f := eq.Left.Symbol()
	isHistory := func(arg *term.Term) bool { return !arg.IsVar() && m.IsTransition(arg.Symbol()) }
	return isUsers(f) && !m.IsTransition(f) && slices.ContainsFunc(eq.Left.Args(), isHistory)
}
