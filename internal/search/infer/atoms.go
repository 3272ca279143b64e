package infer

import (
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// An atom is a test that a lemma can make, with what it costs to ask that it is true, or false.
type atom struct {
	id      int // within its signature, or 0 if it is not one of those that are listed there
	test    test
	slots   uint8
	costs   [3]int         // by truth
	isAlone bool           // a lemma that has it has no other
	sizes   bool           // it speaks of the size of a collection
	scans   []*term.Symbol // the functions with which it goes through the elements of the state
}

// A test is a formula about the rows of a signature.
type test interface {
	holds(*signature, *frame) truth
	// write adds to a lemma that the test has some truth.
	write(*writer, truth)
}

// A literal is an atom with the truth that it is to have.
type literal struct {
	*atom
	truth truth
}

func (l literal) cost() int { return l.costs[l.truth] }

// effort tells the literals that take an evaluation from those that do not.
func (l literal) effort() int {
	if _, ok := l.test.(predicate); ok {
		return barred
	}
	return l.cost()
}

// What the parts of a lemma cost. Of the lemmas that exclude a counterexample, the cheapest is tried first.
const (
	costOfTest      = 10
	costOfCall      = 5
	costOfCondition = 2
	costOfOffset    = 7
	costOfDistance  = 16
	costOfPath      = 60
	costOfAbsence   = 20
	costOfFilter    = 3
	costOfPending   = 18
	costOfPresence  = 25
	costOfQuorum    = 40
	costOfCause     = 32 // on top of an absence
	costOfCompanion = 50 // likewise, where no rule makes the one element from the other
	costOfRelation  = 12 // and then costOfTerm for each of its terms
	costOfTerm      = 6
	costOfAside     = 25 // of what a counterexample has only because it is small, or because of a hypothesis
	costOfCounting  = 65 // where neither the goal nor a counter asks for it
	costOfIdleness  = 60 // of a number that neither the claim nor any step depends on
	barred          = 1 << 20
)

func (s *schema) costOfRow(t *table) int {
	switch {
	case t.kind == wholeState:
		return 0
	case t.kind == choice:
		return 8
	case t.kind == domain && s.history == nil:
		return 26
	case t.depth() > 1 || t.kind == domain:
		return 18
	}
	return 22
}

// The tiers of atoms: those that compare what the rows hold, and those that look through the whole state.
const (
	local = iota
	global
	tiers
)

func (sig *signature) tier(tier int) []*atom {
	if !sig.isMade[tier] {
		sig.isMade[tier] = true
		if tier == local {
			sig.addComparisons()
			sig.addPredicates()
			sig.addListTests()
			sig.addMemberships()
			for _, d := range sig.dials {
				sig.addDialTests(d)
			}
		} else {
			sig.addLookups()
		}
	}
	return sig.atoms[tier]
}

func (sig *signature) add(tier int, t test, exprs []*expr, ifTrue, ifFalse int) *atom {
	extra := costOf(exprs)
	a := &atom{test: t, slots: slotsOf(exprs), costs: [3]int{yes: ifTrue + extra, no: ifFalse + extra}}
	a.id = 1 + len(sig.atoms[local]) + len(sig.atoms[global])
	for _, e := range exprs {
		a.scans, a.sizes = append(a.scans, sig.scans(e)...), a.sizes || sig.isMeasure(e)
	}
	if all(exprs, sig.isSize) {
		a.costs[yes] += 2 * costOfAside // what the premises do not say of these is mostly chance
		a.costs[no] += 2 * costOfAside
	}
	sig.atoms[tier] = append(sig.atoms[tier], a)
	return a
}

// isSize reports whether an expr is a number of the state that no rule changes, as that of the processes is.
func (sig *signature) isSize(e *expr) bool {
	return e.isGlobal() && e.column != nil && e.column.function == nil && e.at().op != nil && !sig.isChanged[e.at()] && sig.isNumber(e.sort) && e.class.Ordered
}

// scans returns the function that gives an expr, if that goes through a collection of records.
func (sig *signature) scans(e *expr) []*term.Symbol {
	f := e.function
	if e.column != nil {
		f = e.column.function
	}
	if f == nil || !sig.isScan(f) {
		return nil
	}
	return []*term.Symbol{f.op}
}

func (v *vocabulary) isScan(f *function) bool {
	return f.op != nil && v.history == nil && f.isOwn && slices.ContainsFunc(f.params, func(p param) bool {
		join := v.joinOf(p.variable.Sort())
		return join != nil && join.Comm && !v.hasAtoms(p.variable.Sort())
	})
}

// A comparison says that a + offset equals b, or is at most b.
type comparison struct {
	a, b    *expr
	isOrder bool
	offset  int64
}

func (c comparison) holds(sig *signature, f *frame) truth {
	return sig.values.compare(sig.value(f, c.a), sig.value(f, c.b), c.isOrder, c.offset)
}

func (vs *values) compare(a, b value, isOrder bool, offset int64) truth {
	if !isOrder && offset == 0 {
		return vs.equal(a, b)
	}
	x, y := &vs.facts[a], &vs.facts[b]
	switch {
	case !x.isNumber || !y.isNumber:
		return maybe
	case isOrder:
		return truthOf(x.number+offset <= y.number)
	}
	return truthOf(x.number+offset == y.number)
}

// areAlike reports whether data moves between two exprs, or is compared.
func (v *vocabulary) areAlike(a, b argument) bool {
	sortA, classA, joinsA := a.kind()
	sortB, classB, joinsB := b.kind()
	areNames := !classA.Ordered && !classB.Ordered && classA.Whole == classB.Whole
	return sortA.Kind == sortB.Kind && joinsA == joinsB && (classA == classB || areNames || !v.isUsed(classA) || !v.isUsed(classB))
}

// isBoundedBy reports whether the names in one place come from counting up to the number in another.
func (v *vocabulary) isBoundedBy(name, counter *expr) bool {
	areNumbers := name.isData() && counter.isData() && v.isNumber(name.sort) && v.isNumber(counter.sort)
	isCompared := name.class == counter.class && name.class.Ordered
	isCounter := counter.isGlobal() && (v.isUpdated[counter.at()] || !v.isChanged[counter.at()])
	if !counter.isGlobal() && counter.column != nil && counter.column.function == nil {
		// Each object may have its own copy of the number of processes.
		isCounter = counter.class.Ordered && !name.class.Ordered && !v.isChanged[counter.at()]
	}
	return areNumbers && isCounter && name.class.Whole == counter.class.Whole && name.class.Whole.Arithmetic && !isCompared
}

func (v *vocabulary) isNumber(sort *term.Sort) bool {
	zero := v.module.Int(0)
	return zero != nil && sort.Kind == zero.Kind() && v.joinOf(sort) == nil && v.hasAtoms(sort) && v.module.Special("number _<=_") != nil
}

// constantsOf returns the constants that some data is worth comparing with.
func (v *vocabulary) constantsOf(a argument) (constants []*term.Term) {
	sort, class, _ := a.kind()
	if v.isBool(sort) {
		return []*term.Term{v.module.Bool(true), v.module.Bool(false)}
	}
	for _, op := range v.constructors(sort) {
		if op.Arity() == 0 && (v.mentioned[op] || !v.hasAtoms(sort)) && !v.isName(op, class) {
			constants = append(constants, term.App(op))
		}
	}
	for _, literal := range class.Constants {
		if literal.HasSort(sort) && term.Index(v.literals, literal) >= 0 && (class.Ordered || !v.flow.IsName(literal, class)) {
			constants = append(constants, literal)
		}
	}
	if zero := v.module.Int(0); v.isNumber(sort) && class.Ordered && zero.HasSort(sort) && term.Index(constants, zero) < 0 {
		constants = append(constants, zero)
	}
	return constants
}

func (sig *signature) addComparisons() {
	for i, a := range sig.exprs {
		if a.isData() {
			sig.addConstants(a)
		}
		for _, b := range sig.exprs[:i] {
			if sig.addBounds(a, b); !a.isGlobal() {
				sig.addBounds(b, a)
			}
			if !sig.areAlike(a, b) || a.join == nil && (!a.isData() || !b.isData()) {
				continue
			}
			pair := []*expr{a, b}
			isNumber := a.join == nil && sig.isNumber(a.sort) && sig.isNumber(b.sort)
			switch {
			case a.join != nil:
				// That two collections always differ is seldom the reason for anything.
				sig.add(local, comparison{a: a, b: b}, pair, costOfTest+costOfAside, costOfTest+4)
			case isNumber && a.class.Ordered:
				extra, same := sig.costOfRanking(a, b), costOfTest+1
				if sig.isMeasure(a) || sig.isMeasure(b) {
					same += extra
				}
				sig.add(local, comparison{a: a, b: b}, pair, same, same)
				for _, c := range []comparison{{a: a, b: b}, {a: b, b: a}} {
					sig.add(local, comparison{c.a, c.b, true, 0}, pair, costOfTest+extra, costOfTest+1+extra)
					if !sig.stepped[a.class] || extra > 0 {
						continue
					}
					sig.add(local, comparison{c.a, c.b, true, 2}, pair, costOfTest+costOfOffset, costOfTest+costOfOffset)
					sig.add(local, comparison{c.a, c.b, false, 1}, pair, costOfTest+2*costOfOffset, costOfTest+costOfOffset)
				}
			case sig.isNominal(a) || sig.history != nil && len(sig.constantsOf(a)) == 0:
				sig.add(local, comparison{a: a, b: b}, pair, costOfTest, costOfTest)
			default:
				sig.add(local, comparison{a: a, b: b}, pair, costOfTest+4, costOfTest+4)
			}
		}
	}
}

func (sig *signature) addBounds(name, counter *expr) {
	if sig.isBoundedBy(name, counter) {
		sig.add(local, comparison{counter, name, true, 0}, []*expr{name, counter}, costOfTest+3, barred).isAlone = sig.isSize(counter)
		sig.add(local, comparison{counter, name, true, 1}, []*expr{name, counter}, costOfTest+4, barred).isAlone = sig.isSize(counter)
	}
}

func (sig *signature) addConstants(e *expr) {
	constants := sig.constantsOf(e)
	isEnumerated := !sig.isNominal(e) && len(constants) >= len(sig.constructors(e.sort))
	for _, constant := range constants {
		c, unequal := sig.constantExpr(constant), costOfTest
		if isEnumerated && len(constants) == 2 {
			unequal = barred
		}
		equal := costOfTest - 1
		if constant.IsLiteral() && e.class.Ordered {
			equal += costOfCall // a comparison with another number says more
		}
		sig.add(local, comparison{a: e, b: c}, []*expr{e}, equal, unequal+1)
		if n, ok := constant.Int64(); ok && e.class.Ordered && (n != 0 || sig.module.Int(-1) != nil) {
			sig.add(local, comparison{e, c, true, 0}, []*expr{e}, costOfTest+costOfCall, costOfTest+costOfCall)
			sig.add(local, comparison{c, e, true, 0}, []*expr{e}, costOfTest+costOfCall, costOfTest+costOfCall)
		}
	}
	for _, sub := range e.sort.Kind.Sorts[1:] {
		if sub != e.sort && sub.Leq(e.sort) && !sig.isNumber(sub) && len(sig.constructors(sub)) > 0 {
			sig.add(local, sortTest{e, sub}, []*expr{e}, costOfTest+2, costOfTest+2)
		}
	}
}

// An alternatives says that an expr is one of some constants.
type alternatives struct {
	of        *expr
	constants []value
}

func (a alternatives) holds(sig *signature, f *frame) truth {
	return truthOf(slices.Contains(a.constants, sig.value(f, a.of)))
}

type sortTest struct {
	of   *expr
	sort *term.Sort
}

func (t sortTest) holds(sig *signature, f *frame) truth {
	v := sig.value(f, t.of)
	if v == missing || isBlank(sig.values.term(v)) {
		return maybe
	}
	return truthOf(sig.values.term(v).HasSort(t.sort))
}

// A predicate is a Bool function or a condition of the user's. It is false wherever it is not true.
type predicate struct {
	function *function
	args     []*expr
}

func (p predicate) holds(sig *signature, f *frame) truth {
	v := sig.call(f.snapshot, p.function, sig.arguments(f, p.args))
	if v == missing || isBlank(sig.values.term(v)) {
		return maybe
	}
	return truthOf(sig.values.term(v).Is(term.True))
}

// A membership says that a collection which a function gives has an element.
type membership struct{ element, collection *expr }

func (m membership) holds(sig *signature, f *frame) truth {
	x, all := sig.value(f, m.element), sig.value(f, m.collection)
	if sig.values.facts[x].isOpaque || all == missing {
		return maybe
	}
	return truthOf(term.Index(sig.values.term(all).Elements(m.collection.join), sig.values.term(x)) >= 0)
}

func (sig *signature) addPredicates() {
	for _, f := range sig.functions {
		if !f.isTest() {
			continue
		}
		for _, args := range applications(sig.schema, f, sig.exprs, func([]*expr) bool { return true }) {
			cost := costOfTest + f.cost + sig.displacement(f, args)
			if f.cond != nil && len(sig.slots) > 2 && slices.ContainsFunc(args, (*expr).isWhole) {
				cost += costOfAbsence // a guard that looks at the whole state is first of all about one element
			}
			if f.quorum != nil {
				sig.addQuorumTest(f, args)
				continue
			}
			if f.isPending {
				sig.addPendingTest(f, args)
				continue
			}
			a := sig.add(local, predicate{f, args}, args, cost, cost)
			a.sizes = a.sizes || slices.ContainsFunc(args, func(e *expr) bool { return e.join != nil }) && sig.measures(f)
			if sig.isScan(f) {
				a.scans = append(a.scans, f.op)
			}
		}
	}
	for _, all := range sig.exprs {
		if all.join == nil || all.column != nil && (all.column.function == nil || sig.history != nil) || !sig.canTally(term.Has, all.sort) {
			continue
		}
		for _, x := range sig.exprs {
			if x.isData() && x.class == all.class && x.sort.Kind == all.sort.Kind {
				sig.add(local, membership{x, all}, []*expr{x, all}, costOfTest+2, costOfTest+2)
			}
		}
	}
}

// measures reports whether a test comes to a function that measures a collection.
func (v *vocabulary) measures(f *function) bool {
	if f.isMeasuring == maybe {
		written := f.cond.AppendTerms(nil)
		if f.body != nil {
			written = append(written, f.body)
		}
		f.isMeasuring = no
		for op := range v.operatorsOf(written) {
			if op.Special == "" && op.Arity() > 0 && v.joinOf(op.Decls[0].Args[0]) != nil && v.isNumber(op.Decls[0].Result) {
				f.isMeasuring = yes
			}
		}
	}
	return f.isMeasuring == yes
}

// addQuorumTest adds that a quorum can still form. It is cheapest to deny that of all ballots and values, since that
// says most, and rows that stand for those are then paid for.
func (sig *signature) addQuorumTest(f *function, args []*expr) {
	cost := costOfTest + f.cost
	for _, arg := range args {
		if t := sig.slots[arg.slot()].table; t.kind == domain {
			cost -= sig.costOfRow(t) * 2 / 3
		}
	}
	sig.add(local, predicate{f, args}, args, max(cost, costOfTest), barred)
}

func (v *vocabulary) canTally(special term.Special, collection *term.Sort) bool {
	return v.module.Instance(special, collection.Kind) != nil
}

// A gap says that a list has nothing between two of its rows. A row of -1 stands for one of its ends.
type gap struct{ from, to int }

func (g gap) holds(sig *signature, f *frame) truth {
	switch {
	case g.from < 0:
		return truthOf(sig.rowOf(f, g.to).place == 0)
	case g.to < 0:
		r := sig.rowOf(f, g.from)
		return truthOf(r.place+1 == r.length)
	}
	return truthOf(sig.rowOf(f, g.from).place+1 == sig.rowOf(f, g.to).place)
}

// A prefix says that one list starts with another.
type prefix struct{ part, whole *expr }

func (p prefix) holds(sig *signature, f *frame) truth {
	a, b := sig.value(f, p.part), sig.value(f, p.whole)
	if a == missing || b == missing {
		return maybe
	}
	part, whole := sig.values.term(a).Elements(p.part.join), sig.values.term(b).Elements(p.part.join)
	return truthOf(len(part) <= len(whole) && slices.EqualFunc(part, whole[:len(part)], term.Equal))
}

// neighbour returns the next slot of the same list in some direction, or -1.
func (sig *signature) neighbour(slot, direction int) int {
	own := sig.slots[slot]
	for i := slot + direction; 0 < i && i < len(sig.slots); i += direction {
		if other := sig.slots[i]; other.parent == own.parent && other.table.holder == own.table.holder {
			return i
		}
	}
	return -1
}

func (sig *signature) addListTests() {
	for i, sl := range sig.slots {
		if sl.table.kind != places || sl.table.holder.join.Identity == nil {
			continue
		}
		gaps := []gap{{sig.neighbour(i, -1), i}}
		if sig.neighbour(i, 1) < 0 {
			gaps = append(gaps, gap{i, -1})
		}
		for _, g := range gaps {
			sig.add(local, g, []*expr{{slots: 1<<max(g.from, 0) | 1<<max(g.to, 0)}}, costOfTest-1, costOfTest)
		}
	}
	lists := slices.DeleteFunc(slices.Clone(sig.exprs), func(e *expr) bool { return e.join == nil || e.join.Comm || e.join.Identity == nil })
	wholes := slices.Clone(lists)
	for _, a := range lists {
		for _, b := range lists {
			if a != b && sig.areAlike(a, b) && len(lists) <= maxLists {
				joined := &expr{sort: a.sort, class: a.class, join: a.join, args: []*expr{a, b}}
				joined.slots, joined.cost = a.slots|b.slots, costOfCall+a.cost+b.cost
				wholes = append(wholes, joined)
			}
		}
	}
	for _, a := range wholes {
		for _, b := range lists {
			if a == b || !sig.areAlike(a, b) || slices.Contains(a.args, b) {
				continue
			}
			pair := []*expr{a, b}
			sig.add(local, prefix{a, b}, pair, costOfTest+4, costOfTest+3)
			if a.column == nil && a.function == nil {
				sig.add(local, prefix{b, a}, pair, costOfTest+4, costOfTest+3)
				sig.add(local, comparison{a: a, b: b}, pair, costOfTest+4, costOfTest+2)
			}
		}
	}
}

// maxLists bounds the lists that are joined in pairs.
const maxLists = 7

// isName reports whether the rules treat a constant like another one. A sample then holds few states with each.
func (v *vocabulary) isName(op *term.Symbol, class *generate.Class) bool {
	isAlike := func(other *term.Symbol) bool { return other.Arity() == 0 && v.flow.IsName(term.App(other), class) }
	others := v.constructors(op.Decls[0].Result)
	return isAlike(op) && slices.ContainsFunc(others, func(other *term.Symbol) bool { return other != op && isAlike(other) })
}

// isNominal reports whether some data can be a name or a number, rather than one of a few cases.
func (v *vocabulary) isNominal(a argument) bool {
	sort, class, _ := a.kind()
	return v.hasAtoms(sort) || slices.ContainsFunc(v.constructors(sort), func(op *term.Symbol) bool { return v.isName(op, class) || v.makesNames(op) })
}

// makesNames reports whether a constructor only serves to number things at the start, as p(N) does. No rule looks inside.
func (v *vocabulary) makesNames(op *term.Symbol) bool {
	return op.Arity() == 1 && v.history == nil && v.mentioned[op] && !v.inspected[op] && v.isNumber(op.Decls[0].Args[0]) && v.joinOf(op.Range.Top()) == nil
}
