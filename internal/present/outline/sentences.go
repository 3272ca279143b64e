package outline

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

func (s Sentence) String() string {
	var text strings.Builder
	for _, phrase := range s {
		text.WriteString(phrase.Text)
	}
	return text.String()
}

// say joins strings, which are words, and Sentences.
func say(pieces ...any) (s Sentence) {
	for _, piece := range pieces {
		if words, ok := piece.(string); ok {
			s = append(s, Phrase{Text: words})
		} else {
			s = append(s, piece.(Sentence)...)
		}
	}
	return s
}

func code(text string) Sentence { return Sentence{{text, true}} }

func listed(texts []string, separator string) (s Sentence) {
	for i, text := range texts {
		if i > 0 {
			s = say(s, separator)
		}
		s = say(s, code(text))
	}
	return s
}

// deduction is the sentences for a step that leaves one case: what it says, and what follows.
func (t *teller) deduction(at *tree, w *tactic.Wording) []Sentence {
	reason, learnt := t.reason(at, w), news(w, at.goal, at.cases[0].goal)
	if learnt == nil {
		return nil
	}
	if instance := at.addedInstance(); instance != nil && len(learnt) > 1 {
		said := w.Formula(instance)
		learnt = slices.DeleteFunc(learnt, func(fact string) bool { return fact == said })
		return []Sentence{say(reason, ", ", code(said), "."), say("So ", listed(learnt, " and "), ".")}
	}
	return []Sentence{say(reason, ", ", listed(learnt, " and "), ".")}
}

func (t *teller) reason(at *tree, w *tactic.Wording) Sentence {
	switch step := at.step; step.Rule {
	case kernel.Instantiate:
		return say("By ", t.instance(at, w))
	case kernel.Unfold:
		return say("By the equations for ", code(show(w, step.Term)))
	case kernel.Cases:
		return say("Simplification settles all forms of ", code(show(w, step.Term)), " but one. In that")
	case kernel.Combine:
		return say("By arithmetic")
	case kernel.Pair:
		return say("Since ", code(w.Formula(at.fact())), " must hold")
	}
	return say("As the alternative is absurd")
}

// ending is the sentence for a step that leaves no case.
func (t *teller) ending(at *tree, w *tactic.Wording) Sentence {
	switch step := at.step; step.Rule {
	case kernel.Instantiate:
		if step.Hypothesis == t.conjecture && at.goal.Rule != nil {
			return say("Then the state before breaks it too, against ", t.instance(at, w), ".")
		}
		return say("This contradicts ", t.instance(at, w), ".")
	case kernel.Unfold:
		return say("Each equation for ", code(show(w, step.Term)), " gives a contradiction.")
	case kernel.Cases:
		return say("Each form of ", code(show(w, step.Term)), " gives a contradiction.")
	case kernel.Cut:
		return say("Whether or not ", code(w.Formula(step.Formula)), ", this is absurd.")
	case kernel.Pair, kernel.Split:
		return say("But ", code(w.Formula(at.fact())), " cannot hold.")
	case kernel.Solver:
		return say("The solver finds that these facts cannot all hold.")
	case kernel.Combine:
		var facts []string
		for i, factor := range step.Factors {
			if factor != nil && factor.Sign() != 0 {
				facts = append(facts, w.Formula(at.goal.Facts()[i]))
			}
		}
		return say("By arithmetic, it cannot be that ", listed(facts, " and "), ".")
	}
	return say("The kernel has checked the rest of this case, which cannot be shown.")
}

// splitting is the sentence for a step that leaves several cases.
func (t *teller) splitting(at *tree, w *tactic.Wording) Sentence {
	switch step := at.step; step.Rule {
	case kernel.Unfold:
		return say("Consider which equation applies to ", code(show(w, step.Term)), ".")
	case kernel.Cases:
		if shapes, _ := at.goal.Simplifier().Shapes(step.Term.Sort()); len(shapes) > len(at.cases) {
			return say("Simplification settles all forms of ", code(show(w, step.Term)), " but these.")
		}
		return say("Consider the form of ", code(show(w, step.Term)), ".")
	case kernel.Cut:
		return say("Consider whether ", code(w.Formula(step.Formula)), ".")
	case kernel.Split:
		return say("Consider whether ", code(w.Formula(at.fact().Body[step.Item].Not())), ".")
	}
	return say("Consider the ways in which ", code(w.Formula(at.fact())), ".")
}

