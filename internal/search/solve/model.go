package solve

import (
	"cmp"
	"iter"
	"slices"

	"reprove/checker"
)

// A Value is what a term stands for in a model. Two values of one model are equal just if they are ==.
// The nil Value is that of a term of which the model says nothing.
type Value struct {
	id   int
	Kind Kind

	Term   *term // a literal, or one that has this unnamed value
	Number number
	Op     *checker.Op // the constructor, or the collection
	Args   []*Value
	Items  []Item // of a collection, by value or by place
	Length int    // of a list

	node *node // the oldest active one with this value
}

// A Kind tells the values apart.
type Kind uint8

// The kinds of Value.
const (
	Unnamed     Kind = iota // it differs from all others, and nothing more is known
	Numeral                 // Number
	Text                    // Term, which may be true or false too
	Constructed             // Op on Args
	Collection              // of two or more elements, or a list with a gap
)

// An Item is an element of a collection, with the number of its copies in a multiset, or its place in a list.
type Item struct {
	*Value
	N    int
	node *node
}

// A Model gives values to the active terms. It is good until its solver is used again.
type Model struct {
	*Solver
	// Exact says that the model meets all formulas, as far as the solver can tell.
	Exact bool

	tiny      number
	askedSets int         // how often a formula about a set of nodes was left undecided
	classes   []classInfo // by the id of a root
	interned  map[uint64][]*Value
	count     int
	applied   map[uint64][]*node // the active nodes, by function and values of arguments
	bySymbol  map[int32][]*node
	unused    int // a natural from which on no number is taken
	taken     map[number]bool
	env       []binding
	places    []place
	inexact   map[*Value]bool // the collections that have more elements than the model names
}

// classInfo is what a class holds, and how it is looked at, among the active nodes.
type classInfo struct {
	value      *Value
	busy       bool
	members    []*node
	observers  []*node     // the nodes that look at it as a collection
	collection *checker.Op // as which it is looked at
	definition *node       // the member that gave it its value
	inspected  bool        // some node needs its constructor
}

func (s *Solver) newModel() *Model {
	m := &Model{
		Solver: s, Exact: true, classes: make([]classInfo, len(s.nodes)), interned: map[uint64][]*Value{},
		applied: map[uint64][]*node{}, bySymbol: map[int32][]*node{}, taken: map[number]bool{}, inexact: map[*Value]bool{},
	}
	s.Spend(4*len(s.activeNodes) + len(s.nodes)/4)
	for _, n := range s.activeNodes {
		info := m.info(n)
		info.members = append(info.members, n)
		m.bySymbol[n.symbol] = append(m.bySymbol[n.symbol], n)
		m.noteUses(n)
	}
	return m
}

func (m *Model) info(n *node) *classInfo { return &m.classes[n.root.id] }

// observed returns the argument that a node looks at as a collection, or nil.
func (n *node) observed() *node {
	switch n.term.Form() {
	case checker.Has, checker.Fold:
		return n.args[len(n.args)-1]
	case checker.At, checker.Take, checker.Drop, checker.Minus:
		return n.args[0]
	}
	return nil
}

// joinedBy returns the collection that a term is built as from others, or nil.
func (s *Solver) joinedBy(t *term) *checker.Op {
	switch t.Form() {
	case checker.Construct, checker.Call:
		if t.Op().IsCollection() {
			return t.Op()
		}
	case checker.Minus, checker.Take, checker.Drop:
		return t.Op()
	case checker.Fold:
		if !s.AlongCalls || !s.weighsByCall(t) {
			return s.Op(t.Head().Into)
		}
	case checker.Range:
		return s.IntegerBags()
	}
	return nil
}

func (m *Model) noteUses(n *node) {
	t := n.term
	if source := n.observed(); source != nil {
		info := m.info(source)
		info.observers, info.collection = append(info.observers, n), t.Op()
	}
	switch t.Form() {
	case checker.Construct, checker.Call:
		if t.Op().IsCollection() {
			for _, part := range n.args {
				m.info(part).collection = t.Op()
			}
		}
	case checker.Minus:
		m.info(n.args[1]).collection = t.Op()
	case checker.Test, checker.Is:
		m.info(n.args[0]).inspected = true
	case checker.Has:
		m.info(n.args[0]).inspected = m.info(n.args[0]).inspected || m.holds(n)
	case checker.At:
		m.info(n).inspected = true
	case checker.Equal:
		// Two collections differ only by their elements.
		for _, side := range n.args {
			if f := m.collectionOfType(side.term.Type()); f != nil && !m.holds(n) {
				m.info(side).collection = f
			}
		}
	}
}

