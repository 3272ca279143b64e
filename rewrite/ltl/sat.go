package ltl

import (
	"context"
	"math/big"

	"reprove/internal/graph/lasso"
	"reprove/internal/graph/scc"
	"reprove/rewrite/term"
)

func satSolve(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
	fs, whole := read(args[0], false, f.Hooks)
	t := newTableau(ctx, fs, whole)
	steps := map[int][]step{}
	found, err := lasso.Problem{
		Always: &t.untils,
		Graph: func(state, i int) (_ int, err error) {
			if _, known := steps[state]; !known {
				steps[state], err = t.steps(state, nil)
			}
			if i >= len(steps[state]) {
				return scc.End, err
			}
			return steps[state][i].to, err
		},
		Marks: func(arc scc.Arc) (_, grants *big.Int) { return nil, steps[arc.From][arc.Index].grants },
	}.Find(0)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return f.Signature.Bool(false), nil
	}
	spell := func(arcs []scc.Arc) (times []*term.Term) {
		for _, arc := range arcs {
			times = append(times, t.literals(steps[arc.From][arc.Index].guard, f.Hooks))
		}
		return times
	}
	return lassoTerm(f.Hooks["model"], f.Hooks["_;_"], spell(found.Stem), spell(found.Loop)), nil
}

// literals returns a conjunction that meets a guard.
func (t *tableau) literals(g guard, hooks map[string]*term.Symbol) *term.Term {
	var all *term.Term
	for g != always {
		test := t.guards.tests[g]
		literal := t.atoms[test.atom]
		if g = test.yes; g == never || test.no == always {
			g, literal = test.no, term.App(hooks["~_"], literal)
		}
		if all != nil {
			literal = term.App(hooks[`_/\_`], all, literal)
		}
		all = literal
	}
	if all == nil {
		return term.App(hooks["True"])
	}
	return all
}
