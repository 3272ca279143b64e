package flat

import (
	"slices"
	"strconv"

	"reprove/checker"
	"reprove/internal/read/model"
)

// Liveness states a LeadsTo or Terminates claim, with a free variable for each one after its `for`.
func (th *Theory) Liveness(claim *model.Claim) (shared []*checker.Expr, leads *checker.Expr, err error) {
	defer catch(&err)
	shared, leads = th.newScope().leadsTo(claim)
	return shared, leads, nil
}

func (sc *scope) liveness(claim *model.Claim) *checker.Expr {
	shared, leads := sc.leadsTo(claim)
	return not(exists(shared, not(leads)))
}

func (sc *scope) leadsTo(claim *model.Claim) (shared []*checker.Expr, leads *checker.Expr) {
	state := sc.boundState()
	left, right := truth(true), sc.isDeadlock(state)
	if claim.Kind == model.LeadsTo {
		sc.pattern(claim.Pattern) // a shared variable that it binds can stand for a stuck call
		for _, v := range claim.For {
			shared = append(shared, sc.term(v))
		}
		left = sc.closeBut(shared, sc.matches(state, claim.Pattern, claim.Given))
		right = sc.closeBut(shared, sc.matches(state, claim.Goal, claim.Then))
	}
	fairness := node(checker.Tuple)
	for _, fair := range claim.Fairness {
		if sc.Fairness(fair) < 0 {
			refuse("a claim has a fairness that its block lacks")
		}
		fairness.Args = append(fairness.Args, numeral(strconv.Itoa(sc.Fairness(fair))))
	}
	return shared, node(checker.LeadsTo, node(checker.Lambda, state, left), node(checker.Lambda, state, right), fairness)
}

// boundState returns a variable for any term, which its caller must bind.
func (sc *scope) boundState() *checker.Expr {
	state := sc.newVar(nil, checker.Type{})
	sc.vars[state.N].bound = true
	return state
}

// closeBut puts a quantifier before one side of a claim, for the variables that are its own.
func (sc *scope) closeBut(shared []*checker.Expr, side *checker.Expr) *checker.Expr {
	own := slices.DeleteFunc(sc.free(0), func(v *checker.Expr) bool { return slices.Contains(shared, v) })
	return sc.close(own, side)
}

func (sc *scope) isDeadlock(state *checker.Expr) *checker.Expr {
	after := sc.boundState()
	var disabled []*checker.Expr
	for rule := range sc.System.Rules {
		disabled = append(disabled, not(exists([]*checker.Expr{after}, predicate(checker.Step, 0, rule, state, after))))
	}
	return and(disabled...)
}
