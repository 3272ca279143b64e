// Package reduce applies a module's statements: equations and memberships to a normal form, and
// rules for one step.
//
// It follows Maude: arguments first unless a strategy says otherwise, built-ins before equations,
// owise last, and memberships once no equation applies. Left-hand sides are compiled by package
// match, and right-hand sides to code that never builds a term only to rewrite it.
package reduce

import (
	"context"
	"sync"

	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// A Reducer evaluates the terms of one module, for one goroutine. It is cheap to make, and compiles
// each operator on first use. A function that it calls back may use it again.
type Reducer struct {
	Limits Limits
	// Approximate takes the best value at hand for a built-in whose value in Maude is not known, such
	// as a sine. Without it, such a call stops the computation with an *InexactError.
	Approximate bool

	// Interpret, if set before first use, gives the value of each call of a theory's operator on
	// normal forms, or nil to leave the call to the equations. It must not change its answers.
	// In a Loose module it also gives the value of each call that no equation covers.
	Interpret func(call *term.Term) *term.Term
	// Watch, if set before first use, hears of each call of these free operators on normal forms, before the
	// equations are tried. A fork does not take it over.
	Watch map[*term.Symbol]func(call *term.Term)
	// Memo, if set before first use, names operators to treat as if they had the attribute memo.
	Memo []*term.Symbol
	// Extension, if set before first use, gives the function of a built-in that a package above computes, or nil.
	Extension func(r *Reducer, f *term.Symbol) builtin.Func

	// SpareCores, if set, says how many more goroutines Reduce may use for arguments that take long.
	SpareCores func() int

	module    *term.Module
	operators []*operator     // by Symbol.Index
	truth     [2]*term.Symbol // false and true
	normal    term.Stamp
	index     equationIndex
	queries   map[uint64]*Query
	stepper   *Stepper // for rewrite conditions

	values      *sync.Map      // the normal forms of ground terms, which helpers read too
	constants   []*instruction // that have a value
	remembering []*operator    // that keep results

	nursery  term.Nursery
	nesting  int // of calls in the stack of this goroutine
	top      *frame
	base     frame
	lastKept *frame // between calls, if there have been as many as keptFrames
	meter
	member
}

// New returns a Reducer with the default limits.
func New(m *term.Module) *Reducer {
	r := &Reducer{Limits: DefaultLimits(), module: m, operators: make([]*operator, len(m.Symbols)), normal: m.NewStamp()}
	r.values = new(sync.Map)
	r.top, r.truth = &r.base, [2]*term.Symbol{m.Special(term.False), m.Special(term.True)}
	return r
}

// Fork returns a Reducer like r, for another goroutine.
func (r *Reducer) Fork() *Reducer {
	fork := New(r.module)
	fork.Limits, fork.Interpret, fork.Memo, fork.normal = r.Limits, r.Interpret, r.Memo, r.normal
	fork.Approximate, fork.Extension = r.Approximate, r.Extension
	return fork
}

// Forget drops the values that r has computed, and its count of rewrites, but keeps what it has compiled.
// It then counts as a new Reducer would. It must not be at work.
func (r *Reducer) Forget() {
	r.values = new(sync.Map)
	for _, in := range r.constants {
		in.value = nil
	}
	for _, op := range r.remembering {
		r.forget(op)
	}
	r.constants, r.stepper, r.queries = r.constants[:0], nil, nil
	r.normal, r.meter = r.module.NewStamp(), meter{}
}

// Module returns the module whose statements r applies.
func (r *Reducer) Module() *term.Module { return r.module }

// Reduce returns the normal form of t. Its variables are constants.
// The error is that of ctx, a *LimitError or an *InexactError.
func (r *Reducer) Reduce(ctx context.Context, t *term.Term) (normal *term.Term, err error) {
	if r.SpareCores != nil && r.top == &r.base && r.Interpret == nil && len(r.module.Memberships) == 0 {
		r.mayShare = true
		defer r.dismissCrew()
	}
	err = r.guard(ctx, func() { normal = r.normalize(t) })
	return normal, err
}

// Apply is Reduce on f applied to normal forms, which it does not look into again.
func (r *Reducer) Apply(ctx context.Context, f *term.Symbol, args ...*term.Term) (normal *term.Term, err error) {
	err = r.guard(ctx, func() {
		op := r.operator(f)
		if !op.unbuilt {
			normal = r.normalize(term.App(f, args...))
			return
		}
		fr := r.push()
		fr.FitSlots(len(args))
		normal = r.finish(r.dispatch(op, copy(fr.Terms, args)))
		r.pop()
	})
	return normal, err
}

// normalize evaluates a term of which nothing is known.
func (r *Reducer) normalize(t *term.Term) *term.Term {
	if t.IsVar() || r.normal.IsOn(t) {
		return t
	}
	op := r.operator(t.Symbol())
	if t.Len() == 0 && (op.inert || t.IsLiteral() && !op.actsOnLiterals()) {
		return t
	}
	r.requireOwnWork()
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.normalize(t) })
	}
	r.push()
	i := -1
	normal := r.settle(op, t.MapOperands(func(operand *term.Term) *term.Term {
		if i++; op.isEager(i) {
			return r.normalize(operand)
		}
		return operand
	}))
	r.pop()
	r.markNormal(normal)
	return normal
}

// markNormal spares t being evaluated again. A constant is shared with other Reducers, whose stamps would come and go.
func (r *Reducer) markNormal(t *term.Term) {
	if t.Len() > 0 {
		r.normal.Put(t)
	}
}

// settle evaluates a term that was built with op from normal eager arguments. It may have collapsed.
func (r *Reducer) settle(op *operator, t *term.Term) *term.Term {
	if op.inert && t.Symbol() == op.symbol {
		return t
	}
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.settle(op, t) })
	}
	r.push()
	normal := r.finish(r.dispatchTerm(op, t))
	r.pop()
	return normal
}

// A host is a Reducer as package match sees it.
type host Reducer

func (h *host) Refine(t *term.Term) *term.Term { return (*Reducer)(h).refine(t) }

func (h *host) Tick() { (*Reducer)(h).note(nil) }
