package infer

import (
	"fmt"
	"slices"

	"reprove/rewrite/term"
)

// premises returns the conditions of the initial states as lemmas about the fields of any state. What a user asks of
// the start, such as that quorums meet or that one side has a majority, is often what the proof needs throughout.
func (s *schema) premises() (cubes []*cube) {
	sig, state := s.newSignature(s.lineage(s.root)), s.root.parts[0]
	for _, init := range s.world.Inits {
		columns, given := []*column{state}, []*term.Term{init.Term}
		if state.op != nil && init.Term.Symbol() == state.op {
			columns, given = state.args, init.Term.Args()
		}
		for _, f := range s.world.Conjuncts(init.Cond) {
			if c := sig.premise(term.Condition{f}, columns, given); c != nil && f.Form == term.Equals {
				cubes = append(cubes, c)
			}
		}
	}
	return cubes
}

// premise returns the cube that denies a condition, with columns in place of the terms that init gives them.
// It is nil if the condition speaks of anything else.
func (sig *signature) premise(cond term.Condition, columns []*column, given []*term.Term) *cube {
	test := predicate{function: &function{isPremise: true}}
	var vars []*term.Term
	for i, c := range columns {
		at := slices.IndexFunc(sig.exprs, func(e *expr) bool { return e.column == c })
		x := term.Var(fmt.Sprint("#field", i), c.sort)
		general := cond.Map(func(t *term.Term) *term.Term { return replace(t, given[i], x) })
		if at >= 0 && !given[i].IsGround() && !general.Equal(cond) {
			cond, vars, test.args = general, append(vars, x), append(test.args, sig.exprs[at])
			test.function.params = append(test.function.params, param{variable: x, class: c.class})
		}
	}
	if len(vars) == 0 || len(vars) > maxParams || cond.Free(vars) != nil {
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
