package explore

import (
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/loose"
	"reprove/rewrite/term"
)

// A transition of a history takes whole messages as arguments, and few of them let it have an effect. This file
// finds those: by the transition's guard, and among the terms that the observers show.

// historyStep returns the rule that applies a transition where no stuttering equation does.
func historyStep(m *term.Module, call, state *term.Term) *term.Statement {
	rule := &term.Statement{Left: state, Right: call, Label: call.Symbol().Name, Nonexec: true}
	for _, eq := range m.EquationsOf(call.Symbol()) {
		if eq.Stutters && len(eq.Cond) == 1 && loose.IsDefinition(&term.Statement{Left: eq.Left}) {
			if cond := eq.Cond[0]; cond.Form == term.Equals && (cond.Right.Is(term.True) || cond.Right.Is(term.False)) {
				s := argumentsOf(eq.Left, call)
				rule.Cond = append(rule.Cond, conjunctsOf(m, s.Apply(cond.Left), cond.Right.Is(term.False))...)
			}
		}
	}
	return rule
}

// argumentsOf gives the variables of a definition's left side the arguments of a call.
func argumentsOf(left, call *term.Term) (s term.Subst) {
	for i, v := range left.Args() {
		s = s.Bind(v, call.Arg(i))
	}
	return s
}

// conjunctsOf says that a Bool term has some value, in as many parts as it can.
func conjunctsOf(m *term.Module, t *term.Term, value bool) (cond term.Condition) {
	const deepest = 8 // of definitions within each other
	var split func(t *term.Term, value bool, depth int)
	split = func(t *term.Term, value bool, depth int) {
		switch {
		case t.Is(term.Not):
			split(t.Arg(0), !value, depth)
		case t.Is(term.And) && value || t.Is(term.Or) && !value:
			for _, part := range t.Args() {
				split(part, value, depth)
			}
		case !t.IsVar() && depth < deepest && isAbbreviation(m, t.Symbol()):
			eq := m.EquationsOf(t.Symbol())[0]
			split(argumentsOf(eq.Left, t).Apply(eq.Right), value, depth+1)
		default:
			cond = append(cond, term.Fragment{Left: t, Right: m.Bool(value)})
		}
	}
	split(t, value, 0)
	return cond
}

func isAbbreviation(m *term.Module, f *term.Symbol) bool {
	return f.Special == "" && f.IsFree() && len(m.EquationsOf(f)) == 1 && loose.IsDefinition(m.EquationsOf(f)[0])
}

// chooseObserved returns the values for an argument of a transition, or with no rule, for a variable of a claim.
func (w *walker) chooseObserved(rule *term.Statement, v *term.Term, bound term.Subst) (values []*term.Term) {
	add := func(t *term.Term) {
		if t != nil && t.Kind() == v.Kind() && t.HasSort(v.Sort()) && term.Index(values, t) < 0 {
			values = append(values, t)
		}
	}
	c, sought := w.choice(rule, v), w.soughtWith(rule, v)
	isCompound := slices.ContainsFunc(c.values, func(t *term.Term) bool { return t.Len() > 0 && !t.Symbol().IsIter() })
	view := &w.taken
	if rule == nil {
		view = &w.judged
	}
	for i := 0; (sought != nil || isCompound) && i < len(view.partsIn(w)); i++ {
		if sought != nil {
			add(matchFree(sought, view.parts[i], bound).Lookup(v))
		} else {
			add(view.parts[i])
		}
	}
	plain := c.values
	switch {
	case w.varied:
	case sought != nil:
		return values
	case isCompound:
		plain = plain[:1]
	}
	for _, t := range plain {
		add(t)
	}
	// A name such as the intruder's is unlike all others.
	for _, f := range w.Module.Constructors(v.Sort()) {
		if f.Arity() == 0 && f.Special == "" && w.Module.EquationsOf(f) == nil {
			add(term.App(f))
		}
	}
	return values
}

// soughtWith returns a constructor term that holds a variable, and that a guard asks to find in the state.
func (w *walker) soughtWith(rule *term.Statement, v *term.Term) *term.Term {
	if rule == nil {
		return nil
	}
	for _, f := range rule.Cond {
		if !f.Right.Is(term.True) || f.Left.Len() != 2 || !f.Left.Contains(rule.Left) {
			continue
		}
		for _, arg := range f.Left.Args() {
			if !arg.IsVar() && w.Builds(arg.Symbol()) && arg.Contains(v) && !arg.Contains(rule.Left) && isPattern(w, arg) {
				return arg
			}
		}
	}
	return nil
}

func isPattern(w *walker, t *term.Term) bool {
	return !t.Any(func(u *term.Term) bool { return !u.IsVar() && (!w.Builds(u.Symbol()) || !u.Symbol().IsFree()) })
}

// matchFree extends s so that it makes a pattern of free constructors into t, or returns nil.
func matchFree(pattern, t *term.Term, s term.Subst) term.Subst {
	if pattern.IsVar() {
		if value := s.Lookup(pattern); value == nil {
			return append(slices.Clip(s), term.Binding{Var: pattern, Value: t})
		} else if !term.Equal(value, t) {
			return nil
		}
		return s
	}
	if pattern.Symbol() != t.Symbol() {
		return nil
	}
	for i := 0; i < pattern.Len() && (i == 0 || s != nil); i++ {
		s = matchFree(pattern.Arg(i), t.Arg(i), s)
	}
	return s
}

// A sight is a history, with the parts of what its observers of one argument see.
type sight struct {
	state *term.Term
	parts []*term.Term
}

func (s *sight) partsIn(w *walker) []*term.Term {
	if s.parts != nil || s.state == nil {
		return s.parts
	}
	s.parts = []*term.Term{}
	var seen generate.TermSet
	for _, op := range w.observers {
		if op.Arity() > 1 {
			continue
		}
		// An observation that runs away shows nothing.
		if value, err := w.Reducer.Reduce(w.ctx, term.App(op, s.state)); err == nil {
			isKnown := func(t *term.Term) bool { return !seen.Add(t) }
			s.parts = append(s.parts, slices.DeleteFunc(generate.Parts(value), isKnown)...)
		}
	}
	return s.parts
}
