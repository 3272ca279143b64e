package explore

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A walker takes steps in one instance, for one goroutine. It picks the values of the variables that
// nonexec rules leave unbound: few enough not to drown the search, and those that the state makes likely.
type walker struct {
	*ground.World
	instance
	space   *space
	flow    *generate.Flow
	stepper *reduce.Stepper
	history bool // states are histories, whose names are those of the observations

	choices   map[choiceKey]*choice
	observers []*term.Symbol // of a history
	hints     term.Subst     // values to try first

	// Of the state at hand.
	ctx   context.Context
	state *term.Term
	atoms map[*generate.Class][]*term.Term

	taken, judged sight // the histories from which a step is taken, and of which a claim is asked
}

// newWalker returns one that takes the given rules.
func (sp *space) newWalker(ctx context.Context, in instance, rules []*term.Statement) *walker {
	w := &walker{World: sp.idle.Fork(), instance: in, space: sp, flow: sp.Flow(), ctx: ctx,
		choices: map[choiceKey]*choice{}, atoms: map[*generate.Class][]*term.Term{}}
	w.history, w.stepper = historyOf(w.World) != nil, w.newStepper(rules)
	w.Guess = func(v *term.Term) []*term.Term { return w.choice(nil, v).values }
	if w.history && w.Module.Loose {
		w.observers = observers(w.Module, w.Rules[0].Left.Kind())
		w.Guess = func(v *term.Term) []*term.Term { return w.chooseObserved(nil, v, nil) }
	}
	return w
}

func (w *walker) newStepper(rules []*term.Statement) *reduce.Stepper {
	options := reduce.StepOptions{TopOnly: w.Reach != nil || w.history}
	if slices.ContainsFunc(rules, func(rule *term.Statement) bool { return rule.Nonexec }) {
		options.Choose = w.choose
	}
	return w.Reducer.NewStepper(rules, options)
}

func (w *walker) enter(ctx context.Context, state *term.Term) {
	w.ctx, w.state = ctx, state
	clear(w.atoms)
	w.taken = sight{state: state}
}

// each yields the steps from a state, with the values of the rules' variables.
func (w *walker) each(ctx context.Context, state *term.Term, yield func(reduce.Step) bool) error {
	w.enter(ctx, state)
	return w.stepper.Each(ctx, state, yield)
}

func stepOf(step reduce.Step) model.Step {
	return model.Step{Rule: step.Rule, State: step.State, Subst: ground.Only(step.Subst, unbound(step.Rule))}
}

// record fills in the values that the rules of a trace chose.
func (w *walker) record(ctx context.Context, trace model.Trace) {
	for i := 1; i < len(trace); i++ {
		if step := &trace[i]; step.Subst == nil && len(unbound(step.Rule)) > 0 {
			// A step that is not found again keeps no values, and then fails the replay.
			_ = w.each(ctx, trace[i-1].State, func(next reduce.Step) bool {
				if next.Rule == step.Rule && term.Equal(next.State, step.State) {
					*step = stepOf(next)
				}
				return step.Subst == nil
			})
		}
	}
}

// A choice is what is known of a variable before any state is.
type choice struct {
	class       *generate.Class
	values      []*term.Term // the first few that meet the conditions on it alone
	complete    bool         // it has no others
	constrained bool         // the rule's condition may list its values, or point to some
	union       *term.Symbol // where it is a set or a multiset
}

type choiceKey struct {
	rule    *term.Statement
	v, size uint64
	varied  bool
}

// maxListed is the most values that a variable takes because its sort or a guard lists them,
// and maxBorrowed the most that it takes from the state.
const maxListed, maxBorrowed = 64, 8

// choice describes a variable of a rule, or with nil, of a claim.
func (w *walker) choice(rule *term.Statement, v *term.Term) *choice {
	key := choiceKey{rule, v.Hash(), uint64(w.size), w.varied}
	if c := w.choices[key]; c != nil {
		return c
	}
	c := &choice{class: w.flow.Variable(rule, v)}
	var own term.Condition
	if rule != nil {
		c.constrained = w.Guard(rule).Constrains(v)
		c.values, _ = w.Choices(w.ctx, rule, v, nil) // after an error there are none
		c.complete = c.values != nil && len(c.values) <= maxListed
		own = slices.DeleteFunc(generate.Conjuncts(rule.Cond), func(f term.Fragment) bool {
			return len(term.Condition{f}.AppendVars([]*term.Term{v})) > 1
		})
	}
	for _, f := range w.Module.Constructors(v.Sort()) {
		if f.Assoc && f.Comm {
			c.union = f
		}
	}
	if !c.complete {
		c.values = w.firstValues(key, v, own, w.breadth(v, c.class))
	}
	if w.ctx.Err() == nil {
		w.choices[key] = c
	}
	return c
}

