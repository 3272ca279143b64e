package prove

import (
	"context"
	"sync"

	"reprove/checker"
)

// A library holds the definitions that have been worked out. One definition asks for others, and may come to ask for
// itself in a way that no call shows: an observer's pattern has a transition, whose condition calls the observer.
type library struct {
	mu      sync.Mutex
	entries map[*checker.Op]*libraryEntry
}

type libraryEntry struct {
	value  *definition   // nil until it is known
	author *author       // who is at work on it
	ended  chan struct{} // closed when that work ends or is stopped
}

// An author is one goroutine that is at work on some definitions, each for the sake of the one before.
type author struct{ awaits *libraryEntry }

type authorKey struct{}

// get works a definition out once. Work that is stopped is done again by the next who asks.
// It returns nil where to wait for the definition would be to wait for the asker.
func (l *library) get(ctx context.Context, f *checker.Op, work func(context.Context) *definition) *definition {
	asker, isNested := ctx.Value(authorKey{}).(*author)
	if !isNested {
		asker = &author{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for e := l.entries[f]; e != nil; e = l.entries[f] {
		if e.value != nil || e.waitsFor(asker) {
			return e.value
		}
		asker.awaits = e
		l.unlocked(func() { <-e.ended })
		asker.awaits = nil
	}
	e := &libraryEntry{author: asker, ended: make(chan struct{})}
	if l.entries == nil {
		l.entries = map[*checker.Op]*libraryEntry{}
	}
	l.entries[f] = e
	defer func() {
		if e.author = nil; e.value == nil {
			delete(l.entries, f)
		}
		close(e.ended)
	}()
	var value *definition
	l.unlocked(func() { value = work(context.WithValue(ctx, authorKey{}, asker)) })
	e.value = value
	return value
}

func (l *library) unlocked(work func()) {
	l.mu.Unlock()
	defer l.mu.Lock()
	work()
}

func (e *libraryEntry) waitsFor(a *author) bool {
	for ; e != nil && e.author != nil; e = e.author.awaits {
		if e.author == a {
			return true
		}
	}
	return false
}
