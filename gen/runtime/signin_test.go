package runtime_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

const publicURL = "https://mcp.example/mcp"

type signedIn struct {
	*runtimetest.HTTPServer
	issuer *runtimetest.Issuer
}

func startSignedIn(t *testing.T, server runtime.Server, flags ...string) signedIn {
	issuer := runtimetest.StartIssuer(t)
	return signedIn{runtimetest.StartHTTP(t, server, append(flags, "--oauth-issuer", issuer.URL, "--public-url", publicURL)...), issuer}
}

func (s signedIn) bearer(subject, scope string) string {
	return "Authorization: Bearer " + s.issuer.Token(map[string]any{"sub": subject, "scope": scope, "aud": publicURL})
}

func TestTokensAreChecked(t *testing.T) {
	s := startSignedIn(t, probeServer(), "--oauth-audience", "api://probe", "--token", "operator")
	who := func(token string) string {
		return fetch(t, "POST", s.URL+"/rpc", call(1, readOnly, `{"who":true}`), "Authorization: Bearer "+token)
	}
	claims := func(name string, value any) map[string]any {
		return map[string]any{"sub": "ann", "scope": "plain:read", "aud": publicURL, name: value}
	}
	good := s.issuer.Token(claims("", nil))
	encode := base64.RawURLEncoding.EncodeToString
	parts := strings.Split(good, ".")
	for name, test := range map[string]struct{ token, want string }{
		"good":            {good, `"text":"ann `},
		"shared":          {"operator", `"text":" `},
		"audiences":       {s.issuer.Token(claims("aud", []string{"other", "api://probe"})), `"text":"ann `},
		"scp":             {s.issuer.Token(map[string]any{"client_id": "job", "aud": publicURL, "scp": []string{"x", "plain:write"}}), `"text":"job `},
		"star":            {s.issuer.Token(claims("scope", "*")), "status 403"},
		"expired":         {s.issuer.Token(claims("exp", time.Now().Unix()-1)), "has expired"},
		"endless":         {s.issuer.Token(claims("exp", nil)), "no expiry"},
		"early":           {s.issuer.Token(claims("nbf", time.Now().Unix()+600)), "not valid yet"},
		"other audience":  {s.issuer.Token(claims("aud", "https://mcp.example")), "not for this server"},
		"no audience":     {s.issuer.Token(claims("aud", []string{})), "not for this server"},
		"other issuer":    {s.issuer.Token(claims("iss", "https://other.example")), "this server's issuer is"},
		"nobody":          {s.issuer.Token(claims("sub", "")), "no subject"},
		"other key":       {runtimetest.StartIssuer(t).Token(claims("iss", s.issuer.URL)), "not signed by any"},
		"changed":         {parts[0] + "." + strings.Split(s.issuer.Token(claims("sub", "bob")), ".")[1] + "." + parts[2], "not signed by any"},
		"unsigned":        {encode([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", "not a JWT"},
		"a shared secret": {encode([]byte(`{"alg":"HS256"}`)) + "." + parts[1] + "." + parts[2], "not a JWT"},
	} {
		got := name + ": " + who(test.token)
		wantAll(t, got, test.want)
		if !strings.Contains(test.want, "text") && name != "star" {
			wantAll(t, got, "status 401", `Bearer error="invalid_token"`)
		}
	}
	s.issuer.Rotate()
	wantAll(t, who(s.issuer.Token(claims("", nil))), "status 200")
	wantAll(t, who(good), "status 401")
	wantNone(t, s.Stderr(), parts[2])
}

func TestAClientIsToldWhereToSignIn(t *testing.T) {
	s := startSignedIn(t, probeServer())
	wantEqual(t, header(postMCP(t, s.URL, hello("2025-11-25")), "Www-Authenticate"),
		`Bearer scope="plain:read", resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"`)
	wantAll(t, fetch(t, "GET", s.URL+"/.well-known/oauth-protected-resource/mcp", "", "Origin: https://any.example", "Host: mcp.example"),
		`"resource":"https://mcp.example/mcp"`, `"authorization_servers":["`+s.issuer.URL+`"]`, `"scopes_supported":["plain:read","plain:write","shaped:write"]`)

	for flags, want := range map[string]string{
		"--oauth-issuer http://login.example --public-url " + publicURL: "must be https",
		"--oauth-issuer https://login.example":                          "needs --public-url",
		"--oauth-issuer https://login.example --public-url mcp.example": "not the server's address",
		"--oauth-issuer https://login.example --no-token":               "contradicts",
	} {
		_, stderr, code := execute(probeServer(), nil, "", append([]string{"serve", "--http", ":0"}, strings.Fields(flags)...)...)
		wantAll(t, fmt.Sprint(code, stderr), "2probe-box", want)
	}
}

func TestAnIssuerThatIsDownIsNotTheTokensFault(t *testing.T) {
	asked := 0
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { asked++; w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	s := runtimetest.StartHTTP(t, probeServer(), "--oauth-issuer", down.URL, "--public-url", publicURL)
	token, began := runtimetest.StartIssuer(t).Token(nil), time.Now()
	for range 50 {
		wantAll(t, fetch(t, "GET", s.URL+"/page/a", "", "Authorization: Bearer "+token), "status 503", "internal error in sign-in")
	}
	wantAll(t, s.Stderr(), "502 Bad Gateway")
	if fetches := asked / 2; fetches > 11+int(time.Since(began).Seconds()) {
		t.Errorf("the issuer was asked %d times", fetches)
	}
}

func TestTooLittleScopeIsAChallengeOnEveryRoute(t *testing.T) {
	p, probe := newProbe()
	probe.Catalog = changed(func(plain *toolset) { plain.Tools[2].Scopes = []string{"jobs:run", "plain:read"} })
	s := startSignedIn(t, probe)
	reader, stranger := s.bearer("ann", "plain:read"), s.bearer("bob", "shaped:write")
	challenge := func(scope string) []string {
		return []string{"status 403", `Bearer error="insufficient_scope", scope="` + scope + `", resource_metadata="https://mcp.example/.well-known/`}
	}
	for _, path := range []string{"/mcp", "/rpc"} {
		post := func(body, bearer string) string {
			return fetch(t, "POST", s.URL+path, body, bearer, "Content-Type: application/json", "Accept: */*")
		}
		wantAll(t, post(call(1, "write", `{"name":"never"}`), reader), challenge("plain:write")...)
		wantAll(t, post(call(1, "crunch", `{"name":"never"}`), s.bearer("ann", "plain:write")), challenge("jobs:run plain:read")...)
		wantAll(t, post("["+call(1, readOnly, `{"name":"never"}`)+","+call(2, "write", "{}")+"]", reader), challenge("plain:read plain:write")...)
		for method, params := range map[string]string{
			"resources/read": `{"uri":"notes://a"}`, "prompts/get": `{"name":"review"}`,
			"completion/complete": `{"ref":{"type":"ref/prompt","name":"review"},"argument":{"name":"name","value":""}}`,
		} {
			wantAll(t, post(request(1, method, params), stranger), challenge("plain:read")...)
		}
		wantAll(t, post(call(1, "shaped", `{"read":"notes://a"}`), stranger), `"isError":true`, `needs the scope \"plain:read\"`)
		wantAll(t, post(call(1, readOnly, "{}"), s.bearer("ann", "plain:write")), "structuredContent")
		wantAll(t, post(request(1, "tools/list", "{}"), stranger), `"name":"write"`)
	}
	wantAll(t, postMCP(t, s.URL, request(1, "subscriptions/listen", `{"_meta":{`+modernMeta+`},"notifications":{"resourceSubscriptions":["notes://a"]}}`),
		stranger, "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen"), challenge("plain:read")...)
	wantAll(t, fetch(t, "GET", s.URL+"/page/a", "", stranger), challenge("plain:read")...)
	wantAll(t, fetch(t, "DELETE", s.URL+"/thing", "", reader), challenge("plain:write")...)
	wantEqual(t, len(p.seen()), 0)
	wantAll(t, fetch(t, "GET", s.URL+"/metrics", "", reader), `mcp_tool_calls_total{tool="write",outcome="refused"} 4`)
}

func TestASessionBelongsToItsCaller(t *testing.T) {
	s := startSignedIn(t, probeServer())
	ann, bob := s.bearer("ann", "plain:write"), s.bearer("bob", "plain:write")
	session := "Mcp-Session-Id: " + header(postMCP(t, s.URL, hello("2025-11-25"), ann), "Mcp-Session-Id")
	wantAll(t, postMCP(t, s.URL, call(1, "write", "{}"), session, bob), "status 404")
	wantAll(t, fetch(t, "GET", s.URL+"/mcp", "", session, bob, "Accept: text/event-stream"), "status 404")
	wantAll(t, fetch(t, "DELETE", s.URL+"/mcp", "", session, bob), "status 404")
	wantAll(t, postMCP(t, s.URL, request(2, "resources/subscribe", `{"uri":"notes://a"}`), session, ann), `"result":{}`)
	wantAll(t, postMCP(t, s.URL, call(1, "write", "{}"), session, s.bearer("ann", "plain:read shaped:write openid")), "status 403", `scope="plain:write shaped:write"`)
}

func link(t *testing.T, url, query, bearer string) (path string, expires time.Time) {
	t.Helper()
	var made struct {
		URL     string
		Expires time.Time
	}
	response := fetch(t, "POST", url+"/link"+query, "", bearer)
	if err := json.Unmarshal([]byte(response[strings.Index(response, "{"):]), &made); err != nil || made.URL == "" {
		t.Fatal(response)
	}
	return made.URL[strings.Index(made.URL, "/t/"):], made.Expires
}

func TestALinkGrantsNoMoreThanItsMakerHadOrAskedFor(t *testing.T) {
	s := startSignedIn(t, probeServer(), "--signing-key", "shared by replicas")
	replica, writer := startSignedIn(t, probeServer(), "--signing-key", "shared by replicas"), s.bearer("ann", "plain:write")
	viewer, expires := link(t, s.URL, "", writer)
	if time.Until(expires) > time.Hour {
		t.Errorf("the link outlives its token, until %v", expires)
	}
	wantAll(t, fetch(t, "GET", replica.URL+viewer+"/page/a", ""), "page a")
	wantAll(t, fetch(t, "DELETE", s.URL+viewer+"/thing", ""), "status 403", "POST /link?access=write", "toolset=plain")
	editor, _ := link(t, s.URL, "?access=write&toolset=plain", writer)
	wantAll(t, fetch(t, "DELETE", s.URL+editor+"/thing", ""), "deleted by ann")
	wantAll(t, fetch(t, "POST", s.URL+editor+"/link?access=write", ""), "status 401")
	wantAll(t, fetch(t, "POST", s.URL+"/link?access=write", "", s.bearer("bob", "plain:read")), "status 403", `scope="plain:write"`)
	wantAll(t, fetch(t, "POST", s.URL+"/link?access=all", "", writer), "status 400")

	brief := "Authorization: Bearer " + s.issuer.Token(map[string]any{"sub": "ann", "scope": "plain:read", "aud": publicURL, "exp": time.Now().Unix() + 2})
	wantAll(t, fetch(t, "GET", s.URL+"/events", "", brief), "ended")
}

func TestTheSignInFormLeadsBackToItsPage(t *testing.T) {
	url, form := runtimetest.StartHTTP(t, probeServer(), "--token", "open").URL, "Content-Type: application/x-www-form-urlencoded"
	wantAll(t, fetch(t, "GET", url+"/t/stale/page/a", "", "Accept: text/html"), "status 401", "Sign in again.")
	wantAll(t, fetch(t, "POST", url+"/page/a", "token=shut", form), "status 401", "That token is wrong.")
	page := header(fetch(t, "POST", url+"/t/stale/page/a?x=1", "token=open", form), "Location")
	root, found := strings.CutSuffix(page, "/page/a?x=1")
	if !found || strings.Contains(page, "stale") {
		t.Fatalf("sent to %q", page)
	}
	wantAll(t, fetch(t, "GET", url+page, ""), "page a")
	wantAll(t, fetch(t, "DELETE", url+root+"/thing", ""), "status 403")
	wantAll(t, fetch(t, "DELETE", url+header(fetch(t, "POST", url+"/", "token=open&access=write", form), "Location")+"thing", ""), "deleted")
}

func TestAModulesOriginsOpenOnlyItsRoutes(t *testing.T) {
	server := probeServer()
	shaped := server.Modules["shaped"]
	server.Modules["shaped"] = func(host *runtime.Host) (runtime.Module, error) {
		module, err := shaped(host)
		module.Routes = func(mux *http.ServeMux) {
			mux.HandleFunc("/other/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "other") })
		}
		return module, err
	}
	url, origin := runtimetest.StartHTTP(t, server).URL, "Origin: http://localhost:5173"
	for path, status := range map[string]string{"/page/a": "200", "/health": "200", "/nowhere": "404", "/other/": "403", "/rpc": "403", "/mcp": "403", "/metrics": "403"} {
		wantAll(t, path+fetch(t, "GET", url+path, "", origin), path+"status "+status)
	}
	wantAll(t, fetch(t, "OPTIONS", url+"/thing", "", origin, "Access-Control-Request-Method: DELETE"), "status 204")
	wantAll(t, fetch(t, "OPTIONS", url+"/rpc", "", origin, "Access-Control-Request-Method: POST"), "status 403")
}

func TestATestCallsAsAPrincipal(t *testing.T) {
	s := runtimetest.Start(t, probeServer())
	ann := s.As(&runtime.Principal{Subject: "ann", Scopes: []string{"plain:read"}})
	result, _ := ann.CallTool(t.Context(), readOnly, json.RawMessage(`{"who":true}`))
	wantAll(t, result.Structured, `"text":"ann `)
	_, denied := ann.CallTool(t.Context(), "write", nil)
	_, unread := s.As(&runtime.Principal{Subject: "bob"}).ReadResource(t.Context(), "notes://a")
	_, allowed := s.CallTool(t.Context(), "write", nil)
	if !errors.Is(denied, runtime.CodeForbidden) || !errors.Is(unread, runtime.CodeForbidden) || allowed != nil {
		t.Errorf("got %v, %v and %v", denied, unread, allowed)
	}
}

func TestMiddlewareThatFindsNobodyGrantsNothing(t *testing.T) {
	app := openApp(t, probeServer(), runtime.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		app.ServeHTTP(w, r.WithContext(runtime.WithPrincipal(r.Context(), nil)))
	}))
	defer server.Close()
	wantAll(t, postMCP(t, server.URL, call(1, "write", "{}")), "status 403")
	wantAll(t, fetch(t, "GET", server.URL+"/page/a", ""), "status 403")
}
