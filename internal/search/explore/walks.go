package explore

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Walks are random runs, for one goroutine. They reach the deep states and the large numbers that a search comes to
// late. Each favours some rules over others, as in swarm testing. The seed is fixed.
type Walks struct {
	space     *space
	random    *rand.Rand
	walkers   map[instance]*randomWalker
	fired     []int      // by rule
	landmarks []landmark // likewise
	seen      generate.TermSet
}

type randomWalker struct {
	*walker
	steppers []*reduce.Stepper // by rule

	// Of the walk at hand.
	weights  []float64 // by rule
	copies   int       // how many more steps may only add copies of elements
	isUnfair bool      // it prefers the first matches, so that some processes fall behind
}

// The bounds on the steps of one rule that a walk picks from, and on the size of its states.
const maxAlternatives, maxWalkedSize = 16, 250

// NewWalks returns nil if the states are histories, or the module's theories have no instance.
func (e *Explorer) NewWalks(ctx context.Context) *Walks {
	spaces := e.spaces(ctx)
	if len(spaces) == 0 || historyOf(spaces[0].idle) != nil {
		return nil
	}
	return &Walks{space: spaces[0], random: rand.New(rand.NewPCG(1, 1)), walkers: map[instance]*randomWalker{},
		fired: make([]int, len(e.Rules)), landmarks: make([]landmark, len(e.Rules))}
}

// walked are the instances that walks start in, each as often as it is listed.
var walked = []int{1, 2, 2, 2, 4, 5, 5, 6, 6, 7, 8}

// Next takes one more walk. It returns the states that no earlier one had, and the values of the fixed constants.
func (ws *Walks) Next(ctx context.Context) (states []*term.Term, fixed term.Subst) {
	from := ws.nextStart(ctx)
	if from.state == nil {
		return nil, nil
	}
	w, state := ws.walkerOf(ctx, from.instance), from.state
	w.weights, w.copies, w.isUnfair = ws.newWeights(), []int{0, 1, 2, 8}[ws.random.IntN(4)], ws.random.IntN(2) == 0
	for left := 12 + ws.random.IntN(min(12+8*len(w.weights), 150)); left > 0 && state != nil; left-- {
		if generate.Size(state) > maxWalkedSize {
			break
		}
		if ws.seen.AddWith(state, from.fixed) {
			states = append(states, state)
		}
		var rule int
		if state, rule = ws.step(ctx, w, state); state != nil && generate.Size(state) < maxWalkedSize/2 {
			ws.landmarks[rule] = landmark{from.instance, state, from.fixed}
		}
	}
	return states, from.fixed
}

// A landmark is a state that a walk can start from.
type landmark struct {
	instance instance
	state    *term.Term
	fixed    term.Subst
}

// nextStart returns an initial state, or as often the last state that a rare rule has led to. The states in which it
// fires a second time are far rarer still, and no walk from the start would come to them.
func (ws *Walks) nextStart(ctx context.Context) landmark {
	rule := ws.random.IntN(len(ws.fired) + 1)
	if other := ws.random.IntN(len(ws.fired) + 1); rule < len(ws.fired) && other < len(ws.fired) && ws.random.IntN(2) == 0 {
		if ws.fired[other] < ws.fired[rule] {
			rule = other
		}
		if ws.landmarks[rule].state != nil {
			return ws.landmarks[rule]
		}
	}
	in := instances[walked[ws.random.IntN(len(walked))]]
	roots := ws.space.rootsOf(ctx, in)
	if len(roots) == 0 {
		in = instances[0]
		roots = ws.space.rootsOf(ctx, in)
	}
	if len(roots) == 0 {
		return landmark{}
	}
	root := roots[ws.random.IntN(len(roots))]
	if in.varied {
		ws.space.do(ctx, func() {
			if drawn := ws.space.Random(ctx, ws.random, in.size+1); drawn.State != nil {
				root = drawn
			}
		})
	}
	return landmark{in, root.State, ws.walkerOf(ctx, in).Fixed(root.Subst)}
}

func (ws *Walks) walkerOf(ctx context.Context, in instance) *randomWalker {
	if ws.walkers[in] == nil {
		w := &randomWalker{walker: ws.space.newWalker(ctx, in, nil)}
		for _, rule := range w.Rules {
			w.steppers = append(w.steppers, w.newStepper([]*term.Statement{rule}))
		}
		ws.walkers[in] = w
	}
	return ws.walkers[in]
}

// newWeights favours the rules that have seldom fired, and some others by chance.
func (ws *Walks) newWeights() (weights []float64) {
	factors := []float64{0.03, 0.2, 1, 1, 1, 5}
	for _, fired := range ws.fired {
		weights = append(weights, factors[ws.random.IntN(len(factors))]/math.Sqrt(float64(20+fired)))
	}
	return weights
}

// step draws rules by their weights until one changes the state, and returns nil if none does.
func (ws *Walks) step(ctx context.Context, w *randomWalker, state *term.Term) (next *term.Term, rule int) {
	order, delays := make([]int, len(w.weights)), make([]float64, len(w.weights))
	for i, weight := range w.weights {
		order[i], delays[i] = i, ws.random.ExpFloat64()/weight
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(delays[a], delays[b]) })
	w.enter(ctx, state)
	size, elements := generate.Size(state), hashOfElements(state)
	onlyCopies := func(next *term.Term) bool { return generate.Size(next) > size && hashOfElements(next) == elements }
	for _, rule := range order {
		var found []*term.Term
		tried := 0
		// An evaluation that runs away only ends the steps of this rule.
		_ = w.steppers[rule].Successors(ctx, state, func(step reduce.Step) bool {
			if !term.Equal(step.State, state) && (w.copies > 0 || !onlyCopies(step.State)) {
				found = append(found, step.State)
			}
			tried++
			return len(found) < maxAlternatives && tried < 4*maxAlternatives
		})
		if found == nil {
			continue
		}
		chosen := ws.random.IntN(len(found))
		if w.isUnfair {
			chosen = ws.random.IntN(chosen + 1)
		}
		if ws.fired[rule]++; onlyCopies(found[chosen]) {
			w.copies--
		}
		return found[chosen], rule
	}
	return nil, 0
}

// hashOfElements is the same for terms that differ only in how many copies of an element their multisets have.
func hashOfElements(t *term.Term) uint64 {
	if t.IsVar() || t.Len() == 0 {
		return t.Hash()
	}
	hash := uint64(t.Symbol().Index)
	operands := t.Operands()
	for i, arg := range operands {
		if i == 0 || !t.Symbol().Comm || !term.Equal(arg, operands[i-1]) {
			hash = (hash ^ hashOfElements(arg)) * 0x9e3779b97f4a7c15
			hash ^= hash >> 29
		}
	}
	return hash
}
