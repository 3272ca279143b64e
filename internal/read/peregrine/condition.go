package peregrine

import (
	"math/big"

	"reprove/internal/check/presburger"
)

// A condition is a predicate on inputs:
//
//	formula = conj { "||" conj }         conj = atom { "&&" atom }
//	atom    = "!" atom | "(" formula ")" | sum rel sum
//	rel     = "<" | "<=" | "==" | "!=" | ">=" | ">" | "%=_" NUMBER
//	sum     = term { ( "+" | "-" ) term }
//	term    = [ "-" ] ( NUMBER | [ NUMBER "*" ] "C[" STATE "]" )
type condition struct {
	operator string
	args     []condition
	// A relation has its summands moved, so that neither side has a negative one.
	sides   [2][]summand
	modulus *big.Int
}

// A summand is a multiple of the agents in a state, or of one.
type summand struct {
	factor *big.Int
	state  int
}

const noState = -1

func (c condition) formula() presburger.Formula {
	args := make([]presburger.Formula, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.formula()
	}
	a, b := total(c.sides[0]), total(c.sides[1])
	switch c.operator {
	case "||":
		return presburger.Or(args...)
	case "&&":
		return presburger.And(args...)
	case "!":
		return presburger.Not(args[0])
	case "<":
		return presburger.Less(a, b)
	case "<=":
		return presburger.AtMost(a, b)
	case ">":
		return presburger.Less(b, a)
	case ">=":
		return presburger.AtMost(b, a)
	case "==":
		return presburger.Equal(a, b)
	case "!=":
		return presburger.Not(presburger.Equal(a, b))
	}
	return presburger.Congruent(a, b, c.modulus)
}

func total(summands []summand) presburger.Term {
	terms := make([]presburger.Term, len(summands))
	for i, s := range summands {
		terms[i] = presburger.Big(s.factor)
		if s.state != noState {
			terms[i] = presburger.Var(s.state).Times(s.factor)
		}
	}
	return presburger.Sum(terms...)
}
