package term

import (
	"slices"
	"sync"
)

// constructors is worked out on first use.
type constructors struct {
	once    sync.Once
	is      []bool // by Symbol.Index
	heading [][]*Statement
	ofKind  map[*Kind][]*Symbol
}

// IsConstructor reports whether f builds values. That is so where f is marked ctor. An unmarked
// operator counts too if its sort has no marked constructor and no built-in values, unless its
// equations define it. Equations such as `E ; E = E`, which only tidy its terms, do not.
// In a sort with marks, a user's operator that has no equations, or only such, counts as well: it heads normal
// forms, so its mark was forgotten. The identity of a constructor needs no mark either.
//
// In a Loose module, package loose has decided.
func (m *Module) IsConstructor(f *Symbol) bool {
	m.constructors.once.Do(m.findConstructors)
	return f.Index < len(m.constructors.is) && m.constructors.is[f.Index]
}

// Constructors returns the constructors that can head a term of sort s. Literals are headed by
// the Specials Zero, Successor, Minus, Division, Floats, Strings and Qids.
func (m *Module) Constructors(s *Sort) []*Symbol {
	m.constructors.once.Do(m.findConstructors)
	var found []*Symbol
	for _, f := range m.constructors.ofKind[s.Kind] {
		if slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Result.Leq(s) }) {
			found = append(found, f)
		}
	}
	return found
}

// BuiltInSorts returns the predefined sorts that literals, true and false have.
func (m *Module) BuiltInSorts() (sorts []*Sort) {
	for _, f := range m.Symbols {
		for _, d := range f.Decls {
			if f.Special != "" && d.Predefined && m.IsConstructor(f) {
				sorts = append(append(sorts, d.Result), d.Args...)
			}
		}
	}
	return sorts
}

// EquationsOf returns the executable equations whose left side has f on top.
func (m *Module) EquationsOf(f *Symbol) []*Statement {
	m.constructors.once.Do(m.findConstructors)
	if f.Index >= len(m.constructors.heading) {
		return nil
	}
	return m.constructors.heading[f.Index]
}

func (m *Module) findConstructors() {
	c := &m.constructors
	c.is, c.heading = make([]bool, len(m.Symbols)), make([][]*Statement, len(m.Symbols))
	for _, eq := range m.Equations {
		if f := eq.Left.Symbol(); f != nil && !eq.Nonexec {
			c.heading[f.Index] = append(c.heading[f.Index], eq)
		}
	}
	settled, builtIn := map[*Sort]bool{}, map[*Sort]bool{}
	for _, f := range m.Symbols {
		for _, d := range f.Decls {
			builtIn[d.Result] = builtIn[d.Result] || f.Special != "" && d.Predefined && !f.Poly
			settled[d.Result] = settled[d.Result] || d.Ctor || builtIn[d.Result]
		}
	}
	for _, f := range m.Symbols {
		switch f.Special {
		case True, False, Zero, Successor, Minus, Division, Floats, Strings, Qids:
			c.is[f.Index] = true
		case "":
			if m.Loose {
				c.is[f.Index] = f.Builds
				continue
			}
			marked := slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Ctor })
			admits := func(d Decl) bool { return !builtIn[d.Result] && !d.Result.IsKind() && !d.Result.Parameter }
			unmarkedSort := slices.ContainsFunc(f.Decls, func(d Decl) bool { return admits(d) && !settled[d.Result] })
			usersSort := slices.ContainsFunc(f.Decls, func(d Decl) bool { return admits(d) && !d.Predefined })
			equations := c.heading[f.Index]
			c.is[f.Index] = !f.Parameter && !f.Fixed && (marked || f.Assoc && equations == nil ||
				unmarkedSort && keepsTerms(equations) || usersSort && onlyLaws(equations))
		default:
			c.is[f.Index] = slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Ctor && d.Predefined })
		}
	}
	for _, f := range m.Symbols {
		if c.is[f.Index] && f.Identity != nil && !m.Loose {
			if e := f.Identity.Symbol(); e.Special == "" && !e.Parameter && c.heading[e.Index] == nil {
				c.is[e.Index] = true
			}
		}
	}
	c.ofKind = map[*Kind][]*Symbol{}
	for _, f := range m.Symbols {
		if c.is[f.Index] {
			c.ofKind[f.Range] = append(c.ofKind[f.Range], f)
		}
	}
}

// keepsTerms reports whether the equations plainly leave terms of their operator in normal form: none defines it.
// So does a lone `ceq enter(S, I) = S if ...`, which undoes a step that is not enabled,
// and so do equations that all give a term of the same operator.
func keepsTerms(equations []*Statement) bool {
	if !slices.ContainsFunc(equations, func(eq *Statement) bool { return eq.Right.Symbol() != eq.Left.Symbol() }) {
		return true
	}
	if len(equations) == 1 && equations[0].Cond != nil && Index(equations[0].Left.Args(), equations[0].Right) >= 0 {
		return true
	}
	return !slices.ContainsFunc(equations, defines)
}

// onlyLaws is keepsTerms for a sort with marks, where only the plainest case overrules the lack of one:
// each equation is a law that gives another term of the operator, or one of its arguments.
func onlyLaws(equations []*Statement) bool {
	return !slices.ContainsFunc(equations, func(eq *Statement) bool {
		return defines(eq) || eq.Right.Symbol() != eq.Left.Symbol() && Index(eq.Left.Args(), eq.Right) < 0
	})
}

// defines reports whether an equation is more than a law of its operator. A law needs the operator
// within itself or, in a union, two equal parts or a constant that it drops.
func defines(eq *Statement) bool {
	f, args := eq.Left.Symbol(), eq.Left.Args()
	nested := slices.ContainsFunc(args, func(arg *Term) bool { return arg.Symbol() == f }) || f.Assoc && len(args) > 2
	occurrences := 0
	eq.Left.Any(func(t *Term) bool {
		if t.IsVar() {
			occurrences++
		}
		return false
	})
	repeats := f.Assoc && (occurrences > len(eq.Left.AppendVars(nil)) || Equal(args[0], args[1]))
	isConstant := func(t *Term) bool { return !t.IsVar() && t.Len() == 0 }
	unit := f.Assoc && eq.Right.IsVar() && Index(args, eq.Right) >= 0 && slices.ContainsFunc(args, isConstant)
	return eq.Owise || !nested && !repeats && !unit
}
