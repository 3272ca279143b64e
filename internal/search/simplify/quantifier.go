package simplify

import (
	"slices"

	"reprove/checker"
)

// An existential is an existential formula that has been opened.
type existential struct {
	*Simplifier
	vars []*term
	body *term
}

// exists takes one step toward a formula whose variables are those that no equality determines, and whose patterns
// have become memberships in collections. Those are what the solver finds instances by.
func (s *Simplifier) exists(t *term) *fact {
	defer s.Release(s.Mark())
	e := existential{Simplifier: s, vars: s.Fresh(t.Arg(0).Binds()...)}
	e.body = s.Open(t.Arg(0), e.vars...)
	if !e.body.IsOnly(checker.Booleans) || s.Exists(e.vars, e.body) != t {
		return s.By(checker.Unnest, s.Tuple(), t, s.Int(0), s.Tuple(e.vars...))
	}
	for _, step := range []func() *fact{
		e.narrow, e.inline, e.simplifyBody, e.share, e.decompose, e.eliminate, e.unnest, e.purify, e.useContext, e.nest, e.distribute,
	} {
		if proof := changing(step()); proof != nil {
			return proof
		}
	}
	return nil
}

func (e existential) by(rule *checker.Rule, more ...*term) *fact {
	return e.By(rule, append([]*term{e.Tuple(e.vars...), e.body}, more...)...)
}

func (e existential) bind(proof *fact) *fact {
	if changing(proof) == nil {
		return nil
	}
	return e.Derive(checker.Bind, []*term{e.Tuple(e.vars...)}, proof)
}

func (e existential) simplifyBody() *fact { return e.bind(e.Simplify(e.body)) }

// maxContextWeight keeps a formula with many shared parts from being copied for each context.
const maxContextWeight = 3000

func (e existential) useContext() *fact {
	if e.body.Form() != checker.And || e.Extent(e.body) > maxContextWeight {
		return nil
	}
	return e.bind(e.By(checker.InContext, e.body))
}

func (e existential) narrow() *fact {
	narrowed := slices.Clone(e.vars)
	for i, v := range e.vars {
		if v.Type().Value {
			continue
		}
		if typ, ok := e.NarrowType(v, e.body.Conjuncts()); ok {
			narrowed[i] = e.Var(int(v.Head().N), typ)
		}
	}
	if slices.Equal(narrowed, e.vars) {
		return nil
	}
	return e.by(checker.Narrow, e.Tuple(narrowed...))
}

func (e existential) isBound(t *term) bool {
	return t.Form() == checker.Variable && slices.Contains(e.vars, t)
}

func isResult(t *term) bool { return t.Form() == checker.Variable && t.Head().N == ResultVar }

// exposes reports whether matching a pattern would give a value to a variable that the subject does not need.
func (e existential) exposes(pattern, subject *term) bool {
	switch pattern.Form() {
	case checker.Variable:
		return e.isBound(pattern) && !subject.Mentions(pattern)
	case checker.Construct, checker.Sum:
		return slices.ContainsFunc(pattern.Args(), func(arg *term) bool { return e.exposes(arg, subject) })
	}
	return false
}

// isAnchored reports whether a variable is part of an element that some collection is said to have.
func (e existential) isAnchored(v *term) bool {
	return slices.ContainsFunc(e.body.Conjuncts(), func(c *term) bool {
		return c.Form() == checker.Has && isPart(v, c.Arg(0))
	})
}

func isPart(part, pattern *term) bool {
	return part == pattern ||
		pattern.IsRigid() && slices.ContainsFunc(pattern.Args(), func(arg *term) bool { return isPart(part, arg) })
}

// decompose takes apart the equalities that match a pattern against a term.
func (e existential) decompose() *fact { return e.bind(e.decomposeIn(e.body)) }

func (e existential) decomposeIn(t *term) *fact {
	if t.Form() == checker.And {
		var changes []*fact
		for _, conjunct := range t.Args() {
			if proof := e.decomposeIn(conjunct); proof != nil {
				changes = append(changes, proof)
			}
			if t == e.body && changes != nil {
				break // the variables that this match determines need no other
			}
		}
		return e.congruence(t, changes...)
	}
	if t.Form() != checker.Equal || isResult(t.Arg(0)) || isResult(t.Arg(1)) {
		return nil
	}
	for i := range 2 {
		if proof := changing(e.match(t.Arg(i), t.Arg(1-i))); proof != nil {
			proof = e.Then(proof, e.Simplify(After(t, proof)))
			return e.Then(proof, e.decomposeIn(After(t, proof)))
		}
	}
	return nil
}

