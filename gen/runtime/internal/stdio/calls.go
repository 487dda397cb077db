package stdio

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
)

const (
	// maxWaiting bounds the calls that wait for their turn, and maxOpen all that are unanswered.
	maxWaiting = 1024
	maxOpen    = 2 * maxWaiting
	// maxOpenBytes bounds the size of the unanswered messages that are over smallMessage.
	maxOpenBytes = 128 << 20
	smallMessage = 16 << 10
	// At a bound, reading pauses while calls keep ending. When none has for
	// this long it resumes, so that a cancellation can get through, and calls
	// over the bound are refused.
	maxPause = 2 * time.Second
)

var (
	errFull = fmt.Errorf("the server is busy: this connection is at its limit of %d waiting calls or %d MiB of them; "+
		"this one was not run, so send it again when earlier ones have been answered", maxWaiting, maxOpenBytes>>20)
	errDuplicate = errors.New("this id belongs to a request that has not been answered yet")
	// errWithdrawn is the cause of a call's end when the client cancelled it.
	errWithdrawn = fmt.Errorf("the client withdrew the request: %w", context.Canceled)
)

// call is a request that has not been answered.
type call struct {
	id     jsonrpc.ID
	size   int
	ctx    context.Context
	cancel context.CancelCauseFunc
	// turn counts only if ordered is set.
	turn    turn
	ordered bool
	// modern calls get no reply once withdrawn.
	modern bool
	// endless calls do not hold up the end of input.
	endless bool
	// batch, if set, gathers the reply.
	batch *batch
	// answered, if set, is closed after the reply.
	answered chan struct{}
	// pipe is the session that the call belongs to, and unlend is set when go-sdk is given it.
	pipe   *protocol.Pipe
	unlend func()
}

// calls is the table of one connection's unanswered requests.
type calls struct {
	mu    sync.Mutex
	open  map[jsonrpc.ID]*call
	order order
	bytes int
	// stuck is whether no call has ended since reading last paused in vain.
	stuck bool
	// ended gets a token when a call ends.
	ended chan struct{}
	// finite counts the calls that are not endless, until their replies are held for writing.
	finite int
}

func newCalls(logger *slog.Logger) *calls {
	t := &calls{open: map[jsonrpc.ID]*call{}, ended: make(chan struct{}, 1)}
	t.order = order{states: map[string]*stateQueue{}, logger: logger, mu: &t.mu}
	return t
}

// admit enters a call and gives it its place in the order. It calls beforePause before it waits for room.
func (t *calls) admit(c *call, beforePause func()) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open[c.id] != nil {
		return errDuplicate
	}
	for !t.hasRoom(c) {
		if t.stuck {
			return errFull
		}
		t.mu.Unlock()
		beforePause()
		progressed := t.awaitEnd(maxPause)
		t.mu.Lock()
		t.stuck = !progressed
	}
	t.open[c.id] = c
	t.bytes += c.size
	if !c.endless {
		t.finite++
	}
	if c.ordered {
		t.order.join(&c.turn)
	}
	return nil
}

func (t *calls) hasRoom(c *call) bool {
	switch {
	case len(t.open) >= maxOpen, c.size > smallMessage && t.bytes+c.size > maxOpenBytes:
		return false
	case t.order.waiting >= maxWaiting && c.ordered:
		return !t.order.mustWait(&c.turn)
	}
	return true
}

func (t *calls) awaitEnd(limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-t.ended:
		return true
	case <-timer.C:
		return false
	}
}

func (t *calls) find(id jsonrpc.ID) *call {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.open[id]
}

// retire frees a call's id, which the client may use again as soon as it has the reply.
func (t *calls) retire(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.open, c.id)
}

// release frees a call's turn and room, once its reply is on the way.
func (t *calls) release(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes -= c.size
	if !c.endless {
		t.finite--
	}
	if c.ordered {
		t.order.leave(&c.turn)
	}
	// Calls on other states come and go without making room.
	if !c.ordered || c.turn.ready != nil || t.order.waiting < maxWaiting {
		t.stuck = t.stuck && t.order.waiting >= maxWaiting
		select {
		case t.ended <- struct{}{}:
		default:
		}
	}
}

// settle waits until only endless calls are open, and reports whether that came before ctx ended.
func (t *calls) settle(ctx context.Context) bool {
	for {
		t.mu.Lock()
		finite := t.finite
		t.mu.Unlock()
		if finite == 0 {
			return true
		}
		select {
		case <-t.ended:
		case <-ctx.Done():
			return false
		}
	}
}
