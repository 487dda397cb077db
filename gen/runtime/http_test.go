package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

func open(t *testing.T, method, url, body string, headers ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := web.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// fetch returns a whole response as text: status, headers and body.
func fetch(t *testing.T, method, url, body string, headers ...string) string {
	t.Helper()
	response := open(t, method, url, body, headers...)
	defer response.Body.Close()
	var text strings.Builder
	fmt.Fprintln(&text, "status", response.StatusCode)
	_ = response.Header.Write(&text)
	if _, err := io.Copy(&text, response.Body); err != nil {
		t.Error(err)
	}
	return text.String()
}

func postMCP(t *testing.T, url, body string, headers ...string) string {
	t.Helper()
	return fetch(t, "POST", url+"/mcp", body, append(headers, "Content-Type: application/json", "Accept: */*")...)
}

func header(response, name string) string {
	_, rest, _ := strings.Cut(response, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

func TestRPCNeedsNoHandshakeOrHeaders(t *testing.T) {
	url := runtimetest.StartHTTP(t, probeServer(), "--timeout", "50ms").URL
	for body, want := range map[string][]string{
		call(1, "write", `{"block":true}`):                       {"stopped at the server's limit of 50ms", `"isError":true`},
		call(1, "write", `{"panic":"decode"}`):                   {"status 200", `"isError":true`},
		call(1, "wrote", "{}"):                                   {`"id":1,"error":{"code":-32602`},
		request(1, "tools/list", "{}"):                           {"Content-Type: application/json", `"tools":[`},
		request(1, "tools/lsit", "{}"):                           {`"code":-32601`, `did you mean \"tools/list\"?`},
		request(1, "resources/subscribe", `{"uri":"notes://a"}`): {"needs a session"},
		`{"jsonrpc":"2.0","id":1,"method":"resources/read"}`:     {`"id":1,"error"`, "params"},
		`{"jsonrpc":"2.0","method":"tools/call"}`:                {"status 400", `needs an \"id\"`},
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`: {"status 202"},
		"{":                                    {"status 400", `"code":-32700`},
		"[" + request(1, "ping", "{}") + ",2]": {`[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":null,"error"`},
	} {
		wantAll(t, fetch(t, "POST", url+"/rpc", body), want...)
	}
	wantAll(t, fetch(t, "GET", url+"/rpc", ""), "status 405", "Allow: POST")
	wantAll(t, fetch(t, "GET", url+"/metrics", ""), `mcp_tool_calls_total{tool="write",outcome="panic"} 1`, `mcp_tool_calls_total{tool="write",outcome="error"} 1`,
		`mcp_tool_call_duration_seconds_bucket{tool="write",le="+Inf"} 2`, `mcp_tool_call_duration_seconds_count{tool="draw"} 0`)
}

func TestAMisdirectedRequestIsToldTheWay(t *testing.T) {
	url, ping := runtimetest.StartHTTP(t, probeServer()).URL, request(1, "ping", "{}")
	wantAll(t, fetch(t, "GET", url+"/sse", ""), "status 404", `{"error":"there is nothing at /sse`, "at /mcp")
	wantAll(t, fetch(t, "POST", url+"/page/a", ping), "status 405", "Allow: GET, HEAD", "at /mcp")
	wantAll(t, fetch(t, "POST", url+"/mcp", ping), "status 415", "Content-Type: application/json\\", "/rpc needs none")
	wantAll(t, fetch(t, "POST", url+"/mcp", ping, "Content-Type: application/json"), "status 400", "text/event-stream", "/rpc needs none")
	wantAll(t, fetch(t, "POST", url+"/rpc/", ping), `"result":{}`)
	wantAll(t, fetch(t, "POST", url+"/rpc", request(1, "write", "{}")), `"code":-32601`, "it is a tool")
	wantAll(t, fetch(t, "POST", url+"/rpc", request(1, "tools/call", `{"tool":"write"}`)), `"code":-32602`, "no tool is named")
}

func TestHTTPLimitsAndLocalPaths(t *testing.T) {
	url := runtimetest.StartHTTP(t, probeServer()).URL
	for _, path := range []string{"/mcp", "/rpc"} {
		post := func(body string) string {
			return fetch(t, "POST", url+path, body, "Content-Type: application/json", "Accept: */*")
		}
		wantAll(t, post(call(1, "write", "{}")), "status 200", `"paths":false`)
		wantAll(t, post(call(1, "write", strings.Repeat("[", 200)+strings.Repeat("]", 200))), "status 400", "limit of 128 levels")
		wantAll(t, post(strings.Repeat(" ", 32<<20+1)), "status 413", "limit of 32 MiB")
	}
	wantAll(t, fetch(t, "GET", url+"/health", "", "Padding: "+strings.Repeat("x", 72<<10)), "status 431")
}

func TestOriginAndHost(t *testing.T) {
	url := runtimetest.StartHTTP(t, probeServer(), "--allow-origin", "https://Team.example:443/", "--allow-host", "mcp.example").URL
	for sent, status := range map[string]string{
		"Origin: " + url: "200", "Origin: https://team.example": "200",
		"Origin: http://localhost:5174": "403", "Origin: null": "403", "Origin: https://team.example.other.example": "403",
		"Host: localhost:1": "200", "Host: [::1]:1": "200", "Host: MCP.example": "200", "Host: other.example": "403", "Host: 127.0.0.1.other.example": "403",
	} {
		for _, path := range []string{"/page/a", "/health"} {
			wantAll(t, sent+fetch(t, "GET", url+path, "", sent), sent+"status "+status)
		}
		wantAll(t, sent+postMCP(t, url, request(1, "ping", "{}"), sent), sent+"status "+status)
	}
	wantAll(t, header(fetch(t, "GET", url+"/page/a", "", "Origin: https://team.example"), "Access-Control-Expose-Headers"), "*")
}

func TestTokenGuardsAllButHealth(t *testing.T) {
	server := runtimetest.StartHTTP(t, probeServer(), "--token", "open sesame", "--log-level", "debug")
	url, bearer := server.URL, "Authorization: Bearer open sesame"
	for _, path := range []string{"/mcp", "/rpc", "/metrics", "/link", "/page/a", "/events", "/nowhere", "/health/../page/a", "/t/1.x/page/a", "/t/open sesame/page/a"} {
		for _, sent := range []string{"Accept: */*", "Authorization: Bearer open", "Authorization: open sesame"} {
			wantAll(t, path+fetch(t, "GET", url+path, "", sent), path+"status 401", "Www-Authenticate: Bearer")
		}
	}
	wantAll(t, fetch(t, "GET", url+"/health", ""), `{"ok":true,"uptime":`)
	wantAll(t, postMCP(t, url, request(1, "ping", "{}"), bearer), `"result"`)
	wantAll(t, fetch(t, "OPTIONS", url+"/page/a", "", "Origin: http://localhost:5173", "Access-Control-Request-Headers: content-type"),
		"status 204", "Access-Control-Allow-Origin: http://localhost:5173", "Access-Control-Allow-Headers: content-type", "PUT")

	var link struct{ URL string }
	response := fetch(t, "POST", url+"/link", "", bearer)
	if err := json.Unmarshal([]byte(response[strings.Index(response, "{"):]), &link); err != nil {
		t.Fatal(response)
	}
	wantAll(t, fetch(t, "GET", link.URL+"/page/a%2Fb", ""), "page a/b", "Referrer-Policy: same-origin")
	wantAll(t, fetch(t, "GET", link.URL+"//health", ""), `"ok":true`)
	wantAll(t, fetch(t, "GET", link.URL, ""), "status 307")
	for _, path := range []string{"/mcp", "/rpc", "/metrics", "/link"} {
		wantAll(t, fetch(t, "POST", link.URL+path, ""), "status 401")
	}

	form := "Content-Type: application/x-www-form-urlencoded"
	wantAll(t, fetch(t, "GET", url+"/", "", "Accept: text/html"), "status 401", `<form method="post">`)
	wantAll(t, fetch(t, "POST", url+"/link", "token=wrong", form), "status 401")
	wantAll(t, fetch(t, "GET", url+header(fetch(t, "POST", url+"/link", "token=open+sesame", form), "Location")+"page/a", ""), "page a")
	if strings.Contains(server.Stderr()+link.URL, "sesame") {
		t.Error("the token is in the log or the link")
	}
}

func TestAnyReplicaAnswersAnOlderClientsCalls(t *testing.T) {
	first, second := runtimetest.StartHTTP(t, probeServer()).URL, runtimetest.StartHTTP(t, probeServer()).URL
	session := "Mcp-Session-Id: " + header(postMCP(t, first, hello("2025-11-25")), "Mcp-Session-Id")
	subscribe := request(2, "resources/subscribe", `{"uri":"notes://a"}`)
	wantAll(t, postMCP(t, second, call(1, "write", "{}"), session), "status 200", "structuredContent")
	wantAll(t, postMCP(t, second, subscribe, session), "status 404")
	wantAll(t, postMCP(t, first, subscribe, session), `"result":{}`)
	wantAll(t, postMCP(t, first, call(1, "write", "{}"), "Mcp-Session-Id: invented"), "status 404")
	wantAll(t, fetch(t, "DELETE", first+"/mcp", "", session), "status 204")
	wantAll(t, postMCP(t, first, call(1, "write", "{}"), session), "status 404")
}

func TestIdleSessionsAreLetGoAndStillAnswered(t *testing.T) {
	url := runtimetest.StartHTTP(t, probeServer()).URL
	session := "Mcp-Session-Id: " + header(postMCP(t, url, hello("2025-11-25")), "Mcp-Session-Id")
	for range 1005 {
		postMCP(t, url, hello("2025-11-25"))
	}
	wantAll(t, fetch(t, "GET", url+"/metrics", ""), "\nmcp_sessions 1000\n")
	wantAll(t, postMCP(t, url, call(1, "write", "{}"), session), "structuredContent")
}

func TestShutdownEndsStreamsAndLetsCallsFinish(t *testing.T) {
	p, probe := newProbe()
	server := runtimetest.StartHTTP(t, probe)
	session := "Mcp-Session-Id: " + header(postMCP(t, server.URL, hello("2025-11-25")), "Mcp-Session-Id")
	events := open(t, "GET", server.URL+"/events", "")
	defer events.Body.Close()
	notifications := open(t, "GET", server.URL+"/mcp", "", session, "Accept: text/event-stream")
	defer notifications.Body.Close()
	listen := open(t, "POST", server.URL+"/mcp", request(1, "subscriptions/listen", `{"_meta":{`+modernMeta+`},"notifications":{"resourceSubscriptions":["notes://a"]}}`),
		"Content-Type: application/json", "Accept: */*", "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
	defer listen.Body.Close()
	reply, code := make(chan string), make(chan int)
	go func() { reply <- postMCP(t, server.URL, call(1, "write", `{"name":"slow","block":true}`), session) }()
	p.await(t, "slow")

	go func() { code <- server.Stop() }()
	for _, stream := range []*http.Response{events, notifications, listen} {
		if _, err := io.ReadAll(stream.Body); err != nil || stream.StatusCode != http.StatusOK {
			t.Errorf("a stream ended with status %d and %v", stream.StatusCode, err)
		}
	}
	close(p.gate("slow"))
	wantAll(t, <-reply, `"text":"slow"`)
	wantEqual(t, <-code, 0)
	wantEqual(t, p.seen(), []string{"slow", "close shaped", "close plain", "close store"})
}

func TestABarePortIsLoopback(t *testing.T) {
	wantAll(t, runtimetest.StartHTTP(t, probeServer(), "--http", ":0").URL, "http://127.0.0.1:")
}

func TestABatchOverHTTPKeepsItsOrder(t *testing.T) {
	p, probe := newProbe()
	var calls, want []string
	for i := range 200 {
		want = append(want, fmt.Sprint("c", i))
		calls = append(calls, call(i, "write", `{"state":"a","name":"`+want[i]+`"}`))
	}
	wantAll(t, postMCP(t, runtimetest.StartHTTP(t, probe).URL, "["+strings.Join(calls, ",")+"]"), `"id":199,"result"`)
	wantEqual(t, p.seen(), want)
}

func TestHangingUpCancelsACallThatHasNoSession(t *testing.T) {
	p, probe := newProbe()
	url := runtimetest.StartHTTP(t, probe).URL
	for _, path := range []string{"/mcp", "/rpc"} {
		ctx, hangUp := context.WithCancel(t.Context())
		request, _ := http.NewRequestWithContext(ctx, "POST", url+path, strings.NewReader(call(1, "write", `{"block":true,"name":"`+path+`"}`)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}}
		go func() {
			if response, err := web.Do(request); err == nil {
				response.Body.Close()
			}
		}()
		p.await(t, path)
		hangUp()
		p.await(t, "cancelled "+path)
	}
}

func (p *probe) await(t *testing.T, event string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !slices.Contains(p.seen(), event); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("no %q in %q", event, p.seen())
		}
	}
}
