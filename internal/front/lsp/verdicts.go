package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"reprove/internal/present/annotate"
)

// A label is the short verdict beside a claim, or the totals beside a block.
type label struct {
	beside span
	text   string
}

func (c *check) labels() (labels []label) {
	latest := c.latest.Load()
	for _, block := range c.index().own() {
		start := block.whole.from
		i := slices.IndexFunc(latest.Totals, func(t totals) bool { return t.Block == start })
		if i >= 0 && latest.Finished {
			labels = append(labels, label{c.files.restOfLine(start), latest.Totals[i].Text})
		}
		findings := slices.DeleteFunc(slices.Clone(latest.Findings), func(f finding) bool { return f.Block != start })
		for _, member := range block.members {
			if i := slices.IndexFunc(findings, member.isClaimOf); i >= 0 {
				labels = append(labels, label{member.whole, findings[i].Label})
			} else if member.kind == claimKind && !latest.Finished {
				labels = append(labels, label{member.whole, "checking"})
			}
		}
	}
	for _, f := range latest.Findings {
		if f.Found && f.Claim.File == c.path {
			labels = append(labels, label{c.files.restOfLine(f.Claim), f.Label})
		}
	}
	return labels
}

func (s *server) InlayHint(
	_ context.Context, params *protocol.InlayHintParams,
) (hints []protocol.InlayHint, err error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	for _, l := range c.labels() {
		if at := c.files.position(l.beside.to); params.Range.Start.Line <= at.Line && at.Line <= params.Range.End.Line {
			hint := protocol.InlayHint{Position: at, Label: protocol.String(l.text), PaddingLeft: new(true)}
			hints = append(hints, hint)
		}
	}
	return hints, nil
}

func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, err error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	for _, l := range c.labels() {
		at := c.files.rangeOf(point(l.beside.from))
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: protocol.Command{Title: l.text}})
	}
	return lenses, nil
}

// CodeAction offers the lemmas that were found for the claims on the chosen lines.
func (s *server) CodeAction(
	_ context.Context, params *protocol.CodeActionParams,
) (actions []protocol.CommandOrCodeAction, err error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	offer := func(title string, edits []annotate.Edit) {
		var changes []protocol.TextEdit
		for _, edit := range edits {
			replaced := c.files.rangeOf(span{edit.From, edit.To})
			changes = append(changes, protocol.TextEdit{Range: replaced, NewText: edit.Text})
		}
		if changes != nil {
			edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{params.TextDocument.URI: changes}}
			kind := new(protocol.CodeActionKindQuickFix)
			actions = append(actions, &protocol.CodeAction{Title: title, Kind: kind, Edit: edit})
		}
	}
	latest := c.latest.Load()
	byAuto := false
	for _, f := range latest.Findings {
		if f.isChosen(params.Range) {
			byAuto = byAuto || f.ByAuto
			offer("Add the lemma "+f.Suggestion, f.AddSuggestion)
		}
	}
	if byAuto {
		offer("Insert the lemmas and proofs that auto found", latest.Inferred)
	}
	return actions, nil
}

// isChosen reports whether a range touches the lines of a claim or of its prove line.
func (f finding) isChosen(chosen protocol.Range) bool {
	first, last := int(chosen.Start.Line)+1, int(chosen.End.Line)+1
	return slices.ContainsFunc(f.Lines, func(lines [2]int) bool { return lines[0] <= last && first <= lines[1] })
}
