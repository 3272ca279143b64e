package reduce

import (
	"context"
	"slices"

	"reprove/rewrite/term"
)

// Rewrite reduces t and applies rules to it, outermost first, until none applies or it has made
// bound steps. A negative bound is none. The rules of one operator take turns, also from one call
// to the next, so a call on the result carries on where this one stopped.
func (s *Stepper) Rewrite(ctx context.Context, t *term.Term, bound int) (result *term.Term, err error) {
	err = s.r.guard(ctx, func() {
		for t = s.r.normalize(t); bound != 0; bound-- {
			next := s.stepOnce(position{term: t, parent: -1}, firstStep)
			if next == nil {
				break
			}
			t = next
		}
		result = t
	})
	return result, err
}

// FairRewrite is Rewrite in passes over the term, innermost first, in which each position makes up to gas steps.
// One step of a configuration delivers all the messages that it can.
func (s *Stepper) FairRewrite(ctx context.Context, t *term.Term, bound, gas int) (result *term.Term, err error) {
	err = s.r.guard(ctx, func() {
		t = s.r.normalize(t)
		for before := bound + 1; bound != 0 && bound != before; {
			before = bound
			t = s.pass(position{term: t, parent: -1}, &bound, gas)
		}
		result = t
	})
	return result, err
}

// pass rewrites below a position and then at it, and counts its steps off the bound.
func (s *Stepper) pass(p position, bound *int, gas int) *term.Term {
	if s.r.stackIsFull() {
		return onFreshStack(s.r, func() *term.Term { return s.pass(p, bound, gas) })
	}
	at := p
	if operands := s.operands(p.term); len(operands) > 0 && !s.options.TopOnly {
		var images []*term.Term // once one has changed
		op := s.r.operator(p.term.Symbol())
		s.r.push()
		for i, operand := range operands {
			if *bound == 0 || op.symbol.IsFrozen(i) {
				continue
			}
			if image := s.pass(position{term: operand, parent: -1, lazy: p.lazy | op.laziness(i)}, bound, gas); image != operand {
				if images == nil {
					images = slices.Clone(operands)
				}
				images[i] = image
			}
		}
		if s.r.pop(); images != nil {
			at.term = s.rebuilt(p, p.term.WithOperands(images...))
		}
	}
	for left := gas; left > 0 && *bound != 0 && s.hasRules(at.term, plain); left-- {
		next := s.fairStep(at)
		if next == nil {
			break
		}
		at.term = next
		*bound--
	}
	return at.term
}

// stepOnce returns the result of the first step, or nil if there is none.
func (s *Stepper) stepOnce(p position, wanted reach) (next *term.Term) {
	s.visit(p, plain, wanted, func(step Step) bool {
		next = step.State
		return false
	})
	return next
}
