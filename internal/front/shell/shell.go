// Package shell is the interactive front end: Maude's commands, stepping by hand, and proofs made step by step.
//
// A proof under way is only the text of a proof file. Each tactic edits that text and checks it as
// `reprove check` would, so what is saved is what was proved. No file changes but by `save`.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"reprove/internal/diag"
	"reprove/internal/present/report"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/settle"
	maude "reprove/rewrite/command"
)

// ErrQuit is returned for input that ends the shell.
var ErrQuit = maude.ErrQuit

// A Shell carries out what one user types.
type Shell struct {
	Maude   *maude.Session
	Options settle.Options
	// Failed is set once some input has given an error.
	Failed bool

	out, faults io.Writer
	print       *report.Printer
	input       string   // what is being carried out
	definitions []string // the load lines and modules that the proof file lacks

	draft      *draft       // nil until there is a proof file
	suggestion *model.Claim // of the last hint, with its Text
	walk       *walk
	warned     *draft // the one that quit has said is not saved
}

// New returns a shell that prints results to out and diagnostics to faults.
func New(out, faults io.Writer) *Shell {
	sh := &Shell{out: out, faults: faults, print: report.NewPrinter(out)}
	sh.Maude = maude.NewSession(out, func(err error) { sh.complain(err, sh.draft) })
	return sh
}

// A command is one of the shell's own.
type command struct {
	topic, name, arguments, summary string
	run                             func(sh *Shell, ctx context.Context, argument string) error
}

// takes reports whether an argument is given where one is needed, and only where one is allowed.
func (c command) takes(argument string) bool {
	isOptional := strings.HasPrefix(c.arguments, "[")
	return isOptional || (argument == "") == (c.arguments == "")
}

func commands() []command {
	const files, runs, proofs, tactics = "Files", "Runs", "Proofs", "Tactics, for the open claim"
	return []command{
		{files, "load", "FILE", "read a Maude, CafeOBJ or proof file", (*Shell).load},
		{files, "proof", "[NAME of MODULE is]", "print the proof block, or start one", (*Shell).proof},
		{files, "save", "[FILE]", "write the proof file, or a new file", (*Shell).save},
		{files, "quit", "", "leave the shell", (*Shell).quit},
		{files, "help", "", "print this", (*Shell).help},
		{runs, "start", "[TERM]", "start a run at a state, or list some initial states", (*Shell).start},
		{runs, "step", "[NUMBER | RULE]", "take one of the steps listed, or list them", (*Shell).step},
		{runs, "back", "", "take the last step back", (*Shell).back},
		{runs, "trace", "", "print the run so far", (*Shell).trace},
		{proofs, "check", "", "give a verdict on each claim", (*Shell).checkAll},
		{proofs, "open", "CLAIM", "work on a claim", (*Shell).open},
		{proofs, "goals", "", "list its goals, and show those that are open", (*Shell).goals},
		{proofs, "hint", "", "show a counterexample to induction, and a lemma to try", (*Shell).hint},
		{proofs, "explain", "", "print its proof as a textbook would", (*Shell).explain},
		{proofs, "undo", "", "take the last change back", (*Shell).undo},
		{proofs, "endp", "", "leave the claim", (*Shell).leave},
		{tactics, "induction", "[on VARIABLE]", "use induction over runs, or on a variable", (*Shell).induction},
		{tactics, "simplify", "", "use no induction", (*Shell).simplify},
		{tactics, "using", "[LEMMA...]", "use just these lemmas, or all earlier ones", (*Shell).using},
		{tactics, "together", "with CLAIM...", "prove other claims in the same induction", (*Shell).together},
		{tactics, "take", "", "state the lemma of the last hint, and prove it in the same induction", (*Shell).take},
		{tactics, "auto", "", "infer the lemmas, and write them into the block", (*Shell).auto},
	}
}

