package ground

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// The limits of a literal say which values its variables can have where it holds.
type limits struct {
	sources     [][]source // it holds only where a source of each group finds its pattern
	comparisons []comparison
}

// A source finds all ways in which a pattern can stand in a term, such as `vote(A, V)` among the elements of S.
// It may find more.
type source struct {
	pattern *term.Term
	// each yields the terms that the pattern may equal. It reports false if s lacks values that it needs.
	each  func(e *evaluation, s term.Subst, yield func(*term.Term)) bool
	match term.Condition // the pattern := subject
}

func (l *limits) lists(v *term.Term) bool {
	return slices.ContainsFunc(l.sources, func(group []source) bool { return allMention(group, v) })
}

func allMention(group []source, v *term.Term) bool {
	return !slices.ContainsFunc(group, func(src source) bool { return !src.pattern.Contains(v) })
}

func (w *World) limitsOf(f term.Fragment, negated bool) (l limits) {
	if !negated && (f.Form == term.Equals || f.Form == term.Matches) {
		for _, sides := range [][2]*term.Term{{f.Left, f.Right}, {f.Right, f.Left}} {
			if !sides[0].IsGround() {
				l.sources = append(l.sources, []source{w.valueSource(sides[0], sides[1], single)})
			}
		}
	}
	if f.Form == term.Equals {
		l.sources = append(l.sources, w.membershipSources(f, negated)...)
		l.comparisons = w.comparisonsOf(f, negated)
	}
	return l
}

// membershipSources finds the tests of membership without which a literal fails: each alone, or else all together.
func (w *World) membershipSources(f term.Fragment, negated bool) (groups [][]source) {
	var absent term.Subst // from each test to its value where nothing fits
	var all []source
	visit := func(t *term.Term) bool {
		if sources, value := w.membership(t); sources != nil && absent.Lookup(t) == nil {
			absent = absent.Bind(t, value)
			all = append(all, sources[0]...)
			if w.failsWith(f, negated, absent[len(absent)-1:]) {
				groups = append(groups, sources...)
			}
		}
		return false
	}
	f.Left.Any(visit)
	f.Right.Any(visit)
	if groups == nil && len(absent) > 1 && w.failsWith(f, negated, absent) {
		return [][]source{all}
	}
	return groups
}

// failsWith reports whether a literal is false once some of its subterms have the given values, whatever
// the others come to. Those others become unknown Bools, so only the laws of the connectives apply.
func (w *World) failsWith(f term.Fragment, negated bool, values term.Subst) bool {
	var replace, abstract func(t *term.Term) *term.Term
	replace = func(t *term.Term) *term.Term {
		if value := values.Lookup(t); value != nil {
			return value
		}
		return t.MapOperands(replace)
	}
	unknowns := 0
	abstract = func(t *term.Term) *term.Term {
		connectives := []term.Special{term.Not, term.And, term.Or, term.Xor, term.Implies}
		switch {
		case t.IsGround():
			return t
		case slices.ContainsFunc(connectives, t.Is) && w.isUnchanged(t.Symbol()):
			return t.MapOperands(abstract)
		}
		unknowns++
		return term.Var(fmt.Sprint("unknown ", unknowns), t.Sort())
	}
	limits := w.Reducer.Limits
	defer func() { w.Reducer.Limits = limits }()
	w.Reducer.Limits.Rewrites = 10_000 // no context ends this evaluation
	left, leftErr := w.Reducer.Reduce(context.Background(), abstract(replace(f.Left)))
	right, rightErr := w.Reducer.Reduce(context.Background(), abstract(replace(f.Right)))
	return leftErr == nil && rightErr == nil && w.isDecided(left) && w.isDecided(right) &&
		term.Equal(left, right) == negated
}

func (w *World) isDecided(t *term.Term) bool { return t.IsGround() && w.IsConstructed(t) }

