package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reprove/internal/diag"
	"reprove/internal/save"
)

// filesBelow places contents, which are by their names, in a folder.
func filesBelow(dir string, contents map[string][]byte) (files []save.File) {
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, save.File{Path: filepath.Join(dir, name), Content: contents[name]})
	}
	return files
}

// createFiles writes files and names each. If one exists it writes none, and the hint offers a way out.
func createFiles(cmd *cobra.Command, files []save.File, hint string) error {
	for _, file := range files {
		if _, err := os.Lstat(file.Path); err == nil {
			return diag.Unplacedf("%s exists", file.Path).WithHint("%s", hint)
		}
	}
	if err := save.Create(files...); err != nil {
		return err
	}
	announce(cmd, files)
	return nil
}

func announce(cmd *cobra.Command, written []save.File) {
	for _, file := range written {
		fmt.Fprintln(cmd.OutOrStdout(), "wrote", file.Path)
	}
}
