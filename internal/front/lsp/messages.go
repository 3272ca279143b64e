package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"reprove/internal/diag"
)

// A phase is a stretch of a session, in which only some messages are in order.
type phase int

const (
	uninitialized phase = iota
	serving
	shutDown
)

// handler answers with the protocol's error codes, and keeps the connection up after a panic, or a
// notification that is unknown or malformed.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		err = diag.Recover(func() (err error) {
			if err := s.admit(request); err != nil {
				return err
			}
			result, err = dispatch(ctx, request)
			return err
		})
		if !request.IsCall() {
			return nil, nil
		}
		return result, withCode(err)
	}
}

func (s *server) admit(request *jsonrpc2.Request) error {
	method := request.Method()
	switch {
	case method == protocol.MethodExit:
		return nil
	case s.phase == uninitialized && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case s.phase == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case request.IsCall() && !isOffered(method): // whatever its params are
		return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "the server has no method %s", method)
	}
	return nil
}

func isOffered(request string) bool {
	switch request {
	case protocol.MethodInitialize, protocol.MethodShutdown,
		protocol.MethodTextDocumentHover, protocol.MethodTextDocumentDefinition,
		protocol.MethodTextDocumentCompletion, protocol.MethodTextDocumentDocumentSymbol,
		protocol.MethodTextDocumentCodeAction, protocol.MethodTextDocumentCodeLens,
		protocol.MethodTextDocumentInlayHint:
		return true
	}
	return false
}

func withCode(err error) error {
	_, hasCode := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, jsonrpc2.ErrParse): // the message did parse, so its params did not
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	case !hasCode:
		return jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
	return err
}

// A forgivingStream answers a malformed message, and reads on. Only a broken header ends it,
// since nothing then says where the next message starts.
type forgivingStream struct{ jsonrpc2.Stream }

func (s forgivingStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.Stream.Read(ctx)
		if _, malformed := errors.AsType[*jsonrpc2.Error](err); !malformed {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
