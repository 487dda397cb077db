package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
)

// Caller is a connection to a server, as a generated client needs it.
// [errors.Is] finds a failure's [Code] in the errors that it returns.
type Caller interface {
	// CallTool returns a [*ToolError] if the result has isError.
	CallTool(ctx context.Context, name string, arguments json.RawMessage) (Result, error)
	ReadResource(ctx context.Context, uri string) (Contents, error)
	GetPrompt(ctx context.Context, name string, arguments map[string]string) ([]Message, error)
}

// ToolError is a result with isError.
type ToolError struct {
	Text string
	// Structured is the toolset's failure shape, if it declares one.
	Structured json.RawMessage
	// Code is empty if the failure has none. ID finds it in the server's log, if it is there.
	Code Code
	ID   string
}

func (e *ToolError) Error() string { return e.Text }

// Unwrap returns the failure's code, or nil.
func (e *ToolError) Unwrap() error {
	if e.Code == "" {
		return nil
	}
	return e.Code
}

// Session is the part of a go-sdk client's session that [Connect] uses.
type Session interface {
	CallTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error)
	ReadResource(ctx context.Context, params *mcp.ReadResourceParams) (*mcp.ReadResourceResult, error)
	GetPrompt(ctx context.Context, params *mcp.GetPromptParams) (*mcp.GetPromptResult, error)
}

// Connect returns a [Caller] that uses a go-sdk client's session, an [*mcp.ClientSession].
func Connect(session Session) Caller { return sessionCaller{session} }

type sessionCaller struct{ session Session }

func (c sessionCaller) CallTool(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	reply, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return Result{}, protocol.WithCode(err)
	}
	var result Result
	blocks := reply.Content
	if reply.StructuredContent != nil {
		var isRaw bool
		if result.Structured, isRaw = reply.StructuredContent.(json.RawMessage); !isRaw {
			if result.Structured, err = json.Marshal(reply.StructuredContent); err != nil {
				return Result{}, fmt.Errorf("reading the result of %s: %w", name, err)
			}
		}
		if len(blocks) > 0 {
			if _, repeatsIt := blocks[0].(*mcp.TextContent); repeatsIt {
				blocks = blocks[1:]
			}
		}
	}
	if reply.IsError {
		return Result{}, toolError(reply, result.Structured)
	}
	for _, block := range blocks {
		if content := contentOf(block); content != nil {
			result.Content = append(result.Content, content)
		}
	}
	return result, nil
}

func toolError(reply *mcp.CallToolResult, structured json.RawMessage) *ToolError {
	var texts []string
	for _, block := range reply.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	failure, _ := reply.Meta[engine.FailureKey].(map[string]any)
	code, _ := failure["code"].(string)
	id, _ := failure["id"].(string)
	return &ToolError{Text: strings.Join(texts, "\n"), Structured: structured, Code: Code(code), ID: id}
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
	case *mcp.ResourceLink:
		return Link{URI: block.URI, Name: block.Name, Title: block.Title, Description: block.Description, MIMEType: block.MIMEType}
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
		return Contents{}, protocol.WithCode(err)
	}
	if len(reply.Contents) == 0 || reply.Contents[0] == nil {
		return Contents{}, fmt.Errorf("the server sent no contents for %s", uri)
	}
	return contentsOf(reply.Contents[0]), nil
}

func (c sessionCaller) GetPrompt(ctx context.Context, name string, arguments map[string]string) ([]Message, error) {
	reply, err := c.session.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
	if err != nil {
		return nil, protocol.WithCode(err)
	}
	var messages []Message
	for _, message := range reply.Messages {
		if message != nil {
			messages = append(messages, Message{Role: string(message.Role), Content: contentOf(message.Content)})
		}
	}
	return messages, nil
}
