package runtime

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/ratelimit"
)

// Interceptor wraps every request that could reach a handler, on every transport.
//
// Next checks the caller's scopes and runs the handler with the context that it is
// given. It returns why the call failed, if it did, and [CodeOf] says in what way:
// invalid arguments, an unknown name and a panic are errors like any other.
// Return that error, or another for the caller to see instead. To refuse a call, return an error without calling next.
type Interceptor func(ctx context.Context, r *Request, next func(context.Context) error) error

// Request describes a call to an [Interceptor], which must not change it, or keep it after returning.
type Request struct {
	// Method is tools/call, resources/read, resources/subscribe, resources/list, prompts/get or completion/complete.
	Method string
	// Name is the tool's, resource's or prompt's, as the spec has it. If nothing
	// of the name that was sent is on, Toolset is empty, and Name is the caller's own text.
	Name    string
	Toolset string
	// URI is set for a resource.
	URI      string
	ReadOnly bool
	// Scopes are those that the caller needs.
	Scopes []string
	// Arguments are as the caller sent them, so they may be invalid or secret. A resource's are its URI's variables.
	Arguments json.RawMessage
	// Meta is the request's _meta, or nil.
	Meta json.RawMessage
	// Transport is stdio, http or cli. RemoteAddr is that of an HTTP request.
	Transport  string
	RemoteAddr string
	// Received is when the server began to decode the arguments.
	Received time.Time
}

func (i Interceptor) bind() engine.Interceptor {
	return func(ctx context.Context, info *engine.Info, next func(context.Context) error) error {
		return i(ctx, (*Request)(info), next)
	}
}

// RateLimit returns an interceptor that lets each caller make that many calls at
// once, and as many more in each period. The rest fail with [CodeRateLimited],
// and say when to try again. A caller is a subject or, if it has none, an IP
// address. Each process counts for itself. It panics unless both numbers are positive.
func RateLimit(calls int, per time.Duration) Interceptor {
	if calls <= 0 || per <= 0 {
		panic("runtime.RateLimit needs a positive number of calls and a positive period")
	}
	limit := ratelimit.New(calls, per)
	return func(ctx context.Context, r *Request, next func(context.Context) error) error {
		return limit(ctx, (*engine.Info)(r), next)
	}
}
