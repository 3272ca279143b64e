package model

import "reprove/rewrite/term"

// A Trace is a run, from its first state on.
type Trace []Step

// A Step is a state and the rule that led to it, which is nil for the first.
type Step struct {
	Rule  *term.Statement
	State *term.Term

	// These make the step replayable with no search.
	Init    int        // of the first step: its place in System.Inits
	Subst   term.Subst // of the init's variables, or of those that the rule leaves unbound
	Witness term.Subst // of the last step: of the claim's variables that no match binds
}

// A CTI is a counterexample to induction: a real step from a state that meets every
// hypothesis, but need not be reachable, to one that breaks the claim.
type CTI struct {
	Rule          *term.Statement
	Before, After *term.Term
}

// A Lasso is a run that goes on for ever, and breaks a liveness claim.
type Lasso struct {
	// Trace ends in the state that it has at index Loop, and repeats from there. Where Loop is its
	// last index, that state has no step. The steps have the values that fairness is about.
	Trace Trace
	Loop  int

	// Of a LeadsTo claim.
	From    int        // the index at which its left side holds; from there on, its right side never does
	Witness term.Subst // of the variables after `for`, and of the fixed constants
}

// IsDeadlock reports whether the run ends in a state with no step.
func (l *Lasso) IsDeadlock() bool { return l.Loop == len(l.Trace)-1 }
