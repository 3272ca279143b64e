package presburger_test

import (
	"fmt"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	p "reprove/internal/check/presburger"
	"reprove/smt"
)

// A sampler draws terms and formulas together with their values, which it works out in plain integers.
type sampler struct {
	*rapid.T
	values []int
}

func (s sampler) pick(n int) int { return rapid.IntRange(0, n-1).Draw(s.T, "choice") }

func floorMod(a, m int) int { return (a%m + m) % m }

func (s sampler) term(depth int) (p.Term, int) {
	if depth == 0 {
		if i := s.pick(len(s.values) + 1); i < len(s.values) {
			return p.Var(i), s.values[i]
		}
		n := s.pick(7) - 3
		return p.Int(n), n
	}
	a, x := s.term(s.pick(depth))
	b, y := s.term(s.pick(depth))
	switch k := 1 + s.pick(4); s.pick(7) {
	case 0:
		return p.Sum(a, b), x + y
	case 1:
		return a.Minus(b), x - y
	case 2:
		return a.Times(big.NewInt(int64(k - 2))), x * (k - 2)
	case 3:
		return a.Mod(big.NewInt(int64(k))), floorMod(x, k)
	case 4:
		return a.Div(big.NewInt(int64(k))), (x - floorMod(x, k)) / k
	case 5:
		return p.Max(a, b), max(x, y)
	}
	cond, holds := s.formula(depth - 1)
	return p.If(cond, a, b), map[bool]int{true: x, false: y}[holds]
}

func (s sampler) formula(depth int) (p.Formula, bool) {
	if depth == 0 || s.pick(2) == 0 {
		a, x := s.term(depth)
		b, y := s.term(s.pick(depth + 1))
		i := s.pick(4)
		return []p.Formula{p.AtMost(a, b), p.Less(a, b), p.Equal(a, b), p.Congruent(a, b, big.NewInt(3))}[i],
			[]bool{x <= y, x < y, x == y, (x-y)%3 == 0}[i]
	}
	f, x := s.formula(depth - 1)
	g, y := s.formula(depth - 1)
	i := s.pick(4)
	return []p.Formula{p.And(f, g), p.Or(f, g), p.Xor(f, g), p.Not(f)}[i], []bool{x && y, x || y, x != y, !x}[i]
}

func TestFormulasKeepTheirMeaning(t *testing.T) {
	solver := smt.New("z3")
	defer solver.Close()
	rapid.Check(t, func(rt *rapid.T) {
		values := rapid.SliceOfN(rapid.IntRange(0, 4), 3, 3).Draw(rt, "values")
		f, want := sampler{rt, values}.formula(3)
		if f.Holds(values) != want {
			rt.Fatalf("%s is not %v", f.SMT("v"), want)
		}
		script := p.Declare("v", len(values)) + f.Assert("v")
		for i, zero := range f.Zeros(len(values)) {
			script += fmt.Sprintf("(assert (= v%d %d))", i, values[i])
			if want && zero && values[i] != 0 {
				rt.Fatalf("%s holds with v%d above 0", f.SMT("v"), i)
			}
		}
		if answer, err := solver.Check(t.Context(), script); err != nil || (answer.Status == smt.Sat) != want {
			rt.Fatalf("%s is %v, %v", script, answer.Status, err)
		}
	})
}
