package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

var errBusy = errors.New("the server is busy")

// gate caps the heavy calls that run at once, and those that wait to.
type gate struct {
	slots      chan struct{}
	waiting    atomic.Int64
	maxWaiting int64
}

func (g *gate) enter(ctx context.Context) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	default:
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.maxWaiting {
		return fmt.Errorf("%w: it is at its limit of %d heavy calls running (--max-heavy) and %d waiting; try again shortly", errBusy, cap(g.slots), g.maxWaiting)
	}
	select {
	case g.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gate) leave() { <-g.slots }
