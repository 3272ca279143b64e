package match

import "reprove/rewrite/term"

// A probe is a step that makes no choice: it may load a subterm, and tests one thing about it.
// Probes are data, so that a run of them is one loop and a Net can sort patterns by them.
type probe struct {
	slot  int
	place // where to load the slot from

	test   test
	symbol *term.Symbol
	sort   *term.Sort
	equal  value

	implied bool // see Variable
}

type test uint8

const (
	testNothing test = iota
	testSymbol       // the top operator is symbol
	testSort         // the term has sort
	testEqual        // the term is equal
)

// A place is an argument of the term in a slot, an element at a fixed distance from an end of it, or
// what lies below so many applications of its iter operator.
type place struct {
	parent, arg int          // a negative arg counts from the right
	list        *term.Symbol // for an element
	inTower     bool
}

// isArgument reports whether the place is an argument of a free operator, or is loaded already.
func (p *place) isArgument() bool { return p.list == nil && !p.inTower }

// A Fetch loads a slot with an argument of the term in another.
type Fetch struct {
	Slot, Parent int
	Arg          int // negative to take the term in Parent itself
}

// fetch returns the load of a probe whose place isArgument.
func (p *probe) fetch() Fetch {
	if p.parent == none {
		return Fetch{p.slot, p.slot, none}
	}
	return Fetch{p.slot, p.parent, p.arg}
}

// From loads the slot, unless there is no Arg, and returns the term.
func (f *Fetch) From(slots []*term.Term) *term.Term {
	t := slots[f.Parent]
	if f.Arg >= 0 {
		t = t.Arg(f.Arg)
		slots[f.Slot] = t
	}
	return t
}

const none = -1 // as a slot

func loaded() place { return place{parent: none} }

// A value is a term that is known by the time a step runs: a constant, or the term in a slot.
type value struct {
	constant *term.Term
	slot     int
}

func unknown() value { return value{slot: none} }

// in returns the value, or nil if it is unknown.
func (v value) in(slots []*term.Term) *term.Term {
	if v.slot != none {
		return slots[v.slot]
	}
	return v.constant
}

// element returns the term at the place in a list or a tower, or nil if that is too short.
func (p *place) element(parent *term.Term) *term.Term {
	if p.inTower {
		return parent.StripWord(int64(p.arg))
	}
	if parent.Symbol() != p.list {
		if p.arg < -1 || p.arg > 0 || p.list.Identity != nil && term.Equal(parent, p.list.Identity) {
			return nil
		}
		return parent
	}
	elements, i := parent.Sequence(), p.arg
	if i < 0 {
		i += elements.Len()
	}
	if i < 0 || i >= elements.Len() {
		return nil
	}
	return elements.At(i)
}

func pass(probes []probe, slots []*term.Term) bool {
	for i := range probes {
		p := &probes[i]
		var t *term.Term
		switch {
		case p.parent == none:
			t = slots[p.slot]
		case p.isArgument():
			t = slots[p.parent].Arg(p.arg)
			slots[p.slot] = t
		default:
			if t = p.element(slots[p.parent]); t == nil {
				return false
			}
			slots[p.slot] = t
		}
		switch p.test {
		case testSort:
			if !t.HasSort(p.sort) {
				return false
			}
		case testSymbol:
			if t.Symbol() != p.symbol {
				return false
			}
		case testEqual:
			if !term.Equal(t, p.equal.in(slots)) {
				return false
			}
		}
	}
	return true
}

// A skeleton is a run of probes, arranged for speed. Variables come after operators, since their
// tests seldom fail and nothing is loaded from them.
type skeleton struct {
	operators []probe
	variables []Variable // the commonest probes, in a form of their own
	others    []probe
}

// A Variable is a probe of the sort of an argument, in a kind of at most 64 sorts.
type Variable struct {
	Fetch
	sorts uint64 // by index

	// Implied says that the test passes wherever the term in the slot Parent has a sort.
	Implied bool
}

// Admits reports whether t has the variable's sort.
func (v *Variable) Admits(t *term.Term) bool { return v.sorts&(1<<(t.SortIndex()&63)) != 0 }

func newSkeleton(probes []probe) (s skeleton) {
	for _, p := range probes {
		switch {
		case p.test == testNothing && p.parent == none:
		case p.test == testSort && p.isArgument() && len(p.sort.Kind.Sorts) <= 64:
			v := Variable{Fetch: p.fetch(), Implied: p.implied}
			for _, sort := range p.sort.Kind.Sorts {
				if sort.Leq(p.sort) {
					v.sorts |= 1 << sort.Index
				}
			}
			s.variables = append(s.variables, v)
		case p.test == testSort || p.test == testEqual && p.equal.slot != none:
			s.others = append(s.others, p)
		default:
			s.operators = append(s.operators, p)
		}
	}
	return s
}

func (s *skeleton) fits(slots []*term.Term) bool {
	if len(s.operators) > 0 && !pass(s.operators, slots) {
		return false
	}
	for i := range s.variables {
		if v := &s.variables[i]; !v.Admits(v.From(slots)) {
			return false
		}
	}
	return len(s.others) == 0 || pass(s.others, slots)
}
