package reduce_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Each function has two long calls side by side. The second ends in work that only its owner may do, or in a limit.
const sideBySide = `
	sort S . op a : -> S . op p : S S -> S . op _#_ : S S -> S [assoc comm] .
	ops fib late remembered lazy spin spins dive dives : Nat -> Nat . op big : -> Nat .
	op kept : Nat -> Nat [memo] . op quote : Nat -> Nat [strat (0)] . ops tree bag : Nat -> S . op count : Nat Nat -> Nat .
	eq fib(0) = 0 . eq fib(1) = 1 . eq fib(s s N) = fib(s N) + fib(N) .
	eq tree(0) = a . eq tree(1) = a . eq tree(s s N) = p(p(a, tree(N)), p(tree(s N), a)) .
	eq bag(0) = a . eq bag(1) = p(a, a) . eq bag(s s N) = bag(s N) # bag(N) .
	eq big = fib(20) . eq kept(N) = fib(N) .
	eq count(0, 0) = big . eq count(0, 1) = kept(20) . eq count(0, 2) = quote(big) . eq count(s N, I) = count(N, I) .
	eq late(I) = fib(I + 25) + count(100000, I) + fib(I + 22) + count(50000, I) .
	eq spin(N) = spin(s N) . eq spins(N) = fib(N) + spin(N) . eq dive(N) = s dive(N) . eq dives(N) = fib(N) + dive(N) .`

func TestHelpersChangeNeitherResultNorCount(t *testing.T) {
	m := load(t, sideBySide)
	alone, helped := reduce.New(m.Module), reduce.New(m.Module)
	asked := 0
	helped.SpareCores = func() int { asked++; return 3 }
	for _, text := range []string{"fib(26)", "tree(25)", "bag(24)", "late(0)", "late(1)", "late(2)", "spins(25)", "dives(25)"} {
		outcome := func(r *reduce.Reducer) (*term.Term, string) {
			r.Forget()
			r.Limits.Rewrites, r.Limits.Depth = 3_000_000, 100_000
			normal, err := r.Reduce(t.Context(), m.Term(text))
			if limit, ok := errors.AsType[*reduce.LimitError](err); ok {
				return m.Term("a"), limit.Unit
			}
			return normal, fmt.Sprint(r.Rewrites(), err)
		}
		asked = 0
		want, wantCount := outcome(alone)
		if got, count := outcome(helped); !term.Equal(got, want) || count != wantCount || asked == 0 {
			t.Errorf("%s ends with %s, not %s, or differs; help was asked for %d times", text, count, wantCount, asked)
		}
	}
}

func TestHelpersStopWithTheirReduction(t *testing.T) {
	m := load(t, sideBySide)
	ctx, cancel := context.WithCancel(t.Context())
	r := reduce.New(m.Module)
	r.SpareCores = func() int { go cancel(); return 3 }
	if _, err := r.Reduce(ctx, m.Term("fib(100)")); !errors.Is(err, context.Canceled) {
		t.Errorf("ended with %v", err)
	}
}
