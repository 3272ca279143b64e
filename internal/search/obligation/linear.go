package obligation

import (
	"math/big"
	"slices"
)

const maxCombinations = 3000 // of inequalities, for one question

// A sum is a constant followed by the coefficient of each unknown. It does not change once made.
type sum []*big.Int

func constant(n int64) sum { return sum{big.NewInt(n)} }

func (s sum) at(i int) *big.Int {
	if i >= len(s) || s[i] == nil {
		return new(big.Int)
	}
	return s[i]
}

// combine returns a·s + b·t.
func combine(a *big.Int, s sum, b *big.Int, t sum) sum {
	total := make(sum, max(len(s), len(t)))
	for i := range total {
		total[i] = new(big.Int).Mul(a, s.at(i))
		total[i].Add(total[i], new(big.Int).Mul(b, t.at(i)))
	}
	return total
}

func (s sum) plus(t sum) sum       { return combine(big.NewInt(1), s, big.NewInt(1), t) }
func (s sum) minus(t sum) sum      { return combine(big.NewInt(1), s, big.NewInt(-1), t) }
func (s sum) times(k *big.Int) sum { return combine(k, s, k, nil) }

// lastUnknown returns the highest unknown that s mentions, or 0 for a constant.
func (s sum) lastUnknown() int {
	for i := len(s) - 1; i > 0; i-- {
		if s.at(i).Sign() != 0 {
			return i
		}
	}
	return 0
}

// An inequality says that a sum is not negative or, if strict, that it is positive.
type inequality struct {
	sum    sum
	strict bool
}

// A formula is an inequality, or else all or any of its parts. The zero formula is true.
type formula struct {
	atom  *inequality
	parts []formula
	any   bool
}

func atLeast(s, t sum) formula       { return formula{atom: &inequality{sum: s.minus(t)}} }
func exceeds(s, t sum) formula       { return formula{atom: &inequality{s.minus(t), true}} }
func same(s, t sum) formula          { return allOf(atLeast(s, t), atLeast(t, s)) }
func allOf(parts ...formula) formula { return formula{parts: parts} }
func anyOf(parts ...formula) formula { return formula{parts: parts, any: true} }

// contradictory reports whether the formulas have no solution in the rationals. In doubt it says no.
func contradictory(formulas ...formula) bool {
	budget := maxCombinations
	var refute func(known []inequality, open, choices []formula) bool
	refute = func(known []inequality, open, choices []formula) bool {
		for open = slices.Clone(open); len(open) > 0; open = open[1:] {
			switch f := open[0]; {
			case f.atom != nil:
				known = append(known, *f.atom)
			case f.any:
				choices = append(slices.Clip(choices), f)
			default:
				open = append(open, f.parts...)
			}
		}
		if eliminate(known, &budget) {
			return true
		}
		budget -= 1 + len(known)
		return budget > 0 && len(choices) > 0 &&
			!slices.ContainsFunc(choices[0].parts, func(f formula) bool { return !refute(known, []formula{f}, choices[1:]) })
	}
	return refute(nil, formulas, nil)
}

// eliminate reports whether Fourier-Motzkin elimination derives a falsehood.
func eliminate(system []inequality, budget *int) bool {
	byUnknown, last := map[int][]inequality{}, 0
	file := func(q inequality) {
		x := q.sum.lastUnknown()
		byUnknown[x], last = append(byUnknown[x], q), max(last, x)
	}
	for _, q := range system {
		file(q)
	}
	for x := last; x > 0 && *budget > 0; x-- {
		for _, low := range byUnknown[x] {
			for _, high := range byUnknown[x] {
				if a, b := low.sum.at(x), high.sum.at(x); a.Sign() > 0 && b.Sign() < 0 && *budget > 0 {
					*budget--
					file(inequality{combine(new(big.Int).Neg(b), low.sum, a, high.sum), low.strict || high.strict})
				}
			}
		}
	}
	return slices.ContainsFunc(byUnknown[0], func(q inequality) bool {
		sign := q.sum.at(0).Sign()
		return sign < 0 || sign == 0 && q.strict
	})
}
