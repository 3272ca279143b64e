package model

import "reprove/rewrite/term"

// A Failure is what is wrong with a state that breaks a claim, or with values that break an equation.
type Failure struct {
	Text string // a clause, such as "CV = PV fails: CV = 1 but PV = 0"

	// Blamed are paths to the parts of the state on which that rests. A path lists subterms, each
	// an argument of the one before. Equal paths lead to different copies in a multiset.
	Blamed [][]*term.Term

	// Where an equation fails for a history, Of is the variable for that, and History has its steps. Text may be empty.
	Of      *term.Term
	History []Event
}

// An Event is a step of a history.
type Event struct {
	Action  string   // such as "enter(p)"
	Changes []string // of the observers, such as "pc(p) = cs"; at the start, all of their values
}
