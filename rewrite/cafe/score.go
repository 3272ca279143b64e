package cafe

import (
	"iter"
	"slices"
	"strings"

	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// score passes over the text from open to close.
func (r *reader) score() {
	head := r.take()
	module := strings.TrimSuffix(r.next.Text, ".")
	if module == "(" {
		r.take()
		module = r.next.Text
	}
	if module == "" {
		module = r.selected
	}
	text := r.scanner.Text
	end := r.endOfScore(head.Offset)
	r.items = append(r.items, &syntax.Score{Module: module, Head: head, Text: text[head.Offset:end]})
	if r.next.Offset < end {
		r.skipTo(end)
	}
}

// endOfScore returns the offset of the close of a score. One that lacks it ends before the next module.
func (r *reader) endOfScore(start int) int {
	text := r.scanner.Text
	if r.nextClose <= start {
		r.nextClose = nextClose(text, start)
	}
	for from := start; ; from += len("\nmod") {
		at := strings.Index(text[from:r.nextClose], "\nmod")
		if at < 0 {
			return r.nextClose
		}
		from += at
		if word := text[from+1 : min(from+len("\nmodule! "), len(text))]; isModule(strings.Fields(word)[0]) {
			return from
		}
	}
}

func nextClose(text string, from int) int {
	for ; ; from += len("close") {
		at := strings.Index(text[from:], "close")
		if at < 0 {
			return len(text)
		}
		from += at
		if isClose(text, from) {
			return from
		}
	}
}

// maxLookBack bounds the look at the line before a close, so that one huge line takes linear time.
const maxLookBack = 500

// isClose reports whether the word close at an offset ends a score. It may also name an operator, or be in a comment.
func isClose(text string, at int) bool {
	if after := text[at+len("close"):]; after != "" && after[0] > ' ' && after[0] != '.' && !startsComment(after) {
		return false
	}
	before := text[max(at-maxLookBack, 0):at]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if strings.Contains(line, "--") || strings.Contains(line, "**") {
		return false
	}
	line = strings.TrimSpace(line)
	return line == "" || strings.HasSuffix(line, ".") || strings.HasSuffix(line, ")")
}

// command passes over a command. One that may name an invariant is kept as a score.
func (r *reader) command() {
	head := r.next
	scanner := r.scanner
	first, _ := scanner.Next() // skipCommand meets the same fault
	second, _ := scanner.Next()
	r.skipCommand()
	module := r.selected
	switch head.Text {
	case "select":
		r.selected = strings.TrimSuffix(first.Text, ".")
	case "red", "reduce", ":goal":
		if first.Text == "in" {
			module = strings.TrimSuffix(second.Text, ":")
		}
		text := r.scanner.Text[head.Offset : r.last.Offset+len(r.last.Text)]
		r.items = append(r.items, &syntax.Score{Module: module, Head: head, Text: text})
	}
}

// skipCommand goes on at the next line that starts an item outside brackets, or at the next module.
func (r *reader) skipCommand() {
	for depth := 0; r.next.Text != ""; {
		depth += token.Nesting(r.take().Text)
		r.left++ // it is not kept
		ended := r.startsLine() || r.last.Text == "."
		if r.next.Text != "" && ended && (depth <= 0 && startsItem(r.next.Text) || isModule(r.next.Text)) {
			return
		}
	}
}

// A Call is an operator's name in a score, where the score shows that it is an invariant.
type Call struct {
	Name token.Token
	// Source is the keyword of its statement: red, generate or :goal.
	Source string
}

// Calls yields each P in a `red P(init, ...)`, a `generate P(...)` or an equation of a :goal. Only a score
// that holds one of those words is scanned.
func Calls(score *syntax.Score, inits []string) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		if !mayName(score.Text, inits) {
			return
		}
		s := newScanner(score.Head.Pos, score.Text)
		var source string
		var before [2]token.Token
		for t, _ := s.Next(); t.Text != ""; t, _ = s.Next() {
			isCall := before[1].Text == "(" && source != "" && (source != "red" || slices.Contains(inits, t.Text))
			if isCall && !yield(Call{before[0], source}) {
				return
			}
			switch t.Text {
			case "red", "reduce":
				source = "red"
			case "generate", ":goal":
				source = t.Text
			case "}":
				source = ""
			case ".":
				if source != ":goal" {
					source = ""
				}
			}
			before = [2]token.Token{before[1], t}
		}
	}
}

func mayName(text string, inits []string) bool {
	for _, word := range append([]string{"generate", ":goal"}, inits...) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
