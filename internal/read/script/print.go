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
		if read, err := s.Claim(text); err == nil && statementText(p, read) == text {
			return text
		}
	}
	return statementText(term.Printer{Prefix: true}, c)
}

// statementText writes the claims that a prover can make up: Safety, Reachable, Stabilizes,
// and an Equation with one conclusion.
func statementText(p term.Printer, c *model.Claim) string {
	given := ""
	if len(c.Given) > 0 {
		given = " if " + p.Condition(c.Given)
	}
	switch {
	case c.Kind == model.Stabilizes:
		return fmt.Sprintf("stabilizes [%s]: %s |= %s ~> %s .", c.Name, p.Term(c.Pattern), p.Condition(c.Given), p.Condition(c.Then))
	case c.Kind == model.Reachable:
		return fmt.Sprintf("reachable [%s]: %s%s .", c.Name, p.Term(c.Pattern), given)
	case c.Pattern != nil && c.Never:
		return fmt.Sprintf("never [%s]: %s%s .", c.Name, p.Term(c.Pattern), given)
	case c.Pattern != nil:
		return fmt.Sprintf("invariant [%s]: %s |= %s%s .", c.Name, p.Term(c.Pattern), p.Condition(c.Then), given)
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
	case g.Method == model.InductionOn:
		words = append(words, "induction", "on")
		for _, v := range g.On {
			words = append(words, term.Printer{Vars: s.vars}.Term(v))
		}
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
