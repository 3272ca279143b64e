package petri

import (
	"slices"
	"strconv"

	"reprove/internal/check/presburger"
)

// Forbidden is an upward-closed set of markings, given by the least ones. A dead transition forbids its
// Pre, and a deserted place forbids one agent there. The set is immutable, and nil is empty.
type Forbidden struct {
	earlier *Forbidden
	added   []Multiset
	index   Index
}

// With returns the set with more markings, and all that cover them.
func (f *Forbidden) With(more ...Multiset) *Forbidden {
	next := &Forbidden{earlier: f}
	for _, m := range more {
		next.add(m)
	}
	return next
}

// add changes f, which must not be shared yet.
func (f *Forbidden) add(m Multiset) {
	if !f.Contains(m) {
		f.added = append(f.added, m)
		f.index.Add(m, 0)
	}
}

// Contains reports whether m covers one of the markings that were added.
func (f *Forbidden) Contains(m Multiset) bool {
	return f != nil && (f.index.Find(m, nil) || f.earlier.Contains(m))
}

// Live returns those of the transitions whose Pre is not forbidden.
func (f *Forbidden) Live(transitions []Transition) []Transition {
	return slices.DeleteFunc(slices.Clone(transitions), func(t Transition) bool { return f.Contains(t.Pre) })
}

// All lists the markings that were added.
func (f *Forbidden) All() []Multiset {
	if f == nil {
		return nil
	}
	return append(f.earlier.All(), f.added...)
}

// Avoids says in SMT-LIB that the current state covers none of the markings.
func Avoids(forbidden []Multiset) string {
	clauses := make([]string, len(forbidden))
	for i, m := range forbidden {
		clauses[i] = "(not " + covers(Current, m) + ")"
	}
	return presburger.Apply("and", clauses)
}

func covers(prefix string, m Multiset) string {
	var bounds []string
	for p, n := range m.Multiplicities() {
		bounds = append(bounds, "(>= "+presburger.Name(prefix, p)+" "+strconv.Itoa(n)+")")
	}
	return presburger.Apply("and", bounds)
}

// Leaks returns a test of whether a transition can lead from a state that is not forbidden
// and covers none of more, to a state that covers one of more.
func (f *Forbidden) Leaks(more []Multiset) func(Transition) bool {
	all := f.With(more...)
	byPlace := map[int][]Multiset{}
	for _, m := range more {
		for p := range m.Multiplicities() {
			byPlace[p] = append(byPlace[p], m)
		}
	}
	return func(t Transition) bool {
		if all.Contains(t.Pre) {
			return false
		}
		// Only a transition that adds to a place of m can be the first to cover m.
		for p := range t.Post.Minus(t.Pre).Multiplicities() {
			if slices.ContainsFunc(byPlace[p], func(m Multiset) bool { return !all.Contains(t.Before(m)) }) {
				return true
			}
		}
		return false
	}
}
