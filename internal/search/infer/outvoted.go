package infer

import (
	"cmp"
	"slices"

	"reprove/internal/search/generate"
)

// outvoted returns the lemmas that once some element is there, no quorum can form for another value, or for another
// value in an earlier round. They are the heart of a proof of consensus, and a search would come to them only after many
// weaker ones. Where one element is made from another, the lemma about the other is enough.
func (g *guesser) outvoted() (cubes []*cube) {
	for _, f := range g.functions {
		var found []*cube
		for _, t := range g.tables {
			if f.quorum != nil && (t.kind == members || t.kind == choice) && len(t.own()) > 1 && (t.parent == g.root || t.kind == choice && found == nil) {
				if b := g.newBallot(f, g.lineage(t)); b != nil {
					found = append(found, b.weakest(b.contrasts(), b.possible(f, nil), g.states)...)
				}
			}
		}
		for _, c := range found {
			if !slices.ContainsFunc(found, func(other *cube) bool { return other.precedes(c) && !c.precedes(other) }) {
				cubes = append(cubes, c)
			}
		}
	}
	return cubes
}

// A ballot is some rows, and after them one for each value that says which quorum is meant.
type ballot struct {
	*signature
	quorum *quorum
	rows   int
	args   []*expr // for the parameters of the quorum
	free   []*expr // those of them that are such values
	round  *expr   // the one of those that is the round, or nil
}

// newBallot returns nil if the state has no field for some parameter.
func (s *schema) newBallot(f *function, slots []slot) *ballot {
	b := &ballot{quorum: f.quorum, rows: len(slots)}
	at := make([]int, len(f.params))
	for i, p := range f.params {
		isOwn := func(d *table) bool { return d.kind == domain && s.takes(p, d.parts[0]) }
		if own := slices.IndexFunc(s.tables, isOwn); own >= 0 && !s.displaces(p, s.tables[own].parts[0]) {
			at[i], slots = len(slots), append(slots, slot{table: s.tables[own]})
		}
	}
	if len(slots) == b.rows || len(slots) > maxSlots {
		return nil
	}
	b.signature = s.newSignature(slots)
	for i, p := range f.params {
		arg := slices.IndexFunc(b.exprs, func(e *expr) bool {
			return e.slot() == at[i] && e.column != nil && e.column.function == nil && s.takes(p, e) && !s.displaces(p, e)
		})
		if arg < 0 {
			return nil
		}
		if b.args = append(b.args, b.exprs[arg]); at[i] > 0 {
			b.free = append(b.free, b.exprs[arg])
		}
		if at[i] > 0 && p.variable == f.quorum.round {
			b.round = b.exprs[arg]
		}
	}
	return b
}

// possible says that the quorum can still form, or that a member is eligible for it.
func (b *ballot) possible(f *function, member *expr) literal {
	args := b.args
	if member != nil {
		args = append(slices.Clip(args), member)
	}
	return literal{&atom{test: predicate{f, args}, slots: slotsOf(args)}, yes}
}

// fieldsLike returns those of the rows that have the class of some data.
func (b *ballot) fieldsLike(class *generate.Class) []*expr {
	return slices.DeleteFunc(slices.Clone(b.exprs), func(e *expr) bool {
		return e.isGlobal() || e.slot() >= b.rows || e.column == nil || e.column.function != nil || !e.isData() || e.class != class
	})
}

func compared(a, b *expr, isOrder bool, t truth) literal {
	return literal{&atom{test: comparison{a: a, b: b, isOrder: isOrder}, slots: a.slots | b.slots}, t}
}

// contrasts returns the ways to say that the round is below a field of the rows, and that the other values are fields
// or differ from them.
func (b *ballot) contrasts() [][]literal {
	choices := [][]literal{nil}
	for _, x := range b.free {
		var options []literal
		for _, field := range b.fieldsLike(x.class) {
			if options = append(options, compared(field, x, x == b.round, no)); x != b.round {
				options = append(options, compared(field, x, false, yes))
			}
		}
		choices = append(choices, extended(choices, options)...)
	}
	return choices[1:]
}

// extended returns each choice with each option.
func extended(choices [][]literal, options []literal) (longer [][]literal) {
	for _, option := range options {
		for _, choice := range choices {
			longer = append(longer, append(slices.Clip(choice), option))
		}
	}
	return longer
}

// weakest returns the shortest choices that some state meets, but none together with one more literal.
func (b *ballot) weakest(choices [][]literal, last literal, states []*snapshot) (cubes []*cube) {
	slices.SortStableFunc(choices, func(a, b []literal) int { return cmp.Compare(len(a), len(b)) })
	for _, literals := range choices {
		premise := &cube{b.signature, literals, costOfQuorum + b.cost}
		c := premise.with(last)
		isWeaker := func(known *cube) bool {
			return all(known.literals, func(l literal) bool { return slices.Contains(c.literals, l) })
		}
		if !slices.ContainsFunc(cubes, isWeaker) && c.find(states) == nil && premise.find(states) != nil {
			cubes = append(cubes, c)
		}
	}
	return cubes
}

// precedes reports whether rules pass a field that one cube compares on to a field that another does.
func (c *cube) precedes(other *cube) bool {
	fieldsOf := func(c *cube) (places []place) {
		for _, l := range c.literals {
			if test, ok := l.test.(comparison); ok {
				places = append(places, test.a.at())
			}
		}
		return places
	}
	reached := fieldsOf(c)
	for i := 0; i < len(reached); i++ {
		for copied := range c.copies {
			if copied[0] == reached[i] && !slices.Contains(reached, copied[1]) {
				reached = append(reached, copied[1])
			}
		}
	}
	return slices.ContainsFunc(fieldsOf(other), func(at place) bool { return slices.Contains(reached, at) })
}

func (c *cube) deniesQuorum() bool {
	return slices.ContainsFunc(c.literals, func(l literal) bool {
		test, ok := l.test.(predicate)
		return ok && test.function.quorum != nil
	})
}
