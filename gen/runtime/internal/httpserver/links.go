package httpserver

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// A browser cannot send a header with a page or an event stream, and some pages
// take only a base URL. They use a link, /t/KEY/, in place of the root. Its key
// reveals no token, opens only the modules' routes, and grants no more than its
// maker had, for no longer. It is signed, so every replica that has the secret knows it.
const (
	linkPrefix   = "/t/"
	linkLifetime = 7 * 24 * time.Hour
)

type links struct{ secret string }

// grant is what a link's key holds.
type grant struct {
	Expires int64    `json:"exp"`
	Subject string   `json:"sub,omitempty"`
	Scopes  []string `json:"scp"`
}

func (l links) key(g grant) string {
	encoded, _ := json.Marshal(g) // only strings and a number
	return l.sign(base64.RawURLEncoding.EncodeToString(encoded))
}

func (l links) sign(body string) string {
	mac := hmac.New(sha256.New, []byte(l.secret))
	mac.Write([]byte("link " + body))
	return body + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// open returns whom a key stands for, or nil if it is forged or has expired.
func (l links) open(key string, now time.Time) *engine.Principal {
	body, _, _ := strings.Cut(key, ".")
	if !hmac.Equal([]byte(key), []byte(l.sign(body))) {
		return nil
	}
	var g grant
	if encoded, err := base64.RawURLEncoding.DecodeString(body); err != nil || json.Unmarshal(encoded, &g) != nil || now.Unix() >= g.Expires {
		return nil
	}
	return &engine.Principal{Subject: g.Subject, Scopes: g.Scopes, Expires: time.Unix(g.Expires, 0)}
}

// grantOf returns what maker can pass on of the modules' routes, and all the scopes that were wanted.
func grantOf(maker *engine.Principal, opened modules, writes bool) (g grant, wanted []string) {
	g = grant{Subject: maker.Subject, Expires: time.Now().Add(linkLifetime).Unix()}
	if !maker.Expires.IsZero() {
		g.Expires = min(g.Expires, maker.Expires.Unix())
	}
	for _, m := range opened {
		scope := m.Scope(!writes)
		if wanted = append(wanted, scope); maker.Allows(scope) {
			g.Scopes = append(g.Scopes, scope)
		}
	}
	return g, wanted
}

// serveLink trades a caller's credentials for a link.
func (h *Handler) serveLink(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodPost) {
		return
	}
	query := r.URL.Query()
	wish, only := query.Get("access"), query.Get("toolset")
	var opened modules
	var names []string
	for _, m := range h.modules {
		if names = append(names, m.Name); only == "" || m.Name == only {
			opened = append(opened, m)
		}
	}
	if wish != "" && wish != "read" && wish != "write" || only != "" && opened == nil {
		refuse(w, http.StatusBadRequest, "/link takes access=read or access=write, and toolset=NAME for one of those that have routes: %s", strings.Join(names, ", "))
		return
	}
	maker := engine.PrincipalOf(r.Context())
	g, wanted := grantOf(maker, opened, wish == "write")
	if g.Scopes == nil && wanted != nil {
		h.access.challenge(w, "insufficient_scope", wanted)
		refuse(w, http.StatusForbidden, "%v", maker.Check("that link", wanted))
		return
	}
	root := h.access.root(r)
	reply, _ := json.Marshal(struct { // only strings and a time
		URL     string    `json:"url"`
		Expires time.Time `json:"expires"`
		Scopes  []string  `json:"scopes,omitempty"`
	}{root.String() + linkPrefix + h.access.links.key(g), time.Unix(g.Expires, 0).UTC(), g.Scopes})
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, reply)
}

// root returns the server's address: the public one, or else the one that the request came to.
func (a *access) root(r *http.Request) *url.URL {
	if a.public != nil {
		return a.public
	}
	root := &url.URL{Scheme: "http", Host: r.Host}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		root.Scheme = "https"
	}
	// What http.StripPrefix took off, and any link, is still in the request line.
	if sent, err := url.ParseRequestURI(r.RequestURI); err == nil {
		if prefix, ok := strings.CutSuffix(sent.Path, r.URL.Path); ok {
			prefix, _, _ = strings.Cut(prefix+"/", linkPrefix)
			root.Path = strings.TrimRight("/"+strings.Trim(prefix, `/\`), "/")
		}
	}
	return root
}

// signIn answers the sign-in form, which a browser posts to the page that it was
// opening, with a link to that page. It reports whether the request was one.
func (h *Handler) signIn(w http.ResponseWriter, r *http.Request, v visit) bool {
	if h.access.authenticate == nil || r.Method != http.MethodPost || v.route != "" && v.route != "/link" {
		return false
	}
	r.Body = http.MaxBytesReader(w, r.Body, 32<<10)
	if r.ParseForm() != nil || !r.PostForm.Has("token") {
		return false
	}
	bearer := r.Clone(r.Context())
	bearer.Header.Set("Authorization", "Bearer "+r.PostForm.Get("token"))
	maker, _ := h.authenticate(bearer)
	if maker == nil {
		h.access.challenge(w, "invalid_token", nil)
		writeSignInPage(w, http.StatusUnauthorized, "That token is wrong.")
		return true
	}
	opened, page := h.modules, r.URL.RequestURI()
	if v.route == "/link" {
		page = "/"
	} else if m := h.modules.find(withMethod(r, http.MethodGet)); m != nil {
		opened = modules{m}
	}
	g, wanted := grantOf(maker, opened, r.PostForm.Get("access") == "write")
	if g.Scopes == nil && wanted != nil {
		h.access.challenge(w, "insufficient_scope", wanted)
		writeSignInPage(w, http.StatusForbidden, "That token does not allow this.")
		return true
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", h.access.root(r).EscapedPath()+linkPrefix+h.access.links.key(g)+page)
	w.WriteHeader(http.StatusSeeOther)
	return true
}

// writeSignInPage shows the form. The notice is the server's own text.
func writeSignInPage(w http.ResponseWriter, status int, notice string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(status)
	fmt.Fprintf(w, signInPage, notice)
}

const signInPage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>Token needed</title>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 32em; margin: 20vh auto; padding: 0 1em">
<p role="alert"><b>%s</b></p>
<form method="post">
<p><label for="token">This server needs a token.</label></p>
<p><input id="token" name="token" type="password" required autofocus> <button>Open</button></p>
<p><label><input name="access" value="write" type="checkbox"> Allow changes, for a web editor</label></p>
</form>
<p>The address that opens works for anyone who has it, for up to seven days. Unless the box is ticked, it only reads.</p>
`
