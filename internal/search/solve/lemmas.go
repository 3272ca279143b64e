package solve

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// findLemmas offers the lemmas that the model breaks.
func (m *Model) findLemmas() {
	if m.offerBranch() {
		m.Exact = false
		return
	}
	m.spreadNumbers()
	for _, n := range m.activeNodes {
		if m.valueOf(n) == nil {
			m.info(n).value = m.observedValue(m.info(n))
		}
	}
	var sums []*node
	for _, n := range m.activeNodes {
		if n.term.Form() == checker.Fold && n.term.Head().Into == 0 {
			sums = append(sums, n)
		}
	}
	for _, n := range m.activeNodes {
		m.checkFunction(n)
	}
	if m.key != nil {
		m.checkKey(sums)
	} else {
		m.checkSums(sums)
	}
	for _, n := range m.activeNodes {
		if m.info(n).members[0] == n {
			m.checkClass(m.info(n))
		}
		m.checkNode(n)
	}

	m.checkQuantifiers()
	m.checkProducts()
}

// checkFunction makes sure that a function has one value on equal arguments.
func (m *Model) checkFunction(n *node) {
	switch n.term.Form() {
	case checker.Equal, checker.Has:
		return
	}
	if len(n.args) == 0 || n.term.IsRigid() || m.joinedBy(n.term) != nil {
		return
	}
	args := m.valuesOf(n.args)
	other := m.lookUp(n.symbol, args)
	if other == nil {
		hash := applicationHash(n.symbol, args)
		m.applied[hash] = append(m.applied[hash], n)
	} else if m.valueOf(other) != m.valueOf(n) && n.term.Form() != checker.Fold { // a sum is checked by its elements
		for i, arg := range n.args {
			m.compare(arg, other.args[i])
		}
	}
}

func later(a, b *node) *node {
	if a.id > b.id {
		return a
	}
	return b
}

// compare has the search decide whether two nodes are equal that have the same value by chance.
func (m *Model) compare(a, b *node) {
	if a.root == b.root {
		return
	}
	m.Exact = false
	v, x, y := m.valueOf(a), m.info(a).definition, m.info(b).definition
	switch f := m.collectionOf(a, b); {
	case v.Kind == Numeral && m.asNumber(a) != nil && m.asNumber(b) != nil:
		a, b = m.asNumber(a), m.asNumber(b)
		m.offer(checker.Antisymmetry, m.Equal(a.term, b.term), 0, func() {
			m.literalLemma(later(a, b), m.By(checker.Antisymmetry, a.term, b.term))
		})
	case x != nil && y != nil && x.term.IsRigid() && y.term.IsRigid():
		for i, arg := range x.args {
			other := y.args[i]
			if m.valueOf(arg) != m.valueOf(other) {
				other = y.args[1-i]
			}
			m.compare(arg, other)
		}
	case f != nil && !m.offerFlattened(f, a, b) && !m.offerSameParts(a, b):
		cost := max(a.generation, b.generation)
		if m.inexact[v] || simplify.IsRecursiveCall(a.term) || simplify.IsRecursiveCall(b.term) {
			cost += 4 // they may yet get other elements
		}
		m.offer(checker.Extensionality, m.Tuple(a.term, b.term), cost, func() {
			given := m.By(checker.Extensionality, m.Int(int(f.ID)), a.term, b.term)
			keep := 0
			if given.Clause()[0] == m.Equal(a.term, b.term) {
				keep = 1
			}
			m.own(later(a, b), m.simplified(given, nil, keep))
		})
	}
}

