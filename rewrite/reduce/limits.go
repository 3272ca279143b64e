package reduce

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// Limits bound each call of a Reducer or of its Steppers.
type Limits struct {
	Rewrites int // applications of statements and built-ins
	Depth    int // nested calls
	Memory   int // bytes, for the whole process
	Size     int // if positive, the words in one large number or collection; a slow built-in is then refused too
}

// DefaultLimits returns limits that a terminating computation seldom meets.
// Memory leaves as much again for garbage, within the memory limit of the Go runtime.
func DefaultLimits() Limits {
	return Limits{Rewrites: 1_000_000_000, Depth: 3_000_000, Memory: int(min(4<<30, debug.SetMemoryLimit(-1)/2))}
}

// A LimitError says that a computation was stopped at a limit.
type LimitError struct {
	Unit   string // what was counted: "rewrites", "nested calls", "MB of memory", "states" and so on
	Limit  int
	AtWork []*term.Statement // the statements in use just before, most used first
}

// MemoryUnit is the Unit of Limits.Memory.
const MemoryUnit = "MB of memory"

func (e *LimitError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a diagnostic, placed at the statement that was used most.
func (e *LimitError) Unwrap() error {
	err := &diag.Error{Msg: fmt.Sprintf("stopped at the limit of %d %s", e.Limit, e.Unit)}
	var names []string
	for _, s := range e.AtWork {
		if err.Pos.Line == 0 && !s.Predefined {
			err.Pos = s.Pos
		}
		names = append(names, describe(s))
	}
	if len(names) > 0 {
		err.Msg += "; at work: " + strings.Join(names, ", ")
	}
	return err
}

func describe(s *term.Statement) string {
	name := fmt.Sprintf("%.60s", s.Left.String())
	if s.Label != "" {
		name = "[" + s.Label + "]"
	}
	if s.Predefined {
		return name + " in " + s.Origin
	}
	return fmt.Sprintf("%s at line %d", name, s.Pos.Line)
}

// MostUsed returns the few statements that occur most often in a sample, for LimitError.AtWork.
func MostUsed(sample []*term.Statement) []*term.Statement {
	uses := map[*term.Statement]int{}
	var distinct []*term.Statement
	for _, s := range sample {
		if uses[s]++; s != nil && uses[s] == 1 {
			distinct = append(distinct, s)
		}
	}
	slices.SortStableFunc(distinct, func(s, t *term.Statement) int { return uses[t] - uses[s] })
	return distinct[:min(len(distinct), 5)]
}

// A meter counts the work of a Reducer. It looks at the limits, and at which statements are in use,
// only in short bursts of samples between quiet spells.
type meter struct {
	ctx      context.Context // of the call in progress
	rewrites int
	budget   int // the value of rewrites that the call must not pass
	quiet    int // what is left of the spell
	samples  int
	recent   [64]*term.Statement
	bulk     int // words in large values since memory was last checked
}

const quietSpell, burstsPerWeighing = 1000, 32

// Rewrites returns how many statements and built-ins r has applied so far.
func (r *Reducer) Rewrites() int { return r.rewrites }

// An abort is the panic that unwinds a computation to its guard.
type abort struct{ err error }

// guard runs work under ctx and the limits.
func (r *Reducer) guard(ctx context.Context, work func()) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	outer, budget, top, nesting := r.ctx, r.budget, r.top, r.nesting
	defer func() {
		r.ctx, r.budget, r.top, r.nesting = outer, budget, top, nesting
		if top == &r.base && r.lastKept != nil {
			r.lastKept.next = nil
		}
		if cause := recover(); cause != nil {
			stopped, ok := cause.(abort)
			if !ok {
				panic(cause)
			}
			err = stopped.err
		}
	}()
	if top == &r.base && r.Limits.Depth < keptFrames {
		top.next = nil // depth is checked as frames are added
	}
	r.ctx, r.budget = ctx, r.rewrites+min(r.Limits.Rewrites, 1<<62)
	r.rest(r.quiet)
	work()
	return nil
}

// count records that a statement has been applied.
func (r *Reducer) count(s *term.Statement) {
	r.rewrites++
	r.note(s)
}

// note records that a statement, which may be nil, is at work.
func (r *Reducer) note(s *term.Statement) {
	if r.quiet--; r.quiet < 0 {
		r.sample(s)
	}
}

func (r *Reducer) sample(s *term.Statement) {
	if s != nil {
		r.recent[r.samples%len(r.recent)] = s
	}
	if r.rewrites > r.budget {
		r.exceed("rewrites", r.Limits.Rewrites)
	}
	if r.samples++; r.samples%len(r.recent) != 0 {
		return
	}
	r.checkContext()
	if r.samples%(burstsPerWeighing*len(r.recent)) == 0 {
		r.sweepTo(trimmed)
		r.checkMemory()
	}
	if r.samples%(burstsPerLook*len(r.recent)) == 0 {
		r.lookForHelp()
	}
	r.rest(quietSpell)
}

// rest puts off the next burst of samples, but not so long that the budget could run out unseen.
func (r *Reducer) rest(spell int) { r.quiet = min(spell, r.budget-r.rewrites-len(r.recent)) }

func (r *Reducer) checkContext() {
	if err := r.ctx.Err(); err != nil {
		panic(abort{err})
	}
}

// weigh checks the limits at once after a step that has made a value of many words, since a few
// doublings can use up all memory between two polls.
func (r *Reducer) weigh(words int) {
	if words > 1<<12 {
		if size := r.Limits.Size; size > 0 && words > size {
			r.exceed("words in one value", size)
		}
		if words > min(r.Limits.Memory/64, math.MaxInt32) {
			r.exceed(MemoryUnit, r.Limits.Memory>>20) // it may yet be spelt out, and then doubled
		}
		if r.bulk += words; r.bulk > 1<<22 {
			r.bulk = 0
			r.sweepTo(trimmed)
			r.checkMemory()
		}
		r.checkContext()
	}
}

func (r *Reducer) checkMemory() {
	if live, all := memoryInUse(); max(live, all/3*2) > r.Limits.Memory {
		r.top.next = nil // the spare frames
		runtime.GC()     // the figure for live memory may be old
		if live, _ = memoryInUse(); live > r.Limits.Memory {
			r.exceed(MemoryUnit, r.Limits.Memory>>20)
		}
	}
}

// memoryInUse returns the bytes that the last collection kept, and those now taken, garbage included.
func memoryInUse() (live, all int) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"},
	}
	metrics.Read(samples)
	stacks := samples[0].Value.Uint64()
	return int(stacks + samples[1].Value.Uint64()), int(stacks + samples[2].Value.Uint64())
}

func (r *Reducer) exceed(unit string, limit int) {
	panic(abort{&LimitError{Unit: unit, Limit: limit, AtWork: MostUsed(r.recent[:])}})
}
