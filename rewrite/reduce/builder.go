package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A builder compiles the terms of one statement to code that evaluates their instances.
// It evaluates equal subterms once, and reuses those that the left-hand side has matched.
type builder struct {
	r         *Reducer
	c         *match.Compiler
	statement *term.Statement // nil in a query
	ofModule  bool            // it is an equation or a membership
	head      *operator       // of the call that an equation rewrites
	stepper   *Stepper        // of a rule
	choose    func(v *term.Term, bound term.Subst) []*term.Term

	doubts   []doubt
	computed []computed
	recalled recall
	spared   int // the slots that all equations share
	code     []instruction
	makers   map[int]int // for a slot that gets a young term, the place of the instruction that makes it
}

// A progress says how far a matched term is known to be evaluated.
type progress uint8

const (
	normal    progress = iota
	unsettled          // its eager arguments are: it is the call being rewritten, or a portion of that
	unreduced
)

type doubt struct {
	pattern *term.Term
	progress
}

type computed struct {
	term *term.Term
	slot int
}

func (r *Reducer) newBuilder(c *match.Compiler, s *term.Statement) *builder {
	return &builder{r: r, c: c, statement: s, makers: map[int]int{}}
}

// assess notes which subterms of a pattern may match terms that are not normal, given the subject's progress.
func (b *builder) assess(p *term.Term, subject progress) {
	if p.IsGround() {
		return
	}
	if subject != normal {
		b.doubts = append(b.doubts, doubt{p, subject})
	}
	for i, operand := range p.Operands() {
		switch f := p.Symbol(); {
		case subject == unreduced || !b.r.operator(f).isEager(i):
			b.assess(operand, unreduced)
		case subject == unsettled && !f.IsFree() && match.MayHead(operand, b.head.symbol, b.r.lowerSorts()):
			b.assess(operand, unsettled)
		default:
			b.assess(operand, normal)
		}
	}
}

func (b *builder) progress(p *term.Term) (least progress) {
	for _, d := range b.doubts {
		if term.Equal(d.pattern, p) {
			least = max(least, d.progress)
		}
	}
	return least
}

func (b *builder) emit(in instruction) (place int) {
	b.code = append(b.code, in)
	return len(b.code) - 1
}

// produce emits an instruction that has a result, and returns its slot.
func (b *builder) produce(in instruction) int {
	in.to = b.c.NewSlot()
	if place := b.emit(in); in.maker != nil {
		b.makers[in.to] = place
	}
	return in.to
}

// leave emits code that returns a slot.
func (b *builder) leave(slot int) {
	b.emit(instruction{opcode: opMove, to: returned, args: []int{slot}})
}

// take returns the code so far, made to return a slot to a rule.
func (b *builder) take(result int) *instruction {
	b.leave(result)
	b.mustLast(result)
	return b.finish()
}

// finish links the code so far, and returns its start.
func (b *builder) finish() *instruction {
	for _, in := range slices.Backward(b.code) {
		if in.opcode.keepsArguments() || in.opcode.isDirectCall() && !in.callee.plain {
			b.mustLast(in.args...)
		}
	}
	code := b.code
	b.code = nil
	clear(b.makers)
	for i := range code {
		if b.stepper != nil && code[i].opcode == opConstant && code[i].term != nil {
			b.stepper.constants = append(b.stepper.constants, &code[i])
		}
	}
	return link(code)
}

// mustLast spares the nursery the terms in some slots, which would only be copied out of it.
func (b *builder) mustLast(slots ...int) {
	for _, slot := range slots {
		if place, ok := b.makers[slot]; ok {
			b.code[place].opcode = opConstruct
		}
	}
}

// available returns the slot of t's normal form, if earlier code or the match can supply it.
func (b *builder) available(t *term.Term) (int, bool) {
	for _, c := range b.computed {
		if term.Equal(c.term, t) {
			return c.slot, true
		}
	}
	if t.IsGround() {
		return 0, false
	}
	slot, ok := b.c.Slot(t)
	switch progress := b.progress(t); {
	case ok && progress == unsettled:
		slot = b.remember(t, b.produce(instruction{opcode: opSettle, callee: b.head, args: []int{slot}}))
	case ok && progress == unreduced:
		slot = b.remember(t, b.produce(instruction{opcode: opNormalize, args: []int{slot}}))
	}
	return slot, ok
}

func (b *builder) remember(t *term.Term, slot int) int {
	b.computed = append(b.computed, computed{t, slot})
	return slot
}

// value emits code for the normal form of t's instance, and returns its slot.
func (b *builder) value(t *term.Term) int {
	if slot, ok := b.available(t); ok {
		return slot
	}
	switch {
	case t.IsGround() || t.IsVar():
		return b.remember(t, b.produce(b.constant(t)))
	case t.Is(term.Branch):
		result := b.c.NewSlot()
		var exits []int
		b.branch(t, func(outcome int) {
			b.emit(instruction{opcode: opMove, to: result, args: []int{outcome}})
			exits = append(exits, b.emit(instruction{opcode: opJump}))
		}, nil)
		for _, exit := range exits {
			b.code[exit].jump = len(b.code)
		}
		return b.remember(t, result)
	}
	if slot, ok := b.recalled.slotOf(t); ok {
		return b.remember(t, b.fill(t, slot))
	}
	return b.remember(t, b.produce(b.application(t)))
}

