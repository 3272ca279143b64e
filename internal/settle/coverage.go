package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reprove/internal/check/finite"
	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// noteCoverage says of each claim that holds where "for every size" covers less than a reader may think.
func (b *blockCheck) noteCoverage(ctx context.Context, _ job) error {
	w := ground.New(b.instances[0].System)
	ofRuns := sync.OnceValue(func() string { return coverageOfRuns(ctx, w) })
	for _, claim := range b.holding() {
		switch v := b.outcomes[claim].verdict; {
		case speaksOfAllRuns(claim):
			v.Covers = ofRuns()
		case claim.Kind == model.Equation:
			v.Covers = fewNames(ctx, w, claim.Terms())
		}
	}
	return nil
}

func coverageOfRuns(ctx context.Context, w *ground.World) string {
	starts, err := finite.Starts(ctx, w)
	if err != nil {
		return fewNames(ctx, w, (&model.System{Rules: w.Rules}).Terms())
	}
	var states term.Table
	distinctStates := map[int]bool{}
	for _, first := range starts {
		distinctStates[states.Add(first.State)] = true
	}
	if len(distinctStates) == 1 {
		return "the runs from one initial state"
	}
	return fmt.Sprintf("the runs from %d initial states", len(distinctStates))
}

// fewNames describes the sorts of the terms' variables that are a list of names: constants that
// neither the terms nor their functions mention. It returns "" if there are none.
func fewNames(ctx context.Context, w *ground.World, terms []*term.Term) string {
	var vars []*term.Term
	for _, t := range terms {
		vars = t.AppendVars(vars)
	}
	var notes []string
	for _, sort := range distinct(sortsOf(vars), func(sort *term.Sort) *term.Sort { return sort }) {
		isName := func(f *term.Symbol) bool { return f.Arity() == 0 && f.Special == "" }
		constructors := w.Module.Constructors(sort)
		if slices.ContainsFunc(constructors, func(f *term.Symbol) bool { return !isName(f) }) {
			continue
		}
		values, _ := w.Few(ctx, sort) // after an error there are none
		if len(values) > 1 && !mentionsAny(w.Module, terms, values) {
			notes = append(notes, fmt.Sprintf("the %d values of the sort %s", len(values), sort))
		}
	}
	return strings.Join(notes, " and ")
}

func sortsOf(vars []*term.Term) (sorts []*term.Sort) {
	for _, v := range vars {
		sorts = append(sorts, v.Sort())
	}
	return sorts
}

func mentionsAny(m *term.Module, terms, constants []*term.Term) bool {
	for _, f := range model.Calls(m, terms...) {
		for _, eq := range m.EquationsOf(f) {
			if f.Special != "" {
				break
			}

			terms = eq.Cond.AppendTerms(append(slices.Clip(terms), eq.Left, eq.Right))
		}
	}
	return slices.ContainsFunc(terms, func(t *term.Term) bool { return slices.ContainsFunc(constants, t.Contains) })
}
