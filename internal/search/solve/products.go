package solve

import (
	"slices"

	"reprove/checker"
)

// checkProducts makes sure that each product has the value that its factors give it. It multiplies out what the
// factors equal, and leaves the rest to the external solver.
func (m *Model) checkProducts() {
	var formulas, differences []*term
	cost := -1
	for _, n := range m.activeNodes {
		if n.term.Form() != checker.Product {
			continue
		}
		if product, _ := m.arithmetic(n.term); product.Cmp(m.valueOf(n).Number) == 0 {
			continue
		}
		if cost < 0 {
			formulas, differences = m.knownNumbers()
			cost = n.generation + 2
		}
		m.Exact = false
		for _, factor := range n.parts {
			m.offerFactor(n, factor)
		}
		m.offerBounds(n, differences)
	}
	if cost >= 0 {
		m.offerSolver(formulas, cost)
	}
}

// offerFactor puts the plainest equal term in place of one factor of a product.
func (m *Model) offerFactor(product, factor *node) {
	best := factor
	for _, other := range m.info(factor).members {
		if other.term.IsOnly(checker.Rationals) && isPlainer(other, best) && !m.hasFactor(other.term, factor.term) {
			best = other
		}
	}
	to := best.term
	if value := m.valueOf(factor).Number; best == factor && m.isPinned(factor) {
		to = m.Numeral(value)
	}
	if to == factor.term {
		return
	}
	args := slices.Clone(product.term.Args())
	for i, arg := range args {
		if arg == factor.term {
			args[i] = to
		}
	}
	m.offer(checker.ReplaceArguments, m.Tuple(product.term, factor.term, to), product.generation, func() {
		m.generation = product.generation
		m.literalLemma(product, m.By(checker.ReplaceArguments, product.term, m.Tuple(args...)))
		if to.Form() == checker.Literal {
			m.literalLemma(product, m.By(checker.Antisymmetry, factor.term, to))
		}
	})
}

// isPlainer orders equal numbers: numerals first, then variables and their sums, and then older terms.
func isPlainer(a, b *node) bool {
	rank := func(n *node) int {
		return slices.Index([]checker.Form{checker.Sum, checker.Witness, checker.Variable, checker.Literal}, n.term.Form())
	}
	return rank(a) > rank(b) || rank(a) == rank(b) && a.id < b.id
}

func (s *Solver) hasFactor(sum, factor *term) bool {
	return slices.ContainsFunc(s.LinearOf(sum).Terms, func(m checker.Multiple) bool {
		return slices.Contains(m.Monomial.Factors(), factor)
	})
}

// isPinned reports whether the bounds on a monomial leave it one value.
func (s *Solver) isPinned(n *node) bool {
	limits := s.simplex.columns[s.bounds[n.term]].limits
	return limits[lower].set && limits[upper].set && limits[lower].cmp(limits[upper].quantity) == 0
}

// offerBounds says that a product grows with its factors. It compares the product with 0 and with those that share a
// factor, and multiplies what is known of one factor by the others.
func (m *Model) offerBounds(product *node, known []*term) {
	factors := product.term.Args()
	for i, a := range factors {
		b := m.Mul(slices.Delete(slices.Clone(factors), i, i+1)...)
		m.offerProductSign(product, a, b, product.generation)
		for _, other := range m.bySymbol[product.symbol] {
			if at := slices.Index(other.term.Args(), a); at >= 0 && other != product {
				c := m.Mul(slices.Delete(slices.Clone(other.term.Args()), at, at+1)...)
				m.offerProductSign(product, a, m.Sub(b, c), product.generation+1)
			}
		}
		for _, difference := range known {
			isFactor := func(part checker.Multiple) bool { return part.Monomial == a }
			if slices.ContainsFunc(m.LinearOf(difference).Terms, isFactor) {
				m.offerProductSign(product, b, difference, product.generation+1)
			}
		}
	}
}

// knownNumbers returns the formulas about numbers that the search has come to, and the sums that they compare with 0.
func (m *Model) knownNumbers() (formulas, differences []*term) {
	for _, l := range m.active {
		atom := m.variables[l.variable()].atom
		switch {
		case atom.Form() == checker.NonNegative && !m.added[lemmaKey{checker.Resolve, m.formulaOf(l)}] && !m.added[lemmaKey{checker.Resolve, m.formulaOf(l.not())}]:
			formulas, differences = append(formulas, m.formulaOf(l)), append(differences, atom.Arg(0))
			if l.isNegative() {
				differences[len(differences)-1] = m.Add(atom.Arg(0), m.Int(1))
			}
		case atom.Form() == checker.Equal && atom.Arg(0).IsOnly(checker.Rationals) && atom.Arg(1).IsOnly(checker.Rationals):
			formulas = append(formulas, m.formulaOf(l))
		}
	}
	for _, n := range m.activeNodes {
		if other := n.root.number; n.arithmetic && other != nil && other != n && m.Equal(n.term, other.term) != m.False {
			formulas, differences = appendNew(formulas, m.Equal(n.term, other.term)), append(differences, m.Sub(n.term, other.term))
		}
	}
	return formulas, differences
}

// offerSolver asks the external solver whether some formulas can hold, with products as products.
func (m *Model) offerSolver(known []*term, cost int) {
	formulas := make([]*term, len(known))
	for i, formula := range known {
		formulas[i] = m.Not(formula)
	}
	if m.Table.Solver == nil || cost > m.cheapest() || m.queries >= maxQueries {
		return
	}
	if m.queries++; m.Table.Solver(m.Query(formulas)) {
		m.offer(checker.AskSolver, m.Tuple(formulas...), 0, func() {
			m.newClause(formulas, func() *fact { return m.Derive(checker.AskSolver, formulas) })
		})
	}
}

// maxQueries bounds the questions of one problem to the external solver.
const maxQueries = 24

// offerProductSign gives the sign of a product of two numbers, if the model has another.
func (m *Model) offerProductSign(owner *node, a, b *term, cost int) {
	for _, pair := range [][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		x, y := m.Scale(checker.Int(pair[0]), a), m.Scale(checker.Int(pair[1]), b)
		applies := m.truthOf(m.And(m.AtLeast(x, m.Int(0)), m.AtLeast(y, m.Int(0)))) == yes
		if !applies || !m.hasProducts(m.Mul(x, y)) || m.truthOf(m.AtLeast(m.Mul(x, y), m.Int(0))) != no {
			continue
		}
		m.offer(checker.Multiply, m.Tuple(x, y), cost, func() {

			m.literalLemma(owner, m.By(checker.Multiply, x, y))
		})
	}
}

// hasProducts reports whether the model has each product in a sum.
func (m *Model) hasProducts(sum *term) bool {
	return !slices.ContainsFunc(m.LinearOf(sum).Terms, func(part checker.Multiple) bool {
		return part.Monomial.Form() == checker.Product && m.activeNode(part.Monomial) == nil
	})
}
