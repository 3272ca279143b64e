package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A leaf is the short way to an equation whose left side has only tests left. It is for calls in
// which each term that the net has looked at has a sort, since that settles the sorts of most variables.
type leaf struct {
	arguments []match.Variable // which are in their slots already
	loads     []match.Fetch    // of the other variables, if code needs them
	doubtful  *match.Candidate // in place of both, where there is more to test
	code      *instruction
	statement *term.Statement
	candidate *match.Candidate // only if the equation may still fail
}

func newLeaf(c *match.Candidate, e *equation) *leaf {
	l := &leaf{code: e.code, statement: e.Statement}
	if e.mayFail {
		l.candidate = c
	}
	variables, areAll := c.Variables()
	if !areAll || slices.ContainsFunc(variables, func(v match.Variable) bool { return v.Arg >= 0 && !v.Implied }) {
		l.doubtful = c
		return l
	}
	for _, v := range variables {
		if v.Arg < 0 {
			l.arguments = append(l.arguments, v)
		} else if e.code.liveSlots().Bit(v.Slot) != 0 {
			l.loads = append(l.loads, v.Fetch)
		}
	}
	l.absorbTailCall()
	return l
}

// absorbTailCall loads the arguments of a call that is all of the code straight into their places,
// unless one would overwrite what a later one needs.
func (l *leaf) absorbTailCall() {
	if l.code.opcode != opTailCallPair && l.code.opcode != opTailCall {
		return
	}
	var loads []match.Fetch
	for place, slot := range l.code.args {
		i := slices.IndexFunc(l.loads, func(f match.Fetch) bool { return f.Slot == slot })
		if i < 0 && slot != place {
			return
		}
		if i < 0 {
			continue
		}
		load := l.loads[i]
		if slices.ContainsFunc(loads, func(earlier match.Fetch) bool { return earlier.Slot == load.Parent }) {
			return
		}
		load.Slot = place
		loads = append(loads, load)
	}
	l.loads, l.code = loads, &l.code.callee.entry
}

func (l *leaf) admits(slots []*term.Term) bool {
	for i := range l.arguments {
		if v := &l.arguments[i]; !v.Admits(slots[v.Slot]) {
			return false
		}
	}
	return true
}

func (l *leaf) load(slots []*term.Term) {
	for _, f := range l.loads {
		slots[f.Slot] = slots[f.Parent].Arg(f.Arg)
	}
}
