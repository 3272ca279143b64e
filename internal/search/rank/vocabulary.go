package rank

import (
	"cmp"
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	rewriting "reprove/rewrite/term"
)

// A vocabulary makes the exprs that an argument may use: numbers that might fall, and formulas that might last.
type vocabulary struct {
	*schema
	graph  *graph
	theory *flat.Theory
	claim  *model.Claim

	unused  *generate.Class // of the places that nothing mentions
	globals []*expr         // the rigid values, and the parts of a state that it has once
	varying map[*expr]bool  // those of them that some step changes
	ruled   []*rewriting.Symbol
	exprs   []*expr
}

// Surcharges.
const (
	costOfOtherClass = 3 // for operands between which no data moves
	costOfVarying    = 3 // for a sum whose weights a step can change
	costOfCall       = 2
)

// maxExprs bounds a vocabulary, of which the cheapest part is kept.
const maxExprs = 2500

func newVocabulary(s *schema, g *graph, theory *flat.Theory, claim *model.Claim) *vocabulary {
	v := &vocabulary{schema: s, graph: g, theory: theory, claim: claim, varying: map[*expr]bool{}}
	v.unused = s.flow.Variable(v, rewriting.Var("", s.Module.Kinds[0].Top()))
	v.ruled = model.Reached(&model.System{Module: s.Module, Rules: s.Rules}, nil)
	v.addGlobals()
	amounts := v.numbers(v.globals)
	for _, r := range s.rows {
		v.addRow(r)
		if r.site.join != nil && r.cost <= 1 {
			amounts = append(amounts, query{s, r, nil}.count())
		}
	}
	v.addRelations(append(amounts, v.sizes()...))
	slices.SortStableFunc(v.exprs, func(a, b *expr) int { return cmp.Compare(a.cost, b.cost) })
	v.exprs = v.exprs[:min(len(v.exprs), maxExprs)]
	return v
}

func (v *vocabulary) add(exprs ...*expr) { v.exprs = append(v.exprs, exprs...) }

// typed notes whether an expr with a sort is an integer.
func (v *vocabulary) typed(e *expr) *expr {
	only := v.theory.Only(v.theory.ValuesOf(e.sort))
	e.isNumber = only != 0 && only&^checker.Integers == 0
	return e
}

// numbers keeps the integers that are more than names.
func (v *vocabulary) numbers(exprs []*expr) []*expr {
	return slices.DeleteFunc(slices.Clone(exprs), func(e *expr) bool {
		return !e.isNumber || e.class != nil && e.class != v.unused && !e.class.Arithmetic
	})
}

func (v *vocabulary) areAlike(a, b *expr) bool {
	if a.class == nil || b.class == nil || a.class == v.unused || b.class == v.unused {
		return a.isNumber && b.isNumber || a.sort != nil && b.sort != nil && a.sort.Kind == b.sort.Kind
	}
	return a.class == b.class && a.sort.Kind == b.sort.Kind
}

func (v *vocabulary) isCollection(e *expr) bool { return e.sort != nil && v.joinOf(e.sort) != nil }

func (v *vocabulary) fieldsOf(r *row) []*expr {
	return mapped(r.fields(nil), func(f *field) *expr { return v.typed(v.fieldOfRow(r, f)) })
}

func (v *vocabulary) addGlobals() {
	for i, variable := range v.graph.rigid {
		v.globals = append(v.globals, v.typed(&expr{
			text: variable.Name(), sort: variable.Sort(), class: v.flow.Variable(v.claim, variable), isRigid: true,
			value: func(at *node, _ binding) value { return at.values[i] },
			logic: func(w *writer) *term { return w.rigid[i] },
		}))
	}
	v.globals = append(v.globals, v.fieldsOf(v.root)...)
	for _, r := range v.rows {
		isOther := func(n *node) bool { return len(v.bindings(n.state, r)) != 1 }
		if r.site.join == nil || slices.ContainsFunc(v.graph.nodes, isOther) {
			continue
		}
		for _, f := range v.numbers(v.fieldsOf(r)) {
			only := query{v.schema, r, nil}.sum(f)
			only.cost, only.sort, only.class = 2, f.sort, f.class
			v.globals = append(v.globals, only)
		}
	}
	v.globals = slices.Concat(v.globals, v.bounds())
	v.globals = append(v.globals, v.calls(v.globals, nil)...)
	for _, g := range v.globals {
		v.varying[g] = !g.isRigid && slices.ContainsFunc(v.graph.edges, func(e edge) bool {
			return g.value(e.from, nil) != g.value(e.to, nil)
		})
	}
}

