package solve

import (
	"slices"

	"reprove/checker"
)

// Counts of different elements bound each other through a key: there are no more forged votes than liars, if each
// has a liar's name and no name comes twice. A census is the Venn diagram of such counts. It has a vector for each kind
// of key, which says how many of the elements with one such key each sum counts.
type census struct {
	*Model
	counts []keyed
	values []number
}

// The censuses that one problem may take, the kinds of key that one may find, and the steps to find one kind.
const maxCensuses, maxKinds, kindSteps = 80, 16, 60_000

// offerCensuses offers those that may help. Most need only the counts of one kind of message, and of the processes.
func (m *Model) offerCensuses(sums []*node, tallies []*tally) {
	if m.censuses >= maxCensuses || !slices.ContainsFunc(tallies, func(t *tally) bool { return t.residue.Sign() > 0 }) {
		return
	}
	counts := m.keyedCounts(tallies)
	m.offerRolls(sums)
	var kinds []key
	for _, count := range counts {
		if count.hasParameters() {
			kinds = appendNew(kinds, count.key)
		}
	}
	for _, k := range kinds {
		m.offerCensus(slices.DeleteFunc(slices.Clone(counts), func(count keyed) bool { return count.key != k && count.hasParameters() }), 1)
	}
	if len(kinds) != 1 {
		m.offerCensus(counts, 1+len(kinds))
	}
}

func (k keyed) hasParameters() bool { return len(k.args) > 1 }

// keyedCounts returns the different counts of elements that have a key.
func (m *Model) keyedCounts(tallies []*tally) (counts []keyed) {
	for _, t := range tallies {
		isSame := func(old keyed) bool { return old.symbol == t.symbol && slices.EqualFunc(old.args, t.args, sameClass) }
		if !t.term.Op().Comm || t.term.Op().Merges() || m.countsOneKey(t.term) || slices.ContainsFunc(counts, isSame) {
			continue
		}
		for k, keys := range m.keysOf(t.term) {
			counts = append(counts, keyed{t, k, m.IntegerBags(), keys})
			break
		}
	}
	return counts
}

// offerCensus offers one where the model has a key that two counts share. It does so again for other values, if those
// cannot be made up of keys like the model's.
func (m *Model) offerCensus(counts []keyed, cost int) {
	c := &census{Model: m, counts: counts}
	vectors := c.vectors()
	if !slices.ContainsFunc(vectors, isShared) {
		return
	}
	var sums, values []*term
	for _, count := range counts {
		c.values, sums, values = append(c.values, count.value), append(sums, count.keys), append(values, m.Numeral(count.value))
	}
	about := m.Tuple(sums...)
	if m.added[lemmaKey{checker.Venn, about}] && m.separate(c.values, vectors) != nil {
		about = m.Tuple(about, m.Tuple(values...))
	}
	known := c.known()
	m.offer(checker.Venn, about, cost, func() {
		m.censuses++
		if c.take(known) {
			delete(m.added, lemmaKey{checker.Venn, about}) // the next values may break another relation
		}
	})
}

func isShared(vector []number) bool {
	return len(slices.DeleteFunc(slices.Clone(vector), func(n number) bool { return n.Sign() == 0 })) > 1
}

// vectors returns those of the keys in the model.
func (c *census) vectors() (vectors [][]number) {
	var keys []*Value
	for i, count := range c.counts {
		for _, item := range c.Members(count.term.Op(), count.source) {
			if count.shares[item.Value].Sign() == 0 {
				continue
			}
			at := slices.Index(keys, count.key.of(item))
			if at < 0 {
				at, keys, vectors = len(keys), append(keys, count.key.of(item)), append(vectors, make([]number, len(c.counts)))
			}
			vectors[at][i] = vectors[at][i].Add(count.shares[item.Value])
		}
	}
	return vectors
}

// known returns what the model says without naming an element, and that the parameters of the counts differ.
func (c *census) known() (formulas []*term) {
	for _, l := range c.active {
		atom := c.variables[l.variable()].atom
		isPlain := (atom.Form() == checker.NonNegative || atom.Form() == checker.Equal) && !namesElement(atom)
		if isPlain || atom.Form() == checker.Exists && l.isNegative() {
			formulas = append(formulas, c.formulaOf(l))
		}
	}
	for i, one := range c.counts {
		for _, other := range c.counts[:i] {
			for j := 0; one.key == other.key && j < min(len(one.args), len(other.args))-1; j++ {
				if c.valueOf(one.args[j]) != c.valueOf(other.args[j]) {
					formulas = appendNew(formulas, c.Not(c.Equal(one.args[j].term, other.args[j].term)))
				}
			}
		}
	}
	return formulas
}

