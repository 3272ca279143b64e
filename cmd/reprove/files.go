package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
)

// writeNewFiles is writeFiles, but writes none if one exists. The hint then offers a way out.
func writeNewFiles(cmd *cobra.Command, dir string, files map[string][]byte, hint string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return diag.Unplacedf("%s exists", filepath.Join(dir, name)).WithHint("%s", hint)
		}
	}
	return writeFiles(cmd, dir, files, os.O_EXCL)
}

// writeFiles writes files below dir, and names each. The mode is os.O_TRUNC or os.O_EXCL.
func writeFiles(cmd *cobra.Command, dir string, files map[string][]byte, mode int) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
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