// maxBounds is how many of the numerals of a specification are tried as bounds.
const maxBounds = 4

// bounds returns the numerals that the rules or the claim write, but for 0 and 1.
func (v *vocabulary) bounds() (found []*expr) {
	written := slices.Concat(v.claim.Terms(), v.Terms())
	for _, f := range model.Calls(v.Module, written...) {
		for _, eq := range v.Module.EquationsOf(f) {
			if !eq.Predefined {
				written = eq.Cond.AppendTerms(append(written, eq.Right))
			}
		}
	}
	var numerals []int
	for _, t := range written {
		for _, part := range generate.Parts(t) {
			if n, ok := part.Int64(); ok && n != 0 && n != 1 && max(n, -n) < 1<<20 {
				numerals = appendNew(numerals, int(n))
			}
		}
	}
	for _, n := range numerals[:min(len(numerals), maxBounds)] {
		found = append(found, numeral(n))
		found[len(found)-1].cost = 2
	}
	return found
}

// sizes returns the lengths of the state's collections, and the sizes of its recursive data.
func (v *vocabulary) sizes() (found []*expr) {
	for _, f := range v.root.fields(nil) {
		if size := v.sizeOf(v.root, f); size != nil {
			found = append(found, size)
		}
	}
	return found
}

// sizeOf returns nil for a field that is neither a collection nor recursive data.
func (v *vocabulary) sizeOf(r *row, f *field) *expr {
	whole := v.fieldOfRow(r, f)
	e := over("length("+whole.text+")", 1, whole)
	e.isNumber = true
	switch {
	case f.join != nil:
		e.value = func(at *node, b binding) value { return value(len(elementsOf(f.join, v.termOf(whole.value(at, b))))) }
		e.logic = func(w *writer) *term { return w.Length(w.theory.OpOf(f.join), whole.logic(w)) }
	case v.isRecursive(*f):
		e.text = "size(" + whole.text + ")"
		e.value = func(at *node, b binding) value { return size(v.termOf(whole.value(at, b))) }
		e.logic = func(w *writer) *term { return w.Size(whole.logic(w)) }
	default:
		return nil
	}
	return e
}

// size measures a term as the logic does.
func size(t *rewriting.Term) value {
	if n, ok := t.Int64(); ok {
		return value(max(n, 0) + 1)
	}
	sum := value(1)
	for _, arg := range t.Args() {
		sum += size(arg)
	}
	return sum
}

// addRelations adds the numbers of a state, their differences, and how its parts compare.
func (v *vocabulary) addRelations(amounts []*expr) {
	for _, a := range amounts {
		if !a.isRigid {
			v.add(a, withCost(compare(a, equals, numeral(0)), 2))
		}
		for _, b := range amounts {
			if a == b || a.isRigid && b.isRigid {
				continue
			}
			surcharge := 1
			if !v.areAlike(a, b) || a.class == nil && b.class == nil {
				surcharge += costOfOtherClass
			}
			v.add(withCost(difference(a, b), surcharge), withCost(compare(a, below, b), surcharge+1))
		}
	}
	for i, a := range v.globals {
		if a.isTest {
			v.add(a)
		}
		for _, b := range v.globals[:i] {
			if !a.isTest && !b.isTest && v.areAlike(a, b) && (!a.isRigid || !b.isRigid) {
				v.add(withCost(compare(a, equals, b), 1))
			}
		}
	}
}

func withCost(e *expr, more int) *expr {
	e.cost += more
	return e
}

