package ltl_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"reprove/rewrite/ltl"
	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A formula is as the user writes it. Its meaning here owes nothing to the prelude's equations.
type formula struct {
	op          string
	left, right *formula
}

func (f *formula) String() string {
	switch {
	case f.left == nil:
		return f.op
	case f.right == nil:
		return fmt.Sprintf("(%s %s)", f.op, f.left)
	}
	return fmt.Sprintf("(%s %s %s)", f.left, f.op, f.right)
}

func drawFormula(t *rapid.T, depth int) *formula {
	ops := strings.Fields(`p q p q True False ~ O [] <> [] <> /\ \/ U R W -> <-> |-> => <=>`)
	if depth == 0 {
		ops = ops[:6]
	}
	i := rapid.IntRange(0, len(ops)-1).Draw(t, "operator")
	f := &formula{op: ops[len(ops)-1-i]}
	if i < len(ops)-6 {
		f.left = drawFormula(t, depth-1)
	}
	if i < len(ops)-12 {
		f.right = drawFormula(t, depth-1)
	}
	return f
}

// A word says for each time which atoms hold, as the letters of a string. It goes on at place loop.
type word struct {
	times []string
	loop  int
}

func (w word) after(i int) int {
	if i+1 == len(w.times) {
		return w.loop
	}
	return i + 1
}

// until walks from time i for long enough to see every time that is to come.
func (w word) until(i int, stays, ends func(int) bool) bool {
	for range len(w.times) {
		if ends(i) || !stays(i) {
			return ends(i)
		}
		i = w.after(i)
	}
	return false
}

