package httpserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// streamWriter ends a response's context at shutdown, or when its caller's credentials
// expire, once a flush has shown it to be a stream. Other responses are left to finish.
type streamWriter struct {
	http.ResponseWriter
	handler *Handler
	ctx     context.Context
	cancel  context.CancelFunc
	// stopWatching is nil until the first flush.
	stopWatching func() bool
	expiry       *time.Timer
}

func (w *streamWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *streamWriter) Flush() { _ = w.FlushError() }

func (w *streamWriter) FlushError() error {
	if w.stopWatching == nil {
		w.stopWatching = context.AfterFunc(w.handler.draining, w.cancel)
		if expires := engine.PrincipalOf(w.ctx).Expires; !expires.IsZero() {
			w.expiry = time.AfterFunc(time.Until(expires), w.cancel)
		}
		w.handler.streams.Add(1)
	}
	err := http.NewResponseController(w.ResponseWriter).Flush()
	if errors.Is(err, http.ErrNotSupported) {
		w.handler.cannotFlush.Do(func() {
			w.handler.protocol.Engine.Logger.Warn("streams cannot reach their clients: give the middleware's ResponseWriter an Unwrap method",
				"type", fmt.Sprintf("%T", w.ResponseWriter))
		})
	}
	return err
}

func (w *streamWriter) end() {
	if w.expiry != nil {
		w.expiry.Stop()
	}
	if w.stopWatching != nil {
		w.stopWatching()
		w.handler.streams.Add(-1)
	}
}

// patientListener's connections wait for a slow client, but not for one that has stopped reading.
type patientListener struct{ net.Listener }

func (l patientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &patientConn{Conn: conn}, nil
}

type patientConn struct {
	net.Conn
	// ownDeadline is whether a handler has set a write deadline, which then holds instead.
	ownDeadline atomic.Bool
}

// CloseWrite lets net/http get a refusal through to a client that is still sending.
func (c *patientConn) CloseWrite() error {
	if conn, ok := c.Conn.(*net.TCPConn); ok {
		return conn.CloseWrite()
	}
	return nil
}

func (c *patientConn) SetWriteDeadline(deadline time.Time) error {
	c.ownDeadline.Store(!deadline.IsZero())
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *patientConn) Write(data []byte) (written int, err error) {
	const part = 256 << 10
	for written < len(data) && err == nil {
		if !c.ownDeadline.Load() {
			_ = c.Conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // if it fails, so does Write
		}
		var n int
		n, err = c.Conn.Write(data[written:min(written+part, len(data))])
		written += n
	}
	return written, err
}
