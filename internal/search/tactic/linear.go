package tactic

import (
	"math/big"
	"slices"
	"strings"
	"time"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

const (
	maxRows        = 300 // of an elimination, which then gives up
	maxEntry       = 1 << 30
	solverCost     = 50 // steps that one query counts for
	solverPatience = 10 * time.Second
)

// A row says that its constant plus multiples of the atoms is at least 0.
// It is laid out as the constant, a factor for each atom, and how much of each fact went into it.
type row []int64

// linearConflict looks for a sum of the linear facts that is false, by Fourier-Motzkin elimination.
// That is complete over the rationals only, and gives up on large numbers. The solver does the rest.
func linearConflict(th *symbolic.Theory, facts []*logic.Formula) kernel.Step {
	var atoms []*term.Term
	linear := 0
	for _, fact := range facts {
		if fact.Sum != nil && !fact.Negated {
			linear++
			for _, m := range fact.Sum.Terms {
				if term.Index(atoms, m.Atom) < 0 {
					atoms = append(atoms, m.Atom)
				}
			}
		}
	}
	if linear < 2 {
		return kernel.Step{}
	}
	conflict := eliminate(rowsOf(th, facts, atoms), len(atoms))
	if conflict == nil {
		return kernel.Step{}
	}
	factors := make([]*big.Int, len(facts))
	for i, factor := range conflict[1+len(atoms):] {
		if factor != 0 {
			factors[i] = big.NewInt(factor)
		}
	}
	return kernel.Step{Rule: kernel.Combine, Factors: factors}
}

func rowsOf(th *symbolic.Theory, facts []*logic.Formula, atoms []*term.Term) (rows []row) {
	small := func(n *big.Int) bool { return n.BitLen() < 30 }
	for i, fact := range facts {
		sum := fact.Sum
		if sum == nil || fact.Negated || !small(sum.Constant) || slices.ContainsFunc(sum.Terms, func(m logic.Monomial) bool { return !small(m.Factor) }) {
			continue
		}
		r := make(row, 1+len(atoms)+len(facts))
		r[0], r[1+len(atoms)+i] = sum.Constant.Int64(), 1
		for _, m := range sum.Terms {
			r[1+term.Index(atoms, m.Atom)] = m.Factor.Int64()
		}
		if rows = append(rows, r); fact.Form == logic.FormEqual {
			rows = append(rows, r.combine(-1, r, 0))
		}
	}
	for j, atom := range atoms {
		if bound := th.LowerBound(atom); bound != nil {
			r := make(row, 1+len(atoms)+len(facts))
			r[0], r[1+j] = -bound.Int64(), 1
			rows = append(rows, r)
		}
	}
	return rows
}

// combine returns a*r + b*other, or nil if an entry grows too large.
func (r row) combine(a int64, other row, b int64) row {
	sum := make(row, len(r))
	for i := range r {
		if sum[i] = a*r[i] + b*other[i]; sum[i] > maxEntry || sum[i] < -maxEntry {
			return nil
		}
	}
	return sum
}

// eliminate returns a sum of rows in which no atom is left and the constant is negative, or nil.
func eliminate(rows []row, atoms int) row {
	for len(rows) > 0 && len(rows) < maxRows {
		column, least := 0, 0
		for j := 1; j <= atoms; j++ {
			above, below := 0, 0
			for _, r := range rows {
				if r[j] > 0 {
					above++
				} else if r[j] < 0 {
					below++
				}
			}
			if growth := above*below - above - below; above+below > 0 && (column == 0 || growth < least) {
				column, least = j, growth
			}
		}
		if column == 0 {
			return nil
		}
		next := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r[column] != 0 })
		for _, above := range rows {
			for _, below := range rows {
				if above[column] <= 0 || below[column] >= 0 {
					continue
				}
				switch r := above.combine(-below[column], below, above[column]); {
				case r == nil:
				case slices.ContainsFunc(r[1:1+atoms], func(factor int64) bool { return factor != 0 }):
					if !slices.ContainsFunc(next, func(old row) bool { return old[0] <= r[0] && slices.Equal(old[1:1+atoms], r[1:1+atoms]) }) {
						next = append(next, r)
					}
				case r[0] < 0:
					return r
				}
			}
		}
		rows = next
	}
	return nil
}

// excludes reports whether the linear facts rule out that a sum is at least 0.
func (n *node) excludes(sum *logic.Sum) bool {
	return linearConflict(n.Theory, append(slices.Clip(n.facts), &logic.Formula{Form: logic.FormAtMost, Sum: sum})).Rule != ""
}

// isBoundedBelow reports whether a fact might give an atom a lower bound.
func isBoundedBelow(atom *term.Term, fact *logic.Formula) bool {
	return fact.Sum != nil && !fact.Negated && slices.ContainsFunc(fact.Sum.Terms, func(m logic.Monomial) bool {
		return term.Equal(m.Atom, atom) && (m.Factor.Sign() > 0 || fact.Form == logic.FormEqual)
	})
}

// isBeyondLinear reports whether the facts use arithmetic on which elimination is known to fall short.
func isBeyondLinear(n *node) bool {
	var beyond func(*logic.Formula) bool
	beyond = func(f *logic.Formula) bool {
		return slices.ContainsFunc(f.Body, beyond) || f.Sum != nil && (f.Sum.Constant.BitLen() >= 30 ||
			slices.ContainsFunc(f.Sum.Terms, func(m logic.Monomial) bool { return m.Factor.BitLen() > 1 || isArithmetic(m.Atom) }))
	}
	return slices.ContainsFunc(n.facts, func(f *logic.Formula) bool {
		return beyond(f) || f.Any(func(t *term.Term) bool { return t.Is("number _divides_") })
	})
}

func isArithmetic(t *term.Term) bool {
	return !t.IsVar() && strings.HasPrefix(string(t.Symbol().Special), "number ") && !isByOrder(t)
}

// isByOrder reports whether t is linear once the order of its arguments is known.
func isByOrder(t *term.Term) bool {
	return t.Is("number sd") || t.Is("number min") || t.Is("number max")
}

// mayNeedSolver reports whether integers could still be at odds: by their gaps, or as arguments of calls.
func mayNeedSolver(n *node) bool {
	linear := 0
	for _, fact := range n.facts {
		if fact.Sum != nil && !fact.Negated {
			linear++
		}
	}
	return linear >= 2 || slices.ContainsFunc(n.allCalls(), func(call *term.Term) bool {
		return isArithmetic(call) && !slices.Contains([]term.Special{"number _+_", "number _-_"}, call.Symbol().Special)
	})
}
