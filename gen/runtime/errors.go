package runtime

import "github.com/tenon/tenon/gen/runtime/internal/engine"

// Code names a kind of failure, in snake_case. It is an error, so a handler gives
// its failure a code by wrapping one:
//
//	const ErrClosed runtime.Code = "ticket_closed"
//
//	return fmt.Errorf("ticket %d: %w", id, ErrClosed) // "ticket 7: ticket closed"
//	return ErrClosed.Errorf("ticket %d was closed on %s; reopen it first", id, date)
//
// Its Errorf and Wrap methods leave the message as it is. The code travels beside
// the message, so [errors.Is] finds it in what a generated client returns.
// A failure that has a code is taken as expected, and is not logged.
type Code = engine.Code

// The runtime's own codes.
const (
	CodeNotFound         Code = engine.NotFound
	CodeNotImplemented   Code = engine.NotImplemented
	CodeInvalidArguments Code = engine.InvalidArguments
	// CodeForbidden is for a caller who lacks a scope.
	CodeForbidden   Code = engine.Forbidden
	CodeBusy        Code = engine.Busy
	CodeRateLimited Code = engine.RateLimited
	// CodeTooLarge is for a result that is too big to send. The handler has run.
	CodeTooLarge  Code = engine.TooLarge
	CodeTimedOut  Code = engine.TimedOut
	CodeCancelled Code = engine.Cancelled
	// CodeInputRequired is no failure: the call needs input from the client, and will be made again. Only interceptors see it.
	CodeInputRequired Code = engine.InputRequired
	// CodeInternal is for a panic, a result that breaks its schema, or an error marked with [Internal].
	CodeInternal Code = engine.InternalError
)

var (
	// ErrNotFound, wrapped in a resource handler's error, makes it the protocol's "resource not found".
	ErrNotFound error = CodeNotFound
	// ErrNotImplemented is what a scaffolded handler returns.
	ErrNotImplemented error = CodeNotImplemented
)

// Internal marks an error as the operator's business, such as a database's. It
// is logged, with whatever wraps it, and the caller gets only an id to quote.
// Internal(nil) is nil.
func Internal(err error) error { return CodeInternal.Wrap(err) }

// CodeOf returns an error's code, or "" if it has none.
func CodeOf(err error) Code { return engine.CodeOf(err) }
