package population_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"reprove/internal/check/petri"
	"reprove/internal/check/population"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
	"reprove/smt"
)

const signature = `
  protecting INT .  protecting EXT-BOOL .
  sorts Lamp Agent NePop Pop Vote .
  subsorts Agent < NePop < Pop .
  ops on off : -> Lamp [ctor] .   ops yes no tie : -> Vote [ctor] .
  ops a b : -> Agent [ctor] .   op cell : Lamp -> Agent [ctor] .   op bird : Nat -> Agent [ctor] .
  op none : -> Pop [ctor] .
  op __ : Pop Pop -> Pop [ctor assoc comm id: none] .
  op __ : NePop Pop -> NePop [ditto] .
  vars C R : Pop .   vars X Y : NePop .   vars A B : Agent .   vars N M : Nat .   vars L L' : Lamp .
`

const helpers = `
  ops size halves as heaviest lightest mod3 weight pairs : Pop -> Nat .
  eq size(none) = 0 .               eq size(A R) = s size(R) .
  eq halves(none) = 0 .             eq halves(A) = 1 .            eq halves(X Y) = halves(X) + halves(Y) .
  eq as(a R) = 1 + as(R) .          eq as(R) = 0 [owise] .
  eq heaviest(bird(N) R) = max(N, heaviest(R)) .       eq heaviest(R) = 0 [owise] .
  eq lightest(bird(N) R) = min(N, lightest(R)) .       eq lightest(R) = 9 [owise] .
  eq mod3(bird(N) R) = (N + mod3(R)) rem 3 .           eq mod3(R) = 0 [owise] .
  eq weight(none) = 0 .             eq weight(A R) = if isBird(A) then 2 else 1 fi + weight(R) .
  eq pairs(a a R) = 1 + pairs(R) .  eq pairs(R) = 0 [owise] .

  ops small light tiny lit even odd twins partial unless allA : Pop -> Bool .
  eq small(none) = true .           eq small(A R) = isSmall(A) and small(R) .
  ceq tiny(bird(N) R) = false if N > 1 .               eq tiny(R) = true [owise] .
  eq lit(none) = false .            eq lit(A R) = A == cell(on) or-else lit(R) .
  eq even(none) = true .            eq even(A R) = odd(R) .
  eq odd(none) = false .            eq odd(A R) = even(R) .
  eq twins(A A R) = true .          eq twins(R) = false [owise] .
  eq partial(a R) = true .          eq light(C) = heaviest(C) < 2 .
  ceq unless(C) = false if partial(C) .                eq unless(C) = true [owise] .
  eq allA(none) = true .            eq allA(a R) = allA(R) .

  ops isBird isSmall : Agent -> Bool .
  eq isBird(bird(N)) = true .       eq isBird(A) = false [owise] .
  eq isSmall(bird(N)) = N <= 2 .    eq isSmall(A) = true [owise] .

  ops upTo tally load capped doubled twice from : Nat Pop -> Nat .
  eq upTo(0, C) = count(bird(0), C) .                  eq upTo(s N, C) = count(bird(s N), C) + upTo(N, C) .
  eq tally(N, none) = N .           eq tally(N, A R) = tally(s N, R) .
  eq load(N, a R) = load(N, R) .    eq load(N, b R) = load(s N, R) .       eq load(N, R) = N [owise] .
  ceq capped(N, a R) = capped(s N, R) if N < 2 .       eq capped(N, R) = N [owise] .
  eq doubled(N, a R) = doubled(N, R) .  eq doubled(N, b R) = doubled(2 * N, R) .  eq doubled(N, R) = N [owise] .
  eq twice(N, a R) = twice(s N, R) .    eq twice(N, R) = 2 * N [owise] .
  eq from(N, C) = if N > 2 then 0 else count(bird(N), C) + from(N + 1, C) fi .
  op most : Nat Pop -> Bool .
  eq most(N, bird(M) R) = M <= N and most(N, R) .      eq most(N, R) = true [owise] .
  op show : Lamp Pop -> Bool .
  eq show(L, cell(L') R) = L == L' and show(L, R) .    eq show(L, R) = true [owise] .

  op isZero : Nat -> Bool .
  eq isZero(0) = true .             eq isZero(s N) = false .
  op winner : Pop -> Vote .
  ceq winner(C) = yes if count(a, C) > count(b, C) .
  ceq winner(C) = no if count(a, C) < count(b, C) .
  eq winner(C) = tie [owise] .
  op birds : Pop -> Pop .
  eq birds(bird(N) R) = bird(N) birds(R) .             eq birds(R) = none [owise] .
`

