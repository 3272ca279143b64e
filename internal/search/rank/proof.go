package rank

import (
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/search/budget"
	"reprove/internal/search/prove"
	rewriting "reprove/rewrite/term"
)

// A proof is an argument in the logic, with the goals that it takes.
type proof struct {
	*prover
	*writer
	prove.Starvation
	argument *argument
	goals    []goal
}

// A goal is an obligation with the part of the argument that is to blame if it fails.
type goal struct {
	checker.Obligation
	blame      []string // names that a search can refuse
	fault      string   // what would be wrong where it fails
	isShortcut bool     // the argument does not ask for it, but it covers some that it does
}

const firesLate = "the rule fires after the ranking has ruled it out"

func (p *prover) newProof(a *argument, shortcuts []bool) *proof {
	in := p.induction
	shared, leads, err := in.LeadsTo(p.Claim)
	if err != nil {
		budget.Stop(err)
	}
	w := &writer{theory: p.Prover.Theory, fields: map[*field]*term{}, graph: a.graph, induction: in}
	w.Starvation = &checker.Starvation{Table: in.Table}
	w.rigid = mapped(a.rigid[:len(a.rigid)-len(a.constants)], w.newVarFor)
	narrow, frozen := slices.Clone(w.rigid[:len(shared)]), slices.Clone(w.rigid[len(shared):])
	for _, constant := range a.Constants {
		w.rigid = append(w.rigid, w.must(w.theory.Reader().Term(rewriting.App(constant))))
	}
	before, after := in.States()
	w.Starvation = in.NewStarvation(before, after, in.Replace(leads, shared, narrow))
	w.selectFields(a.vocabulary.root.shape, before)

	pr := &proof{prover: p, writer: w, argument: a}
	pr.need(nil, "a shared variable stands for a stuck call", w.Narrows(leads, shared, narrow))
	var detours []*term
	for _, d := range a.detours {
		detours = append(detours, d.logic(w))
		pr.need([]string{fmt.Sprint(d.account())}, "the right side of "+d.name+" does not end the wait", w.Detour(detours[len(detours)-1])...)
	}
	wait := w.Tuple(w.Tuple(frozen...), w.And(mapped(exprsOf(a.pending), w.state)...))
	pr.Terms = []*term{leads, w.Tuple(shared...), w.Tuple(narrow...), w.Tuple(detours...), wait}
	blames := [][]string{{a.pendingName()}}
	obligations := w.Pending(wait)
	last := len(obligations) - 1
	pr.need(blames[0], "what should hold during the wait does not", obligations[:last]...)
	pr.need(nil, "the run waits, and no rule can fire", obligations[last])
	stops := a.stops()
	for i, s := range a.stages {
		for rule, stages := range stops {
			if stages == i && shortcuts[rule] {
				pr.goals = append(pr.goals, goal{w.End()[rule], blames[i], firesLate, true})
			}
		}
		pr.Terms, blames = append(pr.Terms, s.logic(w)), append(blames, []string{fmt.Sprint(s.account())})
		pr.need(blames[i+1], fmt.Sprintf("stage %d of the ranking fails", i+1), w.Stage(pr.Terms[len(pr.Terms)-1])...)
	}
	for rule, o := range w.End() {
		pr.need(blames[stops[rule]], firesLate, o)
	}
	pr.Claim, pr.Lemmas = p.Claim, w.lemmas
	return pr
}

// need adds obligations, and a goal for each that does not hold already.
func (pr *proof) need(blame []string, fault string, obligations ...checker.Obligation) {
	pr.Obligations = append(pr.Obligations, obligations...)
	for _, o := range obligations {
		covers := func(g goal) bool { return pr.prover.induction.Covers(g.Obligation, o) }
		if o.Goal != pr.True && o.Goal.Form() != checker.LeadsTo && !slices.ContainsFunc(pr.goals, covers) {
			pr.goals = append(pr.goals, goal{Obligation: o, blame: blame, fault: fault})
		}
	}
}

// attempt proves the goals, with lemmas that are inferred for them. It returns one that fails, or nil.
func (pr *proof) attempt(effort int) *goal {
	in := pr.prover.induction
	for i, g := range pr.goals {
		if pr.failures[g.Obligation] >= effort {
			return &pr.goals[i]
		}
		if pr.demands[g.Obligation] == nil {
			pr.demands[g.Obligation] = in.Demand(pr.prover.Claim, g.Obligation)
		}
		pr.Demands = append(pr.Demands, pr.demands[g.Obligation])
	}
	if pr.session.Prove(in.Together(pr.Demands...), effort) {
		return nil
	}
	at := slices.IndexFunc(pr.Demands, func(c *prove.Conjecture) bool { return !in.IsComplete(c) })
	if at < 0 {
		at = slices.IndexFunc(pr.Demands, func(c *prove.Conjecture) bool {
			return slices.ContainsFunc(in.Closure(c), func(needed *prove.Conjecture) bool { return !in.IsComplete(needed) })
		})
	}
	if at < 0 {
		return &goal{} // the states may lack their type
	}
	pr.failures[pr.goals[at].Obligation] = effort
	return &pr.goals[at]
}

// glanceSteps is what it may take to find the state in which a goal fails.
const glanceSteps = 100_000

// obstacleTo returns a state in which a goal fails, and that the lemmas so far allow. It returns nil if it finds none.
func (p *prover) obstacleTo(g *goal) *Obstacle {
	in, c := p.induction, p.demands[g.Obligation]
	if in.Steps = glanceSteps; c == nil {
		return nil
	}
	failure := in.Complete(c)
	if failure == nil || failure.Model == nil {
		return nil
	}
	situation := p.Prover.Situation(failure)
	o := &Obstacle{Before: situation.Before, Facts: []string{g.fault}}
	if g.Step != in.True {
		o.Rule, o.After = in.Place(failure.Rule).Rule, situation.After
	}
	return o
}
