package httpserver

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// metadataPath is where RFC 9728 has a server say how to get its tokens.
const metadataPath = "/.well-known/oauth-protected-resource"

// ParsePublicURL returns the address at which clients reach the server's root, given that or its /mcp.
func ParsePublicURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(text, `?#"`) {
		return nil, fmt.Errorf("%q is not the server's address; give one such as https://example.com/mcp, with no query", text)
	}
	parsed.Path, parsed.RawPath = strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/mcp"), ""
	return parsed, nil
}

// Bearer returns a request's bearer token, or "".
func Bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// withToken returns an Authenticate function that lets the bearer of one token do everything, and leaves other requests to others, which may be nil.
func withToken(token string, others func(*http.Request) (*engine.Principal, error)) func(*http.Request) (*engine.Principal, error) {
	want, owner := sha256.Sum256([]byte(token)), &engine.Principal{Scopes: []string{engine.AllScopes}}
	return func(r *http.Request) (*engine.Principal, error) {
		// Digests are compared, so that the time says nothing of the token or its length.
		if given := sha256.Sum256([]byte(Bearer(r))); hmac.Equal(given[:], want[:]) {
			return owner, nil
		}
		if others == nil {
			return nil, nil
		}
		return others(r)
	}
}

// access says who is calling, and tells those who may not how to sign in.
type access struct {
	// authenticate is nil if nobody signs in here.
	authenticate func(*http.Request) (*engine.Principal, error)
	links        links
	public       *url.URL

	// The rest is set if tokens come from an OAuth issuer.
	metadata    http.Handler
	metadataURL string
	// firstScopes are what a new client is told to ask for: it steps up when it needs more.
	firstScopes []string
}

func newAccess(e *engine.Engine, opts Options) access {
	a := access{authenticate: opts.Authenticate, links: links{cmp.Or(opts.SigningKey, rand.Text())}, public: opts.PublicURL}
	if opts.Issuer == "" {
		return a
	}
	scopes := e.Scopes()
	a.metadataURL = a.public.String() + metadataPath + "/mcp"
	a.metadata = auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: a.public.String() + "/mcp", ResourceName: cmp.Or(e.Catalog.Title, e.Catalog.Name),
		AuthorizationServers: []string{opts.Issuer}, ScopesSupported: scopes, BearerMethodsSupported: []string{"header"},
	})
	for _, module := range e.Modules {
		if slices.Contains(scopes, module.Scope(true)) {
			a.firstScopes = append(a.firstScopes, module.Scope(true))
		}
	}
	return a
}

// isMetadata reports whether a path is one at which clients look for the metadata.
func (a *access) isMetadata(path string) bool {
	rest, ok := strings.CutPrefix(path, metadataPath)
	return ok && a.metadata != nil && (rest == "" || rest == "/mcp" || rest == a.public.Path+"/mcp")
}

// admit returns the request's context with its caller. If it returns false, the request has been answered.
func (h *Handler) admit(w http.ResponseWriter, r *http.Request, v visit) (context.Context, bool) {
	ctx, a := r.Context(), &h.access
	var caller *engine.Principal
	var err error
	byLink := v.link != "" && r.Header.Get("Authorization") == ""
	switch {
	case a.authenticate == nil:
		caller = engine.PrincipalOf(ctx) // the program's own middleware may have said who it is
	case !byLink:
		caller, err = h.authenticate(r)
	case v.route == "":
		caller = a.links.open(v.link, time.Now())
	}
	var needed []string
	if v.module != nil {
		needed = []string{v.module.Scope(onlyReads(r))}
	}
	switch {
	case caller != nil && caller.Allows(needed...):
		if a.authenticate != nil {
			ctx = engine.WithPrincipal(ctx, caller)
		}
		return ctx, true
	case h.signIn(w, r, v):
	case caller == nil:
		a.demand(w, r, v, err)
	case byLink && wantsPage(r):
		a.challenge(w, "insufficient_scope", needed)
		writeSignInPage(w, http.StatusForbidden, "This address does not open that page. Sign in again.")
	case byLink:
		a.challenge(w, "insufficient_scope", needed)
		refuse(w, http.StatusForbidden, "this link lacks the scope %q; ask for another with POST /link?access=%s&toolset=%s",
			needed[0], strings.TrimPrefix(needed[0], v.module.Name+":"), v.module.Name)
	default:
		a.challenge(w, "insufficient_scope", needed)
		refuse(w, http.StatusForbidden, "%v", caller.Check(fmt.Sprintf("%s %.200s", r.Method, r.URL.Path), needed))
	}
	return nil, false
}

// authenticate returns the caller, or nil and perhaps why not. An internal error has been logged.
func (h *Handler) authenticate(r *http.Request) (caller *engine.Principal, err error) {
	e := h.protocol.Engine
	defer e.Recover("sign-in", &err)
	caller, err = h.access.authenticate(r)
	switch {
	case errors.Is(err, engine.InternalError):
		return nil, e.Conceal(r.Context(), "sign-in", err)
	case err != nil:
		e.Logger.DebugContext(r.Context(), "sign-in refused", "remote", r.RemoteAddr, "error", err)
		return nil, e.Redactor.Error(err)
	case caller != nil && !caller.Expires.IsZero() && !time.Now().Before(caller.Expires):
		return nil, errors.New("the credentials have expired")
	}
	return caller, nil
}

// demand answers a request that nobody is signed in to.
func (a *access) demand(w http.ResponseWriter, r *http.Request, v visit, why error) {
	if errors.Is(why, engine.InternalError) {
		// A 401 would make the client throw a good token away.
		w.Header().Set("Retry-After", "5")
		refuse(w, http.StatusServiceUnavailable, "%v", why)
		return
	}
	problem := ""
	if Bearer(r) != "" {
		problem = "invalid_token"
	}
	a.challenge(w, problem, a.firstScopes)
	switch {
	case wantsPage(r) && v.link != "":
		writeSignInPage(w, http.StatusUnauthorized, "Sign in again.")
	case wantsPage(r):
		writeSignInPage(w, http.StatusUnauthorized, "")
	case why != nil:
		refuse(w, http.StatusUnauthorized, "%.500v", why)
	default:
		refuse(w, http.StatusUnauthorized, `send a token for this server as "Authorization: Bearer TOKEN"; a page that cannot needs an unexpired link, from POST /link`)
	}
}

func wantsPage(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

// challenge sets the header of RFC 6750, from which a client learns where to sign in and what to ask for.
func (a *access) challenge(w http.ResponseWriter, problem string, scopes []string) {
	var parameters []string
	for _, parameter := range [][2]string{{"error", problem}, {"scope", strings.Join(scopes, " ")}, {"resource_metadata", a.metadataURL}} {
		if parameter[1] != "" {
			parameters = append(parameters, fmt.Sprintf("%s=%q", parameter[0], parameter[1]))
		}
	}
	w.Header().Set("WWW-Authenticate", strings.TrimSpace("Bearer "+strings.Join(parameters, ", ")))
}
