package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reprove/checker"
	"reprove/internal/search/generate"
	rewriting "reprove/rewrite/term"
)

// An expr is a term or a formula about a state. It can be evaluated, stated in the logic, and shown.
type expr struct {
	text   string
	denial string // the text of its negation, where that needs no "not"
	cost   int
	value  func(at *node, b binding) value // 1 or 0 for a formula
	logic  func(*writer) *term

	// least takes the place of logic where the value is the least that a natural number has, or else infinite.
	least func(*writer) (vars []*term, about, rank *term)

	fields []*field        // of rows, that it speaks of
	sort   *rewriting.Sort // nil for what no rule could name, such as a count
	class  *generate.Class

	// Of a guard that gives a field a rigid value: that value, which a pattern shows in place of the field.
	picked *expr

	isTest, isNumber bool
	isRigid          bool // it does not depend on the state
	isCompound       bool // its text needs brackets as an operand
}

const infinite value = 1 << 30

func truth(b bool) value {
	if b {
		return 1
	}
	return 0
}

func (e *expr) operand() string {
	if e.isCompound {
		return "(" + e.text + ")"
	}
	return e.text
}

// over returns an expr that has yet to say what it makes of its parts.
func over(text string, cost int, parts ...*expr) *expr {
	e := &expr{text: text, cost: cost, isRigid: true}
	for _, part := range parts {
		e.cost, e.fields, e.isRigid = e.cost+part.cost, appendNew(e.fields, part.fields...), e.isRigid && part.isRigid
	}
	return e
}

func numeral(n int) *expr {
	return &expr{
		text: fmt.Sprint(n), isNumber: true, isRigid: true,
		value: func(*node, binding) value { return value(n) },
		logic: func(w *writer) *term { return w.Int(n) },
	}
}

// A relation compares two values.
type relation string

const (
	equals relation = "=="
	below  relation = "<"
)

func compare(a *expr, r relation, b *expr) *expr {
	e := over(fmt.Sprint(a.text, " ", r, " ", b.text), 0, a, b)
	e.isTest, e.isCompound = true, true
	e.denial = a.text + map[relation]string{equals: " =/= ", below: " >= "}[r] + b.text
	if r == equals {
		e.value = func(at *node, row binding) value { return truth(a.value(at, row) == b.value(at, row)) }
		e.logic = func(w *writer) *term { return w.Equal(a.logic(w), b.logic(w)) }
	} else {
		e.value = func(at *node, row binding) value { return truth(a.value(at, row) < b.value(at, row)) }
		e.logic = func(w *writer) *term { return w.Less(a.logic(w), b.logic(w)) }
	}
	return e
}

func not(a *expr) *expr {
	e := over("not "+a.operand(), 0, a)
	if a.denial != "" {
		e.text, e.isCompound = a.denial, true
	}
	e.isTest = true
	e.value = func(at *node, row binding) value { return 1 - a.value(at, row) }
	e.logic = func(w *writer) *term { return w.Not(a.logic(w)) }
	return e
}

// all is a conjunction.
func all(parts ...*expr) *expr {
	if len(parts) == 1 {
		return parts[0]
	}
	e := over(strings.Join(mapped(parts, (*expr).operand), " and "), 0, parts...)
	e.isTest, e.isCompound = true, true
	e.value = func(at *node, row binding) value {
		return truth(!slices.ContainsFunc(parts, func(part *expr) bool { return part.value(at, row) == 0 }))
	}
	e.logic = func(w *writer) *term { return w.And(mapped(parts, w.state)...) }
	return e
}

// either is a disjunction.
func either(parts ...*expr) *expr {
	if len(parts) == 1 {
		return parts[0]
	}
	e := not(all(mapped(parts, not)...))
	e.text, e.isCompound = strings.Join(mapped(parts, (*expr).operand), " or "), true
	return e
}

// total adds up numbers, and formulas as 1 or 0, and takes others away.
func total(added, taken []*expr) *expr {
	if len(added) == 1 && taken == nil && !added[0].isTest {
		return added[0]
	}
	spell := func(e *expr) string {
		if e.isTest {
			return "[" + e.text + "]"
		}
		return e.operand()
	}
	text := strings.Join(append([]string{strings.Join(mapped(added, spell), " + ")}, mapped(taken, spell)...), " - ")
	e := over(text, 0, slices.Concat(added, taken)...)
	e.isNumber, e.isCompound = true, len(added)+len(taken) > 1
	e.value = func(at *node, row binding) (sum value) {
		for _, part := range added {
			sum += part.value(at, row)
		}
		for _, part := range taken {
			sum -= part.value(at, row)
		}
		return sum
	}
	e.logic = func(w *writer) *term {
		return w.Sub(w.Add(mapped(added, w.number)...), w.Add(mapped(taken, w.number)...))
	}
	return e
}

func difference(a, b *expr) *expr { return total([]*expr{a}, []*expr{b}) }

