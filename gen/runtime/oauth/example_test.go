package oauth_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/example"
	"github.com/tenon/tenon/gen/runtime/oauth"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// byGroup lets the issuer's "support" group write, and everyone else read.
func byGroup(issuer, publicURL string) (*runtime.Options, error) {
	verify, err := oauth.Authenticator(issuer, publicURL, nil)
	authenticate := func(r *http.Request) (*runtime.Principal, error) {
		verified, err := verify(r)
		if verified == nil {
			return nil, err
		}
		caller := *verified
		caller.Scopes = []string{"tickets:read"}
		if groups, _ := caller.Claims["groups"].([]any); slices.Contains(groups, "support") {
			caller.Scopes = []string{"tickets:write"}
		}
		return &caller, nil
	}
	return &runtime.Options{Issuer: issuer, PublicURL: publicURL, Authenticate: authenticate}, err
}

func ExampleAuthenticator() {
	opts, err := byGroup("https://login.example.com", "https://example.com/mcp")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	app, err := runtime.Open(ctx, example.Server(), opts)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	w := httptest.NewRecorder()
	app.ServeHTTP(w, httptest.NewRequest("POST", "/mcp", nil))
	fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
	// Output: 401 Bearer scope="tickets:read", resource_metadata="https://example.com/.well-known/oauth-protected-resource/mcp"
}

func TestClaimsBecomeScopes(t *testing.T) {
	issuer := runtimetest.StartIssuer(t)
	opts, err := byGroup(issuer.URL, "https://example.com/mcp")
	if err != nil {
		t.Fatal(err)
	}
	for group, writes := range map[string]bool{"support": true, "sales": false} {
		token := issuer.Token(map[string]any{"sub": "ann", "aud": "https://example.com/mcp", "groups": []string{group}})
		r := httptest.NewRequest("POST", "/mcp", nil)
		r.Header.Set("Authorization", "Bearer "+token)
		if caller, err := opts.Authenticate(r); err != nil || caller.Subject != "ann" || caller.Allows("tickets:write") != writes {
			t.Errorf("%s: got %+v, %v", group, caller, err)
		}
	}
}
