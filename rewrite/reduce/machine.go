package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// run executes code in the top frame, and returns a result that lasts.
func (r *Reducer) run(code *instruction) *term.Term { return r.nursery.Keep(r.runNested(code)) }

// holds executes the code of a condition in the top frame.
func (r *Reducer) holds(code *instruction) bool { return r.runNested(code) != nil }

func (r *Reducer) runNested(code *instruction) *term.Term {
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.runNested(code) })
	}
	r.nesting++
	result := r.execute(code)
	r.nesting--
	return result
}

// execute is the loop in which reduction spends its time. Its calls take a frame each, and no Go stack.
// The result may be young. It is nil where a condition fails that is not part of an equation's code.
func (r *Reducer) execute(in *instruction) *term.Term {
	outermost, slots := r.top, r.top.Terms
	for {
		// A call starts with a walk down the net. Most end at a leaf that knows its equation.
		var stop *match.Node
		for in.opcode == opMatch {
			if len(slots) < in.x {
				slots = r.prepare(in.callee)
			}
			stop = in.root
			for stop.IsDirect {
				t := stop.From(slots)
				if t.SortIndex() == 0 {
					break
				}
				stop = stop.BranchFor(t.Symbol())
			}
			leaf, ok := stop.Note.(*leaf)
			if !ok || !leaf.admits(slots) || leaf.doubtful != nil && !leaf.doubtful.Match(&r.top.Frame) {
				break
			}
			leaf.load(slots)
			if leaf.candidate != nil {
				r.top.try(leaf.candidate, in.callee)
			}
			in = leaf.code
			r.count(leaf.statement)
		}

		var result *term.Term
		switch in.opcode {
		case opMatch:
			in, result = r.matchBelow(stop, in.callee)
			slots = r.top.Terms
			if result == nil {
				continue
			}
		case opCallPair:
			x, y := slots[in.x], slots[in.y]
			r.reserveFrame()
			slots = r.enter(in).Terms
			slots[1], slots[0] = y, x
			in = &in.callee.entry
			continue
		case opCall:
			slots = r.enterWith(in, slots)
			in = &in.callee.entry
			continue
		case opTailCallPair:
			slots[1], slots[0] = slots[in.y], slots[in.x]
			in = &in.callee.entry
			continue
		case opTailCall:
			moveToFront(slots, in.args)
			in = &in.callee.entry
			continue
		case opMove:
			result = slots[in.x]
		case opConstant:
			if in.value == nil {
				r.settleConstant(in)
			}
			result = in.value
		case opWrap:
			r.makeRoom(in)
			result = r.nursery.Wrap(in.maker, slots[in.x])
		case opPair:
			r.makeRoom(in)
			result = r.nursery.Pair(in.maker, slots[in.x], slots[in.y])
		case opTuple:
			r.makeRoom(in)
			result = r.nursery.Tuple(in.maker, slots, in.args)
		case opJump, opBranch, opIfWhole, opIfKnown:
			in = r.destination(in, slots)
			continue
		case opRequireEqual, opRequireUnequal, opRequire:
			if in.passes(slots) {
				in = in.next
				continue
			}
			if in.callee == nil {
				return nil
			}
			in, result = r.retry(in.callee)
			slots = r.top.Terms
			if result == nil {
				continue
			}
		case opConstruct:
			result = r.construct(in, slots)
		default:
			if in.opcode >= firstWordOpcode {
				result = r.shortcut(in, slots)
			}
			if result != nil {
				break
			}
			in, result = r.general(in, slots)
			slots = r.top.Terms
			if result == nil {
				continue
			}
		}
		for in.next == nil {
			fr := r.top
			if fr == outermost {
				return result
			}
			in, r.top = fr.call, fr.previous
			slots = r.top.Terms
		}
		slots[in.to], in = result, in.next
	}
}

func (in *instruction) passes(slots []*term.Term) bool {
	if in.opcode == opRequire {
		return in.test(slots)
	}
	return term.Equal(slots[in.x], slots[in.y]) == (in.opcode == opRequireEqual)
}

