// Package cafe reads the statement structure of a CafeOBJ file, as the items of package syntax.
//
// Only modules and views are made tokens. A proof score is passed over by a search for its end,
// so it costs next to nothing. Terms stay bubbles of tokens, since only a module's signature can parse them.
package cafe

import (
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// Is reports whether a file is written in CafeOBJ. Its extension tells, but .mod also serves Maude.
func Is(path string, src []byte) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cafe":
		return true
	case ".mod":
		return opensAsCafeOBJ(token.Decode(src))
	}
	return false
}

// opensAsCafeOBJ goes by the first word after any commands, and for mod by whether `is` ends the heading.
func opensAsCafeOBJ(text string) bool {
	r := newReader("", text)
	for r.next.Text != "" && (isLoad(r.next.Text) || isCommand(r.next.Text) || isLisp(r.next.Text)) {
		r.restOfLine()
	}
	if r.next.Text == "" {
		return strings.Contains(text, ".cafe")
	}
	keyword := r.next.Text
	if keyword != "mod" && keyword != "view" {
		return isModule(keyword) || keyword == "open" || keyword == "ipsgopen"
	}
	for !slices.Contains([]string{"", "is", "{", "("}, r.next.Text) {
		r.take()
	}
	words := []string{r.take().Text, r.take().Text, r.take().Text}
	return words[0] == "(" && keyword != "view" || words[0] == "{" && words[2] != "::"
}

// Parse returns the items of a file up to its end or eof. The limits of package token apply.
func Parse(file string, src []byte) []syntax.Item {
	if err := token.CheckSize(file, src); err != nil {
		return []syntax.Item{&syntax.Fault{Err: diag.From(err)[0]}}
	}
	r := newReader(file, token.Decode(src))
	for r.next.Text != "" && r.next.Text != "eof" {
		r.item()
	}
	if r.err != nil && r.next.Text != "eof" {
		r.fault(diag.From(r.err)[0], syntax.Anything)
	}
	return r.items
}

// A reader is a scanner with one token in hand.
type reader struct {
	scanner  token.Scanner
	next     token.Token // empty at the end
	last     token.Token
	left     int // tokens that may still be taken
	err      error
	items    []syntax.Item
	selected string

	nextClose int // the offset that the last search found, so that no text is searched twice
}

func newReader(file, text string) *reader {
	r := &reader{scanner: newScanner(diag.StartOf(file), text), left: token.Limit()}
	r.take()
	return r
}

func (r *reader) take() token.Token {
	r.last, r.next = r.next, token.Token{}
	r.left--
	if r.left < 0 && r.err == nil {
		r.err = diag.Errorf(r.last.Pos, "the file has more tokens than the limit of %d", token.Limit())
	}
	if r.err == nil {
		r.next, r.err = r.scanner.Next()
	}
	return r.last
}

// skipTo goes on at an offset that is past the token in hand.
func (r *reader) skipTo(offset int) {
	r.scanner.Skip(max(offset-r.scanner.Offset, 0))
	r.take()
}

func (r *reader) startsLine() bool { return r.next.Pos.Line > r.last.Pos.Line }

// restOfLine takes the token in hand, and returns the text after it on its line.
func (r *reader) restOfLine() string {
	line, _, _ := strings.Cut(r.scanner.Text[r.scanner.Offset:], "\n")
	r.skipTo(r.scanner.Offset + len(line))
	return line
}

func (r *reader) fault(err *diag.Error, loss syntax.Loss) {
	r.items = append(r.items, &syntax.Fault{Err: err, Loss: loss})
}

func (r *reader) item() {
	switch word := r.next.Text; {
	case isModule(word) || word == "view":
		r.definition()
	case word == "make":
		r.make()
	case isLoad(word):
		r.load()
	case word == "open" || word == "ipsgopen":
		r.score()
	case word == "." || word == "close":
		r.take()
	case word[0] == '"':
		r.skipString()
	case isLisp(word):
		r.fault(refuseLisp(r.next), syntax.Anything)
		r.skipCommand()
	case isCommand(word):
		r.command()
	default:
		r.stray()
	}
}

func isModule(word string) bool {
	switch word {
	case "mod", "mod!", "mod*", "module", "module!", "module*":
		return true
	}
	return false
}

func isLoad(word string) bool {
	return word == "in" || word == "input" || word == "load" || word == "require"
}

func isLisp(word string) bool {
	return slices.Contains([]string{"lisp", "lispq", "ev", "evq", "#!", "#!!"}, word)
}

func refuseLisp(t token.Token) *diag.Error {
	return diag.Errorf(t.Pos, "%s is not supported: Lisp is out of scope", t.Text)
}

// isCommand reports whether a word starts what defines nothing, in CafeOBJ or in the tools built on it.
func isCommand(word string) bool {
	switch word {
	case "red", "reduce", "bred", "breduce", "cbred", "exec", "execute", "parse", "start", "apply", "match", "choose",
		"find", "show", "sh", "describe", "desc", "select", "set", "check", "regularize", "provide", "protect",
		"unprotect", "reset", "full", "full-reset", "clean", "save", "restore", "dribble", "prompt", "cd", "pwd", "ls",
		"autoload", "no", "look", "names", "inspect", "let", "quit", "q", "set-output", "set-cores":
		return true
	}
	return word[0] == ':'
}

func startsItem(word string) bool {
	return isModule(word) || isLoad(word) || isCommand(word) || isLisp(word) ||
		slices.Contains([]string{"view", "make", "open", "ipsgopen", "close", "eof"}, word)
}