// addRow adds whether a row occurs, how often, and the totals and least values of its fields, under each guard.
func (v *vocabulary) addRow(r *row) {
	own := v.fieldsOf(r)
	for outer := r.parent; outer != v.root; outer = outer.parent {
		own = append(own, v.fieldsOf(outer)...)
	}
	calls := v.calls(slices.Concat(own, v.globals), own)
	picks, others := v.guards(own, calls)
	weights := v.weights(r, slices.Concat(own, calls))
	guards := [][]*expr{nil}
	for _, guard := range slices.Concat(picks, others) {
		guards = append(guards, []*expr{guard})
	}
	for i, pick := range picks {
		for _, other := range slices.Concat(picks[:i], others) {
			guards = append(guards, []*expr{pick, other})
		}
	}
	for _, guard := range guards {
		q := query{v.schema, r, guard}
		if r.site.join != nil {
			v.add(v.steadied(q.count(), guard...))
		}
		v.add(q.exists())
		if len(guard) > 1 {
			continue
		}
		for _, weight := range weights {
			v.add(v.steadied(withCost(q.sum(weight), 1), append(guard, weight)...), withCost(q.minimum(weight), 1))
		}
		for _, place := range v.placesOf(r) {
			v.add(q.minimum(place))
		}
	}
}

// steadied surcharges a sum with a part that speaks of something which varies, since the solver must then weigh anew.
func (v *vocabulary) steadied(sum *expr, parts ...*expr) *expr {
	if slices.ContainsFunc(parts, func(part *expr) bool { return v.varying[part] }) {
		sum.cost += costOfVarying
	}
	return sum
}

// guards returns the formulas that pick out the occurrences of a rigid value, and other comparisons.
func (v *vocabulary) guards(own, calls []*expr) (picks, others []*expr) {
	for _, call := range calls {
		if call.isTest {
			others = append(others, call, not(call))
		}
	}
	for i, a := range own {
		if v.isCollection(a) {
			continue
		}
		if a.isNumber && a.class.Arithmetic {
			zero := withCost(compare(a, equals, numeral(0)), 3)
			others = append(others, zero, not(zero))
		}
		for _, b := range slices.Concat(v.globals, own[:i]) {
			if b.isTest || !v.areAlike(a, b) {
				continue
			}
			same := compare(a, equals, b)
			tests := []*expr{withCost(not(same), 2)}
			if b.isRigid && b.sort != nil {
				picks, same.picked = append(picks, same), b
			} else {
				tests = append(tests, same)
			}
			if a.isNumber && b.isNumber && a.class.Ordered {
				lower, higher := withCost(compare(a, below, b), 1), withCost(compare(b, below, a), 1)
				tests = append(tests, lower, higher, not(lower), not(higher))
			}
			for _, test := range tests {
				others, v.varying[test] = append(others, test), v.varying[b]
			}
		}
	}
	return picks, others
}

// weights returns the numbers of an occurrence, and how far they are from others.
func (v *vocabulary) weights(r *row, own []*expr) (found []*expr) {
	for _, f := range r.fields(nil) {
		if size := v.sizeOf(r, f); size != nil {
			found = append(found, withCost(size, -1))
		}
	}
	numbers := v.numbers(own)
	for i, a := range numbers {
		found = append(found, clamped(a))
		v.varying[found[len(found)-1]] = v.varying[a]
		for _, b := range slices.Concat(v.numbers(v.globals), numbers[:i]) {
			if !v.areAlike(a, b) {
				continue
			}
			for _, distance := range []*expr{clamped(difference(a, b)), clamped(difference(b, a))} {
				found, v.varying[distance] = append(found, withCost(distance, 1)), v.varying[b]
			}
		}
	}
	return found
}

// placesOf returns how many elements of its list come before an occurrence, and after it.
func (v *vocabulary) placesOf(r *row) []*expr {
	if r.ahead == nil {
		return nil
	}
	ahead, behind := v.fieldOfRow(r, r.ahead), v.fieldOfRow(r, r.behind)
	ahead.text, behind.text = "place", "place from the end"
	return []*expr{ahead, behind}
}
