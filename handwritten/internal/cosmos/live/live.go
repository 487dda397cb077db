// Package live serves universes over HTTP: the REST routes and the event stream
// that the solar-system-constructor web editor expects, and a viewer of its own.
package live

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
)

// EditorOrigins is where the editor's development server runs.
func EditorOrigins() []string { return []string{"http://localhost:5173", "http://127.0.0.1:5173"} }

// Server holds the routes' handlers.
type Server struct {
	universes *cosmos.Service
	logger    *slog.Logger
	strict    bool
	feeds     feeds

	// heartbeat is how often an idle stream shows that it is alive.
	heartbeat time.Duration
	// patience is how long a subscriber may take none of its stream before it is dropped.
	patience time.Duration
}

// New returns the server of the host's universes. It does no I/O.
func New(host *runtime.Host) *Server {
	universes := cosmos.For(host)
	return &Server{
		universes: universes,
		logger:    host.Logger,
		strict:    host.Strict,
		feeds:     feeds{universes: universes, logger: host.Logger},
		heartbeat: 15 * time.Second,
		patience:  5 * time.Second,
	}
}

// Routes adds the routes to mux.
func (s *Server) Routes(mux *http.ServeMux) {
	for pattern, handle := range map[string]handler{
		"GET /universes":                s.list,
		"POST /universes":               s.create,
		"GET /universes/{id}":           s.get,
		"PUT /universes/{id}":           s.save,
		"DELETE /universes/{id}":        s.delete,
		"POST /universes/{id}/commands": s.command,
		"GET /universes/{id}/events":    s.events,
		"GET /universes/{id}/scene":     s.scene,
	} {
		// The editor's own server takes a trailing slash.
		mux.Handle(pattern, s.serve(handle))
		mux.Handle(pattern+"/{$}", s.serve(handle))
	}
	mux.Handle("GET /{$}", Viewer())
}
