package runtime

import (
	"cmp"
	"context"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Principal is who is calling. Requests may share one, so do not change it.
type Principal struct {
	// Subject identifies the caller, and owns its sessions and request ids. It is
	// empty where nobody signs in: on stdio, on the command line, and with --token.
	Subject string
	// Scopes are what the caller may do. [AllScopes] grants everything.
	Scopes []string
	// Claims are those of the caller's token, if it has any.
	Claims map[string]any
	// Expires, unless zero, is when the caller's credentials run out. Its links and streams end then.
	Expires time.Time
}

// AllScopes is the scope that grants every other.
const AllScopes = engine.AllScopes

// PrincipalOf returns who is calling, given the context of a handler, an
// interceptor or a module's HTTP route. It is never nil: where nobody signs in,
// the caller has no subject and [AllScopes].
func PrincipalOf(ctx context.Context) *Principal { return (*Principal)(engine.PrincipalOf(ctx)) }

// WithPrincipal returns a context whose calls are made by p. A nil p is a caller with no scopes.
func WithPrincipal(ctx context.Context, p *Principal) context.Context {
	return engine.WithPrincipal(ctx, (*engine.Principal)(cmp.Or(p, new(Principal))))
}

// Allows reports whether p holds every one of the scopes. NAME:write counts for NAME:read.
func (p *Principal) Allows(scopes ...string) bool { return (*engine.Principal)(p).Allows(scopes...) }
