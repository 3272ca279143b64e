package simplify

import (
	"slices"

	"reprove/checker"
)

// JoinOf returns the collection that t is constructed with, or nil.
func JoinOf(t *term) *checker.Op {
	if t.Form() == checker.Construct && t.Op().IsCollection() {
		return t.Op()
	}
	return nil
}

func isSettled(t *term) bool { return t.IsRigid() || t.Form() == checker.Literal }

func (s *Simplifier) equal(t *term) *fact {
	for i := range 2 {
		a, b := t.Arg(i), t.Arg(1-i)
		switch {
		case a.Form() == checker.If && isSettled(b) && (!b.IsOnly(checker.Rationals) || s.isSmallChoice(a)):
			return s.lift(t, i)
		case a.Form() == checker.Fold && b.Form() == checker.Literal:
			return s.By(checker.Bracket, t)
		case a.IsRigid() && b.IsRigid():
			return s.By(checker.Invert, a, b)
		case JoinOf(a) != nil && (JoinOf(b) == JoinOf(a) || s.isExplicit(a.Op(), b)):
			if proof := s.cancel(a, b); proof != nil {
				return proof
			}
		case a.Form() == checker.Sum && s.hasOnlyChoices(s.LinearOf(a)) && s.hasOnlyChoices(s.LinearOf(b)):
			return s.By(checker.Bracket, t)
		}
	}
	return nil
}

// isExplicit reports whether all elements of a collection are in sight.
func (s *Simplifier) isExplicit(f *checker.Op, t *term) bool {
	isOpaque := func(part *term) bool { return !s.IsElement(f, part) }
	return t == s.Empty(f) || !slices.ContainsFunc(checker.Parts(f, t), isOpaque)
}

// cancel takes from two collections a part that they surely share, or that one of them cannot have.
func (s *Simplifier) cancel(a, b *term) *fact {
	f := a.Op()
	these, those := a.Args(), checker.Parts(f, b)
	op := s.Int(int(f.ID))
	if f.IsList() {
		for side, pair := range [][2]*term{{these[0], those[0]}, {these[len(these)-1], those[len(those)-1]}} {
			if s.IsElement(f, pair[0]) && (s.IsElement(f, pair[1]) || b == s.Empty(f)) {
				return s.By(checker.Cut, op, a, s.Int(side), b)
			}
		}
		return nil
	}
	at := slices.IndexFunc(these, func(part *term) bool { return slices.Contains(those, part) })
	if at < 0 && s.isExplicit(f, b) {
		at = slices.IndexFunc(these, func(part *term) bool {
			partners := 0
			for _, other := range those {
				if s.Equal(part, other) != s.False {
					partners++
				}
			}
			return s.IsElement(f, part) && partners <= 1
		})
	}
	if at < 0 {
		return nil
	}
	return s.inContext(s.By(checker.Split, op, a, s.Int(at), b))
}

// inContext simplifies the right side of an equation, each conjunct in the light of the others.
func (s *Simplifier) inContext(proof *fact) *fact {
	_, to := proof.Sides()
	proof = s.Then(proof, s.Simplify(to))
	return s.Then(proof, s.By(checker.InContext, After(to, proof)))
}
