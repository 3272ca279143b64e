package module

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
)

// A parameter is X :: THEORY. Its unit imports the copy of the theory in which Elt is X$Elt.
type parameter struct {
	name   string
	theory *unit
	prefix *morphism
}

func (s *scope) declare(parameters []syntax.Parameter) diag.List {
	for _, p := range parameters {
		theory, failure := (&scope{db: s.db, cafe: s.cafe, inPrelude: s.inPrelude, theories: allAsTheories}).closed(&p.Theory)
		switch {
		case failure != nil:
			return failure
		case !theory.theory:
			return fail(p.Theory.Pos(), "parameter %s needs a theory, and %s is a module", p.Name.Text, theory.name)
		case s.parameter(p.Name.Text) != nil:
			return fail(p.Name.Pos, "parameter %s is declared twice", p.Name.Text)
		}
		s.parameters = append(s.parameters, s.db.parameter(p.Name.Text, theory))
	}
	return nil
}

func (s *scope) parameter(name string) *unit {
	for _, p := range s.parameters {
		if p.parameter.name == name {
			return p
		}
	}
	return nil
}

func (db *Database) parameter(name string, theory *unit) *unit {
	return db.share(fmt.Sprint("parameter ", name, " ", theory.id), func() *unit {
		p := &parameter{name, theory, newMorphism()}
		for sort := range sortNames(theories(theory)) {
			p.prefix.sorts[sort] = name + "$" + sort
			if theory.cafe {
				p.prefix.sorts[sort] = sort + "." + name
			}
		}
		p.prefix.order, _ = orderSorts(closure(theory)) // flattening reports a cycle of sorts
		for _, o := range parameterConstants(theory) {
			if p.prefix.order != nil {
				p.prefix.renameConstant(o, name+"$"+o.name)
			}
		}
		return db.newUnit(&source{name: name, parameter: p, cafe: theory.cafe}, db.apply(p.prefix, theory, map[*unit]*unit{}))
	})
}

// parameterConstants returns those of a theory that each parameter has its own copy of.
func parameterConstants(theory *unit) (constants []op) {
	for _, u := range theories(theory) {
		for _, o := range u.ops {
			if o.pconst && o.arity() == 0 && !o.poly {
				constants = append(constants, o)
			}
		}
	}
	return constants
}

// theories returns the part of a theory that a view maps: all but the modules that it imports.
func theories(theory *unit) []*unit {
	return slices.DeleteFunc(closure(theory), func(u *unit) bool { return !u.theory })
}

// argument evaluates an argument of an instance, and spells it as the names of sorts do.
func (s *scope) argument(expr syntax.ViewExpr) (*unit, string, diag.List) {
	if p := s.parameter(expr.Name.Text); p != nil && expr.Instances == nil {
		return p, expr.Name.Text, nil
	}
	v, failure := s.db.lookup(expr.Name, true)
	if failure == nil && v.cafe {
		failure = fail(expr.Name.Pos, "%s is written in CafeOBJ, so Maude cannot use it", expr.Name.Text)
	}
	for _, instance := range expr.Instances {
		if failure == nil {
			v, failure = s.instantiate(v, instance.Arguments)
		}
	}
	if failure == nil && v.free != nil {
		failure = lacksArguments(expr.Name.Pos, v)
	}
	return v.unit, expr.String(), failure
}

// instantiate gives each parameter of a module or a view its argument. A view into a theory leaves
// its parameter free, with that theory.
func (s *scope) instantiate(base value, arguments []syntax.ViewExpr) (value, diag.List) {
	if len(arguments) != len(base.free) {
		return value{}, fail(arguments[0].Name.Pos, "%s takes %d arguments in braces, not %d", base.name, len(base.free), len(arguments))
	}
	return s.bindAll(base, arguments, func(i int) (*unit, string, diag.List) { return s.argument(arguments[i]) })
}

