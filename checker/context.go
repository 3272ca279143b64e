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
	others := filtered(p.ops[1:], func(f *Op) bool {
		// There is s infinity, where infinity is a Nat.
		isLawless := f.Constructor && f.Builtin != "" && (!typ.Value || p.IsOpen(typ))
		return (isLawless || !typ.Value && slices.Contains(p.system.held, f)) && p.MayHead(typ, f)
	})
	return append(slices.Clone(p.Constructors(typ)), others...)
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

// hidesRedex reports whether the rule might match inside a term that has no arguments as far as the logic goes: the s_
// of a numeral, the stuck call of an unknown function, or an element of a parameter, which may be an imported term.
func (p *placer) hidesRedex(typ Type) bool {
	mayBeStuck := func(f *Op) bool { return f.Unknown && (len(f.Decls) == 0 || f.Arity() > 0 && p.MayHead(typ, f)) }
	// An instance may take any sort for a parameter, and then a rule for its elements applies to all of that sort.
	anywhere := !p.left.IsRigid() && p.sorts[p.left.typ.Sort].parameter
	return p.MayBe(typ)&Rationals != 0 && p.mayBeNumeral(p.left) ||
		!typ.Value && slices.ContainsFunc(p.system.held, mayBeStuck) ||
		(p.sorts[typ.Sort].parameter || anywhere) && !p.isGeneric(p.left)
}

// mayBeNumeral reports whether a pattern is a number, or can collapse to one.
func (p *placer) mayBeNumeral(t *Term) bool {
	if t.isCollection() {
		elements := p.elementsIn(t)
		return p.MayBe(t.typ)&Rationals != 0 && len(elements) <= 1 && every(elements, p.mayBeNumeral)
	}
	return p.MayBe(t.typ)&Rationals != 0 && !t.IsRigid()
}

// isGeneric reports whether each instance of a pattern holds an operator that is in no element of a parameter.
func (p *placer) isGeneric(t *Term) bool {
	if !t.IsRigid() && !t.isCollection() {
		return false
	}
	return t.Op().Generic && (t.IsRigid() || len(p.elementsIn(t)) > 1) || slices.ContainsFunc(t.args, p.isGeneric)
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
		if f.collection && f != outer && f.Identity != 0 && !f.freezes() && p.MayHead(typ, f.empty) {
			moves = p.among(f, typ, path) // a lone element is a collection too
			break
		}
		if f != outer {
			moves = append(moves, p.within(f, typ, path)...)
		}
	}
	if slices.Contains(p.looped, typ) {
		for _, m := range moves {
			lapse := p.And(p.Is(typ, m.before), p.cond, p.And(m.needs...), p.Not(p.Is(typ, m.after)))
			p.lapses = append(p.lapses, lapse)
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
		if f.Builtin == "" && !f.Unknown {
			needs = p.Test(f, before)
		}
		return []move{{before: before, after: p.some(Type{}), needs: []*Term{needs}, inexact: true}}
	}
	// A left side with an iter operator on top, or with none, may match the inner layers of a tower, frozen or not.
	inTower := f.Iter && (p.left.Op() == f || !p.left.IsRigid())
	for i, argType := range types {
		// Of the arguments of a comm operator, Maude's order decides which comes first.
		frozen := f.freezesAll() || f.freezes() && f.Frozen[i] && !f.Comm
		if frozen && !inTower || f.Comm && i > 0 {
			continue
		}
		unsure := frozen || f.Comm && f.freezes() || inTower && p.left.Op() != f
		for _, m := range p.inside(argType, nil, path) {
			before := mapped(types, p.some)
			after := slices.Clone(before)
			before[i], after[i] = m.before, m.after
			moves = append(moves, move{p.Construct(f, before...), p.Call(f, after...), m.needs, m.inexact || unsure})
		}
	}
	return moves
}

func (f *Op) freezes() bool    { return slices.Contains(f.Frozen, true) }
func (f *Op) freezesAll() bool { return f.freezes() && !slices.Contains(f.Frozen, false) }

// among returns the moves of one element or segment of a collection.
func (p *placer) among(f *Op, typ Type, path []place) (moves []move) {
	part := p.cached(partOf, typ, f, 0)
	var inner []move
	if !f.freezesAll() {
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
		isArgument := p.IsElement(f, m.before) || hasOnTop(f, m.before) && slices.ContainsFunc(m.before.args, solid)
		m.inexact = m.inexact || !isArgument || f.freezes()
		m.before, m.after = p.Construct(f, front, m.before, back), p.Call(f, front, m.after, back)
		moves = append(moves, m)
	}
	return moves
}

// carriesRest reports whether a rule has a variable that takes the rest of a multiset over, untouched and unread.
func (p *placer) carriesRest(f *Op, m move, part Type) bool {
	if !f.Comm || f.defined || !hasOnTop(f, m.before) {
		return false
	}
	return slices.ContainsFunc(m.before.args, func(v *Term) bool {
		before, after := m.before.args, Parts(f, m.after)
		if v.head.Form != Variable || !p.Fits(part, v.typ) || !slices.Contains(after, v) {
			return false
		}
		others := slices.Concat(without(before, slices.Index(before, v)), without(after, slices.Index(after, v)))
		return !p.Tuple(append(others, p.cond)...).Mentions(v)
	})
}
