package httpserver

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// streamWriter ends a response's context at shutdown, once a flush has shown it
// to be a stream. Other responses are left to finish.
type streamWriter struct {
	http.ResponseWriter
	server *server
	ctx    context.Context
	cancel context.CancelFunc
	// stopWatching is nil until the first flush.
	stopWatching func() bool
}

func (s *server) watchForStream(w http.ResponseWriter, r *http.Request) *streamWriter {
	ctx, cancel := context.WithCancel(r.Context())
	return &streamWriter{ResponseWriter: w, server: s, ctx: ctx, cancel: cancel}
}

func (w *streamWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *streamWriter) Flush() { _ = w.FlushError() }

func (w *streamWriter) FlushError() error {
	if w.stopWatching == nil {
		w.stopWatching = context.AfterFunc(w.server.draining, w.cancel)
		w.server.streams.Add(1)
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *streamWriter) end() {
	w.cancel()
	if w.stopWatching != nil {
		w.stopWatching()
		w.server.streams.Add(-1)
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
