package httpserver

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/redact"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// module is one that has routes. Each has a mux of its own, so that a route's scopes and origins are known.
type module struct {
	*engine.Module
	mux *http.ServeMux
}

type modules []*module

func newModules(e *engine.Engine) (all modules) {
	for i := range e.Modules {
		if m := (&module{&e.Modules[i], http.NewServeMux()}); m.Routes != nil {
			m.Routes(m.mux)
			all = append(all, m)
		}
	}
	return all
}

// find returns the module that serves a request, or the one that a preflight asks about, or nil. The longest path wins.
func (all modules) find(r *http.Request) (found *module) {
	if method := r.Header.Get("Access-Control-Request-Method"); r.Method == http.MethodOptions && method != "" && r.Header.Get("Origin") != "" {
		r = withMethod(r, method)
	}
	longest := 0
	for _, m := range all {
		if _, pattern := m.mux.Handler(r); pattern != "" {
			if path := pattern[max(strings.IndexByte(pattern, '/'), 0):]; len(path) > longest {
				found, longest = m, len(path)
			}
		}
	}
	return found
}

func withMethod(r *http.Request, method string) *http.Request {
	r = r.WithContext(r.Context())
	r.Method = method
	return r
}

// admitsOrigin reports whether any of the modules has pages at that origin.
func (all modules) admitsOrigin(origin string) bool {
	return slices.ContainsFunc(all, func(m *module) bool { return slices.Contains(m.Origins, origin) })
}

func onlyReads(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

func (h *Handler) serveModule(w http.ResponseWriter, r *http.Request, m *module) {
	if m == nil {
		h.modules.refuse(w, r)
		return
	}
	h.bodies.admit(w, r, func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, wire.MaxMessage)
		e := h.protocol.Engine
		if e.Redactor != nil {
			w = &maskingWriter{ResponseWriter: w, redactor: e.Redactor}
		}
		m.mux.ServeHTTP(w, r.WithContext(e.ForRoute(r.Context())))
	})
}

// maskingWriter keeps the server's secrets out of a route's error replies.
type maskingWriter struct {
	http.ResponseWriter
	redactor *redact.Redactor
	failed   bool
}

func (w *maskingWriter) WriteHeader(status int) {
	if w.failed = status >= http.StatusBadRequest; w.failed {
		w.Header().Del("Content-Length")
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *maskingWriter) Write(data []byte) (int, error) {
	if !w.failed {
		return w.ResponseWriter.Write(data)
	}
	_, err := w.ResponseWriter.Write(w.redactor.Result(data))
	return len(data), err
}

func (w *maskingWriter) Flush() { _ = w.FlushError() }
func (w *maskingWriter) FlushError() error {
	return http.NewResponseController(w.ResponseWriter).Flush()
}
func (w *maskingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// refuse says in JSON what a mux says in plain text, and where a misdirected client should go.
func (all modules) refuse(w http.ResponseWriter, r *http.Request) {
	const elsewhere = "MCP's Streamable HTTP is at /mcp, and plain JSON-RPC at /rpc"
	var methods []string
	for _, method := range []string{http.MethodDelete, http.MethodGet, http.MethodHead, http.MethodPatch, http.MethodPost, http.MethodPut} {
		if all.find(withMethod(r, method)) != nil {
			methods = append(methods, method)
		}
	}
	if methods == nil {
		refuse(w, http.StatusNotFound, "there is nothing at %.200s; %s", r.URL.Path, elsewhere)
		return
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	refuse(w, http.StatusMethodNotAllowed, "%.200s takes only %s; %s", r.URL.Path, strings.Join(methods, ", "), elsewhere)
}