// match restates the equality of a pattern and a subject as conditions on the parts of the subject.
func (e existential) match(pattern, subject *term) *fact {
	if !e.exposes(pattern, subject) || e.isBound(subject) && (JoinOf(pattern) == nil || !e.isAnchored(subject)) {
		return nil
	}
	if pattern.Form() == checker.Sum {
		return e.solve(pattern, subject)
	}
	if subject.Form() == checker.If && pattern.Form() == checker.Construct {
		equality := e.Equal(pattern, subject)
		return e.lift(equality, slices.Index(equality.Args(), subject))
	}
	f := JoinOf(pattern)
	if f == nil && pattern.IsRigid() && !subject.IsRigid() {
		at := slices.IndexFunc(e.Collections(), func(g *checker.Op) bool { return e.MayHead(subject.Type(), g) })
		if at < 0 || !subject.Type().Value {
			return e.By(checker.Invert, subject, pattern)
		}
		f = e.Collections()[at]
	}
	if f == nil || e.isBound(pattern) || !e.loose().exposes(pattern, subject) {
		return nil
	}
	parts, op := checker.Parts(f, pattern), e.Int(int(f.ID))
	isElement := func(part *term) bool { return e.IsElement(f, part) }
	if f.IsList() {
		hasLength := func(part *term) bool { return isElement(part) || !e.exposes(part, subject) }
		way := slices.IndexFunc([]*term{parts[0], parts[len(parts)-1]}, hasLength)
		if way < 0 {
			way = 2
		}
		return e.By(checker.Cut, op, pattern, e.Int(way), subject)
	}
	at := slices.IndexFunc(parts, isElement)
	if at < 0 {
		at = slices.IndexFunc(parts, func(part *term) bool { return !e.exposes(part, subject) })
	}
	if at < 0 {
		return nil // the solver does better with a whole that is its parts than with a difference
	}

	return e.By(checker.Split, op, pattern, e.Int(at), subject)
}

// solve restates an equality of numbers as the value of one variable.
func (e existential) solve(sum, other *term) *fact {
	if !other.IsOnly(checker.Rationals) {
		return nil
	}
	difference := e.LinearOf(e.Sub(sum, other))
	for _, m := range difference.Terms {
		v := m.Monomial
		if !e.isBound(v) || e.isAnchored(v) || m.Factor.Abs() != checker.Int(1) && v.IsOnly(checker.Integers) {
			continue
		}
		value := e.SumOf(e.LinearOf(v).Plus(checker.Int(-1).Div(m.Factor), difference))
		if !value.Mentions(v) {
			return e.By(checker.Rearrange, sum, other, v, value)
		}
	}
	return nil
}

// definition returns the value that a conjunct gives to a variable.
func (e existential) definition(c *term) (v, value *term) {
	if atom, positive := c.Atom(); e.isBound(atom) {
		return atom, e.Bool(positive)
	}
	if c.Form() != checker.Equal {
		return nil, nil
	}
	for i := range 2 {
		a, b := c.Arg(i), c.Arg(1-i)
		// Of two variables, the one with the wider type goes.
		narrower := e.isBound(b) && !e.Fits(b.Type(), a.Type()) && e.Fits(a.Type(), b.Type())
		if e.isBound(a) && !b.Mentions(a) && !isResult(b) && !narrower {
			return a, b
		}
	}
	return nil, nil
}

func (e existential) eliminate() *fact {
	values := slices.Clone(e.vars)
	var gone, used []*term
	for _, c := range e.body.Conjuncts() {
		v, value := e.definition(c)
		if v == nil || slices.Contains(gone, v) || value.Mentions(gone...) || e.Tuple(used...).Mentions(v) {
			continue
		}
		gone, used = append(gone, v), append(used, value)
		// A cast keeps what is built from the variable a value, but would hide the parts of a collection.
		if v.Type().Value && !e.mayBeCollection(v) {
			value = e.Cast(v.Type(), value)
		}
		values[slices.Index(e.vars, v)] = value
	}
	if gone == nil {
		return nil
	}
	return e.by(checker.Eliminate, e.Tuple(values...))
}

