package lsp

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"reprove/internal/present/annotate"
	"reprove/internal/present/report"
	"reprove/internal/settle"
)

// account returns a verdict with its evidence, as `check` prints it in the document's folder.
func (c *check) account(v *settle.Verdict) string {
	var text strings.Builder
	p := report.NewPrinter(&text)
	p.Headline(v)
	text.WriteString(remarks(v) + "\n")
	p.Evidence(v)
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "("+filepath.Dir(c.path)+string(filepath.Separator), "("))
}

func remarks(v *settle.Verdict) string {
	if text := report.Remarks(v); text != "" {
		return " (" + text + ")"
	}
	return ""
}

// A label is the short verdict beside a claim, or the totals beside a block.
type label struct {
	beside span
	text   string
}

func (c *check) labels() (labels []label) {
	r, finished := c.report()
	for _, block := range c.index().own() {
		verdicts := slices.DeleteFunc(slices.Clone(r.Verdicts), func(v *settle.Verdict) bool { return v.Block.Pos != block.whole.from })
		if finished && len(verdicts) > 0 {
			labels = append(labels, label{c.files.restOfLine(block.whole.from), report.NewPrinter(io.Discard).Totals(verdicts)})
		}
		for _, member := range block.members {
			if i := slices.IndexFunc(verdicts, member.isClaimOf); i >= 0 {
				labels = append(labels, label{member.whole, string(verdicts[i].Status) + remarks(verdicts[i])})
			} else if member.kind == claimKind && !finished {
				labels = append(labels, label{member.whole, "checking"})
			}
		}
	}
	return labels
}

func (s *server) InlayHint(_ context.Context, params *protocol.InlayHintParams) (hints []protocol.InlayHint, err error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	for _, l := range c.labels() {
		if at := c.files.position(l.beside.to); params.Range.Start.Line <= at.Line && at.Line <= params.Range.End.Line {
			hints = append(hints, protocol.InlayHint{Position: at, Label: protocol.String(l.text), PaddingLeft: new(true)})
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
		lenses = append(lenses, protocol.CodeLens{Range: c.files.rangeOf(point(l.beside.from)), Command: protocol.Command{Title: l.text}})
	}
	return lenses, nil
}

// CodeAction offers the lemmas that were found for the claims on the chosen lines.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	offer := func(title string, edits []annotate.Edit) {
		var changes []protocol.TextEdit
		for _, edit := range edits {
			changes = append(changes, protocol.TextEdit{Range: c.files.rangeOf(span{edit.From, edit.To}), NewText: edit.Text})
		}
		if changes != nil {
			actions = append(actions, &protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix),
				Edit: &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{params.TextDocument.URI: changes}}})
		}
	}
	r, _ := c.report()
	byAuto := false
	for _, v := range r.Verdicts {
		if v.Block.Pos.File != c.path || !isChosen(v, params.Range) {
			continue
		}
		byAuto = byAuto || v.Chain != nil
		if v.Suggestion != nil {
			offer("Add the lemma "+v.Suggestion.Name, annotate.AddSuggestion(r, v))
		}
	}
	if byAuto {
		offer("Insert the lemmas and proofs that auto found", annotate.Edits(r, c.path))
	}
	return actions, nil
}

// isChosen reports whether a range touches the lines of a claim or of its prove line.
func isChosen(v *settle.Verdict, chosen protocol.Range) bool {
	touches := func(first, last int) bool { return first <= int(chosen.End.Line)+1 && int(chosen.Start.Line)+1 <= last }
	group := v.Block.GroupOf(v.Claim)
	return v.Claim.Pos.File == v.Block.Pos.File && (touches(v.Claim.Pos.Line, v.Claim.End.Line) || touches(group.Pos.Line, group.End.Line))
}
