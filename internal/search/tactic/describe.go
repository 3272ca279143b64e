package tactic

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// An OpenGoal is a case that could not be refuted, in the user's syntax.
type OpenGoal struct {
	Rule          *term.Statement // nil in a base case, and for an equation
	Before, After *term.Term      // patterns; nil where the case has no such state
	Facts         []string        // what is known of their variables

	// Cond is as much of the facts as a condition can say.
	Cond term.Condition

	Leaf *Leaf
}

// What anyone would read.
const (
	maxFacts      = 24
	maxFactLength = 400
)

// Describe puts an open case in the user's syntax.
func (p *Prover) Describe(leaf *Leaf) *OpenGoal {
	w := p.Wording(p.module.Vars)
	w.NameAfter(leaf.Goal, leaf.Names)
	open := &OpenGoal{Rule: leaf.Rule, Leaf: leaf}
	if states := leaf.States(); leaf.Rule != nil {
		open.Before = w.pattern(states[0], &open.Cond)
		if len(states) > 1 {
			open.After = w.Term(states[1])
		}
	} else if len(states) > 0 {
		open.After = w.pattern(states[0], &open.Cond)
	} else {
		open.Facts = w.shapes(leaf)
	}
	for _, definition := range open.Cond {
		open.Facts = append(open.Facts, w.printer.Term(definition.Left)+" = "+w.printer.Term(definition.Right))
	}
	more := 0
	for _, fact := range leaf.Facts() {
		if fact.Is(logic.FormNormal) {
			continue
		}
		if text := w.Formula(fact); len(open.Facts) < maxFacts && len(text) <= maxFactLength {
			open.Facts = append(open.Facts, text)
		} else {
			more++
		}
		open.Cond = append(open.Cond, w.Condition(fact)...)
	}
	if more > 0 {
		open.Facts = append(open.Facts, fmt.Sprint(more, " more, too many or too long to show"))
	}
	return open
}

// shapes says which case of an equation a leaf is: what splits have made of the user's variables.
func (w *Wording) shapes(leaf *Leaf) (facts []string) {
	var split term.Subst
	for _, b := range leaf.Names {
		if value := leaf.Resolve(b.Value); value.IsVar() {
			w.Name(value, b.Var.Name())
		} else {
			split, w.taken[b.Var.Name()] = split.Bind(b.Var, value), true
		}
	}
	for _, b := range split {
		facts = append(facts, b.Var.Name()+" = "+w.printer.Term(w.Term(b.Value)))
	}
	return facts
}

// A Wording writes the terms and formulas of goals as the user would, with the same names throughout.
type Wording struct {
	*Prover
	declared map[string]*term.Term
	names    term.Subst
	taken    map[string]bool
	printer  term.Printer
}

// Wording returns a Wording that has given no names yet, and prefers those of the declared variables.
func (p *Prover) Wording(declared map[string]*term.Term) *Wording {
	return &Wording{Prover: p, declared: declared, taken: map[string]bool{}, printer: term.Printer{Bare: true}}
}

// Fork returns a Wording that has the names given so far, and keeps later ones to itself.
func (w *Wording) Fork() *Wording {
	fork := *w
	fork.names, fork.taken = slices.Clone(w.names), maps.Clone(w.taken)
	return &fork
}

// Term returns a term of a goal as a term of the module.
func (w *Wording) Term(t *term.Term) *term.Term {
	if inner := w.theory.Normalised(t); inner != nil {
		return w.Term(inner)
	}
	if !t.IsVar() {
		return t.Map(w.Term)
	}
	w.Name(t, logic.Base(t))
	return w.names.Lookup(t)
}

// Name calls a variable by the first of some names that is free, or else by one like the first. It keeps a name that it has.
func (w *Wording) Name(v *term.Term, names ...string) {
	if w.names.Lookup(v) == nil {
		free := slices.IndexFunc(names, func(name string) bool {
			return !w.taken[name] && (w.declared[name] == nil || w.declared[name].Sort() == v.Sort())
		})
		w.names = w.names.Bind(v, w.variable(append(slices.Clip(names), "")[max(free, 0)], v.Sort()))
	}
}

