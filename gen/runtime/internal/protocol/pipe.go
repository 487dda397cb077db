package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// TicketHeader holds the ticket by which a request is found again when it comes
// out of go-sdk. A header is all that go-sdk passes on from each request: a
// handler's context descends from the one that opened the session.
const TicketHeader = "Tenon-Ticket"

// Lend returns a ticket for go-sdk to carry. Until done is called, what is run
// for the request has the values of ctx, and ends with it.
func (r *Request) Lend(ctx context.Context) (ticket string, done func()) {
	r.ctx = ctx
	ticket = strconv.FormatUint(r.server.tickets.Add(1), 36)
	r.server.lent.Store(ticket, r)
	return ticket, func() { r.server.lent.Delete(ticket) }
}

// redeem returns nil if the caller has gone.
func (s *Server) redeem(extra *mcp.RequestExtra) *Request {
	if extra == nil {
		return nil
	}
	found, _ := s.lent.Load(extra.Header.Get(TicketHeader))
	r, _ := found.(*Request)
	return r
}

// Pipe is a go-sdk session that is passed its messages one by one. go-sdk's own
// stream ends at the first bad line, and drops the replies that are due at the end of input.
type Pipe struct {
	Session *mcp.ServerSession

	incoming  chan jsonrpc.Message
	write     func(message jsonrpc.Message, encoded []byte)
	closed    chan struct{}
	closeOnce sync.Once
}

// NewPipe opens a session, whose messages to the client go to write. State may be nil.
func (s *Server) NewPipe(state *mcp.ServerSessionState, write func(message jsonrpc.Message, encoded []byte)) *Pipe {
	p := &Pipe{incoming: make(chan jsonrpc.Message), write: write, closed: make(chan struct{})}
	p.Session, _ = s.SDK.Connect(context.Background(), (*connection)(p), &mcp.ServerSessionOptions{State: state}) // only a transport can fail
	return p
}

// Pass gives the session a notification or a reply.
func (p *Pipe) Pass(message jsonrpc.Message) {
	select {
	case p.incoming <- message:
	case <-p.closed:
	}
}

// PassRequest gives the session a request that has been lent.
func (p *Pipe) PassRequest(r *Request, ticket string) {
	p.Pass(&jsonrpc.Request{ID: r.ID, Method: r.Method, Params: r.Params, Extra: &mcp.RequestExtra{Header: http.Header{TicketHeader: {ticket}}}})
}

// Answer returns the reply to a request from [Server.ReadBare].
func (r *Request) Answer(ctx context.Context) []byte {
	if r.Plain && r.Run(ctx, nil) {
		return r.Reply()
	}
	var state *mcp.ServerSessionState
	if r.Method != "initialize" {
		state = &mcp.ServerSessionState{InitializeParams: &mcp.InitializeParams{ProtocolVersion: LastBatchVersion}, InitializedParams: new(mcp.InitializedParams)}
	}
	reply := make(chan []byte, 1)
	pipe := r.server.NewPipe(state, func(message jsonrpc.Message, encoded []byte) {
		if _, isReply := message.(*jsonrpc.Response); isReply {
			reply <- encoded
		}
	})
	defer pipe.Session.Close()
	r.peer = new(Peer) // what it says of itself is for this request alone
	ticket, done := r.Lend(ctx)
	defer done()
	pipe.PassRequest(r, ticket)
	select {
	case encoded := <-reply:
		return encoded
	case <-pipe.closed:
		return wire.AppendError(nil, r.ID, errCancelled)
	}
}

var errCancelled = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the call was cancelled"}

// connection is a pipe as go-sdk sees it.
type connection Pipe

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if reply, ok := message.(*jsonrpc.Response); ok && reply.Error != nil && len(encoded) > maxError {
		encoded = wire.AppendError(nil, reply.ID, cutShort(reply.Error))
	}
	c.write(message, encoded)
	return nil
}

// maxError bounds an error reply: go-sdk's may quote a whole request, which would overflow the client.
const maxError = 32 << 10

func cutShort(err error) *jsonrpc.Error {
	short := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("%.1000s… (cut short)", err.Error())}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		short.Code = coded.Code
	}
	return short
}
