package petri

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/smt"
)

// A Proof settles a Problem.
type Proof struct {
	// Bound is a total that no transition raises, and in which each agent counts.
	Bound  Weights `json:"bound"`
	Graphs []Graph `json:"graphs"` // one for each goal
}

// A Graph is the stage graph of one goal. Its Root has no Bars.
type Graph struct {
	Flow Flow   `json:"flow"`
	Root *Stage `json:"root"`
}

// A Stage adds bars to those of the stage before it, and says why its components go on to the next.
//
// With Rankings, it has one next stage. Otherwise it splits into the next stages, of which each
// bottom component must belong to one. With no next stage and no Layer, it lies inside the goal.
type Stage struct {
	// Bars define this case of a split.
	Bars []Multiset `json:"bars,omitempty"`
	// Implied are more bars: from each, one transition leads to a state that is barred already.
	Implied []Multiset `json:"implied,omitempty"`

	// Rankings are totals that no live transition raises. Inside a component each step can be undone,
	// so a transition that lowers one is dead, and the later rankings ignore it.
	Rankings []Weights `json:"rankings,omitempty"`
	// Layer lets a split look only at states in which its runs are disabled.
	Layer *Layer `json:"layer,omitempty"`

	Next []*Stage `json:"next,omitempty"`
}

// A Layer is a set of short runs, each of which lowers one total. In each bottom component, the
// state with the least total enables none of them.
type Layer struct {
	Weights Weights `json:"weights"`
	Runs    [][]int `json:"runs"` // of transitions
}

// Disabled returns the bars that keep the runs of l, which may be nil, from being taken.
func (l *Layer) Disabled(n *Net) []Multiset {
	var bars []Multiset
	if l != nil {
		for _, run := range l.Runs {
			bars = append(bars, n.compose(run).Pre)
		}
	}
	return bars
}

func (n *Net) compose(run []int) (whole Transition) {
	for _, i := range run {
		whole = whole.Then(n.Transitions[i])
	}
	return whole
}

// Check returns nil only if the proof shows every goal.
func (p *Problem) Check(ctx context.Context, solver *smt.Solver, proof *Proof) error {
	if slices.ContainsFunc(p.Transitions, func(t Transition) bool { return !p.holds(t.Pre, t.Post) }) {
		return errors.New("a transition is malformed or too large")
	}
	if proof == nil || len(proof.Graphs) != len(p.Goals) {
		return errors.New("there is not one stage graph for each goal")
	}
	if !p.Fits(proof.Bound) || slices.ContainsFunc(proof.Bound, func(w int64) bool { return w <= 0 }) ||
		slices.ContainsFunc(p.Transitions, func(t Transition) bool { return proof.Bound.Change(t) > 0 }) {
		return errors.New("the weights do not bound the population")
	}
	for i, graph := range proof.Graphs {
		if !p.wellFormedFlow(graph.Flow) || !p.wellFormed(graph.Root) || len(graph.Root.Bars) > 0 {
			return errors.New("a stage graph is malformed")
		}
		c := checker{Net: p.Net, solver: solver, post: p.Goals[i].Post, reach: p.Reach(p.Goals[i], graph.Flow)}
		if err := c.stage(ctx, graph.Root, nil); err != nil {
			return err
		}
	}
	return nil
}

func (n *Net) wellFormedFlow(flow Flow) bool {
	return !slices.ContainsFunc(flow.Measures, func(m Measure) bool { return !n.Fits(m.Weights) }) &&
		!slices.ContainsFunc(flow.Barriers, func(b Barrier) bool { return !n.holds(b.Bars...) })
}

func (n *Net) wellFormed(s *Stage) bool {
	return s != nil && n.holds(s.Bars...) && n.holds(s.Implied...) &&
		!slices.ContainsFunc(s.Rankings, func(w Weights) bool { return !n.Fits(w) }) &&
		(s.Layer == nil || n.isLayer(s.Layer)) &&
		!slices.ContainsFunc(s.Next, func(next *Stage) bool { return !n.wellFormed(next) })
}

