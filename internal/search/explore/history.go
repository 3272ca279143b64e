package explore

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

const (
	historyRewrites = 1_500_000 // for each number of names in a short search
	maxCalls        = 256       // of one operator on one history
)

// In an observational specification a state is a history: the calls that led to it, known only
// through its observers. There are far too many to try them all, so a search extends only those
// that the observers tell from all before.

// observers returns the functions that take one term of a kind to another kind.
func (e *Explorer) observers(kind *term.Kind) []*term.Symbol {
	return slices.DeleteFunc(slices.Clone(e.Module.Symbols), func(op *term.Symbol) bool {
		return op.Special != "" || op.Range == kind || places(op, kind) != 1 || len(e.Module.EquationsOf(op)) == 0
	})
}

func places(op *term.Symbol, kind *term.Kind) (n int) {
	for _, k := range op.Domain {
		if k == kind {
			n++
		}
	}
	return n
}

// historyState returns a variable for the state if each rule only wraps it in a call, and otherwise nil.
func (e *Explorer) historyState() *term.Term {
	if len(e.Rules) == 0 || slices.ContainsFunc(e.Rules, func(rule *term.Statement) bool {
		return !rule.Left.IsVar() || term.Index(rule.Right.Args(), rule.Left) < 0 || !e.Builds(rule.Right.Symbol())
	}) {
		return nil
	}
	return e.Rules[0].Left
}

// A viewer tells histories apart.
type viewer struct {
	reducer *reduce.Reducer // it should remember observations, each of which goes through a whole history
	v       *term.Term
	views   []*term.Term // calls of the observers on v
	seen    map[uint64]bool
}

// viewer returns nil if v has no observer.
func (c *chooser) viewer(v *term.Term, reducer *reduce.Reducer) *viewer {
	var views []*term.Term
	for _, op := range c.observers(v.Kind()) {
		views = append(views, c.calls(op, v)...)
	}
	if views == nil {
		return nil
	}
	return &viewer{reducer, v, views, map[uint64]bool{}}
}

func (w *viewer) isNew(history *term.Term) bool {
	at, look := term.Subst{{Var: w.v, Value: history}}, uint64(0)
	for _, view := range w.views {
		observed, err := w.reducer.Reduce(unhurried(), at.Apply(view))
		if err != nil {
			return false
		}
		look = combine(look, observed.Hash())
	}
	isNew := !w.seen[look]
	w.seen[look] = true
	return isNew
}

// A historySearch looks for a history that breaks an equation.
type historySearch struct {
	*viewer
	world   *ground.World
	choices *chooser
	starts  []*term.Term
	steps   []*term.Term // calls on v
	tried   int          // observations and witnesses
}

// searchHistories looks for a witness against an equation in which one variable is a history.
func (e *Explorer) searchHistories(ctx context.Context, c *model.Claim, effort Effort) (term.Subst, bool) {
	budget := historyRewrites
	if effort == Deep {
		budget *= 8
	}
	for _, v := range ground.Further(c) {
		for size := 2; size <= usualSize; size++ {
			h := e.history(v, size)
			if h == nil {
				break
			}
			if witness := h.witness(ctx, c, h.distinct(ctx, budget)); witness != nil {
				values, err := e.Values(ctx, ground.Further(c), witness)
				return values, err == nil
			}
		}
	}
	return nil, false
}

// Histories returns a test of equations about v against a fixed set of short histories, or nil if v is no history.
func (e *Explorer) Histories(ctx context.Context, v *term.Term) (breaks func(*model.Claim) bool) {
	// Out of time, there is no test, or it finds nothing.
	breaks, _ = inTurn(ctx, e, func() func(*model.Claim) bool {
		h := e.history(v, usualSize)
		if h == nil {
			return nil
		}
		known := slices.Collect(h.distinct(ctx, historyRewrites/8))
		return func(c *model.Claim) bool {
			witness, _ := inTurn(ctx, e, func() term.Subst { return h.witness(ctx, c, slices.Values(known)) })
			return witness != nil
		}
	})
	return breaks
}