// membership returns the groups of sources for a test of membership, and its value where they find nothing.
func (w *World) membership(t *term.Term) (groups [][]source, absent *term.Term) {
	f := t.Symbol()
	if t.IsGround() || f == nil || w.Module.Special(term.False) == nil {
		return nil, nil
	}
	args, no := t.Args(), w.Module.Bool(false)
	isLibrary := func(origin string, names ...string) bool {
		return f.Decls[0].Predefined && f.Decls[0].Origin == origin && slices.Contains(names, f.Name) &&
			w.isUnchanged(f)
	}
	switch {
	case t.Is(term.Count):
		return [][]source{{w.valueSource(args[0], args[1], builtin.Elements)}}, w.Module.Int(0)
	case t.Is(term.Has):
		return [][]source{{w.valueSource(args[0], args[1], builtin.Elements)}}, no
	case isLibrary("LIST", "occurs"):
		return [][]source{{w.sorted(t, w.valueSource(args[0], args[1], builtin.Elements))}}, no
	case isLibrary("SET", "_subset_", "_psubset_"):
		return [][]source{{w.sorted(t, w.valueSource(args[0], args[1], w.subsets))}}, no
	}
	return w.lookUp(t), no
}

func single(t *term.Term) []*term.Term { return []*term.Term{t} }

// subsets returns those of a set, or nil if they are many.
func (w *World) subsets(set *term.Term) []*term.Term {
	elements := builtin.Elements(set)
	for _, union := range w.Module.Symbols {
		if union.Range != set.Kind() || !union.Comm || union.Identity == nil || union.Decls[0].Origin != "SET" {
			continue
		}
		if len(elements) >= bits.Len(MaxChoices) {
			return nil
		}
		subsets := []*term.Term{union.Identity}
		for _, element := range elements {
			for _, smaller := range subsets {
				subsets = append(subsets, term.App(union, smaller, element))
			}
		}
		return subsets
	}
	return nil
}

// valueSource finds a pattern among some parts of a term's value.
func (w *World) valueSource(pattern, whole *term.Term, parts func(*term.Term) []*term.Term) source {
	needs := whole.AppendVars(nil)
	return w.newSource(pattern, func(e *evaluation, s term.Subst, yield func(*term.Term)) bool {
		if !Binds(s, needs) {
			return false
		}
		value := e.reduce(whole, s)
		if value == nil {
			return false
		}
		found := parts(value)
		for _, part := range found {
			yield(part)
		}
		return found != nil || builtin.Elements(value) == nil
	})
}

// sorted makes a source wait until a call has arguments of the sorts that it declares. On others it may be stuck.
func (*World) sorted(call *term.Term, src source) source {
	each := src.each
	src.each = func(e *evaluation, s term.Subst, yield func(*term.Term)) bool {
		args := slices.Clone(call.Args())
		for i, arg := range args {
			if Binds(s, arg.AppendVars(nil)) {
				args[i] = e.reduce(arg, s)
			} else if arg.Any(func(t *term.Term) bool { return !t.IsVar() && !e.Builds(t.Symbol()) }) {
				return false
			}
			if args[i] == nil {
				return false
			}
		}
		return !term.App(call.Symbol(), args...).Sort().IsKind() && each(e, s, yield)
	}
	return src
}

