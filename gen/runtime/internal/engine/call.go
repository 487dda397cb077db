package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/redact"
)

// The methods whose requests reach a handler.
const (
	CallTool      = "tools/call"
	ReadResource  = "resources/read"
	ListResources = "resources/list"
	Subscribe     = "resources/subscribe"
	GetPrompt     = "prompts/get"
	Complete      = "completion/complete"
)

// Info is a runtime.Request, whose fields are documented there.
type Info struct {
	Method, Name, Toolset, URI string
	ReadOnly                   bool
	Scopes                     []string
	Arguments, Meta            json.RawMessage
	Transport, RemoteAddr      string
	Received                   time.Time
}

// Interceptor is a runtime.Interceptor.
type Interceptor func(ctx context.Context, info *Info, next func(context.Context) error) error

// target is a tool, a resource or a prompt.
type target struct {
	name     string
	module   *Module
	readOnly bool
	scopes   []string
	// timeout, unless 0, is the spec's.
	timeout time.Duration
	heavy   bool
	// overflow tells a caller how to get a result that is too big to send.
	overflow string
}

func newTarget(module *Module, name string, readOnly bool, scopes []string) target {
	if len(scopes) == 0 {
		scopes = []string{module.Scope(readOnly)}
	}
	return target{name: name, module: module, readOnly: readOnly, scopes: scopes, overflow: "Ask for less at a time."}
}

// Call is a request whose arguments have been read, valid or not. [Engine.Tool],
// [Engine.Resource] and their like make one, and it runs once. The arguments
// must not change until it has, or until [Call.Detach].
type Call struct {
	engine *Engine
	// target is nil if the request names nothing that is on.
	target *target
	info   Info
	job    Job
	// refused is why the handler will not run.
	refused error
	scope   Scope
}

func (e *Engine) newCall(method string, t *target, arguments []byte) *Call {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	c := &Call{engine: e, target: t, info: Info{Method: method, Arguments: arguments, Transport: string(e.Transport), Received: time.Now()}}
	if t != nil {
		c.info.Name, c.info.Toolset, c.info.ReadOnly, c.info.Scopes = t.name, t.module.Name, t.readOnly, t.scopes
	}
	c.scope.Engine, c.scope.call = e, c
	return c
}

// unknown returns a call of what the server does not have.
func (e *Engine) unknown(method, name string, err error) *Call {
	c := e.newCall(method, nil, nil)
	c.info.Name, c.refused = fmt.Sprintf("%.200s", name), NotFound.Wrap(err)
	return c
}

// decode sets the call's job, or refuses the call.
func (c *Call) decode(read func() (Job, error)) {
	defer catch(&c.refused)
	var err error
	if c.job, err = read(); err != nil {
		c.refused = InvalidArguments.Errorf("Invalid arguments for %s:\n%w", c.info.Name, err)
	}
}

// Known reports whether the call names something that is on.
func (c *Call) Known() bool { return c.target != nil }

// Name returns the name of what is called.
func (c *Call) Name() string { return c.info.Name }

// Scopes returns what the caller needs.
func (c *Call) Scopes() []string { return c.info.Scopes }

// State returns the state that the call touches, and whether it only reads it.
func (c *Call) State() (state string, readOnly bool) { return c.job.State, c.info.ReadOnly }

// Detach copies the arguments, so that the caller may reuse their memory.
func (c *Call) Detach() { c.info.Arguments = bytes.Clone(c.info.Arguments) }

// Refuse makes the call fail with err instead of running, unless it has failed already.
func (c *Call) Refuse(err error) {
	if c.refused == nil {
		c.refused = err
	}
}

func (c *Call) redactor() *redact.Redactor { return c.engine.Redactor.With(c.job.Secrets...) }

// Run runs the call within the interceptors. A known tool's failure is a result
// that has one. Otherwise the error is a [*Failure], a [*Pending] or a [MissingCapability].
func (c *Call) Run(ctx context.Context, request Request) (Result, error) {
	c.scope.request, c.info.Meta, c.info.RemoteAddr = request, request.Meta, request.RemoteAddr
	c.scope.principal = signedIn(ctx)
	ctx = context.WithValue(ctx, scopeKey{}, &c.scope)
	defer c.scope.leave()

	result, err := c.intercept(ctx)
	c.trace(ctx, err)
	if err == nil {
		return result, nil
	}
	if interruption := c.scope.interruption(err); interruption != nil {
		return Result{}, interruption
	}
	failure := c.failure(ctx, err)
	if c.info.Method != CallTool || c.target == nil {
		return Result{}, failure
	}
	return c.failedResult(ctx, failure, err), nil
}

