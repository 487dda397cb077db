package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Request is a client's request on its way to the engine, from any transport.
//
// A plain one is answered by [Request.Run] and [Request.AppendReply]. Any other
// goes to go-sdk with a ticket from [Request.Lend], and comes back if it is valid.
type Request struct {
	wire.Message
	// Call is set if the request calls a tool, reads a resource or gets a prompt.
	Call *engine.Call
	// Version is the protocol version that its _meta names, if it does.
	Version string
	// Plain is whether it calls a tool or lists them, and go-sdk would have nothing to refuse or to add.
	Plain      bool
	RemoteAddr string

	server *Server
	peer   *Peer
	client engine.Client
	// description is that of a modern client, if go-sdk has yet to accept it.
	description   []byte
	progressToken json.RawMessage
	logLevel      *slog.Level

	// ctx is the caller's, while go-sdk has the request.
	ctx    context.Context
	result engine.Result
	// err is a [*engine.Pending] if the client must first be asked for input.
	err error
}

// Notifier sends a request's notifications. A go-sdk session is one.
type Notifier interface {
	NotifyProgress(ctx context.Context, params *mcp.ProgressNotificationParams) error
	Log(ctx context.Context, params *mcp.LoggingMessageParams) error
}

// Read decodes a request that came from peer.
func (s *Server) Read(message wire.Message, peer *Peer) *Request {
	r := &Request{Message: message, server: s, peer: peer}
	understood := r.readMeta()
	r.prepare()
	switch r.Method {
	case engine.CallTool:
		r.Plain = understood && !r.Resumes && r.Call.Known()
	case listTools:
		r.Plain = understood && hasOnlyMeta(r.Params)
	}
	return r
}

func hasOnlyMeta(params []byte) bool {
	only := true
	return params == nil || wire.Members(params, func(key, _ []byte) { only = only && string(key) == "_meta" }) && only
}

// ReadBare decodes a request whose sender follows no protocol version, and takes nothing but the reply.
func (s *Server) ReadBare(message wire.Message) *Request {
	r := &Request{Message: message, server: s, client: s.stranger, Plain: message.Method == engine.CallTool}
	r.prepare()
	return r
}

// readMeta reports whether it knows who is calling, as go-sdk would.
func (r *Request) readMeta() bool {
	var version, capabilities, info []byte
	isObject := wire.Members(r.Meta, func(key, value []byte) {
		switch string(key) {
		case mcp.MetaKeyProtocolVersion:
			version = value
		case mcp.MetaKeyClientCapabilities:
			capabilities = value
		case mcp.MetaKeyClientInfo:
			info = value
		case mcp.MetaKeyLogLevel:
			if name := wire.Unquote(value); len(name) > 0 {
				r.logLevel = parseLevel(mcp.LoggingLevel(name))
			}
		case "progressToken":
			if string(value) != "null" {
				r.progressToken = bytes.Clone(value)
			}
		}
	})
	if string(version) == `"`+ModernVersion+`"` {
		r.Version = ModernVersion
		var known bool
		if r.client, known = r.server.descriptions.find(capabilities, info); !known {
			r.description = appendDescription(nil, capabilities, info)
			r.client = r.server.clientOf(&mcp.Implementation{Name: string(wire.Unquote(wire.Member(info, "name")))}, nil, true)
		}
		return known
	}
	r.Version, r.logLevel = string(wire.Unquote(version)), r.peer.logLevel.Load()
	older := r.peer.client.Load()
	if older != nil {
		r.client = *older
	}
	return older != nil && version == nil && capabilities == nil && (r.Meta == nil || isObject)
}

func (r *Request) prepare() {
	switch e := r.server.Engine; r.Method {
	case engine.CallTool:
		r.Call = e.Tool(string(wire.Unquote(r.Name)), r.Arguments, r.client.Profile)
	case engine.ReadResource:
		r.Call = e.Resource(string(wire.Unquote(r.URI)))
	case engine.GetPrompt:
		r.Call = e.Prompt(string(wire.Unquote(r.Name)), r.Arguments)
	}
}

// Modern reports whether the request is in a protocol version with no handshake.
func (r *Request) Modern() bool { return r.Version >= ModernVersion }

// Detach copies what the request still needs of its message, so that the transport may reuse that memory.
func (r *Request) Detach() {
	r.Message = wire.Message{ID: r.ID, Method: r.Method, Params: bytes.Clone(r.Params), Meta: bytes.Clone(r.Meta)}
	if r.Call != nil {
		r.Call.Detach()
	}
}

