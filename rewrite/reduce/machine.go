package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// An instruction reads the slots args of a frame, and most write the slot to.
type instruction struct {
	opcode    opcode
	to        int
	args      []int
	spent     []int // slots that no code reads after this call, and that should not keep terms alive during it
	callee    *operator
	jump      int
	term      *term.Term
	value     *term.Term // the normal form of a ground term, once it has been needed
	vars      []doubt    // whose values args holds
	extension *match.Extension
	rest      *match.Part
}

type opcode uint8

const (
	opReturn    opcode = iota
	opMove             // copy a slot
	opConstant         // the normal form of term
	opConstruct        // apply callee, which is inert
	opWrap             // the same for a unary callee
	opJoin             // the same for an assoc callee
	opExchange         // add the other args to rest, which is part of the first
	opCall             // apply callee and evaluate
	opTailCall         // the same in this frame, and return the result
	opIterate          // apply callee as often as term does, and evaluate
	opSettle           // evaluate a portion of a call of callee
	opNormalize        // evaluate anything
	opDelay            // instantiate term, and evaluate nothing
	opJump
	opBranch  // go on if true, go to jump if false, and otherwise go to the place to
	opIfWhole // jump if the match has left nothing out
	opReplace // put a value in place of the matched portion, and return the normal form
	firstWordOpcode
)

// run executes code in a frame, and returns its result.
func (r *Reducer) run(code []instruction, fr *match.Frame) *term.Term {
	slots := fr.Terms
	for next := 0; ; {
		in := &code[next]
		next++
		var result *term.Term
		switch in.opcode {
		case opReturn:
			return slots[in.args[0]]
		case opMove:
			result = slots[in.args[0]]
		case opConstant:
			if in.value == nil {
				in.value = r.normalize(in.term)
			}
			result = in.value
		case opWrap:
			result = term.App(in.callee.symbol, slots[in.args[0]])
		case opConstruct:
			result = construct(in, slots)
		case opJoin:
			result = construct(in, slots)
			r.weigh(result.Len())
		case opExchange:
			result = exchange(in, fr)
			r.weigh(result.Len())
		case opCall:
			result = r.call(in, slots)
		case opTailCall:
			for i, slot := range in.args {
				slots[i] = slots[slot]
			}
			if op := in.callee; op.direct { // a short way through dispatch
				i := op.net.First(fr)
				if i < 0 {
					return r.stuck(op, fr)
				}
				code = r.chosen(&op.equations[i])
			} else if code, result = r.dispatch(op, fr, len(in.args)); result != nil {
				return result
			}
			slots, next = fr.Terms, 0
			continue
		case opReplace:
			if code, result = r.dispatchTerm(in.callee, in.extension.Replace(fr, slots[in.args[0]]), fr); result != nil {
				return result
			}
			slots, next = fr.Terms, 0
			continue
		case opJump, opBranch, opIfWhole:
			next = r.destination(in, fr, next)
			continue
		case opIterate:
			result = r.settle(in.callee, in.term.WithOperands(slots[in.args[0]]))
		case opSettle:
			result = r.settle(in.callee, slots[in.args[0]])
		case opNormalize:
			result = r.normalize(slots[in.args[0]])
		case opDelay:
			result = r.delay(in, slots)
		default:
			if result = r.shortcut(in, slots); result == nil {
				result = r.call(in, slots)
			}
		}
		slots[in.to] = result
	}
}

func (r *Reducer) destination(in *instruction, fr *match.Frame, next int) int {
	switch in.opcode {
	case opBranch:
		switch fr.Terms[in.args[0]].Symbol() {
		case r.truth[1]:
			return next
		case r.truth[0]:
			return in.jump
		}
		return in.to
	case opIfWhole:
		if !in.extension.Whole(fr) {
			return next
		}
	}
	return in.jump
}

func construct(in *instruction, slots []*term.Term) *term.Term {
	var buffer [8]*term.Term
	return term.App(in.callee.symbol, gather(buffer[:0], in.args, slots)...)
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

func (r *Reducer) call(in *instruction, slots []*term.Term) *term.Term {
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.call(in, slots) })
	}
	fr := r.push()
	fr.FitSlots(len(in.args))
	for i, slot := range in.args {
		fr.Terms[i] = slots[slot]
	}
	for _, slot := range in.spent {
		slots[slot] = nil
	}
	code, normal := r.dispatch(in.callee, fr, len(in.args))
	if normal == nil {
		normal = r.run(code, fr)
	}
	r.pop()
	return normal
}

// delay stamps the normal forms that it puts into the term, so that they are not evaluated again.
func (r *Reducer) delay(in *instruction, slots []*term.Term) *term.Term {
	var buffer [8]term.Binding
	s := term.Subst(buffer[:0])
	for i, v := range in.vars {
		value := slots[in.args[i]]
		if s = append(s, term.Binding{Var: v.pattern, Value: value}); v.progress == normal {
			r.normal.Put(value)
		}
	}
	return s.Apply(in.term)
}
