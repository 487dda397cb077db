package runtimetest

import (
	"context"
	"strconv"
	"sync"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// principalKey is the member of _meta by which a request names one of the test's principals.
const principalKey = "runtimetest/principal"

// principals are those that a test has called as.
type principals struct {
	mu    sync.Mutex
	known []*runtime.Principal
}

func (p *principals) add(principal *runtime.Principal) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known = append(p.known, principal)
	return len(p.known) - 1
}

// signIn is the outermost interceptor of a server in the test's process.
func (p *principals) signIn(ctx context.Context, r *runtime.Request, next func(context.Context) error) error {
	if i, err := strconv.Atoi(string(wire.Member(r.Meta, principalKey))); err == nil {
		p.mu.Lock()
		ctx = runtime.WithPrincipal(ctx, p.known[i])
		p.mu.Unlock()
	}
	return next(ctx)
}
