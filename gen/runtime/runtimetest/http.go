package runtimetest

import (
	"regexp"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
)

// HTTPServer is a server on a free loopback port.
type HTTPServer struct {
	*Process
	// URL has no path, as in http://127.0.0.1:41234.
	URL string
}

// StartHTTP is [Start] with --http.
func StartHTTP(t testing.TB, server runtime.Server, flags ...string) *HTTPServer {
	t.Helper()
	return awaitListening(startInProcess(t, server, withHTTP(flags)))
}

// SpawnHTTP is [Spawn] with --http.
func SpawnHTTP(t testing.TB, binary string, flags ...string) *HTTPServer {
	t.Helper()
	return awaitListening(startBinary(t, binary, withHTTP(flags)))
}

func withHTTP(flags []string) []string { return append([]string{"--http", "127.0.0.1:0"}, flags...) }

var listening = regexp.MustCompile(`listening on (http://\S+) `)

func awaitListening(p *Process) *HTTPServer {
	p.t.Helper()
	deadline := time.After(patience)
	for {
		if match := listening.FindStringSubmatch(p.Stderr()); match != nil {
			return &HTTPServer{Process: p, URL: match[1]}
		}
		select {
		case <-p.exited:
			p.t.Fatalf("the server exited with code %d before it listened", p.code)
		case <-deadline:
			p.t.Fatalf("the server did not listen within %v", patience)
		case <-time.After(2 * time.Millisecond):
		}
	}
}
