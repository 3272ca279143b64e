package main

import (
	"github.com/spf13/cobra"

	"reprove/internal/present/report"
	"reprove/internal/settle"
)

// printReport prints verdicts and diagnostics, and returns the exit status that they call for.
func printReport(cmd *cobra.Command, result *settle.Report, asJSON bool) error {
	if !asJSON {
		printFaults(cmd, result)
		report.NewPrinter(cmd.OutOrStdout()).Report(result)
	} else if err := report.JSON(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	return statusOf(result)
}

func printFaults(cmd *cobra.Command, result *settle.Report) {
	faults := report.NewPrinter(cmd.ErrOrStderr())
	faults.Sources = result.Sources
	faults.Diagnostics(result.Diagnostics)
}

func statusOf(result *settle.Report) error {
	switch {
	case result.Diagnostics.Err() != nil:
		return exitError
	case !result.Holds():
		return exitUnproved
	}
	return nil
}
