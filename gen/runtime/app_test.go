package runtime_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

type toolset = catalog.Toolset

// changed returns the probe's catalogue, with a change to its first toolset.
func changed(change func(plain *toolset)) *catalog.Server {
	server, plain := *probeCatalog, *probeCatalog.Toolsets[0]
	plain.Tools, plain.Resources, plain.Flags = slices.Clone(plain.Tools), slices.Clone(plain.Resources), slices.Clone(plain.Flags)
	change(&plain)
	server.Toolsets = []*toolset{&plain, server.Toolsets[1]}
	return &server
}

// withModule returns the probe, with a change to its first module.
func withModule(server runtime.Server, change func(*runtime.Module)) runtime.Server {
	plain := server.Modules["plain"]
	server.Modules["plain"] = func(host *runtime.Host) (runtime.Module, error) {
		module, err := plain(host)
		change(&module)
		return module, err
	}
	return server
}

func openApp(t *testing.T, server runtime.Server, opts runtime.Options) *runtime.App {
	t.Helper()
	opts.DataDir, opts.Logger = t.TempDir(), slog.New(slog.DiscardHandler)
	app, err := runtime.Open(t.Context(), server, &opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { wantEqual(t, app.Shutdown(context.Background()), nil) })
	return app
}

// mount serves an app under /api, behind middleware that puts a header's value in the context.
func mount(t *testing.T, app *runtime.App) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if tenant := r.Header.Get("Tenant"); tenant != "" {
			r = r.WithContext(context.WithValue(r.Context(), tenantKey{}, tenant))
		}
		http.StripPrefix("/api", app).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/api"
}

func TestAMountedAppSeesEachRequestsContext(t *testing.T) {
	url := mount(t, openApp(t, probeServer(), runtime.Options{Authenticate: func(r *http.Request) (*runtime.Principal, error) {
		if r.Header.Get("User") == "" {
			return nil, errors.New("who are you?")
		}
		return &runtime.Principal{Subject: r.Header.Get("User"), Scopes: []string{runtime.AllScopes}}, nil
	}}))
	const user = "User: ann"
	wantAll(t, postMCP(t, url, hello("2025-11-25")), "status 401", "who are you?")
	session := "Mcp-Session-Id: " + header(postMCP(t, url, hello("2025-11-25"), user, "Tenant: first"), "Mcp-Session-Id")
	for _, extra := range []string{"", `,"requestState":""`} {
		who := request(1, "tools/call", `{"name":"write","arguments":{"who":true}`+extra+`}`)
		wantAll(t, postMCP(t, url, who, user, session, "Tenant: second"), `"text":"ann second"`, `"paths":false`)
		wantAll(t, postMCP(t, url, who, user, session), `"text":"ann \u003cnil`)
		wantAll(t, postMCP(t, url, who, user, "Tenant: third", "Tenon-Ticket: 1", "Host: any.example"), `"text":"ann third"`)
		wantAll(t, fetch(t, "POST", url+"/rpc", who, user, "Tenant: fourth"), `"text":"ann fourth"`)
	}
	path, _ := link(t, url, "", user)
	wantAll(t, fetch(t, "POST", url+"/link", "", user), `"url":"`+url+"/t/")
	wantAll(t, fetch(t, "GET", url+path+"/page/a", ""), "page a")

	open := mount(t, openApp(t, probeServer(), runtime.Options{}))
	wantAll(t, fetch(t, "GET", open+"/page/a", "", "Host: rebound.example"), "status 403", "Options.Hosts")
}

