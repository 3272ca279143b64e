package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// The functions here decide what becomes of a call, in the top frame, whose eager arguments are normal.
// They return the code of the equation that has matched, or else the normal form, with an instruction
// that returns it. Leaving that code for the caller to run is what turns tail calls into loops.

// done goes with a normal form.
var done = &instruction{}

// finish runs what a dispatch has left to do.
func (r *Reducer) finish(code *instruction, normal *term.Term) *term.Term {
	if normal != nil {
		return normal
	}
	return r.run(code)
}

// dispatch takes a call whose n arguments are in the frame's first slots.
func (r *Reducer) dispatch(op *operator, n int) (*instruction, *term.Term) {
	args := r.top.Terms[:n]
	if !op.unbuilt {
		return r.dispatchBuilt(op, args)
	}
	if op.builtin != nil {
		if value := r.compute(op, args); value != nil {
			return done, value
		}
	}
	r.compile(op)
	return &op.entry, nil
}

// prepare readies the top frame for op's equations, and returns the slots.
func (r *Reducer) prepare(op *operator) []*term.Term {
	fr := r.top
	fr.Fit(op.net.Size())
	if !op.plain {
		for i, t := range fr.Terms[:len(op.symbol.Domain)] {
			if t.IsYoung() {
				fr.Terms[i] = r.nursery.Keep(t)
			}
		}
	}
	return fr.Terms
}

// matchBelow takes a call that has got as far as a node of its operator's net.
// The code of an equation starts with the condition, if that is plain.
func (r *Reducer) matchBelow(n *match.Node, op *operator) (*instruction, *term.Term) {
	if c := n.Simple(); c != nil && n.Note == nil {
		n.Note = newLeaf(c, &op.equations[c.Index])
	}
	c := n.First(&r.top.Frame)
	if c == nil {
		return done, r.stuck(op)
	}
	e := &op.equations[c.Index]
	if e.mayFail {
		r.top.try(c, op)
	}
	return r.chosen(e), nil
}

func (r *Reducer) chosen(e *equation) *instruction {
	r.count(e.Statement)
	return e.code
}

// try notes the first equation with a plain condition that a call has matched.
func (fr *frame) try(c *match.Candidate, op *operator) {
	fr.candidate = c
	for _, slot := range op.recalled {
		fr.Terms[slot] = nil
	}
}

// retry goes on with the next equation, after a plain condition has failed.
func (r *Reducer) retry(op *operator) (*instruction, *term.Term) {
	r.rewrites--
	fr := r.top
	if fr.candidate = fr.candidate.Next(&fr.Frame); fr.candidate == nil {
		return done, r.stuck(op)
	}
	return r.chosen(&op.equations[fr.candidate.Index]), nil
}

// stuck builds a call of a free operator that no equation covers.
func (r *Reducer) stuck(op *operator) *term.Term {
	args := r.top.Terms[:op.symbol.Arity()]
	r.keepAll(args)
	return r.leave(op, term.App(op.symbol, args...))
}

// dispatchBuilt is dispatch for an operator whose equations match the call, and not its arguments.
func (r *Reducer) dispatchBuilt(op *operator, args []*term.Term) (*instruction, *term.Term) {
	if op.builtin != nil && op.eager == nil && op.symbol.Comm && len(args) == 2 && args[0].IsLiteral() && args[1].IsLiteral() {
		if value := r.compute(op, args); value != nil {
			return done, value
		}
	}
	t := term.App(op.symbol, args...)
	if op.eager == nil && slices.Contains(args, t) {
		return done, t
	}
	return r.dispatchTerm(op, t)
}

// dispatchTerm takes a call that has been built, and so may have collapsed.
func (r *Reducer) dispatchTerm(op *operator, t *term.Term) (*instruction, *term.Term) {
	r.weigh(t.Len())
	switch {
	case t.Symbol() != op.symbol:
		if op.eager == nil && t.Len() > 0 {
			return done, t // it is one of the arguments
		}
		return done, r.normalize(t)
	case op.unbuilt:
		r.top.FitSlots(t.Len())
		if op.builtin == nil && len(op.equations) == 0 {
			return done, r.leave(op, t)
		}
		return r.dispatch(op, copy(r.top.Terms, t.Operands()))
	case op.memo != nil:
		return done, r.remember(op, t)
	}
	return r.followStrategy(op, t)
}

func (r *Reducer) remember(op *operator, t *term.Term) *term.Term {
	r.requireOwnWork()
	call := op.memo.calls.Add(t)
	if op.memo.results[call] == nil {
		op.memo.results[call] = r.finish(r.followStrategy(op, t))
	}
	return op.memo.results[call]
}

func (r *Reducer) followStrategy(op *operator, t *term.Term) (*instruction, *term.Term) {
	if t.IsLiteral() && op.isSignOrDivision() {
		return done, r.lower(op, t)
	}
	for i, step := range op.strategy {
		if step > 0 {
			if t = r.evaluateOperands(op, t, op.strategy[i:i+1]); t.Symbol() != op.symbol {
				return done, r.normalize(t)
			}
			continue
		}
		if op.builtin != nil && !t.IsLiteral() && !r.isPolynomial(t) {
			if value := r.compute(op, t.Args()); value != nil {
				return done, value
			}
		}
		if op.eager != nil && op.symbol.Special != term.Branch {
			t = t.MapOperands(r.refineAll)
		}
		if !op.symbol.IsFree() || slices.ContainsFunc(op.equations, func(e equation) bool { return e.Left.Symbol() != op.symbol }) {
			t = r.lower(op, t) // a variable may match all of t
		}
		r.compile(op)
		r.top.Terms[0] = t
		if c := op.net.First(&r.top.Frame); c != nil && (!op.equations[c.Index].Owise || i == len(op.strategy)-1) {
			return r.chosen(&op.equations[c.Index]), nil
		}
	}
	return done, r.leave(op, t)
}

// leave returns the normal form of a call that no equation covers.
func (r *Reducer) leave(op *operator, t *term.Term) *term.Term {
	if t.Symbol() == op.symbol && r.isTotal(op.symbol) {
		if value := r.Interpret(t); value != nil {
			return value
		}
	}
	return r.lower(op, t)
}

// isTotal reports whether Interpret has a value for the calls of f that would be stuck.
func (r *Reducer) isTotal(f *term.Symbol) bool {
	return r.Interpret != nil && r.module.Loose && !r.module.IsConstructor(f)
}

// isPolynomial reports whether t is a connective that ends in an unknown. It may be too long to hand to a built-in at each step.
func (r *Reducer) isPolynomial(t *term.Term) bool {
	return (t.Is(term.Xor) || t.Is(term.And)) && !slices.Contains(r.truth[:], t.Sequence().At(t.Len()-1).Symbol())
}

func (r *Reducer) evaluateOperands(op *operator, t *term.Term, steps []int) *term.Term {
	i := -1
	return t.MapOperands(func(operand *term.Term) *term.Term {
		if i++; op.names(steps, i) {
			return r.normalize(operand)
		}
		return operand
	})
}