// offerFlattened writes out the parts of two collections that are collections themselves. In an induction along a
// function, that is mostly all it takes to see that they are equal.
func (m *Model) offerFlattened(f *checker.Op, a, b *node) bool {
	if !m.AlongCalls {
		return false
	}
	before := len(m.offers)
	isJoin := func(n *node) bool { return n.term.Form() == checker.Construct && n.term.Op() == f }
	// The collection that an untyped call unfolds to is in the class of that call.
	isUntyped := !a.term.Type().Value || !b.term.Type().Value
	wholes := slices.DeleteFunc(slices.Concat(m.info(a).members, m.info(b).members), func(n *node) bool {
		return !isJoin(n) || n != a && n != b && !isUntyped
	})
	for _, whole := range wholes {
		for i, part := range whole.args {
			if t := part.term; t.Form() == checker.Fold && t.Source().Form() == checker.Range && m.LinearOf(t.Source().Arg(1)).Constant.Sign() > 0 {
				m.offerEnds(part, 0)
			}
			for _, member := range m.info(part).members {
				if member != part && isJoin(member) && (member.generation <= 1 || isUntyped) && !sameClass(part, whole) {
					args := slices.Clone(whole.term.Args())
					args[i] = member.term
					m.offer(checker.ReplaceArguments, m.Tuple(whole.term, m.Tuple(args...)), 0, func() {
						m.literalLemma(later(whole, member), m.By(checker.ReplaceArguments, whole.term, m.Tuple(args...)))
					})
				}
			}
		}
	}
	return len(m.offers) > before
}

// offerSameParts says that two collections are equal if their parts are, where the model pairs those off.
// That is much less work than to compare them element by element.
func (m *Model) offerSameParts(a, b *node) bool {
	for _, x := range m.info(a).members {
		for _, y := range m.info(b).members {
			parts := m.pairParts(x, y)
			add := func() { m.literalLemma(later(x, y), m.By(checker.ReplaceArguments, x.term, m.Tuple(parts...))) }
			if parts != nil && m.offer(checker.ReplaceArguments, m.Tuple(x.term, y.term), 0, add) {
				return true
			}
		}
	}
	return false
}

// pairParts returns the parts of y in the order in which they have the values of those of x, or nil.
func (m *Model) pairParts(x, y *node) (parts []*term) {
	f := x.term.Op()
	if form := x.term.Form(); form != checker.Construct && form != checker.Call || !f.IsCollection() {
		return nil
	}
	if x.term.Head() != y.term.Head() || len(x.args) != len(y.args) {
		return nil
	}
	left := slices.Clone(y.args)
	for _, part := range x.args {
		at := slices.IndexFunc(left, func(other *node) bool { return sameClass(part, other) })
		if at < 0 {
			at = slices.IndexFunc(left, func(other *node) bool { return m.valueOf(part) == m.valueOf(other) })
		}
		if at < 0 || at > 0 && f.IsList() {
			return nil
		}
		parts, left = append(parts, left[at].term), slices.Delete(left, at, at+1)
	}
	return parts
}

func (m *Model) collectionOf(nodes ...*node) *checker.Op {
	for _, n := range nodes {
		if f := m.info(n).collection; f != nil {
			return f
		}
	}
	return nil
}

// substitute offers that a term stays the same where one node takes the place of an equal one among its arguments.
func (m *Model) substitute(t *term, from, to *node, cost int) {
	m.Exact = false
	m.offerSubstitution(t, from, to, cost)
}

// offerSubstitution is substitute, where the model may be right without it.
func (m *Model) offerSubstitution(t *term, from, to *node, cost int) {
	if m.Equal(from.term, to.term) == m.False {
		conflict := m.explainClash(from, to)
		m.offer(checker.Equalities, m.Tuple(m.formulasOf(conflict.literals)...), 0, func() { m.watch(conflict) })
		return
	}
	args := slices.Clone(t.Args())
	at := slices.Index(args, from.term)
	if t.Form() == checker.Has || t.Form() == checker.Fold {
		at = len(args) - 1
	}
	if at < 0 || args[at] != from.term {
		return
	}
	args[at] = to.term
	m.offer(checker.ReplaceArguments, m.Tuple(t, to.term), cost, func() {
		m.generation = max(from.generation, to.generation, cost)
		if n := m.nodes[t]; n != nil {
			m.generation = max(m.generation, n.generation)
		}
		given := m.By(checker.ReplaceArguments, t, m.Tuple(args...))
		premise := m.Not(m.Equal(from.term, to.term))
		keep := 0
		if given.Clause()[0] == premise {
			keep = 1
		}
		if c := m.own(later(from, to), m.simplified(given, nil, keep)); c != nil && keep == 1 {
			c.guard = m.literalOf(premise)
		}
	})
}

