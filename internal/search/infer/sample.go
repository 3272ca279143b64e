package infer

import (
	"context"
	"math/bits"
	"sync"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/tactic"
	"reprove/rewrite/match"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A sample is states that are known to be reachable. A guess that one of them breaks is not worth a proof.
//
// Guesses with one outline share a table of its matches, and each literal is evaluated once for
// each row. So trying a set of literals is an intersection of bit sets.
type sample struct {
	*vocabulary
	ctx      context.Context
	reducer  *reduce.Reducer
	explorer *explore.Explorer
	*explore.Sample
	limit    int           // on the states that it started with
	guesses  int           // that have been tried against it
	breaches []model.Trace // runs that broke guesses
	tables   map[uint64]*table
}

func newSample(ctx context.Context, task Task) *sample {
	v := newVocabulary(task.Prover, task.Block)
	return &sample{vocabulary: v, ctx: ctx, reducer: reduce.New(v.module), explorer: task.Explorer}
}

// aftermath is how many states join the sample with a run that breaks a guess, since they break its like.
const aftermath = 150

// grow starts again with more states, and reports whether there are any.
func (s *sample) grow(states int) bool {
	if states <= s.limit {
		return len(s.States) > 0
	}
	sample, err := s.explorer.Sample(s.ctx, states)
	if err != nil || sample == nil {
		return false
	}
	s.Sample, s.limit, s.tables = sample, states, map[uint64]*table{}
	for _, run := range s.breaches {
		err = s.Extend(s.ctx, run, aftermath)
	}
	return err == nil && len(s.States) > 0
}

// breach looks for a run that breaks a claim as an open case says, and adds it to the sample.
// For a step, witness is a state of the sample that is like the one before it.
func (s *sample) breach(claim *model.Claim, open *tactic.OpenGoal, witness int) (run model.Trace) {
	// When time is up, there is no run.
	var found *explore.Counterexample
	if open.Leaf.Init != nil && claim.Kind == model.Safety && open.After != nil {
		found, _ = s.explorer.BreakInitially(s.ctx, explore.Case{Claim: claim, State: open.After, Cond: open.Cond})
	} else if witness >= 0 && claim.Kind == model.Safety {
		if before, err := s.Trace(s.ctx, witness); err == nil {
			found, _ = s.explorer.Follow(s.ctx, claim, []model.Trace{before}, []*term.Statement{open.Rule}, 200)
		}
	}
	if found != nil {
		run = found.Trace
	}
	if run != nil && s.Extend(s.ctx, run, aftermath) == nil {
		s.breaches = append(s.breaches, run)
	}
	return run
}

// maxMatches is the most rows that one state adds to a table.
const maxMatches = 120

type table struct {
	pattern *match.Pattern
	vars    []*term.Term
	cells   []*term.Term // row by row
	origins []int32      // the state of each row
	scanned int          // states
	columns map[uint64]*column
	forms   map[int][]*term.Term // of the elements in some variables
}

// A column has a bit for each row in which a literal holds.
type column struct {
	bits    bitset
	scanned int // rows
	holds   func(row []*term.Term) bool
}

type bitset []uint64

// first returns the lowest bit that is set, or -1.
func (b bitset) first() int {
	for i, word := range b {
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 == 1 }

// and stores the intersection of a and b in into, and reports whether that is less than a.
func (into bitset) and(a, b bitset) (shrunk bool) {
	for i := range into {
		into[i] = a[i] & b[i]
		shrunk = shrunk || into[i] != a[i]
	}
	return shrunk
}

// firstLook is how many states an outline meets at first. Most outlines are ruled out by these.
const firstLook = 300

// table returns the matches of an outline with at least the first so many states.
func (s *sample) table(o *outline, states int) *table {
	t := s.tables[o.pattern.Hash()]
	if t == nil {
		t = &table{pattern: match.Compile(o.pattern), columns: map[uint64]*column{}, forms: map[int][]*term.Term{}}
		for _, slot := range o.slots {
			t.vars = append(t.vars, slot.variable)
		}
		s.tables[o.pattern.Hash()] = t
	}
	for ; t.scanned < min(states, len(s.States)); t.scanned++ {
		limit := len(t.origins) + maxMatches
		t.pattern.Each(s.States[t.scanned], nil, func(values term.Subst) bool {
			row := len(t.cells)
			t.cells, t.origins = append(t.cells, t.vars...), append(t.origins, int32(t.scanned))
			for _, b := range values {
				t.cells[row+t.place(b.Var)] = b.Value
			}
			return len(t.origins) < limit
		})
	}
	return t
}

func (t *table) place(variable *term.Term) int {
	for i, v := range t.vars {
		if v.Hash() == variable.Hash() {
			return i
		}
	}
	return -1
}

func (t *table) row(i int) []*term.Term { return t.cells[i*len(t.vars) : (i+1)*len(t.vars)] }

// all returns the set of all rows.
func (t *table) all() bitset {
	set := make(bitset, (len(t.origins)+63)/64)
	for i := range t.origins {
		set[i/64] |= 1 << (i % 64)
	}
	return set
}

// column returns the rows in which a literal holds.
func (s *sample) column(t *table, l *literal) bitset {
	c := t.columns[l.key]
	if c == nil {
		c = &column{holds: s.test(t, l.formula)}
		t.columns[l.key] = c
	}
	for ; c.scanned < len(t.origins); c.scanned++ {
		if c.scanned%64 == 0 {
			c.bits = append(c.bits, 0)
		}
		if c.holds(t.row(c.scanned)) {
			c.bits[c.scanned/64] |= 1 << (c.scanned % 64)
		}
	}
	return c.bits
}

// test returns the function that evaluates a formula in a row.
func (s *sample) test(t *table, f *logic.Formula) func(row []*term.Term) bool {
	if f.Form == logic.FormEqual && f.Left.IsVar() && (f.Right.IsVar() || f.Right.IsGround()) {
		left, right := t.place(f.Left), t.place(f.Right)
		return func(row []*term.Term) bool {
			other := f.Right
			if right >= 0 {
				other = row[right]
			}
			return term.Equal(row[left], other) != f.Negated
		}
	}
	if f = s.asCount(f); f.Form != logic.FormAtMost && (f.Form != logic.FormEqual || !s.theory.IsIntegerSort(f.Left.Sort())) {
		return s.solving(t, f)
	}
	solved := sync.OnceValue(func() func([]*term.Term) bool { return s.solving(t, f) })
	left, right := s.gauge(t, f.Left), s.gauge(t, f.Right)
	return func(row []*term.Term) bool {
		a, known := left(row)
		if b, ok := right(row); known && ok {
			return (a == b || a < b && f.Form == logic.FormAtMost) != f.Negated
		}
		return solved()(row)
	}
}

// solving is test for any formula, by the engine.
func (s *sample) solving(t *table, f *logic.Formula) func(row []*term.Term) bool {
	w, denied := s.prover.Wording(nil), f.IsClause() && f.Vars != nil
	if denied {
		f = f.Not()
	}
	cond := w.Condition(f)
	return remembered(t, f.Contains, func(values term.Subst) (holds bool) {
		for i, b := range values {
			values[i].Var = w.Term(b.Var)
		}
		err := s.reducer.Solve(s.ctx, cond, values, func(term.Subst) bool { holds = true; return false })
		// A literal that cannot be evaluated rules out no row.
		return holds != denied || err != nil || cond == nil
	})
}

// witness returns a state that fits an outline and meets the literals, or -1.
func (s *sample) witness(o *outline, literals []*literal) int {
	for states := firstLook; ; states *= 3 {
		t := s.table(o, states)
		rows := t.all()
		for _, l := range literals {
			rows.and(rows, s.column(t, l))
		}
		if row := rows.first(); row >= 0 {
			return int(t.origins[row])
		}
		if t.scanned == len(s.States) {
			return -1
		}
	}
}

// breaks reports whether a state of the sample breaks a claim.
func (s *sample) breaks(claim *model.Claim) bool {
	if claim.Kind != model.Safety {
		return false
	}
	at, _ := s.Find(s.ctx, claim) // out of time, it has found none
	return at >= 0
}
