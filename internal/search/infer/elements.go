package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// What a rule reads and what it makes are elements of the multisets in its two sides.

// elementsOf returns the outermost elements with arguments of the multisets in a term.
func (v *vocabulary) elementsOf(t *term.Term) (elements []*term.Term) {
	if t.IsVar() || t.IsLiteral() || !v.module.IsConstructor(t.Symbol()) {
		return nil
	}
	if join := v.joinOf(t.Kind().Top()); join != nil && !t.Symbol().Assoc && t.Len() > 0 {
		return []*term.Term{t}
	}
	for _, arg := range t.Args() {
		elements = append(elements, v.elementsOf(arg)...)
	}
	return elements
}

// elementsMadeIn is elementsOf, with those that a function is given to put into a collection, or that it sends to all.
func (v *vocabulary) elementsMadeIn(t *term.Term) (elements []*term.Term) {
	if elements = v.elementsOf(t); t.IsVar() || t.IsLiteral() || len(elements) == 1 && elements[0] == t {
		return elements
	}
	elements = v.broadcastBy(t)
	for _, arg := range t.Args() {
		if v.module.IsConstructor(t.Symbol()) || arg.Kind() == t.Kind() {
			elements = append(elements, v.elementsMadeIn(arg)...)
		}
	}
	return elements
}

// broadcastBy returns the elements in the equations of a function that builds a collection from other things.
func (v *vocabulary) broadcastBy(call *term.Term) (elements []*term.Term) {
	isGiven := func(arg *term.Term) bool { return arg.Kind() == call.Kind() }
	if v.module.IsConstructor(call.Symbol()) || slices.ContainsFunc(call.Args(), isGiven) {
		return nil
	}
	for _, eq := range v.module.EquationsOf(call.Symbol()) {
		var s term.Subst
		for _, x := range eq.Right.AppendVars(nil) {
			if at := term.Index(eq.Left.Args(), x); at >= 0 && at < call.Len() {
				s = s.Bind(x, call.Arg(at))
			} else {
				s = s.Bind(x, term.Var("#"+x.Name(), x.Sort()))
			}
		}
		for _, element := range v.elementsOf(eq.Right) {
			elements = append(elements, s.Apply(element))
		}
	}
	return elements
}

// elementsIn returns those of the arguments of a call.
func (v *vocabulary) elementsIn(call *term.Term) (elements []*term.Term) {
	for _, arg := range call.Args() {
		elements = append(elements, v.elementsOf(arg)...)
	}
	return elements
}
