// Package annotate writes what `auto` found into the user's file: the lemmas, and the lines that
// prove them by induction alone. It only adds text and replaces `prove ... by auto` lines, so
// comments and layout survive.
package annotate

import (
	"cmp"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// An Edit puts Text in place of the characters from From up to, but not including, To.
type Edit struct {
	From, To diag.Pos
	Text     string
}

// Edits returns the changes to one file of a report, in order.
func Edits(report *settle.Report, path string) (edits []Edit) {
	layout := LayoutOf(report.Sources[path])
	verdicts := map[*model.Claim]*settle.Verdict{}
	var blocks []*model.Block
	for _, v := range report.Verdicts {
		verdicts[v.Claim] = v
		if v.Block.Pos.File == path && v.Block.Found == nil && !slices.Contains(blocks, v.Block) {
			blocks = append(blocks, v.Block)
		}
	}
	for _, block := range blocks {
		w := newWriter(block, verdicts)
		for _, group := range block.Plan {
			if group.Method == model.Auto && !group.Assume && isWrittenIn(block, group) {
				edits = append(edits, w.edits(group, layout)...)
			}
		}
	}
	return edits
}

// AddSuggestion returns the change that states the lemma which an open verdict suggests, and
// adds it to the claim's prove line. It returns nil if there is no such lemma or line.
func AddSuggestion(report *settle.Report, v *settle.Verdict) []Edit {
	group := v.Block.GroupOf(v.Claim)
	if v.Suggestion == nil || !v.Block.Holds(group.Pos) {
		return nil
	}
	w := newWriter(v.Block, nil)
	statement, _ := w.state(v.Suggestion)
	statements := append(w.declarations(), statement, "prove "+w.written[v.Suggestion].Name)
	endOfKeyword := group.Pos
	endOfKeyword.Column += len("prove") - 1
	return []Edit{LayoutOf(report.Sources[group.Pos.File]).Instead(group.Pos, endOfKeyword, strings.Join(statements, "\n"))}
}

// isWrittenIn reports whether a group is the block's own, and not one that `including` brought in.
func isWrittenIn(block *model.Block, group *model.Group) bool {
	return block.Holds(cmp.Or(group.Pos, group.Claims[0].Pos))
}

// edits replaces a group's prove line with its chain, or puts that around a claim which has no such line.
func (w *writer) edits(group *model.Group, layout Layout) (edits []Edit) {
	before, after := w.chain(group)
	if after == nil {
		return nil
	}
	if !group.Pos.IsZero() {
		return []Edit{layout.Instead(group.Pos, group.End, strings.Join(append(before, after...), "\n"))}
	}
	claim := group.Claims[0]
	if before != nil {
		edits = append(edits, layout.above(claim.Pos, strings.Join(before, "\n")))
	}
	return append(edits, layout.After(claim.End, layout.Indent(claim.Pos.Line), strings.Join(after, "\n")))
}
