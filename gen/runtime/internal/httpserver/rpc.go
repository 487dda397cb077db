package httpserver

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// serveRPC answers JSON-RPC in plain JSON, with no handshake and whatever the headers say.
func (h *Handler) serveRPC(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodPost) {
		return
	}
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	if wire.IsBatch(body) {
		if messages, ok := h.admitBatch(w, r, body); ok {
			h.serveBatch(w, r, messages)
		}
		return
	}
	request, status, refusal := h.readBare(r, body)
	switch {
	case refusal != nil:
		writeJSON(w, status, refusal)
	case request == nil:
		w.WriteHeader(http.StatusAccepted)
	case h.authorize(w, r, request):
		writeJSON(w, http.StatusOK, request.Answer(r.Context()))
	}
}

// readBare reads a message that has no session. It returns neither a request nor a refusal for one that calls for no reply.
func (h *Handler) readBare(r *http.Request, data []byte) (request *protocol.Request, status int, refusal []byte) {
	message, err := wire.Parse(data)
	if err == nil && !message.ID.IsValid() && slices.Contains(methods, message.Method) {
		err = wire.InvalidRequest(`%s needs an "id", such as 1`, message.Method)
	}
	if err != nil {
		return nil, http.StatusBadRequest, wire.AppendError(nil, message.ID, err)
	}
	if !message.ID.IsValid() || message.Method == "" {
		return nil, 0, nil
	}
	if err = h.checkMethod(message); message.Method == engine.Subscribe || message.Method == listen {
		err = errNeedsSession
	}
	if err != nil {
		return nil, http.StatusOK, wire.AppendError(nil, message.ID, err)
	}
	request = h.protocol.ReadBare(message)
	request.RemoteAddr = r.RemoteAddr
	return request, 0, nil
}

// authorize reports whether the caller has a request's scopes. If not, it has been answered with the challenge to step up.
func (h *Handler) authorize(w http.ResponseWriter, r *http.Request, request *protocol.Request) bool {
	needed := request.Scopes()
	caller := engine.PrincipalOf(r.Context())
	if caller.Allows(needed...) {
		return true
	}
	subject := request.Method
	if request.Call != nil {
		subject = request.Call.Name()
	}
	why := caller.Check(subject, needed)
	noteRefusal(r, request, why)
	h.forbid(w, r, request.ID, why, needed)
	return false
}

// noteRefusal shows the interceptors and the log a call that is not to run.
func noteRefusal(r *http.Request, request *protocol.Request, why error) {
	if request.Call != nil {
		request.RemoteAddr = r.RemoteAddr
		request.Call.Refuse(why)
		request.Run(r.Context(), nil)
	}
}

func (h *Handler) forbid(w http.ResponseWriter, r *http.Request, id jsonrpc.ID, why error, needed []string) {
	if r.Header.Get(sessionHeader) != "" {
		// An older client asks for just what it is told. Without those that it has, it would sign in again at each change of toolset.
		known, wanted := h.protocol.Engine.Scopes(), engine.Principal{Scopes: needed}
		for _, held := range engine.PrincipalOf(r.Context()).Scopes {
			if slices.Contains(known, held) && !wanted.Allows(held) {
				needed = append(slices.Clip(needed), held)
			}
		}
	}
	h.access.challenge(w, "insufficient_scope", needed)
	writeError(w, http.StatusForbidden, id, &jsonrpc.Error{Code: wire.CodeRefused, Message: why.Error(), Data: fmt.Appendf(nil, `{"code":%q}`, string(engine.Forbidden))})
}

// admitBatch returns a batch's messages, if the caller has the scopes of them all. If not, none is run, and the request has been answered.
func (h *Handler) admitBatch(w http.ResponseWriter, r *http.Request, body []byte) ([][]byte, bool) {
	messages, err := wire.Split(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, jsonrpc.ID{}, err)
		return nil, false
	}
	caller := engine.PrincipalOf(r.Context())
	if caller.Allows(engine.AllScopes) {
		return messages, true
	}
	read := func(data []byte) *protocol.Request {
		message, _ := wire.Parse(data) // one that is broken is refused in its turn
		return h.protocol.ReadBare(message)
	}
	var needed []string
	for _, data := range messages {
		needed = append(needed, read(data).Scopes()...)
	}
	slices.Sort(needed)
	needed = slices.Compact(needed)
	if err := caller.Check("this batch", needed); err != nil {
		for _, data := range messages {
			if request := read(data); !caller.Allows(request.Scopes()...) {
				noteRefusal(r, request, err)
			}
		}
		h.forbid(w, r, jsonrpc.ID{}, err, needed)
		return nil, false
	}
	return messages, true
}

// serveBatch runs a batch's messages one after another, and holds only one reply at a time.
func (h *Handler) serveBatch(w http.ResponseWriter, r *http.Request, messages [][]byte) {
	w.Header()["Content-Type"] = jsonType
	separator := "["
	for _, data := range messages {
		request, _, reply := h.readBare(r, data)
		if request != nil {
			reply = request.Answer(r.Context())
		}
		if reply != nil {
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

const listen = "subscriptions/listen"

// methods are the requests that a client may send, in any protocol version.
var methods = []string{
	"tools/call", "tools/list", "prompts/list", "prompts/get",
	"resources/list", "resources/templates/list", "resources/read", "resources/subscribe", "resources/unsubscribe",
	"initialize", "server/discover", "ping", "logging/setLevel", "completion/complete", listen,
}

func (h *Handler) checkMethod(message wire.Message) *jsonrpc.Error {
	if message.Method == "" || !message.ID.IsValid() || slices.Contains(methods, message.Method) {
		return nil
	}
	advice := codec.Suggest(message.Method, methods)
	if _, err := h.protocol.Engine.FindTool(message.Method); err == nil {
		advice = `; it is a tool, so send the method "tools/call", with its "name" and "arguments" in "params"`
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("method not found: %.100q%s", message.Method, advice)}
}

// readBody returns a POST's body. If it cannot, the request has been answered.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	var body []byte
	var err error
	switch {
	case r.ContentLength > 0 && r.ContentLength <= smallBody:
		body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, body)
	case r.ContentLength <= wire.MaxMessage:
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
