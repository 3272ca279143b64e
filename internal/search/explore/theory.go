package explore

import (
	"slices"

	"reprove/rewrite/term"
)

// theories is the instance of a module's theories that an Explorer runs.
type theories struct {
	universe int  // how many stand-ins an open sort has; 0 until the instance has been looked for
	modelled bool // the axioms hold in it

	number int       // how many instances were found before it
	try    int       // which meanings it gives to the operators
	varied bool      // there are operators, so other instances may behave differently
	next   *Explorer // of another instance
}

// interpretTheories looks for a finite instance of the module's theories, since a run counts
// only if some instance has it. The elements of a theory's sort are its constants and some
// stand-ins, in a row. Each operator takes one of a few plain meanings, such as `<` or `max` on
// that row, and the axioms are checked on all elements.
func (e *Explorer) interpretTheories() {
	const maxTries, plenty = 400, 3*largeSize + 1
	m, th, plain := e.Module, &e.theories, e.Reducer
	operators := slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool { return !f.Parameter || e.Builds(f) })
	axioms := slices.DeleteFunc(slices.Concat(m.Equations, m.Memberships, m.Rules), func(s *term.Statement) bool { return !s.Axiom })
	th.universe, th.modelled, th.varied = plenty, len(operators)+len(axioms) == 0, len(operators) > 0
	if th.modelled || !e.canInterpret(operators, axioms) {
		return
	}
	first := th.try
	for _, th.universe = range []int{usualWidth, 2, 1} {
		for th.try = first; th.try < maxTries; th.try++ {
			meanings, rest := map[*term.Symbol]int{}, th.try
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
			th.modelled = !slices.ContainsFunc(axioms, func(axiom *term.Statement) bool { return !e.satisfies(axiom) }) &&
				!slices.ContainsFunc(operators, func(f *term.Symbol) bool { return !e.isTotal(f) })
			if th.modelled {
				return
			}
		}
	}
	th.universe, e.Reducer = plenty, plain
}

// nextInstance returns the Explorer of an instance with other meanings, or nil.
func (e *Explorer) nextInstance() *Explorer {
	th := &e.theories
	if th.next == nil && th.varied && th.number+1 < meaningCount {
		th.next = New(e.System, e.claims)
		th.next.theories = theories{number: th.number + 1, try: th.try + 1}
		th.next.interpretTheories()
	}
	if th.next == nil || !th.next.theories.modelled {
		return nil
	}
	return th.next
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
	return !atom.IsVar() || term.Index(e.standIns(atom.Sort()), atom) >= 0
}

func (e *Explorer) standIns(sort *term.Sort) (row []*term.Term) {
	for _, s := range sort.Kind.Sorts {
		for i := 0; s.Leq(sort) && e.HasStandIns(s) && i < e.theories.universe; i++ {
			row = append(row, standIn(s, i))
		}
	}
	return row
}

// elements returns all the values of a sort that has only constants and stand-ins, and otherwise nil.
func (e *Explorer) elements(sort *term.Sort) (row []*term.Term) {
	for _, f := range e.Module.Symbols {
		if f.Range != sort.Kind || !e.Builds(f) || !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(sort) }) {
			continue
		}
		if f.Arity() > 0 || headsLiterals(f) || len(e.Module.EquationsOf(f)) > 0 {
			return nil
		}
		row = append(row, term.App(f))
	}
	return append(row, e.standIns(sort)...)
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
	if len(decl.Args) == 0 {
		rank = [meaningCount]int{2, 1, 3, 4, 0, 100}[meaning]
	}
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
