// Package finite settles claims about systems with finitely many reachable states, by visiting them all.
// It also finds the fair runs that break a liveness claim, in any part of a system.
//
// It is trusted, and so is the engine whose steps it takes. It answers only where package ground can list all
// initial states and all values of the rules' unbound variables, and can decide the claim in each state.
package finite

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// ErrNotFinite says that visiting more states cannot settle a claim.
var ErrNotFinite = errors.New("the states are not seen to be finitely many")

// The limits past which a system counts as infinite.
const (
	MaxStates = 20_000_000
	maxStarts = 100_000
	maxWords  = 1 << 14 // in one number or collection
)

// A Proof says that a claim holds, since all states of its system have been visited. Only this package makes one.
type Proof struct {
	system *model.System
	claim  *model.Claim
	states int
}

// Proves reports whether p is a proof of that claim about that system.
func (p *Proof) Proves(system *model.System, c *model.Claim) bool {
	return p != nil && p.system == system && p.claim == c
}

// States returns how many states were visited.
func (p *Proof) States() int { return p.states }

// Prove visits all states of a system, and returns an error unless a Safety or a liveness claim holds.
func Prove(ctx context.Context, sys *model.System, c *model.Claim) (*Proof, error) {
	return prove(ctx, newWorld(sys), c)
}

func prove(ctx context.Context, w *ground.World, c *model.Claim) (proof *Proof, err error) {
	if c.Kind.IsLiveness() {
		var runs *Runs
		runs, err = allRuns(ctx, w, c)
		if err == nil {
			_, proof, err = runs.Extend(ctx, MaxStates)
		}
	} else {
		g := NewGraph(w.System)
		g.world = w
		_, proof, err = g.NewVisit(c).Extend(ctx, MaxStates)
	}
	if err == nil && proof == nil {
		err = errors.New("visiting its states does not prove it")
	}
	return proof, err
}

// Starts returns all initial states, or ErrNotFinite.
func Starts(ctx context.Context, w *ground.World) (starts []model.Step, err error) {
	for i, init := range w.Inits {
		query := w.InitQuery(i)
		var inner error
		complete, err := query.List(ctx, nil, nil, func(s term.Subst) bool {
			first := model.Step{Init: i, Subst: ground.Only(s, query.Further)}
			first.State, inner = w.Reduce(ctx, init.Term, s)
			starts = append(starts, first)
			return inner == nil && len(starts) <= maxStarts
		})
		if !complete || err != nil || inner != nil || len(starts) > maxStarts {
			return nil, notFinite(ctx)
		}
	}
	return starts, nil
}

// notFinite is the error for an evaluation that has failed: that of ctx, or else one of its limits.
func notFinite(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return ErrNotFinite
}

func newWorld(sys *model.System) *ground.World {
	w := ground.New(sys)
	w.Reducer.Limits.Size = maxWords
	return w
}

// isExact reports whether the engine takes all steps of a system, and no others. It does not know what the
// operators of a theory stand for, cannot run the memberships of Reach, and leaves out nonexec rules where
// a condition rewrites.
func isExact(sys *model.System) bool {
	m := sys.Module
	return !slices.ContainsFunc(m.Symbols, func(f *term.Symbol) bool { return f.Parameter }) && stepsAreExact(sys)
}

func stepsAreExact(sys *model.System) bool {
	rewrites := func(rule *term.Statement) bool {
		return rule.Cond.Any(func(f term.Fragment) bool { return f.Form == term.Rewrites })
	}
	intoReach := func(mb *term.Statement) bool { return sys.Reach != nil && mb.Sort.Leq(sys.Reach) }
	choosesInCondition := slices.ContainsFunc(sys.Rules, rewrites) && slices.ContainsFunc(sys.Rules, isNonexec)
	return !choosesInCondition && !slices.ContainsFunc(sys.Module.Memberships, intoReach)
}

func isNonexec(rule *term.Statement) bool { return rule.Nonexec }

// byValuation groups initial states by the values that they give to fixed constants.
func byValuation(w *ground.World, starts []model.Step) (groups [][]model.Step) {
	var table term.Table
	numbers := map[string]int{}
	for _, first := range starts {
		key := keyOf(&table, w.Fixed(first.Subst))
		if _, known := numbers[key]; !known {
			numbers[key], groups = len(groups), append(groups, nil)
		}
		groups[numbers[key]] = append(groups[numbers[key]], first)
	}
	return groups
}

// keyOf returns a string that is the same for the same variables with the same values.
func keyOf(table *term.Table, s term.Subst) string {
	var key []byte
	for _, b := range s {
		key = append(append(key, b.Var.Name()...), 0)
		key = binary.AppendUvarint(key, uint64(table.Add(b.Value)))
	}
	return string(key)
}
