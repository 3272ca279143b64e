package main

import (
	"github.com/spf13/cobra"

	"reprove/diag"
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
		Args:              cobra.NoArgs,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(usageError)
	return root
}

// usageError reports a fault in the call, and points at the help.
func usageError(cmd *cobra.Command, err error) error {
	return (&diag.Error{Msg: err.Error()}).WithHint("see `%s --help`", cmd.CommandPath())
}
