package reduce_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"reprove/rewrite/builtin"
	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Each case is a module body, and pairs of a term and its sort and normal form.
var normalForms = []struct {
	name, body string
	pairs      []string
}{
	{"tail calls permute their arguments", `
		op f : Nat Nat Nat Nat -> Nat . op g : Nat -> Nat .
		eq f(s N, I, J, K) = f(N, K, I, J) . eq f(0, I, J, K) = 100 * I + 10 * J + K . eq g(N) = f(N, N, 7, N) .`,
		[]string{"f(1, 1, 2, 3)", "NzNat: 312", "f(5, 1, 2, 3)", "NzNat: 231", "g(1)", "NzNat: 117"}},
	{"equal subterms are evaluated once", `
		op f : Nat -> Nat . eq f(0) = 1 . eq f(s N) = f(N) + f(N) .`,
		[]string{"f(70)", "NzNat: 1180591620717411303424"}},
	{"a branch is evaluated only if taken, and both if the test is stuck", `
		op p : -> Bool . ops f loop : Nat -> Nat . op g : Bool Nat -> Nat .
		eq loop(N) = loop(N) . eq f(N) = s if N > 0 then N + 1 else loop(N) fi .
		eq g(B:Bool, N) = if B:Bool then N + 1 else N + 2 fi .`,
		[]string{"f(1)", "NzNat: 3", "g(p, 1)", "NzNat: if p then 2 else 3 fi", "g(false, 1)", "NzNat: 3"}},
	{"extension", `
		sort S . subsort Nat < S . ops _#_ : S S -> S [assoc comm] . op _;_ : S S -> S [assoc] . op up : S -> S [iter] .
		eq N # N = s N . ceq I ; J = J ; I if I > J . eq up^3(0) = 1 .`,
		[]string{"0 # 0 # 1 # 5", "S: 2 # 5", "3 ; 1 ; 2", "S: 1 ; 2 ; 3", "up^100000000000000000003(0)", "S: up^100000000000000000000(1)"}},
	{"a portion of the call is evaluated before it is passed on", `
		sort S . ops a b c d : -> S . op __ : S S -> S [assoc comm] . op box : S -> S .
		eq a X:S = box(X:S) . eq b c = d .`,
		[]string{"a b c", "S: box(d)"}},
	{"collapse", `
		sort S . ops a b e : -> S . op __ : S S -> S [assoc comm id: e] . op f : S -> S . eq a X:S = b X:S .`,
		[]string{"a", "S: b", "f(a)", "S: f(b)", "a a e", "S: b b"}},
	{"equations on numerals", `
		op f : Nat -> Nat . eq s s s 0 = 0 . eq f(N) = N + N .`,
		[]string{"7", "NzNat: 1", "f(2)", "NzNat: 1"}},
	{"memberships on numerals and on parts of lists", `
		sorts Even Up Row . subsort Even < NzNat . subsorts Nat < Up < Row . op _;_ : Row Row -> Row [assoc] . op last : Row -> Row .
		mb 2 : Even . cmb s s N : Even if N : Even . cmb I ; J : Up if I < J . cmb I ; J ; R:Row : Up if I < J /\ J ; R:Row : Up .
		eq last(U:Up) = U:Up . eq last(N ; R:Row) = last(R:Row) [owise] .`,
		[]string{"2 + 2 :: Even", "Bool: true", "5 :: Even", "Bool: false", "last(5 ; 3 ; 1 ; 2 ; 4)", "Up: 1 ; 2 ; 4"}},
	{"strategies", `
		ops quote early : Nat -> Nat [strat (0)] . op late : Nat -> Nat [strat (0 1 0)] . op f : Nat -> Nat .
		eq early(N) = N . eq late(2) = 0 . eq late(N) = 1 [owise] . eq f(N) = quote(N + N) .`,
		[]string{"f(1 + 1)", "Nat: quote(2 + 2)", "early(1 + 1)", "NzNat: 2", "late(1 + 1)", "Zero: 0", "late(3)", "NzNat: 1"}},
	{"memo", `
		op fib : Nat -> Nat [memo] . eq fib(0) = 0 . eq fib(1) = 1 . eq fib(s s N) = fib(s N) + fib(N) .`,
		[]string{"fib(90)", "NzNat: 2880067194370816120"}},
	{"conditions backtrack, and variables are constants", `
		sort S . subsort Nat < S . op _#_ : S S -> S [assoc comm] . op f : S -> Nat .
		ceq f(X:S) = K if I # J # Y:S := X:S /\ K := I * J /\ K rem 7 = 1 /\ K : NzNat .`,
		[]string{"f(2 # 3 # 5)", "NzNat: 15", "f(N # 2 # 3)", "Nat: f(2 # 3 # N)"}},
	{"a variable inside a term of no sort is still tested", `
		sorts Leaf Tree . subsort Leaf < Tree . op a : -> Leaf . op u : Tree -> Tree . op w : Leaf -> Tree .
		op f : Tree -> Nat . eq f(w(L:Leaf)) = 1 .`,
		[]string{"f(w(a))", "NzNat: 1", "f(w(a))", "NzNat: 1", "f(w(u(a)))", "[Nat]: f(w(u(a)))"}},
	{"conditions share their calls, but only within one call", `
		ops odd even : Nat -> Bool . eq odd(0) = false . eq even(0) = true .
		ceq odd(s N) = true if even(N) . ceq odd(s I) = false if not even(I) .
		ceq even(s N) = true if odd(N) . ceq even(s N) = false if odd(N) = false .`,
		[]string{"odd(200)", "Bool: false", "even(201)", "Bool: false", "odd(201)", "Bool: true"}},
	{"young terms outlive the nursery in calls that wait, and in conditions", `
		sort S . ops a b : -> S . op p : S S -> S . ops f g : S -> S .
		op churn : Nat S S -> S . vars X Y : S . eq churn(0, X, Y) = X . eq churn(s N, X, Y) = churn(N, X, p(a, X)) .
		eq f(X) = p(p(X, X), churn(30000, p(X, b), X)) .
		ceq g(X) = a if churn(9000, p(X, b), X) = p(X, X) . ceq g(X) = p(p(X, X), Y) if p(Y, b) := churn(9000, p(X, b), X) .`,
		[]string{"f(a)", "S: p(p(a, a), p(a, b))", "g(a)", "S: p(p(a, a), a)"}},
	{"a million deep", `
		sort S . op z : -> S . op n : S S -> S . op up : Nat -> S . op down : S -> Nat .
		eq up(0) = z . eq up(s N) = n(up(N), z) . eq down(z) = 0 . ceq down(n(X:S, z)) = s N if N := down(X:S) .`,
		[]string{"down(up(1000000))", "NzNat: 1000000"}},
}

