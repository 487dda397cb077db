package httpserver

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	// readTimeout ends once the body is read, and writeTimeout is for each
	// write, so neither cuts a long call or a stream short.
	readTimeout  = 2 * time.Minute
	writeTimeout = 30 * time.Second
	idleTimeout  = 2 * time.Minute
	// finishGrace is how long calls get to finish at shutdown.
	finishGrace = 20 * time.Second
)

// Serve answers on listener until ctx ends, and then shuts h down. It closes the listener.
func Serve(ctx context.Context, h *Handler, listener net.Listener) error {
	logger := h.protocol.Engine.Logger
	web := &http.Server{
		Handler: h, ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	closeUnusedAtShutdown(web)
	served := make(chan error, 1)
	go func() { served <- web.Serve(patientListener{listener}) }()
	var err error
	select {
	case err = <-served:
	case <-ctx.Done():
		logger.Info("stopping; a second signal ends the calls in flight at once", "grace", finishGrace.String())
	}

	finishing, cancelCalls := context.WithTimeout(context.Background(), finishGrace)
	defer cancelCalls()
	sending, giveUp := context.WithTimeout(context.Background(), finishGrace+cancelGrace)
	defer giveUp()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if web.Shutdown(sending) != nil {
			_ = web.Close()
		}
	}()
	err = errors.Join(err, h.Shutdown(finishing))
	<-closed
	return err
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
