package main

import (
	"io"

	"github.com/spf13/cobra"

	"reprove/internal/front/lsp"
)

func newLSPCommand() *cobra.Command {
	var flags proverFlags
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, as a language server",
		Long: `Lsp speaks the Language Server Protocol on standard input and output. An editor
starts it, and shows faults and verdicts in .proof and .maude files as you type.`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return lsp.Serve(cmd.Context(), struct {
				io.ReadCloser
				io.Writer
			}{io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout()}, flags.options)
		},
	}
	flags.declare(cmd)
	cmd.Flags().Lookup("jobs").Usage = "work on `N` groups of claims at once (default 16, or two for each core)"
	return cmd
}
