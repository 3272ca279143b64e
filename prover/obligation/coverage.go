package obligation

import (
	"slices"

	"reprove/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

const maxCoverageDepth = 8

// checkCoverage warns of calls that stay stuck. That is no fault, except in a sort with no ctor
// marks: there an operator that can head a normal form would have to count as a constructor.
func (c *checker) checkCoverage() {
	for _, f := range c.operators {
		equations := c.definitions(f)
		if c.IsConstructor(f) || f.Special != "" || f.Parameter || slices.ContainsFunc(equations, func(eq *term.Statement) bool { return eq.Predefined }) {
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
	unmarked := c.isUnmarked(d.Result)
	for call := range c.groundCalls(gap, c.noneApplies(gap)) {
		if call.Symbol() != f || call.Sort().IsKind() || slices.ContainsFunc(c.candidates(call), func(eq *term.Statement) bool { return c.mayRewrite(eq, call) }) {
			continue
		}
		if unmarked {
			c.add(diag.Errorf(d.Pos, "it is unclear whether %v is a constructor: it has equations, but none for %v", f, call).WithHint(askForMarks, d.Result))
		} else {
			c.add(diag.Warningf(d.Pos, "no equation covers %v, so that call stays stuck", call).WithHint("add an equation, or declare %v with ~>", f))
		}
		return
	}
	if unmarked {
		c.assume(diag.Warningf(d.Pos, "could not show that the equations of %v cover every call", f).WithHint(askForMarks, d.Result),
			"%v is not a constructor", f)
	}
}

// isUnmarked reports whether the constructors of the sort had to be guessed.
func (c *checker) isUnmarked(sort *term.Sort) bool {
	return !sort.Parameter && !slices.ContainsFunc(c.Constructors(sort), func(f *term.Symbol) bool { return f.Special != "" || isMarked(f) })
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
	if !c.evaluates(call) || c.covers(call) {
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
	return len(guards) > 0 && c.valid(call, c.noneApplies(call), c.connect(term.Or, guards...))
}

// blockingVariable returns a variable of the call that some equation needs to know more of, and
// what the equation has in its place, or nil.
func (c *checker) blockingVariable(call *term.Term) (v, wanted *term.Term) {
	for _, eq := range c.candidates(call) {
		unifiers, _ := unify.Unify(c.ctx, c.fresh(eq).Left, call, &c.names)
		for _, v := range call.AppendVars(nil) {
			blocks := func(u term.Subst) bool { value := u.Apply(v); return !value.IsVar() || value.Sort() != v.Sort() }
			if len(unifiers) > 0 && !slices.ContainsFunc(unifiers, func(u term.Subst) bool { return !blocks(u) }) {
				return v, unifiers[0].Apply(v)
			}
		}
	}
	return nil, nil
}

// split returns patterns that cover the values of the sort. A list is split at its first element
// or, fromRight, at its last. It returns nil if it knows no such split.
func (c *checker) split(sort *term.Sort, fromRight bool) []*term.Term {
	patterns, collections := c.singleCases(sort)
	switch {
	case len(collections) > 1 || c.needsMemberships(sort):
		return nil
	case collections == nil:
		return patterns
	}
	f, widest := collections[0], sort
	for _, d := range f.Decls {
		for _, arg := range d.Args {
			if widest.Leq(arg) {
				widest = arg
			}
		}
	}
	elements, nested := c.singleCases(widest)
	if len(nested) > 1 {
		return nil
	}
	for _, element := range elements {
		if args := []*term.Term{element, c.names.Fresh(widest)}; f.Identity == nil || !term.Equal(element, f.Identity) {
			if fromRight {
				slices.Reverse(args)
			}
			patterns = append(patterns, term.App(f, args...))
		}
	}
	return patterns
}

// singleCases returns patterns for the values of the sort, but for those of its assoc constructors.
func (c *checker) singleCases(sort *term.Sort) (patterns []*term.Term, collections []*term.Symbol) {
	for _, s := range sort.Kind.Sorts {
		if s.Leq(sort) && (s.Parameter || c.Constructors(s) == nil) {
			patterns = append(patterns, c.names.Fresh(s))
		}
	}
	for _, f := range c.Constructors(sort) {
		if f.Assoc {
			collections = append(collections, f)
			continue
		}
		for _, d := range f.Decls {
			switch {
			case !d.Result.Leq(sort) || !d.Ctor && isMarked(f):
			case f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids:
				patterns = append(patterns, c.names.Fresh(d.Result))
			default:
				patterns = append(patterns, c.general(f, d))
			}
		}
	}
	return patterns, collections
}
