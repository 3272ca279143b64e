package reduce

import (
	"context"
	"slices"

	"reprove/rewrite/term"
)

// A Stepper applies rules to normal forms. It shares its Reducer's goroutine and limits.
type Stepper struct {
	r       *Reducer
	rules   []*term.Statement
	options StepOptions

	sets      [modes][]*ruleSet // by Symbol.Index
	numerals  bool              // some rule may apply inside a numeral
	positions []position        // of all walks in progress
	current   walk
	walks     int
	inner     []innerSteps               // by hash; made once there have been many walks
	constants []*instruction             // of the rules
	turned    []*ruleSet                 // whose turn has moved
	mailrooms map[*term.Symbol]*mailroom // by the operator of a configuration
}

// StepOptions say where rules apply, and what their unbound variables stand for.
type StepOptions struct {
	// TopOnly makes a rule apply only where it matches the whole state.
	TopOnly bool
	// LeftmostGround makes a rule with no variables rewrite only its leftmost occurrence in a list.
	// Maude 3.2 does so, and thereby misses steps that the rule has.
	LeftmostGround bool
	// Counter, if set, is the next value of COUNTER's counter, which only Rewrite and FairRewrite take.
	Counter *int64
	// Choose returns the values to try for a variable that nothing has bound, given all that are
	// bound. Without it, nonexec rules and those with such variables are skipped.
	Choose func(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term
}

// A Step is one application of a rule.
type Step struct {
	Rule  *term.Statement
	Subst term.Subst // of all the rule's variables, those of its condition too
	State *term.Term // the normal form after the step
}

// A position is a subterm of a state.
type position struct {
	term            *term.Term
	parent, operand int  // the parent is a place in Stepper.positions, or -1
	lazy            mode // lazily, if the subterm is not evaluated
	cached          bool // its steps and those below it come from Stepper.inner
}

// A walk is a pass over the positions of one state.
type walk struct {
	at    int
	yield func(Step) bool
	last  *term.Statement // the last rule to use its one occurrence here, under LeftmostGround
}

// NewStepper returns a Stepper for some rules on r's module. It compiles them on first use.
func (r *Reducer) NewStepper(rules []*term.Statement, options StepOptions) *Stepper {
	s := &Stepper{r: r, rules: rules, options: options}
	if zero := r.module.Special(term.Zero); zero != nil {
		s.numerals = slices.ContainsFunc(rules, func(rule *term.Statement) bool { return rule.Left.Kind() == zero.Range })
	}
	return s
}

// Reducer returns the Reducer that s uses.
func (s *Stepper) Reducer() *Reducer { return s.r }

// Forget is Reducer.Forget, for s and its Reducer.
func (s *Stepper) Forget() {
	s.r.Forget()
	for _, in := range s.constants {
		in.value = nil
	}
	for _, set := range s.turned {
		set.turn = 0
	}
	s.turned, s.walks, s.inner, s.mailrooms = s.turned[:0], 0, nil, nil
}

// Fork returns a Stepper like s for another goroutine, or nil if s calls back into its user's code.
func (s *Stepper) Fork() *Stepper {
	if s.options.Choose != nil || s.r.Interpret != nil {
		return nil
	}
	return s.r.Fork().NewStepper(s.rules, s.options)
}

// Each yields a step from state for each rule, position and substitution, outermost first, until
// yield returns false. Equal elements of a multiset count as one position. The state must be normal.
func (s *Stepper) Each(ctx context.Context, state *term.Term, yield func(Step) bool) error {
	return s.r.guard(ctx, func() { s.walk(state, withSubst, yield) })
}

// Successors is a faster Each for those who need only rules and states. Its steps have no Subst,
// and it may leave out a step that has the rule and the state of another.
func (s *Stepper) Successors(ctx context.Context, state *term.Term, yield func(Step) bool) error {
	return s.r.guard(ctx, func() { s.walk(state, plain, yield) })
}

func (s *Stepper) walk(state *term.Term, m mode, yield func(Step) bool) {
	if s.walks++; s.walks == walksBeforeCaching && s.options.Choose == nil {
		s.inner = make([]innerSteps, cachedElements)
	}
	s.visit(position{term: state, parent: -1}, m, allSteps, yield)
}

// A reach says which steps a visit looks for.
type reach uint8

const (
	allSteps  reach = iota
	firstStep       // of the rules whose turn it is
	firstHere       // the same, but not below the root
)

// visit yields the steps at a position and, breadth first, below it. It returns false if yield did.
func (s *Stepper) visit(root position, m mode, wanted reach, yield func(Step) bool) bool {
	if root.term.IsVar() {
		return true
	}
	if s.r.stackIsFull() {
		return onFreshStack(s.r, func() bool { return s.visit(root, m, wanted, yield) })
	}
	outer, first, fr := s.current, len(s.positions), s.r.push()
	defer func() { s.current, s.positions = outer, s.positions[:first] }()
	defer s.r.pop()
	fr.FitSlots(1)
	s.positions = append(s.positions, root)
	for at := first; at < len(s.positions); at++ {
		p := s.positions[at]
		if s.current = (walk{at: at, yield: yield}); p.cached {
			for _, step := range s.stepsInside(p.term, m) {
				if !s.found(step) {
					return false
				}
			}
			continue
		}
		set := s.rulesFor(p.term.Symbol(), m|p.lazy)
		if set.counts && wanted != allSteps {
			return s.count()
		}
		if fr.Terms[0] = p.term; s.apply(set, fr, wanted) {
			return false
		}
		if wanted != firstHere && !s.options.TopOnly {
			s.descend(at, m, wanted == allSteps && s.inner != nil)
		}
	}
	return true
}

// count makes the step from the counter to its value.
func (s *Stepper) count() bool {
	value := s.r.module.Int(*s.options.Counter)
	*s.options.Counter++
	s.r.count(nil)
	return s.found(Step{State: s.r.normalize(value)})
}

// innerSteps are the steps of an element of a collection, taken by itself. A step changes few
// elements of a state, so most of a state's elements have been seen before.
type innerSteps struct {
	element *term.Term
	mode    mode
	steps   []Step
}

const walksBeforeCaching, cachedElements = 256, 1 << 12

func (s *Stepper) stepsInside(element *term.Term, m mode) []Step {
	entry := &s.inner[element.Hash()%cachedElements]
	if entry.element == nil || entry.mode != m || !term.Equal(entry.element, element) {
		var steps []Step
		s.visit(position{term: element, parent: -1}, m, allSteps, func(step Step) bool {
			step.Subst = slices.Clip(step.Subst)
			steps = append(steps, step)
			return true
		})
		*entry = innerSteps{element, m, steps}
	}
	return entry.steps
}

// operands returns the subterms of t in which rules may apply, unless its operator is frozen.
func (s *Stepper) operands(t *term.Term) []*term.Term {
	if s.numerals {
		return t.Spelling()
	}
	return t.Operands()
}

// descend queues the positions just below one.
func (s *Stepper) descend(at int, m mode, useCache bool) {
	p := s.positions[at]
	f, operands := p.term.Symbol(), s.operands(p.term)
	op, repeats := s.r.operator(f), f.Comm && (!f.Assoc || p.term.MayRepeat())
	useCache = useCache && f.Assoc && p.lazy == plain && op.eager == nil
	for i, operand := range operands {
		if operand.IsVar() || f.IsFrozen(i) || repeats && i > 0 && term.Equal(operand, operands[i-1]) {
			continue
		}
		if useCache && len(s.stepsInside(operand, m)) == 0 {
			continue
		}
		if operand.Len() > 0 || s.numerals || s.hasRules(operand, m) {
			s.positions = append(s.positions, position{operand, at, i, p.lazy | op.laziness(i), useCache})
		}
	}
	s.r.note(nil)
}

func (op *operator) laziness(i int) mode {
	if op.eager != nil && op.isLazy(i) {
		return lazily
	}
	return plain
}

// found puts the result of a step into the state, and yields it.
func (s *Stepper) found(step Step) bool {
	current := s.current
	for p := s.positions[current.at]; p.parent >= 0; p = s.positions[p.parent] {
		parent := s.positions[p.parent]
		step.State = s.rebuilt(parent, replaced(parent.term, p.operand, step.State))
	}
	return current.yield(step)
}

// rebuilt evaluates the term that has come of changing the operands at a position.
func (s *Stepper) rebuilt(p position, t *term.Term) *term.Term {
	if p.lazy == lazily {
		return t
	}
	return s.r.settle(s.r.operator(p.term.Symbol()), t)
}

// replaced returns t with another operand in place i.
func replaced(t *term.Term, i int, operand *term.Term) *term.Term {
	if f := t.Symbol(); f.Assoc && f.Comm {
		return t.Exchange([]int{i}, operand)
	}
	var buffer [16]*term.Term
	operands := append(buffer[:0], t.Spelling()...)
	operands[i] = operand
	return t.WithOperands(operands...)
}