// checkClass makes sure that all members of a class can have its value.
func (m *Model) checkClass(info *classInfo) {
	v, definition := info.value, info.definition
	for _, n := range info.members {
		t := n.term
		switch {
		case n == definition || t.IsOnly(checker.Booleans) && v.Kind == Text:
		case v.Kind == Numeral && t.IsOnly(checker.Rationals):
			m.checkNumber(n, v)
		case m.joinedBy(t) != nil:
			m.checkJoin(n, info)
		case t.IsRigid() && definition != nil:
			if t.Op().Comm && m.constructed(t.Op(), m.valuesOf(n.args)) != v {
				m.offer(checker.Invert, m.Tuple(t, definition.term), 0, func() {
					m.equationLemma(later(n, definition), m.By(checker.Invert, t, definition.term))
				})
			}
		case definition == nil && info.collection != nil && v == m.empty(info.collection):
			if f := info.collection; m.Equal(t, m.Empty(f)) == m.False {
				m.Exact = false
				m.offer(checker.Extensionality, t, n.generation, func() {
					m.generation = n.generation
					m.lemma(n, m.By(checker.Extensionality, m.Int(int(f.ID)), t, m.Empty(f)))
				})
			}
		case definition != nil && t.Form() != checker.If && !m.HasType(definition.term, t.Type()):
			m.substitute(m.Is(t.Type(), definition.term), definition, n, 0)
		}
	}
	switch {
	case v.Kind == Numeral && definition != nil:
		m.checkNumber(definition, v)
	case v.Kind == Unnamed && definition != nil && definition.term.IsRigid():
		m.denyCycle(info)
	case v.Kind == Unnamed:
		m.offerCases(info)
	}
}

// checkNumber makes sure that the value of a number is within its type.
func (m *Model) checkNumber(n *node, v *Value) {
	if !n.term.IsOnly(checker.Rationals) || m.HasType(m.Numeral(v.Number), checker.LiteralType(m.Only(n.term.Type()))) {
		return
	}
	m.Exact = false
	m.offer(checker.Typed, n.term, 0, func() {
		m.makeArithmetic(n)
		m.lemma(n, m.By(checker.Typed, n.term))
	})
}

func (m *Model) denyCycle(info *classInfo) {
	for _, n := range info.members {
		if !n.term.IsRigid() {
			m.substitute(m.Size(n.term), n, info.definition, 0)
		}
	}
}

const manyCases = 24

// offerCases splits on the constructor of a value, if that matters.
func (m *Model) offerCases(info *classInfo) {
	var best *node
	mixed := false
	for _, n := range info.members {
		if typ := n.term.Type(); typ.Value && (best == nil || !m.Fits(best.term.Type(), typ)) {
			mixed = mixed || best != nil && !m.Fits(typ, best.term.Type())
			best = n
		}
	}
	if best == nil || best.term.IsOnly(checker.Booleans) {
		return
	}
	t, constructors := best.term, m.Constructors(best.term.Type())
	cost := best.generation
	switch {
	case len(constructors) == 0 && !mixed && !info.inspected:
		return
	case (info.inspected || m.isSelectedFrom(best)) && len(constructors) == 1 && !m.isRecursive(t.Type()):
		cost = 0
	case info.inspected || mixed:
	case m.IsFinite(t.Type()) || m.IsRefined(t.Type()) || m.isSelectedFrom(best) && m.isCompared(best):
		cost++
	default:
		return
	}
	if slices.ContainsFunc(constructors, (*checker.Op).IsCollection) && !m.isInspectedAsElement(best) {
		return
	}
	if len(constructors) > manyCases {
		cost += 2 // most goals are settled without, and the clause is as long as the sort
	}
	m.offer(checker.Cases, t, cost, func() {
		m.generation = best.generation
		if m.isRecursive(t.Type()) {
			m.generation++
		}
		m.lemma(best, m.By(checker.Cases, t))
		if len(constructors) == 1 && constructors[0].IsRigid() {
			m.literalLemma(best, m.By(checker.Rebuild, t, m.Int(int(constructors[0].ID))))
		}
	})
}

// inspect asks for the constructor of a value that has none yet, since a pattern would match if that were f.
func (m *Model) inspect(v *Value, f *checker.Op) {
	if v.Kind != Unnamed || v.node == nil {
		return
	}
	info, typ := m.info(v.node), v.Term.Type()
	if !info.inspected && !m.IsOpen(typ) && m.MayBe(typ) == 0 && m.MayHead(typ, f) && !m.isRecursive(typ) {
		info.inspected = true
		m.offerCases(info)
	}
}

