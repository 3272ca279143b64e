package obligation

import (
	"iter"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

const maxSamples = 300 // instances tried for one doubt

// limit makes an engine give up early, since the equations may well loop.
func limit(engine *reduce.Reducer) {
	engine.Limits.Rewrites, engine.Limits.Depth, engine.Limits.Size = 2000, 500, 1<<12
}

// groundings yields small values of vars that meet cond.
func (c *checker) groundings(vars []*term.Term, cond term.Condition) iter.Seq[term.Subst] {
	if c.explorer == nil {
		c.explorer = explore.New(&model.System{Module: c.Module}, nil)
		limit(c.explorer.Reducer)
	}
	return func(yield func(term.Subst) bool) {
		tried := 0
		for _, count := range []int{8, maxSamples} {
			found, _ := c.explorer.Instances(c.ctx, vars, cond, count) // Check reports the context's error
			for ; tried < len(found); tried++ {
				if !yield(found[tried]) {
					return
				}
			}
			if tried < count {
				return
			}
		}
	}
}

// withLiterals adds to cond a true test of each literal in the terms, so that the search tries it.
func withLiterals(cond term.Condition, terms ...*term.Term) term.Condition {
	cond = slices.Clip(cond)
	for _, t := range terms {
		for part := range subterms(t) {
			if part.IsLiteral() {
				cond = append(cond, term.Fragment{Left: part, Right: part})
			}
		}
	}
	return cond
}

// groundCalls yields small instances of call that meet cond, with their arguments evaluated.
func (c *checker) groundCalls(call *term.Term, cond term.Condition) iter.Seq[*term.Term] {
	return func(yield func(*term.Term) bool) {
		for s := range c.groundings(call.AppendVars(nil), cond) {
			if ground := c.evaluateArguments(s.Apply(call)); ground != nil && !yield(ground) {
				return
			}
		}
	}
}

// evaluate returns the normal form of t, or nil if the engine gives up.
func (c *checker) evaluate(t *term.Term) *term.Term {
	value, err := c.engine.Reduce(c.ctx, t)
	if err != nil {
		return nil
	}
	return value
}

// evaluateArguments returns the call as an equation would meet it, or nil if there is no such call.
func (c *checker) evaluateArguments(call *term.Term) *term.Term {
	if call.IsVar() {
		return nil
	}
	failed := false
	call = call.Map(func(arg *term.Term) *term.Term {
		value := c.evaluate(arg)
		if value == nil {
			failed = true
			return arg
		}
		return value
	})
	if failed || call.IsVar() {
		return nil
	}
	return call
}

// solutions returns the first few matches of a ground subject that meet cond.
func (c *checker) solutions(pattern *term.Term, cond term.Condition, subject *term.Term) (found []term.Subst, ok bool) {
	const maxSolutions = 24
	err := c.engine.Match(c.ctx, pattern, cond, subject, func(s term.Subst) bool {
		found = append(found, slices.Clone(s))
		return len(found) < maxSolutions
	})
	return found, err == nil
}

// mayRewrite reports whether eq matches the ground call and meets its condition, or if that is
// not known, because the engine gives up or a theory's operator decides it.
func (c *checker) mayRewrite(eq *term.Statement, call *term.Term) bool {
	return slices.ContainsFunc(c.extended(eq), func(form *term.Statement) bool {
		cond := form.Cond
		if slices.ContainsFunc(termsOf(cond), func(t *term.Term) bool { return t.Any(isUninterpreted) }) {
			cond = nil
		}
		found, ok := c.solutions(form.Left, cond, call)
		return len(found) > 0 || !ok
	})
}

func isUninterpreted(t *term.Term) bool { return !t.IsVar() && t.Symbol().Parameter }

// overridden reports whether eq is an owise equation that has to leave the ground call to another.
func (c *checker) overridden(eq *term.Statement, call *term.Term) bool {
	return eq.Owise && slices.ContainsFunc(c.candidates(call), func(other *term.Statement) bool { return !other.Owise && c.mayRewrite(other, call) })
}

// results returns the normal forms that the ground call gets by starting with eq. It leaves out those for which a
// condition tests a stuck call, since that is the fault of another function.
func (c *checker) results(eq *term.Statement, call *term.Term) (values []*term.Term) {
	if c.overridden(eq, call) {
		return nil
	}
	for _, form := range c.extended(eq) {
		found, _ := c.solutions(form.Left, form.Cond, call)
		for _, s := range found {
			if value := c.evaluate(s.Apply(form.Right)); value != nil && !c.testsStuck(form.Cond, s) {
				values = append(values, value)
			}
		}
	}
	return values
}

// isStuck reports whether a normal form holds a call of a function.
func (c *checker) isStuck(value *term.Term) bool {
	return value.Any(func(t *term.Term) bool { return !t.IsVar() && !t.IsLiteral() && !c.IsConstructor(t.Symbol()) })
}

func (c *checker) testsStuck(cond term.Condition, s term.Subst) bool {
	isStuck := func(t *term.Term) bool {
		if !c.evaluates(t) || t.Symbol().Special != "" || t.Sort().IsKind() {
			return false
		}
		value := c.evaluate(s.Apply(t))
		return value != nil && c.isStuck(value)
	}
	return slices.ContainsFunc(termsOf(cond), func(t *term.Term) bool { return t.Any(isStuck) })
}
