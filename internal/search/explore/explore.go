// Package explore runs small instances of a system. It finds traces, witnesses and counterexamples to
// induction, and samples reachable states.
//
// One search serves all of these. It counts states that differ only in their names as one, and prefers
// those with a fact, or a pair of facts, that no earlier state had (Lipovetzky and Geffner's novelty).
//
// What it returns has been checked by package ground; finding nothing shows nothing. Its budgets count
// work, never time, so an answer depends neither on the machine nor on earlier questions.
package explore

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// An Explorer explores one system, as far as it is asked to. Goroutines may share it, but not its World.
// Its methods fail only with the error of their context.
type Explorer struct {
	*ground.World
	claims []*model.Claim

	turn      lock
	plain     *space   // in which the operators of theories have no meaning
	models    []*space // one for each instance of the theories; nil until they have been looked for
	histories map[*term.Sort]*Explorer
	stream    *stream
}

// maxModels is how many instances of a module's theories are searched.
const maxModels = 6

// New returns an Explorer that also tries the constants of the claims. It does no work yet.
func New(sys *model.System, claims []*model.Claim) *Explorer { return In(ground.New(sys), claims) }

// In is New for a World that has been set up, and that it takes over.
func In(w *ground.World, claims []*model.Claim) *Explorer {
	return &Explorer{World: w, claims: claims, turn: newLock(), plain: newSpace(generate.New(w, claims)),
		histories: map[*term.Sort]*Explorer{}}
}

// A lock is a mutex for which one waits only as long as a context lasts.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

// do runs work under the lock, unless ctx ends first.
func (l lock) do(ctx context.Context, work func()) {
	select {
	case l <- struct{}{}:
		defer func() { <-l }()
		work()
	case <-ctx.Done():
	}
}

// spaces returns the system in each instance of its theories that was found.
func (e *Explorer) spaces(ctx context.Context) (models []*space) {
	e.turn.do(ctx, func() {
		models = e.models
		if models != nil {
			return
		}
		models = []*space{}
		e.plain.do(ctx, func() {
			for g := range e.plain.Models(ctx) {
				if g == e.plain.Generator {
					models = append(models, e.plain)
				} else {
					models = append(models, newSpace(g))
				}
				if len(models) == maxModels {
					break
				}
			}
		})
		if ctx.Err() == nil {
			e.models = models
		}
	})
	return models
}

// HasModel reports whether an instance of the module's theories is found. Without one, no claim is refuted.
func (e *Explorer) HasModel(ctx context.Context) bool { return len(e.spaces(ctx)) > 0 }

// inModel does some work with the generator of the first instance of the theories, if there is one.
func inModel[T any](ctx context.Context, e *Explorer, work func(*space) T) (found T, err error) {
	var none T
	if models := e.spaces(ctx); len(models) > 0 {
		models[0].do(ctx, func() { found = work(models[0]) })
	}
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	return found, nil
}

// Instances returns up to limit choices of values for vars that meet cond, simplest first.
func (e *Explorer) Instances(
	ctx context.Context, vars []*term.Term, cond term.Condition, limit int,
) ([]term.Subst, error) {
	return inModel(ctx, e, func(sp *space) (found []term.Subst) {
		for s := range sp.Solutions(ctx, nil, vars, cond, 0, 2000+10*limit) {
			if values, err := sp.Values(ctx, vars, s); err == nil {
				found = append(found, values)
			}
			if len(found) == limit {
				break
			}
		}
		return found
	})
}

// Initial returns an instance of init number i, or nil if none is found.
func (e *Explorer) Initial(ctx context.Context, i int) (state *term.Term, err error) {
	for _, sp := range append(slices.Clip(e.spaces(ctx)), e.plain) {
		if state == nil {
			sp.do(ctx, func() { state = sp.Initial(ctx, i).State })
		}
	}
	return state, ctx.Err()
}

// Roots returns up to n initial states of a size, which is about their number of processes, simplest first.
func (e *Explorer) Roots(ctx context.Context, size, n int) ([]model.Step, error) {
	return inModel(ctx, e, func(sp *space) []model.Step { return sp.Roots(ctx, size, n, false) })
}

// AsInitial returns the trace of no steps to a state, or nil if the state is not found to be initial.
func (e *Explorer) AsInitial(ctx context.Context, state *term.Term) (model.Trace, error) {
	return inModel(ctx, e, func(sp *space) model.Trace {
		if first, ok := sp.AsInitial(ctx, state); ok {
			return model.Trace{first}
		}
		return nil
	})
}

// Successors returns a function for one goroutine, which gives up to limit distinct steps from a state.
// A variable that a rule leaves unbound takes a few small values.
func (e *Explorer) Successors(ctx context.Context, limit int) func(*term.Term) ([]model.Step, error) {
	w := append(slices.Clip(e.spaces(ctx)), e.plain)[0].newWalker(ctx, instance{size: 2}, e.Rules)
	return func(state *term.Term) (steps []model.Step, err error) {
		err = w.each(ctx, state, func(step reduce.Step) bool {
			isKnown := func(known model.Step) bool {
				return known.Rule == step.Rule && term.Equal(known.State, step.State)
			}
			if !slices.ContainsFunc(steps, isKnown) {
				steps = append(steps, stepOf(step))
			}
			return len(steps) < limit
		})
		return steps, err
	}
}

// Flow says between which places of the system data moves.
func (e *Explorer) Flow() *generate.Flow { return e.plain.Flow() }
