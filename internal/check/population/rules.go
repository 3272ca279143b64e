package population

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"reprove/internal/check/petri"
	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// maxGroups limits the groups of agents that rules are tried on.
const maxGroups = 1 << 20

// A builder closes a set of agents under the rules.
//
// No equation rewrites a multiset, and no rule looks at the rest of one. So a step in a state is a
// step of a few agents in it, which the engine finds when it is given just those.
type builder struct {
	*space
	model  *Model
	agents termSet
	limit  int             // of the kinds of agent
	groups int             // tried so far
	known  map[string]bool // the transitions so far
}

// An interaction is a rule that takes several agents.
type interaction struct {
	stepper *reduce.Stepper
	slots   []*slot
}

// A slot is a pattern for one agent.
type slot struct {
	pattern *match.Pattern
	places  []int // the places that match, in order
}

// overflow stands for the last place until it is known how many there are.
const overflow = math.MaxInt32

// net closes the initial agents under the rules, where a new kind of agent meets only so many of the latest.
func (s *space) net(initialAgents []*term.Term, limit, window int) *Model {
	b := &builder{space: s, limit: limit, known: map[string]bool{}}
	b.model = &Model{Protocol: model.Protocol{Problem: &petri.Problem{Net: &petri.Net{}}, Join: s.join}}
	for _, agent := range initialAgents {
		b.agents.add(agent)
	}
	interactions, slots := b.interactionsOf(s.system.Rules)
	// All rules are tried on each agent alone, for they may apply inside it.
	alone := s.stepper(false, s.system.Rules...)
	for p := 0; p < len(b.agents.terms); p++ {
		checkAgent(b.agents.terms[p])
		for _, slot := range slots {
			if !slot.pattern.Each(b.agents.terms[p], nil, func(term.Subst) bool { return false }) {
				slot.places = append(slot.places[max(0, len(slot.places)+1-window):], p)
			}
		}
		b.fire(alone, petri.Multiset{p})
		for _, m := range interactions {
			b.fireGroups(m, p)
		}
	}
	for _, rule := range s.system.Rules {
		if _, rest := s.participants(rule); rest != nil && !s.holdsAll(rest.Sort(), b.agents.terms) {
			refuse("%s: the variable %s cannot stand for every rest of a state", Describe(rule), show(rest))
		}
	}
	return b.finish()
}

// participants returns patterns for the agents that a rule needs, and its variable for the rest, if any.
func (s *space) participants(rule *term.Statement) (singles []*term.Term, rest *term.Term) {
	if rule.Left.Kind() != s.join.Range {
		return nil, nil
	}
	if refusal := attempt(func() {
		var rests []*term.Term
		singles, rests = s.elements(rule.Left)
		if len(rests) > 0 {
			rest = rests[0]
			s.checkUntouched(rule, singles, rests)
			if !s.mayBeEmpty(rest.Sort()) {
				singles = append(singles, rest) // any one agent serves as the rest
			}
		}
		if len(singles) == 0 {
			refuse("it needs no agent")
		}
	}); refusal != nil {
		refuse("%s: %v", Describe(rule), refusal)
	}
	return singles, rest
}

// checkUntouched refuses a rule unless it carries its variable for the rest over as it is.
func (s *space) checkUntouched(rule *term.Statement, singles, rests []*term.Term) {
	rest, results := rests[0], rule.Right.Elements(s.join)
	mentions := func(t *term.Term) bool { return t.Contains(rest) }
	switch i := term.Index(results, rest); {
	case len(rests) > 1:
		refuse("it splits the state between %s and %s", show(rest), show(rests[1]))
	case term.Index(rule.Cond.AppendVars(nil), rest) >= 0:
		refuse("its condition looks at %s, the rest of the state, "+
			"and a step may depend only on the agents that it names", show(rest))
	case i < 0 || slices.ContainsFunc(slices.Concat(singles, results[:i], results[i+1:]), mentions):
		refuse("it does not leave %s, the rest of the state, as it is", show(rest))
	}
}

func (b *builder) interactionsOf(rules []*term.Statement) (interactions []interaction, slots []*slot) {
	var patterns termSet
	for _, rule := range rules {
		singles, _ := b.participants(rule)
		if len(singles) < 2 {
			continue
		}
		m := interaction{stepper: b.stepper(true, rule)}
		for _, pattern := range singles {
			i := patterns.add(pattern)
			if i == len(slots) {
				slots = append(slots, &slot{pattern: match.Compile(pattern)})
			}
			m.slots = append(m.slots, slots[i])
		}
		interactions = append(interactions, m)
	}
	return interactions, slots
}

