package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A law is a fact about a recursive function that takes an induction to prove. Laws are guessed
// from the function's equations and then proved like any claim, so a wrong guess does no harm.
type lawKind int

const (
	elementComesFrom  lawKind = iota // an element of the result comes from one step of the recursion
	truthComesFrom                   // and so does true, or false
	positiveComesFrom                // and so does a number above 0
	distributes                      // the result for two collections is made from the results for each
	skips                            // a function that drops some elements gives the same without all of those
	lacks                            // no element of the result has some constructor
	yields                           // the result has so many elements of some form
	shares                           // counts of different elements add up to at most a count of them all
)

func (kind lawKind) namesNothing() bool {
	return kind == distributes || kind == yields || kind == shares
}

type lawKey struct {
	kind     lawKind
	function *term.Symbol
	shape    uint64 // tells apart the laws of one kind and function
}

func (key lawKey) hash() uint64 { return uint64(key.kind)<<32 + uint64(key.function.Index) + key.shape }

// A guess is a law to prove by induction, starting with one step.
type guess struct {
	violation *logic.Formula
	on        *term.Term
	first     kernel.Step // over the bound variables
}

// law returns the first of some guesses that can be proved, or nil.
//
// The proof has no solver, and may use the laws of other functions but not those
// that are being proved. A law that is needed only from inside such a proof is kept apart from
// the same law at the top, so that what is found never depends on which claim asked first.
func (s *search) law(key lawKey, guesses func() []guess) *source {
	if slices.Contains(s.proving, key) || len(s.proving) >= len(lawPath{}) {
		return nil
	}
	var path lawPath
	path[copy(path[:], s.proving)] = key
	if known, ok := s.laws.Load(path); ok {
		return known.(*source)
	}
	method := search{Prover: s.Prover, ctx: s.ctx, budget: lawBudget, hasty: true, counting: key.kind == shares}
	if !method.counting {
		method.proving = append(slices.Clip(s.proving), key)
	}
	found := method.firstProved(guesses())
	if found == nil && s.hasOwise(key.function) {
		method.lawless = true // which unfolds what it has no laws for
		found = method.firstProved(guesses())
	}
	if s.ctx.Err() == nil {
		s.laws.Store(path, found)
	}
	return found
}

type lawPath [2]lawKey

// firstProved runs a search like s on each guess in turn, until one is proved.
func (s *search) firstProved(guesses []guess) *source {
	for _, g := range guesses {
		fresh := *s
		if theorem := fresh.prove(g); theorem != nil {
			return s.sourceOf(s.ctx, theorem, nil)
		}
	}
	return nil
}

// prove runs the search on a guess.
func (s *search) prove(guess guess) *kernel.Theorem {
	induction, err := s.theory.Induction(kernel.Structural)
	if err != nil {
		return nil
	}
	assertion, err := s.theory.Propose(nil, guess.violation)
	if err != nil {
		return nil
	}
	c, err := induction.Add(assertion, guess.on)
	if err != nil {
		return nil
	}
	s.sources, s.inducting = append(slices.Clip(s.sources), s.sourceOf(s.ctx, nil, c)), true
	g, names := c.Goal(0)
	c.Settle(0, s.run(g, func(g *kernel.Goal) kernel.Step {
		return kernel.Step{Rule: guess.first.Rule, Term: g.Resolve(names.Apply(guess.first.Term))}
	}))
	return induction.Conclude()[c]
}

// lawInstances returns new instances of laws about the calls in the goal.
func (s *search) lawInstances(n *node, left allowance) (plan []planned) {
	if s.lawless || left.laws <= 0 {
		return nil
	}
	use := func(key lawKey, guesses func() []guess, values ...*term.Term) bool {
		hash := key.hash()
		for _, value := range values {
			hash = hash*0x9e3779b97f4a7c15 + value.Hash()
		}
		// A law that names new values changes the goal too much for another to follow at once.
		if plan != nil && !key.kind.namesNothing() || !s.mark(hash) {
			return false
		}
		law := s.law(key, guesses)
		if law == nil {
			return false
		}
		step := kernel.Step{Rule: kernel.Instantiate, Lemma: law.lemma}
		for i, value := range values {
			step.Values = step.Values.Bind(law.clause.Vars[i], value)
		}
		if instance, err := n.Instance(n.Simplifier, step); err != nil || instance == logic.True || s.holds(n, instance) {
			return false
		}
		plan = append(plan, func(*kernel.Goal) kernel.Step { return step })
		return true
	}
	for _, call := range n.allCalls()[:n.inFacts] {
		s.foldLaws(n, call, use)
		s.yieldLaw(call, use)
	}
	if s.proving == nil && !s.counting {
		s.shareLaws(n, use)
	}
	for _, call := range n.allCalls()[:n.inFacts] {
		s.originLaws(n, call, use)
	}
	return plan
}