func (m *Model) isInspectedAsElement(n *node) bool {
	return slices.ContainsFunc(n.root.parents, func(p *node) bool { return p.active && p.term.Form() == checker.Is })
}

func (m *Model) isSelectedFrom(n *node) bool {
	return slices.ContainsFunc(n.root.parents, func(p *node) bool { return p.active && p.term.Form() == checker.Select })
}

func (m *Model) isCompared(n *node) bool {
	return slices.ContainsFunc(n.root.parents, func(p *node) bool { return p.active && p.term.Form() != checker.Select })
}

// isRecursive reports whether a value of a type can have an argument of that type.
func (s *Solver) isRecursive(typ checker.Type) bool {
	return slices.ContainsFunc(s.Constructors(typ), func(f *checker.Op) bool {
		for i := range f.Arity() {
			if s.MayHead(s.ArgumentType(typ, f, i), f) {
				return true
			}
		}
		return false
	})
}

// checkNode makes sure that a node has the value that its form gives it.
func (m *Model) checkNode(n *node) {
	t := n.term
	switch t.Form() {
	case checker.Equal:
		if len(n.args) == 2 && !m.holds(n) && m.valueOf(n.args[0]) == m.valueOf(n.args[1]) {
			m.compare(n.args[0], n.args[1])
		}
	case checker.Select, checker.Size, checker.Is, checker.Test:
		m.checkInspection(n)
	case checker.Has:
		m.checkMembership(n)
	case checker.At:
		m.checkPlace(n)
	case checker.Construct:
		m.offerValues(n)
	case checker.Call:
		m.offerValues(n)
		m.offerUnfolding(n)
	case checker.Minus:
		if f := t.Op(); f.Comm && !m.IsElement(f, t.Arg(1)) {
			m.offer(checker.Extract, t, n.generation, func() {
				m.generation = n.generation
				m.offerWhole(n, m.By(checker.Extract, m.Int(int(f.ID)), t.Arg(1), t.Arg(0)))
			})
		}
	case checker.Fold:
		if t.Source().Form() == checker.Range && m.IsMultiplicity(t) {
			m.offerRangeCount(n)
		} else if t.Source().Form() == checker.Range {
			m.offerEnds(n, n.generation+2)
		}
		if t.Source().Form() == checker.Minus && t.Head().Into != 0 {
			m.offerImage(n)
		}
	}
}

// checkInspection applies a selector, a size or a test to the member of a class that shows most of its value.
func (m *Model) checkInspection(n *node) {
	t, subject := n.term, n.args[0]
	info := m.info(subject)
	definition := info.definition
	if element := info.value.node; subject.root.constructor == nil && element != nil && t.Form() != checker.Size &&
		(definition == nil || t.Form() != checker.Is) && !m.agrees(n, info.value) {
		m.compare(subject, element)
	}
	switch t.Form() {
	case checker.Select:
		v := info.value
		if v.Kind != Constructed || v.Op != t.Op() || t.Op().IsFree() && v.Args[t.Head().N] == m.valueOf(n) {
			return
		}
		if t.Op().Comm {
			m.offer(checker.Rebuild, t.Arg(0), 0, func() { m.literalLemma(n, m.By(checker.Rebuild, t.Arg(0), m.Int(int(t.Op().ID)))) })
			return
		}
	case checker.Test:
		if t.Op().IsCollection() {
			m.offer(checker.Describe, t, 0, func() { m.lemma(n, m.By(checker.Describe, t)) })
		}
		if definition == nil || definition.term.IsRigid() {
			return
		}
	case checker.Is:
		if m.checkType(n, info) {
			return
		}
	case checker.Size:
		m.offerParts(n)
	}
	if definition != nil && definition != subject {
		m.substitute(t, subject, definition, 0)
	}
}

