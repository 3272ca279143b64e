package mixfix

import (
	"slices"

	"reprove/rewrite/term"
)

// A name may be overloaded on thousands of kinds, of which one statement uses few.
// So the kinds that a text can have terms of are worked out first, from its leaves up.

// manyProductions is how many one word must set off for that to pay.
const manyProductions = 32

// narrowed returns in without the productions whose last hole no part of the text could fill.
func (in *input) narrowed() *input {
	isCrowded := func(w *word) bool { return len(w.starts)+len(w.follows) > manyProductions }
	if len(in.juxtaposed) <= manyProductions && !slices.ContainsFunc(in.entries, isCrowded) {
		return in
	}
	kinds, seen := []*term.Kind{nil}, map[*term.Kind]bool{nil: true}
	admit := func(kind *term.Kind) {
		if !seen[kind] {
			seen[kind] = true
			kinds = append(kinds, kind)
		}
	}
	narrow, copies := *in, map[*word]*word{}
	narrow.entries = slices.Clone(in.entries)
	lists := []*[]*production{&narrow.juxtaposed}
	for i, w := range in.entries {
		if copies[w] == nil {
			copies[w] = new(*w)
			lists = append(lists, &copies[w].starts, &copies[w].follows)
		}
		narrow.entries[i] = copies[w]
		for _, l := range in.appendTermLeaves(nil, i) {
			admit(l.kind())
		}
	}
	lists = slices.DeleteFunc(lists, func(list *[]*production) bool { return len(*list) == 0 })

	kept := make([][]int, len(lists))
	for next := 0; next < len(kinds); next++ {
		for i, list := range lists {
			for _, place := range in.byLastHole(*list)[kinds[next]] {
				kept[i] = append(kept[i], place)
				admit((*list)[place].kind)
			}
		}
	}
	for i, list := range lists {
		all := *list
		*list = nil
		for _, place := range slices.Sorted(slices.Values(kept[i])) {
			*list = append(*list, all[place])
		}
	}
	return &narrow
}

// byLastHole returns the places in one of the grammar's lists by the kind of that hole, which is nil for any or none.
func (g *Grammar) byLastHole(list []*production) map[*term.Kind][]int {
	if g.overloads[&list[0]] == nil {
		places := map[*term.Kind][]int{}
		for place, p := range list {
			var kind *term.Kind
			for _, e := range p.elements {
				if e.word == "" {
					kind = e.kind
				}
			}
			places[kind] = append(places[kind], place)
		}
		g.overloads[&list[0]] = places
	}
	return g.overloads[&list[0]]
}
