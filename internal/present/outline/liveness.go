package outline

import (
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
	p.Parts = append(p.Parts, paragraph(opening(v.Claim, v.Argument)...))
	for _, stage := range slices.Concat(v.Argument.Detours, v.Argument.Stages) {
		sentences := []Sentence{reasoning(stage)}
		if stage.Stops != nil {
			sentences = append(sentences, prose("From then on, there is no step of "+labels(stage.Stops)+"."))
		}
		p.Parts = append(p.Parts, paragraph(sentences...))
	}
	ending := []Sentence{prose("So no step is left, but the run goes on for ever. That is a contradiction.")}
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

func opening(claim *model.Claim, a *rank.Account) []Sentence {
	supposition := "Suppose that in a fair run the left side holds, and the right side never comes."
	if claim.Kind == model.Terminates {
		supposition = "Suppose that a fair run never stops."
	}
	sentences := []Sentence{slices.Concat(prose(supposition+" Call its states "), code(a.State), prose("."))}
	if a.Frozen != nil {
		sentences = append(sentences, prose("Fix "+Listed(a.Frozen)+" as at the start of the wait."))
	}
	if a.Pending != "" {
		sentences = append(sentences, slices.Concat(prose("While the run waits, "), code(a.Pending), prose(" holds.")))
	}
	if a.Idle != nil {
		sentences = append(sentences, prose("It has no step of "+labels(a.Idle)+"."))
	}
	return sentences
}

func reasoning(s rank.Stage) Sentence {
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
	switch s.Kind {
	case rank.Falling:
		return slices.Concat(prose("The number "), code(s.Term), prose(" never rises, and cannot fall for ever."+settles))
	case rank.Fading:
		return slices.Concat(code(s.Term), prose(" never turns from false to true."+settles))
	case rank.Justice:
		return justice(name, where, s.WhenOffered)
	case rank.Compassion:
		return slices.Concat(prose("The rule "+name+" does not fire"), where,
			prose(". It is strongly fair, so in the end it is never able to."))
	case rank.Lemma:
		return slices.Concat(prose("The right side of "+name+" does not come"), where,
			prose(". So in the end its left side never holds there."))
	}
	return slices.Concat(prose("The left side of "+name+" never holds"), where,
		prose(", since its right side would follow and end the wait."))
}

func justice(name string, where Sentence, whenOffered bool) Sentence {
	if where == nil && !whenOffered {
		return prose("Now the rule " + name + " can always fire, but never does. That is not fair.")
	}
	if whenOffered {
		where = slices.Concat(where, prose(" in which that rule can fire"))
	}
	return slices.Concat(prose("The rule "+name+" is fair. From a state"), where,
		prose(", it could fire for ever and would not. So in the end no such state occurs."))
}

// labels lists the names of some rules, each once.
func labels(rules []*term.Statement) string {
	var names []string
	for _, rule := range rules {
		if name := RuleName(rule); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return Listed(names)
}
