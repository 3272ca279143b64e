package command

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A dice writes random Maude text.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// axioms leaves out assoc with idem, which Maude ignores, and assoc with a one-sided identity,
// where Maude 3.2 misses matches.
var axioms = []string{
	"", "comm", "assoc", "assoc comm", "assoc id: e", "assoc comm id: e",
	"id: e", "left id: e", "right id: e", "comm id: e", "idem", "comm idem", "idem id: e", "comm idem id: e",
}

// randomModule returns a module with random axioms, sorts and statements, and commands on it.
// Its equations define only predicates and an otherwise case, so they are confluent whatever
// their patterns, and every answer is independent of the order in which things are tried.
func (d dice) randomModule() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("mod RANDOM-MODULE is")
	line("sorts Low Mid Side Top . subsorts Low < Mid < Top . subsort %s < Side < Top .", d.pick("Low", "Low", "Mid"))
	line("ops a b : -> Low . op c : -> Mid . op d : -> Side . op e : -> Top .")
	line("op u : Top -> %s [%s] .", d.pick("Top", "Side"), d.pick("ctor", "iter", "frozen"))
	line("op v : Mid -> Low .")
	for _, name := range []string{"f", "g"} {
		attributes := d.pick(axioms...)
		line("op %s : Top Top -> Top [ctor %s] .", name, attributes)
		if d.IntN(2) == 0 {
			line("op %s : %[2]s %[2]s -> %[2]s [ctor ditto] .", name, d.pick("Mid", "Side"))
		}
	}
	line("ops p q : Top -> Bool . var L : Low . var M : Mid . var S : Side . vars X Y Z : Top .")
	line("eq p(%s) = true . eq p(X) = false [owise] .", d.pattern())
	line("ceq q(X) = true if %s := X /\\ p(X) . eq q(X) = false [owise] .", strings.ReplaceAll(d.pattern(), "X", "Y"))
	if d.IntN(3) == 0 {
		line("mb u(%s) : Mid .", d.pattern())
	}
	for range 2 {
		left := d.pattern()
		right := d.term(1, append(variablesOf(left), "a", "c")...)
		if d.IntN(3) == 0 {
			line("crl %s => %s if %s(%s) .", left, right, d.pick("p", "not q"), left)
		} else {
			line("rl %s => %s .", left, right)
		}
	}
	line("endm")
	for range 4 {
		pattern := d.pattern()
		line("reduce %s .", d.ground(3))
		line("reduce %s(%s) .", d.pick("p", "q"), d.ground(2))
		line("match %s <=? %s .", pattern, d.instance(pattern))
		line("search [, %d] %s =>%s X .", 1+d.IntN(2), d.ground(2), d.pick("*", "+"))
	}
	return text.String()
}

func (d dice) term(depth int, leaves ...string) string {
	if depth == 0 || d.IntN(4) == 0 {
		return d.pick(leaves...)
	}
	return d.call(depth, leaves...)
}

func (d dice) call(depth int, leaves ...string) string {
	name := d.pick("f", "f", "f", "g", "g", "u", "u", "v")
	if name == "u" || name == "v" {
		return name + "(" + d.term(depth-1, leaves...) + ")"
	}
	return name + "(" + d.term(depth-1, leaves...) + ", " + d.term(depth-1, leaves...) + ")"
}

func (d dice) ground(depth int) string { return d.term(depth, "a", "a", "b", "c", "d", "e") }

func (d dice) pattern() string { return d.call(2, "a", "c", "L", "M", "S", "X", "X", "Y", "Z") }

// instance returns a term that pattern is likely to match.
func (d dice) instance(pattern string) string {
	return strings.NewReplacer("L", "b", "M", d.pick("a", "c"), "S", d.pick("a", "d"),
		"X", d.ground(1), "Y", d.ground(1), "Z", d.ground(1)).Replace(pattern)
}

func variablesOf(pattern string) []string {
	return strings.FieldsFunc(pattern, func(c rune) bool { return c < 'A' || c > 'Z' })
}

// overlappingModule returns a module that is not confluent, and commands whose answers show which
// equation, rule, position and argument is tried first. Many files rely on Maude's order.
func (d dice) overlappingModule() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("mod OVERLAPPING is protecting NAT . sort S . ops a b c : -> S . ops u v : S -> S . vars X Y : S .")
	line("op f : S S -> S . op g : S S -> S [%s] .", d.pick("ctor", "frozen (1)"))
	line("op first : S S -> Nat . op lazy : S S -> S [%s] . op wrap : S -> S .",
		d.pick("memo", "strat (0)", "strat (1 0)", "strat (0 1 2 0)", "strat (2 0 1 0)", "strat (1 2)"))
	line("eq wrap(X) = u(X) . eq lazy(a, X) = X . eq lazy(wrap(X), b) = c . eq lazy(X, u(Y)) = f(X, Y) .")
	for i := range 5 {
		line("eq first(%s, %s) = %d .", d.term(1, "a", "b", "X", "Y"), d.term(1, "a", "b", "X", "Y"), i)
		left := d.pick("a", "b", d.call(1, "a", "c", "X", "Y"))
		line("rl %s => %s .", left, d.term(1, append(variablesOf(left), "a", "b", "c")...))
	}
	line("endm")
	ground := func(depth int) string { return d.term(depth, "a", "b", "c") }
	for range 5 {
		line("reduce first(%s, %s) .", ground(1), ground(1))
		line("reduce %s .", strings.NewReplacer("f(", "lazy(", "v(", "wrap(").Replace(ground(3)))
		line("%s [%d] %s .", d.pick("rewrite", "frewrite"), 1+d.IntN(6), ground(3))
	}
	return text.String()
}