// clamped is a number, or 0 in place of a negative one.
func clamped(a *expr) *expr {
	e := over(a.text, 0, a)
	e.isNumber, e.isCompound = true, a.isCompound
	e.value = func(at *node, row binding) value { return max(a.value(at, row), 0) }
	e.logic = func(w *writer) *term { return w.natural(a.logic(w)) }
	return e
}

// fieldOfRow is a field of the root, or of the row whose occurrences are being gone through.
func (s *schema) fieldOfRow(r *row, f *field) *expr {
	e := &expr{text: f.variable.Name(), cost: 1, sort: f.variable.Sort(), class: f.class}
	e.logic = func(w *writer) *term { return w.fields[f] }
	if r == s.root {
		e.value = func(at *node, _ binding) value { return s.bindings(at.state, r)[0][f.index] }
	} else {
		e.value, e.fields = func(_ *node, b binding) value { return b[f.index] }, []*field{f}
	}
	return e
}

// A query is the occurrences of a row that meet some guards.
type query struct {
	*schema
	row    *row
	guards []*expr
}

// each yields the occurrences in a node.
func (q query) each(at *node, yield func(binding)) {
occurrences:
	for _, b := range q.bindings(at.state, q.row) {
		for _, guard := range q.guards {
			if guard.value(at, b) == 0 {
				continue occurrences
			}
		}
		yield(b)
	}
}

// over returns an expr about the occurrences, and puts their description into a format.
func (q query) over(format string, cost int, parts ...*expr) *expr {
	e := over("", cost+q.row.cost, slices.Concat(q.guards, parts)...)
	var places, guards []string
	names := map[*field]string{}
	for _, f := range e.fields {
		names[f] = f.variable.Name()
	}
	for _, guard := range q.guards {
		if guard.picked != nil && !slices.ContainsFunc(slices.Concat(q.guards, parts), func(other *expr) bool {
			return other != guard && slices.Contains(other.fields, guard.fields[0])
		}) {
			names[guard.fields[0]] = guard.picked.text
		} else {
			guards = append(guards, guard.text)
		}
	}
	for r := q.row; r != q.root; r = r.parent {
		word := " in "
		if r.site.join == nil {
			word = " = "
		}
		places = append(places, r.spell(func(f *field) string { return names[f] })+word+r.site.name())
		names[r.site] = r.site.name()
	}
	text := strings.Join(places, " of ")
	if guards != nil {
		text += " with " + strings.Join(guards, " and ")
	}
	e.text, e.fields, e.isRigid = strings.Replace(format, "%s", text, 1), nil, false
	return e
}

func (q query) exists() *expr {
	e := q.over("some %s", 2)
	e.denial = q.over("no %s", 0).text
	if q.row.site.join == nil && q.row.constant != nil {
		e.text, e.denial = q.row.site.name()+" == "+q.row.spell(nil), q.row.site.name()+" =/= "+q.row.spell(nil)
	}
	e.isTest, e.isCompound = true, true
	e.value = func(at *node, _ binding) (found value) {
		q.each(at, func(binding) { found = 1 })
		return found
	}
	e.logic = func(w *writer) *term { return w.Exists(w.occurrence(q, nil)) }
	return e
}

func (q query) count() *expr {
	e := q.sum(numeral(1))
	e.text = q.over("count(%s)", 0).text
	return e
}

func (q query) sum(weight *expr) *expr {
	e := q.over("sum("+weight.text+" over %s)", 2, weight)
	e.isNumber = true
	e.value = func(at *node, _ binding) (sum value) {
		q.each(at, func(b binding) { sum += weight.value(at, b) })
		return sum
	}
	e.logic = func(w *writer) *term { return w.sum(q, weight) }
	return e
}

func (q query) minimum(rank *expr) *expr {
	e := q.over("least("+rank.text+" over %s)", 2, rank)
	e.isNumber = true
	e.value = func(at *node, _ binding) value {
		least := infinite
		q.each(at, func(b binding) { least = min(least, rank.value(at, b)) })
		return least
	}
	e.least = func(w *writer) ([]*term, *term, *term) {
		vars, about := w.occurrence(q, rank.fields)
		return vars, about, w.Cast(checker.LiteralType(checker.Naturals), rank.logic(w))
	}
	return e
}

var printer = rewriting.Printer{Bare: true, Limit: 400}

func (f *field) name() string { return f.variable.Name() }

// spell writes a shape, with a blank for each field that gets no name.
func (p *shape) spell(name func(*field) string) string { return printer.Term(p.pattern(name)) }

func (p *shape) pattern(name func(*field) string) *rewriting.Term {
	switch {
	case p.field != nil:
		return rewriting.Var(cmp.Or(name(p.field), "_"), p.field.variable.Sort())
	case p.constant != nil:
		return p.constant
	}
	args := mapped(p.args, func(arg *shape) *rewriting.Term { return arg.pattern(name) })
	if p.op.Assoc && len(args) == 1 {
		return args[0]
	}
	return rewriting.AsWritten(p.op, args...)
}
