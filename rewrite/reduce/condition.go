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
			b.test(b.require(fragment, nil))
		case term.HasSort:
			b.chooseValues(fragment.Left)
			b.test(b.require(fragment, nil))
		case term.Matches:
			b.match(fragment.Left, b.evaluated(fragment.Right))
		case term.Rewrites:
			b.match(fragment.Right, b.reached(b.evaluated(fragment.Left)))
		}
	}
}

// plainCondition emits code for a condition that needs no steps. Where it fails, the next equation is tried.
func (b *builder) plainCondition(cond term.Condition) {
	b.spared = b.c.Size().Slots()
	for _, fragment := range cond {
		b.require(fragment, b.head)
	}
}

// require emits code that tests a fragment, for an equation of retried if that is not nil.
// It returns the slot of a term that it has tested.
func (b *builder) require(fragment term.Fragment, retried *operator) int {
	in := instruction{opcode: opRequire, callee: retried, spared: b.spared}
	switch left, right := fragment.Left, fragment.Right; fragment.Form {
	case term.HasSort:
		slot := b.value(left)
		in.args = []int{slot}
		in.test = func(slots []*term.Term) bool { return slots[slot].Sort().Leq(fragment.Sort) }
	case term.Matches:
		in.args = []int{b.value(right)}
		in.spared = b.c.Size().Slots() // a variable that has a value may be compared
		b.assess(left, normal)
		in.test = b.c.Test(left, in.args[0])
	default:
		in.opcode = opRequireEqual
		if right.Is(term.True) && (left.Is(term.Equality) || left.Is(term.Unequal)) && b.r.wordOpcode(left) != opGeneralCall {
			if left.Is(term.Unequal) {
				in.opcode = opRequireUnequal
			}
			left, right = left.Arg(0), left.Arg(1)
		}
		in.args = []int{b.value(left), b.value(right)}
	}
	b.emit(in)
	return in.args[0]
}

// test adds a step that runs the code so far, which ends in a requirement on a slot.
func (b *builder) test(slot int) {
	r, statement := b.r, b.statement
	b.leave(slot)
	code := b.finish()
	b.c.Then(func(next match.Step) match.Step {
		return func(fr *match.Frame) bool {
			r.note(statement)
			return r.holds(code) && next(fr)
		}
	})
}

// evaluated adds a step that evaluates t's instance, and returns its slot.
func (b *builder) evaluated(t *term.Term) int {
	b.chooseValues(t)
	r, statement, slot := b.r, b.statement, b.value(t)
	b.emit(instruction{opcode: opMove, to: returned, args: []int{slot}})
	b.mustLast(slot)
	code := b.finish()
	b.c.Then(func(next match.Step) match.Step {
		return func(fr *match.Frame) bool {
			r.note(statement)
			fr.Terms[slot] = r.run(code)
			return next(fr)
		}
	})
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
				// The search has frames above fr, and code runs only in the top one.
				top := r.push()
				top.CopyFrom(fr)
				top.Terms[slot] = t
				passed := next(top)
				r.pop()
				if passed {
					fr.CopyFrom(top)
				}
				return passed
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
