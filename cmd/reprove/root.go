package main

import (
	"github.com/spf13/cobra"

	"reprove/internal/diag"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reprove",
		Short: "Prove invariants of Maude specifications, for every number of processes",
		Long: `reprove proves invariants of Maude specifications, for every number of processes,
or shows a trace that breaks them.

Exit status: 0 when every claim is proved; 1 when any is refuted, open or assumed;
2 for an error in the input, the call or the machine.`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCheckCommand(),
		newConvertCommand(),
		newExamplesCommand(),
		newExplainCommand(),
		newInferCommand(),
		newLSPCommand(),
		newNewCommand(),
		newRunCommand(),
		newShellCommand(),
		newVerifyCommand(),
	)
	return root
}

// withUsage makes a check of a subcommand's arguments point at the help.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// usageError reports a fault in the call, and points at the help.
func usageError(cmd *cobra.Command, err error) error {
	return diag.Unplacedf("%v", err).WithHint("see `%s --help`", cmd.CommandPath())
}
