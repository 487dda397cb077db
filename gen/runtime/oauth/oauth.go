// Package oauth checks the JWTs that an OAuth issuer gives a server's callers.
//
// A server whose [runtime.Options] name an Issuer does so by itself. Use
// [Authenticator] to build on that, as to turn a caller's groups into scopes.
package oauth

import (
	"net/http"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/issuer"
)

// Options are for issuers that need more than the defaults.
type Options struct {
	// Audiences are accepted beside the public URL, for an issuer that cannot put a URL there.
	Audiences []string
	// Client fetches the issuer's metadata and keys. By default it is [http.DefaultClient].
	Client *http.Client
}

// Authenticator returns a function for [runtime.Options].Authenticate. It admits
// a bearer token that one of the issuer's published keys has signed, that has not
// expired, and whose audience is publicURL. Opts may be nil.
//
// The keys are fetched at the first request, and again when they rotate. A token is
// verified once, so requests that repeat it share one principal: copy it to change it.
func Authenticator(issuerURL, publicURL string, opts *Options) (func(*http.Request) (*runtime.Principal, error), error) {
	if opts == nil {
		opts = new(Options)
	}
	verifier, err := issuer.New(issuerURL, publicURL, opts.Audiences, opts.Client)
	if err != nil {
		return nil, err
	}
	return func(r *http.Request) (*runtime.Principal, error) {
		caller, err := verifier.Authenticate(r)
		return (*runtime.Principal)(caller), err
	}, nil
}