func (w word) satisfies(f *formula, i int) bool {
	left := func(i int) bool { return w.satisfies(f.left, i) }
	right := func(i int) bool { return w.satisfies(f.right, i) }
	not := func(test func(int) bool) func(int) bool { return func(i int) bool { return !test(i) } }
	anyTime := func(int) bool { return true }
	always := func(test func(int) bool) bool { return !w.until(i, anyTime, not(test)) }
	switch f.op {
	case "True", "False":
		return f.op == "True"
	case "~":
		return !left(i)
	case "O":
		return left(w.after(i))
	case "[]":
		return always(left)
	case "<>":
		return w.until(i, anyTime, left)
	case `/\`:
		return left(i) && right(i)
	case `\/`:
		return left(i) || right(i)
	case "->":
		return !left(i) || right(i)
	case "<->":
		return left(i) == right(i)
	case "U":
		return w.until(i, left, right)
	case "R":
		return !w.until(i, not(left), not(right))
	case "W":
		return w.until(i, left, right) || always(left)
	case "=>":
		return always(func(i int) bool { return !left(i) || right(i) })
	case "<=>":
		return always(func(i int) bool { return left(i) == right(i) })
	case "|->":
		return always(func(i int) bool { return !left(i) || w.until(i, anyTime, right) })
	}
	return strings.Contains(w.times[i], f.op)
}

// A graph has the successors of each state, and the atoms that hold there.
type graph struct {
	next  [][]int
	atoms []string
}

var valuations = []string{"", "p", "q", "pq"}

func (g graph) module(imports string) string {
	text := "mod M is including MODEL-CHECKER" + imports + " . op at : Nat -> State . ops p q : -> Prop .\n"
	for from, next := range g.next {
		for _, to := range next {
			text += fmt.Sprintf("rl [to%d]: at(%d) => at(%[1]d) .\n", to, from)
		}
		for _, atom := range g.atoms[from] {
			text += fmt.Sprintf("eq at(%d) |= %c = true .\n", from, atom)
		}
	}
	return text + "endm"
}

func (g graph) successors(state int) []int {
	if len(g.next[state]) == 0 {
		return []int{state}
	}
	return g.next[state]
}

func (g graph) word(states []int, loop int) word {
	w := word{loop: loop}
	for _, state := range states {
		w.times = append(w.times, g.atoms[state])
	}
	return w
}

// breaking returns a short lasso that starts with a path and breaks f, or nil.
func (g graph) breaking(f *formula, path []int) []int {
	for _, to := range g.successors(path[len(path)-1]) {
		for loop, state := range path {
			if state == to && !g.word(path, loop).satisfies(f, 0) {
				return path
			}
		}
		if len(path) < 5 {
			if found := g.breaking(f, append(slices.Clip(path), to)); found != nil {
				return found
			}
		}
	}
	return nil
}

func evaluate(ctx context.Context, m *moduletest.Spec, text string) (*term.Term, error) {
	r := reduce.New(m.Module)
	r.Extension = ltl.Options{MaxStates: 10_000}.Builtin
	return r.Reduce(ctx, m.Term(text))
}

// lassoOf returns the elements of both lists of a result, and where the second starts.
func lassoOf(result *term.Term) (elements []*term.Term, loop int) {
	for _, list := range result.Args() {
		loop = len(elements)
		if list.Symbol().Assoc {
			elements = append(elements, list.Args()...)
		} else if list.Symbol().Name != "nil" {
			elements = append(elements, list)
		}
	}
	return elements, loop
}

func TestCounterexamplesReplayAndTrueHasNone(outer *testing.T) {
	const size = 4
	rapid.Check(outer, func(t *rapid.T) {
		g := graph{
			next:  rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3), size, size).Draw(t, "arcs"),
			atoms: rapid.SliceOfN(rapid.SampledFrom(valuations), size, size).Draw(t, "atoms"),
		}
		m := moduletest.Load(outer, g.module(rapid.SampledFrom([]string{"", " + LTL-SIMPLIFIER"}).Draw(t, "imports")))
		for range 8 {
			f := drawFormula(t, 3)
			result, err := evaluate(outer.Context(), m, fmt.Sprintf("modelCheck(at(0), %s)", f))
			if err != nil {
				t.Fatal(err)
			}
			if !result.Is(term.True) {
				g.replay(t, f, result)
			} else if run := g.breaking(f, []int{0}); run != nil {
				t.Fatalf("%s is true, but %v breaks it", f, run)
			}
		}
	})
}

func (g graph) replay(t *rapid.T, f *formula, result *term.Term) {
	transitions, loop := lassoOf(result)
	var states []int
	for _, transition := range transitions {
		n, _ := transition.Arg(0).Arg(0).Int64()
		states = append(states, int(n))
	}
	w := g.word(states, loop)
	for i, from := range states {
		to := states[w.after(i)]
		label := fmt.Sprint("'to", to)
		if len(g.next[from]) == 0 {
			label = "deadlock"
		}
		if states[0] != 0 || !slices.Contains(g.successors(from), to) || transitions[i].Arg(1).String() != label {
			t.Fatalf("%s is no run", result)
		}
	}
	if w.satisfies(f, 0) {
		t.Fatalf("%s does not break %s", result, f)
	}
}

func TestModelsSatisfyAndFalseHasNone(outer *testing.T) {
	m := moduletest.Load(outer, "fmod M is including SAT-SOLVER . ops p q : -> Formula . endfm")
	all := []int{0, 1, 2, 3}
	free := graph{next: [][]int{all, all, all, all}, atoms: valuations}
	rapid.Check(outer, func(t *rapid.T) {
		f := &formula{`/\`, drawFormula(t, 3), drawFormula(t, 2)}
		result, err := evaluate(outer.Context(), m, fmt.Sprintf("satSolve(%s)", f))
		if err != nil {
			t.Fatal(err)
		}
		if result.Is(term.False) {
			for start := range valuations {
				if run := free.breaking(&formula{op: "~", left: f}, []int{start}); run != nil {
					t.Fatalf("%s has no model, but %v is one", f, run)
				}
			}
			return
		}
		// An atom that the model does not mention may be true or false.
		times, loop := lassoOf(result)
		for _, otherwise := range []bool{false, true} {
			w := word{times: make([]string, len(times)), loop: loop}
			for i, literals := range times {
				for _, atom := range []string{"p", "q"} {
					if text := literals.String(); !strings.Contains(text, "~ "+atom) && (otherwise || strings.Contains(text, atom)) {
						w.times[i] += atom
					}
				}
			}
			if !w.satisfies(f, 0) {
				t.Fatalf("%s does not satisfy %s", result, f)
			}
		}
	})
}

const endless = `mod M is including MODEL-CHECKER * (op True to Top, op _|=_ to _has_, op {_,_} to step) .
	op at : Nat -> State . op low : -> Prop . var N : Nat .
	rl at(N) => at(s N) . rl [back]: at(3) => at(0) . eq at(N) has low = N < 2 . endm`

func TestAnInfiniteSystem(t *testing.T) {
	m := moduletest.Load(t, endless)
	for text, want := range map[string]string{
		"modelCheck(at(0), O low /\\ Top)": "true",
		"modelCheck(at(0), [] low)": "counterexample(nil, " +
			"step(at(0), unlabeled) step(at(1), unlabeled) step(at(2), unlabeled) step(at(3), 'back))",
	} {
		if got, err := evaluate(t.Context(), m, text); err != nil || got.String() != want {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
	const unending = "modelCheck(at(4), [] ~ low)"
	_, err := evaluate(t.Context(), m, unending)
	if limit, ok := errors.AsType[*reduce.LimitError](err); !ok || limit.Unit != "states" {
		t.Errorf("%s ends with %v", unending, err)
	}
	_, err = reduce.New(m.Module).Reduce(t.Context(), m.Term(unending))
	if _, ok := errors.AsType[*reduce.InexactError](err); !ok {
		t.Errorf("without the model checker, %s ends with %v", unending, err)
	}
}

func TestAHardFormulaCanBeInterrupted(t *testing.T) {
	m := moduletest.Load(t, `fmod M is including SAT-SOLVER + NAT . ops p q now later : Nat -> Formula . var N : Nat .
		eq now(0) = True . eq now(s N) = (p(N) \/ q(N)) /\ now(N) .
		eq later(0) = True . eq later(s N) = (O p(N) \/ O q(N)) /\ later(N) . endfm`)
	if got, err := evaluate(t.Context(), m, `satSolve([] now(60) /\ <> (~ p(0) /\ ~ q(0)))`); err != nil || !got.Is(term.False) {
		t.Errorf("many conditions on one time give %v, %v", got, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := evaluate(ctx, m, `satSolve([] later(60) /\ <> O (~ p(0) /\ ~ q(0)))`); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("ends with %v", err)
	}
}
