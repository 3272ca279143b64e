package search_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

const counters = `mod COUNTERS is protecting NAT .
	sort S . op c : Nat Nat -> S . op __ : S S -> S [assoc comm] . ops ring up : Nat -> S . vars I N : Nat .
	rl [down] : c(I, s N) => c(I, N) .
	rl [turn] : ring(N) => ring(s N rem 3) .
	rl [climb] : up(N) => up(s N) .
endm`

func newGraph(m *moduletest.Spec) *search.Graph {
	return search.NewGraph(search.NewStepper(reduce.New(m.Module), m.Rules, search.Options{}))
}

func TestArrowsAndBounds(t *testing.T) {
	m := moduletest.Load(t, counters)
	for _, c := range []struct {
		start string
		arrow search.Arrow
		depth int
		want  string
	}{
		{"ring(0)", search.AnySteps, -1, "ring(0) ring(1) ring(2)"},
		{"ring(0)", search.OneOrMore, -1, "ring(1) ring(2) ring(0)"},
		{"ring(0)", search.OneStep, -1, "ring(1)"},
		{"ring(0)", search.Final, -1, ""},
		{"c(0, 3)", search.Final, -1, "c(0, 0)"},
		{"up(0)", search.AnySteps, 2, "up(0) up(1) up(2)"},
	} {
		var got []string
		q := search.Query{Start: m.Term(c.start), Arrow: c.arrow, Pattern: m.Term("X:S"), MaxDepth: c.depth}
		err := newGraph(m).Search(t.Context(), q, func(s search.Solution) bool {
			got = append(got, s.Subst[0].Value.String())
			return true
		})
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestWorkersDoNotChangeTheNumbering(t *testing.T) {
	m := moduletest.Load(t, counters)
	explore := func(workers int) (*search.Graph, []int) {
		g := newGraph(m)
		g.Workers = workers
		g.AddRoot(m.Term("c(0, 9) c(1, 9) c(2, 9) c(3, 9)"))
		var arcs []int
		err := g.Explore(t.Context(), -1, search.Visitor{Arc: func(from, to int, _ *term.Statement) bool {
			arcs = append(arcs, from, to)
			return true
		}})
		if err != nil || g.Len() != 10_000 || len(g.Path(g.Len()-1)) != 37 {
			t.Fatalf("%d workers find %d states, %v", workers, g.Len(), err)
		}
		return g, arcs
	}
	alone, want := explore(1)
	together, got := explore(4)
	if !slices.Equal(got, want) || !term.Equal(alone.State(7777), together.State(7777)) {
		t.Error("the graphs differ")
	}
}

func TestStateLimitNamesTheRule(t *testing.T) {
	m := moduletest.Load(t, counters)
	g := newGraph(m)
	g.MaxStates = 100
	g.AddRoot(m.Term("up(0)"))
	err := g.Explore(t.Context(), -1, search.Visitor{})
	if _, ok := errors.AsType[*reduce.LimitError](err); !ok || !strings.Contains(err.Error(), "100 states; at work: [climb]") {
		t.Errorf("got %v", err)
	}
}

func TestStatesKeepWhatIsAdded(t *testing.T) {
	termtest.Check(t, 300, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		var states search.States
		var distinct []*term.Term
		for range 40 {
			u := w.Term(t, rapid.IntRange(1, 6).Draw(t, "size"), w.Vars[:1])
			want := term.Index(distinct, u)
			if want < 0 {
				want, distinct = len(distinct), append(distinct, u)
			}
			if id, _ := states.Add(u); id != want || !term.Equal(states.State(id), u) || states.Len() != len(distinct) {
				t.Fatalf("%v is state %d, %v; want state %d", u, id, states.State(id), want)
			}
		}
	})
}
