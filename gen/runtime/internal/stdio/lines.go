package stdio

import (
	"bytes"
	"io"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const readSize = 64 << 10

// lineReader splits input into lines without copying them.
type lineReader struct {
	in    io.Reader
	limit int
	// buf[start:] is unread, and buf[start:searched] has no newline.
	buf      []byte
	start    int
	searched int
	err      error
}

// hasLine reports whether next will return without waiting for input.
func (r *lineReader) hasLine() bool {
	i := bytes.IndexByte(r.buf[r.searched:], '\n')
	if i < 0 {
		r.searched = len(r.buf)
		return false
	}
	r.searched += i
	return true
}

// next returns a line, which is valid until the following call. A line over
// the limit is skipped, and its outline returned instead.
func (r *lineReader) next() (line []byte, skipped *wire.Outline, err error) {
	for !r.hasLine() && r.err == nil {
		if skipped == nil && len(r.buf)-r.start > r.limit+len("\r") {
			skipped = new(wire.Outline)
		}
		if skipped != nil {
			skipped.Add(r.buf[r.start:])
			r.start = len(r.buf)
		}
		r.fill()
	}
	if r.start == len(r.buf) && skipped == nil {
		return nil, nil, r.err
	}
	line = bytes.TrimSuffix(r.buf[r.start:r.searched], []byte("\r"))
	r.searched = min(r.searched+1, len(r.buf))
	r.start = r.searched
	if skipped == nil && len(line) <= r.limit {
		return line, nil, nil
	}
	if skipped == nil {
		skipped = new(wire.Outline)
	}
	skipped.Add(line)
	return nil, skipped, nil
}

func (r *lineReader) fill() {
	unread := len(r.buf) - r.start
	switch {
	case r.start > 0 && cap(r.buf) > readSize:
		r.move(make([]byte, 0, max(readSize, 2*unread))) // let a long line's memory go
	case r.start > 0:
		r.move(r.buf[:0])
	}
	if len(r.buf) == cap(r.buf) {
		r.move(make([]byte, 0, min(max(readSize, 4*unread), r.limit+readSize)))
	}
	var n int
	n, r.err = r.in.Read(r.buf[len(r.buf):min(cap(r.buf), len(r.buf)+readSize)])
	r.buf = r.buf[:len(r.buf)+n]
}

// detach leaves the last line's memory to whoever is still using it.
func (r *lineReader) detach() {
	r.move(make([]byte, 0, max(readSize, len(r.buf)-r.start)))
}

func (r *lineReader) move(to []byte) {
	r.buf = append(to, r.buf[r.start:]...)
	r.searched -= r.start
	r.start = 0
}
