package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/present/outline"
	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/diagnose"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

// How many choices are listed.
const (
	maxStarts = 6 // for each init
	maxSteps  = 50
)

// A walk is a run that the user makes by hand.
type walk struct {
	block    *model.Block
	explorer *explore.Explorer
	trace    model.Trace
	choices  []model.Step
}

// start goes by the proof block, or where Maude's current module is another, by that module's rules.
func (sh *Shell) start(ctx context.Context, text string) error {
	if sh.needBlock() == nil && sh.draft.block.Module.Loose {
		return refusal("a run takes Maude's rules, and this proof is of CafeOBJ", "`cafeobj` reduces its terms")
	}
	m, err := sh.Maude.Loader.DB.Get(sh.Maude.Current())
	if m == nil {
		return err
	}
	w := &walk{block: &model.Block{System: &model.System{Module: m, Rules: m.Rules}, Vars: m.Vars}}
	if sh.needBlock() == nil && sh.draft.block.Module.Name == m.Name {
		w.block = sh.draft.block
	}
	w.explorer = explore.New(w.block.Instances()[0].System, w.block.Claims)
	if text == "" && w.block.Inits == nil {
		return refusal("no proof block gives initial states", "write `start TERM`")
	}
	if text != "" {
		sh.input = text // for faults to quote
		state, err := script.NewScope(w.block).Term(text)
		if err == nil && !state.IsGround() {
			err = errors.New("a state has no variables")
		}
		if err == nil {
			state, err = w.explorer.Reducer.Reduce(ctx, state)
		}
		if err != nil {
			return err
		}
		w.trace = model.Trace{{State: state}}
	}
	sh.walk = w
	return sh.look(ctx)
}

// look prints the state, the claims that it breaks, and the ways on.
func (sh *Shell) look(ctx context.Context) (err error) {
	w := sh.walk
	if len(w.trace) == 0 {
		w.choices, err = w.starts(ctx)
		sh.printf("Some initial states:\n")
		sh.print.Choices(nil, w.choices)
		return err
	}
	state := w.trace[len(w.trace)-1].State
	var shown *diff.State
	for _, step := range w.trace {
		shown = shown.Next(step.State)
	}
	sh.printf("State %d: %s\n", len(w.trace)-1, shown)
	world := ground.New(w.explorer.System)
	for _, claim := range w.block.Claims {
		if claim.Kind == model.Safety {
			if failure := diagnose.State(ctx, world, claim, state, nil); failure != nil {
				sh.print.Breach(claim, shown, failure)
			}
		}
	}
	w.choices, err = w.explorer.Successors(ctx, maxSteps)(state)
	sh.print.Choices(shown, w.choices)
	if err == nil && w.choices == nil {
		sh.printf("No rule applies.\n")
	} else if len(w.choices) == maxSteps {
		sh.printf("Only the first %d steps are listed.\n", maxSteps)
	}
	return err
}

func (w *walk) starts(ctx context.Context) (starts []model.Step, err error) {
	for size := 1; size <= 3 && err == nil; size++ {
		var roots []model.Step
		roots, err = w.explorer.Roots(ctx, size, maxStarts)
		for i, root := range roots {
			isKnown := func(known model.Step) bool { return term.Equal(known.State, root.State) }
			hasRoom := (i < 2 || size == 3) && len(starts) < maxStarts*len(w.block.Inits)
			if hasRoom && !slices.ContainsFunc(starts, isKnown) {
				starts = append(starts, root)
			}
		}
	}
	return starts, err
}

func (sh *Shell) needWalk() error {
	if sh.walk == nil {
		return refusal("no run has been started", "`start TERM` starts one")
	}
	return nil
}

// step takes steps by number or by rule, one after the other.
func (sh *Shell) step(ctx context.Context, choices string) error {
	if err := sh.needWalk(); err != nil {
		return err
	}
	if choices == "" {
		return sh.look(ctx)
	}
	w := sh.walk
	for choice := range strings.FieldsSeq(choices) {
		i := slices.IndexFunc(w.choices, func(s model.Step) bool { return outline.RuleName(s.Rule) == choice })
		if number, err := strconv.Atoi(choice); err == nil {
			i = number - 1
		}
		if i < 0 || i >= len(w.choices) {
			return refusal(fmt.Sprintf("%s is not one of the steps from here", choice), "`step` lists them")
		}
		w.trace = append(w.trace, w.choices[i])
		if err := sh.look(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (sh *Shell) back(ctx context.Context, _ string) error {
	if err := sh.needWalk(); err != nil {
		return err
	}
	w := sh.walk
	if len(w.trace) == 0 || len(w.trace) == 1 && w.block.Inits == nil {
		return errors.New("the run is at its start")
	}
	w.trace = w.trace[:len(w.trace)-1]
	return sh.look(ctx)
}

func (sh *Shell) trace(context.Context, string) error {
	err := sh.needWalk()
	if err == nil {
		sh.print.Steps(sh.walk.trace)
	}
	return err
}
