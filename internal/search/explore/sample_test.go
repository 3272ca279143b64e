package explore_test

import (
	"fmt"
	"slices"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

func TestSampleGrowsAndReplays(t *testing.T) {
	block := load(t, cases+"bugs/paxos-bug.proof")[0]
	few := must(explore.New(block.System, block.Claims).Sample(t.Context(), 100))
	many := must(explore.New(block.System, block.Claims).Sample(t.Context(), 3000))
	if len(many.States) != 3000 || fmt.Sprint(few.States) != fmt.Sprint(many.States[:100]) {
		t.Fatalf("the sample of %d states does not go on from that of %d", len(many.States), len(few.States))
	}
	err := many.Extend(t.Context(), must(many.Trace(t.Context(), 2999)), 200)
	if err != nil || len(many.States) < 3100 {
		t.Fatalf("extended, it has %d states; %v", len(many.States), err)
	}
	world, fired := ground.New(block.System), map[*term.Statement]bool{}
	for i := 0; i < len(many.States); i += 7 {
		trace := must(many.Trace(t.Context(), i))
		if last, err := world.Replay(t.Context(), trace); err != nil || !term.Equal(last, many.States[i]) {
			t.Fatalf("the trace to %v ends in %v; %v", many.States[i], last, err)
		}
		for _, step := range trace {
			fired[step.Rule] = true
		}
	}
	if i := slices.IndexFunc(block.Rules, func(rule *term.Statement) bool { return !fired[rule] }); i >= 0 {
		t.Errorf("no trace takes %s", block.Rules[i].Label)
	}
}

func TestFollowGoesOnFromARun(t *testing.T) {
	block := load(t, cases+"bugs/mcs-bug.proof")[0]
	e, mutex := explore.New(block.System, block.Claims), claim(block, "mutex")
	whole := must(e.Refute(t.Context(), mutex, explore.Short)).Trace
	last := len(whole) - 1
	for i, step := range []model.Step{whole[0], whole[last]} {
		if trace := must(e.AsInitial(t.Context(), step.State)); (trace != nil) != (i == 0) {
			t.Errorf("%v has the trace %v", step.State, trace)
		}
	}
	for _, rule := range block.Rules {
		found := must(e.Follow(t.Context(), mutex, []model.Trace{whole[:last]}, []*term.Statement{rule}, explore.Quick))
		if (found != nil) != (rule == whole[last].Rule) {
			t.Errorf("%s gives %v", rule.Label, found)
		}
	}
}

func TestHistoriesDifferInMoreThanNames(t *testing.T) {
	block := load(t, "testdata/histories.proof")[0]
	two := claim(block, "false-two")
	history := two.Given[0].Left.Arg(0)
	histories := explore.New(block.System, block.Claims).Histories(t.Context(), history.Sort())
	// Two processes can be in 13 states, up to their names, and three in 29.
	sample := must(histories.Sample(t.Context(), 60))
	if must(sample.Find(t.Context(), explore.AboutStates(two, history))) < 0 {
		t.Errorf("none of %v breaks the claim", sample.States)
	}
}
