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
