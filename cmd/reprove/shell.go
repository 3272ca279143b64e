package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
	"github.com/spf13/cobra"

	"reprove/internal/front/shell"
	"reprove/internal/present/report"
	"reprove/internal/save"
	"reprove/rewrite/interrupt"
	"reprove/rewrite/token"
)

func newShellCommand() *cobra.Command {
	var flags proverFlags
	cmd := &cobra.Command{
		Use:   "shell [FILE...]",
		Short: "Run Maude commands, step through states, and prove claims step by step",
		Long: `Shell loads the files and reads commands; "help" lists them. On a terminal it has history
and completion. Piped input is echoed, and the exit status is then 2 if any of it failed.`,
		Example: "  reprove shell cloud.proof",
		RunE: func(cmd *cobra.Command, paths []string) error {
			sh := shell.New(cmd.OutOrStdout(), cmd.ErrOrStderr())
			defer sh.Maude.Close()
			sh.Options = flags.options
			for _, path := range paths {
				_ = sh.Run(cmd.Context(), "load "+path) // only quit gives an error
			}
			if report.IsTerminal(os.Stdin) && report.IsTerminal(cmd.OutOrStdout()) {
				return converse(cmd, sh)
			}
			return runPiped(cmd, sh)
		},
	}
	flags.declare(cmd)
	return cmd
}

// A prompter reads one line. At the end of the input it returns io.EOF.
type prompter func(prompt string) (string, error)

// readInput reads lines until they make a whole command, or the input ends.
func (read prompter) readInput(prompt string) (string, error) {
	input, err := read(prompt)
	for err == nil && shell.IsUnfinished(input) {
		var line string
		line, err = read(fmt.Sprintf("%*s", len(prompt), "> "))
		if errors.Is(err, io.EOF) {
			return input, nil
		}
		input += "\n" + line
	}
	return input, err
}

// until gives up waiting for a line once ctx has ended.
func (read prompter) until(ctx context.Context) prompter {
	return func(prompt string) (string, error) {
		return interrupt.After(ctx, 0, func() (string, error) { return read(prompt) })
	}
}

func runPiped(cmd *cobra.Command, sh *shell.Shell) error {
	lines := bufio.NewScanner(cmd.InOrStdin())
	lines.Buffer(nil, token.MaxBytes)
	read := prompter(func(prompt string) (string, error) {
		if !lines.Scan() {
			return "", errors.Join(lines.Err(), io.EOF)
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimRight(prompt+lines.Text(), " "))
		return lines.Text(), err
	}).until(cmd.Context())
	for {
		input, err := read.readInput(sh.Prompt())
		if err == nil {
			err = sh.Run(cmd.Context(), input)
		}
		ended := errors.Is(err, io.EOF) && lines.Err() == nil || errors.Is(err, shell.ErrQuit)
		switch {
		case ended && sh.Failed:
			return exitError
		case ended:
			return nil
		case err != nil:
			return err
		}
	}
}

// converse reads from a terminal, where Ctrl-C stops only one command and Ctrl-D is quit.
func converse(cmd *cobra.Command, sh *shell.Shell) error {
	signal.Reset(os.Interrupt)
	editor := liner.NewLiner()
	defer editor.Close()
	defer keepHistory(editor)()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		head, words := sh.Completions(string([]rune(line)[:cursor]))
		return head, words, string([]rune(line)[cursor:])
	})
	cmd.Println("Type `help` for the commands.")
	for {
		input, err := prompter(editor.Prompt).until(cmd.Context()).readInput(sh.Prompt())
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			cmd.Println()
			input = "quit"
		case err != nil:
			return err
		case strings.TrimSpace(input) != "":
			editor.AppendHistory(strings.ReplaceAll(input, "\n", " "))
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
		// Leaving a command behind is safe only when the shell ends, which has the terminal to restore.
		_, err = interrupt.After(cmd.Context(), interrupt.Brief, func() (any, error) { return nil, sh.Run(ctx, input) })
		stop()
		if err != nil {
			return nil
		}
	}
}

// keepHistory reads the lines of earlier shells, and returns the function that stores them again.
// A shell works as well without them, so failures are passed over.
func keepHistory(editor *liner.State) (store func()) {
	folder, err := os.UserCacheDir()
	if err != nil {
		return func() {}
	}
	path := filepath.Join(folder, "reprove", "history")
	old, _ := os.ReadFile(path)
	_, _ = editor.ReadHistory(strings.NewReader(string(old)))
	return func() {
		var history strings.Builder
		_, _ = editor.WriteHistory(&history)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = save.Write(save.File{Path: path, Content: []byte(history.String()), Private: true})
	}
}
