package explore

import (
	"slices"

	"reprove/rewrite/term"
)

// interpretTheories looks for one finite instance of the module's theories, since a run counts
// only if some instance has it. The elements of a theory's sort are its constants and some
// stand-ins, in a row. Each operator takes one of a few plain meanings, such as `<` or `max` on
// that row, and the axioms are checked on all elements.
func (e *Explorer) interpretTheories() {
	m := e.Module
	operators := slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool { return !f.Parameter || e.Builds(f) })
	axioms := slices.DeleteFunc(slices.Concat(m.Equations, m.Memberships, m.Rules), func(s *term.Statement) bool { return !s.Axiom })
	if e.universe = 3*largeSize + 1; len(operators)+len(axioms) == 0 {
		return
	}
	if !e.canInterpret(operators, axioms) {
		e.universe = 0
		return
	}
	const maxTries = 400
	plain := e.Reducer
	for _, e.universe = range []int{usualWidth, 2, 1} {
		for try := range maxTries {
			meanings, rest := map[*term.Symbol]int{}, try
			for _, f := range operators {
				meanings[f], rest = rest%meaningCount, rest/meaningCount
			}
			if rest > 0 {
				break
			}
			e.Reducer = plain.Fork()
			e.Reducer.Interpret = func(call *term.Term) *term.Term {
				if meaning, ok := meanings[call.Symbol()]; ok {
					return e.interpret(call, meaning)
				}
				return nil
			}
			if !slices.ContainsFunc(axioms, func(axiom *term.Statement) bool { return !e.satisfies(axiom) }) &&
				!slices.ContainsFunc(operators, func(f *term.Symbol) bool { return !e.isTotal(f) }) {
				return
			}
		}
	}
	e.universe = 0
}

// canInterpret reports whether evaluating the operators away leaves the statements their meaning.
func (e *Explorer) canInterpret(operators []*term.Symbol, axioms []*term.Statement) bool {
	m := e.Module
	isCall := func(t *term.Term) bool { return slices.Contains(operators, t.Symbol()) }
	return !slices.ContainsFunc(operators, func(f *term.Symbol) bool { return f.Assoc || f.Idem || f.Identity != nil }) &&
		!slices.ContainsFunc(axioms, func(s *term.Statement) bool { return slices.Contains(m.Rules, s) }) &&
		!slices.ContainsFunc(slices.Concat(m.Equations, m.Memberships, m.Rules), func(s *term.Statement) bool {
			return !s.Axiom && !s.Nonexec && s.Left.Any(isCall)
		})
}

// exists reports whether an atom is a literal, or a stand-in of the chosen instance.
func (e *Explorer) exists(atom *term.Term) bool {
	return !atom.IsVar() || term.Index(e.elements(atom.Sort()), atom) >= 0
}

// elements returns all the values of a theory's sort or of Bool, and nil for any other sort.
func (e *Explorer) elements(sort *term.Sort) []*term.Term {
	var row []*term.Term
	for _, f := range e.Module.Symbols {
		if f.Range != sort.Kind || !e.Builds(f) || !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(sort) }) {
			continue
		}
		if f.Arity() > 0 || term.App(f).IsLiteral() || f.Special != "" && f.Special != term.True && f.Special != term.False {
			if !e.IsOpen(sort) {
				return nil
			}
			continue
		}
		row = append(row, term.App(f))
	}
	for _, s := range sort.Kind.Sorts {
		for i := 0; s.Leq(sort) && e.IsOpen(s) && i < e.universe; i++ {
			row = append(row, standIn(s, i))
		}
	}
	return row
}

const meaningCount = 6

// interpret returns the value of a call under one of the meanings of its operator, or nil.
func (e *Explorer) interpret(call *term.Term, meaning int) *term.Term {
	decl := call.Symbol().Decls[0]
	var ranks []int
	for i, arg := range call.Args() {
		if !arg.Sort().Leq(decl.Args[i]) {
			return nil
		}
		ranks = append(ranks, max(0, term.Index(e.elements(decl.Args[i]), arg)))
	}
	ranks = append(ranks, 1, 1)
	a, b := ranks[0], ranks[1]
	if truth := e.Module.Bool(true); truth.Kind() == call.Kind() {
		return e.Module.Bool([meaningCount]bool{a < b, a <= b, a == b, a != b, true, false}[meaning])
	}
	rank := [meaningCount]int{a, max(a, b), min(a, b), a + 1, 0, 1}[meaning]
	if row := e.elements(decl.Result); len(row) > 0 {
		return row[rank%len(row)]
	}
	if n := e.Module.Int(int64(rank)); n != nil && n.Sort().Leq(decl.Result) {
		return n
	}
	return nil
}

// isTotal reports whether an operator's meaning gives values of the sorts that it declares.
func (e *Explorer) isTotal(f *term.Symbol) bool {
	var args []*term.Term
	for _, sort := range f.Decls[0].Args {
		args = append(args, term.Var("any", sort))
	}
	value := e.normal(term.App(f, args...))
	return len(f.Decls) == 1 && value != nil && value.Symbol() != f
}

// satisfies reports whether an axiom holds for all values. Where they are endless it cannot say so.
func (e *Explorer) satisfies(axiom *term.Statement) bool {
	const maxVars = 5
	conclusion := term.Condition{{Left: axiom.Left, Right: axiom.Right}}
	if axiom.Right == nil {
		conclusion = term.Condition{{Form: term.HasSort, Left: axiom.Left, Sort: axiom.Sort}}
	}
	var holds func(vars []*term.Term, s term.Subst) bool
	holds = func(vars []*term.Term, s term.Subst) bool {
		if len(vars) == 0 {
			premises, err := e.solutions(axiom.Cond, s, 1)
			return err == nil && (len(premises) == 0 || e.meets(conclusion, s))
		}
		row := e.elements(vars[0].Sort())
		return len(row) > 0 && !slices.ContainsFunc(row, func(value *term.Term) bool { return !holds(vars[1:], s.Bind(vars[0], value)) })
	}
	vars := slices.Concat(conclusion, axiom.Cond).AppendVars(nil)
	return len(vars) <= maxVars && holds(vars, nil)
}
