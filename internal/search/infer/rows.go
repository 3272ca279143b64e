package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// A snapshot is a state as the rows of its tables.
type snapshot struct {
	state *term.Term
	rows  [][]row // by table
	fixed term.Subst
	start term.Subst // the values in the init that it comes from, if they are known
	stamp int32      // the same for states with the same fixed constants and the same meaning of unknown tests

	// isPartial says that it has more elements than rows. A counterexample does if it seems to break a hypothesis.
	isPartial bool
	// isSuspect says that what it leaves open is taken to meet any test.
	isSuspect   bool
	isUniversal bool // only lemmas that ask for no further element may exclude it

	// Of a counterexample to induction: what it says of calls on the parts that it leaves open, and its own values.
	observed  map[observation]value
	witnesses []*term.Term
	focus     map[*term.Symbol]bool // the operators that the conditions of its goal come to
}

type observation struct {
	op   *term.Symbol
	args [maxParams]value
}

type row struct {
	values []value
	parent int32 // its number in the parent table

	// Of an element of a list.
	place, length int32
}

// maxRows bounds the rows of one table in one state, and maxDomain those of a table of numbers.
const (
	maxRows   = 40
	maxDomain = 8
)

// read fills in the rows of a snapshot.
func (s *schema) read(snap *snapshot) *snapshot {
	snap.rows = make([][]row, len(s.tables))
	if len(snap.fixed) > 0 {
		var hash uint64
		for _, b := range snap.fixed {
			hash = hash*31 + b.Value.Hash()
		}
		snap.stamp += (int32(hash>>8)&(1<<24-1) | 1) * interpretations
	}
	s.addRow(snap, s.root, row{}, nil, snap.state)
	for _, t := range s.root.children {
		if t.kind == domain {
			for _, v := range s.domainOf(snap, t.parts[0]) {
				s.addRow(snap, t, row{}, nil, v)
			}
		}
	}
	return snap
}

// addRow adds a row with a term for each part, of which some may be missing, and then the rows within it.
func (s *schema) addRow(snap *snapshot, t *table, r row, inherited []value, parts ...*term.Term) {
	if len(snap.rows[t.id]) >= maxRows {
		snap.isPartial = true
		return
	}
	r.values = make([]value, len(t.columns))
	if t.parent != s.root {
		copy(r.values, inherited)
	}
	for i, part := range parts {
		s.fill(r.values, t.parts[i], part)
	}
	at := len(snap.rows[t.id])
	snap.rows[t.id] = append(snap.rows[t.id], r)
	for _, c := range t.own() {
		if c.function == nil {
			continue
		}
		var args [maxParams]value
		for i, input := range c.inputs {
			args[i] = s.valueIn(snap, r.values, input)
		}
		r.values[c.index] = s.call(snap, c.function, args)
	}
	for _, child := range t.children {
		if child.holder != nil && r.values[child.holder.index] != missing {
			s.addRows(snap, child, int32(at), r.values)
		}
	}
}

func (s *schema) valueIn(snap *snapshot, values []value, c *column) value {
	if c.table == s.root {
		values = snap.rows[s.root.id][0].values
	}
	return values[c.index]
}

// call returns the value of a function in a snapshot.
func (s *schema) call(snap *snapshot, f *function, args [maxParams]value) value {
	if snap.observed != nil {
		if result, known := snap.observed[observation{f.op, args}]; known {
			return result
		}
		isOpen := func(v value) bool { return v != missing && isBlank(s.values.term(v)) }
		if f.op == nil && s.history != nil && slices.ContainsFunc(args[:], isOpen) {
			return missing
		}
		if f.op != nil && (slices.ContainsFunc(args[:], isOpen) || f.op.Fixed) {
			return s.unobserved(f)
		}
	}
	return s.values.apply(call{f, args, snap.stamp}, snap.fixed)
}

// unobserved returns the value of a call that a counterexample says nothing of. A collection may as well be empty.
func (s *schema) unobserved(f *function) value {
	if join := s.joinOf(f.sort); join != nil && join.Identity != nil {
		return s.values.of(join.Identity)
	}
	return missing
}

