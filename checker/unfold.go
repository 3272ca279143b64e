package checker

import "slices"

// A match is one statement as it bears on given arguments.
type match struct {
	*statement
	unknowns []*Term // the variables that the arguments do not determine
	needs    []*Term // what makes it apply
	result   *Term
	failed   bool // it surely does not apply

	from, to []*Term
}

func (tb *Table) applies(m *match) *Term { return tb.Exists(m.unknowns, tb.And(m.needs...)) }

func (tb *Table) someApplies(matches []*match) *Term { return tb.Or(mapped(matches, tb.applies)...) }

// matchAll returns the ways in which the statements might apply to an operator on some arguments.
func (tb *Table) matchAll(statements []*statement, args []*Term) (matches []*match) {
	for _, s := range statements {
		orders := [][]*Term{args}
		if s.left.Op().Comm && args[0] != args[1] {
			orders = append(orders, []*Term{args[1], args[0]})
		}
		for _, order := range orders {
			if m := tb.match(s, s.left.args, order); !m.failed {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

// match takes the subjects apart as far as the patterns are free, and leaves the rest as equalities.
func (tb *Table) match(s *statement, patterns, subjects []*Term) *match {
	m := &match{statement: s}
	var pending []*Term // pattern, subject, pattern, subject...
	for i, subject := range subjects {
		pending = tb.bind(m, tb.Import(patterns[i]), subject, pending)
		if m.failed {
			return m
		}
	}
	instance := func(t *Term) *Term {
		for _, v := range t.Variables(nil) {
			if !slices.Contains(m.from, v) {
				unknown := tb.fresh(v.typ)
				m.from, m.to, m.unknowns = append(m.from, v), append(m.to, unknown), append(m.unknowns, unknown)
			}
		}
		return tb.Replace(t, m.from, m.to)
	}
	for pair := range slices.Chunk(pending, 2) {
		m.needs = append(m.needs, tb.Equal(instance(pair[0]), pair[1]))
	}
	for _, cond := range mapped(s.cond, tb.Import) {
		if v, value := definedBy(cond, m.from); v != nil {
			tb.bind(m, v, instance(value), nil)
		} else {
			m.needs = append(m.needs, instance(cond))
		}
	}
	if s.right != nil {
		m.result = instance(tb.Import(s.right))
	}
	m.failed = m.failed || tb.And(m.needs...) == tb.False
	return m
}

// definedBy returns X and T, where a condition is X := T for a new variable X.
func definedBy(cond *Term, known []*Term) (v, value *Term) {
	if cond.head.Form != Equal {
		return nil, nil
	}
	for i := range 2 {
		v, value = cond.args[i], cond.args[1-i]
		if v.head.Form == Variable && !slices.Contains(known, v) && !value.Mentions(v) {
			return v, value
		}
	}
	return nil, nil
}

func (tb *Table) bind(m *match, pattern, subject *Term, pending []*Term) []*Term {
	need := func(formula *Term) {
		m.needs, m.failed = append(m.needs, formula), m.failed || formula == tb.False
	}
	f := pattern.Op()
	switch {
	case pattern.head.Form == Variable && !slices.Contains(m.from, pattern):
		need(tb.Is(pattern.typ, subject))
		if typ := pattern.typ; subject.typ.Value {
			typ.Value = true
			subject = tb.Cast(typ, subject)
		}
		m.from, m.to = append(m.from, pattern), append(m.to, subject)
	case pattern.head.Form == Call:
		require(false, "a pattern calls a function")
	case pattern.IsRigid() && f.IsFree():
		need(tb.Test(f, subject))
		for i := 0; i < len(pattern.args) && !m.failed; i++ {
			pending = tb.bind(m, pattern.args[i], tb.Select(f, i, subject), pending)
		}
	case pattern.head.Form == Construct && f.Builtin == successor && tb.Only(subject.typ) != 0:
		need(tb.Is(LiteralType(PositiveIntegers), subject))
		pending = tb.bind(m, pattern.args[0], tb.Cast(LiteralType(Naturals), tb.Sub(subject, tb.Int(1))), pending)
	default:
		pending = append(pending, pattern, subject)
	}
	return pending
}

// unfoldable returns the ordinary and the owise equations as they bear on a call, if its evaluation is understood.
func (tb *Table) unfoldable(call *Term, premises []*Fact) (ordinary, owise []*match, ok bool) {
	f := call.Op()
	if call.head.Form != Call || !f.defined || f.collection || f.Unknown {
		return nil, nil, false
	}
	// An argument with f on top would change the number of arguments that the patterns see.
	isPlain := func(arg *Term) bool { return tb.isPlain(f, arg) }
	isBinary := func(eq *statement) bool { return len(eq.left.args) == 2 }
	if f.Assoc && (len(call.args) != 2 || !every(call.args, isPlain) || !every(f.equations, isBinary)) {
		return nil, nil, false
	}
	if f.isConnective() {
		return nil, nil, false // the predefined equations may apply too
	}
	tb.requireTermination(f, call.args, premises)
	for _, m := range tb.matchAll(f.equations, call.args) {
		if tb.loose {
			m.result = tb.If(tb.keepsDeclarations(call, m.result), m.result, tb.unread(call))
		}
		if !m.Owise {
			ordinary = append(ordinary, m)
		} else {
			owise = append(owise, m)
		}
	}
	return ordinary, owise, true
}

// keepsDeclarations says that a result has each sort that is declared for a call. So top(empty) = 0 says nothing
// where top gives an NzNat.
func (tb *Table) keepsDeclarations(call, result *Term) *Term {
	return tb.And(mapped(filtered(call.Op().Decls, func(d Decl) bool { return !tb.isKind(d.Result) }), func(d Decl) *Term {
		return tb.Implies(tb.fitsDecl(d, call), tb.Is(Type{Sort: d.Result, Value: true}, result))
	})...)
}

// isPlain reports whether t surely lacks the assoc operator f on top.
func (tb *Table) isPlain(f *Op, t *Term) bool { return t.IsRigid() || !tb.MayHead(t.typ, f) }

// beforeEquations wraps what the equations make of a call in what happens before they are tried.
func (tb *Table) beforeEquations(call, unread, result *Term) *Term {
	f := call.Op()
	if f.Builtin != "" {
		result = tb.If(tb.allHave(LiteralType(AllLiterals), call.args), unread, result)
	}
	if f.Identity != 0 {
		a, b, identity := call.args[0], call.args[1], tb.Construct(tb.ops[f.Identity])
		result = tb.If(tb.Equal(a, identity), b, tb.If(tb.Equal(b, identity), a, result))
	}
	return result
}

// stuck returns the value of a call that no equation applies to.
func (tb *Table) stuck(call, unread *Term) *Term {
	if tb.loose && !call.Op().Constructor || call.Op().Builtin != "" {
		return unread
	}
	return tb.Construct(call.Op(), call.args...)
}

func (tb *Table) unread(call *Term) *Term {
	return tb.intern(Head{Form: Call, Op: call.head.Op, N: 1}, call.args...)
}

// Guard (call, a variable for each argument) parts the case where the arguments have the types of the variables.
var Guard = newRule("guard", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	call := terms[0]
	require(call.head.Form == Call, "a guard is put before what is no call")
	typed, cast := slices.Clone(call.args), slices.Clone(call.args)
	for i, arg := range call.args {
		typed[i], cast[i] = tb.Is(terms[1+i].typ, arg), tb.Cast(terms[1+i].typ, arg)
	}
	return equation(call, tb.If(tb.And(typed...), tb.Call(call.Op(), cast...), tb.unread(call)))
})

// Expand (call; perhaps termination) gives the value of a call as a choice among the right sides of its equations.
// Where they leave it open which is taken, the value is the call itself, marked.
var Expand = newRule("expand", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	call := terms[0]
	ordinary, owise, ok := tb.unfoldable(call, premises)
	if !ok {
		return nil
	}
	unread := tb.unread(call)
	result := tb.choose(ordinary, unread, tb.choose(owise, unread, tb.stuck(call, unread)))
	return equation(call, tb.beforeEquations(call, unread, result))
})

// choose returns the result of those matches that apply, if they agree, and otherwise if none applies.
func (tb *Table) choose(matches []*match, unread, otherwise *Term) *Term {
	applies := mapped(matches, tb.applies)
	results := mapped(matches, func(m *match) *Term {
		if m.result.Mentions(m.unknowns...) {
			return unread
		}
		return m.result
	})
	var guards []*Term
	for i, m := range matches {
		guard := []*Term{applies[i]}
		for j, other := range matches {
			if i != j && (m.left.Op().Comm || tb.mayOverlap(m.left, other.left)) {
				guard = append(guard, tb.Implies(applies[j], tb.Equal(results[i], results[j])))
			}
		}
		guards = append(guards, tb.And(guard...))
	}
	if !slices.Equal(guards, applies) {
		otherwise = tb.If(tb.Or(applies...), unread, otherwise)
	}
	for i := range slices.Backward(matches) {
		otherwise = tb.If(guards[i], results[i], otherwise)
	}
	return otherwise
}

// mayOverlap is false only of patterns that no term matches both of.
func (tb *Table) mayOverlap(a, b *Term) bool {
	if shareFreeOp(a, b) {
		return slices.EqualFunc(a.args, b.args, tb.mayOverlap)
	}
	return !Clash(a, b) && !tb.excludes(a.typ, b) && !tb.excludes(b.typ, a)
}

// Unfold (call, any term; perhaps termination) says that if the term is the value of the call, it is the result of an
// equation that applies. This needs no confluence: whichever equation and match Maude takes is one of those.
var Unfold = newRule("unfold", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	call, value := terms[0], terms[1]
	ordinary, owise, ok := tb.unfoldable(call, premises)
	if !ok {
		return nil
	}
	gives := func(m *match) *Term {
		return tb.Exists(m.unknowns, tb.And(append(slices.Clip(m.needs), tb.Equal(value, m.result))...))
	}
	unread := tb.unread(call)
	stuck := tb.And(tb.Not(tb.someApplies(owise)), tb.Equal(value, tb.stuck(call, unread)))
	fallback := tb.And(tb.Not(tb.someApplies(ordinary)), tb.Or(append(mapped(owise, gives), stuck)...))
	result := tb.Or(append(mapped(ordinary, gives), fallback)...)
	if f := call.Op(); f.Builtin != "" || f.Identity != 0 {
		other := tb.Equal(value, tb.beforeEquations(call, unread, value))
		result = tb.And(other, tb.Or(result, tb.intercepted(call)))
	}
	return clause(tb.Not(tb.Equal(value, call)), result)
})

// intercepted says that a built-in or an identity may take a call before its equations do.
func (tb *Table) intercepted(call *Term) *Term {
	f := call.Op()
	cases := []*Term{tb.And(tb.Bool(f.Builtin != ""), tb.allHave(LiteralType(AllLiterals), call.args))}
	for _, arg := range call.args {
		if f.Identity != 0 {
			cases = append(cases, tb.Equal(arg, tb.Construct(tb.ops[f.Identity])))
		}
	}
	return tb.Or(cases...)
}

// Equations returns the number of equations of f.
func (f *Op) Equations() int { return len(f.equations) }

// Equation returns equation i of an operator that is no collection, with its left side as a call.
// Its variables are numbered as in the flat theory.
func (tb *Table) Equation(f *Op, i int) (left *Term, cond []*Term, right *Term, owise bool) {
	require(!f.collection, "the equations of a collection are not stated")
	eq := f.equations[i]
	return tb.Call(f, mapped(eq.left.args, tb.Import)...), mapped(eq.cond, tb.Import), tb.Import(eq.right), eq.Owise
}

// Associativity says that the equations of an assoc function are true of one associative function on a type.
// However Maude then groups the arguments of a call, each of its steps keeps their value.
func (tb *Table) Associativity(f *Op, typ Type) *Term {
	isFunction := f.defined && !f.Constructor && !f.Unknown && f.Builtin == ""
	require(f.Assoc && isFunction && typ.Value, "a function is not one to regroup")
	a, b, c := tb.Var(0, typ), tb.Var(1, typ), tb.Var(2, typ)
	ab, bc := tb.Call(f, a, b), tb.Call(f, b, c)
	laws := []*Term{tb.Is(typ, ab), tb.Equal(tb.Call(f, ab, c), tb.Call(f, a, bc))}
	for i := range f.equations {
		left, cond, right, _ := tb.Equation(f, i)
		require(len(left.args) == 2, "an equation to regroup by is not binary")
		// A variable may take several arguments at once, and so it must be able to take their value too.
		for _, arg := range left.args {
			isWide := arg.head.Form == Variable && tb.Fits(typ, arg.typ)
			require(tb.isPlain(f, arg) || isWide, "a variable is too narrow to regroup")
		}
		laws = append(laws, tb.Implies(tb.And(tb.allHave(typ, left.args), tb.And(cond...)), tb.Equal(left, right)))
	}
	return tb.Make(Head{Form: All}, mapped(laws, tb.closed)...)
}

// Regroup (call of an assoc function, a variable of some type; associativity on that) nests the call to the right.
var Regroup = newRule("regroup", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	call, typ := terms[0], terms[1].typ
	require(call.head.Form == Call && every(call.args, func(arg *Term) bool { return tb.HasType(arg, typ) }),
		"a call to regroup has arguments of another type")
	f := call.Op()
	require(premises[0].establishes(tb.Associativity(f, typ)), "a function is not shown associative")
	nested := call.args[len(call.args)-1]
	for _, arg := range slices.Backward(call.args[:len(call.args)-1]) {
		nested = tb.Call(f, arg, nested)
	}
	return equation(call, nested)
})
