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
	"runtime"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"reprove/internal/diag"
	"reprove/internal/front/watch"
	"reprove/internal/settle"
)

// A server serves one client.
type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	options settle.Options
	watcher *watch.Watcher
	end     context.CancelCauseFunc
	checks  sync.WaitGroup

	mu        sync.Mutex
	ctx       context.Context // of all checks
	documents map[string]*document
	refresh   func(context.Context) error
	shutDown  bool
}

// Serve speaks the Language Server Protocol on a stream, until the client leaves or ctx ends.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options settle.Options) error {
	if options.Jobs == 0 {
		// With more workers than cores, a quick claim shares a core rather than waiting for one.
		options.Jobs = uint(max(16, 2*runtime.GOMAXPROCS(0)))
	}
	// protocol.NewServer would handle messages concurrently, and so let a request overtake an edit.
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), options: options, documents: map[string]*document{}}
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.watcher, _ = watch.New(s.changedOnDisk) // without one, open documents are still followed
	if s.watcher != nil {
		defer s.watcher.Close()
	}

	conn.Go(s.ctx, s.surviving(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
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

// surviving keeps the connection up after a panic, or a notification that is unknown or malformed.
func (s *server) surviving(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		err = diag.Recover(func() (err error) {
			result, err = handle(ctx, request)
			return err
		})
		if !request.IsCall() {
			return nil, nil
		}
		return result, err
	}
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	const yes = protocol.Boolean(true)
	offers := protocol.ServerCapabilities{
		TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull)},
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
	return &protocol.InitializeResult{Capabilities: offers, ServerInfo: protocol.ServerInfo{Name: "reprove"}}, nil
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	if !s.shutDown {
		s.end(errors.New("the client sent exit before shutdown"))
	}
	s.end(nil)
	return nil
}