// instance names what an Instantiate step appeals to, and the values that it takes.
func (t *teller) instance(at *tree, w *tactic.Wording) Sentence {
	step := at.step
	var what Sentence
	var assertion *kernel.Assertion
	switch {
	case step.Hypothesis == t.conjecture:
		what, assertion = say("the induction hypothesis"), step.Hypothesis.Assertion()
	case step.Hypothesis != nil:
		what, assertion = say("the induction hypothesis for ", code(t.nameOf(step))), step.Hypothesis.Assertion()
	case step.Lemma == nil:
		return say("the fact that ", code(w.Formula(at.fact())))
	case isAxiom(step.Lemma):
		return say("the axiom that ", code(t.formula(step.Lemma.Assertion())))
	case step.Lemma.Claim() == nil:
		return say(t.nameOf(step), " (", code(t.law(step.Lemma.Assertion())), ")")
	default:
		what, assertion = say("lemma ", code(t.nameOf(step))), step.Lemma.Assertion()
	}
	if step.Lemma != nil && assertion.Pattern() != nil && at.goal.Rule != nil {
		if step.State == 0 {
			what = say(what, " before the step")
		} else {
			what = say(what, " after the step")
		}
	}
	var values []string
	for _, b := range step.Values {
		if name, value := t.variableName(assertion, b.Var), show(w, b.Value); name != value && name != "" && !b.Var.IsAdded() && !b.Value.IsAdded() {
			values = append(values, name+" := "+value)
		}
	}
	if values == nil {
		return what
	}
	return say(what, " (with ", listed(values, ", "), ")")
}

// variableName returns the name that a bound variable of an assertion has in its statement.
func (b *Book) variableName(a *kernel.Assertion, bound *term.Term) string {
	names := a.Names()
	if i := slices.IndexFunc(names, func(name term.Binding) bool { return term.Equal(name.Value, bound) }); i >= 0 {
		return b.stated(a, names[i].Var).Name()
	}
	return ""
}

// stated returns a variable as its statement has it. Those of a law have no names until it is worded.
func (b *Book) stated(a *kernel.Assertion, v *term.Term) *term.Term {
	if a == nil || a.Claim() != nil {
		return v
	}
	return b.lawWording(a).Term(v)
}

func (b *Book) lawWording(a *kernel.Assertion) *tactic.Wording {
	w := b.wording()
	for _, name := range a.Names() {
		w.Term(name.Value)
	}
	return w
}

func isAxiom(t *kernel.Theorem) bool {
	c, _ := t.Proof()
	return c == nil && t.Claim() == nil
}

// nameOf names the lemma, law or hypothesis of a step.
func (b *Book) nameOf(step kernel.Step) string {
	switch {
	case step.Hypothesis != nil:
		return step.Hypothesis.Claim().Name
	case step.Lemma.Claim() != nil:
		return step.Lemma.Claim().Name
	}
	return b.laws[b.law(step.Lemma.Assertion())]
}

// law states a derived law, and numbers it if it is new.
func (b *Book) law(a *kernel.Assertion) string {
	statement := b.formula(a)
	if b.laws[statement] == "" {
		b.laws[statement] = fmt.Sprint("law ", len(b.laws)+1)
	}
	return statement
}

// formula words an assertion about all values as "if A and B then C".
func (b *Book) formula(a *kernel.Assertion) string {
	w, denied := b.lawWording(a), logic.And(a.Violation().Body...)
	if !denied.Is(logic.FormExists) || denied.Vars != nil || len(denied.Body) == 0 {
		return w.Formula(denied.Not())
	}
	conclusion := len(denied.Body) - 1
	for i, f := range denied.Body {
		if f.Negated {
			conclusion = i
		}
	}
	premises := slices.Delete(slices.Clone(denied.Body), conclusion, conclusion+1)
	return "if " + w.Formula(logic.And(premises...)) + " then " + w.Formula(denied.Body[conclusion].Not())
}
