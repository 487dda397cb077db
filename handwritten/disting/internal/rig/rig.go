// Package rig is for tests: a simulated module on a cable that can be made slow or faulty.
package rig

import (
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/port"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Fault stands between the cable and the module. It returns the writes that go
// back for a request; deliver gives the request to the module and returns its reply.
type Fault func(request sysex.Request, deliver func() []byte) [][]byte

// Rig is a module, and a log of what it was sent.
type Rig struct {
	tb testing.TB
	*sim.Module
	// ID is the module's SysEx ID, and Pace how long a message of some bytes takes. Set them before connecting.
	ID   byte
	Pace func(bytes int) time.Duration

	mu       sync.Mutex
	fault    Fault
	requests []sysex.Request
}

// New returns a module with that catalogue, as it comes.
func New(tb testing.TB, catalogue *sim.Catalogue) *Rig {
	return &Rig{tb: tb, Module: sim.New(catalogue, catalogue.NewState())}
}

// SetFault applies a fault from now on; nil repairs the cable.
func (r *Rig) SetFault(fault Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault = fault
}

// Requests returns what has been sent since it was last called.
func (r *Rig) Requests() []sysex.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

// Commands is [Rig.Requests] with only those that [Changes] reports.
func (r *Rig) Commands() []sysex.Request {
	return slices.DeleteFunc(r.Requests(), func(request sysex.Request) bool {
		return !Changes(request)
	})
}

// Changes reports whether a request may change the preset or a file.
func Changes(request sysex.Request) bool {
	switch request := request.(type) {
	case *sysex.Query, *sysex.Wake, *sysex.SetClock:
		return false
	case *sysex.CardRequest:
		return request.Action.Changes()
	}
	return true
}

// Panel changes the module behind the client's back, as its front panel would.
func (r *Rig) Panel(commands ...sysex.Command) {
	for _, command := range commands {
		r.handle(command)
	}
}

// Peek answers a query without the cable.
func (r *Rig) Peek(q sysex.Query, reply sysex.Reply) {
	r.tb.Helper()
	scanner := sysex.Scanner{ID: r.ID}
	frames := scanner.Feed(r.handle(&q))
	if len(frames) != 1 {
		r.tb.Fatalf("the module does not answer %+v", q)
	}
	_, body, _ := sysex.Answered(frames[0])
	if err := sysex.DecodeReply(body, reply); err != nil {
		r.tb.Fatal(err)
	}
}

// Card carries out a request to the SD card without the cable.
func (r *Rig) Card(request sysex.CardRequest) sysex.CardReply {
	r.tb.Helper()
	scanner := sysex.Scanner{ID: r.ID}
	frames := scanner.Feed(r.handle(&request))
	if len(frames) != 1 {
		r.tb.Fatalf("the module does not answer %+v", request)
	}
	reply, err := sysex.DecodeCardReply(frames[0].Payload)
	if err != nil {
		r.tb.Fatal(err)
	}
	return reply
}

// Raw returns a parameter's value.
func (r *Rig) Raw(slot, number int) int {
	r.tb.Helper()
	var value sysex.Value
	r.Peek(sysex.Query{Op: sysex.AskValue, Slot: slot, Number: number}, &value)
	return value.Raw
}

// Reply encodes a reply that the module would not give.
func (r *Rig) Reply(q sysex.Query, reply sysex.Reply) []byte {
	frame, err := sysex.EncodeReply(r.ID, q, reply)
	if err != nil {
		r.tb.Error(err)
	}
	return frame.Bytes()
}

func (r *Rig) handle(request sysex.Request) []byte {
	frame, err := sysex.Encode(r.ID, request)
	if err != nil {
		r.tb.Error(err)
	}
	return r.Handle(frame)
}

// serve answers requests until the stream fails.
func (r *Rig) serve(in io.Reader, out func([]byte)) {
	scanner := sysex.Scanner{ID: r.ID}
	buffer := make([]byte, 1024)
	for {
		n, err := in.Read(buffer)
		for _, frame := range scanner.Feed(buffer[:n]) {
			r.wait(len(frame.Bytes()))
			for _, data := range r.respond(frame) {
				r.wait(len(data))
				out(data)
			}
		}
		if err != nil {
			return
		}
	}
}

func (r *Rig) wait(bytes int) {
	if r.Pace != nil && bytes > 0 {
		time.Sleep(r.Pace(bytes))
	}
}

func (r *Rig) respond(frame sysex.Frame) [][]byte {
	request, err := sysex.DecodeRequest(frame)
	if err != nil {
		r.tb.Errorf("the module was sent % X: %v", frame.Bytes(), err)
		return nil
	}
	r.mu.Lock()
	r.requests = append(r.requests, request)
	fault := r.fault
	r.mu.Unlock()
	deliver := func() []byte { return r.Handle(frame) }
	if fault == nil {
		return [][]byte{deliver()}
	}
	return fault(request, deliver)
}

// Connect returns a cable in memory. Closing it frees all that it uses.
func (r *Rig) Connect() io.ReadWriteCloser {
	c := &cable{Inbox: port.NewInbox(), sent: port.NewInbox()}
	c.served.Go(func() { r.serve(c.sent, c.Push) })
	return c
}

type cable struct {
	*port.Inbox
	sent   *port.Inbox
	served sync.WaitGroup
}

func (c *cable) Write(data []byte) (int, error) {
	c.sent.Push(data)
	return len(data), nil
}

func (c *cable) Close() error {
	_ = c.sent.Close()
	c.served.Wait()
	return c.Inbox.Close()
}

// IsQuery reports whether a request is a query of that kind.
func IsQuery(request sysex.Request, op sysex.Op) bool {
	q, ok := request.(*sysex.Query)
	return ok && q.Op == op
}

// Silent ignores every query of those kinds.
func Silent(ops ...sysex.Op) Fault {
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		if q, ok := request.(*sysex.Query); ok && slices.Contains(ops, q.Op) {
			return nil
		}
		return [][]byte{deliver()}
	}
}

// Dead loses everything.
func Dead(sysex.Request, func() []byte) [][]byte { return nil }

// DINPace is a MIDI cable: ten bits a byte.
func DINPace(bytes int) time.Duration { return time.Duration(bytes) * 10 * time.Second / port.DINBaud }
