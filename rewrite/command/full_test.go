package command

import (
	"strings"
	"testing"
)

// The expected results are those of Full Maude 3.2.1, which completes each object by itself.
func TestFullMaudeCompletesMore(t *testing.T) {
	const module = `load full-maude
		(omod STAFF is protecting NAT . subsort Nat < Oid .
		  class Worker | age : Nat, pay : Nat . class Boss . class Retired | since : Nat . subclass Boss < Worker .
		  msgs retire raise : Oid -> Msg . var O : Oid . var N : Nat .
		  rl retire(O) < O : Worker | age : N > => < O : Retired | since : N > .
		  rl raise(O) < O : Worker | pay : N > => < O : Worker | pay : s N > .
		endom)
		select FULL-MAUDE .
		loop init .
	`
	for command, want := range map[string]string{
		"(rew retire(1) < 1 : Boss | age : 60, pay : 5 > .)":                           "Object: < 1 : Retired | since : 60 >\n",
		"(rew raise(1) < 1 : Boss | age : 60, pay : 5 > .)":                            "Object: < 1 : Boss | age : 60, pay : 6 >\n",
		"(rew raise(1) < 1 : Boss | pay : 5 > .)":                                      "Configuration: raise(1) < 1 : Boss | pay : 5 >\n",
		"(search [1] < 1 : Boss | age : 60, pay : 5 > =>* < 1 : Worker | pay : N > .)": "states: 1\nN --> 5\n",
		"search [1] < 1 : Boss | age : 60, pay : 5 > =>* < 1 : Worker | pay : N > .":   "No solution.\nstates: 1\n",
	} {
		if got := run(t, module+command); !strings.HasPrefix(got, "===") || !strings.HasSuffix(got, want) {
			t.Errorf("%s gives\n%s", command, got)
		}
	}
}

func TestFullMaudeHasTuplesAndExpressionsInCommands(t *testing.T) {
	for text, want := range map[string]string{
		"(red in POWER[3]{Nat} : p2 (4, 5, 6) .)":                                "NzNat: 5\n",
		"(select TUPLE[2]{Nat, Qid} * (op p2_ to name) .) (red name((1, 'a)) .)": "Qid: 'a\n",
		`(oth CELL is class Cell | contents : Bool . endoth)
		 (omod LAMP is op o : -> Oid . class Lamp | lit : Bool . endom)
		 (view Lamp from CELL to LAMP is class Cell to Lamp . attr Cell . contents to lit . endv)
		 (omod SET-CELL{X :: CELL} is rl < O:Oid : X$Cell | contents : false > => < O:Oid : X$Cell | contents : true > . endom)
		 (rew in SET-CELL{Lamp} : < o : Lamp | lit : false > .)`: "Object: < o : Lamp | lit : true >\n",
	} {
		if got := run(t, text); !strings.HasPrefix(got, "===") || !strings.HasSuffix(got, want) {
			t.Errorf("%s gives\n%s", text, got)
		}
	}
}
