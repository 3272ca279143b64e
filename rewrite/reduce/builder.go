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
	head      *operator       // of the call that an equation rewrites
	choose    func(v *term.Term, bound term.Subst) []*term.Term

	doubts   []doubt
	computed []computed
	code     []instruction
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
	return &builder{r: r, c: c, statement: s}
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
	b.emit(in)
	return in.to
}

// take returns the code so far, made to return a slot.
func (b *builder) take(result int) *instruction {
	b.emit(instruction{opcode: opReturn, args: []int{result}})
	return b.finish()
}

// finish links the code so far, and returns its start.
func (b *builder) finish() *instruction {
	code := b.code
	for i := range len(code) - 1 {
		code[i].next, code[i].code = &code[i+1], code
	}
	b.code = nil
	return &code[0]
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
		return b.remember(t, b.produce(instruction{opcode: opConstant, term: t}))
	case t.Is(term.Branch):
		result := b.c.NewSlot()
		var exits []int
		b.branch(t, func(outcome func() int) {
			b.emit(instruction{opcode: opMove, to: result, args: []int{outcome()}})
			exits = append(exits, b.emit(instruction{opcode: opJump}))
		}, nil)
		for _, exit := range exits {
			b.code[exit].jump = len(b.code)
		}
		return b.remember(t, result)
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
	in := instruction{opcode: opCall, callee: op, term: t}
	for i, operand := range t.Operands() {
		if op.isEager(i) {
			in.args = append(in.args, b.value(operand))
		} else {
			in.args = append(in.args, b.delayed(operand))
		}
	}
	height, _ := t.Power()
	switch word := b.r.wordOpcode(t); {
	case height.BitLen() > 1:
		in.opcode = opIterate
	case word != opCall:
		in.opcode = word
	case op.inert && op.symbol.Assoc:
		in.opcode = opJoin
	case op.inert && len(in.args) == 1:
		in.opcode = opWrap
	case op.inert && op.symbol.IsFree() && len(in.args) == 2:
		in.opcode = opPair
	case op.inert && (op.eager == nil || op.symbol.IsFree()):
		in.opcode = opConstruct
	}
	if op.eager != nil && in.opcode == opJoin {
		in.opcode = opCall // it may collapse to an unevaluated argument
	}
	return in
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
	in := instruction{opcode: opDelay, term: t}
	for _, v := range t.AppendVars(nil) {
		if slot, ok := b.c.Slot(v); ok {
			in.args, in.vars = append(in.args, slot), append(in.vars, doubt{v, b.progress(v)})
		}
	}
	return b.produce(in)
}

// branch emits a conditional. Each of its three outcomes goes to finish, unless tail is set, which
// then takes the two branches.
func (b *builder) branch(t *term.Term, finish func(outcome func() int), tail func(*term.Term)) {
	args := t.Args()
	test := b.value(args[0])
	fork, shared := b.emit(instruction{opcode: opBranch, args: []int{test}}), len(b.computed)
	for _, arm := range args[1:] {
		if tail != nil {
			tail(arm)
		} else {
			finish(func() int { return b.value(arm) })
		}
		b.code[fork].jump, b.code[fork].to = b.code[fork].to, len(b.code)
		b.computed = b.computed[:shared]
	}
	finish(func() int {
		stuck := []int{test, b.delayed(args[1]), b.delayed(args[2])}
		return b.produce(instruction{opcode: opCall, callee: b.r.operator(t.Symbol()), args: stuck})
	})
}

// tail emits code that returns the normal form of t's instance, and may use up the frame for that.
func (b *builder) tail(t *term.Term) {
	leave := func(outcome func() int) { b.emit(instruction{opcode: opReturn, args: []int{outcome()}}) }
	switch slot, ok := b.available(t); {
	case ok:
		leave(func() int { return slot })
	case t.IsGround() || t.IsVar():
		leave(func() int { return b.value(t) })
	case t.Is(term.Branch):
		b.branch(t, leave, b.tail)
	default:
		if in := b.application(t); in.opcode == opCall {
			b.tailCall(in)
		} else {
			leave(func() int { return b.produce(in) })
		}
	}
}

// tailCall moves the arguments to the first slots, from the left. It first saves any that would be overwritten.
func (b *builder) tailCall(in instruction) {
	sources := slices.Clone(in.args)
	for i, slot := range sources {
		if slot < i && sources[slot] != slot {
			safe := b.c.NewSlot()
			for safe < len(sources) {
				safe = b.c.NewSlot()
			}
			b.emit(instruction{opcode: opMove, to: safe, args: []int{slot}})
			in.args[i] = safe
		}
	}
	for b.c.NewSlot() < len(sources) { //nolint:revive // the frame must hold the arguments
	}
	in.opcode = opTailCall
	b.emit(in)
}

// rightSide returns the code of an equation, which must also put back what the match left out.
func (b *builder) rightSide(t *term.Term, extension *match.Extension) *instruction {
	if extension != nil {
		fork, shared := b.emit(instruction{opcode: opIfWhole, extension: extension}), len(b.computed)
		b.emit(instruction{opcode: opReplace, callee: b.head, args: []int{b.value(t)}, extension: extension})
		b.code[fork].jump, b.computed = len(b.code), b.computed[:shared]
	}
	if b.tail(t); extension == nil {
		markLive(b.code)
	}
	return b.finish()
}
