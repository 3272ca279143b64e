package solve

import (
	"slices"

	"reprove/checker"
)

// An atomicBound is what an atom says of a column, when it is true and when it is false.
type atomicBound struct {
	column int
	sides  [2]int
	limits [2]quantity
	nodes  []*node
}

// columnOf returns the column of a monomial.
func (s *Solver) columnOf(t *term) int {
	index, known := s.bounds[t]
	if known {
		return index
	}
	index = s.simplex.newColumn(t, t.IsOnly(checker.Integers))
	s.bounds[t] = index
	c, classes := &s.simplex.columns[index], s.Only(t.Type())
	if most, ok := checker.LeastOf(checker.Mirror(classes)); ok {
		c.limits[upper] = limit{quantity: quantity{real: most.Neg()}, set: true, literal: noLiteral}
		c.value.real = most.Neg()
	}
	if least, ok := checker.LeastOf(classes); ok {
		c.limits[lower] = limit{quantity: quantity{real: least}, set: true, literal: noLiteral}
		c.value.real = least
	}
	return index
}

// scaled returns the column and the factor whose product is a linear form, but for its constant.
func (s *Solver) scaled(l checker.Linear) (int, number) {
	var unit number
	for _, m := range l.Terms {
		unit = unit.GCD(m.Factor)
	}
	if l.Terms[0].Factor.Sign() < 0 {
		unit = unit.Neg()
	}
	if len(l.Terms) == 1 {
		return s.columnOf(l.Terms[0].Monomial), unit
	}
	plain := checker.Linear{}.Plus(checker.Int(1).Div(unit), checker.Linear{Terms: l.Terms})
	sum := s.SumOf(plain)
	index, known := s.bounds[sum]
	if !known {
		entries := make([]entry, len(plain.Terms))
		for i, m := range plain.Terms {
			entries[i] = entry{s.columnOf(m.Monomial), m.Factor}
		}
		index = s.simplex.newColumn(sum, plain.IsIntegral())
		s.bounds[sum] = index
		s.simplex.define(index, entries)
	}
	return index, unit
}

// addBound notes what a new atom says, and how it is ordered among the other bounds on its column.
func (s *Solver) addBound(index int32) {
	l := s.LinearOf(s.variables[index].atom.Arg(0))
	b := &atomicBound{sides: [2]int{lower, upper}}
	column, unit := s.scaled(l)
	edge := quantity{real: l.Constant.Div(unit).Neg()}
	beyond := quantity{edge.real, checker.Int(-unit.Sign())}
	if s.simplex.columns[column].integer {
		beyond = quantity{real: edge.real.Sub(unit)}
	}
	if unit.Sign() < 0 {
		b.sides = [2]int{upper, lower}
	}
	b.column, b.limits = column, [2]quantity{edge, beyond}
	s.variables[index].bound = b
	for _, other := range s.simplex.columns[column].atoms {
		for signs := range literal(4) {
			s.excludeBoth(literal(2*index)+signs&1, literal(2*other)+signs>>1)
		}
	}
	atoms := s.simplex.columns[column].atoms
	const neighbours = 6
	s.simplex.columns[column].atoms = append(atoms[max(len(atoms)-neighbours, 0):], index)
	for _, m := range l.Terms {
		b.nodes = append(b.nodes, s.numberNode(m.Monomial))
	}
}

func (s *Solver) limitOf(l literal) (side int, bound limit) {
	b := s.variables[l.variable()].bound
	return b.sides[l&1], limit{quantity: b.limits[l&1], set: true, literal: l}
}

// excludeBoth adds that two bounds on a column are not both true, if they cannot be.
func (s *Solver) excludeBoth(a, b literal) {
	sideA, limitA := s.limitOf(a)
	sideB, limitB := s.limitOf(b)
	if sideA != sideB && exceeds(limitA.quantity, sideB, &limitB) {
		s.watch(s.explainSum([]part{{limitA, checker.Int(1)}, {limitB, checker.Int(1)}}))
	}
}

func (s *Solver) holdsNow(b *atomicBound) bool {
	return !exceeds(s.simplex.columns[b.column].value, b.sides[0], &limit{quantity: b.limits[0], set: true})
}

func (s *Solver) tellBound(b *atomicBound, l literal) *clause {
	side, bound := s.limitOf(l)
	return s.explainSum(s.simplex.bound(b.column, side, bound))
}

func (s *Solver) checkBounds() *clause { return s.explainSum(s.simplex.check(s.Spend)) }

