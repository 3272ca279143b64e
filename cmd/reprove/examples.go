package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"reprove"
	"reprove/internal/diag"
)

func newExamplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples [NAME [DIR]]",
		Short: "List the examples and exercises, or copy one",
		Long: `Examples lists the examples that are built in. With a name, it copies that one to DIR,
or to a folder of its name. It replaces no file.`,
		Example: `  reprove examples
  reprove examples cloud
  reprove examples exercises week-1`,
		Args: withUsage(cobra.MaximumNArgs(2)),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return namesOf(reprove.Examples()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: runExamples,
	}
}

func runExamples(cmd *cobra.Command, args []string) error {
	examples := reprove.Examples()
	if len(args) == 0 {
		for _, example := range examples {
			fmt.Fprintf(cmd.OutOrStdout(), "%-16s%s\n", example.Name, example.Summary)
		}
		fmt.Fprintln(cmd.OutOrStdout(), "\nCopy one with `reprove examples NAME`.")
		return nil
	}
	chosen := slices.Index(namesOf(examples), args[0])
	if chosen < 0 {
		return diag.Unplacedf("no example %s", args[0]).
			WithHint("`reprove examples` lists them").Suggest(args[0], namesOf(examples))
	}
	files := filesBelow(args[len(args)-1], examples[chosen].Files)
	return createFiles(cmd, files, "name another folder after the example")
}

func namesOf(examples []reprove.Example) (names []string) {
	for _, example := range examples {
		names = append(names, example.Name)
	}
	return names
}
