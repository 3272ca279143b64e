package generate

import (
	"context"
	"iter"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/graph/queue"
	"reprove/rewrite/term"
)

// An unknown is a variable that needs a value.
type unknown struct {
	v      *term.Term
	domain *domain
	first  []*term.Term // values to try before the domain's

	fits    func(*term.Term) bool // where set, a quick test of a value on its own
	follows bool                  // swapping it with the unknown before changes nothing
	differs bool                  // and the two must differ
}

// A problem asks for values of its unknowns that meet a condition.
type problem struct {
	unknowns  []unknown
	cond      term.Condition
	given     term.Subst
	canonical bool // one solution is enough of those that differ in their names alone
	shapes    bool // and of those that differ in their atoms alone
	budget    int  // how many values it may try
}

// A stage binds one unknown, or what a matching fragment binds, and checks what it then can.
type stage struct {
	*unknown
	checks term.Condition
	known  []*term.Term  // the variables that have values before the checks
	query  *ground.Query // of the checks, once it is needed
}

// solve yields the solutions of p, each with its cost, cheapest first. A value costs the number of
// values before it that passed the same checks, which makes this a limited discrepancy search.
func (g *Generator) solve(ctx context.Context, p problem) iter.Seq2[term.Subst, int] {
	return func(yield func(term.Subst, int) bool) {
		s := &solver{Generator: g, ctx: ctx, problem: p, stages: plan(p)}
		s.enter(&node{stage: -1}, p.given, nil)
		for s.queue.Len() > 0 && s.budget > 0 && ctx.Err() == nil {
			n := s.queue.Pop()
			if n.stage < len(s.stages) {
				s.advance(n)
			} else if !yield(n.bound, n.cost) {
				return
			}
		}
	}
}

// plan orders the work so that each fragment is checked as soon as its variables have values.
func plan(p problem) []stage {
	var known, outer []*term.Term // outer are those that no formula binds for itself
	for _, b := range p.given {
		known = append(known, b.Var)
	}
	pending := Conjuncts(p.cond)
	for _, u := range p.unknowns {
		outer = append(outer, u.v)
	}
	outer = slices.DeleteFunc(slices.Clone(pending), term.Fragment.IsFormula).AppendVars(outer)
	lacks := func(v *term.Term) bool { return term.Index(known, v) < 0 && term.Index(outer, v) >= 0 }
	closed := func(t *term.Term) bool { return t == nil || !slices.ContainsFunc(t.AppendVars(nil), lacks) }
	isReady := func(f *term.Fragment) bool {
		if f.IsFormula() {
			return !slices.ContainsFunc(term.Condition{*f}.AppendVars(nil), lacks)
		}
		if f.Form == term.Equals && f.Right.IsVar() && closed(f.Left) {
			f.Left, f.Right = f.Right, f.Left
		}
		if f.Form == term.Equals && f.Left.IsVar() && !closed(f.Left) {
			f.Form = term.Matches
		}
		return f.Form == term.Rewrites && closed(f.Left) ||
			closed(f.Right) && (closed(f.Left) || f.Form == term.Matches)
	}
	next := func(u *unknown) stage {
		st := stage{unknown: u, known: slices.Clip(known)}
		for i := 0; i < len(pending); i++ {
			if f := pending[i]; isReady(&f) {
				st.checks = append(st.checks, f)
				if !f.IsFormula() {
					known = term.Condition{f}.AppendVars(known)
				}
				pending, i = slices.Delete(pending, i, i+1), -1
			}
		}
		return st
	}
	stages := []stage{next(nil)}
	for i := range p.unknowns {
		if u := &p.unknowns[i]; !closed(u.v) {
			known = append(known, u.v)
			stages = append(stages, next(u))
		}
	}
	return stages
}

// Conjuncts returns cond with its Bool conjunctions and equalities spelt as fragments.
func Conjuncts(cond term.Condition) (parts term.Condition) {
	for _, f := range cond {
		switch {
		case f.Form == term.Named && !f.Parts[0].Any(isMatch):
			parts = append(parts, Conjuncts(f.Parts[0])...)
		case f.IsAssertion() && f.Left.Is(term.And):
			for _, arg := range f.Left.Args() {
				parts = append(parts, Conjuncts(term.Condition{{Left: arg, Right: f.Right}})...)
			}
		case f.IsAssertion() && f.Left.Is(term.Equality):
			parts = append(parts, term.Fragment{Left: f.Left.Args()[0], Right: f.Left.Args()[1]})
		default:
			parts = append(parts, f)
		}
	}
	return parts
}

type solver struct {
	*Generator
	problem
	ctx    context.Context
	stages []stage
	queue  queue.Queue[*node]
	serial int
}

// A node is a partial solution, and how far the values for its next unknown have been tried.
type node struct {
	stage, cost, serial int
	bound               term.Subst
	names               []name
	extra               []*term.Term // values from outside the domain; negative places index these
	place               int
	shapes              []uint64 // of the values that passed
}

// Before puts the cheapest node first, and of those the newest, which is the nearest to a solution.
func (n *node) Before(other *node) bool {
	return n.cost < other.cost || n.cost == other.cost && n.serial > other.serial
}

