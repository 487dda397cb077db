package stdio

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// runShort runs a tool call without the SDK, which would parse it five more times.
func (c *conn) runShort(call *call, tool *engine.ToolCall, from protocol.Sender, params []byte) {
	result, err := tool.Run(call.ctx, c.server.Request(call.ctx, call.id, from))
	if err == nil {
		c.answer(call, func(buf []byte) []byte { return c.appendResult(buf, call, &result) })
	} else if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		c.answer(call, func(buf []byte) []byte { return wire.AppendError(buf, call.id, refusal) })
	} else {
		// The handler has questions, which the SDK knows how to put in each protocol version.
		c.bridge.passCall(call, "tools/call", bytes.Clone(params))
	}
}

func (c *conn) appendResult(buf []byte, call *call, result *engine.Result) []byte {
	buf = append(wire.AppendHead(buf, call.id), `"result":{`...)
	if !call.modern {
		return append(result.AppendMembers(buf), "}}"...)
	}
	return append(result.AppendMembers(append(buf, c.resultMeta...)), `,"resultType":"complete"}}`...)
}

func resultMeta(server *mcp.Implementation) []byte {
	info, _ := json.Marshal(server) // only strings
	return fmt.Appendf(nil, `"_meta":{%q:%s},`, mcp.MetaKeyServerInfo, info)
}

// sender is who sent a request.
type sender struct {
	protocol.Sender
	modern bool
	// plain is whether the SDK would have nothing to refuse or to add.
	plain bool
}

// senders remembers the client, so that it is not decoded for each request.
type senders struct {
	// older is set once the session has been initialized.
	older *engine.Client
	// A modern client describes itself in every request: this is the last valid description.
	capabilities, info []byte
	modern             engine.Client
}

func (s *senders) identify(session *mcp.ServerSession, message *wire.Message) sender {
	from := sender{Sender: protocol.Sender{Session: session}}
	var version, capabilities, info []byte
	isObject := wire.Members(message.Meta, func(key, value []byte) {
		switch string(key) {
		case mcp.MetaKeyProtocolVersion:
			version = wire.Unquote(value)
		case mcp.MetaKeyClientCapabilities:
			capabilities = value
		case mcp.MetaKeyClientInfo:
			info = value
		case mcp.MetaKeyLogLevel:
			from.WantsLogs = true
		case "progressToken":
			if string(value) != "null" {
				from.ProgressToken = json.RawMessage(bytes.Clone(value))
			}
		}
	})
	from.modern = string(version) >= protocol.ModernVersion
	switch {
	case from.WantsLogs, message.Meta != nil && !isObject:
	case string(version) == protocol.ModernVersion:
		from.plain, from.Client = s.isKnown(capabilities, info), s.modern
	case version == nil && capabilities == nil && s.isInitialized(session):
		from.plain, from.Client = true, *s.older
	}
	return from
}

func (s *senders) isInitialized(session *mcp.ServerSession) bool {
	if s.older == nil {
		if params := session.InitializeParams(); params != nil {
			s.older = new(protocol.ClientOf(params.Capabilities, false))
		}
	}
	return s.older != nil
}

// isKnown reports whether the last request described its client in the same
// words. The first to do so is left to the SDK, which starts its session from it.
func (s *senders) isKnown(capabilities, info []byte) bool {
	if s.capabilities != nil && bytes.Equal(capabilities, s.capabilities) && bytes.Equal(info, s.info) {
		return true
	}
	var offered *struct {
		mcp.ClientCapabilities
		Roots *mcp.RootCapabilities `json:"roots"`
	}
	if json.Unmarshal(capabilities, &offered) != nil || offered == nil {
		return false
	}
	if described := (*mcp.Implementation)(nil); info != nil && (json.Unmarshal(info, &described) != nil || described == nil) {
		return false
	}
	offered.RootsV2 = offered.Roots
	s.capabilities, s.info, s.modern = bytes.Clone(capabilities), bytes.Clone(info), protocol.ClientOf(&offered.ClientCapabilities, true)
	return false
}
