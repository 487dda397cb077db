package runtimetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tenon/tenon/gen/runtime"
)

type toolResult struct {
	Content []struct {
		Type     string           `json:"type"`
		Text     string           `json:"text"`
		MIMEType string           `json:"mimeType"`
		Data     []byte           `json:"data"`
		Resource runtime.Contents `json:"resource"`
	} `json:"content"`
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool            `json:"isError"`
}

// CallTool calls a tool. It fails the test if the result, or a failure that has
// a shape, breaks the tool's output schema or differs from its text block.
func (s *Session) CallTool(ctx context.Context, name string, arguments json.RawMessage) (runtime.Result, error) {
	s.t.Helper()
	schema, err := s.schemas.of(s, name)
	if err != nil {
		return runtime.Result{}, err
	}
	raw, err := s.Request(ctx, "tools/call", struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	}{name, arguments})
	var reply toolResult
	if err == nil {
		err = json.Unmarshal(raw, &reply)
	}
	if err != nil {
		return runtime.Result{}, err
	}
	if err := reply.check(schema); err != nil {
		s.t.Errorf("the result of %s %v\n%.2000s", name, err, reply.Structured)
	}
	return reply.result()
}

func (r *toolResult) check(schema *jsonschema.Schema) error {
	if r.Structured == nil {
		if schema != nil && !r.IsError {
			return errors.New("has no structuredContent, but the tool has an output schema")
		}
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(r.Structured))
	if err != nil {
		return err
	}
	if len(r.Content) == 0 || r.Content[0].Text != string(r.Structured) {
		return errors.New("differs from its first text block")
	}
	if schema != nil {
		if err := schema.Validate(value); err != nil {
			return fmt.Errorf("breaks its output schema: %w", err)
		}
	}
	return nil
}

func (r *toolResult) result() (runtime.Result, error) {
	var texts []string
	var blocks []runtime.Content
	for _, block := range r.Content {
		switch block.Type {
		case "text":
			texts, blocks = append(texts, block.Text), append(blocks, runtime.Text(block.Text))
		case "image":
			blocks = append(blocks, runtime.Image{MIMEType: block.MIMEType, Data: block.Data})
		case "audio":
			blocks = append(blocks, runtime.Audio{MIMEType: block.MIMEType, Data: block.Data})
		case "resource":
			blocks = append(blocks, block.Resource)
		}
	}
	switch {
	case r.IsError:
		return runtime.Result{}, &runtime.ToolError{Text: strings.Join(texts, "\n"), Structured: r.Structured}
	case r.Structured != nil:
		return runtime.Result{Structured: r.Structured}, nil
	}
	return runtime.Result{Content: blocks}, nil
}

// ReadResource reads a resource.
func (s *Session) ReadResource(ctx context.Context, uri string) (runtime.Contents, error) {
	raw, err := s.Request(ctx, "resources/read", map[string]string{"uri": uri})
	if err != nil {
		return runtime.Contents{}, err
	}
	var reply struct{ Contents [1]runtime.Contents }
	err = json.Unmarshal(raw, &reply)
	return reply.Contents[0], err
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
		raw, err := s.Request(context.Background(), "tools/list", struct{}{})
		var list struct {
			Tools []struct {
				Name         string
				OutputSchema json.RawMessage
			}
		}
		if err == nil {
			err = json.Unmarshal(raw, &list)
		}
		if err != nil {
			return nil, err
		}
		c.listed = map[string]json.RawMessage{}
		for _, tool := range list.Tools {
			c.listed[tool.Name] = tool.OutputSchema
		}
	}
	if c.listed[tool] == nil {
		return nil, nil
	}
	return compile(string(c.listed[tool]))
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