// extract reads the claim `pre ~> post` on a module with those statements.
func extract(t *testing.T, statements, pre, post string) (*model.Block, *population.Model, error) {
	t.Helper()
	source := fmt.Sprintf("mod M is %s\n%s\nendm\nproof P of M is %s\nstabilizes [c]: C |= %s ~> %s .\nendp",
		signature, statements, helpers, pre, post)
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if err := faults.Err(); err != nil {
		t.Fatal(err)
	}
	solver, block := smt.New("z3"), blocks[0]
	defer solver.Close()
	m, err := population.Extract(t.Context(), solver, block.System, block.Claims[0], population.MaxKinds, nil)
	return block, m, err
}

// states returns all multisets of up to that many agents.
func states(places, most int) []petri.Multiset {
	all := []petri.Multiset{{}}
	for i := 0; len(all[i]) < most; i++ {
		for p := range places {
			if m := all[i]; len(m) == 0 || p >= m[len(m)-1] {
				all = append(all, m.Plus(petri.Multiset{p}))
			}
		}
	}
	return all
}

func TestFormulasAgreeWithTheEngine(t *testing.T) {
	for _, condition := range []string{
		"count(a, C) + 2 * count(b, C) >= size(C)", "count(cell(_), C) = 1", "sum(bird(_#), C) > count(_, C)",
		"halves(C) = 3", "as(C) = 2", "as(a C) = 2", "heaviest(C) = 1",
		"lightest(C) > 0", "mod3(C) = 1", "weight(C) = 4",
		"tiny(C)", "lit(C)", "even(C)", "twins(C)", "upTo(1, C) = 2",
		"isZero(count(a, C))", "winner(C) == yes", "winner(C) =/= winner(b C)",
		"(count(a, C) - 3) rem 2 = -1", "(count(a, C) - 3) quo 2 = -1",
		"abs(count(a, C) - count(b, C)) = 1", "sd(count(a, C), 2) < 2",
		"min(count(a, C), count(b, C)) = 1", "2 divides size(C)",
		"lit(C) xor even(C) xor tiny(C)", "lit(C) implies not even(C)",
		"if lit(C) then count(a, C) else size(C) fi = 1", "C = a b", "C =/= none", "C :: NePop", "count(a, C) : NzNat",
		"bird(N) R := C /\\ count(a, R) = N", "A A := C", "s N := count(a, C) /\\ N < count(b, C)", "a X := C",
		"partial(C)", "partial(C) and lit(C)", "if lit(C) then partial(C) else even(C) fi",
		"unless(C)", "not unless(C)", "allA(C)",
		"count(a, C) * (count(b, C) - 1) = 0", "as(C) * size(C) =/= 0",
		"tally(0, C) = 2", "capped(0, C) = 2", "from(1, C) = 2",
		"load(count(a, C), C) = 3", "show(if even(C) then on else off fi, C)",
	} {
		block, m, err := extract(t, "", "small(C)", condition)
		if err != nil {
			t.Errorf("%s: %v", condition, err)
			continue
		}
		claim, reducer := block.Claims[0], reduce.New(block.Module)
		for _, state := range states(len(m.Places), 4) {
			want := false
			whole := term.Subst{{Var: claim.Pattern, Value: m.State(state)}}
			err := reducer.Solve(t.Context(), claim.Then, whole, func(term.Subst) bool {
				want = true
				return false
			})
			if got := m.Goals[0].Post.Holds(state.Counts(len(m.Places))); err != nil || got != want {
				t.Errorf("%s is read as %v in %v, and the engine says %v, %v",
					condition, got, m.State(state), want, err)
				break
			}
		}
	}
}

func TestKindsOfAgentComeFromTheFirstCondition(t *testing.T) {
	for pre, want := range map[string]string{
		"count(bird(_), C) = 0":                                "a b cell(off) cell(on)",
		"count(bird(0), C) + count(bird(5), C) = size(C)":      "bird(0) bird(5)",
		"count(bird(7), C) = 3 /\\ size(C) = 3":                "bird(7)",
		"tiny(C) and count(bird(_), C) == halves(C)":           "bird(0) bird(1)",
		"small(C) /\\ count(bird(_), C) = size(C) /\\ even(C)": "bird(0) bird(1) bird(2)",
		"upTo(2, C) = count(_, C)":                             "bird(0) bird(1) bird(2)",
		"light(C) /\\ count(bird(_), C) = size(C)":             "bird(0) bird(1)",
		"sum(bird(_#), C) = 2 /\\ count(bird(_), C) = size(C)": "bird(0) bird(1) bird(2)",
		"count(bird(1000), C) = size(C)":                       "bird(1000)",
		"C = a bird(3)":                                        "a bird(3)",
	} {
		_, m, err := extract(t, "", pre, "true")
		if err != nil {
			t.Errorf("%s: %v", pre, err)
			continue
		}
		var found []string
		for _, state := range states(len(m.Places), 3) {
			if m.Goals[0].Pre.Holds(state.Counts(len(m.Places))) {
				found = append(found, strings.Fields(m.Format(state))...)
			}
		}
		slices.Sort(found)
		if strings.Join(slices.Compact(found), " ") != want {
			t.Errorf("%s admits %v, want %s", pre, slices.Compact(found), want)
		}
	}
}

