package runtime

import (
	"context"
	"encoding/json"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Table binds a toolset's definitions to its handler. The generated Bind
// function makes one; its maps are keyed by the names in the catalogue.
type Table struct {
	Tools     map[string]Tool
	Resources map[string]Resource
	Prompts   map[string]Prompt
	// Fail encodes a failed call in the toolset's failure shape. It is nil if the spec declares none.
	Fail func(ctx context.Context, failure Failure) (json.RawMessage, error)
}

// Call is a request whose arguments were valid, ready to run.
type Call[R any] struct {
	// State names what the call touches. Calls with the same non-empty State
	// take effect in the order in which one connection sent them.
	State string
	// Warnings name dropped nulls and unknown keys that were kept.
	// They are added to a tool's result, unless WarningsListed says that it has them.
	Warnings       []string
	WarningsListed bool
	// Secrets are values in the arguments that the call's errors and log lines must not hold.
	Secrets []string
	Run     func(ctx context.Context) (R, error)
}

// Tool decodes a call's arguments, a JSON object. Invalid ones give a [*codec.Error].
// Neither it nor the call keeps or changes arguments.
type Tool func(arguments []byte, opts codec.Options) (Call[Result], error)

// Result is what a tool returned: Structured if it has an output schema, and any blocks of Content.
type Result struct {
	Structured json.RawMessage
	Content    []Content
}

// Resource serves a resource or a template. Parameters are a JSON object of
// the URI's variables, as percent-decoded strings.
type Resource struct {
	Read func(parameters []byte) (Call[Contents], error)
	// Watch is nil unless the resource is subscribable. It returns once the
	// watch is set up, and calls changed after each change until ctx ends.
	Watch func(ctx context.Context, parameters []byte, changed func()) error
	// List, unless nil, returns those of a template's resources that resources/list is to show this caller.
	List     func(ctx context.Context) ([]Link, error)
	Complete map[string]Completer
}

// Prompt serves a prompt. Arguments are a JSON object of strings.
type Prompt struct {
	Get      func(arguments []byte) (Call[[]Message], error)
	Complete map[string]Completer
}

// Completer lists the values of one parameter. It may use prefix to search
// less; the runtime filters by it anyway, and caps the list.
type Completer func(ctx context.Context, prefix string) ([]string, error)

// Failure is a failed tool call, as given to a handler's Failure method.
type Failure struct {
	Tool string
	// Arguments are as the caller sent them, so they may be invalid.
	Arguments json.RawMessage
	// Message is the text that the caller would get without a failure shape.
	Message string
	// Err is what the handler returned, or wraps a [*codec.Error] for invalid arguments.
	// Of an internal error it has only the code and the message.
	Err error
}
