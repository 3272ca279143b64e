package ground

import (
	"context"
	"slices"

	"reprove/rewrite/term"
)

// A goal asks for values of its variables, and matches of its :=, that meet all its literals.
// Every formula comes to one: `forall X : F` says that the goal `exists X : ~ F` has no solution.
type goal struct {
	vars     []*term.Term
	literals []*literal
}

// A literal is an atom, or says that one of some goals has a solution. It may be negated.
type literal struct {
	atom    term.Condition // of one fragment, or nil
	goals   []*goal
	negated bool

	needs []*term.Term // the variables that must have values before it is evaluated
	limits
}

// A compiler turns a formula into a goal, from left to right.
type compiler struct {
	*World
	known []*term.Term // the variables in scope
}

// compile returns the goal of finding values for vars that meet cond, where those of known are given.
func (w *World) compile(cond term.Condition, vars, known []*term.Term) *goal {
	c, g := &compiler{w, slices.Concat(vars, known)}, &goal{vars: slices.Clone(vars)}
	c.affirm(g, cond)
	return g
}

// affirm adds to g that cond holds.
func (c *compiler) affirm(g *goal, cond term.Condition) {
	for _, f := range c.Conjuncts(cond) {
		switch f.Form {
		case term.Named:
			c.affirm(g, f.Parts[0])
		case term.Exists:
			c.quantify(g, f.Terms)
			c.affirm(g, f.Parts[0])
		case term.Negation:
			c.deny(g, f.Parts[0])
		case term.Disjunction:
			c.addGoals(g, false, len(f.Parts), func(i int, part *goal) { c.affirm(part, f.Parts[i]) })
		case term.Forall:
			c.addGoals(g, true, 1, func(_ int, opposite *goal) { c.deny(opposite, term.Condition{f}) })
		case term.Implication:
			c.imply(g, f)
		default:
			c.addAtom(g, f, false)
		}
	}
}

// imply adds an implication. Where its premise binds nothing it is a disjunction, whose sides can list values.
func (c *compiler) imply(g *goal, f term.Fragment) {
	if c.binds(f.Parts[0]) {
		c.addGoals(g, true, 1, func(_ int, opposite *goal) { c.deny(opposite, term.Condition{f}) })
		return
	}
	premise := term.Condition{{Form: term.Negation, Parts: f.Parts[:1]}}
	c.affirm(g, term.Condition{{Form: term.Disjunction, Parts: []term.Condition{premise, f.Parts[1]}}})
}

// deny adds to g that cond does not hold.
func (c *compiler) deny(g *goal, cond term.Condition) {
	switch {
	case len(cond) == 1 && cond[0].Form != term.Exists && !c.binds(cond):
		c.denyOne(g, cond[0])
	case len(cond) > 1 && !c.binds(cond):
		c.addGoals(g, false, len(cond), func(i int, part *goal) { c.deny(part, cond[i:i+1]) })
	default:
		c.addGoals(g, true, 1, func(_ int, opposite *goal) { c.affirm(opposite, cond) })
	}
}

func (c *compiler) denyOne(g *goal, f term.Fragment) {
	switch f.Form {
	case term.Named:
		c.deny(g, f.Parts[0])
	case term.Negation:
		c.affirm(g, f.Parts[0])
	case term.Disjunction:
		for _, part := range f.Parts {
			c.deny(g, part)
		}
	case term.Implication:
		c.affirm(g, f.Parts[0])
		c.deny(g, f.Parts[1])
	case term.Forall:
		c.quantify(g, f.Terms)
		c.deny(g, f.Parts[0])
	default:
		c.addAtom(g, f, true)
	}
}

// binds reports whether cond has a := of its own.
func (*compiler) binds(cond term.Condition) bool {
	return slices.ContainsFunc(cond, func(f term.Fragment) bool {
		return f.Form == term.Matches || f.Form == term.Rewrites
	})
}

func (c *compiler) quantify(g *goal, vars []*term.Term) {
	g.vars, c.known = append(g.vars, vars...), append(c.known, vars...)
}

// addGoals adds a literal about n goals, which fill makes.
func (c *compiler) addGoals(g *goal, negated bool, n int, fill func(i int, part *goal)) {
	l, outer := &literal{negated: negated}, slices.Clip(c.known)
	for i := range n {
		part := &goal{}
		fill(i, part)
		l.goals, c.known = append(l.goals, part), outer
		for _, inner := range part.literals {
			for _, v := range inner.atom.AppendVars(slices.Clone(inner.needs)) {
				if term.Index(outer, v) >= 0 {
					l.needs = v.AppendVars(l.needs)
				}
			}
		}
	}
	g.literals = append(g.literals, l)
}

func (c *compiler) addAtom(g *goal, f term.Fragment, negated bool) {
	// As fragments, == and =/= are decided in the same way, and show the values of their variables.
	if f.IsAssertion() && (f.Left.Is(term.Equality) || f.Left.Is(term.Unequal)) && c.isUnchanged(f.Left.Symbol()) {
		negated = negated != f.Left.Is(term.Unequal)
		f.Left, f.Right = f.Left.Args()[0], f.Left.Args()[1]
	}
	l := &literal{atom: term.Condition{f}, negated: negated}
	switch f.Form {
	case term.Matches:
		l.needs = f.Right.AppendVars(nil)
	case term.Rewrites:
		l.needs = f.Left.AppendVars(nil)
	default:
		l.needs = l.atom.AppendVars(nil)
	}
	if c.helpersUseConstants {
		l.needs = append(l.needs, c.constants...)
	}
	c.known = l.atom.AppendVars(c.known)
	l.limits = c.limitsOf(f, negated)
	g.literals = append(g.literals, l)
}