func TestOpenChecksItsOptions(t *testing.T) {
	server := probeServer()
	server.Catalog = changed(func(plain *toolset) {
		plain.Flags = append(plain.Flags, catalog.Flag{Name: "wait", Type: "duration", Required: true, Description: "How long."})
	})
	for want, opts := range map[string]*runtime.Options{
		"the flag wait is required": nil,
		"such as 30s":               {Flags: map[string]string{"wait": "3"}},
		`did you mean "wait"?`:      {Flags: map[string]string{"wiat": "3s"}},
		`did you mean "plain"?`:     {Toolsets: []string{"plian"}},
		"public URL too":            {Toolsets: []string{"shaped"}, Issuer: "https://login.example"},
		"unlucky":                   {Flags: map[string]string{"wait": "3s", "unit-id": "13"}},
	} {
		_, err := runtime.Open(t.Context(), server, opts)
		wantAll(t, err, want)
	}
	_, stderr, code := execute(server, nil, "", "call", "write")
	wantAll(t, fmt.Sprint(code, stderr), "2probe-box: --wait or PROBE_BOX_WAIT is required: How long.")
	_, _, code = execute(server, nil, "", "tools")
	wantEqual(t, code, 0)
}

func TestInterceptorsWrapEveryCallOnEveryTransport(t *testing.T) {
	p, server := newProbe()
	server.Intercept = []runtime.Interceptor{func(ctx context.Context, r *runtime.Request, next func(context.Context) error) error {
		err := next(context.WithValue(ctx, tenantKey{}, "added"))
		p.record(fmt.Sprintf("%s %s %s/%s %s", r.Transport, r.Method, r.Toolset, r.Name, string(runtime.CodeOf(err))))
		return err
	}}
	requests := []string{
		call(1, "write", `{"who":true}`), call(2, "write", `{"x":1}`), call(3, "write", `{"panic":"now"}`), call(4, "wrote", "{}"),
		request(5, "resources/read", `{"uri":"none://"}`), request(6, "prompts/get", `{"name":"review","arguments":{"x":"1"}}`),
	}
	want := func(transport string) {
		t.Helper()
		var lines []string
		for _, line := range []string{"tools/call plain/write ", "tools/call plain/write invalid_arguments", "tools/call plain/write internal_error",
			"tools/call /wrote not_found", "resources/read / not_found", "prompts/get plain/review invalid_arguments"} {
			lines = append(lines, transport+" "+line)
		}
		seen := p.seen()
		wantEqual(t, seen[len(seen)-len(lines):], lines)
	}
	session, url := runtimetest.Start(t, server), runtimetest.StartHTTP(t, server).URL
	for transport, send := range map[string]func(string) string{
		"stdio":     func(line string) string { session.Send(line); return session.Next() },
		"http /mcp": func(body string) string { return postMCP(t, url, body) },
		"http /rpc": func(body string) string { return fetch(t, "POST", url+"/rpc", body) },
	} {
		wantAll(t, mapped(requests, send)[0], `"text":" added"`)
		want(strings.Fields(transport)[0])
	}
	stdout, _, _ := execute(server, nil, "", "call", "write", `{"who":true}`, "--data", t.TempDir())
	wantAll(t, stdout+strings.Join(p.seen(), "\n"), `"text":" added"`, "cli tools/call plain/write")
}

func mapped(from []string, convert func(string) string) (to []string) {
	for _, value := range from {
		to = append(to, convert(value))
	}
	return to
}

func TestAnInterceptorCanRefuseButNotFakeASuccess(t *testing.T) {
	server := probeServer()
	server.Intercept = []runtime.Interceptor{func(ctx context.Context, r *runtime.Request, next func(context.Context) error) error {
		switch r.Name {
		case "shaped":
			return runtime.Code("closed").Errorf("not today")
		case "draw":
			panic("in an interceptor")
		case "write":
			_ = next(ctx)
		}
		return nil
	}}
	s := runtimetest.Start(t, server)
	for tool, want := range map[string]string{"shaped": `"structuredContent":{"error":"not today"`, "draw": "internal error", "write": "no luck", readOnly: "internal error"} {
		wantAll(t, ask(t, s, "tools/call", `{"name":"`+tool+`","arguments":{"fail":"no luck"}}`), want, `"isError":true`)
	}
}

func TestEachCallerHasItsOwnRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := probeServer()
		server.Intercept = []runtime.Interceptor{runtime.RateLimit(2, time.Minute)}
		s := runtimetest.Start(t, server)
		try := func(subject string) error {
			_, err := s.As(&runtime.Principal{Subject: subject, Scopes: []string{"plain:write"}}).CallTool(t.Context(), "write", nil)
			return err
		}
		wantEqual(t, errors.Join(try("ann"), try("ann"), try("bob")), nil)
		if err := try("ann"); !errors.Is(err, runtime.CodeRateLimited) || !strings.HasSuffix(err.Error(), "send it again in 30s") {
			t.Errorf("got %v", err)
		}
		time.Sleep(30 * time.Second)
		wantEqual(t, try("ann"), nil)
	})
}

func TestReadinessFollowsTheModulesAndShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		p, server := newProbe()
		app := openApp(t, withModule(server, func(m *runtime.Module) {
			m.Ready = func(context.Context) error { return map[bool]error{true: errors.New("no route to db")}[down.Load()] }
		}), runtime.Options{Authenticate: func(*http.Request) (*runtime.Principal, error) { return nil, nil }})
		get := func(path string) string {
			time.Sleep(time.Second)
			w := httptest.NewRecorder()
			app.ServeHTTP(w, httptest.NewRequest("GET", path, nil))
			return fmt.Sprint(w.Code, " ", strings.TrimSpace(w.Body.String()))
		}
		wantEqual(t, get("/ready"), `200 {"ok":true}`)
		down.Store(true)
		wantEqual(t, get("/ready"), `503 {"ok":false,"failing":["plain"]}`)
		wantAll(t, get("/health"), "200")

		in, keepOpen := io.Pipe()
		defer keepOpen.Close()
		served := make(chan error)
		go func() { served <- app.ServeStdio(t.Context(), in, io.Discard) }()
		synctest.Wait()
		wantEqual(t, errors.Join(app.Shutdown(t.Context()), <-served), nil)
		wantEqual(t, get("/ready"), `503 {"ok":false,"stopping":true}`)
		wantAll(t, get("/page/a"), "503")
		wantEqual(t, p.seen(), []string{"close shaped", "close plain", "close store"})
	})
}

// exchange posts to /mcp in memory, and returns the status and each message of the reply, however it was framed.
func exchange(t *testing.T, app *runtime.App, body string, headers ...string) (w *httptest.ResponseRecorder, messages []any) {
	t.Helper()
	w, r := httptest.NewRecorder(), httptest.NewRequest("POST", "/mcp", strings.NewReader(body))
	for _, header := range append([]string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	app.ServeHTTP(w, r)
	for line := range strings.Lines(withoutIDs(w.Body.String())) {
		if line = strings.TrimPrefix(line, "data: "); strings.HasPrefix(line, "{") {
			messages = append(messages, parsed(t, line))
		}
	}
	return w, append(messages, w.Code)
}

func TestThePlainPathOfMCPAnswersAsTheSDKDoes(t *testing.T) {
	p, server := newProbe()
	app := openApp(t, server, runtime.Options{MaxResult: 8000})
	opened, _ := exchange(t, app, hello("2025-11-25"))
	session := "Mcp-Session-Id: " + opened.Header().Get("Mcp-Session-Id")
	exchange(t, app, request(1, "logging/setLevel", `{"level":"info"}`), session)
	for era, test := range map[string]struct {
		meta    string
		headers []string
	}{
		"session":     {"", []string{session, "Mcp-Protocol-Version: 2025-11-25"}},
		"sessionless": {"", nil},
		"modern":      {modernMeta + `,"io.modelcontextprotocol/logLevel":"debug",`, []string{"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: write"}},
	} {
		send := func(arguments, extra string, headers ...string) []any {
			body := request(1, "tools/call", fmt.Sprintf(`{"name":"write","arguments":%s,"_meta":{%s"progressToken":5}%s}`, arguments, test.meta, extra))
			_, messages := exchange(t, app, body, slices.Concat(test.headers, headers)...)
			return append(messages, era)
		}
		send("{}", "") // introduces a modern client
		if send("{}", ""); p.viaSDK {
			t.Errorf("%s: a plain call went through go-sdk", era)
		}
		for _, arguments := range []string{`{"name":"<é\n>"}`, `{"x":1}`, `{"panic":"now"}`, `{"fail":"no","code":"own"}`, `{"size":9000}`, `{"report":2}`, `{"unlisted":true,"raw":"{}"}`} {
			wantEqual(t, send(arguments, ""), send(arguments, `,"requestState":""`))
		}
		for _, header := range []string{"Mcp-Name: draw", "Mcp-Method: ping", "Mcp-Protocol-Version: 2020-01-01", "Mcp-Protocol-Version: 2030-01-01", "Accept: text/event-stream", "Last-Event-ID: 1"} {
			wantEqual(t, send("{}", "", header), send("{}", `,"requestState":""`, header))
		}
		if era != "session" {
			wantEqual(t, send(`{"ask":true}`, ""), send(`{"ask":true}`, `,"requestState":""`))
		}
	}
}

func TestStreamsAreKeptAliveAndASessionsCallsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app := openApp(t, probeServer(), runtime.Options{})
		opened, _ := exchange(t, app, hello("2025-11-25"))
		id := opened.Header().Get("Mcp-Session-Id")
		time.AfterFunc(40*time.Second, func() { exchange(t, app, cancel(7), "Mcp-Session-Id: "+id) })
		slow, _ := exchange(t, app, call(7, "write", `{"block":true}`), "Mcp-Session-Id: "+id)
		wantAll(t, slow.Header().Get("Content-Type")+slow.Body.String(), "text/event-stream: keep-alive\n\n: keep-alive\n\nevent: message\ndata: {", "the call was cancelled")

		listen := func(id string) *httptest.ResponseRecorder {
			ctx, hangUp := context.WithTimeout(t.Context(), 50*time.Second)
			defer hangUp()
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "GET", "/mcp", nil)
			r.Header = http.Header{"Accept": {"text/event-stream"}, "Mcp-Session-Id": {id}}
			app.ServeHTTP(w, r)
			return w
		}
		wantEqual(t, strings.Count(listen(id).Body.String(), ": keep-alive\n\n"), 3)
		wantEqual(t, listen(strings.Repeat("A", 26)).Code, http.StatusNotFound) // one from before a restart
	})
}

