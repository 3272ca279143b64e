// Command reprove proves invariants of Maude specifications, for every number of processes.
//
// This package holds flags and exit status, one file for each subcommand. Package settle does
// the work, and package report prints it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/internal/save"
	"reprove/internal/settle"
	"reprove/rewrite/interrupt"
)

// An exitStatus is what a subcommand returns when it has already said what went wrong.
// Any other error is printed for it, and gives exitError.
type exitStatus int

const (
	exitUnproved exitStatus = 1 // a claim is refuted, open or assumed
	exitError    exitStatus = 2 // the input, the call or the machine is at fault
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// After Ctrl-C or SIGTERM, a command gets this long to end, and then this long to say so, whatever it is doing.
const (
	timeToEnd    = 400 * time.Millisecond
	timeToReport = 200 * time.Millisecond
)

func main() {
	tuneCollector()
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is a failed write
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status, err := interrupt.After(ctx, timeToEnd+timeToReport, func() (exitStatus, error) {
		return execute(ctx, newRootCommand(), os.Args[1:]), nil
	})
	if err != nil {
		status = exitError
	}
	exit(status)
}

// exit leaves no file half written.
func exit(status exitStatus) {
	save.Stop()
	os.Exit(int(status))
}

func execute(ctx context.Context, root *cobra.Command, args []string) exitStatus {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	root.SetArgs(args)
	root.SetOut(output{os.Stdout, cancel})
	_, err := interrupt.After(ctx, timeToEnd, func() (any, error) {
		return nil, diag.Recover(func() error { return root.ExecuteContext(ctx) })
	})
	var status exitStatus
	reported := errors.As(err, &status)
	if ctx.Err() != nil && status != exitError {
		err = context.Cause(ctx)
	} else if err == nil || reported {
		return status
	}

	faults := diag.From(err)
	// The arguments are read here, since the fault may be that they did not parse.
	if (slices.Contains(args, "--json") || slices.Contains(args, "--json=true")) && !reported {
		if report.JSON(root.OutOrStdout(), &settle.Report{Diagnostics: faults}) == nil {
			return exitError
		}
	}
	report.NewPrinter(root.ErrOrStderr()).Diagnostics(faults)
	return exitError
}

// output is standard output. A write that fails, on a closed pipe or a full disk, stops the command.
type output struct {
	file *os.File
	fail context.CancelCauseFunc
}

func (o output) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	if err != nil {
		o.fail(err)
	}
	return n, err
}

// Fd lets a printer see whether this is a terminal.
func (o output) Fd() uintptr { return o.file.Fd() }

// release is set by the linker in packaged builds.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
