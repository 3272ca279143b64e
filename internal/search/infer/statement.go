package infer

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A writer states that no state meets a cube, in the language of proof files.
type writer struct {
	*signature
	vars   map[cell]*term.Term
	places map[*term.Term]place // of each variable, for its name
	same   term.Subst           // the equalities that go into the pattern
	given  term.Condition
	denied []term.Condition // each is false in the cube
	turned []term.Condition // the negations of the last fragments of given, which read well as conclusions
	made   int
}

// A cell is a column in one row of a signature. Without a column, it is the part of a list before that row, or after.
// With a multiset for its column, after means the rest of that.
type cell struct {
	slot   int
	column *column
	after  bool
}

// claim returns the lemma that denies a cube. Its variables have no names yet.
func (c *cube) claim() (*model.Claim, map[*term.Term]place) {
	w := c.newWriter()
	for _, l := range c.literals {
		l.test.write(w, l.truth)
	}
	return w.finish(), w.places
}

func (sig *signature) newWriter() *writer {
	return &writer{signature: sig, vars: map[cell]*term.Term{}, places: map[*term.Term]place{}}
}

func (w *writer) finish() *model.Claim {
	literals := w.given
	w.given = nil
	claim := &model.Claim{Kind: model.Safety, Pattern: w.pattern(0, w.root.parts[0])}
	for slot, sl := range w.slots {
		for _, c := range sl.table.own() {
			if c.function != nil && w.holdsSlots(slot, c) {
				w.match(w.expanded(slot, c), w.term(slot, c))
			}
		}
	}
	// A match must come after the one that binds its subject.
	slices.Reverse(w.given)
	claim.Given = append(w.given, literals...)
	switch {
	case len(w.denied) > 1:
		claim.Then = term.Condition{{Form: term.Disjunction, Parts: w.denied}}
	case len(w.denied) == 1:
		claim.Then = w.denied[0]
	case len(w.turned) > 0 && len(w.turned[len(w.turned)-1]) > 0:
		claim.Given, claim.Then = claim.Given[:len(claim.Given)-1], w.turned[len(w.turned)-1]
	default:
		claim.Never = true
	}
	claim.Pattern, claim.Given, claim.Then = w.resolve(claim.Pattern), claim.Given.Map(w.resolve), claim.Then.Map(w.resolve)
	if w.history != nil {
		claim.Kind, claim.Pattern = model.Equation, nil
	}
	return claim
}

func (w *writer) resolve(t *term.Term) *term.Term {
	for {
		next := w.same.Apply(t)
		if term.Equal(next, t) {
			return t
		}
		t = next
	}
}

func (w *writer) fresh(sort *term.Sort, at place) *term.Term {
	w.made++
	v := term.Var(fmt.Sprint("#", w.made), sort)
	w.places[v] = at
	return v
}

func (w *writer) variable(at cell, sort *term.Sort, named place) *term.Term {
	if w.vars[at] == nil {
		w.vars[at] = w.fresh(sort, named)
	}
	return w.vars[at]
}

// term returns what stands for a column in the row of a slot.
func (w *writer) term(slot int, c *column) *term.Term {
	for c.table != w.slots[slot].table {
		slot = w.slots[slot].parent
	}
	switch {
	case c.constant != nil:
		return c.constant
	case c.alias != nil:
		return w.term(slot, c.alias)
	case w.history != nil && c == w.root.parts[0]:
		return w.history
	case c.function == nil:
		return w.variable(cell{slot: slot, column: c}, c.sort, cmp.Or(c.place, c.table.namesake))
	}
	var s term.Subst
	for i, input := range c.inputs {
		s = s.Bind(c.function.params[i].variable, w.term(slot, input))
	}
	return s.Apply(c.function.body)
}

func (w *writer) expr(e *expr) *term.Term {
	switch {
	case e.column != nil:
		return w.term(e.slot(), e.column)
	case e.constant != missing:
		return w.values.term(e.constant)
	case e.function != nil:
		return w.bound(e.function, e.args).Apply(e.function.body)
	case e.tally != nil:
		return w.tally(e.tally)
	case e.flag != nil:
		one, zero := w.module.Int(1), w.module.Int(0)
		return term.App(w.module.Instance(term.Branch, one.Kind()), w.isConstant(w.expr(e.args[0]), e.flag), one, zero)
	}
	return term.App(e.join, w.expr(e.args[0]), w.expr(e.args[1]))
}

