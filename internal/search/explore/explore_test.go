package explore_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

const cases = "../../../testdata/cases/"

func load(t *testing.T, path string) []*model.Block {
	t.Helper()
	blocks, faults := script.Load(path, nil)
	if err := faults.Err(); err != nil {
		t.Fatal(err)
	}
	return blocks
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func claim(block *model.Block, name string) *model.Claim {
	return block.Claims[slices.IndexFunc(block.Claims, func(c *model.Claim) bool { return c.Name == name })]
}

func rule(block *model.Block, label string) *term.Statement {
	return block.Rules[slices.IndexFunc(block.Rules, func(r *term.Statement) bool { return r.Label == label })]
}

// TestClaims does with each claim in testdata what its name says.
func TestClaims(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.proof")) {
		for _, block := range load(t, path) {
			e := explore.New(block.System, block.Claims)
			for _, c := range block.Claims {
				t.Run(block.Name+"/"+c.Name, func(t *testing.T) { checkClaim(t, e, block, c) })
			}
		}
	}
}

func checkClaim(t *testing.T, e *explore.Explorer, block *model.Block, c *model.Claim) {
	kind, detail, _ := strings.Cut(c.Name, "-")
	if c.Kind == model.Reachable {
		trace := must(e.Reach(t.Context(), c, explore.Short))
		_, err := theorem.New(block, block.System).Reached(t.Context(), c, trace)
		if (err == nil) != (kind == "reached") {
			t.Errorf("the trace %v gives: %v", trace, err)
		}
		return
	}
	effort := explore.Short
	if kind == "deep" || c.Name == "true-deep" {
		effort = explore.Deep
	}
	found := must(e.Refute(t.Context(), c, effort))
	switch {
	case (found == nil) != (kind == "true"):
		t.Errorf("the search gives %v", found)
	case kind == "short" && len(found.Trace)-1 != must(strconv.Atoi(detail)):
		t.Errorf("the trace has %d steps: %v", len(found.Trace)-1, found.Trace)
	}
}

func TestAnswersDoNotDependOnOtherCallers(t *testing.T) {
	block := load(t, cases+"chains/qlock-jump.proof")[0]
	traces := func(e *explore.Explorer) []string {
		found := make([]string, len(block.Claims))
		var callers sync.WaitGroup
		for i, c := range block.Claims {
			callers.Go(func() { found[i] = fmt.Sprint(must(e.Refute(t.Context(), c, explore.Short))) })
		}
		callers.Wait()
		for _, state := range must(e.Sample(t.Context(), 100)).States {
			found = append(found, state.String())
		}
		return found
	}
	used := explore.New(block.System, block.Claims)
	must(used.Sample(t.Context(), 3000))
	fresh, later := traces(explore.New(block.System, block.Claims)), traces(used)
	if !reflect.DeepEqual(fresh, later) {
		t.Errorf("a fresh explorer finds\n%v\nand a used one\n%v", fresh, later)
	}
}

func TestEmptyInit(t *testing.T) {
	block := load(t, cases+"sound/empty-init.proof")[0]
	if state := must(explore.New(block.System, nil).Initial(t.Context(), 0)); state != nil {
		t.Errorf("found %v", state)
	}
}

func TestUnseen(t *testing.T) {
	block := load(t, cases+"chains/voucher-vacuous.proof")[0]
	e := explore.New(block.System, block.Claims)
	for name, want := range map[string][]string{
		"consistent-holder": {"[X1:Vouchers | X2:Provider | < X3:Holder : holding > X4:Parties | X5:Msgs]"},
		"unanimous":         nil,
		"never-holding":     nil,
	} {
		var got []string
		for _, never := range must(e.Unseen(t.Context(), claim(block, name))) {
			got = append(got, never.Pattern.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	var unfired []string
	for _, u := range must(e.Unfired(t.Context())) {
		unfired = append(unfired, u.Never.Name)
	}
	if want := []string{"hold", "issue"}; !slices.Equal(unfired, want) {
		t.Errorf("the unfired rules are %v, not %v", unfired, want)
	}
}

func TestConcretize(t *testing.T) {
	block := load(t, cases+"cloud/chain.proof")[0]
	e, push := explore.New(block.System, block.Claims), rule(block, "push")
	goal := explore.Case{Claim: claim(block, "goal"), Rule: push, State: push.Left, Cond: push.Cond}
	cti := must(e.Concretize(t.Context(), goal))
	if cti == nil {
		t.Fatal("the goal alone has no counterexample to induction")
	}
	world := ground.New(block.System)
	must(world.Take(t.Context(), cti.Before, model.Step{Rule: push, State: cti.After}))
	if must(world.Shows(t.Context(), goal.Claim, cti.Before, nil)) ||
		!must(world.Shows(t.Context(), goal.Claim, cti.After, nil)) {
		t.Errorf("the claim does not break between %v and %v", cti.Before, cti.After)
	}
	goal.Hypotheses = block.Claims
	if cti := must(e.Concretize(t.Context(), goal)); cti != nil {
		t.Errorf("an inductive chain has the counterexample %v", cti)
	}
}
