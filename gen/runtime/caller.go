package runtime

import (
	"context"
	"encoding/json"
)

// Caller is a connection to a server, as a generated client needs it.
type Caller interface {
	// CallTool returns a [*ToolError] if the result has isError.
	CallTool(ctx context.Context, name string, arguments json.RawMessage) (Result, error)
	ReadResource(ctx context.Context, uri string) (Contents, error)
}

// ToolError is a result with isError.
type ToolError struct {
	Text string
	// Structured is the toolset's failure shape, if it declares one.
	Structured json.RawMessage
}

func (e *ToolError) Error() string { return e.Text }
