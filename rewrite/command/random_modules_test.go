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
