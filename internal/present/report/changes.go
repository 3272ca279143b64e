package report

import (
	"slices"

	"reprove/rewrite/term"
)

// A Piece is a stretch of a printed state.
type Piece struct {
	Text    string
	Changed bool
}

// Changes prints state in pieces, and marks the smallest subterms that other does not have in
// that place. The elements of a multiset or list are compared whatever their order.
// Nothing is marked if other is nil.
func Changes(state, other *term.Term) []Piece {
	text, spans := bare().Spans(state)
	var pieces []Piece
	printed := 0
	pending := make([][]*term.Term, len(spans)) // for each span, the counterparts of its arguments still to come
	for i, span := range spans {
		counterpart := other
		if span.Parent >= 0 {
			queue := pending[span.Parent]
			if len(queue) == 0 {
				continue
			}
			counterpart, pending[span.Parent] = queue[0], queue[1:]
		}
		if other == nil || counterpart != nil && term.Equal(span.Term, counterpart) {
			continue
		}
		if pending[i] = counterparts(span.Term, counterpart); pending[i] == nil {
			pieces = append(pieces, Piece{Text: text[printed:span.Start]}, Piece{text[span.Start:span.End], true})
			printed = span.End
		}
	}
	return append(pieces, Piece{Text: text[printed:]})
}

// counterparts returns the part of other that each argument of t comes from, with nil for a new
// argument. The result is nil if the two terms have no shape in common.
func counterparts(t, other *term.Term) []*term.Term {
	switch {
	case other == nil || len(t.Args()) == 0 || t.Symbol().Iter:
		return nil
	case t.Symbol().Assoc:
		return pairElements(t.Args(), other.Elements(t.Symbol()))
	case other.Symbol() == t.Symbol():
		return other.Args()
	case other.Symbol() != nil && other.Symbol().Assoc:
		return counterparts(t, pairElements([]*term.Term{t}, other.Args())[0])
	}
	return nil
}

// pairElements gives each element an equal one of others, or else the most similar one that is left.
func pairElements(elements, others []*term.Term) []*term.Term {
	others = slices.Clone(others)
	partners := make([]*term.Term, len(elements))
	for _, equalOnly := range []bool{true, false} {
		for i, element := range elements {
			if partners[i] != nil {
				continue
			}
			at := term.Index(others, element)
			if !equalOnly {
				at = mostSimilar(element, others)
			}
			if at >= 0 {
				partners[i] = others[at]
				others = slices.Delete(others, at, at+1)
			}
		}
	}
	return partners
}

// mostSimilar returns the place of the candidate that shares t's operator and most of its arguments, or -1.
func mostSimilar(t *term.Term, candidates []*term.Term) int {
	best, most := -1, -1
	for i, candidate := range candidates {
		if candidate.Symbol() != t.Symbol() || len(candidate.Args()) != len(t.Args()) {
			continue
		}
		shared := 0
		for j, arg := range t.Args() {
			if term.Equal(arg, candidate.Args()[j]) {
				shared++
			}
		}
		if shared > most {
			best, most = i, shared
		}
	}
	return best
}
