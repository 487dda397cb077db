package engine

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Principal is a runtime.Principal, whose fields are documented there.
type Principal struct {
	Subject string
	Scopes  []string
	Claims  map[string]any
	Expires time.Time
}

// AllScopes is the scope that grants every other.
const AllScopes = "*"

type principalKey struct{}

// WithPrincipal returns a context whose calls are made by p.
func WithPrincipal(ctx context.Context, p *Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, p)
}

// PrincipalOf returns who is calling. Where nobody signs in, that is the server's owner.
func PrincipalOf(ctx context.Context) *Principal {
	if p := signedIn(ctx); p != nil {
		return p
	}
	return &Principal{Scopes: []string{AllScopes}}
}

func signedIn(ctx context.Context) *Principal {
	p, _ := ctx.Value(principalKey{}).(*Principal)
	return p
}

// Allows reports whether p holds every one of the scopes. NAME:write counts for NAME:read.
func (p *Principal) Allows(scopes ...string) bool {
	for _, needed := range scopes {
		if !slices.ContainsFunc(p.Scopes, func(held string) bool { return implies(held, needed) }) {
			return false
		}
	}
	return true
}

func implies(held, needed string) bool {
	if held == needed || held == AllScopes {
		return true
	}
	written, isWrite := strings.CutSuffix(held, ":write")
	read, isRead := strings.CutSuffix(needed, ":read")
	return isWrite && isRead && written == read
}
