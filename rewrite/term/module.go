package term

import "reprove/internal/diag"

// A Module is a flattened module: its own statements and those of all that it imports.
// It does not change once built, and goroutines may share it.
type Module struct {
	Name string
	Pos  diag.Pos
	*Signature

	Vars        map[string]*Term // the variables that the module itself declares
	Memberships []*Statement
	Equations   []*Statement
	Rules       []*Statement

	constructors constructors
}

// A Statement is a membership, an equation or a rule.
type Statement struct {
	Left  *Term
	Right *Term // nil in a membership
	Sort  *Sort // of a membership
	Cond  Condition

	Label    string
	Metadata string
	Owise    bool
	Nonexec  bool

	Pos        diag.Pos
	Origin     string // the module that states it, without arguments: "SET", "CLOUD"
	Predefined bool   // Origin is one of the predefined modules
	Axiom      bool   // Origin is a theory
}

// A Condition is a conjunction, read from left to right.
type Condition []Fragment

// A Fragment is one conjunct. A bare Bool term T is the equality T = true.
type Fragment struct {
	Form        Form
	Left, Right *Term
	Sort        *Sort
}

// A Form tells the fragments apart.
type Form uint8

// The forms of a Fragment.
const (
	Equals   Form = iota // Left = Right
	Matches              // Left := Right
	HasSort              // Left : Sort
	Rewrites             // Left => Right
)

// AppendVars adds to vars each variable of c that is not yet there.
func (c Condition) AppendVars(vars []*Term) []*Term {
	for _, fragment := range c {
		if vars = fragment.Left.AppendVars(vars); fragment.Right != nil {
			vars = fragment.Right.AppendVars(vars)
		}
	}
	return vars
}

// Map returns c with f applied to each of its terms.
func (c Condition) Map(f func(*Term) *Term) Condition {
	image := make(Condition, len(c))
	for i, fragment := range c {
		if fragment.Left = f(fragment.Left); fragment.Right != nil {
			fragment.Right = f(fragment.Right)
		}
		image[i] = fragment
	}
	return image
}
