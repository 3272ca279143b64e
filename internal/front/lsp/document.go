package lsp

import (
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A document is a file that is open in the editor. The server's lock guards it.
type document struct {
	uri         uri.URI
	version     int32
	text        string
	check       *check
	diagnostics fileDiagnostics // as its checks last gave them
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := params.TextDocument
	path := item.URI.FsPath()
	if s.documents[path] == nil {
		s.documents[path] = &document{uri: item.URI}
	}
	s.setText(path, item.Version, item.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := params.TextDocument.URI.FsPath()
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok && s.documents[path] != nil {
			s.setText(path, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := params.TextDocument.URI.FsPath()
	if d := s.documents[path]; d != nil {
		d.check.cancel()
		s.setDiagnostics(d, nil)
		delete(s.documents, path)
		s.recheckReaders(path)
	}
	return nil
}

func (s *server) setText(path string, version int32, text string) {
	d := s.documents[path]
	d.version, d.text = version, text
	s.recheckReaders(path)
}

func (s *server) changedOnDisk(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recheckReaders(slices.DeleteFunc(paths, func(path string) bool { return s.documents[path] != nil })...)
}

// recheckReaders starts a new check of each document that is among paths, or has read another text of one.
func (s *server) recheckReaders(paths ...string) {
	for own, d := range s.documents {
		isOutdated := func(path string) bool { return d.check.files.isOutdated(path, s.documents[path]) }
		if slices.Contains(paths, own) || slices.ContainsFunc(paths, isOutdated) {
			s.startCheck(own, d)
		}
	}
}

// current returns the latest check of an open document.
func (s *server) current(id protocol.TextDocumentIdentifier) (*check, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[id.URI.FsPath()]; d != nil {
		return d.check, nil
	}
	return nil, fmt.Errorf("%s is not open", id.URI)
}
