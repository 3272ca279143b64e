package scene

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// maxUnifiers is how many ways to fail are still worth a list.
const maxUnifiers = 60

// Starts returns the ways in which an initial state could break an invariant, and whether they could be listed.
func Starts(ctx context.Context, system *model.System, claim *model.Claim) (scenes []*Scene, ok bool) {
	for _, init := range system.Inits {
		o := newOverlap(system, claim, &Scene{After: init.Term, Facts: holding(init.Cond)})
		found, ok := o.scenes(ctx, place{o.breach.After, whole})
		if !ok {
			return nil, false
		}
		scenes = append(scenes, found...)
	}
	return scenes, true
}

// Steps returns the ways in which a rule could lead to a state that breaks an invariant, and whether they could be
// listed. It unifies the rule's right side with the claim's pattern.
func Steps(
	ctx context.Context, system *model.System, claim *model.Claim, rule *term.Statement,
) (scenes []*Scene, ok bool) {
	if rule.Cond.Any(func(f term.Fragment) bool { return f.Form == term.Rewrites }) {
		return nil, false
	}
	o := newOverlap(system, claim, Step(system, rule))
	places := placesOf(o.breach.After, rule.Left.Kind())
	for _, place := range places {
		found, ok := o.scenes(ctx, place)
		if !ok {
			return nil, false
		}
		scenes = append(scenes, found...)
	}
	return scenes, places != nil
}

// extended adds the rest of the multiset or list that a step rewrites a part of, unless the step names that.
func (s *Scene) extended(m *term.Module) *Scene {
	for _, f := range m.Symbols {
		if !f.Assoc || f.Identity == nil || f.Range != s.Before.Kind() || !m.IsConstructor(f) {
			continue
		}
		sort := slices.MaxFunc(f.Decls, func(a, b term.Decl) int { return compareSorts(a.Result, b.Result) }).Result
		isRest := func(t *term.Term) bool { return t.IsVar() && sort.Leq(t.Sort()) }
		if !s.Before.HasSort(sort) || f.Comm && slices.ContainsFunc(s.Before.Elements(f), isRest) {
			continue
		}
		taken := namesOf(s.allVars())
		front, rest := f.Identity, taken.fresh("REST", sort)
		if !f.Comm {
			front = taken.fresh("FRONT", sort)
		}
		return &Scene{Before: term.App(f, front, s.Before, rest), After: term.App(f, front, s.After, rest), Facts: s.Facts}
	}
	return s
}

func compareSorts(a, b *term.Sort) int {
	if a.Leq(b) {
		return -1
	}
	return 1
}

// A place is a part of a pattern, with the way to put another term there.
type place struct {
	part *term.Term
	fill func(*term.Term) *term.Term
}

func whole(t *term.Term) *term.Term { return t }

// placesOf returns the outermost parts of a pattern that have a kind. It does not look into collections, where a rule
// might also rewrite an element that the pattern does not name.
func placesOf(pattern *term.Term, kind *term.Kind) (places []place) {
	if pattern.Kind() == kind {
		return []place{{pattern, whole}}
	}
	if pattern.IsVar() || !pattern.Symbol().IsFree() {
		return nil
	}
	for i, arg := range pattern.Args() {
		for _, inner := range placesOf(arg, kind) {
			places = append(places, place{inner.part, func(t *term.Term) *term.Term {
				args := slices.Clone(pattern.Args())
				args[i] = inner.fill(t)
				return term.App(pattern.Symbol(), args...)
			}})
		}
	}
	return places
}

// An overlap is a step and the breach of a claim, with their variables renamed apart.
type overlap struct {
	module       *term.Module
	step, breach *Scene
	origins      term.Subst // from the user's variables
	fresh        unify.Names
	calls        term.Subst // a variable for each call in the state after
}

