package report

import (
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
		text := ""
		for _, sentence := range part.Case().Argument {
			text += " "
			for _, phrase := range sentence {
				text += phrase.Text
			}
		}
		paragraphs = append(paragraphs, Kept(text[1:]))
	}
	return paragraphs
}
