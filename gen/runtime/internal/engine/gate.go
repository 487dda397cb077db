package engine

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

// LongWait is how long a call waits before the log says what for.
const LongWait = 2 * time.Second

// gate caps the heavy calls that run at once, and those that wait to.
type gate struct {
	slots      chan struct{}
	waiting    atomic.Int64
	maxWaiting int64
}

func (g *gate) enter(ctx context.Context, logger func() *slog.Logger) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	default:
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.maxWaiting {
		return Busy.Errorf("the server is busy: it is at its limit of %d heavy calls running (--max-heavy) and %d waiting; try again shortly", cap(g.slots), g.maxWaiting)
	}
	defer time.AfterFunc(LongWait, func() {
		logger().WarnContext(ctx, "a call is waiting", "for", "other heavy calls to end (--max-heavy)", "running", cap(g.slots))
	}).Stop()
	select {
	case g.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gate) leave() { <-g.slots }
