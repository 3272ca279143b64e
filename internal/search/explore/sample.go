package explore

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A Sample is some reachable states, against which to test guesses. It is for one goroutine.
type Sample struct {
	States []*term.Term

	explorer *Explorer
	origins  []origin
	walker   *walker // made by Find
	fired    []*term.Statement
	seen     generate.TermSet // nil until it is extended
}

// An origin says where a state of a sample was found.
type origin struct {
	search *search
	node   int32
	start  term.Subst
	fixed  term.Subst
}

// A stream is the states that an Explorer has sampled so far. They come in rounds, from all its instances.
type stream struct {
	turn      lock
	portfolio *portfolio
	pending   map[*member]*batch
	all       batch
	firedBy   []int // for each rule in all.fired, how many states there were before its round
	seen      generate.TermSet
	over      bool
}

type batch struct {
	states  []*term.Term
	origins []origin
	fired   []*term.Statement
}

// workPerState bounds the work for a sample, where new states have become rare.
const workPerState = 40

// Sample returns the first states of a fixed sequence, as far as it goes. Early on it goes deep, by the rules that
// seldom fire. It varies the number of processes and the data, and leaves out most states that only rename others.
func (e *Explorer) Sample(ctx context.Context, limit int) (*Sample, error) {
	s, st := &Sample{explorer: e}, e.ownStream(ctx)
	if st == nil {
		return s, ctx.Err()
	}
	st.turn.do(ctx, func() {
		for len(st.all.states) < limit && !st.over && ctx.Err() == nil {
			st.grow(ctx)
		}
		n := min(limit, len(st.all.states))
		rules, _ := slices.BinarySearch(st.firedBy, limit)
		s.States, s.origins, s.fired = st.all.states[:n:n], st.all.origins[:n:n], st.all.fired[:rules:rules]
	})
	return s, ctx.Err()
}

func (e *Explorer) ownStream(ctx context.Context) (st *stream) {
	spaces := e.spaces(ctx)
	e.turn.do(ctx, func() {
		if e.stream == nil && len(spaces) > 0 {
			e.stream = newStream(spaces[0])
		}
		st = e.stream
	})
	return st
}

func newStream(sp *space) *stream {
	st := &stream{turn: newLock(), pending: map[*member]*batch{}}
	st.portfolio = newPortfolio([]*space{sp}, func(ctx context.Context, m *member) *search {
		return collect(sp.newWalker(ctx, m.instance, sp.Rules), st.pending[m])
	})
	for _, m := range st.portfolio.members {
		st.pending[m] = &batch{}
	}
	return st
}

// collect returns a search that adds all that it finds to a batch.
func collect(w *walker, b *batch) *search {
	s := newSearch(w, w.Rules, nil)
	s.visit = func(id int32, state *term.Term) bool {
		start := s.starts[s.nodes[id].start][0].Subst
		b.states, b.origins = append(b.states, state), append(b.origins, origin{s, id, start, s.Fixed(start)})
		return true
	}
	s.fired = func(rule *term.Statement) {
		if !slices.Contains(b.fired, rule) {
			b.fired = append(b.fired, rule)
		}
	}
	return s
}

func (st *stream) grow(ctx context.Context) {
	before := len(st.all.states)
	more := st.portfolio.round(ctx, nil)
	for _, m := range st.portfolio.members {
		b := st.pending[m]
		for i, state := range b.states {
			if st.seen.AddWith(state, b.origins[i].fixed) {
				st.all.states, st.all.origins = append(st.all.states, state), append(st.all.origins, b.origins[i])
			}
		}
		for _, rule := range b.fired {
			if !slices.Contains(st.all.fired, rule) {
				st.all.fired, st.firedBy = append(st.all.fired, rule), append(st.firedBy, before)
			}
		}
		b.states, b.origins = b.states[:0], b.origins[:0]
	}
	st.over = !more || st.portfolio.work > int(Short)+workPerState*len(st.all.states)
}

// Fixed returns the values that the fixed constants of the inits have in state number i.
func (s *Sample) Fixed(i int) term.Subst { return s.origins[i].fixed }

// Start returns the values of all variables in the init that state number i comes from.
func (s *Sample) Start(i int) term.Subst { return s.origins[i].start }

// Trace returns a run to state number i.
func (s *Sample) Trace(ctx context.Context, i int) (trace model.Trace, err error) {
	if st := s.explorer.ownStream(ctx); st != nil {
		st.turn.do(ctx, func() { trace = s.origins[i].search.trace(ctx, s.origins[i].node) })
	}
	return trace, ctx.Err()
}

// Extend adds the last state of a run to the sample, and about limit in all that follow from it.
func (s *Sample) Extend(ctx context.Context, run model.Trace, limit int) error {
	spaces := s.explorer.spaces(ctx)
	if len(spaces) == 0 {
		return ctx.Err()
	}
	w, b := spaces[0].newWalker(ctx, instance{size: 3}, s.explorer.Rules), &batch{}
	search := collect(w, b)
	more := search.start(ctx, run)
	for more && len(b.states) < limit && search.work < workPerState*limit {
		more = search.run(ctx, search.work+1)
	}
	for i := len(s.seen); i < len(s.States); i++ {
		s.seen.AddWith(s.States[i], s.Fixed(i))
	}
	for i, state := range b.states {
		if s.seen.AddWith(state, b.origins[i].fixed) {
			s.States, s.origins = append(s.States, state), append(s.origins, b.origins[i])
		}
	}
	return ctx.Err()
}

// Find returns the number of the first state that breaks a Safety claim or matches another, or -1.
// For the Histories of a sort, see AboutStates.
func (s *Sample) Find(ctx context.Context, c *model.Claim) (int, error) {
	spaces := s.explorer.spaces(ctx)
	if len(spaces) == 0 {
		return -1, ctx.Err()
	}
	if s.walker == nil {
		s.walker = spaces[0].newWalker(ctx, instance{size: 3}, nil)
	}
	for i := 0; i < len(s.States) && ctx.Err() == nil; i++ {
		s.walker.enter(ctx, s.States[i])
		// An evaluation that runs away shows nothing.
		if shown, _ := s.walker.Shows(ctx, c, s.States[i], s.Fixed(i)); shown {
			return i, nil
		}
	}
	return -1, ctx.Err()
}
