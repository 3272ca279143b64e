package infer

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// claim returns the lemma that no state fits an outline and meets the literals, or nil if no statement says that.
// What a pattern can say goes into the pattern.
func (v *vocabulary) claim(o *outline, literals []*literal) *model.Claim {
	pattern, rest := o.pattern, make([]*logic.Formula, len(literals))
	for i, l := range literals {
		rest[i] = l.formula
	}
	for i := 0; i < len(rest); i++ {
		if x, value := v.definition(o, rest[i]); x != nil {
			replace := term.Subst{{Var: x, Value: value}}.Apply
			pattern, rest = replace(pattern), slices.Delete(rest, i, i+1)
			for j, f := range rest {
				rest[j] = f.Map(replace)
			}
			i = -1
		}
	}
	collapsed := map[*term.Term]place{}
	pattern = v.collapse(pattern, place{}, func(x *term.Term) bool {
		return occurrences(pattern, x) == 1 && !slices.ContainsFunc(rest, func(f *logic.Formula) bool { return f.Contains(x) })
	}, collapsed)
	w := v.wording(o, pattern, collapsed)
	claim := &model.Claim{Kind: model.Safety, Pattern: w.Term(pattern), Never: true}
	for i, f := range rest {
		rest[i] = v.asMembership(f)
	}
	if i := conclusion(rest); i >= 0 {
		opposite := rest[i].Not()
		if rest[i].Is(logic.FormEqual) {
			opposite = logic.Equal(rest[i].Left, v.module.Bool(true))
		}
		if claim.Then, claim.Never = w.Condition(opposite), false; claim.Then == nil {
			return nil
		}
		rest = slices.Delete(rest, i, i+1)
	}
	for _, f := range rest {
		cond := w.Condition(v.asCount(f))
		if cond == nil {
			return nil
		}
		claim.Given = append(claim.Given, cond...)
	}
	return claim
}

// conclusion returns the index of the literal whose opposite reads well after |=, or -1.
func conclusion(literals []*logic.Formula) int {
	return slices.IndexFunc(literals, func(f *logic.Formula) bool {
		if len(literals) > 1 {
			return f.Negated && f.Form == logic.FormEqual && f.Left.IsVar() && f.Right.IsVar()
		}
		return f.Negated || f.Form == logic.FormAtMost || f.Right != nil && f.Right.Is(term.False)
	})
}

// definition returns the variable that a literal fixes in a way that a pattern can show, and its value.
func (v *vocabulary) definition(o *outline, f *logic.Formula) (x, value *term.Term) {
	switch {
	case f.Negated || f.Left == nil || !f.Left.IsVar():
	case f.Form == logic.FormSorted:
		return f.Left, slotVariable(number(f.Left), f.Sort)
	case f.Form == logic.FormEqual && f.Right.Sort().Leq(f.Left.Sort()) && (f.Right.IsVar() || f.Right.IsGround() && !f.Right.Any(v.theory.IsCall)):
		if f.Right.IsVar() && f.Left.Sort() == f.Right.Sort() && v.names[o.slots[number(f.Left)].place] != nil {
			return f.Right, f.Left
		}
		return f.Left, f.Right
	}
	return nil, nil
}

// missing returns the collection and the element of a literal that says that the one lacks the other, or nil.
func (v *vocabulary) missing(f *logic.Formula) (whole, element *term.Term) {
	if !f.IsClause() || f.Vars == nil || len(f.Body) != 1 || !f.Body[0].Is(logic.FormEqual) {
		return nil, nil
	}
	pattern := f.Body[0].Right
	g := v.theory.Collection(pattern)
	if g == nil {
		return nil, nil
	}
	elements := slices.DeleteFunc(slices.Clone(pattern.Args()), func(item *term.Term) bool {
		return logic.IsBound(item) && !v.theory.Simplifier().IsElement(g, item)
	})
	gaps := 2
	if g.Comm {
		gaps = 1
	}
	if len(elements) != 1 || len(pattern.Args()) != 1+gaps {
		return nil, nil
	}
	return f.Body[0].Left, elements[0]
}

// asMembership writes "there is no such element" with the `in` of the predefined sets, where that fits.
func (v *vocabulary) asMembership(f *logic.Formula) *logic.Formula {
	if whole, element := v.missing(f); whole != nil && !element.Any(logic.IsBound) {
		for _, in := range v.module.Named("_in_") {
			if d := in.Decls[0]; d.Origin == "SET" && element.Sort().Leq(d.Args[0]) && whole.Sort().Leq(d.Args[1]) {
				return logic.Equal(term.App(in, element, whole), v.module.Bool(false))
			}
		}
	}
	return f
}

// asCount writes "there is no such element" as a count of 0, which a condition can say.
func (v *vocabulary) asCount(f *logic.Formula) *logic.Formula {
	if whole, element := v.missing(f); whole != nil {
		if count := v.module.Instance(term.Count, whole.Kind()); count != nil {
			return logic.Equal(term.App(count, v.template(element, logic.IsBound), whole), v.module.Int(0))
		}
	}
	return f
}

// template returns t with a wildcard in place of each outermost subterm that is to be blanked.
func (v *vocabulary) template(t *term.Term, blank func(*term.Term) bool) *term.Term {
	if blank(t) {
		return term.App(v.module.Instance(term.Wildcard, t.Kind()))
	}
	return t.Map(func(arg *term.Term) *term.Term { return v.template(arg, blank) })
}
