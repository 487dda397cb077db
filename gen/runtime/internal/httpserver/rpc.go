package httpserver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// serveRPC answers JSON-RPC in plain JSON, with no handshake and whatever the headers say.
func (s *server) serveRPC(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodPost) {
		return
	}
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	if wire.IsBatch(body) {
		s.serveBatch(w, r, body)
	} else if status, reply := s.answer(r.Context(), body); reply != nil {
		writeJSON(w, status, reply)
	} else {
		w.WriteHeader(status)
	}
}

// serveBatch runs a batch's messages one after another, and holds only one reply at a time.
func (s *server) serveBatch(w http.ResponseWriter, r *http.Request, body []byte) {
	messages, err := wire.Split(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, jsonrpc.ID{}, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	separator := "["
	for _, message := range messages {
		if _, reply := s.answer(r.Context(), message); reply != nil {
			fmt.Fprintf(w, "%s%s", separator, reply)
			separator = ","
		}
	}
	if separator == "[" {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	fmt.Fprintln(w, "]")
}

// answer returns the reply to one message, or nil if it calls for none.
func (s *server) answer(ctx context.Context, data []byte) (status int, reply []byte) {
	message, err := wire.Parse(data)
	if err == nil && !message.ID.IsValid() && slices.Contains(methods, message.Method) {
		err = wire.InvalidRequest(`%s needs an "id", such as 1`, message.Method)
	}
	if err != nil {
		return http.StatusBadRequest, wire.AppendError(nil, message.ID, err)
	}
	if !message.ID.IsValid() || message.Method == "" {
		return http.StatusAccepted, nil
	}
	switch message.Method {
	case "tools/call":
		reply, err = s.callTool(ctx, message)
	case "resources/subscribe", "subscriptions/listen":
		err = errNeedsSession
	default:
		if err = s.checkMethod(message); err == nil {
			reply, err = s.askSDK(ctx, data)
		}
	}
	if err != nil {
		reply = wire.AppendError(nil, message.ID, err)
	}
	return http.StatusOK, reply
}

func (s *server) callTool(ctx context.Context, message wire.Message) ([]byte, *jsonrpc.Error) {
	name := string(wire.Unquote(message.Name))
	if err := s.protocol.Engine.CheckTool(name); err != nil {
		return nil, err
	}
	result, err := s.protocol.Engine.Prepare(name, message.Arguments).Run(ctx, engine.Request{ID: message.ID})
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	reply := wire.AppendHead(make([]byte, 0, 256+3*len(result.Structured)), message.ID)
	return append(result.AppendMembers(append(reply, `"result":{`...)), "}}"...), nil
}

func (s *server) askSDK(ctx context.Context, data []byte) ([]byte, *jsonrpc.Error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "/mcp", bytes.NewReader(data)) // the method and URL are valid
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "*/*")
	recorded := &recorder{header: http.Header{}}
	s.sessions.plain.ServeHTTP(recorded, request)
	if recorded.header.Get("Content-Type") != "application/json" || recorded.Len() == 0 {
		return nil, wire.InvalidRequest("%s", bytes.TrimSpace(recorded.Bytes()))
	}
	return recorded.Bytes(), nil
}

type recorder struct {
	header http.Header
	bytes.Buffer
}

func (r *recorder) Header() http.Header { return r.header }
func (r *recorder) WriteHeader(int)     {}

// methods are the requests that a client may send, in any protocol version.
var methods = []string{
	"initialize", "server/discover", "ping", "logging/setLevel", "completion/complete", "subscriptions/listen",
	"tools/list", "tools/call", "prompts/list", "prompts/get",
	"resources/list", "resources/templates/list", "resources/read", "resources/subscribe", "resources/unsubscribe",
}

func (s *server) checkMethod(message wire.Message) *jsonrpc.Error {
	if message.Method == "" || !message.ID.IsValid() || slices.Contains(methods, message.Method) {
		return nil
	}
	advice := codec.Suggest(message.Method, methods)
	if s.protocol.Engine.CheckTool(message.Method) == nil {
		advice = `; it is a tool, so send the method "tools/call", with its "name" and "arguments" in "params"`
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("method not found: %.100q%s", message.Method, advice)}
}

// readBody returns a POST's body. If it cannot, the request has been answered.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	var body []byte
	var err error
	if r.ContentLength <= wire.MaxMessage {
		body, err = io.ReadAll(io.LimitReader(r.Body, wire.MaxMessage+1))
	}
	if r.ContentLength > wire.MaxMessage || len(body) > wire.MaxMessage {
		discardRest(w, r)
		writeError(w, http.StatusRequestEntityTooLarge, jsonrpc.ID{}, wire.TooLong())
		return nil, false
	}
	if err != nil {
		writeError(w, http.StatusBadRequest, jsonrpc.ID{}, wire.InvalidRequest("reading the body: %v", err))
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF")), err == nil
}

func writeError(w http.ResponseWriter, status int, id jsonrpc.ID, err *jsonrpc.Error) {
	writeJSON(w, status, wire.AppendError(nil, id, err))
}
