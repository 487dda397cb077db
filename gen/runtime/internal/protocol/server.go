// Package protocol speaks MCP for an engine, with go-sdk as the judge of what
// the protocol means. Start at [New], and then at [Request].
package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

const (
	// ModernVersion is the first protocol version with no handshake.
	ModernVersion = "2026-07-28"
	// LastBatchVersion is the last that allows batches.
	LastBatchVersion = "2025-03-26"
)

// Server is an engine that speaks MCP.
type Server struct {
	Engine *engine.Engine
	SDK    *mcp.Server
	// Initialized, if set before the first request, is told of each older client's session before the client is.
	Initialized func(ctx context.Context, session *mcp.ServerSession, peer *Peer)

	info *mcp.Implementation
	// resultMeta is in the _meta of a modern client's results.
	resultMeta   []byte
	descriptions descriptions
	// stranger is a client that has said nothing of itself.
	stranger  engine.Client
	watches   watches
	mirroring map[string]bool
	// lent holds the requests that go-sdk has, by ticket.
	lent    sync.Map
	tickets atomic.Uint64
	// Requests end with running, and subscriptions/listen with listening too.
	running, listening      context.Context
	cancelCalls, endListens context.CancelFunc
}

// New returns a server that the caller must close.
func New(e *engine.Engine) *Server {
	s := &Server{Engine: e, info: &mcp.Implementation{Name: e.Catalog.Name, Title: e.Catalog.Title, Version: e.Catalog.Version}}
	s.mirroring = map[string]bool{}
	info, _ := json.Marshal(s.info) // only strings
	s.resultMeta = fmt.Appendf(nil, "%q:%s", mcp.MetaKeyServerInfo, info)
	s.running, s.cancelCalls = context.WithCancel(context.Background())
	s.listening, s.endListens = context.WithCancel(s.running)
	s.watches.server, s.stranger = s, s.clientOf(nil, nil, false)
	s.SDK = mcp.NewServer(s.info, &mcp.ServerOptions{
		Instructions:       e.Instructions(),
		Capabilities:       capabilities(e.Toolsets()),
		CompletionHandler:  s.complete,
		SubscribeHandler:   s.watches.subscribe,
		UnsubscribeHandler: s.watches.unsubscribe,
	})
	for _, toolset := range e.Toolsets() {
		for _, tool := range toolset.Tools {
			s.register(&tool)
		}
		for _, prompt := range toolset.Prompts {
			s.SDK.AddPrompt(&mcp.Prompt{Name: prompt.Name, Description: prompt.Description}, s.getPrompt)
		}
	}
	s.SDK.AddReceivingMiddleware(s.receive)
	s.SDK.AddSendingMiddleware(s.watches.address)
	return s
}

// MirrorsHeaders reports whether a tool has arguments that a client repeats in HTTP headers, for go-sdk to check.
func (s *Server) MirrorsHeaders(tool string) bool { return s.mirroring[tool] }

// register spares start-up go-sdk's parse of most schemas: the list is served from the catalogue.
func (s *Server) register(tool *catalog.Tool) {
	schema, mirrors := json.RawMessage(`{"type":"object"}`), strings.Contains(string(tool.InputSchema), `"x-mcp-header"`)
	if mirrors {
		schema = json.RawMessage(tool.InputSchema)
	}
	for _, name := range append(slices.Clip(tool.Aliases), tool.Name) {
		s.SDK.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, s.callTool)
		s.mirroring[name] = mirrors
	}
}

// capabilities never include listChanged: the lists are fixed by the spec.
func capabilities(toolsets []*catalog.Toolset) *mcp.ServerCapabilities {
	all := &mcp.ServerCapabilities{Logging: &mcp.LoggingCapabilities{}, Tools: &mcp.ToolCapabilities{}}
	for _, toolset := range toolsets {
		if len(toolset.Prompts) > 0 {
			all.Prompts = &mcp.PromptCapabilities{}
		}
		for _, resource := range toolset.Resources {
			if isView(resource) {
				continue
			}
			if all.Resources == nil {
				all.Resources = &mcp.ResourceCapabilities{}
			}
			all.Resources.Subscribe = all.Resources.Subscribe || resource.Subscribable
		}
	}
	return all
}

