package solve

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// checkMembership makes sure that a collection has an element just if the search says so.
func (m *Model) checkMembership(n *node) {
	t, x, collection := n.term, n.args[0], n.args[1]
	f, info := t.Op(), m.info(collection)
	if (m.copies(f, m.valueOf(x), info.value) >= int(t.Head().N)) == m.holds(n) {
		return
	}
	m.Exact = false
	switch {
	case info.definition != nil && info.definition != collection:
		m.substitute(t, collection, info.definition, max(int(t.Head().N)-2, 0))
	case f.IsList():
		m.offer(checker.Locate, t, n.generation, func() { m.lemma(n, m.By(checker.Locate, t)) })
	case info.definition == nil:
		m.explainCopies(x, info)
	case t.Arg(1).Form() == checker.Minus:
		m.offerRemoval(n)
	case t.Arg(1).Form() == checker.Fold || t.Arg(1).Form() == checker.Call:
		m.offer(checker.Count, t, 0, func() { m.equationLemma(n, m.By(checker.Count, t)) })
	}
}

// explainCopies ties a false membership to the observers that say that the element is there.
func (m *Model) explainCopies(x *node, info *classInfo) {
	for _, other := range info.observers {
		switch t := other.term; {
		case t.Form() == checker.Minus && len(m.info(other).members) == 1:
			m.explainCopies(x, m.info(other))
		case t.Form() != checker.Has || !m.holds(other) || m.valueOf(other.args[0]) != m.valueOf(x):
		case t.Arg(1).Form() == checker.Minus:
			m.offerRemoval(other)
		default:
			m.compare(x, other.args[0])
		}
	}
}

// offerRemoval relates a membership in what is left of a collection to the whole.
func (m *Model) offerRemoval(n *node) {
	m.offerHeadCount(n)
	m.offer(checker.Member, n.term, n.generation+2, func() {
		m.generation = n.generation
		m.equationLemma(n, m.By(checker.Member, n.term))
	})
}

func (m *Model) offerCount(owner *node, has *term) {
	if has.Form() == checker.Has {
		m.offer(checker.Count, has, 0, func() {
			m.generation = owner.generation
			m.literalLemma(owner, m.Derive(checker.State, nil, m.By(checker.Count, has)))
		})
	}
}

// checkPlace makes sure that an element of a list is the one that the list's value has there.
func (m *Model) checkPlace(n *node) {
	list := n.args[0]
	info := m.info(list)
	if definition := info.definition; definition != nil && definition != list {
		items, length := m.Items(n.term.Op(), info.value)
		place := m.smallNumber(m.valueOf(n.args[1]))
		agrees := slices.ContainsFunc(items, func(item Item) bool { return item.N == place && item.Value == m.valueOf(n) })
		if !agrees && 0 <= place && place < length {
			m.substitute(n.term, list, definition, 0)
		}
	}
	// A hypothesis about the list that a segment is cut from needs a term for the same place there.
	for _, member := range info.members {
		isCut := member.term.Form() == checker.Drop || m.joinedBy(member.term) != nil
		if isCut && member != list && n.generation == 0 && member.generation == 0 {
			m.offerSubstitution(n.term, list, member, 1)
		}
	}
}

// checkJoin makes sure that a collection which is built from parts has the value of its class.
func (m *Model) checkJoin(n *node, info *classInfo) {
	f, own := m.joinedBy(n.term), m.joinedValue(n)
	if own == info.value {
		return
	}
	m.Exact = false
	base := info.definition
	if base != n {
		m.offerUnknownImages(n)
	}

	if base == nil {
		at := slices.IndexFunc(info.members, func(o *node) bool { return m.joinedBy(o.term) == nil })
		if at < 0 {
			return
		}
		base = info.members[at]
	}
	observe := func(observer func(*term) *term, cost int) {
		if t := observer(base.term); t.Form() != checker.Literal {
			m.substitute(t, base, n, cost)
		} else {
			m.substitute(observer(n.term), n, base, cost)
		}
	}
	if own == nil {
		// The value of a fold is not known, so all that is seen of the class must be said of the fold too.
		for _, observer := range info.observers {
			if source := observer.observed(); source != n {
				m.substitute(observer.term, source, n, 0)
			}
		}
		return
	}
	if f.IsList() {
		m.checkList(f, n, base, own, observe)
		return
	}
	for _, item := range slices.Concat(m.Members(f, own), m.Members(f, info.value)) {
		here, there := m.copies(f, item.Value, own), m.copies(f, item.Value, info.value)
		x := m.termOfItem(item)
		switch fewer := min(here, there); {
		case here == there:
		case fewer < 3:
			observe(func(c *term) *term { return m.Has(f, fewer+1, x, c) }, 0)
		default:
			observe(func(c *term) *term { return m.Multiplicity(f, x, c) }, 0)
		}
	}
}

