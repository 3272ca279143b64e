package solve

import (
	"iter"
	"slices"

	"reprove/checker"
)

// Votes are often messages that a function counts. Two counts that add up to more than there are voters have a voter
// in common, though no message. So the pigeonhole argument is made about one field of the elements, their key.

// A key is an argument of a constructor that can name a process. The zero key is the element itself.
type key struct {
	op    *checker.Op
	index int
}

// A keyed is a count of elements with one constructor, and the multiset of their keys.
type keyed struct {
	*tally
	key  key
	bag  *checker.Op
	keys *term
}

// offerSharedKeys asks for a key that two counts share, or one repeats, where the keys seem to lie in an interval that
// is too small for all of them.
func (d diagram) offerSharedKeys(cost int) (offered bool) {
	if d.offerBearers(cost) {
		return true
	}
	counts, order := map[key][]keyed{}, []key(nil)
	for _, t := range d.sums {
		if t.value.Sign() <= 0 || !t.term.Op().Comm || t.term.Op().Merges() {
			continue
		}
		for k, keys := range d.keysOf(t.term) {
			counts[k], order = append(counts[k], keyed{t, k, d.IntegerBags(), keys}), appendNew(order, k)
		}
	}
	for _, k := range order {
		for _, within := range d.intervals(k.isHeldBy) {
			for i, one := range counts[k] {
				for _, other := range counts[k][:i] {
					offered = d.offerSharedKey(k, one, other, within, cost) || offered
				}
			}
		}
	}
	return offered
}

// isHeldBy reports whether a node is the key of some element.
func (k key) isHeldBy(n *node) bool {
	isSelected := n.term.Form() == checker.Select && n.term.Op() == k.op && int(n.term.Head().N) == k.index
	return isSelected || slices.ContainsFunc(n.root.parents, func(p *node) bool {
		return p.active && p.term.IsRigid() && p.term.Op() == k.op && sameClass(p.args[k.index], n)
	})
}

// of returns the key of an element, or nil.
func (k key) of(item Item) *Value {
	if k.op == nil {
		return item.Value
	}
	if item.Kind != Constructed || item.Op != k.op {
		return nil
	}
	return item.Args[k.index]
}

// keysOf yields the fields that a count leaves open, each with the multiset of its values in the counted elements.
func (m *Model) keysOf(count *term) iter.Seq2[key, *term] {
	return func(yield func(key, *term) bool) {
		defer m.Release(m.Mark())
		x := m.Fresh(m.ElementOf(count.Op(), count.Source()))[0]
		counted, op := m.countedIn(m.Weigh(count, x), x)
		bags := m.IntegerBags()
		for i := 0; op != nil && i < op.Arity(); i++ {
			field := m.Select(op, i, x)
			if m.IsFinite(field.Type()) || m.collectionOfType(field.Type()) != nil || m.Replace(counted, []*term{field}, []*term{m.Int(0)}) != counted {
				continue
			}
			head := checker.Head{Form: checker.Fold, Op: count.Op().ID, Into: bags.ID}
			if !yield(key{op, i}, m.NewFold(head, x, m.If(counted, field, m.Empty(bags)), count.Source())) {
				return
			}
		}
	}
}

// countedIn returns the test that an element has the weight 1, and the constructor of those that do.
// That is nil if there is no one such, or if the weight may be other than 0 and 1.
func (m *Model) countedIn(weight, x *term) (*term, *checker.Op) {
	if weight.Form() == checker.If && weight.Arg(1) == m.Int(1) && weight.Arg(2) == m.Int(0) {
		return weight.Arg(0), inspectedBy(weight.Arg(0), x)
	}
	if only := m.Constructors(x.Type()); weight == m.Int(1) && len(only) == 1 && only[0].IsFree() && m.MayBe(x.Type()) == 0 && !m.IsOpen(x.Type()) {
		return m.Bool(true), only[0]
	}
	return nil, nil
}

// inspectedBy returns a constructor that a formula tests a variable for, or selects a field of, or else nil.
func inspectedBy(formula, x *term) *checker.Op {
	if form := formula.Form(); (form == checker.Test || form == checker.Select) && formula.Arg(0) == x {
		return formula.Op()
	}
	for _, arg := range formula.Args() {
		if op := inspectedBy(arg, x); op != nil {
			return op
		}
	}
	return nil
}

func (d diagram) offerSharedKey(k key, one, other keyed, within interval, cost int) bool {
	if one.value.Add(other.value).Cmp(within.size) <= 0 {
		return false
	}
	seen := map[*Value]bool{}
	for _, count := range []keyed{one, other} {
		for _, item := range d.elements {
			if count.shares[item.Value].Sign() == 0 {
				continue
			}
			if seen[k.of(item)] {
				return false // the model has such a key already
			}
			seen[k.of(item)] = true
		}
	}
	bags := d.IntegerBags()
	whole := d.Make(checker.Head{Form: checker.Range}, within.low, within.high)
	terms := []*term{d.Length(bags, whole), d.Int(-1), d.Length(bags, one.keys), d.Int(1), d.Length(bags, other.keys), d.Int(1)}
	owner := later(one.node, other.node)
	return terms[0].Form() == checker.Fold && d.offer(checker.Venn, d.Tuple(terms...), cost, func() {
		d.generation = 0 // few such lemmas are offered, and the argument has only begun
		d.lemma(owner, d.Derive(checker.Venn, terms))
	})
}

// offerBearers asks for the first two elements that have a key which is said to be shared.
func (d diagram) offerBearers(cost int) (offered bool) {
	for i, t := range d.sums {
		if t.residue.Sign() <= 0 || !d.countsOneKey(t.term) {
			continue
		}
		if counted := d.countedBy(t); len(counted) < 2 {
			plane := make([]number, len(d.sums))
			plane[i] = checker.Int(1)
			offered = d.offerRegion(plane, counted, min(cost, 1)) || offered
		}
	}
	return offered
}

// countsOneKey reports whether a sum has the form that the copies of one key in a multiset of keys simplify to.
func (m *Model) countsOneKey(sum *term) bool {
	weight := m.quantifierOf(sum.Arg(0)).body
	return weight.Form() == checker.If && weight.Arg(1).Form() == checker.If && weight.Arg(1).Arg(0).Form() == checker.Equal &&
		weight.Arg(1).Arg(1) == m.Int(1) && weight.Arg(2) == m.Int(0)
}
