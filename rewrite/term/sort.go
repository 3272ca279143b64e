package term

import "reprove/internal/diag"

// A Sort is a sort of a signature, or the top of a kind, which also holds the terms with no sort.
type Sort struct {
	Name  string // the top of a kind is named [S1,S2], after the kind's maximal sorts
	Kind  *Kind
	Index int      // place in Kind.Sorts
	Pos   diag.Pos // of its first declaration

	Origin     string // the module that declares it, without arguments
	Predefined bool   // Origin is one of the predefined modules

	// Parameter marks a sort that a theory declares, such as X$Elt. It stands for any non-empty set.
	Parameter bool
	// Bounds are the supersorts that a theory declares, so that each instance is within them already.
	Bounds []*Sort
	// Open marks a loose sort of CafeOBJ, which may have any elements beside those that have names.
	Open bool
	// Quotient marks a sort of CafeOBJ in which different constructor terms may be one value, as two histories may.
	Quotient bool
	// Tight marks a sort that a mod! of CafeOBJ declares, and Hidden one that is written *[S]*.
	Tight, Hidden bool

	below    []bool  // by Index
	subsorts []*Sort // as declared
}

// A Kind is a connected component of the subsort order.
type Kind struct {
	// Sorts starts with the top of the kind. A sort comes before its subsorts.
	Sorts []*Sort
	Index int // place in Signature.Kinds

	signature *Signature
}

// Top returns the sort above all others of the kind.
func (k *Kind) Top() *Sort { return k.Sorts[0] }

func (k *Kind) String() string { return k.Top().Name }

// IsKind reports whether s is the top of its kind, and so no sort that a user declared.
func (s *Sort) IsKind() bool { return s.Index == 0 }

// Leq reports whether s is t or a subsort of t.
func (s *Sort) Leq(t *Sort) bool { return s.Kind == t.Kind && t.below[s.Index] }

// Meets returns the maximal common subsorts of s and t.
func (s *Sort) Meets(t *Sort) []*Sort {
	switch {
	case s.Leq(t):
		return []*Sort{s}
	case t.Leq(s):
		return []*Sort{t}
	case s.Kind != t.Kind || s.subsorts == nil || t.subsorts == nil:
		return nil
	}
	var meets []*Sort
next:
	for _, u := range s.Kind.Sorts[max(s.Index, t.Index):] {
		if !u.Leq(s) || !u.Leq(t) {
			continue
		}
		for _, m := range meets {
			if u.Leq(m) {
				continue next
			}
		}
		meets = append(meets, u)
	}
	return meets
}

func (s *Sort) String() string { return s.Name }
