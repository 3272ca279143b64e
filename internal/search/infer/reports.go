package infer

import "slices"

// Before a leader proposes, it gathers what the members have voted for. Each report on the way, from a member's own
// record to the leader's summary, says the same: in the rounds between the vote that it names and its own, nobody
// that it speaks for has voted or ever will.

// reports returns those lemmas, and that what the elements name has been proposed and is known.
func (g *guesser) reports() (cubes []*cube) {
	for _, f := range g.functions {
		if f.quorum == nil || f.quorum.round == nil {
			continue
		}
		if b := g.newBallot(f, g.lineage(g.root)); b == nil || len(b.free) < 2 {
			continue // it decides no value
		}
		for _, t := range g.tables {
			if t.kind == members && t.parent == g.root {
				cubes = append(cubes, g.reportsBy(f, t)...)
			}
			if t.holder != nil {
				cubes = append(cubes, g.origins(f.quorum, t)...)
			}
		}
	}
	return cubes
}

// reportsBy returns the lemmas about one kind of element. It speaks for its own member, for a set of them, or for a quorum.
func (g *guesser) reportsBy(f *function, t *table) (cubes []*cube) {
	q, slots := f.quorum, g.lineage(t)
	for _, child := range t.children {
		if child.kind == members && child.parts[0].class == q.class && child.parts[0].isData() {
			slots = append(g.lineage(t), slot{child, 1})
		}
	}
	if b := g.newBallot(f, slots); b != nil && b.round != nil {
		for _, member := range b.fieldsLike(q.class) {
			if t == g.tableOf(q.ways[len(q.ways)-1].element) {
				cubes = append(cubes, b.weakest(extended([][]literal{nil}, b.aboveVotes(nil)), b.possible(q.voted, member), g.states)...)
			} else {
				cubes = append(cubes, b.weakest(b.gaps(nil), b.possible(q.eligible, member), g.states)...)
			}
		}
	}
	if b := g.newBallot(f, g.lineage(t)); b != nil && b.round != nil && cubes == nil {
		cubes = b.weakest(b.gaps(g.tableOf(q.holder)), b.possible(f, nil), g.states)
	}
	return cubes
}

// gaps returns the ways to say that the round is below a field of the first row, and above all votes that it names.
// That a table of sets has none for the round counts as one.
func (b *ballot) gaps(holder *table) (choices [][]literal) {
	for _, upper := range b.fieldsLike(b.round.class) {
		options := b.aboveVotes(upper)
		if holder != nil && holder != b.slots[1].table {
			options = append(options, b.noneLike(holder, 0, equals)...)
		}
		choices = append(choices, extended([][]literal{{compared(upper, b.round, true, no)}}, options)...)
	}
	return choices
}

// aboveVotes returns the ways to say that the round is above the votes that the first row names. One field is no vote.
func (b *ballot) aboveVotes(except *expr) (options []literal) {
	for _, lower := range b.fieldsLike(b.round.class) {
		if lower != except {
			options = append(options, compared(b.round, lower, true, no))
		}
	}
	for _, child := range b.slots[1].table.children {
		options = append(options, b.noneLike(child, 1, atLeast)...)
	}
	return options
}

// noneLike says that no row of a table is for the quorum's values, and in some relation to its round. With atLeast, only
// its key has to be one of those values. It is empty if the rows have no round.
func (b *ballot) noneLike(t *table, scope int, r relation) []literal {
	l := &lookup{table: t, scope: scope}
	hasRound := false
	for i, c := range t.fields() {
		at := slices.IndexFunc(b.free, func(x *expr) bool { return c.isData() && x.class == c.class })
		switch {
		case at < 0:
		case b.free[at] == b.round:
			hasRound, l.filters = true, append(l.filters, filter{c, r, b.round})
		case r == equals || i == 0 && t.kind == members:
			l.filters = append(l.filters, filter{c, equals, b.free[at]})
		}
	}
	if !hasRound || len(l.filters) > maxFilters || b.scopes(t) == nil {
		return nil
	}
	return []literal{l.absence()}
}

// origins returns the lemmas that the member in a row has an element of its own, and that its round has a set.
func (g *guesser) origins(q *quorum, t *table) (cubes []*cube) {
	sig := g.newSignature(g.lineage(t))
	for _, origin := range []*table{g.tableOf(q.ways[len(q.ways)-1].element), g.tableOf(q.holder)} {
		if origin == nil || origin == t || origin.parent != g.root {
			continue
		}
		key := origin.fields()[0]
		for _, field := range t.fields() {
			e := sig.exprOf(len(sig.slots)-1, field)
			if e == nil || !e.isData() || field.class != key.class {
				continue
			}
			l := &lookup{table: origin, filters: []filter{{key, equals, e}}}
			if c := (&cube{sig, []literal{l.absence()}, costOfCause}); c.isNeverMet(g.states) {
				cubes = append(cubes, c.strengthen(g.states))
			}
		}
	}
	return cubes
}
