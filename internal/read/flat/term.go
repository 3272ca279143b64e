package flat

import (
	"slices"

	"reprove/checker"
	"reprove/rewrite/term"
)

// maxTower bounds the n of an f^n(x), which the logic writes out.
const maxTower = 2000

// A scope gives numbers to the variables of one statement.
type scope struct {
	*Theory
	vars []variable
}

type variable struct {
	source *term.Term // nil for one that the statement does not name
	expr   *checker.Expr
	bound  bool // by a quantifier that is already written
}

func (th *Theory) newScope() *scope { return &scope{Theory: th} }

func node(form checker.Form, args ...*checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: form}, Args: args}
}

func literal(class checker.Literals, text string) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: checker.Literal, Type: checker.LiteralType(class)}, Text: text}
}

func truth(b bool) *checker.Expr {
	if b {
		return literal(checker.Trues, "true")
	}
	return literal(checker.Falses, "false")
}

func not(e *checker.Expr) *checker.Expr        { return node(checker.Not, e) }
func and(parts ...*checker.Expr) *checker.Expr { return node(checker.And, parts...) }
func equal(a, b *checker.Expr) *checker.Expr   { return node(checker.Equal, a, b) }

func is(typ checker.Type, e *checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: checker.Is, Type: typ}, Args: []*checker.Expr{e}}
}

func exists(vars []*checker.Expr, body *checker.Expr) *checker.Expr {
	return node(checker.Exists, append(slices.Clip(vars), body)...)
}

func (sc *scope) newVar(source *term.Term, typ checker.Type) *checker.Expr {
	expr := &checker.Expr{Head: checker.Head{Form: checker.Variable, N: int32(len(sc.vars)), Type: typ}}
	sc.vars = append(sc.vars, variable{source: source, expr: expr})
	return expr
}

// variable numbers a variable where it first occurs. One that a match binds can stand for a stuck call, and any other
// ranges over values.
func (sc *scope) variable(v *term.Term, matched bool) *checker.Expr {
	for _, known := range sc.vars {
		if known.source != nil && !known.bound && term.Equal(known.source, v) {
			return known.expr
		}
	}
	return sc.newVar(v, checker.Type{Sort: sc.sorts[v.Sort()], Value: !matched})
}

func literalOf(t *term.Term) *checker.Expr {
	if q, ok := t.Rat(); ok {
		return literal(checker.Rationals, q.RatString())
	}
	if x, ok := t.Float(); ok {
		return literal(checker.FiniteFloats, term.FormatFloat(x))
	}
	text, isText := t.Text()
	switch {
	case t.Is(term.True) || t.Is(term.False):
		return truth(t.Is(term.True))
	case isText && t.Is(term.Qids):
		return literal(checker.Qids, text)
	case isText:
		return literal(checker.Strings, text)
	}
	return nil
}

// apply writes the top operator of t on its operands, as often as a tower has it.
func (sc *scope) apply(form checker.Form, t *term.Term, operand func(*term.Term) *checker.Expr) *checker.Expr {
	f := t.Symbol()
	if sc.ops[f.Index] == 0 {
		refuse("%s stands in a pattern", f)
	}
	expr := &checker.Expr{Head: checker.Head{Form: form, Op: sc.ops[f.Index]}}
	for _, arg := range t.Operands() {
		expr.Args = append(expr.Args, operand(arg))
	}
	height, _ := t.Power()
	if !height.IsInt64() || height.Int64() > maxTower {
		refuse("a power of %s is above %d", f, maxTower)
	}
	// Maude tries equations on a tower as a whole, and not on its inner layers first.
	if form == checker.Call && height.Int64() > 1 && sc.System.Module.EquationsOf(f) != nil {
		refuse("the iter operator %s has equations and is applied to itself", f)
	}
	for range height.Int64() - 1 {
		expr = &checker.Expr{Head: expr.Head, Args: []*checker.Expr{expr}}
	}
	return expr
}

// pattern states a term that is matched, and so is not evaluated.
func (sc *scope) pattern(t *term.Term) *checker.Expr {
	if t.IsVar() {
		return sc.variable(t, true)
	}
	if expr := literalOf(t); expr != nil {
		return expr
	}
	return sc.apply(checker.Construct, t, sc.pattern)
}

// term states the normal form of a term.
func (sc *scope) term(t *term.Term) *checker.Expr {
	if t.IsVar() {
		return sc.variable(t, false)
	}
	if expr := literalOf(t); expr != nil {
		return expr
	}
	f, args := t.Symbol(), t.Operands()
	switch {
	case f.Special == term.Equality:
		return sc.same(args[0], args[1])
	case f.Special == term.Unequal:
		return not(sc.same(args[0], args[1]))
	case f.Special == term.SortTest:
		return sc.hasSort(args[0], f.Tested)
	case f.TakesTemplate():
		return sc.tally(t)
	case isConnective(f):
		return sc.connective(t)
	}
	return sc.apply(checker.Call, t, sc.term)
}

