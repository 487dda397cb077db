package runtime

import (
	"context"
	"errors"
	"log/slog"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// ResultBudget is how many bytes of JSON a result should stay under, unless the
// caller asked for everything. Above it, clients cut a result or hide it from the model.
const ResultBudget = 40_000

// Progress tells the caller how far a call has come; total is 0 if unknown.
// It is cheap and safe to call from any goroutine: reports that come too
// often, or in which done has not risen, are dropped.
func Progress(ctx context.Context, done, total float64, message string) {
	if scope := engine.ScopeOf(ctx); scope != nil {
		scope.Progress(done, total, message)
	}
}

// Logger returns the operator's log. Its lines name the call, the caller and the
// trace, and have secrets masked. It works in a module's HTTP routes too; elsewhere it returns [slog.Default].
func Logger(ctx context.Context) *slog.Logger { return engine.LoggerOf(ctx) }

// ClientLogger returns a logger to the client, which discards all unless the client asked for logs.
func ClientLogger(ctx context.Context) *slog.Logger {
	if scope := engine.ScopeOf(ctx); scope != nil {
		return scope.ClientLogger()
	}
	return slog.New(slog.DiscardHandler)
}

// AddLogAttrs adds attributes to every later line of the call's [Logger], and to the runtime's own lines about the call.
func AddLogAttrs(ctx context.Context, attrs ...slog.Attr) {
	if scope := engine.ScopeOf(ctx); scope != nil {
		scope.AddLogAttrs(attrs)
	}
}

// LocalPaths reports whether the caller may name files on this machine. That is
// so on stdio and on the command line, and never over HTTP or outside a call.
// Package files opens them, and knows which may be.
func LocalPaths(ctx context.Context) bool {
	scope := engine.ScopeOf(ctx)
	return scope != nil && scope.Engine.Paths != nil
}

// Warnings returns what the decoder noted of the call's arguments: dropped
// nulls, and unknown keys that were kept.
func Warnings(ctx context.Context) []string {
	if scope := engine.ScopeOf(ctx); scope != nil {
		return scope.Warnings()
	}
	return nil
}

// ReadResource reads one of the server's resources from inside a handler, as
// part of that handler's turn. If uri fits no template, or breaks its
// parameters' schemas, the error says so and matches [ErrNotFound]. The caller
// needs the resource's scopes, unless it is an ordinary one of the handler's own toolset.
func ReadResource(ctx context.Context, uri string) (Contents, error) {
	scope := engine.ScopeOf(ctx)
	if scope == nil {
		return Contents{}, errors.New("runtime.ReadResource needs a handler's context")
	}
	contents, err := scope.ReadResource(ctx, uri)
	if err != nil {
		return Contents{}, err
	}
	return contentsOf(contents), nil
}