func (m *Model) holds(n *node) bool { return n.root.constructor == m.yes }

func (m *Model) intern(v Value) *Value {
	const prime = 0x9e3779b97f4a7c15
	hash := uint64(v.Kind) + uint64(v.Length)<<8
	switch {
	case v.Op != nil:
		hash += uint64(v.Op.ID) << 32
	case v.Term != nil:
		hash += v.Term.Hash()
	default:
		small, _ := v.Number.Small()
		hash += uint64(small) << 16
	}
	for _, arg := range v.Args {
		hash = hash*prime + uint64(arg.id)
	}
	for _, item := range v.Items {
		hash = hash*prime + uint64(item.id)<<16 + uint64(item.N)
	}
	sameItem := func(a, b Item) bool { return a.Value == b.Value && a.N == b.N }
	for _, old := range m.interned[hash] {
		if old.Kind == v.Kind && old.Op == v.Op && old.Term == v.Term && old.Length == v.Length && old.Number.Cmp(v.Number) == 0 &&
			slices.Equal(old.Args, v.Args) && slices.EqualFunc(old.Items, v.Items, sameItem) {
			return old
		}
	}
	m.count++
	v.id = m.count
	m.interned[hash] = append(m.interned[hash], &v)
	return &v
}

func (m *Model) numeral(n number) *Value { return m.intern(Value{Kind: Numeral, Number: n}) }

func (m *Model) literal(t *term) *Value {
	if n, ok := t.Number(); ok {
		return m.numeral(n)
	}
	return m.intern(Value{Kind: Text, Term: t})
}

func (m *Model) constructed(f *checker.Op, args []*Value) *Value {
	if slices.Contains(args, nil) {
		return nil
	}
	if f.Comm && args[0].id > args[1].id {
		args = []*Value{args[1], args[0]}
	}
	return m.intern(Value{Kind: Constructed, Op: f, Args: args})
}

// numberOf returns the value that the simplex gives to a number.
func (m *Model) numberOf(t *term) number {
	l := m.LinearOf(t)
	total := l.Constant
	for _, multiple := range l.Terms {
		q := m.simplex.columns[m.bounds[multiple.Monomial]].value
		total = total.Add(multiple.Factor.Mul(q.real.Add(q.tiny.Mul(m.tiny))))
	}
	return total
}

// spreadNumbers moves numbers apart that are equal only by chance, since each such pair would cost a case split.
func (m *Model) spreadNumbers() {
	m.tiny = m.simplex.tiny()
	var movable []*node
	for _, n := range m.activeNodes {
		if n.root.number == nil || m.info(n).members[0] != n {
			continue
		}
		column, isColumn := m.bounds[n.root.number.term]
		if form := n.root.number.term.Form(); isColumn && form != checker.Sum && form != checker.Fold && m.simplex.columns[column].row < 0 {
			movable = append(movable, n.root.number)
		} else {
			m.taken[m.numberOf(n.root.number.term)] = true
		}
	}
	for _, n := range movable {
		column, value := m.bounds[n.term], m.numberOf(n.term)
		for _, direction := range []int{1, -1} {
			shift := number{}
			for m.taken[value.Add(shift)] {
				shift = shift.Add(checker.Int(direction))
			}
			if shift.Sign() != 0 && m.simplex.canShift(column, shift) {
				old := m.simplex.columns[column].value
				m.simplex.move(column, quantity{old.real.Add(shift), old.tiny})
				value = value.Add(shift)
			}
		}
		m.taken[value] = true
	}
	m.tiny = m.simplex.tiny()
	for _, n := range m.activeNodes {
		if n.root.number != nil && len(movable) > 0 {
			m.taken[m.numberOf(n.root.number.term)] = true
		}
	}
}

// freshNumber returns a number of a type that no other class has.
func (m *Model) freshNumber(classes checker.Literals) *Value {
	if classes == checker.Zero {
		return m.numeral(number{})
	}
	sign := 1
	if classes&checker.PositiveIntegers == 0 {
		sign = -1
	}
	for m.unused++; m.taken[checker.Int(sign*m.unused)]; {
		m.unused++
	}
	return m.numeral(checker.Int(sign * m.unused))
}

