package module

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A class is a sort below Cid with a constant of the same name, and an attribute is an operator.

// objectSorts returns the names that CONFIGURATION's sorts Cid and Attribute have among some units.
func objectSorts(units []*unit) (cid, attribute string, found bool) {
	for _, u := range units {
		for _, o := range u.ops {
			if !o.attributes.Object || o.hooks == nil {
				continue
			}
			i := slices.IndexFunc(u.subsorts, func(pair [2]string) bool { return pair[1] == o.types[2].sort })
			return o.types[1].sort, u.subsorts[i][0], true
		}
	}
	return "", "", false
}

// withoutMisplaced leaves out the classes of a module that is not object-oriented. Its messages stay, as in Maude.
func (e *elaborator) withoutMisplaced(decls []syntax.Decl) []syntax.Decl {
	if e.objectOriented || !slices.ContainsFunc(decls, syntax.Decl.IsObjectOriented) {
		return decls
	}
	return slices.DeleteFunc(slices.Clone(decls), func(d syntax.Decl) bool {
		if !d.IsObjectOriented() {
			return false
		}
		e.fault(diag.Errorf(d.Pos(), "only an object-oriented module can have a %s", d.Tokens[0].Text).
			WithHint("use omod and endom"))
		return d.Op == nil
	})
}

func (e *elaborator) addClassSort(class *syntax.Class) {
	if e.sorts[class.Name.Text] {
		e.fault(diag.Errorf(class.Name.Pos, "class %s has the name of a sort", class.Name.Text))
	}
	e.addSort(class.Name)
}

// addClass declares the subsort, the constant and the attributes of a class.
func (e *elaborator) addClass(class *syntax.Class, units []*unit) {
	name := class.Name
	cid, attribute, found := objectSorts(units)
	if !found {
		e.fault(diag.Errorf(name.Pos, "class %s needs the predefined CONFIGURATION", name.Text))
		return
	}
	add := func(n syntax.Name, gather string, types ...typ) {
		o := op{
			opRef: opRef{name: n.Text, types: types}, notation: notation{prec: noPrec, gather: gather},
			class: name.Text, written: &written{pos: n.Pos, ctor: true, pconst: len(types) == 1},
		}
		o.attributes = term.Attributes{Parameter: e.unit.theory}
		if strings.Count(n.Text, "_") != o.arity() {
			e.fault(diag.Errorf(n.Pos, "the name of a class or an attribute cannot have an underscore"))
			return
		}
		e.unit.ops = append(e.unit.ops, o)
	}
	e.unit.subsorts = append(e.unit.subsorts, [2]string{name.Text, cid})
	add(syntax.Name(name), "", typ{sort: name.Text})
	for _, field := range class.Attributes {
		e.useType(field.Type)
		field.Name.Text = syntax.AttributeOp(field.Name.Text)
		add(field.Name, "&", writtenType(field.Type), typ{sort: attribute})
	}
}

// areClasses reports whether a subclass declaration names only classes.
func (e *elaborator) areClasses(layers []syntax.Layer, units []*unit) bool {
	for _, layer := range layers {
		for _, s := range layer.Sorts {
			isConstant := func(o op) bool { return o.name == s.Text && o.arity() == 0 && o.types[0].sort == s.Text }
			if !slices.ContainsFunc(units, func(u *unit) bool { return slices.ContainsFunc(u.ops, isConstant) }) {
				e.fault(diag.Errorf(s.Pos, "no class %s in %s", s.Text, e.unit.name))
				return false
			}
		}
	}
	return true
}
