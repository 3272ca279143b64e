package command

import (
	"fmt"
	"regexp"
	"strings"
)

// treeModule returns random functions on free terms, which make enough of them to fill the nursery many times.
// Their equations overlap, ask the same questions in their conditions, and meet terms of a subsort
// or of no sort. The equations that match a call agree on a key that only one of them accepts, so
// their order is no matter. The first argument is fuel, which falls at each call.
func (d dice) treeModule() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line(`fmod TREES is protecting NAT . sorts Leaf Tree Bag Fuel . subsorts Leaf < Tree < Bag .
		ops a b : -> Leaf . op u : Tree -> Tree . op u : Leaf -> Leaf . op p : Tree Tree -> Tree .
		op w : Tree Leaf Tree -> Tree . op bag : Bag Bag -> Bag [assoc comm] . op pick : Bag -> Tree .
		op z : -> Fuel . op n : Fuel -> Fuel . op churn : Nat Tree Tree -> Tree . var U : Fuel .
		ops f g : Fuel Tree Tree -> Tree . op key : Nat [Tree] -> Nat . op cut : Nat [Tree] -> Tree .
		op run : Nat Nat Tree -> Nat . op tree : Nat Nat -> Tree .
		vars F N : Nat . vars X Y Z V : Tree . var L : Leaf . vars A B C : [Tree] .
		eq key(s N, b) = 1 . eq key(s N, u(A)) = 1 + key(N, A) . eq key(s N, p(A, B)) = key(N, A) + 2 * key(N, B) .
		eq key(s N, w(A, B, C)) = 3 + key(N, A) + key(N, B) + 4 * key(N, C) . eq key(N, A) = 0 [owise] .
		eq cut(s N, u(A)) = u(cut(N, A)) . eq cut(s N, p(A, B)) = p(cut(N, B), cut(N, A)) .
		eq cut(s N, w(A, B, C)) = w(cut(N, C), b, cut(N, A)) . eq cut(s N, b) = b . eq cut(N, A) = a [owise] .
		eq pick(bag(X, X)) = u(X) . eq pick(A) = b [owise] .
		eq tree(0, N) = if N rem 2 == 0 then a else b fi .
		ceq tree(s F, N) = u(tree(F, N quo 3)) if N rem 3 = 0 .
		ceq tree(s F, N) = p(tree(F quo 2, N quo 3), tree(F, N quo 5)) if N rem 3 = 1 .
		ceq tree(s F, N) = w(tree(F, N quo 7), a, tree(0, N)) if N rem 3 = 2 .
		eq churn(0, X, Y) = X . eq churn(s N, X, Y) = churn(N, X, p(X, u(X))) .
		eq run(0, N, X) = N .
		ceq run(s F, N, X) = run(F, (31 * N + key(6, A)) rem 1000003, cut(3, A))
		  if A := p(f(n(n(n(z))), tree(3, N), X), g(n(n(z)), X, tree(2, N quo 11))) .`)
	for _, name := range []string{"f", "g"} {
		for residue := range 4 {
			first := d.pick("X", "X", "u(X)", "p(X, Z)", "p(u(X), Z)", "w(X, L, Z)", "p(X, X)", "p(L, X)")
			second := d.pick("Y", "Y", "Y", "u(Y)", "p(Y, a)")
			trees := treeWriter{d, treeVariables.FindAllString(first+" "+second, -1)}
			cond := fmt.Sprintf("key(2, p(%s, %s)) rem 4 %s %d", first, second, d.pick("=", "=="), residue)
			switch d.IntN(5) {
			case 0:
				cond = fmt.Sprintf("%s =/= %s /\\ %s", trees.term(1), trees.term(1), cond)
			case 1:
				cond = fmt.Sprintf("%s := %s /\\ %s", d.pick("V", "u(V)", "p(V, X)"), trees.term(2), cond)
				trees.known = append(trees.known, "V")
			case 2:
				cond = fmt.Sprintf("key(2, %s(U, X, Y)) < 7 /\\ %s", name, cond)
			case 3:
				cond = fmt.Sprintf("%s : %s /\\ %s", trees.term(1), d.pick("Leaf", "Tree"), cond)
			}
			line("ceq %s(n(U), %s, %s) = %s if %s .", name, first, second, trees.term(3), cond)
		}
		line("eq %s(U, A, B) = %s [owise] .", name, d.pick("p(B, A)", "w(A, a, u(B))", "w(B, A, B)"))
	}
	line("endfm")
	line("reduce cut(4, f(n(n(z)), p(a, w(a, p(a, b), b)), u(b))) .\nreduce run(300, 1, a) .")
	return text.String()
}

var treeVariables = regexp.MustCompile(`[A-Z]`)

type treeWriter struct {
	dice
	known []string
}

func (w treeWriter) term(depth int) string {
	if depth == 0 || w.IntN(6) == 0 {
		return w.pick(w.known...)
	}
	form := w.pick("u(#)", "p(#, #)", "p(#, u(b))", "w(#, b, #)", "cut(3, w(#, #, a))", "f(U, #, #)", "g(U, #, #)",
		"churn(if key(2, #) == 6 then 2500 else 0 fi, #, a)",
		"pick(bag(#, #))", "if key(1, #) == 0 then # else # fi")
	for strings.Contains(form, "#") {
		form = strings.Replace(form, "#", w.term(depth-1), 1)
	}
	return form
}
