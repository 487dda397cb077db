package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type tool struct {
	*catalog.Tool
	module *Module
	decode ToolFunc
	stats  Stats
}

func (e *Engine) addTools(module *Module) error {
	for i := range module.Toolset.Tools {
		definition := &module.Toolset.Tools[i]
		decode := module.Tools[definition.Name]
		if decode == nil {
			return fmt.Errorf("no handler for the tool %s", definition.Name)
		}
		e.tools[definition.Name] = &tool{Tool: definition, module: module, decode: decode}
	}
	return nil
}

// CheckTool returns the protocol's error for a tool that is not on, or nil.
func (e *Engine) CheckTool(name string) *jsonrpc.Error {
	if e.tools[name] != nil {
		return nil
	}
	if name == "" {
		return invalidParams(`no tool is named; a call's "params" are {"name": TOOL, "arguments": {...}}`)
	}
	for _, toolset := range e.Catalog.Toolsets {
		if slices.ContainsFunc(toolset.Tools, func(t catalog.Tool) bool { return t.Name == name }) {
			return invalidParams("unknown tool %q: its toolset, %s, is off; add it to --toolsets", name, toolset.Name)
		}
	}
	return invalidParams("unknown tool %.200q%s", name, codec.Suggest(name, slices.Sorted(maps.Keys(e.tools))))
}

func invalidParams(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

// ToolCall is a call whose arguments have been read, valid or not.
type ToolCall struct {
	engine    *Engine
	tool      *tool
	arguments []byte
	job       Job[Result]
	// refused is why the handler will not run.
	refused error
	outcome Outcome
	began   time.Time
}

// Prepare decodes a call. It returns nil if there is no such tool. The
// arguments must not change until the call has run, or until [ToolCall.Detach].
func (e *Engine) Prepare(name string, arguments []byte) *ToolCall {
	found := e.tools[name]
	if found == nil {
		return nil
	}
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	call := &ToolCall{engine: e, tool: found, arguments: arguments, began: time.Now()}
	if err := call.decode(); errors.Is(err, errPanic) {
		call.refused, call.outcome = err, Panicked
	} else if err != nil {
		call.refused, call.outcome = err, Invalid
	}
	return call
}

func (c *ToolCall) decode() (err error) {
	defer c.engine.Recover(c.tool.Name, &err)
	c.job, err = c.tool.decode(c.arguments, codec.Options{Repair: !c.engine.Strict})
	return err
}

// State returns the state that the call touches, and whether it only reads it.
func (c *ToolCall) State() (state string, readOnly bool) {
	return c.job.State, c.tool.Annotations.ReadOnlyHint
}

// Detach copies the arguments, so that the caller may reuse their memory.
func (c *ToolCall) Detach() { c.arguments = bytes.Clone(c.arguments) }

// Refuse makes the call fail with err instead of running, unless it has failed already.
func (c *ToolCall) Refuse(err error) {
	if c.refused == nil {
		c.refused, c.outcome = err, Refused
	}
}

// Run runs the call. Whatever the caller can mend is a result with IsError;
// the error is a [*Pending] or a protocol error.
func (c *ToolCall) Run(ctx context.Context, request Request) (Result, error) {
	c.tool.stats.running.Add(1)
	defer c.tool.stats.running.Add(-1)
	ctx, scope := c.engine.enter(ctx, c.tool.Name, request, c.job.Warnings)
	defer scope.leave()

	result, err := Result{}, c.refused
	if err == nil {
		result, err = c.handle(ctx)
		c.outcome = outcomeOf(ctx, err)
	}
	if err == nil {
		if err = c.checkSize(&result); err != nil {
			c.outcome = Refused
		}
	}
	if interruption := scope.interruption(err); interruption != nil {
		c.outcome = Asked
		c.record(ctx, request, nil)
		return Result{}, interruption
	}
	c.record(ctx, request, err)
	if err != nil {
		return c.fail(ctx, err), nil
	}
	return result, nil
}

func (c *ToolCall) handle(ctx context.Context) (result Result, err error) {
	defer c.engine.Recover(c.tool.Name, &err)
	if c.tool.Heavy {
		if err := c.engine.heavy.enter(ctx); err != nil {
			return Result{}, err
		}
		defer c.engine.heavy.leave()
	}
	result, err = runJob(ctx, c.engine, c.job)
	result.Structured = oneLine(result.Structured)
	return result, err
}

// runJob runs a job within the engine's time limit.
func runJob[R any](ctx context.Context, e *Engine, job Job[R]) (result R, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if e.Timeout == 0 {
		return job.Run(ctx)
	}
	limited, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	if result, err = job.Run(limited); err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the call was stopped at the server's limit of %v (--timeout); ask for less work: %w", e.Timeout, err)
	}
	return result, err
}

func outcomeOf(ctx context.Context, err error) Outcome {
	switch {
	case err == nil:
		return OK
	case errors.Is(err, errPanic):
		return Panicked
	case errors.Is(err, errBusy):
		return Refused
	case ctx.Err() != nil:
		return Cancelled
	}
	return Failed
}

func (c *ToolCall) checkSize(result *Result) error {
	size := result.oversize(c.engine.MaxResult)
	if size == 0 {
		return nil
	}
	advice := c.tool.Overflow
	if advice == "" {
		advice = "Ask for less at a time."
	}
	if !c.tool.Annotations.ReadOnlyHint {
		advice = "The call itself took effect: do not repeat it. " + advice
	}
	return c.engine.overflow(size, advice)
}

func (e *Engine) overflow(size int, advice string) error {
	return fmt.Errorf("the result is too big to send: %s, over the limit of %s (--max-result raises it). %s", byteSize(size), byteSize(e.MaxResult), advice)
}

// maxFailure bounds the text of a failure, which may quote what the caller sent.
const maxFailure = 32 << 10

func (c *ToolCall) fail(ctx context.Context, err error) Result {
	message := err.Error()
	switch {
	case c.outcome == Invalid:
		message = "Invalid arguments for " + c.tool.Name + ":\n" + message
	case c.outcome == Cancelled && errors.Is(err, context.Canceled):
		message = "the call was cancelled"
	}
	if len(message) > maxFailure {
		message = string(bytes.ToValidUTF8([]byte(message[:maxFailure]), nil)) + "… (cut short)"
	}
	if c.tool.module.Fail != nil {
		shaped, shapeErr := c.shape(ctx, message, err)
		if shapeErr == nil {
			return Result{Structured: oneLine(shaped), IsError: true, Message: message}
		}
		c.engine.Logger.Error("cannot give a failure its shape", "tool", c.tool.Name, "error", shapeErr)
	}
	return Result{Content: []mcp.Content{&mcp.TextContent{Text: message}}, IsError: true, Message: message}
}

func (c *ToolCall) shape(ctx context.Context, message string, cause error) (shaped json.RawMessage, err error) {
	defer c.engine.Recover(c.tool.Name, &err)
	return c.tool.module.Fail(context.WithoutCancel(ctx), c.tool.Name, c.arguments, message, cause)
}

func (c *ToolCall) record(ctx context.Context, request Request, err error) {
	duration := time.Since(c.began)
	c.tool.stats.add(c.outcome, duration)
	if !c.engine.Logger.Enabled(ctx, slog.LevelDebug) {
		return
	}
	attrs := []any{"tool", c.tool.Name, "id", request.ID.Raw(), "duration", duration, "outcome", c.outcome.String()}
	if c.outcome == Invalid {
		attrs = append(attrs, "faults", err.Error())
	} else if err != nil {
		attrs = append(attrs, "error", err.Error())
	}
	c.engine.Logger.Debug("call", attrs...)
}
