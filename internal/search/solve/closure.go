package solve

import (
	"slices"

	"reprove/checker"
)

// One node reaches another unless some set has the first, lacks the second, and is closed under the links. To use that
// it does reach it, the solver needs a set that a link must then leave. It takes one that the problem has, or none, or
// that of all targets, and moves a few nodes in or out until the set is closed in the model.

// maxMoves bounds the nodes that are moved, and maxRepairs the sets that are made of one.
const maxMoves, maxRepairs = 4, 2

// setsPerCost is how many sets may be tried before that costs more.
const setsPerCost = 5

// isNodeSet reports whether a variable stands for such a set.
func (w *Workspace) isNodeSet(q *quantifier, i int) bool {
	return q.vars[i].Type() == checker.Type{} && slices.Contains(w.sourcesOf(q, i).collections, w.IntegerBags())
}

// A repair is the search for the moves that make one set meet the body of a quantifier.
type repair struct {
	*matcher
	set     *term // the variable
	base    binding
	members []Item
	found   [][]binding
}

// guessSet tries the sets that come of the fewest moves. It is the last guess, and its sets are never sure, since the
// model may lack some links.
func (x *matcher) guessSet(v *term) bool {
	defer func(unsure, newest int) { x.unsure, x.newest, x.env[slot(v)] = unsure, newest, binding{} }(x.unsure, x.newest)
	x.unsure++
	newest := max(x.newest, x.costOfSet())
	for _, base := range x.nodeSets(v) {
		least := newest + 2 // a set of the problem's own is far likelier to help than another
		if base.node != nil {
			least = max(newest, base.generation())
		}
		if least+x.penalty >= x.limit {
			x.Exact = false
			continue
		}
		r := &repair{matcher: x, set: v, base: base, members: x.Members(x.IntegerBags(), base.value)}
		for moves := 0; moves <= maxMoves && r.found == nil; moves++ {
			r.extend(nil, moves)
		}
		for _, moved := range r.beginnings() {
			if base.value == x.empty(x.IntegerBags()) && r.offerArrival(moved) {
				continue
			}
			set := r.after(moved)
			x.env[slot(v)], x.newest = set, max(least, set.generation())+max(len(moved)-1, 0)
			if !x.found() {
				return false
			}
		}
	}
	return true
}

// costOfSet is that of an instance which speaks of a set. It brings more nodes, which must not soon lead to another.
func (x *matcher) costOfSet() (cost int) {
	for _, b := range x.env[x.q.first : x.q.first+len(x.q.vars)] {
		cost = max(cost, 4*b.generation())
	}
	return cost + x.sets/setsPerCost
}

// beginnings returns the repairs, each also without its youngest nodes. Those are mostly astray only because the
// lemmas about them are yet to come.
func (r *repair) beginnings() (found [][]binding) {
	for _, moved := range r.found {
		slices.SortStableFunc(moved, func(a, b binding) int { return a.generation() - b.generation() })
		for i := range moved {
			if i == 0 && r.members != nil || i > 0 && moved[i-1].generation() < moved[i].generation() {
				found = append(found, moved[:i])
			}
		}
		found = append(found, moved)
	}
	return found
}

// nodeSets returns the sets to start from.
func (x *matcher) nodeSets(v *term) (sets []binding) {
	bags := x.IntegerBags()
	for _, n := range x.activeNodes {
		if n.term.Form() == checker.Witness && n.term.Type() == (checker.Type{}) && x.info(n).collection == bags {
			sets = append(sets, x.bindingOfNode(n))
		}
	}
	for _, t := range append(x.targets(x.q.body, v, nil), x.Empty(bags)) {
		t = x.instance(t)
		if value := x.Value(t); value != nil {
			sets = append(sets, binding{value: value, term: t})
		}
	}
	return sets
}

// targets returns the set of all targets, for each kind of link that a formula says must not leave a set.
// The quantifier is the innermost around the formula, or nil.
func (w *Workspace) targets(formula, set *term, q *quantifier) (sets []*term) {
	switch formula.Form() {
	case checker.Not, checker.And:
		for _, part := range formula.Args() {
			for _, found := range w.targets(part, set, q) {
				sets = appendNew(sets, found)
			}
		}
	case checker.Exists:
		if inner := w.quantifierOf(formula.Arg(0)); formula.Mentions(set) {
			return w.targets(inner.body, set, inner)
		}
	case checker.Has:
		link, all, bags := formula.Arg(0), formula.Arg(1), w.IntegerBags()
		for i := 0; q != nil && link.IsRigid() && !all.Mentions(q.vars...) && i < len(link.Args()); i++ {
			if slices.Contains(q.body.Conjuncts(), w.Not(w.Has(bags, 1, link.Arg(i), set))) {
				x, head := w.Var(firstBound+1<<15, w.ElementOf(formula.Op(), all)), checker.Head{Form: checker.Fold, Op: formula.Op().ID, Into: bags.ID}
				sets = append(sets, w.NewFold(head, x, w.If(w.Test(link.Op(), x), w.Select(link.Op(), i, x), w.Empty(bags)), all))
			}
		}
	}
	return sets
}

