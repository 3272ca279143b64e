package match

import "reprove/rewrite/term"

// A probe is a step that makes no choice: it may load an argument, and tests one thing about it.
// Probes are data, so that a run of them is one loop and a Net can sort patterns by them.
type probe struct {
	slot  int
	place // where to load the slot from

	symbol *term.Symbol // the top operator that it must have, or else
	sort   *term.Sort   // the sort that it must have, or else
	equal  value        // what it must equal, if anything
}

// A place is an argument of the term in a slot.
type place struct{ parent, arg int }

const none = -1 // as a slot

func loaded() place { return place{parent: none} }

// A value is a term that is known by the time a step runs: a constant, or the term in a slot.
type value struct {
	constant *term.Term
	slot     int
}

func unknown() value { return value{slot: none} }

func (v value) isKnown() bool { return v.constant != nil || v.slot != none }

// in returns the value, or nil if it is unknown.
func (v value) in(slots []*term.Term) *term.Term {
	if v.slot != none {
		return slots[v.slot]
	}
	return v.constant
}

func (p *probe) load(slots []*term.Term) *term.Term {
	if p.parent == none {
		return slots[p.slot]
	}
	t := slots[p.parent].Arg(p.arg)
	slots[p.slot] = t
	return t
}

func pass(probes []probe, slots []*term.Term) bool {
	for i := range probes {
		p := &probes[i]
		switch t := p.load(slots); {
		case p.sort != nil:
			if !t.HasSort(p.sort) {
				return false
			}
		case p.symbol != nil:
			if t.Symbol() != p.symbol {
				return false
			}
		case p.equal.isKnown():
			if !term.Equal(t, p.equal.in(slots)) {
				return false
			}
		}
	}
	return true
}
