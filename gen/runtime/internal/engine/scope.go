package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Request is what a transport knows of a call's sender. Every field is optional.
type Request struct {
	ID jsonrpc.ID
	// Meta is the request's _meta object.
	Meta       []byte
	RemoteAddr string
	// Progress and Log reach the client. Each is nil unless the client asked for it.
	Progress func(done, total float64, message string)
	Log      func(level slog.Level, data json.RawMessage)
	Client   Client
	// Answers are those to the call's earlier input requests, by key.
	Answers map[string]Answer
}

// Scope is what a handler's context knows of its call.
type Scope struct {
	Engine  *Engine
	call    *Call
	request Request

	mu        sync.Mutex
	ended     bool
	reports   int
	lastDone  float64
	lastSent  time.Time
	pending   *Pending
	principal *Principal
	logAttrs  []slog.Attr
}

type scopeKey struct{}

// ScopeOf returns the scope of a handler's context, or nil.
func ScopeOf(ctx context.Context) *Scope {
	scope, _ := ctx.Value(scopeKey{}).(*Scope)
	return scope
}

// Warnings returns what the decoder noted of the call's arguments.
func (s *Scope) Warnings() []string { return s.call.job.Warnings }

func (s *Scope) setPrincipal(p *Principal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.principal = p
}

// leave silences the scope: nothing of a call may follow its reply.
func (s *Scope) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended, s.request.Meta = true, nil // the transport reuses its memory
}

// After its first few reports, a call's progress is thinned.
const (
	unthinnedReports = 20
	reportInterval   = 50 * time.Millisecond
)

// Progress passes a report on if it is news: the protocol requires that done rises.
func (s *Scope) Progress(done, total float64, message string) {
	if s.request.Progress == nil || math.IsNaN(done+total) || math.IsInf(done+total, 0) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended || s.reports > 0 && done <= s.lastDone {
		return
	}
	now := time.Now()
	if s.reports >= unthinnedReports && done != total && now.Sub(s.lastSent) < reportInterval {
		return
	}
	s.reports++
	s.lastDone, s.lastSent = done, now
	s.request.Progress(done, total, s.call.redactor().String(message))
}

// AddLogAttrs adds attributes to every later line that the call logs.
func (s *Scope) AddLogAttrs(attrs []slog.Attr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logAttrs = append(s.logAttrs, attrs...)
}

type routeKey struct{}

// ForRoute returns the context of a request to one of a module's own HTTP routes.
func (e *Engine) ForRoute(ctx context.Context) context.Context {
	return context.WithValue(ctx, routeKey{}, e)
}

// LoggerOf returns the operator's logger for a call's or a route's context.
func LoggerOf(ctx context.Context) *slog.Logger {
	if scope := ScopeOf(ctx); scope != nil {
		return scope.Logger()
	}
	e, inRoute := ctx.Value(routeKey{}).(*Engine)
	if !inRoute {
		return slog.Default()
	}
	if subject := PrincipalOf(ctx).Subject; subject != "" {
		return e.Logger.With("caller", subject)
	}
	return e.Logger
}

// Logger returns the operator's logger, which names the call, the caller and the trace.
func (s *Scope) Logger() *slog.Logger { return s.logger().With("call", s.call.info.Name) }

func (s *Scope) logger() *slog.Logger {
	s.mu.Lock()
	defer s.mu.Unlock()
	var attrs []slog.Attr
	if s.principal != nil && s.principal.Subject != "" {
		attrs = append(attrs, slog.String("caller", s.principal.Subject))
	}
	attrs = append(attrs, s.logAttrs...)
	if id := traceID(s.request.Meta); id != "" && !slices.ContainsFunc(attrs, func(attr slog.Attr) bool { return attr.Key == "trace_id" }) {
		attrs = append(attrs, slog.String("trace_id", id))
	}
	logger := slog.New(s.Engine.Logger.Handler().WithAttrs(attrs))
	if len(s.call.job.Secrets) > 0 {
		return s.call.redactor().Logger(logger)
	}
	return logger
}

// traceID reads a W3C traceparent, which is VERSION-TRACE-PARENT-FLAGS.
func traceID(meta []byte) string {
	_, rest, _ := strings.Cut(string(wire.Unquote(wire.Member(meta, "traceparent"))), "-")
	if id, _, _ := strings.Cut(rest, "-"); len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "" {
		return id
	}
	return ""
}

// ClientLogger returns a logger to the client, which discards all unless the client asked for logs.
func (s *Scope) ClientLogger() *slog.Logger {
	if s.request.Log == nil {
		return slog.New(slog.DiscardHandler)
	}
	client := clientLog{scope: s, buffer: new(bytes.Buffer)}
	client.Handler = slog.NewJSONHandler(client.buffer, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: dropTimeAndLevel})
	return s.call.redactor().Logger(slog.New(client))
}

func dropTimeAndLevel(groups []string, attr slog.Attr) slog.Attr {
	if len(groups) == 0 && (attr.Key == slog.TimeKey || attr.Key == slog.LevelKey) {
		return slog.Attr{}
	}
	return attr
}

// clientLog sends each record to the client as a JSON object.
type clientLog struct {
	slog.Handler // writes to buffer
	scope        *Scope
	buffer       *bytes.Buffer
}

func (l clientLog) Handle(ctx context.Context, record slog.Record) error {
	l.scope.mu.Lock()
	defer l.scope.mu.Unlock()
	l.buffer.Reset()
	if err := l.Handler.Handle(ctx, record); err != nil || l.scope.ended {
		return err
	}
	l.scope.request.Log(record.Level, bytes.TrimSpace(l.buffer.Bytes()))
	return nil
}

func (l clientLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	l.Handler = l.Handler.WithAttrs(attrs)
	return l
}

func (l clientLog) WithGroup(name string) slog.Handler {
	l.Handler = l.Handler.WithGroup(name)
	return l
}