// Scopes returns all that the caller needs. The engine checks them too; HTTP must know before its reply starts.
func (r *Request) Scopes() []string {
	e := r.server.Engine
	switch r.Method {
	case engine.Subscribe:
		return e.Resource(string(wire.Unquote(r.URI))).Scopes()
	case "subscriptions/listen":
		var uris, scopes []string
		_ = json.Unmarshal(wire.Member(wire.Member(r.Params, "notifications"), "resourceSubscriptions"), &uris) // go-sdk refuses what is malformed
		for _, uri := range uris[:min(len(uris), maxSubscriptions)] {
			scopes = append(scopes, e.Resource(uri).Scopes()...)
		}
		slices.Sort(scopes)
		return slices.Compact(scopes)
	case engine.Complete:
		var ref mcp.CompleteReference
		_ = json.Unmarshal(wire.Member(r.Params, "ref"), &ref) // likewise
		return e.Completion(ref, "", "").Scopes()
	}
	if r.Call == nil {
		return nil
	}
	return r.Call.Scopes()
}

// Run runs the request's call without go-sdk, which would parse it five more
// times. It reports whether there is a reply. If not, the handler needs input,
// which go-sdk knows how to ask for in each protocol version. The notifier may be nil.
func (r *Request) Run(ctx context.Context, notifier Notifier) (answered bool) {
	if r.Method == listTools {
		return true // the reply is all the work
	}
	r.result, r.err = r.Call.Run(ctx, r.forEngine(ctx, r.client, notifier))
	r.Call = nil
	_, asks := errors.AsType[*engine.Pending](r.err)
	return !asks
}

// forEngine returns the engine's view of the request.
// A notification that cannot be sent is dropped: the reply will fail in its turn.
func (r *Request) forEngine(ctx context.Context, client engine.Client, notifier Notifier) engine.Request {
	request := engine.Request{ID: r.ID, Meta: r.Meta, RemoteAddr: r.RemoteAddr, Client: client}
	if notifier != nil && r.progressToken != nil {
		request.Progress = func(done, total float64, message string) {
			_ = notifier.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.progressToken, Progress: done, Total: total, Message: message})
		}
	}
	if notifier != nil && r.logLevel != nil {
		request.Log = func(level slog.Level, data json.RawMessage) {
			if level >= *r.logLevel {
				_ = notifier.Log(ctx, &mcp.LoggingMessageParams{Level: levelName(level), Logger: r.server.info.Name, Data: data})
			}
		}
	}
	return request
}

// Refusal returns the protocol's error that [Request.Run] ended in, or nil if it gave a result.
func (r *Request) Refusal() *jsonrpc.Error {
	if r.err == nil {
		return nil
	}
	return refusal(r.err, "", r.Modern())
}

// Reply returns the reply to a request that has been run.
func (r *Request) Reply() []byte {
	return r.AppendReply(make([]byte, 0, 256+len(r.server.resultMeta)+len(r.result.Structured)*5/2))
}

// AppendReply appends what [Request.Reply] returns.
func (r *Request) AppendReply(buf []byte) []byte {
	if refused := r.Refusal(); refused != nil {
		return wire.AppendError(buf, r.ID, refused)
	}
	buf = append(wire.AppendHead(buf, r.ID), `"result":{`...)
	var meta []byte
	if r.Modern() {
		buf, meta = append(buf, `"resultType":"complete",`...), r.server.resultMeta
	}
	if r.Method == listTools {
		buf = r.server.appendTools(buf, r.client, meta)
	} else {
		buf = r.result.AppendMembers(buf, meta)
	}
	return append(buf, "}}"...)
}

// codeResourceNotFound is what versions before [ModernVersion] have for a missing resource.
const codeResourceNotFound = -32002

// refusal returns the protocol's form of an error from the engine. A uri means that a resource was asked for.
func refusal(err error, uri string, modern bool) *jsonrpc.Error {
	if missing, ok := errors.AsType[engine.MissingCapability](err); ok {
		data := fmt.Appendf(nil, `{"requiredCapabilities":{%q:{}}}`, string(missing))
		return &jsonrpc.Error{Code: mcp.CodeMissingRequiredClientCapabilities, Message: missing.Error(), Data: data}
	}
	refused := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	failure, ok := errors.AsType[*engine.Failure](err)
	if !ok {
		return refused
	}
	refused.Data, _ = json.Marshal(struct { // only strings
		URI string `json:"uri,omitempty"`
		*engine.Failure
	}{fmt.Sprintf("%.2000s", uri), failure})
	switch failure.Code {
	case engine.NotFound, engine.InvalidArguments:
		refused.Code = jsonrpc.CodeInvalidParams
	case engine.Busy, engine.RateLimited, engine.Forbidden:
		refused.Code = wire.CodeRefused
	}
	if failure.Code == engine.NotFound && uri != "" {
		refused.Message = "Resource not found: " + refused.Message
		if !modern {
			refused.Code = codeResourceNotFound
		}
	}
	return refused
}
