// Package bind joins typed handlers and clients to the runtime's table of
// bytes. Only generated code has a use for it.
package bind

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Params says how a request's arguments are decoded, and what state they touch.
type Params[P any] struct {
	Decode func(*codec.Decoder, *P)
	// State may be nil, for calls in no order.
	State func(*P) string
	// RefuseBlanks and RefuseNearMisses are added to a call's [codec.Options].
	RefuseBlanks, RefuseNearMisses bool
	HasSecrets                     bool
}

// Output says how a tool's result is encoded and checked.
type Output[R any] struct {
	Encode func(*codec.Encoder, *R)
	Decode func(*codec.Decoder, *R)
	// Warnings, which may be nil, finds a result's list of them.
	Warnings func(*R) *[]string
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
	if opts.RefuseBlanks, opts.RefuseNearMisses = p.RefuseBlanks, p.RefuseNearMisses; p.HasSecrets {
		opts.Secrets = new([]string)
	}
	warnings, err := codec.Unmarshal(data, params, p.Decode, opts)
	if err != nil {
		return runtime.Call[R]{}, err
	}
	call := runtime.Call[R]{Warnings: warnings, Run: func(ctx context.Context) (R, error) { return run(ctx, *params, warnings) }}
	if p.State != nil {
		call.State = p.State(params)
	}
	if p.HasSecrets {
		call.Secrets = *opts.Secrets
	}
	return call, nil
}

// Tool binds a tool that has an output schema.
func Tool[P, R any](p Params[P], handle func(context.Context, P) (R, error), output Output[R]) runtime.Tool {
	return AttachingTool(p, func(ctx context.Context, params P) (R, []runtime.Content, error) {
		out, err := handle(ctx, params)
		return out, nil, err
	}, output)
}

// AttachingTool binds a tool that returns content blocks beside its output.
func AttachingTool[P, R any](p Params[P], handle func(context.Context, P) (R, []runtime.Content, error), output Output[R]) runtime.Tool {
	run := func(ctx context.Context, params P, warnings []string) (runtime.Result, error) {
		out, content, err := handle(ctx, params)
		if err != nil {
			return runtime.Result{}, err
		}
		if len(warnings) > 0 && output.Warnings != nil {
			if own := output.Warnings(&out); own != nil {
				*own = slices.Concat(warnings, slices.DeleteFunc(slices.Clone(*own), func(w string) bool { return slices.Contains(warnings, w) }))
			}
		}
		structured, err := codec.MarshalResult(&out, output.Encode, output.Decode)
		return runtime.Result{Structured: structured, Content: content}, err
	}
	// A list under an optional object may not be there to take them.
	listed := output.Warnings != nil && output.Warnings(new(R)) != nil
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		call, err := prepare(p, arguments, opts, run)
		call.WarningsListed = listed
		return call, err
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
	run := func(ctx context.Context, params P, _ []string) (R, error) { return handle(ctx, params) }
	return func(parameters []byte) (runtime.Call[R], error) {
		call, err := prepare(p, parameters, asText, run)
		if refusal, ok := errors.AsType[*codec.Error](err); ok {
			if again, err := prepare(p, withoutBlanks(parameters, refusal), asText, run); err == nil {
				return again, nil
			}
		}
		return call, err
	}
}

// withoutBlanks leaves out the parameters that were refused for being empty, as a form sends those that were not filled in.
func withoutBlanks(parameters []byte, refusal *codec.Error) []byte {
	var values map[string]string
	if json.Unmarshal(parameters, &values) != nil {
		return parameters
	}
	for _, fault := range refusal.Faults {
		if name := strings.TrimPrefix(fault.Pointer, "/"); values[name] == "" {
			delete(values, name)
		}
	}
	rest, _ := json.Marshal(values) // strings always marshal
	return rest
}

// List binds the listing of a template's resources. Each is named by its URI, since the template's name is the same for all.
func List[P any](list func(context.Context) ([]P, error), link func(P) runtime.Link) func(context.Context) ([]runtime.Link, error) {
	return func(ctx context.Context) ([]runtime.Link, error) {
		all, err := list(ctx)
		links := make([]runtime.Link, len(all))
		for i, params := range all {
			links[i] = link(params)
			links[i].Name, links[i].Title = links[i].URI, ""
		}
		return links, err
	}
}

// JSON adapts a handler that returns a typed resource.
func JSON[P, R any](handle func(context.Context, P) (R, error), encode func(*codec.Encoder, *R), decode func(*codec.Decoder, *R)) func(context.Context, P) (runtime.Contents, error) {
	return func(ctx context.Context, params P) (runtime.Contents, error) {
		out, err := handle(ctx, params)
		if err != nil {
			return runtime.Contents{}, err
		}
		text, err := codec.MarshalResult(&out, encode, decode)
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