// isUnchanged reports whether no equation of the user's is about f.
func (w *World) isUnchanged(f *term.Symbol) bool {
	return !slices.ContainsFunc(w.Module.EquationsOf(f), func(eq *term.Statement) bool { return !eq.Predefined })
}

// A Truth is the answer to a question that evaluation may be unable to decide.
type Truth int8

// The truths. The negative of one is its opposite.
const (
	False Truth = iota - 1
	Unknown
	True
)

// The most values that one question may try, of those that limits list and of those that are guessed.
const (
	maxListed  = 1_000_000
	maxGuessed = 1_000
)

// An evaluation answers one question.
type evaluation struct {
	*World
	ctx context.Context
	err error

	listed, guessed int  // how many more values it may try
	missed          bool // the goal at hand may have solutions that were not found

	exhaustive bool         // the goal at hand ends at its first guess
	witnessed  []*term.Term // the variables whose values are part of the answer
}

// solve yields the solutions of a goal that extend s, and returns false if yield did or an error came.
// Without certain, some literal so far was undecided, and a solution only shows that one may be missed.
func (e *evaluation) solve(g goal, s term.Subst, certain bool, yield func(term.Subst) bool) bool {
	i := slices.IndexFunc(g.literals, func(l *literal) bool { return Binds(s, l.needs) })
	if i < 0 {
		return e.choose(g, s, certain, yield)
	}
	l := g.literals[i]
	g.literals = without(g.literals, i)
	if l.atom == nil || l.negated {
		truth := e.truth(l, s)
		return e.err == nil && (truth == False || e.solve(g, s, certain && truth == True, yield))
	}
	more := true
	e.fail(e.reducerAt(s).Solve(e.ctx, l.atom, s, func(wider term.Subst) bool {
		// A quantifier ranges over values, but a match can also find a stuck call.
		isNoValue := func(b term.Binding) bool { return term.Index(g.vars, b.Var) >= 0 && !e.IsConstructed(b.Value) }
		more = slices.ContainsFunc(wider[len(s):], isNoValue) || e.solve(g, wider, certain, yield)
		return more
	}))
	return more && e.err == nil
}

func without(literals []*literal, i int) []*literal {
	if i == 0 {
		return literals[1:]
	}
	return slices.Concat(literals[:i], literals[i+1:])
}

func (e *evaluation) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// truth evaluates a literal that has all the values that it needs.
func (e *evaluation) truth(l *literal, s term.Subst) Truth {
	truth := False
	found := func(term.Subst) bool {
		truth = True
		return false
	}
	if l.atom != nil {
		e.fail(e.reducerAt(s).Solve(e.ctx, l.atom, s, found))
	}
	missed, exhaustive := e.missed, e.exhaustive
	e.missed, e.exhaustive = false, false
	for _, g := range l.goals {
		if !e.solve(*g, s, true, found) {
			break
		}
	}
	if e.missed && truth == False {
		truth = Unknown
	}
	e.missed, e.exhaustive = missed, exhaustive
	if l.negated {
		return -truth
	}
	return truth
}

// choose goes on where no literal can be evaluated: by the values that are listed for a variable, or else
// by the cases of a disjunction, or else by guesses.
func (e *evaluation) choose(g goal, s term.Subst, certain bool, yield func(term.Subst) bool) bool {
	open := slices.DeleteFunc(slices.Clone(g.vars), func(v *term.Term) bool { return s.Lookup(v) != nil })
	if len(open) == 0 && len(g.literals) == 0 && certain {
		return yield(s)
	}
	if len(open) == 0 || len(g.literals) == 0 && !certain {
		e.missed = true
		return true
	}
	try := func(v *term.Term, values []*term.Term, budget *int) bool {
		for _, value := range values {
			if *budget--; *budget < 0 {
				e.missed = true
				break
			}
			if !e.solve(g, s.Bind(v, value), certain, yield) {
				return false
			}
		}
		return e.err == nil
	}
	if v, values := e.fewest(open, g.literals, s); v != nil {
		return try(v, values, &e.listed)
	}
	if i := slices.IndexFunc(g.literals, func(l *literal) bool { return l.atom == nil && !l.negated }); i >= 0 {
		return !slices.ContainsFunc(g.literals[i].goals, func(part *goal) bool {
			e.listed--
			e.missed = e.missed || e.listed < 0
			branch := goal{slices.Concat(g.vars, part.vars), slices.Concat(part.literals, without(g.literals, i))}
			return e.listed >= 0 && !e.solve(branch, s, certain, yield)
		})
	}
	e.missed = true
	v := firstToGuess(open, g.literals)
	return !e.exhaustive && (e.guessed <= 0 || try(v, e.guesses(v, g.literals, s), &e.guessed))
}

// firstToGuess prefers a variable that no literal could list, since the lists of the others may wait for it.
func firstToGuess(open []*term.Term, literals []*literal) *term.Term {
	for _, v := range open {
		lists := func(l *literal) bool { return l.lists(v) }
		if !slices.ContainsFunc(literals, lists) {
			return v
		}
	}
	return open[0]
}

// Binds reports whether s has a value for each of vars.
func Binds(s term.Subst, vars []*term.Term) bool {
	return !slices.ContainsFunc(vars, func(v *term.Term) bool { return s.Lookup(v) == nil })
}

// Only returns the bindings of s for those of vars that it has.
func Only(s term.Subst, vars []*term.Term) (kept term.Subst) {
	for _, v := range vars {
		if value := s.Lookup(v); value != nil {
			kept = append(kept, term.Binding{Var: v, Value: value})
		}
	}
	return kept
}
