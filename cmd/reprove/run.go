package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/rewrite/command"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/token"
)

// runLimits are the flags that bound each Maude command.
type runLimits struct{ rewrites, depth, states, megabytes, jobs uint }

func (l *runLimits) addFlags(cmd *cobra.Command) {
	defaults, flags := reduce.DefaultLimits(), cmd.Flags()
	flags.UintVar(&l.rewrites, "max-rewrites", uint(defaults.Rewrites), "stop an evaluation after `N` rewrites")
	flags.UintVar(&l.depth, "max-depth", uint(defaults.Depth), "stop an evaluation at `N` nested calls")
	flags.UintVar(&l.states, "max-states", search.DefaultMaxStates, "stop a search at `N` states")
	flags.UintVar(&l.megabytes, "max-memory", uint(defaults.Memory>>20), "stop a command at `MB` megabytes")
	flags.UintVarP(&l.jobs, "jobs", "j", 0, "search on `N` threads (default: one for each core)")
}

// apply sets the limits of a session. A limit of 0 is none.
func (l *runLimits) apply(session *command.Session) {
	const none = 1 << 42
	limit := func(n uint) int { return int(min(cmp.Or(n, none), none)) }
	session.Limits = reduce.Limits{Rewrites: limit(l.rewrites), Depth: limit(l.depth), Memory: limit(l.megabytes) << 20}
	session.MaxStates = limit(l.states)
	if l.jobs > 0 {
		session.Workers = min(limit(l.jobs), session.Workers)
	}
}

// withLimitHint names the flag that raises the limit at which a command has stopped.
func withLimitHint(err error) diag.List {
	faults := diag.From(err)
	if limit, ok := errors.AsType[*reduce.LimitError](err); ok {
		flags := map[string]string{
			"rewrites": "rewrites", "nested calls": "depth", "states": "states", "MB of memory": "memory",
		}
		if flag, ok := flags[limit.Unit]; ok {
			faults[0].Hint = "if the command does end, raise --max-" + flag
		}
	}
	return faults
}

func newRunCommand() *cobra.Command {
	var limits runLimits
	cmd := &cobra.Command{
		Use:   "run FILE.maude...",
		Short: "Run the Maude commands in files",
		Long: `Run the commands in Core Maude files, and print the results in Maude's form.
The file - is standard input. A limit of 0 is none.

As in Maude, a faulty statement is dropped with a warning. So is a command that is out of scope.
The exit status is 2 if some input could not be read, or a command failed or reached a limit.`,
		Example: "  reprove run cloud.maude\n  echo 'reduce in NAT : 2 ^ 100 .' | reprove run -",
		Args:    withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var status error
			printer := report.NewPrinter(cmd.ErrOrStderr())
			session := command.NewSession(cmd.OutOrStdout(), func(err error) {
				faults := withLimitHint(err)
				printer.Diagnostics(faults)
				if faults.Err() != nil {
					status = exitError
				}
			})
			defer session.Close()
			limits.apply(session)
			for _, path := range paths {
				if err := runInput(cmd, session, path); errors.Is(err, command.ErrQuit) {
					break
				} else if err != nil {
					return err
				}
			}
			return status
		},
	}
	limits.addFlags(cmd)
	return cmd
}

func runInput(cmd *cobra.Command, session *command.Session, path string) error {
	if path != "-" {
		return session.File(cmd.Context(), path)
	}
	src, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), token.MaxBytes+1))
	if err != nil {
		return err
	}
	return session.Text(cmd.Context(), "<standard input>", src)
}
