package reduce

import (
	"slices"
	"strconv"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// The conditions of one operator often ask the same question, as in
//
//	ceq f(X) = a if p(X) .    ceq f(Y) = b if not p(Y) .
//
// So a call that the plain conditions of two equations make has a slot of its own. Whichever
// equation comes to it first fills the slot, and the later ones recall it.

// A recall is what a builder knows of such calls.
type recall struct {
	calls     []*term.Term // with each variable named after its position
	slots     []int
	positions term.Subst // those names, for the equation at hand
}

// repeatedCalls returns the calls that occur in the plain conditions of two of op's equations.
func (r *Reducer) repeatedCalls(op *operator) (repeated []*term.Term) {
	var seen term.Table
	firstIn := map[int]*term.Statement{} // by number in seen
	for _, e := range op.equations {
		if !e.mayFail {
			continue
		}
		names := namePositions(nil, e.Left, "")
		r.eachCall(e.Cond, func(t *term.Term) {
			call := byPosition(t, names)
			if call == nil || len(repeated) == mostRecalled {
				return
			}
			switch number := seen.Add(call); {
			case firstIn[number] == nil:
				firstIn[number] = e.Statement
			case firstIn[number] != e.Statement && term.Index(repeated, call) < 0:
				repeated = append(repeated, call)
			}
		})
	}
	return repeated
}

const mostRecalled = 8 // since each call of the operator clears their slots

// eachCall visits the subterms of a condition that have variables, and may be costly to evaluate.
func (r *Reducer) eachCall(cond term.Condition, visit func(*term.Term)) {
	var walk func(t *term.Term)
	walk = func(t *term.Term) {
		if t == nil || t.IsVar() || t.IsGround() {
			return
		}
		if op := r.operator(t.Symbol()); !op.inert && op.builtin == nil {
			visit(t)
		}
		for _, operand := range t.Operands() {
			walk(operand)
		}
	}
	for _, fragment := range cond {
		walk(fragment.Left)
		walk(fragment.Right)
	}
}

// namePositions binds each variable of a plain pattern to one that is named after the way to it.
// Two patterns that match one subject give the same value to variables with the same way.
func namePositions(names term.Subst, p *term.Term, way string) term.Subst {
	switch {
	case p.IsGround():
	case !p.IsVar():
		height, _ := p.Power()
		for i, operand := range p.Operands() {
			names = namePositions(names, operand, way+" "+height.String()+"."+strconv.Itoa(i))
		}
	case names.Lookup(p) == nil:
		names = append(names, term.Binding{Var: p, Value: term.Var(way, p.Kind().Top())})
	}
	return names
}

// byPosition renames the variables of t. It returns nil if the left side does not bind them all.
func byPosition(t *term.Term, names term.Subst) *term.Term {
	if slices.ContainsFunc(t.AppendVars(nil), func(v *term.Term) bool { return names.Lookup(v) == nil }) {
		return nil
	}
	return names.Apply(t)
}

// reserveSlots must come first in each equation of an operator, so that all get the same slots.
func reserveSlots(c *match.Compiler, n int) (slots []int) {
	for range n {
		slots = append(slots, c.NewSlot())
	}
	return slots
}

func newRecall(calls []*term.Term, slots []int, left *term.Term) recall {
	if calls == nil {
		return recall{}
	}
	return recall{calls, slots, namePositions(nil, left, "")}
}

// slotOf returns the slot of t, if it is one of the calls.
func (rc *recall) slotOf(t *term.Term) (int, bool) {
	if !slices.ContainsFunc(rc.calls, func(call *term.Term) bool { return call.Symbol() == t.Symbol() }) {
		return 0, false
	}
	if call := byPosition(t, rc.positions); call != nil {
		if i := term.Index(rc.calls, call); i >= 0 {
			return rc.slots[i], true
		}
	}
	return 0, false
}

// fill emits code that evaluates a call into its slot, unless an earlier equation has.
func (b *builder) fill(t *term.Term, slot int) int {
	fork, shared := b.emit(instruction{opcode: opIfKnown, args: []int{slot}}), len(b.computed)
	in := b.application(t)
	in.to = slot
	b.emit(in)
	b.code[fork].jump, b.computed = len(b.code), b.computed[:shared]
	return slot
}
