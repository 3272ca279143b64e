// Package explore looks at small instances of a system: values of its sorts, initial states, and
// the states that a few steps reach. It finds traces, witnesses and counterexamples to induction.
//
// What it returns has been checked by package ground; finding nothing shows nothing. Its budgets
// count steps, never time, so an answer does not depend on the machine or on earlier questions.
package explore

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// An Effort says how far to search.
type Effort int

// The efforts.
const (
	Short Effort = iota // 12 steps from up to 4 processes, and further where that is cheap
	Far                 // long runs alone, and only where the specification has a number that Short does not reach
	Probe               // a few random runs of up to 8 processes
	Deep                // also up to 8 processes, and long runs
)

// An Explorer explores one system, as far as it is asked to. Goroutines may share it, and take
// turns. Its methods fail only with the error of their context.
type Explorer struct {
	*ground.World
	claims []*model.Claim
	turn   chan struct{}

	analysis   *flow
	theories   theories
	generators map[int]*generator
	builders   map[*term.Sort][]*constructor
	firsts     map[int]smallest
	pools      map[round]*pool
	further    map[*model.Claim][]unknown
	rootStates termSet
	toured     *tour
}

// rewriteLimit and depthLimit end an evaluation that runs away, as one on an unlikely value may.
const (
	rewriteLimit = 200_000
	depthLimit   = 30_000
	runawayCost  = 500 // of a puzzle's budget
)

// New returns an Explorer that also tries the constants of the claims. It does no work yet.
func New(sys *model.System, claims []*model.Claim) *Explorer {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *model.Claim) bool { return logic.Exceeds(sys, c) })
	if logic.Exceeds(sys, &model.Claim{}) {
		sys = &model.System{Module: sys.Module, Rules: sys.Rules}
	}
	e := &Explorer{World: ground.New(sys), claims: claims, turn: make(chan struct{}, 1),
		generators: map[int]*generator{}, builders: map[*term.Sort][]*constructor{},
		firsts: map[int]smallest{}, pools: map[round]*pool{}, further: map[*model.Claim][]unknown{}}
	e.Reducer.Limits.Rewrites, e.Reducer.Limits.Depth = rewriteLimit, depthLimit
	e.Reducer.Limits.Size = builtin.MaxBits / 64 // so that no built-in keeps an unhurried evaluation waiting
	if state := e.historyState(); state != nil {
		e.Reducer.Memo = e.observers(state.Kind())
	}
	return e
}

// inTurn runs a search once no other runs. What it finds after ctx has ended is dropped.
func inTurn[T any](ctx context.Context, e *Explorer, search func() T) (found T, err error) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return found, ctx.Err()
	}
	if e.theories.universe == 0 {
		e.interpretTheories()
	}
	if outcome := search(); ctx.Err() == nil {
		return outcome, nil
	}
	return found, ctx.Err()
}

// inInstance is inTurn for a search whose findings hold only in a true instance of the theories.
// Where none is known, it finds nothing.
func inInstance[T any](ctx context.Context, e *Explorer, search func() T) (T, error) {
	return inTurn(ctx, e, func() (found T) {
		if e.theories.modelled {
			found = search()
		}
		return found
	})
}

// unhurried is the context of single evaluations. Their results are kept for later callers, so one
// caller's deadline must not cut them short; rewriteLimit bounds them instead.
func unhurried() context.Context { return context.Background() }

func (e *Explorer) flow() *flow {
	if e.analysis == nil {
		e.analysis = newFlow(e.System, e.claims)
		for _, c := range e.claims {
			cond := slices.Concat(c.Given, c.Then)
			for _, v := range cond.AppendVars(nil) {
				if pivots := e.pivots(cond, v, nil); len(pivots) > 0 {
					e.analysis.variable(c, v).add(pivots[0])
				}
			}
		}
	}
	return e.analysis
}

// normal returns the normal form of t, or nil if its evaluation runs away.
func (e *Explorer) normal(t *term.Term) *term.Term {
	normal, err := e.Reducer.Reduce(unhurried(), t)
	if err != nil {
		return nil
	}
	return normal
}

// solutions returns up to limit extensions of s that meet cond.
func (e *Explorer) solutions(cond term.Condition, s term.Subst, limit int) (found []term.Subst, err error) {
	if len(cond) == 0 {
		return []term.Subst{s}, nil
	}
	err = e.Reducer.Solve(unhurried(), cond, s, func(solution term.Subst) bool {
		found = append(found, solution)
		return len(found) < limit
	})
	return found, err
}

func (e *Explorer) meets(cond term.Condition, s term.Subst) bool {
	found, _ := e.solutions(cond, s, 1)
	return len(found) > 0
}

func binds(s term.Subst, vars []*term.Term) bool {
	return !slices.ContainsFunc(vars, func(v *term.Term) bool { return s.Lookup(v) == nil })
}

// only returns the bindings of s for those of vars that it has.
func only(s term.Subst, vars []*term.Term) term.Subst {
	var kept term.Subst
	for _, v := range vars {
		if value := s.Lookup(v); value != nil {
			kept = append(kept, term.Binding{Var: v, Value: value})
		}
	}
	return kept
}

// Instances returns up to limit choices of values for vars that meet cond, smallest first.
func (e *Explorer) Instances(ctx context.Context, vars []*term.Term, cond term.Condition, limit int) ([]term.Subst, error) {
	return inInstance(ctx, e, func() (found []term.Subst) {
		for s := range e.solve(puzzle{unknowns: e.unknowns(vars, cond, nil), cond: cond, budget: 2000 + 10*limit}) {
			if values, err := e.Values(ctx, vars, s); err == nil {
				found = append(found, values)
			}
			if len(found) == limit || ctx.Err() != nil {
				break
			}
		}
		return found
	})
}

// unknowns prepares variables that the flow knows nothing of. Each tries what hints give to it,
// the literals of cond, and small values.
func (e *Explorer) unknowns(vars []*term.Term, cond term.Condition, hints term.Subst) []unknown {
	c := &class{arithmetic: true}
	cond.Map(func(t *term.Term) *term.Term {
		t.Any(func(part *term.Term) bool {
			if part.IsLiteral() {
				c.add(part)
			}
			return false
		})
		return t
	})
	unknowns := make([]unknown, len(vars))
	for i, v := range vars {
		unknowns[i] = unknown{v: v, domain: e.generator(usualWidth).domain(v.Sort(), c, nil)}
		if hint := hints.Lookup(v); hint != nil {
			unknowns[i].first = []*term.Term{hint}
		}
	}
	return unknowns
}