func (s *Simplifier) mayBeCollection(t *term) bool {
	return slices.ContainsFunc(s.Collections(), func(f *checker.Op) bool { return s.MayHead(t.Type(), f) })
}

func (e existential) unnest() *fact {
	for i, c := range e.body.Conjuncts() {
		if c.Form() == checker.Exists && c.Mentions(e.vars...) {
			return e.by(checker.Unnest, e.Int(i), e.Tuple(e.Fresh(c.Arg(0).Binds()...)...))
		}
	}
	return nil
}

// purify gives a variable to a collection inside an element, so that an element is matched by its constructors alone.
func (e existential) purify() *fact {
	for _, c := range e.body.Conjuncts() {
		if c.Form() != checker.Has {
			continue
		}
		inner := e.innerCollection(c.Arg(0))
		if inner == nil || !e.IsInhabited(inner.Type()) {
			continue
		}
		if _, proof := e.name(inner); proof != nil {
			return proof
		}
	}
	return nil
}

// name gives a new variable to a part of the body.
func (e existential) name(part *term) (existential, *fact) {
	v := e.Fresh(part.Type())[0]
	named := existential{e.Simplifier, append(slices.Clip(e.vars), v), nil}
	named.body = e.And(e.Replace(e.body, []*term{part}, []*term{v}), e.Equal(v, part))
	back := named.by(checker.Eliminate, e.Tuple(append(slices.Clip(e.vars), part)...))
	if _, to := back.Sides(); to != e.Exists(e.vars, e.body) {
		return e, nil
	}
	return named, e.Derive(checker.Symmetry, nil, back)
}

// share puts a term in place of the copies of a pattern that it equals, which matching would rebuild from its parts.
func (e existential) share() *fact {
	for _, c := range e.body.Conjuncts() {
		for i := 0; i < 2 && c.Form() == checker.Equal; i++ {
			pattern, subject := c.Arg(i), c.Arg(1-i)
			if !pattern.IsRigid() || !e.exposesLoose(pattern) || subject.Mentions(e.vars...) || isResult(subject) {
				continue
			}
			others := e.Replace(e.body, []*term{c}, []*term{e.True})
			if e.Replace(others, []*term{pattern}, []*term{subject}) == others || !e.IsInhabited(pattern.Type()) {
				continue
			}
			named, proof := e.name(pattern)
			if proof != nil && slices.Contains(named.body.Conjuncts(), e.Equal(named.vars[len(e.vars)], subject)) {
				return e.Then(proof, named.by(checker.Eliminate, e.Tuple(append(slices.Clip(e.vars), subject)...)))
			}
		}
	}
	return nil
}

func (e existential) innerCollection(pattern *term) *term {
	if !pattern.IsRigid() {
		return nil
	}
	for _, arg := range pattern.Args() {
		if JoinOf(arg) != nil && e.loose().exposesLoose(arg) {
			return arg
		}
		if inner := e.innerCollection(arg); inner != nil {
			return inner
		}
	}
	return nil
}

func (e existential) exposesLoose(pattern *term) bool { return e.exposes(pattern, e.True) }

// nest keeps apart the conjuncts that share no variable.
func (e existential) nest() *fact {
	conjuncts := e.body.Conjuncts()
	if slices.ContainsFunc(conjuncts, func(c *term) bool { return !c.Mentions(e.vars...) }) {
		return e.by(checker.Nest, e.Tuple(e.vars...))
	}
	linked := []*term{e.vars[0]}
	for grown := true; grown; {
		grown = false
		for _, c := range conjuncts {
			if !c.Mentions(linked...) {
				continue
			}
			for _, v := range e.vars {
				if !slices.Contains(linked, v) && c.Mentions(v) {
					linked, grown = append(linked, v), true
				}
			}
		}
	}
	if len(linked) == len(e.vars) {
		return nil
	}
	return e.by(checker.Nest, e.Tuple(linked...))
}

// maxCases bounds the cases that distribution may make of one formula.
const maxCases = 12

