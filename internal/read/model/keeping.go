package model

import (
	"cmp"
	"slices"

	"reprove/rewrite/term"
)

// A Keeping is a system whose rules keep their evidence. A rule that finds a quorum in an element may leave only the
// outcome, or the network may lose the votes, and then no lemma about the states can say why the outcome is right. If the
// elements stay, one can.
// Each run of the first system is a run of this one, but for those elements.
type Keeping struct {
	*System
	Kept []*term.Term // by rule: the element that it now keeps, or nil

	// The elements stay in a multiset, which is an argument of the states' constructor or else the whole state.
	Join  *term.Symbol
	Field int // -1 for the whole state
}

// Keeping returns nil if no rule drops such an element.
func (s *System) Keeping() *Keeping {
	if s.Reach != nil || len(s.Inits) == 0 {
		return nil
	}
	kept := *s
	k := &Keeping{System: &kept, Kept: make([]*term.Term, len(s.Rules))}
	kept.Rules = slices.Clone(s.Rules)
	for i, rule := range s.Rules {
		for field, before := range multisetsIn(rule) {
			after := rule.Right
			if field >= 0 {
				after = after.Arg(field)
			}
			join := s.multisetOf(before)
			if join == nil || k.Join != nil && (k.Join != join || k.Field != field) || (field < 0) != (before.Kind() == s.Inits[0].Term.Kind()) {
				continue
			}
			old, next := before.Elements(join), after.Elements(join)
			if k.Kept[i] = cmp.Or(s.evidence(rule, old, next), s.lostVote(rule, join, old, next)); k.Kept[i] != nil {
				k.Join, k.Field, kept.Rules[i] = join, field, keep(rule, field, term.App(join, after, k.Kept[i]))
				break
			}
		}
	}
	if k.Join == nil {
		return nil
	}
	return k
}

// multisetsIn returns the places of a rule's left side that may hold the elements of a state.
func multisetsIn(rule *term.Statement) func(func(int, *term.Term) bool) {
	if f := rule.Left.Symbol(); f != nil && f.IsFree() && f == rule.Right.Symbol() && !rule.Left.IsLiteral() {
		return slices.All(rule.Left.Args())
	}
	return func(yield func(int, *term.Term) bool) { yield(-1, rule.Left) }
}

// multisetOf returns the operator that makes multisets of a term's kind, or nil.
func (s *System) multisetOf(t *term.Term) *term.Symbol {
	for _, f := range s.Module.Constructors(t.Kind().Top()) {
		if f.Assoc && f.Comm && f.Identity != nil && f.Special == "" {
			return f
		}
	}
	return nil
}

// evidence returns the element that has a set which a rule's condition looks at, if no element has a set afterwards.
func (s *System) evidence(rule *term.Statement, before, after []*term.Term) *term.Term {
	isSet := func(t *term.Term) bool {
		return slices.ContainsFunc(s.Module.Constructors(t.Sort()), func(f *term.Symbol) bool { return f.Assoc && f.Special == "" })
	}
	isTested := func(t *term.Term) bool { return t.IsVar() && isSet(t) && term.Index(rule.Cond.AppendVars(nil), t) >= 0 }
	hasArgument := func(test func(*term.Term) bool) func(*term.Term) bool {
		return func(element *term.Term) bool { return slices.ContainsFunc(element.Args(), test) }
	}
	at := slices.IndexFunc(before, hasArgument(isTested))
	if at < 0 || slices.ContainsFunc(after, hasArgument(isSet)) {
		return nil
	}
	return before[at]
}

// lostVote returns the element that a rule does nothing but drop, if the condition of some rule counts elements.
func (s *System) lostVote(rule *term.Statement, join *term.Symbol, before, after []*term.Term) *term.Term {
	isCount := func(t *term.Term) bool {
		isWhole := func(arg *term.Term) bool { return arg.Kind() == join.Range }
		return slices.ContainsFunc(t.Args(), isWhole) && t.Kind() != join.Range && t.Kind() != s.Module.Bool(true).Kind()
	}
	counts := func(other *term.Statement) bool {
		return slices.ContainsFunc(other.Cond.AppendTerms(nil), func(t *term.Term) bool { return t.Any(isCount) })
	}
	lost := slices.DeleteFunc(slices.Clone(before), func(element *term.Term) bool { return term.Index(after, element) >= 0 })
	if len(lost) != 1 || len(after) != len(before)-1 || len(rule.Cond) > 0 || !slices.ContainsFunc(s.Rules, counts) {
		return nil
	}
	return lost[0]
}

func keep(rule *term.Statement, field int, elements *term.Term) *term.Statement {
	changed := *rule
	if changed.Right = elements; field >= 0 {
		changed.Right = rule.Right.WithOperands(slices.Replace(slices.Clone(rule.Right.Args()), field, field+1, elements)...)
	}
	return &changed
}