// connective states and-then or or-else. Where the first argument is stuck, Maude leaves the second as it is written.
func (sc *scope) connective(t *term.Term) *checker.Expr {
	f, first, second := t.Symbol(), sc.term(t.Arg(0)), sc.term(t.Arg(1))
	stuck := &checker.Expr{Head: checker.Head{Form: checker.Construct, Op: sc.ops[f.Index]}}
	stuck.Args = []*checker.Expr{first, sc.unknown(t.Arg(1))}
	givesTrue := func(eq *term.Statement) bool { return eq.Right.Is(term.True) }
	decisive := slices.ContainsFunc(sc.System.Module.EquationsOf(f), givesTrue)
	otherwise := node(checker.If, equal(first, truth(!decisive)), second, stuck)
	return node(checker.If, equal(first, truth(decisive)), truth(decisive), otherwise)
}

// unknown returns a term that depends on the text of t and on the values of its variables, and on nothing else.
func (sc *scope) unknown(t *term.Term) *checker.Expr {
	expr := &checker.Expr{Head: checker.Head{Form: checker.Call, Op: sc.opaque}}
	expr.Args = append(expr.Args, literal(checker.Strings, term.Printer{Prefix: true}.Term(t)))
	for _, v := range t.AppendVars(nil) {
		expr.Args = append(expr.Args, sc.term(v))
	}
	return expr
}

// fragment states one conjunct. The variables that it binds with := stay free.
func (sc *scope) fragment(f term.Fragment) *checker.Expr {
	switch f.Form {
	case term.Equals:
		return sc.same(f.Left, f.Right)
	case term.Matches:
		subject := sc.term(f.Right)
		return equal(sc.pattern(f.Left), subject)
	case term.HasSort:
		return sc.hasSort(f.Left, f.Sort)
	case term.Negation:
		return not(sc.solvable(f.Parts[0], nil))
	case term.Disjunction:
		var failures []*checker.Expr
		for _, part := range f.Parts {
			failures = append(failures, not(sc.solvable(part, nil)))
		}
		return not(and(failures...))
	case term.Implication:
		return not(sc.solvable(f.Parts[0], func() *checker.Expr { return not(sc.solvable(f.Parts[1], nil)) }))
	case term.Exists:
		return sc.quantify(f.Terms, func() *checker.Expr { return sc.solvable(f.Parts[0], nil) })
	case term.Forall:
		return not(sc.quantify(f.Terms, func() *checker.Expr { return not(sc.solvable(f.Parts[0], nil)) }))
	case term.Named:
		for _, arg := range f.Terms {
			sc.term(arg) // so that no := of the body binds their variables
		}
		return sc.solvable(f.Parts[0], nil)
	}
	refuse("a claim's condition rewrites")
	return nil
}

func (sc *scope) conjunction(cond term.Condition) *checker.Expr {
	var parts []*checker.Expr
	for _, f := range cond {
		parts = append(parts, sc.fragment(f))
	}
	return and(parts...)
}

// solvable says that the variables which a condition binds have values that meet it, and that meet what follows.
func (sc *scope) solvable(cond term.Condition, follows func() *checker.Expr) *checker.Expr {
	var parts, bound []*checker.Expr
	for _, f := range cond {
		if f.Form == term.Matches {
			sc.term(f.Right)
			first := len(sc.vars)
			sc.pattern(f.Left)
			for _, v := range sc.vars[first:] {
				bound = append(bound, v.expr)
			}
		}
		parts = append(parts, sc.fragment(f))
	}
	if follows != nil {
		parts = append(parts, follows())
	}
	return sc.close(bound, and(parts...))
}

func (sc *scope) quantify(vars []*term.Term, body func() *checker.Expr) *checker.Expr {
	var bound []*checker.Expr
	for _, v := range vars {
		bound = append(bound, sc.variable(v, false))
	}
	return sc.close(bound, body())
}

// close puts a quantifier before a body, and ends the scope of its variables.
func (sc *scope) close(vars []*checker.Expr, body *checker.Expr) *checker.Expr {
	for _, v := range vars {
		sc.vars[v.N].bound = true
	}
	return exists(vars, body)
}

// free returns the variables that no quantifier has bound yet, from some place on.
func (sc *scope) free(from int) (vars []*checker.Expr) {
	for _, v := range sc.vars[from:] {
		if !v.bound {
			vars = append(vars, v.expr)
		}
	}
	return vars
}
