package bind

import (
	"context"
	"fmt"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// CallContent calls a tool and returns its content blocks.
func CallContent[P any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P)) ([]runtime.Content, error) {
	result, err := call(ctx, caller, name, in, encode)
	return result.Content, err
}

// Call calls a tool and decodes its result.
func Call[P, R any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P), decode func(*codec.Decoder, *R)) (R, error) {
	out, _, err := CallAttached(ctx, caller, name, in, encode, decode)
	return out, err
}

// CallAttached is [Call], with the content blocks that came beside the result.
func CallAttached[P, R any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P), decode func(*codec.Decoder, *R)) (out R, content []runtime.Content, err error) {
	result, err := call(ctx, caller, name, in, encode)
	if err == nil {
		out, err = decodeReply(name, result.Structured, decode)
	}
	return out, result.Content, err
}

func call[P any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P)) (runtime.Result, error) {
	arguments, err := codec.Marshal(&in, encode)
	if err != nil {
		return runtime.Result{}, fmt.Errorf("%s: %w", name, err)
	}
	return caller.CallTool(ctx, name, arguments)
}

// Read reads a resource and decodes it.
func Read[R any](ctx context.Context, caller runtime.Caller, uri string, decode func(*codec.Decoder, *R)) (out R, err error) {
	contents, err := caller.ReadResource(ctx, uri)
	if err != nil {
		return out, err
	}
	return decodeReply(uri, []byte(contents.Text), decode)
}

// decodeReply trusts the server, so that a client outlives the addition of a field or an enum value.
func decodeReply[R any](source string, text []byte, decode func(*codec.Decoder, *R)) (out R, err error) {
	if _, err := codec.Unmarshal(text, &out, decode, codec.Options{Trusted: true}); err != nil {
		return out, fmt.Errorf("%s returned something unexpected: %w", source, err)
	}
	return out, nil
}
