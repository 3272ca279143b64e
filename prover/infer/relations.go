package infer

import (
	"math/big"
	"math/bits"
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

const (
	maxRelated   = 6  // features in one relation
	maxRelations = 60 // of one outline
	maxFitted    = 12 // outlines that keep a part
)

// relations guesses linear relations that hold throughout the sample. Backward search cannot find
// them, as it would list their instances one by one. Unless thorough, they are equations about counters.
func (s *sample) relations(thorough bool) (guesses []*guess) {
	if s.module.Special(term.Successor) == nil || !thorough && len(s.counters) == 0 && s.measures == nil {
		return nil
	}
	for _, o := range s.outlinesToFit(thorough) {
		f := s.newFit(o, thorough)
		switch {
		case len(f.points) == 0:
		case !thorough || f.isPartial():
			f.equations(nil, false)
		default:
			f.equations(nil, true)
			f.equationsByMode()
			f.orders()
		}
		guesses = append(guesses, f.found...)
	}
	return guesses
}

// outlinesToFit returns the outlines of the sample that keep nothing, and if thorough, those that keep one part with a counter.
func (s *sample) outlinesToFit(thorough bool) (outlines []*outline) {
	add := func(o *outline) {
		if o != nil && !slices.ContainsFunc(outlines, func(old *outline) bool { return term.Equal(old.pattern, o.pattern) }) {
			outlines = append(outlines, o)
		}
	}
	seen := map[*term.Symbol]bool{}
	for _, state := range s.States {
		if !seen[state.Symbol()] {
			seen[state.Symbol()] = true
			add(s.outlineOf(state, 0))
		}
	}
	for i, limit := 0, len(outlines)+maxFitted; thorough && i < len(s.States) && len(outlines) < limit; i += 1 + i/20 {
		whole := s.outlineOf(s.States[i], 0)
		if whole == nil {
			continue
		}
		for _, choice := range choices(whole.parts, partCost+plainCost) {
			last := bits.Len64(choice.kept) - 1
			if last < 0 || bits.OnesCount64(choice.kept) > 1 && whole.parts[last].within < 0 {
				continue
			}
			if o := s.outlineOf(s.States[i], choice.kept); o != nil && s.countsInPart(o) {
				add(o)
			}
		}
	}
	return outlines
}

// countsInPart reports whether the part that an outline keeps has a counter, or a number that may tell its place in a list.
func (v *vocabulary) countsInPart(o *outline) bool {
	inList := slices.ContainsFunc(o.slots, func(s slot) bool { return s.collection != nil && !s.collection.Comm })
	return slices.ContainsFunc(o.slots, func(s slot) bool {
		return s.inPart && (inList || v.counters[s.place]) && v.theory.IsIntegerSort(s.variable.Sort())
	})
}

// equations guesses a basis of the linear equations that hold in the rows that meet a literal.
// Unless all are wanted, each must have a counter.
func (f *fit) equations(mode *literal, all bool) {
	points := f.points
	if mode != nil {
		points = nil
		meets := f.column(f.table(f.outline, len(f.States)), mode)
		for i, row := range f.rows {
			if meets.has(row) {
				points = append(points, f.points[i])
			}
		}
	}
	for _, factors := range shortest(nullspace(1+len(f.features), points)) {
		sum, counters := f.sum(factors)
		if len(sum.Terms) == 0 || len(sum.Terms) > maxRelated || counters == 0 && (!all || len(sum.Terms) == 1) {
			continue
		}
		above, below := sum.Parts()
		broken := newLiteral(logic.Equal(f.theory.Spell(above), f.theory.Spell(below)).Not(), 0)
		if mode == nil {
			f.propose(broken)
		} else if f.witness(f.outline, []*literal{broken}) >= 0 {
			f.propose(mode, broken)
		}
	}
}

func (f *fit) equationsByMode() {
	for _, s := range f.slots {
		for _, c := range f.constants(s.variable.Sort()) {
			if mode := newLiteral(logic.Equal(s.variable, c), 0); s.collection == nil && f.witness(f.outline, []*literal{mode}) >= 0 {
				f.equations(mode, false)
			}
		}
	}
}

// orders guesses remainders of counters, and that one feature is at most another, or at most or at least the sum of two.
func (f *fit) orders() {
	n := len(f.features) - f.named
	for i := range n {
		var step int64
		for _, point := range f.points {
			step = gcd(step, point[1+i]-f.points[0][1+i])
		}
		if x := f.features[i].term; step > 1 && f.features[i].counter && f.theory.LowerBound(x) != nil {
			remainder := term.App(f.module.Special("number _rem_"), x, f.module.Int(step))
			f.propose(newLiteral(logic.Equal(remainder, f.module.Int(f.points[0][1+i]%step)).Not(), 0))
		}
	}
	for _, width := range []int{2, 3} {
		for i := range n {
			for j := range n {
				for k := j; k < n && (k == j || width == 3); k++ {
					if i != j && i != k && (width == 2) == (j == k) {
						f.order(i, j, k)
					}
				}
			}
		}
	}
}

// order guesses an order between feature i and the sum of j and k, which may be one feature.
// It must be tight somewhere, and strict somewhere else.
func (f *fit) order(i, j, k int) {
	for _, sign := range []int64{1, -1} {
		tight, slack, used := false, false, [2]bool{}
		for _, point := range f.points {
			value := sign * (point[1+i] - point[1+j])
			if j != k {
				value -= sign * point[1+k]
			}
			tight, slack = tight || value == 0 && point[1+i] != 0, slack || value > 0
			used = [2]bool{used[0] || value == 0 && point[1+j] != 0, used[1] || value == 0 && point[1+k] != 0}
			if value < 0 {
				tight = false
				break
			}
		}
		if !tight || !slack || used != [2]bool{true, true} {
			continue
		}
		factors := make([]int64, 1+len(f.features))
		factors[1+i], factors[1+j], factors[1+k] = sign, -sign, -sign
		if sum, counters := f.sum(factors); j == k && sign > 0 || j != k && counters > 0 {
			above, below := sum.Parts()
			f.propose(newLiteral(logic.AtMost(f.theory.Spell(below), f.theory.Spell(above)).Not(), 0))
		}
	}
}

func (f *fit) sum(factors []int64) (sum *logic.Sum, counters int) {
	sum = logic.Constant(factors[0])
	for i, feature := range f.features {
		if factors[1+i] != 0 && feature.counter {
			counters++
		}
		sum = sum.Plus(logic.Atom(feature.term).Times(big.NewInt(factors[1+i])))
	}
	return sum, counters
}

func (f *fit) propose(literals ...*literal) {
	if len(f.found) < maxRelations && f.witness(f.outline, literals) < 0 {
		if claim := f.claim(f.outline, literals); claim != nil {
			f.found = append(f.found, &guess{outline: f.outline, literals: literals, claim: claim})
		}
	}
}
