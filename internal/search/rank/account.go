package rank

import (
	"fmt"
	"slices"
	"strings"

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
	Values      []string // for the variables of the label or the claim, as in "I := J"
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
	told := &Account{State: root.spell(root.fields(nil)), Frozen: mapped(a.frozen, (*rewriting.Term).Name)}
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

// An Obstacle is a step of a waiting run that no stage rules out.
type Obstacle struct {
	Rule          *rewriting.Statement
	Before, After *rewriting.Term
	Values        rewriting.Subst        // of the shared variables
	Rules         []*rewriting.Statement // all that are left

	// Of the user's ranking: its values before and after.
	Ranks [2]string
	Rises bool
}

// obstacle returns the simplest step that raises the user's ranking, or else the simplest helpful one, or any.
func (s *search) obstacle(helpful []string) *Obstacle {
	if s.stuck == nil {
		return nil
	}
	o := &Obstacle{}
	edges := s.stuck.live
	var rules []int
	for i := range edges.all() {
		rules = appendNew(rules, s.edges[i].rule)
	}
	slices.Sort(rules)
	o.Rules = mapped(rules, func(rule int) *rewriting.Statement { return s.Rules[rule] })
	isHelpful := setOf(len(s.edges), func(i int) bool {
		return slices.ContainsFunc(s.edges[i].actions, func(a action) bool {
			return helpful == nil || slices.Contains(helpful, s.fairness[a.fair].Label)
		})
	})
	if at := slices.IndexFunc(s.given, func(f *feature) bool { return f.rises.meets(edges) }); at >= 0 {
		edges, o.Rises = edges.and(s.given[at].rises), true
	} else if edges.meets(isHelpful) {
		edges = edges.and(isHelpful)
	}
	e := s.edges[slices.MinFunc(slices.Collect(edges.all()), func(i, j int) int {
		return int(size(s.edges[i].from.term) - size(s.edges[j].from.term))
	})]
	o.Rule, o.Before, o.After, o.Values = s.Rules[e.rule], e.from.term, e.to.term, e.from.subst
	for side, n := range []*node{e.from, e.to} {
		o.Ranks[side] = strings.Join(mapped(s.given, func(f *feature) string {
			if value(f.values[n.id]) == infinite {
				return "(no match)"
			}
			return fmt.Sprint(f.values[n.id])
		}), " ; ")
	}
	return o
}

// Facts says what is known of the step, beside its states.
func (o *Obstacle) Facts() (facts []string) {
	for _, b := range o.Values {
		facts = append(facts, b.Var.Name()+" = "+printer.Term(b.Value))
	}
	switch before, after := o.Ranks[0], o.Ranks[1]; {
	case before == "":
	case before == after:
		facts = append(facts, "the ranking stays "+before)
	default:
		facts = append(facts, "the ranking goes from "+before+" to "+after)
	}
	return facts
}
