package reduce

import (
	"context"
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A Query is a pattern and a condition, compiled for one Reducer.
type Query struct {
	r *Reducer
	question
	size      match.Size
	run       match.Step
	bindings  func(term.Subst, *match.Frame) term.Subst
	extension *match.Extension
}

type question struct {
	pattern *term.Term // or nil
	cond    term.Condition
	given   []*term.Term // the variables with values, which go in the slots from 1 on
	head    *term.Symbol // of the subject, when matching with extension
	subject progress
}

// Solve yields each extension of s under which cond holds, until yield returns false.
// A variable that is not bound by the time its fragment is evaluated is a constant.
func (r *Reducer) Solve(ctx context.Context, cond term.Condition, s term.Subst, yield func(term.Subst) bool) error {
	given := make([]*term.Term, len(s))
	for i, binding := range s {
		given[i] = binding.Var
	}
	return r.guard(ctx, func() {
		r.query(question{cond: cond, given: given}).each(nil, s, func(s term.Subst, _ *match.Frame) bool { return yield(s) })
	})
}

// Match yields each substitution under which pattern equals subject and cond holds, until yield
// returns false. The subject is not reduced, but memberships count.
func (r *Reducer) Match(ctx context.Context, pattern *term.Term, cond term.Condition, subject *term.Term, yield func(term.Subst) bool) error {
	return r.guard(ctx, func() {
		q := r.query(question{pattern: pattern, cond: cond, subject: unreduced})
		q.each(r.refineAll(subject), nil, func(s term.Subst, _ *match.Frame) bool { return yield(s) })
	})
}

// XMatch is Match with extension. The portion that has matched is nil where it is the whole subject.
func (r *Reducer) XMatch(ctx context.Context, pattern *term.Term, cond term.Condition, subject *term.Term, yield func(s term.Subst, portion *term.Term) bool) error {
	return r.guard(ctx, func() {
		q := r.query(question{pattern: pattern, cond: cond, head: subject.Symbol(), subject: unreduced})
		q.each(r.refineAll(subject), nil, func(s term.Subst, fr *match.Frame) bool {
			if q.extension == nil || q.extension.Whole(fr) {
				return yield(s, nil)
			}
			return yield(s, s.Apply(pattern))
		})
	})
}

// NewQuery compiles a pattern and a condition, to be matched against many normal forms.
func (r *Reducer) NewQuery(pattern *term.Term, cond term.Condition) *Query {
	return r.compileQuery(question{pattern: pattern, cond: cond})
}

// Each is Reducer.Match, for a subject in normal form.
func (q *Query) Each(ctx context.Context, subject *term.Term, yield func(term.Subst) bool) error {
	return q.r.guard(ctx, func() {
		q.each(subject, nil, func(s term.Subst, _ *match.Frame) bool { return yield(s) })
	})
}

func (q *Query) each(subject *term.Term, given term.Subst, yield func(term.Subst, *match.Frame) bool) {
	if subject != nil && subject.Kind() != q.pattern.Kind() {
		return
	}
	fr := q.r.push()
	fr.Fit(q.size)
	fr.Terms[0] = subject
	for i, binding := range given {
		fr.Terms[1+i] = q.r.refineAll(binding.Value)
	}
	fr.Accept = func(fr *match.Frame) bool { return !yield(q.bindings(slices.Clip(given), fr), fr) }
	q.run(fr)
	q.r.pop()
}

const keptQueries = 1 << 10

// query compiles a question, unless it has been asked lately.
func (r *Reducer) query(asked question) *Query {
	var key uint64
	if asked.pattern != nil {
		key = asked.pattern.Hash()
	}
	for _, fragment := range asked.cond {
		key = 31*key + fragment.Left.Hash()
	}
	for _, v := range asked.given {
		key = 31*key + v.Hash()
	}
	if q := r.queries[key]; q != nil && q.pattern == asked.pattern && q.head == asked.head &&
		slices.EqualFunc(q.cond, asked.cond, sameFragment) && slices.EqualFunc(q.given, asked.given, term.Equal) {
		return q
	}
	if r.queries == nil || len(r.queries) == keptQueries {
		r.queries = map[uint64]*Query{}
	}
	asked.cond = slices.Clone(asked.cond)
	r.queries[key] = r.compileQuery(asked)
	return r.queries[key]
}

func (r *Reducer) compileQuery(asked question) *Query {
	q, c := &Query{r: r, question: asked}, match.NewCompiler(r.lowerSorts())
	b, subject := r.newBuilder(c, nil), c.NewSlot()
	for _, v := range asked.given {
		c.Give(v)
		b.assess(v, unreduced)
	}
	if asked.pattern != nil {
		b.assess(asked.pattern, asked.subject)
		q.extension = c.MatchPortion(asked.pattern, asked.head, subject)
	}
	b.condition(asked.cond)
	q.bindings = c.Bindings()
	q.run, q.size = c.Finish(match.Yield), c.Size()
	return q
}

func sameFragment(a, b term.Fragment) bool {
	return a.Form == b.Form && a.Left == b.Left && a.Right == b.Right && a.Sort == b.Sort
}
