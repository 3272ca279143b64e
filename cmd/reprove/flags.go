package main

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"reprove/internal/present/report"
	"reprove/internal/settle"
	"reprove/rewrite/interrupt"
)

// proverFlags are the flags of every subcommand that proves claims.
type proverFlags struct{ options settle.Options }

func (f *proverFlags) declare(cmd *cobra.Command) {
	cmd.Flags().UintVarP(&f.options.Jobs, "jobs", "j", 0,
		"work on `N` groups of claims at once (default one for each core)")
	f.options.Timeout, f.options.Solver = settle.DefaultTimeout, "z3"
	cmd.Flags().Var((*secondsFlag)(&f.options.Timeout), "timeout", "time limit for each claim")
	cmd.Flags().BoolVar(&f.options.AllowAssumed, "allow-assumed", false,
		"exit with status 0 although some claims are assumed")
	cmd.Flags().Var((*solverFlag)(&f.options.Solver), "solver", "SMT solver")
	_ = cmd.RegisterFlagCompletionFunc("solver",
		cobra.FixedCompletions([]string{"z3", "cvc5"}, cobra.ShellCompDirectiveNoFileComp))
}

// withProgress returns the options, set to show progress on standard error until stop is called.
func (f *proverFlags) withProgress(cmd *cobra.Command) (options settle.Options, stop func()) {
	options = f.options
	options.Progress, stop = report.ShowProgress(cmd.ErrOrStderr())
	return options, stop
}

func (f *proverFlags) check(cmd *cobra.Command, paths []string) (*settle.Report, error) {
	options, stop := f.withProgress(cmd)
	defer stop()
	ctx := cmd.Context()
	return interrupt.After(ctx, interrupt.Brief, func() (*settle.Report, error) {
		return settle.Check(ctx, paths, options)
	})
}

type secondsFlag time.Duration

func (*secondsFlag) Type() string { return "SECONDS" }

func (f *secondsFlag) String() string {
	return strconv.FormatFloat(time.Duration(*f).Seconds(), 'f', -1, 64)
}

func (f *secondsFlag) Set(text string) error {
	const most = 1e6
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(seconds) || seconds < 0.001 || seconds > most {
		return errors.New("want a number of seconds from 0.001 to 1000000")
	}
	*f = secondsFlag(seconds * float64(time.Second))
	return nil
}

type solverFlag string

func (*solverFlag) Type() string     { return "z3|cvc5" }
func (f *solverFlag) String() string { return string(*f) }

func (f *solverFlag) Set(name string) error {
	if name != "z3" && name != "cvc5" {
		return errors.New("want z3 or cvc5")
	}
	*f = solverFlag(name)
	return nil
}

type shardFlag struct{ *settle.Shard }

func (shardFlag) Type() string { return "I/N" }
