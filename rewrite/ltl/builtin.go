package ltl

import (
	"context"
	"slices"

	"reprove/rewrite/builtin"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// Options say how modelCheck explores a module.
type Options struct {
	Steps     search.Options
	MaxStates int
}

// Builtin is a reduce.Reducer's Extension for modelCheck and satSolve.
func (o Options) Builtin(r *reduce.Reducer, f *term.Symbol) builtin.Func {
	switch f.Special {
	case term.SatSolve:
		return satSolve
	case term.ModelCheck:
		// The fork counts its rewrites state by state, as a search does.
		stepper := search.NewStepper(r.Fork(), r.Module().Rules, o.Steps)
		return func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
			return modelCheck(ctx, newSystem(ctx, stepper, o.MaxStates, f.Hooks["_|=_"]), f, args[0], args[1])
		}
	}
	return nil
}

// tighten returns the shortest stem and loop that spell the same infinite sequence.
func tighten(stem, loop []*term.Term) (_, _ []*term.Term) {
	for period := 1; period < len(loop); period++ {
		if len(loop)%period == 0 && slices.EqualFunc(loop[period:], loop[:len(loop)-period], term.Equal) {
			loop = loop[:period]
		}
	}
	all, start := slices.Concat(stem, loop), len(stem)
	for start > 0 && term.Equal(all[start-1], all[start-1+len(loop)]) {
		start--
	}
	return all[:start], all[start : start+len(loop)]
}

// lassoTerm returns a result with a stem and a loop, which are lists under join.
func lassoTerm(result, join *term.Symbol, stem, loop []*term.Term) *term.Term {
	stem, loop = tighten(stem, loop)
	return term.App(result, term.App(join, stem...), term.App(join, loop...))
}
