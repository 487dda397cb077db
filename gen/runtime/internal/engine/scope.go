package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Request is what a transport knows of a call's sender. Every field is optional.
type Request struct {
	ID jsonrpc.ID
	// Progress and Log reach the client. Each is nil unless the client asked for it.
	Progress func(done, total float64, message string)
	Log      func(level slog.Level, data json.RawMessage)
	Client   Client
	// Answers are those to the call's earlier questions, by key.
	Answers map[string]Answer
}

// Scope is what a handler's context knows of its call.
type Scope struct {
	Engine   *Engine
	Warnings []string
	name     string
	request  Request

	mu       sync.Mutex
	ended    bool
	reports  int
	lastDone float64
	lastSent time.Time
	pending  *Pending
}

type scopeKey struct{}

// ScopeOf returns the scope of a handler's context, or nil.
func ScopeOf(ctx context.Context) *Scope {
	scope, _ := ctx.Value(scopeKey{}).(*Scope)
	return scope
}

func (e *Engine) enter(ctx context.Context, name string, request Request, warnings []string) (context.Context, *Scope) {
	scope := &Scope{Engine: e, Warnings: warnings, name: name, request: request}
	return context.WithValue(ctx, scopeKey{}, scope), scope
}

// leave silences the scope: nothing of a call may follow its reply.
func (s *Scope) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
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
	s.request.Progress(done, total, message)
}

// Logger returns a logger to the server's log and, if it asked, to the client.
func (s *Scope) Logger() *slog.Logger {
	local := s.Engine.Logger.With("call", s.name)
	if s.request.Log == nil {
		return local
	}
	client := clientLog{scope: s, buffer: new(bytes.Buffer)}
	client.Handler = slog.NewJSONHandler(client.buffer, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: dropTimeAndLevel})
	return slog.New(slog.NewMultiHandler(local.Handler(), client))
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