func TestOneCallersWatchTellsNobodyElse(t *testing.T) {
	changes := make(chan func(), 2)
	url := mount(t, openApp(t, withModule(probeServer(), func(m *runtime.Module) {
		note := m.Table.Resources["note"]
		note.Watch = func(ctx context.Context, _ []byte, changed func()) error {
			if ctx.Value(tenantKey{}) == "eve" {
				return runtime.ErrNotFound
			}
			changes <- changed
			return nil
		}
		m.Table.Resources["note"] = note
	}), runtime.Options{}))
	listen := func(tenant, uris string) (next func() string) {
		response := open(t, "POST", url+"/mcp", request(1, "subscriptions/listen", `{"_meta":{`+modernMeta+`},"notifications":{"resourceSubscriptions":[`+uris+`]}}`),
			"Tenant: "+tenant, "Content-Type: application/json", "Accept: */*", "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
		t.Cleanup(func() { response.Body.Close() })
		messages := bufio.NewScanner(response.Body)
		return func() string {
			for messages.Scan() && !strings.Contains(messages.Text(), "{") {
			}
			return messages.Text()
		}
	}
	ann := listen("ann", `"notes://mine"`)
	ann()
	annsChange := <-changes
	wantAll(t, listen("eve", `"notes://mine"`)(), "not found")
	bob := listen("bob", `"notes://mine","notes://other"`)
	bob()
	<-changes
	annsChange()
	wantAll(t, ann(), "notes://mine")
	(<-changes)()
	wantAll(t, bob(), "notes://other")
}

func TestFailuresAreForTwoReaders(t *testing.T) {
	s := runtimetest.Start(t, probeServer(), "--log-format", "json")
	ann := s.As(&runtime.Principal{Subject: "ann", Scopes: []string{runtime.AllScopes}})
	for _, test := range []struct {
		tool, arguments, says string
		code                  runtime.Code
		hidden, logged        bool
	}{
		{"write", `{"fail":"ticket closed","code":"closed"}`, "wrapped: ticket closed", "closed", false, false},
		{"write", `{"fail":"disk trouble"}`, "disk trouble", "", false, true},
		{"shaped", `{"fail":"table 1 is locked","code":"internal_error"}`, "may have taken effect", runtime.CodeInternal, true, true},
		{"write", `{"fail":"value 2","panic":"value 2"}`, "internal error in write", runtime.CodeInternal, true, true},
		{"write", `{"fail":"no uuid 3","code":"broken"}`, "took effect: do not repeat it", runtime.CodeInternal, true, true},
		{readOnly, `{"fail":"no uuid 4","code":"broken"}`, "Nothing was changed", runtime.CodeInternal, true, true},
	} {
		_, err := ann.CallTool(t.Context(), test.tool, json.RawMessage(test.arguments))
		failure, _ := errors.AsType[*runtime.ToolError](err)
		var sent struct{ Fail string }
		_ = json.Unmarshal([]byte(test.arguments), &sent)
		said, _, _ := strings.Cut(failure.Text, `"sent"`) // the probe's shape repeats the arguments
		wantAll(t, said, test.says)
		wantEqual(t, []any{failure.Code, errors.Is(err, test.code), !strings.Contains(said, sent.Fail), strings.Contains(s.Stderr(), sent.Fail)},
			[]any{test.code, test.code != "", test.hidden, test.logged})
		if test.logged {
			wantAll(t, s.Stderr(), fmt.Sprintf(`"caller":"ann","call":%q,"failure":%q`, test.tool, failure.ID))
		}
		if test.hidden {
			wantAll(t, said, "by the id "+failure.ID)
		}
	}
	if _, err := s.ReadResource(t.Context(), "notes://missing"); !errors.Is(err, runtime.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	ask(t, s, "tools/call", `{"name":"write","arguments":{"report":1},"_meta":{"traceparent":"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"}}`)
	wantAll(t, s.Stderr(), `"msg":"for the operator","trace_id":"4bf92f3577b34da6a3ce929d0e0e4736"`)
}

func TestSecretsAppearNowhere(t *testing.T) {
	server := probeServer()
	server.Catalog = changed(func(plain *toolset) { plain.Flags[2].Secret = true })
	server = withModule(server, func(m *runtime.Module) {
		m.Routes = func(mux *http.ServeMux) {
			mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
				runtime.Logger(r.Context()).Error("in a route", "key", "KEY-12345")
				http.Error(w, "cannot reach pg://u:SAMPLEPW@h/d", http.StatusBadGateway)
			})
		}
		m.Check = func(context.Context) []runtime.Finding {
			return []runtime.Finding{{Subject: "db", Detail: "no KEY-12345", Fix: "pg://u:OTHERPW@h"}}
		}
	})
	flags := []string{"--map", "KEY-12345", "--db", "pg://u:SAMPLEPW@h/d", "--log-level", "debug"}
	s, seen := runtimetest.Start(t, server, flags...), ""
	for _, arguments := range []string{
		`{"name":"KEY-12345 pg://u:SAMPLEPW@h/d","report":1}`, `{"fail":"KEY-12345, SAMPLEPW or ftp://a:OTHERPW@b"}`, `{"panic":"KEY-12345"}`,
		`{"secret":"ARGUMENTPW","name":"ARGUMENTPW","report":1,"fail":"ARGUMENTPW is wrong"}`,
	} {
		seen += ask(t, s, "tools/call", `{"name":"write","arguments":`+arguments+`}`)
	}
	seen += ask(t, s, "tools/call", `{"name":"shaped","arguments":{"secret":"ARGUMENTPW","fail":"no"}}`) + ask(t, s, "resources/read", `{"uri":"notes://a?page=1"}`)
	stdout, stderr, _ := execute(server, nil, "", append(flags, "doctor")...)
	web := runtimetest.StartHTTP(t, server, flags...)
	seen += fetch(t, "GET", web.URL, "") + web.Stderr() + s.Stderr() + stdout + stderr
	wantAll(t, seen, "cannot reach pg://u:xxxxx@h/d", "in a route", `"text":"xxxxx pg://u:xxxxx@h/d"`, "xxxxx is wrong", "FAIL  db: no xxxxx")
	wantNone(t, seen, "KEY-12345", "SAMPLEPW", "OTHERPW", "ARGUMENTPW")
}

