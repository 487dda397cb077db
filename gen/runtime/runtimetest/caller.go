package runtimetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// CallTool calls a tool. It fails the test if the result, or a failure that has
// a shape, breaks the tool's output schema or differs from its text block.
func (s *Session) CallTool(ctx context.Context, name string, arguments json.RawMessage) (runtime.Result, error) {
	s.t.Helper()
	return s.As(nil).CallTool(ctx, name, arguments)
}

// ReadResource reads a resource.
func (s *Session) ReadResource(ctx context.Context, uri string) (runtime.Contents, error) {
	return s.As(nil).ReadResource(ctx, uri)
}

// GetPrompt fills a prompt in.
func (s *Session) GetPrompt(ctx context.Context, name string, arguments map[string]string) ([]runtime.Message, error) {
	return s.As(nil).GetPrompt(ctx, name, arguments)
}

// As returns a caller of the same server who has signed in as p, and has only
// its scopes. It needs a session from [Start]. With nil, nobody has signed in.
func (s *Session) As(p *runtime.Principal) runtime.Caller {
	s.t.Helper()
	if p == nil {
		return runtime.Connect(requests{session: s})
	}
	if s.system != nil {
		s.t.Fatal("As needs a server in this process: use Start, not Spawn")
	}
	return runtime.Connect(requests{s, mcp.Meta{principalKey: s.principals.add(p)}})
}

// requests is a [runtime.Session] whose requests have that _meta.
type requests struct {
	session *Session
	meta    mcp.Meta
}

func request[R any](ctx context.Context, s *Session, method string, params any) (reply *R, err error) {
	raw, err := s.Request(ctx, method, params)
	if err == nil {
		err = json.Unmarshal(raw, &reply)
	}
	return reply, err
}

func (r requests) ReadResource(ctx context.Context, params *mcp.ReadResourceParams) (*mcp.ReadResourceResult, error) {
	params.Meta = r.meta
	return request[mcp.ReadResourceResult](ctx, r.session, "resources/read", params)
}

func (r requests) GetPrompt(ctx context.Context, params *mcp.GetPromptParams) (*mcp.GetPromptResult, error) {
	params.Meta = r.meta
	return request[mcp.GetPromptResult](ctx, r.session, "prompts/get", params)
}

func (r requests) CallTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	r.session.t.Helper()
	schema, err := r.session.schemas.of(r.session, params.Name)
	if err != nil {
		return nil, err
	}
	params.Meta = r.meta
	raw, err := r.session.Request(ctx, "tools/call", params)
	if err != nil {
		return nil, err
	}
	// go-sdk would decode the structured result, and round its large numbers.
	var structured json.RawMessage
	rest := []byte("{")
	wire.Members(raw, func(key, value []byte) {
		if string(key) == "structuredContent" {
			structured = value
		} else {
			rest = fmt.Appendf(rest, "%q:%s,", key, value)
		}
	})
	reply := new(mcp.CallToolResult)
	if err := json.Unmarshal(append(bytes.TrimSuffix(rest, []byte(",")), '}'), reply); err != nil {
		return nil, err
	}
	if structured != nil {
		reply.StructuredContent = structured
	}
	if err := check(reply, structured, schema); err != nil {
		r.session.t.Errorf("the result of %s %v\n%.2000s", params.Name, err, structured)
	}
	return reply, nil
}

func check(reply *mcp.CallToolResult, structured json.RawMessage, schema *jsonschema.Schema) error {
	if structured == nil {
		if schema != nil && !reply.IsError {
			return errors.New("has no structuredContent, but the tool has an output schema")
		}
		return nil
	}
	var first *mcp.TextContent
	if len(reply.Content) > 0 {
		first, _ = reply.Content[0].(*mcp.TextContent)
	}
	if first == nil || first.Text != string(structured) {
		return errors.New("differs from its first text block")
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(structured))
	if err != nil || schema == nil {
		return err
	}
	if err := schema.Validate(value); err != nil {
		return fmt.Errorf("breaks its output schema: %w", err)
	}
	return nil
}

// schemas holds the output schemas that a server lists.
type schemas struct {
	mu     sync.Mutex
	listed map[string]json.RawMessage
}

// compiled maps a schema's text to its *jsonschema.Schema, for every session of the test binary.
var compiled sync.Map

// of returns a tool's output schema, or nil if it has none.
func (c *schemas) of(s *Session, tool string) (*jsonschema.Schema, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listed == nil {
		var err error
		if c.listed, err = listSchemas(s); err != nil {
			return nil, err
		}
	}
	if c.listed[tool] == nil {
		return nil, nil
	}
	return compile(string(c.listed[tool]))
}

func listSchemas(s *Session) (map[string]json.RawMessage, error) {
	type page struct {
		Tools []struct {
			Name         string
			OutputSchema json.RawMessage
		}
		NextCursor string
	}
	listed := map[string]json.RawMessage{}
	for params := new(mcp.ListToolsParams); ; {
		list, err := request[page](context.Background(), s, "tools/list", params)
		if err != nil {
			return nil, err
		}
		for _, tool := range list.Tools {
			listed[tool.Name] = tool.OutputSchema
		}
		if params.Cursor = list.NextCursor; params.Cursor == "" {
			return listed, nil
		}
	}
}

func compile(text string) (*jsonschema.Schema, error) {
	if schema, ok := compiled.Load(text); ok {
		return schema.(*jsonschema.Schema), nil
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	const location = "urn:output-schema"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat() // as the TypeScript client does
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(location)
	if err != nil {
		return nil, fmt.Errorf("compiling the output schema: %w", err)
	}
	compiled.Store(text, schema)
	return schema, nil
}
