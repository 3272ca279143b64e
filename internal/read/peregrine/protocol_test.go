package peregrine_test

import (
	"strings"
	"testing"

	"reprove/internal/read/peregrine"
	"reprove/internal/read/script"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

const sample = `{"states": [1, "true", "x[0] y"],
 "transitions": [{"pre": ["1", 1.0], "post": ["true", "x[0] y"]}],
 "initialStates": [1, "true", "x[0] y"], "trueStates": ["true"],
 "predicate": "C[1] >= 2"}`

func load(text string) (*peregrine.Protocol, error) {
	return peregrine.Load("p.json", func(string) ([]byte, error) { return []byte(text), nil })
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`1.0]`, `1.0,]`, "p.json:2:36: this is not JSON"},
		{sample, ``, "p.json:1:1: this is not JSON"},
		{sample, `[]`, "p.json:1:1: a protocol is a JSON object"},
		{`1.0]`, `2]`, `p.json:2:32: the state "2" is not among "states"`},
		{`1.0]`, `null]`, "p.json:2:32: a state must be a number or a string"},
		{`1.0]`, `""]`, "p.json:2:32: a state must be a number or a string that is not empty"},
		{`, 1.0]`, `]`, `p.json:2:41: "pre" has 1 agents and "post" has 2`},
		{`"post"`, `"Post"`, `p.json:2:18: this object has no "post"`},
		{`["true"],`, `"true",`, `p.json:3:56: "trueStates" must be a list`},
		{`"trueStates"`, `"trueStates": [], "trueStates"`, `p.json:3:60: "trueStates" is given twice`},
		{`"initialStates": [1, "true", "x[0] y"]`, `"initialStates": []`, "p.json:3:19: there is no initial state"},
		{`"C[1] >= 2"`, `true`, "p.json:4:15: a predicate must be a string"},
		{`C[1] >= 2`, `C[2] >= 2`, `p.json:4:18: the state "2" is not among`},
		{`C[1] >= 2`, `C[1] = 2`, "p.json:4:21: expected +, - or a relation"},
		{`C[1] >= 2`, `C[1] >= 2 & C[1] < 5`, "p.json:4:26: expected &&, ||"},
		{`C[1] >= 2`, `C[1] %=_0 2`, "p.json:4:24: expected a positive modulus"},
		{`C[1] >= 2`, `(C[1] >= 2`, "p.json:4:26: expected &&, || or )"},
		{`C[1] >= 2`, `C[1] >= 2.5`, "p.json:4:25: expected"},
		{`C[1] >= 2`, `C[1 >= 2`, "p.json:4:18: expected a state, and then ]"},
		{`C[1] >= 2`, strings.Repeat("!", 100_000), "nested more than"},
	} {
		if _, err := load(strings.Replace(sample, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: got %v, want %s", c.new, err, c.want)
		}
	}
}

// Each predicate means the same in Go, as a formula, and converted to Maude.
func TestPredicates(t *testing.T) {
	for predicate, holds := range map[string]func(a, b, c int) bool{
		"C[1] - 2*C[true] + -1 < -C[x[0] y]":                func(a, b, c int) bool { return a-2*b-1 < -c },
		"C[ 1 ]>=2&&C[true]!=1||!C[x[0] y]==0":              func(a, b, c int) bool { return a >= 2 && b != 1 || c != 0 },
		"!(C[1] > 1 || C[true] <= 0) && 1 == 1":             func(a, b, _ int) bool { return a <= 1 && b > 0 },
		"2*C[1] - C[true] %=_3 -1":                          func(a, b, _ int) bool { return (2*a-b+1)%3 == 0 },
		"C[1] - -11*C[true] < 100000000000000000000 * C[1]": func(a, _, _ int) bool { return a > 0 },
	} {
		p, err := load(strings.Replace(sample, "C[1] >= 2", predicate, 1))
		if err != nil {
			t.Fatal(err)
		}
		module, proof := p.Maude("p.maude")
		blocks, faults := script.Load("p.proof", func(path string) ([]byte, error) {
			return []byte(map[string]string{"p.proof": proof, "p.maude": module}[path]), nil
		})
		if len(faults) > 0 {
			t.Fatal(faults, module, proof)
		}
		block, goals := blocks[0], p.Problem().Goals
		for i := range 27 {
			a, b, c := i%3, i/3%3, i/9
			state, err := script.NewScope(block).Term("none" + strings.Repeat(" q1", a) + strings.Repeat(" true-2", b) + strings.Repeat(" x-0-y", c))
			if err != nil {
				t.Fatal(err)
			}
			for g, goal := range goals {
				want, converted := a+b+c >= 2 && holds(a, b, c) == *goal.Consensus, false
				claim := block.Claims[g]
				err := reduce.New(block.Module).Solve(t.Context(), claim.Given, term.Subst{{Var: claim.Pattern, Value: state}}, func(term.Subst) bool {
					converted = true
					return false
				})
				if direct := goal.Pre.Holds([]int{a, b, c}); err != nil || direct != want || converted != want {
					t.Fatalf("%s on %v: read as %v and converted to %v, want %v; %v", predicate, state, direct, converted, want, err)
				}
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := load(text); err == nil && len(p.Block().Rules) != len(p.Transitions) {
			t.Error("a transition has no rule")
		}
	})
}
