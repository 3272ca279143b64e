package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"reprove/internal/read/peregrine"
	"reprove/internal/save"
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
	dir := cmp.Or(f.output, filepath.Dir(args[0]))
	name := strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
	module, proof := protocol.Maude(name + ".maude")
	files := filesBelow(dir, map[string][]byte{name + ".maude": []byte(module), name + ".proof": []byte(proof)})
	if err := checkOutputs([]string{files[0].Path, files[1].Path}, args); err != nil {
		return err
	}
	if !f.force {
		return createFiles(cmd, files, "give --force to replace it, or another --output")
	}
	if err := save.WriteAll(files...); err != nil {
		return err
	}
	announce(cmd, files)
	return nil
}
