package flat

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Violation is what a claim denies: that some values of the variables meet the body.
type Violation struct {
	State *checker.Expr // a variable for the reachable state, where the claim speaks of one
	Vars  []*checker.Expr
	Names []*term.Term // the user's variable for each of Vars
	Body  *checker.Expr

	scope *scope
}

// Violation states a Safety, Equation or Refines claim.
func (th *Theory) Violation(claim *model.Claim) (v *Violation, err error) {
	defer catch(&err)
	sc := th.newScope()
	v = &Violation{scope: sc}
	if claim.Pattern != nil {
		v.State = sc.newVar(nil, checker.Type{})
		sc.vars[0].bound = true
	}
	switch claim.Kind {
	case model.Refines:
		v.Body = sc.unrefined(claim, v.State)
	case model.Safety, model.Equation, model.Reachable:
		v.Body = sc.matches(v.State, claim.Pattern, claim.Given)
		if !claim.Never && claim.Kind != model.Reachable {
			v.Body = and(v.Body, not(sc.solvable(claim.Then, nil)))
		}
	default:
		refuse("this kind of claim is no invariant")
	}
	for _, free := range sc.vars {
		if !free.bound {
			v.Vars, v.Names = append(v.Vars, free.expr), append(v.Names, free.source)
		}
	}
	return v, nil
}

// Formula says that the violation has a solution, in the state if there is one.
func (v *Violation) Formula() *checker.Expr { return exists(v.Vars, v.Body) }

func (sc *scope) matches(state *checker.Expr, pattern *term.Term, cond term.Condition) *checker.Expr {
	if pattern == nil {
		return sc.conjunction(cond)
	}
	fits := equal(state, sc.pattern(pattern))
	return and(fits, sc.conjunction(cond))
}

func predicate(form checker.Form, system, rule int, states ...*checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: form, N: int32(system), Into: checker.OpID(rule)}, Args: states}
}

// Formula returns the closed formula that a claim asserts.
func (th *Theory) Formula(claim *model.Claim) (formula *checker.Expr, err error) {
	defer catch(&err)
	if claim.Kind.IsLiveness() {
		return th.newScope().liveness(claim), nil
	}
	v, err := th.Violation(claim)
	if err != nil {
		return nil, err
	}
	if v.State == nil {
		return not(v.Formula()), nil
	}
	found := exists([]*checker.Expr{v.State}, and(predicate(checker.Reach, 0, 0, v.State), v.Formula()))
	if claim.Kind == model.Reachable {
		return found, nil
	}
	return not(found), nil
}

// unrefined says that a state has no image or two, that it is initial and its image is not, or that it has a step
// which its image cannot follow.
func (sc *scope) unrefined(claim *model.Claim, state *checker.Expr) *checker.Expr {
	target := sc.targets[claim]
	// mapped says that a state matches the pattern, with an image of which something holds.
	mapped := func(state *checker.Expr, holds func(image *checker.Expr) *checker.Expr) *checker.Expr {
		first := len(sc.vars)
		fits, image := equal(state, sc.pattern(claim.Pattern)), sc.term(claim.Image)
		vars := sc.free(first)
		sc.close(vars, nil)
		return exists(vars, and(fits, holds(image)))
	}
	after := sc.newVar(nil, checker.Type{})
	sc.close([]*checker.Expr{after}, nil)
	failures := []*checker.Expr{
		not(mapped(state, func(*checker.Expr) *checker.Expr { return truth(true) })),
		mapped(state, func(one *checker.Expr) *checker.Expr {
			return mapped(state, func(other *checker.Expr) *checker.Expr { return not(equal(one, other)) })
		}),
		and(predicate(checker.Initial, 0, 0, state), mapped(state, func(image *checker.Expr) *checker.Expr {
			return not(predicate(checker.Initial, target, 0, image))
		})),
	}
	unfollowed := mapped(state, func(from *checker.Expr) *checker.Expr {
		return mapped(after, func(to *checker.Expr) *checker.Expr {
			excuses := []*checker.Expr{not(equal(from, to))}
			for rule := range claim.Target.Rules {
				excuses = append(excuses, not(predicate(checker.Step, target, rule, from, to)))
			}
			return and(excuses...)
		})
	})
	for rule := range sc.System.Rules {
		step := predicate(checker.Step, 0, rule, state, after)
		failures = append(failures, exists([]*checker.Expr{after}, and(step, unfollowed)))
	}
	for i, failure := range failures {
		failures[i] = not(failure)
	}
	return not(and(failures...))
}

// A Reader states further terms and conditions over the variables of a claim, and perhaps of a rule.
type Reader struct{ scope *scope }

// Reader returns a Reader in which the variables of the violation keep their numbers.
func (v *Violation) Reader() Reader {
	return Reader{&scope{Theory: v.scope.Theory, vars: slices.Clone(v.scope.vars)}}
}

// Reader returns a Reader that knows no variable yet.
func (th *Theory) Reader() Reader { return Reader{th.newScope()} }

// Term states the normal form of a term.
func (r Reader) Term(t *term.Term) (expr *checker.Expr, err error) {
	defer catch(&err)
	return r.scope.term(t), nil
}

// Pattern states a term that is matched.
func (r Reader) Pattern(t *term.Term) (expr *checker.Expr, err error) {
	defer catch(&err)
	return r.scope.pattern(t), nil
}

// Condition says that a condition has a solution.
func (r Reader) Condition(cond term.Condition) (expr *checker.Expr, err error) {
	defer catch(&err)
	return r.scope.solvable(cond, nil), nil
}

// Statement states a rule, or an init as a rule with no left side.
func (r Reader) Statement(s *term.Statement) (stated checker.Statement, err error) {
	defer catch(&err)
	return r.scope.statement(s), nil
}

// Variables returns the free variables so far, and the user's variable for each.
func (r Reader) Variables() (vars []*checker.Expr, names []*term.Term) {
	for _, v := range r.scope.vars {
		if !v.bound {
			vars, names = append(vars, v.expr), append(names, v.source)
		}
	}
	return vars, names
}
