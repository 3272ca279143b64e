package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"reprove/internal/front/watch"
	"reprove/internal/present/report"
	"reprove/internal/read/input"
	"reprove/rewrite/module"
)

// runWatching checks paths again whenever they change, until Ctrl-C.
func (f *checkFlags) runWatching(cmd *cobra.Command, paths []string) error {
	whole := cmd.Context()
	for whole.Err() == nil {
		if err := f.runUntilChange(whole, cmd, paths); err != nil {
			return err
		}
	}
	return nil
}

// runUntilChange checks once, and returns as soon as the input has changed, even in mid-check.
func (f *checkFlags) runUntilChange(ctx context.Context, cmd *cobra.Command, paths []string) error {
	current, outdate := context.WithCancel(ctx)
	defer outdate()
	watcher, err := watch.New(func([]string) { outdate() })
	if err != nil {
		return err
	}
	defer watcher.Close()
	for _, path := range paths {
		if err := watcher.AddFolder(input.Clean(path)); err != nil {
			return err
		}
	}
	f.options.ReadFile = func(path string) ([]byte, error) {
		if err := watcher.AddFile(path); err != nil {
			return nil, err
		}
		return module.ReadFile(path)
	}

	if report.IsTerminal(cmd.OutOrStdout()) {
		const clearScreen = "\x1b[H\x1b[2J"
		cmd.Print(clearScreen)
	}
	cmd.SetContext(current)
	err = f.runOnce(cmd, paths)
	if current.Err() != nil {
		return nil
	}
	if _, printed := errors.AsType[exitStatus](err); err != nil && !printed {
		return err
	}
	cmd.PrintErrln("Watching for changes. Ctrl-C ends it.")
	<-current.Done()
	return nil
}
