package symbolic

import (
	"errors"
	"slices"
	"strconv"

	"reprove/internal/check/logic"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A definition is the equations of one operator.
type definition struct {
	equations []*Equation
	// merges holds each E where all equations of a multiset constructor read E E = E.
	merges []*term.Term
	// compared holds the calls, on values, that conditions give to == or =/=, which answer even for a stuck one.
	compared []*term.Term
}

// An Equation is an equation of the module over bound variables.
type Equation struct {
	Vars        []*term.Term
	Left, Right *term.Term
	Cond        []*logic.Formula
	Owise       bool

	approximate bool
	predefined  bool
	folds       bool           // it has no condition, and its left side takes a collection apart
	pattern     *match.Pattern // nil where matching the left side does not settle the result
	needsStuck  bool           // its left side has a call of a defined function inside
	unrolls     bool           // it would apply to its own result for ever
}

// Equations returns the executable equations that apply to terms with f on top.
func (th *Theory) Equations(f *term.Symbol) []*Equation { return th.definition(f).equations }

func (th *Theory) definition(f *term.Symbol) *definition {
	op := &th.operators[f.Index]
	op.prepared.Do(func() {
		for _, statement := range op.statements {
			eq := th.prepare(statement)
			op.equations, op.merges = append(op.equations, eq), append(op.merges, th.merged(eq))
			op.compared = th.appendCompared(op.compared, eq)
		}
		if slices.Contains(op.merges, nil) {
			op.merges = nil
		}
	})
	return &op.definition
}

func (th *Theory) prepare(statement *term.Statement) *Equation {
	sc := &Scope{Theory: th}
	eq := &Equation{Left: sc.rename(statement.Left, logic.Bound|logic.Wild), Owise: statement.Owise, predefined: statement.Predefined}
	matched := len(sc.Vars)
	eq.Cond, eq.Right = sc.Condition(statement.Cond), sc.Term(statement.Right)
	eq.Vars, eq.approximate = sc.Vars, sc.Approximate || !all(eq.Left.Args(), th.IsPattern)
	if matched == len(sc.Vars) && !eq.approximate {
		eq.pattern = match.Compile(eq.Left)
	}
	eq.folds = eq.Cond == nil && eq.Left.Any(func(t *term.Term) bool { return !t.IsVar() && t.Symbol().Assoc })
	eq.needsStuck = slices.ContainsFunc(eq.Left.Args(), th.holdsCall) && !th.collapses(eq.Left)
	eq.unrolls = all(eq.Left.Args(), (*term.Term).IsVar) &&
		eq.Right.Any(func(t *term.Term) bool { return t.Symbol() == eq.Left.Symbol() })
	return eq
}

func (th *Theory) appendCompared(calls []*term.Term, eq *Equation) []*term.Term {
	var tamed term.Subst
	for _, v := range eq.Vars {
		tamed = tamed.Bind(v, logic.Tamed(v))
	}
	logic.And(eq.Cond...).Map(tamed.Apply).Any(func(test *term.Term) bool {
		for _, side := range test.Args() {
			if (test.Is(term.Equality) || test.Is(term.Unequal)) && side.Any(th.IsCall) && term.Index(calls, side) < 0 {
				calls = append(calls, side)
			}
		}
		return false
	})
	return calls
}

// holdsCall reports whether every match of a pattern has a call of a defined function inside.
func (th *Theory) holdsCall(pattern *term.Term) bool {
	if f := pattern.Symbol(); th.IsCall(pattern) {
		return f.Special == "" && !f.Parameter && !th.collapses(pattern)
	}
	return slices.ContainsFunc(pattern.Args(), th.holdsCall)
}

// merged returns E if eq is E E = E or E E S = E S over a multiset, and otherwise nil.
func (th *Theory) merged(eq *Equation) *term.Term {
	f, right := th.Collection(eq.Left), eq.Right
	if f == nil || !f.Comm || eq.Cond != nil || eq.Owise || eq.approximate {
		return nil
	}
	if inner := th.Normalised(right); inner != nil {
		right = inner
	}
	dropped, added := cancel(true, eq.Left.Args(), right.Elements(f))
	if len(dropped) != 1 || len(added) > 0 {
		return nil
	}
	rest, lacking := cancel(true, eq.Left.Args(), []*term.Term{dropped[0], dropped[0]})
	anyRest := len(rest) == 1 && rest[0].IsVar() && f.Identity != nil && th.PartSort(f).Leq(rest[0].Sort()) && !dropped[0].Contains(rest[0])
	if len(lacking) > 0 || len(rest) > 0 && !anyRest {
		return nil
	}
	return dropped[0]
}

// applies says that patterns from the left side of eq match args, and that its condition holds.
func (eq *Equation) applies(args []*term.Term, patterns ...*term.Term) *logic.Formula {
	if len(args) != len(patterns) {
		return logic.False
	}
	var conjuncts []*logic.Formula
	for i, pattern := range patterns {
		conjuncts = append(conjuncts, logic.Equal(args[i], pattern))
	}
	return logic.And(append(conjuncts, eq.Cond...)...)
}

// variants returns the equations of f, with a second form of each where f is commutative.
func (s *Simplifier) variants(f *term.Symbol, t *term.Term) (normal, owise []variant) {
	for _, eq := range s.Equations(f) {
		// An equation such as `not not B = B` matches stuck calls only.
		if eq.needsStuck && all(t.Args(), s.IsValue) {
			continue
		}
		list := &normal
		if eq.Owise {
			list = &owise
		}
		args, patterns := t.Args(), eq.Left.Args()
		if s.constructs(t) {
			args, patterns = []*term.Term{t}, []*term.Term{eq.Left}
		}
		if *list = append(*list, variant{eq, eq.applies(args, patterns...)}); f.Comm && len(patterns) == 2 {
			*list = append(*list, variant{eq, eq.applies(args, patterns[1], patterns[0])})
		}
	}
	return normal, owise
}

// A variant is one way in which an equation may apply to a term.
type variant struct {
	*Equation
	applies *logic.Formula
}

// excluded reports whether none of the variants can apply.
func (s *Simplifier) excluded(variants []variant) bool {
	return all(variants, func(v variant) bool { return s.decide(logic.Exists(v.Vars, v.applies)) == logic.False })
}

// hasRival reports whether Maude may prefer another equation with another result. Confluence holds of
// values only: a stuck call meets both `B =/= true` and `B =/= false`, and `0 * B` is not 0 for it.
// The order in which a fold takes the elements of a collection is not counted as a choice.
func (s *Simplifier) hasRival(eq *Equation, t *term.Term) bool {
	f := t.Symbol()
	isRival := func(other *Equation) bool {
		takenToAgree := eq.folds && other.folds || eq.predefined && other.predefined
		return other != eq && other.Owise == eq.Owise && !takenToAgree
	}
	if !slices.ContainsFunc(s.Equations(f), isRival) || all(t.Args(), s.IsValue) && all(s.definition(f).compared, s.IsValue) {
		return false
	}
	// The binders of the equations must not capture those around t.
	s.spent++
	var apart term.Subst
	for i, v := range t.AppendVars(nil) {
		if logic.IsBound(v) {
			apart = apart.Bind(v, logic.NewVar(logic.Free|logic.ClassOf(v)&logic.Wild, i, " "+strconv.Itoa(s.spent), v.Sort()))
		}
	}
	return !s.excluded(slices.DeleteFunc(slices.Concat(s.variants(f, apart.Apply(t))), func(v variant) bool { return !isRival(v.Equation) }))
}

// An outcome is a condition under which a call has a result. Without one, the call is stuck.
type outcome struct {
	otherwise []*logic.Formula // that what Maude tries first does not apply
	vars      []*term.Term
	when      *logic.Formula
	result    *term.Term
}

// with says that o is the outcome, and that a formula about its result holds.
func (o outcome) with(f *logic.Formula) *logic.Formula {
	return logic.And(logic.Exists(o.vars, o.when, f), logic.And(o.otherwise...))
}

// outcomes returns cases that cover the ways in which Maude evaluates t, at its top.
func (s *Simplifier) outcomes(t *term.Term) ([]outcome, error) {
	f := t.Symbol()
	// Of an assoc operator, only a call on two values is sure to match an equation as a whole or not at all.
	partly := func(eq *Equation) bool {
		return s.constructs(t) || len(t.Args()) > 2 || !all(t.Args(), s.IsValue) || f.Identity != nil && len(eq.Left.Args()) > 2
	}
	if f.Parameter || f.Idem || f.Assoc && slices.ContainsFunc(s.Equations(f), partly) {
		return nil, errors.New("its equations do not settle its value case by case")
	}
	var outcomes []outcome
	var otherwise []*logic.Formula
	if f.Identity != nil {
		for i, arg := range t.Args() {
			if f.Comm || i == 0 && f.LeftID || i > 0 && f.RightID {
				isIdentity := logic.Equal(arg, f.Identity)
				outcomes = append(outcomes, outcome{when: isIdentity, result: term.App(f, without(t.Args(), i)...)})
				otherwise = append(otherwise, isIdentity.Not())
			}
		}
	}
	if f.Special != "" {
		computable := s.computable(t)
		outcomes = append(outcomes, outcome{when: computable, result: t})
		otherwise = append(otherwise, computable.Not())
	}
	normal, owise := s.variants(f, t)
	for _, round := range [][]variant{normal, owise} {
		earlier := slices.Clone(otherwise)
		for _, v := range round {
			outcomes = append(outcomes, outcome{earlier, v.Vars, v.applies, v.Right})
			if !v.approximate {
				otherwise = append(otherwise, logic.Exists(v.Vars, v.applies).Not())
			}
		}
	}
	return append(outcomes, outcome{otherwise: otherwise, when: logic.True}), nil
}

// computable says that the arguments of t are values that its built-in takes.
func (s *Simplifier) computable(t *term.Term) *logic.Formula {
	var ways []*logic.Formula
	for _, d := range predefinedDecls(t.Symbol()) {
		var each []*logic.Formula
		for i, arg := range t.Args() {
			if t.Symbol().Comm {
				each = append(each, logic.Or(logic.Value(arg, d.Args[0]), logic.Value(arg, d.Args[1])))
			} else {
				each = append(each, logic.Value(arg, d.Args[i]))
			}
		}
		ways = append(ways, logic.And(each...))
	}
	return logic.Or(ways...)
}

// unfold returns cases that cover the values of a call.
func (s *Simplifier) unfold(call *term.Term) ([]*logic.Formula, error) {
	subject := call
	switch inner := s.Normalised(call); {
	case !s.IsCall(call) || call.Is(term.Branch) || isConnective(call) && !isComparison(call):
		return nil, errors.New("it is not a call of a defined function")
	case (call.Is(distance) || call.Is(least) || call.Is(greatest)) && all(call.Args(), s.IsInteger) && s.IsValue(call):
		return s.unfoldByOrder(call), nil
	case call.Is(term.Count) || call.Is(term.Sum):
		return s.unfoldTally(call)
	case inner != nil && inner.Symbol() != s.module.Symbols[call.Symbol().Index-len(s.module.Symbols)]:
		return nil, errors.New("it is already in normal form")
	case inner != nil && inner.Symbol().Assoc:
		return s.unfoldCollection(call, inner)
	case inner != nil:
		subject = inner
	}
	outcomes, err := s.outcomes(subject)
	cases := make([]*logic.Formula, len(outcomes))
	for i, o := range outcomes {
		var value *logic.Formula
		switch {
		case o.result != nil:
			value = logic.Equal(call, o.result)
		case subject != call:
			value = logic.Equal(call, subject)
		default:
			value = logic.Value(call, call.Kind().Top()).Not()
		}
		cases[i] = o.with(value)
	}
	return cases, err
}
