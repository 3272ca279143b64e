package prover

import (
	"reprove/internal/check/markov"
	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/search/stage"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

func reportOf(r *settle.Report) *Report {
	plain := &Report{
		Assumptions: each(r.Assumptions, report.Kept), Diagnostics: each(r.Diagnostics, diagnosticOf),
		AllowAssumed: r.AllowAssumed, Sources: r.Sources,
	}
	blocks := map[*model.Block]*Block{} // the verdicts of a block share it
	for _, v := range r.Verdicts {
		if blocks[v.Block] == nil {
			blocks[v.Block] = blockOf(v.Block)
		}
		plain.Verdicts = append(plain.Verdicts, verdictOf(v, blocks[v.Block]))
	}
	if r.Certificate != nil {
		plain.Certificate = &Certificate{r.Certificate.Write}
	}
	return plain
}

func diagnosticOf(d *diag.Error) *Diagnostic {
	return &Diagnostic{Pos(d.Pos), report.Kept(d.Msg), report.Kept(d.Hint), d.Warning}
}

func verdictOf(v *settle.Verdict, block *Block) *Verdict {
	plain := &Verdict{
		Block: block, Claim: claimOf(v.Block, v.Claim), Status: Status(v.Status),
		Uses: v.Uses, Unused: v.Unused, RestsOn: v.RestsOn, Hypotheses: each(v.Hypotheses, report.Kept),
		Inferred: each(v.Inferred, func(lemma *model.Claim) *Claim { return claimOf(v.Block, lemma) }),
		Vacuous:  v.Vacuous, Elapsed: v.Elapsed, Reason: report.Kept(v.Reason), Params: v.Params,
		Trace:     each(v.Trace, func(s model.Step) Step { return Step{ruleOf(s.Rule), termOf(s.State)} }),
		Witness:   each(v.Witness, func(b term.Binding) Binding { return Binding{b.Var.Name(), termOf(b.Value)} }),
		Stages:    each(v.Stages, graphOf),
		OpenRules: each(report.OpenRules(v), ruleOf),
	}
	plain.States, plain.Queries, plain.Covers = v.States, v.Queries, report.Kept(v.Covers)
	plain.Argument = report.Argument(v)
	if v.Loop != nil {
		plain.Loop = new(Loop(*v.Loop))
	}
	if v.Failure != nil {
		plain.Failure = report.Kept(v.Failure.Text)
	}
	if v.Chance != nil {
		plain.Chance = &Chance{each(v.Chance.Figures, figureOf)}
	}
	if c := v.CTI; c != nil {
		plain.CTI = &CTI{ruleOf(c.Rule), termOf(c.Before), termOf(c.After)}
	}
	if g := v.Goal; g != nil {
		plain.Goal = &Goal{ruleOf(g.Rule), termOf(g.Before), termOf(g.After), each(g.Facts, report.Kept)}
	}
	if v.Suggestion != nil {
		plain.Suggestion = claimOf(v.Block, v.Suggestion)
	}
	return plain
}

func blockOf(b *model.Block) *Block {
	plain := &Block{Name: b.Name, Pos: Pos(b.Pos), End: Pos(b.End), OpenSorts: report.OpenSorts(b)}
	if b.Found != nil {
		plain.Origin = b.Found.Origin
	}
	return plain
}

func claimOf(block *model.Block, c *model.Claim) *Claim {
	plain := &Claim{c.Name, Pos(c.Pos), Pos(c.End), c.Text}
	if c.IsInferred() {
		plain.Text = report.Statement(block, c)
	}
	return plain
}

func termOf(t *term.Term) Term { return Term(report.Term(t)) }

func ruleOf(rule *term.Statement) *Rule {
	if rule == nil {
		return nil
	}
	return &Rule{rule.Label, Pos(rule.Pos)}
}

func figureOf(f *chance.Figure) *Figure {
	plain := &Figure{
		Possibility: f.Possibility(), Value: f.Value, Fails: f.Theorem == nil,
		Outcomes: each(f.Outcomes, func(o markov.Outcome) Outcome { return Outcome{termOf(o.Value), o.Probability} }),
	}
	for i, param := range f.Params {
		plain.Params = append(plain.Params, Binding{param.Constant.Name, termOf(f.Values[i].Value)})
	}
	return plain
}

func graphOf(g stage.Graph) StageGraph {
	return StageGraph{g.Consensus, each(g.Stages, func(s stage.Stage) Stage {
		return Stage{s.Dead, s.AllDead, s.Deserted, string(s.Step), s.Speed.String(), s.Next}
	})}
}

// each converts a list, and keeps an empty one nil.
func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
