package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// The tables take for granted that states have the form of the sampled ones. Shapes are the lemmas that say so.

// A shape is a test that stands for one of those lemmas. It holds of no sampled state.
type shape func(*writer)

func (shape) holds(*signature, *frame) truth { return no }

func (s shape) write(w *writer, _ truth) { s(w) }

// lineage returns the slots of a table and of those that it lies within.
func (s *schema) lineage(t *table) []slot {
	if t == s.root {
		return []slot{{table: t}}
	}
	slots := s.lineage(t.parent)
	return append(slots, slot{t, len(slots) - 1})
}

// shapes returns lemmas that no part of a row comes twice, and that a field has the constructor of its column.
// With complete, it returns those that no part is missing.
func (s *schema) shapes(complete bool) (cubes []*cube) {
	for _, t := range s.tables {
		slots := s.lineage(t)
		sig, last := &signature{schema: s, slots: slots}, len(slots)-1
		add := func(sig *signature, write shape) {
			cubes = append(cubes, &cube{signature: sig, literals: []literal{{&atom{test: write}, yes}}})
		}
		for _, c := range t.own() {
			for _, part := range c.once {
				add(sig, func(w *writer) { w.stateParts(w.term(last, c), c, part, nil, complete) })
			}
			if c.isGuess && c.op != nil && !complete && c.place.index >= 0 {
				add(sig, func(w *writer) {
					pattern := (&stencil{writer: w, isMatch: true}).template(c, true)
					w.state(term.Condition{{Form: term.Matches, Left: pattern, Right: w.term(last, c)}}, no)
				})
			}
		}
		if t.key == nil {
			continue
		}
		for _, part := range t.parts {
			outer := &signature{schema: s, slots: slots[:last]}
			if !complete {
				add(outer, func(w *writer) {
					w.stateParts(w.term(last-1, t.holder), t.holder, part, w.fresh(t.key.sort, t.key.place), false)
				})
				continue
			}
			next := t.parts[(slices.Index(t.parts, part)+1)%len(t.parts)]
			add(outer, func(w *writer) {
				key, all := w.fresh(t.key.sort, t.key.place), w.term(last-1, t.holder)
				s := &stencil{writer: w, filled: map[*column]*term.Term{t.key: key}, isMatch: true}
				w.identifyWhole(all, term.App(t.holder.join, s.template(part, true), s.hole(t.holder)))
				w.stateParts(w.resolve(all), t.holder, next, key, true)
			})
		}
	}
	return cubes
}

// keys returns lemmas that no two elements of a table agree in their first field, where that is a name.
// Where some do, the key may be that and one more field of three or more.
func (s *schema) keys(states []*snapshot) (cubes []*cube) {
	for _, t := range s.tables {
		key := s.keyOf(t)
		if key == nil || t.key != nil {
			continue
		}
		c := s.sameKey(key, key)
		if len(t.fields()) > 2 && c.find(states) != nil {
			c = c.withSecondKey(t.fields()[1:], states)
		}
		cubes = append(cubes, c)
	}
	return cubes
}

// withSecondKey has two rows agree in the first of some fields with which no state meets a cube, if there is one.
func (c *cube) withSecondKey(fields []*column, states []*snapshot) *cube {
	for _, field := range fields {
		if !field.isData() || !c.isNominal(field) {
			continue
		}
		if both := c.with(c.agreement(field, field)); both.find(states) == nil {
			return both
		}
	}
	return c
}

// keyOf returns the first of several fields of a multiset's elements, if that is a name, and otherwise nil.
func (s *schema) keyOf(t *table) *column {
	fields := t.fields()
	if t.kind != members || len(fields) < 2 || !fields[0].isData() || !s.isNominal(fields[0]) || s.isUpdated[fields[0].place] {
		return nil
	}
	return fields[0]
}

// sameKey returns the cube that two rows with one parent agree in a column of each.
func (s *schema) sameKey(a, b *column) *cube {
	slots := s.lineage(a.table)
	sig := s.newSignature(append(slots, slot{b.table, len(slots) - 2}))
	return &cube{sig, []literal{sig.agreement(a, b)}, sig.cost}
}

// agreement says that a column of the last row but one equals a column of the last.
func (sig *signature) agreement(a, b *column) literal {
	last := len(sig.slots) - 1
	return compared(sig.exprOf(last, b), sig.exprOf(last-1, a), false, yes)
}

// stateParts states that a collection has a part twice, with one key if it has keys, or that it lacks the part.
func (w *writer) stateParts(all *term.Term, holder, part *column, key *term.Term, lacks bool) {
	s := &stencil{writer: w, filled: map[*column]*term.Term{}, isMatch: !lacks}
	if key != nil {
		s.filled[part.table.key] = key
	}
	if lacks {
		w.state(term.Condition{w.has(s.template(part, true), all)}, no)
		return
	}
	w.identifyWhole(all, term.App(holder.join, s.template(part, true), s.template(part, true), s.hole(holder)))
}

func (w *writer) identifyWhole(variable, pattern *term.Term) {
	if variable.IsVar() {
		w.same = w.same.Bind(variable, pattern)
	} else {
		w.match(pattern, variable)
	}
}