// offerViews declares MCP Apps to a client that shows them. Others see no sign of it.
func (s *Server) offerViews(to engine.Client, offered *mcp.ServerCapabilities) {
	hasViews := func(toolset *catalog.Toolset) bool { return slices.ContainsFunc(toolset.Resources, isView) }
	if !to.Views || !slices.ContainsFunc(s.Engine.Toolsets(), hasViews) {
		return
	}
	offered.AddExtension(viewsExtension, nil)
	if offered.Resources == nil {
		offered.Resources = &mcp.ResourceCapabilities{}
	}
}

// Running returns a context that ends when calls are cancelled.
func (s *Server) Running() context.Context { return s.running }

// EndListens answers every subscriptions/listen request, now and from now on.
func (s *Server) EndListens() { s.endListens() }

// CancelCalls cancels every request, now and from now on.
func (s *Server) CancelCalls() { s.cancelCalls() }

// Close ends every session and watch. It waits for the calls in flight.
func (s *Server) Close() {
	s.endListens()
	for session := range s.SDK.Sessions() {
		_ = session.Close()
	}
	s.watches.running.Wait()
}

type requestKey struct{}

// requestOf returns the request that one of go-sdk's handlers was called for.
func requestOf(ctx context.Context) *Request { return ctx.Value(requestKey{}).(*Request) }

// receive gives a request that go-sdk has accepted its caller's context back.
func (s *Server) receive(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer s.Engine.Recover(method, &err)
		if strings.HasPrefix(method, "notifications/") {
			return next(ctx, method, req)
		}
		r := s.redeem(req.GetExtra())
		if r == nil || r.ctx.Err() != nil {
			return nil, errCancelled
		}
		ctx, cancel := context.WithCancel(context.WithValue(engine.WithValues(ctx, r.ctx), requestKey{}, r))
		defer cancel()
		defer context.AfterFunc(s.running, cancel)()
		defer context.AfterFunc(r.ctx, cancel)()
		if method == "subscriptions/listen" {
			defer context.AfterFunc(s.listening, cancel)()
		}
		return s.route(ctx, next, method, req)
	}
}

// route answers what go-sdk would answer wrongly: it sorts lists by name,
// matches templates in byte order, and refuses unknown names before the interceptors see them.
func (s *Server) route(ctx context.Context, next mcp.MethodHandler, method string, req mcp.Request) (mcp.Result, error) {
	switch req := req.(type) {
	case *mcp.ListToolsRequest:
		return s.listTools(senderOf(ctx, req), req.Params)
	case *mcp.ListResourcesRequest:
		return s.listResources(ctx, req)
	case *mcp.ListResourceTemplatesRequest:
		return listTemplates(s.Engine.Toolsets()), nil
	case *mcp.ListPromptsRequest:
		return listPrompts(s.Engine.Toolsets()), nil
	case *mcp.ReadResourceRequest:
		return s.readResource(ctx, req)
	case *mcp.CallToolRequest:
		if _, err := s.Engine.FindTool(req.Params.Name); err != nil {
			return s.callTool(ctx, req)
		}
	case *mcp.GetPromptRequest:
		if _, err := s.Engine.FindPrompt(req.Params.Name); err != nil {
			return s.getPrompt(ctx, req)
		}
	}
	result, err := next(ctx, method, req)
	if err == nil {
		s.accepted(ctx, req, result)
	}
	return result, err
}

// accepted notes what a client has said of itself, and finishes what it is told of the server.
func (s *Server) accepted(ctx context.Context, req mcp.Request, result mcp.Result) {
	peer := requestOf(ctx).peer
	// Icons may be large, so they are left out of the description that every modern result carries.
	introduction := *s.info
	introduction.Icons = icons(s.Engine.Catalog.Icons)
	switch req := req.(type) {
	case *mcp.ServerRequest[*mcp.SetLoggingLevelParams]:
		peer.logLevel.Store(parseLevel(req.Params.Level))
	case *mcp.ServerRequest[*mcp.DiscoverParams]:
		discovered := result.(*mcp.DiscoverResult)
		s.offerViews(senderOf(ctx, req), discovered.Capabilities)
		discovered.Meta = mcp.Meta{mcp.MetaKeyServerInfo: &introduction}
	case *mcp.ServerRequest[*mcp.InitializeParams]:
		client, initialized := s.clientOf(req.Params.ClientInfo, req.Params.Capabilities, false), result.(*mcp.InitializeResult)
		peer.client.Store(&client)
		s.offerViews(client, initialized.Capabilities)
		initialized.ServerInfo = &introduction
		if s.Initialized != nil {
			s.Initialized(ctx, req.Session, peer)
		}
	}
}

