// Package petri checks stage graphs: proofs that each fair run of a Petri net settles in a given set.
//
// The net is bounded, so from any start its state graph is finite, and a fair run ends in a bottom
// component. A stage stands for the bottom components in which no state covers a forbidden marking.
// Each step of a graph shows that a component of one stage belongs to one of the next, and a last
// stage lies inside the goal. The package searches for nothing and trusts nothing in a graph.
package petri

import (
	"slices"
	"strings"

	"reprove/internal/check/presburger"
)

// A Net rewrites multisets of agents. A place is one kind of agent, known by its number.
type Net struct {
	Places      []string
	Transitions []Transition
}

// A Transition replaces the agents Pre by Post.
type Transition struct {
	Name      string
	Rule      string // the name that it shares with the other instances of a rule, if any
	Pre, Post Multiset
}

// A Goal says that from each start that meets Pre, all states of all bottom components meet Post.
// Variable i of both is the number of agents in place i.
type Goal struct {
	Pre, Post presburger.Formula
	Consensus *bool // the answer that Post stands for, if it is one
}

// A Problem is a net with its goals.
type Problem struct {
	*Net
	Goals []Goal
	// Invariant holds in each state that the start of a goal leads to.
	Invariant presburger.Formula
}

// Format lists the agents of m by name.
func (n *Net) Format(m Multiset) string {
	names := make([]string, len(m))
	for i, p := range m {
		names[i] = n.Places[p]
	}
	return strings.Join(names, " ")
}

// Fire returns the state after t, which m must enable.
func (t Transition) Fire(m Multiset) Multiset { return m.Minus(t.Pre).Plus(t.Post) }

// Before returns the least state from which t leads to one that covers m.
func (t Transition) Before(m Multiset) Multiset { return m.Minus(t.Post).Plus(t.Pre) }

// Then returns t and u in a row as one transition, which needs no more agents than they do.
func (t Transition) Then(u Transition) Transition {
	return Transition{Pre: t.Before(u.Pre), Post: t.Post.Minus(u.Pre).Plus(u.Post)}
}

// Reversed returns t run backward.
func (t Transition) Reversed() Transition { return Transition{Pre: t.Post, Post: t.Pre} }

// Weights give each place a number, and so each state a total.
type Weights []int64

// Totals stay within 64 bits, since a weight and the agents of one transition are limited.
const (
	MaxWeight = 1 << 44
	MaxArity  = 1 << 16
)

// MaxPlaces is the most places that readers give a net. The search needs memory for its square.
const MaxPlaces = 2000

// Change returns what t adds to the total.
func (w Weights) Change(t Transition) int64 {
	var change int64
	for _, p := range t.Post {
		change += w[p]
	}
	for _, p := range t.Pre {
		change -= w[p]
	}
	return change
}

// Fits reports whether w has one weight for each place, within the limit.
func (n *Net) Fits(w Weights) bool {
	isTooLarge := func(x int64) bool { return x < -MaxWeight || x > MaxWeight }
	return len(w) == len(n.Places) && !slices.ContainsFunc(w, isTooLarge)
}

// holds reports whether each of the multisets is well formed.
func (n *Net) holds(multisets ...Multiset) bool {
	return !slices.ContainsFunc(multisets, func(m Multiset) bool {
		return !slices.IsSorted(m) || len(m) > MaxArity || len(m) > 0 && (m[0] < 0 || m[len(m)-1] >= len(n.Places))
	})
}