// lookUp returns the sources of a function that is false unless one of its equations matches, as with
// `eq sent(M, M MS) = true .` and `eq sent(M, MS) = false [owise] .` There is a group for each argument.
func (w *World) lookUp(call *term.Term) (groups [][]source) {
	f := call.Symbol()
	equations := w.Module.EquationsOf(f)
	i := slices.IndexFunc(equations, func(eq *term.Statement) bool {
		general := f.IsFree() && len(eq.Left.AppendVars(nil)) == f.Arity() &&
			slices.EqualFunc(eq.Left.Args(), f.Decls[0].Args,
				func(v *term.Term, sort *term.Sort) bool { return v.IsVar() && sort.Leq(v.Sort()) })
		return eq.Owise && eq.Cond == nil && eq.Right.Is(term.False) && general
	})
	if i < 0 || len(f.Decls) > 1 || f.Strat != nil || len(equations) == 1 {
		return nil
	}
	for place, arg := range call.Args() {
		var group []source
		for j, eq := range equations {
			if j != i && !arg.IsGround() {
				group = append(group, w.sorted(call, w.equationSource(call, place, eq)))
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// equationSource finds what one argument of a call must be for an equation to match, given the others that have
// values.
func (w *World) equationSource(call *term.Term, place int, eq *term.Statement) source {
	var apart term.Subst
	for _, v := range eq.Left.AppendVars(nil) {
		apart = apart.Bind(v, term.Var("own "+v.Name(), v.Sort()))
	}
	patterns := apart.Apply(eq.Left).Args()
	needs := patterns[place].AppendVars(nil)
	return w.newSource(call.Args()[place], func(e *evaluation, s term.Subst, yield func(*term.Term)) bool {
		var matches term.Condition
		var found []*term.Term
		for i, arg := range call.Args() {
			if i != place && Binds(s, arg.AppendVars(nil)) {
				matches = append(matches, term.Fragment{Form: term.Matches, Left: patterns[i], Right: arg})
				found = patterns[i].AppendVars(found)
			}
		}
		if slices.ContainsFunc(needs, func(v *term.Term) bool { return term.Index(found, v) < 0 }) {
			return false
		}
		e.fail(e.reducerAt(s).Solve(e.ctx, matches, s, func(match term.Subst) bool {
			yield(match.Apply(patterns[place]))
			return true
		}))
		return true
	})
}

func (w *World) newSource(t *term.Term, each func(*evaluation, term.Subst, func(*term.Term)) bool) source {
	holes := 0
	pattern := w.Outline(t, &holes)
	subject := term.Var("the subject", t.Kind().Top())
	return source{pattern, each, term.Condition{{Form: term.Matches, Left: pattern, Right: subject}}}
}

// Outline returns a pattern that matches the normal form of each instance of t. It has a new variable
// for each wildcard, and for each part that equations could change.
func (w *World) Outline(t *term.Term, holes *int) *term.Term {
	f := t.Symbol()
	switch {
	case t.IsVar() || t.IsLiteral():
		return t
	case w.Module.IsConstructor(f) && w.Module.EquationsOf(f) == nil &&
		(f.Special == "" || f.Special == term.Successor || f.Arity() == 0):
		return t.MapOperands(func(operand *term.Term) *term.Term { return w.Outline(operand, holes) })
	}
	*holes++
	return term.Var(fmt.Sprint("hole ", *holes), t.Kind().Top())
}

// fewest returns the variable with the shortest list of values that holds all that can meet the literals, or nil.
func (e *evaluation) fewest(
	vars []*term.Term, literals []*literal, s term.Subst,
) (best *term.Term, values []*term.Term) {
	for _, list := range []func(*term.Term, []*literal, term.Subst) []*term.Term{e.fromSources, e.fromSort} {
		for _, v := range vars {
			if listed := list(v, literals, s); listed != nil && (best == nil || len(listed) < len(values)) {
				best, values = v, listed
			}
			if best != nil && len(values) <= 1 {
				break
			}
		}
		if best != nil {
			break
		}
	}
	return best, values
}

// fromSources returns the values that a group of sources finds for v, or nil if there is no such group.
func (e *evaluation) fromSources(v *term.Term, literals []*literal, s term.Subst) []*term.Term {
	if e.helpersUseConstants && !Binds(s, e.constants) {
		return nil
	}
	for _, l := range literals {
		for _, group := range l.sources {
			if !allMention(group, v) {
				continue
			}
			if values := e.collect(v, group, s); values != nil {
				return values
			}
		}
	}
	return nil
}

func (e *evaluation) collect(v *term.Term, group []source, s term.Subst) []*term.Term {
	values := []*term.Term{}
	for _, src := range group {
		ready := src.each(e, s, func(subject *term.Term) {
			e.fail(e.Reducer.Solve(e.ctx, src.match, s.Bind(src.match[0].Right, subject), func(match term.Subst) bool {
				if value := match.Lookup(v); e.IsConstructed(value) {
					values = append(values, value)
				}
				return len(values) <= MaxChoices
			}))
		})
		if !ready || len(values) > MaxChoices {
			return nil
		}
	}
	slices.SortFunc(values, term.Compare)
	return slices.CompactFunc(values, term.Equal)
}

// fromSort returns all values of a small sort, or the integers between two bounds, or nil.
func (e *evaluation) fromSort(v *term.Term, literals []*literal, s term.Subst) []*term.Term {
	if e.isInteger(v.Sort()) {
		return e.between(v, literals, s)
	}
	values, err := e.Few(e.ctx, v.Sort())
	e.fail(err)
	return values
}
