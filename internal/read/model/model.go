// Package model holds what a proof block means: a transition system, claims about it, and the
// user's plan for proving them. It is plain data, built by package script and never changed after.
package model

import (
	"math/big"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// A System is the transition system of a block.
type System struct {
	// Module is the block's module with the block's own operators and equations, count and sum.
	Module *term.Module

	// Constants are the block's fixed constants. Each stands for any one value of its sort, the same in
	// the inits and in the claims. The rules never mention them.
	Constants []*term.Symbol

	Inits []Init
	// Rules are the transitions, nonexec ones too. Their unbound variables take every value.
	Rules []*term.Statement

	// Reach is set where that sort defines the system. Inits and Rules are then made from its
	// memberships, operators and subsorts, and a rule applies to a whole state only.
	Reach *term.Sort
	// State is set with Reach. It is the least sort above Reach that every state has by
	// declarations alone, and it replaces Reach as the sort of a premise that is a variable.
	State *term.Sort
}

// An Init makes an initial state of each instance of Term that meets Cond.
type Init struct {
	Term *term.Term
	Cond term.Condition
	Pos  diag.Pos
}

// A Kind is the sort of statement that a Claim makes.
type Kind uint8

// The kinds of Claim.
const (
	Safety     Kind = iota // invariant, never, and ceq with a Reach premise
	Equation               // eq, ceq and lemma: Safety without a Pattern
	Reachable              // some reachable state matches Pattern and meets Given
	Refines                // Pattern => Image maps the system into Target
	Stabilizes             // from Pattern, a variable, with Given, fair runs end in Then for good
	Probability
	Distribution
	Expectation
	Tests
	LeadsTo    // in each fair run, a match of Pattern with Given is followed by one of Goal with Then
	Terminates // each fair run comes to a state with no step
)

// IsLiveness reports whether claims of this kind speak of the fair runs from the initial states.
func (k Kind) IsLiveness() bool { return k == LeadsTo || k == Terminates }

// A Claim is a named statement of a block.
//
// A Safety claim says: for each reachable state, each match of Pattern, and all values of further
// variables that meet Given, Then has a solution. Only the variables that a `:=` of Then binds
// are existential. With Never set there is no such Then: Given must not be met at all.
//
// The two sides of a LeadsTo claim share just the variables For, which are known before any `:=`.
// Every other variable of Then is one of Goal, or is bound in Then.
type Claim struct {
	Name     string
	Kind     Kind
	Pos, End diag.Pos // of the statement's first token and of its period
	Text     string   // the statement as the user typed it

	Pattern *term.Term
	Given   term.Condition
	Then    term.Condition
	Never   bool
	Exact   bool // the user has said that its objects have just the attributes that they list

	Image  *term.Term // of Refines, Distribution and Expectation
	Target *System    // of Refines: the other block's system, over this block's Module
	Chance *Chance    // of Probability, Distribution, Expectation and Tests

	Goal     *term.Term   // of LeadsTo
	For      []*term.Term // of LeadsTo
	Fairness []Fairness   // of LeadsTo and Terminates; as a lemma it serves only claims that have all of these

	// Protocol, where a file states a Stabilizes claim on a net, takes the place of Pattern, Given and
	// Then. Its transitions are the Rules of the System.
	Protocol *Protocol
}

// Fairness keeps a label, with all the rules that bear it, from being put off for ever.
type Fairness struct {
	Label  string
	Strong bool     // it fires if it can infinitely often, and not only if it always can
	For    []string // variables that each of those rules has; it holds for each of their values
}

// Equal reports whether f and g say the same.
func (f Fairness) Equal(g Fairness) bool {
	return f.Label == g.Label && f.Strong == g.Strong && slices.Equal(f.For, g.For)
}

// A Definition is a named formula. Each use of it holds its own copy of Body.
type Definition struct {
	Name   string
	Params []*term.Term
	Body   term.Condition
	Pos    diag.Pos
}

// IsInferred reports whether the prover made the claim up, so that it has no place in a file.
func (c *Claim) IsInferred() bool { return c.Pos.IsZero() }

// Vars returns the variables of Pattern, Given, Goal and Then, in that order, but for quantified ones.
func (c *Claim) Vars() []*term.Term {
	var vars []*term.Term
	if c.Pattern != nil {
		vars = c.Pattern.AppendVars(nil)
	}
	vars = c.Given.AppendVars(vars)
	if c.Goal != nil {
		vars = c.Goal.AppendVars(vars)
	}
	return c.Then.AppendVars(vars)
}

// Premise returns what must hold for a claim to say anything: Given, and the premises of an implication that is
// all of Then.
func (c *Claim) Premise() term.Condition {
	premise := c.Given
	implies := func(then term.Condition) bool { return len(then) == 1 && then[0].Form == term.Implication }
	for then := c.Then; c.Kind != LeadsTo && implies(then); then = then[0].Parts[1] {
		premise = slices.Concat(premise, then[0].Parts[0])
	}
	return premise
}

// Names returns the name of each claim.
func Names(claims []*Claim) (names []string) {
	for _, claim := range claims {
		names = append(names, claim.Name)
	}
	return names
}

// Find returns the first claim with that name, or nil.
func Find(claims []*Claim, name string) *Claim {
	for _, claim := range claims {
		if claim.Name == name {
			return claim
		}
	}
	return nil
}

// Chance holds the numbers of a probabilistic statement.
type Chance struct {
	Relation string   // of Probability: "<", "<=", "=", ">=" or ">"
	Bound    *big.Rat // of Probability
	When     string   // "after", "within", "always" or "eventually"
	Steps    int
	Runs     int // of Tests
}

// A Param gives a constant of the module each of several values.
type Param struct {
	Constant *term.Symbol
	Values   []ParamValue
	Pos      diag.Pos
}

// A ParamValue is one value of a Param.
type ParamValue struct {
	Value       *term.Term
	Possibility *big.Rat
}

// A Block is one `proof ... endp`.
type Block struct {
	Name     string
	Pos, End diag.Pos
	*System

	Vars        map[string]*term.Term // the module's and the block's
	Definitions []*Definition
	Params      []Param
	Weights     map[*term.Statement]*term.Term // of the rules that state one, where the block has chance claims

	Objects bool // its module has classes, so the objects in its patterns and templates have been completed

	Found *Found // where no proof file states the block

	// Imported are the claims that `including` brings in as lemmas, restated over this Module.
	Imported []Import
	Claims   []*Claim
	// Plan covers each of Claims once, in an order in which every lemma precedes its users.
	Plan []*Group
}

// A Found says how a block came of CafeOBJ files alone.
type Found struct {
	Origin string   // of the claims, as in "the invariants that the goals name"
	Files  []string // those that a proof file would load
}

// Holds reports whether a place is in the text of the block itself.
func (b *Block) Holds(pos diag.Pos) bool { return pos.Within(b.Pos, b.End) }

// AllClaims returns a new list of the block's own claims, and then the imported ones.
func (b *Block) AllClaims() []*Claim {
	claims := slices.Clone(b.Claims)
	for _, imported := range b.Imported {
		claims = append(claims, imported.Claim)
	}
	return claims
}

// GroupOf returns the group that settles a claim, or nil if that is none of the block's Claims.
func (b *Block) GroupOf(claim *Claim) *Group {
	for _, group := range b.Plan {
		if slices.Contains(group.Claims, claim) {
			return group
		}
	}
	return nil
}

// An Import is another block's claim, which keeps the verdict that it has there.
type Import struct {
	Claim    *Claim
	From     *Block
	Original *Claim
}

// A Group is claims that are settled together: a `prove` or `assume` line, or a claim with neither.
type Group struct {
	Claims []*Claim
	Assume bool
	Method Method
	On     []*term.Term // the variables of `induction on`
	Hints  []Hint

	// Largest asks for the largest set of the claims that is inductive together, and then for auto on the rest.
	Largest bool

	// Of Ranking. The terms are integers or Bools, which count as 1 or 0, and the first weighs most. They
	// speak of the state through RankedState or, where that is nil, through the left side of each claim.
	Ranking     []*term.Term
	RankedState *term.Term
	Helpful     []string // labels

	// Lemmas are the claims that `using` names, or without it all earlier and imported ones.
	Lemmas   []*Claim
	Explicit bool     // there is a `using`
	Pos, End diag.Pos // zero where the user wrote no line
}

// A Method is the tactic that opens a proof.
type Method uint8

// The methods.
const (
	Auto Method = iota
	Induction
	InductionOn
	Simplify
	Ranking
)

// A Hint is a manual step, which tells a reader how a proof goes. The prover finds its own splits and instances.
// Its terms use the variables of the claim and, under `in rule`, of that rule.
type Hint struct {
	Rule string // `in rule LABEL` keeps the step to that rule's cases, `in init` ("init") to the base case

	// One of these is set.
	If     term.Condition // cases if COND
	Cases  *term.Term     // cases TERM, by its constructors
	Unfold *term.Term     // unfold CALL, by its equations
	Use    *Claim         // use N with I := T, ...
	With   term.Subst

	Pos diag.Pos
}