// bindAll instantiates with one argument for each parameter, which evaluate turns into a view or a parameter.
func (s *scope) bindAll(
	base value, arguments []syntax.ViewExpr, evaluate func(i int) (*unit, string, diag.List),
) (value, diag.List) {
	units := closure(base.unit)
	order, failure := orderSorts(units)
	if failure != nil {
		return value{}, failure
	}
	m, images := newMorphism(), map[*unit]*unit{}
	m.order = order
	spellings := map[string]spelling{}
	var free []*unit
	for i, formal := range base.free {
		p := formal.parameter
		actual, text, failure := evaluate(i)
		if failure != nil {
			return value{}, failure
		}
		if from := actual.argumentFor(); from != p.theory {
			return value{}, fail(arguments[i].Name.Pos, "parameter %s of %s needs a view from %s, and %s is from %s",
				p.name, base.name, p.theory.name, text, from.name)
		}
		spellings[p.name] = spelling{text: text}
		if actual.view != nil && actual.target().theory {
			next := s.db.parameter(p.name, actual.target())
			actual = s.db.apply(next.parameter.prefix, actual, map[*unit]*unit{actual.target(): next})
			free = append(free, next)
			spellings[p.name] = spelling{text, true}
		}
		m.bind(p, actual)
		images[formal] = actual
	}
	dependent := map[*unit]bool{}
	for _, u := range units {
		dependent[u] = images[u] != nil || slices.ContainsFunc(u.imports, func(i *unit) bool { return dependent[i] })
		if dependent[u] {
			m.respell(u, spellings)
		}
	}
	return value{s.db.apply(m, base.unit, images), free}, nil
}

// respell makes m put arguments for the parameters in the names of u's sorts and constants, as in nil{X}.
func (m *morphism) respell(u *unit, spellings map[string]spelling) {
	for _, sort := range u.sorts {
		m.sorts[sort.Text] = respell(sort.Text, spellings)
	}
	for _, o := range u.ops {
		if o.arity() > 0 || !isStructured(o.name) {
			continue
		}
		if name := respell(o.name, spellings); name != o.name {
			m.renameConstant(o, name)
		}
	}
}

// isStructured reports whether a name has the shape of a sort's with arguments.
func isStructured(name string) bool {
	return strings.HasSuffix(name, "}") && name[0] != '{' && !strings.ContainsAny(name, " ()[]")
}

// argumentFor returns the theory that a parameter or a view can be an argument for.
func (u *unit) argumentFor() *unit {
	if u.view != nil {
		return u.view.from
	}
	return u.parameter.theory
}

// bind makes m take the sorts and operators of p to those of actual.
func (m *morphism) bind(p *parameter, actual *unit) {
	if actual.view == nil {
		for sort, prefixed := range p.prefix.sorts {
			m.sorts[prefixed] = actual.parameter.prefix.sort(sort)
		}
		for _, o := range parameterConstants(p.theory) {
			m.renameConstant(p.prefix.declaration(o), actual.parameter.prefix.declaration(o).name)
		}
		return
	}
	for sort, prefixed := range p.prefix.sorts {
		m.sorts[prefixed] = followSort(actual.view.sorts.sort(sort), actual.steps)
	}
	for _, target := range actual.view.ops {
		image := &opImage{target: target, steps: actual.steps}
		if target.from.poly && target.term == nil {
			// The target is one instance, and only its name holds for all.
			renamed, _, _ := followOp(target.op, actual.steps)
			image = &opImage{name: renamed.name, notation: notation{prec: noPrec}}
		}
		prefixed, _, _ := followOp(target.from, []*morphism{p.prefix})
		m.ops[opKey(prefixed, m.order)] = image
	}
}

// A spelling is what takes a parameter's place in the names of sorts.
type spelling struct {
	text      string
	staysFree bool // then List{X} becomes List{text}{X}
}

// respell replaces the parameters in the braces of a sort's name.
func respell(sort string, spellings map[string]spelling) string {
	var name strings.Builder
	var free []string
	for start, i := 0, 0; i <= len(sort); i++ {
		if i < len(sort) && !strings.ContainsRune("{,}", rune(sort[i])) {
			continue
		}
		word := sort[start:i]
		if s, ok := spellings[word]; ok && start > 0 && i < len(sort) && sort[i] != '{' {
			if s.staysFree && !slices.Contains(free, word) {
				free = append(free, word)
			}
			word = s.text
		}
		name.WriteString(word + sort[i:min(i+1, len(sort))])
		start = i + 1
	}
	if free != nil {
		name.WriteString("{" + strings.Join(free, ",") + "}")
	}
	return name.String()
}
