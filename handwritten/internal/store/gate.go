package store

import (
	"context"
	"sync"
)

// gate admits a fixed number of goroutines at once, in order of arrival.
type gate chan struct{}

func newGate(width int) gate { return make(gate, width) }

func (g gate) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) wait()  { g <- struct{}{} }
func (g gate) leave() { <-g }

// namedGates has a gate of width one for each name in use.
type namedGates struct {
	mu    sync.Mutex
	gates map[string]*namedGate
}

type namedGate struct {
	gate
	users int
}

func (n *namedGates) enter(ctx context.Context, name string) (leave func(), err error) {
	n.mu.Lock()
	g := n.gates[name]
	if g == nil {
		if n.gates == nil {
			n.gates = map[string]*namedGate{}
		}
		g = &namedGate{gate: newGate(1)}
		n.gates[name] = g
	}
	g.users++
	n.mu.Unlock()

	forget := func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if g.users--; g.users == 0 {
			delete(n.gates, name)
		}
	}
	if err := g.enter(ctx); err != nil {
		forget()
		return nil, err
	}
	return func() { g.leave(); forget() }, nil
}
