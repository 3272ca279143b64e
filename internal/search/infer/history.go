package infer

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

const (
	maxObservations = 12 // of a case, among which to choose
	maxNames        = 3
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
		if len(v.module.Constructors(state.Sort())) < minCalls {
			continue
		}
		histories := task.Explorer.Histories(ctx, state.Sort())
		if histories == nil {
			continue
		}
		sample, _ := histories.Sample(ctx, 600) // out of time, it refutes no guess
		breaks := func(c *model.Claim) bool {
			at, _ := sample.Find(ctx, explore.AboutStates(c, state))
			return at >= 0
		}
		if breaks(task.Claim) {
			break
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
		for set := uint(1); set < 1<<len(facts) && h.ctx.Err() == nil; set++ {
			if bits.OnesCount(set) != size {
				continue
			}
			var chosen []*logic.Formula
			for i, fact := range facts {
				if set>>i&1 == 1 {
					chosen = append(chosen, fact)
				}
			}
			if g := h.unbroken(chosen); g != nil {
				return cmp.Or(h.positive(chosen), h.ordered(chosen), g)
			}
		}
	}
	return nil
}

// positive returns "A(I) implies B(I)" in place of "A(I) and B(J) imply I = J", if that seems true.
// It says that there is such a J too, which is often what makes it inductive.
func (h *historian) positive(facts []*logic.Formula) *guess {
	i := slices.IndexFunc(facts, func(f *logic.Formula) bool { return f.Negated && f.Left.IsVar() && f.Right.IsVar() })
	if i < 0 {
		return nil
	}
	merged := slices.Delete(slices.Clone(facts), i, i+1)
	for j, f := range merged {
		merged[j] = f.Map(term.Subst{{Var: facts[i].Left, Value: facts[i].Right}}.Apply)
		if term.Equal(merged[j].Left, merged[j].Right) || slices.ContainsFunc(merged[:j], merged[j].Same) {
			return nil // it says that the names are unique, and nothing of one name
		}
	}
	for j, f := range merged {
		implication := slices.Clone(merged)
		implication[j] = f.Not()
		if g := h.unbroken(implication); g != nil && !h.barred[g.key()] {
			return g
		}
	}
	return nil
}

// ordered returns the guess with an order in place of an equality of numbers, if that seems true.
// Else the next guess would be the same with a number one larger.
func (h *historian) ordered(facts []*logic.Formula) *guess {
	for i, f := range facts {
		if !f.Is(logic.FormEqual) || f.Sum == nil {
			continue
		}
		for _, order := range []*logic.Formula{logic.AtMost(f.Left, f.Right), logic.AtMost(f.Right, f.Left)} {
			if g := h.unbroken(slices.Replace(slices.Clone(facts), i, i+1, order)); g != nil {
				return g
			}
		}
	}
	return nil
}

// unbroken returns the guess that some facts do not hold together, if it is new and no short history breaks it.
func (h *historian) unbroken(facts []*logic.Formula) *guess {
	g := h.denial(facts)
	if g == nil || h.barred[g.key()] {
		return nil
	}
	if h.barred[g.key()] = h.breaks(g.claim); h.barred[g.key()] {
		return nil
	}
	return g
}

// denial returns the guess that some facts do not hold together, or nil if they are not about one history and a few names.
func (h *historian) denial(facts []*logic.Formula) *guess {
	var vars []*term.Term
	for _, f := range facts {
		vars = f.Right.AppendVars(f.Left.AppendVars(vars))
	}
	states := slices.DeleteFunc(slices.Clone(vars), func(x *term.Term) bool { return x.Sort() != h.state.Sort() })
	if len(states) != 1 || len(vars) > 1+maxNames {
		return nil
	}
	w := h.prover.Wording(h.vars)
	w.Name(states[0], h.state.Name())
	g := &guess{claim: &model.Claim{Kind: model.Equation, Never: true}, cost: len(facts)}
	for _, f := range facts {
		switch concludes := g.claim.Never && f.Form == logic.FormEqual; {
		case concludes && !f.Negated && f.Right.Is(term.False):
			g.claim.Then, g.claim.Never = w.Condition(logic.Equal(f.Left, h.module.Bool(true))), false
		case concludes && f.Negated:
			g.claim.Then, g.claim.Never = w.Condition(f.Not()), false
		default:
			g.claim.Given = append(g.claim.Given, w.Condition(f)...)
		}
		g.literals = append(g.literals, newLiteral(f.Map(w.Term), 0))
	}
	return g
}
