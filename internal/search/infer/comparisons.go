package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// A comparison is two sums of three or more numbers of the state, which a rule or a claim compares.
// There are too many such sums to try them all, and a lemma is likely to be about these.
type comparison struct {
	left, right *term.Term
	fields      []spot // where the state has each variable
}

// learnComparisons notes the comparisons that a condition and some terms make of the variables of a pattern.
func (v *vocabulary) learnComparisons(pattern *term.Term, cond term.Condition, terms ...*term.Term) {
	note := func(left, right *term.Term) {
		c := comparison{left: left, right: right}
		for _, x := range right.AppendVars(left.AppendVars(nil)) {
			fields := spotsOf(pattern, nil)
			i := slices.IndexFunc(fields, func(s spot) bool { return term.Equal(s.term, x) })
			if i < 0 || !v.theory.IsIntegerSort(x.Sort()) {
				return
			}
			c.fields = append(c.fields, fields[i])
		}
		if len(c.fields) >= 3 && v.theory.IsIntegerSort(left.Sort()) && v.theory.IsIntegerSort(right.Sort()) {
			v.comparisons = append(v.comparisons, c)
		}
	}
	for _, fragment := range cond {
		if terms = append(terms, fragment.Left); fragment.Right != nil {
			note(fragment.Left, fragment.Right)
		}
	}
	for _, t := range terms {
		t.Any(func(u *term.Term) bool {
			if v.theory.IsCall(u) && !v.isUserCall(u) && len(u.Args()) == 2 && u.Kind() == v.module.Bool(true).Kind() {
				note(u.Args()[0], u.Args()[1])
			}
			return false
		})
	}
}

// comparison reads how the two sums of a comparison stand, if the outline has a slot for each field.
func (r *reader) comparison(c comparison) {
	var names term.Subst
	for _, field := range c.fields {
		i := slices.IndexFunc(r.slots, func(s slot) bool { return s.place == field.place && r.simplifier.IsInteger(s.value) })
		if i < 0 {
			return
		}
		names = names.Bind(field.term, r.slots[i].variable)
	}
	r.compare(names.Apply(c.left), names.Apply(c.right), true)
}
