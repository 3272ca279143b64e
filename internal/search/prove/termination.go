package prove

import (
	"maps"
	"slices"

	"reprove/checker"
	"reprove/internal/graph/scc"
	"reprove/internal/search/simplify"
	"reprove/internal/search/solve"
)

// maxCombinations bounds the measures that are tried for functions which call each other.
const maxCombinations = 64

// showTermination looks for a lexicographic measure that falls in each recursive call. It tries all terms first, then
// only values, and then all terms with the solver, since a call within a call is not yet known to give a value.
// If it finds none, termination becomes a hypothesis of whatever unfolds these functions.
func (d *definer) showTermination() {
	w := d.worker()
	var calls []checker.RecursiveCall
	if checker.Guarded(func() { calls = w.RecursiveCalls(d.group[0]) }) != nil {
		return
	}
	for _, way := range []struct{ onValues, quick bool }{{quick: true}, {onValues: true}, {}} {
		search := &descent{worker: w, group: d.group, params: map[*checker.Op][]*term{}, quick: way.quick}
		if !search.declare(way.onValues) || !search.order(calls) {
			continue
		}
		if conclusions := search.conclude(); conclusions != nil {
			for i, f := range d.group {
				d.functions[f].Termination, d.functions[f].Structural = conclusions[i], search.isStructural(calls)
				d.measures[f] = search.lambda(f)
			}
			return
		}
	}
	for _, f := range d.group {
		if domain := d.widestDomain(f); domain != nil {
			name := w.Literal(checker.Strings, Termination(f.Name))
			d.functions[f].Termination = w.By(checker.Assume, w.Terminating(f, domain), name)
		}
	}
}

// A descent is the search for a measure on one domain.
type descent struct {
	*worker
	group    []*checker.Op
	params   map[*checker.Op][]*term
	measures []measure
	quick    bool // only simplification may show that a measure falls
	lemmas   []*solve.Hypothesis
}

// A measure is one number for each function, written in its parameters.
type measure map[*checker.Op]*term

func (s *descent) declare(onValues bool) bool {
	for _, f := range s.group {
		domain := make([]checker.Type, f.Arity())
		if onValues {
			domain = s.prover.widestDomain(f)
		}
		if domain == nil || f.Assoc && s.MayHead(domain[0], f) || f.Comm && domain[0] != domain[1] {
			return false
		}
		s.params[f] = s.parameters(domain...)
	}
	return true
}

func (s *descent) lambda(f *checker.Op) *term {
	var tuple []*term
	for _, m := range s.measures {
		tuple = append(tuple, m[f])
	}
	return s.Lambda(s.params[f], s.Tuple(tuple...))
}

// order adds measures until no cycle of calls is left in which none falls.
func (s *descent) order(calls []checker.RecursiveCall) bool {
	if slices.ContainsFunc(calls, func(c checker.RecursiveCall) bool { return len(c.To) != len(s.params[c.Callee]) }) {
		return false
	}
	if !s.quick {
		s.lemmas = s.sizeLemmas(calls)
	}
	for calls = s.rank(calls); len(calls) > 0; calls = s.rank(calls) {
		left, found := s.fall(calls)
		if !found {
			return false
		}
		calls = left
	}
	return true
}

// rank adds the order of the components of a call graph as a measure, and returns the calls within components.
func (s *descent) rank(calls []checker.RecursiveCall) []checker.RecursiveCall {
	components := scc.Components(s.group, func(f *checker.Op) (callees []*checker.Op) {
		for _, c := range calls {
			if c.Caller == f {
				callees = append(callees, c.Callee)
			}
		}
		return callees
	})
	ranks := measure{}
	for i, component := range components {
		for _, f := range component {
			ranks[f] = s.Int(i)
		}
	}
	within := slices.DeleteFunc(slices.Clone(calls), func(c checker.RecursiveCall) bool { return ranks[c.Caller] != ranks[c.Callee] })
	if len(within) < len(calls) {
		s.measures = append(s.measures, ranks)
	}
	return within
}

// fall adds a measure that rises in no call and falls in some, and returns the others.
func (s *descent) fall(calls []checker.RecursiveCall) (left []checker.RecursiveCall, found bool) {
	for _, m := range s.candidates(calls) {
		left = left[:0]
		rises := false
		for _, c := range calls {
			if !s.compares(c, m, true) {
				left = append(left, c)
				if rises = !s.compares(c, m, false); rises {
					break
				}
			}
		}
		if !rises && len(left) < len(calls) {
			s.measures = append(s.measures, m)
			return left, true
		}
	}
	return nil, false
}

