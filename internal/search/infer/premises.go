package infer

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A remnant is what remains in every state of a term that an init writes: a field, or a number of elements.
type remnant struct {
	written *term.Term
	expr    *expr
}

// premises returns the conditions of the initial states as lemmas about the fields of any state. What a user asks of
// the start, such as that quorums meet or that one side has a majority, is often what the proof needs throughout.
func (s *schema) premises() (cubes []*cube) {
	sig := s.newSignature(s.lineage(s.root))
	for i := range s.world.Inits {
		init := &s.world.Inits[i]
		for _, f := range s.world.Conjuncts(init.Cond) {
			if c := sig.premise(f, sig.fieldsIn(init)); c != nil {
				cubes = append(cubes, c)
			}
		}
	}
	return cubes
}

// countedPremises returns those that speak of how many elements an init makes, such as that few processes are faulty.
// With them come the lemmas that tie those numbers to the fields.
func (g *guesser) countedPremises() (cubes []*cube) {
	sig := g.newSignature(g.lineage(g.root))
	for i := range g.world.Inits {
		init := &g.world.Inits[i]
		fields, counts := sig.fieldsIn(init), sig.countsIn(init, g.states)
		for _, f := range g.world.Conjuncts(init.Cond) {
			if sig.premise(f, fields) == nil {
				cubes = append(cubes, sig.premise(f, slices.Concat(fields, counts)))
			}
		}
		for _, field := range fields {
			own := remnant{term.Var("#own", field.expr.sort), field.expr}
			cubes = append(cubes, sig.premise(g.relation(own.written, equals, field.written), append([]remnant{own}, counts...)))
		}
	}
	return slices.DeleteFunc(cubes, func(c *cube) bool { return c == nil })
}

// fieldsIn returns the fields of the state, each with the term that an init gives it, unless that is a constant.
func (sig *signature) fieldsIn(init *model.Init) (fields []remnant) {
	state := sig.root.parts[0]
	columns, given := []*column{state}, []*term.Term{init.Term}
	if state.op != nil && init.Term.Symbol() == state.op {
		columns, given = state.args, init.Term.Args()
	}
	for i, c := range columns {
		if e := sig.exprOf(0, c); e != nil && !given[i].IsGround() {
			fields = append(fields, remnant{given[i], e})
		}
	}
	return fields
}

// countsIn returns the variables of an init whose values are the number of some elements in all sampled states.
func (sig *signature) countsIn(init *model.Init, states []*snapshot) (counts []remnant) {
	tallies := slices.DeleteFunc(sig.newFeatures().exprs, func(e *expr) bool { return e.tally == nil })
	states = append(sig.unevenStart(init), states...)
	for _, x := range init.Term.AppendVars(nil) {
		given := slices.DeleteFunc(slices.Clone(states), func(snap *snapshot) bool { return snap.start.Lookup(x) == nil })
		at := slices.IndexFunc(tallies, func(e *expr) bool {
			return all(given, func(snap *snapshot) bool {
				return sig.value(&frame{snapshot: snap}, e) == sig.values.of(snap.start.Lookup(x))
			})
		})
		if at >= 0 && len(given) > 0 {
			counts = append(counts, remnant{x, tallies[at]})
		}
	}
	return counts
}

// unevenStart returns the term of an init with a different number for each variable, whatever its condition says.
// In the starts that meet it, several are often the same. It is empty if some variable is no number.
func (s *schema) unevenStart(init *model.Init) []*snapshot {
	var start term.Subst
	for i, x := range init.Term.AppendVars(nil) {
		if !s.isNumber(x.Sort()) {
			return nil
		}
		start = start.Bind(x, s.module.Int(int64(i+2)))
	}
	state, err := s.world.Reduce(s.values.ctx, init.Term, start)
	if err != nil || !s.world.IsConstructed(state) {
		return nil
	}
	return []*snapshot{s.read(&snapshot{state: state, start: start})}
}

// premise returns the cube that denies a condition, with remnants in place of the terms that they come from.
// It is nil if the condition speaks of anything else.
func (sig *signature) premise(f term.Fragment, remnants []remnant) *cube {
	test, cond := predicate{function: &function{isPremise: true}}, term.Condition{f}
	var vars []*term.Term
	for i, known := range remnants {
		x := term.Var(fmt.Sprint("#field", i), cmp.Or(known.expr.sort, known.written.Sort()))
		if general := cond.Map(func(t *term.Term) *term.Term { return replace(t, known.written, x) }); !general.Equal(cond) {
			cond, vars, test.args = general, append(vars, x), append(test.args, known.expr)
			test.function.params = append(test.function.params, param{variable: x, class: known.expr.class})
		}
	}
	if f.Form != term.Equals || len(vars) == 0 || len(vars) > maxParams || cond.Free(vars) != nil {
		return nil
	}
	test.function.cond, test.function.query = cond, sig.world.NewQuery(nil, cond, vars)
	return &cube{sig, []literal{{&atom{test: test, slots: 1}, no}}, costOfTest}
}

func (c *cube) deniesPremise() bool {
	return slices.ContainsFunc(c.literals, func(l literal) bool {
		test, ok := l.test.(predicate)
		return ok && test.function.isPremise
	})
}
