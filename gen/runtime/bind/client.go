package bind

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// CallContent calls a tool and returns its content blocks.
func CallContent[P any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P)) ([]runtime.Content, error) {
	result, err := call(ctx, caller, name, in, encode)
	return result.Content, err
}

// Call calls a tool and decodes its result.
func Call[P, R any](ctx context.Context, caller runtime.Caller, name string, in P, encode func(*codec.Encoder, *P), decode func(*codec.Decoder, *R)) (out R, err error) {
	result, err := call(ctx, caller, name, in, encode)
	if err != nil {
		return out, err
	}
	return decodeReply(name, result.Structured, decode)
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

// URI fills in a template's variables, percent-encoded.
func URI[P any](template string, params P, encode func(*codec.Encoder, *P)) string {
	values := texts(params, encode)
	escape := func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }
	template, query, _ := strings.Cut(template, "{?")
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "{"+name+"}", escape(value))
	}
	uri, separator := strings.NewReplacer(pairs...).Replace(template), "?"
	for name := range strings.SplitSeq(strings.TrimSuffix(query, "}"), ",") {
		if value, given := values[name]; given {
			uri, separator = uri+separator+name+"="+escape(value), "&"
		}
	}
	return uri
}

// texts returns each of the parameters that are present, as text.
func texts[P any](params P, encode func(*codec.Encoder, *P)) map[string]string {
	var members map[string]json.RawMessage
	if object, err := codec.Marshal(&params, encode); err != nil || json.Unmarshal(object, &members) != nil {
		return nil
	}
	values := make(map[string]string, len(members))
	for name, member := range members {
		value := string(member)
		_ = json.Unmarshal(member, &value) // anything but a string stays JSON
		values[name] = value
	}
	return values
}