// senderOf returns a request's client, as go-sdk has read it.
func senderOf[P mcp.Params](ctx context.Context, req *mcp.ServerRequest[P]) engine.Client {
	r := requestOf(ctx)
	client := r.server.clientOf(req.ClientInfo(), req.ClientCapabilities(), r.Modern())
	if r.description != nil {
		r.server.descriptions.add(r.description, client)
	}
	return client
}

// run runs a request that has come through go-sdk. Its call has been decoded
// already, unless this is a later round of input requests or one of a batch: then prepare does that.
func run[P mcp.Params](ctx context.Context, req *mcp.ServerRequest[P], answers map[string]engine.Answer, prepare func(engine.Client) *engine.Call) (engine.Result, error) {
	r, client := requestOf(ctx), senderOf(ctx, req)
	if asked := r.err; asked != nil {
		r.err = nil
		return engine.Result{}, asked
	}
	call := r.Call
	if call == nil {
		call = prepare(client)
	} else {
		r.Call = nil
	}
	request := r.forEngine(ctx, client, req.Session)
	request.ID, request.Answers = req.ID, answers
	return call.Run(ctx, request)
}

func (s *Server) callTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	params := req.Params
	answers, err := readAnswers(params.Name, params.RequestState, params.InputResponses)
	if err != nil {
		return nil, err
	}
	result, err := run(ctx, req, answers, func(from engine.Client) *engine.Call {
		return s.Engine.Tool(params.Name, params.Arguments, from.Profile)
	})
	if pending, ok := errors.AsType[*engine.Pending](err); ok {
		return &mcp.CallToolResult{InputRequests: pending.Requests, RequestState: sealAnswers(params.Name, pending.Answers)}, nil
	}
	if err != nil {
		return nil, refusal(err, "", requestOf(ctx).Modern())
	}
	return result.Protocol(), nil
}

func (s *Server) getPrompt(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	params := req.Params
	answers, err := readAnswers(params.Name, params.RequestState, params.InputResponses)
	if err != nil {
		return nil, err
	}
	result, err := run(ctx, req, answers, func(engine.Client) *engine.Call {
		arguments, _ := json.Marshal(params.Arguments) // only strings
		return s.Engine.Prompt(params.Name, arguments)
	})
	if pending, ok := errors.AsType[*engine.Pending](err); ok {
		return &mcp.GetPromptResult{InputRequests: pending.Requests, RequestState: sealAnswers(params.Name, pending.Answers)}, nil
	}
	if err != nil {
		return nil, refusal(err, "", requestOf(ctx).Modern())
	}
	prompt, _ := s.Engine.FindPrompt(params.Name) // it has just run
	return &mcp.GetPromptResult{Description: prompt.Description, Messages: result.Messages}, nil
}

func (s *Server) readResource(ctx context.Context, req *mcp.ReadResourceRequest) (mcp.Result, error) {
	result, err := run(ctx, req, nil, func(engine.Client) *engine.Call { return s.Engine.Resource(req.Params.URI) })
	if err != nil {
		return nil, refusal(err, req.Params.URI, requestOf(ctx).Modern())
	}
	return &mcp.ReadResourceResult{Cacheable: private, Contents: []*mcp.ResourceContents{result.Contents}}, nil
}

func (s *Server) complete(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	params := req.Params
	result, err := run(ctx, req, nil, func(engine.Client) *engine.Call {
		return s.Engine.Completion(*params.Ref, params.Argument.Name, params.Argument.Value)
	})
	if err != nil {
		return nil, refusal(err, "", requestOf(ctx).Modern())
	}
	return &mcp.CompleteResult{Completion: *result.Completion}, nil
}
