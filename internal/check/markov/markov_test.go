package markov_test

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/check/markov"
	"reprove/internal/read/script"
	"reprove/rewrite/term/termtest"
)

// In breadth-first order the states are start, goal, stuck and circling.
const source = `
mod M is
  sort S .
  ops start goal stuck circling : -> S [ctor] .
  rl start => goal .   rl start => stuck .   rl start => start .
  rl stuck => circling .   rl circling => stuck .
endm
proof P of M is init start . probability [p] >= 1/2 eventually: goal . endp`

func TestOnlyTheSolutionIsAccepted(t *testing.T) {
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	block := blocks[0]
	chain, err := markov.New(t.Context(), block.System, block.Weights)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		values   string
		unknowns []int
		outcome  string
	}{
		{"1/2 1/1 0/1", []int{0, 1, 2, 2}, "1/2"},
		{"2/4 3/3 0/7", []int{0, 1, 2, 2}, "1/2"},
		{"2/3 1/1 0/1", []int{0, 1, 2, 2}, "the value at the state start does not"},
		{"1/1", []int{0, 0, 0, 0}, "the value at the state stuck does not"}, // it does balance each state's arcs
		{"0/1", []int{0, 0, 0, 0}, "the value at the state goal does not"},
		{"1/2 1/1 0/1", []int{0, 1, 2}, "there are 3 values for 4 states"},
		{"1/2 1/1 0/1", []int{0, 1, 2, 3}, "a state has no value"},
		{"1/0", []int{0, 0, 0, 0}, `"1/0" is no fraction`},
		{"1e999999999/1", []int{0, 0, 0, 0}, `"1e999999999/1" is no fraction`},
	} {
		record := &markov.Record{Values: strings.Fields(test.values), Unknowns: test.unknowns}
		measure, err := chain.Measure(t.Context(), block.Claims[0], record.Solve)
		got := measure.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, test.outcome) {
			t.Errorf("%s at %v gives %s, not %s", test.values, test.unknowns, got, test.outcome)
		}
	}
}

func TestAddProductAgreesWithRat(t *testing.T) {
	termtest.Check(t, 100, func(t *rapid.T) {
		var numbers markov.Numbers
		got := []*big.Rat{new(big.Rat), big.NewRat(1, 1)}
		want := []*big.Rat{new(big.Rat), big.NewRat(1, 1)}
		for range 60 {
			x := big.NewRat(rapid.Int64Range(0, 1<<40).Draw(t, "above"), rapid.Int64Range(1, 1<<40).Draw(t, "below"))
			sum, y := rapid.IntRange(0, len(got)-1).Draw(t, "sum"), len(got)-1
			product := new(big.Rat).Mul(x, want[y])
			got = append(got, numbers.AddProduct(got[sum], x, got[y]))
			want = append(want, product.Add(product, want[sum]))
			if got[y+1].Cmp(want[y+1]) != 0 {
				t.Fatalf("got %v, want %v", got[y+1], want[y+1])
			}
		}
	})
}
