package outline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
	"reprove/internal/search/scene"
	"reprove/rewrite/term"
)

// timeToRetell bounds the search for the cases of one goal. Past it, the goal is told in one sentence.
const timeToRetell = 3 * time.Second

// A goal is one of an account, with what retells it.
type goal struct {
	prove.Goal
	account *prove.Account
	teller  *prove.Teller
}

func newPart(teller *prove.Teller, a *prove.Account, g prove.Goal) *Part {
	part := &Part{Base: g.Base, Rule: g.Rule, Constructor: g.Constructor, Uses: model.Names(g.Uses)}
	part.Case = sync.OnceValue(goal{g, a, teller}.tell)
	if g.Rule != nil {
		part.Text = ruleText(g.Rule)
	}
	switch {
	case g.Open != nil:
		part.Closing = Open
	case g.Uses != nil:
		part.Closing = ByLemma
	case g.Hypothesis:
		part.Closing = ByHypothesis
	case !g.Evident:
		part.Closing = ByReasoning
	}
	return part
}

func (g goal) tell() *Case {
	ctx, cancel := context.WithTimeout(context.Background(), timeToRetell)
	defer cancel()
	tellings, ok := g.teller.Retell(ctx, g.account, g.Goal)
	if g.Open != nil && (!ok || !slices.ContainsFunc(tellings, (*prove.Telling).IsOpen)) {
		if open := g.teller.OpenCase(ctx, g.Open, g.account.On); open != nil {
			return g.caseOf(open)
		}
		return &Case{Open: true}
	}
	if !ok {
		return &Case{Argument: []Sentence{g.summary()}}
	}
	all := slices.Clone(tellings)
	tellings = slices.DeleteFunc(tellings, func(t *prove.Telling) bool { return t.Evident && t.Form == nil })
	switch len(tellings) {
	case 0:
		return &Case{Argument: []Sentence{g.impossibility(all)}}
	case 1:
		return g.caseOf(tellings[0])
	}
	return g.ways(tellings)
}

// ways tells a goal that has several cases. Those in which the step plays no part take one sentence in all.
func (g goal) ways(tellings []*prove.Telling) *Case {
	lead := fmt.Sprintf("It could fail in %d ways.", len(tellings))
	told := slices.DeleteFunc(slices.Clone(tellings), g.isInherited)
	switch routine := len(tellings) - len(told); {
	case tellings[0].Form != nil:
		lead = fmt.Sprintf("There is a case for each form of %s.", tellings[0].Form.Var.Name())
	case len(told) == 0:
		lead += " In each, " + inherited
	case len(told) == 1:
		c := g.caseOf(told[0])
		c.Lead = prose(lead + " In all but one, " + inherited + " This step is left:")
		return c
	case routine > 0:
		lead += fmt.Sprintf(" In %d of them, %s That leaves:", routine, inherited)
	}
	c := &Case{Argument: []Sentence{prose(lead)}}
	for _, t := range told {
		c.Cases = append(c.Cases, g.caseOf(t))
	}
	return c
}

const inherited = "the state before breaks it too, against the induction hypothesis."

// isInherited reports whether the claim's own hypothesis is all that a case of a step needs.
func (g goal) isInherited(t *prove.Telling) bool {
	return t.Before != nil && len(t.Appeals) == 1 && t.Appeals[0].Claim == g.account.Claim
}

// impossibility says why a goal has no case to consider, given those that simplification refutes.
func (g goal) impossibility(evident []*prove.Telling) Sentence {
	subject := "an initial state"
	if g.Rule != nil {
		subject = "a step"
	}
	switch {
	case !g.Base && g.Rule == nil:
		return prose("It holds by simplification.")
	case len(evident) == 0 && g.Base:
		return prose("No initial state matches the pattern.")
	case len(evident) == 0:
		return prose("The rule cannot lead to the pattern.")
	case len(evident) == 1 && evident[0].Absurd != nil:
		need := code(evident[0].Absurd.String())
		return slices.Concat(prose("To break it, "+subject+" would need "), need, prose(", which is false."))
	}
	return prose("Simplification shows that " + subject + " cannot break it.")
}

// summary says what a closed goal rests on, where its cases are not known.
func (g goal) summary() Sentence {
	if g.Evident && g.grounds() == equations {
		return prose("It holds by simplification.")
	}
	return prose("It follows from " + g.grounds() + ".")
}

const equations = "the equations and arithmetic"

// grounds names all that the prover used for a goal.
func (g goal) grounds() string {
	names := model.Names(g.Uses)
	if g.Hypothesis || g.account.Method == model.InductionOn && !g.Base && g.Constructor == nil {
		names = slices.Insert(names, 0, "the induction hypothesis")
	}
	if g.Recursive {
		names = append(names, "an induction along the functions that it calls")
	}
	return cmp.Or(Listed(names), equations)
}

// longerArgument closes a case for which no short one was found.
const longerArgument = "A longer argument rules that out. It uses "

