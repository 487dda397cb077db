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

type lane struct {
	// running is in the order of their turns.
	running []*turn
	queue   []*turn
	// timer looks at the lane again, while calls wait in it.
	timer *time.Timer
}

// order gives calls their turns, first come first served on each state. Its callers hold mu.
type order struct {
	mu      *sync.Mutex
	logger  *slog.Logger
	lanes   map[string]*lane
	waiting int
}

// holdUp returns the running call that t must wait for, or nil.
func (l *lane) holdUp(t *turn) *turn {
	if len(l.running) >= maxRunning && (t.shared || t.state == "") {
		return l.running[0]
	}
	if t.state == "" {
		return nil
	}
	reads := 0
	for _, running := range slices.Backward(l.running) {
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

func (l *lane) grant(t *turn) {
	t.began = time.Now()
	l.running = append(l.running, t)
}

// mustWait reports whether t would have to wait if it joined now.
func (o *order) mustWait(t *turn) bool {
	l := o.lanes[t.state]
	return l != nil && (len(l.queue) > 0 || l.holdUp(t) != nil)
}

func (o *order) join(t *turn) {
	waits := o.mustWait(t)
	l := o.lanes[t.state]
	if l == nil {
		l = new(lane)
		o.lanes[t.state] = l
	}
	if !waits {
		l.grant(t)
		return
	}
	t.ready = make(chan struct{})
	l.queue = append(l.queue, t)
	o.waiting++
	if l.timer == nil {
		l.timer = time.AfterFunc(slowRead/4, func() { o.review(l) })
	}
}

// leave ends a turn, or gives up waiting for it.
func (o *order) leave(t *turn) {
	l := o.lanes[t.state]
	if t.began.IsZero() {
		l.queue = slices.DeleteFunc(l.queue, func(queued *turn) bool { return queued == t })
		o.waiting--
	} else {
		l.running = slices.DeleteFunc(l.running, func(running *turn) bool { return running == t })
	}
	if o.advance(l); len(l.running) == 0 {
		delete(o.lanes, t.state)
	}
}

func (o *order) advance(l *lane) {
	for len(l.queue) > 0 && l.holdUp(l.queue[0]) == nil {
		next := l.queue[0]
		l.queue[0], l.queue = nil, l.queue[1:]
		o.waiting--
		l.grant(next)
		close(next.ready)
	}
	if len(l.queue) == 0 && l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
}

// review lets calls past the reads that have become slow, and says once what holds them up for long.
func (o *order) review(l *lane) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.advance(l); l.timer == nil {
		return
	}
	l.timer.Reset(slowRead / 4)
	next := l.queue[0]
	if ahead := l.holdUp(next); ahead != nil && !ahead.logged && time.Since(ahead.began) >= engine.LongWait {
		ahead.logged = true
		// The client may not be reading the log.
		go o.logger.Warn("a call is waiting", "call", next.name, "for", ahead.name, "state", next.state, "waiting", len(l.queue))
	}
}
