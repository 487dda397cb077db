package stdio

import (
	"bytes"
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// codeBusy is in the range that JSON-RPC leaves to servers.
const codeBusy = -32000

// handle deals with one message. It returns what is left to run, or nil; until
// that has run, data must not change.
func (c *conn) handle(data []byte, in *batch) (task func()) {
	message, err := wire.Parse(data)
	switch {
	case err != nil:
		c.refuse(in, message.ID, err)
	case message.Method == "":
		c.bridge.passReply(data)
	case message.ID.IsValid():
		return c.handleRequest(&message, &call{id: message.ID, size: len(data), batch: in})
	case message.Method == "notifications/cancelled":
		c.withdraw(message.Params)
	default:
		c.bridge.pass(&jsonrpc.Request{Method: message.Method, Params: bytes.Clone(message.Params)})
	}
	return nil
}

func (c *conn) handleRequest(message *wire.Message, call *call) (task func()) {
	from := c.senders.identify(c.session, message)
	call.modern = from.modern
	tool := c.classify(message, call)
	short := tool != nil && from.plain && !message.Resumes

	call.ctx, call.cancel = context.WithCancelCause(c.ctx)
	if err := c.calls.admit(call, func() { go c.out.flush() }); err != nil {
		defer call.cancel(nil)
		switch {
		case errors.Is(err, errDuplicate):
			c.refuse(call.batch, call.id, wire.InvalidRequest("%v", err))
		case short:
			tool.Refuse(err)
			result, _ := tool.Run(call.ctx, engine.Request{ID: call.id})
			c.send(call.batch, call.id, func(buf []byte) []byte { return c.appendResult(buf, call, &result) })
		default:
			c.refuse(call.batch, call.id, &jsonrpc.Error{Code: codeBusy, Message: err.Error()})
		}
		return nil
	}
	call.batch.expect()

	method, params, waits := message.Method, message.Params, call.turn.ready != nil
	if waits || !short {
		params = bytes.Clone(params)
	}
	run := func() { c.bridge.passCall(call, method, params) }
	if short {
		run = func() { c.runShort(call, tool, from.Sender, params) }
	}
	switch {
	case waits:
		if short {
			tool.Detach()
		}
		go c.runInTurn(call, run, short)
	case short:
		return run
	default:
		run()
		if call.answered != nil {
			<-call.answered
		}
	}
	return nil
}

// classify says how a request is ordered, and decodes it if it calls a tool that is on.
func (c *conn) classify(message *wire.Message, call *call) *engine.ToolCall {
	e := c.server.Engine
	switch message.Method {
	case "tools/call":
		tool := e.Prepare(string(wire.Unquote(message.Name)), message.Arguments)
		if tool != nil {
			call.ordered = true
			call.turn.state, call.turn.shared = tool.State()
		}
		return tool
	case "resources/read":
		call.ordered, call.turn = true, turn{state: e.ResourceState(string(wire.Unquote(message.URI))), shared: true}
	case "resources/subscribe", "resources/unsubscribe":
		call.ordered, call.turn = true, turn{state: e.ResourceState(string(wire.Unquote(message.URI)))}
	case "prompts/get":
		call.ordered, call.turn = true, turn{state: e.PromptState(string(wire.Unquote(message.Name)), message.Arguments), shared: true}
	case "subscriptions/listen":
		call.endless = true
	case "initialize", "logging/setLevel":
		call.answered = make(chan struct{}) // they change how the next line is served
	}
	return nil
}

func (c *conn) runInTurn(call *call, run func(), short bool) {
	defer c.out.flush()
	select {
	case <-call.turn.ready:
	case <-call.ctx.Done():
	}
	// A cancelled call on the short path fails without reaching its handler. The SDK would start it.
	if call.ctx.Err() != nil && !short {
		cancelled := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the call was cancelled"}
		c.answer(call, func(buf []byte) []byte { return wire.AppendError(buf, call.id, cancelled) })
		return
	}
	run()
}

func (c *conn) withdraw(params []byte) {
	wire.Members(params, func(key, value []byte) {
		if string(key) != "requestId" {
			return
		}
		id, _ := wire.ParseID(value)
		if call := c.calls.find(id); call != nil {
			call.cancel(errWithdrawn)
		}
	})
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
