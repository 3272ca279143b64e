package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"reprove/internal/diag"
)

// fileDiagnostics holds diagnostics by the path of their file.
type fileDiagnostics map[string][]protocol.Diagnostic

// diagnostics returns the faults so far, and the verdicts that need attention.
func (c *check) diagnostics() fileDiagnostics {
	latest := c.latest.Load()
	all := fileDiagnostics{c.path: nil}
	for _, fault := range latest.Faults {
		severity, message := protocol.DiagnosticSeverityError, fault.Msg
		if fault.Warning {
			severity = protocol.DiagnosticSeverityWarning
		}
		if fault.Hint != "" {
			message += "\nhint: " + fault.Hint
		}
		at := fault.Pos
		if !c.files.wasRead(at.File) {
			at = diag.StartOf(c.path)
		}
		where := spanOf(c.files.tokenAt(at))
		all.add(at.File, c.diagnostic(where, severity, message))
		if at.File != c.path && !fault.Warning {
			summary := fmt.Sprintf("%s:%d: %s", filepath.Base(at.File), at.Line, fault.Msg)
			all.add(c.path, c.diagnostic(c.index().loadOf(at.File), severity, summary, c.related(where, fault.Msg)))
		}
	}
	for _, f := range latest.Findings {
		if f.Severity == 0 {
			continue
		}
		var related []protocol.DiagnosticRelatedInformation
		if c.files.wasRead(f.Rule.File) {
			related = append(related, c.related(spanOf(c.files.tokenAt(f.Rule)), "the rule that breaks it"))
		}
		where := c.index().placeOf(f)
		all.add(where.from.File, c.diagnostic(where, f.Severity, f.Account, related...))
	}
	return all
}

func (c *check) diagnostic(
	where span, severity protocol.DiagnosticSeverity, message string, related ...protocol.DiagnosticRelatedInformation,
) protocol.Diagnostic {
	return protocol.Diagnostic{Range: c.files.rangeOf(where), Severity: severity, Message: protocol.String(message),
		Source: protocol.NewOptional("reprove"), RelatedInformation: related}
}

func (c *check) related(where span, message string) protocol.DiagnosticRelatedInformation {
	return protocol.DiagnosticRelatedInformation{Location: c.files.location(where), Message: message}
}

// maxDiagnostics limits those of one file, since a file of another language is all faults.
const maxDiagnostics = 500

// add adds a diagnostic unless its like is there.
func (f fileDiagnostics) add(path string, d protocol.Diagnostic) {
	isLike := func(other protocol.Diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }
	if len(f[path]) < maxDiagnostics && !slices.ContainsFunc(f[path], isLike) {
		f[path] = append(f[path], d)
	}
}

// publishFile sends the diagnostics of one file. The caller holds the server's lock.
func (s *server) publishFile(path string) {
	merged := fileDiagnostics{}
	for _, source := range slices.Sorted(maps.Keys(s.documents)) {
		for _, d := range s.documents[source].diagnostics[path] {
			merged.add(path, d)
		}
	}
	s.publish(uri.File(path), s.documents[path], merged[path])
}

// publish sends diagnostics for a document, or where that is nil, for a file that is not open.
func (s *server) publish(file uri.URI, d *document, diagnostics []protocol.Diagnostic) {
	params := &protocol.PublishDiagnosticsParams{URI: file}
	params.Diagnostics = append([]protocol.Diagnostic{}, diagnostics...) // never null
	if d != nil {
		params.URI, params.Version = d.uri, protocol.NewOptional(d.version)
	}
	_ = s.client.PublishDiagnostics(s.ctx, params) // a broken connection ends Serve
}
