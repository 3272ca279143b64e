package lsp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"testing"

	"reprove/internal/front/lsp"
)

// The codes are those of the protocol's specification, and 0 stands for a result.
func TestEachMessageGetsItsCode(t *testing.T) {
	near, far := net.Pipe()
	defer near.Close()
	go func() { _ = lsp.Serve(t.Context(), far, nil) }()
	replies := bufio.NewReader(near)
	request := func(method, params string) string {
		return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params)
	}
	const place = `{"textDocument": {"uri": "file:///closed.proof"}, "position": {"line": 0, "character": 0}}`
	for _, c := range []struct {
		message string
		code    int
	}{
		{request("textDocument/hover", place), -32002},
		{`{"jsonrpc": "2.0", "id": `, -32700},
		{request("initialize", `{"capabilities": 7}`), -32602},
		{request("initialize", `{"capabilities": {}}`), 0},
		{request("initialize", `{"capabilities": {}}`), -32600},
		{`[]`, -32600},
		{`{"jsonrpc": "2.0", "id": 1, "method": 7}`, -32600},
		{request("textDocument/hover", `{"position": "here"}`), -32602},
		{request("textDocument/hover", place), -32602},
		{request("textDocument/rename", `{}`), -32601},
		{request("no/such", `{}`), -32601},
		{`{"jsonrpc": "2.0", "id": 1, "method": "no/such"}`, -32601},
		{request("shutdown", `null`), 0},
		{request("textDocument/hover", place), -32600},
	} {
		_, _ = fmt.Fprintf(near, "Content-Length: %d\r\n\r\n%s", len(c.message), c.message)
		var size int64
		if _, err := fmt.Fscanf(replies, "Content-Length: %d\n\n", &size); err != nil {
			t.Fatalf("after %s: %v", c.message, err)
		}
		var reply struct{ Error struct{ Code int } }
		body, _ := io.ReadAll(io.LimitReader(replies, size))
		if err := json.Unmarshal(body, &reply); err != nil || reply.Error.Code != c.code {
			t.Errorf("%s gets %s, want the code %d", c.message, body, c.code)
		}
	}
}
