package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// An editor is a client of the language server, with one document open.
type editor struct {
	requests io.Writer
	replies  *bufio.Reader
	uri      string
	version  int
}

// opening is a session of the language server, in which an editor opens a file, waits for the totals
// of its verdicts, and then makes its edits.
func (b *bench) opening(name, path, totals string, edit func(e *editor, source string)) *job {
	path, pathErr := filepath.Abs(path)
	source, readErr := os.ReadFile(path)
	check(errors.Join(pathErr, readErr))
	j := b.reprove(name, "lsp")
	j.talk = func(requests io.Writer, replies io.Reader) {
		e := &editor{requests: requests, replies: bufio.NewReader(replies), uri: (&url.URL{Scheme: "file", Path: path}).String()}
		e.open(string(source))
		if e.await(totals); edit != nil {
			edit(e, string(source))
		}
	}
	return j
}

// editing times edits of the cloud chain, each until the editor has the totals of the new verdicts.
func (b *bench) editing() {
	// Each edit has other totals than the one before it, so stale hints cannot pass for new ones.
	edits := []struct{ name, old, new, totals string }{
		{"makes the goal false", "CV:Nat = PV:Nat", "CV:Nat = 0", "6 proved, 1 refuted"},
		{"takes the goal's lemmas away", "inv1 inv2 inv3 inv4 inv5 inv6", "inv1", "6 proved, 1 open"},
		{"puts it right", "", "", "7 proved"},
	}
	runs := make([][]cost, len(edits))
	_, err := b.opening("", cloudChain, "7 proved", func(e *editor, source string) {
		for range maxRounds {
			for i, edit := range edits {
				start := time.Now()
				e.change(strings.ReplaceAll(source, edit.old, edit.new))
				e.await(edit.totals)
				runs[i] = append(runs[i], cost{wall: time.Since(start).Seconds()})
			}
		}
	}).run()
	check(err)

	var rows [][]string
	worst := 0.0
	for i, edit := range edits {
		wall := medians(runs[i]).wall
		rows, worst = append(rows, []string{edit.name, edit.totals, seconds(wall)}), max(worst, wall)
	}
	printTable("An edit that | Verdicts | Wall", rows)
	b.atMost("From an edit to its verdicts", 0.1, worst, seconds)
}

func (e *editor) open(text string) {
	e.send(object{"id": "start", "method": "initialize", "params": object{
		"capabilities": object{
			"textDocument": object{"inlayHint": object{}},
			"workspace":    object{"inlayHint": object{"refreshSupport": true}},
		},
	}})
	e.receive()
	e.send(object{"method": "initialized", "params": object{}})
	e.send(object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": e.uri, "languageId": "reprove", "version": e.version, "text": text},
	}})
}

func (e *editor) change(text string) {
	e.version++
	e.send(object{"method": "textDocument/didChange", "params": object{
		"textDocument": object{"uri": e.uri, "version": e.version}, "contentChanges": []object{{"text": text}},
	}})
}

// await fetches the hints whenever the server says that they have changed, until one is the label.
func (e *editor) await(label string) {
	for {
		switch m := e.receive(); {
		case m.Method == "workspace/inlayHint/refresh":
			e.send(object{"id": m.ID, "result": nil})
			e.send(object{"id": fmt.Sprint("hints", m.ID), "method": "textDocument/inlayHint", "params": object{
				"textDocument": object{"uri": e.uri},
				"range":        object{"start": object{"line": 0, "character": 0}, "end": object{"line": 1 << 20, "character": 0}},
			}})
		case strings.Contains(string(m.Result), strconv.Quote(label)):
			return
		}
	}
}

func (e *editor) send(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	check(err)
	_, err = fmt.Fprintf(e.requests, "Content-Length: %d\r\n\r\n%s", len(body), body)
	check(err)
}

type message struct {
	ID     any
	Method string
	Result json.RawMessage
}

func (e *editor) receive() (m message) {
	header, err := textproto.NewReader(e.replies).ReadMIMEHeader()
	check(err)
	size, err := strconv.Atoi(header.Get("Content-Length"))
	check(err)
	body := make([]byte, size)
	_, err = io.ReadFull(e.replies, body)
	check(errors.Join(err, json.Unmarshal(body, &m)))
	return m
}
