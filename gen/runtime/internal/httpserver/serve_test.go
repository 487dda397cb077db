package httpserver

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// oneClient is a listener with a single connection, in memory so that it keeps synctest's time.
type oneClient chan net.Conn

func (l oneClient) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l oneClient) Close() error { close(l); return nil }
func (oneClient) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }

// send starts a server and writes it a request. stop shuts it down, and returns its result.
func send(t *testing.T, request string) (client net.Conn, stop func() error) {
	t.Helper()
	routes := func(mux *http.ServeMux) {
		mux.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		mux.HandleFunc("/stuck", func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	}
	e, err := engine.New(&catalog.Server{Name: "test"}, []engine.Module{{Routes: routes}}, engine.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	client, accepted := net.Pipe()
	listener, served := make(oneClient, 1), make(chan error)
	listener <- accepted
	ctx, cancel := context.WithCancel(t.Context())
	go func() { served <- Serve(ctx, New(e, Options{Binding: Loopback}), listener) }()
	if _, err := io.WriteString(client, request); err != nil {
		t.Fatal(err)
	}
	return client, func() error { cancel(); return <-served }
}

func TestASilentClientIsLetGo(t *testing.T) {
	for request, want := range map[string]time.Duration{
		"GET /health HTTP/1.1\r\n":                                            10 * time.Second,
		"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n":                     2 * time.Minute,
		"POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{": 2 * time.Minute,
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			client, stop := send(t, request)
			_, _ = io.Copy(io.Discard, client)
			if waited := time.Since(began).Round(2 * time.Second); waited != want {
				t.Errorf("%q was let go after %v", request, waited)
			}
			if err := stop(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestShutdownCancelsCallsAndThenGivesUp(t *testing.T) {
	for path, want := range map[string]time.Duration{"/slow": 20 * time.Second, "/stuck": 25 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			client, stop := send(t, "GET "+path+" HTTP/1.1\r\nHost: localhost\r\n\r\n")
			go func() { _, _ = io.Copy(io.Discard, client) }()
			synctest.Wait()
			began := time.Now()
			err := stop()
			gaveUp := err != nil && strings.Contains(err.Error(), "requests still open")
			if waited := time.Since(began).Truncate(time.Second); waited != want || gaveUp != (path == "/stuck") {
				t.Errorf("%s: stopped after %v with %v", path, waited, err)
			}
		})
	}
}

func TestShutdownDoesNotWaitForAnUnusedConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stop := send(t, "")
		synctest.Wait()
		began := time.Now()
		if err := stop(); err != nil || time.Since(began) > time.Second {
			t.Errorf("stopped after %v with %v", time.Since(began), err)
		}
	})
}
