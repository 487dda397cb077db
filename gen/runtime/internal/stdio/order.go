package stdio

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

const (
	// These bound the calls that run side by side, and so the results held at once.
	maxReaders = 16  // reads of one state that are not yet slow
	maxRunning = 128 // all of one state, or all that name none

	// slowRead is how long a read holds up the calls sent after it. A quicker
	// one never sees a later write; a slower one is overtaken.
	slowRead = 250 * time.Millisecond
)

// turn is a call's place among those on the same state.
type turn struct {
	name  string
	state string
	// shared turns only read, and may overlap each other.
	shared bool
	// ready is closed when the turn comes. It is nil if the turn came at once.
	ready chan struct{}
	// began is zero until the turn comes.
	began time.Time
	// logged is whether the log has said that others wait for it.
	logged bool
}

// stateQueue holds the calls on one state.
type stateQueue struct {
	// running is in the order of their turns.
	running []*turn
	waiting []*turn
	// timer looks at the queue again, while calls wait in it.
	timer *time.Timer
}

// order gives calls their turns, first come first served on each state. Its callers hold mu.
type order struct {
	mu      *sync.Mutex
	logger  *slog.Logger
	states  map[string]*stateQueue
	waiting int
}

// holdUp returns the running call that t must wait for, or nil.
func (q *stateQueue) holdUp(t *turn) *turn {
	if len(q.running) >= maxRunning && (t.shared || t.state == "") {
		return q.running[0]
	}
	if t.state == "" {
		return nil
	}
	reads := 0
	for _, running := range slices.Backward(q.running) {
		if !running.shared {
			return running
		}
		if time.Since(running.began) < slowRead {
			if reads++; !t.shared || reads == maxReaders {
				return running
			}
		}
	}
	return nil
}

func (q *stateQueue) grant(t *turn) {
	t.began = time.Now()
	q.running = append(q.running, t)
}

// mustWait reports whether t would have to wait if it joined now.
func (o *order) mustWait(t *turn) bool {
	q := o.states[t.state]
	return q != nil && (len(q.waiting) > 0 || q.holdUp(t) != nil)
}

func (o *order) join(t *turn) {
	waits := o.mustWait(t)
	q := o.states[t.state]
	if q == nil {
		q = new(stateQueue)
		o.states[t.state] = q
	}
	if !waits {
		q.grant(t)
		return
	}
	t.ready = make(chan struct{})
	q.waiting = append(q.waiting, t)
	o.waiting++
	if q.timer == nil {
		q.timer = time.AfterFunc(slowRead/4, func() { o.review(q) })
	}
}

// leave ends a turn, or gives up waiting for it.
func (o *order) leave(t *turn) {
	q := o.states[t.state]
	if t.began.IsZero() {
		q.waiting = slices.DeleteFunc(q.waiting, func(queued *turn) bool { return queued == t })
		o.waiting--
	} else {
		q.running = slices.DeleteFunc(q.running, func(running *turn) bool { return running == t })
	}
	if o.advance(q); len(q.running) == 0 {
		delete(o.states, t.state)
	}
}

func (o *order) advance(q *stateQueue) {
	for len(q.waiting) > 0 && q.holdUp(q.waiting[0]) == nil {
		next := q.waiting[0]
		q.waiting[0], q.waiting = nil, q.waiting[1:]
		o.waiting--
		q.grant(next)
		close(next.ready)
	}
	if len(q.waiting) == 0 && q.timer != nil {
		q.timer.Stop()
		q.timer = nil
	}
}

// review lets calls past the reads that have become slow, and says once what holds them up for long.
func (o *order) review(q *stateQueue) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.advance(q); q.timer == nil {
		return
	}
	q.timer.Reset(slowRead / 4)
	next := q.waiting[0]
	if ahead := q.holdUp(next); ahead != nil && !ahead.logged && time.Since(ahead.began) >= engine.LongWait {
		ahead.logged = true
		// The client may not be reading the log.
		go o.logger.Warn("a call is waiting", "call", next.name, "for", ahead.name, "state", next.state, "waiting", len(q.waiting))
	}
}
