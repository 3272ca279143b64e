package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reprove/internal/front/lsp"
)

type lspFlags struct {
	proverFlags
	worker bool
}

func newLSPCommand() *cobra.Command {
	var flags lspFlags
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, as a language server",
		Long: `Lsp speaks the Language Server Protocol on standard input and output. An editor
starts it, and shows faults and verdicts in .proof and .maude files as you type.`,
		Args: withUsage(cobra.NoArgs),
		RunE: flags.run,
	}
	flags.declare(cmd)
	cmd.Flags().Lookup("jobs").Usage = "work on `N` groups of claims at once (default 16, or two for each core)"
	cmd.Flags().Bool("stdio", false, "accepted, since editors pass it; there is no other channel")
	cmd.Flags().Int("clientProcessId", 0, "accepted, since editors pass their `PID`; the server ends with its input")
	cmd.Flags().BoolVar(&flags.worker, "worker", false, "do the checks of another server")
	cmd.Flags().Lookup("worker").Hidden = true
	return cmd
}

func (f *lspFlags) run(cmd *cobra.Command, _ []string) error {
	if f.worker {
		lsp.Work(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), f.options)
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	worker := []string{program, "lsp", "--worker"}
	cmd.Flags().Visit(func(flag *pflag.Flag) { worker = append(worker, "--"+flag.Name+"="+flag.Value.String()) })
	stream := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout()}
	return lsp.Serve(cmd.Context(), stream, worker)
}
