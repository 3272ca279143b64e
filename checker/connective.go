package checker

import "slices"

// formula returns a formula that holds where t is true.
func (tb *Table) formula(t *Term) *Term {
	if t.IsOnly(Booleans) {
		return t
	}
	return tb.Equal(t, tb.True)
}

// Not negates a formula.
func (tb *Table) Not(t *Term) *Term {
	t = tb.formula(t)
	switch t.head.Form {
	case Not:
		return t.args[0]
	case Literal:
		return tb.Bool(t == tb.False)
	}
	return tb.intern(Head{Form: Not}, t)
}

// Atom returns a formula without its negation, and whether it had none.
func (t *Term) Atom() (atom *Term, positive bool) {
	if t.head.Form == Not {
		return t.args[0], false
	}
	return t, true
}

// Conjuncts returns the formulas whose conjunction t is.
func (t *Term) Conjuncts() []*Term {
	switch {
	case t.head.Form == And:
		return t.args
	case t == t.table.True:
		return nil
	}
	return []*Term{t}
}

// And returns a flat conjunction, in the given order and without repeats.
func (tb *Table) And(formulas ...*Term) *Term {
	var conjuncts []*Term
	for _, f := range formulas {
		f = tb.formula(f)
		tb.spend(1 + len(f.args))
		if f == tb.False {
			return f
		}
		conjuncts = append(conjuncts, f.Conjuncts()...)
	}
	tb.clearMarks()
	conjuncts = slices.DeleteFunc(conjuncts, func(c *Term) bool {
		repeated := tb.marked(c)
		tb.mark(c)
		return repeated
	})
	switch {
	case slices.ContainsFunc(conjuncts, tb.refuted):
		return tb.False
	case len(conjuncts) == 0:
		return tb.True
	case len(conjuncts) == 1:
		return conjuncts[0]
	}
	return tb.intern(Head{Form: And}, conjuncts...)
}

// Or returns a disjunction, which is kept as a negated conjunction.
func (tb *Table) Or(formulas ...*Term) *Term { return tb.Not(tb.And(mapped(formulas, tb.Not)...)) }

// Implies returns an implication.
func (tb *Table) Implies(premise, conclusion *Term) *Term {
	return tb.Not(tb.And(premise, tb.Not(conclusion)))
}

// If chooses between two terms.
func (tb *Table) If(cond, yes, no *Term) *Term {
	cond, positive := tb.formula(cond).Atom()
	if !positive {
		yes, no = no, yes
	}
	if yes.head.Form == If && yes.args[0] == cond {
		yes = yes.args[1]
	}
	if no.head.Form == If && no.args[0] == cond {
		no = no.args[2]
	}
	switch {
	case cond == tb.True || yes == no:
		return yes
	case cond == tb.False:
		return no
	case !yes.IsOnly(Booleans) || !no.IsOnly(Booleans):
		return tb.intern(Head{Form: If}, cond, yes, no)
	case yes == tb.True:
		return tb.Or(cond, no)
	case no == tb.True:
		return tb.Implies(cond, yes)
	}
	return tb.Or(tb.And(cond, yes), tb.And(tb.Not(cond), no))
}

// equivalent is Equal for two different formulas.
func (tb *Table) equivalent(a, b *Term) *Term {
	if b.head.Form == Literal {
		a, b = b, a
	}
	switch a {
	case tb.True:
		return b
	case tb.False:
		return tb.Not(b)
	}
	return tb.intern(Head{Form: Equal}, a, b)
}

// The marks are a set of formulas that are taken to hold. Making a term may clear them.

func (tb *Table) clearMarks() {
	tb.epoch++
	if len(tb.marks) < 2*int(tb.count) {
		tb.marks = make([]int64, 4*int(tb.count))
	}
}

func markOf(t *Term) int32 {
	if t.head.Form == Not {
		return 2*t.args[0].id + 1
	}
	return 2 * t.id
}

func (tb *Table) mark(t *Term)         { tb.marks[markOf(t)] = tb.epoch }
func (tb *Table) markNegation(t *Term) { tb.marks[markOf(t)^1] = tb.epoch }
func (tb *Table) marked(t *Term) bool  { return tb.marks[markOf(t)] == tb.epoch }
func (tb *Table) refuted(t *Term) bool { return tb.marks[markOf(t)^1] == tb.epoch }