// attempt is what became of one run of the handler.
type attempt struct {
	result Result
	err    error
}

func (c *Call) intercept(ctx context.Context) (_ Result, err error) {
	if len(c.engine.Intercept) == 0 {
		return c.attempt(ctx)
	}
	defer catch(&err)
	// An interceptor may call next again, or from a goroutine that it abandons.
	var last *attempt
	next := func(ctx context.Context) error {
		result, err := c.attempt(ctx)
		c.scope.mu.Lock()
		last = &attempt{result, err}
		c.scope.mu.Unlock()
		if err != nil {
			return c.redactor().Error(err)
		}
		return nil
	}
	for _, interceptor := range slices.Backward(c.engine.Intercept) {
		inner := next
		next = func(ctx context.Context) error { return interceptor(ctx, &c.info, inner) }
	}
	if err := next(ctx); err != nil {
		return Result{}, err
	}
	c.scope.mu.Lock()
	defer c.scope.mu.Unlock()
	if last == nil {
		return Result{}, InternalError.Errorf("an interceptor returned nil without calling next")
	}
	return last.result, last.err
}

func (c *Call) attempt(ctx context.Context) (result Result, err error) {
	defer catch(&err)
	if p := signedIn(ctx); p != nil {
		c.scope.setPrincipal(p)
		if err := p.Check(c.info.Name, c.info.Scopes); err != nil {
			return Result{}, err
		}
	}
	if c.refused != nil {
		return Result{}, c.refused
	}
	result, err = c.handle(ctx)
	switch {
	case err == nil:
		return result, c.finish(&result)
	case c.scope.interruption(err) != nil:
		return Result{}, InputRequired.Wrap(err)
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		return Result{}, Cancelled.Errorf("the call was cancelled")
	case ctx.Err() != nil:
		return Result{}, Cancelled.Wrap(err)
	}
	return Result{}, err
}

func (c *Call) handle(ctx context.Context) (Result, error) {
	if c.target.heavy {
		if err := c.engine.heavy.enter(ctx, c.scope.Logger); err != nil {
			return Result{}, err
		}
		defer c.engine.heavy.leave()
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	limit, whose := c.engine.Timeout, "the server's limit of %v (--timeout)"
	if own := c.target.timeout; own > 0 && (limit == 0 || own < limit) {
		limit, whose = own, "this tool's limit of %v"
	}
	if limit == 0 {
		return c.job.Run(ctx)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := c.job.Run(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = TimedOut.Errorf("the call was stopped at %s; ask for less work: %w", fmt.Sprintf(whose, limit), err)
	}
	return result, err
}

// finish makes a handler's result fit to send, or says why it is not.
func (c *Call) finish(result *Result) error {
	if err := result.redact(c.engine.Redactor); err != nil {
		return err
	}
	result.Structured = oneLine(result.Structured)
	if c.info.Method == CallTool && !c.job.WarningsListed {
		c.warn(result)
	}
	size := result.oversize(c.engine.MaxResult)
	if size == 0 {
		return nil
	}
	advice := c.target.overflow
	if !c.info.ReadOnly {
		advice = tookEffect + advice
	}
	return TooLarge.Errorf("the result is too big to send: %s, over the limit of %s (--max-result raises it). %s",
		byteSize(size), byteSize(c.engine.MaxResult), advice)
}

// trace writes the debug log's line for a call.
func (c *Call) trace(ctx context.Context, err error) {
	if !c.engine.Logger.Enabled(ctx, slog.LevelDebug) {
		return
	}
	kind, _, _ := strings.Cut(c.info.Method, "s/")
	if c.info.Method == Complete {
		kind = "completion"
	}
	attrs := []any{kind, c.info.Name, "id", c.scope.request.ID.Raw(), "duration", time.Since(c.info.Received), "outcome", Outcome(err)}
	if CodeOf(err) == InvalidArguments {
		attrs = append(attrs, "faults", strings.TrimPrefix(err.Error(), "Invalid arguments for "+c.info.Name+":\n"))
	} else if err != nil {
		attrs = append(attrs, "error", err.Error())
	}
	c.scope.logger().DebugContext(ctx, "call", attrs...)
}
