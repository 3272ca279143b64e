package infer

import (
	"slices"

	"reprove/rewrite/term"
)

func isTally(t *term.Term) bool { return t.Is(term.Count) || t.Is(term.Sum) }

// A spot is a subterm of an element.
type spot struct {
	term  *term.Term
	place place
	path  []int
}

// spotsOf returns the proper subterms of t, outside numbers and lists.
func spotsOf(t *term.Term, path []int) (spots []spot) {
	if t.IsLiteral() || t.IsVar() || t.Is(term.Successor) || t.Symbol().Assoc && !t.Symbol().Comm {
		return nil
	}
	for i, arg := range t.Args() {
		own := spot{arg, place{t.Symbol(), i}, append(slices.Clip(path), i)}
		spots = append(append(spots, own), spotsOf(arg, own.path)...)
	}
	return spots
}

func (s spot) with(t *term.Term) spot { return spot{t, s.place, s.path} }

func (v *vocabulary) blank(t *term.Term) *term.Term {
	return term.App(v.module.Instance(term.Wildcard, t.Kind()))
}

// stencil returns the template that has the terms of some spots, the constructors of t above them, and wildcards elsewhere.
func (v *vocabulary) stencil(t *term.Term, depth int, spots ...spot) *term.Term {
	if len(spots) == 0 {
		return v.blank(t)
	}
	if len(spots[0].path) == depth {
		return spots[0].term
	}
	var args []*term.Term
	for i, arg := range t.Args() {
		below := slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return len(s.path) == depth || s.path[depth] != i })
		if len(below) > 0 || !t.Symbol().Assoc {
			args = append(args, v.stencil(arg, depth+1, below...))
		}
	}
	if t.Symbol().Assoc {
		args = append(args, v.blank(t))
	}
	return term.App(t.Symbol(), args...)
}

// addTallies adds, for the elements of one slot, a count for each constructor that tells some apart,
// and a sum for each counter. It returns any wanted counts of the elements that have the value of another slot.
func (f *fit) addTallies(t *table, at int) (named []feature) {
	collection := f.slots[at].variable
	count := f.module.Instance(term.Count, collection.Kind())
	if count == nil {
		return nil
	}
	elements, rows := f.elementsOf(t, at)
	first, varies := map[place]*term.Symbol{}, map[place]bool{}
	for _, element := range elements {
		for _, s := range spotsOf(element, nil) {
			if first[s.place] == nil {
				first[s.place] = s.term.Symbol()
			}
			varies[s.place] = varies[s.place] || first[s.place] != s.term.Symbol()
		}
	}
	for i, element := range elements {
		var marks, names []spot
		for _, s := range spotsOf(element, nil) {
			if s.term.IsLiteral() && f.counters[s.place] && f.theory.LowerBound(s.term) != nil {
				template := f.stencil(element, 0, s.with(term.App(f.module.Special(term.Summand))))
				f.add(feature{term: term.App(f.module.Instance(term.Sum, collection.Kind()), template, collection), counter: true})
			}
			if varies[s.place] && !s.term.IsLiteral() && !s.term.IsVar() && !s.term.Symbol().Assoc && !s.place.symbol.Assoc {
				marks = append(marks, s.with(s.term.Map(f.blank)))
			}
			for j, other := range f.slots {
				if f.wanted > likely && f.kin[[2]place{other.place, s.place}] && other.collection == nil && term.Equal(t.row(rows[i])[j], s.term) {
					names = append(names, s.with(other.variable))
				}
			}
		}
		addNamed := func(wider *term.Term, mark ...spot) {
			for _, name := range names {
				if both := f.stencil(element, 0, append(mark, name)...); both.Contains(name.term) {
					named = withFeature(named, feature{term: term.App(count, both, collection), wider: wider})
				}
			}
		}
		all := term.App(count, f.template(element, func(t *term.Term) bool { return t != element || f.isData(t) }), collection)
		if addNamed(all); marks == nil {
			f.add(feature{term: all})
		}
		for _, mark := range marks {
			marked := term.App(count, f.stencil(element, 0, mark), collection)
			f.add(feature{term: marked})
			addNamed(marked, mark)
		}
	}
	return named
}

// elementsOf returns the elements of one slot with their rows, once for each choice of the other slots' values that they hold.
func (f *fit) elementsOf(t *table, at int) (elements []*term.Term, rows []int) {
	seen := map[uint64]bool{}
	for _, row := range f.rows {
		for _, element := range t.row(row)[at].Elements(f.slots[at].collection) {
			key := element.Hash()
			for j, value := range t.row(row) {
				if f.slots[j].collection == nil && element.Contains(value) {
					key += uint64(j+1) * (value.Hash() | 1)
				}
			}
			if !seen[key] {
				seen[key], elements, rows = true, append(elements, element), append(rows, row)
			}
		}
	}
	return elements, rows
}
