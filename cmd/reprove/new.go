package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/rewrite/module/prelude"
)

var (
	//go:embed starter/spec.maude
	starterModule string
	//go:embed starter/spec.proof
	starterProof string
)

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new [NAME]",
		Short: "Write a starter specification and its proof",
		Long: `New writes NAME.maude and NAME.proof: a small system and claims about it, to be
changed into your own. NAME may start with a folder, and is "starter" by default.
It replaces no file.`,
		Example: `  reprove new ring
  reprove check --watch ring.proof`,
		Args: withUsage(cobra.MaximumNArgs(1)),
		RunE: runNew,
	}
}

func runNew(cmd *cobra.Command, args []string) error {
	dir, name := "", "starter"
	if len(args) > 0 {
		dir, name = filepath.Split(args[0])
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".proof"), ".maude")
	if !regexp.MustCompile(`^\pL[\pL\pN_-]*$`).MatchString(name) {
		return diag.Unplacedf("%q cannot name a module", name).
			WithHint("start with a letter, and go on with letters, digits and hyphens")
	}
	module := strings.ToUpper(strings.ReplaceAll(name, "_", "-"))
	if _, _, predefined := prelude.Source(module); predefined {
		module = "MY-" + module
	}
	fill := func(template string) []byte {
		return []byte(strings.NewReplacer("$MODULE", module, "$FILE", name+".maude").Replace(template))
	}
	files := map[string][]byte{name + ".maude": fill(starterModule), name + ".proof": fill(starterProof)}
	if err := createFiles(cmd, filesBelow(dir, files), "give another name"); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "\nNext: reprove check %s.proof\n", dir+name)
	return nil
}
