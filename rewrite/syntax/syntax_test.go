package syntax

import (
	"fmt"
	"strings"
	"testing"

	"reprove/rewrite/token"
)

// Faults are tested with those of package module, in its testdata.

func describe(item Item) string {
	switch item := item.(type) {
	case *Command:
		return fmt.Sprintf("%s %v %s: %s", item.Name, item.Bounds, item.Module.Text, token.Join(item.Body))
	case *Load:
		return fmt.Sprintf("load %q %v", item.Path, item.Once)
	case *Proof:
		return token.Join(item.Tokens)
	case *Module:
		return item.Keyword + " " + item.Name.Text
	case *View:
		return "view " + item.Name.Text
	}
	return item.(*Fault).Err.Error()
}

func TestItems(t *testing.T) {
	for src, want := range map[string]string{
		"red a . b .\nred in M : c.":                 "reduce [-1 -1] : a . b | reduce [-1 -1] M: c",
		"red (a .\n b) .":                            "reduce [-1 -1] : (a . b)",
		"search [1, 10] in M : a =>* b .":            "search [1 10] M: a =>* b",
		"search [, 3] [1] =>! b .":                   "search [-1 3] : [1] =>! b",
		"search [1, 2] =>* b .":                      "search [-1 -1] : [1, 2] =>* b",
		"rew [3] .\nfrew [3] a .":                    "rewrite [-1 -1] : [3] | frewrite [3 -1] : a",
		"set trace on. select M . q":                 "set [-1 -1] : trace on | select [-1 -1] : M | quit [-1 -1] : ",
		"load a(1).maude --- why\r\nsload \"b c\"\n": `load "a(1).maude" false | load "b c" true`,
		`in a\ b`:                       `load "a b" false`,
		"proof P of M is init a . endp": "proof P of M is init a . endp",
		"obj O is jbo view V from T to M is endv eof junk": "obj O | view V",
	} {
		var got []string
		for _, item := range Parse("f", []byte(src)) {
			got = append(got, describe(item))
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%q\n got %s\nwant %s", src, got, want)
		}
	}
}

func decls(t *testing.T, body string) []Decl {
	t.Helper()
	decls, faults := Parse("f", []byte("mod M is "+body+" endm"))[0].(*Module).Decls()
	if faults != nil {
		t.Fatalf("%q: %v", body, faults)
	}
	return decls
}

func TestStatements(t *testing.T) {
	for src, want := range map[string]string{
		"eq a . b = c . eq d = e.":                    "[] a . b = c | [] d = e",
		"eq (a . eq) = b .":                           "[] (a . eq) = b",
		"rl [go]: [a] => [b] .":                       "[go] [a] => [b]",
		"eq a = b [label l owise].":                   "[l] a = b",
		"eq a = m[label] .":                           "[] a = m[label]",
		`eq a = b [print "x" X metadata "y"] .`:       "[] a = b",
		"mb [a] : S . mb [l] : [a] : S .":             "[] [a] : S | [l] [a] : S",
		"cmb [a] : S if b : T . cq [l] : a = b if c.": "[] [a] : S if b : T | [l] a = b if c",
	} {
		var got []string
		for _, d := range decls(t, src) {
			got = append(got, "["+d.Statement.Label+"] "+token.Join(d.Statement.Body))
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%q\n got %s\nwant %s", src, got, want)
		}
	}
}

func TestOperatorNames(t *testing.T) {
	for src, want := range map[string]string{
		"op < _ , _ >":          "<_,_>",
		"op two words":          "two words",
		"op (_:_)":              "_:_",
		"op (_) + (_)":          "(_)+(_)",
		"op `[_`]":              "[_]",
		"op .":                  ".",
		"ops a _+_ (_,_) (b c)": "a | _+_ | _,_ | b c",
	} {
		var got []string
		for _, name := range decls(t, src+" : -> S .")[0].Op.Names() {
			got = append(got, name.Text)
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%q: got %s, want %s", src, got, want)
		}
	}
}

func TestAttributes(t *testing.T) {
	op := decls(t, `op f : Map{K, Set{V}} [A,B] ~> C [left id: g([], 1) frozen (2) prec 0 gather (e &) metadata "a\"b"] .`)[0].Op
	a := op.Attributes
	got := fmt.Sprintln(op.Rank.Args[0].Sort.Text, len(op.Rank.Args[1].Kind), op.Rank.Partial,
		token.Join(a.LeftID.Tokens), a.FrozenAt, *a.Prec, a.Gather, a.Metadata)
	if want := "Map{K,Set{V}} 2 true g([], 1) [2] 0 [e &] a\"b\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestRenamings(t *testing.T) {
	sum := decls(t, "pr (A + B{V{W}}) * (op _,_ : S S -> S to _[_] [prec 3], op f to _,_, label a to b) + C .")[0].Import
	mappings := sum.Summands[0].Suffixes[0].Renaming.Mappings
	got := fmt.Sprintln(len(sum.Summands), sum.Summands[0].Inner.Summands[1].Suffixes[0].Arguments[0],
		OpName(mappings[0].Op.To.Tokens).Text, *mappings[0].Op.Prec, OpName(mappings[1].Op.To.Tokens).Text, mappings[2].Label.To.Text)
	if want := "2 V{W} _[_] 3 _,_ b\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}
