package lsp

import (
	"io"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"reprove/internal/diag"
	"reprove/internal/present/annotate"
	"reprove/internal/present/report"
	"reprove/internal/settle"
)

// A summary is all that the editor shows of a check so far, as data that can pass between processes.
type summary struct {
	Findings []finding
	Totals   []totals
	Faults   diag.List
	Inferred []annotate.Edit // these write what auto found into the document
	Finished bool
}

// totals count the verdicts of the block that starts at a place.
type totals struct {
	Block diag.Pos
	Text  string
}

// A finding is what the editor shows of one verdict.
type finding struct {
	BlockName    string
	Block, Claim diag.Pos
	Lines        [][2]int // the first and last of the claim and of its prove line, if they are in the document
	Rule         diag.Pos // of the rule that breaks it, if one does

	Found bool // in a file of CafeOBJ, so that Claim is the place of an equation

	Label, Account string
	Severity       protocol.DiagnosticSeverity // 0 if it needs no attention

	ByAuto        bool
	Suggestion    string // the name of a lemma
	AddSuggestion []annotate.Edit
}

func summarize(r *settle.Report, path string) *summary {
	s := &summary{Faults: r.Diagnostics, Inferred: annotate.Edits(r, path)}
	byBlock := map[diag.Pos][]*settle.Verdict{}
	for _, v := range r.Verdicts {
		s.Findings = append(s.Findings, findingOf(r, v, path))
		byBlock[v.Block.Pos] = append(byBlock[v.Block.Pos], v)
	}
	for block, verdicts := range byBlock {
		s.Totals = append(s.Totals, totals{block, report.NewPrinter(io.Discard).Totals(verdicts)})
	}
	return s
}

func findingOf(r *settle.Report, v *settle.Verdict, path string) finding {
	f := finding{
		BlockName: v.Block.Name, Block: v.Block.Pos, Claim: v.Claim.Pos,
		Label: string(v.Status) + remarks(v), Account: account(v, filepath.Dir(path)), Severity: severityOf(v),
		ByAuto: v.Chain != nil, Found: v.Block.Found != nil,
	}
	if v.CTI != nil {
		f.Rule = v.CTI.Rule.Pos
	} else if v.Status == settle.Refuted && len(v.Trace) > 1 && v.Trace[len(v.Trace)-1].Rule != nil {
		f.Rule = v.Trace[len(v.Trace)-1].Rule.Pos
	}
	if v.Block.Pos.File != path || v.Claim.Pos.File != path {
		return f
	}
	group := v.Block.GroupOf(v.Claim)
	f.Lines = [][2]int{{v.Claim.Pos.Line, v.Claim.End.Line}, {group.Pos.Line, group.End.Line}}
	if v.Suggestion != nil {
		f.Suggestion = v.Suggestion.Name
		f.AddSuggestion = annotate.AddSuggestion(r, v)
	}
	return f
}

// account returns a verdict with its evidence, as `check` prints it in a folder.
func account(v *settle.Verdict, folder string) string {
	var text strings.Builder
	p := report.NewPrinter(&text)
	p.Headline(v)
	text.WriteString(remarks(v) + "\n")
	p.Evidence(v)
	if argument := report.Argument(v); argument != nil {
		text.WriteString("\n" + strings.Join(argument, "\n"))
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "("+folder+string(filepath.Separator), "("))
}

func remarks(v *settle.Verdict) string {
	if text := report.Remarks(v); text != "" {
		return " (" + text + ")"
	}
	return ""
}

func severityOf(v *settle.Verdict) protocol.DiagnosticSeverity {
	switch {
	case v.Status == settle.Refuted:
		return protocol.DiagnosticSeverityError
	case v.Status == settle.Assumed:
		return protocol.DiagnosticSeverityInformation
	case v.Status == settle.Open || v.Vacuous:
		return protocol.DiagnosticSeverityWarning
	}
	return 0
}
