package term

import (
	"fmt"
	"slices"
	"strings"
)

// MaxKindSorts limits the sorts of one kind, whose order is kept as a square table.
const MaxKindSorts = 4000

// A sortNode is a sort on its way into a kind.
type sortNode struct {
	Sort
	subs, supers []*sortNode
	waiting      int // for this many supersorts to get their places
}

// NewSignature orders the named sorts by pairs of a subsort and its supersort, and finds their kinds.
// It has just the kinds of the names. Kinds and their sorts get
// the places that they have in Maude.
func NewSignature(names []string, subsorts [][2]string) (*Signature, error) {
	sig := &Signature{sorts: make(map[string]*Sort, len(names)), byName: map[string][]*Symbol{},
		byRank: map[rankKey][]*Symbol{}, specials: map[Special]*Symbol{}}
	nodes := map[string]*sortNode{}
	node := func(name string) *sortNode {
		if nodes[name] == nil {
			nodes[name] = &sortNode{Sort: Sort{Name: name}}
		}
		return nodes[name]
	}
	for _, pair := range subsorts {
		sub, super := node(pair[0]), node(pair[1])
		sub.supers, super.subs = append(sub.supers, super), append(super.subs, sub)
		super.subsorts = append(super.subsorts, &sub.Sort)
		sub.waiting++
	}
	for _, name := range names {
		if first := node(name); first.Kind == nil {
			kind := &Kind{Index: len(sig.Kinds), signature: sig}
			sig.Kinds = append(sig.Kinds, kind)
			if err := kind.order(first.connect(kind, nil)); err != nil {
				return nil, err
			}
			for _, s := range kind.Sorts[1:] {
				sig.sorts[s.Name] = s
			}
		}
	}
	return sig, nil
}

// connect puts n and all sorts connected to it in the kind, and appends them to component.
func (n *sortNode) connect(kind *Kind, component []*sortNode) []*sortNode {
	if n.Kind != nil {
		return component
	}
	n.Kind = kind
	for _, sub := range n.subs {
		component = sub.connect(kind, component)
	}
	component = append(component, n)
	for _, super := range n.supers {
		component = super.connect(kind, component)
	}
	return component
}

// order places the maximal sorts first, and each other sort once all its supersorts have places.
func (k *Kind) order(component []*sortNode) error {
	if len(component) > MaxKindSorts {
		return fmt.Errorf("the kind of %s has more sorts than the limit of %d", component[0].Name, MaxKindSorts)
	}
	top := &Sort{Kind: k}
	var placed []*sortNode
	var maximal []string
	for _, n := range component {
		if n.waiting == 0 {
			placed, maximal, top.subsorts = append(placed, n), append(maximal, n.Name), append(top.subsorts, &n.Sort)
		}
	}
	top.Name, k.Sorts = "["+strings.Join(maximal, ",")+"]", append(make([]*Sort, 0, len(component)+1), top)
	for i := 0; i < len(placed); i++ {
		placed[i].Index, k.Sorts = len(k.Sorts), append(k.Sorts, &placed[i].Sort)
		for _, sub := range placed[i].subs {
			if sub.waiting--; sub.waiting == 0 {
				placed = append(placed, sub)
			}
		}
	}
	if i := slices.IndexFunc(component, func(n *sortNode) bool { return n.waiting > 0 }); i >= 0 {
		return fmt.Errorf("the subsorts at or above %s form a cycle", component[i].Name)
	}
	for _, s := range slices.Backward(k.Sorts) {
		s.below = make([]bool, len(k.Sorts))
		s.below[s.Index] = true
		for _, sub := range s.subsorts {
			for i := sub.Index; i < len(s.below); i++ {
				s.below[i] = s.below[i] || sub.below[i]
			}
		}
	}
	return nil
}
