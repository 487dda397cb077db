package stdio

import (
	"sync"
	"time"
)

// patience is how long the reader may spend on one task, give or take as much again.
const patience = time.Millisecond

// relay lets the goroutine that reads also run calls, which saves waking
// another thread for each. If a call turns out to be slow, a new goroutine
// takes the reading over.
type relay struct {
	// takeOver goes on reading. tick is called about once a patience while tasks run.
	takeOver func()
	tick     func()

	mu    sync.Mutex
	timer *time.Timer
	armed bool
	// running numbers the reader's task, or is 0. seen is what the timer last found there.
	tasks, running, seen uint64
}

// run runs task, and reports whether the caller is still the reader.
func (r *relay) run(task func()) bool {
	r.mu.Lock()
	r.tasks++
	mine := r.tasks
	r.running = mine
	if !r.armed {
		r.armed, r.seen = true, mine
		if r.timer == nil {
			r.timer = time.AfterFunc(patience, r.check)
		} else {
			r.timer.Reset(patience)
		}
	}
	r.mu.Unlock()

	task()

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running != mine {
		return false
	}
	r.running = 0
	return true
}

func (r *relay) check() {
	r.mu.Lock()
	switch r.running {
	case 0:
		r.armed = false
	case r.seen:
		r.armed, r.running = false, 0
		go r.takeOver()
	default:
		r.seen = r.running
		r.timer.Reset(patience)
	}
	r.mu.Unlock()
	r.tick()
}
