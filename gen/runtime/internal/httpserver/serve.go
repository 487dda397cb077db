// Package httpserver serves MCP, plain JSON-RPC and the modules' own routes
// over HTTP. Start at [Serve].
package httpserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const (
	headerTimeout = 10 * time.Second
	// readTimeout ends once the body is read, and writeTimeout is for each
	// write, so neither cuts a long call or a stream short.
	readTimeout  = 2 * time.Minute
	writeTimeout = 30 * time.Second
	idleTimeout  = 2 * time.Minute
	// At shutdown, calls get finishGrace to finish, and then cancelGrace to notice that they are cancelled.
	finishGrace = 20 * time.Second
	cancelGrace = 5 * time.Second
)

// Options say who may call the server.
type Options struct {
	// Token, unless empty, guards every route but /health.
	Token string
	// Origins and Hosts are admitted beside the server's own and the modules'.
	Origins []string
	Hosts   []string
}

type server struct {
	protocol *protocol.Server
	guard    guard
	keys     keys
	sessions *sessions
	bodies   bodies
	modules  *http.ServeMux
	started  time.Time
	// draining ends when shutdown begins.
	draining context.Context
	streams  atomic.Int64
}

// Serve answers on listener until ctx ends, then lets calls finish and ends
// streams. It closes the listener and p.
func Serve(ctx context.Context, p *protocol.Server, listener net.Listener, opts Options) error {
	s := &server{
		protocol: p, keys: keys{token: opts.Token}, sessions: newSessions(p), bodies: newBodies(),
		modules: http.NewServeMux(), started: time.Now(), draining: ctx,
	}
	for _, module := range p.Engine.Modules {
		opts.Origins = append(opts.Origins, module.Origins...)
		if module.Routes != nil {
			module.Routes(s.modules)
		}
	}
	s.guard = newGuard(listener.Addr().(*net.TCPAddr), opts)

	requests, cancelRequests := context.WithCancel(context.Background())
	defer cancelRequests()
	web := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(p.Engine.Logger.Handler(), slog.LevelWarn),
	}
	closeUnusedAtShutdown(web)
	served := make(chan error, 1)
	go func() { served <- web.Serve(patientListener{listener}) }()
	var err error
	select {
	case err = <-served:
	case <-ctx.Done():
		p.Engine.Logger.Info("stopping; a second signal ends the calls in flight at once", "grace", finishGrace)
	}

	p.EndListens()
	cancelCalls := time.AfterFunc(finishGrace, func() { p.CancelCalls(); cancelRequests() })
	defer cancelCalls.Stop()
	return errors.Join(err, s.shutDown(web))
}

// closeUnusedAtShutdown spares shutdown a wait of 5 s for the connections that browsers open ahead of need.
func closeUnusedAtShutdown(web *http.Server) {
	var unused sync.Map
	web.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	web.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			conn.(net.Conn).Close()
		}
	})
}

func (s *server) shutDown(web *http.Server) error {
	grace, expire := context.WithTimeout(context.Background(), finishGrace+cancelGrace)
	defer expire()
	closed := make(chan struct{})
	go func() {
		if web.Shutdown(grace) == nil {
			s.protocol.Close()
			close(closed)
		}
	}()
	select {
	case <-closed:
		return nil
	case <-grace.Done():
		return errors.Join(fmt.Errorf("stopped with requests still open after %v", finishGrace+cancelGrace), web.Close())
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.guard.admit(w, r) {
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	r, held := s.keys.check(w, r)
	if r.Method == http.MethodGet {
		stream := s.watchForStream(w, r)
		defer stream.end()
		w, r = stream, r.WithContext(stream.ctx)
	}
	path := strings.TrimSuffix(r.URL.Path, "/")
	switch {
	case held == redirected:
	case path == "/health":
		s.serveHealth(w, r)
	case path == "/link" && s.keys.token != "":
		s.keys.serveLink(w, r, held)
	case held == nothing:
		s.keys.demand(w, r)
	case path != "/mcp" && path != "/rpc" && path != "/metrics":
		s.bodies.admit(w, r, s.serveModules)
	case held != everything:
		s.keys.demand(w, r)
	case path == "/rpc":
		s.bodies.admit(w, r, s.serveRPC)
	case path == "/metrics":
		s.serveMetrics(w, r)
	default:
		s.bodies.admit(w, r, s.serveMCP)
	}
}

func (s *server) serveHealth(w http.ResponseWriter, r *http.Request) {
	if allow(w, r, http.MethodGet) {
		w.Header().Set("Cache-Control", "no-store")
		writeJSON(w, http.StatusOK, fmt.Appendf(nil, `{"ok":true,"uptime":%d}`, time.Since(s.started)/time.Second))
	}
}

func (s *server) serveModules(w http.ResponseWriter, r *http.Request) {
	if fallback, pattern := s.modules.Handler(r); pattern == "" {
		refuseRoute(w, r, fallback)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, wire.MaxMessage)
	s.modules.ServeHTTP(w, r)
}

// refuseRoute says in JSON what the mux's fallback says in plain text, and where a misdirected client should go.
func refuseRoute(w http.ResponseWriter, r *http.Request, fallback http.Handler) {
	const elsewhere = "MCP's Streamable HTTP is at /mcp, and plain JSON-RPC at /rpc"
	recorded := &recorder{header: http.Header{}}
	fallback.ServeHTTP(recorded, r)
	if methods := recorded.header.Get("Allow"); methods != "" {
		w.Header().Set("Allow", methods)
		refuse(w, http.StatusMethodNotAllowed, "%.200s takes only %s; %s", r.URL.Path, methods, elsewhere)
		return
	}
	refuse(w, http.StatusNotFound, "there is nothing at %.200s; %s", r.URL.Path, elsewhere)
}

// allow reports whether the request has that method, and refuses it if not.
func allow(w http.ResponseWriter, r *http.Request, method string) bool {
	if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
		return true
	}
	w.Header().Set("Allow", method)
	refuse(w, http.StatusMethodNotAllowed, "%s takes only %s", r.URL.Path, method)
	return false
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	writeJSON(w, status, append(wire.AppendString([]byte(`{"error":`), fmt.Appendf(nil, format, args...)), '}'))
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}
