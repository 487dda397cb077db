package runtime_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// BenchmarkHTTP times the runtime's own part of a call, and net/http's, over one connection with a tool that does nothing.
func BenchmarkHTTP(b *testing.B) {
	issuer := runtimetest.StartIssuer(b)
	bearer := "Authorization: Bearer " + issuer.Token(map[string]any{"sub": "ann", "scope": "plain:write", "aud": publicURL}) + "\r\n"
	for _, test := range []struct {
		name, path, header string
		opts               runtime.Options
	}{
		{name: "rpc", path: "/rpc"},
		{name: "mcp", path: "/mcp"},
		{"mcp with OAuth", "/mcp", bearer, runtime.Options{Issuer: issuer.URL, PublicURL: publicURL}},
	} {
		b.Run(test.name, func(b *testing.B) {
			test.opts.DataDir, test.opts.Logger = b.TempDir(), slog.New(slog.DiscardHandler)
			app, err := runtime.Open(b.Context(), withModule(probeServer(), func(m *runtime.Module) { m.Table.Tools["write"] = idle }), &test.opts)
			if err != nil {
				b.Fatal(err)
			}
			defer func() { _ = app.Shutdown(context.Background()) }()
			server := httptest.NewServer(app)
			defer server.Close()
			conn, err := net.Dial("tcp", server.Listener.Addr().String())
			if err != nil {
				b.Fatal(err)
			}
			defer conn.Close()

			body := request(1, "tools/call", `{"name":"write","arguments":{"id":"sol"},"_meta":{`+modernMeta+`}}`)
			post := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"+
				"Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: write\r\n%sContent-Length: %d\r\n\r\n%s", test.path, test.header, len(body), body)
			replies := bufio.NewReader(conn)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = conn.Write(post)
				response, err := http.ReadResponse(replies, nil)
				if err != nil || !strings.HasPrefix(response.Status, "200") {
					b.Fatal(response, err)
				}
				response.Body.Close()
			}
		})
	}
}

func idle([]byte, codec.Options) (runtime.Call[runtime.Result], error) {
	return runtime.Call[runtime.Result]{Run: func(context.Context) (runtime.Result, error) {
		return runtime.Result{Structured: json.RawMessage(`{"applied":true}`)}, nil
	}}, nil
}
