package httpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

func isModern(r *http.Request) bool { return r.Header.Get(versionHeader) >= protocol.ModernVersion }

// serveMCP is Streamable HTTP. It answers a plain tool call itself, refuses in
// JSON-RPC what go-sdk would refuse in plain text, and leaves the rest to go-sdk.
func (h *Handler) serveMCP(w http.ResponseWriter, r *http.Request) {
	var body []byte
	var message wire.Message
	if r.Method == http.MethodPost {
		var ok bool
		if body, message, ok = h.readMCP(w, r); !ok {
			return
		}
	}
	held, ok := h.sessions.enter(w, r, message)
	if !ok {
		return
	}
	defer h.sessions.leave(held)
	peer := h.protocol.Sessionless()
	if held != nil {
		peer = held.peer
	}
	request := h.protocol.Read(message, peer)
	request.RemoteAddr = r.RemoteAddr

	switch {
	case r.Method == http.MethodGet:
		events := newEvents(w, false)
		defer events.end()
		w = events
	case wire.IsBatch(body):
		if messages, ok := h.admitBatch(w, r, body); !ok {
			return
		} else if r.Header.Get(versionHeader) <= protocol.LastBatchVersion && !slices.ContainsFunc(messages, needsSession) {
			h.serveBatch(w, r, messages) // in order, where go-sdk would run them side by side
			return
		}
	case !h.authorize(w, r, request):
		return
	case request.Plain && request.Call != nil && h.hasPlainHeaders(r, request):
		if h.servePlain(w, r, request, held) {
			return
		}
	case message.Method == "notifications/cancelled" && held != nil:
		id, _ := wire.ParseID(wire.Member(message.Params, "requestId"))
		held.cancel(id)
	}
	h.serveBySDK(w, r, body, request, held)
}

// readMCP reads a POST. The message is the zero one for a batch. If it returns false, the request has been answered.
func (h *Handler) readMCP(w http.ResponseWriter, r *http.Request) (body []byte, message wire.Message, ok bool) {
	if body, ok = readBody(w, r); !ok {
		return nil, message, false
	}
	if status, wanted := missingHeader(r); status != 0 {
		writeError(w, status, jsonrpc.ID{}, wire.InvalidRequest("/mcp needs the header %q; /rpc needs none, and answers in plain JSON", wanted))
		return nil, message, false
	}
	if wire.IsBatch(body) {
		return body, message, true
	}
	message, err := wire.Parse(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, message.ID, err)
	} else if err = h.checkMethod(message); err != nil && !isModern(r) {
		writeError(w, http.StatusOK, message.ID, err)
	} else {
		return body, message, true
	}
	return nil, message, false
}

// missingHeader finds the headers that a request typed by hand lacks. go-sdk has the last word on them.
func missingHeader(r *http.Request) (status int, wanted string) {
	accept := strings.ToLower(strings.Join(r.Header["Accept"], ","))
	switch {
	case !strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "application/json"):
		return http.StatusUnsupportedMediaType, "Content-Type: application/json"
	case !strings.Contains(accept, "/*") && !strings.Contains(accept, "text/event-stream"):
		return http.StatusBadRequest, "Accept: application/json, text/event-stream"
	}
	return 0, ""
}

func needsSession(data []byte) bool {
	message, _ := wire.Parse(data)
	return message.Method != engine.CallTool && message.Method != engine.ReadResource
}

// These are the headers as clients write them. Any other spelling is for go-sdk to judge.
var (
	plainTypes    = []string{"application/json", "application/json; charset=utf-8"}
	plainAccepts  = []string{"application/json, text/event-stream", "text/event-stream, application/json", "application/json,text/event-stream", "*/*"}
	knownVersions = mcp.SupportedProtocolVersions()
)

// hasPlainHeaders reports whether go-sdk would find nothing wrong with a tool call's headers.
func (h *Handler) hasPlainHeaders(r *http.Request, request *protocol.Request) bool {
	isOneOf := func(name string, allowed ...string) bool {
		values := r.Header[name]
		return len(values) == 1 && slices.Contains(allowed, values[0])
	}
	accepts := isOneOf("Accept", plainAccepts...) || slices.Equal(r.Header["Accept"], []string{"application/json", "text/event-stream"})
	if !request.ID.IsValid() || !accepts || !isOneOf("Content-Type", plainTypes...) || r.Header["Last-Event-Id"] != nil {
		return false
	}
	if !request.Modern() {
		return r.Header[versionHeader] == nil || isOneOf(versionHeader, knownVersions...) && !isModern(r)
	}
	name := string(wire.Unquote(request.Name))
	return isOneOf(versionHeader, request.Version) && isOneOf("Mcp-Method", request.Method) && isOneOf("Mcp-Name", name) && !h.protocol.MirrorsHeaders(name)
}

// servePlain runs a tool call, and reports whether that answered it. The reply is
// plain JSON, unless a notification or a long silence has made it an event stream.
func (h *Handler) servePlain(w http.ResponseWriter, r *http.Request, request *protocol.Request, held *session) bool {
	ctx := r.Context()
	if held != nil {
		// In a session, a call is cancelled by a notification, and not by a dropped connection.
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(h.protocol.Running(), cancel)()
		if !held.track(request.ID, cancel) {
			writeError(w, http.StatusBadRequest, request.ID, wire.InvalidRequest("this id belongs to a request that has not been answered yet"))
			return true
		}
		defer held.untrack(request.ID)
	}
	events := newEvents(w, true)
	answered := request.Run(ctx, events)
	streaming := events.end()
	switch {
	case !answered:
		return false
	case streaming:
		_ = writeEvent(w, request.Reply())
	case request.Modern() && request.Refusal() != nil:
		writeJSON(w, http.StatusBadRequest, request.Reply()) // the client lacks a capability
	default:
		writeJSON(w, http.StatusOK, request.Reply())
	}
	return true
}

// serveBySDK passes a request on with a ticket, by which its handler gets the caller's context.
func (h *Handler) serveBySDK(w http.ResponseWriter, r *http.Request, body []byte, request *protocol.Request, held *session) {
	ctx, sdk := r.Context(), h.sessions.stateless
	if held != nil || request.Method == "initialize" && r.Header.Get(sessionHeader) == "" && !isModern(r) {
		ctx, sdk = context.WithoutCancel(ctx), h.sessions.stateful
	} else if expires := engine.PrincipalOf(ctx).Expires; request.Method == listen && !expires.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, expires)
		defer cancel()
	}
	ticket, done := request.Lend(ctx)
	defer done()

	// A session keeps the context that opened it, so go-sdk gets one with no values that later calls could see.
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	if r.Method == http.MethodPost {
		// The reply to a call that shutdown cancels must still get through.
		defer context.AfterFunc(r.Context(), func() {
			if h.protocol.Running().Err() == nil {
				cancel()
			}
		})()
	} else {
		defer context.AfterFunc(r.Context(), cancel)()
	}
	passed := r.Clone(bare)
	passed.Header.Set(protocol.TicketHeader, ticket)
	passed.Body = io.NopCloser(bytes.NewReader(body))
	sdk.ServeHTTP(w, passed)
}
