package peregrine

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/check/petri"
)

// Maude returns p as a Maude module, and a proof file that loads it from the named file.
func (p *Protocol) Maude(file string) (module, proof string) {
	w := writer{Protocol: p, odd: regexp.MustCompile(`[^A-Za-z0-9]+`), taken: map[string]bool{}}
	for word := range strings.FieldsSeq(reserved) {
		w.taken[word] = true
	}
	w.name = w.identifier(strings.ToUpper(p.Title), "PROTOCOL-")
	for _, state := range p.Places {
		w.states = append(w.states, w.identifier(state, "q"))
	}
	return w.module(), w.proof(file)
}

// reserved are the words that a state may not become, since they mean something else in the two files.
const reserved = `C Agent Pop Bool Nat NzNat Zero none true false not and or xor implies if then else fi s sd quo rem
	min max gcd lcm divides modExp count sum to is op ops sort sorts var vars eq ceq rl crl mb cmb mod endm
	proof endp id ctor owise label nonexec metadata print BOOL NAT INT RAT FLOAT STRING QID CONVERSION TRIV LIST SET MAP
	ARRAY CONFIGURATION TRUTH RANDOM COUNTER`

type writer struct {
	*Protocol
	odd    *regexp.Regexp
	taken  map[string]bool
	name   string
	states []string
}

// identifier returns a word that is not yet taken, and looks like text. One that would start with no letter gets the prefix.
func (w *writer) identifier(text, prefix string) string {
	base := strings.TrimSuffix(w.odd.ReplaceAllString(text, "-"), "-")
	if base == "" || !unicode.IsLetter(rune(base[0])) {
		base = prefix + base
	}
	word := base
	for n := 2; w.taken[word]; n++ {
		word = fmt.Sprintf("%s-%d", base, n)
	}
	w.taken[word] = true
	return word
}

func (w *writer) module() string {
	var b strings.Builder
	fmt.Fprintf(&b, "mod %s is\n  protecting NAT .\n  sorts Agent Pop .\n  subsort Agent < Pop .\n\n", w.name)
	for q, state := range w.states {
		fmt.Fprintf(&b, "  op %s : -> Agent [ctor] .", state)
		if state != w.Places[q] {
			fmt.Fprintf(&b, "  --- state %q", w.Places[q])
		}
		b.WriteString("\n")
	}
	b.WriteString("  op none : -> Pop [ctor] .\n  op __ : Pop Pop -> Pop [ctor assoc comm id: none] .\n\n")
	spelt := petri.Net{Places: w.states}
	for _, t := range w.Transitions {
		label := w.identifier(strings.ReplaceAll(t.Name, "->", " to "), "t")
		fmt.Fprintf(&b, "  rl [%s]: %s => %s .\n", label, spelt.Format(t.Pre), spelt.Format(t.Post))
	}
	return b.String() + "endm\n"
}

func (w *writer) proof(file string) string {
	input := []string{w.agents(w.initial, true) + " >= 2"}
	if slices.Contains(w.initial, false) {
		input = append(input, w.agents(w.initial, false)+" = 0")
	}
	if w.precondition.operator != "&&" || w.precondition.args != nil {
		input = append(input, w.condition(w.precondition))
	}
	if strings.ContainsAny(file, " \t") {
		file = `"` + file + `"`
	}
	var b strings.Builder
	fmt.Fprintf(&b, "load %s\n\nproof %s-COMPUTES of %[2]s is\n  var C : Pop .\n", file, w.name)
	for _, answer := range []bool{true, false} {
		predicate := w.condition(w.predicate)
		if !answer {
			predicate = "not (" + predicate + ")"
		}
		fmt.Fprintf(&b, "\n  stabilizes [says-%v]: C\n    |= %s\n    /\\ %s\n    ~> %s = 0 .\n",
			answer, strings.Join(input, "\n    /\\ "), predicate, w.agents(w.accepting, !answer))
	}
	return b.String() + "endp\n"
}

// agents spells the number of agents whose states are in the set, or are not.
func (w *writer) agents(set []bool, in bool) string {
	var summands []summand
	for q, member := range set {
		if member == in {
			summands = append(summands, summand{big.NewInt(1), q})
		}
	}
	return w.sum(summands)
}

func (w *writer) sum(summands []summand) string {
	parts := make([]string, len(summands))
	for i, s := range summands {
		parts[i] = s.factor.String()
		if s.state != noState {
			parts[i] = strings.TrimPrefix(fmt.Sprintf("%v * count(%s, C)", s.factor, w.states[s.state]), "1 * ")
		}
	}
	return cmp.Or(strings.Join(parts, " + "), "0")
}

func (w *writer) condition(c condition) string {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		args[i] = "(" + w.condition(arg) + ")"
	}
	a, b := w.sum(c.sides[0]), w.sum(c.sides[1])
	switch c.operator {
	case "||":
		return strings.Join(args, " or ")
	case "&&":
		return strings.Join(args, " and ")
	case "!":
		return "not " + args[0]
	case "!=":
		return a + " =/= " + b
	case "%=_":
		return fmt.Sprintf("(%s) rem %v == (%s) rem %[2]v", a, c.modulus, b)
	}
	return a + " " + c.operator + " " + b
}
