package reduce

import (
	"math/big"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// An instruction reads the slots args of a frame, and most write the slot to. It stands for the code from it on.
type instruction struct {
	opcode    opcode
	to        int
	args      []int
	live      *big.Int // the set of slots that are read after it; nil if a match may go on in the frame
	callee    *operator
	next      *instruction
	code      []instruction // all of it, in which jump is a place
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
	opPair             // the same for a binary one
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

// A continuation is where code goes on once a call has returned.
type continuation struct {
	call  *instruction
	frame *match.Frame
}

// run executes code in a frame, and returns its result. Its calls take a frame each, and no Go stack.
func (r *Reducer) run(in *instruction, fr *match.Frame) *term.Term {
	for outermost := r.top; ; {
		var result *term.Term // of the frame's call, once it has one
		switch in.opcode {
		case opWrap:
			fr.Terms[in.to] = term.App(in.callee.symbol, fr.Terms[in.args[0]])
			in = in.next
		case opPair:
			fr.Terms[in.to] = term.App(in.callee.symbol, fr.Terms[in.args[0]], fr.Terms[in.args[1]])
			in = in.next
		case opJump, opBranch, opIfWhole:
			in = r.destination(in, fr)
		case opReturn:
			result = fr.Terms[in.args[0]]
		case opReplace:
			in, result = r.dispatchTerm(in.callee, in.extension.Replace(fr, fr.Terms[in.args[0]]), fr)
		case opTailCall:
			slots := fr.Terms
			for i, slot := range in.args {
				slots[i] = slots[slot]
			}
			in, result = r.dispatch(in.callee, fr, len(in.args))
		case opCall:
			if !r.stackIsFull() {
				fr = r.enter(in, fr)
				in, result = r.dispatch(in.callee, fr, len(in.args))
				break
			}
			fallthrough
		default:
			fr.Terms[in.to] = r.evaluate(in, fr)
			in = in.next
		}
		if result == nil {
			continue
		}
		if r.top == outermost {
			return result
		}
		caller := r.top.caller
		r.pop()
		caller.frame.Terms[caller.call.to] = result
		in, fr = caller.call.next, caller.frame
	}
}

// evaluate returns the result of an instruction after which the code goes straight on.
func (r *Reducer) evaluate(in *instruction, fr *match.Frame) (result *term.Term) {
	switch slots := fr.Terms; in.opcode {
	case opMove:
		result = slots[in.args[0]]
	case opConstant:
		if in.value == nil {
			in.value = r.normalize(in.term)
		}
		result = in.value
	case opCall:
		result = r.call(in, fr)
	case opConstruct:
		result = construct(in, slots)
	case opJoin:
		result = construct(in, slots)
		r.weigh(result.Len())
	case opExchange:
		result = exchange(in, fr)
		r.weigh(result.Len())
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
			result = r.call(in, fr)
		}
	}
	return result
}

func (r *Reducer) destination(in *instruction, fr *match.Frame) *instruction {
	switch in.opcode {
	case opBranch:
		switch fr.Terms[in.args[0]].Symbol() {
		case r.truth[1]:
			return in.next
		case r.truth[0]:
			return &in.code[in.jump]
		}
		return &in.code[in.to]
	case opIfWhole:
		if !in.extension.Whole(fr) {
			return in.next
		}
	}
	return &in.code[in.jump]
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

func (r *Reducer) call(in *instruction, caller *match.Frame) *term.Term {
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.call(in, caller) })
	}
	fr := r.enter(in, caller)
	code, normal := r.dispatch(in.callee, fr, len(in.args))
	if normal == nil {
		normal = r.run(code, fr)
	}
	r.pop()
	return normal
}

// enter pushes a frame that holds the arguments of a call.
func (r *Reducer) enter(in *instruction, caller *match.Frame) *match.Frame {
	fr := r.push()
	r.top.caller, r.top.entered = continuation{in, caller}, true
	fr.FitSlots(len(in.args))
	to, from := fr.Terms[:len(in.args)], caller.Terms
	for i, slot := range in.args {
		to[i] = from[slot]
	}
	return fr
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
