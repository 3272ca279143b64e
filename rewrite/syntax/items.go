package syntax

import (
	"iter"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// Parse returns the items of a file up to its end or eof. The limits of package token apply.
func Parse(file string, src []byte) []Item { return slices.Collect(Items(file, src)) }

// Items is Parse that reads only a little ahead. The tokens of the commands that it has yielded
// do not count toward the limit, since nothing need keep them.
func Items(file string, src []byte) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		if err := token.CheckSize(file, src); err != nil {
			yield(&Fault{diag.From(err)[0], Anything})
			return
		}
		text := token.Decode(src)
		w := &window{scanner: token.Scanner{Text: text, Pos: diag.StartOf(file), Comment: token.MaudeComment}}
		w.source, w.room = text, token.Limit()
		for w.readItem() {
			for _, item := range w.items {
				if !yield(item) {
					return
				}
			}
		}
		if w.err != nil {
			yield(&Fault{diag.From(w.err)[0], Anything})
		}
	}
}

// A window is a reader of some of a file's tokens. An item that ends near the end of those is read again with more.
type window struct {
	reader
	scanner token.Scanner
	atEnd   bool  // no tokens follow
	err     error // that has ended them
	room    int   // for tokens under the limit
}

const (
	windowSize = 1 << 12
	lookahead  = 32 // more tokens than a reader looks at beyond an item
)

// readItem leaves what the next stretch of the file gives in w.items, and reports whether there was one.
func (w *window) readItem() bool {
	for ; ; w.widen() {
		before := w.rest
		w.items, w.cutShort = w.items[:0], false
		switch {
		case len(before) == 0 && !w.atEnd:
			continue
		case len(before) == 0:
			return false
		case before[0].Text == "eof":
			w.err = nil
			return false
		}
		w.item()
		if len(w.rest) < lookahead && !w.atEnd {
			w.rest = before
			continue
		}
		if commandName(before[0].Text) == "" {
			w.room -= len(before) - len(w.rest)
		}
		return !w.cutShort || w.err == nil // an item that an error has cut short is no fault of its own
	}
}

// widen adds tokens. The old ones stay where they are too, since items refer to them.
func (w *window) widen() {
	if len(w.rest) > w.room {
		w.rest, w.atEnd, w.err = nil, true, token.TooMany(diag.StartOf(w.scanner.Pos.File))
		return
	}
	left := len(w.scanner.Text) - w.scanner.Offset
	more := max(len(w.rest), min(windowSize, left/4+lookahead))
	if len(w.rest) >= windowSize && Closer(w.rest[0].Text) != "" {
		more = max(more, w.scanner.Count(w.room, isCloser)+2*lookahead) // a long module is then copied only once
	}
	tokens := make([]token.Token, len(w.rest), min(len(w.rest)+more, w.room+1))
	copy(tokens, w.rest)
	w.rest, w.err = w.scanner.Append(tokens)
	w.atEnd = len(w.rest) < cap(w.rest)
}
