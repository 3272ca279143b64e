package script_test

import (
	"strings"
	"testing"

	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

const lamps = `omod LAMPS is protecting NAT . subsort Nat < Oid .
  class Lamp | lit : Bool, watts : Nat . class Spot . subclass Spot < Lamp .
  var O : Oid . var C : Configuration . var A : AttributeSet . var L : Lamp .
  rl < O : Lamp | > => < O : Lamp | lit : true > .
endom
proof P of LAMPS is init < 1 : Spot | lit : false, watts : 9 > . endp`

func TestClaimsOnObjectsAreWrittenAsTheyReadBack(t *testing.T) {
	blocks, faults := script.Load("p", from(map[string]string{"p": lamps}))
	if len(blocks) != 1 {
		t.Fatal(faults)
	}
	scope := script.NewScope(blocks[0])
	for typed, want := range map[string]string{
		"never [n]: < O : Lamp | lit : true > C .":                  "never [n]: < O : Lamp | lit : true > C .",
		"never [n]: < O : L | lit : true, A > C .":                  "never [n]: < O : Lamp | lit : true > C .",
		"never [n]: < O : L | A > C if L =/= Spot /\\ A =/= none .": "never [n]: < O : L | A > C if L =/= Spot /\\ A =/= none .",
		"never [n]: < O : Lamp | lit : true > C [dnt] .":            "never [n]: < O : Lamp | lit : true > C [dnt] .",
		"never [n]: C if count(< _ : Spot | lit : true >, C) = 2 .": "never [n]: C if count(< _ : Spot | lit : true >, C) = 2 .",
		"never [n]: C if count(< _ : Lamp | _ >, C) = 2 [dnt] .":    "never [n]: C if count(< _ : Lamp | _ >, C) = 2 [dnt] .",
	} {
		c, err := scope.Claim(typed)
		if err != nil {
			t.Fatal(err)
		}
		c.Text = ""
		if got := unqualified.Replace(scope.Statement(c)); got != want {
			t.Errorf("%s is written %s", typed, got)
		}
	}
	const want = "< O : Lamp | none >"
	if got := unqualified.Replace(term.Printer{Bare: true}.Term(blocks[0].Rules[0].Left)); got != want {
		t.Errorf("the rule's object is shown as %s", got)
	}
}

var unqualified = strings.NewReplacer("(none).AttributeSet", "none")
