package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Code is a runtime.Code, which is documented there.
type Code string

func (c Code) Error() string { return strings.ReplaceAll(string(c), "_", " ") }

// The runtime's own codes.
const (
	NotFound         Code = "not_found"
	NotImplemented   Code = "not_implemented"
	InvalidArguments Code = "invalid_arguments"
	Forbidden        Code = "forbidden"
	Busy             Code = "busy"
	RateLimited      Code = "rate_limited"
	TooLarge         Code = "too_large"
	TimedOut         Code = "timed_out"
	Cancelled        Code = "cancelled"
	InputRequired    Code = "input_required"
	InternalError    Code = "internal_error"
)

// coded gives an error a code and leaves its words alone.
type coded struct {
	code Code
	error
}

func (c coded) Unwrap() []error { return []error{c.code, c.error} }

// Wrap returns err with a code, unless it is nil.
func (c Code) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return coded{c, err}
}

// Errorf is [fmt.Errorf] for an error that has the code.
func (c Code) Errorf(format string, args ...any) error { return c.Wrap(fmt.Errorf(format, args...)) }

// CodeOf returns err's outermost code, or "". An error is internal if any part of it is.
func CodeOf(err error) Code {
	if _, broken := errors.AsType[*codec.ResultError](err); broken || errors.Is(err, InternalError) {
		return InternalError
	}
	code, _ := errors.AsType[Code](err)
	return code
}

// Panic is the error that a handler's panic becomes.
type Panic struct {
	value any
	stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("panic: ", p.value) }
func (p *Panic) Unwrap() error { return InternalError }

// catch, when deferred, turns a panic into *err.
func catch(err *error) {
	if value := recover(); value != nil {
		*err = &Panic{value, debug.Stack()}
	}
}

// Recover, when deferred outside a call, turns a panic into a [*Failure] in *err, and logs it.
func (e *Engine) Recover(subject string, err *error) {
	if value := recover(); value != nil {
		*err = e.Conceal(context.Background(), subject, &Panic{value, debug.Stack()})
	}
}

// Conceal logs an internal error from outside any call, and returns what a caller may see of it.
func (e *Engine) Conceal(ctx context.Context, subject string, err error) *Failure {
	return conceal(ctx, e.Logger, subject, err, "")
}

// Failure is an error as the caller is to see it.
type Failure struct {
	Message string `json:"-"`
	Code    Code   `json:"code,omitempty"`
	// ID finds the failure in the log, if it is there.
	ID string `json:"id,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// Is matches the failure's code.
func (f *Failure) Is(target error) bool { return f.Code != "" && target == f.Code }

func newFailureID() string { return strings.ToLower(rand.Text()[:10]) }

// conceal logs a fault of the server's own, and tells the caller only how to find it there.
func conceal(ctx context.Context, logger *slog.Logger, subject string, err error, effect string) *Failure {
	id := newFailureID()
	attrs := []any{"failure", id, "error", err.Error()}
	if p, ok := errors.AsType[*Panic](err); ok {
		attrs = append(attrs, "stack", string(p.stack))
	}
	logger.ErrorContext(ctx, "internal error", attrs...)
	return &Failure{Code: InternalError, ID: id, Message: fmt.Sprintf(
		"internal error in %s. %sThe fault is the server's, not the request's; its operator can find it in the log by the id %s", subject, effect, id)}
}

// maxFailure bounds the text of a failure, which may quote what the caller sent.
const maxFailure = 32 << 10

// failure tells each reader of a call's error what it should know.
func (c *Call) failure(ctx context.Context, err error) *Failure {
	failure := &Failure{Code: CodeOf(err), Message: c.redactor().String(err.Error())}
	if len(failure.Message) > maxFailure {
		failure.Message = strings.ToValidUTF8(failure.Message[:maxFailure], "") + "… (cut short)"
	}
	switch failure.Code {
	case InternalError:
		return conceal(ctx, c.scope.Logger(), c.info.Name, err, c.effect(err))
	case "", TimedOut:
		// Nobody foresaw this one. On the command line, the operator is reading it already.
		if c.engine.Transport != CommandLine {
			failure.ID = newFailureID()
			c.scope.Logger().WarnContext(ctx, "call failed", "failure", failure.ID, "error", fmt.Sprintf("%.2000s", failure.Message))
		}
	}
	return failure
}

// effect says what an internal error leaves behind.
func (c *Call) effect(err error) string {
	_, handlerFinished := errors.AsType[*codec.ResultError](err)
	switch {
	case handlerFinished && c.info.ReadOnly:
		return "Its result breaks its schema, and was not sent. Nothing was changed. "
	case handlerFinished:
		return "Its result breaks its schema, and was not sent. " + tookEffect
	case c.info.ReadOnly || c.refused != nil:
		return ""
	}
	return "The call may have taken effect: check before you repeat it. "
}

const tookEffect = "The call itself took effect: do not repeat it. "

// Outcomes are the ways in which a call can end, as logs and metrics name them.
var Outcomes = []string{"ok", "invalid", "error", "panic", "cancelled", "refused", "asked"}

// Outcome returns one of [Outcomes].
func Outcome(err error) string {
	if err == nil {
		return "ok"
	}
	if _, panicked := errors.AsType[*Panic](err); panicked {
		return "panic"
	}
	switch CodeOf(err) {
	case InvalidArguments:
		return "invalid"
	case Cancelled:
		return "cancelled"
	case Forbidden, Busy, RateLimited, TooLarge:
		return "refused"
	case InputRequired:
		return "asked"
	}
	return "error"
}
