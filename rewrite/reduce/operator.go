package reduce

import (
	"math"
	"slices"

	"reprove/rewrite/builtin"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// An operator is a symbol with all that bears on evaluating it.
type operator struct {
	net       *match.Net  // of the equations, once compiled
	equations []equation  // owise ones last
	recalled  []int       // the slots in which conditions leave values for later equations
	entry     instruction // the code of a call that is unbuilt

	symbol      *term.Symbol
	builtin     builtin.Func
	memberships *memberships
	memo        *memo

	// The strategy is cut where it first tries equations. Callers evaluate the arguments before that.
	eager    []bool // by argument; nil if all are
	strategy []int  // the rest

	inert   bool // its applications to normal forms are normal
	unbuilt bool // its equations match the arguments, so that a call is built only if it stays stuck
	plain   bool // it is unbuilt, and neither a built-in nor a step of a match sees its arguments
}

type equation struct {
	*term.Statement
	code    *instruction
	mayFail bool // the code starts with the condition
}

// A memo holds the normal forms of calls.
type memo struct {
	calls   term.Table
	results map[int]*term.Term
}

func (r *Reducer) operator(f *term.Symbol) *operator {
	if f.Index < len(r.operators) {
		if op := r.operators[f.Index]; op != nil && op.symbol == f {
			return op
		}
	}
	op := r.newOperator(f)
	if f.Index < len(r.operators) {
		r.operators[f.Index] = op
	}
	return op
}

func (r *Reducer) newOperator(f *term.Symbol) *operator {
	op := &operator{symbol: f, builtin: r.builtin(f), memberships: r.membershipsOf(f)}
	op.setStrategy()
	if f.Memo || slices.Contains(r.Memo, f) {
		op.memo = &memo{results: map[int]*term.Term{}}
	}
	op.unbuilt = f.IsFree() && len(op.strategy) == 1 && op.eager == nil && op.memo == nil && !headsLiterals(f)
	candidates := r.equationsFor(f)
	for _, owise := range []bool{false, true} {
		for _, s := range candidates {
			if s.Owise == owise && !s.Nonexec && match.MayHead(s.Left, f, r.lowerSorts()) {
				op.equations = append(op.equations, equation{Statement: s})
				op.unbuilt = op.unbuilt && s.Left.Symbol() == f
			}
		}
	}
	if op.memo != nil || op.memberships != nil || f.Special == term.ModelCheck {
		r.remembering = append(r.remembering, op)
	}
	op.entry = instruction{opcode: opCompile, callee: op}
	isGeneral := func(e equation) bool { return !r.isPlain(e.Statement) }
	op.plain = op.unbuilt && op.builtin == nil && !slices.ContainsFunc(op.equations, isGeneral)
	op.inert = op.builtin == nil && !r.isTotal(f) && !op.hasStatements() && len(op.strategy) == 1 &&
		(op.eager == nil || len(r.module.Memberships) == 0)
	return op
}

func (r *Reducer) forget(op *operator) {
	op.builtin = r.builtin(op.symbol)
	if op.memo != nil {
		op.memo = &memo{results: map[int]*term.Term{}}
	}
	if op.memberships != nil {
		clear(op.memberships.settled[:])
	}
}

func headsLiterals(f *term.Symbol) bool {
	return f.Special == term.Zero || f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids
}

func (op *operator) isPlainMultiset() bool {
	return op.inert && op.eager == nil && op.symbol.Assoc && op.symbol.Comm
}

func (op *operator) hasStatements() bool { return len(op.equations) > 0 || op.memberships != nil }

// actsOnLiterals reports whether a statement may apply to a literal or constant that op heads.
// Maude tries no equation on a negative or rational numeral.
func (op *operator) actsOnLiterals() bool {
	return op.memberships != nil || len(op.equations) > 0 && !op.isSignOrDivision()
}

func (op *operator) isSignOrDivision() bool {
	return op.symbol.Special == term.Minus || op.symbol.Special == term.Division
}

func (op *operator) setStrategy() {
	f, steps := op.symbol, op.symbol.Strat
	if f.Special == term.Branch {
		steps = []int{1, 0, 2, 3, 0} // as in Maude, both branches of a stuck test are evaluated
	}
	if op.strategy = []int{0}; len(steps) == 0 {
		return
	}
	if steps[len(steps)-1] != 0 {
		steps = append(slices.Clip(steps), 0)
	}
	first := slices.Index(steps, 0)
	op.strategy, op.eager = steps[first:], make([]bool, f.Arity())
	for i := range op.eager {
		op.eager[i] = op.names(steps[:first], i)
	}
	if !slices.Contains(op.eager, false) {
		op.eager = nil
	}
}

// names reports whether some steps of a strategy evaluate operand i. Axioms may put any operand anywhere.
func (op *operator) names(steps []int, i int) bool {
	return slices.ContainsFunc(steps, func(step int) bool { return step == i+1 || step > 0 && (op.symbol.Assoc || op.symbol.Comm) })
}

func (op *operator) isEager(i int) bool { return op.eager == nil || op.eager[min(i, len(op.eager)-1)] }

// isLazy reports whether operand i stays unevaluated even in a normal form.
func (op *operator) isLazy(i int) bool { return !op.isEager(i) && !op.names(op.strategy, i) }

// isPlain reports whether a statement matches, and its condition holds, in at most one way.
func (r *Reducer) isPlain(s *term.Statement) bool {
	return match.IsPlain(s.Left, r.lowerSorts()) && !slices.ContainsFunc(s.Cond, func(fragment term.Fragment) bool {
		return fragment.Form == term.Rewrites || fragment.Form == term.Matches && !match.IsPlain(fragment.Left, r.lowerSorts())
	})
}

func (r *Reducer) compile(op *operator) {
	if op.net == nil {
		r.compileEquations(op)
	}
}

func (r *Reducer) compileEquations(op *operator) {
	scope, lefts := match.Portions, make([]*term.Term, len(op.equations))
	if op.unbuilt {
		scope = match.Arguments
	}
	for i, e := range op.equations {
		lefts[i] = e.Left
		op.equations[i].mayFail = op.unbuilt && e.Cond != nil && r.isPlain(e.Statement)
	}
	repeated := r.repeatedCalls(op)
	op.net = match.NewNet(op.symbol, scope, lefts, r.lowerSorts(), func(i int, c *match.Compiler, extension *match.Extension) match.Step {
		e := &op.equations[i]
		b := r.newBuilder(c, e.Statement)
		b.head, b.ofModule = op, true
		b.assess(e.Left, unsettled)
		c.Indifferent = func(v *term.Term) bool { return isLocal(v, e.Left, e.Cond) }
		op.recalled = reserveSlots(c, len(repeated))
		c.Solve()
		if e.mayFail {
			b.recalled = newRecall(repeated, op.recalled, e.Left)
			b.plainCondition(e.Cond)
		} else {
			b.condition(e.Cond)
		}
		e.code = b.rightSide(e.Right, extension)
		return nil
	})
	op.entry.opcode, op.entry.root, op.entry.x = opMatch, op.net.Root(), op.net.Size().Slots()
	if !op.plain {
		op.entry.x = math.MaxInt // so that each call is prepared
	}
}

// isLocal reports whether v occurs once in a pattern and not at all in its condition.
func isLocal(v, pattern *term.Term, cond term.Condition) bool {
	return occurrences(v, pattern) == 1 && term.Index(cond.AppendVars(nil), v) < 0
}

func occurrences(v, t *term.Term) (n int) {
	if term.Equal(v, t) {
		return 1
	}
	for _, operand := range t.Operands() {
		n += occurrences(v, operand)
	}
	return n
}
