package explore

import (
	"context"
	"slices"

	"reprove/prover/kernel/ground"
	"reprove/prover/model"
	"reprove/rewrite/term"
)

const (
	historyRewrites = 1_500_000 // for each number of names in a short search
	maxCalls        = 256       // of one operator on one history
)

// A history is a variable of an observational specification: its values are the calls that led to a
// state, which is known only through its observers. There are too many to try by size, so the search
// extends only those that the observers tell from all before.
type history struct {
	*chooser
	world *ground.World // remembers observations, each of which goes through the whole history
	claim *model.Claim
	v     *term.Term

	starts       []*term.Term
	steps, views []*term.Term // calls on v
	others       []term.Subst // values for the claim's other variables
}

// searchHistories looks for a witness against an equation in which one variable is a history.
func (e *Explorer) searchHistories(ctx context.Context, c *model.Claim, effort Effort) (term.Subst, bool) {
	budget := historyRewrites
	if effort == Deep {
		budget *= 8
	}
	for _, v := range ground.Further(c) {
		for size := 2; size <= usualSize; size++ {
			h := e.history(c, v, size)
			if h == nil {
				break
			}
			if witness := h.search(ctx, budget); witness != nil {
				values, err := e.Values(ctx, ground.Further(c), witness)
				return values, err == nil
			}
		}
	}
	return nil, false
}

// history returns the search with so many names, or nil if v is no history.
func (e *Explorer) history(c *model.Claim, v *term.Term, size int) *history {
	h := &history{chooser: e.chooser(size, false), world: ground.New(e.System), claim: c, v: v}
	h.world.Reducer = e.Reducer.Fork()
	for _, op := range e.Module.Symbols {
		place := slices.Index(op.Domain, v.Kind())
		switch builds := e.Builds(op) && op.Range == v.Kind(); {
		case op.Special != "" || slices.Contains(op.Domain[place+1:], v.Kind()):
			if builds {
				return nil
			}
		case builds && place < 0:
			h.starts = append(h.starts, h.calls(op, place)...)
		case builds:
			h.steps = append(h.steps, h.calls(op, place)...)
		case place >= 0 && op.Range != v.Kind() && len(e.Module.EquationsOf(op)) > 0:
			h.views, h.world.Reducer.Memo = append(h.views, h.calls(op, place)...), append(h.world.Reducer.Memo, op)
		}
	}
	if len(h.steps) == 0 || len(h.views) == 0 {
		return nil
	}
	others := slices.DeleteFunc(ground.Further(c), func(u *term.Term) bool { return term.Equal(u, v) })
	h.others = h.combinations(others, func(i int) *class {
		if slices.Contains(e.claims, c) {
			return e.flow().variable(c, others[i])
		}
		return &class{arithmetic: true}
	})
	return h
}

// calls returns op with the history in a place, if that is not negative, and a few values elsewhere.
func (h *history) calls(op *term.Symbol, place int) (calls []*term.Term) {
	args := make([]*term.Term, op.Arity())
	var vars []*term.Term
	var classes []*class
	for i, sort := range op.Decls[0].Args {
		if args[i] = h.v; i != place {
			args[i] = term.Var(string(rune('a'+i))+" argument", sort)
			vars, classes = append(vars, args[i]), append(classes, h.flow().argument(op, i))
		}
	}
	for _, s := range h.combinations(vars, func(i int) *class { return classes[i] }) {
		calls = append(calls, s.Apply(term.App(op, args...)))
	}
	return calls
}

// combinations returns the ways to give each variable one of its first few values.
func (c *chooser) combinations(vars []*term.Term, classOf func(i int) *class) []term.Subst {
	found := []term.Subst{nil}
	for i, v := range vars {
		class := classOf(i)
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

func (h *history) search(ctx context.Context, budget int) term.Subst {
	reducer, seen := h.world.Reducer, map[uint64]bool{}
	var frontier []*term.Term
	tried := 0
	// try reports whether the search is over. An evaluation that runs away shows nothing.
	var witness term.Subst
	try := func(call *term.Term) bool {
		tried += len(h.views)
		value, err := reducer.Reduce(ctx, call)
		if err != nil || !value.Sort().Leq(h.v.Sort()) {
			return err != nil
		}
		at, look := term.Subst{{Var: h.v, Value: value}}, uint64(0)
		for _, view := range h.views {
			observed, err := reducer.Reduce(ctx, at.Apply(view))
			if err != nil {
				return true
			}
			look = combine(look, observed.Hash())
		}
		if !seen[look] {
			seen[look], frontier, tried = true, append(frontier, value), tried+len(h.others)
			for _, others := range h.others {
				if broken, _ := h.world.Breaks(ctx, h.claim, slices.Concat(at, others)); broken {
					witness = slices.Concat(at, others)
					return true
				}
			}
		}
		return reducer.Rewrites()+tried > budget
	}
	over := slices.ContainsFunc(h.starts, try)
	for i := 0; i < len(frontier) && !over; i++ {
		at := term.Subst{{Var: h.v, Value: frontier[i]}}
		over = slices.ContainsFunc(h.steps, func(step *term.Term) bool { return try(at.Apply(step)) })
	}
	return witness
}
