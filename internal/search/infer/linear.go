package infer

import (
	"encoding/binary"
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A linear says that a sum of multiples of some numbers is at most a bound, or is just that.
type linear struct {
	exprs    []*expr
	factors  []int64
	bound    int64
	isEquals bool
}

func (l linear) holds(sig *signature, f *frame) truth {
	var sum int64
	for i, e := range l.exprs {
		n, known := sig.number(f, e)
		if !known {
			return maybe
		}
		sum += l.factors[i] * n
	}
	return truthOf(sum == l.bound || sum < l.bound && !l.isEquals)
}

// features are the numbers that can be read off the rows of a signature: counters, counts, sums, and 1 for a flag.
type features struct {
	exprs []*expr
	fits  map[literal]*fit
}

// A fit is the values of the features in the frames that meet one literal, or in all.
type fit struct {
	states     int // how many have been read
	points     [][]int64
	seen       map[string]bool
	isBroken   []bool // by feature: it is no integer somewhere
	basis      [][]int64
	equalities [][]int64 // a short basis
}

// The bounds on the features of a signature, and on the points of a fit.
const (
	maxFeatures = 48
	maxPoints   = 3000
)

func (sig *signature) isQuantity(a argument) bool {
	sort, class, isCollection := a.kind()
	return !isCollection && sig.isNumber(sort) && (class.Ordered || class.Whole.Ordered && a.isGlobal() || !sig.isUsed(class) || sig.isMeasure(a))
}

func (sig *signature) newFeatures() *features {
	fs := &features{fits: map[literal]*fit{}}
	if sig.module.Special("number _+_") == nil {
		return fs
	}
	var flags []*expr
	for _, e := range sig.exprs {
		if e.isData() && sig.isQuantity(e) {
			fs.exprs = append(fs.exprs, e)
		} else if e.isData() && sig.module.Instance(term.Branch, sig.module.Int(0).Kind()) != nil {
			for _, constant := range sig.constantsOf(e) {
				flags = append(flags, &expr{flag: constant, args: []*expr{e, sig.constantExpr(constant)}, slots: e.slots, cost: e.cost + 3})
			}
		}
	}
	for _, t := range sig.tables {
		for _, plain := range sig.scopes(t) {
			if plain.scope >= 0 && t.kind != choice && sig.canTally(term.Count, t.holder.sort) {
				fs.exprs = append(fs.exprs, sig.tallies(plain)...)
			}
		}
	}
	fs.exprs = append(fs.exprs, flags...)
	if len(fs.exprs) > maxFeatures {
		slices.SortStableFunc(fs.exprs, func(a, b *expr) int { return a.cost - b.cost })
		fs.exprs = fs.exprs[:maxFeatures]
	}
	return fs
}

// tallies returns the counts and sums of a table: of all its rows, those with one constant, and those with one key.
func (sig *signature) tallies(plain *lookup) (exprs []*expr) {
	var byConstant, byKey []filter
	summands := []*column{nil}
	for _, c := range plain.table.own() {
		for _, f := range sig.filters(c) {
			switch {
			case f.relation != equals:
			case f.with.constant != missing && !sig.isNumber(c.sort) || f.with.constant != missing && !c.class.Ordered:
				byConstant = append(byConstant, f)
			case f.with.slots > 0 && (sig.isNominal(c) || f.with.isGlobal()) && f.with.column != nil && f.with.column.function == nil:
				byKey = append(byKey, f)
			}
		}
		if c.isData() && c.function == nil && sig.isUpdated[c.place] && c != plain.table.parts[0] {
			summands = append(summands, c)
		}
	}
	choices := [][]filter{nil}
	for _, f := range byConstant {
		choices = append(choices, []filter{f})
	}
	for _, key := range byKey {
		for _, filters := range choices[:1+len(byConstant)] {
			choices = append(choices, append([]filter{key}, filters...))
		}
	}
	for _, filters := range choices {
		for _, summand := range summands {
			l := &lookup{table: plain.table, scope: plain.scope, filters: filters, summand: summand}
			isFiltered := slices.ContainsFunc(filters, func(f filter) bool { return f.column == summand })
			if !isFiltered && len(l.parts()) == 1 {
				exprs = append(exprs, &expr{tally: l, slots: slotsOf(l.exprs()), cost: len(filters)})
			}
		}
	}
	return exprs
}

// fitOf brings the points of the frames that meet a literal up to date.
func (sig *signature) fitOf(given literal, states []*snapshot) *fit {
	fs := sig.features
	ft := fs.fits[given]
	if ft == nil {
		ft = &fit{seen: map[string]bool{}, isBroken: make([]bool, len(fs.exprs)), basis: nullspace(len(fs.exprs)+1, nil)}
		fs.fits[given] = ft
	}
	c := &cube{signature: sig}
	if given.atom != nil {
		c.literals = []literal{given}
	}
	literals, rank := c.bySlot(), len(ft.basis)
	point, key := make([]int64, len(fs.exprs)+1), []byte(nil)
	note := func(f *frame) bool {
		key, point[len(fs.exprs)] = key[:0], 1
		for i, e := range fs.exprs {
			var known bool
			point[i], known = sig.number(f, e)
			ft.isBroken[i], key = ft.isBroken[i] || !known, binary.AppendVarint(key, point[i])
		}
		if !ft.seen[string(key)] {
			ft.seen[string(key)], ft.points = true, append(ft.points, slices.Clone(point))
			ft.basis = orthogonal(ft.basis, point)
		}
		return true
	}
	for ; ft.states < len(states) && len(ft.points) < maxPoints; ft.states++ {
		sig.each(states[ft.states], literals, note)
	}
	if ft.equalities == nil || len(ft.basis) < rank {
		ft.equalities = append([][]int64{}, shortest(cloned(ft.basis))...)
	}
	return ft
}

func cloned(vectors [][]int64) (copies [][]int64) {
	for _, v := range vectors {
		copies = append(copies, slices.Clone(v))
	}
	return copies
}

// relate returns the cheapest cube below some cost that denies a linear relation, perhaps under one flag, or nil.
func (sig *signature) relate(f *frame, states []*snapshot, bound int, refused func(*cube) bool) (best *cube) {
	least := sig.cost + costOfRelation + 2*costOfTerm
	if len(sig.slots) > 2 || least >= bound || f.isUniversal {
		return nil
	}
	if sig.features == nil {
		sig.features = sig.newFeatures()
	}
	if sig.counts == nil {
		sig.findUnits(states) // the first signature is that of the state alone
	}
	r := relating{signature: sig, point: make([]int64, len(sig.features.exprs)), states: states, refused: refused, bound: bound}
	r.counted, r.isPartial = sig.countedKinds(f.snapshot), f.isPartial
	for i, e := range sig.features.exprs {
		n, known := sig.number(f, e)
		r.point[i], r.isKnown = n, append(r.isKnown, known)
	}
	floor := costOfCounting
	for _, e := range sig.features.exprs {
		floor = min(floor, r.floorOf(e))
	}

	conditions := []literal{{}}

	for _, a := range sig.tier(local) {
		test, ok := a.test.(comparison)
		if ok && !test.isOrder && test.b.constant != missing && !sig.isNumber(test.a.sort) && test.holds(sig, f) == yes {
			conditions = append(conditions, literal{a, yes})
		}
	}
	for _, given := range conditions {
		r.given, r.base = given, sig.cost+costOfRelation
		if given.atom != nil {
			r.base += given.cost()
		}
		isSimple := len(sig.slots) == 1 && given.atom == nil
		if len(r.point) > 0 && r.base+floor+2*costOfTerm < r.bound && (isSimple || !r.isPartial) {
			r.fit = sig.fitOf(given, states)
			r.tryEqualities()
			r.tryInequalities()
		}
	}
	return r.best
}

// A relating is the search for a relation that one point breaks, and none of a fit.
type relating struct {
	*signature
	*fit
	point     []int64
	isKnown   []bool
	counted   map[*term.Kind]bool
	states    []*snapshot
	refused   func(*cube) bool
	given     literal
	base      int
	isPartial bool
	bound     int
	best      *cube
	work      int // how many more totals may be tried
	tried     map[total]bool
}

func (r *relating) consider(l linear, cost int) {
	var sum int64
	for i, e := range l.exprs {
		sum += l.factors[i] * r.point[slices.Index(r.features.exprs, e)]
	}
	if len(l.exprs) == 1 && l.bound == 0 && !l.exprs[0].isCounter() {
		return // a row says that more plainly
	}
	if !all(l.exprs, r.isAskedFor) && !slices.ContainsFunc(l.exprs, r.isRunning) {
		cost += costOfCounting
	}
	for i, e := range l.exprs {
		// A counterexample has no more elements than it needs, so that a count is too low may be mere chance.
		if e.tally != nil && (sum > l.bound) != (l.factors[i] > 0) && !r.isAskedFor(e) && !l.isEquals {
			cost += costOfAbsence
		}
	}

	if cost >= r.bound || len(r.slots) > 1 && slotsOf(l.exprs) <= 1 && r.given.atom == nil && len(l.exprs) > 2 {
		return
	}
	c := &cube{signature: r.signature, cost: cost, literals: []literal{{&atom{test: l, slots: slotsOf(l.exprs), costs: [3]int{no: cost}}, no}}}
	if r.given.atom != nil {
		c.literals = append(c.literals, r.given)
	}
	if !c.isSuspect() && !r.refused(c) && (r.fit.states >= len(r.states) || c.find(r.states) == nil) {
		r.best, r.bound = c, cost
	}
}

// fewPoints are too few to tell a relation from chance.
const fewPoints = 3

func (r *relating) tryEqualities() {
	for _, vector := range r.equalities {
		l, cost := linear{bound: -vector[len(r.point)], isEquals: true}, r.base
		sum, isOpen, isUsable := int64(0), false, len(r.points) >= fewPoints
		for i, e := range r.features.exprs {
			if vector[i] == 0 {
				continue
			}
			l.exprs, l.factors, sum = append(l.exprs, e), append(l.factors, vector[i]), sum+vector[i]*r.point[i]
			isOpen, isUsable = isOpen || !r.isKnown[i], isUsable && !r.isBroken[i] && (r.isKnown[i] || e.isCounter())
			cost += costOfTerm/2 + e.cost/2 + int(min(max(vector[i], -vector[i])-1, 8))
		}
		if isOpen {
			cost += 2 * costOfTest // a counterexample that leaves a number open may get around it
		}
		if isUsable && (isOpen || sum != l.bound) && (len(r.points) >= fewPoints*len(l.exprs) || r.given.atom == nil) {
			r.consider(l, cost)
		}
	}
}

// isMeasure reports whether a number is what a function makes of a collection.
func (sig *signature) isMeasure(a argument) bool {
	e, ok := a.(*expr)
	if !ok || e.column == nil || e.column.function == nil {
		return ok && e.function != nil && e.class.Arithmetic
	}
	return e.class.Arithmetic
}

// countedKinds returns the kinds of the collections whose elements the goal of a counterexample counts or adds up.
func (v *vocabulary) countedKinds(snap *snapshot) map[*term.Kind]bool {
	kinds := map[*term.Kind]bool{}
	for op := range snap.focus {
		isOwn := op.Special == "" && !v.module.IsConstructor(op) && v.isNumber(op.Decls[0].Result) && v.isMeasuring(op)
		for i := 0; i < op.Arity() && (isOwn || op.Special == term.Count || op.Special == term.Sum); i++ {
			kinds[op.Domain[i]] = true
		}
	}
	return kinds
}

// isAskedFor reports whether a feature is a number of the state, or counts elements that the goal counts too.
func (r *relating) isAskedFor(e *expr) bool {
	return e.isCounter() || e.tally != nil && r.counted[e.tally.table.holder.sort.Kind]
}

func (e *expr) isCounter() bool { return e.tally == nil && e.flag == nil }

// isRunning reports whether a feature is a total that rules keep up to date, or that a function measures.
func (sig *signature) isRunning(e *expr) bool {
	if e.tally != nil {
		return e.tally.summand != nil
	}
	if e.column == nil || e.column.function == nil {
		return e.flag == nil && sig.running[e.class]
	}
	isSet := func(c *column) bool { return c.join != nil && sig.module.EquationsOf(c.join) != nil }
	isMeasure := e.column.function.op != nil && sig.isMeasuring(e.column.function.op) && !slices.ContainsFunc(e.column.inputs, isSet)
	return isMeasure || sig.running[e.class]
}

// floorOf returns what a relation costs beside its terms, if it has nothing better than some feature to show.
func (r *relating) floorOf(e *expr) int {
	if r.isAskedFor(e) || r.isRunning(e) {
		return 0
	}
	return costOfCounting
}

// unitOf returns what a feature measures: its class, or that of all states if it counts elements. A sum has none.
func (s *schema) unitOf(e *expr) *generate.Class {
	switch {
	case e.tally != nil && e.tally.summand != nil:
		return nil
	case !e.isCounter() || s.counts[e.class]:
		return s.flow.State
	}
	return e.class.Whole
}

// findUnits notes the classes of numbers that count elements: a function measures a collection by them, or they are in
// an equality with counts.
func (sig *signature) findUnits(states []*snapshot) {
	sig.counts = map[*generate.Class]bool{}
	for _, f := range sig.functions {
		if f.op != nil && !f.isTest() && slices.ContainsFunc(f.params, func(p param) bool { return sig.joinOf(p.variable.Sort()) != nil }) {
			sig.counts[f.class] = sig.counts[f.class] || sig.isMeasuring(f.op)
		}
	}
	for _, vector := range sig.fitOf(literal{}, states).equalities {
		var counters []*expr
		hasCount := false
		for i, e := range sig.features.exprs {
			if vector[i] != 0 && e.isCounter() {
				counters = append(counters, e)
			}
			hasCount = hasCount || vector[i] != 0 && e.tally != nil && e.tally.summand == nil
		}
		for _, e := range counters {
			sig.counts[e.class] = sig.counts[e.class] || hasCount
		}
	}
}

// isMeasuring reports whether the equations of a function add something.
func (v *vocabulary) isMeasuring(op *term.Symbol) bool {
	return slices.ContainsFunc(v.module.EquationsOf(op), func(eq *term.Statement) bool {
		return eq.Right.Any(func(t *term.Term) bool { return t.Is(term.Successor) || t.Is("number _+_") })
	})
}

// weakens reports whether a cube denies a relation among the numbers of an equality that another denies.
func (c *cube) weakens(other *cube) bool {
	if len(c.literals) == 0 || len(other.literals) != 1 {
		return false
	}
	relation, isLinear := c.literals[0].test.(linear)
	equality, _ := other.literals[0].test.(linear)
	return isLinear && equality.isEquals && len(relation.exprs) > 2 &&
		all(relation.exprs, func(e *expr) bool { return slices.Contains(equality.exprs, e) })
}