func (n *Net) isLayer(l *Layer) bool {
	return n.Fits(l.Weights) && !slices.ContainsFunc(l.Runs, func(run []int) bool {
		if slices.ContainsFunc(run, func(i int) bool { return i < 0 || i >= len(n.Transitions) }) {
			return true
		}
		whole := n.compose(run)
		return !n.holds(whole.Pre, whole.Post) || l.Weights.Change(whole) >= 0
	})
}

type checker struct {
	*Net
	solver *smt.Solver
	post   presburger.Formula
	reach  Reach
}

// stage checks that each bottom component that avoids bars and s.Bars lies inside the goal.
func (c *checker) stage(ctx context.Context, s *Stage, bars *Bars) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	bars, err := c.imply(bars.With(s.Bars...), s.Implied)
	switch {
	case err != nil:
	case len(s.Rankings) > 0:
		if len(s.Next) != 1 || len(s.Next[0].Bars) > 0 {
			return errors.New("a ranking does not lead to just one stage")
		}
		bars, err = c.Rank(bars, s.Rankings)
	case len(s.Next) == 0 && s.Layer == nil:
		err = c.none(ctx, bars, presburger.Not(c.post).SMT(Current), "a last stage lies inside the goal")
	default:
		err = c.split(ctx, s, bars)
	}
	for i := 0; i < len(s.Next) && err == nil; i++ {
		err = c.stage(ctx, s.Next[i], bars)
	}
	return err
}

// imply adds bars from which a transition leads to a bar. No step leaves a bottom component.
func (c *checker) imply(bars *Bars, implied []Multiset) (*Bars, error) {
	bars = bars.With()
	for _, m := range implied {
		if !slices.ContainsFunc(c.Transitions, func(t Transition) bool { return m.Covers(t.Pre) && bars.Exclude(t.Fire(m)) }) {
			return nil, errors.New("a bar is not implied")
		}
		bars.add(m)
	}
	return bars, nil
}

// Rank adds the bars of the transitions that the rankings show to be dead.
func (n *Net) Rank(bars *Bars, rankings []Weights) (*Bars, error) {
	for _, w := range rankings {
		var dead []Multiset
		for _, t := range bars.Live(n.Transitions) {
			if change := w.Change(t); change > 0 {
				return nil, fmt.Errorf("the live transition %s raises a ranking", t.Name)
			} else if change < 0 {
				dead = append(dead, t.Pre)
			}
		}
		bars = bars.With(dead...)
	}
	return bars, nil
}

// split checks that some state of each component lies in a next stage, and then all its states do.
func (c *checker) split(ctx context.Context, s *Stage, bars *Bars) error {
	// One case that takes in every state needs no proof that it cannot be left.
	if s.Layer != nil || len(s.Next) > 1 {
		for _, next := range s.Next {
			if i := slices.IndexFunc(c.Transitions, bars.Leaks(next.Bars)); i >= 0 {
				return fmt.Errorf("the transition %s leaves a stage", c.Transitions[i].Name)
			}
		}
	}
	bars = bars.With(s.Layer.Disabled(c.Net)...)
	for _, next := range s.Next {
		if !slices.ContainsFunc(next.Bars, func(m Multiset) bool { return !bars.Exclude(m) }) {
			return nil
		}
	}
	return c.none(ctx, bars, Outside(s.Next), "a split covers its stage")
}

// none checks that no reachable state that avoids bars meets the condition.
func (c *checker) none(ctx context.Context, bars *Bars, condition, fact string) error {
	answer, err := c.solver.Check(ctx, c.reach.Query(bars, condition))
	if err == nil && answer.Status != smt.Unsat {
		return fmt.Errorf("%s does not confirm that %s", c.solver.Name(), fact)
	}
	return err
}