func (s *descent) compares(c checker.RecursiveCall, m measure, strictly bool) bool {
	higher, lower := s.Replace(m[c.Caller], s.params[c.Caller], c.From), s.Replace(m[c.Callee], s.params[c.Callee], c.To)
	goal := s.AtLeast(s.Floor(higher), s.Floor(lower))
	if strictly {
		goal = s.Below([]*term{lower}, []*term{higher})
	}
	given := []*term{c.Guard}
	for i, param := range s.params[c.Caller] {
		given = append(given, s.Is(param.Type(), c.From[i]))
	}
	goal = s.Implies(s.And(given...), goal)
	return s.holds(s.Forall(goal.Variables(nil), goal)) != nil
}

func (s *descent) holds(goal *term) *fact {
	var shown *fact
	_ = s.Try(guessSteps, func() { // a goal that takes too long is not shown
		if !s.quick || s.Normal(goal) == s.True {
			shown = s.show(goal, attempt{steps: guessSteps, hypotheses: s.lemmas})
		}
	})
	return shown
}

func (s *descent) candidates(calls []checker.RecursiveCall) []measure {
	all := []measure{{}}
	for _, f := range s.group {
		numbers := s.numbersOf(f, calls)
		var extended []measure
		for _, m := range all {
			for _, number := range numbers {
				next := measure{f: number}
				maps.Copy(next, m)
				extended = append(extended, next)
			}
		}
		all = extended[:min(len(extended), maxCombinations)]
	}
	return all
}

// numbersOf returns the numbers that might fall in the calls of f: sizes, lengths, how many elements have a form that
// a pattern names, and the gaps that the guards compare.
func (s *descent) numbersOf(f *checker.Op, calls []checker.RecursiveCall) (numbers []*term) {
	params := s.params[f]
	var sizes []*term
	for _, param := range params {
		sizes = append(sizes, s.Size(param))
	}
	if !slices.ContainsFunc(calls, func(c checker.RecursiveCall) bool { return c.Caller == f }) {
		return []*term{s.Int(0)}
	}
	for i, param := range params {
		inspected := func(c checker.RecursiveCall) bool { return c.Caller == f && c.From[i].Form() != checker.Variable }
		if !f.Comm && (!s.quick || len(s.group) > 1 || slices.ContainsFunc(calls, inspected)) {
			for _, join := range s.Collections() {
				if !s.quick && s.MayHead(param.Type(), join) {
					numbers = append(numbers, s.Length(join, param))
				}
			}
			numbers = append(numbers, sizes[i])
		}
	}
	numbers = appendNew(numbers, s.Add(sizes...))
	if s.quick {
		return numbers
	}
	for _, c := range calls {
		if c.Caller == f {
			numbers = appendNew(appendNew(numbers, s.gaps(c)...), s.counts(c)...)
		}
	}
	for i := range params {
		numbers = appendNew(numbers, s.precedence(f, i, calls)...)
	}
	return numbers
}

// precedence returns the place of an argument in the order in which f's calls go from one constant to another.
func (s *descent) precedence(f *checker.Op, at int, calls []checker.RecursiveCall) []*term {
	var constants []*term
	next := map[*term][]*term{}
	isConstant := func(t *term) bool { return t.IsRigid() && len(t.Args()) == 0 }
	for _, c := range calls {
		if c.Caller == f && c.Callee == f && isConstant(c.From[at]) && isConstant(c.To[at]) {
			constants = appendNew(constants, c.From[at], c.To[at])
			next[c.From[at]] = append(next[c.From[at]], c.To[at])
		}
	}
	if constants == nil {
		return nil
	}
	place := s.Int(0)
	for i, component := range scc.Components(constants, func(t *term) []*term { return next[t] }) {
		for _, constant := range component {
			place = s.If(s.Equal(s.params[f][at], constant), s.Int(i), place)
		}
	}
	return []*term{place}
}

// gaps returns the differences that the guard of a call compares with 0, where its variables are whole arguments.
func (s *descent) gaps(c checker.RecursiveCall) (gaps []*term) {
	var from, to []*term
	for i, pattern := range c.From {
		if pattern.Form() == checker.Variable && !slices.Contains(from, pattern) {
			from, to = append(from, pattern), append(to, s.params[c.Caller][i])
		}
	}
	anyPart(s.Normal(s.Replace(c.Guard, from, to)), func(t *term) bool {
		var gap *term
		if t.Form() == checker.NonNegative {
			gap = t.Arg(0)
		} else if t.Form() == checker.Equal && t.Arg(0).IsOnly(checker.Integers) && t.Arg(1).IsOnly(checker.Integers) {
			gap = s.Sub(t.Arg(0), t.Arg(1))
		}
		isOwn := func(v *term) bool { return slices.Contains(to, v) }
		if gap != nil && len(slices.DeleteFunc(gap.Variables(nil), isOwn)) == 0 {
			gaps = appendNew(gaps, gap, s.Sub(s.Int(-1), gap))
		}
		return false
	})
	return gaps
}

