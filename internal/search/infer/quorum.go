package infer

import (
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A quorum asks whether a set that a rule wants to be large could yet become so: whether those who are in it, and those
// who can still join it, are enough. Paxos is safe because no other value can be chosen in a lower ballot.
type quorum struct {
	flow      *generate.Flow
	set       *term.Term // the variable for the set
	member    *term.Term // and for one of its elements
	class     *generate.Class
	join      *term.Symbol
	eligible  *ground.Query
	threshold *ground.Query
}

func (q *quorum) evaluate(vs *values, f *function, s term.Subst) value {
	var candidates, eligible []*term.Term
	for _, p := range f.params {
		if given := s.Lookup(p.variable); !given.IsVar() && given.Len() > 0 {
			candidates = q.flow.Atoms(given, p.class, q.class, candidates)
		}
	}
	for _, candidate := range candidates {
		if !candidate.HasSort(q.member.Sort()) {
			continue
		}
		if holds, _, _ := q.eligible.Truth(vs.ctx, nil, slices.Clip(s).Bind(q.member, candidate)); holds == ground.True {
			eligible = append(eligible, candidate)
		}
	}
	set := term.App(q.join, append(eligible, q.join.Identity, q.join.Identity)...)
	holds, _, _ := q.threshold.Truth(vs.ctx, nil, slices.Clip(s).Bind(q.set, set))
	return vs.of(vs.world.Module.Bool(holds == ground.True))
}

// A potential is a quorum under construction.
type potential struct {
	*vocabulary
	member  *term.Term
	params  []param
	cases   []term.Condition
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
	q := &quorum{flow: v.flow, set: term.Var("#Q", join.Decls[0].Result), class: v.flow.Result(join), join: join}
	threshold := v.forSomeConstant(rule, term.Condition{guard}.Map(func(t *term.Term) *term.Term { return replace(t, set, q.set) }))
	others := threshold.Free([]*term.Term{q.set})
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
	if len(p.cases) < 2 || len(p.params) > maxParams {
		return
	}
	var known []*term.Term
	for _, param := range p.params {
		known = append(known, param.variable)
	}
	eligible := term.Condition{{Form: term.Disjunction, Parts: p.cases}}
	q.member, q.eligible = p.member, v.world.NewQuery(nil, eligible, append(slices.Clip(known), p.member))
	q.threshold = v.world.NewQuery(nil, threshold, append(slices.Clip(known), q.set))
	all := term.Fragment{Form: term.Implication, Parts: []term.Condition{{v.has(p.member, q.set)}, eligible}}
	each := term.Fragment{Form: term.Forall, Terms: []*term.Term{p.member}, Parts: []term.Condition{{all}}}
	cond := term.Condition{{Form: term.Exists, Terms: []*term.Term{q.set}, Parts: []term.Condition{append(slices.Clip(threshold), each)}}}
	if !slices.ContainsFunc(v.functions, func(f *function) bool { return f.cond.Equal(cond) }) {
		v.functions = append(v.functions, &function{params: p.params, cond: cond, quorum: q, cost: costOfQuorum})
	}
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

// elementsOf returns the outermost elements with arguments of the multisets in a term.
func (v *vocabulary) elementsOf(t *term.Term) (elements []*term.Term) {
	if t.IsVar() || t.IsLiteral() || !v.module.IsConstructor(t.Symbol()) {
		return nil
	}
	if join := v.joinOf(t.Kind().Top()); join != nil && !t.Symbol().Assoc && t.Len() > 0 {
		return []*term.Term{t}
	}
	for _, arg := range t.Args() {
		elements = append(elements, v.elementsOf(arg)...)
	}
	return elements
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
			p.follow(term.App(element.Symbol(), args...), term.Condition{p.has(p.member, args[at])}, at)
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

// elementsIn returns those of the arguments of a call.
func (v *vocabulary) elementsIn(call *term.Term) (elements []*term.Term) {
	for _, arg := range call.Args() {
		elements = append(elements, v.elementsOf(arg)...)
	}
	return elements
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
	p.cases = append(p.cases, p.exists(element, p.params[at].variable, cond))
	for _, rule := range p.world.Rules {
		for _, made := range p.elementsOf(rule.Right) {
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