func load(t *testing.T, body string) *moduletest.Spec {
	t.Helper()
	return moduletest.Load(t, "mod M is protecting NAT . vars I J K N : Nat .\n"+body+"\nendm")
}

func TestNormalForms(t *testing.T) {
	for _, c := range normalForms {
		t.Run(c.name, func(t *testing.T) {
			m := load(t, c.body)
			r := reduce.New(m.Module)
			for pair := range slices.Chunk(c.pairs, 2) {
				sort, want, _ := strings.Cut(pair[1], ": ")
				got, err := r.Reduce(t.Context(), m.Term(pair[0]))
				if err != nil || !term.Equal(got, m.Term(want)) || got.Sort().Name != sort {
					t.Errorf("%s gives %v, %v; want %s", pair[0], got, err, pair[1])
				}
			}
		})
	}
}

func TestShortcutsAgreeWithBuiltins(t *testing.T) {
	values := []int64{0, 1, 2, 7, 255, 256, -1, -7, 1 << 31, 1 << 32, math.MaxInt64, math.MinInt64, math.MinInt64 + 1}
	for name := range strings.FieldsSeq("_+_ _-_ _*_ _quo_ _rem_ sd min max _divides_ _<_ _<=_ _>_ _>=_") {
		m := moduletest.Load(t, fmt.Sprintf(`fmod M is protecting INT . op f : Int Int -> [Int] . op f : Int Int -> Bool .
			eq f(I:Int, J:Int) = %s(I:Int, J:Int) . endfm`, name))
		r, e := reduce.New(m.Module), m.Equations[slices.IndexFunc(m.Equations, func(e *term.Statement) bool { return !e.Predefined })]
		f := e.Right.Symbol()
		for _, i := range values {
			for _, j := range values {
				want := builtin.Quick(f, []*term.Term{m.Int(i), m.Int(j)})
				if want == nil {
					want = term.App(f, m.Int(i), m.Int(j))
				}
				if got, err := r.Reduce(t.Context(), term.App(e.Left.Symbol(), m.Int(i), m.Int(j))); err != nil || !term.Equal(got, want) {
					t.Errorf("%s(%d, %d) gives %v, %v; want %v", name, i, j, got, err, want)
				}
			}
		}
	}
}

