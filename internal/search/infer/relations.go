package infer

import (
	"math/big"
	"math/bits"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

const (
	maxRelated   = 6  // features in one relation
	maxRelations = 60 // of one outline
	maxFitted    = 12 // outlines that keep a part
)

// A breadth says which relations to guess.
type breadth int

const (
	likely    breadth = iota // equations about the counters of the state, and of a part that it has only once
	plausible                // also about any part, by mode, with named counts; remainders; bounds by counters; conserved counts
	possible                 // also equations and orders among counts alone
)

// relations guesses linear relations that hold throughout the sample. Backward search cannot find
// them, as it would list their instances one by one.
func (s *sample) relations(wanted breadth) (guesses []*guess) {
	if s.module.Special(term.Successor) == nil || wanted == likely && len(s.counters) == 0 && s.measures == nil {
		return nil
	}
	for _, o := range slices.Concat(s.bareOutlines(), s.partOutlines(wanted)) {
		f := s.newFit(o, wanted)
		if len(f.points) == 0 {
			continue
		}
		if f.equations(nil); wanted > likely && !f.isPartial() {
			f.equationsByMode()
			f.remainders()
			f.orders()
		}
		guesses = append(guesses, f.found...)
	}
	return guesses
}

// bareOutlines returns the outlines of the sample that keep nothing.
func (s *sample) bareOutlines() (outlines []*outline) {
	seen := map[*term.Symbol]bool{}
	for _, state := range s.States {
		if !seen[state.Symbol()] {
			seen[state.Symbol()] = true
			outlines = withOutline(outlines, s.outlineOf(state, 0))
		}
	}
	return outlines
}

// partOutlines returns outlines from all over the sample that keep one part with a counter.
func (s *sample) partOutlines(wanted breadth) (outlines []*outline) {
	for i := 0; i < len(s.States) && len(outlines) < maxFitted; i += 1 + i/[]int{2, 20, 20}[wanted] {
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
				outlines = withOutline(outlines, o)
			}
		}
	}
	return slices.DeleteFunc(outlines, func(o *outline) bool {
		origins := s.table(o, firstLook).origins
		return wanted == likely && len(slices.Compact(slices.Clone(origins))) < len(origins)
	})
}

func withOutline(outlines []*outline, o *outline) []*outline {
	if o == nil || slices.ContainsFunc(outlines, func(old *outline) bool { return term.Equal(old.pattern, o.pattern) }) {
		return outlines
	}
	return append(outlines, o)
}

// countsInPart reports whether the part that an outline keeps has a counter, or a number that may tell its place in a list.
func (v *vocabulary) countsInPart(o *outline) bool {
	inList := slices.ContainsFunc(o.slots, func(s slot) bool { return s.collection != nil && !s.collection.Comm })
	return slices.ContainsFunc(o.slots, func(s slot) bool {
		return s.inPart && (inList || v.counters[s.place]) && v.theory.IsIntegerSort(s.variable.Sort())
	})
}

// equations guesses a basis of the linear equations that hold in the rows that meet a literal.
func (f *fit) equations(mode *literal) {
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
		if mode == nil {
			f.known = append(f.known, factors, negated(factors))
		}
		switch terms := len(sum.Terms); {
		case terms <= maxRelated && counters > 0:
		case terms < 2 || mode != nil || f.isPartial() || f.hasNamed(factors):
			continue
		case f.wanted < plausible || !isConservation(factors) && (f.wanted < possible || terms > maxRelated):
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

// isConservation reports whether an equation says that some features add up to a constant, as the places of one token do.
func isConservation(factors []int64) bool {
	return factors[0] != 0 && !slices.ContainsFunc(factors[1:], func(factor int64) bool { return factor*factors[0] > 0 })
}

func (f *fit) equationsByMode() {
	for _, s := range f.slots {
		for _, c := range f.constants(s.variable.Sort()) {
			if mode := newLiteral(logic.Equal(s.variable, c), 0); s.collection == nil && f.witness(f.outline, []*literal{mode}) >= 0 {
				f.equations(mode)
			}
		}
	}
}

// remainders guesses what is left of each counter that moves in steps.
func (f *fit) remainders() {
	for i, feature := range f.features {
		var step int64
		for _, point := range f.points {
			step = gcd(step, point[1+i]-f.points[0][1+i])
		}
		if x := feature.term; step > 1 && feature.counter && f.theory.LowerBound(x) != nil {
			remainder := term.App(f.module.Special("number _rem_"), x, f.module.Int(step))
			f.propose(newLiteral(logic.Equal(remainder, f.module.Int(f.points[0][1+i]%step)).Not(), 0))
		}
	}
}

// orders guesses that a counter is at least the sum of two features, that it is at most the sum
// of two counters, and that one feature is at least another. The stronger guesses come first, and spare weaker ones.
func (f *fit) orders() {
	isPlain := func(i int) bool { return f.features[i].counter && !isTally(f.features[i].term) }
	for i := range f.features {
		for j := range f.features {
			for k := range j {
				if i != j && i != k && (isPlain(i) || f.wanted == possible && f.features[i].wider == nil) {
					f.order(1, i, j, k)
				}
			}
		}
	}
	for i := range f.features {
		for j := range f.features {
			if i != j && (isPlain(i) || (isPlain(j) || f.wanted == possible) && f.features[i].wider == nil && f.features[j].wider == nil) {
				f.order(1, i, j, j)
			}
		}
	}
	for i := range f.features {
		for j := range f.features {
			for k := range j {
				if i != j && i != k && isPlain(i) && isPlain(j) && isPlain(k) {
					f.order(-1, i, j, k)
				}
			}
		}
	}
}

// order guesses the sign of feature i less the sum of j and k, which may be one feature.
// It must be tight somewhere, and strict somewhere else.
func (f *fit) order(sign int64, i, j, k int) {
	tight, slack := [3]bool{}, false
	for _, point := range f.points {
		value := sign * (point[1+i] - point[1+j])
		if j != k {
			value -= sign * point[1+k]
		}
		if slack = slack || value > 0; value < 0 {
			return
		}
		for n, at := range [3]int{i, j, k} {
			tight[n] = tight[n] || value == 0 && point[1+at] != 0
		}
	}
	if tight != [3]bool{true, true, true} || !slack {
		return
	}
	factors := make([]int64, 1+len(f.features))
	factors[1+i], factors[1+j], factors[1+k] = sign, -sign, -sign
	if !slices.ContainsFunc(f.known, func(known []int64) bool { return f.implies(known, factors) }) {
		sum, _ := f.sum(factors)
		above, below := sum.Parts()
		f.propose(newLiteral(logic.AtMost(f.theory.Spell(below), f.theory.Spell(above)).Not(), 0))
		f.known = append(f.known, factors)
	}
}

// implies reports whether one sum is at most another, since it only has less of what is never negative.
func (f *fit) implies(less, more []int64) bool {
	for i, feature := range f.features {
		if a, b := less[1+i], more[1+i]; a > b || a < b && f.theory.LowerBound(feature.term) == nil {
			return false
		}
	}
	return less[0] <= more[0]
}

func (f *fit) hasNamed(factors []int64) bool {
	for i, feature := range f.features {
		if factors[1+i] != 0 && feature.wider != nil {
			return true
		}
	}
	return false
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
			f.found = append(f.found, &guess{outline: f.outline, literals: literals, claim: claim, fitted: true})
		}
	}
}
