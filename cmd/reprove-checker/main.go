// Command reprove-checker is the package checker alone as a program. It imports only that and the standard library.
//
// It takes the steps of each derivation in a certificate again, and prints the claims that they prove as the checker
// holds them. It reads no source. What certificate.json says can make a result worse, but never better.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

// The exit statuses are those of `reprove verify`.
const (
	exitProved   = 0
	exitUnproved = 1 // a claim is open, assumed or not judged
	exitError    = 2
)

const usage = `usage: reprove-checker [--theory] [--allow-assumed] DIR

Checks the derivations in a certificate from "reprove check --certificate DIR".
It exits with 0 if it proves each claim, with 1 if some claim is open, assumed
or not judged, and with 2 if the certificate is rejected.

`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("reprove-checker", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	showTheory := flags.Bool("theory", false, "also print the sorts, operators, equations and rules that were checked")
	allowAssumed := flags.Bool("allow-assumed", false, "exit with 0 where claims are assumed")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return exitProved
	case err != nil:
		return exitError
	case flags.NArg() != 1:
		flags.Usage()
		return exitError
	}

	sections, err := judgeFolder(flags.Arg(0), *showTheory)
	if err != nil {
		fmt.Fprintln(stderr, "reprove-checker: the certificate is rejected:", printable(err.Error()))
		return exitError
	}
	out := bufio.NewWriter(stdout)
	counts := report(out, sections)
	switch err := out.Flush(); {
	case err != nil:
		fmt.Fprintln(stderr, "reprove-checker:", err)
		return exitError
	case counts[open]+counts[notJudged] > 0 || counts[assumed] > 0 && !*allowAssumed:
		return exitUnproved
	}
	return exitProved
}
