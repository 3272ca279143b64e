package loose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/term"
)

// system makes a module whose transition takes the sort T, and whose observer gives the sort O.
func system(data, more string) string {
	return data + `
mod* SYSTEM {
  pr(DATA)
  [Sys]
  op init : -> Sys {constr}
  op step : Sys T -> Sys {constr}
  op see : Sys -> O
  pred ready : Sys
  var S : Sys
  var X : T
  eq see(step(S,X)) = see(S) .
  ceq step(S,X) = S if not ready(S) .
` + more + "\n}"
}

func TestOpenSorts(t *testing.T) {
	for data, want := range map[string]string{
		"mod! DATA { [T O] }": "[T O]",
		"mod! DATA { [T O] ops a b : -> T {constr} ops c d : -> O {constr} }":                                "[T]",
		"mod! DATA { [T O] op a : -> T op c : -> O }":                                                        "[T O]",
		"mod* DATA { [T O] ops c d : -> O {constr} }":                                                        "[T O]",
		"mod! DATA { [T O P] ops a b : -> P op box : P -> T ops c d : -> O }":                                "[P]",
		"mod! DATA { [P < T, O] ops a b : -> P op f : T -> T ops c d : -> O }":                               "[P]",
		"mod! DATA { [Z N < T, O] op z : -> Z op s : T -> N op f : O -> O }":                                 "[O]",
		"mod! DATA { [T < O] op none : -> O }":                                                               "[T]",
		"mod! DATA { pr(NAT) [Nat < T O] }":                                                                  "[T O]",
		"mod! P { [P] op me : -> P } mod! DATA { pr(P) [T, P < O] op z : -> T op s : T -> T op f : O -> O }": "[P]",
		"mod! C { pr(NAT) [Nat Bool < O] } mod! DATA { pr(C) [T] op loot : T -> O }":                         "[O T]",
	} {
		got := moduletest.LoadCafe(t, system(data, "")).OpenSorts()
		names := func(text string) []string { return slices.Sorted(strings.FieldsSeq(strings.Trim(text, "[]"))) }
		if !slices.Equal(names(fmt.Sprint(got)), names(want)) {
			t.Errorf("%s has the open sorts %v, want %s", data, got, want)
		}
	}
}

func roleOf(m *term.Module, name string) string {
	f := m.Named(name)[0]
	switch {
	case m.IsTransition(f) && m.IsConstructor(f) && f.Decls[0].Result.Quotient:
		return "transition"
	case m.IsConstructor(f) && f.Unspecified:
		return "loose"
	case m.IsConstructor(f) && f.Decls[0].Result.Quotient:
		return "uncompared"
	case m.IsConstructor(f):
		return "free"
	case f.Unspecified:
		return "unknown"
	}
	return "defined"
}

func TestOperators(t *testing.T) {
	m := moduletest.LoadCafe(t, system(`
mod* VAGUE { [V] op v : -> V {constr} op w : -> V pred same : V eq same(X:V) = (X = w) . }
mod* MORE { [U] [Two] [W] op wrap : U -> W pred odd : W eq odd(wrap(X:U)) = true . op u : -> U  ops one two : -> Two {constr} eq (one = two) = false .
  [Num] op z : -> Num {constr} op next : Num -> Num {constr} op last : Num -> Num
  eq last(next(N:Num)) = N . eq (z = next(N:Num)) = false .
  [Half] op h : -> Half {constr} op more : Half -> Half {constr} pred least : Half
  eq (h = more(H:Half)) = false . eq least(H:Half) = (H = h) . }
mod! DATA {
  pr(VAGUE + MORE + NAT)
  [T < O]
  op marked : -> T {constr}
  op unmarked : V -> T
  op foreign : T -> V
  op number : -> Nat {constr}
  op __ : O O -> O {assoc comm idem}
  op wraps : T -> T {constr}
  eq wraps(wraps(X:T)) = X .
  op alias : -> T
  beq alias = marked .
  op first : O -> T
  eq first(X:T Y:O) = X .
}`, `
  op forgotten : Sys -> Sys
  op twice : Sys T -> Sys
  eq twice(S,X) = step(step(S,X),X) .
  op swap : Sys T T -> Sys
  eq swap(S,X,Y:T) = swap(S,Y,X) .
  op partly : Sys T -> Sys
  eq partly(S,marked) = S .`)).Module
	for role, names := range map[string]string{
		"transition": "init step forgotten swap partly", "free": "marked unmarked __ u one two z next",
		"loose":      "v w wraps h more",
		"uncompared": "wrap", "unknown": "foreign number ready", "defined": "first alias see twice",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := roleOf(m, name); got != role {
				t.Errorf("%s is %s, want %s", name, got, role)
			}
		}
	}
	if got := fmt.Sprint(m.States); got != "[Sys]" {
		t.Errorf("the states are %s", got)
	}
}

