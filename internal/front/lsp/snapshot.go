package lsp

import (
	"errors"
	"os"
	"sync"

	"go.lsp.dev/uri"

	"reprove/internal/front/watch"
	"reprove/rewrite/cafe"
	"reprove/rewrite/module"
	"reprove/rewrite/token"
)

// A snapshot is one version of each file: as the editor had it at the start, or else as the disk
// has it when it is first read.
type snapshot struct {
	watcher *watch.Watcher // may be nil
	buffers map[string]string
	own     string // the path of the document that is checked
	ownURI  uri.URI

	mu    sync.Mutex
	files map[string]*file
}

type file struct {
	source []byte
	err    error
	lines  []string
	tokens func() []token.Token
}

func (s *snapshot) file(path string) *file {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[path] == nil {
		text, isOpen := s.buffers[path]
		f := &file{source: []byte(text)}
		if !isOpen {
			if s.watcher != nil {
				_ = s.watcher.AddFile(path) // a file that cannot be watched can still be checked
			}
			f.source, f.err = readRegular(path)
		}
		f.lines = token.Lines(f.source)
		f.tokens = sync.OnceValue(func() []token.Token {
			scan := token.Scan
			if cafe.Is(path, f.source) {
				scan = cafe.Scan
			}
			tokens, _ := scan(path, f.source) // loading reports the fault
			return tokens
		})
		s.files[path] = f
	}
	return s.files[path]
}

// readRegular refuses a pipe or a device, which could block the server or take its own input.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return module.ReadFile(path)
}

func (s *snapshot) read(path string) ([]byte, error) {
	f := s.file(path)
	return f.source, f.err
}

// wasRead reports whether a file is in the snapshot. A predefined module's is not.
func (s *snapshot) wasRead(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path] != nil && s.files[path].err == nil
}

// isOutdated reports whether the snapshot may rest on an old text of a file that has changed.
// The document is nil where the file is not open.
func (s *snapshot) isOutdated(path string, d *document) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.files[path]; f != nil {
		return d == nil || f.err != nil || string(f.source) != d.text
	}
	// Nothing rests on it so far, so it may have the new text.
	delete(s.buffers, path)
	if d != nil {
		s.buffers[path] = d.text
	}
	return false
}
