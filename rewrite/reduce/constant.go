package reduce

import "reprove/rewrite/term"

// constant returns the instruction for a term with no bound variable. It is evaluated on first use.
func (b *builder) constant(t *term.Term) instruction {
	if b.r.isNormal(t) {
		return instruction{opcode: opConstant, value: t}
	}
	return instruction{opcode: opConstant, term: t, ofModule: b.ofModule}
}

// isNormal reports whether t is plainly a normal form: no statement or built-in bears on any part of it.
func (r *Reducer) isNormal(t *term.Term) bool {
	if t.IsVar() {
		return true
	}
	op := r.operator(t.Symbol())
	if t.IsLiteral() {
		return op.inert || !op.actsOnLiterals()
	}
	for _, operand := range t.Operands() {
		if !op.inert || !r.isNormal(operand) {
			return false
		}
	}
	return op.inert
}

// settleConstant gives an instruction its value. Only those of the module are noted, since there is no end to others.
func (r *Reducer) settleConstant(in *instruction) {
	if !in.ofModule {
		in.value = r.normalize(unshared(in.term))
		return
	}
	value, known := r.values.Load(in.term)
	if !known {
		r.requireOwnWork()
		value = r.normalize(unshared(in.term))
		r.values.Store(in.term, value)
	}
	in.value = value.(*term.Term)
	r.constants = append(r.constants, in)
}

// unshared copies a term of the module. Other Reducers stamp that too, so what a stamp spares
// would differ from run to run, and the count of rewrites with it.
func unshared(t *term.Term) *term.Term {
	if t.Len() == 0 {
		return t
	}
	operands := make([]*term.Term, t.Len())
	for i, operand := range t.Operands() {
		operands[i] = unshared(operand)
	}
	return t.WithOperands(operands...)
}
