package main

import (
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/internal/present/outline"
	"reprove/internal/present/report"
	"reprove/internal/read/model"
	"reprove/internal/settle"
)

type explainFlags struct{ proverFlags }

func newExplainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain FILE CLAIM",
		Short: "Print the proof of a claim as a textbook would",
		Long: `Explain prints the proof of a claim: its base case, the step for each rule, and why
each case closes. Of a claim that is not proved, it shows how far the proof gets.

CLAIM is a name, or BLOCK.NAME where several blocks have it. It may name an inferred lemma.`,
		Example: "  reprove explain cloud.proof goal",
		Args:    withUsage(cobra.ExactArgs(2)),
		RunE:    flags.run,
	}
	flags.declare(cmd)
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	name := args[1]
	isNamed := func(block *model.Block, own string) bool { return name == own || name == block.Name+"."+own }
	f.options.Survey = true
	f.options.Only = func(block *model.Block, claim *model.Claim) bool { return isNamed(block, claim.Name) }
	result, err := f.check(cmd, args[:1])
	if err == nil && result.Verdicts == nil && result.Diagnostics.Err() == nil {
		f.options.Survey, f.options.Only = false, nil // it may be an inferred lemma
		result, err = f.check(cmd, args[:1])
	}
	if err != nil {
		return err
	}
	printFaults(cmd, result)
	if result.Diagnostics.Err() != nil {
		return exitError
	}

	printer := report.NewPrinter(cmd.OutOrStdout())
	var names []string
	named := &settle.Report{}
	for _, v := range result.Verdicts {
		names = append(names, v.Claim.Name)
		if isNamed(v.Block, v.Claim.Name) {
			named.Verdicts = append(named.Verdicts, v)
		}
	}
	if named.Verdicts != nil {
		printer.Explain(named.Verdicts...)
		return statusOf(named)
	}
	for _, v := range result.Verdicts {
		_, support := outline.NewBook(v.Block).Proofs(v)
		if i := slices.IndexFunc(support, func(p *outline.Proof) bool { return isNamed(v.Block, p.Name) }); i >= 0 {
			printer.Support(support[i])
			return statusOf(&settle.Report{Verdicts: []*settle.Verdict{v}})
		}
	}
	return diag.Unplacedf("no claim %s in %s", name, args[0]).Suggest(name, names)
}
