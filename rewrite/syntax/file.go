// Package syntax reads the statement structure of a Core Maude file.
//
// A file is cut into items, and a module into statements, by Maude's rules for keywords and periods.
// A parser then reads one statement at a time, so a fault costs only its own statement.
// Terms stay bubbles of tokens, since only a module's signature can parse them.
package syntax

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// An Item is a *Module, *View, *Command, *Load, *Proof, *Score or *Fault.
type Item interface{ item() }

// A Load is a load, sload or in line.
type Load struct {
	Pos  diag.Pos // of the path
	Path string
	Once bool // sload

	FromCafeOBJ bool // the line stands in a file of that language
}

// A Proof is a proof block, which this package only delimits.
type Proof struct {
	Tokens []token.Token // from proof to endp, with both
	Source string        // the text that the tokens' offsets refer to
}

// A Fault is a stretch of a file that gave no other item. It is a warning where the stretch is
// Maude that is out of scope, and on which nothing else depends.
type Fault struct {
	Err  *diag.Error
	Loss Loss
}

// A Loss says what is missing, at worst, if a Fault is passed over.
type Loss uint8

// The losses, from the gravest.
const (
	Anything    Loss = iota // proof blocks too
	Definitions             // modules and views
	Commands
)

// lossOf judges some tokens that gave no item, by the words that start their lines.
func lossOf(tokens []token.Token) Loss {
	loss := Commands
	for i, t := range tokens {
		switch starts := i == 0 || startsLine(tokens, i) || endsInPeriod(&tokens[i-1]) || tokens[i-1].Text == "("; {
		case t.Text == "endp" || starts && t.Text == "proof" || strings.Contains(t.Text, ".proof"):
			return Anything
		case isCloser(t.Text) || starts && (Closer(t.Text) != "" || isLoad(t.Text) || strings.HasSuffix(t.Text, "mod")):
			loss = Definitions
		}
	}
	return loss
}

func isLoad(word string) bool { return word == "load" || word == "sload" || word == "in" }

func (*Module) item()  {}
func (*View) item()    {}
func (*Command) item() {}
func (*Load) item()    {}
func (*Proof) item()   {}
func (*Fault) item()   {}

type reader struct {
	source   string
	rest     []token.Token
	items    []Item
	full     bool // the tokens stand in Full Maude's parentheses
	cutShort bool // the last item is a Fault for want of more tokens
}

func (r *reader) item() {
	switch word := r.rest[0].Text; {
	case Closer(word) != "":
		r.block()
	case isLoad(word):
		r.load()
	case word == "(":
		r.fullMaude()
	case commandName(word) != "" || word == "{":
		r.command()
	default:
		r.stray()
	}
}

func (r *reader) take(n int) []token.Token {
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) takeLine() []token.Token {
	n := 1
	for n < len(r.rest) && !startsLine(r.rest, n) {
		n++
	}
	return r.take(n)
}

func (r *reader) add(item Item)                    { r.items = append(r.items, item) }
func (r *reader) fault(err *diag.Error, loss Loss) { r.add(&Fault{err, loss}) }

// unfinished reports an item that lacks its end.
func (r *reader) unfinished(err *diag.Error, tokens []token.Token) {
	r.fault(err, lossOf(tokens))
	r.cutShort = len(r.rest) == 0
}

// Closer returns the word that ends the block that a word opens, or "".
func Closer(word string) string {
	switch word {
	case "fmod", "mod", "smod", "omod":
		return "end" + strings.TrimSuffix(word, "od")
	case "fth", "th", "sth", "oth":
		return "end" + word
	case "obj":
		return "endo"
	case "view":
		return "endv"
	case "proof":
		return "endp"
	}
	return ""
}

func isCloser(word string) bool {
	switch word {
	case "endfm", "endm", "endsm", "endom", "endfth", "endth", "endsth", "endoth", "endo", "jbo", "endv", "endp":
		return true
	}
	return false
}