func (w *writer) isConstant(t, constant *term.Term) *term.Term {
	if constant.Is(term.True) {
		return t
	}
	return term.App(w.module.Instance(term.Equality, t.Kind()), t, constant)
}

func (w *writer) bound(f *function, args []*expr) (s term.Subst) {
	for i, arg := range args {
		s = s.Bind(f.params[i].variable, w.expr(arg))
	}
	return s
}

func (w *writer) match(pattern, subject *term.Term) {
	w.given = append(w.given, term.Fragment{Form: term.Matches, Left: pattern, Right: subject})
}

// children returns the slots whose rows come from a column.
func (w *writer) children(slot int, c *column) (children []int) {
	for i, sl := range w.slots {
		if i > 0 && sl.parent == slot && sl.table.holder == c {
			children = append(children, i)
		}
	}
	return children
}

func (w *writer) holdsSlots(slot int, c *column) bool { return len(w.children(slot, c)) > 0 }

// isOpened reports whether the lemma speaks of something within a column.
func (w *writer) isOpened(slot int, c *column) bool {
	isUsed := func(part *column) bool {
		return w.vars[cell{slot: slot, column: part}] != nil && part != c.table.key || w.isOpened(slot, part)
	}
	return w.holdsSlots(slot, c) || slices.ContainsFunc(c.args, isUsed) || slices.ContainsFunc(c.once, isUsed)
}

// pattern returns what matches a column. If the lemma also needs it whole, that is a variable, which a condition matches.
func (w *writer) pattern(slot int, c *column) *term.Term {
	isPart := slices.Contains(c.table.parts, c) || c.place.index < 0
	isRecord := c.op != nil && !c.isGuess && w.vars[cell{slot: slot, column: c}] == nil
	// A solver does much better with a member of a set than with the set taken apart.
	if children := w.children(slot, c); len(children) == 1 && w.isSetOfData(c) && w.slots[children[0]].table.parts[0].isData() {
		w.given = append(w.given, w.has(w.term(children[0], w.slots[children[0]].table.parts[0]), w.term(slot, c)))
		return w.term(slot, c)
	}
	if !w.isOpened(slot, c) && !isRecord && (c.op == nil || !isPart || c.table == w.root && c.index == 0) {
		return w.term(slot, c)
	}
	expanded := w.expanded(slot, c)
	whole := w.vars[cell{slot: slot, column: c}]
	switch {
	case whole == nil:
		return expanded
	case c.join == nil:
		w.same = w.same.Bind(whole, expanded)
		return expanded
	}
	w.match(expanded, whole)
	return whole
}

func (v *vocabulary) isSetOfData(c *column) bool {
	return c.join != nil && c.join.Comm && v.module.EquationsOf(c.join) != nil && v.canTally(term.Has, c.sort) && v.history == nil
}

func (w *writer) expanded(slot int, c *column) *term.Term {
	children := w.children(slot, c)
	var parts []*term.Term
	switch {
	case c.op != nil:
		for _, arg := range c.args {
			parts = append(parts, w.pattern(slot, arg))
		}
		return term.App(c.op, parts...)
	case c.join == nil:
		return w.pattern(children[0], w.slots[children[0]].table.parts[0])
	}
	rest := place{c.join, -1}
	for _, part := range c.once {
		if w.isOpened(slot, part) || w.vars[cell{slot: slot, column: part}] != nil {
			parts = append(parts, w.pattern(slot, part))
		}
	}
	for i, child := range children {
		if !c.join.Comm {
			parts = append(parts, w.variable(cell{slot: child}, c.sort, rest))
		}
		for _, part := range w.partsOf(child) {
			parts = append(parts, w.pattern(child, part))
		}
		w.keepApart(children[:i], child)
	}
	if c.join.Comm {
		return term.App(c.join, append(parts, w.rest(slot, c))...)
	}
	return term.App(c.join, append(parts, w.variable(cell{slot: children[len(children)-1], after: true}, c.sort, rest))...)
}

// rest returns the variable for the elements of a multiset that the pattern does not name.
func (w *writer) rest(slot int, c *column) *term.Term {
	return w.variable(cell{slot, c, true}, c.sort, cmp.Or(c.place, place{c.join, -1}))
}

