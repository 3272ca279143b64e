package scene

import (
	"slices"

	"reprove/rewrite/term"
)

// Guide returns a condition for values that make the state before plausible: its elements have different names, and
// none has a name that the rules keep for one element, such as a server. With two processes of one name, a reader
// would look for the wrong lemma.
func (s *Scene) Guide(rules []*term.Statement) (guide term.Condition) {
	if s.Before == nil {
		return nil
	}
	var reserved []*term.Term
	for _, rule := range rules {
		reserved = append(reserved, slices.DeleteFunc(elementsOf(rule.Left), hasVariableName)...)
	}
	own := slices.DeleteFunc(elementsOf(s.Before), func(e *term.Term) bool { return !hasVariableName(e) })
	for i, element := range own {
		for _, other := range slices.Concat(own[:i], reserved) {
			name, taken := element.Arg(0), other.Arg(0)
			if element.Symbol() == other.Symbol() && !term.Equal(name, taken) && isName(taken, other, element) {
				same := term.Condition{{Form: term.Equals, Left: name, Right: taken}}
				guide = append(guide, Fact{Cond: same, Denied: true}.Condition()...)
			}
		}
	}
	return guide
}

func hasVariableName(element *term.Term) bool { return element.Arg(0).IsVar() }

// isName reports whether an element's first argument tells it from another. A constant that is a state of a process
// does not, so only one of an object of another class counts.
func isName(first, element, other *term.Term) bool {
	return first.IsVar() || element.Symbol().Object && !term.Equal(element.Arg(1), other.Arg(1))
}

// elementsOf returns the elements of a term's multisets that have a first argument and more.
func elementsOf(t *term.Term) (elements []*term.Term) {
	t.Any(func(part *term.Term) bool {
		if f := part.Symbol(); f != nil && f.Assoc && f.Comm && f.Special == "" {
			for _, element := range part.Operands() {
				if !element.IsVar() && element.Symbol().IsFree() && element.Len() > 1 {
					elements = append(elements, element)
				}
			}
		}
		return false
	})
	return elements
}
