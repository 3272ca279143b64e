package ground

import (
	"cmp"
	"context"
	"slices"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A Query asks for the matches of a pattern, and values of further variables, that meet a formula.
type Query struct {
	// Further are the variables that no match binds, fixed constants among them.
	Further []*term.Term

	world   *World
	pattern *term.Term
	matches *reduce.Query // of the pattern, with the first fragments of the condition
	goal    *goal

	undecidable bool // evaluation would not be evidence
}

// NewQuery compiles a query. The pattern may be nil. The variables of extra that nothing binds get values too,
// and those of known come before any :=, although no answer needs to be given them.
func (w *World) NewQuery(pattern *term.Term, cond term.Condition, known []*term.Term, extra ...*term.Term) *Query {
	q := &Query{world: w, pattern: pattern}
	cond = cond.Map(w.Lift)
	var matched []*term.Term
	if pattern != nil {
		matched = pattern.AppendVars(nil)
	}
	named := func(terms []*term.Term) term.Condition { return term.Condition{{Form: term.Named, Terms: terms}} }
	whole := slices.Concat(named(known), cond, named(extra).Map(w.Lift))
	q.Further = w.withConstants(whole.Free(matched))
	if pattern != nil {
		n := 0
		for n < len(cond) && !cond[n].IsFormula() && !w.helpersUseConstants && !mentionsAny(cond[n], q.Further) {
			n++
		}
		q.matches = w.Reducer.NewQuery(pattern, cond[:n])
		matched, cond = cond[:n].AppendVars(matched), cond[n:]
	}
	q.goal = w.compile(cond, q.Further, matched)
	return q
}

func mentionsAny(f term.Fragment, vars []*term.Term) bool {
	return slices.ContainsFunc(term.Condition{f}.AppendVars(nil), func(v *term.Term) bool {
		return term.Index(vars, v) >= 0
	})
}

// Each yields solutions in a state that agree with given, until yield returns false. A query with no pattern
// takes no state. If yield has not stopped it, complete says that there are no others.
func (q *Query) Each(
	ctx context.Context, state *term.Term, given term.Subst, yield func(term.Subst) bool,
) (complete bool, err error) {
	return q.each(ctx, state, given, false, yield)
}

// List is Each for those to whom only a complete answer is of use. It stops where it would have to guess.
func (q *Query) List(
	ctx context.Context, state *term.Term, given term.Subst, yield func(term.Subst) bool,
) (complete bool, err error) {
	return q.each(ctx, state, given, true, yield)
}

func (q *Query) each(
	ctx context.Context, state *term.Term, given term.Subst, exhaustive bool, yield func(term.Subst) bool,
) (bool, error) {
	if q.undecidable {
		return false, nil
	}
	e := &evaluation{World: q.world, ctx: ctx, listed: maxListed, guessed: maxGuessed, exhaustive: exhaustive,
		witnessed: q.goal.vars}
	if q.pattern == nil {
		e.solve(*q.goal, given, true, yield)
		return !e.missed && e.err == nil, e.err
	}
	err := q.matches.Each(ctx, state, func(s term.Subst) bool {
		for _, b := range given {
			if value := s.Lookup(b.Var); value == nil {
				s = s.Bind(b.Var, b.Value)
			} else if !term.Equal(value, b.Value) {
				return true
			}
		}
		return e.solve(*q.goal, s, true, yield)
	})
	err = cmp.Or(e.err, err)
	return !e.missed && err == nil, err
}

// Truth says whether the query has a solution. With True come the values of its further and quantified variables.
func (q *Query) Truth(
	ctx context.Context, state *term.Term, given term.Subst,
) (truth Truth, witness term.Subst, err error) {
	complete, err := q.Each(ctx, state, given, func(s term.Subst) bool {
		truth, witness = True, Only(s, q.goal.vars)
		return false
	})
	switch {
	case err != nil:
		return Unknown, nil, err
	case truth != True && complete:
		return False, nil, nil
	}
	return truth, witness, nil
}

// Quantified returns the variables whose values a witness holds.
func (q *Query) Quantified() []*term.Term { return q.goal.vars }

// Choices returns values for v that include all with which the query can be met, given those in bound.
// It returns nil where they are not seen to be few.
func (q *Query) Choices(ctx context.Context, v *term.Term, bound term.Subst) ([]*term.Term, error) {
	e := &evaluation{World: q.world, ctx: ctx}
	_, values := e.fewest([]*term.Term{v}, q.goal.literals, bound)
	return values, e.err
}

// Thresholds returns the numbers at and beside which a comparison in the query changes its answer as v grows.
func (q *Query) Thresholds(ctx context.Context, v *term.Term, bound term.Subst) []*term.Term {
	return (&evaluation{World: q.world, ctx: ctx}).thresholds(v, q.goal.literals, bound)
}

// Constrains reports whether the values in a substitution can make a difference to the Choices or Thresholds of v.
func (q *Query) Constrains(v *term.Term) bool {
	compares := func(c comparison) bool {
		vars := c.right.AppendVars(c.left.AppendVars(nil))
		return len(vars) > 1 && term.Index(vars, v) >= 0
	}
	return slices.ContainsFunc(q.goal.literals, func(l *literal) bool {
		return l.lists(v) || slices.ContainsFunc(l.comparisons, compares)
	})
}
