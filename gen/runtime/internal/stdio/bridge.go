package stdio

import (
	"bytes"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
)

// inputRequests holds the server's unanswered requests to the client: elicitation, sampling and roots.
type inputRequests struct {
	mu sync.Mutex
	// asked is nil once the input has ended.
	asked map[jsonrpc.ID]*protocol.Pipe
}

// openSession gives later messages a new go-sdk session. The old one still answers those that it has.
func (c *conn) openSession() {
	var pipe *protocol.Pipe
	pipe = c.server.NewPipe(nil, func(message jsonrpc.Message, encoded []byte) { c.fromSDK(pipe, message, encoded) })
	c.pipe, c.peer = pipe, new(protocol.Peer)
}

// passToSDK gives go-sdk a request, which ends with its call's context.
func (c *conn) passToSDK(call *call, request *protocol.Request) {
	var ticket string
	ticket, call.unlend = request.Lend(call.ctx)
	call.pipe.PassRequest(request, ticket)
}

func (c *conn) fromSDK(pipe *protocol.Pipe, message jsonrpc.Message, encoded []byte) {
	encode := func(buf []byte) []byte { return append(buf, encoded...) }
	switch message := message.(type) {
	case *jsonrpc.Response:
		if call := c.calls.find(message.ID); call != nil {
			call.unlend()
			c.answer(call, encode)
		}
	case *jsonrpc.Request:
		if message.IsCall() && !c.inputRequests.add(message.ID, pipe) {
			go pipe.Pass(unanswerable(message.ID))
			return
		}
		c.out.add(encode)
	}
	// A handler that reports progress must not wait on the client.
	go c.out.flush()
}

func (q *inputRequests) add(id jsonrpc.ID, from *protocol.Pipe) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.asked != nil {
		q.asked[id] = from
	}
	return q.asked != nil
}

// answer gives go-sdk the client's reply. A broken or stray one is dropped: JSON-RPC never answers a reply.
func (q *inputRequests) answer(data []byte) {
	message, _ := jsonrpc.DecodeMessage(bytes.Clone(data))
	if reply, ok := message.(*jsonrpc.Response); ok {
		q.mu.Lock()
		pipe := q.asked[reply.ID]
		delete(q.asked, reply.ID)
		q.mu.Unlock()
		if pipe != nil {
			pipe.Pass(reply)
		}
	}
}

// end fails the server's requests, which nothing can answer after the end of input.
func (q *inputRequests) end() {
	q.mu.Lock()
	asked := q.asked
	q.asked = nil
	q.mu.Unlock()
	for id, pipe := range asked {
		pipe.Pass(unanswerable(id))
	}
}

func unanswerable(id jsonrpc.ID) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the client's input ended before it answered"}}
}
