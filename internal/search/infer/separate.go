package infer

import (
	"cmp"
	"math/bits"
	"slices"
)

// A cube says that some rows of a state meet some literals. A lemma denies one.
type cube struct {
	*signature
	literals []literal
	cost     int
}

func (c *cube) with(l literal) *cube {
	return &cube{c.signature, append(slices.Clip(c.literals), l), c.cost}
}

// A witness is a frame of a sampled state that has met some cube, with the truth of each atom there.
type witness struct {
	frame  frame
	truths [tiers][]truth // each is stored plus one, once it has been asked for
}

func (sig *signature) truthOf(w *witness, tier, index int) truth {
	if w.truths[tier] == nil {
		w.truths[tier] = make([]truth, len(sig.atoms[tier]))
	}
	if w.truths[tier][index] == 0 {
		w.truths[tier][index] = sig.atoms[tier][index].test.holds(sig, &w.frame) + 1
	}
	return w.truths[tier][index] - 1
}

// bySlot lists the literals by their last slots, the cheap ones first.
func (c *cube) bySlot() (literals *[maxSlots][]literal) {
	literals = new([maxSlots][]literal)
	for _, l := range slices.SortedStableFunc(slices.Values(c.literals), func(a, b literal) int { return a.effort() - b.effort() }) {
		literals[lastSlot(l.slots)] = append(literals[lastSlot(l.slots)], l)
	}
	return literals
}

// find returns a witness to a cube among some states, or nil.
func (c *cube) find(states []*snapshot) (found *witness) {
	literals := c.bySlot()
	keep := func(f *frame) bool {
		found = &witness{frame: *f}
		return false
	}
	for i, snap := range states {
		if i%64 == 63 && c.values.ctx.Err() != nil || !c.each(snap, literals, keep) {
			break
		}
	}
	return found
}

// findAnew is find among the first states of the sample. It skips those that the same cube has been tried on.
func (c *cube) findAnew(states []*snapshot) *witness {
	var key uint64
	for _, l := range c.literals {
		mixed := uint64(l.id)<<2 + uint64(l.truth)
		mixed *= 0x9e3779b97f4a7c15
		key += mixed * (mixed>>31 | 1)
	}
	found := c.find(states[min(c.cleared[key], len(states)):])
	if found == nil && key != 0 {
		c.cleared[key] = max(c.cleared[key], len(states))
	}
	return found
}

// hasIdleRow reports whether no state would meet a cube even without one of its rows.
func (c *cube) hasIdleRow(states []*snapshot) bool {
	used := uint8(1)
	for _, l := range c.literals {
		used |= l.slots
	}
	for _, sl := range c.slots {
		used |= 1 << sl.parent
	}
	for i := range c.slots {
		if used&(1<<i) != 0 {
			continue
		}
		without := *c.signature
		without.skipped = 1 << i
		if (&cube{signature: &without, literals: c.literals}).isNeverMet(states) {
			return true
		}
	}
	return false
}

// isGrounded reports whether a cube asks the state about each row that stands for any value. To compare such a value is
// to speak of numbers alone, of which the sample has only a few.
func (c *cube) isGrounded() bool {
	var loose uint8
	for i, sl := range c.slots {
		if sl.table.kind == domain && c.history == nil {
			loose |= 1 << i
		}
		loose &^= 1 << sl.parent
	}
	isField := func(e *expr) bool { return e.constant != missing || e.column != nil && e.column.function == nil }
	for _, l := range c.literals {
		if test, ok := l.test.(comparison); !ok || !isField(test.a) || !isField(test.b) {
			loose &^= l.slots
		}
	}
	return loose == 0
}

func (c *cube) isSuspect() bool { return c.find(c.suspects) != nil }

// isNeverMet reports whether no state meets a cube, nor any suspect.
func (c *cube) isNeverMet(states []*snapshot) bool { return !c.isSuspect() && c.find(states) == nil }

func (c *cube) meets(snap *snapshot) bool { return c.find([]*snapshot{snap}) != nil }