// fireGroups tries a rule on each group of agents that fills its slots and whose last place is newest.
func (b *builder) fireGroups(m interaction, newest int) {
	for first, s := range m.slots {
		if len(s.places) == 0 || s.places[len(s.places)-1] != newest {
			continue
		}
		// This is the first slot that the newest kind takes, so no assignment comes twice.
		groups := []petri.Multiset{{newest}}
		for i, other := range m.slots {
			if i != first {
				groups = b.widen(groups, other.places, func(p int) bool { return i > first || p != newest })
			}
		}
		for _, group := range groups {
			b.fire(m.stepper, group)
		}
	}
}

// widen adds one agent to each group, in each way.
func (b *builder) widen(groups []petri.Multiset, places []int, allowed func(int) bool) (wider []petri.Multiset) {
	for _, group := range groups {
		for _, p := range places {
			if allowed(p) {
				wider = append(wider, group.Plus(petri.Multiset{p}))
			}
		}
		if b.groups+len(wider) > maxGroups {
			must(&Outside{fmt.Sprintf("the rules can take more than %d different groups of agents", maxGroups), true})
		}
	}
	slices.SortFunc(wider, slices.Compare)
	return slices.CompactFunc(wider, slices.Equal)
}

// fire adds the steps of a group of agents.
func (b *builder) fire(stepper *reduce.Stepper, group petri.Multiset) {
	b.groups++
	b.model.Agents = b.agents.terms
	for _, step := range b.steps(stepper, b.model.State(group)) {
		var post petri.Multiset
		for _, agent := range step.State.Elements(b.join) {
			post = append(post, b.place(agent, step.Rule))
		}
		slices.Sort(post)
		if key := fmt.Sprint(group, post); !b.known[key] && !slices.Equal(group, post) {
			b.known[key] = true
			b.model.Transitions = append(b.model.Transitions, petri.Transition{Pre: group, Post: post})
			b.model.Rules = append(b.model.Rules, step.Rule)
		}
	}
}

func (b *builder) place(agent *term.Term, maker *term.Statement) int {
	if len(b.agents.terms) < b.limit || b.agents.find(agent) >= 0 {
		return b.agents.add(agent)
	}
	if b.limit == MaxKinds {
		must(&Outside{fmt.Sprintf("%s makes ever new kinds of agent, such as %s", Describe(maker), show(agent)), true})
	}
	b.model.Overflows = true
	return overflow
}

// stepper applies rules. A variable that a nonexec rule does not bind takes each value that it can.
func (s *space) stepper(topOnly bool, rules ...*term.Statement) *reduce.Stepper {
	choose := func(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
		values, err := s.world.Choices(s.ctx, rule, v, bound)
		must(err)
		if values == nil {
			refuse("%s: the unbound variable %s is not seen to have few values", Describe(rule), show(v))
		}
		return values
	}
	return s.world.Reducer.NewStepper(rules, reduce.StepOptions{TopOnly: topOnly, Choose: choose})
}

func (s *space) steps(stepper *reduce.Stepper, state *term.Term) (steps []reduce.Step) {
	must(stepper.Successors(s.ctx, state, func(step reduce.Step) bool {
		steps = append(steps, step)
		return true
	}))
	return steps
}

// finish names the places and the transitions.
func (b *builder) finish() *Model {
	m := b.model
	m.Agents = b.agents.terms
	for _, agent := range m.Agents {
		m.Places = append(m.Places, show(agent))
	}
	if m.Overflows {
		m.Places = append(m.Places, "(other kinds)")
	}
	instances := map[string]int{}
	for _, rule := range m.Rules {
		instances[rule.Label]++
	}
	for i, rule := range m.Rules {
		t := &m.Transitions[i]
		for j, p := range t.Post {
			t.Post[j] = min(p, len(m.Agents))
		}
		t.Name = rule.Label
		if t.Name == "" {
			t.Name = strings.TrimSpace(m.Format(t.Pre) + " => " + m.Format(t.Post))
		} else if instances[t.Name] > 1 {
			t.Rule, t.Name = t.Name, t.Name+"["+m.Format(t.Pre)+"]"
		}
	}
	return m
}
