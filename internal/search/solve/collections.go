package solve

import (
	"slices"

	"reprove/checker"
)

// multiset returns the value with some items, whose values may repeat.
func (m *Model) multiset(f *checker.Op, items []Item) *Value {
	slices.SortStableFunc(items, func(a, b Item) int { return a.id - b.id })
	var distinct []Item
	for _, item := range items {
		if last := len(distinct) - 1; last >= 0 && distinct[last].Value == item.Value {
			distinct[last].N += item.N
		} else {
			distinct = append(distinct, item)
		}
	}
	distinct = slices.DeleteFunc(distinct, func(item Item) bool { return item.N <= 0 })
	switch {
	case len(distinct) == 0:
		return m.empty(f)
	case len(distinct) == 1 && distinct[0].N == 1:
		return distinct[0].Value
	}
	return m.intern(Value{Kind: Collection, Op: f, Items: distinct})
}

func (m *Model) empty(f *checker.Op) *Value { return m.constructed(m.Empty(f).Op(), nil) }

// list returns the value with items at some places, and gaps at the others.
func (m *Model) list(f *checker.Op, items []Item, length int) *Value {
	slices.SortFunc(items, func(a, b Item) int { return a.N - b.N })
	switch {
	case length == 0:
		return m.empty(f)
	case length == 1 && len(items) == 1:
		return items[0].Value
	}
	return m.intern(Value{Kind: Collection, Op: f, Items: items, Length: length})
}

// Items returns the items of a value as a collection of f, and its length as a list. They must not be changed.
func (m *Model) Items(f *checker.Op, v *Value) (items []Item, length int) {
	switch {
	case v.Kind == Collection && v.Op == f:
		return v.Items, v.Length
	case v.Kind == Constructed && slices.Contains(v.Op.EmptyOf(), f):
		return nil, 0
	case v.Kind == Unnamed && !m.IsElement(f, v.Term) && (v.node == nil || m.info(v.node).definition == nil):
		return nil, 0 // nothing looks at it
	case f.IsList():
		return []Item{{v, 0, v.node}}, 1
	}
	return []Item{{v, 1, v.node}}, 1
}

// Members returns the elements of a collection, each with the number of its copies.
func (m *Model) Members(f *checker.Op, v *Value) []Item {
	items, _ := m.Items(f, v)
	if !f.IsList() {
		return items
	}
	var members []Item
	for _, item := range items {
		if at := slices.IndexFunc(members, func(old Item) bool { return old.Value == item.Value }); at >= 0 {
			members[at].N++
		} else {
			members = append(members, Item{item.Value, 1, item.node})
		}
	}
	return members
}

func (m *Model) copies(f *checker.Op, x, collection *Value) int {
	for _, item := range m.Members(f, collection) {
		if item.Value == x {
			return item.N
		}
	}
	return 0
}

// join returns the value of a term that builds a collection, from those of its operands. It is nil if that is unknown.
func (m *Model) join(t *term, args []*Value, _ []*node) *Value {
	f := m.joinedBy(t)
	switch t.Form() {
	case checker.Construct, checker.Call:
		return m.concatenate(f, args, t.Form() == checker.Call)
	case checker.Minus:
		return m.minus(f, args[0], args[1])
	case checker.Take, checker.Drop:
		return m.segment(t, args[0], args[1])
	case checker.Range:
		return m.integersIn(args[0], args[1])
	}
	var parts []*Value
	source := args[len(args)-1]
	items, length := m.Items(t.Op(), source)
	if t.Op().IsList() && length > len(items) && f.IsList() {
		return nil
	}
	for _, item := range items {
		part := m.weigh(t, args, binding{value: item.Value, node: item.node})
		if part == nil {
			return nil
		}
		if t.Op().IsList() {
			item.N = 1
		}
		parts = append(parts, slices.Repeat([]*Value{part}, min(item.N, 16))...)
	}
	return m.concatenate(f, parts, t.Head().N == 1)
}

func (m *Model) concatenate(f *checker.Op, parts []*Value, merges bool) *Value {
	var all []Item
	total := 0
	for _, part := range parts {
		items, length := m.Items(f, part)
		for _, item := range items {
			if f.IsList() {
				item.N += total
			}
			all = append(all, item)
		}
		total += length
	}
	if f.IsList() {
		return m.list(f, all, total)
	}
	joined := m.multiset(f, all)
	if !merges || joined.Kind != Collection {
		return joined
	}
	all = slices.Clone(joined.Items)
	for i, item := range all {
		if item.N > 1 && m.Normal(m.Has(f, 2, m.termOfItem(item), m.Call(f, m.termOfItem(item), m.termOfItem(item)))) != m.True {
			all[i].N = 1
		}
	}
	return m.multiset(f, all)
}

func (m *Model) minus(f *checker.Op, whole, part *Value) *Value {
	items, length := m.Items(f, whole)
	items = slices.Clone(items)
	for _, gone := range m.Members(f, part) {
		if !f.IsList() {
			items = append(items, Item{gone.Value, -gone.N, gone.node})
			continue
		}
		for range gone.N {
			if at := slices.IndexFunc(items, func(item Item) bool { return item.Value == gone.Value }); at >= 0 {
				items, length = slices.Delete(items, at, at+1), length-1
				for i := at; i < len(items); i++ {
					items[i].N--
				}
			}
		}
	}
	if f.IsList() {
		return m.list(f, items, length)
	}
	return m.multiset(f, items)
}

func (m *Model) segment(t *term, list, place *Value) *Value {
	items, length := m.Items(t.Op(), list)
	cut := min(max(m.smallNumber(place), 0), length)
	from, to := 0, cut
	if t.Form() == checker.Drop {
		from, to = cut, length
	}
	var kept []Item
	for _, item := range items {
		if from <= item.N && item.N < to {
			kept = append(kept, Item{item.Value, item.N - from, item.node})
		}
	}
	return m.list(t.Op(), kept, to-from)
}

// integersIn returns those integers of a range that some active term has. The others are alike, and are drawn on demand.
func (m *Model) integersIn(low, high *Value) *Value {
	var items []Item
	for _, n := range m.activeNodes {
		if form := n.term.Form(); form != checker.Witness && form != checker.Variable || !n.term.IsOnly(checker.Integers) {
			continue
		}
		if v := m.valueOf(n); v != nil && v.Number.Cmp(low.Number) >= 0 && v.Number.Cmp(high.Number) < 0 {
			items = atLeast(items, Item{v, 1, n})
		}
	}
	return m.multiset(m.IntegerBags(), items)
}

// weigh returns what a fold with some operands makes of one element.
func (m *Model) weigh(fold *term, operands []*Value, element binding) *Value {
	q := m.quantifierOf(fold.Arg(0))
	defer m.restore(q, m.save(q))
	for i, operand := range operands[:len(operands)-1] {
		m.env[q.first+i] = binding{value: operand}
	}
	m.env[q.first+len(operands)-1] = element
	return m.Value(q.body)
}

// total returns the value of a sum over the elements that the model names.
func (m *Model) total(fold *term, operands []*Value) *Value {
	source := operands[len(operands)-1]
	if _, length := m.Items(fold.Op(), source); fold.Op().IsList() && m.IsLength(fold) {
		return m.numeral(checker.Int(length))
	}
	var total number
	for _, item := range m.Members(fold.Op(), source) {
		weight := m.weigh(fold, operands, binding{value: item.Value, node: item.node})
		if weight == nil {
			return nil
		}
		total = total.Add(weight.Number.Mul(checker.Int(item.N)))
	}
	return m.numeral(total)
}
