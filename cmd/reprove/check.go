package main

import (
	"bytes"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/check/certificate"
	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/internal/read/input"
	"reprove/internal/save"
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
Peregrine .json protocols. In CafeOBJ files it finds the invariants itself.`,
		Example: `  reprove check cloud.proof
  reprove check qlock.cafe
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
	files, _ := input.Files(paths) // the check reports any fault
	if err := f.checkOutputs(files); err != nil {
		return err
	}
	if f.watch {
		return f.runWatching(cmd, paths)
	}
	return f.runOnce(cmd, paths)
}

// A reportFile is a form of the report that goes to a file.
type reportFile struct {
	path   string
	format func(io.Writer, *settle.Report) error
}

func (f *checkFlags) reportFiles() []reportFile {
	all := []reportFile{{f.dot, report.DOT}, {f.junit, report.JUnit}, {f.html, report.HTML}}
	return slices.DeleteFunc(all, func(file reportFile) bool { return file.path == "" })
}

func (f *checkFlags) checkOutputs(inputs []string) error {
	var outputs []string
	for _, file := range f.reportFiles() {
		if err := checkReportName(file.path); err != nil {
			return err
		}
		if f.certificate != "" && certificate.Takes(f.certificate, file.path) {
			return refuseOutput("two outputs would go to one file: %s and the certificate", file.path)
		}
		outputs = append(outputs, file.path)
	}
	return checkOutputs(outputs, inputs)
}

func (f *checkFlags) runOnce(cmd *cobra.Command, paths []string) error {
	f.options.Certify = f.certificate != ""
	f.options.Survey, f.options.DropProofs = f.html != "", f.html == ""
	result, err := f.check(cmd, paths)
	if err != nil {
		return err
	}
	result.Diagnostics = append(result.Diagnostics, f.writeOutputs(result)...)
	return printReport(cmd, result, f.json)
}

func (f *checkFlags) writeOutputs(result *settle.Report) (faults diag.List) {
	// Only now is it known which files the inputs load.
	if err := f.checkOutputs(slices.Sorted(maps.Keys(result.Sources))); err != nil {
		return diag.From(err)
	}
	if result.Certificate != nil {
		faults = diag.From(result.Certificate.Write(f.certificate))
	}
	for _, file := range f.reportFiles() {
		var text bytes.Buffer
		err := file.format(&text, result)
		if err == nil {
			err = save.Write(save.File{Path: file.path, Content: text.Bytes()})
		}
		faults = append(faults, diag.From(err)...)
	}
	return faults
}
