// Package issuer checks the JWTs of an OAuth authorization server. Start at [New].
package issuer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/httpserver"
)

// Verifier checks tokens. It is safe for concurrent use.
type Verifier struct {
	audiences []string
	keys      *keySource
}

// New returns a verifier of an issuer's tokens for the server at publicURL, or
// for one of the other audiences. It asks the issuer nothing until the first token comes. The client may be nil.
func New(issuer, publicURL string, otherAudiences []string, client *http.Client) (*Verifier, error) {
	if err := checkSecure(issuer); err != nil {
		return nil, fmt.Errorf("the issuer %w", err)
	}
	root, err := httpserver.ParsePublicURL(publicURL)
	if err != nil {
		return nil, err
	}
	// Clients ask for the address that they were given, or for the metadata's resource.
	given := strings.TrimRight(strings.TrimSpace(publicURL), "/")
	audiences := []string{root.String() + "/mcp", given, given + "/"}
	return &Verifier{audiences: append(audiences, otherAudiences...), keys: newKeySource(issuer, client)}, nil
}

// Authenticate returns the bearer of a valid token, or nil if the request has no token.
func (v *Verifier) Authenticate(r *http.Request) (*engine.Principal, error) {
	token := httpserver.Bearer(r)
	if token == "" {
		return nil, nil
	}
	known := v.keys.current(r.Context())
	caller := known.recall(token)
	if caller == nil {
		var err error
		if caller, err = v.verify(r.Context(), token, known); err != nil {
			return nil, err
		}
	}
	if !time.Now().Before(caller.Expires) {
		return nil, errors.New("the token has expired")
	}
	return caller, nil
}

// algorithms are those with a public key. A shared secret would let the key's every reader make tokens.
var algorithms = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA}

// clockSkew is how far ahead the issuer's clock may be.
const clockSkew = time.Minute

func (v *Verifier) verify(ctx context.Context, token string, known *keySet) (*engine.Principal, error) {
	parsed, err := jwt.ParseSigned(token, algorithms)
	if err != nil {
		return nil, errors.New("the token is not a JWT that is signed with a public key's algorithm")
	}
	var standard jwt.Claims
	var claims map[string]any
	if !known.verify(parsed, &standard, &claims) {
		// The issuer may have rotated its keys.
		if known, err = v.keys.refresh(ctx, known); err != nil {
			return nil, engine.InternalError.Wrap(err)
		}
		if !known.verify(parsed, &standard, &claims) {
			return nil, errors.New("the token is not signed by any of the issuer's keys")
		}
	}
	// A token that a program got for itself may name only the client.
	client, _ := claims["client_id"].(string)
	caller := &engine.Principal{Subject: cmp.Or(standard.Subject, client), Scopes: scopesOf(claims), Claims: claims, Expires: standard.Expiry.Time()}
	switch {
	case standard.Issuer != known.issuer:
		return nil, fmt.Errorf("the token is from %.200q, and this server's issuer is %q", standard.Issuer, known.issuer)
	case !slices.ContainsFunc(v.audiences, standard.Audience.Contains):
		return nil, fmt.Errorf("the token is not for this server: ask for one with resource=%s", v.audiences[0])
	case standard.Expiry == nil:
		return nil, errors.New("the token has no expiry")
	case time.Until(standard.NotBefore.Time()) > clockSkew:
		return nil, errors.New("the token is not valid yet")
	case caller.Subject == "":
		return nil, errors.New("the token has no subject")
	}
	known.remember(token, caller)
	return caller, nil
}

// scopesOf reads RFC 9068's scope claim, and scp, which some issuers have in its place.
func scopesOf(claims map[string]any) (scopes []string) {
	for _, name := range []string{"scope", "scp"} {
		values, isList := claims[name].([]any)
		if !isList {
			values = []any{claims[name]}
		}
		for _, value := range values {
			text, _ := value.(string)
			scopes = append(scopes, strings.Fields(text)...)
		}
	}
	// To an issuer that is only a name, which it may grant to anyone who asks.
	return slices.DeleteFunc(scopes, func(scope string) bool { return scope == engine.AllScopes })
}
