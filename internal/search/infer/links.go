package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// A link is a field by which the elements of a table point at each other, as the nodes of a ring or a tree do.
type link struct {
	source, target *column
	reaches        *term.Symbol
}

// findLinks returns the fields that hold the key of another element in some state.
func (s *schema) findLinks(states []*snapshot) (links []link) {
	for _, t := range s.tables {
		key := s.keyOf(t)
		if key == nil || t.parent != s.root || s.sameKey(key, key).find(states) != nil {
			continue
		}
		at := slices.IndexFunc(s.module.Symbols, func(f *term.Symbol) bool {
			return f.Special == term.Reaches && f.Domain[1] == t.holder.sort.Kind && f.Domain[2] == key.sort.Kind
		})
		for _, c := range t.own() {
			if at >= 0 && c != key && c.isData() && c.isArgument() && c.function == nil && s.areAlike(key, c) && s.sameKey(c, key).find(states) != nil {
				links = append(links, link{key, c, s.module.Symbols[at]})
			}
		}
	}
	return links
}

// A path says that links lead from one name to another. If it avoids the rows of the lemma, it says where those lie on
// a ring: none of them is between its ends.
type path struct {
	link
	from, to   *expr
	avoidsRows bool
}

func (p path) literal(sig *signature, t truth) literal {
	slots := p.from.slots | p.to.slots
	if p.avoidsRows {
		slots = 1<<len(sig.slots) - 1
	}
	return literal{&atom{test: p, slots: slots}, t}
}

// paths returns lemmas about where links lead. A counterexample lacks most links by chance, so that it would never
// single these out.
func (g *guesser) paths() (cubes []*cube) {
	for _, l := range g.findLinks(g.states) {
		node := slot{table: l.source.table}
		one, two := g.newSignature([]slot{{table: g.root}, node}), g.newSignature([]slot{{table: g.root}, node, node})
		deny := func(sig *signature, from, to *expr, t truth) *cube {
			return &cube{sig, []literal{path{l, from, to, false}.literal(sig, t)}, costOfPath}
		}
		cubes = append(cubes, deny(one, one.exprOf(1, l.target), one.exprOf(1, l.source), yes))
		for _, root := range one.namesIn(0, l) {
			cubes = append(cubes, deny(one, one.exprOf(1, l.source), root, no))
		}
		connected := deny(two, two.exprOf(1, l.source), two.exprOf(2, l.source), no)
		if !connected.isNeverMet(g.states) || l.source.table.key != nil {
			continue
		}
		cubes = slices.Concat(cubes, []*cube{connected}, two.tours(l, 0, g.states))
		for _, t := range g.root.children {
			if t != node.table && t.kind != domain {
				cubes = append(cubes, g.newSignature([]slot{{table: g.root}, {table: t}, node, node}).tours(l, 1, g.states)...)
			}
		}
	}
	return cubes
}

// namesIn returns the fields of a row that may name a node.
func (sig *signature) namesIn(slot int, l link) []*expr {
	return slices.DeleteFunc(slices.Clone(sig.exprs), func(e *expr) bool {
		return e.slot() != slot || !e.isData() || e.cost > 0 || !sig.areAlike(l.source, e)
	})
}

// tours returns lemmas about something that goes round a ring. The last row but one is the node where its tour ends, and
// the last is any node of some kind. The lemmas say that it has yet to pass those nodes.
func (sig *signature) tours(l link, traveller int, states []*snapshot) (cubes []*cube) {
	end, other := len(sig.slots)-2, len(sig.slots)-1
	var ends, kinds []literal
	for _, a := range sig.tier(local) {
		test, ok := a.test.(comparison)
		switch {
		case !ok || test.offset != 0 || test.a.cost+test.b.cost > 0:
		case lastSlot(a.slots) == end && !test.isOrder:
			ends = append(ends, literal{a, yes})
		case lastSlot(a.slots) == other && (test.isOrder || test.b.constant != missing):
			kinds = append(kinds, literal{a, yes}, literal{a, no})
		}
	}
	for _, place := range sig.namesIn(traveller, l) {
		passed := path{l, place, sig.exprOf(other, l.source), true}.literal(sig, no)
		for _, isEnd := range ends {
			var found []*cube
			for _, kind := range kinds {
				if c := (&cube{sig, []literal{isEnd, kind}, costOfPath}); c.with(passed).isNeverMet(states) {
					found = append(found, c)
				}
			}
			if (&cube{sig, []literal{isEnd, passed}, 0}).isNeverMet(states) {
				continue // the end is next to it, or nowhere
			}
			for _, c := range widest(found, states) {
				cubes = append(cubes, c.with(passed))
			}
		}
	}
	return cubes
}

// widest returns the cube that the most frames meet, and any others that meet a frame which it does not.
func widest(cubes []*cube, states []*snapshot) (kept []*cube) {
	frames := map[*cube]int{}
	for _, c := range cubes {
		literals := c.bySlot()
		for _, snap := range states {
			c.each(snap, literals, func(*frame) bool {
				frames[c]++
				return true
			})
		}
	}
	slices.SortStableFunc(cubes, func(a, b *cube) int { return frames[b] - frames[a] })
	for _, c := range cubes {
		beyond := c
		for _, old := range kept {
			last := old.literals[len(old.literals)-1]
			beyond = beyond.with(literal{last.atom, last.truth.opposite()})
		}
		if beyond.find(states) != nil {
			kept = append(kept, c)
		}
	}
	return kept
}

func (p path) holds(sig *signature, f *frame) truth {
	t, goal := p.source.table, sig.value(f, p.to)
	rows := f.rows[t.id]
	var passed uint64
	for i, sl := range sig.slots {
		if p.avoidsRows && sl.table == t && sig.skipped&(1<<i) == 0 {
			passed |= 1 << f.at[i]
		}
	}
	for node := sig.value(f, p.from); ; {
		if arrived := sig.values.equal(node, goal); arrived != no {
			return arrived
		}
		next := slices.IndexFunc(rows, func(r row) bool { return r.values[p.source.index] == node })
		if next < 0 || passed&(1<<next) != 0 {
			return no
		}
		passed, node = passed|1<<next, rows[next].values[p.target.index]
	}
}

func (p path) write(w *writer, t truth) {
	table, kind := p.source.table, p.source.sort.Kind
	s := &stencil{writer: w, filled: map[*column]*term.Term{
		p.source: term.App(w.module.Instance(term.Source, kind)),
		p.target: term.App(w.module.Instance(term.Target, kind)),
	}}
	part := table.parts[slices.IndexFunc(table.parts, func(part *column) bool { return part.contains(p.target) })]
	var among *term.Term
	if p.avoidsRows {
		among = w.rest(0, table.holder)
	} else {
		among = w.term(0, table.holder)
	}
	w.state(term.Condition{w.assertion(term.App(p.reaches, s.template(part, true), among, w.expr(p.from), w.expr(p.to)))}, t)
}