// NameAfter calls the variables of a goal as the user does, given what stood for the user's at the start.
// The rule's names win over the claim's.
func (w *Wording) NameAfter(g *kernel.Goal, names term.Subst) {
	for _, b := range slices.Backward(names) {
		if v := g.Resolve(b.Value); v.IsVar() && !logic.IsBound(v) {
			w.Name(v, b.Var.Name())
		}
	}
}

// variable returns a variable with a new name: the one it came with, or that of a declared one of its sort, or that with primes or a number.
func (w *Wording) variable(name string, sort *term.Sort) *term.Term {
	suits := func(name string) bool { return w.declared[name] == nil || w.declared[name].Sort() == sort }
	if name == "" || !suits(name) {
		name = strings.ToUpper(string([]rune(strings.TrimLeft(sort.Name, "["))[:1]))
		for _, other := range slices.Backward(slices.Sorted(maps.Keys(w.declared))) {
			if suits(other) && (!w.taken[other] || w.taken[name] || w.declared[name] == nil) {
				name = other
			}
		}
	}
	for number := 1; w.taken[name] || w.module.Named(name) != nil || !suits(name); {
		if name += "'"; strings.HasSuffix(name, "'''") || number > 1 {
			name, number = strings.TrimRight(name, "'0123456789")+strconv.Itoa(number), number+1
		}
	}
	w.taken[name] = true
	return term.Var(name, sort)
}

// pattern returns a state with a variable in place of each call, and adds the equalities to cond.
func (w *Wording) pattern(state *term.Term, cond *term.Condition) *term.Term {
	if !w.theory.IsCall(state) {
		if state.IsVar() {
			return w.Term(state)
		}
		return state.Map(func(arg *term.Term) *term.Term { return w.pattern(arg, cond) })
	}
	call := w.Term(state)
	if i := slices.IndexFunc(*cond, func(f term.Fragment) bool { return term.Equal(f.Right, call) }); i >= 0 {
		return (*cond)[i].Left
	}
	sort := state.Sort()
	for _, wider := range slices.Backward(sort.Kind.Sorts) {
		if strings.HasPrefix(sort.Name, "Nz") && sort.Leq(wider) {
			sort = wider
		}
	}
	name := w.variable("", sort)
	*cond = append(*cond, term.Fragment{Left: name, Right: call})
	return name
}

// Formula returns a formula as a sentence.
func (w *Wording) Formula(f *logic.Formula) string {
	if t := w.boolean(f); t != nil && f.Form != logic.FormExists && !f.Is(logic.FormEqual) {
		return w.printer.Term(t)
	}
	show := func(t *term.Term) string { return w.printer.Term(w.Term(t)) }
	not := bySign(f, "", "not ")
	switch f.Form {
	case logic.FormEqual:
		return show(f.Left) + bySign(f, " = ", " =/= ") + show(f.Right)
	case logic.FormSorted, logic.FormValue:
		if f.Sort.IsKind() {
			return show(f.Left) + bySign(f, " is not stuck", " is stuck")
		}
		return show(f.Left) + " is " + not + "a value of " + f.Sort.Name
	case logic.FormNormal:
		return show(f.Left) + " is " + not + "in normal form"
	case logic.FormSmaller:
		return show(f.Left) + " is " + not + "smaller than " + show(f.Right)
	case logic.FormAtMost:
		return not + show(f.Left) + " <= " + show(f.Right)
	default:
		return w.compound(f)
	}
}

func bySign[T any](f *logic.Formula, plain, negated T) T {
	if f.Negated {
		return negated
	}
	return plain
}

func (w *Wording) compound(f *logic.Formula) string {
	if len(f.Body) == 0 {
		return bySign(f, "true", "false")
	}
	disjunction := f.Negated && f.Vars == nil
	var vars, parts []string
	for _, v := range f.Vars {
		vars = append(vars, w.Term(v).Name())
	}
	for _, part := range f.Body {
		if disjunction {
			part = part.Not()
		}
		if text := w.Formula(part); part.Form == logic.FormExists {
			parts = append(parts, "("+text+")")
		} else {
			parts = append(parts, text)
		}
	}
	switch body := strings.Join(parts, " and "); {
	case disjunction:
		return strings.Join(parts, " or ")
	case vars == nil:
		return body
	case f.Negated:
		return "for no " + strings.Join(vars, ", ") + ": " + body
	default:
		return "for some " + strings.Join(vars, ", ") + ": " + body
	}
}

