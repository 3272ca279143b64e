package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"reprove/diag"
	"reprove/prover/peregrine"
)

type convertFlags struct {
	output string
	force  bool
}

func newConvertCommand() *cobra.Command {
	var flags convertFlags
	cmd := &cobra.Command{
		Use:   "convert FILE.json",
		Short: "Write a Peregrine protocol as a Maude module and a proof file",
		Long: `Convert writes a population protocol in Peregrine's JSON format as a Maude module,
NAME.maude, and as a proof file, NAME.proof, with a stabilizes claim for each answer.`,
		Example: `  reprove convert majority.json
  reprove convert --output specs majority.json`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: flags.run,
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to `DIR`, and not beside the protocol")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace files that exist")
	return cmd
}

func (f *convertFlags) run(cmd *cobra.Command, args []string) error {
	protocol, err := peregrine.Load(args[0], os.ReadFile)
	if err != nil {
		return err
	}
	dir, name := cmp.Or(f.output, filepath.Dir(args[0])), strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
	paths := []string{filepath.Join(dir, name+".maude"), filepath.Join(dir, name+".proof")}
	for _, path := range paths {
		if _, err := os.Lstat(path); !f.force && !errors.Is(err, fs.ErrNotExist) {
			return (&diag.Error{Msg: path + " exists"}).WithHint("give --force to replace it, or another --output")
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	module, proof := protocol.Maude(name + ".maude")
	for i, text := range []string{module, proof} {
		if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "wrote", paths[i])
	}
	return nil
}
