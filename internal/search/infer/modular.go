package infer

import (
	"cmp"
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A dial is numbers that rules count round modulo some bound, as the slots of a circular buffer or the places on a ring
// are. Their usual order means nothing. What matters is how far it is from one to another.
type dial struct {
	class   *generate.Class
	modulus *term.Term // a variable or a numeral
	of      *generate.Class

	bound     *column // the field that holds the modulus, unless that is a numeral
	positions map[*column]bool
	amounts   []*expr

	distance, advance *function
}

// noteDials notes where a statement goes on to the next number, but from the last one back to 0.
func (v *vocabulary) noteDials(s *term.Statement) {
	for _, t := range s.Cond.AppendTerms([]*term.Term{s.Right}) {
		t.Any(func(u *term.Term) bool {
			x, modulus := wrapped(u)
			if x == nil {
				return false
			}
			d := &dial{class: v.flow.Variable(s, x), modulus: modulus}
			if modulus.IsVar() {
				d.of = v.flow.Variable(s, modulus)
			}
			if !slices.ContainsFunc(v.dials, func(old *dial) bool { return old.class == d.class }) {
				v.dials = append(v.dials, d)
			}
			return false
		})
	}
}

// wrapped returns X and N, if a term is (X + 1) rem N, or chooses between X + 1 and 0 by comparing with N.
func wrapped(t *term.Term) (x, modulus *term.Term) {
	stepped := func(t *term.Term) *term.Term {
		if vars := t.AppendVars(nil); len(vars) == 1 && (t.Is(term.Successor) || t.Is("number _+_")) {
			return vars[0]
		}
		return nil
	}
	switch {
	case t.Is("number _rem_"):
		x, modulus = stepped(t.Arg(0)), t.Arg(1)
	case t.Is(term.Branch) && t.Arg(0).Len() == 2:
		for i, branch := range t.Args()[1:] {
			if n, ok := t.Arg(2 - i).Int64(); ok && n == 0 && stepped(branch) != nil {
				x = stepped(branch)
			}
		}
		if at := slices.IndexFunc(t.Arg(0).Args(), func(side *term.Term) bool { return x != nil && !side.Contains(x) }); at >= 0 {
			modulus = t.Arg(0).Arg(at)
		}
	}
	if x == nil || modulus == nil || !modulus.IsVar() && !modulus.IsLiteral() {
		return nil, nil
	}
	return x, modulus
}

// setDials finds the modulus and the positions of each dial in some states, and drops those that have none.
func (s *schema) setDials(states []*snapshot) {
	s.dials = slices.DeleteFunc(s.dials, func(d *dial) bool {
		if d.modulus.IsVar() {
			at := slices.IndexFunc(s.root.columns, func(c *column) bool {
				return c.class == d.of && c.isData() && c.function == nil && !s.isChanged[c.place]
			})
			if at < 0 {
				return true
			}
			d.bound = s.root.columns[at]
		}
		d.positions = map[*column]bool{}
		for _, t := range s.tables {
			for _, c := range t.own() {
				if t.kind != domain && c.isData() && c.function == nil && c.class == d.class && !s.isCounted(c.place) {
					d.positions[c] = s.belowModulus(d, c).find(states) == nil
				}
			}
		}
		d.distance, d.advance = s.dialFunctions(d)
		d.amounts = s.newSignature(s.lineage(s.root)).amounts(d, states)
		return false
	})
}

// isCounted reports whether a rule adds to the number in a place and does not wrap it.
func (v *vocabulary) isCounted(at place) bool {
	return slices.ContainsFunc(v.world.Rules, func(rule *term.Statement) bool {
		return slices.ContainsFunc(v.fieldsOf(rule.Right), func(f field) bool {
			return f.place == at && !f.IsGround() && (f.Is(term.Successor) || f.Is("number _+_"))
		})
	})
}

// dialFunctions returns the number of steps from one position to another, and the position some steps after one.
func (s *schema) dialFunctions(d *dial) (distance, advance *function) {
	sum, rem := s.module.Special("number _+_"), s.module.Special("number _rem_")
	minus, naturals := cmp.Or(s.module.Special("number _-_"), s.module.Special("number sd")), s.module.Special(term.Successor).Decls[0].Args[0]
	a, b, n := term.Var("A", naturals), term.Var("B", naturals), term.Var("N", naturals)
	modulo := func(t *term.Term) *function {
		return &function{body: term.App(rem, t, n), params: []param{{variable: a}, {variable: b}, {variable: n}}, sort: naturals, class: d.class}
	}
	return modulo(term.App(minus, term.App(sum, b, n), a)), modulo(term.App(sum, a, b))
}

func (sig *signature) modulusOf(d *dial) *expr {
	if d.bound == nil {
		return sig.constantExpr(d.modulus)
	}
	return sig.exprOf(0, d.bound)
}

// belowModulus returns the lemma that a column holds a position.
func (s *schema) belowModulus(d *dial, c *column) *cube {
	sig := s.newSignature(s.lineage(c.table))
	return &cube{sig, []literal{compared(sig.modulusOf(d), sig.exprOf(len(sig.slots)-1, c), true, yes)}, sig.cost}
}

// dialBounds returns those lemmas for all positions.
func (s *schema) dialBounds() (cubes []*cube) {
	for _, d := range s.dials {
		for _, t := range s.tables {
			for _, c := range t.own() {
				if d.positions[c] {
					cubes = append(cubes, s.belowModulus(d, c))
				}
			}
		}
	}
	return cubes
}

// addDialTests adds that one position comes sooner after a second than a third does, and how the distance between two
// compares with a counter or a count.
func (sig *signature) addDialTests(d *dial) {
	positions := slices.DeleteFunc(slices.Clone(sig.exprs), func(e *expr) bool { return !d.positions[e.column] })
	modulus := sig.modulusOf(d)
	apply := func(f *function, a, b *expr) *expr {
		args := []*expr{a, b, modulus}
		return &expr{sort: f.sort, class: f.class, function: f, args: args, slots: slotsOf(args), cost: costOf(args)}
	}
	add := func(c comparison, ifFalse int) { sig.add(local, c, []*expr{c.a, c.b}, costOfDistance, ifFalse) }
	for _, from := range positions {
		others := slices.DeleteFunc(slices.Clone(positions), func(e *expr) bool { return e == from })
		for i, to := range others {
			distance := apply(d.distance, from, to)
			for _, other := range others[:i] {
				add(comparison{distance, apply(d.distance, from, other), true, 0}, costOfDistance)
				add(comparison{apply(d.distance, from, other), distance, true, 0}, costOfDistance)
			}
			for _, amount := range d.amounts {
				add(comparison{a: apply(d.advance, from, amount), b: to}, costOfDistance-2)
				add(comparison{distance, amount, true, 0}, costOfDistance)
				add(comparison{amount, distance, true, 0}, costOfDistance)
			}
		}
	}
}

// amounts returns the numbers that may say how far apart two positions are: the state's counters and its counts.
func (sig *signature) amounts(d *dial, states []*snapshot) []*expr {
	return slices.DeleteFunc(sig.newFeatures().exprs, func(e *expr) bool {
		isModulus := e.flag == nil && all(states, func(snap *snapshot) bool {
			return sig.value(&frame{snapshot: snap}, e) == sig.value(&frame{snapshot: snap}, sig.modulusOf(d))
		})
		if e.tally != nil {
			e.cost += costOfCall
			return isModulus || e.tally.summand != nil || e.tally.isKeyed()
		}
		return isModulus || e.column == nil || d.positions[e.column] || e.column.function != nil && !sig.isMeasure(e)
	})
}

// isPosition reports whether an expr is a position on some dial.
func (v *vocabulary) isPosition(e *expr) bool {
	return slices.ContainsFunc(v.dials, func(d *dial) bool { return d.positions[e.column] })
}
