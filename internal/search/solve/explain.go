package solve

import (
	"slices"

	"reprove/checker"
)

// An explanation collects the literals that make some nodes equal, and the steps by which the checker sees that.
type explanation struct {
	*Solver
	literals []literal // each is false
	steps    []reason
	done     map[*node]bool // the edges so far
}

func (s *Solver) newExplanation() *explanation {
	return &explanation{Solver: s, done: map[*node]bool{}}
}

func (e *explanation) add(l literal) {
	if !slices.Contains(e.literals, l) {
		e.literals = append(e.literals, l)
	}
}

// equal explains the edges on the path between two nodes of a class.
func (e *explanation) equal(a, b *node) {
	e.stamp++
	for n := a; n != nil; n = n.edge {
		n.stamp = e.stamp
	}
	meeting := b
	for meeting.stamp != e.stamp {
		meeting = meeting.edge
	}
	for _, start := range [2]*node{a, b} {
		for n := start; n != meeting; n = n.edge {
			e.edge(n)
		}
	}
}

func (e *explanation) edge(n *node) {
	if e.done[n] {
		return
	}
	e.Spend(1)
	e.done[n] = true
	switch why := n.why; {
	case why.literal != noLiteral:
		e.add(why.literal.not())
		return
	case why.term != nil:
		for i, arg := range why.args {
			e.equal(why.term.args[i], arg)
		}
	default:
		e.equal(why.same[0], why.same[1])
	}
	e.steps = append(e.steps, n.why)
}

// prove has the checker confirm that the formulas are a clause, by the steps and then by some last pairs.
func (e *explanation) prove(formulas []*term, last ...*term) *fact {
	terms := []*term{e.Tuple(formulas...)}
	for _, step := range e.steps {
		if step.term == nil {
			terms = append(terms, step.same[0].term, step.same[1].term)
			continue
		}
		args := slices.Clone(step.term.term.Args())
		for i, arg := range step.args {
			args[len(args)-len(step.args)+i] = arg.term
		}
		terms = append(terms, step.term.term, e.Tuple(args...))
	}
	return e.Derive(checker.Equalities, append(terms, last...))
}

// explainClash returns the false clause which says that two nodes of a class, which cannot be equal, are not.
func (s *Solver) explainClash(a, b *node) *clause {
	e := s.newExplanation()
	e.equal(a, b)
	return &clause{literals: e.literals, guard: noLiteral, prove: func() *fact {
		return e.prove(s.formulasOf(e.literals), a.term, b.term)
	}}
}

// explainImplied returns the clause that makes a literal true, which the graph has implied.
func (s *Solver) explainImplied(l literal) *clause {
	n := s.variables[l.variable()].impliedBy
	e := s.newExplanation()
	e.add(l)
	if l == n.literal {
		e.equal(n, s.yes)
	} else {
		e.equal(n, s.no)
	}
	return &clause{literals: e.literals, guard: noLiteral, prove: func() *fact {
		return e.prove(s.formulasOf(e.literals), s.True, s.False)
	}}
}

// explainEqual returns the false literals of a clause that also has the equality of two nodes, and its proof.
func (s *Solver) explainEqual(a, b *node) ([]literal, func() *fact) {
	e := s.newExplanation()
	e.equal(a, b)
	return e.literals, func() *fact {
		equality := s.Equal(a.term, b.term)
		formulas := append(s.formulasOf(e.literals), equality)
		return e.prove(formulas, equality, s.Tuple(a.term, a.term), s.True, s.False)
	}
}
