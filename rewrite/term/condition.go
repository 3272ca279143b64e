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
// A := binds the variables of its pattern that have not occurred before it, where the arguments of a Named
// formula come before its body. They are known in the rest of its own Condition. In the premise of
// Implication they are known in the conclusion too, which must hold for each match.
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

// IsQuantifier reports whether the fragment is a Forall or an Exists.
func (f Fragment) IsQuantifier() bool { return f.Form == Forall || f.Form == Exists }

// IsAssertion reports whether the fragment is a bare Bool term.
func (f Fragment) IsAssertion() bool { return f.Form == Equals && f.Right.Is(True) }

// HasFormula reports whether c is more than a condition of Maude's.
func (c Condition) HasFormula() bool { return slices.ContainsFunc(c, Fragment.IsFormula) }

// Any reports whether a fragment of c, or of a formula in it, passes the test.
func (c Condition) Any(test func(Fragment) bool) bool {
	return slices.ContainsFunc(c, func(f Fragment) bool {
		return test(f) || slices.ContainsFunc(f.Parts, func(part Condition) bool { return part.Any(test) })
	})
}

// Equal reports whether two conditions are written alike, modulo axioms.
func (c Condition) Equal(d Condition) bool {
	same := func(a, b *Term) bool { return a == b || a != nil && b != nil && Equal(a, b) }
	return slices.EqualFunc(c, d, func(f, g Fragment) bool {
		return f.Form == g.Form && f.Sort == g.Sort && f.Name == g.Name && same(f.Left, g.Left) &&
			same(f.Right, g.Right) &&
			slices.EqualFunc(f.Terms, g.Terms, Equal) && slices.EqualFunc(f.Parts, g.Parts, Condition.Equal)
	})
}

// AppendTerms adds to terms all that Map would visit.
func (c Condition) AppendTerms(terms []*Term) []*Term {
	c.Any(func(f Fragment) bool {
		for _, side := range [...]*Term{f.Left, f.Right} {
			if side != nil {
				terms = append(terms, side)
			}
		}
		terms = append(terms, f.Terms...)
		return false
	})
	return terms
}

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
	if f.Form == Named {
		for _, arg := range f.Terms {
			vars = arg.AppendVars(vars)
		}
	}
	for _, v := range slices.Concat(f.Parts...).AppendVars(nil) {
		bound := f.IsQuantifier() && Index(f.Terms, v) >= 0
		if !bound && Index(vars, v) < 0 {
			vars = append(vars, v)
		}
	}
	return vars
}

// Free returns the variables of c that are not among known, and that neither a quantifier nor a match binds.
func (c Condition) Free(known []*Term) (free []*Term) {
	known = slices.Clone(known)
	need := func(t *Term) {
		if n := len(known); t != nil {
			known = t.AppendVars(known)
			free = append(free, known[n:]...)
		}
	}
	c.Any(func(f Fragment) bool {
		switch {
		case f.Form == Matches:
			need(f.Right)
			known = f.Left.AppendVars(known)
		case f.Form == Rewrites:
			need(f.Left)
			known = f.Right.AppendVars(known)
		case f.IsQuantifier():
			known = append(known, f.Terms...)
		default:
			for _, t := range append([]*Term{f.Left, f.Right}, f.Terms...) {
				need(t)
			}
		}
		return false
	})
	return free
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
