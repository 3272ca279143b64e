package outline

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/scene"
	"reprove/rewrite/term"
)

// imageParts tells what each rule does to the image, under a refinement that is proved.
func imageParts(system *model.System, claim *model.Claim) (parts []*Part) {
	for _, rule := range system.Rules {
		step := scene.Step(system, rule)
		part := &Part{Rule: rule, Text: ruleText(rule), Closing: ByReasoning}
		says := prose("The image stays as it is, or takes a step of the other system.")
		switch from, to := scene.Image(claim, step.Before), scene.Image(claim, step.After); {
		case from == nil || to == nil:
		case term.Equal(from, to):
			says, part.Closing = prose("The image stays as it is."), Impossible
		default:
			says = slices.Concat(prose("The image goes from "), code(printer.Term(from)), prose(" to "),
				code(printer.Term(to)), prose(". That is a step of the other system, or no change."))
		}
		part.Case = func() *Case { return &Case{Argument: []Sentence{says}} }
		parts = append(parts, part)
	}
	return parts
}

// groundsPart names the claims that a whole proof appeals to.
func groundsPart(uses []string) *Part {
	says := prose("All this follows from " + Listed(append(slices.Clone(uses), "the equations")) + ".")
	return paragraph(says)
}
