package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A rank says how likely a split is to matter.
type rank int

const (
	urgent   rank = iota // the facts cannot be evaluated, or do not all hold, without it
	likely               // the facts hold in a generic model, which finite sorts may not have
	unlikely             // it unrolls a recursion, or guesses
)

// lookahead is how many splits of a rank are tried before the one with the fewest cases is taken.
const lookahead = 8

// A split is a step that may leave several cases.
type split struct {
	step      kernel.Step
	rank      rank
	key       uint64
	unrolls   bool
	inference *kernel.Inference
}

// pairing returns the step that places one item of an equality of collections, in the fewest ways.
func pairing(n *node) (best kernel.Step) {
	fewest := 0
	for i, fact := range n.facts {
		f, left, right := n.Sides(fact)
		if f == nil {
			continue
		}
		items := slices.Concat(left, right)
		for j, item := range items {
			other := right
			if j >= len(left) {
				other = left
			}
			// A call that equals a collection is as far as unification goes.
			if !n.IsElement(f, item) || len(other) == 1 && !n.IsElement(f, other[0]) {
				continue
			}
			ways := len(other)
			if !f.Comm {
				ways = 2
			} else if n.IsRigid(item) {
				ways = len(slices.DeleteFunc(slices.Clone(other), func(t *term.Term) bool { return n.IsRigid(t) && t.Symbol() != item.Symbol() }))
			}
			if best.Rule == "" || ways < fewest {
				best, fewest = kernel.Step{Rule: kernel.Pair, Fact: i, Item: j}, ways
			}
		}
	}
	return best
}

// choose takes the split of a rank that leaves the fewest cases.
func (s *search) choose(n *node, moves []split, rank rank) (best split, ok bool) {
	fewest, tried := 0, 0
	for _, move := range moves {
		if move.rank != rank || s.done[move.key] || rank == unlikely && s.hasty && n.Init == nil {
			continue
		}
		if move.inference = s.take(n.Goal, move.step); move.inference == nil {
			s.mark(move.key)
			continue
		}
		cases := len(slices.DeleteFunc(move.inference.Cases(), func(g *kernel.Goal) bool {
			return linearConflict(n.Theory, g.Facts()).Rule != ""
		}))
		if !ok || cases < fewest {
			best, fewest, ok = move, cases, true
		}
		if tried++; cases <= 1 || tried == lookahead {
			break
		}
	}
	return best, ok
}

// splits lists the splits that the goal suggests.
func (s *search) splits(n *node, left allowance) (moves []split) {
	if left.splits <= 0 {
		return nil
	}
	for i, call := range n.allCalls() {
		for _, move := range s.splitsOfCall(n, call) {
			if i >= n.inFacts {
				move.rank = max(move.rank, likely)
			}
			if !move.unrolls || left.unrollings > 0 {
				moves = append(moves, move)
			}
		}
	}
	var clauses, shapes []split
	for i, fact := range n.facts {
		switch {
		case fact.IsClause() && fact.Vars == nil:
			clauses = append(clauses, splitOfClause(n, i))
		case fact.IsClause():
			for _, step := range guesses(n, i) {
				moves = append(moves, split{step: step, rank: unlikely, key: fact.Hash() + step.Values[0].Value.Hash(), unrolls: false})
			}
		case fact.Sum != nil && fact.Negated && (n.excludes(fact.Sum.Below()) || n.excludes(fact.Sum.Neg().Below())):
			moves = slices.Insert(moves, 0, cut(logic.AtMost(fact.Left, fact.Right)))
		}
		shapes = s.appendShapeSplits(shapes, n, fact, left)
	}
	slices.SortStableFunc(clauses, func(a, b split) int { return len(n.facts[a.step.Fact].Body) - len(n.facts[b.step.Fact].Body) })
	return slices.Concat(moves, clauses, shapes)
}

func cut(f *logic.Formula) split {
	return split{step: kernel.Step{Rule: kernel.Cut, Formula: f}, rank: urgent, key: f.Hash()}
}

