package petri

import (
	"slices"
	"strconv"

	"reprove/internal/check/presburger"
)

// Bars are multisets that a state must not cover. A dead transition bars its Pre, and a deserted
// place bars one agent there. Bars are immutable, and nil bars nothing.
type Bars struct {
	earlier *Bars
	added   []Multiset
	index   Index
}

// With returns these bars and more.
func (b *Bars) With(more ...Multiset) *Bars {
	next := &Bars{earlier: b}
	for _, m := range more {
		next.add(m)
	}
	return next
}

// add changes b, which must not be shared yet.
func (b *Bars) add(m Multiset) {
	if !b.Exclude(m) {
		b.added = append(b.added, m)
		b.index.Add(m, 0)
	}
}

// Exclude reports whether m covers a bar.
func (b *Bars) Exclude(m Multiset) bool {
	return b != nil && (b.index.Find(m, nil) || b.earlier.Exclude(m))
}

// Live returns those of the transitions that the bars do not keep from firing.
func (b *Bars) Live(transitions []Transition) []Transition {
	return slices.DeleteFunc(slices.Clone(transitions), func(t Transition) bool { return b.Exclude(t.Pre) })
}

// All lists the bars.
func (b *Bars) All() []Multiset {
	if b == nil {
		return nil
	}
	return append(b.earlier.All(), b.added...)
}

// Avoids says in SMT-LIB that the current state covers none of the bars.
func Avoids(bars []Multiset) string {
	clauses := make([]string, len(bars))
	for i, m := range bars {
		clauses[i] = "(not " + covers(Current, m) + ")"
	}
	return presburger.Apply("and", clauses)
}

func covers(prefix string, m Multiset) string {
	var bounds []string
	for p, n := range m.Runs() {
		bounds = append(bounds, "(>= "+presburger.Name(prefix, p)+" "+strconv.Itoa(n)+")")
	}
	return presburger.Apply("and", bounds)
}

// Leaks returns a test of whether a transition can lead from a state that covers neither one of
// these bars nor one of more, to a state that covers one of more.
func (b *Bars) Leaks(more []Multiset) func(Transition) bool {
	all := b.With(more...)
	byPlace := map[int][]Multiset{}
	for _, m := range more {
		for p := range m.Runs() {
			byPlace[p] = append(byPlace[p], m)
		}
	}
	return func(t Transition) bool {
		if all.Exclude(t.Pre) {
			return false
		}
		// Only a transition that adds to a place of m can be the first to cover m.
		for p := range t.Post.Minus(t.Pre).Runs() {
			if slices.ContainsFunc(byPlace[p], func(m Multiset) bool { return !all.Exclude(t.Before(m)) }) {
				return true
			}
		}
		return false
	}
}
