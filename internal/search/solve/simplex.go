package solve

import (
	"slices"

	"reprove/checker"
)

// A quantity is a number plus a multiple of some tiny positive one, which makes strict bounds into weak ones.
type quantity struct{ real, tiny number }

func (q quantity) cmp(r quantity) int {
	if c := q.real.Cmp(r.real); c != 0 {
		return c
	}
	return q.tiny.Cmp(r.tiny)
}

// plus returns q + factor * r.
func (q quantity) plus(factor number, r quantity) quantity {
	return quantity{q.real.Add(factor.Mul(r.real)), q.tiny.Add(factor.Mul(r.tiny))}
}

// A limit bounds a column from one side. Its cause is a literal, or the equality of two nodes, or else a type.
type limit struct {
	quantity
	set     bool
	literal literal
	a, b    *node
	factor  number // by which the equality a - b = 0 gives it
}

const (
	lower = 0
	upper = 1
)

type column struct {
	term    *term
	value   quantity
	limits  [2]limit
	row     int // -1 unless it is basic
	integer bool
	atoms   []int32 // the variables that bound it
}

type entry struct {
	column int
	factor number
}

// A row gives a basic column as a sum of the others, in their order.
type row struct {
	basic   int
	entries []entry
}

func (r *row) factorOf(column int) number {
	if at, found := slices.BinarySearchFunc(r.entries, column, func(e entry, c int) int { return e.column - c }); found {
		return r.entries[at].factor
	}
	return number{}
}

// simplex decides linear bounds over the rationals, by the method of Dutertre and de Moura.
type simplex struct {
	columns []column
	rows    []row
	undo    []savedLimit
	dirty   bool
}

type savedLimit struct {
	column, side int
	limit        limit
}

// A part is a limit with its multiple in a false sum.
type part struct {
	limit
	multiple number
}

func (x *simplex) newColumn(t *term, integer bool) int {
	x.columns = append(x.columns, column{term: t, row: -1, integer: integer})
	return len(x.columns) - 1
}

// define makes a new column the sum of some others.
func (x *simplex) define(basic int, sum []entry) {
	r := row{basic: basic}
	for _, e := range sum {
		c := &x.columns[e.column]
		x.columns[basic].value = x.columns[basic].value.plus(e.factor, c.value)
		if c.row < 0 {
			r.entries = addEntries(r.entries, e.factor, []entry{{e.column, checker.Int(1)}}, -1)
		} else {
			r.entries = addEntries(r.entries, e.factor, x.rows[c.row].entries, -1)
		}
	}
	x.columns[basic].row, x.rows = len(x.rows), append(x.rows, r)
}

// addEntries returns a + factor * b, without one column.
func addEntries(a []entry, factor number, b []entry, without int) []entry {
	sum := make([]entry, 0, len(a)+len(b))
	for len(a) > 0 || len(b) > 0 {
		var e entry
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].column < b[0].column:
			e, a = a[0], a[1:]
		case len(a) == 0 || b[0].column < a[0].column:
			e, b = entry{b[0].column, factor.Mul(b[0].factor)}, b[1:]
		default:
			e, a, b = entry{a[0].column, a[0].factor.Add(factor.Mul(b[0].factor))}, a[1:], b[1:]
		}
		if e.factor.Sign() != 0 && e.column != without {
			sum = append(sum, e)
		}
	}
	return sum
}

// exceeds reports whether q is beyond a limit on that side.
func exceeds(q quantity, side int, l *limit) bool {
	return l.set && q.cmp(l.quantity) == 2*side-1
}

// bound adds a limit, and returns the parts of a false sum if it clashes with the opposite one.
func (x *simplex) bound(index, side int, l limit) []part {
	c := &x.columns[index]
	l.set = true
	if old := &c.limits[side]; old.set && !exceeds(old.quantity, side, &l) {
		return nil
	}
	if opposite := c.limits[1-side]; exceeds(l.quantity, 1-side, &opposite) {
		return []part{{l, checker.Int(1)}, {opposite, checker.Int(1)}}
	}
	x.undo = append(x.undo, savedLimit{index, side, c.limits[side]})
	c.limits[side] = l
	if exceeds(c.value, side, &l) {
		x.dirty = true
		if c.row < 0 {
			x.move(index, l.quantity)
		}
	}
	return nil
}