func (s *schema) fill(values []value, c *column, t *term.Term) {
	if t == nil {
		return
	}
	values[c.index] = s.values.of(t)
	if c.alias != nil {
		s.fill(values, c.alias, t)
	}
	if c.op != nil && t.Symbol() == c.op && t.Len() == len(c.args) {
		for i, arg := range c.args {
			s.fill(values, arg, t.Arg(i))
		}
	}
	for _, part := range c.once {
		elements := t.Elements(c.join)
		if at := slices.IndexFunc(elements, part.fits); at >= 0 {
			s.fill(values, part, elements[at])
		}
	}
}

// fits reports whether an element has the form of a part.
func (c *column) fits(t *term.Term) bool {
	switch {
	case c.constant != nil:
		return term.Equal(t, c.constant)
	case c.op == nil || c.isGuess:
		return t.HasSort(c.sort)
	case t.Symbol() != c.op:
		return false
	}
	return !c.op.Object || c.args[1].constant == nil || c.args[1].fits(t.Arg(1)) || isBlank(t.Arg(1))
}

func (s *schema) addRows(snap *snapshot, t *table, parent int32, inherited []value) {
	whole := s.values.term(inherited[t.holder.index])
	if t.kind == choice {
		if t.parts[0].fits(whole) {
			s.addRow(snap, t, row{parent: parent}, inherited, whole)
		}
		return
	}
	elements := whole.Elements(t.holder.join)
	if t.key == nil {
		for i, element := range elements {
			if t.parts[0].fits(element) {
				s.addRow(snap, t, row{parent: parent, place: int32(i), length: int32(len(elements))}, inherited, element)
			}
		}
		return
	}
	var keys []*term.Term
	var entities [][]*term.Term
	for _, element := range elements {
		part := slices.IndexFunc(t.parts, func(c *column) bool { return c.fits(element) })
		if part < 0 {
			continue
		}
		at := term.Index(keys, element.Arg(0))
		if at < 0 {
			at, keys, entities = len(keys), append(keys, element.Arg(0)), append(entities, make([]*term.Term, len(t.parts)))
		}
		entities[at][part] = element
	}
	for _, parts := range entities {
		s.addRow(snap, t, row{parent: parent}, inherited, parts...)
	}
}

// domainOf returns the values of a class that a state holds, and some that it does not.
func (s *schema) domainOf(snap *snapshot, c *column) (found []*term.Term) {
	note := func(t *term.Term) {
		if t != nil && t.Kind() == c.sort.Kind && t.HasSort(c.sort) && term.Index(found, t) < 0 && len(found) < 2*maxDomain {
			found = append(found, t)
		}
	}
	for _, t := range s.tables {
		for _, other := range t.own() {
			for _, r := range snap.rows[t.id] {
				if other.class == c.class && other.join == nil && t.kind != domain && !s.values.facts[r.values[other.index]].isOpaque {
					note(s.values.term(r.values[other.index]))
				}
			}
		}
	}
	if snap.observed != nil {
		for _, witness := range snap.witnesses {
			note(witness)
		}
		return found
	}
	if s.history != nil {
		for _, atom := range s.flow.Atoms(snap.state, s.flow.State, c.class, nil) {
			note(atom)
		}
	}
	greatest := int64(0)
	for _, v := range snap.rows[s.root.id][0].values {
		greatest = max(greatest, s.values.facts[v].number)
	}
	for _, other := range s.strangers(c, found, greatest) {
		note(other)
	}
	return found
}

// strangers returns values for a column beside those that a state has: all small numbers where they are ordered,
// and some beyond the greatest counter.
func (s *schema) strangers(c *column, known []*term.Term, greatest int64) (others []*term.Term) {
	if few, _ := s.world.Few(s.values.ctx, c.sort); few != nil {
		return few
	}
	if s.world.HasStandIns(c.sort) {
		return []*term.Term{term.Var("stranger", c.sort)}
	}
	zero := s.module.Int(0)
	if zero == nil || zero.Kind() != c.sort.Kind {
		return nil
	}
	most := int64(0)
	for _, t := range known {
		if n, ok := t.Int64(); ok {
			most = max(most, n)
		}
	}
	for n := range min(most+1, maxDomain) {
		if c.class.Ordered {
			others = append(others, s.module.Int(n))
		}
	}
	if c.class.Whole.Arithmetic {
		others = append(others, s.module.Int(max(most, greatest)+3))
	}
	return append(others, s.module.Int(most+1), s.module.Int(most+2))
}
