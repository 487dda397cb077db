package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

var transports = map[string]func(t *testing.T) mcp.Transport{
	"stdio": func(t *testing.T) mcp.Transport {
		stdin, toServer := io.Pipe()
		fromServer, stdout := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer stdout.Close()
			runtime.Run(context.Background(), probeServer(), runtime.Process{
				Args: []string{"serve", "--data", "unused"}, Getenv: func(string) string { return "" }, Stdin: stdin, Stdout: stdout, Stderr: io.Discard,
			})
		}()
		t.Cleanup(func() { <-done })
		return &mcp.IOTransport{Reader: fromServer, Writer: toServer}
	},
	"http": func(t *testing.T) mcp.Transport {
		return &mcp.StreamableClientTransport{Endpoint: runtimetest.StartHTTP(t, probeServer()).URL + "/mcp", HTTPClient: web}
	},
}

var web = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func TestTheOfficialClientOnEachTransportAndEra(t *testing.T) {
	for name, transport := range transports {
		for _, version := range []string{"2025-11-25", "2026-07-28"} {
			t.Run(name+" "+version, func(t *testing.T) {
				updated := make(chan string, 100)
				client := answeringClient(mcp.ClientOptions{ResourceUpdatedHandler: func(_ context.Context, req *mcp.ResourceUpdatedNotificationRequest) {
					updated <- req.Params.URI
				}})
				session, err := client.Connect(t.Context(), transport(t), &mcp.ClientSessionOptions{ProtocolVersion: version})
				if err != nil {
					t.Fatal(err)
				}
				defer session.Close()
				wantEqual(t, session.InitializeResult().ProtocolVersion, version)
				useCaller(t, runtime.Connect(session))
				// Over HTTP, progress has started the reply's stream by the time that the handler asks.
				asked, err := session.CallTool(t.Context(), &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": 1}, Name: "write", Arguments: json.RawMessage(`{"ask":true,"report":1}`)})
				if err != nil {
					t.Fatal(err)
				}
				wantAll(t, fmt.Sprint(asked.StructuredContent), "Ada")

				if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "notes://a"}); err != nil {
					t.Fatal(err)
				}
				// A modern client's Subscribe returns before the server has the subscription.
				for len(updated) == 0 {
					if _, err := runtime.Connect(session).CallTool(t.Context(), "write", json.RawMessage(`{"state":"a"}`)); err != nil {
						t.Fatal(err)
					}
					time.Sleep(10 * time.Millisecond)
				}
				wantEqual(t, <-updated, "notes://a")
			})
		}
	}
}

func useCaller(t *testing.T, caller runtime.Caller) {
	result, err := caller.CallTool(t.Context(), "draw", nil)
	wantEqual(t, []any{result.Content, err}, []any{drawing, nil})

	result, err = caller.CallTool(t.Context(), "write", json.RawMessage(`{"ask":true,"state":"a"}`))
	wantEqual(t, err, nil)
	wantAll(t, result.Structured, `"text":"{\"name\":\"Ada\"} this [file:///here]"`)

	_, err = caller.CallTool(t.Context(), "shaped", json.RawMessage(`{"fail":"no luck"}`))
	if failure, ok := errors.AsType[*runtime.ToolError](err); !ok {
		t.Errorf("got %v", err)
	} else {
		wantAll(t, failure.Structured, `"error":"no luck"`)
	}

	contents, err := caller.ReadResource(t.Context(), "notes://all")
	wantEqual(t, []any{contents, err}, []any{runtime.Contents{URI: "notes://all", MIMEType: "text/plain", Text: "{}"}, nil})
}