// move gives a column that is not basic another value.
func (x *simplex) move(index int, to quantity) {
	shift := to.plus(checker.Int(-1), x.columns[index].value)
	x.columns[index].value = to
	for i := range x.rows {
		if factor := x.rows[i].factorOf(index); factor.Sign() != 0 {
			basic := &x.columns[x.rows[i].basic]
			basic.value = basic.value.plus(factor, shift)
		}
	}
}

func (x *simplex) backtrack(to int) {
	for _, saved := range slices.Backward(x.undo[to:]) {
		x.columns[saved.column].limits[saved.side] = saved.limit
	}
	x.undo = x.undo[:to]
}

// check finds values within all limits, or else returns the parts of a false sum. Bland's rule makes it end.
func (x *simplex) check(spend func(int)) []part {
	for x.dirty {
		spend(1 + len(x.rows)/8)
		r, side := x.violated()
		if r == nil {
			x.dirty = false
			break
		}
		parts := []part{{x.columns[r.basic].limits[side], checker.Int(1)}}
		entering := -1
		for _, e := range r.entries {
			// To raise the basic column, one with a positive factor must rise, which its upper limit may forbid.
			blocking := 1 - side
			if e.factor.Sign() < 0 {
				blocking = side
			}
			c := &x.columns[e.column]
			if l := c.limits[blocking]; !l.set || c.value.cmp(l.quantity) != 0 {
				entering = e.column
				break
			}
			parts = append(parts, part{c.limits[blocking], e.factor.Abs()})
		}
		if entering < 0 {
			return parts
		}
		spend(len(r.entries) + len(x.rows)/4)
		x.pivot(r, entering, parts[0].quantity)
	}
	return nil
}

func (x *simplex) violated() (found *row, side int) {
	for i := range x.rows {
		r := &x.rows[i]
		c := &x.columns[r.basic]
		for s := range 2 {
			if exceeds(c.value, s, &c.limits[s]) && (found == nil || r.basic < found.basic) {
				found, side = r, s
			}
		}
	}
	return found, side
}

// pivot brings the basic column of a row to a value by moving another, which becomes basic in its place.
func (x *simplex) pivot(r *row, entering int, target quantity) {
	leaving, inverse := r.basic, checker.Int(1).Div(r.factorOf(entering))
	gap := target.plus(checker.Int(-1), x.columns[leaving].value)
	x.move(entering, x.columns[entering].value.plus(inverse, gap))
	r.entries = addEntries([]entry{{leaving, inverse}}, inverse.Neg(), r.entries, entering)
	r.basic, x.columns[entering].row, x.columns[leaving].row = entering, x.columns[leaving].row, -1
	for i := range x.rows {
		if factor := x.rows[i].factorOf(entering); factor.Sign() != 0 {
			x.rows[i].entries = addEntries(x.rows[i].entries, factor, r.entries, entering)
		}
	}
}

// tiny returns a positive number that can stand for the tiny one in all values and limits.
func (x *simplex) tiny() number {
	tiny := checker.Int(1)
	for i := range x.columns {
		c := &x.columns[i]
		for _, l := range c.limits {
			gap := c.value.plus(checker.Int(-1), l.quantity)
			if l.set && gap.real.Sign()*gap.tiny.Sign() < 0 {
				if most := gap.real.Div(gap.tiny).Abs().Div(checker.Int(2)); most.Cmp(tiny) < 0 {
					tiny = most
				}
			}
		}
	}
	return tiny
}

// canShift reports whether a column that is not basic can move by an integer, with all columns within their limits.
func (x *simplex) canShift(index int, by number) bool {
	allows := func(c *column, shift number) bool {
		moved := quantity{c.value.real.Add(shift), c.value.tiny}
		return !exceeds(moved, lower, &c.limits[lower]) && !exceeds(moved, upper, &c.limits[upper]) && (!c.integer || shift.IsInt())
	}
	for i := range x.rows {
		if factor := x.rows[i].factorOf(index); factor.Sign() != 0 && !allows(&x.columns[x.rows[i].basic], factor.Mul(by)) {
			return false
		}
	}
	return allows(&x.columns[index], by)
}
