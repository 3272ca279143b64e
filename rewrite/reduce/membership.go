package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// memberships are those that may apply to the terms of one operator, lowest sorts first.
type memberships struct {
	statements []*term.Statement
	net        *match.Net // once compiled

	// Matching builds the same parts of a collection again and again, and the memberships of each
	// part ask about its parts. These are the latest answers, by hash.
	settled [256]*term.Term
}

// membershipsOn returns the module's memberships that may apply to terms that f heads.
func (r *Reducer) membershipsOn(f *term.Symbol) (found []*term.Statement) {
	anySort := func(g *term.Symbol) []*term.Sort { return g.Range.Sorts }
	for _, s := range r.module.Memberships {
		if !s.Nonexec && match.MayHead(s.Left, f, anySort) {
			found = append(found, s)
		}
	}
	return found
}

func (r *Reducer) membershipsOf(f *term.Symbol) *memberships {
	statements := r.membershipsOn(f)
	if statements == nil {
		return nil
	}
	slices.SortStableFunc(statements, func(s, t *term.Statement) int { return t.Sort.Index - s.Sort.Index })
	return &memberships{statements: statements}
}

func (r *Reducer) lowerSorts() match.Memberships {
	if len(r.module.Memberships) == 0 {
		return nil
	}
	return func(f *term.Symbol) (sorts []*term.Sort) {
		for _, s := range r.membershipsOn(f) {
			sorts = append(sorts, s.Sort)
		}
		return sorts
	}
}

// refine gives t its least sort, where its operands have theirs.
func (r *Reducer) refine(t *term.Term) *term.Term {
	if t.IsVar() {
		return t
	}
	return r.lower(r.operator(t.Symbol()), t)
}

// refineAll gives t and its subterms their least sorts, and applies no equation.
func (r *Reducer) refineAll(t *term.Term) *term.Term {
	if len(r.module.Memberships) == 0 || r.normal.IsOn(t) {
		return t
	}
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.refineAll(t) })
	}
	r.push()
	refined := r.refine(t.MapOperands(r.refineAll))
	r.pop()
	return refined
}

// lower is refine for a term that op heads.
func (r *Reducer) lower(op *operator, t *term.Term) *term.Term {
	if op.memberships == nil {
		return t
	}
	return r.applyMemberships(op, t)
}

func (r *Reducer) applyMemberships(op *operator, t *term.Term) *term.Term {
	m := op.memberships
	settled := &m.settled[t.Hash()%uint64(len(m.settled))]
	if known := *settled; known != nil && known.Sort().Leq(t.Sort()) && slices.Equal(known.Operands(), t.Operands()) && term.Equal(known, t) {
		return known
	}
	if m.net == nil {
		r.compileMemberships(op)
	}
	if r.stackIsFull() {
		return onFreshStack(r, func() *term.Term { return r.applyMemberships(op, t) })
	}
	fr, lowered := r.push(), t
	fr.FitSlots(1)
	for s := r.firstMembership(m, lowered, fr); s != nil; s = r.firstMembership(m, lowered, fr) {
		r.count(s)
		lowered = lowered.WithSort(s.Sort)
	}
	r.pop()
	*settled = lowered
	return lowered
}

// firstMembership returns a membership that gives t a lower sort than it has, or nil.
func (r *Reducer) firstMembership(m *memberships, t *term.Term, fr *match.Frame) *term.Statement {
	fr.Terms[0] = t
	for _, candidate := range m.net.Candidates(fr) {
		if s := m.statements[candidate.Index]; s.Sort != t.Sort() && s.Sort.Leq(t.Sort()) && candidate.Match(fr) {
			return s
		}
	}
	return nil
}

func (r *Reducer) compileMemberships(op *operator) {
	m := op.memberships
	m.net = match.NewNet(op.symbol, match.Whole, lefts(m.statements), r.lowerSorts(), func(i int, c *match.Compiler, _ *match.Extension) match.Step {
		s := m.statements[i]
		b := r.newBuilder(c, s)
		b.ofModule = true
		b.assess(s.Left, normal)
		c.Indifferent = func(v *term.Term) bool { return isLocal(v, s.Left, s.Cond) }
		c.Solve()
		b.condition(s.Cond)
		return nil
	})
}

func lefts(statements []*term.Statement) []*term.Term {
	patterns := make([]*term.Term, len(statements))
	for i, s := range statements {
		patterns[i] = s.Left
	}
	return patterns
}
