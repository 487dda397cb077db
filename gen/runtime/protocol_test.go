package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// ask returns a request's result, or its error's code and message.
func ask(t *testing.T, s *runtimetest.Session, method, params string) string {
	t.Helper()
	result, err := s.Request(t.Context(), method, json.RawMessage(params))
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprintf("%d %s %s", refusal.Code, refusal.Message, refusal.Data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

func TestListsFollowTheSpec(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	list := ask(t, s, "tools/list", "{}")
	var tools struct{ Tools []struct{ Name string } }
	if err := json.Unmarshal([]byte(list), &tools); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, fmt.Sprint(tools.Tools), "[{write} {peek} {crunch} {draw} {shaped}]")
	wantAll(t, list, `"properties":{"z":{},"a":{}}`, `"_meta":{"big":9007199254740993}`,
		`"annotations":{"destructiveHint":false,"idempotentHint":false,"openWorldHint":false,"readOnlyHint":false}`)
	wantAll(t, ask(t, s, "resources/list", "{}"), `"resources":[{"description":"Optional query: ?page=…","mimeType":"text/plain","name":"all","uri":"notes://all"}]`)
	wantAll(t, ask(t, s, "resources/templates/list", "{}"), `"uriTemplate":"notes://{id}"}]`)
	wantAll(t, ask(t, s, "prompts/list", "{}"), `"name":"review"},{"name":"ask"}`)
	wantAll(t, ask(t, s, "server/discover", `{"_meta":{`+modernMeta+`}}`), `"instructions":"Server first.\n\nToolset second."`, `"subscribe":true`)

	s = runtimetest.Start(t, probeServer(), "--toolsets", "shaped")
	wantEqual(t, strings.Count(ask(t, s, "tools/list", "{}"), "inputSchema"), 1)
	wantAll(t, ask(t, s, "tools/call", `{"name":"draw"}`), "-32602", "its toolset, plain, is off")
}

func TestAProfileComesFromTheFlagOrElseTheClientsName(t *testing.T) {
	const strictOnly = `"additionalProperties":false`
	list := func(client string, flags ...string) string {
		meta := fmt.Sprintf(`{"_meta":{%s,"io.modelcontextprotocol/clientInfo":{"name":%q,"version":"1"}}}`, modernMeta, client)
		return ask(t, runtimetest.Start(t, probeServer(), flags...), "tools/list", meta)
	}
	plain, codex := list("other"), list("other", "--profile", "codex")
	if plain == codex || strings.Contains(plain, strictOnly) {
		t.Fatalf("the probe's schemas do not tell the profiles apart: %s", plain)
	}
	wantEqual(t, list("codex-mcp-client"), codex)
	wantEqual(t, list("codex-mcp-client", "--profile", "none"), plain)
	wantAll(t, list("codex-mcp-client", "--profile", "openai-strict"), strictOnly)
}

func TestFailuresAreResults(t *testing.T) {
	s := runtimetest.Start(t, probeServer(), "--max-result", "2KiB", "--log-level", "debug")
	for arguments, want := range map[string]string{
		`{"x":1}`:            "/x: is not allowed",
		`{"fail":"no luck"}`: "no luck",
		`{"panic":"now"}`:    "internal error in",
		`{"panic":"decode"}`: "internal error in",
		`{"size":1000}`:      "over the limit of 2048 bytes (--max-result raises it). The call itself took effect",
	} {
		for _, tool := range []string{"write", "shaped"} {
			_, err := s.CallTool(t.Context(), tool, json.RawMessage(arguments))
			failure, ok := errors.AsType[*runtime.ToolError](err)
			if !ok {
				t.Fatalf("%s %s: got %v", tool, arguments, err)
			}
			wantAll(t, failure.Text, want)
			wantEqual(t, failure.Structured != nil, tool == "shaped")
		}
	}
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"size":1000}}`), "Read it in pages.")
	wantAll(t, ask(t, s, "tools/call", `{"name":"shaped","arguments":{"x":1}}`), `"invalid":true,"sent":"{\"x\":1}","tool":"shaped"`)
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"fail":"`+strings.Repeat("é", 20_000)+`"}}`), "é… (cut short)")
	wantAll(t, s.Stderr(), `msg=call tool=write id=request-`, "duration=", `outcome=invalid faults="/x: is not allowed"`, "outcome=panic", "probe_test.go")
}

func TestTheLargestResultFitsAClientsBuffer(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	s.Send(call(1, readOnly, fmt.Sprintf(`{"size":%d}`, 4<<20-300)))
	if line := s.Next(); len(line) > 8<<20 || strings.Contains(line, "isError") {
		t.Errorf("got %d bytes: %.200s", len(line), line)
	}
	s.Send(call(2, readOnly, fmt.Sprintf(`{"size":%d}`, 4<<20)))
	wantAll(t, s.Next(), "over the limit of 8 MiB", `"isError":true`)
}

func TestWhatAHandlerGetsFromItsContext(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"read":"notes://a%20b"}}`),
		`{"paths":true,"repair":true,"text":"{\"id\":\"a b\"}","warnings":["noted"]}`)
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"read":"note://a"}}`), "the forms are notes://all{?page}, notes://{id}{?page}")

	ask(t, s, "tools/call", `{"name":"write","arguments":{"report":2}}`) // asks for nothing
	ask(t, s, "logging/setLevel", `{"level":"info"}`)
	ask(t, s, "tools/call", `{"name":"write","arguments":{"report":1},"_meta":{"progressToken":"p"}}`)
	wantAll(t, s.Next(), `"params":{"progressToken":"p","message":"working","progress":0,"total":1}`)
	wantAll(t, s.Next(), `"params":{"data":{"msg":"reported","step":0},"level":"warning"`)
	ask(t, s, "tools/call", `{"name":"write","arguments":{"report":1},"_meta":{`+modernMeta+`,"io.modelcontextprotocol/logLevel":"debug"}}`)
	wantAll(t, s.Next()+s.Next(), `"level":"warning"`, `"level":"debug"`)
	s.Close()
	wantEqual(t, s.Next(), "")
	wantAll(t, s.Stderr(), `level=WARN msg="for the operator" call=write`)
	wantNone(t, s.Stderr(), "reported")

	wantAll(t, ask(t, runtimetest.Start(t, probeServer(), "--strict"), "tools/call", `{"name":"write"}`), `"repair":false`)
}

