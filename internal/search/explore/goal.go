package explore

import (
	"math/bits"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// maxGoals is how many parts of a pattern guide a search.
const maxGoals = 6

// goalsOf cuts a pattern, which may be nil, into the elements and fields that it asks for. The result has a bit
// for each of those that a piece of a state matches.
func goalsOf(m *term.Module, pattern *term.Term) func(*term.Term) uint64 {
	var parts []*term.Term
	var cut func(t *term.Term, depth int)
	cut = func(t *term.Term, depth int) {
		switch f := t.Symbol(); {
		case f == nil:
		case f.Assoc && depth <= maxFieldDepth:
			for _, element := range t.Operands() {
				cut(element, maxFieldDepth+1)
			}
		case f.IsFree() && t.Len() > 0 && depth < maxFieldDepth && (depth > 0 || joinOf(m, t.Kind().Top()) == nil):
			for _, field := range t.Operands() {
				cut(field, depth+1)
			}
		case len(parts) < maxGoals:
			parts = append(parts, t)
		}
	}
	if pattern != nil {
		cut(pattern, 0)
	}
	compiled := make([]*match.Pattern, len(parts))
	for i, part := range parts {
		compiled[i] = match.Compile(part)
	}
	return func(piece *term.Term) (goals uint64) {
		for i, part := range parts {
			if part.Kind() == piece.Kind() && !compiled[i].Each(piece, nil, func(term.Subst) bool { return false }) {
				goals |= 1 << i
			}
		}
		return goals
	}
}

// progress counts the parts of the goal that the state at hand meets, each in a place of its own.
func (s *search) progress() int {
	var met uint64
	if s.observer != nil {
		met = s.observer.met
	}
	var last *piece
	for _, p := range s.child {
		if more := meetOne(met, p.goals); more != met && p != last {
			met, last = more, p
		}
	}
	return bits.OnesCount64(met)
}

// meetOne adds to a set of goals the first of some that it lacks.
func meetOne(met, goals uint64) uint64 {
	open := goals &^ met
	return met | open&-open
}

// An observation is a call with a value.
type observation struct{ call, value *term.Term }

// observationsOf returns the values that a claim compares the calls of some observers with, also within the
// functions that only abbreviate a term. A Bool observer is compared with true.
func observationsOf(m *term.Module, c *model.Claim, observers []*term.Symbol) (goals []observation) {
	compare := func(a, b *term.Term) {
		for _, o := range []observation{{a, b}, {b, a}} {
			known := slices.ContainsFunc(goals, func(old observation) bool { return term.Equal(old.call, o.call) })
			if !known && len(goals) < maxGoals && o.value.IsGround() && slices.Contains(observers, o.call.Symbol()) {
				goals = append(goals, o)
			}
		}
	}
	condition := slices.Concat(c.Given, c.Then)
	condition.Any(func(f term.Fragment) bool {
		if f.Form == term.Equals {
			compare(f.Left, f.Right)
		}
		return false
	})
	terms, unfolded := condition.AppendTerms(nil), slices.Clone(observers)
	for i := 0; i < len(terms); i++ {
		for _, t := range generate.Parts(terms[i]) {
			switch op := t.Symbol(); {
			case t.Is(term.Equality) || t.Is(term.Unequal):
				compare(t.Arg(0), t.Arg(1))
			case op != nil && op.Range == m.Bool(true).Kind() && slices.Contains(observers, op):
				compare(t, m.Bool(true))
			case op != nil && op.Special == "" && len(m.EquationsOf(op)) == 1 && !slices.Contains(unfolded, op):
				terms, unfolded = append(terms, m.EquationsOf(op)[0].Right), append(unfolded, op)
			}
		}
	}
	return goals
}