const endless = `
	sort S . subsort Nat < S . op _;_ : S S -> S [assoc] . op _#_ : S S -> S [assoc comm] .
	ops spin dive ask : Nat -> Nat . ops double halves : S -> Nat .
	eq [spin] : spin(N) = spin(s N) .
	eq [dive] : dive(N) = s dive(N) .
	ceq [ask] : ask(N) = 0 if ask(N) = 1 .
	eq [double] : double(X:S) = double(X:S ; X:S) .
	ceq halves(X:S # Y:S) = 0 if X:S = Y:S .`

func TestLimitsNameTheEquation(t *testing.T) {
	m := load(t, endless)
	for name, unit := range map[string]string{"spin": "rewrites", "dive": "nested calls", "ask": "nested calls", "double": "MB of memory"} {
		r := reduce.New(m.Module)
		r.Limits = reduce.Limits{Rewrites: 200_000, Depth: 40_000, Memory: 128 << 20}
		_, err := r.Reduce(t.Context(), m.Term(name+"(0)"))
		if limit, ok := errors.AsType[*reduce.LimitError](err); !ok || limit.Unit != unit || !strings.Contains(err.Error(), "at work: ["+name+"]") {
			t.Errorf("%s(0) ends with %v; want the limit on %s", name, err, unit)
		}
		if got, err := r.Reduce(t.Context(), m.Term("1 + 1")); err != nil || got.String() != "2" {
			t.Errorf("after that, 1 + 1 gives %v, %v", got, err)
		}
	}
}

func TestInterrupt(t *testing.T) {
	m, many := load(t, endless), "0"
	for n := range 60 {
		many += fmt.Sprint(" # ", n+1)
	}
	for _, text := range []string{"spin(0)", "halves(" + many + ")"} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := reduce.New(m.Module).Reduce(ctx, m.Term(text)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ends with %v", text, err)
		}
		cancel()
	}
}

func TestSolveMayReduceInItsCallback(t *testing.T) {
	m := load(t, "sort S . subsort Nat < S . op _#_ : S S -> S [assoc comm] . vars X Y : S .")
	r, given := reduce.New(m.Module), term.Subst{{Var: m.Term("X"), Value: m.Term("1 # (1 + 1) # 3 # 3")}}
	var got []string
	err := r.Solve(t.Context(), m.Condition(`I # Y := X /\ I > 1`), given, func(s term.Subst) bool {
		square, err := r.Reduce(t.Context(), s.Apply(m.Term("I * I")))
		got = append(got, fmt.Sprint(square, err))
		return true
	})
	if want := []string{"4 <nil>", "9 <nil>"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
