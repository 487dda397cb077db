package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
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

// Connect returns a [Caller] that uses a go-sdk client's session.
func Connect(session *mcp.ClientSession) Caller { return sessionCaller{session} }

type sessionCaller struct{ session *mcp.ClientSession }

func (c sessionCaller) CallTool(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	reply, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return Result{}, err
	}
	var result Result
	if reply.StructuredContent != nil {
		if result.Structured, err = json.Marshal(reply.StructuredContent); err != nil {
			return Result{}, fmt.Errorf("reading the result of %s: %w", name, err)
		}
	}
	var texts []string
	for _, block := range reply.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
		if content := contentOf(block); content != nil && result.Structured == nil {
			result.Content = append(result.Content, content)
		}
	}
	if reply.IsError {
		return Result{}, &ToolError{Text: strings.Join(texts, "\n"), Structured: result.Structured}
	}
	return result, nil
}

// contentOf returns nil for the kinds of block that a handler cannot return.
func contentOf(block mcp.Content) Content {
	switch block := block.(type) {
	case *mcp.TextContent:
		return Text(block.Text)
	case *mcp.ImageContent:
		return Image{MIMEType: block.MIMEType, Data: block.Data}
	case *mcp.AudioContent:
		return Audio{MIMEType: block.MIMEType, Data: block.Data}
	case *mcp.EmbeddedResource:
		if block.Resource != nil {
			return contentsOf(block.Resource)
		}
	}
	return nil
}

func (c sessionCaller) ReadResource(ctx context.Context, uri string) (Contents, error) {
	reply, err := c.session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		return Contents{}, err
	}
	if len(reply.Contents) == 0 || reply.Contents[0] == nil {
		return Contents{}, fmt.Errorf("the server sent no contents for %s", uri)
	}
	return contentsOf(reply.Contents[0]), nil
}
