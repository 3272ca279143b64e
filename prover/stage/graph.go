package stage

import (
	"slices"

	"reprove/prover/kernel/petri"
)

// A Graph is the stage graph of one goal, as it is shown. Stage 0 holds the starts.
type Graph struct {
	Goal   string // its name, such as "consensus true"
	Stages []Stage
}

// A Stage is a set of states that no run leaves.
type Stage struct {
	Dead     []string // the transitions that never fire again
	AllDead  bool
	Deserted []string // the places that stay empty
	Step     Step
	Speed    Speed // of the step to one of Next
	Next     []int
}

// A Step is why runs go on from a stage.
type Step string

// The steps.
const (
	Ranking Step = "ranking"  // some transitions lower a total that none raises
	Layer   Step = "layer"    // some transitions can run out by themselves, and then something is dead
	Split   Step = "split"    // each state is in a next stage already
	Last    Step = "terminal" // each state meets the goal
	Stuck   Step = "stuck"    // the search found no way on
)

// Speed returns the weakest bound on a step of g.
func (g Graph) Speed() Speed {
	worst := Constant
	for _, s := range g.Stages {
		worst = max(worst, s.Speed)
	}
	return worst
}

// Stuck returns the number of the first stage at which the search stuck, or -1.
func (g Graph) Stuck() int {
	return slices.IndexFunc(g.Stages, func(s Stage) bool { return s.Step == Stuck })
}

func (s *search) describe(at *site, step Step) Stage {
	bars := at.bars
	if step == Last {
		bars = bars.With(region(s.goal.Post.Zeros(len(s.Places))).bars()...)
	}
	stage := Stage{Step: step, Speed: at.speed}
	for _, t := range s.Transitions {
		if bars.Exclude(t.Pre) {
			stage.Dead = append(stage.Dead, t.Name)
		}
	}
	stage.AllDead = len(stage.Dead) == len(s.Transitions)
	for p, name := range s.Places {
		if bars.Exclude(petri.Multiset{p}) {
			stage.Deserted = append(stage.Deserted, name)
		}
	}
	return stage
}
