// Package wire reads the envelope of a JSON-RPC message in one pass, and
// writes replies without reflection. Start at [Parse].
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// MaxMessage is the size of the longest message, in bytes.
const MaxMessage = 32 << 20

// envelopeLevels leave a call's arguments all their levels, inside the message and its params.
const envelopeLevels = 2

// maxBatch is the number of messages in the longest batch.
const maxBatch = 1000

// Message is a request, a notification or a reply. Its byte slices are JSON
// values inside the parsed data, or nil if absent.
type Message struct {
	// ID is not valid in a notification.
	ID jsonrpc.ID
	// Method is empty in a reply.
	Method string
	Params []byte
	// These are members of Params.
	Name, URI, Arguments, Meta []byte
	// Resumes is whether Params carry answers to an earlier result's input requests.
	Resumes bool
}

// Parse reads one message. With an error, the message holds only the id to
// answer to, if there is one.
func Parse(data []byte) (Message, *jsonrpc.Error) {
	var head envelope
	if err := codec.Scan(data, envelopeLevels, func(s *codec.Scanner) {
		s.Members(func(key []byte) { head.read(s, key) })
	}); err != nil {
		var outline Outline
		outline.Add(data)
		return Message{ID: outline.ID()}, syntaxError(err)
	}
	if !startsWith(data, '{') {
		return Message{}, InvalidRequest("a message must be a JSON object")
	}
	if err := head.check(); err != nil {
		return Message{ID: head.ID}, err
	}
	return head.Message, nil
}

// IsBatch reports whether data starts as an array.
func IsBatch(data []byte) bool { return startsWith(data, '[') }

// Split returns the messages of a batch, unparsed.
func Split(batch []byte) ([][]byte, *jsonrpc.Error) {
	var messages [][]byte
	if err := codec.Scan(batch, envelopeLevels+1, func(s *codec.Scanner) {
		s.Items(func() {
			if message := s.Value(); len(messages) <= maxBatch {
				messages = append(messages, message)
			}
		})
	}); err != nil {
		return nil, syntaxError(err)
	}
	if len(messages) == 0 || len(messages) > maxBatch {
		return nil, InvalidRequest("a batch must hold from 1 to %d messages", maxBatch)
	}
	return messages, nil
}

type envelope struct {
	Message
	version, id, method []byte
	isReply             bool
}

func (e *envelope) read(s *codec.Scanner, key []byte) {
	switch string(key) {
	case "jsonrpc":
		e.version = s.Value()
	case "id":
		e.id = s.Value()
	case "method":
		e.method = s.Value()
	case "params":
		e.readParams(s)
	case "result", "error":
		e.isReply = true
		s.Value()
	default:
		s.Value()
	}
}

func (e *envelope) readParams(s *codec.Scanner) {
	e.Message = Message{}
	e.Params = s.Members(func(key []byte) {
		value := s.Value()
		switch string(key) {
		case "name":
			e.Name = value
		case "uri":
			e.URI = value
		case "arguments":
			e.Arguments = value
		case "_meta":
			e.Meta = value
		case "inputResponses", "requestState":
			e.Resumes = true
		}
	})
}

func (e *envelope) check() *jsonrpc.Error {
	var ok bool
	if e.ID, ok = ParseID(e.id); !ok {
		return InvalidRequest(`"id" must be a string or a 64-bit integer`)
	}
	if string(Unquote(e.version)) != "2.0" {
		return InvalidRequest(`"jsonrpc" must be "2.0"`)
	}
	if e.method == nil && e.isReply {
		return nil
	}
	if e.Method = string(Unquote(e.method)); e.Method == "" {
		return InvalidRequest(`"method" must be a name, such as "tools/call"`)
	}
	return nil
}

// ParseID reads a valid JSON value as an id. An absent or null one gives the zero id.
func ParseID(value []byte) (jsonrpc.ID, bool) {
	if value == nil || value[0] == 'n' {
		return jsonrpc.ID{}, true
	}
	var raw any = json.Number(value)
	if value[0] == '"' {
		raw = string(Unquote(value))
	} else if !isInteger(string(value)) {
		return jsonrpc.ID{}, false
	}
	id, err := jsonrpc.MakeID(raw)
	return id, err == nil
}

func isInteger(number string) bool {
	if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		return true
	}
	f, err := strconv.ParseFloat(number, 64)
	return err == nil && f == math.Trunc(f) && math.Abs(f) <= 1<<53
}

// CodeRefused is for a request that was not run: the server is busy, or the caller may not. JSON-RPC leaves its range to servers.
const CodeRefused = -32000

// InvalidRequest returns the error for a message that is JSON but not a request.
func InvalidRequest(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// TooLong returns the error for a message over [MaxMessage].
func TooLong() *jsonrpc.Error {
	return InvalidRequest("the message is over the limit of %d MiB; send it in smaller parts", MaxMessage>>20)
}

func syntaxError(err error) *jsonrpc.Error {
	if errors.Is(err, codec.ErrTooDeep) {
		return InvalidRequest("the message is nested deeper than the limit of %d levels", codec.MaxDepth)
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "cannot read the message: " + err.Error()}
}
