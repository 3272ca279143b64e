package obligation

import (
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

const (
	maxLoopLength = 16
	maxLoopSteps  = 2000 // calls followed in one component
)

// findLoop looks among some calls for a ground call that is never done, and reports it as an error.
func (c *checker) findLoop(calls []*call) bool {
	steps := 0
	for _, k := range calls {
		renews := c.renewsItself(k)
		for start := range c.groundCalls(k.left, k.guard) {
			for _, next := range c.follow(k, start) {
				chain := []*term.Term{start, next}
				if !renews {
					chain = c.closeLoop(calls, chain, &steps)
				}
				if chain != nil {
					c.reportLoop(k, chain)
					return true
				}
			}
		}
	}
	return false
}

// renewsItself reports whether the callee is again an instance of the left side that meets the guard.
func (c *checker) renewsItself(k *call) bool {
	guard := c.sentence(k.guard)
	if guard == nil || k.equation.Owise || below(k.left, c.evaluates) {
		return false
	}
	return !c.pattern(k.left).Each(k.callee, nil, func(s term.Subst) bool {
		return !guard.Is(term.True) && !c.valid(origin{}, k.guard, equality(s.Apply(guard), c.Bool(true)))
	})
}

// follow returns the calls, with their arguments evaluated, to which k leads from a ground one.
func (c *checker) follow(k *call, from *term.Term) (callees []*term.Term) {
	if from.Symbol() != k.left.Symbol() || c.overridden(k.equation, from) {
		return nil
	}
	found, _ := c.solutions(k.left, k.guard, from)
	for _, s := range found {
		if callee := c.evaluateArguments(s.Apply(k.callee)); callee != nil {
			callees = append(callees, callee)
		}
	}
	return callees
}

// closeLoop extends a chain of calls until its last is one that it has already.
func (c *checker) closeLoop(calls []*call, chain []*term.Term, steps *int) []*term.Term {
	last := len(chain) - 1
	if i := term.Index(chain[:last], chain[last]); i >= 0 {
		return chain[i:]
	}
	for _, k := range calls {
		if *steps++; *steps > maxLoopSteps || len(chain) > maxLoopLength {
			break
		}
		for _, next := range c.follow(k, chain[last]) {
			if loop := c.closeLoop(calls, append(chain, next), steps); loop != nil {
				return loop
			}
		}
	}
	return nil
}

func (c *checker) reportLoop(k *call, chain []*term.Term) {
	shown := make([]string, len(chain))
	for i, t := range chain {
		shown[i] = t.String()
	}
	c.add(diag.Errorf(k.equation.Pos, "the equations do not terminate: %s needs %s, and so on for ever",
		shown[0], strings.Join(shown[1:], ", which needs ")).
		WithHint("if another equation is meant to come first, give this one a condition or [owise]"))
}