func (m *Model) checkList(f *checker.Op, n, base *node, own *Value, observe func(func(*term) *term, int)) {
	these, length := m.Items(f, own)
	those, otherLength := m.Items(f, m.valueOf(base))
	if length != otherLength {
		observe(func(c *term) *term { return m.Length(f, c) }, 0)
		return
	}
	typ := m.Join(m.ElementOf(f, n.term), m.ElementOf(f, base.term))
	missing := func(items, others []Item, from *node) {
		for _, item := range items {
			if slices.ContainsFunc(others, func(o Item) bool { return o.N == item.N && o.Value == item.Value }) {
				continue
			}
			place, generation := m.placeOf(f, from, item.N, 0), 0
			if item.node != nil {
				generation = item.node.generation
			}
			observe(func(c *term) *term { return m.Make(checker.Head{Form: checker.At, Op: f.ID, Type: typ}, c, place) }, generation)
		}
	}
	missing(these, those, n)
	missing(those, these, base)
}

// placeOf returns a term for a place in a list, that says why the element is there.
func (m *Model) placeOf(f *checker.Op, list *node, place, depth int) *term {
	t, info := list.term, m.info(list)
	switch {
	case depth > 20 || m.IsElement(f, t):
	case t.Form() == checker.Construct && t.Op() == f:
		offset := m.Int(0)
		for _, part := range list.args {
			_, length := m.Items(f, m.valueOf(part))
			if place < length {
				return m.Add(offset, m.placeOf(f, part, place, depth+1))
			}
			place, offset = place-length, m.Add(offset, m.Normal(m.Length(f, part.term)))
		}
	case t.Form() == checker.Take:
		return m.placeOf(f, list.args[0], place, depth+1)
	case t.Form() == checker.Drop:
		if cut := m.smallNumber(m.valueOf(list.args[1])); cut > 0 {
			return m.Sub(m.placeOf(f, list.args[0], place+cut, depth+1), t.Arg(1))
		}
		return m.placeOf(f, list.args[0], place, depth+1)
	case info.definition != nil && info.definition != list:
		return m.placeOf(f, info.definition, place, depth+1)
	default:
		for _, o := range info.observers {
			if o.term.Form() == checker.At && m.smallNumber(m.valueOf(o.args[1])) == place {
				return o.term.Arg(1)
			}
		}
	}
	return m.Int(place)
}

// offerSegment says that a list is made of a Take and a Drop.
func (m *Model) offerSegment(n *node, cost int) {
	m.offer(checker.Describe, n.term, cost, func() {
		m.generation = n.generation
		m.lemma(n, m.By(checker.Describe, n.term))
	})
	cut := m.smallNumber(m.valueOf(n.args[1]))
	if n.term.Form() == checker.Drop {
		cut--
	}
	for _, o := range m.info(n.args[0]).observers {
		if o.term.Form() == checker.At && m.smallNumber(m.valueOf(o.args[1])) == cut {
			m.offerAround(o, cost)
		}
	}
}

// offerAround says that a list is made of an element and what is before and after it.
func (m *Model) offerAround(n *node, cost int) {
	m.offer(checker.Around, n.term, cost, func() {
		m.generation = n.generation
		m.lemma(n, m.By(checker.Around, n.term))
		m.lemma(n, m.By(checker.Describe, m.Drop(n.term.Op(), n.term.Arg(0), n.term.Arg(1))))
	})
}

