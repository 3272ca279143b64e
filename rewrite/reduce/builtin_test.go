package reduce_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

const numbers = "fmod M is protecting CONVERSION + RANDOM . op stuck : -> NzNat . endfm"

func TestOnlyAnApproximateReducerGuesses(t *testing.T) {
	m := moduletest.Load(t, numbers)
	for _, text := range []string{
		"27.0 ^ (1.0 / 3.0)", "1.1 ^ 2.0", "2.0 ^ 0.5", "sin(1.0)", "log(2.0)", "exp(1.0)", "atan(1.0, 1.0)", "acos(0.0)",
		"2 ^ (2 ^ 64)", "1 << (2 ^ 64)", "1/2 + stuck", "floor(stuck / 2)", "0 * stuck",
	} {
		r := reduce.New(m.Module)
		_, err := r.Reduce(t.Context(), m.Term(text))
		if _, ok := errors.AsType[*reduce.InexactError](err); !ok {
			t.Errorf("%s ends with %v", text, err)
		}
		r.Approximate = true
		if _, err := r.Fork().Reduce(t.Context(), m.Term(text)); err != nil {
			t.Errorf("%s has no best value: %v", text, err)
		}
	}
}

func TestExactValuesNeedNoGuess(t *testing.T) {
	m := moduletest.Load(t, numbers)
	for text, want := range map[string]string{
		"1.5 ^ 3.0": "3.375", "-2.0 ^ -3.0": "-0.125", "9.0 ^ 0.5": "3.0", "0.1 ^ 0.0": "1.0", "sqrt(2.25)": "1.5",
		"exp(0.0) + log(1.0)": "1.0", "log(-1.0)": "log(-1.0)", "-1 ^ (2 ^ 64)": "1", "1 + stuck": "1 + stuck",
		"1/2 + N:Nat": "1/2 + N:Nat", "1/2 + 1 / 0": "1/2 + 1 / 0",
	} {
		if got, err := reduce.New(m.Module).Reduce(t.Context(), m.Term(text)); err != nil || !term.Equal(got, m.Term(want)) {
			t.Errorf("%s gives %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestHugeNumbersAreALimit(t *testing.T) {
	m := moduletest.Load(t, numbers)
	for _, text := range []string{"3 ^ 100000000", "1/3 ^ 100000000", "1 << 100000000", "(1 << 30000000) << 30000000"} {
		_, err := reduce.New(m.Module).Reduce(t.Context(), m.Term(text))
		if _, ok := errors.AsType[*reduce.LimitError](err); !ok {
			t.Errorf("%s ends with %v", text, err)
		}
	}
}

func TestSlowBuiltinsStop(t *testing.T) {
	m := moduletest.Load(t, numbers)
	for _, text := range []string{"modExp(3, 1 << 900000, 1 + (1 << 900000))", "random(1 << 50)"} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		r := reduce.New(m.Module)
		if _, err := r.Reduce(ctx, m.Term(text)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ends with %v", text, err)
		}
		cancel()
		r.Limits.Size = 1 << 20
		_, err := r.Reduce(t.Context(), m.Term(text))
		if _, ok := errors.AsType[*reduce.LimitError](err); !ok {
			t.Errorf("under a limit on size, %s ends with %v", text, err)
		}
	}
}
