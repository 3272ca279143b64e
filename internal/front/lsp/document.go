package lsp

import (
	"context"
	"slices"

	"reprove/internal/read/input"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A document is a text that is open in the editor. The server's lock guards it.
//
// One whose URI is not a file's, such as an old version under git:, loads what a file at its path would.
// But it is not that file, and nothing else reads it.
type document struct {
	uri         uri.URI
	path        string
	version     int32
	text        string
	check       *check
	diagnostics fileDiagnostics // as its checks last gave them
}

// keyOf returns the path of a file, and otherwise the whole URI.
func keyOf(id uri.URI) string {
	if id.IsFile() {
		return id.FsPath()
	}
	return id.String()
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := params.TextDocument
	key := keyOf(item.URI)
	if s.documents[key] == nil {
		s.documents[key] = &document{uri: item.URI, path: input.Clean(item.URI.FsPath())}
	}
	s.setText(key, item.Version, item.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(params.TextDocument.URI)
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok && s.documents[key] != nil {
			s.setText(key, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(params.TextDocument.URI)
	if d := s.documents[key]; d != nil {
		d.check.cancel()
		s.setDiagnostics(d, nil)
		delete(s.documents, key)
		s.recheckReaders(key)
	}
	return nil
}

func (s *server) setText(key string, version int32, text string) {
	d := s.documents[key]
	d.version, d.text = version, text
	s.recheckReaders(key)
}

func (s *server) changedOnDisk(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recheckReaders(slices.DeleteFunc(paths, func(path string) bool { return s.documents[path] != nil })...)
}

// recheckReaders starts a new check of each document that has one of the keys, or has read another text of one.
func (s *server) recheckReaders(keys ...string) {
	for own, d := range s.documents {
		isOutdated := func(key string) bool { return key != d.path && d.check.files.isOutdated(key, s.documents[key]) }
		if slices.Contains(keys, own) || slices.ContainsFunc(keys, isOutdated) {
			s.startCheck(d)
		}
	}
}

// current returns the latest check of an open document.
func (s *server) current(id protocol.TextDocumentIdentifier) (*check, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[keyOf(id.URI)]; d != nil {
		return d.check, nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not open", id.URI)
}