// counts returns how many elements of a collection have the form of one in the pattern of a call.
func (s *descent) counts(c checker.RecursiveCall) (counts []*term) {
	for i, pattern := range c.From {
		join := simplify.JoinOf(pattern)
		if join == nil {
			continue
		}
		for _, element := range pattern.Args() {
			if element.IsRigid() {
				x := s.Var(parameterVar+len(c.From), checker.Type{})
				weight := s.If(s.Exists(element.Variables(nil), s.Equal(x, element)), s.Int(1), s.Int(0))
				counts = append(counts, s.Make(checker.Head{Form: checker.Fold, Op: join.ID}, s.Lambda([]*term{x}, weight), s.params[c.Caller][i]))
			}
		}
	}
	return counts
}

// sizeLemmas shows that the helpers which make the arguments of recursive calls give nothing larger than they take.
func (s *descent) sizeLemmas(calls []checker.RecursiveCall) (lemmas []*solve.Hypothesis) {
	var helpers []*checker.Op
	for _, c := range calls {
		anyPart(s.Tuple(c.To...), func(t *term) bool {
			if t.Form() == checker.Call && len(t.Op().Cycle()) > 0 && !slices.Contains(s.group, t.Op()) {
				helpers = appendNew(helpers, t.Op())
			}
			return false
		})
	}
	for _, g := range helpers {
		known := s.prover.definition(s.Context(), g)
		domain := s.prover.widestDomain(g)
		if len(known.functions[g].Closed) > 0 || known.measures[g] == nil || domain == nil {
			continue
		}
		vars := s.parameters(domain...)
		for i, v := range vars {
			if decl := g.Decls[0]; s.prover.Sort(decl.Args[i]).Kind != s.prover.Sort(decl.Result).Kind {
				continue
			}
			goal := s.AtLeast(s.Size(v), s.Size(s.Call(g, vars...)))
			c := conjecture{vars: vars, goal: goal, measure: s.Apply(known.measures[g], vars...).Args()}
			if denials := s.induct([]conjecture{c}, attempt{steps: guessSteps}); denials != nil {
				lemmas = append(lemmas, s.hypothesis(denials[0], nil))
			}
		}
	}
	return lemmas
}

// conclude has the checker confirm the measures, and returns the termination of each function.
func (s *descent) conclude() (conclusions []*fact) {
	terms := []*term{s.Int(int(s.group[0].ID))}
	for _, f := range s.group {
		terms = append(terms, s.lambda(f))
	}
	var premises []*fact
	s.quick = false
	for _, goal := range s.DescentGoals(s.group[0], terms[1:]) {
		shown := s.holds(goal)
		if shown == nil {
			return nil
		}
		premises = append(premises, shown)
	}
	all := s.Derive(checker.Terminate, terms, premises...)
	for i, part := range s.parts(all.Clause()[0]) {
		conclusions = append(conclusions, s.resolve([]*term{all.Clause()[0].Arg(i)}, all, part))
	}
	return conclusions
}

// isStructural reports whether only sizes are needed, and no call applies a function to a part before it recurs on it.
func (s *descent) isStructural(calls []checker.RecursiveCall) bool {
	isSize := func(t *term) bool { return t.Form() == checker.Size || t.Form() == checker.Literal }
	for _, m := range s.measures {
		for _, number := range m {
			if !isSize(number) && (number.Form() != checker.Sum || slices.ContainsFunc(number.Args(), func(t *term) bool { return !isSize(t) })) {
				return false
			}
		}
	}
	return len(s.group) > 1 || !slices.ContainsFunc(calls, keepsPatterns)
}

// keepsPatterns reports whether a call takes none of its patterns apart, so that it would match them again and again.
func keepsPatterns(c checker.RecursiveCall) bool {
	for at, pattern := range c.From {
		isRebuilt := at < len(c.To) && c.To[at].Head() == pattern.Head() && c.To[at].Weight() >= pattern.Weight()
		if pattern.Form() != checker.Variable && !isRebuilt {
			return false
		}
	}
	return true
}
