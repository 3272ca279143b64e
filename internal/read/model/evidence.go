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
