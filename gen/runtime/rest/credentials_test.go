package rest

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
)

func TestNoSpellingOfASecretComesBack(t *testing.T) {
	const secret = `sk/live+9 Zq&<"é=0123456789`
	t.Setenv("T_KEY", secret+"\n")
	quoted, _ := json.Marshal(secret)
	twice, _ := json.Marshal(strings.ReplaceAll(string(quoted), "/", `\/`))
	echoes := []string{
		secret, url.QueryEscape(secret), url.PathEscape(secret), escape(escape(secret)),
		string(quoted), string(twice), html.EscapeString(secret), hex.EncodeToString([]byte(secret)), `\u0073` + secret[1:],
		url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(secret))), base64.URLEncoding.EncodeToString([]byte(secret)),
	}
	for _, prefix := range []string{"a", "ab", "Bearer "} {
		echoes = append(echoes, base64.StdEncoding.EncodeToString([]byte(prefix+secret+"!")))
	}
	for _, echo := range echoes {
		for _, status := range []int{200, 302, 401} {
			c := newClient(func(*http.Request) *http.Response {
				return answer(status, "see "+echo, "Link", echo, "Location", "http://other.invalid/"+url.PathEscape(secret))
			}, Credential{Name: "key", Variable: "T_KEY", In: "query", Key: "key"})
			// The operation does not even send it.
			if got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/"}); strings.Count(got, "[T_KEY]") < 3 || strings.Contains(got, "0123456789") {
				t.Errorf("%s came back as %s", echo, got)
			}
		}
	}
}

func TestBothHalvesOfBasicAuthenticationAreHidden(t *testing.T) {
	for secret, hidden := range map[string]string{"ada:hunter2hunter2": "hunter2hunter2", "sk_test_123456789": "sk_test_123456789", "key-0123456789abcdef:x": "key-0123456789abcdef"} {
		t.Setenv("T_KEY", secret)
		c := newClient(func(r *http.Request) *http.Response {
			return answer(400, r.Header.Get("Authorization")+" "+hidden+" next")
		}, Credential{Name: "key", Variable: "T_KEY", In: "basic"})
		if got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/", Credentials: []string{"key"}}); !strings.HasSuffix(got, "Basic [T_KEY] [T_KEY] next") {
			t.Errorf("got %s", got)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("secret-1", `a %73ecret\u002d1 &amp %2 \u12`)
	f.Fuzz(func(t *testing.T, secret, text string) {
		var r redactor
		if r.add("", secret); len(secret) >= shortSecret && !strings.ContainsAny(secret, "[]") && strings.Contains(r.redact(text+secret+text), secret) {
			t.Error("the secret is still there")
		}
	})
}

func TestAccessTokensAreKeptAndRenewed(t *testing.T) {
	t.Setenv("T_AUTH_CLIENT_ID", "me")
	t.Setenv("T_AUTH_CLIENT_SECRET", "client-secret")
	synctest.Test(t, func(t *testing.T) {
		granted, revoked := 0, ""
		c := newClient(func(r *http.Request) *http.Response {
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			switch _, secret, _ := r.BasicAuth(); {
			case r.URL.Path == "/token" && secret == "client-secret" && r.FormValue("scope") == "read write":
				granted++
				return answer(200, fmt.Sprintf(`{"access_token":"access-token-%d","expires_in":60}`, granted), "Content-Type", "application/json")
			case token == revoked || r.URL.Path == "/token":
				return answer(401, "")
			}
			return answer(200, token+" client-secret")
		}, Credential{Name: "auth", Variable: "T_AUTH", In: "bearer", TokenURL: "/token", Scopes: []string{"read", "write"}})
		expect := func(method, want string, grants int) {
			t.Helper()
			if got := outcome(t.Context(), c, Operation{Method: method, Path: "/", Credentials: []string{"auth"}}); !strings.Contains(got, want) || granted != grants {
				t.Errorf("got %s after %d grants, want %s after %d", got, granted, want, grants)
			}
		}
		expect("GET", `"[T_AUTH] [T_AUTH_CLIENT_SECRET]"`, 1)
		expect("GET", "200", 1)
		time.Sleep(time.Minute)
		expect("GET", "200", 2)
		revoked = "access-token-2"
		expect("GET", "200", 3)
		revoked = "access-token-3"
		expect("POST", "401", 3)
		expect("POST", "200", 4)
	})
}

func TestAHookGivesEachCallersCredential(t *testing.T) {
	t.Setenv("T_KEY", "from-the-environment")
	var secret string
	var failure error
	c := newClient(func(r *http.Request) *http.Response {
		return answer(200, fmt.Sprint(len(r.Header.Get("X-Key")), r.Header["X-Key"]))
	},
		Credential{Name: "key", Variable: "T_KEY", In: "header", Key: "X-Key"})
	WithCredentials(func(_ context.Context, caller *runtime.Principal, name string) (string, error) {
		if caller == nil || name != "key" {
			t.Errorf("asked for %s of %v", name, caller)
		}
		return secret, failure
	})(c)
	for _, step := range []struct {
		secret string
		err    error
		want   string
	}{{"from-the-hook", nil, `"13 [[T_KEY]]"`}, {"", nil, `"0 []"`}, {"", errors.New("connect your account"), "was not sent, for want of the credential key: connect your account"}} {
		secret, failure = step.secret, step.err
		if got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/", Credentials: []string{"key"}}); !strings.Contains(got, step.want) {
			t.Errorf("got %s, want %s", got, step.want)
		}
	}
}

func TestAClientSecretFollowsTheBaseURL(t *testing.T) {
	for _, c := range []struct{ declared, base, set, want string }{
		{"http://auth.invalid/token", "", "", "http://auth.invalid/token"},
		{"http://auth.invalid/token", "http://api.invalid/v2", "", "http://auth.invalid/token"},
		{"http://auth.invalid/token", "http://mock.invalid", "", "set T_AUTH_TOKEN_URL too"},
		{"http://auth.invalid/token", "http://mock.invalid", "http://auth.invalid/token", "http://auth.invalid/token"},
		{"http://api.invalid/token", "https://mock.invalid/v1", "", "https://mock.invalid/token"},
		{"/token", "http://mock.invalid/v1", "", "http://mock.invalid/token"},
	} {
		t.Setenv("T_BASE_URL", c.base)
		t.Setenv("T_AUTH_TOKEN_URL", c.set)
		if got := fmt.Sprint(newClient(nil).tokenAddress(Credential{Variable: "T_AUTH", TokenURL: c.declared})); !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestAKeyInTheQueryOutlastsARedirect(t *testing.T) {
	t.Setenv("T_KEY", "the-secret")
	for location, want := range map[string]string{"/new": "key=the-secret", "/new?a=1": "a=1&key=the-secret", "/new?key=other": "key=other"} {
		var last *http.Request
		c := newClient(func(r *http.Request) *http.Response {
			if last = r; r.URL.Path == "/old" {
				return answer(http.StatusMovedPermanently, "", "Location", location)
			}
			return answer(http.StatusUnauthorized, "")
		}, Credential{Name: "key", Variable: "T_KEY", In: "query", Key: "key"}, Credential{Name: "other", Variable: "T_OTHER", In: "basic"})
		got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/old", Credentials: []string{"key", "other"}})
		if last.URL.RawQuery != want || last.Referer() != "" || !strings.Contains(got, "carried the credential from T_KEY, and none from T_OTHER") {
			t.Errorf("%s: sent %s from %q, and got %s", location, last.URL, last.Referer(), got)
		}
	}
}
