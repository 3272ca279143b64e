package finite_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"reprove/internal/check/finite"
	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

func load(t *testing.T, module, statements string) (*model.System, *model.Claim) {
	t.Helper()
	source := fmt.Sprintf("mod M is %s endm proof P of M is %s endp", module, statements)
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	return blocks[0].System, blocks[0].Claims[0]
}

const grid = `protecting NAT . sort S . op <_,_> : Nat Nat -> S [ctor] . vars X Y N : Nat .
	crl [right]: < X, Y > => < s X, Y > if X < 99 .
	crl [up]: < X, Y > => < X, s Y > if Y < 99 . `

func TestVisits(t *testing.T) {
	for _, test := range []struct{ rule, statements, want string }{
		{"", "init < 0, 0 > . never [n]: < X, Y > if X + Y > 198 .", "10000 states"},
		{"", "init < 0, 0 > . never [n]: < X, Y > if X + Y > 197 .", "198 steps"},
		{"", "init < N, 99 > if N < 200 . never [n]: < X, 0 > .", "200 states"},
		{"", "init < N, 99 > . never [n]: < X, 0 > .", "not finite"},
		{"", "op k : -> Nat . init < k, 99 > if k < 2 . invariant [n]: < X, Y > |= X >= k .", "199 states"},
		{"", "init < 99, 99 > . invariant [n]: < X, Y > |= forall N : N * N >= N .", "not finite"},
		{"crl < X, Y > => < N, Y > if N < 3 [nonexec] .", "init < 99, 99 > . never [n]: < X, 0 > .", "100 states"},
		{"crl < X, Y > => < N, Y > if N > 3 [nonexec] .", "init < 99, 99 > . never [n]: < X, 0 > .", "not finite"},
		{"rl < X, 99 > => < s X, 99 > .", "init < 99, 99 > . never [n]: < X, 0 > .", "unfinished"},
	} {
		sys, claim := load(t, grid+test.rule, test.statements)
		trace, proof, err := finite.NewGraph(sys).NewVisit(claim).Extend(t.Context(), 20_000)
		got := "unfinished"
		switch {
		case errors.Is(err, finite.ErrNotFinite):
			got = "not finite"
		case err != nil:
			got = err.Error()
		case proof.Proves(sys, claim):
			got = fmt.Sprint(proof.States(), " states")
		case trace != nil:
			got = fmt.Sprint(len(trace)-1, " steps")
		}
		if got != test.want {
			t.Errorf("%s %s: got %s, want %s", test.rule, test.statements, got, test.want)
		}
	}
}

// A lamp blinks for ever, and a job can finish only while it is on. A clock can always tick.
const lamp = `sorts Part S . subsort Part < S . ops on off waiting done : -> Part [ctor] .
	op none : -> S [ctor] . op __ : S S -> S [ctor assoc comm id: none] . var R : S .
	rl [light]: off => on .  rl [dim]: on => off .  rl [finish]: on waiting => on done .
	rl [tick]: waiting => waiting .`

func served(t *testing.T, fairness string) (*model.System, *model.Claim) {
	return load(t, lamp, "init off waiting . "+fairness+" leadsto [served]: waiting R ~> done R .")
}

func TestFairness(t *testing.T) {
	for fairness, holds := range map[string]bool{
		"":                                    false,
		"fair light dim finish .":             false,
		"strongly fair finish .":              false,
		"fair light . strongly fair finish .": true,
	} {
		sys, claim := served(t, fairness)
		if _, err := finite.Prove(t.Context(), sys, claim); (err == nil) != holds {
			t.Errorf("%q gives %v", fairness, err)
		}
	}
}

func TestForgedLassosAreRefused(t *testing.T) {
	sys, claim := served(t, "fair light dim finish .")
	runs, err := finite.AllRuns(t.Context(), sys, claim)
	if err != nil {
		t.Fatal(err)
	}
	found, _, err := runs.Extend(t.Context(), 100)
	if err != nil || found == nil {
		t.Fatal(found, err)
	}
	rule := func(label string) *term.Statement {
		return sys.Rules[slices.IndexFunc(sys.Rules, func(r *term.Statement) bool { return r.Label == label })]
	}
	first := found.Trace[0]
	tick := model.Step{Rule: rule("tick"), State: first.State}
	strong := *claim
	strong.Fairness = []model.Fairness{{Label: "finish", Strong: true}}
	for name, test := range map[string]struct {
		claim *model.Claim
		lasso model.Lasso
	}{
		"true":            {claim, *found},
		"strongly unfair": {&strong, *found},
		"weakly unfair":   {claim, model.Lasso{Trace: model.Trace{first, tick}}},
		"no deadlock":     {claim, model.Lasso{Trace: model.Trace{first}}},
		"no loop":         {claim, model.Lasso{Trace: found.Trace[:2]}},
		"no step":         {claim, model.Lasso{Trace: model.Trace{first, {Rule: rule("light"), State: first.State}}}},
	} {
		err := finite.Confirm(t.Context(), ground.New(sys), test.claim, &test.lasso)
		if (err == nil) != (name == "true") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCallsMustHaveOneResult(t *testing.T) {
	const table = `protecting NAT . sorts Row Rows S . subsort Row < Rows . op _to_ : Nat Nat -> Row [ctor prec 20] .
		op none : -> Rows [ctor] . op __ : Rows Rows -> Rows [ctor assoc comm id: none] .
		op <_|_> : Nat Rows -> S [ctor] . op at : Nat Rows ~> Nat . vars K V : Nat . var R : Rows .
		eq at(K, K to V R) = V .
		rl < K | R > => < at(K, R) | R > .`
	for rows, unambiguous := range map[string]bool{
		"0 to 1 1 to 0":               true,
		"0 to 1 1 to 0 2 to 0 2 to 1": true,
		"0 to 1 1 to 0 1 to 1":        false,
	} {
		sys, claim := load(t, table, "init < 0 | "+rows+" > . never [n]: < 2 | R > .")
		at := sys.Rules[0].Right.Arg(0).Symbol()
		if err := finite.CheckCalls(t.Context(), sys, claim, []*term.Symbol{at}); (err == nil) != unambiguous {
			t.Errorf("%s: %v", rows, err)
		}
	}
}
