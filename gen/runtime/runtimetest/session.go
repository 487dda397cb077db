// Package runtimetest runs a server for a test and talks to it as a client would.
//
// [Start] serves in the test's process, and [Spawn] runs a binary from [Build].
// Either gives a [Session], which a generated client can use. The server stops
// when the test ends, and its log is shown if the test failed.
package runtimetest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime"
)

// Session is an initialized stdio connection to a server. It is a
// [runtime.Caller], and is safe for concurrent use.
type Session struct {
	*Process
	sending sync.Mutex
	schemas schemas

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan<- reply
	// unclaimed are the lines that answer no Request; arrived has a token when there may be more.
	unclaimed []string
	arrived   chan struct{}
	ended     chan struct{}
}

type reply struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  *jsonrpc.Error  `json:"error"`
}

// Start serves, in this process, those of the catalogue's toolsets that have a
// constructor in server.Modules. The flags are those of the serve command; the
// environment is not read.
func Start(t testing.TB, server runtime.Server, flags ...string) *Session {
	t.Helper()
	return connect(startInProcess(t, server, flags))
}

// Spawn is [Start] for a built binary.
func Spawn(t testing.TB, binary string, flags ...string) *Session {
	t.Helper()
	return connect(startBinary(t, binary, flags))
}

func connect(p *Process) *Session {
	p.t.Helper()
	s := &Session{Process: p, waiting: map[string]chan<- reply{}, arrived: make(chan struct{}, 1), ended: make(chan struct{})}
	go s.read()
	p.t.Cleanup(func() {
		p.interrupt()
		s.Close()
	})
	hello := `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"runtimetest","version":"1"}}`
	if _, err := s.Request(context.Background(), "initialize", json.RawMessage(hello)); err != nil {
		p.t.Fatalf("initialize: %v", err)
	}
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *Session) read() {
	defer close(s.ended)
	lines := bufio.NewReaderSize(s.stdout, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var message reply
		_ = json.Unmarshal(line, &message) // Next shows a line that is no reply
		s.mu.Lock()
		if waiter := s.waiting[string(message.ID)]; waiter != nil && message.Method == "" {
			delete(s.waiting, string(message.ID))
			waiter <- message
		} else {
			s.unclaimed = append(s.unclaimed, string(line[:len(line)-1]))
			select {
			case s.arrived <- struct{}{}:
			default:
			}
		}
		s.mu.Unlock()
	}
}

// Request sends any request and returns its result. A protocol error is a
// [*jsonrpc.Error]. If ctx ends first, the request is cancelled.
func (s *Session) Request(ctx context.Context, method string, params any) (json.RawMessage, error) {
	answer := make(chan reply, 1)
	s.mu.Lock()
	s.lastID++
	id := fmt.Sprintf(`"request-%d"`, s.lastID)
	s.waiting[id] = answer
	s.mu.Unlock()
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	if err := s.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, encoded)); err != nil {
		return nil, err
	}
	select {
	case <-s.ended:
		if len(answer) == 0 {
			return nil, errors.New("the server ended without answering")
		}
		return (<-answer).unpack()
	case message := <-answer:
		return message.unpack()
	case <-ctx.Done():
		_ = s.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`)
		return nil, ctx.Err()
	case <-time.After(patience):
		return nil, fmt.Errorf("no answer to %s within %v", method, patience)
	}
}

func (r reply) unpack() (json.RawMessage, error) {
	if r.Error != nil {
		return nil, r.Error
	}
	return r.Result, nil
}

func (s *Session) write(line string) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	if _, err := io.WriteString(s.stdin, line+"\n"); err != nil {
		return fmt.Errorf("the server has ended: %w", err)
	}
	return nil
}

// Send writes a line as it is, without waiting. Its reply comes from [Session.Next].
func (s *Session) Send(line string) {
	s.t.Helper()
	if err := s.write(line); err != nil {
		s.t.Errorf("sending %.100s: %v", line, err)
	}
}

// Next returns the next notification, or reply to a line from [Session.Send].
// It returns "" once the server has ended.
func (s *Session) Next() string {
	s.t.Helper()
	for ended := false; ; {
		s.mu.Lock()
		if len(s.unclaimed) > 0 {
			defer s.mu.Unlock()
			line := s.unclaimed[0]
			s.unclaimed = s.unclaimed[1:]
			return line
		}
		s.mu.Unlock()
		if ended {
			return ""
		}
		select {
		case <-s.arrived:
		case <-s.ended:
			ended = true
		case <-time.After(patience):
			s.t.Fatalf("the server sent nothing for %v", patience)
		}
	}
}

// Close ends the server's input, waits for it to answer what is in flight and
// exit, and returns its exit code.
func (s *Session) Close() int {
	s.t.Helper()
	s.stdin.Close()
	code := s.wait()
	s.stdout.Close()
	<-s.ended
	return code
}
