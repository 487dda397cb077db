package httpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) {
	if allow(w, r, http.MethodGet) {
		w.Header().Set("Cache-Control", "no-store")
		writeJSON(w, http.StatusOK, fmt.Appendf(nil, `{"ok":true,"uptime":%d}`, time.Since(h.started)/time.Second))
	}
}

// serveReady needs no sign-in, so it names the modules that are not ready, and leaves why to the log.
func (h *Handler) serveReady(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodGet) {
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	if !h.enter() {
		writeJSON(w, http.StatusServiceUnavailable, []byte(`{"ok":false,"stopping":true}`))
		return
	}
	defer h.requests.Done()
	if failing := h.ready.check(h.draining, h.protocol.Engine); failing != nil {
		names, _ := json.Marshal(failing) // only strings
		writeJSON(w, http.StatusServiceUnavailable, fmt.Appendf(nil, `{"ok":false,"failing":%s}`, names))
		return
	}
	writeJSON(w, http.StatusOK, []byte(`{"ok":true}`))
}

const (
	readyTimeout = 3 * time.Second
	// readyFor is how long an answer is reused, so that the route cannot be used to load a database.
	readyFor = 500 * time.Millisecond
)

type readiness struct {
	mu      sync.Mutex
	checked time.Time
	failing []string
}

func (s *readiness) check(ctx context.Context, e *engine.Engine) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.checked) < readyFor {
		return s.failing
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	s.failing = nil
	for _, module := range e.Modules {
		if err := askModule(ctx, e, module); err != nil {
			e.Logger.Warn("not ready", "module", module.Name, "error", err)
			s.failing = append(s.failing, module.Name)
		}
	}
	s.checked = time.Now()
	return s.failing
}

func askModule(ctx context.Context, e *engine.Engine, module engine.Module) (err error) {
	defer e.Recover(module.Name, &err)
	if module.Ready == nil {
		return nil
	}
	return module.Ready(ctx)
}
