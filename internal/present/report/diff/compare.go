package diff

import (
	"cmp"
	"slices"

	"reprove/rewrite/term"
)

// maxComparisons bounds the search for similar elements in one collection.
const maxComparisons = 100_000

// compare marks the smallest parts of n that old lacks, and puts n's multisets in the order of old's.
func (s *State) compare(n, old *node) {
	f, g := n.term.Symbol(), old.term.Symbol()
	switch {
	case isCollection(f) && (f.Assoc || f == g):
		n.children = s.compareElements(f, n.children, old.elements(f))
	case g != nil && g.Assoc:
		elements := n.elements(g)
		n.marked = elements == nil
		s.compareElements(g, elements, old.children)
	case f != g || len(n.children) != len(old.children):
		n.marked = true
	case n.children == nil || f.Iter:
		n.marked = !term.Equal(n.term, old.term)
	default:
		for i, child := range n.children {
			s.compare(child, old.children[i])
		}
	}
}

func isCollection(f *term.Symbol) bool { return f != nil && (f.Assoc || f.Comm && f.Special == "") }

func (n *node) elements(join *term.Symbol) []*node {
	switch {
	case n.term.Symbol() == join:
		return n.children
	case join.Identity != nil && term.Equal(n.term, join.Identity):
		return nil
	}
	return []*node{n}
}

// A pairing tells which old element each new one has taken over from.
type pairing struct {
	elements, olds []*node
	places         []int // for each element, that of its old one, or -1
	taken          []bool
}

// compareElements returns the elements in the order in which to show them.
func (s *State) compareElements(join *term.Symbol, elements, olds []*node) []*node {
	p := &pairing{elements, olds, slices.Repeat([]int{-1}, len(elements)), make([]bool, len(olds))}
	p.pairEqual(!join.Comm)
	if join.Comm {
		p.pairSimilar()
		p.pairAny()
	} else {
		p.pairInPlace()
	}
	for i, element := range elements {
		if p.places[i] < 0 {
			element.marked = true
			p.places[i] = len(olds) // after all that were there
		} else {
			s.compare(element, olds[p.places[i]])
		}
	}
	for i, old := range olds {
		if !p.taken[i] && join.Special == "" { // a sum does not lose elements, it changes
			s.Removed = append(s.Removed, old.text())
		}
	}
	if !join.Comm {
		return elements
	}
	return p.ordered()
}

func (p *pairing) pair(element, old int) { p.places[element], p.taken[old] = old, true }

// pairEqual pairs each element with the first equal one that is left, and in a list, that follows the last pair.
func (p *pairing) pairEqual(inOrder bool) {
	byHash := map[uint64][]int{}
	for i, old := range p.olds {
		byHash[old.term.Hash()] = append(byHash[old.term.Hash()], i)
	}
	last := -1
	for i, element := range p.elements {
		candidates := byHash[element.term.Hash()]
		for inOrder && len(candidates) > 0 && candidates[0] < last {
			candidates = candidates[1:]
		}
		if len(candidates) > 0 && term.Equal(element.term, p.olds[candidates[0]].term) {
			last, candidates = candidates[0], candidates[1:]
			p.pair(i, last)
		}
		byHash[element.term.Hash()] = candidates
	}
}

// leftOver returns the elements and the old ones that have no partner.
func (p *pairing) leftOver() (elements, olds []int) {
	for i, place := range p.places {
		if place < 0 {
			elements = append(elements, i)
		}
	}
	for i, taken := range p.taken {
		if !taken {
			olds = append(olds, i)
		}
	}
	return elements, olds
}

// pairSimilar pairs elements that share their operator or some arguments, those first that share most.
func (p *pairing) pairSimilar() {
	elements, olds := p.leftOver()
	if len(elements)*len(olds) > maxComparisons {
		return
	}
	type candidate struct{ element, old, likeness int }
	var candidates []candidate
	for _, i := range elements {
		for _, j := range olds {
			switch a, b := p.elements[i].term, p.olds[j].term; {
			case a.IsVar() || b.IsVar():
			case a.Symbol() == b.Symbol():
				candidates = append(candidates, candidate{i, j, 2*likeness(a.Args(), b.Args()) + 1})
			case likeness(a.Args(), b.Args()) > 0:
				candidates = append(candidates, candidate{i, j, likeness(a.Args(), b.Args())})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if p.places[c.element] < 0 && !p.taken[c.old] {
			p.pair(c.element, c.old)
		}
	}
}

// likeness counts equal arguments. The first weighs a little more, since it is most often a name.
func likeness(a, b []*term.Term) (score int) {
	for i := range min(len(a), len(b)) {
		if term.Equal(a[i], b[i]) {
			score += 2 + max(1-i, 0)
		}
	}
	return score
}

// pairAny lets a new element take the place of any that has gone.
func (p *pairing) pairAny() {
	elements, olds := p.leftOver()
	for i := range min(len(elements), len(olds)) {
		p.pair(elements[i], olds[i])
	}
}

// pairInPlace lets a new element of a list stand for the one that was at its position.
func (p *pairing) pairInPlace() {
	for i := range min(len(p.elements), len(p.olds)) {
		if p.places[i] < 0 && !p.taken[i] {
			p.pair(i, i)
		}
	}
}

func (p *pairing) ordered() []*node {
	places := map[*node]int{}
	for i, element := range p.elements {
		places[element] = p.places[i]
	}
	return slices.SortedStableFunc(slices.Values(p.elements), func(a, b *node) int { return places[a] - places[b] })
}
