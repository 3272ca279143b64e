package report

import (
	"encoding/json"
	"io"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// jsonVersion changes when a field changes its meaning or goes. New fields leave it as it is.
const jsonVersion = 1

type jsonReport struct {
	Version     int              `json:"version"`
	Claims      []jsonClaim      `json:"claims"`
	Assumptions []string         `json:"assumptions"`
	Diagnostics []jsonDiagnostic `json:"diagnostics"`
}

type jsonPlace struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

type jsonClaim struct {
	Proof  string        `json:"proof"`
	Name   string        `json:"name"`
	Status settle.Status `json:"status"`
	jsonPlace
	Uses       []string          `json:"uses"`
	Unused     []string          `json:"unused,omitempty"`
	RestsOn    []string          `json:"rests_on,omitempty"`
	Hypotheses []string          `json:"hypotheses,omitempty"`
	Inferred   []string          `json:"inferred,omitempty"`
	Argument   []string          `json:"argument,omitempty"`
	Vacuous    bool              `json:"vacuous,omitempty"`
	Reason     string            `json:"reason,omitempty"`
	Failure    string            `json:"failure,omitempty"`
	At         string            `json:"at,omitempty"`
	Trace      []jsonStep        `json:"trace,omitempty"`
	Loop       *int              `json:"loop,omitempty"`
	From       *int              `json:"from,omitempty"`
	States     int               `json:"states,omitempty"`
	Queries    int               `json:"solver_steps,omitempty"`
	Covers     string            `json:"covers,omitempty"`
	Graphs     []jsonGraph       `json:"stage_graphs,omitempty"`
	Witness    map[string]string `json:"witness,omitzero"`
	CTI        *jsonCTI          `json:"cti,omitempty"`
	Goal       *jsonGoal         `json:"goal,omitempty"`
	Suggestion string            `json:"suggestion,omitempty"`
	Origin     string            `json:"origin,omitempty"`
	OpenSorts  []string          `json:"open_sorts,omitempty"`
	jsonChance
}

type jsonGoal struct {
	Rule   *string  `json:"rule"`
	Before string   `json:"before,omitempty"`
	After  string   `json:"after,omitempty"`
	Facts  []string `json:"facts"`
}

type jsonStep struct {
	Rule  *string `json:"rule"`
	State string  `json:"state"`
}

type jsonCTI struct {
	Rule   *string `json:"rule"`
	Before string  `json:"before"`
	After  string  `json:"after"`
}

type jsonDiagnostic struct {
	Severity string `json:"severity"`
	jsonPlace
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// JSON writes r as one object, in the form that docs/json.md describes.
func JSON(w io.Writer, r *settle.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(jsonReport{
		Version:     jsonVersion,
		Claims:      convert(r.Verdicts, claimToJSON),
		Assumptions: convert(r.Assumptions, Kept),
		Diagnostics: convert(r.Diagnostics, diagnosticToJSON),
	})
}

func claimToJSON(v *settle.Verdict) jsonClaim {
	claim := jsonClaim{
		Proof: v.Block.Name, Name: v.Claim.Name, Status: v.Status, jsonPlace: jsonPlace(v.Claim.Pos),
		Uses: append([]string{}, v.Uses...), Unused: v.Unused, RestsOn: v.RestsOn,
		Vacuous: v.Vacuous, Reason: Kept(v.Reason), At: v.Params,
		Hypotheses: convert(v.Hypotheses, Kept),
		Inferred:   convert(v.Inferred, func(lemma *model.Claim) string { return Statement(v.Block, lemma) }),
		Trace:      convert(v.Trace, stepToJSON),
		Graphs:     convert(v.Stages, graphToJSON), jsonChance: chanceToJSON(v.Chance),
	}
	claim.OpenSorts, claim.Argument = OpenSorts(v.Block), Argument(v)
	if v.Block.Found != nil {
		claim.Origin = v.Block.Found.Origin
	}
	claim.States, claim.Queries, claim.Covers = v.States, v.Queries, Kept(v.Covers)
	if v.Loop != nil {
		claim.Loop = &v.Loop.Start
	}
	if v.Loop != nil && v.Claim.Kind == model.LeadsTo {
		claim.From = &v.Loop.From
	}
	if v.Witness != nil {
		claim.Witness = map[string]string{}
		for _, b := range v.Witness {
			claim.Witness[b.Var.Name()] = Term(b.Value)
		}
	}
	if v.Failure != nil {
		claim.Failure = Kept(v.Failure.Text)
	}
	if v.CTI != nil {
		claim.CTI = &jsonCTI{Rule: label(v.CTI.Rule), Before: Term(v.CTI.Before), After: Term(v.CTI.After)}
	}
	if g := v.Goal; g != nil {
		facts := convert(g.Facts, Kept)
		claim.Goal = &jsonGoal{Rule: label(g.Rule), Before: Term(g.Before), After: Term(g.After), Facts: facts}
	}
	if v.Suggestion != nil {
		claim.Suggestion = Statement(v.Block, v.Suggestion)
	}
	return claim
}

func stepToJSON(s model.Step) jsonStep { return jsonStep{label(s.Rule), Term(s.State)} }

func diagnosticToJSON(d *diag.Error) jsonDiagnostic {
	severity := "error"
	if d.Warning {
		severity = "warning"
	}
	return jsonDiagnostic{Severity: severity, jsonPlace: jsonPlace(d.Pos), Message: Kept(d.Msg), Hint: Kept(d.Hint)}
}

func label(rule *term.Statement) *string {
	if rule == nil || rule.Label == "" {
		return nil
	}
	return &rule.Label
}

// convert never returns nil, so that an empty list prints as [].
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
