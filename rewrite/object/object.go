// Package object completes the objects in the statements of an object-oriented module.
//
// A rule names only the class and the attributes that it cares about:
//
//	rl < O : Account | balance : N > => < O : Account | balance : s N > .
//
// Completion makes it apply to subclasses too, and carry the other attributes over:
//
//	rl < O : V#:Account | balance : N, Atts# > => < O : V#:Account | balance : s N, Atts# > .
//
// Classes and attributes are known by the shape of their declarations, so renamings keep them.
package object

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// An object is a term < name : class | attributes >, with its attributes taken apart.
type object struct {
	whole       *term.Term
	name, class *term.Term
	attributes  []*term.Term // each with its own operator
	rests       []*term.Term // the variables for sets of attributes
	others      []*term.Term // calls, repeated attributes and other variables
}

// Is reports whether t is an object.
func Is(t *term.Term) bool {
	if t.IsVar() {
		return false
	}
	join, _ := t.Symbol().AttributeSet()
	return join != nil
}

func takeApart(t *term.Term) *object {
	o := &object{whole: t, name: t.Arg(0), class: t.Arg(1)}
	join, none := t.Symbol().AttributeSet()
	parts := []*term.Term{t.Arg(2)}
	if t.Arg(2).Symbol() == join {
		parts = t.Arg(2).Args()
	}
	for _, part := range parts {
		switch f := part.Symbol(); {
		case f == none:
		case f == nil && part.Sort() == o.setSort():
			o.rests = append(o.rests, part)
		case f != nil && isAttribute(f) && o.attribute(f) == nil:
			o.attributes = append(o.attributes, part)
		default:
			o.others = append(o.others, part)
		}
	}
	return o
}

func (o *object) setSort() *term.Sort { return o.whole.Symbol().Decls[0].Args[2] }

// attribute returns the one with that operator, or nil.
func (o *object) attribute(f *term.Symbol) *term.Term {
	if i := slices.IndexFunc(o.attributes, func(a *term.Term) bool { return a.Symbol() == f }); i >= 0 {
		return o.attributes[i]
	}
	return nil
}

func (o *object) term() *term.Term {
	join, none := o.whole.Symbol().AttributeSet()
	set := term.App(none)
	switch parts := slices.Concat(o.attributes, o.others, o.rests); len(parts) {
	case 0:
	case 1:
		set = parts[0]
	default:
		set = term.App(join, parts...)
	}
	return term.App(o.whole.Symbol(), o.name, o.class, set)
}

// classSort returns the sort of the object's class, or nil if it has no class constant or variable in that place.
func (o *object) classSort() *term.Sort {
	sort, f := o.class.Sort(), o.class.Symbol()
	if f != nil && (f.Arity() > 0 || len(f.Decls) > 1 || !f.Decls[0].Ctor) {
		return nil
	}
	if !sort.Leq(o.whole.Symbol().Decls[0].Args[1]) {
		return nil
	}
	constant := o.whole.Symbol().Signature.Symbol(sort.Name, nil, sort.Kind)
	if constant == nil || len(constant.Decls) > 1 || !constant.Decls[0].Ctor || constant.Decls[0].Result != sort {
		return nil
	}
	return sort
}

// isAttribute reports whether f is declared as a class declares its attributes.
func isAttribute(f *term.Symbol) bool {
	return f.Arity() == 1 && strings.HasSuffix(f.Name, " :_") && f.IsFree() && f.Strat == nil && f.Frozen == nil &&
		!f.Memo && !f.Message && !f.Object && !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return !d.Ctor })
}

// objectsIn appends the objects in t, outermost first.
func objectsIn(objects []*object, t *term.Term) []*object {
	if Is(t) {
		objects = append(objects, takeApart(t))
	}
	for _, operand := range t.Operands() {
		objects = objectsIn(objects, operand)
	}
	return objects
}

// mapObjects returns t with each object changed, innermost first. The object that change gets
// still has its original term as whole.
func mapObjects(t *term.Term, change func(*object)) *term.Term {
	image := t.MapOperands(func(operand *term.Term) *term.Term { return mapObjects(operand, change) })
	if !Is(t) {
		return image
	}
	o := takeApart(image)
	o.whole = t
	change(o)
	return o.term()
}
