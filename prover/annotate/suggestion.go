package annotate

import (
	"strings"

	"reprove/prover"
)

// AddSuggestion returns the change that states the lemma which an open verdict suggests, and
// adds it to the claim's prove line. It returns nil if there is no such lemma or line.
func AddSuggestion(report *prover.Report, v *prover.Verdict) []Edit {
	group := v.Block.GroupOf(v.Claim)
	if v.Suggestion == nil || group.Pos.Line == 0 || !isWrittenIn(v.Block, group) {
		return nil
	}
	w := newWriter(v.Block, nil)
	statement, _ := w.state(v.Suggestion)
	statements := append(w.declarations(), statement, "prove "+w.written[v.Suggestion].Name)
	lines, afterKeyword := linesOf(report, group.Pos.File), group.Pos
	afterKeyword.Column += len("prove")
	_, indent := leadOf(lines, group.Pos)
	return withLineEndsOf(lines, []Edit{{group.Pos, afterKeyword, joinIndented(statements, indent)}})
}

// withLineEndsOf makes the lines that edits add end as those of their file do.
func withLineEndsOf(lines []string, edits []Edit) []Edit {
	if strings.HasSuffix(lines[0], "\r") {
		for i := range edits {
			edits[i].Text = strings.ReplaceAll(edits[i].Text, "\n", "\r\n")
		}
	}
	return edits
}