// isGenerative reports whether the denial of a cube asks for elements, or adds them up.
func (c *cube) isGenerative() bool { return slices.ContainsFunc(c.literals, literal.isGenerative) }

func (l literal) isGenerative() bool {
	switch test := l.test.(type) {
	case *lookup:
		return l.truth == no && !test.isMembership()
	case linear:
		return !all(test.exprs, (*expr).isCounter)
	case predicate:
		return test.function.cond != nil && !test.function.isPending && slices.ContainsFunc(test.args, func(e *expr) bool { return e.join != nil })
	}
	return l.scans != nil
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// An option is a literal that holds of a counterexample, with the witnesses so far of which it does not.
type option struct {
	literal
	price       int
	tier, index int
	rules       uint64
	refusals    uint16 // a bit for each refused set that it is in
}

func (c *option) cost() int { return c.price }

// surcharge is for a literal that looks through the state for what the goal does not look for. A counterexample has no
// more elements than it needs, so it meets many of those by chance.
func (sig *signature) surcharge(l literal, snap *snapshot) (extra int) {
	if snap.isUniversal && (l.isGenerative() || l.scans != nil) {
		return barred
	}
	if snap.isPartial && l.sizes {
		extra += 2 * costOfAside // it has elements that it does not show
	}
	for _, op := range l.scans {
		extra += costOfTest
		if !snap.focus[op] {
			extra += costOfAside
		}
	}
	test, ok := l.test.(*lookup)
	if !ok || l.truth == yes || test.isMembership() || test.table.kind == choice && (test.scope >= 0 || sig.claim.Kind.IsLiveness()) {
		return extra
	}
	if snap.isPartial {
		extra += costOfTest
	}
	switch isCause := sig.isCause(test); {
	case snap.focus[test.parts()[0].op] && isCause:
		return extra
	case snap.focus[test.parts()[0].op]:
		return extra + costOfTest
	case isCause:
		return extra + costOfCause
	}
	return extra + costOfCompanion
}

// isCause reports whether a lookup asks for an element that a rule needs in order to make one of the rows.
func (sig *signature) isCause(l *lookup) bool {
	return slices.ContainsFunc(l.filters, func(f filter) bool {
		return f.relation == equals && f.with.column != nil && sig.copies[[2]place{f.column.place, f.with.column.place}]
	})
}

// A separation is the search for the cheapest literals that hold of one frame and, together, of no sampled one.
type separation struct {
	*signature
	options   []option
	witnesses int // how many are ruled out
	refusals  int
	sizes     [maxRefusals]int // of the refused sets
	steps     int

	useful []*option
	best   []*option
	bound  int
}

// maxSteps bounds the search for one hitting set.
const maxSteps = 4000

// separate returns the cheapest cube below some cost that a frame meets and none of some states does, or nil.
// The cubes that refused returns a reason against are left out.
func (sig *signature) separate(f *frame, states []*snapshot, bound int, refused func(*cube) bool) *cube {
	s := &separation{signature: sig}
	own := &witness{frame: *f}
	for tier := range tiers {
		if tier == global && (bound-sig.cost <= costOfAbsence || len(sig.slots) > 5) {
			break
		}
		for i, a := range sig.tier(tier) {
			for _, l := range []literal{{a, yes}, {a, no}} {
				if l.cost() >= bound-sig.cost {
					continue
				}
				price := l.cost() + sig.surcharge(l, f.snapshot)
				if price < bound-sig.cost && sig.truthOf(own, tier, i) == l.truth {
					s.options = append(s.options, option{literal: l, price: price, tier: tier, index: i})
				}
			}
		}
	}
	slices.SortStableFunc(s.options, func(a, b option) int { return cmp.Compare(a.cost(), b.cost()) })
	for s.witnesses < 64 && s.cover(bound-sig.cost) {
		c := &cube{signature: sig, cost: sig.cost + s.bound}
		for _, chosen := range s.best {
			c.literals = append(c.literals, chosen.literal)
		}
		w := cmp.Or(s.knownWitness(), c.find(sig.suspects))
		if w == nil {
			w = c.findAnew(states)
			if w == nil && c.isGrounded() && !refused(c) {
				return c
			}
			if w == nil && (len(s.best) == 0 || s.refusals == maxRefusals) {
				return nil
			}
			if w == nil {
				s.refuse()
				continue
			}
			sig.witnesses = append(sig.witnesses, w)
		}
		s.ruleOut(w)
	}
	return nil
}

// maxRefusals bounds the cubes that no sampled state meets and that are yet of no use, for one frame.
const maxRefusals = 16

// refuse rules out the best literals, with or without others.
func (s *separation) refuse() {
	for _, c := range s.best {
		c.refusals |= 1 << s.refusals
	}
	s.sizes[s.refusals] = len(s.best)
	s.refusals++
}

// isRefused reports whether the last of some options completes a set that has been refused.
func (s *separation) isRefused(chosen []*option) bool {
	for sets := chosen[len(chosen)-1].refusals; sets != 0; sets &= sets - 1 {
		set := bits.TrailingZeros16(sets)
		members := 0
		for _, c := range chosen {
			members += int(c.refusals >> set & 1)
		}
		if members == s.sizes[set] {
			return true
		}
	}
	return false
}

func (s *separation) denies(c *option, w *witness) bool {
	truth := s.truthOf(w, c.tier, c.index)
	return truth != c.truth && (truth != maybe || !w.frame.isSuspect)
}

// knownWitness returns an earlier witness that meets the best literals, and as many others as any such does.
func (s *separation) knownWitness() (closest *witness) {
	fewest, tried := len(s.options)+1, 0
	for _, w := range slices.Backward(s.signature.witnesses) {
		if slices.ContainsFunc(s.best, func(c *option) bool { return s.denies(c, w) }) {
			continue
		}
		differences := 0
		for i := range s.options {
			if s.denies(&s.options[i], w) {
				differences++
			}
		}
		if differences < fewest {
			closest, fewest = w, differences
		}
		if tried++; tried == 12 {
			break
		}
	}
	return closest
}

func (s *separation) ruleOut(w *witness) {
	for i := range s.options {
		if c := &s.options[i]; s.denies(c, w) {
			c.rules |= 1 << s.witnesses
		}
	}
	s.witnesses++
}

// cover finds the cheapest options below some cost that rule out all witnesses so far.
func (s *separation) cover(bound int) bool {
	s.useful = s.useful[:0]
	for i := range s.options {
		c := &s.options[i]
		if c.rules != 0 && !slices.ContainsFunc(s.useful, func(cheaper *option) bool {
			return c.rules&^cheaper.rules == 0 && cheaper.refusals == 0 && !cheaper.isAlone
		}) {
			s.useful = append(s.useful, c)
		}
	}
	s.best, s.bound, s.steps = nil, bound, 0
	s.extend(1<<s.witnesses-1, 0, nil)
	return s.bound < bound
}

func (s *separation) extend(left uint64, cost int, chosen []*option) {
	if len(chosen) > 0 && s.isRefused(chosen) {
		return
	}
	if left == 0 {
		if cost < s.bound {
			s.best, s.bound = slices.Clone(chosen), cost
		}
		return
	}
	// The witness that the fewest options rule out is dealt with first.
	var once, twice, thrice uint64
	for _, c := range s.useful {
		if cost+c.cost() >= s.bound {
			break
		}
		thrice, twice, once = thrice|twice&c.rules, twice|once&c.rules, once|c.rules
	}
	if s.steps++; left&^once != 0 || s.steps > maxSteps {
		return
	}
	next := uint64(1) << (bits.Len64(cmp.Or(left&^twice, left&^thrice, left)) - 1)
	for _, c := range s.useful {
		if cost+c.cost() >= s.bound {
			break
		}
		if c.rules&next != 0 && (!c.isAlone || len(chosen) == 0 && left&^c.rules == 0) {
			s.extend(left&^c.rules, cost+c.cost(), append(chosen, c))
		}
	}
}