// makeArithmetic lets the simplex know the value of a number. It is called at level 0.
func (s *Solver) makeArithmetic(n *node) {
	if n.arithmetic || !n.term.IsOnly(checker.Rationals) {
		return
	}
	n.arithmetic = true
	if form := n.term.Form(); form != checker.Sum && form != checker.Literal {
		s.columnOf(n.term)
	}
	if n.root.number == nil {
		n.root.number = n
	} else if c := s.equateNumbers(n, n.root.number); c != nil && s.conflict == nil {
		s.conflict = c
	}
}

// equateNumbers tells the simplex that two nodes are equal.
func (s *Solver) equateNumbers(a, b *node) *clause {
	if s.Equal(a.term, b.term) == s.False {
		return s.explainClash(a, b)
	}
	difference := s.LinearOf(a.term).Plus(checker.Int(-1), s.LinearOf(b.term))
	column, unit := s.scaled(difference)
	bound := limit{quantity: quantity{real: difference.Constant.Div(unit).Neg()}, literal: noLiteral, a: a, b: b}
	for side := range 2 {
		bound.factor = checker.Int(1 - 2*side).Div(unit)
		if parts := s.simplex.bound(column, side, bound); parts != nil {
			return s.explainSum(parts)
		}
	}
	return nil
}

// explainSum returns the clause that denies the causes of some limits, or nil if there are none.
func (s *Solver) explainSum(parts []part) *clause {
	if parts == nil {
		return nil
	}
	c := &clause{guard: noLiteral}
	add := func(l literal) {
		if !slices.Contains(c.literals, l) {
			c.literals = append(c.literals, l)
		}
	}
	var equalities []func() *fact
	for _, p := range parts {
		if p.literal != noLiteral {
			add(p.literal.not())
		} else if p.a != nil {
			literals, prove := s.explainEqual(p.a, p.b)
			equalities = append(equalities, prove)
			for _, l := range literals {
				add(l)
			}
		}
	}
	c.prove = func() *fact {
		sum := s.farkas(parts)
		if equalities == nil {
			return sum
		}
		var premises []*fact
		for _, prove := range equalities {
			premises = append(premises, prove())
		}
		return s.Derive(checker.Resolve, s.formulasOf(c.literals), append(premises, sum)...)
	}
	return c
}

func (s *Solver) farkas(parts []part) *fact {
	var terms []*term
	for _, p := range parts {
		if p.literal != noLiteral {
			terms = append(terms, s.formulaOf(p.literal.not()), s.Numeral(p.multiple))
		} else if p.a != nil {
			equality, factor := s.Equal(p.a.term, p.b.term), p.multiple.Mul(p.factor)
			if equality.Arg(0) != p.a.term {
				factor = factor.Neg()
			}
			terms = append(terms, s.Not(equality), s.Numeral(factor))
		}
	}
	return s.Derive(checker.Farkas, terms)
}

// offerBranch splits the range of an integer that has a fraction as its value, and reports whether there is one.
// Every other time it splits a sum of integers instead, as a Gomory cut would, which settles questions of parity.
func (s *Solver) offerBranch() bool {
	x := &s.simplex
	for i := range x.columns {
		c := &x.columns[i]
		if !c.integer || c.value.real.IsInt() && c.value.tiny.Sign() == 0 {
			continue
		}
		sum, value := s.LinearOf(c.term), c.value
		if c.row >= 0 && s.Rounds%2 == 0 {
			for _, e := range x.rows[c.row].entries {
				whole := e.factor.Add(checker.Int(1).Div(checker.Int(2))).Floor().Neg()
				if other := &x.columns[e.column]; other.integer && other.value.real.IsInt() {
					sum, value = sum.Plus(whole, s.LinearOf(other.term)), value.plus(whole, other.value)
				}
			}
		}
		edge := value.real.Floor()
		if edge.Cmp(value.real) != 0 || value.tiny.Sign() > 0 {
			edge = edge.Add(checker.Int(1))
		}
		above := s.AtLeast(s.SumOf(sum), s.Numeral(edge))
		if above.Form() == checker.Literal {
			above = s.AtLeast(c.term, s.Numeral(c.value.real.Floor().Add(checker.Int(1))))
		}
		if s.offer(checker.Resolve, above, 0, func() { s.requireDecision(above) }) {
			return true
		}
	}
	return false
}

func (s *Solver) requireDecision(formula *term) {
	if formula.Form() != checker.Literal {
		l := s.literalOf(formula)
		s.require(&clause{guard: noLiteral, literals: []literal{l.not(), l}})
	}
}
