package stdio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// bridge is the connection as go-sdk sees it. The SDK's own ends at the first
// bad line, and drops the replies that are due at the end of input.
type bridge struct {
	conn      *conn
	incoming  chan jsonrpc.Message
	closed    chan struct{}
	closeOnce sync.Once

	mu sync.Mutex
	// asked holds the server's unanswered requests. It is nil once the input has ended.
	asked map[jsonrpc.ID]bool
}

func (b *bridge) Connect(context.Context) (mcp.Connection, error) { return b, nil }

func (b *bridge) SessionID() string { return "" }

func (b *bridge) Close() error {
	b.closeOnce.Do(func() { close(b.closed) })
	return nil
}

func (b *bridge) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-b.incoming:
		return message, nil
	case <-b.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (b *bridge) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if reply, ok := message.(*jsonrpc.Response); ok && reply.Error != nil && len(data) > maxError {
		data = wire.AppendError(nil, reply.ID, cutShort(reply.Error))
	}
	encode := func(buf []byte) []byte { return append(buf, data...) }
	switch message := message.(type) {
	case *jsonrpc.Response:
		if call := b.conn.calls.find(message.ID); call != nil {
			call.stopRelaying()
			b.conn.answer(call, encode)
		}
	case *jsonrpc.Request:
		if message.IsCall() && !b.expectReply(message.ID) {
			go b.pass(unanswerable(message.ID))
			return nil
		}
		b.conn.out.add(encode)
	}
	// A handler that reports progress must not wait on the client.
	go b.conn.out.flush()
	return nil
}

// maxError bounds an error reply: the SDK's may quote a whole request, which would overflow the client.
const maxError = 32 << 10

func cutShort(err error) *jsonrpc.Error {
	short := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("%.1000s… (cut short)", err.Error())}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		short.Code = coded.Code
	}
	return short
}

func (b *bridge) pass(message jsonrpc.Message) {
	select {
	case b.incoming <- message:
	case <-b.closed:
	}
}

// passCall gives the SDK a request, and later its cancellation if there is one.
func (b *bridge) passCall(call *call, method string, params []byte) {
	passed := make(chan struct{})
	defer close(passed)
	call.stopRelaying = context.AfterFunc(call.ctx, func() {
		<-passed
		params, _ := json.Marshal(mcp.CancelledParams{RequestID: call.id.Raw()})
		b.pass(&jsonrpc.Request{Method: "notifications/cancelled", Params: params})
	})
	b.pass(&jsonrpc.Request{ID: call.id, Method: method, Params: params})
}

func (b *bridge) expectReply(id jsonrpc.ID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.asked != nil {
		b.asked[id] = true
	}
	return b.asked != nil
}

// passReply gives the SDK the client's reply. A broken one is dropped: JSON-RPC never answers a reply.
func (b *bridge) passReply(data []byte) {
	message, _ := jsonrpc.DecodeMessage(bytes.Clone(data))
	if reply, ok := message.(*jsonrpc.Response); ok {
		b.mu.Lock()
		delete(b.asked, reply.ID)
		b.mu.Unlock()
		b.pass(reply)
	}
}

// endQuestions fails the server's requests, which nothing can answer after the end of input.
func (b *bridge) endQuestions() {
	b.mu.Lock()
	ids := slices.Collect(maps.Keys(b.asked))
	b.asked = nil
	b.mu.Unlock()
	for _, id := range ids {
		b.pass(unanswerable(id))
	}
}

func unanswerable(id jsonrpc.ID) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the client's input ended before it answered"}}
}
