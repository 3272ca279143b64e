// Package simplify rewrites terms and formulas to the forms that the solver works on.
//
// It is not trusted. Each rewrite is a rule of the checker, so that a result comes with its proof.
package simplify

import (
	"errors"

	"reprove/checker"
	"reprove/internal/search/budget"
)

type (
	term = checker.Term
	fact = checker.Fact
)

// A Simplifier remembers the normal forms of the terms of one table.
type Simplifier struct {
	*checker.Table
	*budget.Budget
	library Library

	memo      []entry // by term
	extents   []int16 // by term
	nextVar   int
	depth     int
	functions map[*checker.Op]*Function
	unfolding map[*term]bool
}

type entry struct {
	done  bool
	proof *fact // nil where the term is normal
}

// Callers number their variables below firstVar.
const firstVar = 1 << 20

// ResultVar is the number of a variable whose equality with a term is kept whole under a quantifier.
const ResultVar = firstVar - 1

// maxDepth keeps a runaway expansion from using up the stack.
const maxDepth = 50_000

var errDepth = errors.New("a term unfolds too deeply")

// New returns a simplifier with a table of its own.
func New(th *checker.Theory, library Library, b *budget.Budget) *Simplifier {
	return &Simplifier{Table: th.NewTable(), Budget: b, library: library, nextVar: firstVar,
		functions: map[*checker.Op]*Function{}, unfolding: map[*term]bool{}}
}

// Normal returns the normal form of t.
func (s *Simplifier) Normal(t *term) *term { return After(t, s.Simplify(t)) }

// After returns the right side of an equation about t, or t itself if there is none.
func After(t *term, equation *fact) *term {
	if equation == nil {
		return t
	}
	_, to := equation.Sides()
	return to
}

// Then joins two equations, of which either may be missing.
func (s *Simplifier) Then(first, second *fact) *fact {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return s.Derive(checker.Transitivity, nil, first, second)
}

// Simplify returns the equation of t with its normal form, or nil if t is normal.
func (s *Simplifier) Simplify(t *term) *fact {
	if t.ID() < len(s.memo) && s.memo[t.ID()].done {
		return s.memo[t.ID()].proof
	}
	s.Spend(1)
	if s.depth++; s.depth > maxDepth {
		s.depth = 0
		budget.Stop(errDepth)
	}
	proof := changing(s.arguments(t))
	if proof == nil && !s.isKnown(t) {
		proof = changing(s.step(t))
	}
	if proof != nil {
		proof = s.Then(proof, s.Simplify(After(t, proof)))
	}
	s.depth = max(s.depth-1, 0)
	s.remember(t, proof)
	return proof
}

// TakeAsNormal returns this table's copy of a term that another simplifier has made normal.
func (s *Simplifier) TakeAsNormal(t *term) *term {
	t = s.Import(t)
	if !s.isKnown(t) {
		s.remember(t, nil)
		if form := t.Form(); form == checker.And || form == checker.Not {
			for _, part := range t.Args() {
				s.TakeAsNormal(part)
			}
		}
	}
	return t
}

func (s *Simplifier) isKnown(t *term) bool { return t.ID() < len(s.memo) && s.memo[t.ID()].done }

func (s *Simplifier) remember(t *term, proof *fact) {
	if missing := s.Len() - len(s.memo); missing > 0 {
		s.memo = append(s.memo, make([]entry, max(missing, len(s.memo)))...)
	}
	s.memo[t.ID()] = entry{true, proof}
}

// changing drops an equation whose sides are the same.
func changing(equation *fact) *fact {
	if equation != nil {
		if from, to := equation.Sides(); from == to {
			return nil
		}
	}
	return equation
}

// arguments simplifies the arguments of t. It leaves alone those that another makes needless.
func (s *Simplifier) arguments(t *term) *fact {
	args := t.Args()
	switch t.Form() {
	case checker.Exists, checker.Witness, checker.Unread, checker.LeadsTo, checker.Terminates:
		return nil
	case checker.Fold:
		args = args[1:]
	case checker.Call:
		if t.Op().Builtin == "if" {
			args = args[:1]
		}
	}
	var changes []*fact
	for i, arg := range args {
		if proof := s.Simplify(arg); proof != nil {
			changes = append(changes, proof)
			decides := t.Form() == checker.And && After(arg, proof) == s.False || t.Form() == checker.If && i == 0
			if decides {
				break
			}
		}
	}
	return s.congruence(t, changes...)
}

