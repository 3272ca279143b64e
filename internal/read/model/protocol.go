package model

import (
	"reprove/internal/check/petri"
	"reprove/rewrite/term"
)

// A Protocol is a problem on a Petri net, whose states are multisets of terms.
type Protocol struct {
	*petri.Problem
	Join   *term.Symbol // builds a multiset
	Agents []*term.Term // by place
}

// State returns a state of the net as a term.
func (p *Protocol) State(m petri.Multiset) *term.Term {
	elements := make([]*term.Term, len(m))
	for i, place := range m {
		elements[i] = p.Agents[place]
	}
	if len(elements) == 1 {
		return elements[0]
	}
	return term.App(p.Join, elements...)
}
