package infer

import (
	"math/big"
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

// A literal is a formula about the slots of an outline.
type literal struct {
	formula *logic.Formula
	key     uint64
	cost    int              // the more, the less likely it is to be part of an invariant
	weaker  []*logic.Formula // that it implies, the most general first
}

// What the parts of a lemma cost. The cheapest lemma that excludes a case is tried first.
const (
	partCost      = 10
	memberCost    = 5 // a name or number in a set
	plainCost     = 10
	relationCost  = 9 // a relation between two slots says more than the values that it follows from
	numberCost    = 13
	countCost     = 17
	absenceCost   = 16
	emptinessCost = 30
	callCost      = 45
)

func newLiteral(f *logic.Formula, cost int, weaker ...*logic.Formula) *literal {
	return &literal{formula: f, key: f.Hash(), cost: cost, weaker: weaker}
}

// A reader finds the literals that hold of an outline in an open case.
type reader struct {
	*vocabulary
	*outline
	leaf       *tactic.Leaf
	simplifier *symbolic.Simplifier
	values     term.Subst
	implied    map[uint64]bool // shared by all outlines of the case
	universal  bool            // it reads what is said of all elements of a collection too
	literals   []*literal
}

func (v *vocabulary) literalsOf(leaf *tactic.Leaf, o *outline, implied map[uint64]bool, universal bool) []*literal {
	r := &reader{vocabulary: v, outline: o, leaf: leaf, simplifier: leaf.Simplifier(), implied: implied, universal: universal}
	r.values = o.values()
	for i, slot := range o.slots {
		if r.simplifier.IsInteger(slot.value) && r.theory.IsIntegerSort(slot.variable.Sort()) {
			r.number(slot, o.slots[:i])
		} else {
			r.value(slot, o.slots[:i])
		}
	}
	for _, c := range v.comparisons {
		r.comparison(c)
	}
	for _, fact := range leaf.Facts() {
		if universal || !r.isUniversal(fact) || fact.Sum != nil && !fact.Any(r.isUserCall) {
			r.fact(fact)
		}
	}
	return r.literals
}

func (r *reader) add(f *logic.Formula, cost int, weaker ...*logic.Formula) {
	l := newLiteral(f, cost, weaker...)
	if !slices.ContainsFunc(r.literals, func(old *literal) bool { return old.formula.Same(f) }) {
		r.literals = append(r.literals, l)
	}
}

// holds reports whether the case implies a formula about the slots.
func (r *reader) holds(f *logic.Formula) bool {
	instance := f.Map(r.values.Apply)
	key := instance.Hash()
	holds, ok := r.implied[key]
	if !ok {
		holds = r.leaf.Implies(instance)
		r.implied[key] = holds
	}
	return holds
}

// value reads what is known of a slot that is no number.
func (r *reader) value(s slot, earlier []slot) {
	x, sort := s.variable, s.variable.Sort()
	var unequal []*logic.Formula
	if s.collection == nil && r.theory.IsRigid(s.value) {
		for _, c := range r.constants(sort) {
			if c.Symbol() != s.value.Symbol() {
				unequal = append(unequal, logic.Equal(x, c).Not())
			}
		}
	}
	switch shapes := len(r.module.Constructors(sort)); {
	case s.value.IsGround() && !s.value.Any(r.theory.IsCall) && (len(s.value.Args()) == 0 || s.collection == nil):
		if shapes <= 2 {
			unequal = nil
		}
		r.add(logic.Equal(x, s.value), plainCost, unequal...)
		return
	case s.collection == nil && s.value.Sort() != sort && s.value.Sort().Leq(sort) && len(r.module.Constructors(s.value.Sort())) < shapes:
		r.add(logic.Sorted(x, s.value.Sort()), plainCost)
	}
	for _, f := range unequal {
		r.add(f, plainCost)
	}
	if call := s.value.Map(r.inSlots); r.isUserCall(call) && !call.Any(r.isForeign) && !call.Contains(x) {
		r.add(logic.Equal(x, call), countCost)
	}
	for _, other := range earlier {
		r.identity(other, s)
	}
}

// identity reads whether two slots are the same.
func (r *reader) identity(a, b slot) {
	switch same := logic.Equal(a.variable, b.variable); {
	case term.Equal(a.value, b.value) && b.collection != nil:
		if r.universal {
			r.add(same, callCost)
		}
	case term.Equal(a.value, b.value):
		r.add(same, relationCost)
	case a.collection == nil && b.collection == nil && a.variable.Kind() == b.variable.Kind() && r.holds(same.Not()):
		r.add(same.Not(), plainCost+1)
	}
}

// number reads what is known of a number: by itself, beside the earlier ones, and beside counts.
func (r *reader) number(s slot, earlier []slot) {
	x, one := s.variable, r.module.Int(1)
	sum := r.simplifier.Linear(s.value)
	positive := logic.AtMost(one, x)
	switch constant := r.module.BigInt(sum.Constant); {
	case s.value.IsLiteral() && sum.Constant.Sign() > 0:
		r.add(logic.Equal(x, s.value), numberCost, positive, logic.AtMost(s.value, x), logic.AtMost(x, s.value))
	case s.value.IsLiteral():
		r.add(logic.Equal(x, s.value), plainCost, logic.AtMost(x, s.value))
	case sum.Constant.Cmp(big.NewInt(1)) > 0 && r.holds(logic.AtMost(constant, x)):
		r.add(logic.AtMost(constant, x), numberCost, positive)
	}
	if r.holds(positive) {
		r.add(positive, plainCost)
	}
	for _, other := range earlier {
		if r.simplifier.IsInteger(other.value) && r.theory.IsIntegerSort(other.variable.Sort()) {
			r.compare(other.variable, x, r.isOrdered(other.place) || r.isOrdered(s.place))
			r.distance(other, s)
		} else if other.collection == nil {
			r.identity(other, s) // such as a pointer, which may also be null
		}
	}
	for _, other := range r.slots {
		count := r.module.Instance(term.Count, other.value.Kind())
		if other.collection == nil || count == nil || s.value.Is(term.Zero) {
			continue
		}
		for _, item := range other.value.Elements(other.collection) {
			if r.theory.IsRigid(item) && !r.simplifier.IsInteger(item) {
				tally := term.App(count, r.template(item, r.isData), other.variable)
				if below := r.less(x, tally); r.holds(below) {
					r.add(below, countCost, logic.Equal(x, tally).Not())
				}
			}
		}
	}
}

// isData reports whether a part of an element is one that counts should not tell apart.
func (v *vocabulary) isData(t *term.Term) bool {
	return !v.theory.IsRigid(t) || t.Symbol().Special != "" && !t.Is(term.True) && !t.Is(term.False)
}

func (v *vocabulary) less(a, b *term.Term) *logic.Formula { return logic.AtMost(b, a).Not() }

// compare reads the strongest relation between two numbers. Of mere names, it asks only whether they are the same.
func (r *reader) compare(a, b *term.Term, ordered bool) {
	const cost = relationCost
	unequal := logic.Equal(a, b).Not()
	if !ordered {
		for _, f := range []*logic.Formula{logic.Equal(a, b), unequal} {
			if r.holds(f) {
				r.add(f, cost)
			}
		}
		return
	}
	upward, downward := r.holds(logic.AtMost(a, b)), r.holds(logic.AtMost(b, a))
	if downward && !upward {
		a, b, upward, downward = b, a, true, false
	}
	switch {
	case downward:
		r.add(logic.Equal(a, b), cost, logic.AtMost(a, b), logic.AtMost(b, a))
	case upward && r.holds(r.less(a, b)):
		r.add(r.less(a, b), cost, unequal, logic.AtMost(a, b))
	case upward:
		r.add(logic.AtMost(a, b), cost)
	case r.holds(unequal):
		r.add(unequal, cost)
	}
}

// distance reads how far apart two numbers are, where that is fixed and more than order tells.
func (r *reader) distance(a, b slot) {
	apart := r.simplifier.Linear(b.value).Plus(r.simplifier.Linear(a.value).Neg())
	if apart.Constant.Sign() < 0 {
		a, b, apart = b, a, apart.Neg()
	}
	if len(apart.Terms) > 0 || a.value.IsLiteral() || apart.Constant.Sign() == 0 {
		return
	}
	ahead := r.theory.Spell(logic.Atom(a.variable).Plus(apart))
	r.add(logic.Equal(b.variable, ahead), numberCost, logic.AtMost(ahead, b.variable), logic.AtMost(b.variable, ahead))
}

// fact reads a fact of the case, if it can be said of the slots.
func (r *reader) fact(fact *logic.Formula) {
	if fact.Form == logic.FormNormal || fact.Form == logic.FormValue || fact.Form == logic.FormSmaller || fact.IsClause() && fact.Vars == nil {
		return
	}
	cost := plainCost
	if r.isUniversal(fact) && (fact.Sum == nil || fact.Any(r.isUserCall)) {
		cost = callCost
	} else if fact.Any(r.isUserCall) {
		cost = countCost
	}
	if fact.Sum != nil {
		r.linear(fact, max(cost, numberCost))
		return
	}
	if f := fact.Map(r.inSlots); !f.Any(r.isForeign) && f.Any(r.isSlot) && r.holds(f) {
		r.add(f, cost)
	}
}

func (v *vocabulary) isUserCall(t *term.Term) bool {
	return v.theory.IsCall(t) && t.Symbol().Special == ""
}

// isUniversal reports whether a fact speaks of all the unknown elements of a collection.
func (v *vocabulary) isUniversal(fact *logic.Formula) bool {
	isRest := func(t *term.Term) bool {
		return t.IsVar() && slices.ContainsFunc(v.module.Constructors(t.Sort()), func(f *term.Symbol) bool { return f.Assoc })
	}
	return fact.IsClause() && fact.Vars != nil && fact.Any(isRest) ||
		!fact.IsClause() && fact.Any(func(t *term.Term) bool { return v.theory.IsCall(t) && t.Any(isRest) })
}

func (r *reader) isSlot(t *term.Term) bool { return t.IsVar() && r.values.Lookup(t) != nil }

func (r *reader) isForeign(t *term.Term) bool { return t.IsVar() && !logic.IsBound(t) && !r.isSlot(t) }

// inSlots writes a term of the case with the slots. A slot also stands in for a part of its collection.
func (r *reader) inSlots(t *term.Term) *term.Term {
	if t.IsGround() || logic.IsBound(t) {
		return t
	}
	for _, exact := range [2]bool{true, false} {
		for _, s := range r.slots {
			if term.Equal(s.value, t) || !exact && t.IsVar() && s.collection != nil && !r.simplifier.IsElement(s.collection, t) && term.Index(s.value.Elements(s.collection), t) >= 0 {
				return s.variable
			}
		}
	}
	return t.Map(r.inSlots)
}

// linear reads a comparison of sums. Each atom must be some term of the slots, give or take a constant.
func (r *reader) linear(fact *logic.Formula, cost int) {
	sum := &logic.Sum{Constant: fact.Sum.Constant}
	for _, m := range fact.Sum.Terms {
		candidates := []*term.Term{r.inSlots(m.Atom)}
		for _, s := range r.slots {
			candidates = append(candidates, s.variable)
		}
		var found *logic.Sum
		for _, t := range candidates {
			if value := r.simplifier.Term(r.values.Apply(t)); found == nil && !t.Any(r.isForeign) && r.simplifier.IsInteger(value) && (!t.IsVar() || r.theory.IsIntegerSort(t.Sort())) {
				if excess := r.simplifier.Linear(value).Plus(logic.Atom(m.Atom).Neg()); len(excess.Terms) == 0 {
					found = logic.Atom(t).Plus(excess.Neg())
				}
			}
		}
		if found == nil {
			return
		}
		if sum = sum.Plus(found.Times(m.Factor)); r.theory.IsCall(m.Atom) {
			cost = max(cost, countCost)
		}
	}
	side := func(sum *logic.Sum) *logic.Formula {
		above, below := sum.Parts()
		return logic.AtMost(r.theory.Spell(below), r.theory.Spell(above))
	}
	atLeast := side(sum)
	switch equal := logic.Equal(atLeast.Left, atLeast.Right); {
	case fact.Form == logic.FormAtMost:
		var weaker []*logic.Formula
		if sum.Constant.Sign() < 0 {
			level := &logic.Sum{Constant: new(big.Int), Terms: sum.Terms}
			weaker = append(weaker, logic.Equal(side(level).Left, side(level).Right).Not(), side(level), side(level.Plus(logic.Constant(-1))))
		}
		r.add(atLeast, cost, weaker...)
	case fact.Negated:
		r.add(equal.Not(), cost)
	default:
		r.add(equal, cost, atLeast, side(sum.Neg()))
	}
}