// valueOf returns the value of an active node. It is nil only while the value is being worked out.
func (m *Model) valueOf(n *node) *Value {
	info := m.info(n)
	if info.value != nil || info.busy {
		return info.value
	}
	info.busy = true
	value := m.findValue(n.root, info)
	info.busy, info.value = false, value
	isLoneElement := value != nil && value.node != nil && info.collection != nil && value.Kind != Collection
	if value != nil && !isLoneElement {
		for _, member := range info.members {
			if value.node == nil || member.isOlderThan(value.node) {
				value.node = member
			}
		}
	}
	return value
}

func (n *node) isOlderThan(other *node) bool {
	return cmp.Or(cmp.Compare(n.generation, other.generation), cmp.Compare(n.term.Weight(), other.term.Weight())) < 0
}

func (m *Model) valuesOf(nodes []*node) []*Value {
	values := make([]*Value, len(nodes))
	for i, n := range nodes {
		values[i] = m.valueOf(n)
	}
	return values
}

func (m *Model) findValue(root *node, info *classInfo) *Value {
	if root.number != nil {
		info.definition = root.number
		return m.numeral(m.numberOf(root.number.term))
	}
	if c := root.constructor; c != nil && c.term.Form() == checker.Literal {
		info.definition = c
		return m.literal(c.term)
	}
	unnamed := func() *Value { return m.intern(Value{Kind: Unnamed, Term: info.members[0].term}) }
	for _, n := range info.members {
		if n.term.IsRigid() {
			info.definition = n
			if value := m.constructed(n.term.Op(), m.valuesOf(n.args)); value != nil {
				return value
			}
			return unnamed() // it is part of itself, which a lemma about sizes will deny
		}
	}
	for _, n := range info.members {
		if n.term.IsOnly(checker.Rationals) {
			info.definition = n
			return m.freshNumber(m.Only(n.term.Type()))
		}
	}
	var opaque bool
	for _, n := range info.members {
		if f := m.joinedBy(n.term); f != nil {
			info.collection = f
		} else {
			opaque = true
		}
	}
	if info.collection == nil {
		return unnamed()
	}
	for _, n := range info.members {
		if m.IsElement(info.collection, n.term) {
			info.definition = n
			return unnamed()
		}
	}
	for _, n := range info.members {
		if m.joinedBy(n.term) == nil {
			continue
		}
		if value := m.joinedValue(n); value != nil {
			info.definition = n
			return value
		}
	}
	if !opaque && m.waits(info) {
		return nil
	}
	return m.observedValue(info)
}

// waits reports whether a class is made of one whose value is being worked out, which will then do without it.
func (m *Model) waits(info *classInfo) bool {
	return slices.ContainsFunc(info.members, func(n *node) bool {
		return slices.ContainsFunc(n.args, func(arg *node) bool { return m.info(arg) != info && m.info(arg).value == nil })
	})
}

// joinedValue returns the value that a collection has by its parts, or nil.
func (m *Model) joinedValue(n *node) *Value {
	args := m.valuesOf(n.args)
	if slices.Contains(args, nil) {
		return nil
	}
	return m.join(n.term, args, n.args)
}

// observedValue returns the least collection that has what the observers of a class see.
func (m *Model) observedValue(info *classInfo) *Value {
	f := info.collection
	if !f.IsList() {
		return m.multiset(f, m.observedItems(f, info, 0))
	}
	var items []Item
	length := -1
	for _, n := range info.observers {
		t := n.term
		switch {
		case t.Op() != f:
		case m.IsLength(t):
			length = m.smallNumber(m.valueOf(n))
		case t.Form() == checker.At:
			place, element := m.smallNumber(m.valueOf(n.args[1])), m.valueOf(n)
			if place >= 0 && element != nil && !slices.ContainsFunc(items, func(item Item) bool { return item.N == place }) {
				items = append(items, Item{element, place, n})
			}
		}
	}
	if length < 0 {
		for _, item := range items {
			length = max(length, item.N+1)
		}
	}
	return m.list(f, slices.DeleteFunc(items, func(item Item) bool { return item.N >= length }), max(length, 0))
}

func atLeast(items []Item, item Item) []Item {
	if item.Value == nil || item.N <= 0 {
		return items
	}
	if at := slices.IndexFunc(items, func(old Item) bool { return old.Value == item.Value }); at >= 0 {
		items[at].N = max(items[at].N, item.N)
		return items
	}
	return append(items, item)
}

