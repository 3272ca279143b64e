package infer

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/search/tactic"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

const (
	maxElementForms = 24
	maxScanned      = 400 // rows in which to look for forms of elements
)

// absences returns literals that say that some form of element is not in the rest of a collection.
//
// A case seldom implies one, as its collections end in variables. They hold of its simplest
// instance, in which those are empty and all other variables differ. A guess that has them
// closes only that part of the case, and leaves a smaller one.
func (s *sample) absences(o *outline, among func(slot) bool) (literals []*literal) {
	for i, gap := range o.slots {
		if gap.collection == nil || gap.collection.Identity == nil || !among(gap) {
			continue
		}
		items := gap.value.Elements(gap.collection)
		for _, element := range s.elementsFor(o, i) {
			instance := match.Compile(element)
			given := slices.DeleteFunc(o.values(), func(b term.Binding) bool { return !element.Contains(b.Var) })
			if slices.ContainsFunc(items, func(item *term.Term) bool {
				return s.theory.Simplifier().IsElement(gap.collection, item) && !instance.Each(item, given, func(term.Subst) bool { return false })
			}) {
				continue
			}
			rest := func(n int) *term.Term { return logic.NewVar(logic.Bound, 100+n, "", gap.variable.Sort()) }
			whole := term.App(gap.collection, element, rest(0))
			if !gap.collection.Comm {
				whole = term.App(gap.collection, rest(1), whole)
			}
			bound := slices.DeleteFunc(whole.AppendVars(nil), func(v *term.Term) bool { return !logic.IsBound(v) })
			cost := absenceCost
			if logic.IsBound(element) || len(given) == 0 && !element.Any(func(t *term.Term) bool { return t.IsGround() }) {
				cost = emptinessCost
			}
			literals = append(literals, newLiteral(logic.Exists(bound, logic.Equal(gap.variable, whole)).Not(), cost))
		}
	}
	return literals
}

// impliedAbsences returns those that the case implies, as it knows a whole collection. They are
// likelier to make a lemma than saying just what that holds, which leads to ever longer ones.
func (s *sample) impliedAbsences(leaf *tactic.Leaf, o *outline) []*literal {
	simplifier := leaf.Simplifier()
	isKnown := func(gap slot) bool {
		return !slices.ContainsFunc(o.slots, func(other slot) bool {
			return other.place == gap.place && slices.ContainsFunc(other.value.Elements(gap.collection), func(item *term.Term) bool {
				return !simplifier.IsElement(gap.collection, item)
			})
		})
	}
	return slices.DeleteFunc(s.absences(o, isKnown), func(l *literal) bool {
		named := l.formula.Body[0].Right.Any(func(t *term.Term) bool { return t.IsVar() && !logic.IsBound(t) })
		l.cost = relationCost
		return !named || !leaf.Implies(l.formula.Map(o.values().Apply))
	})
}

// elementsFor returns patterns for the elements of a slot: other slots, and the forms that the
// sample has there, alone and with another slot in one place.
func (s *sample) elementsFor(o *outline, gap int) (elements []*term.Term) {
	isName := func(other slot, sort *term.Sort) bool {
		return other.collection == nil && !other.value.IsGround() && (other.variable.Sort().Leq(sort) || sort.Leq(other.variable.Sort()))
	}
	for _, form := range s.formsIn(o, gap) {
		elements = append(elements, form)
		for _, v := range form.AppendVars(nil) {
			for _, other := range o.slots {
				if !isName(other, v.Sort()) {
					continue
				}
				if named := (term.Subst{{Var: v, Value: other.variable}}).Apply(form); term.Index(elements, named) < 0 {
					elements = append(elements, named)
				}
			}
		}
	}
	return elements
}

// formsIn returns the forms of the elements that the sample has in a slot.
func (s *sample) formsIn(o *outline, gap int) []*term.Term {
	t := s.table(o, firstLook)
	forms, known := t.forms[gap]
	seen := map[uint64]bool{}
	for row := 0; !known && row < len(t.origins) && len(forms) < maxElementForms; row += 1 + len(t.origins)/maxScanned {
		for _, element := range t.row(row)[gap].Elements(o.slots[gap].collection) {
			if !seen[element.Hash()] {
				seen[element.Hash()] = true
				forms = append(forms, slices.DeleteFunc(s.formsOf(element), func(form *term.Term) bool { return term.Index(forms, form) >= 0 })...)
			}
		}
	}
	t.forms[gap] = forms
	return forms
}

// formsOf returns patterns that an element matches: its own constructor, and that with each constructor just inside it.
func (v *vocabulary) formsOf(element *term.Term) (forms []*term.Term) {
	general := func(t *term.Term, first int) *term.Term {
		args := make([]*term.Term, len(t.Args()))
		for i := range args {
			args[i] = logic.NewVar(logic.Bound, first+i, "", argumentSort(t.Symbol(), min(i, t.Symbol().Arity()-1)))
		}
		return term.App(t.Symbol(), args...)
	}
	if v.isData(element) {
		return []*term.Term{logic.NewVar(logic.Bound, 0, "", v.dataSort(element))}
	}
	outer := general(element, 0)
	forms = append(forms, outer)
	for i, arg := range element.Args() {
		if !v.isData(arg) && len(v.module.Constructors(outer.Args()[i].Sort())) > 1 && !element.Symbol().Comm {
			forms = append(forms, term.Subst{{Var: outer.Args()[i], Value: general(arg, 50)}}.Apply(outer))
		}
	}
	return forms
}

// dataSort returns the sort of a number, a name or the like, without regard to its value.
func (v *vocabulary) dataSort(t *term.Term) *term.Sort {
	if t.Is(term.Zero) || t.Is(term.Successor) {
		return v.module.Special(term.Successor).Decls[0].Args[0]
	}
	return t.Sort()
}
