package soak

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A writer writes one random specification. Its styles decide which operators there are.
type writer struct {
	*rand.Rand
	strings.Builder
	axioms string              // of the constructor _;_
	bare   bool                // a state is a Bag, with nothing around it
	forms  map[string][]string // by sort, with $Sort for each argument
	known  map[string][]string // the variables that the statement has bound, by sort
	closed bool                // the statement may bring in no more variables
	free   []string            // those of the statement that no match binds

	slip    string              // the mistake that it makes, if any
	before  string              // modules and views that come first
	imports string              // of the block
	values  map[string][]string // by sort: further values, which the oracle tries first
	oracle  strings.Builder     // the statements that run the system and test its claims in Maude
}

// prefixes name the variables of each sort.
var prefixes = map[string]string{
	"Bool": "Q", "Nat": "N", "Int": "I", "Mode": "M", "Hot": "H", "Proc": "P", "Good": "G", "Bag": "B", "Full": "F", "Store": "S",
}

// wider gives the sort whose terms a variable may stand among.
var wider = map[string]string{"Nat": "Int", "Hot": "Mode", "Good": "Proc", "Proc": "Bag", "Full": "Bag"}

const maxVariables = 4 // of one sort in a statement

func (w *writer) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, "  "+format+" .\n", args...) }

func (w *writer) add(sort string, forms ...string) { w.forms[sort] = append(w.forms[sort], forms...) }

// stress adds forms that are picked far more often than others.
func (w *writer) stress(sort string, forms ...string) { w.add(sort, slices.Repeat(forms, 6)...) }

// begin starts a statement in which the named variables are bound.
func (w *writer) begin(closed bool, sortsAndNames ...string) {
	w.known, w.closed, w.free = map[string][]string{}, closed, nil
	for pair := range slices.Chunk(sortsAndNames, 2) {
		w.bind(pair[0], pair[1])
	}
}

func (w *writer) bind(sort, name string) string {
	for ; sort != ""; sort = wider[sort] {
		w.known[sort] = append(w.known[sort], name)
	}
	return name
}

// variable returns a variable of the sort, which is usually a new one.
func (w *writer) variable(sort string) string {
	for i := 1; i <= maxVariables; i++ {
		if name := fmt.Sprint(prefixes[sort], i); !slices.Contains(w.known[sort], name) {
			if i > 1 && w.oneIn(6) {
				return fmt.Sprint(prefixes[sort], i-1)
			}
			return w.bind(sort, name)
		}
	}
	return prefixes[sort] + "1"
}

// anyValue returns a variable that, unless it is bound already, stands for each value of the sort.
func (w *writer) anyValue(sort string) string {
	known := len(w.known[sort])
	name := w.variable(sort)
	if len(w.known[sort]) > known {
		w.free = append(w.free, name)
	}
	return name
}

var repeated = regexp.MustCompile(`#[A-Z][a-z]+`)

// instance fills a form with terms. Each #Sort in it is the same term.
func (w *writer) instance(form string, term func(sort string) string) string {
	chosen := map[string]string{}
	form = repeated.ReplaceAllStringFunc(form, func(hole string) string {
		if chosen[hole] == "" {
			chosen[hole] = term(hole[1:])
		}
		return chosen[hole]
	})
	return "(" + fill(form, term) + ")"
}

// fill replaces each $Sort in a form.
func fill(form string, part func(sort string) string) string {
	pieces := strings.Split(form, "$")
	for i, piece := range pieces[1:] {
		end := strings.IndexAny(piece+" ", " ,)]")
		pieces[i+1] = part(piece[:end]) + piece[end:]
	}
	return strings.Join(pieces, "")
}

// term returns a term that may call functions.
func (w *writer) term(sort string, depth int) string {
	known := w.known[sort]
	switch {
	case !w.closed && w.oneIn(2+2*len(known)):
		return w.anyValue(sort)
	case len(known) > 0 && (depth <= 0 && !w.oneIn(4) || w.oneIn(3)):
		return w.pick(known...)
	case depth <= 0 || w.oneIn(8):
		return w.constant(sort)
	}
	return w.instance(w.pick(w.forms[sort]...), func(sort string) string { return w.term(sort, depth-1-w.IntN(2)) })
}

func (w *writer) constant(sort string) string {
	switch sort {
	case "Bool":
		return w.pick("true", "false")
	case "Nat":
		return w.pick("0", "0", "1", "1", "2", "3")
	case "Int":
		return w.pick("0", "1", "-1", "2", "-3")
	case "Mode":
		return w.pick("a", "b", "c")
	case "Store":
		return "void"
	case "Bag":
		if w.oneIn(2) {
			return "none"
		}
	}
	return "p(" + w.constant("Mode") + ", " + w.constant("Nat") + ")"
}

// pattern returns a term of constructors and variables.
func (w *writer) pattern(sort string) string {
	narrower := map[string]string{"Mode": "Hot", "Proc": "Good", "Bag": "Full", "Int": "Nat"}[sort]
	switch {
	case narrower != "" && w.oneIn(8):
		return w.variable(narrower)
	case sort == "Bag" && !w.oneIn(4):
		return "(" + fill(w.pick("$Proc ; $Rest", "$Proc ; $Rest", "$Proc ; $Rest", "$Rest ; $Proc", "$Proc ; ($Proc ; $Rest)",
			"$Rest ; ($Proc ; $Rest)", "$Proc ; $Proc", "$Rest ; $Rest", "$Proc", "none"), w.pattern) + ")"
	case sort == "Rest":
		return w.variable("Bag")
	case sort == "Proc" && !w.oneIn(5):
		return fill("p($Mode, $Nat)", w.pattern)
	case sort == "Nat" && w.oneIn(8):
		return "s " + w.variable(sort)
	case sort == "Mode" && w.oneIn(2), sort != "Store" && w.oneIn(8):
		return w.constant(sort)
	}
	return w.variable(sort)
}

// condition returns a Maude condition, whose matches may bind further variables.
func (w *writer) condition(depth int) string {
	sort := w.pick("Nat", "Nat", "Mode", "Bag", "Proc")
	var fragment string
	switch w.IntN(10) {
	case 0, 1:
		fragment = w.term(sort, depth) + " = " + w.term(sort, depth-1)
	case 2:
		subject := w.term(sort, depth)
		fragment = w.pattern(sort) + " := " + subject
	default:
		fragment = w.instance(w.pick(w.forms["Bool"]...), func(sort string) string { return w.term(sort, depth-1) })
	}
	if w.oneIn(4) {
		return fragment + " /\\ " + w.condition(depth-1)
	}
	return fragment
}
