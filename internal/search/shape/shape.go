// Package shape guesses the invariants that users of objects take for granted. Maude accepts an object with two
// balances or none, and two objects of one name, so each of these has to be proved like any other claim.
package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/read/model"
	"reprove/rewrite/object"
	"reprove/rewrite/term"
)

// OfObjects returns the guesses for a system, or nil if its states hold no objects.
func OfObjects(system *model.System) (claims []*model.Claim) {
	made := madeTerms(system)
	objects := slices.DeleteFunc(slices.Clone(made), func(t *term.Term) bool { return !object.Is(t) })
	if len(objects) == 0 || len(system.Inits) == 0 {
		return nil
	}
	for _, p := range places(system, objects[0].Symbol()) {
		p.uniqueAttributes()
		p.presentAttributes(objects)
		p.uniqueNames(objects)
		p.knownElements(made, objects)
		claims = append(claims, p.claims...)
	}
	return claims
}

// madeTerms returns all subterms of the initial states and of the right sides that runs may apply.
func madeTerms(system *model.System) (made []*term.Term) {
	var sides []*term.Term
	for _, init := range system.Inits {
		sides = append(sides, init.Term)
	}
	for _, rule := range system.Rules {
		sides = append(sides, rule.Right)
	}
	for _, f := range model.Calls(system.Module, system.Terms()...) {
		for _, eq := range system.Module.EquationsOf(f) {
			sides = append(sides, eq.Right)
		}
	}
	for _, side := range sides {
		side.Any(func(t *term.Term) bool {
			made = append(made, t)
			return false
		})
	}
	return made
}

// A place is where a state holds a configuration, with the guesses about that.
type place struct {
	*term.Module
	object, join *term.Symbol
	state, hole  *term.Term
	claims       []*model.Claim
}

// places returns the state itself if it is a configuration, and else each such argument of its constructors.
func places(system *model.System, object *term.Symbol) (found []*place) {
	m := system.Module
	constructors := m.Constructors(object.Range.Top())
	at := slices.IndexFunc(constructors, func(f *term.Symbol) bool { return f.Assoc && f.Comm && f.Identity != nil })
	if at < 0 {
		return nil
	}
	join := constructors[at]
	hole := term.Var("REST", join.Identity.Sort())
	for _, d := range join.Decls {
		if hole.Sort().Leq(d.Result) {
			hole = term.Var("REST", d.Result)
		}
	}
	kind := system.Inits[0].Term.Kind()
	if kind == object.Range {
		return []*place{{Module: m, object: object, join: join, state: hole, hole: hole}}
	}
	for _, f := range m.Constructors(kind.Top()) {
		for i, argument := range f.Domain {
			if args := variables("X", f); argument == object.Range && f.IsFree() {
				args[i] = hole
				found = append(found, &place{Module: m, object: object, join: join, state: term.App(f, args...), hole: hole})
			}
		}
	}
	return found
}

// variables returns one for each argument of an operator.
func variables(stem string, f *term.Symbol) (vars []*term.Term) {
	for i, sort := range f.Decls[0].Args {
		vars = append(vars, term.Var(fmt.Sprint(stem, i+1), sort))
	}
	return vars
}

// guess says that wherever the configuration has some elements, a condition holds. With none, it never has them.
func (p *place) guess(name string, then term.Condition, elements ...*term.Term) {
	configuration := term.App(p.join, append(elements, p.hole)...)
	pattern := term.Subst{{Var: p.hole, Value: configuration}}.Apply(p.state)
	p.claims = append(p.claims, &model.Claim{Name: name, Kind: model.Safety, Pattern: pattern, Then: then, Never: then == nil})
}

// anyObject returns variables for the name, the class and the attributes of an object.
func (p *place) anyObject(suffix string) (name, class, attributes *term.Term) {
	sorts := p.object.Decls[0].Args
	return term.Var("O"+suffix, sorts[0]), term.Var("CLASS"+suffix, sorts[1]), term.Var("ATTS"+suffix, sorts[2])
}

func (p *place) uniqueAttributes() {
	name, class, rest := p.anyObject("")
	join, none := p.object.AttributeSet()
	for _, f := range p.Constructors(rest.Sort()) {
		if f != join && f != none {
			twice := term.App(join, term.App(f, variables("A", f)...), term.App(f, variables("B", f)...), rest)
			p.guess("one-"+word(f), nil, term.App(p.object, name, class, twice))
		}
	}
}

func (p *place) presentAttributes(objects []*term.Term) {
	name, _, all := p.anyObject("")
	join, none := p.object.AttributeSet()
	for _, class := range classesOf(objects) {
		var seen []*term.Symbol
		for _, o := range objects {
			for _, attribute := range o.Arg(2).Elements(join) {
				f := attribute.Symbol()
				if o.Arg(1).Symbol() != class || f == nil || f == none || !p.IsConstructor(f) || slices.Contains(seen, f) {
					continue
				}
				seen = append(seen, f)
				pattern := term.App(join, term.App(f, variables("A", f)...), term.Var("OTHERS", all.Sort()))
				has := term.Condition{{Form: term.Matches, Left: pattern, Right: all}}
				p.guess(word(class)+"-has-"+word(f), has, term.App(p.object, name, term.App(class), all))
			}
		}
	}
}

func (p *place) uniqueNames(objects []*term.Term) {
	name, class, these := p.anyObject("")
	_, other, those := p.anyObject("'")
	p.guess("unique-names", nil, term.App(p.object, name, class, these), term.App(p.object, name, other, those))
	if classes := classesOf(objects); len(classes) > 1 {
		for _, f := range classes {
			class := term.App(f)
			p.guess("unique-"+word(f), nil, term.App(p.object, name, class, these), term.App(p.object, name, class, those))
		}
	}
}

// knownElements guesses that there are only the messages and classes that something makes.
// A function with an equation for each of those is then never stuck.
func (p *place) knownElements(made, objects []*term.Term) {
	for _, f := range p.Constructors(p.hole.Sort()) {
		isMade := slices.ContainsFunc(made, func(t *term.Term) bool { return t.Symbol() == f })
		if !isMade && f.IsFree() && f != p.join.Identity.Symbol() {
			p.guess("no-"+word(f), nil, term.App(f, variables("A", f)...))
		}
	}
	open := model.OpenSorts(p.Module)
	for _, sort := range p.hole.Kind().Sorts[1:] {
		if open[sort] && sort.Leq(p.hole.Sort()) {
			p.guess("no-"+strings.ToLower(sort.Name), nil, term.Var("X", sort)) // as Msg is, where there are no messages
		}
	}
	name, class, attributes := p.anyObject("")
	isKnown := term.Fragment{Form: term.Disjunction}
	for _, f := range classesOf(objects) {
		isKnown.Parts = append(isKnown.Parts, term.Condition{{Left: class, Right: term.App(f)}})
	}
	if isKnown.Parts != nil {
		p.guess("known-classes", term.Condition{isKnown}, term.App(p.object, name, class, attributes))
	}
}

// classesOf returns the constants that some objects have for their class.
func classesOf(objects []*term.Term) (classes []*term.Symbol) {
	for _, o := range objects {
		if f := o.Arg(1).Symbol(); f != nil && f.Arity() == 0 && !slices.Contains(classes, f) {
			classes = append(classes, f)
		}
	}
	return classes
}

// word returns the letters and digits of an operator's name.
func word(f *term.Symbol) string {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return cmp.Or(strings.Join(strings.FieldsFunc(f.Name, isOther), "-"), "symbol")
}
