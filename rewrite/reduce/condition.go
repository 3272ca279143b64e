package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// condition adds a step for each fragment.
func (b *builder) condition(cond term.Condition) {
	b.c.Indifferent = nil
	for _, fragment := range cond {
		switch fragment.Form {
		case term.Equals:
			b.chooseValues(fragment.Left, fragment.Right)
			left, right := b.value(fragment.Left), b.value(fragment.Right)
			b.test(left, func(t *term.Term, fr *match.Frame) bool { return term.Equal(t, fr.Terms[right]) })
		case term.HasSort:
			b.chooseValues(fragment.Left)
			b.test(b.value(fragment.Left), func(t *term.Term, _ *match.Frame) bool { return t.Sort().Leq(fragment.Sort) })
		case term.Matches:
			b.match(fragment.Left, b.evaluated(fragment.Right))
		case term.Rewrites:
			b.match(fragment.Right, b.reached(b.evaluated(fragment.Left)))
		}
	}
}

// test adds a step that runs the code so far, and goes on if the value in a slot passes.
func (b *builder) test(slot int, passes func(*term.Term, *match.Frame) bool) {
	r, statement, code := b.r, b.statement, b.take(slot)
	b.c.Then(func(next match.Step) match.Step {
		return func(fr *match.Frame) bool {
			r.note(statement)
			return passes(r.run(code, fr), fr) && next(fr)
		}
	})
}

// evaluated adds a step that evaluates t's instance, and returns its slot.
func (b *builder) evaluated(t *term.Term) int {
	b.chooseValues(t)
	slot := b.value(t)
	b.test(slot, func(*term.Term, *match.Frame) bool { return true })
	return slot
}

func (b *builder) match(pattern *term.Term, slot int) {
	b.assess(pattern, normal)
	b.c.Match(pattern, slot)
}

// reached adds a step that tries each term to which the one in a slot rewrites, and returns its slot.
func (b *builder) reached(start int) int {
	r, slot := b.r, b.c.NewSlot()
	b.c.Then(func(next match.Step) match.Step {
		return func(fr *match.Frame) bool {
			return r.anyReachable(fr.Terms[start], func(t *term.Term) bool {
				fr.Terms[slot] = t
				return next(fr)
			})
		}
	})
	return slot
}

// anyReachable searches breadth first, by the module's own rules, for a term that passes.
// It tests each term as soon as it is found, since the next step may be costly or never end.
func (r *Reducer) anyReachable(start *term.Term, passes func(*term.Term) bool) bool {
	if r.stepper == nil {
		r.stepper = r.NewStepper(r.module.Rules, StepOptions{})
	}
	var seen term.HashIndex
	seen.Add(start.Hash())
	s, queue, passed := r.stepper, []*term.Term{start}, passes(start)
	caller := s.current // passes may end in a step of that walk
	for expanded := 0; expanded < len(queue) && !passed; expanded++ {
		s.walk(queue[expanded], plain, func(step Step) bool {
			t, own := step.State, s.current
			if _, ok := seen.Find(t.Hash(), func(i int) bool { return term.Equal(queue[i], t) }); !ok {
				seen.Add(t.Hash())
				queue, s.current = append(queue, t), caller
				passed = passes(t)
				s.current = own
			}
			return !passed
		})
	}
	return passed
}

// chooseValues adds, for each unbound variable of the terms, a step that tries the values on offer.
func (b *builder) chooseValues(terms ...*term.Term) {
	if b.choose == nil {
		return
	}
	for _, t := range terms {
		for _, v := range t.AppendVars(nil) {
			if !b.c.IsBound(v) {
				b.chooseValue(v)
			}
		}
	}
}

func (b *builder) chooseValue(v *term.Term) {
	r, choose, bindings, slot := b.r, b.choose, b.c.Bindings(), b.c.NewSlot()
	b.c.Then(func(next match.Step) match.Step {
		return func(fr *match.Frame) bool {
			for _, value := range choose(v, bindings(nil, fr)) {
				r.note(nil)
				if fr.Terms[slot] = r.normalize(value); next(fr) {
					return true
				}
			}
			return false
		}
	})
	b.c.Hold(v, slot)
}
