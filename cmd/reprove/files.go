package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reprove/diag"
)

// An overwriting says what to do about a file that exists. The zero value replaces it.
type overwriting struct{ refusalHint string }

func keepExisting(hint string) overwriting { return overwriting{hint} }

// writeFiles writes files below dir, and names each. If it refuses to replace one, it writes none.
func writeFiles(cmd *cobra.Command, dir string, files map[string][]byte, policy overwriting) error {
	names, mode := slices.Sorted(maps.Keys(files)), os.O_TRUNC
	if policy.refusalHint != "" {
		mode = os.O_EXCL
		for _, name := range names {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return diag.Unplacedf("%s exists", filepath.Join(dir, name)).WithHint("%s", policy.refusalHint)
			}
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
		if err != nil {
			return err
		}
		_, err = file.Write(files[name])
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "wrote", path)
	}
	return nil
}