// block reads a module, a theory, a view or a proof block.
func (r *reader) block() {
	opener, want := r.rest[0], Closer(r.rest[0].Text)
	end := 1
	for ; end < len(r.rest); end++ {
		word, afterPeriod := r.rest[end].Text, endsInPeriod(&r.rest[end-1])
		if (word == want || word == "jbo" && want == "endo" || afterPeriod && isCloser(word)) && !insideTerm(r.rest[end:]) ||
			afterPeriod && Closer(word) != "" && startsLine(r.rest, end) {
			break
		}
	}
	if end == len(r.rest) || !isCloser(r.rest[end].Text) {
		r.unfinished(diag.Errorf(opener.Pos, "this %s has no %s", opener.Text, want), r.take(end))
		return
	}
	tokens := r.take(end + 1)
	if last := tokens[end]; last.Text != want && last.Text != "jbo" {
		r.fault(diag.Errorf(last.Pos, "%s ends with %s, not %s", opener.Text, want, last.Text), lossOf(tokens))
	}
	switch opener.Text {
	case "proof":
		r.add(&Proof{tokens, r.source})
	case "view":
		r.add(parseView(tokens[:end]))
	default:
		r.add(parseModule(tokens[:end], r.full))
	}
}

// insideTerm reports whether a closing word is part of a term, as where META-LEVEL quotes a module.
func insideTerm(tokens []token.Token) bool {
	return len(tokens) > 1 && (slices.Contains([]string{")", ",", ":=", "=", "=>", "[", "if", `/\`}, tokens[1].Text) ||
		tokens[1].Text == "." && tokens[0].Pos.Column > 1)
}

// load reads the path from the source, since a path is not made of tokens.
func (r *reader) load() {
	line := r.takeLine()
	if len(line) == 1 {
		r.fault(diag.Errorf(line[0].End(), "%s needs a file name on the same line", line[0].Text), Definitions)
		return
	}
	text, _, _ := strings.Cut(r.source[line[1].Offset:], "\n")
	var path string
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		path, _, _ = strings.Cut(quoted, `"`)
	} else {
		const escapedSpace = "\x00" // which the scanner admits in no token
		path = strings.ReplaceAll(text, `\ `, escapedSpace) + " "
		path = strings.ReplaceAll(path[:strings.IndexAny(path, " \t\r")], escapedSpace, " ")
	}
	r.add(&Load{Pos: line[1].Pos, Path: path, Once: line[0].Text == "sload"})
}

// fullMaude reads what stands in a pair of parentheses, which is how Full Maude and other tools take their input.
func (r *reader) fullMaude() {
	opener := r.rest[0]
	end := closingParenthesis(r.rest)
	if end < 0 {
		r.unfinished(diag.Errorf(opener.Pos, "this parenthesis is never closed"), r.take(len(r.rest)))
		return
	}
	tokens := r.take(end + 1)
	if !opensFullMaude(tokens) {
		skipped := diag.Warningf(opener.Pos, "`(%s ...)` is input for another tool, and is skipped", tokens[1].Text)
		r.fault(skipped, lossOf(tokens))
		return
	}
	inner := &reader{source: r.source, rest: tokens[1:end], full: true}
	for len(inner.rest) > 0 {
		if inner.rest[0].Text == "(" { // so that nested parentheses do not recurse
			inner.stray()
		} else {
			inner.item()
		}
	}
	r.items = append(r.items, inner.items...)
}

func opensFullMaude(tokens []token.Token) bool {
	return len(tokens) > 1 && tokens[0].Text == "(" &&
		(Closer(tokens[1].Text) != "" || commandName(tokens[1].Text) != "")
}

func startsItem(word string) bool {
	return Closer(word) != "" || commandName(word) != "" || word == "load" || word == "sload" || word == "eof"
}

// stray skips to the next line that starts an item.
func (r *reader) stray() {
	all := r.rest
	first := r.takeLine()[0]
	for len(r.rest) > 0 && !startsItem(r.rest[0].Text) && !opensFullMaude(r.rest) {
		r.takeLine()
	}
	err := Unexpected(first, "a module, a view, a proof block or a command", "fmod mod view proof load reduce rewrite search")
	switch {
	case StartsDecl(first.Text):
		err = err.WithHint("a declaration belongs inside a module")
	case slices.Contains([]string{"init", "invariant", "never", "prove"}, first.Text):
		err = err.WithHint("this belongs inside a proof block, before its endp")
	case first.Text == ".":
		err = err.WithHint("no period follows the end of a module or a proof block")
	}
	// Stray words could be a misspelt anything.
	r.fault(err, min(Definitions, lossOf(all[:len(all)-len(r.rest)])))
}
