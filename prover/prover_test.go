package prover_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"reprove/prover"
)

const source = `mod M is protecting RAT . sort S . ops a b c d : -> S [ctor] . op p : -> Rat . var N : Nat .
  rl [go]: a => b [metadata "weight: p"] . rl [stay]: a => a . rl [leak]: c => d . endm
proof P of M is init a .
  never [open]: d . prove open by induction .
  never [false]: b .
  never [found]: d .
  eq [twice]: N + N = N .
endp
proof CHANCE of M is init a . param p ~= { 1 : 1, 3 : 1/2 } .
  probability [likely] >= 2/3 after 1: b .
endp
proof TRUST of M is init a . never [trusted]: c . assume trusted . endp`

func check(t *testing.T, text string, options prover.Options) (*prover.Report, map[string]*prover.Verdict) {
	options.ReadFile = func(string) ([]byte, error) { return []byte(text), nil }
	report, err := prover.Check(t.Context(), []string{"p.proof"}, options)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]*prover.Verdict{}
	for _, v := range report.Verdicts {
		verdicts[v.Claim.Name] = v
	}
	return report, verdicts
}

func want(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

// completesProof reports whether the open claim of the source is inductive together with a lemma, pasted as it is.
func completesProof(t *testing.T, lemma *prover.Claim) bool {
	pasted := fmt.Sprintf("%s prove %s open by induction .", lemma.Text, lemma.Name)
	_, verdicts := check(t, strings.Replace(source, "prove open by induction .", pasted, 1), prover.Options{})
	return verdicts["open"] != nil && verdicts["open"].Status == prover.Proved
}

func TestVerdictsCarryTheirEvidence(t *testing.T) {
	report, verdicts := check(t, source, prover.Options{Survey: true, PreferLemmas: true})
	want(t, "false <nil>", report.Holds(), report.Diagnostics.Err())

	v := verdicts["open"]
	want(t, "open P p.proof:4:3 never [open]: d .", v.Status, v.Block.Name, v.Claim.Pos, v.Claim.Text)
	want(t, "leak 2 c d", v.CTI.Rule.Label, v.CTI.Rule.Pos.Line, v.CTI.Before, v.CTI.After)
	want(t, "1 leak true", len(v.OpenRules), v.OpenRules[0].Label, completesProof(t, v.Suggestion))

	v = verdicts["false"]
	want(t, "refuted true a go b", v.Status, v.Trace[0].Rule == nil, v.Trace[0].State,
		v.Trace[1].Rule.Label, v.Trace[1].State)
	want(t, "the forbidden pattern matches", v.Failure)
	want(t, "true", v.Block == verdicts["open"].Block)

	v = verdicts["found"]
	want(t, "proved true true", v.Status, v.Inferred[0].Pos.IsZero(), completesProof(t, v.Inferred[0]))
	want(t, "[{N 1}]", verdicts["twice"].Witness)

	v = verdicts["likely"]
	want(t, "refuted p = 1", v.Status, v.Params)
	want(t, "&{[{p 1}] 1/1 1/2 [] true} &{[{p 3}] 1/2 3/4 [] false}", v.Chance.Figures[0], v.Chance.Figures[1])
}

func TestStagesAreData(t *testing.T) {
	report, err := prover.Check(t.Context(), []string{"../examples/population/majority.json"}, prover.Options{})
	if err != nil {
		t.Fatal(err)
	}
	graph := report.Verdicts[0].Stages[0]
	want(t, "true ranking [1] [cancel]", *graph.Consensus, graph.Stages[0].Step, graph.Stages[0].Next,
		graph.Stages[1].Dead)
}

func TestOptionsReachTheCheck(t *testing.T) {
	var settled, total atomic.Int32
	options := prover.Options{
		Only:     func(b *prover.Block, c *prover.Claim) bool { return b.Name == "TRUST" && c.Name == "trusted" },
		Settled:  func(v prover.Verdict) { settled.Add(1) },
		Progress: func(p prover.Progress) { total.Store(int32(p.Total)) },
	}
	report, verdicts := check(t, source, options)
	want(t, "1 assumed false", len(verdicts), verdicts["trusted"].Status, report.Holds())
	want(t, "1 6", settled.Load(), total.Load())

	options.AllowAssumed = true
	report, _ = check(t, source, options)
	want(t, "true", report.Holds())

	want(t, "<nil> 2/2", options.Shard.Set("2/2"), &options.Shard)
	report, _ = check(t, source, options)
	want(t, "0", len(report.Verdicts))
}

func TestFaultsAreInTheReport(t *testing.T) {
	report, _ := check(t, strings.Replace(source, "prove open", "prove opem", 1), prover.Options{Certify: true})
	faults, ok := errors.AsType[prover.Diagnostics](report.Diagnostics.Err())
	if !ok || report.Certificate.Write(t.TempDir()) == nil {
		t.Fatal("there is no error, or there is a certificate")
	}
	want(t, "p.proof:4:27: no claim opem in proof P | did you mean open?", faults[0], "|", faults[0].Hint)
}

func TestCheckEndsWithItsContextWhateverItWaitsFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stuck := func(string) ([]byte, error) {
		cancel()
		<-t.Context().Done()
		return nil, errors.ErrUnsupported
	}
	_, err := prover.Check(ctx, []string{"p.proof"}, prover.Options{ReadFile: stuck})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

// The rest of the program may change under its users only as long as none of its types shows here.
func TestNoInternalTypeShows(t *testing.T) {
	var seen []reflect.Type
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		if slices.Contains(seen, typ) {
			return
		}
		seen = append(seen, typ)
		if path := typ.PkgPath(); path != "" && path != "reprove/prover" {
			if strings.HasPrefix(path, "reprove") {
				t.Errorf("%v is part of the API", typ)
			}
			return
		}
		var parts []reflect.Type
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice:
			parts = append(parts, typ.Elem())
		case reflect.Map:
			parts = append(parts, typ.Key(), typ.Elem())
		case reflect.Func:
			parts = slices.AppendSeq(slices.Collect(typ.Ins()), typ.Outs())
		case reflect.Struct:
			for field := range typ.Fields() {
				parts = append(parts, field.Type)
			}
		}
		for method := range typ.Methods() {
			parts = append(parts, method.Type)
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(reflect.TypeOf(prover.Check))
	visit(reflect.TypeOf(prover.Verify))
	if !slices.Contains(seen, reflect.TypeFor[prover.Outcome]()) {
		t.Error("the walk did not get to the bottom")
	}
}