func texts(statements []*term.Statement) (all []string) {
	for _, s := range statements {
		if !s.Predefined {
			all = append(all, term.Printer{Bare: true}.Statement("eq", s))
		}
	}
	return all
}

func TestEquationsAndFacts(t *testing.T) {
	m := moduletest.LoadCafe(t, system(`
mod! DATA {
  pr(NAT)
  [T < O, Loot]
  ops a b : -> T
  op __ : O O -> O {assoc comm idem}
  op _=_ : T T -> Bool {comm}
  op loot : O -> Loot
  op size : O -> NzNat
  op grow : O -> O
  pred rich : Loot
  var X : T
  eq grow(X) = X a .
  eq rich(loot(X)) = true .
  eq (a = b) = false .
  eq size(grow(X)) = 2 .
  eq size(X) = 1 {owise} .
  eq size(b) = 0 .
  eq [:nonexec]: grow(a) = a .
  ceq X = Y:T if X = Y .
  eq N:Nat < N = false .
  eq (X = Y:T) = false {owise} .
}`, "")).Module
	wantEquations := []string{
		"ceq step(S,X) = S if not ready(S) .", "eq see(step(S,X)) = see(S) .", "eq grow(X) = a X .",
		"eq rich(loot(X)) = true .", "eq X X = X .",
	}
	if got := texts(m.Equations); !slices.Equal(got, wantEquations) || !m.Equations[0].Stutters {
		t.Errorf("the equations are %q", got)
	}
	wantFacts := []string{
		"eq (a = b) = false .", "eq size(grow(X)) = 2 .", "eq [:nonexec]: grow(a) = a .", "ceq [:nonexec]: X = Y if X = Y .",
		"eq (N < N) = false .",
	}
	if got := texts(m.Facts); !slices.Equal(got, wantFacts) {
		t.Errorf("the facts are %q", got)
	}
	if got := m.Doubts.Error(); !strings.Contains(got, "is no NzNat") || !strings.Contains(got, "what is otherwise") {
		t.Errorf("the doubts are %s", got)
	}
}

func TestComparisons(t *testing.T) {
	for written, want := range map[string]string{
		"c == see(S)": "c = see(S)", "c =/= see(S)": "not c = see(S)", "X == X": "X == X", "X =/= X": "X =/= X",
		"box(X) == box(X)": "box(X) == box(X)", "S == S": "S == S", "1 == 2": "1 = 2",
		"ready(S) and-also true": "true and ready(S)", "ready(S) or-else false": "false or ready(S)",
		"ready(S) iff true": "ready(S) = true",
	} {
		m := moduletest.LoadCafe(t, system("mod! DATA { pr(NAT) [T O Box] ops c d : -> O op box : T -> Box }",
			"pred test : Sys T eq test(S,X) = "+written+" .")).Module
		if got := (term.Printer{Bare: true}).Term(m.EquationsOf(m.Named("test")[0])[0].Right); got != want {
			t.Errorf("%s becomes %s, want %s", written, got, want)
		}
	}
}

func TestBehaviouralEquationsJoinNoStates(t *testing.T) {
	m := moduletest.LoadCafe(t, `mod* COUNTER {
  pr(NAT)
  *[Counter]*
  op init : -> Counter
  bop add : Nat Counter -> Counter
  bop read : Counter Bool -> Nat
  ceq read(add(N:Nat,C:Counter),B:Bool) = N if N > 0 .
  bceq add(N:Nat,C:Counter) = C if N = 0 .
}`).Module
	want := []string{"ceq read(add(N,C),X2) = read(C,X2) if N = 0 .", "ceq read(add(N,C),B) = N if N > 0 ."}
	if got := texts(slices.Concat(m.Equations, m.Facts)); !slices.Equal(got, want) {
		t.Errorf("the equations are %q", got)
	}
}

func TestDataIsNoState(t *testing.T) {
	const queue = `mod! DATA { [T O] op nil : -> O op _|_ : T O -> O op top : O -> T eq top(X:T | Q:O) = X . }`
	const set = `mod* DATA { [T O] op add : O T -> O pred has : O T
  eq has(add(Q:O,X:T),Y:T) = (X = Y or has(Q,Y)) .  ceq add(Q:O,X:T) = Q if has(Q,X) . }`
	for source, want := range map[string]string{queue: "[]", system(queue, ""): "[Sys]", system(set, ""): "[Sys]"} {
		if got := fmt.Sprint(moduletest.LoadCafe(t, source).States); got != want {
			t.Errorf("the states are %s, want %s, in %s", got, want, source)
		}
	}
}
