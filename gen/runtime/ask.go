package runtime

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Question is an input request, to [Ask] the client: elicitation by a [Form], a [Sample] from its model, or its [Roots].
// Its Key tells it from the call's other questions.
type Question interface{ question() engine.InputRequest }

// Form asks the user to fill in a form. Schema is a JSON Schema of a flat object.
type Form struct {
	Key     string
	Message string
	Schema  json.RawMessage
}

// Sample asks the client's model to answer a prompt.
type Sample struct {
	Key       string
	Prompt    string
	MaxTokens int64
}

// Roots asks for the URIs of the folders that the client works in.
type Roots struct{ Key string }

// Answer is the client's reply to a [Question].
type Answer struct {
	// Accepted is false if the user declined or dismissed a form.
	Accepted bool
	// Values is an accepted form's JSON object. Check it like any other input.
	Values json.RawMessage
	// Text answers a [Sample], and Roots answers [Roots].
	Text  string
	Roots []string
}

// Ask returns the client's answers, in the order of the questions.
//
// Until the client has answered, Ask returns an error, which the handler must
// return. The runtime then puts the questions, and calls the handler again from
// its start, perhaps on another replica. So ask before changing anything.
// Only tools and prompts can ask, and only what [CanAsk] allows.
func Ask(ctx context.Context, questions ...Question) ([]Answer, error) {
	scope := engine.ScopeOf(ctx)
	if scope == nil {
		return nil, errors.New("runtime.Ask needs a handler's context")
	}
	answers, err := scope.Ask(mapSlice(questions, Question.question))
	return mapSlice(answers, func(answer engine.Answer) Answer { return Answer(answer) }), err
}

// CanAsk reports whether the client takes that kind of question.
func CanAsk(ctx context.Context, question Question) bool {
	scope := engine.ScopeOf(ctx)
	return scope != nil && scope.Client().CheckAsk(question.question().Request) == nil
}

func (f Form) question() engine.InputRequest {
	return engine.InputRequest{Key: f.Key, Request: &mcp.ElicitParams{Mode: "form", Message: f.Message, RequestedSchema: f.Schema}}
}

func (s Sample) question() engine.InputRequest {
	prompt := &mcp.SamplingMessage{Role: "user", Content: &mcp.TextContent{Text: s.Prompt}}
	return engine.InputRequest{Key: s.Key, Request: &mcp.CreateMessageParams{Messages: []*mcp.SamplingMessage{prompt}, MaxTokens: s.MaxTokens}}
}

func (r Roots) question() engine.InputRequest {
	return engine.InputRequest{Key: r.Key, Request: &mcp.ListRootsParams{}}
}
