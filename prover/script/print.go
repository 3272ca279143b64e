package script

import (
	"fmt"
	"slices"
	"strings"

	"reprove/prover/model"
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
		text := s.statementText(p, c)
		if read, err := s.Claim(text); err == nil && s.statementText(p, read) == text {
			return text
		}
	}
	return s.statementText(term.Printer{Prefix: true}, c)
}

// statementText writes the claims that a prover can make up: Safety, Reachable, Equation and Stabilizes.
func (s *Scope) statementText(p term.Printer, c *model.Claim) string {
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
	case c.Pattern != nil && given == "":
		return fmt.Sprintf("invariant [%s]: %s |= %s .", c.Name, p.Term(c.Pattern), p.Condition(c.Then))
	case c.Pattern != nil:
		given = " if " + p.Term(c.Pattern) + ` : Reach /\ ` + p.Condition(c.Given)
	}
	keyword, equation := "ceq", "true = false"
	if given == "" {
		keyword = "eq"
	}
	if !c.Never {
		left, right := asEquation(s.block.Module.Signature, c.Then)
		equation = p.Pair(left, "=", right)
	}
	return fmt.Sprintf("%s [%s]: %s%s .", keyword, c.Name, equation, given)
}

// asEquation returns the sides of one equation that says what some equalities say together.
func asEquation(sig *term.Signature, equalities term.Condition) (left, right *term.Term) {
	if len(equalities) == 1 {
		return equalities[0].Left, equalities[0].Right
	}
	var conjuncts []*term.Term
	for _, e := range equalities {
		conjunct := e.Left
		if !e.Right.Is(term.True) {
			conjunct = term.App(sig.Instance(term.Equality, e.Left.Kind()), e.Left, e.Right)
		}
		conjuncts = append(conjuncts, conjunct)
	}
	return term.App(sig.Special(term.And), conjuncts...), sig.Bool(true)
}

// ProveLine writes the prove or assume line of a group.
func (s *Scope) ProveLine(g *model.Group) string {
	words := slices.Concat([]string{"prove"}, claimNames(g.Claims), []string{"by"})
	switch {
	case g.Assume:
		return "assume " + strings.Join(claimNames(g.Claims), " ") + " ."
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
		words = append(append(words, "using"), claimNames(g.Lemmas)...)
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
	separator := " with "
	for _, b := range hint.With {
		text, separator = text+separator+b.Var.Name()+" := "+p.Term(b.Value), ", "
	}
	return text
}
