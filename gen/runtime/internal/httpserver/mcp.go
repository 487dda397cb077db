package httpserver

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

func isModern(r *http.Request) bool { return r.Header.Get(versionHeader) >= protocol.ModernVersion }

// serveMCP looks at a POST before the SDK does, to refuse in JSON-RPC what the SDK would refuse in plain text.
func (s *server) serveMCP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		s.sessions.serve(w, r, wire.Message{})
		return
	}
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	if status, wanted := missingHeader(r); status != 0 {
		writeError(w, status, jsonrpc.ID{}, wire.InvalidRequest("/mcp needs the header %q; /rpc needs none, and answers in plain JSON", wanted))
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if wire.IsBatch(body) {
		s.serveMCPBatch(w, r, body)
		return
	}
	message, err := wire.Parse(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, message.ID, err)
	} else if err := s.checkMethod(message); err != nil && !isModern(r) {
		writeError(w, http.StatusOK, message.ID, err)
	} else {
		s.sessions.serve(w, r, message)
	}
}

// missingHeader finds the headers that a request typed by hand lacks. The SDK has the last word on them.
func missingHeader(r *http.Request) (status int, wanted string) {
	accept := strings.ToLower(strings.Join(r.Header.Values("Accept"), ","))
	switch {
	case !strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "application/json"):
		return http.StatusUnsupportedMediaType, "Content-Type: application/json"
	case !strings.Contains(accept, "/*") && !strings.Contains(accept, "text/event-stream"):
		return http.StatusBadRequest, "Accept: application/json, text/event-stream"
	}
	return 0, ""
}

// serveMCPBatch keeps a batch of calls and reads in order, where the SDK would run them side by side.
func (s *server) serveMCPBatch(w http.ResponseWriter, r *http.Request, body []byte) {
	needsSDK := func(data []byte) bool {
		message, _ := wire.Parse(data)
		return message.Method != "tools/call" && message.Method != "resources/read"
	}
	if messages, _ := wire.Split(body); r.Header.Get(versionHeader) > protocol.LastBatchVersion || slices.ContainsFunc(messages, needsSDK) {
		s.sessions.serve(w, r, wire.Message{})
		return
	}
	s.serveBatch(w, r, body)
}
