package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

const maxCoverageDepth = 12

// checkCoverage warns of calls that stay stuck. That is no fault, except in a sort with no ctor
// marks: there an operator that can head a normal form would have to count as a constructor.
func (c *checker) checkCoverage() {
	for _, f := range c.operators {
		predefined := slices.ContainsFunc(c.definitions(f), func(eq *term.Statement) bool { return eq.Predefined })
		if c.IsConstructor(f) || f.Special != "" || f.Parameter || slices.Contains(c.block.Constants, f) || predefined {
			continue
		}
		for _, d := range f.Decls {
			if !d.Result.IsKind() {
				c.checkDeclaration(f, d)
			}
		}
	}
}

func (c *checker) checkDeclaration(f *term.Symbol, d term.Decl) {
	budget := 200 + 20*len(c.definitions(f))
	gap := c.gap(c.general(f, d), 0, &budget)
	if gap == nil {
		return
	}
	const askForMarks = "mark the constructors of %v with [ctor]"
	unmarked := c.isUnmarked(d.Result) && c.isQuantified(d.Result.Kind)
	for call := range c.groundCalls(gap, c.noneApplies(gap)) {
		if call.Symbol() != f || call.Sort().IsKind() || slices.ContainsFunc(c.candidates(call), func(eq *term.Statement) bool { return c.mayRewrite(eq, call) }) {
			continue
		}
		if unmarked {
			c.add(diag.Errorf(d.Pos, "it is unclear whether %v is a constructor: it has equations, but none for %v", f, bare(call)).WithHint(askForMarks, d.Result))
		} else {
			c.add(diag.Warningf(d.Pos, "no equation covers %v, so that call stays stuck", bare(call)).WithHint("add an equation, or declare %v with [ctor] or ~>", f))
		}
		return
	}
	if unmarked {
		reason := diag.Warningf(d.Pos, "could not show that the equations of %v cover every call", f)
		c.doubt(Constructor, f, reason.WithHint(askForMarks, d.Result), "%v is not a constructor", f)
	}
}

// isUnmarked reports whether the constructors of the sort had to be guessed.
func (c *checker) isUnmarked(sort *term.Sort) bool {
	constructors := c.Constructors(sort)
	return constructors != nil && !sort.Parameter && !sort.IsKind() &&
		!slices.ContainsFunc(constructors, func(f *term.Symbol) bool { return f.Special != "" || isMarked(f) })
}

// isQuantified reports whether the value of some variable of the block can have a part in a kind.
// If not, no verdict depends on what the constructors of that kind are.
func (c *checker) isQuantified(kind *term.Kind) bool {
	var kinds []*term.Kind
	reach := func(k *term.Kind) {
		if !slices.Contains(kinds, k) {
			kinds = append(kinds, k)
		}
	}
	for _, t := range c.block.StatedTerms() {
		for _, v := range t.AppendVars(nil) {
			reach(v.Kind())
		}
	}
	for i := 0; i < len(kinds) && kinds[i] != kind; i++ {
		for _, f := range c.Constructors(kinds[i].Top()) {
			for _, part := range f.Domain {
				reach(part)
			}
		}
	}
	return slices.Contains(kinds, kind)
}

func (c *checker) mayBeConstructor(f *term.Symbol) bool {
	return slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return c.isUnmarked(d.Result) })
}

func isMarked(f *term.Symbol) bool {
	return slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor })
}

// general returns f applied to new variables of the declared sorts.
func (c *checker) general(f *term.Symbol, d term.Decl) *term.Term {
	args := make([]*term.Term, len(d.Args))
	for i, sort := range d.Args {
		args[i] = c.names.Fresh(sort)
	}
	return term.App(f, args...)
}

// gap returns an instance of the call that the equations may not cover, or nil if they cover it all.
func (c *checker) gap(call *term.Term, depth int, budget *int) *term.Term {
	if call.IsVar() || c.covers(call) {
		return nil
	}
	v, wanted := c.blockingVariable(call)
	if *budget--; v == nil || depth == maxCoverageDepth || *budget < 0 {
		return call
	}
	cases := c.split(v.Sort(), isOpenOnTheLeft(wanted))
	if cases == nil {
		return call
	}
	for _, value := range cases {
		if gap := c.gap(term.Subst{{Var: v, Value: value}}.Apply(call), depth+1, budget); gap != nil {
			return gap
		}
	}
	return nil
}

// isOpenOnTheLeft reports whether t is a list that starts with a variable for a whole list.
func isOpenOnTheLeft(t *term.Term) bool {
	f := t.Symbol()
	if f == nil || !f.Assoc || f.Comm {
		return false
	}
	first := t.Args()[0]
	return first.IsVar() && f.ResultSort(first.Sort(), first.Sort()).Leq(first.Sort())
}

// covers reports whether some equation that matches the call has its condition met.
func (c *checker) covers(call *term.Term) bool {
	var guards []*term.Term
	for _, eq := range c.candidates(call) {
		if !c.pattern(eq.Left).Each(call, nil, func(s term.Subst) bool {
			var tests term.Condition
			for _, fragment := range eq.Cond {
				if v := fragment.Left; fragment.Form == term.Matches && v.IsVar() && s.Lookup(v) == nil && fragment.Right.Sort().Leq(v.Sort()) {
					s = s.Bind(v, s.Apply(fragment.Right))
				} else {
					tests = append(tests, fragment)
				}
			}
			if guard := c.sentence(tests); guard != nil {
				guards = append(guards, s.Apply(guard))
			}
			return len(tests) > 0
		}) {
			return true
		}
	}
	if guards == nil {
		return below(call, c.alwaysRewrites)
	}
	// A guard that is stuck is the fault of the function that it calls.
	var given term.Condition
	for _, guard := range guards {
		given = append(given, equality(guard, c.Bool(false))...)
	}
	return c.valid(origin{peak: call}, slices.Concat(c.noneApplies(call), given), equality(c.Bool(true), c.Bool(false)))
}