// manualSteps are accepted and written into the prove line, but never offered, since they do not affect a proof.
func manualSteps() []command {
	return []command{
		{name: "cases", arguments: "TERM | if COND", run: (*Shell).manualStep},
		{name: "unfold", arguments: "CALL", run: (*Shell).manualStep},
		{name: "use", arguments: "LEMMA with X := T", run: (*Shell).manualStep},
		{name: "in", arguments: "rule LABEL STEP", run: (*Shell).manualStep},
	}
}

// Run carries out one piece of input, and prints any fault in it. Its only error is ErrQuit.
func (sh *Shell) Run(ctx context.Context, input string) error {
	sh.input = strings.TrimSpace(input)
	err := diag.Recover(func() error { return sh.dispatch(ctx) })
	switch {
	case errors.Is(err, ErrQuit):
		return err
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	sh.complain(err, sh.draft)
	return nil
}

func (sh *Shell) dispatch(ctx context.Context) error {
	word := firstWord(sh.input)
	if word == "q" || word == "exit" {
		word = "quit"
	}
	accepted := slices.Concat(commands(), manualSteps())
	if i := slices.IndexFunc(accepted, func(c command) bool { return c.name == word }); i >= 0 {
		c := accepted[i]
		argument := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(sh.input, firstWord(sh.input)), " ."))
		if !c.takes(argument) {
			return fmt.Errorf("usage: %s", strings.TrimSpace(c.name+" "+c.arguments))
		}
		return c.run(sh, ctx, argument)
	}
	switch {
	case word == "":
		return nil
	case slices.Contains(statementWords(), word):
		return sh.state(ctx, sh.input)
	case closerOf(word) != "":
		sh.definitions = append(sh.definitions, sh.input)
		fallthrough
	case slices.Contains(maudeCommands(), word):
		return sh.Maude.Text(ctx, script.Input, []byte(sh.input))
	}
	return diag.Unplacedf("no command %s", word).WithHint("`help` lists the commands").Suggest(word, firstWords())
}

// complain prints faults, which may quote the input or the text of a draft.
func (sh *Shell) complain(err error, d *draft) {
	faults, printer := diag.From(err), report.NewPrinter(sh.faults)
	printer.Sources = map[string][]byte{script.Input: []byte(sh.input)}
	if d != nil {
		printer.Sources[d.path] = d.text
	}
	printer.Diagnostics(faults)
	sh.Failed = sh.Failed || faults.Err() != nil
}

func (sh *Shell) printf(format string, args ...any) { _, _ = fmt.Fprintf(sh.out, format, args...) }

// refusal is a fault with no place, and the way out.
func refusal(message, hint string) error { return &diag.Error{Msg: message, Hint: hint} }

// Prompt names the claim that is open.
func (sh *Shell) Prompt() string {
	if sh.draft != nil && sh.draft.claim != nil {
		return sh.draft.claim.Name + "> "
	}
	return "reprove> "
}

func (sh *Shell) help(context.Context, string) error {
	table, topic := tabwriter.NewWriter(sh.out, 0, 0, 2, ' ', 0), ""
	for _, c := range commands() {
		if c.topic != topic {
			topic = c.topic
			_, _ = fmt.Fprintf(table, "%s:\n", topic)
		}
		_, _ = fmt.Fprintf(table, "  %-29s\t%s\n", c.name+" "+c.arguments, c.summary)
	}
	err := table.Flush()
	sh.printf("Maude's modules and commands work as in Maude, such as `reduce 1 + 1 .` and `search`.\n" +
		"A statement of a proof block, such as `never [NAME]: PATTERN .`, is added to the block.\n")
	return err
}

func (sh *Shell) quit(context.Context, string) error {
	if d := sh.draft; d != nil && d.isChanged() && sh.warned != d {
		sh.warned = d
		sh.printf("The changes to %s are not saved. `save` writes them, and a second `quit` drops them.\n", d.path)
		return nil
	}
	return ErrQuit
}