func TestWhatTheSpecAddsToATool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := probeServer()
		server.Catalog = changed(func(plain *toolset) {
			plain.Description = "Probes\nthings. At length."
			plain.Tools[0].Aliases, plain.Tools[0].TimeoutMillis, plain.Tools[0].Icons = []string{"scribble"}, 1500, []catalog.Icon{{Source: "data:,pen"}}
		})
		s := runtimetest.Start(t, server)
		for _, extra := range []string{"", `,"requestState":""`} {
			wantAll(t, ask(t, s, "tools/call", `{"name":"scribble","arguments":{"block":true}`+extra+`}`), "this tool's limit of 1.5s", `"code":"timed_out"`)
		}
		list := ask(t, s, "tools/list", "{}")
		wantAll(t, list, `"icons":[{"src":"data:,pen"}]`)
		wantNone(t, list, "scribble")
		wantAll(t, ask(t, s, "server/discover", `{"_meta":{`+modernMeta+`}}`), `"instructions":"Tools for: plain (Probes things); shaped.\n\nServer first.`)
	})
}

func TestWarningsReachTheCallerWithoutAPlaceInTheResult(t *testing.T) {
	for _, test := range []struct {
		schema    catalog.JSON
		raw, want string
	}{
		{anyObject, `{}`, `{"warnings":["noted"]}`},
		{`{"type":"object","properties":{"n":{}},"additionalProperties":true}`, `{"n":{}} `, `{"n":{},"warnings":["noted"]}`},
		{anyObject, `{"warnings":1}`, `{"warnings":1}`},
		{`{"type":"object"}`, `{}`, `{}`},
		{`{"type":"object","properties":{"warnings":{"type":"integer"}}}`, `{}`, `{}`},
		{`{"type":"object","properties":{},"additionalProperties":false}`, `{}`, `{}`},
		{`{"type":"object","properties":{},"maxProperties":0}`, `{}`, `{}`},
	} {
		server := probeServer()
		server.Catalog = changed(func(plain *toolset) { plain.Tools[0].OutputSchema = test.schema })
		result, _ := runtimetest.Start(t, server).CallTool(t.Context(), "write", fmt.Appendf(nil, `{"unlisted":true,"raw":%q}`, test.raw))
		wantEqual(t, result, runtime.Result{Structured: json.RawMessage(test.want), Content: []runtime.Content{runtime.Text("Warnings:\nnoted")}})
	}
	s := runtimetest.Start(t, probeServer())
	result, _ := s.CallTool(t.Context(), "write", json.RawMessage(`{"unlisted":true}`)) // its handler lists them
	wantEqual(t, len(result.Content), 0)
	stdout, stderr, _ := execute(probeServer(), nil, "", "call", "write", `{"unlisted":true,"raw":"{}"}`)
	wantEqual(t, stdout+stderr, "{}\nwarning: noted\n")
}

