package command

import (
	"regexp"
	"strings"
)

// A grammar gives the forms of each sort. <Sort> is a hole, and a form without one is a leaf.
type grammar map[string][]string

var hole = regexp.MustCompile(`<[A-Z]\w+>`)

// dataForms leaves out the float functions that libraries round differently, such as sin.
var dataForms = grammar{
	"Bool": {
		"true", "false", "not <Bool>", "<Bool> and <Bool>", "<Bool> or <Bool>", "<Bool> xor <Bool>", "<Bool> implies <Bool>",
		"<Rat> < <Rat>", "<Int> <= <Int>", "<Rat> > <Int>", "<Nat> >= <Nat>", "<Rat> divides <Rat>", "<Int> == <Nat>",
		"<Float> < <Float>", "<Float> >= <Float>", "<String> < <String>", "<String> >= <String>", "<Int> :: NzNat",
	},
	"Nat": {
		"0", "1", "2", "7", "64", "4294967296", "9223372036854775807", "18446744073709551616", "N:Nat",
		"s <Nat>", "<Nat> + <Nat>", "<Nat> * <Nat>", "sd(<Nat>, <Nat>)", "<Nat> quo <Nat>", "<Nat> rem <Nat>", "abs(<Int>)",
		"gcd(<Int>, <Int>)", "lcm(<Int>, <Int>)", "modExp(<Nat>, <Nat>, 97)", "length(<String>)", "ascii(<String>)",
		"if <Bool> then <Nat> else <Nat> fi", "find(<String>, <String>, <Small>)", "rfind(<String>, <String>, <Small>)",
	},
	"Small": {"0", "1", "2", "3", "10", "63", "65"},
	"Int": {
		"0", "-1", "3", "-12", "-9223372036854775808", "<Nat>", "- <Int>", "~ <Int>", "<Int> + <Int>", "<Int> - <Int>",
		"<Int> * <Int>", "<Int> quo <Int>", "<Int> rem <Int>", "<Int> ^ <Small>", "<Int> & <Int>", "<Int> | <Int>",
		"<Int> xor <Int>", "<Int> << <Small>", "<Int> >> <Small>", "min(<Int>, <Int>)", "max(<Int>, <Int>)",
		"floor(<Rat>)", "ceiling(<Rat>)", "trunc(<Rat>)", "<Rat> quo <Rat>",
	},
	"Rat": {
		"0", "4", "1/2", "-7/3", "22/7", "<Rat> / <Rat>", "<Rat> + <Rat>", "<Rat> - <Rat>", "<Rat> * <Rat>", "- <Rat>",
		"<Rat> rem <Rat>", "<Rat> ^ <Small>", "abs(<Rat>)", "frac(<Rat>)", "gcd(<Rat>, <Rat>)", "lcm(<Rat>, <Rat>)",
		"min(<Rat>, <Rat>)", "max(<Rat>, <Rat>)", "rat(<String>, <Small>)", "rat(<Float>)",
	},
	"Float": {
		"0.0", "1.0", "-2.5", "0.1", "1.0e300", "Infinity", "pi", "- <Float>", "<Float> + <Float>", "<Float> - <Float>",
		"<Float> * <Float>", "<Float> / <Float>", "<Float> rem <Float>", "abs(<Float>)", "floor(<Float>)",
		"ceiling(<Float>)", "sqrt(<Float>)", "min(<Float>, <Float>)", "max(<Float>, <Float>)", "float(<Rat>)", "float(<String>)",
	},
	"String": {
		`""`, `"a"`, `"10"`, `"-1/2"`, `"abab"`, `"1.5e3"`, `"Two words"`, `"(a,\tb)"`, "<String> + <String>",
		"substr(<String>, <Small>, <Small>)", "upperCase(<String>)", "lowerCase(<String>)", "char(<Small>)",
		"string(<Rat>, <Small>)", "string(<Float>)", "string(qid(<String>))",
	},
	"DecFloat": {"decFloat(<Float>, <Small>)"},
}

var containerForms = grammar{
	"Nat": {
		"0", "1", "2", "3", "size(<List>)", "head(<List>)", "last(<List>)", "| <Set> |", "<Map>[<Nat>]",
	},
	"Bool": {
		"true", "<Nat> in <Set>", "occurs(<Nat>, <List>)", "<Set> subset <Set>", "<Set> psubset <Set>", "$hasMapping(<Map>, <Nat>)",
	},
	"List": {
		"nil", "2", "3 1 2 1", "0 4 0", "<List> <List>", "append(<List>, <List>)", "tail(<List>)", "front(<List>)", "reverse(<List>)",
		"sort(<List>)", "merge(<List>, <List>)", "filter(<List>, <Set>)", "filterOut(<List>, <Set>)", "makeList(<Set>)",
	},
	"Set": {
		"(empty).Set{Nat<}", "1", "0, 2", "3, 1, 2, 1", "insert(<Nat>, <Set>)", "delete(<Nat>, <Set>)", "union(<Set>, <Set>)",
		"intersection(<Set>, <Set>)", `<Set> \ <Set>`, "makeSet(<List>)",
	},
	"Map": {
		"(empty).Map{Nat,Nat}", "1 |-> 2", "0 |-> 1 ; 2 |-> 2 ; 3 |-> 0", "<Map> ; <Map>", "insert(<Nat>, <Nat>, <Map>)",
	},
}

var nestedForms = grammar{
	"Nat":  {"0", "1", "2", "| <Set> |"},
	"Bool": {"true", "<Nat> in <Set>", "<Set> in <Set>", "<Set> subset <Set>", "<Set> psubset <Set>"},
	"Set": {
		"{}", "{1}", "{0, 2}", "{1, {}, {2}}", "2^ {0, 1}", "2^ {{}, 1, 2}", "{<Set>, <Nat>}", "insert(<Set>, <Set>)", "delete(<Nat>, <Set>)",
		"union(<Set>, <Set>)", "intersection(<Set>, <Set>)", `<Set> \ <Set>`,
	},
}

// expression returns a random term of that sort, in full parentheses.
func (d dice) expression(forms grammar, sort string, depth int) string {
	form := d.pick(forms[sort]...)
	for depth <= 0 && hole.MatchString(form) {
		form = d.pick(forms[sort]...)
	}
	return "(" + hole.ReplaceAllStringFunc(form, func(name string) string {
		return d.expression(forms, strings.Trim(name, "<>"), depth-1)
	}) + ")"
}

// reductions returns a module of those imports, and commands that reduce terms of those sorts in it.
func (d dice) reductions(imports string, forms grammar, sorts ...string) string {
	text := "fmod DATA is protecting " + imports + " . endfm\n"
	for range 40 {
		text += "reduce " + d.expression(forms, d.pick(sorts...), 1+d.IntN(3)) + " .\n"
	}
	return text
}
