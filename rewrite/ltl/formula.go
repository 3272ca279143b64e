// Package ltl decides formulas of linear temporal logic: modelCheck on the runs of a module's rules,
// and satSolve on all runs.
//
// Both look for a lasso in a tableau of the formula (Couvreur, 1999), which is built only as far as
// the search needs it. For modelCheck the tableau asks each state what holds there, and so never
// holds the cases that no state has.
package ltl

import (
	"slices"

	"reprove/rewrite/stack"
	"reprove/rewrite/term"
)

// A formula is in negation normal form, and is named by its place among those of its tableau.
type formula struct {
	connective  connective
	left, right int // the operands; of a literal, left is the place of the atom
}

type connective uint8

const (
	truth connective = iota
	falsity
	atom
	negatedAtom
	next
	and
	or
	until
	release
)

var duals = [...]connective{
	truth: falsity, falsity: truth, atom: negatedAtom, negatedAtom: atom,
	next: next, and: or, or: and, until: release, release: until,
}

// formulas holds each subformula once, after its operands.
type formulas struct {
	list   []formula
	places map[formula]int
	atoms  []*term.Term
}

// A reader turns terms into formulas. Any term that no connective heads is an atom.
type reader struct {
	formulas
	connectives map[*term.Symbol]connective
	not         *term.Symbol
	terms       term.Table
	known       map[signed]int
}

type signed struct {
	term    *term.Term
	negated bool
}

// read returns the subformulas of t or of its negation. The hooks name the connectives.
func read(t *term.Term, negated bool, hooks map[string]*term.Symbol) (_ *formulas, whole int) {
	r := &reader{not: hooks["~_"], known: map[signed]int{}}
	r.places = map[formula]int{}
	r.connectives = map[*term.Symbol]connective{
		hooks["True"]: truth, hooks["False"]: falsity, hooks["O_"]: next,
		hooks[`_/\_`]: and, hooks[`_\/_`]: or, hooks["_U_"]: until, hooks["_R_"]: release,
	}
	whole = r.formula(r.terms.Intern(t), negated, 1)
	return &r.formulas, whole
}

func (r *reader) formula(t *term.Term, negated bool, depth int) int {
	if place, ok := r.known[signed{t, negated}]; ok {
		return place
	}
	if stack.IsFull(depth) {
		return stack.Fresh(func() int { return r.formula(t, negated, depth+1) })
	}
	if t.Symbol() == r.not {
		return r.formula(t.Arg(0), !negated, depth+1)
	}
	c, isCompound := r.connectives[t.Symbol()]
	f := formula{connective: c}
	switch args := t.Operands(); {
	case !isCompound:
		f = formula{connective: atom, left: r.atom(t)}
	case len(args) > 0:
		f.left, f.right = r.formula(args[0], negated, depth+1), r.formula(args[len(args)-1], negated, depth+1)
	}
	if negated {
		f.connective = duals[f.connective]
	}
	r.known[signed{t, negated}] = r.add(f)
	return r.known[signed{t, negated}]
}

func (r *reader) atom(t *term.Term) int {
	if place := slices.Index(r.atoms, t); place >= 0 {
		return place
	}
	r.atoms = append(r.atoms, t)
	return len(r.atoms) - 1
}

func (fs *formulas) add(f formula) int {
	place, known := fs.places[f]
	if !known {
		place = len(fs.list)
		fs.places[f], fs.list = place, append(fs.list, f)
	}
	return place
}
