package chance

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"reprove/internal/check/markov"
	"reprove/internal/diag"
	"reprove/internal/graph/queue"
	"reprove/internal/read/model"
)

const (
	maxPrefixes  = 2_000_000 // the beginnings of runs that one search extends
	longestShown = 10_000    // the states of a run against a claim
)

// A Run is one way that the chain can go. It ends early at a state that has no step.
type Run struct {
	Trace       model.Trace
	Chances     []*big.Rat // of each step, given the state before it; below 1 the step is a decision
	Probability *big.Rat
	Passes      bool // it counts towards the statement's probability
}

// A runSearch lists runs from the most likely down, by Dijkstra's method. Of the prefixes that end
// in one situation only the first few can lead to a run that is listed, so it extends no others.
type runSearch struct {
	chain     *markov.Chain
	claim     *model.Claim
	equations *markov.Equations // of an `eventually` claim
	whole     bool              // a run goes on after its outcome is certain
}

// A situation is all that the rest of a run and its outcome depend on.
type situation struct {
	state   markov.State
	step    int  // stays 0 for `eventually`
	decided bool // `within` has held or `always` has failed
}

type prefix struct {
	situation
	before *prefix
	arc    markov.Arc
	serial int

	// The exact probability of a long run is too long to keep for each prefix.
	logarithm float64 // of the probability, which orders all but the nearly equal
	residue   uint64  // of the probability, which tells whether those are equal
}

func (p *prefix) probability() *big.Rat {
	counts := map[*big.Rat]int64{}
	for ; p.before != nil; p = p.before {
		counts[p.arc.Chance]++
	}
	num := big.NewInt(1)
	denom := big.NewInt(1)
	power := new(big.Int)
	for chance, count := range counts {
		num.Mul(num, power.Exp(chance.Num(), big.NewInt(count), nil))
		denom.Mul(denom, power.Exp(chance.Denom(), big.NewInt(count), nil))
	}
	return new(big.Rat).SetFrac(num, denom)
}

// Before puts the likelier prefix first, and of equals the older.
func (p *prefix) Before(other *prefix) bool {
	switch gap := p.logarithm - other.logarithm; {
	case math.Abs(gap) > 1e-9*(1-p.logarithm):
		return gap > 0
	case p.residue == other.residue:
		return p.serial < other.serial
	}
	return p.probability().Cmp(other.probability()) > 0
}

// against returns the most likely of the runs that there are too many of, or nil if none is found.
func (s *runSearch) against(ctx context.Context, value *big.Rat) *Run {
	chance := s.claim.Chance
	passing := chance.Relation[0] == '<' || chance.Relation == "=" && value.Cmp(chance.Bound) > 0
	if passing && value.Sign() == 0 || !passing && value.IsInt() && value.Sign() > 0 {
		return nil
	}
	// The claim is refuted with or without a run to show.
	runs, _ := s.best(ctx, 1, func(passes bool) bool { return passes == passing })
	if len(runs) > 0 && len(runs[0].Trace) <= longestShown {
		return &runs[0]
	}
	return nil
}

// tests returns the most likely runs, and the most likely that fail.
func (s *runSearch) tests(ctx context.Context, value *big.Rat) (likely, failing []Run, err error) {
	s.whole = true
	likely, err = s.best(ctx, s.claim.Chance.Runs, func(bool) bool { return true })
	if err == nil && value.Cmp(big.NewRat(1, 1)) < 0 {
		failing, err = s.best(ctx, s.claim.Chance.Runs, func(passes bool) bool { return !passes })
	}
	return likely, failing, err
}

// best returns the n most likely runs whose outcome is wanted.
func (s *runSearch) best(ctx context.Context, n int, wanted func(passes bool) bool) ([]Run, error) {
	test, err := s.chain.Test(ctx, s.claim)
	if err != nil {
		return nil, err
	}
	runs, visits, serial := []Run{}, map[situation]int{}, 0
	mod := newResidues()
	var prefixes queue.Queue[*prefix]
	prefixes.Push(&prefix{residue: 1})
	for len(runs) < n && prefixes.Len() > 0 {
		p := prefixes.Pop()
		visits[p.situation]++
		if visits[p.situation] > n {
			continue
		}
		passes, arcs, err := s.examine(ctx, p, test)
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return nil, err
		}
		if len(arcs) == 0 && wanted(passes) {
			runs = append(runs, s.run(p, passes))
		}
		for _, arc := range merged(arcs) {
			next := situation{arc.To, p.step, p.decided}
			if s.equations == nil {
				next.step++
			}
			if visits[next] < n {
				serial++
				residue := mod.AddProduct(0, p.residue, mod.ofRat(arc.Chance))
				prefixes.Push(&prefix{next, p, arc, serial, p.logarithm + logarithm(arc.Chance), residue})
			}
		}
		if serial > maxPrefixes {
			const fault = "listing the runs of %s is past the limit of %d steps"
			return nil, diag.Errorf(s.claim.Pos, fault, s.claim.Name, maxPrefixes).
				WithHint("ask for fewer or shorter runs")
		}
	}
	return runs, nil
}

// examine returns the ways on from a prefix, or if it is a whole run, its outcome.
func (s *runSearch) examine(
	ctx context.Context, p *prefix, test markov.Test,
) (passes bool, arcs []markov.Arc, err error) {
	if e := s.equations; e != nil {
		if i := e.Of(p.state); !e.CannotReach(i) {
			return e.IsGoal(i), e.Arcs(i), nil
		}
		return false, nil, nil
	}
	passes, err = test(s.chain.Term(p.state))
	if err != nil {
		return false, nil, err
	}
	if when := s.claim.Chance.When; when != "after" {
		p.decided = p.decided || passes == (when == "within")
		passes = p.decided == (when == "within")
	}
	if p.step < s.claim.Chance.Steps && (s.whole || !p.decided) {
		arcs, err = s.chain.Arcs(ctx, p.state)
	}
	return passes, arcs, err
}

// merged adds up the arcs that no run could tell apart: those of one rule to one state.
func merged(arcs []markov.Arc) []markov.Arc {
	var distinct []markov.Arc
	places := map[markov.Arc]int{}
	for _, arc := range arcs {
		key := markov.Arc{To: arc.To, Rule: arc.Rule}
		if i, ok := places[key]; ok {
			distinct[i].Chance = new(big.Rat).Add(distinct[i].Chance, arc.Chance)
		} else {
			places[key] = len(distinct)
			distinct = append(distinct, arc)
		}
	}
	return distinct
}

func logarithm(q *big.Rat) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetPrec(64).SetRat(q).MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log2(m) + float64(exponent)
}

func (s *runSearch) run(last *prefix, passes bool) Run {
	run := Run{Probability: last.probability(), Passes: passes}
	for p := last; p != nil; p = p.before {
		step, chance := model.Step{State: s.chain.Term(p.state)}, big.NewRat(1, 1)
		if p.before != nil {
			step.Rule, chance = s.chain.System().Rules[p.arc.Rule], p.arc.Chance
		}
		run.Trace = append(run.Trace, step)
		run.Chances = append(run.Chances, chance)
	}
	slices.Reverse(run.Trace)
	slices.Reverse(run.Chances)
	return run
}

// Decisions returns the steps of the run at which another was possible.
func (r *Run) Decisions() model.Trace {
	var decisions model.Trace
	for i, step := range r.Trace {
		if !r.Chances[i].IsInt() {
			decisions = append(decisions, step)
		}
	}
	return decisions
}
