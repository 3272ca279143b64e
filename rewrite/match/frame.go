package match

import "reprove/rewrite/term"

// A Frame holds the state of one match: the subject, its parts, and the choices made so far.
type Frame struct {
	Terms []*term.Term // by slot
	Host  Host         // may be nil where there are no memberships

	// Accept is called by the step Yield, and returns true to end the search.
	Accept Step

	marks []int // places in collections
}

// A Host is what a match needs from the equations around it.
type Host interface {
	// Refine returns a term that the match has built, with the sort that memberships give it.
	Refine(t *term.Term) *term.Term
	// Tick is called often during a long search. It may panic to end it.
	Tick()
}

// A Step tries each way to make one part of a match, and for each runs all later steps.
// It returns true as soon as the last step does.
type Step func(*Frame) bool

// A Link makes a step from the steps after it.
type Link func(next Step) Step

// Yield is a last step that hands each solution to the frame's Accept.
func Yield(fr *Frame) bool { return fr.Accept(fr) }

// A Size is the room that compiled steps need in a frame.
type Size struct{ slots, marks int }

// Fit makes room in the frame, and keeps its terms.
func (fr *Frame) Fit(size Size) {
	if len(fr.Terms) < size.slots || len(fr.marks) < size.marks {
		fr.grow(size)
	}
}

// FitSlots is Fit for a number of slots.
func (fr *Frame) FitSlots(slots int) {
	if len(fr.Terms) < slots {
		fr.grow(Size{slots: slots})
	}
}

// CopyFrom gives the frame the state of another.
func (fr *Frame) CopyFrom(other *Frame) {
	fr.Fit(Size{len(other.Terms), len(other.marks)})
	copy(fr.Terms, other.Terms)
	copy(fr.marks, other.marks)
	fr.Accept = other.Accept
}

// Slots returns how many slots there are.
func (s Size) Slots() int { return s.slots }

func (fr *Frame) grow(size Size) {
	fr.Terms = append(fr.Terms, make([]*term.Term, max(0, size.slots-len(fr.Terms)))...)
	fr.marks = append(fr.marks, make([]int, max(0, size.marks-len(fr.marks)))...)
}

func (fr *Frame) tick() {
	if fr.Host != nil {
		fr.Host.Tick()
	}
}

// elements returns the term in a slot as arguments of the assoc operator f. Nil stands for none.
func (fr *Frame) elements(f *term.Symbol, slot int) term.Sequence {
	switch t := fr.Terms[slot]; {
	case t != nil && t.Symbol() == f:
		return t.Sequence()
	case t == nil || f.HasLeftID() && f.HasRightID() && term.Equal(t, f.Identity):
		return term.Sequence{}
	}
	return term.SequenceOf(fr.Terms[slot : slot+1])
}

// length returns how many elements there are.
func (fr *Frame) length(f *term.Symbol, slot int) int {
	if t := fr.Terms[slot]; t != nil && t.Symbol() == f {
		return t.Len()
	}
	return fr.elements(f, slot).Len()
}

// without returns the multiset in a slot, but for the elements at some ascending places.
func (fr *Frame) without(f *term.Symbol, slot int, places []int) *term.Term {
	switch t := fr.Terms[slot]; {
	case len(places) == 0:
		return t
	case t.Symbol() == f:
		return t.Exchange(places)
	}
	return f.Identity
}
