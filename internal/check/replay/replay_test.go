package replay_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reprove/internal/check/kernel"
	"reprove/internal/check/replay"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/tactic"
	"reprove/smt"
)

const source = `
mod JOBS is
  protecting NAT .
  sorts Job Jobs Sys .   subsort Job < Jobs .
  ops waiting running : Nat -> Job [ctor] .   op none : -> Jobs [ctor] .
  op __ : Jobs Jobs -> Jobs [ctor assoc comm id: none] .
  op <_,_,_> : Nat Bool Jobs -> Sys [ctor] .
  vars M N T : Nat .   var J : Jobs .   var B : Bool .
  op load : Jobs -> Nat .
  eq load(none) = 0 .
  eq load(waiting(N) J) = N + load(J) .
  eq load(running(N) J) = N + load(J) .
  rl [submit]: < T, B, J > => < T + 2 * N, B, waiting(2 * N) J > [nonexec] .
  rl [start]: < T, false, waiting(N) J > => < T, true, running(N) J > .
  rl [finish]: < T, B, running(N) J > => < T, false, waiting(N) J > .
endm
proof P of JOBS is
  init < 0, false, none > .
  never [idle]: < T, false, running(N) J > .
  never [alone]: < T, B, running(M) running(N) J > .
  invariant [total]: < T, B, J > |= load(J) = T .
  invariant [even]: < T, B, J > |= T rem 2 = 0 .
endp`

// faults each make a claim false, and leave the signature as it is.
var faults = [][2]string{
	{"< T, true, running", "< T, false, running"},
	{"T + 2 * N", "T + 3 * N"},
	{"init < 0,", "init < 1,"},
	{"eq load(running(N) J) = N +", "eq load(running(N) J) = 1 +"},
	{"T rem 2 = 0", "T rem 4 = 0"},
}

func load(t *testing.T, text string) *model.Block {
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(text), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	return blocks[0]
}

// recorded proves the claims, and returns their proof in JSON.
func recorded(t *testing.T) ([]byte, *smt.Solver) {
	block, solver := load(t, source), smt.New("z3")
	t.Cleanup(func() { solver.Close() })
	outcomes, err := tactic.New(kernel.New(block, block.System)).Prove(t.Context(), solver, tactic.Task{Claims: block.Claims, Method: model.Induction})
	var theorems []*kernel.Theorem
	for _, outcome := range outcomes {
		if theorems = append(theorems, outcome.Theorem); outcome.Theorem == nil {
			t.Fatal(outcome.Reason)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(replay.Record(theorems...))
	if err != nil {
		t.Fatal(err)
	}
	return text, solver
}

func check(t *testing.T, text []byte, block *model.Block, solver *smt.Solver) error {
	var proof replay.Proof
	if err := json.Unmarshal(text, &proof); err != nil {
		return err
	}
	_, err := proof.Check(t.Context(), kernel.New(block, block.System), solver, block.Claims, nil)
	return err
}

func TestAProofFitsItsSystemOnly(t *testing.T) {
	text, solver := recorded(t)
	if err := check(t, text, load(t, source), solver); err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults {
		if check(t, text, load(t, strings.Replace(source, fault[0], fault[1], 1)), solver) == nil {
			t.Errorf("the proof passes with %q", fault[1])
		}
	}
}

// edits lists, for each part of a JSON value, a function that replaces it.
func edits(value any) (parts []any, setters []func(any)) {
	add := func(part any, set func(any)) {
		inner, innerSetters := edits(part)
		parts, setters = append(append(parts, part), inner...), append(append(setters, set), innerSetters...)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(value[key], func(other any) { value[key] = other })
		}
	case []any:
		for i, item := range value {
			add(item, func(other any) { value[i] = other })
		}
	}
	return parts, setters
}

// altered returns the proof with one part changed, and that part as it was.
func altered(t *testing.T, text []byte, change func(parts []any) (place int, replacement any)) []byte {
	var tree, spare any
	if json.Unmarshal(text, &tree) != nil || json.Unmarshal(text, &spare) != nil {
		t.Fatal("the proof is no JSON")
	}
	_, setters := edits(tree)
	parts, _ := edits(spare)
	place, replacement := change(parts)
	setters[place](replacement)
	text, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEachStepIsNeeded(t *testing.T) {
	text, solver := recorded(t)
	block := load(t, source)
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		t.Fatal(err)
	}
	parts, _ := edits(tree)
	for i, part := range parts {
		if step, ok := part.(map[string]any); ok && step["rule"] != nil {
			if check(t, altered(t, text, func([]any) (int, any) { return i, nil }), block, solver) == nil {
				t.Errorf("the proof passes without the step %v", step)
			}
		}
	}
}

// TestAlteredProofsProveNothingFalse also shows that no alteration makes the check panic.
func TestAlteredProofsProveNothingFalse(t *testing.T) {
	text, solver := recorded(t)
	random := rand.New(rand.NewPCG(1, 2))
	change := func(parts []any) (int, any) {
		place := random.IntN(len(parts))
		if number, ok := parts[place].(float64); ok {
			return place, number + float64(random.IntN(7)-3)
		}
		if list, ok := parts[place].([]any); ok && len(list) > 0 && random.IntN(2) == 0 {
			return place, list[1:]
		}
		return place, []any{nil, map[string]any{}, parts[random.IntN(len(parts))], parts[max(place-random.IntN(12), 0)]}[random.IntN(4)]
	}
	for _, fault := range faults {
		block := load(t, strings.Replace(source, fault[0], fault[1], 1))
		for range 60 {
			if proof := altered(t, text, change); check(t, proof, block, solver) == nil {
				t.Fatalf("with %q, this passes: %s", fault[1], proof)
			}
		}
	}
}
