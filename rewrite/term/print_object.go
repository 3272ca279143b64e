package term

import (
	"slices"
	"strings"
)

// The names of the variables that the completion of an object adds start with these.
const (
	AddedClass = "V#"
	AddedRest  = "Atts#"
	AddedValue = "A#" // of an attribute
)

// IsAdded reports whether t is a variable that completion has added to an object.
func (t *Term) IsAdded() bool {
	hasStem := func(stem string) bool { return strings.HasPrefix(t.Name(), stem) }
	return t.IsVar() && (hasStem(AddedClass) || hasStem(AddedRest) || hasStem(AddedValue))
}

// arguments returns those to write of t. A Bare printer shows an object as the user wrote it.
func (w *writer) arguments(t *Term) []*Term {
	join, none := t.Symbol().AttributeSet()
	if !w.Bare || join == nil {
		return w.visible(t.Args())
	}
	name, class, attributes := t.Arg(0), t.Arg(1), t.Arg(2)
	all := attributes.Elements(join)
	isAdded := func(a *Term) bool { return a.IsAdded() || a.Len() == 1 && a.Args()[0].IsAdded() }
	written := slices.DeleteFunc(slices.Clone(all), isAdded)
	if len(written) == 0 {
		attributes = App(none)
	} else if len(written) < len(all) {
		attributes = App(join, written...)
	}
	return []*Term{name, class, attributes}
}