// splitOfClause splits a disjunction. If it is met by two unconstrained terms being different,
// that case comes first, and the split can wait.
func splitOfClause(n *node, fact int) split {
	clause := n.facts[fact]
	move := split{step: kernel.Step{Rule: kernel.Split, Fact: fact}, rank: urgent, key: clause.Hash()}
	for i, f := range clause.Body {
		switch {
		case !f.Is(logic.FormEqual) || !f.Left.IsVar() || isFinite(n, f.Left.Sort()):
		case f.Sum == nil || !n.excludes(f.Sum.Below()) || !n.excludes(f.Sum.Neg().Below()):
			move.step.Item, move.rank = i, likely
			return move
		}
	}
	return move
}

// isFinite reports whether all values of a sort are constants.
func isFinite(n *node, sort *term.Sort) bool {
	return !n.IsOpen(sort) && !slices.ContainsFunc(n.System().Module.Constructors(sort), func(f *term.Symbol) bool {
		return f.Arity() > 0 || f.Special != "" && f.Special != term.True && f.Special != term.False
	})
}

// appendShapeSplits adds a split by constructors of each term of which a fact denies some shape or sort.
func (s *search) appendShapeSplits(moves []split, n *node, f *logic.Formula, left allowance) []split {
	for _, conjunct := range f.Body {
		if conjunct.Form == logic.FormExists || f.Vars != nil {
			moves = s.appendShapeSplits(moves, n, &logic.Formula{Form: conjunct.Form, Negated: true, Left: conjunct.Left,
				Right: conjunct.Right, Body: conjunct.Body, Vars: conjunct.Vars}, left)
		}
	}
	if !f.Negated && f.Form != logic.FormSmaller || f.Left == nil || f.Sum != nil {
		return moves
	}
	for _, t := range [2]*term.Term{f.Left, f.Right} {
		if t == nil || !t.IsVar() && !n.IsCall(t) || t.Any(logic.IsBound) {
			continue
		}
		move := split{step: kernel.Step{Rule: kernel.Cases, Term: t}, rank: likely, key: t.Hash() + 1}
		if s.recursive()[t.Sort()] {
			move.rank, move.unrolls = unlikely, true
			if f.Form == logic.FormEqual && f.Right.Is(term.Successor) {
				move.rank, move.unrolls = likely, false
			}
		}
		if f.Form == logic.FormEqual && f.Right.IsVar() && !isFinite(n, t.Sort()) {
			move.rank, move.unrolls = unlikely, true
		}
		if !move.unrolls || left.unrollings > 0 {
			moves = append(moves, move)
		}
	}
	return moves
}

// splitsOfCall returns the splits that would let a call be evaluated.
func (s *search) splitsOfCall(n *node, call *term.Term) []split {
	unfold := split{step: kernel.Step{Rule: kernel.Unfold, Term: call}, rank: urgent, key: call.Hash()}
	module, f := s.module, call.Symbol()
	switch {
	case call.Is(term.Branch):
		return cutsOfTest(n, call.Args()[0])
	case n.Normalised(call) != nil || isTally(call) || isByOrder(call):
		return []split{unfold}
	case f.Special != "" && n.IsValue(call):
		if call.Kind() == module.Bool(true).Kind() {
			moves := cutsOfTest(n, call)
			for i := range moves {
				moves[i].rank = likely
			}
			return moves
		}
		return nil
	case call.Is("number _quo_") || call.Is("number _rem_"):
		return []split{cut(logic.Equal(call.Args()[1], module.Int(0))), unfold}
	case f.Special != "" && call.Kind() == module.Bool(true).Kind():
		var moves []split
		for _, arg := range call.Args() {
			if arg.Kind() == call.Kind() {
				moves = append(moves, cutsOfTest(n, arg)...)
			}
		}
		return append(moves, unfold)
	case f.Special != "":
		return []split{unfold}
	}
	if halves, at := s.halves(f); halves != nil && len(call.Args()) == f.Arity() && !n.IsElement(halves.Symbol(), call.Args()[at]) {
		return s.splitsOfHalves(n, call.Args()[at], halves)
	}
	if !s.lawless && s.skipped(f) != nil {
		unfold.rank, unfold.unrolls = unlikely, true
		return []split{unfold}
	}
	return s.splitsOfFunction(n, call, unfold)
}

