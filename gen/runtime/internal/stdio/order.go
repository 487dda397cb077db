package stdio

import "slices"

// These bound the calls that run side by side, and so the results held at once.
const (
	maxReaders   = 16  // of one state
	maxStateless = 128 // that name no state
)

// turn is a call's place among those on the same state.
type turn struct {
	state string
	// shared turns may overlap each other.
	shared bool
	// ready is closed when the turn comes. It is nil if the turn came at once.
	ready   chan struct{}
	granted bool
}

type lane struct {
	running   int
	exclusive bool
	queue     []*turn
}

// order gives calls their turns, first come first served on each state. It is not safe for concurrent use.
type order struct {
	lanes   map[string]*lane
	waiting int
}

func (l *lane) admits(t *turn) bool {
	if t.state == "" {
		return l.running < maxStateless
	}
	return l.running == 0 || t.shared && !l.exclusive && l.running < maxReaders
}

func (l *lane) grant(t *turn) {
	l.running++
	l.exclusive, t.granted = !t.shared, true
}

// mustWait reports whether t would have to wait if it joined now.
func (o *order) mustWait(t *turn) bool {
	l := o.lanes[t.state]
	return l != nil && (len(l.queue) > 0 || !l.admits(t))
}

func (o *order) join(t *turn) {
	if o.mustWait(t) {
		t.ready = make(chan struct{})
		o.lanes[t.state].queue = append(o.lanes[t.state].queue, t)
		o.waiting++
		return
	}
	l := o.lanes[t.state]
	if l == nil {
		l = new(lane)
		o.lanes[t.state] = l
	}
	l.grant(t)
}

// leave ends a turn, or gives up waiting for it.
func (o *order) leave(t *turn) {
	l := o.lanes[t.state]
	if t.granted {
		l.running--
	} else {
		l.queue = slices.DeleteFunc(l.queue, func(queued *turn) bool { return queued == t })
		o.waiting--
	}
	for len(l.queue) > 0 && l.admits(l.queue[0]) {
		next := l.queue[0]
		l.queue[0], l.queue = nil, l.queue[1:]
		o.waiting--
		l.grant(next)
		close(next.ready)
	}
	if l.running == 0 {
		delete(o.lanes, t.state)
	}
}
