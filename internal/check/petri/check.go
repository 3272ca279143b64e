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

// A Graph is the stage graph of one goal. Its Root forbids nothing.
type Graph struct {
	Flow Flow   `json:"flow"`
	Root *Stage `json:"root"`
}

// A Stage forbids more markings than the stage before it, and says why its components go on to the next.
//
// With Rankings, it has one next stage. Otherwise it splits into the next stages, of which each
// bottom component must belong to one. With no next stage and no Layer, it lies inside the goal.
type Stage struct {
	// Forbidden defines this case of a split.
	Forbidden []Multiset `json:"bars,omitempty"`
	// Implied are forbidden too: from each, one transition leads to a state that is forbidden already.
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

// Disabled returns the least markings that enable a run of l, which may be nil.
func (l *Layer) Disabled(n *Net) []Multiset {
	var forbidden []Multiset
	if l != nil {
		for _, run := range l.Runs {
			forbidden = append(forbidden, n.compose(run).Pre)
		}
	}
	return forbidden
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
		if !p.wellFormedFlow(graph.Flow) || !p.wellFormed(graph.Root) || len(graph.Root.Forbidden) > 0 {
			return errors.New("a stage graph is malformed")
		}
		reach, err := p.Reach(ctx, p.Goals[i], graph.Flow)
		if err != nil {
			return err
		}
		c := checker{Net: p.Net, solver: solver, post: p.Goals[i].Post, reach: reach}
		if err := c.stage(ctx, graph.Root, nil); err != nil {
			return err
		}
	}
	return nil
}

func (n *Net) wellFormedFlow(flow Flow) bool {
	return !slices.ContainsFunc(flow.Measures, func(m Measure) bool { return !n.Fits(m.Weights) }) &&
		!slices.ContainsFunc(flow.Barriers, func(b Barrier) bool { return !n.holds(b.Forbidden...) })
}

func (n *Net) wellFormed(s *Stage) bool {
	return s != nil && n.holds(s.Forbidden...) && n.holds(s.Implied...) &&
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

// stage checks that each bottom component that avoids forbidden and s.Forbidden lies inside the goal.
func (c *checker) stage(ctx context.Context, s *Stage, forbidden *Forbidden) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	forbidden, err := c.imply(ctx, forbidden.With(s.Forbidden...), s.Implied)
	switch {
	case err != nil:
	case len(s.Rankings) > 0:
		if len(s.Next) != 1 || len(s.Next[0].Forbidden) > 0 {
			return errors.New("a ranking does not lead to just one stage")
		}
		forbidden, err = c.Rank(ctx, forbidden, s.Rankings)
	case len(s.Next) == 0 && s.Layer == nil:
		err = c.none(ctx, forbidden, presburger.Not(c.post).SMT(Current), "a last stage lies inside the goal")
	default:
		err = c.split(ctx, s, forbidden)
	}
	for i := 0; i < len(s.Next) && err == nil; i++ {
		err = c.stage(ctx, s.Next[i], forbidden)
	}
	return err
}

// imply forbids markings from which a transition leads to a forbidden one. No step leaves a bottom component.
func (c *checker) imply(ctx context.Context, forbidden *Forbidden, implied []Multiset) (*Forbidden, error) {
	forbidden = forbidden.With()
	for _, m := range implied {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		leadsThere := func(t Transition) bool { return m.Covers(t.Pre) && forbidden.Contains(t.Fire(m)) }
		if !slices.ContainsFunc(c.Transitions, leadsThere) {
			return nil, errors.New("a forbidden marking is not implied")
		}
		forbidden.add(m)
	}
	return forbidden, nil
}

// Rank forbids the Pre of the transitions that the rankings show to be dead.
func (n *Net) Rank(ctx context.Context, forbidden *Forbidden, rankings []Weights) (*Forbidden, error) {
	for _, w := range rankings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var dead []Multiset
		for _, t := range forbidden.Live(n.Transitions) {
			if change := w.Change(t); change > 0 {
				return nil, fmt.Errorf("the live transition %s raises a ranking", t.Name)
			} else if change < 0 {
				dead = append(dead, t.Pre)
			}
		}
		forbidden = forbidden.With(dead...)
	}
	return forbidden, nil
}

// split checks that some state of each component lies in a next stage, and then all its states do.
func (c *checker) split(ctx context.Context, s *Stage, forbidden *Forbidden) error {
	// One case that takes in every state needs no proof that it cannot be left.
	if s.Layer != nil || len(s.Next) > 1 {
		for _, next := range s.Next {
			if err := ctx.Err(); err != nil {
				return err
			}
			if i := slices.IndexFunc(c.Transitions, forbidden.Leaks(next.Forbidden)); i >= 0 {
				return fmt.Errorf("the transition %s leaves a stage", c.Transitions[i].Name)
			}
		}
	}
	forbidden = forbidden.With(s.Layer.Disabled(c.Net)...)
	for _, next := range s.Next {
		if !slices.ContainsFunc(next.Forbidden, func(m Multiset) bool { return !forbidden.Contains(m) }) {
			return nil
		}
	}
	return c.none(ctx, forbidden, Outside(s.Next), "a split covers its stage")
}

// none checks that no reachable state that is not forbidden meets the condition.
func (c *checker) none(ctx context.Context, forbidden *Forbidden, condition, fact string) error {
	answer, err := c.solver.Check(ctx, c.reach.Query(forbidden, condition))
	if err == nil && answer.Status != smt.Unsat {
		return fmt.Errorf("%s does not confirm that %s", c.solver.Name(), fact)
	}
	return err
}
