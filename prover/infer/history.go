package infer

import (
	"context"
	"math/bits"
	"slices"

	"reprove/prover/kernel"
	"reprove/prover/logic"
	"reprove/prover/model"
	"reprove/prover/tactic"
	"reprove/rewrite/term"
)

const (
	maxObservations = 12 // of a case, among which to choose
	maxChosen       = 4
	historyGuesses  = 40
	minCalls        = 3 // with fewer constructors, a sort is a list or a number
)

// proveOfHistories looks for the lemmas of an equation about an observational specification, in
// which a state is a history and induction over runs is structural induction on it.
func proveOfHistories(ctx context.Context, task Task) (Result, error) {
	v := newVocabulary(task.Prover, task.Block)
	var result Result
	for _, state := range slices.Concat(task.Claim.Given, task.Claim.Then).AppendVars(nil) {
		breaks := task.Explorer.Histories(ctx, state)
		if breaks == nil || len(v.module.Constructors(state.Sort())) < minCalls {
			continue
		}
		r, err := newRun(ctx, task, kernel.Structural, state)
		if err != nil {
			break // plain induction has said why
		}
		if err := r.search(historyGuesses, (&historian{v, r, state, breaks}).strengthen); err != nil {
			return Result{}, err
		}
		if result = r.result(); result.Theorem != nil {
			break
		}
	}
	v.christen(result.Lemmas(task.Claim), task)
	return result, nil
}

// A historian guesses that some observations of a history never go together.
type historian struct {
	*vocabulary
	*run
	state  *term.Term
	breaks func(*model.Claim) bool
}

func (h *historian) strengthen(c *kernel.Conjecture, leaf *tactic.Leaf) bool {
	if g := h.guess(leaf); g != nil {
		h.add(g)
		return true
	}
	if c != h.goal {
		h.drop(c)
	}
	return c != h.goal
}

// guess returns the fewest facts of a case that no short history meets.
func (h *historian) guess(leaf *tactic.Leaf) *guess {
	facts := slices.DeleteFunc(leaf.Facts(), func(f *logic.Formula) bool {
		return f.Form != logic.FormEqual && f.Form != logic.FormAtMost
	})
	facts = facts[:min(len(facts), maxObservations)]
	for size := 1; size <= maxChosen; size++ {
		for chosen := uint(1); chosen < 1<<len(facts) && h.ctx.Err() == nil; chosen++ {
			if bits.OnesCount(chosen) != size {
				continue
			}
			g := h.denial(facts, chosen)
			if g == nil || h.barred[g.key()] {
				continue
			}
			if !h.breaks(g.claim) {
				println(len(facts), g.claim.Given.String(), "=>", g.claim.Then.String())
				return g
			}
			h.barred[g.key()] = true
		}
	}
	return nil
}

// denial returns the guess that some facts do not hold together, or nil if they are not about one history.
func (h *historian) denial(facts []*logic.Formula, chosen uint) *guess {
	g := &guess{claim: &model.Claim{Kind: model.Equation, Never: true}, cost: bits.OnesCount(chosen)}
	var vars []*term.Term
	for i, fact := range facts {
		if chosen>>i&1 == 1 {
			g.literals, vars = append(g.literals, newLiteral(fact, 0)), fact.Right.AppendVars(fact.Left.AppendVars(vars))
		}
	}
	states := slices.DeleteFunc(vars, func(x *term.Term) bool { return x.Sort() != h.state.Sort() })
	if len(states) != 1 {
		return nil
	}
	w := h.prover.Wording(h.vars)
	w.Name(states[0], h.state.Name())
	for i, l := range slices.Backward(g.literals) {
		f := l.formula
		switch denies := g.claim.Never && f.Form == logic.FormEqual; {
		case denies && f.Negated:
			g.claim.Then, g.claim.Never = w.Condition(f.Not()), false
		case denies && f.Right.Is(term.False):
			g.claim.Then, g.claim.Never = w.Condition(logic.Equal(f.Left, h.module.Bool(true))), false
		default:
			g.claim.Given = append(w.Condition(f), g.claim.Given...)
		}
		g.literals[i].key = w.Term(f.Left).Hash()*31 + w.Term(f.Right).Hash() + uint64(f.Form)<<1 + map[bool]uint64{true: 1}[f.Negated]
	}
	return g
}