// smallNumber returns a natural that can be a length or a place, or else -1.
func (m *Model) smallNumber(v *Value) int {
	if v == nil || v.Kind != Numeral {
		return -1
	}
	if n, ok := v.Number.Small(); ok && n < 1<<24 {
		return max(n, -1)
	}
	return -1
}

// lookUp returns an active node that applies the function of t to some values.
func (m *Model) lookUp(symbol int32, args []*Value) *node {
	for _, n := range m.applied[applicationHash(symbol, args)] {
		if n.symbol == symbol && slices.EqualFunc(n.args, args, func(a *node, v *Value) bool { return m.valueOf(a) == v }) {
			return n
		}
	}
	return nil
}

func applicationHash(symbol int32, args []*Value) uint64 {
	hash := uint64(symbol)
	for _, arg := range args {
		hash = hash*0x9e3779b97f4a7c15 + uint64(arg.id)
	}
	return hash
}

// termOf returns a term with a value.
func (m *Model) termOf(v *Value) *term {
	if v.node != nil {
		return v.node.term
	}
	switch v.Kind {
	case Numeral:
		return m.Numeral(v.Number)
	case Constructed:
		args := make([]*term, len(v.Args))
		for i, arg := range v.Args {
			args[i] = m.termOf(arg)
		}
		return m.Construct(v.Op, args...)
	case Collection:
		var parts []*term
		for _, item := range m.Members(v.Op, v) {
			parts = append(parts, slices.Repeat([]*term{m.termOfItem(item)}, min(item.N, 4))...)
		}
		return m.Call(v.Op, parts...)
	}
	return v.Term
}

func (m *Model) termOfItem(item Item) *term {
	if item.node != nil {
		return item.node.term
	}
	return m.termOf(item.Value)
}

// collectionOfType returns the first collection that can head a value of a type, or nil.
func (s *Solver) collectionOfType(typ checker.Type) *checker.Op {
	constructors := s.Constructors(typ)
	if at := slices.IndexFunc(constructors, (*checker.Op).IsCollection); at >= 0 && typ.Value {
		return constructors[at]
	}
	return nil
}

// observedItems returns the elements that the observers of a multiset see, in it or in what is left of it.
func (m *Model) observedItems(f *checker.Op, info *classInfo, depth int) (items []Item) {
	for _, n := range info.observers {
		switch t := n.term; {
		case t.Op() != f:
		case t.Form() == checker.Has && m.holds(n):
			items = atLeast(items, Item{m.valueOf(n.args[0]), int(t.Head().N), n.args[0]})
		case m.IsMultiplicity(t):
			items = atLeast(items, Item{m.valueOf(n.args[0]), m.smallNumber(m.valueOf(n)), n.args[0]})
		case t.Form() == checker.Minus && m.IsElement(f, t.Arg(1)) && len(m.info(n).members) == 1 && depth < len(m.activeNodes):
			for _, item := range m.observedItems(f, m.info(n), depth+1) {
				if item.Value == m.valueOf(n.args[1]) {
					item.N++
				}
				items = atLeast(items, item)
			}
		}
	}
	return items
}

// Terms yields the terms that the model gives values to.
func (m *Model) Terms() iter.Seq[*term] {
	return func(yield func(*term) bool) {
		for _, n := range m.activeNodes {
			if !yield(n.term) {
				return
			}
		}
	}
}

// Core returns the literals that make the suppositions true, without those that only lemmas and hypotheses ask for.
func (m *Model) Core() (formulas []*term) {
	seen := map[literal]bool{}
	var justify func(c *clause)
	justify = func(c *clause) {
		at := slices.IndexFunc(c.literals, func(l literal) bool { return m.isActive[l] })
		if at < 0 || seen[c.literals[at]] {
			return
		}
		l := c.literals[at]
		seen[l] = true
		atom := m.variables[l.variable()].atom
		if atom.Form() != checker.And && (atom.Form() != checker.Exists || l.isNegative()) && !isEquivalence(atom) {
			formulas = append(formulas, m.formulaOf(l))
			return
		}
		for _, needed := range m.needs[l] {
			justify(needed)
		}
	}
	for _, c := range m.supposed {
		justify(c)
	}
	return formulas
}
