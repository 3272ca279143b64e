// Package annotate writes what `auto` found into the user's file: the lemmas, and the lines that
// prove them by induction alone. It only adds text and replaces `prove ... by auto` lines, so
// comments and layout survive.
package annotate

import (
	"slices"
	"strings"

	"reprove/diag"
	"reprove/prover"
	"reprove/prover/model"
	"reprove/rewrite/token"
)

// An Edit puts Text in place of the characters from From up to, but not including, To.
type Edit struct {
	From, To diag.Pos
	Text     string
}

// Edits returns the changes to one file of a report, in order.
func Edits(report *prover.Report, path string) (edits []Edit) {
	lines := linesOf(report, path)
	verdicts := map[*model.Claim]*prover.Verdict{}
	var blocks []*model.Block
	for _, v := range report.Verdicts {
		if verdicts[v.Claim] = v; v.Block.Pos.File == path && !slices.Contains(blocks, v.Block) {
			blocks = append(blocks, v.Block)
		}
	}
	for _, block := range blocks {
		w := newWriter(block, verdicts)
		for _, group := range block.Plan {
			if group.Method == model.Auto && !group.Assume && isWrittenIn(block, group) {
				edits = append(edits, w.edits(group, lines)...)
			}
		}
	}
	return withLineEndsOf(lines, edits)
}

func linesOf(report *prover.Report, path string) []string {
	return strings.Split(token.Decode(report.Sources[path]), "\n")
}

// leadOf returns the text before pos on its line, and the blanks that this starts with.
func leadOf(lines []string, pos diag.Pos) (lead, indent string) {
	lead = string([]rune(lines[pos.Line-1])[:pos.Column-1])
	return lead, lead[:len(lead)-len(strings.TrimLeft(lead, " \t"))]
}

func joinIndented(statements []string, indent string) string {
	return strings.ReplaceAll(strings.Join(statements, "\n"+indent), indent+"\n", "\n")
}

// isWrittenIn reports whether a group is the block's own, and not one that `including` brought in.
func isWrittenIn(block *model.Block, group *model.Group) bool {
	at := group.Pos
	if at.Line == 0 {
		at = group.Claims[0].Pos
	}
	return at.File == block.Pos.File && at.Line >= block.Pos.Line && at.Line <= block.End.Line
}

func (w *writer) edits(group *model.Group, lines []string) []Edit {
	before, after := w.chain(group)
	if after == nil {
		return nil
	}
	start, end := group.Pos, group.End
	if start.Line == 0 {
		start, end = group.Claims[0].Pos, group.Claims[0].End
	}
	end.Column++
	lead, indent := leadOf(lines, start)
	indented := func(statements []string) string { return joinIndented(statements, indent) }
	if group.Pos.Line > 0 {
		return []Edit{{start, end, indented(append(before, after...))}}
	}

	// The lemmas go above the claim's comment, and the prove line below any comment beside it.
	for lead == indent && start.Line > w.block.Pos.Line+1 && isComment(lines[start.Line-2]) {
		start.Line--
		start.Column = 1 + len(lines[start.Line-1]) - len(strings.TrimLeft(lines[start.Line-1], " \t"))
	}
	last := []rune(strings.TrimSuffix(lines[end.Line-1], "\r"))
	if rest := string(last[end.Column-1:]); isComment(rest) {
		end.Column = len(last) + 1
	}
	proof := Edit{end, end, "\n" + indent + indented(after)}
	if before == nil {
		return []Edit{proof}
	}
	if start.Line > 1 && lead == indent && strings.TrimSpace(lines[start.Line-2]) != "" {
		start.Column = 1
		return []Edit{{start, start, "\n" + indent + strings.TrimSuffix(indented(append(before, "")), indent)}, proof}
	}
	return []Edit{{start, start, indented(append(before, ""))}, proof}
}

// isComment reports whether text is a comment that ends with its line.
func isComment(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "---") || strings.HasPrefix(text, "***")) &&
		!strings.HasPrefix(strings.TrimSpace(text[3:]), "(") && !strings.HasSuffix(text, ")")
}
