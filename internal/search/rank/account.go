package rank

import (
	rewriting "reprove/rewrite/term"
)

// An Account tells an argument in the user's terms.
type Account struct {
	State   string   // a pattern that names the parts of a state
	Frozen  []string // the variables of the left side that keep the values which they had when the wait began
	Detours []Stage
	Pending string // what holds for as long as the run waits; empty where nothing is needed
	Idle    []*rewriting.Statement
	Stages  []Stage
}

// A Kind says how a Stage argues.
type Kind int

// The kinds of Stage.
const (
	Falling    Kind = iota // Term is a number that never rises
	Fading                 // Term is a formula that never becomes true
	Justice                // in the phase Term, the label Name could fire for ever and would not
	Compassion             // in the phase Term, the strongly fair label Name never fires
	Lemma                  // in the phase Term, the right side of the claim Name never holds
	Detour                 // the right side of the claim Name would end the wait
)

// A Stage is one step of an argument.
type Stage struct {
	Kind        Kind
	Name, Term  string
	Values      []string // for the variables of the label or the claim
	Each        []string // or else the variables for each value of which it argues
	WhenOffered bool     // the phase also has it that the label can fire, or that the claim's left side holds

	// Stops are the rules that no longer fire after this stage.
	Stops []*rewriting.Statement
}

// stops returns, for each rule, how many stages it takes until no edge of it is left.
func (a *argument) stops() []int {
	stops := make([]int, len(a.Rules))
	for i, t := range a.tails() {
		for e := range t.live.all() {
			stops[a.edges[e].rule] = i + 1
		}
	}
	return stops
}

func (a *argument) account() *Account {
	root := a.vocabulary.root
	told := &Account{State: root.spell((*field).name), Frozen: mapped(a.frozen, (*rewriting.Term).Name)}
	told.Detours = mapped(a.detours, (*detour).account)
	told.Stages = mapped(a.stages, stage.account)
	if len(a.pending) > 0 && a.graph.left != nil {
		told.Pending = all(exprsOf(a.pending)...).text
	}
	for rule, stages := range a.stops() {
		if stages == 0 {
			told.Idle = append(told.Idle, a.Rules[rule])
		} else {
			told.Stages[stages-1].Stops = append(told.Stages[stages-1].Stops, a.Rules[rule])
		}
	}
	return told
}
