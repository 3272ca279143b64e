package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/present/annotate"
	"reprove/internal/present/report"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/internal/save"
	"reprove/internal/settle"
	"reprove/rewrite/module"
)

type inferFlags struct {
	proverFlags
	write bool
}

func newInferCommand() *cobra.Command {
	var flags inferFlags
	cmd := &cobra.Command{
		Use:   "infer FILE.proof | FILE.cafe...",
		Short: "Print a proof file with the lemmas that auto finds",
		Long: `Infer prints a proof file with the lemmas that auto finds for its claims, and the
lines that prove them all by induction alone. Claims that stay open or are refuted
are reported on standard error, and keep their text.

Given CafeOBJ files, it prints a new proof file for the invariants that they hold.`,
		Example: `  reprove infer goal.proof
  reprove infer --write goal.proof
  reprove infer qlock.cafe > qlock.proof`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: flags.run,
	}
	flags.declare(cmd)
	cmd.Flags().BoolVarP(&flags.write, "write", "w", false, "replace the file instead of printing it")
	return cmd
}

func (f *inferFlags) run(cmd *cobra.Command, paths []string) error {
	isOther := func(path string) bool { return !input.IsCafeOBJ(path, module.ReadFile) }
	ofCafeOBJ := !slices.ContainsFunc(paths, isOther)
	switch {
	case ofCafeOBJ && f.write:
		const fault = "--write replaces a proof file; for CafeOBJ files, redirect the output to one"
		return usageError(cmd, errors.New(fault))
	case !ofCafeOBJ && len(paths) > 1:
		return usageError(cmd, errors.New("infer takes one proof file"))
	}
	f.options.PreferLemmas = true
	result, err := f.check(cmd, paths)
	if err != nil {
		return err
	}
	printFaults(cmd, result)
	if result.Diagnostics.Err() != nil {
		return exitError
	}
	if ofCafeOBJ {
		err = printProofFile(cmd, result)
	} else {
		err = f.annotate(cmd, result, input.Clean(paths[0]))
	}
	if err == nil && !result.Holds() {
		report.NewPrinter(cmd.ErrOrStderr()).Report(result)
		return exitUnproved
	}
	return err
}

func printProofFile(cmd *cobra.Command, result *settle.Report) error {
	var blocks []*model.Block
	for _, v := range result.Verdicts {
		blocks = append(blocks, v.Block)
	}
	_, err := cmd.OutOrStdout().Write(annotate.ProofFile(slices.Compact(blocks), result.Verdicts))
	return err
}

func (f *inferFlags) annotate(cmd *cobra.Command, result *settle.Report, path string) (err error) {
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
	return err
}
