package stage

import (
	"context"
	"math/rand/v2"

	"reprove/internal/check/petri"
)

// Limits on the random search for a failing start.
const (
	maxSampled = 24 // agents
	sampleWork = 4 << 20
	tryWork    = 20_000
)

// sample tries random starts, and returns the smallest failure. It finds those that a sweep would
// reach late, since there are many kinds of agent or many states.
func (r *refuter) sample(ctx context.Context) (best *Failure) {
	random, most := rand.New(rand.NewPCG(0, 0)), maxSampled
	samplers, kinds := make([]sampler, len(r.Goals)), 0
	for i, goal := range r.Goals {
		samplers[i] = newSampler(r.Net, goal, random)
		kinds += len(samplers[i].kinds)
	}
	// Few kinds of agent make few starts.
	for left := (budget{ctx, min(sampleWork, kinds*maxSampled*tryWork)}); r.cleared <= most && left.spend(100); {
		goal := random.IntN(len(r.Goals))
		start := samplers[goal].start(r.cleared + random.IntN(1+random.IntN(most-r.cleared+1)))
		if len(start) > most || !r.Goals[goal].Pre.Holds(start.Counts(len(r.Places))) {
			continue
		}
		work := &budget{ctx, tryWork}
		e := r.explorer(goal, work)
		e.shuffle = random
		if failure := e.fail(start); failure != nil {
			failure.Goal, best, most = goal, failure, len(start)-1
		}
		left.spend(tryWork - work.left)
	}
	return best
}

type sampler struct {
	*rand.Rand
	kinds []petri.Multiset // one agent of each kind that a start can hold
	// odd are the groups of those whose meeting changes a remainder that the goal speaks of.
	odd []petri.Multiset
}

func newSampler(net *petri.Net, goal petri.Goal, random *rand.Rand) sampler {
	absent := region(goal.Pre.Zeros(len(net.Places)))
	s := sampler{Rand: random, kinds: absent.complement().forbidden()}
	for _, m := range remainders(net, goal.Pre) {
		s.odd = append(s.odd, presets(filter(net.Transitions, func(t petri.Transition) bool {
			return !absent.meets(t.Pre) && m.Weights.Change(t)%m.Modulus != 0
		}))...)
	}
	return s
}

// start returns about that many agents, of a few kinds.
func (s sampler) start(size int) petri.Multiset {
	var start, agent petri.Multiset
	if s.odd != nil && s.IntN(2) == 0 {
		start = s.odd[s.IntN(len(s.odd))]
	}
	for ; len(start) < size && s.kinds != nil; start = start.Plus(agent) {
		if agent == nil || s.IntN(size) < 2 {
			agent = s.kinds[s.IntN(len(s.kinds))]
		}
	}
	return start
}
