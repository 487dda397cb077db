package issuer

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// provider is an OpenID Connect issuer in memory, with a path and a final slash in its name.
type provider struct {
	mu      sync.Mutex
	key     ed25519.PrivateKey
	keysURL string
	down    bool
	// silent is whether requests get no answer.
	silent atomic.Bool
}

const providerName = "https://login.example/realms/a/"

func (p *provider) change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	if p.silent.Load() {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := httptest.NewRecorder()
	switch {
	case p.down:
		return nil, errors.New("unreachable")
	case r.URL.Path == "/realms/a/.well-known/openid-configuration":
		fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":%q}`, providerName, p.keysURL)
	case r.URL.Path == "/keys":
		key, _ := json.Marshal(jose.JSONWebKey{Key: p.key.Public()})
		fmt.Fprintf(w, `{"keys":[{"kty":"future"},%s]}`, key)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

// start returns a provider, and a function that presents one token of its first key.
func start(t *testing.T, keysURL string) (*provider, func() error) {
	p := &provider{keysURL: keysURL}
	_, p.key, _ = ed25519.GenerateKey(nil)
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: p.key}, nil)
	token, _ := jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: providerName, Subject: "ann", Audience: jwt.Audience{"https://mcp.example/mcp"}, Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).Serialize()
	verifier, err := New("https://login.example/realms/a", "https://mcp.example/", nil, &http.Client{Transport: p})
	if err != nil {
		t.Fatal(err)
	}
	return p, func() error {
		_, err := verifier.Authenticate(&http.Request{Header: http.Header{"Authorization": {"Bearer " + token}}})
		return err
	}
}

func TestKeysOutliveAnOutageButNotTheirWithdrawal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, present := start(t, "https://login.example/keys")
		first := present()
		p.change(func() { p.down = true })
		time.Sleep(2 * keyLifetime)
		if err := errors.Join(first, present(), present()); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		p.change(func() { p.down = false; _, p.key, _ = ed25519.GenerateKey(nil) })
		time.Sleep(time.Minute)
		_ = present() // starts the fetch
		synctest.Wait()
		if present() == nil {
			t.Error("a withdrawn key still serves")
		}
	})
}

func TestARememberedTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, present := start(t, "https://login.example/keys")
		first := present()
		p.change(func() { p.down = true })
		time.Sleep(time.Hour)
		if last := present(); first != nil || last == nil {
			t.Errorf("got %v, then %v", first, last)
		}
	})
}

func TestKeysAreNotFetchedOverPlainHTTP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if _, present := start(t, "http://login.example/keys"); present() == nil {
			t.Error("the token was taken")
		}
	})
}

func TestAKeyWithdrawnInAQuietSpellServesNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, present := start(t, "https://login.example/keys")
		first := present()
		p.change(func() { _, p.key, _ = ed25519.GenerateKey(nil) })
		time.Sleep(keyLifetime)
		if last := present(); first != nil || last == nil {
			t.Errorf("got %v, then %v", first, last)
		}
	})
}

func TestASilentIssuerIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, present := start(t, "https://login.example/keys")
		_ = present()
		p.silent.Store(true)
		time.Sleep(keyLifetime)
		began := time.Now()
		var all sync.WaitGroup
		for range 5 {
			all.Go(func() {
				if err := errors.Join(present(), present()); err != nil || time.Since(began) > fetchTimeout {
					t.Errorf("got %v after %v", err, time.Since(began))
				}
			})
		}
		all.Wait()
		time.Sleep(2 * fetchTimeout) // for the renewal in the background
	})
}