// splitsOfFunction returns the splits that would let a call of a defined function be evaluated.
func (s *search) splitsOfFunction(n *node, call *term.Term, unfold split) (moves []split) {
	f := call.Symbol()
	blockers := blockersOf(n, call)
	endless := slices.ContainsFunc(blockers, func(t *term.Term) bool { return s.recursive()[t.Sort()] })
	switch unrolls := s.isRecursive(f) && (endless || slices.ContainsFunc(n.Equations(f), takesAnything)); {
	case unrolls && (!s.hasOwise(f) || !s.lawless && !slices.ContainsFunc(blockers, s.isSet)):
		unfold.rank, unfold.unrolls = unlikely, true
	case unrolls || endless && !s.hasOwise(f) && n.IsValue(call):
		unfold.rank, unfold.unrolls = likely, true
	case blockers != nil && !s.hasOwise(f) && n.IsValue(call):
		unfold.rank = likely
	}
	for _, t := range blockers {
		if shapes, _ := n.Shapes(t.Sort()); !s.recursive()[t.Sort()] && len(shapes) > 0 && unfold.rank != urgent {
			move := split{step: kernel.Step{Rule: kernel.Cases, Term: t}, rank: likely, key: t.Hash() + 1}
			if len(shapes) == 1 {
				move.rank = urgent
			}
			moves = append(moves, move)
		}
	}
	return append(moves, unfold)
}

// isSet reports whether t is a collection whose equations keep it free of repeats, so that unrolling soon ends.
func (p *Prover) isSet(t *term.Term) bool {
	return slices.ContainsFunc(p.module.Constructors(t.Sort()), func(f *term.Symbol) bool { return f.Assoc && p.theory.Equations(f) != nil })
}

func (p *Prover) hasOwise(f *term.Symbol) bool {
	return slices.ContainsFunc(p.theory.Equations(f), func(eq *symbolic.Equation) bool { return eq.Owise })
}

// takesAnything reports whether an equation recurses on any arguments, or on any way to cut a collection up.
func takesAnything(eq *symbolic.Equation) bool {
	var hasShape func(*term.Term) bool
	hasShape = func(t *term.Term) bool {
		return !t.IsVar() && (!t.Symbol().Assoc || slices.ContainsFunc(t.Args(), hasShape))
	}
	return !slices.ContainsFunc(eq.Left.Args(), hasShape) &&
		eq.Right.Any(func(t *term.Term) bool { return t.Symbol() == eq.Left.Symbol() })
}

// cutsOfTest splits on the first open question in a Bool term.
func cutsOfTest(n *node, test *term.Term) []split {
	var moves []split
	for _, value := range []bool{true, false} {
		f := n.Formula(logic.Equal(test, n.System().Module.Bool(value)))
		for f.Form == logic.FormExists && f.Vars == nil && len(f.Body) > 0 {
			f = f.Body[0]
		}
		if f != logic.True && f != logic.False {
			return append(moves, cut(f))
		}
	}
	return moves
}

// blockersOf returns the terms in a call whose shape its equations ask for, and that have none yet.
func blockersOf(n *node, call *term.Term) (blockers []*term.Term) {
	var compare func(pattern, t *term.Term)
	compare = func(pattern, t *term.Term) {
		switch f := n.Collection(pattern); {
		case pattern.IsVar():
		case f != nil:
			for _, item := range t.Elements(f) {
				for _, wanted := range pattern.Args() {
					if n.IsElement(f, wanted) && n.IsElement(f, item) {
						compare(wanted, item)
					} else if n.IsElement(f, wanted) && term.Index(blockers, item) < 0 {
						blockers = append(blockers, item)
					}
				}
			}
		case n.IsRigid(t) && t.Symbol() == pattern.Symbol() && len(t.Args()) == len(pattern.Args()):
			for i, arg := range pattern.Args() {
				compare(arg, t.Args()[i])
			}
		case !n.IsRigid(t) && n.Collection(t) == nil && term.Index(blockers, t) < 0:
			blockers = append(blockers, t)
		}
	}
	for _, eq := range n.Equations(call.Symbol()) {
		for i, pattern := range eq.Left.Args() {
			if i < len(call.Args()) {
				compare(pattern, call.Args()[i])
			}
		}
	}
	return blockers
}
