package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Client is what a client can be asked. The zero value can be asked nothing.
type Client struct {
	// Modern is whether it speaks a protocol with no handshake: 2026-07-28 or later.
	Modern                       bool
	Elicitation, Sampling, Roots bool
}

// Question is one request to the client.
type Question struct {
	Key     string
	Request mcp.InputRequest
}

// Answer is the client's reply to a question.
type Answer struct {
	Accepted bool            `json:"accepted,omitempty"`
	Values   json.RawMessage `json:"values,omitempty"`
	Text     string          `json:"text,omitempty"`
	Roots    []string        `json:"roots,omitempty"`
}

// Pending ends a call that must be made again, with answers.
type Pending struct {
	Questions mcp.InputRequestMap
	// Answers are those that the client has given so far.
	Answers map[string]Answer
}

func (*Pending) Error() string { return "the call is waiting for the client's answers" }

// missingCapability is the name of a capability that the client lacks.
type missingCapability string

func (m missingCapability) Error() string {
	return fmt.Sprintf("this call has a question for the client, which does not offer %s", string(m))
}

// CheckAsk returns why the client cannot be sent that request, or nil.
func (c Client) CheckAsk(request mcp.InputRequest) error {
	name, offered := "sampling", c.Sampling
	switch request.(type) {
	case *mcp.ElicitParams:
		name, offered = "elicitation", c.Elicitation
	case *mcp.ListRootsParams:
		name, offered = "roots", c.Roots
	}
	if !offered {
		return missingCapability(name)
	}
	return nil
}

// Client returns what the call's sender can be asked.
func (s *Scope) Client() Client { return s.request.Client }

// Ask returns the answers if the client has given them all, and otherwise a [*Pending].
func (s *Scope) Ask(questions []Question) ([]Answer, error) {
	answers := make([]Answer, len(questions))
	open := mcp.InputRequestMap{}
	for i, question := range questions {
		var answered bool
		if answers[i], answered = s.request.Answers[question.Key]; answered {
			continue
		}
		if err := s.request.Client.CheckAsk(question.Request); err != nil {
			return nil, err
		}
		open[question.Key] = question.Request
	}
	if len(open) == 0 {
		return answers, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = &Pending{Questions: open, Answers: s.request.Answers}
	return nil, s.pending
}

// interruption returns what the protocol, rather than a result, must say of a
// handler's error, or nil. It does not rely on the handler wrapping Ask's error.
func (s *Scope) interruption(err error) error {
	if err == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending != nil {
		return s.pending
	}
	if missing, ok := errors.AsType[missingCapability](err); ok && s.request.Client.Modern {
		return &jsonrpc.Error{
			Code:    mcp.CodeMissingRequiredClientCapabilities,
			Message: missing.Error(),
			Data:    fmt.Appendf(nil, `{"requiredCapabilities":{%q:{}}}`, string(missing)),
		}
	}
	return nil
}
