// Package reduce applies a module's statements: equations and memberships to a normal form, and
// rules for one step.
//
// It follows Maude: arguments first unless a strategy says otherwise, built-ins before equations,
// owise last, and memberships once no equation applies. Left-hand sides are compiled by package
// match, and right-hand sides to code that never builds a term only to rewrite it.
package reduce

import (
	"context"

	"reprove/rewrite/match"
	"reprove/rewrite/stack"
	"reprove/rewrite/term"
)

// A Reducer evaluates the terms of one module, for one goroutine. It is cheap to make, and compiles
// each operator on first use. A function that it calls back may use it again.
type Reducer struct {
	Limits Limits

	// Interpret, if set before first use, gives the value of each call of a theory's operator on
	// normal forms, or nil to leave the call to the equations. It must not change its answers.
	Interpret func(call *term.Term) *term.Term

	module    *term.Module
	operators []*operator     // by Symbol.Index
	truth     [2]*term.Symbol // false and true
	normal    term.Stamp
	queries   map[uint64]*Query
	stepper   *Stepper // for rewrite conditions

	top      *frame
	base     frame
	lastKept *frame // between calls, if there have been as many as keptFrames
	meter
}

// A frame is the workspace of one call. Frames form a chain that is kept for later calls.
type frame struct {
	match.Frame
	previous, next *frame
	depth          int
	used           bool // since the last sweep
}

// New returns a Reducer with the default limits.
func New(m *term.Module) *Reducer {
	r := &Reducer{Limits: DefaultLimits(), module: m, operators: make([]*operator, len(m.Symbols)), normal: m.NewStamp()}
	r.top, r.truth = &r.base, [2]*term.Symbol{m.Special(term.False), m.Special(term.True)}
	return r
}

// Fork returns a Reducer like r, for another goroutine.
func (r *Reducer) Fork() *Reducer {
	fork := New(r.module)
	fork.Limits, fork.Interpret, fork.normal = r.Limits, r.Interpret, r.normal
	return fork
}

// Module returns the module whose statements r applies.
func (r *Reducer) Module() *term.Module { return r.module }

// Reduce returns the normal form of t. Its variables are constants.
// The error is that of ctx, or a *LimitError.
func (r *Reducer) Reduce(ctx context.Context, t *term.Term) (normal *term.Term, err error) {
	err = r.guard(ctx, func() { normal = r.normalize(t) })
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
	r.nested(func(*frame) {
		i := -1
		t = r.settle(op, t.MapOperands(func(operand *term.Term) *term.Term {
			if i++; op.isEager(i) {
				return r.normalize(operand)
			}
			return operand
		}))
	})
	r.normal.Put(t)
	return t
}

// settle evaluates a term that was built with op from normal eager arguments. It may have collapsed.
func (r *Reducer) settle(op *operator, t *term.Term) *term.Term {
	if op.inert && t.Symbol() == op.symbol {
		return t
	}
	r.nested(func(fr *frame) {
		code, normal := r.dispatchTerm(op, t, fr)
		if t = normal; t == nil {
			t = r.run(code, fr)
		}
	})
	return t
}

const keptFrames = 64 // between calls

// nested runs work in a frame of its own.
func (r *Reducer) nested(work func(*frame)) {
	fr := r.push()
	if stack.IsFull(fr.depth) {
		onNewStack(work, fr)
	} else {
		work(fr)
	}
	r.top = fr.previous
}

func (r *Reducer) push() *frame {
	if r.top.next == nil {
		r.addFrame()
	}
	r.top = r.top.next
	r.top.used = true
	return r.top
}

// sweep clears the frames of calls that have returned, which would keep dead terms alive.
func (r *Reducer) sweep() {
	for fr := r.top.next; fr != nil && fr.used; fr = fr.next {
		clear(fr.Terms)
		fr.used = false
	}
}

func (r *Reducer) addFrame() {
	depth := r.top.depth + 1
	if depth > r.Limits.Depth {
		r.exceed("nested calls", r.Limits.Depth)
	}
	if stack.IsFull(depth) {
		r.checkMemory()
	}
	r.top.next = &frame{Frame: match.Frame{Host: (*host)(r)}, previous: r.top, depth: depth}
	if depth == keptFrames {
		r.lastKept = r.top.next
	}
}

func onNewStack(work func(*frame), fr *frame) {
	stack.Fresh(func() *frame {
		work(fr)
		return fr
	})
}

// A host is a Reducer as package match sees it.
type host Reducer

func (h *host) Refine(t *term.Term) *term.Term { return (*Reducer)(h).refine(t) }

func (h *host) Tick() { (*Reducer)(h).note(nil) }