// application emits code for the operands of t, and returns the instruction that applies its operator.
func (b *builder) application(t *term.Term) instruction {
	op := b.r.operator(t.Symbol())
	for i, operand := range t.Operands() {
		if rest := b.c.Unbuilt(operand, op.symbol); rest != nil && op.isPlainMultiset() && b.progress(operand) == normal {
			return b.exchange(rest, slices.Concat(t.Operands()[:i], t.Operands()[i+1:]))
		}
	}
	in := instruction{callee: op, term: t}
	for i, operand := range t.Operands() {
		if op.isEager(i) {
			in.args = append(in.args, b.value(operand))
		} else {
			in.args = append(in.args, b.delayed(operand))
		}
	}
	in.opcode = b.opcodeFor(t, op)
	if in.opcode == opWrap || in.opcode == opPair || in.opcode == opTuple {
		in.maker = op.symbol.Maker()
	}
	return in
}

// opcodeFor returns the quickest way to apply op as the top of t does.
func (b *builder) opcodeFor(t *term.Term, op *operator) opcode {
	height, _ := t.Power()
	isYoung := op.inert && op.symbol.Maker() != nil
	switch word := b.r.wordOpcode(t); {
	case height.BitLen() > 1:
		return opIterate
	case word != opGeneralCall:
		return word
	case isYoung && t.Len() == 1:
		return opWrap
	case isYoung && t.Len() == 2:
		return opPair
	case isYoung:
		return opTuple
	case op.inert && op.symbol.Assoc && op.eager == nil: // otherwise it may collapse to an unevaluated argument
		return opJoin
	case op.inert && (op.eager == nil || op.symbol.IsFree() || t.Len() == 1):
		return opConstruct
	case op.unbuilt && op.builtin == nil && t.Len() <= 2:
		return opCallPair
	case op.unbuilt && op.builtin == nil:
		return opCall
	}
	return opGeneralCall
}

// exchange is application for a multiset that adds terms to the rest of a matched one. It builds one term, not two.
func (b *builder) exchange(rest *match.Part, added []*term.Term) instruction {
	in := instruction{opcode: opExchange, rest: rest, args: []int{rest.Subject()}}
	for _, t := range added {
		in.args = append(in.args, b.value(t))
	}
	return in
}

// delayed emits code for t's instance, with no equation applied.
func (b *builder) delayed(t *term.Term) int {
	in := instruction{opcode: opDelay, term: unshared(t)}
	for _, v := range t.AppendVars(nil) {
		if slot, ok := b.c.Slot(v); ok {
			in.args, in.vars = append(in.args, slot), append(in.vars, doubt{v, b.progress(v)})
		}
	}
	return b.produce(in)
}

// branch emits a conditional. Each of its three outcomes goes to finish, unless tail is set, which
// then takes the two branches.
func (b *builder) branch(t *term.Term, finish func(outcome int), tail func(*term.Term)) {
	args := t.Args()
	test := b.value(args[0])
	fork, shared := b.emit(instruction{opcode: opBranch, args: []int{test}}), len(b.computed)
	for _, arm := range args[1:] {
		if tail != nil {
			tail(arm)
		} else {
			finish(b.value(arm))
		}
		b.code[fork].jump, b.code[fork].to = b.code[fork].to, len(b.code)
		b.computed = b.computed[:shared]
	}
	stuck := []int{test, b.delayed(args[1]), b.delayed(args[2])}
	finish(b.produce(instruction{opcode: opGeneralCall, callee: b.r.operator(t.Symbol()), args: stuck}))
}

// tail emits code that returns the normal form of t's instance, and may use up the frame for that.
func (b *builder) tail(t *term.Term) {
	switch slot, ok := b.available(t); {
	case ok:
		b.leave(slot)
	case t.IsGround() || t.IsVar():
		in := b.constant(t)
		in.to = returned
		b.emit(in)
	case t.Is(term.Branch):
		b.branch(t, b.leave, b.tail)
	default:
		in := b.application(t)
		in.to = returned
		switch in.opcode {
		case opCallPair:
			in.opcode = opTailCallPair
		case opCall:
			in.opcode = opTailCall
			b.saveArguments(in.args)
		case opGeneralCall:
			in.opcode = opGeneralTailCall
			b.saveArguments(in.args)
		}
		b.emit(in)
	}
}

// saveArguments prepares for moving arguments to the first slots, from the left, by saving any that would be overwritten.
func (b *builder) saveArguments(args []int) {
	sources := slices.Clone(args)
	for i, slot := range sources {
		if slot < i && sources[slot] != slot {
			safe := b.c.NewSlot()
			for safe < len(sources) {
				safe = b.c.NewSlot()
			}
			b.emit(instruction{opcode: opMove, to: safe, args: []int{slot}})
			args[i] = safe
		}
	}
	for b.c.NewSlot() < len(sources) { //nolint:revive // the frame must hold the arguments
	}
}

// rightSide returns the code of an equation, which must also put back what the match left out.
func (b *builder) rightSide(t *term.Term, extension *match.Extension) *instruction {
	if extension != nil {
		fork, shared := b.emit(instruction{opcode: opIfWhole, extension: extension}), len(b.computed)
		b.emit(instruction{opcode: opReplace, to: returned, callee: b.head, args: []int{b.value(t)}, extension: extension})
		b.code[fork].jump, b.computed = len(b.code), b.computed[:shared]
	}
	b.tail(t)
	for i := range b.code {
		b.code[i].ownsFrame = extension == nil
	}
	return b.finish()
}
