package main

import (
	"errors"

	"github.com/spf13/cobra"

	"reprove/internal/present/annotate"
	"reprove/internal/present/report"
	"reprove/internal/read/input"
	"reprove/internal/save"
)

type inferFlags struct {
	proverFlags
	write bool
}

func newInferCommand() *cobra.Command {
	var flags inferFlags
	cmd := &cobra.Command{
		Use:   "infer FILE.proof",
		Short: "Print a proof file with the lemmas that auto finds",
		Long: `Infer prints a proof file with the lemmas that auto finds for its claims, and the
lines that prove them all by induction alone. Claims that stay open or are refuted
are reported on standard error, and keep their text.`,
		Example: `  reprove infer goal.proof
  reprove infer --write goal.proof`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: flags.run,
	}
	flags.declare(cmd)
	cmd.Flags().BoolVarP(&flags.write, "write", "w", false, "replace the file instead of printing it")
	return cmd
}

func (f *inferFlags) run(cmd *cobra.Command, paths []string) error {
	result, err := f.check(cmd, paths)
	if err != nil {
		return err
	}
	printFaults(cmd, result)
	if result.Diagnostics.Err() != nil {
		return exitError
	}
	path := input.Clean(paths[0])
	source, isFile := result.Sources[path]
	if !isFile {
		return usageError(cmd, errors.New("infer takes one proof file"))
	}
	edits := annotate.Edits(result, path)
	text := annotate.Apply(source, edits)
	if !f.write {
		_, err = cmd.OutOrStdout().Write(text)
	} else if edits != nil {
		err = save.Edit(path, source, text)
	}
	if err == nil && !result.Holds() {
		report.NewPrinter(cmd.ErrOrStderr()).Report(result)
		return exitUnproved
	}
	return err
}
