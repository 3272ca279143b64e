package explore

import (
	"cmp"
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A fact is a small part of a state: a field, an element of a collection, or an observation.
type fact struct {
	shape uint64  // of its place and its term, with a blank for each name
	names []int32 // that fill the blanks
	seen  int32   // the last state that had it, as that was expanded
}

// A piece is a field or an element. Its facts are itself, and those of the elements of the collections inside it.
// A step changes few pieces, so each is worked out once.
type piece struct {
	facts  []*fact
	shape  uint64 // of them all
	size   int
	growth int    // how far a number in it is above those of its class in the initial states
	goals  uint64 // a bit for each part of the goal that it matches
}

// A name is an atom that can be swapped with the others of its group, which are those of its class and sort.
type name struct {
	group, atom uint64
	colour      uint64 // what is known of it in the state at hand
	next        uint64 // likewise, while that is refined
}

// A describer takes the states of one search apart.
type describer struct {
	module *term.Module
	flow   *generate.Flow
	goals  func(*term.Term) uint64

	pieces  map[uint64]*piece
	facts   map[uint64]*fact
	places  map[*term.Symbol][]place
	names   []name
	numbers map[uint64]int32 // of the names
	groups  map[*generate.Class]uint64
	present []int32

	starting bool                      // the state at hand is one to start from
	largest  map[*generate.Class]int64 // of the numbers in those
}

// A place is an argument of an operator.
type place struct {
	class *generate.Class
	join  *term.Symbol // where it holds a collection
}

func newDescriber(m *term.Module, flow *generate.Flow, goals func(*term.Term) uint64) *describer {
	return &describer{module: m, flow: flow, goals: goals, pieces: map[uint64]*piece{}, facts: map[uint64]*fact{},
		places:  map[*term.Symbol][]place{},
		numbers: map[uint64]int32{}, largest: map[*generate.Class]int64{}, groups: map[*generate.Class]uint64{}}
}

// joinOf returns the constructor of the collections that a sort has, or nil.
func joinOf(m *term.Module, sort *term.Sort) *term.Symbol {
	for _, f := range m.Constructors(sort) {
		if f.Assoc {
			return f
		}
	}
	return nil
}

func (d *describer) placesOf(f *term.Symbol) []place {
	places, known := d.places[f]
	if !known {
		for i := range f.Arity() {
			p := place{class: d.flow.Argument(f, i)}
			for _, decl := range f.Decls {
				p.join = cmp.Or(p.join, joinOf(d.module, decl.Args[i]))
			}
			places = append(places, p)
		}
		d.places[f] = places
	}
	return places
}

// maxFieldDepth is how deep the tuples at the top of a state are cut into fields.
const maxFieldDepth = 3

// split adds the pieces of t, which stands in a place that the prefix describes.
func (d *describer) split(pieces []*piece, t *term.Term, at place, prefix *fact, where uint64, depth int) []*piece {
	switch f := t.Symbol(); {
	case at.join != nil:
		for i, element := range elementsOf(t, at.join) {
			pieces = append(pieces, d.piece(element, at.class, prefix, elementPlace(where, at.join, i)))
		}
	case f != nil && t.Len() > 0 && f.IsFree() && depth < maxFieldDepth:
		for i, inner := range d.placesOf(f) {
			pieces = d.split(pieces, t.Arg(i), inner, prefix, combine(where, uint64(f.Index)<<8+uint64(i)), depth+1)
		}
	default:
		pieces = append(pieces, d.piece(t, at.class, prefix, where))
	}
	return pieces
}

func elementsOf(t *term.Term, join *term.Symbol) []*term.Term {
	if t.Symbol() == join {
		return t.Operands()
	}
	return t.Elements(join)
}

func elementPlace(where uint64, join *term.Symbol, i int) uint64 {
	if join.Comm {
		return where
	}
	return combine(where, uint64(i))
}

func combine(hash, next uint64) uint64 { return generate.Combine(hash, next) }

func (d *describer) piece(t *term.Term, class *generate.Class, prefix *fact, where uint64) *piece {
	key := combine(where, t.Hash())
	if prefix != nil {
		key = combine(key, prefix.hash())
	}
	p := d.pieces[key]
	if p == nil {
		own := fact{shape: where}
		if prefix != nil {
			own = fact{shape: combine(where, prefix.shape), names: slices.Clone(prefix.names)}
		}
		p = d.newPiece(t, class, own)
		d.pieces[key] = p
	}
	return p
}

func (f *fact) hash() uint64 {
	hash := f.shape
	for _, number := range f.names {
		hash = combine(hash, uint64(number))
	}
	return hash
}

// newPiece completes the fact of an element, and adds those of the collections inside it, which share its names.
func (d *describer) newPiece(t *term.Term, class *generate.Class, own fact) *piece {
	type collection struct {
		place
		elements []*term.Term
		where    uint64
	}
	var inner []collection
	p := &piece{goals: d.goals(t)}
	var visit func(t *term.Term, class *generate.Class, where uint64)
	visit = func(t *term.Term, class *generate.Class, where uint64) {
		switch f := t.Symbol(); {
		case t.Len() == 0 && d.flow.IsName(t, class):
			number := d.number(t, class)
			own.shape, own.names = combine(own.shape, d.names[number].group), append(own.names, number)
			p.size++
		case t.Len() == 0 || f.IsIter():
			own.shape = combine(own.shape, t.Hash())
			p.size, p.growth = p.size+generate.Size(t), max(p.growth, d.growth(t, class))
		default:
			own.shape, p.size = combine(own.shape, uint64(f.Index)), p.size+1
			for i, operand := range t.Operands() {
				at, below := d.placesOf(f)[min(i, f.Arity()-1)], combine(where, uint64(f.Index)<<8+uint64(i))
				if at.join == nil || f.Assoc {
					visit(operand, at.class, below)
					continue
				}
				elements := elementsOf(operand, at.join)
				inner = append(inner, collection{at, elements, below})
				own.shape = combine(own.shape, uint64(min(len(elements), maxAlike)))
			}
		}
	}
	visit(t, class, own.shape)
	p.facts, p.shape = []*fact{d.intern(own)}, combine(own.shape, 0)
	for _, c := range inner {
		for i, element := range c.elements {
			part := d.piece(element, c.class, &fact{names: own.names}, elementPlace(c.where, c.join, i))
			p.facts, p.shape = append(p.facts, part.facts...), p.shape+part.shape
			p.size, p.growth = p.size+part.size, max(p.growth, part.growth)
		}
	}
	return p
}

func (d *describer) intern(f fact) *fact {
	hash := f.hash()
	if d.facts[hash] == nil {
		d.facts[hash] = &fact{f.shape, f.names, -1}
	}
	return d.facts[hash]
}

func (d *describer) growth(t *term.Term, class *generate.Class) int {
	n, ok := t.Int64()
	if !ok {
		return 0
	}
	if d.starting {
		d.largest[class] = max(d.largest[class], n)
	}
	return int(min(n-d.largest[class], growths))
}

func (d *describer) number(atom *term.Term, class *generate.Class) int32 {
	if d.groups[class] == 0 {
		d.groups[class] = uint64(len(d.groups) + 1)
	}
	group := combine(d.groups[class], uint64(atom.Kind().Index))
	if !atom.IsLiteral() {
		group = combine(group, uint64(atom.SortIndex()))
	}
	key := combine(group, atom.Hash())
	number, known := d.numbers[key]
	if !known {
		number = int32(len(d.names))
		d.numbers[key], d.names = number, append(d.names, name{group: group, atom: atom.Hash()})
	}
	return number
}

// key returns a hash of a state that mostly stays the same when its names are swapped. It tells the names
// apart by the facts that they are in (colour refinement), and those that are still alike by their spelling.
// So it may miss a symmetry, but does not take different states for the same.
func (d *describer) key(pieces []*piece) (key uint64) {
	d.present = d.present[:0]
	for _, p := range pieces {
		for _, f := range p.facts {
			for i, number := range f.names {
				n := &d.names[number]
				if n.colour == 0 {
					d.present = append(d.present, number)
				}
				n.colour = (n.colour + combine(f.shape, uint64(i))&^1) | 1
			}
		}
	}
	if d.sortNames() {
		d.refine(pieces)
		d.sortNames()
	}
	for rank, number := range d.present {
		d.names[number].colour = uint64(rank) + 1
	}
	for _, p := range pieces {
		for _, f := range p.facts {
			key += combine(d.coloured(f), p.shape)
		}
	}
	for _, number := range d.present {
		d.names[number].colour, d.names[number].next = 0, 0
	}
	return key
}

// sortNames orders the names that are present, and reports whether two have the same colour.
func (d *describer) sortNames() (tied bool) {
	slices.SortFunc(d.present, func(i, j int32) int {
		a, b := &d.names[i], &d.names[j]
		if a.colour != b.colour {
			return cmp.Compare(a.colour, b.colour)
		}
		tied = true
		return cmp.Compare(a.atom, b.atom)
	})
	return tied
}

func (d *describer) refine(pieces []*piece) {
	for _, p := range pieces {
		for _, f := range p.facts {
			if len(f.names) < 2 {
				continue
			}
			hash := d.coloured(f)
			for i, number := range f.names {
				d.names[number].next += combine(hash, uint64(i))
			}
		}
	}
	for _, number := range d.present {
		d.names[number].colour += d.names[number].next
	}
}

func (d *describer) coloured(f *fact) uint64 {
	hash := f.shape
	for _, number := range f.names {
		hash = combine(hash, d.names[number].colour)
	}
	return hash
}

// feature returns a hash of two facts, and of which of their names are the same.
func feature(a, b *fact) uint64 {
	if a.shape > b.shape {
		a, b = b, a
	}
	hash := combine(a.shape, b.shape)
	for i, m := range a.names {
		for j, n := range b.names {
			if m == n {
				hash = combine(hash, uint64(i)<<16+uint64(j))
			}
		}
	}
	return hash
}
