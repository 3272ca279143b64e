package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/internal/settle"
)

type checkFlags struct {
	proverFlags
	dot, html          string
	json, watch        bool
	junit, certificate string
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Prove or refute the claims in proof files",
		Long: `Check proves or refutes the claims in .proof files, in folders of them, and in
Peregrine .json protocols.`,
		Example: `  reprove check cloud.proof
  reprove check --certificate evidence proofs
  reprove check --shard 2/4 --junit results.xml proofs`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: flags.run,
	}
	flags.declare(cmd)
	cmd.Flags().BoolVar(&flags.json, "json", false, "print one JSON object instead of text")
	cmd.Flags().StringVar(&flags.junit, "junit", "", "write JUnit XML to `FILE` as well")
	cmd.Flags().StringVar(&flags.html, "html", "", "write a page to `FILE` as well, with graphs, cases and plots")
	cmd.Flags().StringVar(&flags.dot, "dot", "", "write the stage graphs to `FILE`, for Graphviz")
	cmd.Flags().StringVar(&flags.certificate, "certificate", "", "write a certificate for \"reprove verify\" to `DIR`")
	cmd.Flags().Var(shardFlag{&flags.options.Shard}, "shard", "check only the I-th of N shares of the files")
	cmd.Flags().BoolVarP(&flags.watch, "watch", "w", false, "check again whenever a file changes")
	cmd.MarkFlagsMutuallyExclusive("watch", "certificate")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	for _, output := range []string{f.html, f.dot, f.junit} {
		if slices.Contains([]string{".proof", ".maude"}, filepath.Ext(output)) || slices.Contains(paths, output) {
			return usageError(cmd, fmt.Errorf("%s looks like an input, and a report would replace it", output))
		}
	}
	if f.watch {
		return f.runWatching(cmd, paths)
	}
	return f.runOnce(cmd, paths)
}

func (f *checkFlags) runOnce(cmd *cobra.Command, paths []string) error {
	f.options.Certify, f.options.Survey = f.certificate != "", f.html != ""
	result, err := f.check(cmd, paths)
	if err != nil {
		return err
	}
	var failures []error
	if result.Certificate != nil {
		failures = append(failures, result.Certificate.Write(f.certificate))
	}
	write := func(path string, format func(io.Writer, *settle.Report) error) {
		if path != "" {
			var text bytes.Buffer
			failures = append(failures, format(&text, result), os.WriteFile(path, text.Bytes(), 0o666))
		}
	}
	write(f.dot, report.DOT)
	write(f.junit, report.JUnit)
	write(f.html, report.HTML)
	result.Diagnostics = append(result.Diagnostics, diag.From(errors.Join(failures...))...)
	return printReport(cmd, result, f.json)
}
