package outline

import (
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/rank"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// ranking outlines the argument for a liveness claim, with a part for each of its stages.
func (b *Book) ranking(v *settle.Verdict) *Proof {
	p := &Proof{Name: v.Claim.Name, Statement: b.scope.Statement(v.Claim), Source: Stated,
		Proved: v.Proof != nil, Conjectured: v.Proof == nil, Method: "by contradiction"}
	p.Parts = append(p.Parts, paragraph(opening(v)...))
	for i, stage := range v.Argument.Stages {
		sentences := []Sentence{reasoning(v.Block, stage)}
		if stage.Stops != nil && i < len(v.Argument.Stages)-1 {
			sentences = append(sentences, prose("From then on, it takes no step by "+labels(v.Block, stage.Stops)+"."))
		}
		p.Parts = append(p.Parts, paragraph(sentences...))
	}
	ending := []Sentence{prose("That leaves no way for the run to go on, which is a contradiction.")}
	if v.Proof != nil {
		for _, needed := range v.Proof.Needs {
			p.Uses = append(p.Uses, needed.Claim.Name)
		}
	}
	if p.Uses != nil {
		ending = append(ending, prose("These steps use "+Listed(p.Uses)+"."))
	}
	p.Parts = append(p.Parts, paragraph(ending...))
	return p
}

// paragraph returns a part that has no cases.
func paragraph(sentences ...Sentence) *Part {
	return &Part{Closing: ByReasoning, Case: func() *Case { return &Case{Argument: sentences} }}
}

func opening(v *settle.Verdict) []Sentence {
	supposition := "Suppose that in a fair run the left side holds, and the right side never comes."
	if v.Claim.Kind == model.Terminates {
		supposition = "Suppose that a fair run never stops."
	}
	a := v.Argument
	sentences := []Sentence{slices.Concat(prose(supposition+" Call its states "), code(a.State), prose("."))}
	if len(a.Frozen) > 0 {
		sentences = append(sentences, prose("Fix "+Listed(a.Frozen)+" as at the start of the wait."))
	}
	for _, detour := range a.Detours {
		sentences = append(sentences, reasoning(v.Block, detour))
	}
	if a.Pending != "" {
		sentences = append(sentences, slices.Concat(prose("While the run waits, "), code(a.Pending), prose(" holds.")))
	}
	if a.Idle != nil && len(a.Stages) > 0 {
		sentences = append(sentences, prose("It takes no step by "+labels(v.Block, a.Idle)+"."))
	}
	return sentences
}

func reasoning(block *model.Block, s rank.Stage) Sentence {
	const settles = " So from some point on it stays the same."
	name := s.Name
	switch {
	case s.Values != nil:
		name += " (with " + Listed(s.Values) + ")"
	case s.Each != nil:
		name += " (for each " + Listed(s.Each) + ")"
	}
	var where Sentence
	if s.Term != "" {
		where = slices.Concat(prose(" where "), code(s.Term))
	}
	isLemma := s.Kind == rank.Lemma || s.Kind == rank.Detour
	if lemma := model.Find(block.AllClaims(), s.Name); isLemma && lemma != nil && lemma.Kind == model.Terminates {
		return prose("By " + name + ", the run comes to a state with no step.")
	}
	switch s.Kind {
	case rank.Falling:
		return slices.Concat(prose("The number "), code(s.Term), prose(" never rises, and cannot fall for ever."+settles))
	case rank.Fading:
		return slices.Concat(code(s.Term), prose(" never turns from false to true."+settles))
	case rank.Justice:
		return justice(name, where, s.WhenOffered)
	case rank.Compassion:
		return slices.Concat(prose("The rule "+name+" is strongly fair, but does not fire"), where,
			prose(". So from some point on it is not able to."))
	case rank.Lemma:
		return slices.Concat(prose("The right side of "+name+" does not come"), where,
			prose(". So from some point on its left side does not hold."))
	}
	return slices.Concat(prose("The left side of "+name+" never holds"), where,
		prose(", since its right side would follow and end the wait."))
}

func justice(name string, where Sentence, whenOffered bool) Sentence {
	switch {
	case where == nil && whenOffered:
		return prose("The rule " + name + " is fair. Once able to fire, it would stay so and never fire. So it is never able to.")
	case where == nil:
		return prose("The rule " + name + " is fair, but would now always be able to fire, and never do so.")
	case whenOffered:
		where = slices.Concat(where, prose(" and that rule can fire"))
	}
	return slices.Concat(prose("The rule "+name+" is fair. From a state"), where,
		prose(", it would always be able to fire, and never do so. So no such state occurs."))
}

// labels lists some rules of a block. A label that other rules bear too comes with its line.
func labels(block *model.Block, rules []*term.Statement) string {
	var names []string
	for _, rule := range rules {
		name := RuleName(rule)
		isLeftOut := func(other *term.Statement) bool { return RuleName(other) == name && !slices.Contains(rules, other) }
		if slices.ContainsFunc(block.Rules, isLeftOut) {
			name += fmt.Sprintf(" (line %d)", rule.Pos.Line)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return listed(names, "or")
}
