package infer

import (
	"math"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/tactic"
)

const (
	maxPartsCost = 60  // of the parts of a state that a lemma keeps
	usualCost    = 60  // of a whole lemma
	maxOutlines  = 100 // of one state
	maxElements  = 4
	maxLiterals  = 5 // that are searched for together; a lemma with more has all that hold
)

// A guess says that no state fits an outline and meets some literals.
type guess struct {
	*outline // nil in a guess about histories
	literals []*literal
	claim    *model.Claim
	cost     int
	fitted   bool // it comes from the sample alone, and from no open case
}

// key tells guesses apart, whatever the order of their literals.
func (g *guess) key() uint64 {
	var key uint64
	if g.outline != nil {
		key = g.pattern.Hash()
	}
	for _, l := range g.literals {
		key += l.key * (l.key>>32 | 1)
	}
	return key
}

// strain is 0 for a guess that looks like progress. Long lemmas, and those about many elements, large numbers or counts, are
// seldom needed, but they are what a search comes to that lists the instances of a fact which it cannot say.
func (v *vocabulary) strain(g *guess) (strain int) {
	strain = [...]int{0, 0, 0, 1, 16, 64}[min(g.elements, 5)] + max(g.cost-usualCost, 0)/4
	for _, l := range g.literals {
		if l.formula.Any(v.isOutsize) || l.formula.Any(isTally) {
			strain += 9
		}
	}
	return strain
}

// isPoor reports whether a guess is likely to hold only because the sample is small.
func (v *vocabulary) isPoor(g *guess) bool {
	return g.elements > maxElements || slices.ContainsFunc(g.literals, func(l *literal) bool { return l.formula.Any(v.isOutsize) })
}

// generalise returns the cheapest guess that excludes the state before an open step and no state of
// the sample, leaving out those that are barred, and outlines that cost more than a limit.
// With none, it returns a state of the sample that
// is like the state before, or -1.
func (s *sample) generalise(leaf *tactic.Leaf, barred map[uint64]bool, limit int) (best *guess, witness int) {
	state := leaf.States()[0]
	implied := map[uint64]bool{}
	whole := s.outlineOf(state, math.MaxUint64)
	if whole == nil {
		return nil, -1
	}
	search := func(literalsOf func(*outline) []*literal) {
		tried := 0
		for _, choice := range choices(whole.parts, min(limit, maxPartsCost)) {
			if best != nil && choice.cost >= best.cost || tried == maxOutlines || s.ctx.Err() != nil {
				break
			}
			if o := s.outlineOf(state, choice.kept); o != nil && o.elements <= maxElements {
				best = s.cheapest(o, literalsOf(o), choice.cost, barred, best)
				tried++
			}
		}
	}
	// What holds of some elements holds whatever the others are, so such guesses lead to an end.
	// Guesses about all elements need not, and are made only where a universal fact leaves no other.
	search(func(o *outline) []*literal {
		return append(s.literalsOf(leaf, o, implied, false), s.impliedAbsences(leaf, o)...)
	})
	if best == nil && limit < math.MaxInt {
		return nil, -1
	}
	if best == nil && (slices.ContainsFunc(leaf.Facts(), s.isUniversal) || whole.sharesRest()) {
		search(func(o *outline) []*literal {
			return append(s.literalsOf(leaf, o, implied, true), s.absences(o, func(slot) bool { return true })...)
		})
	}
	if best != nil || whole.elements > 2*maxElements {
		return best, -1
	}
	exact := &guess{outline: whole, literals: s.literalsOf(leaf, whole, implied, true)}
	if witness = s.witness(whole, exact.literals); witness >= 0 || barred[exact.key()] {
		return nil, witness
	}
	if exact.claim = s.claim(whole, exact.literals); exact.claim == nil {
		return nil, -1
	}
	return exact, -1
}

// cheapest returns the cheapest guess with an outline, if that is cheaper than the best so far, and otherwise that.
func (s *sample) cheapest(o *outline, literals []*literal, cost int, barred map[uint64]bool, best *guess) *guess {
	for {
		search := &subsetSearch{sample: s, outline: o, table: s.table(o, firstLook), barred: barred, best: best}
		// Each guess that more states refute has made the table longer.
		if search.run(literals, cost); !search.outdated {
			return search.best
		}
		best = search.best
	}
}

// A subsetSearch looks for the cheapest literals that no row of a table meets together.
type subsetSearch struct {
	*sample
	outline *outline
	table   *table
	barred  map[uint64]bool
	best    *guess

	literals []*literal
	columns  []bitset
	scratch  []bitset // by depth
	steps    int
	outdated bool // the table has grown since the columns were read
}

const maxSubsets = 200000

func (s *subsetSearch) run(literals []*literal, cost int) {
	rows := s.table.all()
	common := slices.Clone(rows)
	for _, l := range literals {
		if s.best == nil || cost+l.cost < s.best.cost {
			s.literals, s.columns = append(s.literals, l), append(s.columns, s.column(s.table, l))
			common.and(common, s.columns[len(s.columns)-1])
		}
	}
	if common.first() >= 0 {
		return
	}
	for range maxLiterals {
		s.scratch = append(s.scratch, make(bitset, len(rows)))
	}
	for size := range maxLiterals + 1 {
		s.extend(nil, 0, rows, cost, size)
	}
}

// extend tries each way to add some more literals, from a given one on.
func (s *subsetSearch) extend(chosen []*literal, from int, rows bitset, cost, more int) {
	if s.steps += 1 + len(rows)/16; s.best != nil && cost+more*relationCost >= s.best.cost || s.steps > maxSubsets || s.outdated {
		return
	}
	if empty := rows.first() < 0; more == 0 || empty {
		if empty && more == 0 {
			s.accept(&guess{outline: s.outline, literals: slices.Clone(chosen), cost: cost})
		}
		return
	}
	for i := from; i < len(s.literals); i++ {
		if next := s.scratch[len(chosen)]; next.and(rows, s.columns[i]) {
			s.extend(append(chosen, s.literals[i]), i+1, next, cost+s.literals[i].cost, more-1)
		}
	}
}

// accept makes a guess the best so far, with each literal as weak as the sample allows.
func (s *subsetSearch) accept(g *guess) {
	if s.outdated = s.witness(g.outline, g.literals) >= 0; s.outdated {
		return
	}
	for i, l := range g.literals {
		for _, f := range l.weaker {
			if g.literals[i] = newLiteral(f, l.cost); s.witness(g.outline, g.literals) < 0 && !s.barred[g.key()] {
				break
			}
			g.literals[i] = l
		}
	}
	if s.barred[g.key()] {
		return
	}
	if g.claim = s.claim(g.outline, g.literals); g.claim != nil {
		s.best = g
	}
}
