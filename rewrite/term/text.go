package term

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"
)

// A long String that Concat made lies in a buffer with free bytes at both ends. As with lists,
// whoever first takes free bytes owns them, and no taken byte changes. So a string grows at
// either end in amortised time by the length of what is added.

type textBuffer struct {
	bytes      []byte
	start, end atomic.Int64 // of the bytes that are taken
}

// A window is the payload of a String that lies in a textBuffer.
type window struct {
	buffer     *textBuffer
	start, end int64
}

const longText = 512

// Text returns a String literal, or nil where the module has none.
func (sig *Signature) Text(s string) *Term {
	return declared(sig.Special(Strings), len(s) == 1, s, hashText(s))
}

// Qid returns the literal 'name, or nil where the module has none.
func (sig *Signature) Qid(name string) *Term {
	return declared(sig.Special(Qids), true, name, hashText(name))
}

// Text returns the characters of a String, or of a Qid without its quote.
func (t *Term) Text() (string, bool) {
	if w, ok := t.value().(window); ok {
		return w.text(), true
	}
	s, ok := t.value().(string)
	return s, ok
}

// Concat joins two String literals.
func Concat(s, t *Term) *Term {
	head, _ := s.Text()
	tail, _ := t.Text()
	if len(head)+len(tail) < longText {
		return s.symbol.Signature.Text(head + tail)
	}
	w, ok := s.value().(window)
	if !ok || !w.append(tail) {
		if w, ok = t.value().(window); !ok || !w.prepend(head) {
			w = emptyWindow(len(head), len(tail))
			w.prepend(head)
			w.append(tail)
		}
	}
	return declared(s.symbol, false, w, hashText(w.text()))
}

// emptyWindow has room for so many bytes before and after it, and for some more.
func emptyWindow(before, after int) window {
	spare := (before + after) / 4
	b, at := &textBuffer{bytes: make([]byte, spare+before+after+spare)}, int64(spare+before)
	b.start.Store(at)
	b.end.Store(at)
	return window{b, at, at}
}

func (w *window) text() string { return unsafe.String(&w.buffer.bytes[w.start], w.end-w.start) }

// append widens w to end in s, and reports whether the bytes for that were free.
func (w *window) append(s string) bool {
	end := w.end + int64(len(s))
	if end > int64(len(w.buffer.bytes)) || !w.buffer.end.CompareAndSwap(w.end, end) {
		return false
	}
	copy(w.buffer.bytes[w.end:], s)
	w.end = end
	return true
}

func (w *window) prepend(s string) bool {
	start := w.start - int64(len(s))
	if start < 0 || !w.buffer.start.CompareAndSwap(w.start, start) {
		return false
	}
	copy(w.buffer.bytes[start:], s)
	w.start = start
	return true
}

// hashText looks only at the two ends of a long text, so that it takes bounded time.
func hashText(s string) uint64 {
	h := uint64(len(s))
	if len(s) > longText {
		return (h+hashText(s[:longText/2]))*radix + hashText(s[len(s)-longText/2:])
	}
	for ; len(s) >= 8; s = s[8:] {
		h = (h ^ h>>29 ^ binary.LittleEndian.Uint64([]byte(s[:8]))) * radix
	}
	for i := range len(s) {
		h = (h ^ h>>29 ^ uint64(s[i])) * radix
	}
	return h
}
