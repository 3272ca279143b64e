package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// The functions here decide what becomes of a call whose eager arguments are normal. They return
// its normal form, or else the code of the equation that has matched in the frame. Leaving that code
// for the caller to run is what turns tail calls into loops.

// dispatch takes a call whose n arguments are in the frame's first slots.
func (r *Reducer) dispatch(op *operator, fr *match.Frame, n int) (*instruction, *term.Term) {
	if !op.unbuilt {
		return r.dispatchBuilt(op, fr, fr.Terms[:n])
	}
	if op.builtin != nil {
		if value := r.compute(op, fr.Terms[:n]); value != nil {
			return nil, value
		}
	}
	if i := r.equations(op).First(fr); i >= 0 {
		return r.chosen(&op.equations[i]), nil
	}
	return nil, r.stuck(op, fr)
}

// dispatchBuilt is dispatch for an operator whose equations match the call, and not its arguments.
func (r *Reducer) dispatchBuilt(op *operator, fr *match.Frame, args []*term.Term) (*instruction, *term.Term) {
	if op.builtin != nil && op.eager == nil && op.symbol.Comm && len(args) == 2 && args[0].IsLiteral() && args[1].IsLiteral() {
		if value := r.compute(op, args); value != nil {
			return nil, value
		}
	}
	t := term.App(op.symbol, args...)
	if op.eager == nil && slices.Contains(args, t) {
		return nil, t
	}
	return r.dispatchTerm(op, t, fr)
}

func (r *Reducer) chosen(e *equation) *instruction {
	r.count(e.Statement)
	return e.code
}

// stuck builds a call of a free operator that no equation covers.
func (r *Reducer) stuck(op *operator, fr *match.Frame) *term.Term {
	return r.lower(op, term.App(op.symbol, fr.Terms[:op.symbol.Arity()]...))
}

// dispatchTerm takes a call that has been built, and so may have collapsed.
func (r *Reducer) dispatchTerm(op *operator, t *term.Term, fr *match.Frame) (*instruction, *term.Term) {
	r.weigh(t.Len())
	switch {
	case t.Symbol() != op.symbol:
		if op.eager == nil && t.Len() > 0 {
			return nil, t // it is one of the arguments
		}
		return nil, r.normalize(t)
	case op.unbuilt:
		fr.FitSlots(t.Len())
		if op.builtin == nil && len(op.equations) == 0 {
			return nil, r.lower(op, t)
		}
		return r.dispatch(op, fr, copy(fr.Terms, t.Operands()))
	case op.memo != nil:
		return nil, r.remember(op, t, fr)
	}
	return r.followStrategy(op, t, fr)
}

func (r *Reducer) remember(op *operator, t *term.Term, fr *match.Frame) *term.Term {
	call := op.memo.calls.Add(t)
	if op.memo.results[call] == nil {
		code, normal := r.followStrategy(op, t, fr)
		if normal == nil {
			normal = r.run(code, fr)
		}
		op.memo.results[call] = normal
	}
	return op.memo.results[call]
}

func (r *Reducer) followStrategy(op *operator, t *term.Term, fr *match.Frame) (*instruction, *term.Term) {
	if t.IsLiteral() && op.isSignOrDivision() {
		return nil, r.lower(op, t)
	}
	for i, step := range op.strategy {
		if step > 0 {
			if t = r.evaluateOperands(op, t, op.strategy[i:i+1]); t.Symbol() != op.symbol {
				return nil, r.normalize(t)
			}
			continue
		}
		if op.builtin != nil && !t.IsLiteral() && !r.isPolynomial(t) {
			if value := r.compute(op, t.Args()); value != nil {
				return nil, value
			}
		}
		if op.eager != nil && op.symbol.Special != term.Branch {
			t = t.MapOperands(r.refineAll)
		}
		if !op.symbol.IsFree() || slices.ContainsFunc(op.equations, func(e equation) bool { return e.Left.Symbol() != op.symbol }) {
			t = r.lower(op, t) // a variable may match all of t
		}
		fr.FitSlots(1)
		fr.Terms[0] = t
		if first := r.equations(op).First(fr); first >= 0 && (!op.equations[first].Owise || i == len(op.strategy)-1) {
			return r.chosen(&op.equations[first]), nil
		}
	}
	return nil, r.lower(op, t)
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

func (r *Reducer) equations(op *operator) *match.Net {
	if op.net == nil {
		r.compileEquations(op)
	}
	return op.net
}
