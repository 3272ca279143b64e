package checker

import "slices"

// A move is a term before and after a rule is applied somewhere inside it.
type move struct {
	before, after *Term
	needs         []*Term
	inexact       bool // not every instance is a step
}

// A placer finds the contexts in which one rule can apply.
type placer struct {
	*Table
	system            *system
	left, right, cond *Term
	bound             []*Term // the variables of the rule, and of its contexts
	looped            []Type  // the types whose contexts nest without end
	lapses            []*Term // each says that a move within one of those leaves it
}

type place struct {
	typ   Type
	outer *Op
}

func (p *placer) some(typ Type) *Term {
	v := p.fresh(typ)
	p.bound = append(p.bound, v)
	return v
}

// heads returns the operators that can be on top of a part of a state.
func (p *placer) heads(typ Type) []*Op {
	heads := slices.Clone(p.Constructors(typ))
	for _, f := range p.system.held {
		if !typ.Value && !f.Unknown && p.MayHead(typ, f) {
			heads = append(heads, f)
		}
	}
	return heads
}

// matchesAt reports whether the rule might match a whole term of a type.
func (p *placer) matchesAt(typ Type) bool {
	kind := func(t Type) SortID { return p.sorts[t.Sort].Kind }
	left := p.left
	switch {
	case left.IsRigid():
		return p.MayHead(typ, left.Op())
	case typ.Literals != 0 || left.typ.Literals != 0:
		return p.MayBe(typ)&p.MayBe(left.typ) != 0
	}
	return typ.Sort == 0 || left.typ.Sort == 0 || kind(typ) == kind(left.typ)
}

// hidesRedex reports whether the rule might match inside a term that has no arguments as far as the logic goes:
// the s_ of a numeral, or an element of a parameter, which an instance may fill with imported terms.
func (p *placer) hidesRedex(typ Type) bool {
	if p.MayBe(typ)&Rationals != 0 && p.MayBe(p.left.typ)&Rationals != 0 && !p.left.IsRigid() && p.mayBeNumeral() {
		return true
	}
	imported := !slices.ContainsFunc(p.operatorsIn(nil, p.left), func(f *Op) bool { return f.Generic })
	hasValuesWithoutLaws := func(open SortID) bool {
		return slices.ContainsFunc(p.ops[1:], func(f *Op) bool { return f.Constructor && f.Builtin != "" && p.declares(f, open) })
	}
	s := p.sorts[typ.Sort]
	return s.parameter && imported || slices.ContainsFunc(s.open, hasValuesWithoutLaws) && p.matchesAt(typ)
}

// mayBeNumeral reports whether the left side of the rule can collapse to a number, or is one.
func (p *placer) mayBeNumeral() bool {
	isOther := func(arg *Term) bool { return arg.IsRigid() && len(arg.Op().emptyOf) == 0 }
	if p.left.head.Form == Construct && p.left.Op().collection {
		solid := slices.DeleteFunc(slices.Clone(p.left.args), func(arg *Term) bool { return !p.IsElement(p.left.Op(), arg) })
		return len(solid) <= 1 && !slices.ContainsFunc(solid, isOther)
	}
	return true
}

// occursIn reports whether the rule might match a term of a type, or one of its subterms.
func (p *placer) occursIn(typ Type, seen map[Type]bool) bool {
	if seen[typ] {
		return false
	}
	seen[typ] = true
	return p.matchesAt(typ) || p.hidesRedex(typ) || slices.ContainsFunc(p.heads(typ), func(f *Op) bool {
		return slices.ContainsFunc(p.argumentTypes(typ, f), func(arg Type) bool { return p.occursIn(arg, seen) })
	})
}

func (p *placer) argumentTypes(typ Type, f *Op) []Type {
	types := make([]Type, f.Arity())
	for i := range types {
		types[i] = p.cached(argumentOf, typ, f, i)
	}
	return types
}

