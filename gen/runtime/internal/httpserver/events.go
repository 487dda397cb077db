package httpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// keepAlive is the longest that an event stream stays silent. Proxies and clients drop one that seems dead.
const keepAlive = 15 * time.Second

// events is a response that is, or may become, an event stream. It is safe for concurrent use.
type events struct {
	http.ResponseWriter
	// own is whether the stream is this type's to start. Otherwise go-sdk starts it, by a flush.
	own bool

	mu             sync.Mutex
	timer          *time.Timer
	started, ended bool
}

func newEvents(w http.ResponseWriter, own bool) *events {
	e := &events{ResponseWriter: w, own: own}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.timer = time.AfterFunc(keepAlive, e.beat)
	return e
}

func (e *events) beat() {
	_ = e.send(func() error {
		e.timer.Reset(keepAlive)
		_, err := io.WriteString(e.ResponseWriter, ": keep-alive\n\n")
		return err
	})
}

func (e *events) send(write func() error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ended || !e.started && !e.own {
		return nil
	}
	if !e.started {
		e.started = true
		e.Header().Set("Content-Type", "text/event-stream")
		e.Header().Set("Cache-Control", "no-cache, no-transform")
		e.Header().Set("X-Accel-Buffering", "no")
	}
	if err := write(); err != nil {
		return err
	}
	return http.NewResponseController(e.ResponseWriter).Flush()
}

// end stops all writes but the caller's own, and reports whether the stream has started.
func (e *events) end() (started bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ended = true
	e.timer.Stop()
	return e.started
}

func (e *events) NotifyProgress(_ context.Context, params *mcp.ProgressNotificationParams) error {
	return e.notify("notifications/progress", params)
}

func (e *events) Log(_ context.Context, params *mcp.LoggingMessageParams) error {
	return e.notify("notifications/message", params)
}

func (e *events) notify(method string, params mcp.Params) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return e.send(func() error {
		return writeEvent(e.ResponseWriter, fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q,"params":%s}`, method, encoded))
	})
}

func writeEvent(w io.Writer, message []byte) error {
	_, err := fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
	return err
}

// Write and Flush are for go-sdk, which writes each event whole.
func (e *events) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.ResponseWriter.Write(data)
}

func (e *events) Flush() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.started = true
	_ = http.NewResponseController(e.ResponseWriter).Flush()
}

func (e *events) Unwrap() http.ResponseWriter { return e.ResponseWriter }