func TestAnArgumentThatAClientAddsIsDropped(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	from := func(client string) string {
		return ask(t, s, "tools/call", fmt.Sprintf(`{"name":"write","arguments":{"wait_for_previous":true,"name":"kept"},"_meta":{%s,%q:{"name":%q,"version":"1"}}}`,
			modernMeta, "io.modelcontextprotocol/clientInfo", client))
	}
	wantAll(t, from("other"), "is not allowed")
	for range 2 {
		wantAll(t, from("gemini-cli-mcp-client"), `"text":"kept"`)
	}
}

func TestViewsAreOnlyForClientsThatShowThem(t *testing.T) {
	server := withModule(probeServer(), func(m *runtime.Module) { m.Table.Resources["view"] = m.Table.Resources["all"] })
	server.Catalog = changed(func(plain *toolset) {
		plain.Tools[0].View, plain.Tools[0].Meta = "ui://plain/view", `{"ui":{"visibility":["model"]}}`
		plain.Resources = append(plain.Resources, catalog.Resource{Name: "view", URI: "ui://plain/view", MIMEType: "text/html;profile=mcp-app", Meta: `{"ui":{"prefersBorder":true}}`})
	})
	for capabilities, shows := range map[string]bool{`{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}`: true, "{}": false} {
		script := []string{
			request(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":`+capabilities+`,"clientInfo":{"name":"test","version":"1"}}`),
			request(1, "tools/list", "{}"), request(2, "resources/list", "{}"), request(3, "resources/templates/list", "{}"),
		}
		stdout, _, _ := execute(server, nil, strings.Join(script, "\n"), "serve")
		wantEqual(t, []any{strings.Contains(stdout, `"extensions":{"io.modelcontextprotocol/ui":{}}`), strings.Count(stdout, "ui://") == 1,
			strings.Contains(stdout, `"ui":{"resourceUri":"ui://plain/view","visibility":["model"]}`)}, []any{shows, shows, shows})
	}
	wantAll(t, ask(t, runtimetest.Start(t, server), "resources/read", `{"uri":"ui://plain/view"}`), `"mimeType":"text/html;profile=mcp-app"`, `"_meta":{"ui":{"prefersBorder":true}}`)
}

func TestLongListsArePaged(t *testing.T) {
	server := withModule(probeServer(), func(m *runtime.Module) {
		note := m.Table.Resources["note"]
		note.List = func(context.Context) (links []runtime.Link, err error) {
			for i := range 30 {
				links = append(links, runtime.Link{URI: fmt.Sprint("notes://n", i)})
			}
			return links, nil
		}
		m.Table.Resources["note"] = note
	})
	s := runtimetest.Start(t, server, "--max-result", "1000")
	for method, want := range map[string]int{"tools/list": 5, "resources/list": 31} {
		names, pages := map[string]bool{}, 0
		for cursor := ""; cursor != "" || pages == 0; pages++ {
			var page struct {
				Tools, Resources []struct{ Name string }
				NextCursor       string
			}
			text := ask(t, s, method, fmt.Sprintf(`{"cursor":%q}`, cursor))
			if err := json.Unmarshal([]byte(text), &page); err != nil || len(text) > 950 {
				t.Fatalf("got %s", text)
			}
			for _, entry := range append(page.Tools, page.Resources...) {
				names[entry.Name] = true
			}
			cursor = page.NextCursor
		}
		wantEqual(t, []any{len(names), pages > 1}, []any{want, true})
		wantAll(t, ask(t, s, method, `{"cursor":"x"}`), "-32602 invalid cursor")
	}
}

func TestPromptsOnTheCommandLineAndThroughACaller(t *testing.T) {
	for args, want := range map[string]string{
		"prompt": "0review  \nask", `prompt review {"name":"this"}`: "0this\n", `prompt review {"name":"this"} --json`: `0{"messages":[{"content":{"type":"text","text":"this"},"role":"user"}]}`,
		"prompt revew": `2probe-box: unknown prompt "revew"; did you mean`, `prompt review {"x":1}`: "1probe-box: Invalid arguments for review",
	} {
		stdout, stderr, code := execute(probeServer(), nil, "", strings.Fields(args)...)
		wantAll(t, fmt.Sprint(code, stdout, stderr), want)
	}
	messages, err := runtimetest.Start(t, probeServer()).GetPrompt(t.Context(), "review", map[string]string{"name": "this"})
	wantEqual(t, []any{messages, err}, []any{[]runtime.Message{{Role: "user", Content: runtime.Text("this")}}, nil})
}

func TestMiddlewareThatHoldsStreamsBackIsNamed(t *testing.T) {
	type statusRecorder struct{ http.ResponseWriter }
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		app, err := runtime.Open(t.Context(), probeServer(), &runtime.Options{DataDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))})
		wantEqual(t, err, nil)
		for range 2 {
			ctx, hangUp := context.WithTimeout(t.Context(), time.Second)
			app.ServeHTTP(statusRecorder{httptest.NewRecorder()}, httptest.NewRequestWithContext(ctx, "GET", "/events", nil))
			hangUp()
		}
		wantEqual(t, app.Shutdown(t.Context()), nil)
		wantAll(t, log.String(), "an Unwrap method", "type=runtime_test.statusRecorder")
		wantEqual(t, strings.Count(log.String(), "\n"), 1)
	})
}