// inside returns moves that cover all steps within a term of a type that does not have outer on top.
func (p *placer) inside(typ Type, outer *Op, path []place) (moves []move) {
	if !p.occursIn(typ, map[Type]bool{}) {
		return nil
	}
	if slices.Contains(path, place{typ, outer}) {
		// By induction on the depth, the term keeps its type if each move within that type does.
		p.looped = append(p.looped, typ)
		return []move{{before: p.some(typ), after: p.some(typ), inexact: true}}
	}
	path = append(slices.Clip(path), place{typ, outer})
	if p.matchesAt(typ) {
		moves = append(moves, move{before: p.left, after: p.right})
	}
	if p.hidesRedex(typ) {
		moves = append(moves, move{before: p.some(typ), after: p.some(Type{}), inexact: true})
	}
	for _, f := range p.heads(typ) {
		if f.collection && f != outer && f.Identity != 0 && !slices.Contains(f.Frozen, true) && p.MayHead(typ, f.empty) {
			moves = p.among(f, typ, path) // a lone element is a collection too
			break
		}
		if f != outer {
			moves = append(moves, p.within(f, typ, path)...)
		}
	}
	if slices.Contains(p.looped, typ) {
		for _, m := range moves {
			p.lapses = append(p.lapses, p.And(p.Is(typ, m.before), p.cond, p.And(m.needs...), p.Not(p.Is(typ, m.after))))
		}
	}
	return moves
}

// within returns the moves below the top of a term that has f on top.
func (p *placer) within(f *Op, typ Type, path []place) (moves []move) {
	if f.collection {
		return p.among(f, typ, path)
	}
	types := p.argumentTypes(typ, f)
	if !f.rigid || !f.Constructor {
		if !slices.ContainsFunc(types, func(arg Type) bool { return p.occursIn(arg, map[Type]bool{}) }) {
			return nil
		}
		// The axioms of f, or the equations of a stuck call, may make anything of the changed term.
		before := p.some(typ)
		needs := p.Or(p.Bool(f.Constructor), p.Not(p.Is(Type{Value: true}, before)))
		if f.Builtin == "" {
			needs = p.Test(f, before)
		}
		return []move{{before: before, after: p.some(Type{}), needs: []*Term{needs}, inexact: true}}
	}
	for i, argType := range types {
		// A left side with an iter operator on top matches the inner layers of a tower, frozen or not.
		frozen := len(f.Frozen) > 0 && f.Frozen[i]
		if frozen && !(f.Iter && p.left.Op() == f) || f.Comm && i > 0 && !f.frozenFirst() {
			continue
		}
		for _, m := range p.inside(argType, nil, path) {
			before := mapped(types, p.some)
			after := slices.Clone(before)
			before[i], after[i] = m.before, m.after
			moves = append(moves, move{p.Construct(f, before...), p.Call(f, after...), m.needs, m.inexact || frozen})
		}
	}
	return moves
}

func (f *Op) frozenFirst() bool { return len(f.Frozen) > 0 && f.Frozen[0] }

// among returns the moves of one element or segment of a collection.
func (p *placer) among(f *Op, typ Type, path []place) (moves []move) {
	part := p.cached(partOf, typ, f, 0)
	frozen := slices.Contains(f.Frozen, true)
	var inner []move
	if !frozen || slices.Contains(f.Frozen, false) {
		inner = p.inside(part, f, path)
	} else if !p.left.IsRigid() && p.matchesAt(part) {
		inner = []move{{before: p.left, after: p.right}}
	}
	for _, m := range inner {
		front, back := p.Empty(f), p.Empty(f)
		if !f.Comm {
			front = p.some(part)
		}
		if !p.carriesRest(f, m, part) {
			back = p.some(part)
		}
		// The identity is no argument of f, so no rule applies to it there.
		solid := func(t *Term) bool { return t != p.Empty(f) && (t.IsRigid() || !p.MayHead(t.typ, f.empty)) }
		real := solid(m.before) || isJoin(f, m.before) && slices.ContainsFunc(m.before.args, solid)
		m.inexact = m.inexact || !real || frozen
		m.before, m.after = p.Construct(f, front, m.before, back), p.Call(f, front, m.after, back)
		moves = append(moves, m)
	}
	return moves
}

// carriesRest reports whether a rule has a variable that takes the rest of a multiset over, untouched and unread.
func (p *placer) carriesRest(f *Op, m move, part Type) bool {
	if !f.Comm || f.defined || !isJoin(f, m.before) {
		return false
	}
	return slices.ContainsFunc(m.before.args, func(v *Term) bool {
		others := func(t *Term) []*Term {
			if at := slices.Index(t.args, v); isJoin(f, t) && at >= 0 {
				return slices.Delete(slices.Clone(t.args), at, at+1)
			}
			return []*Term{t}
		}
		kept := m.after == v || isJoin(f, m.after) && slices.Contains(m.after.args, v)
		elsewhere := slices.Concat(others(m.before), slices.DeleteFunc(others(m.after), func(t *Term) bool { return m.after == v }))
		return v.head.Form == Variable && p.Fits(part, v.typ) && kept && !p.Tuple(append(elsewhere, p.cond)...).Mentions(v)
	})
}