// distribute makes cases of a disjunction that says where a variable comes from, if nothing else does.
func (e existential) distribute() *fact {
	conjuncts := e.body.Conjuncts()
	best, cases := -1, 1
	for i, c := range conjuncts {
		atom, positive := c.Atom()
		if positive || atom.Form() != checker.And {
			continue
		}
		if len(conjuncts) == 1 || slices.ContainsFunc(atom.Args(), func(negated *term) bool { return e.binds(e.Not(negated)) }) {
			cases *= len(atom.Args())
			if best < 0 {
				best = i
			}
		}
	}
	if best < 0 || cases > maxCases && len(conjuncts) > 1 {
		return nil
	}
	return e.by(checker.Distribute, e.Int(best))
}

// binds reports whether a formula gives candidates to a variable that has none yet.
func (e existential) binds(t *term) bool {
	loose := e.loose()

	return slices.ContainsFunc(t.Conjuncts(), func(c *term) bool {
		switch atom, _ := c.Atom(); {
		case c.Form() == checker.Has:
			return loose.exposesLoose(c.Arg(0))
		case c.Form() == checker.Exists:
			return c.Mentions(loose.vars...)
		case c.Form() == checker.Equal:
			return loose.exposes(c.Arg(0), c.Arg(1)) || loose.exposes(c.Arg(1), c.Arg(0))
		case atom.Form() == checker.And:
			return slices.ContainsFunc(atom.Args(), func(negated *term) bool { return e.binds(e.Not(negated)) })
		}
		return false
	})
}

// loose returns the formula with just those variables that no membership gives candidates to.
func (e existential) loose() existential {
	return existential{e.Simplifier, slices.DeleteFunc(slices.Clone(e.vars), e.isAnchored), e.body}
}

// inline takes one step toward replacing a variable for any state by what a rule makes of another. That must come
// first, or else the rule's right side would be matched against the variable as if it were a pattern.
func (e existential) inline() *fact {
	at := slices.IndexFunc(e.vars, func(v *term) bool { return v.Type() == checker.Type{} })
	if at < 0 {
		return nil
	}
	state := e.vars[at]
	var defines func(*term) bool
	defines = func(t *term) bool {
		switch atom, positive := t.Atom(); {
		case t.Form() == checker.Exists:
			defer e.Release(e.Mark())
			return defines(e.Open(t.Arg(0), e.Fresh(t.Arg(0).Binds()...)...))
		case atom.Form() == checker.And && !positive:
			return slices.ContainsFunc(atom.Args(), func(negated *term) bool { return defines(e.Not(negated)) })
		case t.Form() == checker.And:
			return slices.ContainsFunc(t.Args(), defines)
		}
		return t.Form() == checker.Equal && slices.Contains(t.Args(), state)
	}
	for i, c := range e.body.Conjuncts() {
		switch {
		case (c.Form() == checker.Step || c.Form() == checker.Fires) && c.Arg(1) == state && c.Arg(0).Type() != checker.Type{}:
			if c == e.body {
				return e.bind(e.By(checker.Transitions, c))
			}
			return e.bind(e.congruence(e.body, e.By(checker.Transitions, c)))
		case !defines(c):
		case c.Form() == checker.Exists:
			return e.by(checker.Unnest, e.Int(i), e.Tuple(e.Fresh(c.Arg(0).Binds()...)...))
		case c.Form() == checker.Not:
			return e.by(checker.Distribute, e.Int(i))
		default:
			values := slices.Clone(e.vars)
			if values[at] = c.Arg(1 - slices.Index(c.Args(), state)); !values[at].Mentions(state) {
				return e.by(checker.Eliminate, e.Tuple(values...))
			}
		}
	}
	return nil
}

// Narrow gives the variables of the existential formulas within a disjunction or conjunction the types that their
// patterns imply. It leaves the patterns as they are.
func (s *Simplifier) Narrow(t *term) *fact {
	switch t.Form() {
	case checker.Exists:
		defer s.Release(s.Mark())
		e := existential{Simplifier: s, vars: s.Fresh(t.Arg(0).Binds()...)}
		if e.body = s.Open(t.Arg(0), e.vars...); s.Exists(e.vars, e.body) == t {
			if proof := changing(e.narrow()); proof != nil {
				return s.Then(proof, s.Narrow(After(t, proof)))
			}
		}
	case checker.And, checker.Not:
		var changes []*fact
		for _, part := range t.Args() {
			if proof := s.Narrow(part); proof != nil {
				changes = append(changes, proof)
			}
		}
		return s.congruence(t, changes...)
	}
	return nil
}
