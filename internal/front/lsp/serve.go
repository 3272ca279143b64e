// Package lsp is a language server for proof files and Maude files.
//
// Each open document has one current check, of one snapshot of the files that it reads. A change
// to any of them cancels the check and starts another, so answers never mix two versions of a text.
// Messages are handled in order and never wait for a proof.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"reprove/internal/front/watch"
)

// A server serves one client.
type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	workers *pool
	watcher *watch.Watcher
	end     context.CancelCauseFunc
	checks  sync.WaitGroup
	phase   phase // only the reader of messages uses it

	mu        sync.Mutex
	ctx       context.Context // of all checks
	documents map[string]*document
	refresh   func(context.Context) error
}

// Serve speaks the Language Server Protocol on a stream, until the client leaves or ctx ends.
// The worker command must start a process that calls Work on its standard input and output.
func Serve(ctx context.Context, stream io.ReadWriteCloser, workerCommand []string) error {
	// protocol.NewServer would handle messages concurrently, and so let a request overtake an edit.
	conn := jsonrpc2.NewConn(forgivingStream{jsonrpc2.NewStream(stream)}, jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), documents: map[string]*document{}}
	s.workers = newPool(workerCommand)
	defer s.workers.close()
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.watcher, _ = watch.New(s.changedOnDisk) // without one, open documents are still followed
	if s.watcher != nil {
		defer s.watcher.Close()
	}

	conn.Go(s.ctx, s.handler())
	select {
	case <-conn.Done():
		s.end(conn.Err())
	case <-s.ctx.Done():
	}
	s.mu.Lock() // no check starts after this
	s.documents = map[string]*document{}
	s.mu.Unlock()
	s.checks.Wait()
	if err := context.Cause(s.ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	const yes = protocol.Boolean(true)
	offers := protocol.ServerCapabilities{
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull),
		},
		CompletionProvider: &protocol.CompletionOptions{},
		HoverProvider:      yes, DefinitionProvider: yes, DocumentSymbolProvider: yes, CodeActionProvider: yes,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Verdicts are inlay hints where the client has those, and code lenses elsewhere.
	workspace := params.Capabilities.Workspace
	if text := params.Capabilities.TextDocument; text != nil && text.InlayHint != nil {
		offers.InlayHintProvider = yes
		if workspace != nil && workspace.InlayHint != nil && isSet(workspace.InlayHint.RefreshSupport) {
			s.refresh = s.client.InlayHintRefresh
		}
	} else {
		offers.CodeLensProvider = &protocol.CodeLensOptions{}
		if workspace != nil && workspace.CodeLens != nil && isSet(workspace.CodeLens.RefreshSupport) {
			s.refresh = s.client.CodeLensRefresh
		}
	}
	s.phase = serving
	return &protocol.InitializeResult{Capabilities: offers, ServerInfo: protocol.ServerInfo{Name: "reprove"}}, nil
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (s *server) Shutdown(context.Context) error {
	s.phase = shutDown
	return nil
}

func (s *server) Exit(context.Context) error {
	if s.phase != shutDown {
		s.end(errors.New("the client sent exit before shutdown"))
	}
	s.end(nil)
	return nil
}