// extend makes at most so many more moves, each of a node that makes the body false.
func (r *repair) extend(moved []binding, left int) {
	r.env[slot(r.set)] = binding{value: r.valueAfter(moved)}
	at := slices.IndexFunc(r.q.conjuncts, func(c conjunct) bool {
		return c.formula.Mentions(r.set) && r.truthOf(c.formula) == no
	})
	if at < 0 {
		r.found = append(r.found, slices.Clone(moved))
		return
	}
	if left == 0 {
		return
	}
	for _, culprit := range r.blame(r.q.conjuncts[at].formula) {
		isMoved := slices.ContainsFunc(moved, func(b binding) bool { return b.value == culprit.value })
		if !isMoved && len(r.found) < maxRepairs {
			r.extend(append(moved, culprit), left-1)
		}
	}
}

// blame returns the nodes whose membership gives a formula its truth.
func (r *repair) blame(formula *term) (nodes []binding) {
	switch {
	case !formula.Mentions(r.set):
	case formula.Form() == checker.Not:
		return r.blame(formula.Arg(0))
	case formula.Form() == checker.And:
		holds := r.truthOf(formula)
		for _, part := range formula.Args() {
			if holds == yes || nodes == nil && r.truthOf(part) == no {
				nodes = append(nodes, r.blame(part)...)
			}
		}
	case formula.Form() == checker.Exists:
		q := r.quantifierOf(formula.Arg(0))
		r.each(q, r.MaxCost, func(inner *matcher) bool {
			if inner.unsure == 0 {
				nodes = r.blame(q.body)
			}
			return inner.unsure > 0
		})
	case formula.Form() == checker.Has && formula.Arg(1) == r.set:
		if value := r.Value(formula.Arg(0)); value != nil {
			t := r.instance(formula.Arg(0))
			nodes = []binding{{value: value, node: r.activeNode(t), term: t}}
		}
	}
	return nodes
}

func (r *repair) isMember(node binding) bool {
	return slices.ContainsFunc(r.members, func(item Item) bool { return item.Value == node.value })
}

func (r *repair) valueAfter(moved []binding) *Value {
	items := slices.DeleteFunc(slices.Clone(r.members), func(item Item) bool {
		return slices.ContainsFunc(moved, func(node binding) bool { return node.value == item.Value })
	})
	for _, node := range moved {
		if !r.isMember(node) {
			items = append(items, Item{node.value, 1, node.node})
		}
	}
	return r.multiset(r.IntegerBags(), items)
}

// after returns the set that some moves make.
func (r *repair) after(moved []binding) binding {
	bags, base := r.IntegerBags(), r.termOfBinding(r.base)
	x := r.Var(firstBound+1<<15, r.ElementOf(bags, base))
	set := binding{value: r.valueAfter(moved), node: r.base.node}
	var added, leaves []*term
	for _, node := range moved {
		if r.isMember(node) {
			leaves = append(leaves, r.Equal(x, node.term))
		} else {
			added = append(added, node.term)
		}
		if node.node != nil && (set.node == nil || node.node.generation > set.node.generation) {
			set.node = node.node
		}
	}
	if leaves != nil {
		base = r.NewFold(checker.Head{Form: checker.Fold, Op: bags.ID, Into: bags.ID}, x, r.If(r.Or(leaves...), r.Empty(bags), x), base)
	}
	set.term = r.Construct(bags, append(added, base)...)
	return set
}

// offerArrival has the search try that the last node of a path is the one that the path must come to.
// Otherwise each model would only get another link.
func (r *repair) offerArrival(path []binding) (offered bool) {
	if len(path) < 2 || path[len(path)-1].generation() == 0 {
		return false
	}
	last := path[len(path)-1]
	for _, c := range r.q.conjuncts {
		atom, positive := c.formula.Atom()
		if positive || atom.Form() != checker.Has || atom.Arg(1) != r.set {
			continue
		}
		arrives := r.Normal(r.Equal(last.term, r.instance(atom.Arg(0))))
		offered = arrives.Form() == checker.Equal && r.offer(checker.Resolve, arrives, last.generation(), func() {
			r.literalLemma(last.node, r.By(checker.Resolve, arrives, r.Not(arrives)))
		}) || offered
	}
	return offered
}

// offerExtremes is for links that are numbered, as those of a ring that init makes. Their order is an induction:
// it brings in the first and the last link whose source is in a set, and those whose source is not.
func (m *Model) offerExtremes(atom *term) {
	q := m.quantifierOf(atom.Arg(0))
	if len(q.vars) != 1 || !q.vars[0].IsOnly(checker.Integers) {
		return
	}
	var bounds []*term
	var inside, outside *term
	for _, c := range q.body.Conjuncts() {
		switch part, positive := c.Atom(); {
		case part.Form() == checker.NonNegative:
			bounds = append(bounds, c)
		case part.Form() != checker.Has || part.Op() != m.IntegerBags() || part.Arg(1).Form() != checker.Witness:
		case positive:
			inside = part
		default:
			outside = part
		}
	}
	if inside == nil || outside == nil || inside.Arg(1) != outside.Arg(1) {
		return
	}
	measures := q.vars
	for _, bound := range bounds {
		room, positive := bound.Atom()
		if positive {
			measures = append(slices.Clip(measures), room.Arg(0))
		} else {
			measures = append(slices.Clip(measures), m.Sub(m.Int(-1), room.Arg(0)))
		}
	}
	m.offer(checker.Minimal, atom, 0, func() {
		for _, side := range []*term{inside, m.Not(inside)} {
			for _, measure := range []*term{measures[0], measures[len(measures)-1]} {
				m.generation = 0
				m.lemma(nil, m.By(checker.Minimal, m.Lambda(q.vars, m.Tuple(m.And(append(bounds, side)...), measure))))
			}
		}
	})
}
