package main

import (
	"github.com/spf13/cobra"

	"reprove/internal/settle"
)

func newVerifyCommand() *cobra.Command {
	var flags proverFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify DIR [FILE...]",
		Short: "Recheck a certificate with no search",
		Long: `Verify replays a certificate from "reprove check --certificate DIR" through the checker.
With files, it must be a certificate for those. Without, it is checked against the
sources that it carries.`,
		Example: `  reprove verify --solver cvc5 evidence
  reprove verify evidence cloud.proof`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, stop := flags.withProgress(cmd)
			result, err := settle.Verify(cmd.Context(), args[0], args[1:], options)
			stop()
			if err != nil {
				return err
			}
			return printReport(cmd, result, asJSON)
		},
	}
	flags.declare(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object instead of text")
	return cmd
}
