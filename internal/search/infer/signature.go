package infer

import (
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A signature is the rows that a lemma speaks of. The state is the first. Two rows of one collection are different
// elements, and in a list they come in their order.
type signature struct {
	*schema
	slots   []slot
	skipped uint8 // a bit for each slot that frames leave empty
	cost    int
	exprs   []*expr

	atoms     [tiers][]*atom // each tier is made when it is first needed
	isMade    [tiers]bool
	witnesses []*witness
	cleared   map[uint64]int // by the hash of a cube, how many sampled states are known not to meet it
	features  *features
}

type slot struct {
	table  *table
	parent int
}

// An expr is a value that can be read off the rows of a signature.
type expr struct {
	sort  *term.Sort
	class *generate.Class
	join  *term.Symbol
	slots uint8 // a bit for each slot that it needs
	cost  int

	// One of these says what it is.
	column   *column // of the last of its slots
	constant value
	function *function // on args
	tally    *lookup
	flag     *term.Term // 1 if the first of args is that constant, and otherwise 0
	args     []*expr    // alone, they are lists to join
}

func (e *expr) kind() (*term.Sort, *generate.Class, bool) { return e.sort, e.class, e.join != nil }

func (e *expr) isGlobal() bool { return e.slots == 1 }

func (e *expr) at() place {
	if e.column == nil {
		return place{}
	}
	return e.column.place
}

// slot returns the last slot that an expr needs.
func (e *expr) slot() int { return lastSlot(e.slots) }

func lastSlot(slots uint8) (last int) {
	for ; slots > 1; slots >>= 1 {
		last++
	}
	return last
}

func (e *expr) isData() bool {
	return e.join == nil && (e.column == nil || e.column.isData())
}

// A frame gives a row of a snapshot to each slot of a signature.
type frame struct {
	*snapshot
	at [maxSlots]int32
}

// maxSlots bounds the rows that a lemma speaks of, with the state.
const maxSlots = 7

func (sig *signature) rowOf(f *frame, slot int) *row {
	return &f.rows[sig.slots[slot].table.id][f.at[slot]]
}

func (s *schema) newSignature(slots []slot) *signature {
	sig := &signature{schema: s, slots: slots, cleared: map[uint64]int{}}
	for i, sl := range slots {
		sig.cost += s.costOfRow(sl.table)
		for _, c := range sl.table.own() {
			if c.isArgument() {
				e := &expr{sort: c.sort, class: c.class, join: c.join, slots: 1 << i, column: c, cost: c.cost()}
				sig.exprs = append(sig.exprs, e)
			}
		}
	}
	columns := slices.Clone(sig.exprs)
	spansRows := func(args []*expr) bool {
		slots := slotsOf(args) &^ 1
		return slots&(slots-1) != 0
	}
	for _, f := range s.functions {
		if f.isTest() {
			continue
		}
		for _, args := range applications(s, f, columns, spansRows) {
			call := &expr{sort: f.sort, class: f.class, join: s.joinOf(f.sort), function: f, args: args}
			call.slots, call.cost = slotsOf(args), f.cost+costOf(args)
			sig.exprs = append(sig.exprs, call)
		}
	}
	return sig
}

// exprOf returns a column in the row of a slot, or nil if lemmas do not speak of it.
func (sig *signature) exprOf(slot int, c *column) *expr {
	at := slices.IndexFunc(sig.exprs, func(e *expr) bool { return e.column == c && e.slot() == slot })
	if at < 0 {
		return nil
	}
	return sig.exprs[at]
}

// cost is that of the calls that give a column. An observer is to a history what a field is to a state, and is free.
func (c *column) cost() (cost int) {
	if c.isIdle {
		return costOfIdleness
	}
	if c.function == nil {
		return 0
	}
	for _, input := range c.inputs {
		if input.table.kind == wholeState && input.index == 0 && input.op == nil && input.join == nil {
			return 0
		}
		cost += input.cost()
	}
	return cost + c.function.cost
}

func slotsOf(exprs []*expr) (slots uint8) {
	for _, e := range exprs {
		slots |= e.slots
	}
	return slots
}

func costOf(exprs []*expr) (cost int) {
	for _, e := range exprs {
		cost += e.cost
	}
	return cost
}

func (sig *signature) constantExpr(t *term.Term) *expr {
	return &expr{sort: t.Sort(), constant: sig.values.of(t)}
}

func (sig *signature) value(f *frame, e *expr) value {
	switch {
	case e.column != nil:
		return sig.rowOf(f, e.slot()).values[e.column.index]
	case e.constant != missing:
		return e.constant
	case e.function != nil:
		return sig.call(f.snapshot, e.function, sig.arguments(f, e.args))
	case e.tally != nil:
		if total, known := sig.total(f, e.tally); known {
			return sig.values.of(sig.module.Int(total))
		}
		return missing
	}
	first, second := sig.value(f, e.args[0]), sig.value(f, e.args[1])
	if first == missing || second == missing {
		return missing
	}
	return sig.values.of(term.App(e.join, sig.values.term(first), sig.values.term(second)))
}

func (sig *signature) arguments(f *frame, exprs []*expr) (args [maxParams]value) {
	for i, e := range exprs {
		args[i] = sig.value(f, e)
	}
	return args
}

// number returns the value of an expr as an integer.
func (sig *signature) number(f *frame, e *expr) (int64, bool) {
	switch {
	case e.tally != nil:
		return sig.total(f, e.tally)
	case e.flag != nil:
		is := sig.values.equal(sig.value(f, e.args[0]), sig.value(f, e.args[1]))
		return int64(is & yes), is != maybe
	}
	facts := &sig.values.facts[sig.value(f, e)]
	return facts.number, facts.isNumber
}

// each calls found with each frame of a snapshot that meets some literals, until that returns false.
// The literals are listed by their last slots.
func (sig *signature) each(snap *snapshot, literals *[maxSlots][]literal, found func(*frame) bool) bool {
	f := frame{snapshot: snap}
	return sig.extend(&f, 0, literals, found)
}

func (sig *signature) extend(f *frame, slot int, literals *[maxSlots][]literal, found func(*frame) bool) bool {
	if slot == len(sig.slots) {
		return found(f)
	}
	if sig.skipped&(1<<slot) != 0 {
		return sig.extend(f, slot+1, literals, found)
	}
rows:
	for i := range f.rows[sig.slots[slot].table.id] {
		if f.at[slot] = int32(i); !sig.admits(f, slot) {
			continue
		}
		for _, l := range literals[slot] {
			if truth := l.test.holds(sig, f); truth != l.truth && (truth != maybe || !f.isSuspect) {
				continue rows
			}
		}
		if !sig.extend(f, slot+1, literals, found) {
			return false
		}
	}
	return true
}

// admits reports whether the row of a slot lies within that of its parent, and is apart from those before it.
func (sig *signature) admits(f *frame, slot int) bool {
	own, r := sig.slots[slot], sig.rowOf(f, slot)
	if own.table.holder == nil {
		return true
	}
	if r.parent != f.at[own.parent] {
		return false
	}
	for i, other := range sig.slots[:slot] {
		switch {
		case sig.skipped&(1<<i) != 0 || other.parent != own.parent || other.table.holder != own.table.holder:
		case own.table.kind == places && sig.rowOf(f, i).place >= r.place, other.table == own.table && f.at[i] == f.at[slot]:
			return false
		}
	}
	return true
}