// definition reads a module or a view, up to the brace that closes it.
func (r *reader) definition() {
	tokens := []token.Token{r.take()}
	opener := tokens[0]
	depth, closed := 0, false
	for r.next.Text != "" && (!isModule(r.next.Text) || !r.startsLine()) {
		// In a heading, braces also enclose renamings. The body opens outside all brackets, and after no *.
		opensBody := r.next.Text == "{" && depth == 0 && r.last.Text != "*"
		depth += token.Nesting(r.next.Text)
		tokens = append(tokens, r.take())
		if opensBody {
			tokens, closed = r.body(tokens)
			break
		}
	}
	switch {
	case r.err != nil && !closed:
	case !closed:
		err := diag.Errorf(opener.Pos, "this %s has no closing brace", opener.Text)
		if slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Text == "endm" || t.Text == "endv" }) {
			err = err.WithHint("it looks like Maude, whose files end in .maude")
		}
		r.fault(err, syntax.Definitions)
	case opener.Text == "view":
		r.add(parseView(tokens))
	default:
		r.add(parseModule(tokens))
	}
}

// body adds the tokens after an opening brace, up to the one that closes it. It stops at the next module.
func (r *reader) body(tokens []token.Token) (_ []token.Token, closed bool) {
	for depth := 1; depth > 0; {
		if r.next.Text == "" || isModule(r.next.Text) && r.next.Text != "mod" && r.startsLine() {
			return tokens, false
		}
		if r.next.Text[0] == '"' && r.startsLine() && (r.last.Text == "." || r.last.Text == "{") {
			r.skipString()
			continue
		}
		t := r.take()
		switch t.Text {
		case "{":
			depth++
		case "}":
			depth--
		}
		tokens = append(tokens, t)
	}
	return tokens, true
}

func (r *reader) add(item syntax.Item, err *diag.Error) {
	if err != nil {
		r.fault(err, syntax.Definitions)
		return
	}
	if m, ok := item.(*syntax.Module); ok {
		r.selected = m.Name.Text
	}
	r.items = append(r.items, item)
}

// make reads `make NAME (EXPRESSION)`.
func (r *reader) make() {
	tokens := []token.Token{r.take(), r.take()}
	for depth := 0; r.next.Text != "" && (depth > 0 || len(tokens) == 2); {
		depth += token.Nesting(r.next.Text)
		tokens = append(tokens, r.take())
	}
	r.add(parseMake(tokens))
}

// skipString passes over a comment in quotes, which may run over several lines.
func (r *reader) skipString() {
	start := r.next.Offset + 1
	size := strings.IndexByte(r.scanner.Text[start:], '"')
	if size < 0 {
		r.err = diag.Errorf(r.next.Pos, "this string is never closed")
	}
	r.skipTo(start + size + 1)
}

// load reads the paths from the source, since a path is not made of tokens. CafeInMaude takes several, and a period.
func (r *reader) load() {
	keyword := r.next
	line := r.restOfLine()
	pos, count := keyword.End(), 0
	for {
		rest := strings.TrimLeft(line, " \t\r\u00a0")
		pos.Column += len([]rune(line[:len(line)-len(rest)]))
		path := rest[:strings.IndexAny(rest+" ", " \t\r\u00a0")]
		size := len(path)
		if quoted, ok := strings.CutPrefix(rest, `"`); ok {
			path, _, _ = strings.Cut(quoted, `"`)
			size = min(len(path)+2, len(rest))
		}
		if path == "" || path == "." || startsComment(path) {
			break
		}
		load := &syntax.Load{Pos: pos, Path: path, Once: keyword.Text == "require", FromCafeOBJ: true}
		if load.Once && count == 1 {
			r.items = r.items[:len(r.items)-1] // in `require FEATURE FILE`, the first names no file
		}
		r.items = append(r.items, load)
		pos.Column += len([]rune(rest[:size]))
		line, count = rest[size:], count+1
	}
	if count == 0 {
		r.fault(diag.Errorf(keyword.End(), "%s needs a file name on the same line", keyword.Text), syntax.Definitions)
	}
}

// stray skips to the next line that starts an item.
func (r *reader) stray() {
	first := r.next
	r.skipCommand()
	err := diag.Errorf(first.Pos, "unexpected %s: expected a module, a view, a proof score or a command", first.Text)
	switch {
	case startsDecl(first.Text):
		err = err.WithHint("a declaration belongs inside a module, or between open and close")
	case syntax.Closer(first.Text) == "endp":
		err = err.WithHint("a proof block belongs in a .proof file, which loads this one")
	case syntax.Closer(first.Text) != "":
		err = err.WithHint("it looks like Maude, whose files end in .maude")
	default:
		err = withHint(err, first, "mod! mod* module view open load red")
	}
	r.fault(err, syntax.Definitions)
}

// withHint adds what a word that is no keyword may have been meant as.
func withHint(err *diag.Error, t token.Token, keywords string) *diag.Error {
	opens := func(mark string) bool { return strings.HasPrefix(t.Text, mark) }
	if slices.ContainsFunc([]string{"//", "/*", "#", "%", "–", "—"}, opens) {
		return err.WithHint("a comment starts with -- or **")
	}
	if hint := token.LookalikeHint(t.Text); hint != "" {
		return err.WithHint("%s", hint)
	}
	return err.Suggest(t.Text, strings.Fields(keywords))
}
