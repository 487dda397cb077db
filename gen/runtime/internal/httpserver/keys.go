package httpserver

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A browser cannot send a header with a page or an event stream, and some pages
// take only a base URL. They use a link, /t/KEY/, in place of the root. Its key
// does not reveal the token, opens only the modules' routes, and expires. It is
// signed with the token, so every replica knows it, and a new token revokes it.
const (
	linkPrefix   = "/t/"
	linkLifetime = 7 * 24 * time.Hour
)

// access is what a request's credentials open.
type access int

const (
	nothing access = iota
	moduleRoutes
	everything
	// redirected means that the request has been answered.
	redirected
)

type keys struct{ token string }

// check returns the request without its link's prefix, and what it may reach.
func (k keys) check(w http.ResponseWriter, r *http.Request) (*http.Request, access) {
	if k.token == "" {
		return r, everything
	}
	held := nothing
	if rest, isLink := strings.CutPrefix(r.URL.Path, linkPrefix); isLink {
		key, path, hasPath := strings.Cut(rest, "/")
		if !k.isValid(key, time.Now()) {
			return r, nothing
		}
		// Keep the key out of what other sites are told.
		w.Header().Set("Referrer-Policy", "same-origin")
		if !hasPath {
			http.Redirect(w, r, linkPrefix+key+"/", http.StatusTemporaryRedirect)
			return r, redirected
		}
		// A base URL that ends in a slash gives two.
		r, held = r.Clone(r.Context()), moduleRoutes
		r.URL.Path = "/" + strings.TrimLeft(path, "/")
		if r.URL.RawPath != "" {
			r.URL.RawPath = "/" + strings.TrimLeft(strings.TrimPrefix(r.URL.RawPath, linkPrefix+key), "/")
		}
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && k.isToken(token) {
		held = everything
	}
	return r, held
}

// isToken compares digests, so that its time says nothing of the token or its length.
func (k keys) isToken(text string) bool {
	given, want := sha256.Sum256([]byte(strings.TrimSpace(text))), sha256.Sum256([]byte(k.token))
	return hmac.Equal(given[:], want[:])
}

func (k keys) key(expires int64) string {
	stamp := strconv.FormatInt(expires, 36)
	mac := hmac.New(sha256.New, []byte(k.token))
	mac.Write([]byte("link until " + stamp))
	return stamp + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

func (k keys) isValid(key string, now time.Time) bool {
	stamp, _, _ := strings.Cut(key, ".")
	expires, err := strconv.ParseInt(stamp, 36, 64)
	return err == nil && now.Unix() < expires && hmac.Equal([]byte(key), []byte(k.key(expires)))
}

// serveLink trades the token for a link: as JSON for a bearer, and by a redirect for the sign-in form.
func (k keys) serveLink(w http.ResponseWriter, r *http.Request, held access) {
	r.Body = http.MaxBytesReader(w, r.Body, 16<<10)
	if held != everything && !k.isToken(r.PostFormValue("token")) {
		k.demand(w, r)
		return
	}
	if !allow(w, r, http.MethodPost) {
		return
	}
	expires := time.Now().Add(linkLifetime)
	path := linkPrefix + k.key(expires.Unix())
	w.Header().Set("Cache-Control", "no-store")
	if held != everything {
		http.Redirect(w, r, path+"/", http.StatusSeeOther)
		return
	}
	scheme := "http"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	writeJSON(w, http.StatusOK, fmt.Appendf(nil, `{"url":%q,"expires":%q}`, scheme+"://"+r.Host+path, expires.UTC().Format(time.RFC3339)))
}

func (k keys) demand(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		refuse(w, http.StatusUnauthorized, `send the server's token as "Authorization: Bearer TOKEN"; a page that cannot needs an unexpired link, from POST /link`)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = io.WriteString(w, signInPage)
}

const signInPage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>Token needed</title>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 32em; margin: 20vh auto; padding: 0 1em">
<form method="post" action="/link">
<p><label for="token">This server needs its token.</label></p>
<p><input id="token" name="token" type="password" required autofocus> <button>Open</button></p>
</form>
<p>The address that opens works for seven days, for anyone who has it. It is also the one to give a web editor as its server.</p>
`
