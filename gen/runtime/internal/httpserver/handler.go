// Package httpserver serves MCP, plain JSON-RPC and the modules' own routes
// over HTTP. Start at [New], and at [Serve] for a server that owns its port.
package httpserver

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Options say who may call the server. The public ones are documented in runtime.Options.
type Options struct {
	Authenticate func(*http.Request) (*engine.Principal, error)
	// Token, unless empty, lets its bearer do everything, whatever Authenticate would say.
	Token string
	// PublicURL, unless nil, is from [ParsePublicURL].
	PublicURL *url.URL
	Issuer    string
	// SigningKey signs links. If it is empty, they work in this process only.
	SigningKey string
	// Origins and Hosts are admitted beside the server's own.
	Origins, Hosts []string
	Binding        Binding
}

// Handler is a server's routes.
type Handler struct {
	protocol *protocol.Server
	guard    guard
	access   access
	sessions *sessions
	bodies   bodies
	modules  modules
	metrics  *meter
	ready    readiness
	started  time.Time
	streams  atomic.Int64
	// cannotFlush warns of middleware that holds streams back.
	cannotFlush sync.Once

	// draining ends when shutdown begins. From then on, requests only falls.
	draining context.Context
	drain    context.CancelFunc
	entering sync.RWMutex
	requests sync.WaitGroup
	shutdown sync.Once
}

// New returns the routes of an engine's modules, and the runtime's own. The caller must shut them down.
func New(e *engine.Engine, opts Options) *Handler {
	if opts.Token != "" {
		opts.Authenticate = withToken(opts.Token, opts.Authenticate)
	}
	h := &Handler{guard: newGuard(opts), access: newAccess(e, opts), bodies: newBodies(), modules: newModules(e), started: time.Now()}
	h.draining, h.drain = context.WithCancel(context.Background())
	h.metrics = newMeter(e, h)
	metered := *e
	metered.Intercept = append([]engine.Interceptor{h.metrics.intercept}, e.Intercept...)
	h.protocol = protocol.New(&metered)
	h.sessions = newSessions(h.protocol)
	return h
}

// cancelGrace is how long calls get to notice that they are cancelled.
const cancelGrace = 5 * time.Second

// Shutdown refuses new requests, ends streams, and lets calls finish. When ctx ends, it cancels them.
// Only the first call does anything.
func (h *Handler) Shutdown(ctx context.Context) (err error) {
	h.shutdown.Do(func() { err = h.stop(ctx) })
	return err
}

func (h *Handler) stop(ctx context.Context) error {
	h.entering.Lock()
	h.drain()
	h.entering.Unlock()
	h.protocol.EndListens()
	defer h.protocol.CancelCalls()
	closed := make(chan struct{})
	go func() {
		h.requests.Wait()
		h.protocol.Close()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		h.protocol.CancelCalls()
	}
	select {
	case <-closed:
		return nil
	case <-time.After(cancelGrace):
		return fmt.Errorf("stopped with requests still open %v after they were cancelled", cancelGrace)
	}
}

// enter counts a request in, unless shutdown has begun.
func (h *Handler) enter() bool {
	h.entering.RLock()
	defer h.entering.RUnlock()
	if h.draining.Err() != nil {
		return false
	}
	h.requests.Add(1)
	return true
}

// visit is a request and where it leads.
type visit struct {
	// route is the runtime's own route that the path names, such as "/mcp", or else "".
	route string
	// module is the one that has the route, or nil.
	module *module
	// link is the key that the path started with, or "".
	link string
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header()["X-Content-Type-Options"] = noSniff
	if !h.guard.admitHost(w, r) {
		return
	}
	r, v, ok := h.locate(w, r)
	if !ok || !h.guard.admitOrigin(w, r, v, h.modules) {
		return
	}
	switch v.route {
	case "/health":
		h.serveHealth(w, r)
	case "/ready":
		h.serveReady(w, r)
	case metadataPath:
		h.access.metadata.ServeHTTP(w, r)
	default:
		h.serveGuarded(w, r, v)
	}
}

var noSniff, jsonType = []string{"nosniff"}, []string{"application/json"}

// locate returns the request without its link's prefix. If it returns false, the request has been answered.
func (h *Handler) locate(w http.ResponseWriter, r *http.Request) (_ *http.Request, v visit, ok bool) {
	if !strings.HasPrefix(r.URL.Path, "/") { // http.StripPrefix took the slash too
		r = trimPath(r, "")
	}
	if rest, isLink := strings.CutPrefix(r.URL.Path, linkPrefix); isLink && h.access.authenticate != nil {
		var hasPath bool
		// Keep the key out of what other sites are told.
		w.Header().Set("Referrer-Policy", "same-origin")
		if v.link, _, hasPath = strings.Cut(rest, "/"); !hasPath {
			w.Header().Set("Location", "./"+url.PathEscape(v.link)+"/")
			w.WriteHeader(http.StatusTemporaryRedirect)
			return r, v, false
		}
		r = trimPath(r, linkPrefix+v.link)
	}
	switch path := strings.TrimSuffix(r.URL.Path, "/"); {
	case path == "/mcp", path == "/rpc", path == "/health", path == "/ready", path == "/metrics", path == "/link" && h.access.authenticate != nil:
		v.route = path
	case h.access.isMetadata(path):
		v.route = metadataPath
	default:
		v.module = h.modules.find(r)
	}
	return r, v, true
}

// trimPath returns the request with one slash in place of a prefix and the slashes after it: a base URL that ends in a slash gives two.
func trimPath(r *http.Request, prefix string) *http.Request {
	r = r.Clone(r.Context())
	r.URL.Path = "/" + strings.TrimLeft(strings.TrimPrefix(r.URL.Path, prefix), "/")
	if r.URL.RawPath != "" {
		r.URL.RawPath = "/" + strings.TrimLeft(strings.TrimPrefix(r.URL.RawPath, prefix), "/")
	}
	return r
}

func (h *Handler) serveGuarded(w http.ResponseWriter, r *http.Request, v visit) {
	if !h.enter() {
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusServiceUnavailable, "the server is shutting down; this request was not run, so send it again")
		return
	}
	defer h.requests.Done()
	ctx, ok := h.admit(w, r, v)
	if !ok {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.protocol.Running(), cancel)()
	r = r.WithContext(ctx)
	if r.Method == http.MethodGet {
		stream := &streamWriter{ResponseWriter: w, handler: h, ctx: ctx, cancel: cancel}
		defer stream.end()
		w = stream
	}
	switch v.route {
	case "/mcp":
		h.bodies.admit(w, r, h.serveMCP)
	case "/rpc":
		h.bodies.admit(w, r, h.serveRPC)
	case "/metrics":
		h.metrics.serve(w, r)
	case "/link":
		h.serveLink(w, r)
	default:
		h.serveModule(w, r, v.module)
	}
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
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}
