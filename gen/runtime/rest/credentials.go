package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/tenon/tenon/gen/runtime"
)

// Credential is a secret that is sent if its environment variable is set.
type Credential struct {
	Name, Variable string
	// In is bearer; basic, where the secret is user:password; header, query or
	// cookie, with Key as the name; or parameter, for one that only parameters name.
	In, Key string
	// With a TokenURL, an access token is got by OAuth's client credentials grant when Variable is not set.
	TokenURL string
	Scopes   []string
}

// These end the names of the environment variables of a credential that has a TokenURL.
const (
	ClientIDSuffix     = "_CLIENT_ID"
	ClientSecretSuffix = "_CLIENT_SECRET"
	TokenURLSuffix     = "_TOKEN_URL"
	ScopesSuffix       = "_SCOPES"
)

// CredentialHook returns the secret that a caller's request is to carry for
// the named credential, or "" for none. Its error fails the call, and reaches the model.
type CredentialHook func(ctx context.Context, caller *runtime.Principal, credential string) (string, error)

// WithCredentials takes every credential from hook, and none from the environment.
func WithCredentials(hook CredentialHook) Option { return func(c *Client) { c.hook = hook } }

// keyring holds the secrets of one call.
type keyring struct {
	// secrets are those to send, by credential.
	secrets map[string]string
	// set and unset say where they came from, and where those that are missing would have.
	set, unset []string
	// granted are the caches that its access tokens came from.
	granted []*tokenCache
	redactor
}

func (op *Operation) uses(credential string) bool {
	names := func(p Parameter) bool { return p.Credential == credential }
	return slices.Contains(op.Credentials, credential) || slices.ContainsFunc(op.Parameters, names) || slices.ContainsFunc(op.Body.Fields, names)
}

// unlock gathers an operation's secrets. The API's other secrets are redacted too, since any response may echo them.
func (c *Client) unlock(ctx context.Context, op *Operation, keys *keyring) error {
	keys.secrets, keys.set, keys.unset, keys.granted = map[string]string{}, nil, nil, nil
	for _, credential := range c.config.Credentials {
		keys.hide(credential, getenv(credential.Variable))
		if credential.TokenURL != "" {
			variable := credential.Variable + ClientSecretSuffix
			keys.hide(Credential{Variable: variable}, getenv(variable))
			keys.add(credential.Variable, c.cache(credential).accessToken())
		}
	}
	for _, credential := range c.config.Credentials {
		if !op.uses(credential.Name) {
			continue
		}
		secret, err := c.secret(ctx, credential, keys)
		if err != nil {
			return fmt.Errorf("%s was not sent, for want of the credential %s: %w", op, credential.Name, err)
		}
		keys.secrets[credential.Name] = secret
		keys.hide(credential, secret)
	}
	return nil
}

func (c *Client) secret(ctx context.Context, credential Credential, keys *keyring) (string, error) {
	switch secret := getenv(credential.Variable); {
	case c.hook != nil:
		return c.hook(ctx, runtime.PrincipalOf(ctx), credential.Name)
	case secret != "":
		keys.set = append(keys.set, credential.Variable)
		return secret, nil
	case credential.TokenURL == "":
		keys.unset = append(keys.unset, credential.Variable)
	case getenv(credential.Variable+ClientIDSuffix) == "":
		keys.unset = append(keys.unset, credential.Variable, credential.Variable+ClientIDSuffix+" with "+credential.Variable+ClientSecretSuffix)
	default:
		keys.set, keys.granted = append(keys.set, credential.Variable+ClientIDSuffix), append(keys.granted, c.cache(credential))
		return c.grant(ctx, credential)
	}
	return "", nil
}

// hide has a secret redacted, and the parts of a user:password that are secret by themselves.
func (k *keyring) hide(credential Credential, secret string) {
	k.add(credential.Variable, secret)
	if credential.In == "basic" {
		user, password, _ := strings.Cut(secret, ":")
		k.add(credential.Variable, cmp.Or(password, user))
		// APIs that take a key as the user want a password such as "x".
		if len(password) < shortSecret && len(user) >= 2*shortSecret {
			k.add(credential.Variable, user)
		}
		if secret != "" {
			k.add(credential.Variable, basicAuth(secret))
		}
	} else if scheme, token, _ := strings.Cut(secret, " "); len(scheme) <= len("Negotiate") {
		k.add(credential.Variable, token)
	}
}

func basicAuth(secret string) string {
	user, password, _ := strings.Cut(secret, ":")
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

// authorize adds the credentials that have a place of their own.
func (r *request) authorize(credentials []Credential) {
	for _, credential := range credentials {
		secret := r.keys.secrets[credential.Name]
		if secret == "" || !slices.Contains(r.op.Credentials, credential.Name) {
			continue
		}
		switch credential.In {
		case "bearer":
			r.header.Set("Authorization", "Bearer "+secret)
		case "basic":
			r.header.Set("Authorization", "Basic "+basicAuth(secret))
		case "header":
			r.header.Set(credential.Key, secret)
		case "cookie":
			r.cookies = append(r.cookies, (&http.Cookie{Name: credential.Key, Value: secret}).String())
		case "query":
			pair := escape(credential.Key) + "=" + escape(secret)
			r.query, r.signing = append(r.query, pair), append(r.signing, pair)
		}
	}
}

// tokenCache keeps an access token until it expires or the API refuses it.
type tokenCache struct {
	// granting lets one call ask for a token while the others wait.
	granting chan struct{}
	mu       sync.Mutex
	token    *oauth2.Token
}

func (c *Client) cache(credential Credential) *tokenCache {
	cache, _ := c.tokens.LoadOrStore(credential.Name, &tokenCache{granting: make(chan struct{}, 1)})
	return cache.(*tokenCache)
}

func (t *tokenCache) get() *oauth2.Token {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.token
}

func (t *tokenCache) set(token *oauth2.Token) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.token = token
}

func (t *tokenCache) accessToken() string { return cmp.Or(t.get(), &oauth2.Token{}).AccessToken }

func (c *Client) grant(ctx context.Context, credential Credential) (string, error) {
	cache := c.cache(credential)
	select {
	case cache.granting <- struct{}{}:
		defer func() { <-cache.granting }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if token := cache.get(); token.Valid() {
		return token.AccessToken, nil
	}
	setting := func(suffix string) string { return getenv(credential.Variable + suffix) }
	endpoint, err := c.tokenAddress(credential)
	if err != nil {
		return "", err
	}
	config := clientcredentials.Config{ClientID: setting(ClientIDSuffix), ClientSecret: setting(ClientSecretSuffix), TokenURL: endpoint.String(), Scopes: credential.Scopes}
	if scopes := setting(ScopesSuffix); scopes != "" {
		config.Scopes = strings.Fields(scopes)
	}
	client := &http.Client{Transport: c.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return "", fmt.Errorf("%s answered %s; check %s and %s", endpoint.Host, strings.TrimSpace(refusal.Response.Status+" "+refusal.ErrorCode),
			credential.Variable+ClientIDSuffix, credential.Variable+ClientSecretSuffix)
	} else if err != nil {
		return "", err
	}
	cache.set(token)
	return token.AccessToken, nil
}
