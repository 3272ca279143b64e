package reduce

import (
	"slices"

	"reprove/rewrite/term"
)

// An equationIndex finds the equations of an operator without a pass over all of a large module.
// It holds chains of places in Module.Equations, counted from 1.
type equationIndex struct {
	first    []int32 // by the Index of the top operator
	next     []int32 // by place
	unstable []int32 // the places whose left side may collapse to another operator
}

// equationsFor returns, in their order, all equations that may apply at f, and maybe a few more.
func (r *Reducer) equationsFor(f *term.Symbol) []*term.Statement {
	if r.index.first == nil {
		r.index = newEquationIndex(r.module)
	}
	places := slices.Clone(r.index.unstable)
	if f.Index < len(r.index.first) {
		for place := r.index.first[f.Index]; place != 0; place = r.index.next[place] {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	equations := make([]*term.Statement, len(places))
	for i, place := range places {
		equations[i] = r.module.Equations[place-1]
	}
	return equations
}

func newEquationIndex(m *term.Module) equationIndex {
	x := equationIndex{first: make([]int32, len(m.Symbols)), next: make([]int32, 1+len(m.Equations))}
	for i, s := range m.Equations {
		place := int32(i + 1)
		if f := s.Left.Symbol(); f == nil || f.Identity != nil || f.Idem || f.Index >= len(x.first) {
			x.unstable = append(x.unstable, place)
		} else {
			x.next[place], x.first[f.Index] = x.first[f.Index], place
		}
	}
	return x
}
