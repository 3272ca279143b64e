package tactic

import (
	"cmp"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

const (
	matchFuel    = 20000 // comparisons for one clause in one goal
	maxValueSize = 600
	maxInstances = 40 // added at once
	maxDescents  = 5  // rounds in which a structural hypothesis serves, as its instances may feed on each other
)

// A candidate is an instance that may be of use.
type candidate struct {
	step   kernel.Step
	clause *logic.Formula // the fact that it comes from, if it does
	key    uint64
	cost   int
}

// instances returns one instance that refutes the goal, or else all that say something new.
func (s *search) instances(n *node) []planned {
	var candidates, useful []candidate
	// examine reports whether a candidate refutes the goal.
	examine := func(c candidate) bool {
		if slices.ContainsFunc(c.step.Values, isOverlong) || !s.mark(c.key) {
			return false
		}
		instance, err := n.Instance(n.Simplifier, c.step)
		if err != nil || instance == logic.True || awaitsDescent(instance) || s.holds(n, instance) {
			return false
		}
		if c.cost = 0; instance.IsClause() {
			c.cost = len(instance.Body)
		}
		if instance == logic.False {
			useful = nil
		}
		useful = append(useful, c)
		return instance == logic.False
	}
	closed := !s.candidates(n, func(c candidate) bool {
		if c.cost > 0 {
			candidates = append(candidates, c)
			return true
		}
		return !examine(c)
	})
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.cost - b.cost })
	for i := 0; i < len(candidates) && !closed; i++ {
		closed = examine(candidates[i])
	}
	slices.SortStableFunc(useful, func(a, b candidate) int { return a.cost - b.cost })
	// Disjunctions wait while there is anything definite to learn, which often settles them.
	count := min(len(useful), maxInstances)
	if first := slices.IndexFunc(useful[:count], func(c candidate) bool { return c.cost > 0 }); first > 0 {
		count = first
	}
	var plan []planned
	for _, c := range useful[:count] {
		plan = append(plan, s.replan(n, c))
	}
	for _, source := range s.sources {
		if turn, ok := s.nextTurn(source.key, maxDescents); ok && source.descends() &&
			slices.ContainsFunc(useful[:count], func(c candidate) bool { return c.step.Hypothesis == source.hypothesis }) {
			s.mark(turn)
		}
	}
	for _, c := range useful[len(plan):] {
		delete(s.done, c.key)
	}
	return plan
}

// isOverlong reports whether a value is so large that instances must be feeding on each other.
func isOverlong(b term.Binding) bool { return size(b.Value) > maxValueSize }

// awaitsDescent reports whether an instance of a hypothesis is for a term that is not known to be smaller.
func awaitsDescent(instance *logic.Formula) bool {
	return instance.Form == logic.FormSmaller || slices.ContainsFunc(instance.Body, awaitsDescent)
}

// replan carries a candidate over to a later goal, where it may have become needless.
func (s *search) replan(from *node, c candidate) planned {
	return func(g *kernel.Goal) kernel.Step {
		if g == from.Goal {
			return c.step
		}
		n, step := newNode(g), c.step
		step.Values = slices.Clone(step.Values)
		for i, b := range step.Values {
			step.Values[i].Value = n.Term(g.Resolve(b.Value))
		}
		if c.clause != nil {
			step.Fact = slices.IndexFunc(n.facts, c.clause.Same)
		}
		if instance, err := g.Instance(n.Simplifier, step); err != nil || instance == logic.True || s.holds(n, instance) {
			return kernel.Step{}
		}
		return step
	}
}

// candidates yields instances of the goal's own clauses and of the sources. It returns false if it is stopped.
func (s *search) candidates(n *node, yield func(candidate) bool) bool {
	going := true
	offer := func(m *matcher, c candidate) bool {
		c.step.Rule, c.step.Values, c.cost = kernel.Instantiate, slices.Clone(m.values), m.guards
		for _, b := range m.values {
			c.key += (b.Var.Hash() | 1) * (b.Value.Hash() ^ c.key>>32)
		}
		going = yield(c)
		return going
	}
	m := &matcher{Simplifier: n.Simplifier}
	for i, fact := range n.facts {
		if !fact.IsClause() || fact.Vars == nil {
			continue
		}
		m.fuel = matchFuel
		if s.complete(n, m, fact, triggersOf(n.Theory, fact), func() bool {
			return len(m.values) == 0 || offer(m, candidate{step: kernel.Step{Fact: i}, clause: fact, key: fact.Hash()})
		}); !going {
			return false
		}
	}
	for _, source := range s.sources {
		if _, ok := s.nextTurn(source.key, maxDescents); !ok {
			continue
		}
		for state := range max(len(n.states), 1) {
			step := kernel.Step{Lemma: source.lemma, Hypothesis: source.hypothesis, State: state}
			complete := func() bool {
				return s.complete(n, m, source.clause, source.triggers, func() bool {
					return offer(m, candidate{step: step, key: source.key + uint64(state)})
				})
			}
			switch m.fuel = matchFuel; {
			case source.hypothesis != nil && !source.descends() && (n.Rule == nil || state > 0):
			case source.pattern == nil && state == 0:
				complete()
			case source.pattern != nil && state < len(n.states) && n.states[state].Kind() == source.pattern.Kind():
				m.match(source.pattern, n.states[state], complete)
			}
			if !going {
				return false
			}
		}
	}
	return true
}