func (w *walker) firstValues(key choiceKey, v *term.Term, cond term.Condition, n int) (values []*term.Term) {
	sp := w.space
	sp.do(w.ctx, func() {
		values = sp.values[key]
		if values != nil {
			return
		}
		var owner any
		if key.rule != nil {
			owner = key.rule
		}
		for s := range sp.Solutions(w.ctx, owner, []*term.Term{v}, cond, w.size, 200) {
			values = append(values, s.Lookup(v))
			if len(values) == n {
				break
			}
		}
		if w.ctx.Err() == nil {
			sp.values[key] = values
		}
	})
	return values
}

// breadth returns how many values a variable takes that the state does not suggest.
func (w *walker) breadth(v *term.Term, class *generate.Class) int {
	notable := 0
	for _, t := range class.Constants {
		if n, ok := t.Int64(); !ok || n < 0 || n > 1 {
			notable++
		}
	}
	isAtom := !slices.ContainsFunc(w.Module.Constructors(v.Sort()), func(f *term.Symbol) bool {
		return f.Special == ""
	})
	named := w.Module.Constructors(v.Sort())
	switch {
	case !isAtom && w.HasStandIns(v.Sort()) && !slices.ContainsFunc(named, func(f *term.Symbol) bool { return f.Arity() > 0 }):
		return len(named) + (w.size+1)/2 // such as the intruder, and a few others
	case !isAtom && w.varied:
		return 24
	case !isAtom:
		return 4 + w.size
	case w.varied && class.Ordered:
		return 1 + max(2, w.size) + 3*notable
	}
	return max(2, w.size) + min(notable, 2)
}

func (w *walker) choose(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
	c := w.choice(rule, v)
	var values []*term.Term
	if c.constrained {
		// After an error there are none.
		if listed, _ := w.Choices(w.ctx, rule, v, bound); listed != nil && len(listed) <= maxListed {
			return listed
		}
		values = w.Guard(rule).Thresholds(w.ctx, v, bound)
	}
	if w.observers != nil && !c.complete && values == nil && w.hints == nil {
		return w.chooseObserved(rule, v, bound)
	}
	if c.complete || w.history && values == nil && w.hints == nil {
		return c.values
	}
	add := func(candidates ...*term.Term) {
		for _, t := range candidates {
			if t != nil && t.Kind() == v.Kind() && t.HasSort(v.Sort()) && term.Index(values, t) < 0 {
				values = append(values, t)
			}
		}
	}
	add(w.hints.Lookup(v))
	atoms := w.atomsOf(c.class)
	if c.union != nil {
		add(unions(c.union, atoms)...)
	}
	add(atoms[max(0, len(atoms)-maxBorrowed):]...)
	// Names that the state does not hold are all alike, so one is enough.
	fresh := len(atoms) < len(c.values)
	for _, t := range c.values {
		if isName := t.Len() == 0 && w.flow.IsName(t, c.class); !isName {
			add(t)
		} else if fresh && term.Index(atoms, t) < 0 {
			add(t)
			fresh = false
		}
	}
	return values
}

// atomsOf returns those of a class that the state holds.
func (w *walker) atomsOf(class *generate.Class) []*term.Term {
	atoms, known := w.atoms[class]
	if !known {
		atoms = slices.DeleteFunc(w.flow.Atoms(w.state, w.flow.State, class, nil), func(t *term.Term) bool {
			return !w.IsConstructed(t)
		})
		w.atoms[class] = atoms
	}
	return atoms
}

// unions returns the sets of the first few atoms.
func unions(union *term.Symbol, atoms []*term.Term) (sets []*term.Term) {
	const maxElements = 5
	for _, atom := range atoms {
		if atom.Kind() != union.Range || len(atom.Elements(union)) != 1 || len(sets) >= 1<<maxElements-1 {
			continue
		}
		for _, smaller := range sets {
			sets = append(sets, term.App(union, smaller, atom))
		}
		sets = append(sets, atom)
	}
	return sets
}