// history returns the search with so many names, or nil if v is no history.
func (e *Explorer) history(v *term.Term, size int) *historySearch {
	choices := e.chooser(size, false)
	h := &historySearch{world: ground.New(e.System), choices: choices}
	for _, op := range e.Module.Constructors(v.Sort()) {
		switch n := places(op, v.Kind()); {
		case op.Special != "" || n > 1:
			return nil
		case n == 0:
			h.starts = append(h.starts, choices.calls(op, v)...)
		default:
			h.steps = append(h.steps, choices.calls(op, v)...)
		}
	}
	h.world.Reducer = e.Reducer.Fork()
	h.world.Reducer.Memo = e.observers(v.Kind())
	if h.viewer = choices.viewer(v, h.world.Reducer); h.viewer == nil || h.steps == nil {
		return nil
	}
	return h
}

// calls returns op with v in the place of its kind, and a few values in the others.
func (c *chooser) calls(op *term.Symbol, v *term.Term) (calls []*term.Term) {
	args := make([]*term.Term, op.Arity())
	var vars []*term.Term
	var classes []*class
	for i, sort := range op.Decls[0].Args {
		if args[i] = v; sort.Kind != v.Kind() {
			args[i] = term.Var(fmt.Sprint("argument ", i), sort)
			vars, classes = append(vars, args[i]), append(classes, c.flow().argument(op, i))
		}
	}
	for _, s := range c.combinations(vars, classes) {
		calls = append(calls, s.Apply(term.App(op, args...)))
	}
	return calls
}

// combinations returns the ways to give each variable one of its first few values.
func (c *chooser) combinations(vars []*term.Term, classes []*class) []term.Subst {
	found := []term.Subst{nil}
	for i, v := range vars {
		class := classes[i]
		values, breadth := c.domain(v.Sort(), class, nil), c.breadth(v, class)
		var extended []term.Subst
		for k := 0; k < breadth && values.at(k) != nil; k++ {
			for _, s := range found[:min(len(found), maxCalls-len(extended))] {
				extended = append(extended, s.Bind(v, values.at(k)))
			}
		}
		found = extended
	}
	return found
}

// witness returns values that break a claim in one of some histories, or nil.
func (h *historySearch) witness(ctx context.Context, c *model.Claim, histories iter.Seq[*term.Term]) term.Subst {
	var vars []*term.Term
	var classes []*class
	for _, u := range h.choices.furtherOf(c) {
		if !term.Equal(u.v, h.v) {
			vars, classes = append(vars, u.v), append(classes, u.domain.class)
		}
	}
	others := h.choices.combinations(vars, classes)
	for value := range histories {
		h.tried += len(others)
		for _, s := range others {
			if broken, _ := h.world.Breaks(ctx, c, s.Bind(h.v, value)); broken { // an evaluation that runs away shows nothing
				return s.Bind(h.v, value)
			}
		}
	}
	return nil
}

// distinct yields the histories that the observers tell from all shorter ones.
func (h *historySearch) distinct(ctx context.Context, budget int) iter.Seq[*term.Term] {
	return func(yield func(*term.Term) bool) {
		var frontier []*term.Term
		// try reports whether the search is over.
		try := func(call *term.Term) bool {
			value, err := h.reducer.Reduce(ctx, call)
			if h.tried += len(h.views); err == nil && value.Sort().Leq(h.v.Sort()) && h.isNew(value) {
				if frontier = append(frontier, value); !yield(value) {
					return true
				}
			}
			return ctx.Err() != nil || h.reducer.Rewrites()+h.tried > budget
		}
		over := slices.ContainsFunc(h.starts, try)
		for i := 0; i < len(frontier) && !over; i++ {
			at := term.Subst{{Var: h.v, Value: frontier[i]}}
			over = slices.ContainsFunc(h.steps, func(step *term.Term) bool { return try(at.Apply(step)) })
		}
	}
}