// offerEnds takes the first and the last integer out of the range that a fold goes through.
func (m *Model) offerEnds(n *node, cost int) {
	m.offer(checker.FoldOver, n.term, cost, func() {
		whole := n.term.Source()
		m.lemma(n, m.By(checker.Describe, whole))
		low, high, one := whole.Arg(0), whole.Arg(1), m.Int(1)
		for _, parts := range [][]*term{
			{m.Sub(high, one), m.Make(whole.Head(), low, m.Sub(high, one))}, {low, m.Make(whole.Head(), m.Add(low, one), high)}, nil,
		} {
			args := slices.Clone(n.term.Args())
			args[len(args)-1] = m.Construct(m.IntegerBags(), parts...)
			m.own(n, m.simplified(m.By(checker.ReplaceArguments, n.term, m.Tuple(args...)), nil, 1))
		}
	})
}

// checkMultiplicity makes sure that a number of copies agrees with each membership of the same element.
func (m *Model) checkMultiplicity(n *node, info *classInfo) {
	for _, other := range info.observers {
		t := other.term
		if t.Form() != checker.Has || m.valueOf(other.args[0]) != m.valueOf(n.args[0]) {
			continue
		}
		if m.holds(other) != (m.valueOf(n).Number.Cmp(checker.Int(int(t.Head().N))) >= 0) {
			m.Exact = false
			m.compare(n.args[0], other.args[0])
			m.offerCount(other, t)
		}
	}
}

// offerHeadCount says that a collection from which many alike elements were taken had at least that many of their kind.
func (m *Model) offerHeadCount(n *node) {
	t, x := n.term, n.term.Arg(0)
	if !m.holds(n) {
		return
	}
	element := m.Var(firstBound+1<<15, m.ElementOf(t.Op(), t.Arg(1)))
	weight := m.Int(1)
	if x.IsRigid() {
		weight = m.If(m.Test(x.Op(), element), weight, m.Int(0))
	}
	count := m.NewFold(checker.Head{Form: checker.Fold, Op: t.Op().ID}, element, weight, m.Minus(t.Op(), t.Arg(1), x))
	m.offerSign(n, count, n.generation)
}

// offerImage says that the image of a multiset is that of one element and that of the rest, where both are asked for.
func (m *Model) offerImage(n *node) {
	rest, f := n.term.Source(), n.term.Op()
	whole := m.activeNode(m.Over(n.term, rest.Arg(0)))
	if whole != nil && f.Comm && rest.Op() == f && m.IsElement(f, rest.Arg(1)) {
		m.offerImageOf(whole, rest.Arg(1), n, n.generation)
	}
}

// offerUnknownImages brings in what a fold makes of the elements of a multiset, where the model does not say.
func (m *Model) offerUnknownImages(n *node) {
	operands := m.valuesOf(n.args)
	if n.term.Form() != checker.Fold || !n.term.Op().Comm || slices.Contains(operands, nil) || !m.weighsByCall(n.term) {
		return
	}
	for _, item := range m.Members(n.term.Op(), operands[len(operands)-1]) {
		if item.node != nil {
			m.offerImageOf(n, item.node.term, later(n, item.node), max(n.generation, item.node.generation)+1)
		}
	}
}

func (m *Model) offerImageOf(whole *node, x *term, owner *node, cost int) {
	f, source := whole.term.Op(), whole.term.Source()
	if !m.IsElement(f, x) {
		return
	}
	m.offer(checker.Extract, m.Tuple(whole.term, x), cost, func() {
		m.generation = cost
		args := slices.Clone(whole.term.Args())
		args[len(args)-1] = m.Construct(f, x, m.Minus(f, source, x))
		extracted := m.By(checker.Extract, m.Int(int(f.ID)), x, source)
		same := m.By(checker.ReplaceArguments, whole.term, m.Tuple(args...))
		if len(extracted.Clause()) == 2 && len(same.Clause()) == 2 {
			m.lemma(owner, m.Derive(checker.Resolve, []*term{extracted.Clause()[0], same.Clause()[1]}, extracted, same))
		}
	})
}

// weighsByCall reports whether what a fold makes of an element is the result of a recursive function.
func (w *Workspace) weighsByCall(fold *term) bool {
	return simplify.IsRecursiveCall(w.quantifierOf(fold.Arg(0)).body)
}
