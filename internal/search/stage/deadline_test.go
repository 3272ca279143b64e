package stage

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// tower has two agents on a floor send one up. Its search takes minutes.
func tower(floors int) *petri.Problem {
	net := &petri.Net{}
	for p := range floors {
		net.Places = append(net.Places, fmt.Sprint("floor", p))
		if p > 0 {
			climb := petri.Transition{Pre: petri.Multiset{p - 1, p - 1}, Post: petri.Multiset{p - 1, p}}
			net.Transitions = append(net.Transitions, climb)
		}
	}
	few := presburger.AtMost(presburger.Var(0), presburger.Int(1))
	return &petri.Problem{Net: net, Goals: []petri.Goal{{Post: few}}}
}

// A fuse is a context that ends after it has been asked some times, and counts the times after that.
type fuse struct {
	context.Context
	cancel context.CancelFunc
	left   int
}

func (f *fuse) Err() error {
	f.left--
	if f.left == 0 {
		f.cancel()
	}
	return f.Context.Err()
}

// Each turn of a long loop asks the context, so a loop that goes on after the end shows in the count.
func TestTheSearchEndsWithItsContext(t *testing.T) {
	solver := smt.New("z3")
	defer solver.Close()
	for _, asked := range []int{1, 100, 1000, 3000, 10_000} {
		ctx, cancel := context.WithCancel(t.Context())
		f := &fuse{ctx, cancel, asked}
		result, err := Solve(f, solver, tower(400))
		cancel()
		if !errors.Is(err, context.Canceled) || result.Proof != nil || -f.left > 100 {
			t.Errorf("ended at question %d: got %v after %d more", asked, err, -f.left)
		}
	}
}
