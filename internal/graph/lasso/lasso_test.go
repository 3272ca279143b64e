package lasso

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/graph/scc"
)

type arc struct{ From, To, Requests, Grants int }

const nodes = 5

func problemOf(arcs []arc, always int) Problem {
	return Problem{
		Always: big.NewInt(int64(always)),
		Graph: func(node, i int) (int, error) {
			switch {
			case i == len(arcs):
				return scc.End, nil
			case arcs[i].From != node:
				return scc.Skip, nil
			}
			return arcs[i].To, nil
		},
		Marks: func(a scc.Arc) (requests, grants *big.Int) {
			return big.NewInt(int64(arcs[a.Index].Requests)), big.NewInt(int64(arcs[a.Index].Grants))
		},
	}
}

// reached returns the nodes that some of the arcs lead to from a node. Sets are bits.
func reached(arcs []arc, chosen, node int) int {
	set := 1 << node
	for range nodes {
		for i, a := range arcs {
			if chosen>>i&1 == 1 && set>>a.From&1 == 1 {
				set |= 1 << a.To
			}
		}
	}
	return set
}

// hasFairLoop tries every set of arcs as those of the loop.
func hasFairLoop(arcs []arc, always int) bool {
	fromRoots := reached(arcs, -1, 0) | reached(arcs, -1, 1)
	for chosen := 1; chosen < 1<<len(arcs); chosen++ {
		requests, grants, touched, common := always, 0, 0, -1
		for i, a := range arcs {
			if chosen>>i&1 == 1 {
				requests, grants = requests|a.Requests, grants|a.Grants
				touched |= 1<<a.From | 1<<a.To
				common &= reached(arcs, chosen, a.To)
			}
		}
		if requests&^grants == 0 && touched == common && touched&fromRoots != 0 {
			return true
		}
	}
	return false
}

func TestFindAgreesWithTryingEveryLoop(t *testing.T) {
	node, set := rapid.IntRange(0, nodes-1), rapid.SampledFrom([]int{0, 0, 0, 1, 2, 4, 3, 6})
	anArc := rapid.Custom(func(t *rapid.T) arc {
		return arc{node.Draw(t, "from"), node.Draw(t, "to"), set.Draw(t, "requests"), set.Draw(t, "grants")}
	})
	rapid.Check(t, func(t *rapid.T) {
		arcs, always := rapid.SliceOfN(anArc, 3, 10).Draw(t, "arcs"), set.Draw(t, "always")
		lasso, err := problemOf(arcs, always).Find(0, 1)
		if err != nil || (lasso != nil) != hasFairLoop(arcs, always) {
			t.Fatalf("got %v and %v", lasso, err)
		}
		if lasso == nil {
			return
		}
		run := append(lasso.Stem, lasso.Loop...)
		at, requests, grants := run[0].From, always, 0
		for i, step := range run {
			a := arcs[step.Index]
			if step.From != at || a.From != at {
				t.Fatalf("%v is no run", lasso)
			}
			if i >= len(lasso.Stem) {
				requests, grants = requests|a.Requests, grants|a.Grants
			}
			at = a.To
		}
		if run[0].From > 1 || at != lasso.Loop[0].From || requests&^grants != 0 {
			t.Fatalf("%v is no fair lasso", lasso)
		}
	})
}

func TestFindEndsEarlyOnAnInfiniteGraph(t *testing.T) {
	granted := big.NewInt(1)
	counter := Problem{
		Always: granted,
		Graph:  func(node, i int) (int, error) { return []int{0, node + 1, scc.End}[i], nil },
		Marks: func(a scc.Arc) (requests, grants *big.Int) {
			if a.From == 9 {
				return nil, granted
			}
			return nil, nil
		},
	}
	if lasso, err := counter.Find(0); err != nil || len(lasso.Stem) != 0 || len(lasso.Loop) != 10 {
		t.Fatalf("got %v and %v", lasso, err)
	}
}
