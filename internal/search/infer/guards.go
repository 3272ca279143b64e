package infer

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

// lastingGuards guesses that what a rule's guard says of numbers stays true while something that
// the rule brought about is there: a value was chosen by a majority, and that majority remains.
func (s *sample) lastingGuards(attempt *tactic.Attempt) (guesses []*guess) {
	anyState := term.Var("STATE", s.widest(s.States[0].Sort()))
	c, err := attempt.Add(&model.Claim{Kind: model.Safety, Pattern: anyState, Never: true})
	if err != nil {
		return nil
	}
	defer attempt.Drop(c)
	barred := map[uint64]bool{}
	for i := range c.Goals() {
		goal, _ := c.Goal(i)
		if goal.Evident() != nil || goal.Rule == nil || !slices.ContainsFunc(goal.Facts(), s.isAboutCounts) {
			continue
		}
		leaf, after, implied := &tactic.Leaf{Goal: goal}, goal.States()[1], map[uint64]bool{}
		whole := s.outlineOf(after, 0)
		if whole == nil {
			continue
		}
		for _, choice := range choices(whole.parts, 2*partCost) {
			o := s.outlineOf(after, choice.kept)
			if o == nil {
				continue
			}
			literals := s.literalsOf(leaf, o, implied, true)
			for _, l := range literals {
				if !s.isAboutCounts(l.formula) {
					continue
				}
				others := slices.DeleteFunc(slices.Clone(literals), func(other *literal) bool { return other.formula.Form != logic.FormEqual })
				g := s.cheapest(o, append(others, newLiteral(l.formula.Not(), 0)), choice.cost, barred, nil)
				if g != nil && slices.ContainsFunc(g.literals, func(l *literal) bool { return l.cost == 0 }) && len(guesses) < maxRelations {
					barred[g.key()], guesses = true, append(guesses, g)
				}
			}
		}
	}
	return guesses
}

// isAboutCounts reports whether a formula is a bound on what a function makes of a collection.
func (v *vocabulary) isAboutCounts(f *logic.Formula) bool {
	return f.Form == logic.FormAtMost && v.isUniversal(f)
}
