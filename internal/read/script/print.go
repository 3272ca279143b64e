package script

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Statement writes a claim as a line of the block, which reads back as the same claim.
// A claim that the user typed keeps its text.
func (s *Scope) Statement(c *model.Claim) string {
	if c.Text != "" {
		return c.Text
	}
	// Like Maude's, the plain notation can be ambiguous, as f(a, b) is beside an operator _,_.
	for _, p := range []term.Printer{{Vars: s.vars}, {Vars: s.vars, Parens: true}} {
		text := statementText(p, c)
		readsBack := func(typed string) bool {
			read, err := s.Claim(typed)
			return err == nil && statementText(p, read) == text
		}
		switch {
		case !readsBack(text):
		case s.completes():
			return statementText(p, abbreviated(c))
		default:
			return text
		}
		if s.completes() && readsBack(s.asTyped(text)) {
			return s.asTyped(text)
		}
	}
	return s.asTyped(statementText(term.Printer{Prefix: true}, c))
}

// statementText writes the claims that a prover can make up: all but refinements and those about chance.
func statementText(p term.Printer, c *model.Claim) string {
	given := guardText(p, c.Given)
	switch {
	case c.Kind == model.Terminates:
		return fmt.Sprintf("terminates [%s] .", c.Name)
	case c.Kind == model.LeadsTo:
		shared := ""
		if len(c.For) > 0 {
			shared = " for " + strings.Join(termTexts(term.Printer{Bare: true}, c.For), " ") + " "
		}
		return fmt.Sprintf("leadsto [%s]%s: %s%s ~> %s%s .", c.Name, shared, p.Term(c.Pattern), given, p.Term(c.Goal),
			guardText(p, c.Then))
	case c.Kind == model.Stabilizes:
		return fmt.Sprintf("stabilizes [%s]: %s |= %s ~> %s .", c.Name, p.Term(c.Pattern), p.Condition(c.Given),
			p.Condition(c.Then))
	case c.Kind == model.Reachable:
		return fmt.Sprintf("reachable [%s]: %s%s .", c.Name, p.Term(c.Pattern), given)
	case c.Pattern != nil && c.Never:
		return fmt.Sprintf("never [%s]: %s%s .", c.Name, p.Term(c.Pattern), given)
	case c.Pattern != nil:
		return fmt.Sprintf("invariant [%s]: %s |= %s%s .", c.Name, p.Term(c.Pattern), p.Condition(c.Then), given)
	case !c.Never && (len(c.Then) != 1 || c.Then[0].Form != term.Equals):
		formula := c.Then
		if len(c.Given) > 0 {
			formula = term.Condition{{Form: term.Implication, Parts: []term.Condition{c.Given, c.Then}}}
		}
		return fmt.Sprintf("lemma [%s]: %s .", c.Name, p.Condition(formula))
	}
	keyword, equation := "ceq", "true = false"
	if given == "" {
		keyword = "eq"
	}
	if !c.Never {
		equation = p.Pair(c.Then[0].Left, "=", c.Then[0].Right)
	}
	return fmt.Sprintf("%s [%s]: %s%s .", keyword, c.Name, equation, given)
}

func guardText(p term.Printer, guard term.Condition) string {
	if len(guard) == 0 {
		return ""
	}
	return " if " + p.Condition(guard)
}

func termTexts(p term.Printer, terms []*term.Term) (texts []string) {
	for _, t := range terms {
		texts = append(texts, p.Term(t))
	}
	return texts
}

// rankingWords writes what follows `by ranking`.
func (s *Scope) rankingWords(g *model.Group) []string {
	p := term.Printer{Vars: s.vars}
	texts := termTexts(p, g.Ranking)
	for i, text := range texts {
		if strings.Contains(text, " ; ") {
			texts[i] = "(" + text + ")"
		}
	}
	words := []string{strings.Join(texts, " ; ")}
	if g.RankedState != nil {
		words = append(words, "on", p.Term(g.RankedState))
	}
	if len(g.Helpful) > 0 {
		words = append(append(words, "helpful"), g.Helpful...)
	}
	return words
}

// ProveLine writes the prove or assume line of a group.
func (s *Scope) ProveLine(g *model.Group) string {
	words := slices.Concat([]string{"prove"}, model.Names(g.Claims), []string{"by"})
	switch {
	case g.Assume:
		return "assume " + strings.Join(model.Names(g.Claims), " ") + " ."
	case g.Method == model.Auto:
		words = append(words, "auto")
	case g.Method == model.Simplify:
		words = append(words, "simplify")
	case g.Method == model.Ranking:
		words = append(append(words, "ranking"), s.rankingWords(g)...)
	case g.Method == model.InductionOn:
		words = append(append(words, "induction", "on"), termTexts(term.Printer{Vars: s.vars}, g.On)...)
	default:
		words = append(words, "induction")
	}
	for _, hint := range g.Hints {
		words = append(words, "then", s.Step(hint))
	}
	if g.Explicit && len(g.Lemmas) > 0 {
		words = append(append(words, "using"), model.Names(g.Lemmas)...)
	}
	return strings.Join(words, " ") + " ."
}

// Step writes a manual step.
func (s *Scope) Step(hint model.Hint) string {
	p, text := term.Printer{Vars: s.vars}, ""
	if hint.Rule == "init" {
		text = "in init "
	} else if hint.Rule != "" {
		text = "in rule " + hint.Rule + " "
	}
	switch {
	case hint.If != nil:
		return text + "cases if " + p.Condition(hint.If)
	case hint.Cases != nil:
		return text + "cases " + p.Term(hint.Cases)
	case hint.Unfold != nil:
		return text + "unfold " + p.Term(hint.Unfold)
	}
	text += "use " + hint.Use.Name
	var values []string
	for _, b := range hint.With {
		values = append(values, b.Var.Name()+" := "+p.Term(b.Value))
	}
	if values != nil {
		text += " with " + strings.Join(values, ", ")
	}
	return text
}
