package solve

import (
	"slices"

	"reprove/checker"
)

// newClause adds a clause of formulas, and returns it unless it is always true. It is called at level 0.
func (s *Solver) newClause(formulas []*term, prove func() *fact) *clause {
	if slices.Contains(formulas, s.True) {
		return nil
	}
	c := &clause{guard: noLiteral, prove: prove, literals: make([]literal, 0, len(formulas))}
	for _, formula := range formulas {
		if formula == s.False {
			continue
		}
		if l := s.literalOf(formula); !slices.Contains(c.literals, l) {
			c.literals = append(c.literals, l)
		}
	}
	for _, l := range c.literals {
		s.define(l)
	}
	s.watch(c)
	return c
}

func isEquivalence(atom *term) bool {
	return atom.Form() == checker.Equal && atom.Arg(0).IsOnly(checker.Booleans) && atom.Arg(1).IsOnly(checker.Booleans)
}

// literalOf returns the literal of a formula, and tells the theories of a new atom.
func (s *Solver) literalOf(formula *term) literal {
	atom, positive := formula.Atom()
	index, known := s.atoms[atom]
	if !known {
		s.Spend(4)
		index = s.newVariable(atom)
		switch form := atom.Form(); {
		case form == checker.NonNegative:
			s.addBound(index)
		case form != checker.And && form != checker.Exists && !isEquivalence(atom):
			s.link(s.node(atom), literal(2*index))
		}
	}
	if positive {
		return literal(2 * index)
	}
	return literal(2*index + 1)
}

// define adds the clauses that say what it takes for a literal to be true.
func (s *Solver) define(l literal) {
	v := &s.variables[l.variable()]
	if v.defined[l&1] {
		return
	}
	v.defined[l&1] = true
	atom := v.atom
	connective := func(i int, formulas ...*term) {
		s.need(l, formulas, func() *fact { return s.By(checker.Connective, atom, s.Int(i)) })
	}
	switch {
	case atom.Form() == checker.And && l.isNegative():
		negated := make([]*term, len(atom.Args()))
		for i, part := range atom.Args() {
			negated[i] = s.Not(part)
		}
		connective(len(negated), negated...)
	case atom.Form() == checker.And:
		for i, part := range atom.Args() {
			connective(i, part)
		}
	case isEquivalence(atom) && l.isNegative():
		connective(2, atom.Arg(0), atom.Arg(1))
		connective(3, s.Not(atom.Arg(0)), s.Not(atom.Arg(1)))
	case isEquivalence(atom):
		connective(0, s.Not(atom.Arg(0)), atom.Arg(1))
		connective(1, atom.Arg(0), s.Not(atom.Arg(1)))
	case !l.isNegative():
		s.defineAtom(l, atom)
	}
}

// need adds that a literal implies one of some formulas.
func (s *Solver) need(l literal, formulas []*term, prove func() *fact) {
	if slices.Contains(formulas, s.True) {
		return
	}
	c := &clause{guard: noLiteral, prove: prove, literals: append(make([]literal, 0, len(formulas)+1), l.not())}
	for _, formula := range formulas {
		if formula == s.False {
			continue
		}
		if implied := s.literalOf(formula); !slices.Contains(c.literals, implied) {
			c.literals = append(c.literals, implied)
			s.define(implied)
		}
	}
	s.needs[l] = append(s.needs[l], c)
	s.watch(c)
}

// imply adds a fact that has the negation of a literal as its first formula.
func (s *Solver) imply(l literal, given *fact) {
	formulas := given.Clause()
	if len(formulas) > 2 || len(formulas) == 0 || formulas[0] != s.formulaOf(l.not()) {
		return
	}
	if len(formulas) == 1 {
		s.need(l, nil, func() *fact { return given })
		return
	}
	proof := s.Simplify(formulas[1])
	s.need(l, []*term{s.Normal(formulas[1])}, func() *fact {
		if proof == nil {
			return given
		}
		return s.Derive(checker.Resolve, []*term{formulas[0], s.Normal(formulas[1])}, given, s.Derive(checker.Imply, nil, proof))
	})
}

// defineAtom adds what a true atom brings with it.
func (s *Solver) defineAtom(l literal, atom *term) {
	switch atom.Form() {
	case checker.Exists:
		s.imply(l, s.By(checker.Skolemize, atom))
	case checker.Test:
		if f := atom.Op(); f.IsRigid() {
			given := s.By(checker.Rebuild, atom.Arg(0), s.Int(int(f.ID)))
			s.need(l, given.Clause()[1:], func() *fact { return given })
		}
	case checker.Has:
		if atom.Head().N > 1 || !s.HasType(atom.Arg(0), s.ElementOf(atom.Op(), atom.Arg(1))) {
			s.implied(l, s.By(checker.Describe, atom))
		}

	}
}