func (s *Simplifier) congruence(t *term, changes ...*fact) *fact {
	if len(changes) == 0 {
		return nil
	}
	return s.Derive(checker.Congruence, []*term{t}, changes...)
}

// step rewrites a term whose arguments are normal, at its top.
func (s *Simplifier) step(t *term) *fact {
	switch t.Form() {
	case checker.Call:
		return s.call(t)
	case checker.Select, checker.Test:
		return s.lift(t, 0)
	case checker.Is:
		return s.is(t)
	case checker.Cast:
		if !t.Arg(0).IsOnly(checker.Rationals) {
			return s.lift(t, 0)
		}
	case checker.Size:
		return either(s.By(checker.Measure, t), s.lift(t, 0))
	case checker.Equal:
		return s.equal(t)
	case checker.Exists:
		return s.exists(t)
	case checker.Product:
		return s.product(t)
	case checker.NonNegative:
		return s.bound(t)
	case checker.Has:
		return s.has(t)
	case checker.Minus:
		return s.minus(t)
	case checker.Fold:
		return s.fold(t)
	case checker.At, checker.Take, checker.Drop:
		return either(s.By(checker.Index, t), s.lift(t, 0))
	case checker.Initial:
		return s.By(checker.Transitions, t)
	case checker.Step, checker.Fires:
		if t.Arg(0).Type() != (checker.Type{}) {
			return s.By(checker.Transitions, t)
		}
	}
	return nil
}

func either(first, second *fact) *fact {
	if first != nil {
		return first
	}
	return second
}

// lift moves a choice at argument i to the top.
func (s *Simplifier) lift(t *term, i int) *fact {
	if t.Arg(i).Form() != checker.If {
		return nil
	}
	return s.By(checker.Lift, t, s.Int(i))
}

func (s *Simplifier) is(t *term) *fact {
	subject := t.Arg(0)
	if subject.Form() == checker.If {
		return s.lift(t, 0)
	}
	proof := s.MeaningOfType(t)
	if proof == nil || subject.Form() == checker.Construct || subject.IsOnly(checker.Rationals) {
		return proof
	}
	// Of an unknown term, only a test for being empty is simpler than the test of its type.
	if atom, _ := After(t, proof).Atom(); atom.Form() == checker.Equal || atom.Form() == checker.Literal {
		return proof
	}
	return nil
}

// MeaningOfType returns the equation that says what it takes for a formula Is to hold, if the checker has one.
func (s *Simplifier) MeaningOfType(t *term) *fact {
	subject := t.Arg(0)
	if !subject.IsRigid() || !subject.Op().HasMemberships() {
		return s.By(checker.Sorted, t)
	}
	if premises, ok := s.Termination(subject); ok {
		return s.Derive(checker.Sorted, []*term{t}, premises...)
	}
	return nil
}

// Fresh returns variables that no term at hand mentions. Release makes their numbers free again.
func (s *Simplifier) Fresh(types ...checker.Type) []*term {
	vars := make([]*term, len(types))
	for i, typ := range types {
		vars[i] = s.Var(s.nextVar, typ)
		s.nextVar++
	}
	return vars
}

// Mark returns the point to which Release goes back.
func (s *Simplifier) Mark() int { return s.nextVar }

// Release frees the variables that were made since a mark.
func (s *Simplifier) Release(mark int) { s.nextVar = mark }

// Clause returns a fact with each formula in its normal form.
func (s *Simplifier) Clause(given *fact) *fact {
	given = s.Use(given)
	for _, formula := range given.Clause() {
		if proof := s.Simplify(formula); proof != nil {
			given = s.Derive(checker.Transport, nil, given, proof)
		}
	}
	return given
}

// Extent returns the number of nodes of a term up to a limit, where a witness is one.
func (s *Simplifier) Extent(t *term) int {
	if t.Form() == checker.Witness || t.Weight() == 1 {
		return 1
	}
	if missing := s.Len() - len(s.extents); missing > 0 {
		s.extents = append(s.extents, make([]int16, missing)...)
	}
	if s.extents[t.ID()] == 0 {
		extent := 1
		for _, arg := range t.Args() {
			extent += s.Extent(arg)
		}
		if t.Form() == checker.Lambda {
			extent = min(t.Weight(), lambdaExtent)
		}
		s.extents[t.ID()] = int16(min(extent, 10_000))
	}
	return int(s.extents[t.ID()])
}

// lambdaExtent is what a Lambda counts for at most.
const lambdaExtent = 30