// partsOf returns the parts of a row that the lemma speaks of, or else the first.
func (w *writer) partsOf(slot int) []*column {
	all := w.slots[slot].table.parts
	if used := slices.DeleteFunc(slices.Clone(all), func(part *column) bool { return !w.isOpened(slot, part) }); len(used) > 0 {
		return used
	}
	return all[:1]
}

// keepApart says that rows of several parts have different keys, where the pattern does not.
func (w *writer) keepApart(earlier []int, slot int) {
	t := w.slots[slot].table
	for _, other := range earlier {
		isShared := func(part *column) bool { return slices.Contains(w.partsOf(other), part) }
		if t.key != nil && w.slots[other].table == t && !slices.ContainsFunc(w.partsOf(slot), isShared) {
			w.given = slices.Insert(w.given, 0, w.relation(w.term(other, t.key), differs, w.term(slot, t.key)))
		}
	}
}

func (v *vocabulary) assertion(t *term.Term) term.Fragment {
	return term.Fragment{Form: term.Equals, Left: t, Right: v.module.Bool(true)}
}

func (v *vocabulary) relation(a *term.Term, r relation, b *term.Term) term.Fragment {
	if r == equals {
		return term.Fragment{Form: term.Equals, Left: a, Right: b}
	}
	op := v.module.Instance(term.Unequal, a.Kind())
	if r != differs {
		op = v.module.Special([...]term.Special{atMost: "number _<=_", atLeast: "number _>=_", below: "number _<_", above: "number _>_"}[r])
	}
	if op == nil {
		return term.Fragment{Form: term.Negation, Parts: []term.Condition{{v.relation(a, equals, b)}}}
	}
	return v.assertion(term.App(op, a, b))
}

func (v *vocabulary) has(template, collection *term.Term) term.Fragment {
	return v.assertion(term.App(v.module.Instance(term.Has, collection.Kind()), template, collection))
}

func (v *vocabulary) wildcard(kind *term.Kind) *term.Term {
	return term.App(v.module.Instance(term.Wildcard, kind))
}

func quantified(vars []*term.Term, cond term.Condition) term.Condition {
	if len(vars) == 0 {
		return cond
	}
	return term.Condition{{Form: term.Exists, Terms: vars, Parts: []term.Condition{cond}}}
}

// state adds a condition, or its negation.
func (w *writer) state(cond term.Condition, t truth) {
	if t == no {
		w.denied = append(w.denied, cond)
		return
	}
	w.given, w.turned = append(w.given, cond...), append(w.turned, nil)
}

// compare adds a comparison, whose opposite is another.
func (w *writer) compare(a *term.Term, r relation, b *term.Term, t truth) {
	opposite := [...]relation{equals: differs, differs: equals, atMost: above, atLeast: below, below: atLeast, above: atMost}
	if t == no {
		r = opposite[r]
	}
	w.given = append(w.given, w.relation(a, r, b))
	turned := term.Condition{w.relation(a, opposite[r], b)}
	if isOrder := r != equals && r != differs; isOrder && (w.mayBeNoNumber(a) || w.mayBeNoNumber(b)) {
		turned = nil // neither holds of the constant that stands for none
	}
	w.turned = append(w.turned, turned)
}

func (w *writer) mayBeNoNumber(t *term.Term) bool {
	return t.IsVar() && len(w.constructors(t.Sort())) > 0
}

// identify puts one term in place of a variable of the pattern, if it can.
func (w *writer) identify(a, b *term.Term) bool {
	a, b = w.resolve(a), w.resolve(b)
	if !a.IsVar() || b.IsVar() && !b.Sort().Leq(a.Sort()) {
		a, b = b, a
	}
	if term.Equal(a, b) {
		return true
	}
	isValue := b.IsVar() || b.IsGround() && w.world.IsConstructed(b)
	if !a.IsVar() || !isValue || !b.HasSort(a.Sort()) || a == w.history {
		return false
	}
	w.same = w.same.Bind(a, b)
	return true
}

func (w *writer) plus(t *term.Term, n int64) *term.Term {
	if n == 0 {
		return t
	}
	return term.App(w.module.Special("number _+_"), t, w.module.Int(n))
}

