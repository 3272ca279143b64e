// Package logic defines the formulas that proofs speak in.
//
// A variable stands for a ground normal form of its sort. A constructor term stands for itself,
// and any other term for its normal form. Formulas are immutable, and have no meaning beyond
// that: deciding anything about them is the job of the kernel.
package logic

import (
	"slices"

	"reprove/rewrite/term"
)

// A Form tells formulas apart.
type Form uint8

// The forms of a Formula.
const (
	FormExists  Form = iota // some values of Vars make all of Body true
	FormEqual               // Left and Right are the same term
	FormAtMost              // the integer Left is at most Right
	FormSorted              // Left has the sort Sort
	FormValue               // Left has the sort Sort, and no stuck call inside
	FormNormal              // no equation applies to the constructor term Left
	FormSmaller             // Left is smaller than Right, in one well-founded order on all terms
)

// A Formula is a statement of some Form, or with Negated set, its opposite.
// So a negated FormExists is a universal clause, and without Vars a disjunction.
type Formula struct {
	Form    Form
	Negated bool

	Left, Right *term.Term
	Sort        *term.Sort
	Vars        []*term.Term
	Body        []*Formula

	// Sum is Right - Left, where a simplified formula compares integers.
	Sum *Sum
	// Mask sums up the free variables of a goal's fact, to tell quickly what it is not about.
	Mask uint64
}

// The empty conjunction and its opposite.
var (
	True  = &Formula{}
	False = &Formula{Negated: true}
)

// Truth returns True or False.
func Truth(b bool) *Formula {
	if b {
		return True
	}
	return False
}

// Equal says that two terms are the same.
func Equal(left, right *term.Term) *Formula {
	return &Formula{Form: FormEqual, Left: left, Right: right}
}

// AtMost says that one integer is at most another.
func AtMost(left, right *term.Term) *Formula {
	return &Formula{Form: FormAtMost, Left: left, Right: right}
}

// Sorted says that t has a sort.
func Sorted(t *term.Term, sort *term.Sort) *Formula {
	return &Formula{Form: FormSorted, Left: t, Sort: sort}
}

// Value says that t has a sort and holds no stuck call.
func Value(t *term.Term, sort *term.Sort) *Formula {
	return &Formula{Form: FormValue, Left: t, Sort: sort}
}

// Normal says that no equation applies to t.
func Normal(t *term.Term) *Formula { return &Formula{Form: FormNormal, Left: t} }

// Smaller says that one term precedes another in the order of structural induction.
func Smaller(left, right *term.Term) *Formula {
	return &Formula{Form: FormSmaller, Left: left, Right: right}
}

// Exists says that some values of vars make all of body true.
func Exists(vars []*term.Term, body ...*Formula) *Formula {
	if len(vars) == 0 {
		return And(body...)
	}
	return &Formula{Vars: vars, Body: body}
}

// And returns a flat conjunction.
func And(conjuncts ...*Formula) *Formula {
	var body []*Formula
	for _, f := range conjuncts {
		switch {
		case f == False:
			return False
		case f.Form == FormExists && !f.Negated && len(f.Vars) == 0:
			body = append(body, f.Body...)
		default:
			body = append(body, f)
		}
	}
	switch len(body) {
	case 0:
		return True
	case 1:
		return body[0]
	}
	return &Formula{Body: body}
}

// Or returns a disjunction.
func Or(disjuncts ...*Formula) *Formula {
	opposites := make([]*Formula, len(disjuncts))
	for i, f := range disjuncts {
		opposites[i] = f.Not()
	}
	return And(opposites...).Not()
}

// Not returns the opposite of f.
func (f *Formula) Not() *Formula {
	if f == True || f == False {
		return Truth(f == False)
	}
	opposite := *f
	opposite.Negated = !f.Negated
	return &opposite
}

// Is reports whether f has that form and is not negated.
func (f *Formula) Is(form Form) bool { return f.Form == form && !f.Negated }

// IsClause reports whether f is a disjunction, which may be universal.
func (f *Formula) IsClause() bool { return f.Form == FormExists && f.Negated }

// Map returns f with change applied to each of its terms, bound variables included.
func (f *Formula) Map(change func(*term.Term) *term.Term) *Formula {
	if f == True || f == False {
		return f
	}
	image := &Formula{Form: f.Form, Negated: f.Negated, Sort: f.Sort}
	if f.Left != nil {
		image.Left = change(f.Left)
	}
	if f.Right != nil {
		image.Right = change(f.Right)
	}
	for _, v := range f.Vars {
		image.Vars = append(image.Vars, change(v))
	}
	for _, conjunct := range f.Body {
		image.Body = append(image.Body, conjunct.Map(change))
	}
	return image
}

// Any reports whether a term of f, or a subterm of one, passes the test.
func (f *Formula) Any(test func(*term.Term) bool) bool {
	for _, conjunct := range f.Body {
		if conjunct.Any(test) {
			return true
		}
	}
	return f.Left != nil && f.Left.Any(test) || f.Right != nil && f.Right.Any(test)
}

// Contains reports whether t occurs in f.
func (f *Formula) Contains(t *term.Term) bool {
	return f.Any(func(u *term.Term) bool { return term.Equal(t, u) })
}

// Same reports whether f and g are written alike, but for the order of an equality's sides.
func (f *Formula) Same(g *Formula) bool { return f.Negated == g.Negated && f.SameAtom(g) }

// SameAtom is Same, without regard to whether f and g themselves are negated.
func (f *Formula) SameAtom(g *Formula) bool {
	switch {
	case f.Form != g.Form || f.Sort != g.Sort:
		return false
	case f.Form == FormExists:
		return slices.EqualFunc(f.Vars, g.Vars, term.Equal) && slices.EqualFunc(f.Body, g.Body, (*Formula).Same)
	case term.Equal(f.Left, g.Left):
		return f.Right == nil || term.Equal(f.Right, g.Right)
	}
	return f.Form == FormEqual && term.Equal(f.Left, g.Right) && term.Equal(f.Right, g.Left)
}

// Hash is the same for formulas that are written alike.
func (f *Formula) Hash() uint64 {
	hash := uint64(f.Form) + 1
	if f.Negated {
		hash += 8
	}
	if f.Sort != nil {
		hash += uint64(f.Sort.Index) << 8
	}
	for _, t := range [2]*term.Term{f.Left, f.Right} {
		if t != nil {
			hash = hash*31 + t.Hash()
		}
	}
	for _, conjunct := range f.Body {
		hash = hash*0x9e3779b97f4a7c15 + conjunct.Hash()
	}
	return hash
}
