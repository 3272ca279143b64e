package ltl

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"reprove/internal/graph/lasso"
	"reprove/internal/graph/scc"
	"reprove/rewrite/term"
)

// modelCheck looks for a run of the system that the tableau of the negated formula accepts.
func modelCheck(ctx context.Context, s *system, f *term.Symbol, start, formula *term.Term) (*term.Term, error) {
	fs, whole := read(formula, true, f.Hooks)
	s.answers = make([][]answer, len(fs.atoms))
	p := &product{system: s, tableau: newTableau(ctx, fs, whole)}
	found, err := lasso.Problem{Graph: p.arc, Always: &p.tableau.untils, Marks: p.marks}.Find(p.number(s.add(start), 0))
	if err != nil {
		return nil, err
	}
	if found == nil {
		return f.Signature.Bool(true), nil
	}
	var run []*term.Term
	for _, arc := range slices.Concat(found.Stem, found.Loop) {
		to, _ := p.arc(arc.From, arc.Index) // it has been asked before
		transition, err := s.transition(int(p.nodes[arc.From].state), int(p.nodes[to].state), f.Hooks)
		if err != nil {
			return nil, err
		}
		run = append(run, transition)
	}
	return lassoTerm(f.Hooks["counterexample"], f.Hooks["__"], run[:len(found.Stem)], run[len(found.Stem):]), nil
}

// A product is the graph whose nodes are a state of the system and one of the tableau.
type product struct {
	system  *system
	tableau *tableau

	nodes     []node
	latest    []int32     // by state of the system: 1 more than the number of its latest node, or 0
	decisions []*decision // by state of the tableau
	arcs      int         // how many were asked for
}

type node struct {
	state, goals int32 // the states of the system and of the tableau
	earlier      int32 // 1 more than the number of the node before with this state, or 0
	outcome      *decision
}

// A decision finds the steps of a state of the tableau by asking about atoms. It is a question with
// a decision for each answer, or it has the steps, or it has not been worked out.
type decision struct {
	isKnown bool
	atom    int
	answers *[2]decision // for no and yes; nil where the steps are
	steps   []step
}

func (p *product) number(state, goals int) int {
	if missing := state + 1 - len(p.latest); missing > 0 {
		p.latest = append(p.latest, make([]int32, missing)...)
	}
	for n := p.latest[state]; n > 0; n = p.nodes[n-1].earlier {
		if int(p.nodes[n-1].goals) == goals {
			return int(n - 1)
		}
	}
	p.nodes = append(p.nodes, node{state: int32(state), goals: int32(goals), earlier: p.latest[state]})
	p.latest[state] = int32(len(p.nodes))
	return len(p.nodes) - 1
}

// arc counts through the successors of the state for each step of the tableau in turn.
func (p *product) arc(from, i int) (int, error) {
	if p.arcs++; p.arcs%1024 == 0 && p.tableau.ctx.Err() != nil {
		return 0, p.tableau.ctx.Err()
	}
	n := &p.nodes[from]
	if n.outcome == nil {
		var err error
		if n.outcome, err = p.decide(int(n.state), int(n.goals)); err != nil {
			return 0, err
		}
	}
	steps := n.outcome.steps
	if len(steps) == 0 {
		return scc.End, nil
	}
	successors, err := p.system.next(int(n.state))
	if err != nil || i >= len(steps)*len(successors) {
		return scc.End, err
	}
	return p.number(int(successors[i%len(successors)]), steps[i/len(successors)].to), nil
}

func (p *product) marks(arc scc.Arc) (requests, grants *big.Int) {
	n := p.nodes[arc.From]
	own := p.system.spans[n.state]
	return nil, n.outcome.steps[arc.Index/int(own.end-own.start)].grants
}

// decide returns the decision with the steps that the tableau has at a state of the system.
func (p *product) decide(state, goals int) (*decision, error) {
	for len(p.decisions) <= goals {
		p.decisions = append(p.decisions, new(decision))
	}
	var failure error
	follow := func(d *decision) (*decision, bool) {
		holds, err := p.system.holds(state, d.atom, p.tableau.atoms[d.atom])
		failure = cmp.Or(failure, err)
		if holds {
			return &d.answers[1], true
		}
		return &d.answers[0], false
	}
	d := p.decisions[goals]
	for d.answers != nil && failure == nil {
		d, _ = follow(d)
	}
	if d.isKnown || failure != nil {
		return d, failure
	}
	// The tableau asks the same questions in the same order as before, up to the first new answer.
	d = p.decisions[goals]
	steps, err := p.tableau.steps(goals, func(atom int) (holds bool) {
		if failure != nil {
			return false
		}
		if d.answers == nil {
			d.atom, d.answers = atom, new([2]decision)
		}
		d, holds = follow(d)
		return holds
	})
	d.isKnown, d.steps = true, steps
	return d, cmp.Or(failure, err)
}
