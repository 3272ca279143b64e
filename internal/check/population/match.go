package population

import (
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A solution is a match that exists just where its guard holds.
type solution struct {
	subst term.Subst
	guard presburger.Formula
}

// provided returns w with one more guard, or nothing if that cannot hold.
func (w solution) provided(guard presburger.Formula) []solution {
	w.guard = presburger.And(w.guard, guard)
	if w.guard.IsFalse() {
		return nil
	}
	return []solution{w}
}

func (w solution) bind(v, value *term.Term) solution {
	return solution{w.subst.Bind(v, value), w.guard}
}

func anyOf(solutions []solution) presburger.Formula {
	guards := make([]presburger.Formula, len(solutions))
	for i, w := range solutions {
		guards[i] = w.guard
	}
	return presburger.Or(guards...)
}

// maxSolutions limits the matches of one pattern.
const maxSolutions = 100_000

// extend continues each of the solutions.
func (e *evaluator) extend(solutions []solution, step func(solution) []solution) (next []solution) {
	must(e.ctx.Err())
	for _, w := range solutions {
		e.under(w.guard, func() { next = append(next, step(w)...) })
		if len(next) > maxSolutions {
			refuse("a pattern matches a state in more than %d ways", maxSolutions)
		}
	}
	return next
}

// solve continues the solutions through a condition.
func (e *evaluator) solve(cond term.Condition, solutions ...solution) []solution {
	for _, fragment := range cond {
		solutions = e.extend(solutions, func(w solution) []solution {
			switch fragment.Form {
			case term.Equals:
				if fragment.Right.Is(term.True) {
					return w.provided(e.truth(w.subst.Apply(fragment.Left), lenient))
				}
				return w.provided(e.equal(w.subst.Apply(fragment.Left), w.subst.Apply(fragment.Right)))
			case term.Matches:
				return e.matchTerm(fragment.Left, w.subst.Apply(fragment.Right), w)
			case term.HasSort:
				return w.provided(e.hasSort(w.subst.Apply(fragment.Left), fragment.Sort))
			}
			refuse("a condition on the state has a rewrite in it")
			return nil
		})
	}
	return solutions
}

func (e *evaluator) equal(a, b *term.Term) presburger.Formula {
	if a.Is("number _*_") && b.Is(term.Zero) {
		// A product need not be linear to tell whether it is 0.
		var zeros []presburger.Formula
		for _, factor := range a.Args() {
			zeros = append(zeros, presburger.Equal(e.value(factor), presburger.Int(0)))
		}
		return presburger.Or(zeros...)
	}
	a, b = e.normalize(a), e.normalize(b)
	if b.IsGround() {
		a, b = b, a
	}
	if a.IsGround() {
		return anyOf(e.matchTerm(a, b, solution{}))
	}
	return presburger.Equal(e.value(a), e.value(b))
}

func (e *evaluator) hasSort(t *term.Term, sort *term.Sort) presburger.Formula {
	return anyOf(e.matchTerm(term.Var("X", sort), t, solution{}))
}

// normalize evaluates t as far as matching needs: to a normal form, a marking, a variable that the
// evaluator made, or a constructor on such terms.
func (e *evaluator) normalize(t *term.Term) *term.Term {
	switch {
	case t.IsGround():
		return e.reduce(t)
	case isFresh(t), e.normal.find(t) >= 0:
		return t
	case t.Symbol() == e.join:
		return e.nameMarking(t.Sort(), e.marking(t))
	case !t.IsVar() && t.Symbol().Special == "" && e.module.IsConstructor(t.Symbol()) && e.equations(t.Symbol()) == nil:
		return t.Map(e.normalize)
	}
	return e.nameScalar(t.Sort(), e.value(t))
}

func (e *evaluator) isFree(f *term.Symbol) bool {
	return f.Special == "" && !f.Assoc && !f.Comm && !f.Idem && f.Identity == nil
}

// marking returns the counts of a multiset made of markings and ground agents.
func (e *evaluator) marking(t *term.Term) marking {
	counts := make(marking, len(e.agents))
	for _, part := range t.Elements(e.join) {
		if named, ok := e.markingNamed(part); ok && term.Equal(part, t) {
			return named
		} else if ok {
			for p := range counts {
				counts[p] = presburger.Sum(counts[p], named[p])
			}
			continue
		}
		if hasVariables(part) {
			refuse("%s computes a multiset, and only counting the state is supported", show(part))
		}
		for _, agent := range e.reduce(part).Elements(e.join) {
			p := term.Index(e.agents, agent)
			if p < 0 {
				refuse("%s is added to a state that never holds it", show(agent))
			}
			counts[p] = presburger.Sum(counts[p], presburger.Int(1))
		}
	}
	return counts
}

func (e *evaluator) markingNamed(t *term.Term) (marking, bool) {
	if !t.IsVar() {
		return nil, false
	}
	counts, ok := e.markings[t.Name()]
	return counts, ok
}

// matchTerm continues w through each match of a pattern against a subject.
func (e *evaluator) matchTerm(pattern, subject *term.Term, w solution) []solution {
	return e.matchNormal(pattern, e.normalize(subject), w)
}

func (e *evaluator) matchNormal(pattern, subject *term.Term, w solution) (solutions []solution) {
	pattern = w.subst.Apply(pattern)
	counts, isMarking := e.markingNamed(subject)
	switch {
	case pattern.Any(isFresh): // a variable occurs twice
	case isMarking:
		return e.matchMarking(pattern, counts, w)
	case subject.IsGround():
		match.Compile(pattern).Each(subject, nil, func(s term.Subst) bool {
			solutions = append(solutions, solution{slices.Concat(w.subst, s), w.guard})
			return true
		})
		return solutions
	case subject.IsVar() && e.isScalar(subject):
		return e.matchScalar(pattern, subject, w)
	case pattern.IsVar() && subject.Sort().Leq(pattern.Sort()):
		return []solution{w.bind(pattern, subject)}
	case pattern.IsVar() && len(subject.Sort().Meets(pattern.Sort())) == 0:
		return nil
	case pattern.IsVar() || subject.IsVar() || !e.isFree(subject.Symbol()):
	case !match.MayHead(pattern, subject.Symbol(), nil):
		return nil
	case pattern.Symbol() == subject.Symbol():
		solutions = []solution{w}
		for i, arg := range pattern.Args() {
			solutions = e.extend(solutions, func(w solution) []solution {
				return e.matchTerm(arg, subject.Args()[i], w)
			})
		}
		return solutions
	}
	refuse("it is not known whether %s matches %s", show(subject), show(pattern))
	return nil
}

func (e *evaluator) isScalar(v *term.Term) bool {
	_, ok := e.scalars[v.Name()]
	return ok
}

func (e *evaluator) matchScalar(pattern, subject *term.Term, w solution) []solution {
	value, zero := e.scalars[subject.Name()], presburger.Int(0)
	switch {
	case pattern.IsGround():
		return w.provided(presburger.Equal(value, e.encode(pattern, strict)))
	case pattern.IsVar() && e.isNumeric(pattern.Kind()):
		// A sort of numbers is told by the signs that it lacks.
		var guards []presburger.Formula
		signs := []presburger.Formula{
			presburger.Less(value, zero), presburger.Equal(value, zero), presburger.Less(zero, value),
		}
		for sign, has := range signs {
			if n := e.module.Int(int64(sign - 1)); n != nil && !n.Sort().Leq(pattern.Sort()) {
				guards = append(guards, presburger.Not(has))
			}
		}
		return w.bind(pattern, subject).provided(presburger.And(guards...))
	case pattern.IsVar() && subject.Sort().Leq(pattern.Sort()):
		return []solution{w.bind(pattern, subject)}
	case pattern.Is(term.Successor):
		n, base := pattern.Power()
		less := e.nameScalar(e.module.Int(0).Kind().Top(), value.Minus(presburger.Big(n)))
		large := w.provided(presburger.AtMost(presburger.Big(n), value))
		return e.extend(large, func(w solution) []solution { return e.matchTerm(base, less, w) })
	}
	refuse("it is not known whether a computed value matches %s", show(pattern))
	return nil
}

// matchMarking gives each part of the pattern an agent, and what is left to its variable for the rest.
func (e *evaluator) matchMarking(pattern *term.Term, counts marking, w solution) []solution {
	singles, rests := e.elements(pattern)
	if len(rests) > 1 {
		refuse("the pattern %s splits a state in two", show(pattern))
	}
	var slot func(singles []*term.Term, taken petri.Multiset, w solution) []solution
	slot = func(singles []*term.Term, taken petri.Multiset, w solution) (solutions []solution) {
		if len(singles) == 0 {
			return e.matchRest(rests, counts, taken, w)
		}
		for p := range e.agents {
			solutions = append(solutions, e.extend(e.matchAgent(singles[0], p, w), func(w solution) []solution {
				return slot(singles[1:], taken.Plus(petri.Multiset{p}), w)
			})...)
		}
		return solutions
	}
	return slot(singles, nil, w)
}

// matchAgent matches a pattern against one agent in place p, whose variables get values of their own.
func (e *evaluator) matchAgent(pattern *term.Term, p int, w solution) []solution {
	if e.agents[p].IsGround() {
		return e.matchNormal(pattern, e.agents[p], w)
	}
	var own term.Subst
	for _, v := range e.agents[p].AppendVars(nil) {
		successor := e.module.Special(term.Successor)
		if successor != nil && v.Sort() == successor.Decls[0].Args[0] && e.onlyNumerals(v.Sort()) {
			own = own.Bind(v, e.nameScalar(v.Sort(), e.unknown()))
		} else {
			own = own.Bind(v, e.fresh(v.Sort()))
		}
	}
	return e.matchNormal(pattern, e.normalizeAgent(own.Apply(e.agents[p])), w)
}

// normalizeAgent is normalize for a part of a state, which is normal even if its constructor has equations.
func (e *evaluator) normalizeAgent(t *term.Term) *term.Term {
	if t.IsGround() || t.IsVar() || !e.isFree(t.Symbol()) {
		return e.normalize(t)
	}
	t = t.Map(e.normalizeAgent)
	e.normal.add(t)
	return t
}

func (e *evaluator) onlyNumerals(sort *term.Sort) bool {
	return !slices.ContainsFunc(e.shapes(e.fresh(sort), 1), func(t *term.Term) bool {
		return !t.Is(term.Zero) && !t.Is(term.Successor)
	})
}

func (e *evaluator) matchRest(rests []*term.Term, counts marking, taken petri.Multiset, w solution) []solution {
	left := counts
	if len(taken) > 0 {
		left = slices.Clone(counts)
	}
	var guards []presburger.Formula
	for p, n := range taken.Multiplicities() {
		left[p] = left[p].Minus(presburger.Int(n))
		guards = append(guards, presburger.AtMost(presburger.Int(n), counts[p]))
	}
	if len(rests) == 0 {
		return w.provided(presburger.And(append(guards, presburger.AtMost(left.size(), presburger.Int(0)))...))
	}
	if w.subst.Lookup(rests[0]) != nil {
		refuse("%s stands both for the rest of a state and for a part of an agent", show(rests[0]))
	}
	guards = append(guards, e.markingHasSort(rests[0], left))
	return e.bindMarking(rests[0], left, w).provided(presburger.And(guards...))
}

func (e *evaluator) bindMarking(v *term.Term, counts marking, w solution) solution {
	return w.bind(v, e.nameMarking(v.Sort(), counts))
}

// markingHasSort says that a marking has the sort of a variable.
func (e *evaluator) markingHasSort(v *term.Term, counts marking) presburger.Formula {
	sort := v.Sort()
	var guards []presburger.Formula
	var fitting []*term.Term
	for p, agent := range e.agents {
		switch {
		case agent.Sort().Leq(sort):
			fitting = append(fitting, agent)
		case hasVariables(agent) && len(agent.Sort().Meets(sort)) > 0, len(e.agentSorts(sort)) > 1:
			refuse("it is not known whether %s can hold %s", show(v), show(agent))
		default:
			guards = append(guards, presburger.AtMost(counts[p], presburger.Int(0)))
		}
	}
	if !e.holdsAll(sort, fitting) {
		refuse("%s cannot stand for every part of a state", show(v))
	}
	if !e.mayBeEmpty(sort) {
		guards = append(guards, presburger.Positive(counts.size()))
	}
	return presburger.And(guards...)
}
