package builtin_test

import (
	"strings"
	"testing"

	"reprove/rewrite/builtin"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// The other built-ins are compared with Maude's by the tests of package command.

const jobs = `fmod JOBS is
  protecting NAT .
  sorts Tags Jobs .
  ops red blue plain : -> Tags .
  op _&_ : Tags Tags -> Tags [assoc comm id: plain] .
  op job : Tags Nat -> Jobs .
  op none : -> Jobs .
  op __ : Jobs Jobs -> Jobs [assoc comm id: none] .
endfm`

// declareTemplates adds what a proof block does, with ? for the wildcard and # for the summand.
func declareTemplates(sig *term.Signature) {
	nat, anyJobs := sig.Sort("Nat"), sig.Sort("Jobs").Kind.Top()
	declare := func(name string, special term.Special, result *term.Sort, args ...*term.Sort) {
		sig.Declare(name, term.Decl{Args: args, Result: result}, term.Attributes{Special: special})
	}
	declare("?", term.Wildcard, sig.Sort("Tags").Kind.Top())
	declare("?", term.Wildcard, nat.Kind.Top())
	declare("#", term.Summand, nat.Kind.Top())
	declare("count", term.Count, nat, anyJobs, anyJobs)
	declare("sum", term.Sum, nat, anyJobs, anyJobs)
}

func TestCountAndSum(t *testing.T) {
	loader := module.Loader{DB: module.NewDatabase()}
	for range loader.Text("jobs", []byte(jobs)) {
		continue
	}
	m, err := loader.DB.Extend("BLOCK", []string{"JOBS"}, nil, declareTemplates)
	if err != nil {
		t.Fatal(err)
	}
	const several = "job(red, 1) job(red, 1) job(red & blue, 5) job(plain, 0) job(blue, 1 quo 0)"
	for _, test := range []struct{ call, want string }{
		{"count(job(red, 1), ALL)", "2"},
		{"count(job(?, ?), ALL)", "5"},
		{"count(job(red, ?), ALL)", "2"},
		{"count(job(red & ?, ?), ALL)", "3"},
		{"count(job(?, s ?), ALL)", "3"},
		{"count(job(?, ?), none)", "0"},
		{"count(job(?, ?), job(red, 1))", "1"},
		{"sum(job(?, #), ALL)", "7"},
		{"sum(job(blue & ?, #), ALL)", "5"},
		{"sum(job(?, s #), ALL)", "4"},
		{"count(job(?, ?), J:Jobs)", "0"},
		{"count(job(?, ?), ALL job(T:Tags, 0))", "6"},
		{"count(job(T:Tags, ?), ALL job(T:Tags, 0))", "1"},
		{"count(job(T:Tags & ?, ?), ALL job(T:Tags & red, 0))", "1"},
	} {
		tokens, _ := token.Scan("call", []byte(strings.Replace(test.call, "ALL", several, 1)))
		call, err := mixfix.New(m.Signature).Term(tokens, nil, m.Special(term.Zero).Range)
		if err != nil {
			t.Fatal(err)
		}
		if got := builtin.Quick(call.Symbol(), call.Args()).String(); got != test.want {
			t.Errorf("%s = %s, want %s", test.call, got, test.want)
		}
	}
}
