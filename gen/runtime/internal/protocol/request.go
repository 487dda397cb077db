package protocol

import (
	"context"
	"encoding/json"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Sender is who sent a request, and what it asked to be told meanwhile.
type Sender struct {
	Session *mcp.ServerSession
	Client  engine.Client
	// ProgressToken is nil unless it wants progress.
	ProgressToken any
	// WantsLogs is whether the request itself names a log level.
	WantsLogs bool
}

// Request returns the engine's view of a request whose context is ctx.
// A notification that cannot be sent is dropped: the reply will fail in its turn.
func (s *Server) Request(ctx context.Context, id jsonrpc.ID, from Sender) engine.Request {
	request := engine.Request{ID: id, Client: from.Client}
	session, token := from.Session, from.ProgressToken
	if token != nil {
		request.Progress = func(done, total float64, message string) {
			_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message})
		}
	}
	if from.WantsLogs || !from.Client.Modern && s.logsWanted.Load() {
		request.Log = func(level slog.Level, data json.RawMessage) {
			_ = session.Log(ctx, &mcp.LoggingMessageParams{Level: loggingLevel(level), Logger: s.Info.Name, Data: data})
		}
	}
	return request
}

func requestOf[P mcp.Params](ctx context.Context, s *Server, req *mcp.ServerRequest[P]) engine.Request {
	meta := req.Params.GetMeta()
	version, _ := meta[mcp.MetaKeyProtocolVersion].(string)
	return s.Request(ctx, req.ID, Sender{
		Session:       req.Session,
		Client:        ClientOf(req.ClientCapabilities(), version >= ModernVersion),
		ProgressToken: meta["progressToken"],
		WantsLogs:     meta[mcp.MetaKeyLogLevel] != nil,
	})
}

// ClientOf returns what a client with those capabilities can be asked.
func ClientOf(capabilities *mcp.ClientCapabilities, modern bool) engine.Client {
	if capabilities == nil {
		return engine.Client{Modern: modern}
	}
	forms := capabilities.Elicitation
	return engine.Client{
		Modern:      modern,
		Elicitation: forms != nil && (forms.Form != nil || forms.URL == nil),
		Sampling:    capabilities.Sampling != nil,
		Roots:       capabilities.RootsV2 != nil,
	}
}

func loggingLevel(level slog.Level) mcp.LoggingLevel {
	switch {
	case level >= slog.LevelError:
		return "error"
	case level >= slog.LevelWarn:
		return "warning"
	case level >= slog.LevelInfo:
		return "info"
	}
	return "debug"
}