// offerParts relates the size of a part of a term to that of the whole.
func (m *Model) offerParts(size *node) {
	part := size.args[0]
	t := part.term
	add := func(rule *checker.Rule, terms ...*term) {
		m.offer(rule, t, 0, func() {
			m.generation = part.generation
			m.literalLemma(size, m.By(rule, terms...))
		})
	}
	switch t.Form() {

	case checker.At:
		m.offerAround(part, 0)
	case checker.Take, checker.Drop:
		m.offerSegment(part, part.generation+2)
		fallthrough
	case checker.Call:
		m.offer(checker.Describe, size.term, 0, func() { m.lemma(size, m.By(checker.Describe, size.term)) })
	case checker.Select:
		if t.Op().IsRigid() {
			add(checker.Rebuild, t.Arg(0), m.Int(int(t.Op().ID)))
		}
	}
	info := m.info(part)
	for _, other := range info.members {
		if other != part && (m.joinedBy(other.term) != nil || other.term.IsRigid()) {
			m.substitute(size.term, part, other, 0)
		}
	}
	// The size of the whole may be all that is known of the size of its elements.
	for _, observer := range info.observers {
		if has := observer.term; has.Form() == checker.Has && has.Op().Comm && m.holds(observer) && m.isMeasured(observer.args[0], 0) {
			m.offer(checker.Extract, has, observer.generation+1, func() {
				m.literalLemma(size, m.By(checker.Extract, m.Int(int(has.Op().ID)), has.Arg(0), has.Arg(1)))
			})
		}
	}
}

// offerUnfolding adds what the equations of a function say of a call, and what has been shown of it.
func (m *Model) offerUnfolding(n *node) {
	t, f := n.term, n.term.Op()
	if f.IsCollection() {
		return
	}
	call := m.Call(f, t.Args()...)
	if f.Builtin != "" {
		cost := 0
		if f.Builtin == "number _^_" {
			cost = n.generation + 1
		} else if !t.Type().Value {
			cost = m.costOfTyping(n)
		}
		m.offer(checker.Describe, t, cost, func() { m.describeCall(n, call) })
	}
	if !f.IsDefined() {
		return
	}
	known := m.Function(f)
	described := known.Described
	isSmall := false
	if e := known.Elementwise; e != nil {
		isSmall = t.Arg(e.At) == m.Empty(e.Join) || m.IsElement(e.Join, t.Arg(e.At))
		described = !isSmall
	}
	if len(known.Laws) > 0 && (described || known.Elementwise == nil) {
		cost := m.LawCost
		if described {
			cost = 0
		}
		m.offer(checker.Substitute, t, cost, func() {
			m.generation = n.generation
			for _, law := range known.Laws {
				m.lemma(n, m.Instance(law, call))
			}
		})
	}
	if described || slices.ContainsFunc(known.Observes, func(at int) bool { return n.args[at].root.constructor == nil }) {
		return
	}
	// Unfolding brings more terms than an instance of a lemma about the call does, so it costs more.
	cost, born := n.generation+2, n.generation+2
	if len(f.Cycle()) == 0 || isSmall {
		cost, born = n.generation, n.generation+1
	}
	for i, arg := range n.args {
		switch inner := arg.term; {
		case len(f.Cycle()) == 0 || known.Elementwise != nil || !m.Inspects(f, i):
		case arg.root.constructor != nil:
			cost = n.generation + 1
		case inner.Form() == checker.Cast && inner.Arg(0).Form() == checker.Call && cost > n.generation+1:
			cost = n.generation + 3 // the inner call comes first
		}
	}
	m.offer(checker.Unfold, t, cost, func() {
		m.generation = born
		m.unfold(n, call)
	})
}

// describeCall adds the laws of a built-in. For a marked call, they are those of the plain one, which equals it.
func (m *Model) describeCall(n *node, call *term) {
	given := m.By(checker.Describe, call)
	if given == nil {
		return
	}
	if call != n.term {
		given = m.restate(given, call, n.term)
	}
	m.lemma(n, given)
}

// restate puts a marked call in place of the plain one, in a fact of one formula.
func (m *Model) restate(given *fact, call, marked *term) *fact {
	formula := given.Clause()[0]
	restated := m.ReplaceOutside(formula, []*term{call}, []*term{marked})
	if restated == formula {
		return given
	}
	same := m.Derive(checker.Resolve, []*term{m.Equal(formula, restated)},
		m.By(checker.Describe, marked), m.By(checker.ReplaceEquals, formula, m.Tuple(call), m.Tuple(marked)))
	return m.Derive(checker.Transport, nil, given, m.Derive(checker.Orient, []*term{formula, restated}, same))
}