// complete finds values for more variables of a clause: from its equalities with a known side, and
// failing that, by matching its calls with those of the goal.
func (s *search) complete(n *node, m *matcher, clause *logic.Formula, triggers []*term.Term, next continuation) bool {
	if len(m.values) >= len(clause.Vars) {
		return next()
	}
	isOpen := func(t *term.Term) bool { return logic.IsBound(t) && m.values.Lookup(t) == nil }
	for i, f := range clause.Body {
		if !f.Is(logic.FormEqual) {
			continue
		}
		subject, pattern := f.Left, f.Right
		if subject.Any(isOpen) {
			subject, pattern = pattern, subject
		}
		if subject.Any(isOpen) || !pattern.Any(isOpen) || n.IsCall(pattern) {
			continue
		}
		rest := &logic.Formula{Vars: clause.Vars, Body: slices.Concat(clause.Body[:i], clause.Body[i+1:])}
		return m.match(pattern, n.Term(m.values.Apply(subject)), func() bool { return s.complete(n, m, rest, triggers, next) })
	}
	var best []*term.Term
	most := 0
	for _, trigger := range triggers {
		vars := slices.DeleteFunc(trigger.AppendVars(nil), func(v *term.Term) bool { return !isOpen(v) })
		if slices.ContainsFunc(vars, func(v *term.Term) bool { return term.Index(clause.Vars, v) < 0 }) {
			continue
		}
		if len(vars) > most {
			best, most = nil, len(vars)
		}
		if len(vars) == most && most > 0 {
			best = append(best, trigger)
		}
	}
	if best == nil {
		return next()
	}
	for _, trigger := range best {
		for _, call := range n.allCalls() {
			if call.Symbol() != trigger.Symbol() {
				continue
			}
			m.strict = true
			going := m.match(trigger, call, func() bool {
				m.strict = false
				defer func() { m.strict = true }()
				return s.complete(n, m, clause, triggers, next)
			})
			if m.strict = false; !going {
				return false
			}
		}
	}
	return true
}

// holds reports whether the goal already has the values that a simplified formula promises.
func (s *search) holds(n *node, f *logic.Formula) bool {
	switch {
	case f.Form != logic.FormExists:
		return false
	case f.Negated:
		return f.Vars == nil && slices.ContainsFunc(f.Body, func(disjunct *logic.Formula) bool { return s.holds(n, disjunct.Not()) })
	}
	found := false
	m := &matcher{Simplifier: n.Simplifier, fuel: matchFuel}
	s.complete(n, m, f, triggersOf(n.Theory, f), func() bool {
		if len(m.values) > 0 {
			rest := slices.DeleteFunc(slices.Clone(f.Vars), func(v *term.Term) bool { return m.values.Lookup(v) != nil })
			instance := n.Formula(logic.Exists(rest, f.Body...).Map(m.values.Apply))
			found = instance == logic.True || len(rest) == 0 && s.holds(n, instance)
		}
		return !found
	})
	return found || f.Vars == nil && !slices.ContainsFunc(f.Body, func(conjunct *logic.Formula) bool { return !s.holds(n, conjunct) })
}

// guesses returns instances of a clause at the goal's own variables, for the variables that nothing else determines.
func guesses(n *node, fact int) (steps []kernel.Step) {
	clause := n.facts[fact]
	v := clause.Vars[0]
	inPattern := func(f *logic.Formula) bool {
		return f.Is(logic.FormEqual) && f.Sum == nil && cmp.Or(n.Collection(f.Left), n.Collection(f.Right)) != nil
	}
	if len(clause.Vars) > 2 || slices.ContainsFunc(clause.Body, inPattern) {
		return nil
	}
	var values []*term.Term
	for _, f := range n.facts {
		for _, t := range f.Terms() {
			values = t.AppendVars(values)
		}
	}
	if n.IsIntegerSort(v.Sort()) {
		values = append(values, n.System().Module.Int(0))
	}
	for _, value := range values {
		if !logic.IsBound(value) && value.Sort().Leq(v.Sort()) {
			steps = append(steps, kernel.Step{Rule: kernel.Instantiate, Fact: fact, Values: term.Subst{{Var: v, Value: value}}})
		}
	}
	return steps
}
