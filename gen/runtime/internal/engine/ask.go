package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/profile"
)

// Client is what a client has said of itself. The zero value can be asked nothing.
type Client struct {
	Name string
	// Profile is nil if it needs none.
	Profile *profile.Profile
	// Views is whether it shows MCP Apps.
	Views bool
	// Modern is whether it speaks a protocol with no handshake: 2026-07-28 or later.
	Modern                       bool
	Elicitation, Sampling, Roots bool
}

// InputRequest is one request to the client.
type InputRequest struct {
	Key     string
	Request mcp.InputRequest
}

// Answer is the client's reply to a request.
type Answer struct {
	Accepted bool            `json:"accepted,omitempty"`
	Values   json.RawMessage `json:"values,omitempty"`
	Text     string          `json:"text,omitempty"`
	Roots    []string        `json:"roots,omitempty"`
}

// Pending ends a call that must be made again, with answers.
type Pending struct {
	Requests mcp.InputRequestMap
	// Answers are those that the client has given so far.
	Answers map[string]Answer
}

func (*Pending) Error() string { return "the call is waiting for the client's answers" }

// MissingCapability is the name of a capability that the client lacks.
type MissingCapability string

func (m MissingCapability) Error() string {
	return fmt.Sprintf("this call needs input from the client, which does not offer %s", string(m))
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
		return MissingCapability(name)
	}
	return nil
}

// Client returns what the call's sender can be asked. Only tools and prompts may ask.
func (s *Scope) Client() Client {
	if method := s.call.info.Method; method != CallTool && method != GetPrompt {
		return Client{}
	}
	return s.request.Client
}

// Ask returns the answers if the client has given them all, and otherwise a [*Pending].
func (s *Scope) Ask(requests []InputRequest) ([]Answer, error) {
	answers := make([]Answer, len(requests))
	open := mcp.InputRequestMap{}
	for i, request := range requests {
		var answered bool
		if answers[i], answered = s.request.Answers[request.Key]; answered {
			continue
		}
		if err := s.Client().CheckAsk(request.Request); err != nil {
			return nil, err
		}
		open[request.Key] = request.Request
	}
	if len(open) == 0 {
		return answers, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = &Pending{Requests: open, Answers: s.request.Answers}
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
	if missing, ok := errors.AsType[MissingCapability](err); ok && s.Client().Modern {
		return missing
	}
	return nil
}
