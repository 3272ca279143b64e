// Package report prints verdicts and diagnostics, for people and for programs.
//
// It decides nothing, and the same report always prints the same.
package report

import (
	"fmt"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"
)

// A Printer writes text for people, in colour only on a terminal.
// It ignores failed writes: a caller that cares watches its writer.
type Printer struct {
	w      io.Writer
	colour bool

	// Sources holds files for diagnostics to quote. Any other is read from disk.
	Sources map[string][]byte
	lines   map[string][]string
}

// NewPrinter returns a printer that writes to w.
func NewPrinter(w io.Writer) *Printer {
	return &Printer{w: w, colour: IsTerminal(w) && os.Getenv("NO_COLOR") == "", lines: map[string][]string{}}
}

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.w, format, args...) }

func (p *Printer) paint(text string, attributes ...color.Attribute) string {
	if !p.colour {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}
