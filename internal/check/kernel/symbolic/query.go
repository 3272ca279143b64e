package symbolic

import (
	"fmt"
	"strings"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
	"reprove/smt"
)

// Query returns an SMT-LIB script that is satisfiable if the facts are.
func (s *Simplifier) Query() string {
	q := &query{Simplifier: s, names: map[any]string{}}
	for _, fact := range s.facts {
		assertion := q.formula(fact)
		fmt.Fprintf(&q.script, "(assert %s)\n", assertion)
	}
	return q.script.String()
}

// A query spells facts in SMT-LIB. Every term is an Int: an integer is itself, and any other term
// has a number of its own. Operators that are not arithmetic on integers are uninterpreted, and so
// are the formulas that the solver's logic lacks.
type query struct {
	*Simplifier
	script strings.Builder
	names  map[any]string
	table  term.Table
}

// name declares a symbol on its first use. No user's name reaches the solver.
func (q *query) name(key any, arity int, sort string) (name string, isNew bool) {
	if name, ok := q.names[key]; ok {
		return name, false
	}
	name = fmt.Sprint("x", len(q.names))
	q.names[key] = name
	fmt.Fprintf(&q.script, "(declare-fun %s (%s) %s)\n", name, strings.TrimSpace(strings.Repeat("Int ", arity)), sort)
	return name, true
}

func (q *query) formula(f *logic.Formula) string {
	var text string
	switch {
	case f.Form == logic.FormEqual:
		text = call("=", q.term(f.Left), q.term(f.Right))
	case f.Form == logic.FormAtMost && q.IsInteger(f.Left) && q.IsInteger(f.Right):
		text = call("<=", q.term(f.Left), q.term(f.Right))
	case f.Form == logic.FormExists && f.Vars == nil:
		conjuncts := []string{"true", "true"}
		for _, conjunct := range f.Body {
			conjuncts = append(conjuncts, q.formula(conjunct))
		}
		text = call("and", conjuncts...)
	default:
		text, _ = q.name(len(q.names), 0, "Bool")
	}
	if f.Negated {
		return call("not", text)
	}
	return text
}

// arithmetic spells the built-ins on integers. SMT-LIB's div and mod are Euclidean, and Maude's truncate.
func arithmetic(special term.Special) string {
	switch special {
	case plus, minus, times:
		return "(" + string(special[len("number _")]) + " a b)"
	case quo:
		return "(ite (>= a 0) (div a b) (- (div (- a) b)))"
	case rem:
		return "(ite (>= a 0) (mod a b) (- (mod (- a) b)))"
	case distance:
		return "(abs (- a b))"
	case least:
		return "(ite (<= a b) a b)"
	case greatest:
		return "(ite (<= a b) b a)"
	}
	return ""
}

func (q *query) term(t *term.Term) string {
	if n, ok := t.Int(); ok {
		return smt.Int(n)
	}
	f := t.Symbol()
	if t.Is(term.Successor) && q.IsInteger(t) {
		n, base := t.Power()
		return call("+", smt.Int(n), q.term(base))
	}
	args := make([]string, len(t.Args()))
	for i, arg := range t.Args() {
		args[i] = q.term(arg)
	}
	integers := len(args) > 0 && all(t.Args(), q.IsInteger) && q.IsValue(t)
	switch {
	case t.Is(term.Branch) && q.isBool(t.Args()[0]):
		return call("ite", q.formula(q.equal(t.Args()[0], q.yes)), args[1], args[2])
	case integers && t.Is(term.Minus):
		return call("-", args[0])
	case integers && t.Is("number abs"):
		return call("abs", args[0])
	case integers && t.Is("number _divides_"):
		return call("ite", call("=", call("mod", args[1], args[0]), "0"), q.term(q.yes), q.term(q.no))
	case integers && arithmetic(f.Special) != "":
		text := args[0]
		for _, arg := range args[1:] {
			text = fmt.Sprintf("(let ((a %s) (b %s)) %s)", text, arg, arithmetic(f.Special))
		}
		return text
	}
	type operator struct {
		symbol *term.Symbol
		arity  int
	}
	var key any = operator{f, len(args)}
	if len(args) == 0 {
		key = q.table.Intern(t)
	}
	name, isNew := q.name(key, len(args), "Int")
	text := call(name, args...)
	if q.IsInteger(t) && q.LowerBound(t) != nil {
		fmt.Fprintf(&q.script, "(assert (>= %s %v))\n", text, q.LowerBound(t))
	} else if q.IsInteger(t) && q.areDisjoint(t, q.module.Int(0)) {
		fmt.Fprintf(&q.script, "(assert (distinct %s 0))\n", text)
	}
	if isNew && t.Is(term.True) {
		fmt.Fprintf(&q.script, "(assert (distinct %s %s))\n", text, q.term(q.no))
	}
	return text
}

func call(name string, args ...string) string {
	if len(args) == 0 {
		return name
	}
	return "(" + name + " " + strings.Join(args, " ") + ")"
}
