package solve

import (
	"slices"

	"reprove/checker"
)

// maxInstances bounds the instances of one quantifier in one round.
const maxInstances = 24

// instancesPerCost is how many instances a quantifier may have before the next cost more, so that others get their turn.
const instancesPerCost = 100

// checkQuantifiers offers the hypotheses that the model may break, and the instances that show it.
func (m *Model) checkQuantifiers() {
	for _, l := range m.active {
		if v := &m.variables[l.variable()]; l.isNegative() && v.atom.Form() == checker.Exists {
			m.offerInstances(v.atom, v.generation, nil)
			m.offerExtremes(v.atom)
		}
	}
	for _, h := range m.hypotheses {
		if h.clause == nil {
			m.checkHypothesis(h)
		}
	}
}

func (m *Model) checkHypothesis(h *hypothesis) {
	assert := func() {
		if h.clause == nil {
			generation := m.generation
			m.generation = 0
			m.assert(h)
			m.generation = generation
		}
	}
	if atom, positive := h.formula.Atom(); !positive && atom.Form() == checker.Exists {
		m.offerInstances(atom, 0, assert)
		return
	}
	holds := m.truthOf(h.formula)
	if holds == yes {
		return
	}
	m.Exact = false
	cost := 0
	if holds == maybe {
		cost = 1
	}
	if m.offer(checker.Cite, m.Tuple(h.formula), cost, assert) && holds == no {
		m.offerReasons(h.formula, true)
	}
}

// offerReasons offers the instances that make a formula false, which is wanted to be true, or the other way round.
func (m *Model) offerReasons(formula *term, wanted bool) {
	switch formula.Form() {
	case checker.Not:
		m.offerReasons(formula.Arg(0), !wanted)
	case checker.And:
		for _, part := range formula.Args() {
			if !wanted || m.truthOf(part) == no {
				m.offerReasons(part, wanted)
			}
		}
	case checker.Exists:
		if index, known := m.atoms[formula]; !wanted && (!known || !m.isActive[2*index]) {
			m.offerInstances(formula, 0, nil)
		}
	}
}

// offerInstances offers the instances of a denied formula that the model may meet. Before one is added, first is called.
func (m *Model) offerInstances(atom *term, generation int, first func()) {
	q := m.quantifierOf(atom.Arg(0))
	offered, cheapest := 0, m.cheapest()
	generation += m.instances[atom] / instancesPerCost
	m.each(q, cheapest, func(x *matcher) bool {
		m.Exact = false
		bindings := m.env[q.first : q.first+len(q.vars)]
		cost := max(generation, x.newest)

		var owner *node
		for _, b := range bindings {
			cost = max(cost, b.generation())
			if b.node != nil && (owner == nil || b.node.id > owner.id) {
				owner = b.node
			}
		}
		born := cost + 1
		if x.unsure > 0 {
			cost += 1 + x.penalty
		} else if q.isFlat {
			cost = min(cost, m.MaxCost) // it brings nothing new, and no model should plainly break it
		}
		if cost > cheapest {
			return true
		}
		terms := []*term{atom}
		for i, b := range bindings {
			terms = append(terms, m.fitted(b, q.vars[i]))
		}
		if x.unsure > 0 && m.isIdle(terms) {
			return true
		}
		isNew := m.offer(checker.Instantiate, m.Tuple(terms...), cost, func() {
			if first != nil {
				first()
			}
			m.generation = born
			m.instances[atom]++
			if m.isNodeSet(q, len(q.vars)-1) {
				m.sets++
			}

			m.instantiate(terms, owner)
		})
		if isNew && cost < cheapest {
			offered, cheapest, x.limit = 0, cost, cost
		}
		if isNew {
			offered++
		}
		return offered < maxInstances
	})
}

// fitted returns the term of a binding, or an equal one that is sure to have the type of the variable.
func (m *Model) fitted(b binding, v *term) *term {
	t := m.termOfBinding(b)
	if m.HasType(t, v.Type()) {
		return t
	}
	if b.node != nil && b.term == nil {
		members := m.info(b.node).members
		if at := slices.IndexFunc(members, func(n *node) bool { return m.HasType(n.term, v.Type()) }); at >= 0 {
			return members[at].term
		}
	}
	if v.Type().Value && !t.IsOnly(checker.Integers) && m.joinedBy(t) == nil {
		return m.Cast(v.Type(), t)
	}
	return t
}

func (s *Solver) instantiate(terms []*term, owner *node) {
	atom := terms[0]
	given := s.Derive(checker.Instantiate, terms)
	if given.Clause()[0] != atom {
		return
	}
	// The formula is not needed as a true one, so it must get no witnesses here.
	guard := s.literalOf(atom)
	defined := s.variables[guard.variable()].defined[0]
	s.variables[guard.variable()].defined[0] = true
	if c := s.own(owner, s.simplified(given, nil, 1)); c != nil {
		c.guard = guard
	}
	s.variables[guard.variable()].defined[0] = defined
}

// isIdle reports whether an instance of a denied formula says nothing, since one of its conjuncts is plainly false.
func (m *Model) isIdle(terms []*term) bool {
	return !m.added[lemmaKey{checker.Instantiate, m.Tuple(terms...)}] && m.Open(terms[0].Arg(0), terms[1:]...) == m.False
}
