package term

import "slices"

// A Condition is a conjunction, read from left to right.
type Condition []Fragment

// A Fragment is one conjunct. A bare Bool term T is the equality T = true.
type Fragment struct {
	Form        Form
	Left, Right *Term
	Sort        *Sort

	// These make a formula, which only a proof block can hold.
	Parts []Condition
	Terms []*Term // the variables of a quantifier, or the arguments of a Named formula
	Name  string  // of a Named formula
}

// A Form tells the fragments apart.
type Form uint8

// The forms of a Fragment.
//
// A variable that := binds is known in the rest of its own Condition. In the premise of
// Implication it is known in the conclusion too, which must hold for each match.
// No bound variable occurs anywhere in its statement outside its scope.
const (
	Equals   Form = iota // Left = Right
	Matches              // Left := Right
	HasSort              // Left : Sort
	Rewrites             // Left => Right

	Negation    // ~ Parts[0]
	Disjunction // Parts[0] \/ Parts[1] \/ ...
	Implication // Parts[0] -> Parts[1]
	Forall      // forall Terms : Parts[0]
	Exists      // exists Terms : Parts[0]
	Named       // Name(Terms), which stands for Parts[0]
)

// IsFormula reports whether the fragment is made of Parts.
func (f Fragment) IsFormula() bool { return f.Form >= Negation }

// AppendVars adds to vars each variable of c that no quantifier binds, and that is not yet there.
func (c Condition) AppendVars(vars []*Term) []*Term {
	for _, fragment := range c {
		if fragment.IsFormula() {
			vars = fragment.appendFreeVars(vars)
			continue
		}
		vars = fragment.Left.AppendVars(vars)
		if fragment.Right != nil {
			vars = fragment.Right.AppendVars(vars)
		}
	}
	return vars
}

func (f Fragment) appendFreeVars(vars []*Term) []*Term {
	quantifies := f.Form == Forall || f.Form == Exists
	for _, v := range slices.Concat(f.Parts...).AppendVars(nil) {
		bound := quantifies && Index(f.Terms, v) >= 0
		if !bound && Index(vars, v) < 0 {
			vars = append(vars, v)
		}
	}
	return vars
}

// Map returns c with f applied to each of its terms, the variables of quantifiers included.
func (c Condition) Map(f func(*Term) *Term) Condition {
	image := slices.Clone(c)
	for i := range image {
		fragment := &image[i]
		if fragment.Left != nil {
			fragment.Left = f(fragment.Left)
		}
		if fragment.Right != nil {
			fragment.Right = f(fragment.Right)
		}
		fragment.Terms, fragment.Parts = slices.Clone(fragment.Terms), slices.Clone(fragment.Parts)
		for j, t := range fragment.Terms {
			fragment.Terms[j] = f(t)
		}
		for j, part := range fragment.Parts {
			fragment.Parts[j] = part.Map(f)
		}
	}
	return image
}