func TestTransitionsAgreeWithTheEngine(t *testing.T) {
	for _, rules := range []string{
		"crl bird(N) bird(M) => bird(min(N + M, 4)) bird(0) if N > 0 /\\ M > 0 .",
		"rl a R => b R .  rl b b X => a X .",
		"rl on => off .  rl cell(L) cell(L) a => none .",
		"crl A B b => A A A if A =/= B .",
		"rl bird(s N) => bird(N) b .  rl s s 0 => 0 .",
		"rl a cell(L) => a cell(L') [nonexec] .",
	} {
		block, m, err := extract(t, rules, "small(C)", "true")
		if err != nil {
			t.Errorf("%s: %v", rules, err)
			continue
		}
		lamps := []*term.Term{term.App(block.Module.Named("on")[0]), term.App(block.Module.Named("off")[0])}
		choose := func(*term.Statement, *term.Term, term.Subst) []*term.Term { return lamps }
		stepper := reduce.New(block.Module).NewStepper(block.Rules, reduce.StepOptions{Choose: choose})
		for _, state := range states(len(m.Places), 4) {
			// A step that changes nothing is left out of the net.
			got := map[string]bool{m.State(state).String(): true}
			want := map[string]bool{m.State(state).String(): true}
			for _, transition := range m.Transitions {
				if state.Covers(transition.Pre) {
					got[m.State(transition.Fire(state)).String()] = true
				}
			}
			err := stepper.Each(t.Context(), m.State(state), func(step reduce.Step) bool {
				want[step.State.String()] = true
				return true
			})
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: from %v the net steps to %v, and the engine to %v, %v",
					rules, m.State(state), got, want, err)
				break
			}
		}
	}
}

func TestWhatIsOutsideTheClassIsRefusedWithTheReason(t *testing.T) {
	for _, c := range []struct{ statements, pre, post, reason string }{
		{"crl [peek]: a R => b R if R =/= none .", "small(C)", "true",
			"rule peek at p.proof:12: its condition looks at R"},
		{"rl [wipe]: a R => a .", "small(C)", "true", "rule wipe at p.proof:12: it does not leave R"},
		{"rl [double]: a R => a R R .", "small(C)", "true", "it does not leave R"},
		{"rl [cut]: a X Y => b X Y .", "small(C)", "true", "it splits the state between X and Y"},
		{"rl [spawn]: none => a .", "small(C)", "true", "rule spawn at p.proof:12: it needs no agent"},
		{"rl [pick]: a => bird(N) [nonexec] .", "small(C)", "true",
			"the unbound variable N is not seen to have few values"},
		{"eq a a = a .", "small(C)", "true", "rewrites the multiset itself"},
		{"sort Crowd . subsort Crowd < Pop . mb a b : Crowd .", "small(C)", "true", "membership"},
		{"sort Stranger . subsort Stranger < Agent .", "count(bird(_), C) = 0", "true", "<Stranger>"},
		{"", "count(a, C) > 0", "true", "admits bird(<Nat>) with too many values"},
		{"", "mod3(C) = 0", "true", "admits bird(<Nat>)"},
		{"", "small(C)", "count(a, C) * count(b, C) = 1", "not linear"},
		{"", "small(C)", "count(a, C) rem count(b, C) = 0", "not linear"},
		{"", "small(C)", "sd(count(a, C) - 1, 2) = 0", "no value where"},
		{"", "small(C)", "not partial(C)", "equations of partial do not cover"},
		{"", "small(C)", "partial(C) or not partial(C)", "equations of partial do not cover"},
		{"", "small(C)", "pairs(C) = 0", "pairs is not a sum"},
		{"", "small(C)", "doubled(1, C) = 0", "recursion of doubled"},
		{"", "small(C)", "twice(0, C) = 0", "twice is not a sum"},
		{"", "small(C)", "most(size(C), C)", "another of its arguments"},
		{"", "small(C)", "size(birds(C)) = 0", "not a function of the numbers of agents"},
	} {
		_, _, err := extract(t, c.statements, c.pre, c.post)
		if _, ok := errors.AsType[*population.Outside](err); !ok || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}
