package shell

import (
	"io"
	"strings"
	"testing"
)

func TestCompletions(t *testing.T) {
	sh := New(io.Discard, io.Discard)
	if err := sh.Run(t.Context(), "load ../../../examples/qlock.proof"); err != nil || sh.Failed {
		t.Fatal("the example does not load")
	}
	for line, want := range map[string]string{
		"un":                        "|undo",
		"load ../../../examples/ql": "load |../../../examples/qlock.maude ../../../examples/qlock.proof",
		"open mu":                   "open |mutex",
		"using first un":            "using first |unique",
		"together ":                 "together |with",
		"in rule ":                  "in rule |enter join leave",
		"in rule join use f":        "in rule join use |first",
		"step le":                   "step |leave",
		"red in QL":                 "red in |QLOCK",
		"red not(fre":               "red not(|fresh?",
		"never [x]: [Q | < I, c":    "never [x]: [Q | < I, |count critical",
		"cases L":                   "cases |L L'",
	} {
		if head, words := sh.Completions(line); head+"|"+strings.Join(words, " ") != want {
			t.Errorf("%q gives %q and %q, want %q", line, head, words, want)
		}
	}
}

func TestIsUnfinished(t *testing.T) {
	for input, want := range map[string]bool{
		"": false, "--- a comment": false, "open mutex": false, "proof P of M is": false, "endp": false,
		"red 1 +": true, "red 1 +\n2 .": false, "red 1 + 2\n": false, "red 1 . --- why": false,
		"never [n]: a": true, "mod M is\nsort S .\n": true, "mod M is sort S . endm": false,
	} {
		if IsUnfinished(input) != want {
			t.Errorf("IsUnfinished(%q) is %v", input, !want)
		}
	}
}
