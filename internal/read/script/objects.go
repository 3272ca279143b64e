package script

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/object"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// Where a module has classes, an object in a pattern or a template also fits the objects of subclasses,
// and those with further attributes. Taken as typed, `never < O : Client | stage : holding > REST` would
// hold only because every client has a second attribute.

// exactly ends a claim whose objects are to be taken as typed. It is Maude's attribute "do not transform".
const exactly = "[dnt]"

func (s *Scope) completes() bool { return !s.isExact && s.block.Objects }

// exact returns s for text whose objects are not completed.
func (s *Scope) exact() *Scope {
	other := *s
	other.isExact = true
	return &other
}

// cutExactly returns the scope and the body of a claim that may end in [dnt].
func (s *Scope) cutExactly(body []token.Token) (*Scope, []token.Token) {
	if n := len(body) - 3; s.block.Objects && n > 0 && body[n].Text+body[n+1].Text+body[n+2].Text == exactly {
		return s.exact(), body[:n]
	}
	return s, body
}

// completePatterns completes the first n terms of p, and the patterns of its conditions.
func (s *Scope) completePatterns(p mixfix.Parse, n int) {
	if !s.completes() {
		return
	}
	names := object.NewNames(slices.Concat(p.Conds...).AppendTerms(slices.Concat(p.Terms, s.named))...)
	for i, pattern := range p.Terms[:n] {
		p.Terms[i] = names.Pattern(pattern)
	}
	for i, cond := range p.Conds {
		p.Conds[i] = mapPatterns(cond, names.Pattern)
	}
}

// mapPatterns applies f to the left side of each := in a condition.
func mapPatterns(cond term.Condition, f func(*term.Term) *term.Term) term.Condition {
	image := slices.Clone(cond)
	for i := range image {
		fragment := &image[i]
		if fragment.Form == term.Matches {
			fragment.Left = f(fragment.Left)
		}
		if fragment.Form != term.Named { // whose definition has had its turn
			fragment.Parts = slices.Clone(fragment.Parts)
			for j, part := range fragment.Parts {
				fragment.Parts[j] = mapPatterns(part, f)
			}
		}
	}
	return image
}

// completeTemplates completes those of count, sum and has in p. A class with subclasses gives a call for each.
func (s *Scope) completeTemplates(tokens []token.Token, p mixfix.Parse) (err error) {
	if !s.completes() {
		return nil
	}
	m := s.block.Module
	var complete func(*term.Term) *term.Term
	complete = func(t *term.Term) *term.Term {
		t = t.MapOperands(complete)
		if !t.Symbol().TakesTemplate() {
			return t
		}
		templates, inner := object.Templates(m, t.Arg(0))
		join := m.Special("number _+_")
		if t.Is(term.Has) {
			join = m.Special(term.Or)
		}
		if inner != nil || len(templates) > 1 && (join == nil || t.Is(term.Reaches)) {
			err = diag.Errorf(placeOf(t, tokens), "this template cannot name a class with subclasses").
				WithHint("write _ for the class of an object inside another term or in reaches, or define a function by equations")
			return t
		}
		calls := make([]*term.Term, len(templates))
		for i, template := range templates {
			calls[i] = t.WithTemplate(template)
		}
		if len(calls) == 1 {
			return calls[0]
		}
		return term.App(join, calls...)
	}
	for i, t := range p.Terms {
		p.Terms[i] = complete(t)
	}
	for i, cond := range p.Conds {
		p.Conds[i] = cond.Map(complete)
	}
	return err
}

// abbreviated returns a claim that is complete as one would type it.
func abbreviated(c *model.Claim) *model.Claim {
	short := *c
	patterns := slices.DeleteFunc([]*term.Term{c.Pattern, c.Goal}, func(t *term.Term) bool { return t == nil })
	all := slices.Concat(c.Given, c.Then).AppendTerms(slices.Concat(patterns, c.For))
	abbreviate := func(t *term.Term) *term.Term { return object.Abbreviate(t, all) }
	var inTemplates func(*term.Term) *term.Term
	inTemplates = func(t *term.Term) *term.Term {
		t = t.MapOperands(inTemplates)
		if t.Symbol().TakesTemplate() {
			return t.WithTemplate(abbreviate(t.Arg(0)))
		}
		return t
	}
	if c.Pattern != nil {
		short.Pattern = abbreviate(c.Pattern)
	}
	if c.Goal != nil {
		short.Goal = abbreviate(c.Goal)
	}
	short.Given = mapPatterns(c.Given.Map(inTemplates), abbreviate)
	short.Then = mapPatterns(c.Then.Map(inTemplates), abbreviate)
	return &short
}

// asTyped marks the text of a claim so that its objects are not completed.
func (s *Scope) asTyped(claim string) string {
	if !s.completes() {
		return claim
	}
	return strings.TrimSuffix(claim, ".") + exactly + " ."
}
