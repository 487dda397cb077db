// Package bind joins typed handlers and clients to the runtime's table of
// bytes. Only generated code has a use for it.
package bind

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Params says how a request's arguments are decoded, and what state they touch.
type Params[P any] struct {
	Decode func(*codec.Decoder, *P)
	// State may be nil, for calls in no order.
	State func(*P) string
}

// None stands for the parameters of a resource or prompt that has none.
type None struct{}

// DecodeNone ignores whatever parameters were given.
func DecodeNone(d *codec.Decoder, _ *None) { d.Skip() }

// Fixed adapts a handler that takes no parameters.
func Fixed[R any](handle func(context.Context) (R, error)) func(context.Context, None) (R, error) {
	return func(ctx context.Context, _ None) (R, error) { return handle(ctx) }
}

// asText is for URI variables and prompt arguments, which are text whatever their type.
var asText = codec.Options{Repair: true}

func prepare[P, R any](p Params[P], data []byte, opts codec.Options, run func(context.Context, P, []string) (R, error)) (runtime.Call[R], error) {
	if len(data) == 0 {
		data = []byte("{}")
	}
	params := new(P)
	warnings, err := codec.Unmarshal(data, params, p.Decode, opts)
	if err != nil {
		return runtime.Call[R]{}, err
	}
	call := runtime.Call[R]{Warnings: warnings, Run: func(ctx context.Context) (R, error) { return run(ctx, *params, warnings) }}
	if p.State != nil {
		call.State = p.State(params)
	}
	return call, nil
}

// Tool binds a tool that has an output schema. List, which may be nil, finds a result's warnings.
func Tool[P, R any](p Params[P], handle func(context.Context, P) (R, error), encode func(*codec.Encoder, *R), list func(*R) *[]string) runtime.Tool {
	run := func(ctx context.Context, params P, warnings []string) (runtime.Result, error) {
		out, err := handle(ctx, params)
		if err != nil {
			return runtime.Result{}, err
		}
		if len(warnings) > 0 && list != nil {
			if own := list(&out); own != nil {
				*own = slices.Concat(warnings, slices.DeleteFunc(slices.Clone(*own), func(w string) bool { return slices.Contains(warnings, w) }))
			}
		}
		structured, err := codec.Marshal(&out, encode)
		return runtime.Result{Structured: structured}, err
	}
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		return prepare(p, arguments, opts, run)
	}
}

// ContentTool binds a tool that returns content blocks.
func ContentTool[P any](p Params[P], handle func(context.Context, P) ([]runtime.Content, error)) runtime.Tool {
	run := func(ctx context.Context, params P, _ []string) (runtime.Result, error) {
		content, err := handle(ctx, params)
		return runtime.Result{Content: content}, err
	}
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		return prepare(p, arguments, opts, run)
	}
}

// Get binds the reading of a resource or the getting of a prompt.
func Get[P, R any](p Params[P], handle func(context.Context, P) (R, error)) func([]byte) (runtime.Call[R], error) {
	return func(parameters []byte) (runtime.Call[R], error) {
		return prepare(p, parameters, asText, func(ctx context.Context, params P, _ []string) (R, error) { return handle(ctx, params) })
	}
}

// JSON adapts a handler that returns a typed resource.
func JSON[P, R any](handle func(context.Context, P) (R, error), encode func(*codec.Encoder, *R)) func(context.Context, P) (runtime.Contents, error) {
	return func(ctx context.Context, params P) (runtime.Contents, error) {
		out, err := handle(ctx, params)
		if err != nil {
			return runtime.Contents{}, err
		}
		text, err := codec.Marshal(&out, encode)
		return runtime.Contents{Text: string(text)}, err
	}
}

// Watch binds a subscription.
func Watch[P any](decode func(*codec.Decoder, *P), watch func(context.Context, P, func()) error) func(context.Context, []byte, func()) error {
	return func(ctx context.Context, parameters []byte, changed func()) error {
		var params P
		if _, err := codec.Unmarshal(parameters, &params, decode, asText); err != nil {
			return fmt.Errorf("invalid URI: %w", err)
		}
		return watch(ctx, params, changed)
	}
}
