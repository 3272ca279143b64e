package lsp_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"reprove/internal/front/lsp"
	"reprove/internal/settle"
)

// An editor is a client of a server of its own, in a folder that starts as a copy of proofs/cloud.
type editor struct {
	protocol.UnimplementedClient
	t      testing.TB
	server protocol.Server
	conn   jsonrpc2.Conn
	dir    string
	texts  map[string]string
	edits  int32

	news  chan struct{}
	mu    sync.Mutex
	shown map[string][]protocol.Diagnostic
}

// TestMain lets the test program stand in for a worker: a real one, or one that hangs or dies.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "works":
		lsp.Work(context.Background(), os.Stdin, os.Stdout, settle.Options{Timeout: time.Hour})
	case "hangs":
		conn, _ := net.Dial("tcp", os.Args[1]) // the test sees this process start and end
		defer conn.Close()
		time.Sleep(time.Hour)
	case "dies":
		log.New(os.Stderr, "", 0).Fatal("out of memory\nmore lines")
	default:
		m.Run()
	}
}

func newEditor(t testing.TB) *editor { return newEditorWith(t, os.Args[0], "works") }

func newEditorWith(t testing.TB, worker ...string) *editor {
	e := &editor{t: t, dir: t.TempDir(), texts: map[string]string{},
		news: make(chan struct{}, 1), shown: map[string][]protocol.Diagnostic{}}
	e.check(os.CopyFS(e.dir, os.DirFS("../../../proofs/cloud")))
	near, far := net.Pipe()
	served := make(chan error)
	go func() { served <- lsp.Serve(context.Background(), far, worker) }()
	_, e.conn, e.server = protocol.NewClient(context.Background(), e, jsonrpc2.NewStream(near))
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{Capabilities: protocol.ClientCapabilities{
		TextDocument: &protocol.TextDocumentClientCapabilities{InlayHint: &protocol.InlayHintClientCapabilities{}},
	}})
	e.check(err)
	t.Cleanup(func() {
		e.check(e.server.Shutdown(context.Background()))
		e.check(e.server.Exit(context.Background()))
		e.check(<-served)
		near.Close()
	})
	return e
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	name := filepath.Base(params.URI.FsPath())
	if !params.URI.IsFile() {
		name = params.URI.Scheme() + ":" + name
	}
	e.shown[name] = params.Diagnostics
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil
}

// id names a file of the folder, or with git: before its name, an old version of it.
func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	if name, isOld := strings.CutPrefix(name, "git:"); isOld {
		return protocol.TextDocumentIdentifier{URI: uri.MustParse("git:" + e.id(name).URI.Path() + "?HEAD")}
	}
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.dir, name))}
}

func (e *editor) onDisk(name string) string {
	source, err := os.ReadFile(filepath.Join(e.dir, name))
	e.check(err)
	return string(source)
}

// open opens a buffer, which is not saved.
func (e *editor) open(name, text string) {
	e.texts[name] = text
	item := protocol.TextDocumentItem{URI: e.id(name).URI, Text: text}
	e.check(e.server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: item}))
}

func (e *editor) replace(name, old, new string) {
	if !strings.Contains(e.texts[name], old) {
		e.t.Fatalf("no %q in %s", old, name)
	}
	e.texts[name], e.edits = strings.Replace(e.texts[name], old, new, 1), e.edits+1
	e.check(e.server.DidChange(e.t.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.edits},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{
			&protocol.TextDocumentContentChangeWholeDocument{Text: e.texts[name]},
		},
	}))
}

// at finds a piece of a buffer, in which ‸ marks the cursor.
func (e *editor) at(name, piece string) protocol.TextDocumentPositionParams {
	before, after, _ := strings.Cut(piece, "‸")
	start := strings.Index(e.texts[name], before+after)
	if start < 0 {
		e.t.Fatalf("no %q in %s", piece, name)
	}
	lines := strings.Split(e.texts[name][:start+len(before)], "\n")
	column := len(utf16.Encode([]rune(lines[len(lines)-1])))
	at := protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(column)}
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: at}
}

func (e *editor) offset(text string, at protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	before := utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])
	return len(strings.Join(lines[:at.Line], "")) + len(string(before))
}

// quote returns the text in a range of a buffer, or of a file that is not open.
func (e *editor) quote(name string, r protocol.Range) string {
	text, isOpen := e.texts[name]
	if !isOpen {
		text = e.onDisk(name)
	}
	return text[e.offset(text, r.Start):e.offset(text, r.End)]
}

// await waits until observe gives lines that start as those wanted do.
func (e *editor) await(observe func() []string, want ...string) {
	e.t.Helper()
	for patience := time.After(30 * time.Second); !slices.EqualFunc(observe(), want, strings.HasPrefix); {
		select {
		case <-e.news:
		case <-patience:
			e.t.Fatalf("got %q, want %q", observe(), want)
		}
	}
}

// diagnostics observes those of a file, each as LINE SEVERITY MESSAGE.
func (e *editor) diagnostics(name string) func() []string {
	return func() (lines []string) {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, d := range e.shown[name] {
			severity := []string{"", "error", "warning", "note"}[d.Severity]
			lines = append(lines, fmt.Sprint(d.Range.Start.Line+1, " ", severity, " ", d.Message))
		}
		return lines
	}
}

func (e *editor) hints(name string) func() []string {
	return func() (lines []string) {
		whole := protocol.Range{End: protocol.Position{Line: 1000}}
		params := &protocol.InlayHintParams{TextDocument: e.id(name), Range: whole}
		hints, err := e.server.InlayHint(e.t.Context(), params)
		e.check(err)
		for _, hint := range hints {
			lines = append(lines, fmt.Sprint(hint.Label))
		}
		return lines
	}
}

// act applies the only code action at a place, and returns its title.
func (e *editor) act(name, piece string) string {
	at := e.at(name, piece)
	params := &protocol.CodeActionParams{TextDocument: at.TextDocument}
	params.Range = protocol.Range{Start: at.Position, End: at.Position}
	actions, err := e.server.CodeAction(e.t.Context(), params)
	e.check(err)
	if len(actions) != 1 {
		e.t.Fatalf("%d actions, want 1", len(actions))
	}
	action, text := actions[0].(*protocol.CodeAction), e.texts[name]
	for _, edit := range slices.Backward(action.Edit.Changes[at.TextDocument.URI]) {
		text = text[:e.offset(text, edit.Range.Start)] + edit.NewText + text[e.offset(text, edit.Range.End):]
	}
	e.replace(name, e.texts[name], text)
	return action.Title
}
