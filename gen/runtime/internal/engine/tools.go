package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
)

type tool struct {
	target
	definition *catalog.Tool
	decode     ToolFunc
}

func (e *Engine) addTools(module *Module) error {
	for i := range module.Toolset.Tools {
		definition := &module.Toolset.Tools[i]
		added := &tool{newTarget(module, definition.Name, definition.Annotations.ReadOnlyHint, definition.Scopes), definition, module.Tools[definition.Name]}
		if added.decode == nil {
			return fmt.Errorf("no handler for the tool %s", definition.Name)
		}
		added.heavy, added.timeout = definition.Heavy, time.Duration(definition.TimeoutMillis)*time.Millisecond
		added.overflow = cmp.Or(definition.Overflow, added.overflow)
		e.tools[definition.Name] = added
		for _, alias := range definition.Aliases {
			e.tools[alias] = added
		}
	}
	return nil
}

// listings holds the tool list as each profile has rewritten it.
type listings struct {
	mu        sync.Mutex
	rewritten map[*profile.Profile][]catalog.Tool
}

// Tools returns the tool list that a client of that name is shown.
func (e *Engine) Tools(clientName string) []catalog.Tool {
	var tools []catalog.Tool
	for _, toolset := range e.Toolsets() {
		tools = append(tools, toolset.Tools...)
	}
	chosen := e.Profiles.For(clientName)
	if chosen == nil {
		return tools
	}
	e.listed.mu.Lock()
	defer e.listed.mu.Unlock()
	if e.listed.rewritten == nil {
		e.listed.rewritten = map[*profile.Profile][]catalog.Tool{}
	}
	if e.listed.rewritten[chosen] == nil {
		e.listed.rewritten[chosen] = chosen.Rewrite(tools)
	}
	return e.listed.rewritten[chosen]
}

// FindTool returns the definition of the tool that has that name or alias, or says why none is on.
func (e *Engine) FindTool(name string) (*catalog.Tool, error) {
	if found := e.tools[name]; found != nil {
		return found.definition, nil
	}
	if name == "" {
		return nil, errors.New(`no tool is named; a call's "params" are {"name": TOOL, "arguments": {...}}`)
	}
	var names []string
	for _, toolset := range e.Catalog.Toolsets {
		for _, tool := range toolset.Tools {
			if tool.Name == name || slices.Contains(tool.Aliases, name) {
				return nil, fmt.Errorf("unknown tool %q: its toolset, %s, is off; add it to --toolsets", name, toolset.Name)
			}
			if e.tools[tool.Name] != nil {
				names = append(names, tool.Name)
			}
		}
	}
	return nil, fmt.Errorf("unknown tool %.200q%s", name, codec.Suggest(name, names))
}

// Tool decodes a call of a tool. The profile is that of its client, or nil.
func (e *Engine) Tool(name string, arguments []byte, from *profile.Profile) *Call {
	found := e.tools[name]
	if found == nil {
		_, err := e.FindTool(name)
		return e.unknown(CallTool, name, err)
	}
	opts := codec.Options{Repair: !e.Strict}
	if from != nil {
		arguments, opts.NullMeansAbsent = from.Trim(found.definition, arguments), from.StrictObjects
	}
	c := e.newCall(CallTool, &found.target, arguments)
	c.decode(func() (Job, error) { return found.decode(c.info.Arguments, opts) })
	return c
}

// failedResult gives a tool's failure its toolset's shape, if there is one.
func (c *Call) failedResult(ctx context.Context, failure *Failure, cause error) Result {
	if failure.Code == InternalError {
		cause = failure
	}
	if c.target.module.Fail != nil {
		shaped, err := c.shape(ctx, failure.Message, c.redactor().Error(cause))
		if err == nil {
			return Result{Structured: oneLine(shaped), Failure: failure}
		}
		c.scope.Logger().ErrorContext(ctx, "cannot give a failure its shape", "error", err)
	}
	return Result{Content: []mcp.Content{&mcp.TextContent{Text: failure.Message}}, Failure: failure}
}

func (c *Call) shape(ctx context.Context, message string, cause error) (_ json.RawMessage, err error) {
	defer catch(&err)
	var shaped Result
	if shaped.Structured, err = c.target.module.Fail(context.WithoutCancel(ctx), c.info.Name, c.info.Arguments, message, cause); err == nil {
		err = shaped.redact(c.redactor())
	}
	return shaped.Structured, err
}