func newOverlap(system *model.System, claim *model.Claim, step *Scene) *overlap {
	o := &overlap{module: system.Module}
	own, claimed := apart(step.allVars(), &o.fresh), apart(Of(claim).allVars(), &o.fresh)
	o.step, o.breach, o.origins = step.mapped(own.Apply), Of(claim).mapped(claimed.Apply), slices.Concat(own, claimed)
	return o
}

// abstract puts variables in place of calls, whose results may match anything.
func (o *overlap) abstract(t *term.Term) *term.Term {
	switch {
	case t.IsVar() || t.IsLiteral():
		return t
	case o.module.IsConstructor(t.Symbol()) && !t.Symbol().Fixed:
		return t.MapOperands(o.abstract)
	}
	v := o.fresh.Fresh(t.Sort())
	o.calls = o.calls.Bind(v, t)
	return v
}

func (o *overlap) scenes(ctx context.Context, at place) (scenes []*Scene, ok bool) {
	o.calls = nil
	unifiers, complete := unify.Unify(ctx, o.abstract(o.step.After), at.part, &o.fresh)
	if !complete || len(unifiers) > maxUnifiers {
		return nil, false
	}
	both := &Scene{After: at.fill(o.step.After), Facts: slices.Concat(o.step.Facts, o.breach.Facts)}
	if o.step.Before != nil {
		both.Before = at.fill(o.step.Before)
	}
	for _, unifier := range unifiers {
		s := o.instance(both, unifier)
		if !slices.ContainsFunc(scenes, func(other *Scene) bool { return other.covers(s) }) {
			scenes = append(slices.DeleteFunc(scenes, s.covers), s)
		}
	}
	return scenes, true
}

// instance applies a unifier to a scene, and says what that asks of each call.
func (o *overlap) instance(general *Scene, unifier term.Subst) *Scene {
	s := general.mapped(unifier.Apply)
	var results term.Subst
	for _, call := range o.calls {
		result, value := unifier.Apply(call.Var), unifier.Apply(call.Value)
		isInState := s.After.Contains(result) || s.Before != nil && s.Before.Contains(result)
		if result.IsVar() && !isInState && results.Lookup(result) == nil {
			results = results.Bind(result, value)
		} else {
			s.Facts = append(s.Facts, Fact{Cond: term.Condition{{Form: term.Equals, Left: value, Right: result}}})
		}
	}
	origins := slices.Clone(o.origins)
	for i := range origins {
		origins[i].Value = unifier.Apply(origins[i].Value)
	}
	return s.mapped(results.Apply).named(origins)
}

// covers reports whether another scene is an instance of s, as it is where two processes have changed places.
func (s *Scene) covers(other *Scene) bool {
	general := s.mapped(apart(s.allVars(), &unify.Names{}).Apply)
	has := func(f Fact) bool { return slices.ContainsFunc(other.Facts, f.isLike) }
	lacks := func(f Fact) bool { return !has(f) }
	differs := func(values term.Subst) bool { return slices.ContainsFunc(general.mapped(values.Apply).Facts, lacks) }
	return !match.Compile(general.After).Each(other.After, nil, func(values term.Subst) bool {
		if general.Before == nil {
			return differs(values)
		}
		return match.Compile(general.Before).Each(other.Before, values, differs)
	})
}

// isLike reports whether two facts are the same, but for the order of the sides of an equality.
func (f Fact) isLike(g Fact) bool {
	if f.Denied != g.Denied || len(f.Cond) != 1 || len(g.Cond) != 1 {
		return f.Denied == g.Denied && f.Cond.Equal(g.Cond)
	}
	turned := f.Cond[0]
	switch {
	case turned.IsAssertion() && (turned.Left.Is(term.Equality) || turned.Left.Is(term.Unequal)):
		turned.Left = term.App(turned.Left.Symbol(), turned.Left.Arg(1), turned.Left.Arg(0))
	case turned.Form == term.Equals:
		turned.Left, turned.Right = turned.Right, turned.Left
	}
	return f.Cond.Equal(g.Cond) || g.Cond.Equal(term.Condition{turned})
}