// enter queues the stage after n's.
func (s *solver) enter(n *node, bound term.Subst, names []name) {
	next := &node{stage: n.stage + 1, cost: n.cost, bound: bound, names: names}
	if next.stage < len(s.stages) && s.stages[next.stage].unknown != nil {
		u := &s.stages[next.stage]
		next.extra = u.first
		if u.follows && u.differs {
			next.place = max(n.place+1, 0)
		} else if u.follows {
			next.place = max(n.place, 0)
		} else if u.domain.class.Arithmetic {
			next.extra = slices.Concat(u.first, s.needed(u, bound))
		}
		next.place -= len(next.extra)
	}
	s.push(next)
}

// needed returns the numbers that the checks point to, unless the simplest value passes them.
func (s *solver) needed(st *stage, bound term.Subst) []*term.Term {
	if st.checks == nil {
		return nil
	}
	thresholds := s.queryOf(st).Thresholds(s.ctx, st.v, bound)
	if simplest := st.domain.at(0); len(thresholds) > 0 && simplest != nil &&
		len(s.solutions(st, bound.Bind(st.v, simplest))) > 0 {
		return append([]*term.Term{simplest}, thresholds...)
	}
	return thresholds
}

func (s *solver) queryOf(st *stage) *ground.Query {
	if st.query == nil {
		st.query = s.NewQuery(nil, st.checks, st.known)
	}
	return st.query
}

// solutions returns the first few extensions of bound that pass the checks of a stage, and charges the budget.
func (s *solver) solutions(st *stage, bound term.Subst) (found []term.Subst) {
	const maxMatches, rewritesPerValue = 16, 100
	s.budget--
	if st.checks == nil {
		return []term.Subst{bound}
	}
	keep := func(solution term.Subst) bool {
		found = append(found, solution)
		return len(found) < maxMatches
	}
	// An evaluation that runs away gives no more solutions.
	before := s.Reducer.Rewrites()
	if st.checks.HasFormula() || s.Constants != nil {
		_, _ = s.queryOf(st).Each(s.ctx, nil, bound, keep)
	} else {
		_ = s.Reducer.Solve(s.ctx, st.checks, bound, keep)
	}
	s.budget -= (s.Reducer.Rewrites() - before) / rewritesPerValue
	return found
}

func (s *solver) push(n *node) {
	s.serial++
	n.serial = s.serial
	s.queue.Push(n)
}

// advance finds the next value of n's unknown that passes its checks.
func (s *solver) advance(n *node) {
	stage := s.stages[n.stage]
	if stage.unknown == nil || n.bound.Lookup(stage.v) != nil {
		s.branch(n, n.bound, nil)
		return
	}
	for ; s.budget > 0; n.place++ {
		var value *term.Term
		if n.place < 0 {
			before := n.extra[:len(n.extra)+n.place]
			value = n.extra[len(before)]
			if !value.Sort().Leq(stage.v.Sort()) || term.Index(before, value) >= 0 {
				continue
			}
		} else if value = stage.domain.at(n.place); value == nil {
			return
		} else if term.Index(n.extra, value) >= 0 {
			continue
		}
		if s.shapes && slices.Contains(n.shapes, shapeOf(value)) {
			continue
		}
		names, inOrder := n.names, true
		if s.canonical {
			names, inOrder = stage.domain.g.introduce(value, stage.domain.class, names)
		}
		if inOrder && (stage.fits == nil || stage.fits(value)) && s.branch(n, n.bound.Bind(stage.v, value), names) {
			n.place++
			if s.shapes {
				n.shapes = append(n.shapes, shapeOf(value))
			}
			s.push(n)
			return
		}
	}
}

// shapeOf is a hash of t that ignores its atoms, and the order of a multiset.
func shapeOf(t *term.Term) uint64 {
	if t.IsVar() || t.IsLiteral() {
		return 1
	}
	var shape uint64
	for _, arg := range t.Operands() {
		if t.Symbol().Comm {
			shape += shapeOf(arg)
		} else {
			shape = Combine(shape, shapeOf(arg))
		}
	}
	return Combine(shape, uint64(t.Symbol().Index))
}

// branch goes on with each solution of the checks of n's stage, and reports whether there was one.
func (s *solver) branch(n *node, bound term.Subst, names []name) bool {
	solutions := s.solutions(&s.stages[n.stage], bound)
	for _, solution := range solutions {
		s.enter(n, solution, names)
		n.cost++
	}
	return len(solutions) > 0
}

// A name is an atom in use in a class.
type name struct {
	class *Class
	atom  *term.Term
}

// introduce adds the names in t to used, and reports whether each new one is the next in line.
func (g *universe) introduce(t *term.Term, c *Class, used []name) ([]name, bool) {
	if !c.Arithmetic && (t.IsVar() || t.IsLiteral()) {
		has := func(atom *term.Term) bool {
			return slices.ContainsFunc(used, func(n name) bool { return n.class == c && term.Equal(n.atom, atom) })
		}
		names := g.names(t.Kind(), c)
		i := term.Index(names, t)
		if i < 0 || has(t) {
			return used, true
		}
		return append(slices.Clip(used), name{c, t}), i%g.width == 0 || has(names[i-1])
	}
	for i, arg := range t.Args() {
		var ok bool
		used, ok = g.introduce(arg, g.Flow().Argument(t.Symbol(), i), used)
		if !ok {
			return nil, false
		}
	}
	return used, true
}

func isMatch(f term.Fragment) bool { return f.Form == term.Matches }
