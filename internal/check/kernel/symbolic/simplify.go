package symbolic

import (
	"cmp"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Simplifier turns terms and formulas into others that mean the same wherever its facts hold.
type Simplifier struct {
	*Theory
	facts    []*logic.Formula
	terms    []*term.Term   // what else its case speaks of
	bindings term.Subst     // of variables that are being eliminated; a value may hold later ones
	presumed []*term.Symbol // functions whose totality is being proved, and holds of smaller calls
	inert    []*term.Term   // calls found irreducible since the facts last changed
	next     int            // the free variables have lower numbers
	spent    int            // rewrites; past maxRewrites, calls stay as they are
}

const maxRewrites = 20000

// Simplifier returns a simplifier that knows no facts.
func (th *Theory) Simplifier() *Simplifier { return &Simplifier{Theory: th} }

// Formula returns f, simplified.
func (s *Simplifier) Formula(f *logic.Formula) *logic.Formula {
	s.spent = 0
	return s.formula(f)
}

// Term returns t, simplified.
func (s *Simplifier) Term(t *term.Term) *term.Term {
	s.spent = 0
	return s.term(t)
}

func (s *Simplifier) formula(f *logic.Formula) *logic.Formula {
	var simple *logic.Formula
	switch f.Form {
	case logic.FormExists:
		simple = s.exists(f.Vars, f.Body)
	case logic.FormEqual:
		simple = s.equal(s.term(f.Left), s.term(f.Right))
	case logic.FormAtMost:
		left, right := s.term(f.Left), s.term(f.Right)
		if simple = logic.AtMost(left, right); s.IsInteger(left) && s.IsInteger(right) {
			simple = s.nonNegative(s.Linear(right).Plus(s.Linear(left).Neg()))
		}
	case logic.FormSorted, logic.FormValue:
		simple = s.sorted(f.Form, s.term(f.Left), f.Sort)
	case logic.FormNormal:
		simple = s.normal(s.term(f.Left))
	case logic.FormSmaller:
		simple = s.smaller(s.term(f.Left), s.term(f.Right))
	}
	if f.Negated {
		return s.negate(simple)
	}
	return simple
}

// decide simplifies a formula whose variables are not among those being eliminated.
func (s *Simplifier) decide(f *logic.Formula) *logic.Formula {
	pending := s.bindings
	s.bindings = nil
	defer func() { s.bindings = pending }()
	return s.formula(f)
}

// negate returns the opposite of a simplified formula, without a negation where that is possible.
func (s *Simplifier) negate(f *logic.Formula) *logic.Formula {
	switch {
	case f.Is(logic.FormAtMost) && f.Sum != nil:
		return s.nonNegative(f.Sum.Below())
	case f.Is(logic.FormEqual) && f.Sum != nil:
		if low, high := s.bounds(f.Sum); low != nil && low.Sign() == 0 {
			return s.nonNegative(f.Sum.Neg().Below())
		} else if high != nil && high.Sign() == 0 {
			return s.nonNegative(f.Sum.Below())
		}
	case f.Is(logic.FormEqual) && isTruth(f.Right) && s.isBool(f.Left):
		return s.equal(f.Left, s.truthValue(f.Right.Is(term.False)))
	}
	return f.Not()
}

// known returns True or False if the facts hold f or its opposite, and otherwise f.
func (s *Simplifier) known(f *logic.Formula) *logic.Formula {
	for _, fact := range s.facts {
		if fact.SameAtom(f) {
			return logic.Truth(fact.Negated == f.Negated)
		}
	}
	return f
}

// exists simplifies a conjunction, and eliminates each of vars that an equality determines.
func (s *Simplifier) exists(vars []*term.Term, body []*logic.Formula) *logic.Formula {
	defer func(outer term.Subst) { s.bindings = outer }(s.bindings)
	var done []*logic.Formula
	for queue := slices.Clone(body); len(queue) > 0; {
		f := s.formula(queue[0])
		if queue = queue[1:]; f == logic.False {
			return f
		}
		if f.Is(logic.FormExists) {
			vars, queue = slices.Concat(vars, f.Vars), slices.Concat(f.Body, queue)
			continue
		}
		x, value, conditions := s.solve(f, func(v *term.Term) bool { return term.Index(vars, v) >= 0 })
		if x == nil {
			if i := slices.IndexFunc(done, f.SameAtom); i < 0 {
				done = append(done, f)
			} else if done[i].Negated != f.Negated {
				return logic.False
			}
			continue
		}
		if logic.IsWild(x) && term.Equal(value, logic.Tamed(x)) {
			vars = append(slices.Clip(vars), value)
		}
		s.bindings = s.bindings.Bind(x, value)
		var stale []*logic.Formula
		done, stale = partition(done, func(g *logic.Formula) bool { return g.Contains(x) })
		queue = slices.Concat(conditions, stale, queue)
	}
	// A variable that is left over asks only that its sort have values.
	conjunction := &logic.Formula{Body: done}
	vars = slices.DeleteFunc(slices.Clone(vars), func(v *term.Term) bool { return s.nonEmpty[v.Sort()] && !conjunction.Contains(v) })
	if simple := logic.Exists(vars, done...); len(vars) > 0 || len(done) > 1 {
		return s.known(simple)
	}
	return logic.And(done...)
}

// solve looks for a variable that f determines. Then f means the same as x = value and the conditions.
func (s *Simplifier) solve(f *logic.Formula, eligible func(*term.Term) bool) (x, value *term.Term, conditions []*logic.Formula) {
	if !f.Is(logic.FormEqual) {
		return nil, nil, nil
	}
	sides := [2][2]*term.Term{{f.Left, f.Right}, {f.Right, f.Left}}
	for _, lossless := range [2]bool{true, false} {
		for _, side := range sides {
			x, value := side[0], side[1]
			if !x.IsVar() || !eligible(x) || value.Contains(x) {
				continue
			}
			// A free variable may stand in the template of a count, where another count could not.
			if !logic.IsBound(x) && value.Any(isWildcard) {
				continue
			}
			// A free variable stays as the name of a call that is not known to be of its sort.
			if s.fits(value, x) || !lossless && (logic.IsBound(x) || !s.IsCall(value)) {
				return x, value, s.fitting(value, x)
			}
		}
	}
	for _, side := range sides {
		if x := s.wildPart(side[0], eligible); x != nil && s.IsValue(side[1]) {
			return x, logic.Tamed(x), []*logic.Formula{f}
		}
	}
	return nil, nil, nil
}

// wildPart returns a wild variable that t holds under constructors alone, or nil.
func (th *Theory) wildPart(t *term.Term, eligible func(*term.Term) bool) *term.Term {
	if logic.IsWild(t) && eligible(t) {
		return t
	}
	if th.constructs(t) || t.Is(term.Minus) {
		for _, arg := range t.Args() {
			if x := th.wildPart(arg, eligible); x != nil {
				return x
			}
		}
	}
	return nil
}

// fits reports whether t is surely of the sort that x ranges over.
func (s *Simplifier) fits(t, x *term.Term) bool {
	return t.Sort().Leq(x.Sort()) && (s.IsValue(t) || logic.IsWild(x) && s.sortOf(t).Leq(x.Sort()))
}

// fitting says that t is in the range of x.
func (s *Simplifier) fitting(t, x *term.Term) []*logic.Formula {
	var conditions []*logic.Formula
	switch {
	case s.fits(t, x):
	case logic.IsWild(x):
		conditions = append(conditions, logic.Sorted(t, x.Sort()))
	default:
		conditions = append(conditions, logic.Value(t, x.Sort()))
	}
	if s.tidied && s.constructs(t) {
		conditions = append(conditions, logic.Normal(t))
	}
	return conditions
}

// equal simplifies an equality of simplified terms.
func (s *Simplifier) equal(left, right *term.Term) *logic.Formula {
	if term.Equal(left, right) {
		return logic.True
	}
	if s.IsInteger(left) && s.IsInteger(right) {
		return s.zero(s.Linear(right).Plus(s.Linear(left).Neg()))
	}
	if s.constructs(left) && !s.constructs(right) || left.IsVar() && s.IsCall(right) {
		left, right = right, left
	}
	if f := cmp.Or(s.Collection(right), s.Collection(left)); f != nil {
		return s.equalItems(f, left.Elements(f), right.Elements(f))
	}
	if s.IsRigid(left) && s.IsRigid(right) {
		return s.equalRigid(left, right)
	}
	if isTruth(right) && s.IsCall(left) {
		if f := s.outcome(left, right.Is(term.True)); f != nil {
			return f
		}
	}
	if (isConnective(left) || isConnective(right)) && !isTruth(right) && s.isBool(left) && s.isBool(right) {
		return s.agree(left, right, true)
	}
	return s.equality(left, right)
}

// equality says that two terms are equal, where their shapes tell no more.
func (s *Simplifier) equality(left, right *term.Term) *logic.Formula {
	if s.areDisjoint(left, right) || s.areDisjoint(right, left) || s.isProperPart(left, right) || s.isProperPart(right, left) {
		return logic.False
	}
	return s.known(logic.Equal(left, right))
}

func (s *Simplifier) equalRigid(left, right *term.Term) *logic.Formula {
	f := left.Symbol()
	if f != right.Symbol() || left.IsLiteral() && right.IsLiteral() {
		return logic.False
	}
	below := func(t *term.Term) []*term.Term { // a literal that is met here is a successor
		if t.IsLiteral() {
			return []*term.Term{s.Spell(s.Linear(t).Plus(logic.Constant(-1)))}
		}
		return t.Args()
	}
	a, b := below(left), below(right)
	straight := s.equalEach(a, b)
	if !f.Comm {
		return straight
	}
	return s.choice(left, right, straight, s.equalEach(a, []*term.Term{b[1], b[0]}))
}

func (s *Simplifier) equalEach(left, right []*term.Term) *logic.Formula {
	each := make([]*logic.Formula, len(left))
	for i := range left {
		if each[i] = s.equal(left[i], right[i]); each[i] == logic.False {
			return logic.False
		}
	}
	return logic.And(each...)
}

// choice returns the disjunction of the ways in which two terms can be equal. Where they hold
// bound variables, the equality itself is kept instead, as the pattern to instantiate them by.
func (s *Simplifier) choice(left, right *term.Term, ways ...*logic.Formula) *logic.Formula {
	ways = slices.DeleteFunc(ways, func(way *logic.Formula) bool { return way == logic.False })
	if len(ways) > 1 && (left.Any(logic.IsBound) || right.Any(logic.IsBound)) {
		return logic.Equal(left, right)
	}
	return logic.Or(ways...)
}

// partition returns the formulas that fail the test, and those that pass it.
func partition(formulas []*logic.Formula, test func(*logic.Formula) bool) (failed, passed []*logic.Formula) {
	first := slices.IndexFunc(formulas, test)
	if first < 0 {
		return formulas, nil
	}
	failed, passed = slices.Clone(formulas[:first]), []*logic.Formula{formulas[first]}
	for _, f := range formulas[first+1:] {
		if test(f) {
			passed = append(passed, f)
		} else {
			failed = append(failed, f)
		}
	}
	return failed, passed
}
