package cafe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reprove/rewrite/cafe"
	"reprove/rewrite/syntax"
)

func describe(source string) string {
	var parts []string
	for _, item := range cafe.Parse("x.cafe", []byte(source)) {
		switch item := item.(type) {
		case *syntax.Module:
			parts = append(parts, fmt.Sprintf("%s %s:%d", item.Keyword, item.Name.Text, item.Name.Pos.Line))
			for _, fault := range item.Cafe.Faults {
				parts = append(parts, fault.Error())
			}
		case *syntax.View:
			parts = append(parts, "view "+item.Name.Text)
		case *syntax.Load:
			parts = append(parts, "load "+item.Path)
		case *syntax.Score:
			parts = append(parts, "score "+item.Module)
		case *syntax.Fault:
			parts = append(parts, item.Err.Error())
		}
	}
	return strings.Join(parts, "; ")
}

func TestItems(t *testing.T) {
	for source, want := range map[string]string{
		"mod! A { [S] }\nmodule* B { }\nmake C (A + B)":                   "mod! A:1; mod* B:2; mod C:3",
		"-- mod! A {\n** x\n--> y\n#| mod! B {\n} |#\n***(\n)\nmod C {}":  "mod C:8",
		"\"a comment,\nmod! A { }\"\nmod! B { }":                          "mod! B:3",
		"view V from TRIV to A * {sort S -> T} { sort Elt -> T }":         "view V",
		"in a\nload b.cafe c.cafe . -- d\nrequire e f\neof\nload g":       "load a; load b.cafe; load c.cafe; load f",
		"open A .\n op close : -> S .\n -- close\nclose\nmod B {}":        "score A; mod B:5",
		"open A\n red x . close\nopen B\nmod! C {}":                       "score A; score B; mod! C:4",
		"select A .\n:goal {\n eq f = g .\n}\n:apply(si)\nred in B : x .": "score A; score B",
		"ipsgopen A .\n generate p(S:Sys) .\nclose\nset-output x .":       "score A",

		"mod! A { [S]\nmod! B { }":               "x.cafe:1:1: this mod! has no closing brace; mod! B:2",
		"mod! { }":                               "x.cafe:1:6: unexpected {: expected the module's name",
		"lisp (print 1)":                         "x.cafe:1:1: lisp is not supported: Lisp is out of scope",
		"#| never":                               "x.cafe:1:1: this comment is never closed",
		"mod A { op f: S -> S }":                 "mod A:1; x.cafe:1:12: f: is read as one word",
		"mod A { op f : S->S }":                  "mod A:1; x.cafe:1:16: S->S is read as one word",
		"mod A { op f : -> S {cnstr} }":          "mod A:1; x.cafe:1:22: unknown attribute cnstr",
		"mod A { op f : -> S [constr] }":         "mod A:1; x.cafe:1:22: constr is an attribute, and no sort",
		"mod A { op _**_ : S S -> S }":           "mod A:1; x.cafe:1:12: in a term, _**_ would start a comment",
		"mod A { eq a = b\n eq b = c . }":        "mod A:1; x.cafe:1:17: missing period at the end of this eq",
		"mod A { eq a = (b .\n eq b = c . }":     "mod A:1; x.cafe:1:16: this parenthesis is never closed",
		"mod A { eq a = b =(*,*)=>* c . }":       "mod A:1; x.cafe:1:24: =(*,*)=>* is not supported: search predicates are out of scope",
		"mod A { trans a => b .\n op a : -> S }": "mod A:1; x.cafe:1:9: trans is not supported: a transition is an operator into the state sort",
		"view V from T to A { op _=_ -> _~_ }":   "x.cafe:1:25: _=_ is equality, so it cannot be mapped to another operator",
	} {
		if got := describe(source); got != want {
			t.Errorf("%q\n got: %s\nwant: %s", source, got, want)
		}
	}
}

func TestAModFileIsMaudeUnlessItOpensAsCafeOBJ(t *testing.T) {
	for source, want := range map[string]bool{
		"mod! A { }": true, "-- x\nmod A { [S] }": true, "in b\nopen A\nclose": true, "mod A(X :: TRIV) { }": true,
		"mod A is endm": false, "mod A{X :: TRIV} is endm": false, "fmod A is endfm": false, "load b\n": false, "": false,
	} {
		if cafe.Is("x.mod", []byte(source)) != want {
			t.Errorf("%q: want %v", source, want)
		}
	}
}

func TestCalls(t *testing.T) {
	score := cafe.Parse("x.cafe", []byte(`open A .
  eq no(init) = true .
  red one(init,i) and two(init) . -- red never(init) .
  red step(s) implies step(try(s)) .
  generate three(S:Sys) induction on S:Sys .
  :goal { eq [a :nonexec] : four(S:Sys) = true . eq five(S:Sys) = true . }
  :apply(si)
close`))[0].(*syntax.Score)
	var names []string
	for call := range cafe.Calls(score, []string{"init"}) {
		names = append(names, call.Name.Text)
	}
	if want := []string{"one", "two", "three", "four", "five"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

func BenchmarkSkippingScores(b *testing.B) {
	score := "--> true\nopen A .\n\top s : -> Sys .\n\teq pc(s,p) = cs .\n\tred inv(s,p) implies inv(try(s,p),p) .\nclose\n\n"
	source := []byte(strings.Repeat(score, 40_000))
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		cafe.Parse("x.cafe", source)
	}
}
