// Package client talks to one module over a MIDI byte stream.
//
// The protocol has no sequence numbers, acknowledgements or errors, and a cable
// may lose or delay anything. A [Client] keeps one query in flight, repeats
// queries but never commands, and does not take a late reply for a fresh one.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

var (
	// ErrNoReply means that the port is open but the module is not answering.
	ErrNoReply = errors.New("the module did not answer")
	// ErrGone means that the port failed, as it does when the cable is pulled.
	ErrGone = errors.New("the connection to the module was lost")
)

const (
	// writeTimeout is how long a port may take to accept one frame.
	writeTimeout = 3 * time.Second
	// backlog is how many frames may wait between calls; older ones are dropped.
	backlog = 256
)

// Client is a connection to one module. Only one goroutine may use it at a time.
type Client struct {
	port io.ReadWriteCloser
	id   byte

	frames chan sysex.Frame
	// arriving is signalled while a long frame is coming in, of which partial bytes have come.
	arriving chan struct{}
	partial  atomic.Int64
	outgoing chan []byte
	written  chan error
	// gone is closed when the port fails or is closed, after cause is set.
	gone     chan struct{}
	cause    error
	goneOnce sync.Once
	workers  sync.WaitGroup

	ledger   ledger
	silences map[sysex.Op]int
	commands int
	// cardRequest is the last request to the SD card, and cardOwed says that its reply has not come.
	cardRequest []byte
	cardOwed    bool
}

// New takes over port, whose Close must interrupt its Read.
func New(port io.ReadWriteCloser, id byte) *Client {
	c := &Client{
		port:     port,
		id:       id,
		frames:   make(chan sysex.Frame, backlog),
		arriving: make(chan struct{}, 1),
		outgoing: make(chan []byte),
		written:  make(chan error, 1),
		gone:     make(chan struct{}),
		ledger:   ledger{debts: map[sysex.Query]*debt{}},
		silences: map[sysex.Op]int{},
	}
	c.workers.Go(c.read)
	go c.write()
	return c
}

// Close closes the port.
func (c *Client) Close() error {
	c.lose(io.ErrClosedPipe)
	err := c.port.Close()
	c.workers.Wait()
	return err
}

// Err returns an [ErrGone] once the port has failed.
func (c *Client) Err() error {
	select {
	case <-c.gone:
		return c.cause
	default:
		return nil
	}
}

// Commands returns how many commands have been sent, or may have been.
func (c *Client) Commands() int { return c.commands }

// Send sends a command, once.
func (c *Client) Send(command sysex.Command) error {
	c.commands++
	return c.Notify(command)
}

// Notify is [Client.Send] for a command that changes neither the preset nor a file, and so is not counted.
func (c *Client) Notify(command sysex.Command) error {
	frame, err := sysex.Encode(c.id, command)
	if err != nil {
		return err
	}
	return c.put(frame)
}

func (c *Client) lose(cause error) {
	c.goneOnce.Do(func() {
		c.cause = fmt.Errorf("%w (%w)", ErrGone, cause)
		close(c.gone)
	})
}

// read runs all the time, because a kernel's MIDI buffer is smaller than a screenshot.
func (c *Client) read() {
	scanner := sysex.Scanner{ID: c.id}
	buffer := make([]byte, 4096)
	for c.Err() == nil {
		n, err := c.port.Read(buffer)
		before := scanner.Partial()
		for _, frame := range scanner.Feed(buffer[:n]) {
			c.deliver(frame)
		}
		if partial := scanner.Partial(); partial > 0 && partial != before {
			c.partial.Store(int64(partial))
			select {
			case c.arriving <- struct{}{}:
			default:
			}
		}
		if err != nil {
			c.lose(err)
		}
	}
}

func (c *Client) deliver(frame sysex.Frame) {
	for {
		select {
		case c.frames <- frame:
			return
		default:
		}
		select {
		case <-c.frames:
		default:
		}
	}
}

// write has a goroutine of its own so that a port that stops taking bytes cannot hang a call.
func (c *Client) write() {
	for {
		select {
		case data := <-c.outgoing:
			_, err := c.port.Write(data)
			c.written <- err
		case <-c.gone:
			return
		}
	}
}

func (c *Client) put(frame sysex.Frame) error {
	if err := c.Err(); err != nil {
		return err
	}
	select {
	case c.outgoing <- frame.Bytes():
	case <-c.gone:
		return c.cause
	}
	stuck := time.NewTimer(writeTimeout)
	defer stuck.Stop()
	select {
	case err := <-c.written:
		if err == nil {
			return nil
		}
		c.lose(err)
	case <-stuck.C:
		c.lose(errors.New("the port takes no more bytes"))
	}
	return c.cause
}

// Pause waits for d, unless ctx ends first.
func Pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
