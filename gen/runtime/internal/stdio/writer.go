package stdio

import (
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	// maxHeld is how many bytes of replies wait for a client that is not reading, before calls wait too.
	maxHeld = 16 << 20
	// A client that has read nothing for stallCheck is reported, and after maxStall given up.
	stallCheck = 5 * time.Second
	maxStall   = 30 * time.Second
	writeSize  = 64 << 10
)

// writer gathers lines and writes them in as few system calls as it can.
// Whoever flushes first also writes what the others add meanwhile.
type writer struct {
	out    io.Writer
	logger *slog.Logger
	// failed is called once, when the client is gone.
	failed func(error)

	mu      sync.Mutex
	changed sync.Cond
	held    []byte
	spare   []byte
	writing bool
	err     error

	// The stall timer runs only while writes go on, and is not reset by each.
	timer   *time.Timer
	armed   bool
	moved   bool
	stalled time.Duration
}

func newWriter(out io.Writer, logger *slog.Logger, failed func(error)) *writer {
	w := &writer{out: out, logger: logger, failed: failed, armed: true}
	w.changed.L = &w.mu
	w.timer = time.AfterFunc(stallCheck, w.checkStall)
	return w
}

// add holds the line that encode appends, until the next flush.
func (w *writer) add(encode func(buf []byte) []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.held) > maxHeld && w.err == nil {
		w.drain()
	}
	if w.err == nil {
		w.held = append(encode(w.held), '\n')
	}
}

// flush writes what is held, unless someone else is doing so.
func (w *writer) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.writing {
		w.writeHeld()
	}
}

// close waits until all has been written, or cannot be.
func (w *writer) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for (w.writing || len(w.held) > 0) && w.err == nil {
		w.drain()
	}
	w.timer.Stop()
	err := w.err
	w.err = io.ErrClosedPipe
	return err
}

// drain waits for some output to go. The write is left to another goroutine,
// since one that never returns must not hold up those who wait.
func (w *writer) drain() {
	if !w.writing {
		go w.flush()
	}
	w.changed.Wait()
}

func (w *writer) writeHeld() {
	w.writing = true
	for len(w.held) > 0 && w.err == nil {
		batch := w.held
		w.held, w.spare = w.spare[:0], nil
		w.changed.Broadcast()
		for rest := batch; len(rest) > 0 && w.err == nil; {
			rest = rest[w.write(rest[:min(len(rest), writeSize)]):]
		}
		if cap(batch) <= 1<<20 {
			w.spare = batch
		}
	}
	w.writing = false
	w.changed.Broadcast()
}

func (w *writer) write(part []byte) int {
	w.moved = w.armed
	if !w.armed {
		w.armed, w.stalled = true, 0
		w.timer.Reset(stallCheck)
	}
	w.mu.Unlock()
	n, err := w.out.Write(part)
	w.mu.Lock()
	if err != nil {
		w.fail(fmt.Errorf("the client has closed its end, so replies cannot be sent: %w", err))
	}
	return n
}

func (w *writer) checkStall() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.armed = w.writing && w.err == nil; !w.armed {
		return
	}
	if w.stalled += stallCheck; w.moved {
		w.moved, w.stalled = false, 0
	}
	if w.stalled >= maxStall {
		w.fail(fmt.Errorf("the client has stopped reading: it took no output for %v", maxStall))
		return
	}
	if w.stalled == stallCheck {
		// The client may not be reading the log either.
		go w.logger.Warn("the client is not reading its replies; the server will stop unless it does", "limit", maxStall)
	}
	w.timer.Reset(stallCheck)
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err, w.held = err, nil
		w.changed.Broadcast()
		w.failed(err)
	}
}