// Condition returns a formula as a Maude condition, or nil.
func (w *Wording) Condition(f *logic.Formula) (cond term.Condition) {
	switch {
	case f.Is(logic.FormExists):
		for _, conjunct := range f.Body {
			part := w.Condition(conjunct)
			if part == nil {
				return nil
			}
			cond = append(cond, part...)
		}
		return cond
	case f.Is(logic.FormEqual) && f.Right.Any(logic.IsBound) && !f.Left.Any(logic.IsBound) && !f.Right.Any(w.theory.IsCall):
		return term.Condition{{Form: term.Matches, Left: w.Term(f.Right), Right: w.Term(f.Left)}}
	case f.Is(logic.FormEqual) && f.Left.Any(logic.IsBound) && !f.Right.Any(logic.IsBound) && !f.Left.Any(w.theory.IsCall):
		return term.Condition{{Form: term.Matches, Left: w.Term(f.Left), Right: w.Term(f.Right)}}
	case f.Is(logic.FormSorted):
		return term.Condition{{Form: term.HasSort, Left: w.Term(f.Left), Sort: f.Sort}}
	case f.Is(logic.FormEqual) && !f.Right.Is(term.False):
		return term.Condition{{Left: w.Term(f.Left), Right: w.Term(f.Right)}}
	}
	if t := w.boolean(f); t != nil {
		return term.Condition{{Left: t, Right: w.module.Bool(true)}}
	}
	return nil
}

// boolean returns a formula as a Bool term, or nil.
func (w *Wording) boolean(f *logic.Formula) *term.Term {
	m := w.module
	if m.Special(term.Not) == nil || m.Special(term.Equality) == nil {
		return nil
	}
	signed := func(t *term.Term, negated bool) *term.Term {
		if negated {
			return term.App(m.Special(term.Not), t)
		}
		return t
	}
	switch {
	case f.Form == logic.FormEqual && (f.Right.Is(term.True) || f.Right.Is(term.False)) && (!f.Negated || w.theory.Simplifier().IsValue(f.Left)):
		return signed(w.Term(f.Left), f.Negated != f.Right.Is(term.False))
	case f.Form == logic.FormEqual:
		test := bySign(f, term.Equality, term.Unequal)
		return term.App(m.Instance(test, f.Left.Kind()), w.Term(f.Left), w.Term(f.Right))
	case f.Form == logic.FormAtMost:
		return w.comparison(f)
	case f.Form == logic.FormSorted && !f.Sort.IsKind():
		i := slices.IndexFunc(m.Symbols, func(g *term.Symbol) bool { return g.Tested == f.Sort })
		if i >= 0 {
			return signed(term.App(m.Symbols[i], w.Term(f.Left)), f.Negated)
		}
	case f.Form == logic.FormExists && f.Vars == nil && len(f.Body) > 1:
		parts := make([]*term.Term, len(f.Body))
		for i, part := range f.Body {
			if f.Negated {
				part = part.Not()
			}
			if parts[i] = w.boolean(part); parts[i] == nil {
				return nil
			}
		}
		return term.App(m.Special(bySign(f, term.And, term.Or)), parts...)
	}
	return nil
}

// comparison writes `s X <= Y` as `X < Y`, and puts a number on the right.
func (w *Wording) comparison(f *logic.Formula) *term.Term {
	simplifier := w.theory.Simplifier()
	sum := simplifier.Linear(f.Right).Plus(simplifier.Linear(f.Left).Neg())
	if f.Negated {
		sum = sum.Below()
	}
	operators := [2]term.Special{"number _<=_", "number _>=_"}
	if sum.Constant.IsInt64() && sum.Constant.Int64() == -1 {
		sum, operators = sum.Plus(logic.Constant(1)), [2]term.Special{"number _<_", "number _>_"}
	}
	above, below := sum.Parts()
	left, right := w.Term(w.theory.Spell(below)), w.Term(w.theory.Spell(above))
	if left.IsLiteral() {
		return term.App(w.module.Special(operators[1]), right, left)
	}
	return term.App(w.module.Special(operators[0]), left, right)
}
