// Package protocol binds an engine to go-sdk. Start at [New].
package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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
	Info   *mcp.Implementation
	// Initialized, if set before the first request, is told of each older client's session before the client is.
	Initialized func(*mcp.ServerSession)

	watches watches
	// logsWanted is whether any older client has set a log level.
	logsWanted atomic.Bool
	// Requests end with running, and subscriptions/listen with listening too.
	running, listening      context.Context
	cancelCalls, endListens context.CancelFunc
}

// New returns a server that the caller must close.
func New(e *engine.Engine) *Server {
	s := &Server{Engine: e, Info: &mcp.Implementation{Name: e.Catalog.Name, Title: e.Catalog.Title, Version: e.Catalog.Version}}
	s.running, s.cancelCalls = context.WithCancel(context.Background())
	s.listening, s.endListens = context.WithCancel(s.running)
	s.watches.server = s
	s.SDK = mcp.NewServer(s.Info, &mcp.ServerOptions{
		Instructions: e.Instructions(),
		Capabilities: capabilities(e.Toolsets()),
		CompletionHandler: func(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return e.Complete(ctx, req.Params)
		},
		SubscribeHandler:   s.watches.subscribe,
		UnsubscribeHandler: s.watches.unsubscribe,
	})
	for _, toolset := range e.Toolsets() {
		for _, tool := range toolset.Tools {
			s.SDK.AddTool(&mcp.Tool{Name: tool.Name, InputSchema: registeredSchema(tool)}, s.callTool)
		}
		for _, prompt := range toolset.Prompts {
			s.SDK.AddPrompt(&mcp.Prompt{Name: prompt.Name, Description: prompt.Description}, s.getPrompt(prompt))
		}
	}
	s.SDK.AddReceivingMiddleware(s.intercept)
	return s
}

// registeredSchema spares start-up the SDK's parse of every schema. The list
// is served from the catalogue, so the SDK needs a schema only to check
// arguments that are mirrored in HTTP headers.
func registeredSchema(tool catalog.Tool) json.RawMessage {
	if strings.Contains(string(tool.InputSchema), `"x-mcp-header"`) {
		return json.RawMessage(tool.InputSchema)
	}
	return json.RawMessage(`{"type":"object"}`)
}

// capabilities never include listChanged: the lists are fixed by the spec.
func capabilities(toolsets []*catalog.Toolset) *mcp.ServerCapabilities {
	all := &mcp.ServerCapabilities{Logging: &mcp.LoggingCapabilities{}, Tools: &mcp.ToolCapabilities{}}
	for _, toolset := range toolsets {
		if len(toolset.Prompts) > 0 {
			all.Prompts = &mcp.PromptCapabilities{}
		}
		for _, resource := range toolset.Resources {
			if all.Resources == nil {
				all.Resources = &mcp.ResourceCapabilities{}
			}
			all.Resources.Subscribe = all.Resources.Subscribe || resource.Subscribable
		}
	}
	return all
}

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

type callerKey struct{}

// CancelWith returns a context for a sessionless HTTP request, whose calls end
// when ctx does. The SDK keeps a context's values but not its end, and an older
// client has no other way to cancel such a call.
func CancelWith(ctx context.Context) context.Context { return context.WithValue(ctx, callerKey{}, ctx) }

// intercept answers what the SDK would answer wrongly: it sorts lists by name,
// matches templates in byte order, and lets a panic end the process.
func (s *Server) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer s.Engine.Recover(method, &err)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.running, cancel)()
		if caller, ok := ctx.Value(callerKey{}).(context.Context); ok {
			defer context.AfterFunc(caller, cancel)()
		}
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			return listTools(s.Engine.Tools(clientName(req))), nil
		case *mcp.ListResourcesRequest:
			return listResources(s.Engine.Toolsets()), nil
		case *mcp.ListResourceTemplatesRequest:
			return listTemplates(s.Engine.Toolsets()), nil
		case *mcp.ListPromptsRequest:
			return listPrompts(s.Engine.Toolsets()), nil
		case *mcp.ReadResourceRequest:
			return s.readResource(ctx, req)
		case *mcp.CallToolRequest:
			if err := s.Engine.CheckTool(req.Params.Name); err != nil {
				return nil, err
			}
		case *mcp.GetPromptRequest:
			if err := s.Engine.CheckPrompt(req.Params.Name); err != nil {
				return nil, err
			}
		case *mcp.ServerRequest[*mcp.SetLoggingLevelParams]:
			s.logsWanted.Store(true)
		case *mcp.SubscriptionsListenRequest:
			defer context.AfterFunc(s.listening, cancel)()
		case *mcp.ServerRequest[*mcp.InitializeParams]:
			if s.Initialized != nil && req.Session.InitializeParams() == nil {
				s.Initialized(req.Session)
			}
		}
		return next(ctx, method, req)
	}
}

func clientName(req *mcp.ListToolsRequest) string {
	if info := req.ClientInfo(); info != nil {
		return info.Name
	}
	return ""
}

func (s *Server) callTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	params, request := req.Params, requestOf(ctx, s, req)
	var err error
	if request.Answers, err = readAnswers(params.Name, params.RequestState, params.InputResponses); err != nil {
		return nil, err
	}
	result, err := s.Engine.Prepare(params.Name, params.Arguments).Run(ctx, request)
	if pending, ok := errors.AsType[*engine.Pending](err); ok {
		return &mcp.CallToolResult{InputRequests: pending.Questions, RequestState: sealAnswers(params.Name, pending.Answers)}, nil
	}
	if err != nil {
		return nil, err
	}
	return result.Protocol(), nil
}

func (s *Server) getPrompt(prompt catalog.Prompt) mcp.PromptHandler {
	return func(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		request := requestOf(ctx, s, req)
		arguments, err := json.Marshal(req.Params.Arguments)
		if err != nil {
			return nil, err
		}
		if request.Answers, err = readAnswers(prompt.Name, req.Params.RequestState, req.Params.InputResponses); err != nil {
			return nil, err
		}
		messages, err := s.Engine.Prompt(ctx, prompt.Name, arguments, request)
		if pending, ok := errors.AsType[*engine.Pending](err); ok {
			return &mcp.GetPromptResult{InputRequests: pending.Questions, RequestState: sealAnswers(prompt.Name, pending.Answers)}, nil
		}
		if errors.Is(err, engine.ErrNotFound) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}
		if err != nil {
			return nil, err
		}
		return &mcp.GetPromptResult{Description: prompt.Description, Messages: messages}, nil
	}
}

func (s *Server) readResource(ctx context.Context, req *mcp.ReadResourceRequest) (mcp.Result, error) {
	contents, err := s.Engine.Read(ctx, req.Params.URI, requestOf(ctx, s, req))
	if err == nil {
		err = s.Engine.CheckContents(contents)
	}
	if err != nil {
		return nil, resourceError(req.Params.URI, err)
	}
	return &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: "private"}, Contents: []*mcp.ResourceContents{contents}}, nil
}

// resourceError gives a missing resource the protocol's code, and keeps the handler's words.
func resourceError(uri string, err error) error {
	if !errors.Is(err, engine.ErrNotFound) {
		return err
	}
	data, _ := json.Marshal(map[string]string{"uri": uri})
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "Resource not found: " + err.Error(), Data: data}
}
