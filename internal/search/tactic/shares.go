package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// shareLaws uses the laws that bound counts of some elements by a count that takes them all in.
// They are why two majorities meet.
func (s *search) shareLaws(n *node, use lawUser) {
	calls := n.allCalls()[:n.inFacts]
	for _, whole := range calls {
		items := s.measured(n, whole)
		if items == nil {
			continue
		}
		parts := slices.DeleteFunc(slices.Clone(calls), func(part *term.Term) bool {
			other := s.measured(n, part)
			return other == nil || !term.Equal(other, items) || term.Equal(part, whole) || part.Symbol() == whole.Symbol() && !isTally(part) ||
				isTally(part) && isTally(whole) && !s.narrows(part, whole)
		})
		for i, a := range parts {
			if isTally(a) && isTally(whole) {
				s.useMeasureLaw(use, items, logic.AtMost(a, whole).Not())
			}
			for _, b := range parts[:i] {
				if a.Symbol() == b.Symbol() && (isTally(whole) && isTally(a) || differences(a, b) != nil) {
					exceeds := logic.AtMost(term.App(s.module.Special("number _+_"), a, b), whole).Not()
					s.useMeasureLaw(use, items, append(differences(a, b), exceeds)...)
				}
			}
		}
	}
}

// measured returns the unknown collection of which a call makes a number, or nil.
func (s *search) measured(n *node, call *term.Term) *term.Term {
	if !s.recurses(call) || !n.IsInteger(call) {
		return nil
	}
	at := 1
	if !isTally(call) {
		at = s.recursionArgument(call.Symbol())
	}
	isMeasured := func(arg *term.Term) bool { return arg.Any(s.recurses) }
	if at < 0 || !call.Args()[at].IsVar() || n.IsInteger(call.Args()[at]) || slices.ContainsFunc(call.Args(), isMeasured) {
		return nil
	}
	return call.Args()[at]
}

// narrows reports whether the template of one tally is that of another with some wildcards filled in.
func (s *search) narrows(part, whole *term.Term) bool {
	var fits func(t, template *term.Term) bool
	fits = func(t, template *term.Term) bool {
		return template.Is(term.Wildcard) || term.Equal(t, template) ||
			!t.IsVar() && !t.IsLiteral() && t.Symbol() == template.Symbol() && slices.EqualFunc(t.Args(), template.Args(), fits)
	}
	return part.Symbol() == whole.Symbol() && fits(part.Args()[0], whole.Args()[0])
}

// differences says that two calls differ in the first place where one of them has a variable and the other another value.
func differences(a, b *term.Term) []*logic.Formula {
	switch {
	case term.Equal(a, b) || a.Is(term.Wildcard) || b.Is(term.Wildcard):
	case a.IsVar() || b.IsVar():
		return []*logic.Formula{logic.Equal(a, b).Not()}
	case a.Symbol() == b.Symbol() && len(a.Args()) == len(b.Args()):
		for i, arg := range a.Args() {
			if found := differences(arg, b.Args()[i]); found != nil {
				return found
			}
		}
	}
	return nil
}

// useMeasureLaw uses the law that some facts about a collection never hold together.
func (s *search) useMeasureLaw(use lawUser, items *term.Term, facts ...*logic.Formula) {
	violation, values := generalise(facts)
	var on *term.Term
	var terms []*term.Term
	for _, b := range values {
		if terms = append(terms, b.Value); term.Equal(b.Value, items) {
			on = b.Var
		}
	}
	use(lawKey{kind: shares, function: s.module.Special(term.Successor), shape: violation.Map(nameless).Hash()}, func() []guess {
		guesses := []guess{{violation, on, kernel.Step{Rule: kernel.Cases, Term: on}}}
		violation.Any(func(t *term.Term) bool {
			if s.recurses(t) && !isTally(t) && s.hasOwise(t.Symbol()) {
				guesses = []guess{{violation, on, kernel.Step{Rule: kernel.Unfold, Term: t}}, guesses[0]}
			}
			return len(guesses) > 1
		})
		return guesses
	}, terms...)
}
