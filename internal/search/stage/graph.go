package stage

import (
	"slices"

	"reprove/internal/check/petri"
)

// A Graph is the stage graph of one goal, as it is shown. Stage 0 holds the starts.
type Graph struct {
	Consensus *bool // the answer that its goal stands for, if it is one
	Stages    []Stage
}

// A Stage is a set of states that no run leaves.
type Stage struct {
	Dead     []string // the transitions that never fire again, or their rule if none of it does
	AllDead  bool
	Deserted []string // the places that stay empty
	Step     Step
	Speed    Speed // of the step to one of Next
	Next     []int
	TimedOut bool // it is Stuck, and more time might have given a way on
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

func (s *search) describe(at *openStage, step Step) Stage {
	forbidden := at.forbidden
	if step == Last {
		forbidden = forbidden.With(region(s.goal.Post.Zeros(len(s.Places))).forbidden()...)
	}
	live := forbidden.Live(s.Transitions)
	stage := Stage{Step: step, Speed: at.speed, AllDead: len(live) == 0}
	liveRules, listed := map[string]bool{"": true}, map[string]bool{}
	for _, t := range live {
		liveRules[t.Rule] = true
	}
	for _, t := range s.Transitions {
		name := t.Rule
		if liveRules[name] {
			name = t.Name
		}
		if !listed[name] && forbidden.Contains(t.Pre) {
			listed[name] = true
			stage.Dead = append(stage.Dead, name)
		}
	}
	for p, name := range s.Places {
		if forbidden.Contains(petri.Multiset{p}) {
			stage.Deserted = append(stage.Deserted, name)
		}
	}
	return stage
}
