package report

import (
	"strings"

	"reprove/internal/present/outline"
	"reprove/internal/settle"
)

// Argument returns the paragraphs of the argument for a liveness claim, if the verdict has one.
func Argument(v *settle.Verdict) (paragraphs []string) {
	if v.Argument == nil {
		return nil
	}
	proof, _ := outline.NewBook(v.Block).Proofs(v)
	for _, part := range proof.Parts {
		var text strings.Builder
		for _, sentence := range part.Case().Argument {
			text.WriteString(" ")
			for _, phrase := range sentence {
				text.WriteString(phrase.Text)
			}
		}
		paragraphs = append(paragraphs, Kept(text.String()[1:]))
	}
	return paragraphs
}