// A lawUser instantiates a law with values for its first variables, and reports whether that says something new.
type lawUser func(key lawKey, guesses func() []guess, values ...*term.Term) bool

// byInduction tries to refute the facts about the calls on one variable by induction on it.
func (s *search) byInduction(n *node) *kernel.Refutation {
	if s.lawless || s.inducting {
		return nil
	}
	for _, v := range s.recursionVariables(n) {
		about := slices.DeleteFunc(slices.Clone(n.facts), func(f *logic.Formula) bool { return !f.Contains(v) })
		nested := slices.DeleteFunc(slices.Clone(about), func(f *logic.Formula) bool {
			return !f.Any(func(t *term.Term) bool {
				return s.recurses(t) && slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return s.recurses(arg) && arg.Contains(v) })
			})
		})
		choices := [][]*logic.Formula{nested, about, n.facts}
		for i, facts := range choices {
			if len(facts) == 0 || i > 0 && (len(facts) == len(choices[i-1]) || s.hasty && n.Init == nil) {
				continue
			}
			if refutation := s.inductOn(n, v, facts); refutation != nil {
				return refutation
			}
		}
	}
	return nil
}

// inductOn proves by induction that some of the facts cannot all hold, and uses that.
func (s *search) inductOn(n *node, v *term.Term, facts []*logic.Formula) *kernel.Refutation {
	// Where v is also an argument that the recursion leaves alone, that one is another variable.
	twin := logic.NewVar(logic.Free, -1, "twin", v.Sort())
	var part func(*term.Term) *term.Term
	part = func(t *term.Term) *term.Term {
		if t = t.Map(part); !s.recurses(t) || isTally(t) {
			return t
		}
		args, at := slices.Clone(t.Args()), s.recursionArgument(t.Symbol())
		for i, arg := range args {
			if at >= 0 && i != at && term.Equal(args[at], v) && term.Equal(arg, v) {
				args[i] = twin
			}
		}
		return term.App(t.Symbol(), args...)
	}
	parted := make([]*logic.Formula, len(facts))
	for i, fact := range facts {
		parted[i] = fact.Map(part)
	}
	violation, values := generalise(parted)
	on := values[slices.IndexFunc(values, func(b term.Binding) bool { return term.Equal(b.Value, v) })].Var
	for i, b := range values {
		values[i].Value = term.Subst{{Var: twin, Value: v}}.Apply(b.Value)
	}
	prover := &search{Prover: s.Prover, ctx: s.ctx, solver: s.solver, budget: lawBudget, hasty: true}
	theorem := prover.prove(guess{violation, on, kernel.Step{Rule: kernel.Cases, Term: on}})
	if s.budget -= lawBudget - prover.budget; theorem == nil {
		return nil
	}
	if inference := s.take(n.Goal, kernel.Step{Rule: kernel.Instantiate, Lemma: theorem, Values: values}); inference != nil {
		return inference.Close()
	}
	return nil
}

// recurses reports whether t is a call that goes through a number or a collection.
func (s *search) recurses(t *term.Term) bool {
	return s.theory.IsCall(t) && (isTally(t) || t.Symbol().Special == "" && s.isRecursive(t.Symbol()))
}

// recursionVariables returns the variables on which calls of the facts are waiting.
func (s *search) recursionVariables(n *node) (vars []*term.Term) {
	for _, call := range n.allCalls()[:n.inFacts] {
		if !s.recurses(call) {
			continue
		}
		for i, arg := range call.Args() {
			examined := call.Symbol().Special != "" && i == 1 || slices.ContainsFunc(n.Equations(call.Symbol()), func(eq *symbolic.Equation) bool {
				return i < len(eq.Left.Args()) && !eq.Left.Args()[i].IsVar()
			})
			if examined && arg.IsVar() && !logic.IsWild(arg) {
				vars = arg.AppendVars(vars)
			}
		}
	}
	return vars
}
