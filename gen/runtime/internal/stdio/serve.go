// Package stdio serves one client over a pair of streams, a message a line.
// Start at [Serve].
//
// One goroutine at a time reads. It gives each request its turn on the state
// that it touches, then either runs it itself (a plain tools/call: the short
// path) or passes it to go-sdk.
package stdio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// stopGrace is how long cancelled calls get to return when the server stops.
const stopGrace = 5 * time.Second

type conn struct {
	server *protocol.Server
	// ctx is the parent of every call's.
	ctx           context.Context
	out           *writer
	calls         *calls
	inputRequests inputRequests
	relay         relay
	// eof gets the error that ended the input.
	eof chan error

	// These belong to the reader.
	lines lineReader
	pipe  *protocol.Pipe
	peer  *protocol.Peer
	// discovered is whether a modern request has gone to pipe, whose session then takes no handshake.
	discovered bool
}

// Serve answers requests until the input ends and all are answered, the client
// stops reading, or ctx ends. It closes server.
func Serve(ctx context.Context, server *protocol.Server, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &conn{
		server: server, ctx: ctx, calls: newCalls(server.Engine.Logger), eof: make(chan error, 1),
		out:           newWriter(out, server.Engine.Logger, stop),
		lines:         lineReader{in: in, limit: wire.MaxMessage},
		inputRequests: inputRequests{asked: map[jsonrpc.ID]*protocol.Pipe{}},
	}
	c.relay = relay{tick: c.out.flush, takeOver: func() { c.lines.detach(); c.read() }}
	c.openSession()
	go c.read()

	var err error
	select {
	case err = <-c.eof:
		c.inputRequests.end()
	case <-ctx.Done():
	}
	if errors.Is(err, io.EOF) {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("reading standard input: %w", err)
	}
	return errors.Join(err, c.shutDown())
}

// shutDown waits for the calls in flight. Once the server is told to stop,
// they and the client have only stopGrace.
func (c *conn) shutDown() error {
	grace, expire := context.WithCancel(context.Background())
	defer expire()
	done := make(chan error, 1)
	go func() {
		if c.calls.settle(grace) {
			c.server.Close()
		}
		done <- c.out.close()
	}()
	select {
	case err := <-done:
		return err
	case <-c.ctx.Done():
	}
	timer := time.NewTimer(stopGrace)
	defer timer.Stop()
	select {
	case err := <-done:
		return err
	case <-timer.C:
		if cause := context.Cause(c.ctx); !errors.Is(cause, context.Canceled) {
			return cause
		}
		return fmt.Errorf("stopped with calls still running or replies unread after %v", stopGrace)
	}
}

// read handles lines until the input ends or another goroutine takes over.
func (c *conn) read() {
	flush := c.out.flush
	for c.ctx.Err() == nil {
		if !c.lines.hasLine() && !c.relay.run(flush) {
			return
		}
		line, skipped, err := c.lines.next()
		switch {
		case err != nil:
			c.eof <- err
			return
		case skipped != nil:
			c.refuse(nil, skipped.ID(), wire.TooLong())
		default:
			if task := c.handleLine(line); task != nil && !c.relay.run(task) {
				c.out.flush()
				return
			}
		}
	}
}

// handleLine returns what is left for the reader to run, or nil.
func (c *conn) handleLine(line []byte) (task func()) {
	// Windows PowerShell starts what it pipes with a byte order mark.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	switch {
	case len(line) == 0:
		return nil
	case wire.IsBatch(line):
		c.handleBatch(line)
		return nil
	}
	return c.handle(line, nil)
}
