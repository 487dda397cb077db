package issuer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/time/rate"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

const (
	// keyLifetime is how long it takes to notice that a key was withdrawn, when no new one is in use.
	keyLifetime = 5 * time.Minute
	// Keys of this age are renewed in the background, so that a busy server never waits for them.
	renewAfter = 4 * time.Minute
	// Anyone can send a token with an unknown key, so after a burst of fetches they come this far apart.
	fetchBurst    = 10
	fetchInterval = time.Second
	fetchTimeout  = 10 * time.Second
	maxDocument   = 1 << 20
	maxRemembered = 10_000
)

// keySet is an issuer's keys as they were at one time, and the tokens that they have verified.
type keySet struct {
	// issuer is spelt as its tokens have it.
	issuer  string
	keys    []jose.JSONWebKey
	fetched time.Time

	mu       sync.RWMutex
	verified map[string]*engine.Principal
}

func (k *keySet) verify(token *jwt.JSONWebToken, claims ...any) bool {
	header := token.Headers[0]
	for _, key := range k.keys {
		fits := (header.KeyID == "" || header.KeyID == key.KeyID) && (key.Algorithm == "" || key.Algorithm == header.Algorithm)
		if fits && token.Claims(key, claims...) == nil {
			return true
		}
	}
	return false
}

func (k *keySet) recall(token string) *engine.Principal {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.verified[token]
}

func (k *keySet) remember(token string, caller *engine.Principal) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.verified == nil || len(k.verified) >= maxRemembered {
		k.verified = map[string]*engine.Principal{}
	}
	k.verified[token] = caller
}

// keySource keeps an issuer's keys up to date.
type keySource struct {
	issuer  string
	client  *http.Client
	latest  atomic.Pointer[keySet]
	renewed atomic.Int64
	// unreachable is whether the latest fetch failed.
	unreachable atomic.Bool

	// fetching holds a token during a fetch, and guards failure and failedAt.
	fetching chan struct{}
	pace     *rate.Limiter
	failure  error
	failedAt time.Time
}

func newKeySource(issuer string, client *http.Client) *keySource {
	own := *cmp.Or(client, http.DefaultClient)
	own.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) > 5 {
			return errors.New("too many redirects")
		}
		return checkSecure(next.URL.String())
	}
	s := &keySource{issuer: issuer, client: &own, fetching: make(chan struct{}, 1), pace: rate.NewLimiter(rate.Every(fetchInterval), fetchBurst)}
	s.latest.Store(new(keySet))
	return s
}

// current returns the latest keys, and renews them when they are old. While that fails, the old ones serve at once.
func (s *keySource) current(ctx context.Context) *keySet {
	known := s.latest.Load()
	age := time.Since(known.fetched)
	if known.keys == nil || age < renewAfter {
		return known
	}
	if age >= keyLifetime && !s.unreachable.Load() {
		// After a quiet spell, one of them may have been withdrawn long ago.
		_, _ = s.refresh(ctx, known)
		return s.latest.Load()
	}
	if now, last := time.Now().Unix(), s.renewed.Load(); now-last > int64(fetchTimeout.Seconds()) && s.renewed.CompareAndSwap(last, now) {
		go func() { _, _ = s.refresh(context.Background(), known) }()
	}
	return known
}

// refresh returns keys that are newer than stale, unless the issuer has been asked too often.
func (s *keySource) refresh(ctx context.Context, stale *keySet) (*keySet, error) {
	asked := time.Now()
	select {
	case s.fetching <- struct{}{}:
		defer func() { <-s.fetching }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if known := s.latest.Load(); known != stale {
		return known, nil
	}
	// Those who waited for a fetch that failed do not each try again.
	if s.failure != nil && s.failedAt.After(asked) || !s.pace.Allow() {
		return stale, s.failure
	}
	// Other requests wait for this fetch too.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	fresh, err := s.fetch(ctx)
	s.unreachable.Store(err != nil)
	if s.failure = nil; err != nil {
		s.failure, s.failedAt = fmt.Errorf("cannot get the keys of %s: %w", s.issuer, err), time.Now()
		return nil, s.failure
	}
	s.latest.Store(fresh)
	return fresh, nil
}

// metadata is what RFC 8414 and OpenID Connect have in common.
type metadata struct {
	Issuer  string `json:"issuer"`
	KeysURL string `json:"jwks_uri"`
}

func (s *keySource) discover(ctx context.Context) (found metadata, err error) {
	base := strings.TrimSuffix(s.issuer, "/")
	parsed, _ := url.Parse(base) // New has checked it
	origin, path := parsed.Scheme+"://"+parsed.Host, parsed.EscapedPath()
	for _, address := range []string{origin + "/.well-known/oauth-authorization-server" + path, base + "/.well-known/openid-configuration"} {
		found = metadata{}
		switch failed := s.get(ctx, address, &found); {
		case failed != nil:
			err = errors.Join(err, failed)
		case strings.TrimSuffix(found.Issuer, "/") != base:
			err = errors.Join(err, fmt.Errorf("%s is of the issuer %.200q", address, found.Issuer))
		case found.KeysURL == "":
			err = errors.Join(err, fmt.Errorf("%s has no jwks_uri", address))
		default:
			return found, checkSecure(found.KeysURL)
		}
	}
	return found, err
}

func (s *keySource) fetch(ctx context.Context) (*keySet, error) {
	found, err := s.discover(ctx)
	if err != nil {
		return nil, err
	}
	var published struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := s.get(ctx, found.KeysURL, &published); err != nil {
		return nil, err
	}
	fresh := &keySet{issuer: found.Issuer, fetched: time.Now()}
	for _, text := range published.Keys {
		// A key of an unknown kind must not hide the others.
		var key jose.JSONWebKey
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
			fresh.keys = append(fresh.keys, key)
		}
	}
	return fresh, nil
}

func (s *keySource) get(ctx context.Context, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Close = true // the next fetch is minutes away
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(into); err != nil {
		return fmt.Errorf("reading %s: %w", address, err)
	}
	return nil
}

// checkSecure refuses an address whose answers anyone on the way could forge.
func checkSecure(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return fmt.Errorf("%q is not a URL such as https://login.example.com", address)
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	if parsed.Scheme == "http" && parsed.Hostname() != "localhost" && !ip.IsLoopback() {
		return fmt.Errorf("%s must be https: plain http is taken on loopback only", address)
	}
	return nil
}
