package object

import (
	"slices"

	"reprove/rewrite/term"
)

// A claim's objects are completed one by one. Core Maude's exceptions would make a claim miss its target:
// two objects of one name are just what a claim of uniqueness is about.

// HasClasses reports whether some class declaration has gone into a signature.
func HasClasses(sig *term.Signature) bool {
	return slices.ContainsFunc(sig.Symbols, func(f *term.Symbol) bool { return f.Decls[0].Class != nil })
}

// Pattern returns t with each of its objects opened to subclasses and further attributes.
func (n *Names) Pattern(t *term.Term) *term.Term {
	return mapObjects(t, func(o *object) { n.open(o, o.classSort()) })
}

// Templates returns what a template of count, sum or has stands for: some templates, of which an
// element fits at most one. Its objects fit further attributes, and if it is an object, there is one
// for each subclass. A wildcard has no sort, so that cannot be said of an inner object: if one
// has a class with subclasses, that is returned in place of the templates.
func Templates(m *term.Module, template *term.Term) (templates []*term.Term, inner *term.Sort) {
	wildcard := func(kind *term.Kind) *term.Term { return term.App(m.Instance(term.Wildcard, kind)) }
	isWildcard := func(t *term.Term) bool { return t.Is(term.Wildcard) }
	var classes []*term.Symbol
	opened := mapObjects(template, func(o *object) {
		if o.rests == nil && !slices.ContainsFunc(o.others, isWildcard) {
			o.others = append(o.others, wildcard(o.setSort().Kind))
		}
		class := o.classSort()
		if class == nil || o.class.IsVar() {
			return
		}
		if own := classesBelow(m, class); o.whole == template {
			classes = own
		} else if len(own) > 1 {
			inner = class
		}
	})
	if inner != nil {
		return nil, inner
	}
	for _, f := range classes {
		args := make([]*term.Term, f.Arity())
		for i, kind := range f.Domain {
			args[i] = wildcard(kind)
		}
		templates = append(templates, opened.WithOperands(opened.Arg(0), term.App(f, args...), opened.Arg(2)))
	}
	if templates == nil {
		return []*term.Term{opened}, nil
	}
	return templates, nil
}

// classesBelow returns the operators that build the values of a class sort.
func classesBelow(m *term.Module, class *term.Sort) []*term.Symbol {
	return slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool {
		isDefined := slices.ContainsFunc(m.Equations, func(eq *term.Statement) bool { return eq.Left.Symbol() == f })
		isBelow := slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(class) })
		return f.Poly || isDefined || !isBelow
	})
}

// Abbreviate undoes the completion of a pattern or template t. All are the terms of its statement,
// t among them, since a variable that is used again must stay.
func Abbreviate(t *term.Term, all []*term.Term) *term.Term {
	isIdle := func(t *term.Term) bool { return t.Is(term.Wildcard) || t.IsVar() && count(t, all) == 1 }
	return mapObjects(t, func(o *object) {
		if class := o.classSort(); class != nil && isIdle(o.class) {
			o.class = term.App(o.whole.Symbol().Signature.Symbol(class.Name, nil, class.Kind))
		}
		o.rests = slices.DeleteFunc(o.rests, isIdle)
		o.others = slices.DeleteFunc(o.others, func(t *term.Term) bool { return t.Is(term.Wildcard) })
	})
}