func (m *Model) unfold(n *node, call *term) {
	premises, ok := m.Termination(call)
	if !ok {
		return
	}
	given := m.Unfold(call, n.term, premises)

	if given != nil && call != n.term && len(given.Clause()) == 2 {
		given = m.Derive(checker.Resolve, given.Clause()[1:], m.By(checker.Describe, n.term), given)
	}
	m.lemma(n, given)
}

// asNumber returns a node of the same class that is sure to be a number, or nil.
func (m *Model) asNumber(n *node) *node {
	for _, member := range []*node{n, m.info(n).definition} {
		if member != nil && member.term.IsOnly(checker.Rationals) {
			return member
		}
	}
	return nil
}

// agrees reports whether a selector or a test has the result that the value of its argument gives it.
func (m *Model) agrees(n *node, v *Value) bool {
	switch t := n.term; t.Form() {
	case checker.Select:
		return v.Kind != Constructed || v.Op != t.Op() || v.Args[t.Head().N] == m.valueOf(n)
	case checker.Test:
		return m.holds(n) == (v.Op == t.Op())
	default:
		return m.hasType(v, t.Head().Type) != truthOf(!m.holds(n))
	}
}

// offerWhole adds that a multiset is made of its parts, an equality that the simplifier would cancel.
func (m *Model) offerWhole(owner *node, given *fact) {
	if included := given.Clause()[0]; m.Simplify(included) != nil && len(given.Clause()) == 2 {
		given = m.Derive(checker.Transport, nil, given, m.Simplify(included))
	}
	m.literalLemma(owner, given)
}

// checkType makes sure that a term has a type just if the search says so. It reports whether that is settled.
func (m *Model) checkType(n *node, info *classInfo) bool {
	t, subject, typ := n.term, n.args[0], n.term.Head().Type
	at := slices.IndexFunc(info.members, func(o *node) bool { return m.HasType(o.term, typ) })
	switch {
	case at >= 0 && !m.holds(n):
		m.substitute(t, subject, info.members[at], 0)
		return true
	case at >= 0 && !m.IsRefined(typ):
		return true
	case at < 0 && m.holds(n) && info.definition == nil && m.IsInhabited(typ):
		cast := m.Cast(typ, subject.term)
		m.offer(checker.Describe, cast, n.generation, func() {
			m.generation = n.generation
			m.lemma(n, m.By(checker.Describe, cast))
		})
	}
	// Of a term that may be stuck, the meaning of a type is only that it has the sort and is a value.
	isOtherTest := func(p *node) bool { return p != n && p.active && p.term.Form() == checker.Is }
	saysMore := subject.term.Type().Value || !typ.Value || typ.Element != 0 || typ.OrEmpty != 0 ||
		slices.ContainsFunc(subject.root.parents, isOtherTest)
	if info.definition == subject || info.definition == nil && saysMore {
		if meaning := m.MeaningOfType(t); meaning != nil {
			m.offer(checker.Sorted, t, m.costOfTyping(subject), func() { m.equationLemma(n, meaning) })
		}

	}
	return false
}

// costOfTyping puts off the study of a call that may be stuck, since a lemma or a hypothesis may show that it is not.
func (m *Model) costOfTyping(n *node) int {
	if n.term.Form() == checker.Call && !n.term.Type().Value {
		return n.generation + 2
	}
	return n.generation
}

// offerValues puts values in place of the parts of a collection that may be stuck, where it equals such.
func (m *Model) offerValues(n *node) {
	if n.term.Type().Value || !n.term.Op().IsCollection() {
		return
	}
	for _, arg := range n.args {
		members := m.info(arg).members
		if at := slices.IndexFunc(members, func(o *node) bool { return o.term.Type().Value }); at >= 0 && !arg.term.Type().Value {
			m.substitute(n.term, arg, members[at], n.generation)
			return
		}
	}
}

// isMeasured reports whether the size of a term, or of a part of it, is asked for.
func (m *Model) isMeasured(n *node, depth int) bool {
	isSize := func(p *node) bool { return p.active && p.term.Form() == checker.Size }
	parts := n.root.constructor
	return slices.ContainsFunc(n.root.parents, isSize) || parts != nil && depth < 3 &&
		slices.ContainsFunc(parts.args, func(arg *node) bool { return m.isMeasured(arg, depth+1) })
}
