package infer

import (
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/search/generate"
	"reprove/rewrite/builtin"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A quorum asks whether a set that a rule wants to be large could yet become so: whether those who are in it, and those
// who can still join it, are enough. Paxos is safe because no other value can be chosen in a lower ballot.
type quorum struct {
	ways      []*way
	member    *term.Term // the variable for one of its elements
	class     *generate.Class
	join      *term.Symbol
	threshold *function  // of the set, and then of some parameters
	round     *term.Term // the parameter that decides who can still join, or nil
	holder    *term.Term // the element that has the set as a field, or nil

	// These have the member as one more parameter. One who has voted needs no further step of its own.
	eligible, voted *function
}

// A way is an element by which a member is in a set, or can come to be.
type way struct {
	element    *term.Term
	collection *term.Term // the parameter that has it
	cond       term.Condition

	pattern *match.Pattern
	test    *function // the condition, of its own variables
	members *function // gives the set of those who have this way
}

// gather returns the set of the members who have a way, where s gives values to the parameters.
func (q *quorum) gather(vs *values, w *way, s term.Subst) value {
	members := []*term.Term{q.join.Identity, q.join.Identity}
	for _, element := range builtin.Elements(s.Lookup(w.collection)) {
		if element.Symbol() != w.element.Symbol() {
			continue
		}
		w.pattern.Each(element, s, func(found term.Subst) bool {
			candidates := []*term.Term{found.Lookup(q.member)}
			if candidates[0] == nil {
				candidates = vs.flow.Atoms(element, vs.flow.Result(element.Symbol()), q.class, nil)
			}
			for _, candidate := range candidates {
				if candidate.HasSort(q.member.Sort()) && vs.meets(w.test, slices.Clip(found).Bind(q.member, candidate)) {
					members = append(members, candidate)
				}
			}
			return true
		})
	}
	return vs.of(term.App(q.join, members...))
}

// membersBy returns those who have one of some ways.
func (q *quorum) membersBy(vs *values, ways []*way, s term.Subst) (members []*term.Term) {
	for _, w := range ways {
		for _, member := range vs.term(vs.applyTo(w.members, s)).Elements(q.join) {
			if term.Index(members, member) < 0 {
				members = append(members, member)
			}
		}
	}
	return members
}

func (q *quorum) isPossible(vs *values, s term.Subst) bool {
	set := term.App(q.join, append(q.membersBy(vs, q.ways, s), q.join.Identity, q.join.Identity)...)
	return vs.meets(q.threshold, slices.Clip(s).Bind(q.threshold.params[0].variable, set))
}

// A potential is a quorum under construction.
type potential struct {
	*vocabulary
	member  *term.Term
	params  []param
	ways    []*way
	holder  *term.Term
	visited []*term.Symbol
	locals  int
}

// addQuorums adds a quorum for each set that the condition of a rule compares with the rest of the state.
func (v *vocabulary) addQuorums(rule *term.Statement) {
	for _, f := range v.world.Conjuncts(rule.Cond) {
		if f.Form != term.Equals {
			continue
		}
		f.Left.Any(func(t *term.Term) bool {
			join := v.joinOf(t.Sort())
			isSet := join != nil && join.Comm && join.Identity != nil && v.module.EquationsOf(join) != nil
			if isSet && !t.IsGround() && v.canTally(term.Has, t.Sort()) {
				v.addQuorum(rule, f, t, join)
			}
			return false
		})
	}
}

func (v *vocabulary) addQuorum(rule *term.Statement, guard term.Fragment, set *term.Term, join *term.Symbol) {
	p := &potential{vocabulary: v}
	q, whole := &quorum{class: v.flow.Result(join), join: join}, term.Var("#Q", join.Decls[0].Result)
	threshold := v.forSomeConstant(rule, term.Condition{guard}.Map(func(t *term.Term) *term.Term { return replace(t, set, whole) }))
	others := threshold.Free([]*term.Term{whole})
	isElement := func(x *term.Term) bool { return v.flow.Variable(rule, x) == q.class && v.joinOf(x.Sort()) == nil }
	isInElement := func(x *term.Term) bool {
		return slices.ContainsFunc(v.elementsOf(rule.Left), func(e *term.Term) bool { return e.Contains(x) })
	}
	if len(others) == 0 || slices.ContainsFunc(others, isInElement) || slices.ContainsFunc(others, isElement) && guard.Left.Len() == 2 && guard.Left.Symbol().Special == "" {
		return
	}
	if set.IsVar() {
		p.fromField(rule, set)
	} else {
		p.fromFunction(set.Symbol(), q.class)
	}
	p.params = append(p.params, v.paramsOf(rule, others)...)
	if len(p.ways) < 2 || len(p.params) > maxParams || !p.finish(q) {
		return
	}
	q.threshold = v.newTest(threshold, append([]*term.Term{whole}, others...))
	q.eligible, q.voted = p.hasWay(q, q.ways), p.hasWay(q, q.ways[:len(q.ways)-1])
	all := term.Fragment{Form: term.Implication, Parts: []term.Condition{{v.has(p.member, whole)}, q.eligible.cond}}
	each := term.Fragment{Form: term.Forall, Terms: []*term.Term{p.member}, Parts: []term.Condition{{all}}}
	cond := term.Condition{{Form: term.Exists, Terms: []*term.Term{whole}, Parts: []term.Condition{append(slices.Clip(threshold), each)}}}
	if !slices.ContainsFunc(v.functions, func(f *function) bool { return f.cond.Equal(cond) }) {
		compute := func(s term.Subst) value { return v.values.truthValue(q.isPossible(v.values, s)) }
		v.functions = append(v.functions, &function{params: p.params, cond: cond, quorum: q, compute: compute, cost: costOfQuorum})
	}
}

// hasWay returns the test that a member has one of some ways.
func (p *potential) hasWay(q *quorum, ways []*way) *function {
	var cases []term.Condition
	for _, w := range ways {
		cases = append(cases, p.exists(w.element, w.collection, w.cond))
	}
	f := &function{params: append(slices.Clip(p.params), param{variable: p.member, class: q.class}), cond: cases[0], quorum: q}
	if len(cases) > 1 {
		f.cond = term.Condition{{Form: term.Disjunction, Parts: cases}}
	}
	f.compute = func(s term.Subst) value {
		return p.values.truthValue(term.Index(q.membersBy(p.values, ways, s), s.Lookup(q.member)) >= 0)
	}
	return f
}

// newTest returns a condition as a function of some variables, which belong to no class.
func (v *vocabulary) newTest(cond term.Condition, vars []*term.Term) *function {
	f := &function{cond: cond, query: v.world.NewQuery(nil, cond, vars)}
	for _, x := range vars {
		f.params = append(f.params, param{variable: x})
	}
	return f
}

// finish gives a quorum its ways, and reports whether they are simple enough.
func (p *potential) finish(q *quorum) bool {
	q.member, q.holder, q.ways = p.member, p.holder, p.ways
	last := len(q.ways) - 1
	for _, known := range p.params {
		if term.Index(q.ways[last].cond.Free(nil), known.variable) >= 0 && known.class.Ordered && q.round == nil {
			q.round = known.variable
		}
	}
	for i, w := range q.ways {
		// A vote on its way may not say what it is for. The element that waits for it does.
		isLost := func(x *term.Term) bool { return p.isShared(x) && !w.element.Contains(x) }
		if p.holder != nil && 0 < i && i < last && slices.ContainsFunc(p.holder.AppendVars(nil), isLost) {
			w.cond = append(w.cond, p.exists(p.holder, q.ways[0].collection, nil)...)
		}
		if w.pattern, w.test = match.Compile(w.element), p.newTest(w.cond, w.cond.Free(nil)); len(w.test.params) > maxParams {
			return false
		}
		isUnused := func(known param) bool {
			return known.variable != w.collection && !w.element.Contains(known.variable) && term.Index(w.cond.Free(nil), known.variable) < 0
		}
		w.members = &function{params: slices.DeleteFunc(slices.Clone(p.params), isUnused)}
		w.members.compute = func(s term.Subst) value { return q.gather(p.values, w, s) }
	}
	return true
}

func replace(t, from, to *term.Term) *term.Term {
	if term.Equal(t, from) {
		return to
	}
	if t.IsVar() || t.IsGround() {
		return t
	}
	return t.MapOperands(func(arg *term.Term) *term.Term { return replace(arg, from, to) })
}

func (p *potential) fresh(sort *term.Sort) *term.Term {
	p.locals++
	return term.Var(fmt.Sprint("#", p.locals), sort)
}

// fromField starts from the element that has the set as a field. Its other fields say which set is meant.
func (p *potential) fromField(rule *term.Statement, set *term.Term) {
	for _, element := range p.elementsOf(rule.Left) {
		at := term.Index(element.Args(), set)
		if at < 0 {
			continue
		}
		sorts := p.constructors(set.Sort())
		args := slices.Clone(element.Args())
		for i, arg := range args {
			if args[i] = p.fresh(arg.Sort()); arg.IsVar() && p.hasAtoms(arg.Sort()) && p.joinOf(arg.Sort()) == nil {
				p.params = append(p.params, param{variable: args[i], class: p.flow.Argument(element.Symbol(), i)})
			}
		}
		for _, sort := range slices.Backward(set.Kind().Sorts[1:]) {
			if sort.Leq(set.Sort()) && p.joinOf(sort) == nil && p.hasAtoms(sort) && p.isField[sort] && len(sorts) > 0 {
				p.member = term.Var("#A", sort)
			}
		}
		if p.member != nil {
			p.holder = term.App(element.Symbol(), args...)
			p.follow(p.holder, term.Condition{p.has(p.member, args[at])}, at)
		}
	}
}

// fromFunction starts from the elements that a function gathers the set from.
func (p *potential) fromFunction(op *term.Symbol, class *generate.Class) {
	equations := p.module.EquationsOf(op)
	at := slices.IndexFunc(equations, func(eq *term.Statement) bool { return p.elementsIn(eq.Left) != nil })
	if at < 0 {
		return
	}
	eq := equations[at]
	element := p.elementsIn(eq.Left)[0]
	var s term.Subst
	for _, x := range element.AppendVars(nil) {
		switch at := term.Index(eq.Left.Args(), x); {
		case at >= 0:
			s = s.Bind(x, p.fresh(x.Sort()))
			p.params = append(p.params, param{variable: s.Lookup(x), class: p.flow.Argument(op, at)})
		case p.flow.Variable(eq, x) == class && eq.Right.Contains(x) && p.member == nil:
			p.member = term.Var("#A", x.Sort())
			s = s.Bind(x, p.member)
		default:
			s = s.Bind(x, p.fresh(x.Sort()))
		}
	}
	if p.member != nil && len(eq.Cond) == 0 {
		p.follow(s.Apply(element), nil, -1)
	}
}

// follow adds the case that the state has an element, and those from which a rule can make one.
// Where the member is in a set of that element, field says which.
func (p *potential) follow(element *term.Term, cond term.Condition, field int) {
	op := element.Symbol()
	join := p.joinOf(element.Kind().Top())
	if slices.Contains(p.visited, op) || !p.canTally(term.Has, element.Sort()) {
		return
	}
	p.visited = append(p.visited, op)
	at := slices.IndexFunc(p.params, func(known param) bool { return known.variable.Name() == "#"+join.Range.String() })
	if at < 0 {
		at, p.params = len(p.params), append(p.params, param{variable: term.Var("#"+join.Range.String(), join.Decls[0].Result), class: p.flow.Result(join)})
	}
	p.ways = append(p.ways, &way{element: element, collection: p.params[at].variable, cond: cond})
	for _, rule := range p.world.Rules {
		for _, made := range p.elementsMadeIn(rule.Right) {
			if made.Symbol() == op && term.Index(p.elementsOf(rule.Left), made) < 0 {
				p.followRule(rule, made, element, field)
			}
		}
	}
}

func (p *potential) isShared(x *term.Term) bool {
	return x == p.member || slices.ContainsFunc(p.params, func(known param) bool { return known.variable == x })
}

// exists says that a collection has an instance of an element that meets a condition.
func (p *potential) exists(element, collection *term.Term, cond term.Condition) term.Condition {
	var locals []*term.Term
	var holes term.Subst
	for _, x := range element.AppendVars(nil) {
		switch {
		case p.isShared(x):
		case term.Index(cond.AppendVars(nil), x) >= 0:
			locals = append(locals, x)
		default:
			holes = holes.Bind(x, p.wildcard(x.Kind()))
		}
	}
	return quantified(locals, append(term.Condition{p.has(holes.Apply(element), collection)}, cond...))
}

// followRule goes on to the element of the member that a rule needs in order to make another.
func (p *potential) followRule(rule *term.Statement, made, wanted *term.Term, field int) {
	var s term.Subst
	var member *term.Term
	for i, arg := range made.Args() {
		switch {
		case i == field:
			for _, x := range arg.AppendVars(nil) {
				if p.joinOf(x.Sort()) == nil {
					member, s = x, s.Bind(x, p.member)
				}
			}
		case arg.IsVar() && p.isShared(wanted.Arg(i)) && s.Lookup(arg) == nil:
			if s = s.Bind(arg, wanted.Arg(i)); wanted.Arg(i) == p.member {
				member = arg
			}
		}
	}
	sources := p.elementsOf(rule.Left)
	at := slices.IndexFunc(sources, func(e *term.Term) bool { return member != nil && e.Contains(member) && e.Symbol() != made.Symbol() })
	if at < 0 {
		return
	}
	for _, x := range sources[at].AppendVars(nil) {
		if s.Lookup(x) == nil {
			s = s.Bind(x, p.fresh(x.Sort()))
		}
	}
	var cond term.Condition
	for _, f := range p.world.Conjuncts(rule.Cond) {
		if part := (term.Condition{f}); f.Form == term.Equals && ground.Binds(s, part.AppendVars(nil)) {
			cond = append(cond, part.Map(s.Apply)...)
		}
	}
	p.follow(s.Apply(sources[at]), cond, -1)
}
