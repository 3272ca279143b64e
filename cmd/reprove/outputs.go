package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/save"
)

// checkOutputs refuses outputs that would replace an input or each other, under whatever name.
func checkOutputs(outputs, inputs []string) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), save.IsStream)
	for i, output := range outputs {
		isSame := func(path string) bool { return save.Same(output, path) }
		if at := slices.IndexFunc(inputs, isSame); at >= 0 {
			return refuseOutput("writing %s would replace the input %s", output, inputs[at])
		}
		if at := slices.IndexFunc(outputs[:i], isSame); at >= 0 {
			return refuseOutput("two outputs would go to one file: %s and %s", outputs[at], output)
		}
		if isOpenAs(output, os.Stdout) || isOpenAs(output, os.Stderr) {
			return refuseOutput("two outputs would go to one file: %s and what reprove prints", output)
		}
	}
	return nil
}

// checkReportName refuses the name of a source, even of one that is no input.
// In `--dot *.json` the shell has made the first protocol the report.
func checkReportName(path string) error {
	target, _ := filepath.EvalSymlinks(path) // a file that is not there is no link
	for _, name := range []string{path, target} {
		switch strings.ToLower(filepath.Ext(name)) {
		case ".proof", ".maude", ".json", ".fm", ".cafe", ".mod":
			return refuseOutput("%s looks like an input, and a report would replace it", name)
		}
	}
	return nil
}

func isOpenAs(path string, open *os.File) bool {
	named, errNamed := os.Stat(path)
	opened, errOpened := open.Stat()
	return errNamed == nil && errOpened == nil && os.SameFile(named, opened)
}

func refuseOutput(format string, args ...any) error {
	return diag.Unplacedf(format, args...).WithHint("give the output another name")
}
