package port

import (
	"bytes"
	"io"
	"sync"
)

// inboxLimit bounds what an [Inbox] holds for a reader that has stopped.
const inboxLimit = 1 << 20

// Inbox turns bytes that are pushed, as by a driver's callback, into an [io.ReadCloser].
type Inbox struct {
	mu     sync.Mutex
	filled sync.Cond
	buffer bytes.Buffer
	closed bool
}

// NewInbox returns an empty inbox.
func NewInbox() *Inbox {
	in := &Inbox{}
	in.filled.L = &in.mu
	return in
}

// Push copies data in. It never waits for the reader: as on a cable, what overflows is lost.
func (in *Inbox) Push(data []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed && in.buffer.Len() < inboxLimit {
		in.buffer.Write(data)
		in.filled.Signal()
	}
}

// Read waits for bytes, or for Close.
func (in *Inbox) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.buffer.Len() == 0 && !in.closed {
		in.filled.Wait()
	}
	if in.closed {
		return 0, io.ErrClosedPipe
	}
	return in.buffer.Read(p)
}

// Close ends every Read.
func (in *Inbox) Close() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
	in.filled.Broadcast()
	return nil
}