func namesElement(t *term) bool {
	return t.Form() == checker.Has || t.Form() == checker.Minus || t.IsRigid() && len(t.Args()) > 0 || slices.ContainsFunc(t.Args(), namesElement)
}

// take parts the values from the kinds of key found so far by a hyperplane, and asks for a key beyond it. Where there can
// be none, the plane is a relation among the sums. Each question has a solver of its own, since what it brings in
// would bury the problem.
func (c *census) take(known []*term) (isRelated bool) {
	var kinds [][]number
	for len(kinds) < maxKinds {
		plane := c.separate(c.values, kinds)
		if plane == nil {
			break
		}
		kind, isRelated := c.ask(c.Derive(checker.Venn, c.multiples(plane)), known)
		if kind == nil || dot(plane, kind).Sign() <= 0 {
			return isRelated
		}
		kinds = append(kinds, kind)
	}
	return false
}

// multiples returns the terms of the Venn lemma for a plane.
func (c *census) multiples(plane []number) (terms []*term) {
	for i, factor := range plane {
		if factor.Sign() != 0 {
			terms = append(terms, c.Length(c.counts[i].bag, c.counts[i].keys), c.Numeral(factor))
		}
	}
	return terms
}

// ask returns the vector of a key that a Venn lemma asks for. If there is none, it adds the relation that follows.
func (c *census) ask(venn *fact, known []*term) (kind []number, isRelated bool) {
	if len(venn.Clause()) != 2 || venn.Clause()[1].Form() != checker.Exists {
		return nil, false
	}
	relation, beyond := venn.Clause()[0], venn.Clause()[1]
	skolem := c.By(checker.Skolemize, beyond)
	side, key := c.NewSolver(), c.Witnesses(beyond)[0]
	side.MaxCost, side.key = keyCost, key
	var refutation *fact
	var found *Model
	_ = c.Try(kindSteps, func() { // a question that is stopped has no answer
		for _, formula := range append(slices.Clip(known), skolem.Clause()[1]) {
			side.Suppose(formula)
		}
		for _, h := range c.hypotheses {
			side.hypotheses = append(side.hypotheses, &hypothesis{Hypothesis: h.Hypothesis, conjunct: h.conjunct, formula: h.formula})
		}
		refutation, found = side.Solve()
	})
	if refutation != nil {
		others := slices.DeleteFunc(slices.Clone(refutation.Clause()), func(f *term) bool { return f == c.Not(skolem.Clause()[1]) })
		context := slices.DeleteFunc(slices.Clone(others), func(f *term) bool { return slices.Contains(known, c.Not(f)) })
		c.borrow(c.Derive(checker.Resolve, append(others, relation), venn, skolem, refutation), context, side.Used())
	}
	for i := 0; found != nil && i < len(c.counts); i++ {
		copies, _ := found.number(c.Normal(c.Multiplicity(c.counts[i].bag, key, c.counts[i].keys)))
		kind = append(kind, copies)
	}
	return kind, refutation != nil
}

// keyCost is how far a solver looks for one key.
const keyCost = 8

// borrow adds a clause that another solver has proved from some hypotheses.
func (s *Solver) borrow(given *fact, context []*term, used []*Hypothesis) {
	c := s.simplified(given, context, 0)
	if c == nil {
		return
	}
	prove := c.prove
	c.prove = func() *fact {
		s.borrowed = append(s.borrowed, used...)
		return prove()
	}
	s.require(c)
}

// checkKey is checkSums for a solver that looks for one key. All other sums are mere numbers to it.
func (m *Model) checkKey(sums []*node) {
	for _, n := range sums {
		if !m.IsMultiplicity(n.term) && (!m.countsOneKey(n.term) || !slices.Contains(n.term.Args(), m.key)) {
			continue
		}
		if t := m.tallyOf(n); t != nil && t.residue.Sign() != 0 {
			m.balance([]*tally{t})
		}
	}
}