// implied adds a fact that must be justified where a literal is active.
func (s *Solver) implied(l literal, given *fact) {
	if c := s.simplified(given, nil, 0); c != nil {
		s.needs[l] = append(s.needs[l], c)
	}
}

type symbolKey struct {
	head   checker.Head
	weight *term
}

// symbolOf numbers the function that a term applies.
func (w *Workspace) symbolOf(t *term) int32 {
	key := symbolKey{head: t.Head()}
	if t.Form() == checker.Fold {
		key.weight = t.Arg(0)
	}
	symbol, known := w.symbols[key]
	if !known {
		symbol = int32(len(w.symbols) + 1)
		w.symbols[key] = symbol
	}
	return symbol
}

// operands returns the arguments by which two terms are congruent.
func operands(t *term) []*term {
	switch t.Form() {
	case checker.Fold:
		return t.Args()[1:]
	case checker.Not, checker.And, checker.If, checker.Exists, checker.Witness, checker.Unread, checker.LeadsTo,
		checker.Sum, checker.Product, checker.NonNegative, checker.Floor:
		return nil
	case checker.Equal:
		if isEquivalence(t) {
			return nil
		}
	}
	return t.Args()
}

// node returns the node of a term, which it adds if need be. It is called at level 0.
func (s *Solver) node(t *term) *node {
	if n := s.nodes[t]; n != nil {
		return n
	}
	s.Spend(4)
	args := operands(t)
	n := &node{term: t, args: make([]*node, len(args)), literal: noLiteral, generation: s.generation, size: 1}
	for i, arg := range args {
		n.args[i] = s.operand(arg)
	}
	if other := s.nodes[t]; other != nil {
		return other // a lemma about an argument has brought it in
	}
	n.parts = n.args
	s.addNode(n)
	s.describe(n)
	return n
}

// operand returns the node of an argument. One that is a formula must be decided.
func (s *Solver) operand(t *term) *node {
	n := s.node(t)
	if t.Form() == checker.Literal || !t.IsOnly(checker.Booleans) || n.decided {
		return n
	}
	n.decided = true
	l := s.literalOf(t)
	s.link(n, l)
	s.define(l)
	s.define(l.not())
	n.needs = append(n.needs, &clause{guard: noLiteral, literals: []literal{l.not(), l}})
	return n
}

// link ties a node to the literal that says that it is true.
func (s *Solver) link(n *node, l literal) {
	if n.literal != noLiteral {
		return
	}
	n.literal = l
	if l.isNegative() {
		s.link(s.node(s.variables[l.variable()].atom), l.not())
		s.variables[l.variable()].node.negation = n
	} else {
		s.variables[l.variable()].node = n
	}
	if v := &s.variables[l.variable()]; int(v.place) < s.asserted && s.value(l) != maybe {
		s.tellGraph(v.node, s.trail[v.place])
	}
	s.implyIfKnown(n)
}

// describe adds what is known of a term from its form alone.
func (s *Solver) describe(n *node) {
	t := n.term
	switch t.Form() {
	case checker.Literal:
		if t.IsOnly(checker.Rationals) {
			s.makeArithmetic(n)
		}
	case checker.Sum:
		for _, m := range s.LinearOf(t).Terms {
			n.parts = append(n.parts, s.numberNode(m.Monomial))
		}
		s.makeArithmetic(n)
	case checker.Product:

		for _, factor := range t.Args() {
			n.parts = append(n.parts, s.numberNode(factor))
		}
		s.makeArithmetic(n)
	case checker.If:
		s.literalLemma(n, s.By(checker.Describe, t))
	case checker.Floor:
		s.lemma(n, s.By(checker.Describe, t))
	case checker.Cast:
		if t.Arg(0).Form() != checker.Call || s.Normal(t.Arg(0)) != t {
			s.lemma(n, s.By(checker.Describe, t))
		}
	case checker.Fold, checker.Size:
		if t.IsOnly(checker.Rationals) {
			s.makeArithmetic(n)
		}
	case checker.Equal:
		if len(n.args) == 2 && (n.args[0].arithmetic || n.args[1].arithmetic) {
			s.makeArithmetic(n.args[0])
			s.makeArithmetic(n.args[1])
		}
	}
}

func (s *Solver) numberNode(t *term) *node {
	n := s.node(t)
	s.makeArithmetic(n)
	return n
}