func TestProgressIsThinned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := runtimetest.Start(t, probeServer())
		ask(t, s, "tools/call", `{"name":"write","arguments":{"report":500},"_meta":{"progressToken":1}}`)
		s.Close()
		reports := 0
		for s.Next() != "" {
			reports++
		}
		wantEqual(t, reports, 20)
	})
}

func TestResourcesPromptsAndCompletion(t *testing.T) {
	s := runtimetest.Start(t, probeServer(), "--max-result", "4000")
	complete := func(uri, name, value string) string {
		return fmt.Sprintf(`{"ref":{"type":"ref/resource","uri":%q},"argument":{"name":%q,"value":%q}}`, uri, name, value)
	}
	for _, test := range []struct{ method, params, want string }{
		{"resources/read", `{"uri":"notes://a%2Fb?page=2"}`, `{"uri":"notes://a%2Fb?page=2","mimeType":"text/plain","text":"{\"id\":\"a/b\",\"page\":\"2\"}"}`},
		{"resources/read", `{"uri":"notes://all"}`, `"text":"{}"`},
		{"resources/read", `{"uri":"notes://missing"}`, `-32002 Resource not found: note missing: not found {"uri":"notes://missing","code":"not_found"}`},
		{"resources/read", `{"uri":"notes://missing","_meta":{` + modernMeta + `}}`, `-32602 Resource not found`},
		{"resources/read", `{"uri":"notes://a/b"}`, `-32002 Resource not found: no resource has the URI`},
		{"resources/read", `{"uri":"notes://panic"}`, `-32603 internal error in note`},
		{"resources/read", `{"uri":"notes://big"}`, `too big to send`},
		{"resources/subscribe", `{"uri":"notes://all"}`, `does not report its changes`},
		{"resources/subscribe", `{"uri":"notes://missing"}`, `-32002 Resource not found`},
		{"prompts/get", `{"name":"review","arguments":{"name":"this"}}`, `"messages":[{"content":{"type":"text","text":"this"},"role":"user"}]`},
		{"prompts/get", `{"name":"review","arguments":{"x":"1"}}`, "-32602 Invalid arguments for review:\n/x"},
		{"prompts/get", `{"name":"review","arguments":{"panic":"now"}}`, `-32603 internal error`},
		{"prompts/get", `{"name":"revew"}`, `did you mean "review"?`},
		{"completion/complete", complete("notes://{id}{?page}", "id", "al"), `"total":2,"values":["Alpha","also"]`},
		{"completion/complete", complete("notes://{id}", "id", "n"), `"hasMore":true,"total":150`},
		{"completion/complete", complete("notes://{id}", "page", ""), `"values":[]`},
		{"completion/complete", complete("notes://{id}", "pgae", ""), `did you mean "page"?`},
		{"completion/complete", complete("other://{id}", "id", ""), `-32602`},
		{"completion/complete", `{"ref":{"type":"ref/prompt","name":"review"},"argument":{"name":"name","value":""}}`, `"values":["x"]`},
	} {
		wantAll(t, ask(t, s, test.method, test.params), test.want)
	}
}

func TestSubscriptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		ask(t, s, "resources/subscribe", `{"uri":"notes://a"}`)
		ask(t, s, "resources/subscribe", `{"uri":"notes://a"}`)
		ask(t, s, "tools/call", `{"name":"write","arguments":{"state":"b"}}`)
		ask(t, s, "tools/call", `{"name":"write","arguments":{"state":"a"}}`)
		wantAll(t, s.Next(), `"method":"notifications/resources/updated","params":{"uri":"notes://a"}`)
		ask(t, s, "resources/unsubscribe", `{"uri":"notes://a"}`)
		synctest.Wait()
		wantEqual(t, len(p.watchers), 0)
		for i := range 1000 {
			wantEqual(t, ask(t, s, "resources/subscribe", fmt.Sprintf(`{"uri":"notes://n%d"}`, i)), "{}")
		}
		wantAll(t, ask(t, s, "resources/subscribe", `{"uri":"notes://more"}`), "limit of 1000 subscriptions")
		s.Close()
		wantEqual(t, s.Next(), "")
		synctest.Wait()
		wantEqual(t, len(p.watchers), 0)
	})
}

// answeringClient takes every kind of input request.
func answeringClient(opts mcp.ClientOptions) *mcp.Client {
	opts.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
	}
	opts.CreateMessageHandler = func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
		return &mcp.CreateMessageResult{Role: "assistant", Model: "none", Content: &mcp.TextContent{Text: "this"}}, nil
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &opts)
	client.AddRoots(&mcp.Root{URI: "file:///here"})
	return client
}

func TestAClientThatCannotBeAsked(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"ask":true}}`), "does not offer elicitation", `"isError":true`)
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","arguments":{"ask":true},"_meta":{`+modernMeta+`}}`), "-32021", `{"requiredCapabilities":{"elicitation":{}}}`)
	wantAll(t, ask(t, s, "tools/call", `{"name":"write","requestState":"e30.forged"}`), "-32602 invalid requestState")
}