func (c comparison) write(w *writer, t truth) {
	a, b := w.expr(c.a), w.expr(c.b)
	isLeaf := func(e *expr) bool { return e.join == nil && (e.column == nil || !w.holdsSlots(e.slot(), e.column)) }
	switch {
	case c.isOrder && c.offset > 0:
		w.compare(w.plus(a, c.offset-1), below, b, t)
	case c.isOrder:
		w.compare(a, atMost, b, t)
	case t == no || c.offset != 0 || !isLeaf(c.a) || !isLeaf(c.b) || !w.identify(a, b):
		w.compare(w.plus(a, c.offset), equals, b, t)
	}
}

func (a alternatives) write(w *writer, _ truth) {
	subject, all := w.expr(a.of), w.constantsOf(a.of)
	var among, others []term.Condition
	for _, constant := range all {
		equality := term.Condition{w.relation(subject, equals, constant)}
		if slices.Contains(a.constants, w.values.of(constant)) {
			among = append(among, equality)
		} else {
			others = append(others, equality)
		}
	}
	if len(others) > len(among) || len(all) < len(w.constructors(a.of.sort)) {
		w.state(term.Condition{{Form: term.Disjunction, Parts: among}}, yes)
		return
	}
	for _, equality := range others {
		w.compare(subject, equals, equality[0].Right, no)
	}
}

func (s sortTest) write(w *writer, t truth) {
	w.state(term.Condition{{Form: term.HasSort, Left: w.expr(s.of), Sort: s.sort}}, t)
}

func (p predicate) write(w *writer, t truth) {
	s := w.bound(p.function, p.args)
	if p.function.cond == nil {
		w.state(term.Condition{w.assertion(s.Apply(p.function.body))}, t)
		return
	}
	for _, x := range allVariables(p.function.cond) {
		if s.Lookup(x) == nil {
			s = s.Bind(x, w.fresh(x.Sort(), place{}))
		}
	}
	w.state(renamed(p.function.cond, s), t)
}

func (m membership) write(w *writer, t truth) {
	w.state(term.Condition{w.has(w.expr(m.element), w.expr(m.collection))}, t)
}

func (g gap) write(w *writer, t truth) {
	at := cell{slot: g.to}
	if g.to < 0 {
		at = cell{slot: g.from, after: true}
	}
	holder := w.slots[at.slot].table.holder
	segment := w.variable(at, holder.sort, place{holder.join, -1})
	if t == no || !w.identify(segment, holder.join.Identity) {
		w.compare(segment, equals, holder.join.Identity, t)
	}
}

func (p prefix) write(w *writer, t truth) {
	pattern := term.App(p.part.join, w.expr(p.part), w.fresh(p.part.join.Decls[0].Result, place{p.part.join, -1}))
	if w.isPattern(pattern) {
		w.state(term.Condition{{Form: term.Matches, Left: pattern, Right: w.expr(p.whole)}}, t)
		return
	}
	rest := pattern.Arg(pattern.Len() - 1)
	w.state(quantified([]*term.Term{rest}, term.Condition{w.relation(pattern, equals, w.expr(p.whole))}), t)
}

func (w *writer) isPattern(t *term.Term) bool {
	return !t.Any(func(u *term.Term) bool { return !u.IsVar() && !w.module.IsConstructor(u.Symbol()) })
}

func (l linear) write(w *writer, t truth) {
	var sides [2][]*term.Term
	add := func(t *term.Term, factor int64) {
		side := 0
		if factor < 0 {
			side, factor = 1, -factor
		}
		if t == nil {
			t = w.module.Int(factor)
		} else if factor > 1 {
			t = term.App(w.module.Special("number _*_"), w.module.Int(factor), t)
		}
		sides[side] = append(sides[side], t)
	}
	for i, e := range l.exprs {
		add(w.expr(e), l.factors[i])
	}
	if l.bound != 0 {
		add(nil, -l.bound)
	}
	sum := func(terms []*term.Term) *term.Term {
		if len(terms) < 2 {
			return append(terms, w.module.Int(0))[0]
		}
		return term.App(w.module.Special("number _+_"), terms...)
	}
	r := atMost
	if l.isEquals {
		r = equals
	}
	if l.isEquals && all(sides[0], (*term.Term).IsLiteral) {
		sides[0], sides[1] = sides[1], sides[0]
	}
	w.state(term.Condition{w.relation(sum(sides[0]), r, sum(sides[1]))}, t)
}
