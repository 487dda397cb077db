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
	// Resumes is whether Params carry answers to an earlier result's questions.
	Resumes bool
}

// Parse reads one message. With an error, the message holds only the id to
// answer to, if there is one.
func Parse(data []byte) (Message, *jsonrpc.Error) {
	var head envelope
	s := scanner{data: data}
	isObject := s.peek() == '{'
	if isObject {
		s.members(func(key []byte) { head.read(&s, key) })
	} else {
		s.value()
	}
	if s.end(); s.err != nil {
		var outline Outline
		outline.Add(data)
		return Message{ID: outline.ID()}, syntaxError(s.err)
	}
	if !isObject {
		return Message{}, InvalidRequest("a message must be a JSON object")
	}
	if err := head.check(); err != nil {
		return Message{ID: head.ID}, err
	}
	return head.Message, nil
}

// IsBatch reports whether data starts as an array.
func IsBatch(data []byte) bool {
	s := scanner{data: data}
	return s.peek() == '['
}

// Split returns the messages of a batch, unparsed.
func Split(batch []byte) ([][]byte, *jsonrpc.Error) {
	var messages [][]byte
	s := scanner{data: batch, depth: -1}
	s.peek()
	s.items(func() {
		if message := s.value(); len(messages) <= maxBatch {
			messages = append(messages, message)
		}
	})
	if s.end(); s.err != nil {
		return nil, syntaxError(s.err)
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

func (e *envelope) read(s *scanner, key []byte) {
	switch string(Unquote(key)) {
	case "jsonrpc":
		e.version = s.value()
	case "id":
		e.id = s.value()
	case "method":
		e.method = s.value()
	case "params":
		e.readParams(s)
	case "result", "error":
		e.isReply = true
		s.value()
	default:
		s.value()
	}
}

func (e *envelope) readParams(s *scanner) {
	e.Message = Message{}
	if s.peek() != '{' {
		e.Params = s.value()
		return
	}
	start := s.pos
	s.members(func(key []byte) {
		value := s.value()
		switch string(Unquote(key)) {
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
	e.Params = s.data[start:s.pos]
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

// InvalidRequest returns the error for a message that is JSON but not a request.
func InvalidRequest(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// TooLong returns the error for a message over [MaxMessage].
func TooLong() *jsonrpc.Error {
	return InvalidRequest("the message is over the limit of %d MiB; send it in smaller parts", MaxMessage>>20)
}

func syntaxError(err error) *jsonrpc.Error {
	if errors.Is(err, errTooDeep) {
		return InvalidRequest("the message is nested deeper than the limit of %d levels", codec.MaxDepth)
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not valid JSON: " + err.Error()}
}
