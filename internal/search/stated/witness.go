package stated

import (
	"fmt"
	"strings"

	"reprove/internal/read/flat"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

// A finding is values for which an equation fails in some model, if any were found.
type finding struct {
	witness     term.Subst
	left, right *term.Term // what its sides come to
	isCertain   bool       // it fails in every model
}

// test looks for a witness, and prefers one that depends on no unknown value.
func (e *examiner) test(eq *term.Statement) (found finding) {
	claim := flat.Stated(eq)
	for w, witness := range e.Explorer.Witnesses(e.ctx, claim, explore.Quick) {
		left, err := w.Reduce(e.ctx, eq.Left, witness)
		right, other := w.Reduce(e.ctx, eq.Right, witness)
		if err != nil || other != nil {
			continue
		}
		found = finding{append(term.Subst{}, witness...), left, right, explore.IsCertain(e.ctx, w, claim, witness)}
		if found.isCertain {
			break
		}
	}
	return found
}

func (f finding) describe(eq *term.Statement) string {
	text := fmt.Sprintf("%s is %s, not %s", brief(f.witness.Apply(eq.Left)), brief(f.left), brief(f.right))
	return strings.TrimSpace(text)
}

func brief(t *term.Term) string { return term.Printer{Bare: true, Limit: 200}.Term(t) }