func (g goal) caseOf(t *prove.Telling) *Case {
	c := &Case{Lead: g.lead(t), Before: t.Before, After: t.After, Open: g.Open != nil && t.IsOpen()}
	for _, fact := range t.Facts {
		c.Facts = append(c.Facts, fact.String())
	}
	if len(t.Simplified) > 0 {
		intro := "By the equations, "
		if c.Open {
			intro = "The hypotheses do not rule out that "
		}
		c.Argument = append(c.Argument, slices.Concat(prose(intro), conjunction(t.Simplified), prose(".")))
	}
	switch {
	case c.Open:
		for _, hypothesis := range t.Hypotheses {
			c.Argument = append(c.Argument, slices.Concat(prose("The induction hypothesis is "), code(hypothesis), prose(".")))
		}
	case t.IsOpen():
		c.Argument = append(c.Argument, prose(longerArgument+g.grounds()+"."))
	case t.Cases != nil:
		c.Argument = append(c.Argument, prose("By the equations, one of these cases holds."))
		for _, inner := range t.Cases {
			lead := prose("Nothing more is known.")
			if len(inner.Facts) > 0 {
				lead = slices.Concat(conjunction(inner.Facts), prose("."))
			}
			c.Cases = append(c.Cases, &Case{Lead: lead, Argument: g.argument(inner)})
		}
	default:
		c.Argument = append(c.Argument, g.argument(t)...)
	}
	return c
}

func (g goal) lead(t *prove.Telling) Sentence {
	switch {
	case t.Form != nil && g.Constructor != nil:
		return slices.Concat(prose("Suppose that the step to "), code(printer.Term(t.Form.Value)), prose(" breaks it:"))
	case t.Form != nil:
		return slices.Concat(prose("Suppose that it fails for "), code(equation(*t.Form, "=")), prose(":"))
	case g.Base:
		return prose("Suppose that this initial state breaks it:")
	case t.Before != nil:
		return prose("Suppose that this step breaks it:")
	}
	return prose("Suppose that it fails:")
}

// argument says what each appeal gives, and that the last ones contradict the case.
func (g goal) argument(t *prove.Telling) (sentences []Sentence) {
	switch {
	case t.Evident:
		return []Sentence{prose("Simplification rules that out.")}
	case t.Appeals == nil:
		return []Sentence{prose("The equations and arithmetic rule that out.")}
	case g.isInherited(t):
		return []Sentence{prose("Then " + inherited)}
	}
	var denied []Sentence // the claims of which there is no more to say than their names
	for _, appeal := range t.Appeals {
		if appeal.Instance == nil || appeal.Instance.IsAbsurd() {
			denied = append(denied, g.source(t, appeal))
			continue
		}
		says := code(appeal.Instance.String())
		if appeal.So != nil {
			says = slices.Concat(says, prose(", so "), conjunction(appeal.So))
		}
		sentences = append(sentences, slices.Concat(prose("By "), g.source(t, appeal), prose(", "), says, prose(".")))
	}
	if denied == nil {
		return append(sentences, prose("That is a contradiction."))
	}
	return append(sentences, slices.Concat(prose("This contradicts "), joined(denied, " and "), prose(".")))
}

// source names a hypothesis or a lemma, and the terms at which it is used.
func (g goal) source(t *prove.Telling, appeal prove.Appeal) Sentence {
	name := "the induction hypothesis"
	switch {
	case appeal.IsLemma && appeal.After && t.Before != nil:
		name = "lemma " + appeal.Claim.Name + " after the step"
	case appeal.IsLemma && t.Before != nil && appeal.Claim.Kind == model.Safety:
		name = "lemma " + appeal.Claim.Name + " before the step"
	case appeal.IsLemma:
		name = "lemma " + appeal.Claim.Name
	case appeal.Claim != g.account.Claim:
		name += " for " + appeal.Claim.Name
	}
	if appeal.Instance == nil {
		return prose(name)
	}
	var values []Sentence
	for _, v := range appeal.Claim.Vars() {
		value := appeal.Instance.With.Lookup(v)
		if value == nil || v.IsAdded() || isRest(v, appeal.Claim.Pattern) {
			continue
		}
		isHistory := g.Constructor != nil && term.Index(t.Smaller, value) >= 0
		if !isHistory && printer.Term(value) != v.Name() {
			values = append(values, code(equation(term.Binding{Var: v, Value: value}, ":=")))
		}
	}
	if values == nil {
		return prose(name)
	}
	return slices.Concat(prose(name+" (with "), joined(values, ", "), prose(")"))
}

// isRest reports whether a variable of a pattern takes the other elements of a multiset, which a reader can see.
func isRest(v, pattern *term.Term) bool {
	return pattern != nil && pattern.Any(func(t *term.Term) bool {
		if t.IsVar() || !t.Symbol().Assoc || !t.Symbol().Comm {
			return false
		}
		return term.Index(t.Operands(), v) >= 0 && scene.Fits(t, v.Sort())
	})
}

var printer = term.Printer{Bare: true, Limit: 2000}

func equation(b term.Binding, sign string) string {
	return b.Var.Name() + " " + sign + " " + printer.Term(b.Value)
}

func conjunction(facts []scene.Fact) Sentence {
	var parts []Sentence
	for _, fact := range facts {
		parts = append(parts, code(fact.String()))
	}
	return joined(parts, " and ")
}