func (r *Reducer) destination(in *instruction, slots []*term.Term) *instruction {
	switch in.opcode {
	case opBranch:
		switch slots[in.x].Symbol() {
		case r.truth[1]:
			return in.next
		case r.truth[0]:
			return &in.code[in.jump]
		}
		return &in.code[in.to]
	case opIfWhole:
		if !in.extension.Whole(&r.top.Frame) {
			return in.next
		}
	case opIfKnown:
		if slots[in.x] == nil {
			return in.next
		}
	}
	return &in.code[in.jump]
}

// enterWith pushes a frame that holds the arguments of a call, and returns its slots.
func (r *Reducer) enterWith(call *instruction, from []*term.Term) []*term.Term {
	r.reserveFrame()
	fr := r.enter(call)
	fr.FitSlots(len(call.args))
	to := fr.Terms[:len(call.args)]
	for i, slot := range call.args {
		to[i] = from[slot]
	}
	return fr.Terms
}

func moveToFront(slots []*term.Term, args []int) {
	for i, slot := range args {
		slots[i] = slots[slot]
	}
}

// general executes the other instructions. It returns the code to go on with, or else a result
// and the instruction that has it, either of which may be for a frame that it has pushed.
func (r *Reducer) general(in *instruction, slots []*term.Term) (*instruction, *term.Term) {
	for _, slot := range in.args {
		if t := slots[slot]; t.IsYoung() {
			slots[slot] = r.nursery.Keep(t)
		}
	}
	switch {
	case in.opcode == opCompile:
		r.compile(in.callee)
		return in, nil
	case in.opcode == opAwait:
		return r.await(in.task, slots), nil
	case in.opcode == opGeneralCall || in.opcode >= firstWordOpcode:
		r.enterWith(in, slots)
		return r.dispatch(in.callee, len(in.args))
	case in.opcode == opGeneralTailCall:
		moveToFront(slots, in.args)
		return r.dispatch(in.callee, len(in.args))
	case in.opcode == opReplace:
		return r.dispatchTerm(in.callee, in.extension.Replace(&r.top.Frame, slots[in.x]))
	}
	return in, r.evaluate(in, slots)
}

// evaluate returns the result of an instruction that needs no frame of the machine.
func (r *Reducer) evaluate(in *instruction, slots []*term.Term) (result *term.Term) {
	switch in.opcode {
	case opJoin:
		result = r.construct(in, slots)
		r.weigh(result.Len())
	case opExchange:
		result = exchange(in, &r.top.Frame)
		r.weigh(result.Len())
	case opIterate:
		result = r.settle(in.callee, in.term.WithOperands(slots[in.x]))
	case opSettle:
		result = r.settle(in.callee, slots[in.x])
	case opNormalize:
		result = r.normalize(slots[in.x])
	default:
		result = r.delay(in, slots)
	}
	return result
}

// construct applies an inert operator outside the nursery.
func (r *Reducer) construct(in *instruction, slots []*term.Term) *term.Term {
	var buffer [8]*term.Term
	args := buffer[:0]
	for _, slot := range in.args {
		args = append(args, r.nursery.Keep(slots[slot]))
	}
	return term.App(in.callee.symbol, args...)
}

func exchange(in *instruction, fr *match.Frame) *term.Term {
	var buffer [8]*term.Term
	return in.rest.With(fr, gather(buffer[:0], in.args[1:], fr.Terms)...)
}

func gather(values []*term.Term, args []int, slots []*term.Term) []*term.Term {
	for _, slot := range args {
		values = append(values, slots[slot])
	}
	return values
}

// delay stamps the normal forms that it puts into the term, so that they are not evaluated again.
func (r *Reducer) delay(in *instruction, slots []*term.Term) *term.Term {
	r.requireOwnWork()
	var buffer [8]term.Binding
	s := term.Subst(buffer[:0])
	for i, v := range in.vars {
		value := slots[in.args[i]]
		if s = append(s, term.Binding{Var: v.pattern, Value: value}); v.progress == normal {
			r.markNormal(value)
		}
	}
	return s.Apply(in.term)
}
