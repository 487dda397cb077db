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
	return owner
}

var owner = &Principal{Scopes: []string{AllScopes}}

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

// Check returns an error that names the scopes, unless p holds them all.
func (p *Principal) Check(subject string, scopes []string) error {
	if p.Allows(scopes...) {
		return nil
	}
	return Forbidden.Errorf("%s needs the scope %q, which the caller was not granted; sign in again, and ask for it", subject, strings.Join(scopes, " "))
}

// Scopes returns every scope that some tool, resource, prompt or route needs, sorted.
func (e *Engine) Scopes() []string {
	var scopes []string
	for _, tool := range e.tools {
		scopes = append(scopes, tool.scopes...)
	}
	for _, resource := range e.templates {
		scopes = append(scopes, resource.scopes...)
	}
	for _, prompt := range e.prompts {
		scopes = append(scopes, prompt.scopes...)
	}
	for _, module := range e.Modules {
		if module.Routes != nil {
			scopes = append(scopes, module.Scope(true), module.Scope(false))
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func implies(held, needed string) bool {
	if held == needed || held == AllScopes {
		return true
	}
	written, isWrite := strings.CutSuffix(held, ":write")
	read, isRead := strings.CutSuffix(needed, ":read")
	return isWrite && isRead && written == read
}
