package rank

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	rewriting "reprove/rewrite/term"
)

// A space is the concrete states of a system, as far as they have been asked for.
type space struct {
	*ground.World
	ctx       context.Context
	explorer  *explore.Explorer
	flow      *generate.Flow
	fairness  []model.Fairness
	constants []*rewriting.Term // a variable for each fixed constant
	random    *rand.Rand
	spend     func(steps int) // does not return once the time is up

	terms   rewriting.Table
	states  map[value]*state
	stepper *reduce.Stepper
	current *rewriting.Term // the state whose steps are being listed
	simple  map[*rewriting.Sort][]*rewriting.Term
}

// A state has its steps and rows worked out on first need.
type state struct {
	term      *rewriting.Term
	isStepped bool
	steps     []*step
	enabled   []action

	schema *schema
	rows   [][]binding // by the number of the row in that schema
}

func newSpace(ctx context.Context, task Task, spend func(int)) *space {
	sp := &space{
		World: task.Explorer.Fork(), ctx: ctx, explorer: task.Explorer, flow: task.Explorer.Flow(),
		fairness: task.Claim.Fairness, random: rand.New(rand.NewPCG(1, 1)), spend: spend,
		states: map[value]*state{}, simple: map[*rewriting.Sort][]*rewriting.Term{},
	}
	for _, constant := range sp.Constants {
		sp.constants = append(sp.constants, sp.Lift(rewriting.App(constant)))
	}
	options := reduce.StepOptions{TopOnly: sp.Reach != nil}
	if slices.ContainsFunc(sp.Rules, func(rule *rewriting.Statement) bool { return rule.Nonexec }) {
		options.Choose = sp.choose
	}
	sp.stepper = sp.Reducer.NewStepper(sp.Rules, options)
	return sp
}

func (sp *space) stateOf(t *rewriting.Term) *state {
	v := sp.valueOf(t)
	if sp.states[v] == nil {
		sp.states[v] = &state{term: t}
	}
	return sp.states[v]
}

// An origin is a reachable state, with the values that the fixed constants have in it.
type origin struct {
	*state
	fixed rewriting.Subst
}

// Walks in larger instances. In a small one, a few special cases can pass for a ranking.
const (
	walkLength = 120
	walkStride = 4
)

var largeSizes = []int{4, 6, 8}

// sample returns about so many states of the explorer's, and half as many from random walks in larger instances.
func (sp *space) sample(states int) (found []origin) {
	small, _ := sp.explorer.Sample(sp.ctx, states) // out of time, the next step stops the search
	sp.spend(1 << 10)
	for i, t := range small.States {
		found = append(found, origin{sp.stateOf(t), small.Fixed(i)})
	}
	walks := 1 + states*walkStride/(2*walkLength*len(largeSizes))
	for _, size := range largeSizes {
		roots, _ := sp.explorer.Roots(sp.ctx, size, 4*walks) // likewise
		for i := 0; i < walks && len(roots) > 0; i++ {
			root := roots[sp.random.IntN(len(roots))]
			found = append(found, sp.walk(origin{sp.stateOf(root.State), sp.Fixed(root.Subst)})...)
		}
	}
	return found
}

// walk returns some states of a run that picks a rule at random, and then one of its steps.
func (sp *space) walk(at origin) (found []origin) {
	for i := range walkLength {
		if i == 0 || sp.random.IntN(walkStride) == 0 {
			found = append(found, at)
		}
		var rules []int
		steps := slices.DeleteFunc(slices.Clone(sp.stepsOf(at.state)), func(s *step) bool { return rewriting.Equal(s.result, at.term) })
		for _, s := range steps {
			rules = appendNew(rules, s.rule)
		}
		if rules == nil || generate.Size(at.term) > maxSize {
			break
		}
		rule := rules[sp.random.IntN(len(rules))]
		steps = slices.DeleteFunc(steps, func(s *step) bool { return s.rule != rule })
		at.state = sp.stateOf(steps[sp.random.IntN(len(steps))].result)
	}
	return found
}

// maxSize ends a walk whose states keep growing.
const maxSize = 120

// fewChoices is how many simple values a variable takes that a rule leaves unbound.
const fewChoices = 3

// choose offers some simple values, and some that lie beyond those of the state, as a rule may ask of a new name.
func (sp *space) choose(rule *rewriting.Statement, v *rewriting.Term, bound rewriting.Subst) []*rewriting.Term {
	if all, _ := sp.Choices(sp.ctx, rule, v, bound); all != nil { // after an error there are none
		return all[:min(len(all), maxSteps)]
	}
	if sp.simple[v.Sort()] == nil {
		solutions, _ := sp.explorer.Instances(sp.ctx, []*rewriting.Term{v}, nil, fewChoices) // likewise
		for _, solution := range solutions {
			sp.simple[v.Sort()] = append(sp.simple[v.Sort()], solution.Lookup(v))
		}
	}
	choices := sp.simple[v.Sort()]
	var largest int64
	for _, part := range generate.Parts(sp.current) {
		if n, ok := part.Int64(); ok {
			largest = max(largest, n)
		}
	}
	beyond := append(sp.Guard(rule).Thresholds(sp.ctx, v, bound), sp.Module.Int(largest+1))
	for _, t := range beyond {
		if t != nil && t.Kind() == v.Kind() && t.HasSort(v.Sort()) && rewriting.Index(choices, t) < 0 {
			choices = append(slices.Clip(choices), t)
		}
	}
	return choices
}

// A value is a small integer itself, or else stands for a term.
type value int64

// firstTerm is above all small integers and their sums.
const firstTerm value = 1 << 50

func (sp *space) valueOf(t *rewriting.Term) value {
	if n, ok := t.Int64(); ok && max(n, -n) < 1<<40 {
		return value(n)
	}
	id, known := sp.terms.Find(t)
	if !known {
		id = sp.terms.Add(t)
	}
	return firstTerm + value(id)
}

func (sp *space) termOf(v value) *rewriting.Term {
	if v < firstTerm {
		return sp.Module.Int(int64(v))
	}
	return sp.terms.Term(int(v - firstTerm))
}

func (sp *space) valuesIn(s rewriting.Subst, vars []*rewriting.Term) []value {
	values := make([]value, len(vars))
	for i, v := range vars {
		if t := s.Lookup(v); t != nil {
			values[i] = sp.valueOf(t)
		}
	}
	return values
}

// A key is some values in a form that can be compared.
type key string

func keyOf(values ...value) key {
	var bytes []byte
	for _, v := range values {
		bytes = binary.AppendVarint(bytes, int64(v))
	}
	return key(bytes)
}

// substOf gives some variables the values of a key.
func (sp *space) substOf(vars []*rewriting.Term, k key) (s rewriting.Subst) {
	bytes := []byte(k)
	for _, v := range vars {
		n, size := binary.Varint(bytes)
		s, bytes = s.Bind(v, sp.termOf(value(n))), bytes[size:]
	}
	return s
}
