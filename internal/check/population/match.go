package population

import (
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A way is a match, which exists just where its guard holds.
type way struct {
	subst term.Subst
	guard presburger.Formula
}

// provided returns w with one more guard, or nothing if that cannot hold.
func (w way) provided(guard presburger.Formula) []way {
	if w.guard = presburger.And(w.guard, guard); w.guard.IsFalse() {
		return nil
	}
	return []way{w}
}

func (w way) bind(v, value *term.Term) way { return way{w.subst.Bind(v, value), w.guard} }

func anyOf(ways []way) presburger.Formula {
	guards := make([]presburger.Formula, len(ways))
	for i, w := range ways {
		guards[i] = w.guard
	}
	return presburger.Or(guards...)
}

// maxWays limits the matches of one pattern.
const maxWays = 100_000

// extend continues each of the ways.
func (c *census) extend(ways []way, step func(way) []way) (next []way) {
	must(c.ctx.Err())
	for _, w := range ways {
		c.under(w.guard, func() { next = append(next, step(w)...) })
		if len(next) > maxWays {
			refuse("a pattern matches a state in more than %d ways", maxWays)
		}
	}
	return next
}

// solve continues the ways through a condition.
func (c *census) solve(cond term.Condition, ways ...way) []way {
	for _, fragment := range cond {
		ways = c.extend(ways, func(w way) []way {
			switch fragment.Form {
			case term.Equals:
				if fragment.Right.Is(term.True) {
					return w.provided(c.truth(w.subst.Apply(fragment.Left), lenient))
				}
				return w.provided(c.equal(w.subst.Apply(fragment.Left), w.subst.Apply(fragment.Right)))
			case term.Matches:
				return c.fit(fragment.Left, w.subst.Apply(fragment.Right), w)
			case term.HasSort:
				return w.provided(c.hasSort(w.subst.Apply(fragment.Left), fragment.Sort))
			}
			refuse("a condition on the state has a rewrite in it")
			return nil
		})
	}
	return ways
}

func (c *census) equal(a, b *term.Term) presburger.Formula {
	if a.Is("number _*_") && b.Is(term.Zero) {
		// A product need not be linear to tell whether it is 0.
		var zeros []presburger.Formula
		for _, factor := range a.Args() {
			zeros = append(zeros, presburger.Equal(c.value(factor), presburger.Int(0)))
		}
		return presburger.Or(zeros...)
	}
	if a, b = c.settle(a), c.settle(b); b.IsGround() {
		a, b = b, a
	}
	if a.IsGround() {
		return anyOf(c.fit(a, b, way{}))
	}
	return presburger.Equal(c.value(a), c.value(b))
}

func (c *census) hasSort(t *term.Term, sort *term.Sort) presburger.Formula {
	return anyOf(c.fit(term.Var("X", sort), t, way{}))
}

// settle evaluates t as far as matching needs: to a normal form, a crowd, a variable that the
// census made, or a constructor on such terms.
func (c *census) settle(t *term.Term) *term.Term {
	switch {
	case t.IsGround():
		return c.reduce(t)
	case isFresh(t), c.normal.find(t) >= 0:
		return t
	case t.Symbol() == c.join:
		return c.nameCrowd(t.Sort(), c.crowd(t))
	case !t.IsVar() && t.Symbol().Special == "" && c.module.IsConstructor(t.Symbol()) && c.equations(t.Symbol()) == nil:
		return t.Map(c.settle)
	}
	return c.nameScalar(t.Sort(), c.value(t))
}

func (c *census) isFree(f *term.Symbol) bool {
	return f.Special == "" && !f.Assoc && !f.Comm && !f.Idem && f.Identity == nil
}

// crowd returns the counts of a multiset made of crowds and ground agents.
func (c *census) crowd(t *term.Term) crowd {
	counts := make(crowd, len(c.agents))
	for _, part := range t.Elements(c.join) {
		if named, ok := c.crowdNamed(part); ok && term.Equal(part, t) {
			return named
		} else if ok {
			for p := range counts {
				counts[p] = presburger.Sum(counts[p], named[p])
			}
			continue
		}
		if isOpen(part) {
			refuse("%s computes a multiset, and only counting the state is supported", show(part))
		}
		for _, agent := range c.reduce(part).Elements(c.join) {
			p := term.Index(c.agents, agent)
			if p < 0 {
				refuse("%s is added to a state that never holds it", show(agent))
			}
			counts[p] = presburger.Sum(counts[p], presburger.Int(1))
		}
	}
	return counts
}

func (c *census) crowdNamed(t *term.Term) (crowd, bool) {
	if !t.IsVar() {
		return nil, false
	}
	counts, ok := c.crowds[t.Name()]
	return counts, ok
}

// fit continues w through each match of a pattern against a subject.
func (c *census) fit(pattern, subject *term.Term, w way) []way {
	return c.fitSettled(pattern, c.settle(subject), w)
}

func (c *census) fitSettled(pattern, subject *term.Term, w way) (ways []way) {
	pattern = w.subst.Apply(pattern)
	counts, isCrowd := c.crowdNamed(subject)
	switch {
	case pattern.Any(isFresh): // a variable occurs twice
	case isCrowd:
		return c.fitCrowd(pattern, counts, w)
	case subject.IsGround():
		match.Compile(pattern).Each(subject, nil, func(s term.Subst) bool {
			ways = append(ways, way{slices.Concat(w.subst, s), w.guard})
			return true
		})
		return ways
	case subject.IsVar() && c.isScalar(subject):
		return c.fitScalar(pattern, subject, w)
	case pattern.IsVar() && subject.Sort().Leq(pattern.Sort()):
		return []way{w.bind(pattern, subject)}
	case pattern.IsVar() && len(subject.Sort().Meets(pattern.Sort())) == 0:
		return nil
	case pattern.IsVar() || subject.IsVar() || !c.isFree(subject.Symbol()):
	case !match.MayHead(pattern, subject.Symbol(), nil):
		return nil
	case pattern.Symbol() == subject.Symbol():
		ways = []way{w}
		for i, arg := range pattern.Args() {
			ways = c.extend(ways, func(w way) []way { return c.fit(arg, subject.Args()[i], w) })
		}
		return ways
	}
	refuse("it is not known whether %s matches %s", show(subject), show(pattern))
	return nil
}

func (c *census) isScalar(v *term.Term) bool {
	_, ok := c.scalars[v.Name()]
	return ok
}

func (c *census) fitScalar(pattern, subject *term.Term, w way) []way {
	value, zero := c.scalars[subject.Name()], presburger.Int(0)
	switch {
	case pattern.IsGround():
		return w.provided(presburger.Equal(value, c.encode(pattern, strict)))
	case pattern.IsVar() && c.isNumeric(pattern.Kind()):
		// A sort of numbers is told by the signs that it lacks.
		var guards []presburger.Formula
		for sign, has := range []presburger.Formula{presburger.Less(value, zero), presburger.Equal(value, zero), presburger.Less(zero, value)} {
			if n := c.module.Int(int64(sign - 1)); n != nil && !n.Sort().Leq(pattern.Sort()) {
				guards = append(guards, presburger.Not(has))
			}
		}
		return w.bind(pattern, subject).provided(presburger.And(guards...))
	case pattern.IsVar() && subject.Sort().Leq(pattern.Sort()):
		return []way{w.bind(pattern, subject)}
	case pattern.Is(term.Successor):
		n, base := pattern.Power()
		less := c.nameScalar(c.module.Int(0).Kind().Top(), value.Minus(presburger.Big(n)))
		return c.extend(w.provided(presburger.AtMost(presburger.Big(n), value)), func(w way) []way { return c.fit(base, less, w) })
	}
	refuse("it is not known whether a computed value matches %s", show(pattern))
	return nil
}

// fitCrowd gives each part of the pattern an agent, and what is left to its variable for the rest.
func (c *census) fitCrowd(pattern *term.Term, counts crowd, w way) []way {
	singles, rests := c.elements(pattern)
	if len(rests) > 1 {
		refuse("the pattern %s splits a state in two", show(pattern))
	}
	var seat func(singles []*term.Term, taken petri.Multiset, w way) []way
	seat = func(singles []*term.Term, taken petri.Multiset, w way) (ways []way) {
		if len(singles) == 0 {
			return c.fitRest(rests, counts, taken, w)
		}
		for p := range c.agents {
			ways = append(ways, c.extend(c.fitAgent(singles[0], p, w), func(w way) []way {
				return seat(singles[1:], taken.Plus(petri.Multiset{p}), w)
			})...)
		}
		return ways
	}
	return seat(singles, nil, w)
}

// fitAgent matches a pattern against one agent in place p, whose variables get values of their own.
func (c *census) fitAgent(pattern *term.Term, p int, w way) []way {
	if c.agents[p].IsGround() {
		return c.fitSettled(pattern, c.agents[p], w)
	}
	var own term.Subst
	for _, v := range c.agents[p].AppendVars(nil) {
		if successor := c.module.Special(term.Successor); successor != nil && v.Sort() == successor.Decls[0].Args[0] && c.onlyNumerals(v.Sort()) {
			own = own.Bind(v, c.nameScalar(v.Sort(), c.unknown()))
		} else {
			own = own.Bind(v, c.fresh(v.Sort()))
		}
	}
	return c.fitSettled(pattern, c.settleAgent(own.Apply(c.agents[p])), w)
}

// settleAgent is settle for a part of a state, which is normal even if its constructor has equations.
func (c *census) settleAgent(t *term.Term) *term.Term {
	if t.IsGround() || t.IsVar() || !c.isFree(t.Symbol()) {
		return c.settle(t)
	}
	t = t.Map(c.settleAgent)
	c.normal.add(t)
	return t
}

func (c *census) onlyNumerals(sort *term.Sort) bool {
	return !slices.ContainsFunc(c.shapes(c.fresh(sort), 1), func(t *term.Term) bool { return !t.Is(term.Zero) && !t.Is(term.Successor) })
}

func (c *census) fitRest(rests []*term.Term, counts crowd, taken petri.Multiset, w way) []way {
	left := counts
	if len(taken) > 0 {
		left = slices.Clone(counts)
	}
	var guards []presburger.Formula
	for p, n := range taken.Runs() {
		left[p], guards = left[p].Minus(presburger.Int(n)), append(guards, presburger.AtMost(presburger.Int(n), counts[p]))
	}
	if len(rests) == 0 {
		return w.provided(presburger.And(append(guards, presburger.AtMost(left.size(), presburger.Int(0)))...))
	}
	if w.subst.Lookup(rests[0]) != nil {
		refuse("%s stands both for the rest of a state and for a part of an agent", show(rests[0]))
	}
	return c.bindCrowd(rests[0], left, w).provided(presburger.And(append(guards, c.suits(rests[0], left))...))
}

func (c *census) bindCrowd(v *term.Term, counts crowd, w way) way {
	return w.bind(v, c.nameCrowd(v.Sort(), counts))
}

// suits says that a crowd has the sort of a variable.
func (c *census) suits(v *term.Term, counts crowd) presburger.Formula {
	sort := v.Sort()
	var guards []presburger.Formula
	var fitting []*term.Term
	for p, agent := range c.agents {
		switch {
		case agent.Sort().Leq(sort):
			fitting = append(fitting, agent)
		case isOpen(agent) && len(agent.Sort().Meets(sort)) > 0, len(c.agentSorts(sort)) > 1:
			refuse("it is not known whether %s can hold %s", show(v), show(agent))
		default:
			guards = append(guards, presburger.AtMost(counts[p], presburger.Int(0)))
		}
	}
	if !c.holdsAll(sort, fitting) {
		refuse("%s cannot stand for every part of a state", show(v))
	}
	if !c.mayBeEmpty(sort) {
		guards = append(guards, presburger.Positive(counts.size()))
	}
	return presburger.And(guards...)
}
