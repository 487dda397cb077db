package stdio

import (
	"bytes"
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// handle deals with one message. It returns what is left to run, or nil; until
// that has run, data must not change.
func (c *conn) handle(data []byte, in *batch) (task func()) {
	message, err := wire.Parse(data)
	switch {
	case err != nil:
		c.refuse(in, message.ID, err)
	case message.Method == "":
		c.inputRequests.answer(data)
	case message.ID.IsValid():
		return c.handleRequest(message, &call{id: message.ID, size: len(data), batch: in})
	case message.Method == "notifications/cancelled":
		c.withdraw(message.Params)
	default:
		c.pipe.Pass(&jsonrpc.Request{Method: message.Method, Params: bytes.Clone(message.Params)})
	}
	return nil
}

func (c *conn) handleRequest(message wire.Message, call *call) (task func()) {
	// A client that tires of waiting for server/discover shakes hands on the same pipe.
	if message.Method == "initialize" && c.discovered && !c.peer.Initialized() {
		c.discovered = false
		c.openSession()
	}
	request := c.server.Read(message, c.peer)
	call.modern, call.pipe = request.Modern(), c.pipe
	c.discovered = c.discovered || call.modern
	c.classify(request, call)

	call.ctx, call.cancel = context.WithCancelCause(c.ctx)
	if err := c.calls.admit(call, func() { go c.out.flush() }); err != nil {
		c.turnAway(request, call, err)
		return nil
	}
	call.batch.expect()

	waits := call.turn.ready != nil
	if waits || !request.Plain {
		request.Detach()
	}
	switch {
	case waits:
		go c.runInTurn(call, request)
	case request.Plain:
		return func() { c.run(call, request) }
	default:
		c.run(call, request)
		if call.answered != nil {
			<-call.answered
		}
	}
	return nil
}

// classify says how a request is ordered.
func (c *conn) classify(request *protocol.Request, call *call) {
	switch request.Method {
	case engine.CallTool, engine.ReadResource, engine.GetPrompt:
		call.ordered, call.turn.name = request.Call.Known(), request.Call.Name()
		call.turn.state, call.turn.shared = request.Call.State()
	case engine.Subscribe, "resources/unsubscribe":
		call.ordered, call.turn.name = true, request.Method
		call.turn.state, _ = c.server.Engine.Resource(string(wire.Unquote(request.URI))).State()
	case "subscriptions/listen":
		call.endless = true
	case "initialize", "logging/setLevel":
		call.answered = make(chan struct{}) // they change how the next line is served
	}
}

// turnAway answers a request for which there is no room.
func (c *conn) turnAway(request *protocol.Request, call *call, why error) {
	defer call.cancel(nil)
	switch {
	case errors.Is(why, errDuplicate):
		c.refuse(call.batch, call.id, wire.InvalidRequest("%v", why))
	case request.Plain && request.Call != nil:
		request.Call.Refuse(engine.Busy.Wrap(why))
		request.Run(call.ctx, nil)
		c.send(call.batch, call.id, request.AppendReply)
	default:
		c.refuse(call.batch, call.id, &jsonrpc.Error{Code: wire.CodeRefused, Message: why.Error()})
	}
}

// runInTurn waits for a call's turn. One that is cancelled meanwhile fails without reaching its handler.
func (c *conn) runInTurn(call *call, request *protocol.Request) {
	defer c.out.flush()
	select {
	case <-call.turn.ready:
	case <-call.ctx.Done():
	}
	c.run(call, request)
}

func (c *conn) run(call *call, request *protocol.Request) {
	if request.Plain {
		if request.Run(call.ctx, call.pipe.Session) {
			c.answer(call, request.AppendReply)
			return
		}
		request.Detach()
	}
	c.passToSDK(call, request)
}

func (c *conn) withdraw(params []byte) {
	id, _ := wire.ParseID(wire.Member(params, "requestId"))
	if call := c.calls.find(id); call != nil {
		call.cancel(errWithdrawn)
	}
}

// answer ends a call with the reply that encode appends.
func (c *conn) answer(call *call, encode func(buf []byte) []byte) {
	c.calls.retire(call)
	if !call.modern || !errors.Is(context.Cause(call.ctx), errWithdrawn) {
		c.send(call.batch, call.id, encode)
	}
	call.batch.done(c.out)
	c.calls.release(call)
	call.cancel(nil)
	if call.answered != nil {
		close(call.answered)
	}
}

func (c *conn) refuse(in *batch, id jsonrpc.ID, err *jsonrpc.Error) {
	c.send(in, id, func(buf []byte) []byte { return wire.AppendError(buf, id, err) })
}

func (c *conn) send(in *batch, id jsonrpc.ID, encode func(buf []byte) []byte) {
	if in != nil {
		in.add(id, encode(nil))
		return
	}
	c.out.add(encode)
}
