package generate

import (
	"context"
	"math/rand/v2"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// maxDraws bounds the tries at an initial state that meets the condition of its init, where one variable gives its size.
const maxDraws = 24

// Random returns an initial state of about some size, whose State is nil if none is found. The simplest states are much
// alike: their graphs have few nodes, and their lists are in order. These are not.
func (g *Generator) Random(ctx context.Context, random *rand.Rand, size int) model.Step {
	o := g.initBuilder(ctx, random.IntN(len(g.Inits)), size+1)
	var best term.Subst
	// Most values that meet a condition on several numbers leave some kind of process out.
	for left, wanted := maxDraws*max(len(o.sized)*len(o.sized), 1), 1+random.IntN(2*max(len(o.sized), 1)-1); left > 0 && wanted > 0; left-- {
		var s term.Subst
		for _, x := range o.sized {
			s = s.Bind(x.v, o.drawExtent(x, random, size))
		}
		for _, u := range o.scalars(s) {
			s = s.Bind(u.v, u.domain.draw(random, size+1))
		}
		if isDrawn(s) && o.meets(ctx, o.init.Cond, s) {
			if wanted--; best == nil || zeros(s) < zeros(best) {
				best = s
			}
		}
	}
	if best == nil {
		return model.Step{}
	}
	first, _ := o.instance(ctx, o.index, best)
	return first
}

func zeros(s term.Subst) (n int) {
	for _, b := range s {
		if value, isNumber := b.Value.Int64(); isNumber && value == 0 {
			n++
		}
	}
	return n
}

func isDrawn(s term.Subst) bool {
	for _, b := range s {
		if b.Value == nil {
			return false
		}
	}
	return true
}

// drawExtent returns a number, or a collection of different elements, or nil.
func (o *initBuilder) drawExtent(x *extent, random *rand.Rand, size int) *term.Term {
	if x.join == nil {
		if len(o.sized) > 1 {
			size = random.IntN(size + 1)
		}
		if n := o.Module.Int(int64(size)); n.HasSort(x.v.Sort()) {
			return n
		}
		return nil
	}
	var elements []*term.Term
	domain, fits := o.elementDomain(x), o.elementTest(x, o.inherited(x))
	for tries := 0; len(elements) < size && tries < 3*size; tries++ {
		if element := domain.draw(random, size*size); element != nil && term.Index(elements, element) < 0 && fits(element) {
			elements = append(elements, element)
		}
	}
	if all := x.of(elements...); all != nil {
		return o.normal(all)
	}
	return nil
}

// draw returns one of the first values, or nil if there is none.
func (d *domain) draw(random *rand.Rand, among int) *term.Term {
	if d.at(among - 1); len(d.values) == 0 {
		return nil
	}
	return d.values[random.IntN(min(among, len(d.values)))]
}
