// Package rest serves tools by making HTTP requests, as the spec's http key
// describes them. Generated code calls it. A program needs only the options of
// its generated NewAPI, [WithCredentials] and [WithTransport], and in a
// hand-written handler, [Whole] and [StatusError].
package rest

import (
	"context"
	"net/http"
	"sync"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Config describes an API.
type Config struct {
	// Servers starts with the one that an operation uses unless it names another.
	Servers     []Server
	Credentials []Credential
}

// Operation describes one request.
type Operation struct {
	Method, Path string
	// Server names one of the API's servers other than the first.
	Server     string
	Parameters []Parameter
	Body       Body
	// Credentials names those to send.
	Credentials []string
	// Accept is the header of that name, if JSON is not what the operation gives.
	Accept string
	// Headers are the response's headers to report, besides Link, Location and Retry-After.
	Headers []string
	// Offset is the argument that says from which byte to go on with a response that was cut.
	Offset string
}

// Parameter puts a value in the path, the query, a header or a cookie; or it is a field of a [Body].
type Parameter struct {
	Name, In string
	// The value is an Argument's, or the JSON in Value, or the secret of a Credential.
	Argument, Value, Credential string
	// Style is form, comma, space, pipe, tab, deepObject, simple, label, matrix or json.
	Style string
	// Explode bears on simple, label and matrix. Form is always exploded; comma is its other half.
	Explode bool
	// AllowReserved leaves the characters that a URL reserves unescaped, and MultiSegment only the slash.
	AllowReserved, MultiSegment bool
	// ContentType and Headers are those of a part of a multipart body.
	ContentType string
	Headers     map[string]string
}

// Body describes a request's body.
type Body struct {
	Argument, ContentType string
	// Files names the parts of a multipart body that are files, or is the Argument if the whole body is one.
	Files []string
	// Fields say how a form's fields are written, and add those that are not the caller's to give.
	Fields []Parameter
	// Omit holds JSON Pointers to what is never sent. A * stands for every item or member.
	Omit []string
}

// reads reports whether the request can be repeated, or sent elsewhere, with no harm.
func (op *Operation) reads() bool {
	return op.Method == http.MethodGet || op.Method == http.MethodHead || op.Method == http.MethodOptions
}

func (op *Operation) String() string { return op.Method + " " + op.Path }

// Client calls one API.
type Client struct {
	config Config
	hook   CredentialHook
	// transport is nil for the network.
	transport http.RoundTripper
	// tokens holds a *tokenCache by credential.
	tokens sync.Map
}

// Option changes how a client makes its requests.
type Option func(*Client)

// WithTransport sends every request through transport: for a proxy, a client certificate, or a test's stand-in for the API.
func WithTransport(transport http.RoundTripper) Option {
	return func(c *Client) { c.transport = transport }
}

// NewClient returns a client. It reads the environment at each call.
func NewClient(config Config, options ...Option) *Client {
	c := &Client{config: config}
	for _, option := range options {
		option(c)
	}
	return c
}

type wholeKey struct{}

// Whole returns a context in which a response is not cut to fit a model, for a handler that reads it itself.
func Whole(ctx context.Context) context.Context { return context.WithValue(ctx, wholeKey{}, true) }

// Call makes a request from a tool's input. A status of 400 or more is a [*StatusError].
// A response that breaks its schema is returned as text, with a warning, rather than lost.
func Call[P, R any](ctx context.Context, c *Client, op Operation, in P, encode func(*codec.Encoder, *P), decode func(*codec.Decoder, *R)) (out R, err error) {
	r, err := exchange(ctx, c, &op, &in, encode)
	if err != nil {
		return out, err
	}
	if attached, ok := ctx.Value(attachedKey{}).(*attachments); ok && r.file != nil && !r.whole {
		attached.add(r.file)
	} else if r.file != nil {
		r.inline()
	}
	err = r.deliver(func(result []byte) error {
		out = *new(R)
		return codec.UnmarshalExact(result, &out, decode)
	})
	return out, err
}

type attachedKey struct{}

// attachments are the files that a call's responses turned out to be. A hand-written handler may make several requests at once.
type attachments struct {
	mu      sync.Mutex
	content []runtime.Content
}

func (a *attachments) add(file runtime.Content) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.content = append(a.content, file)
}

// Attaching lets a tool with an output schema give a picture or a file beside its result, when that is what the API answers.
func Attaching(tool runtime.Tool) runtime.Tool {
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		call, err := tool(arguments, opts)
		run := call.Run
		call.Run = func(ctx context.Context) (runtime.Result, error) {
			var attached attachments
			result, err := run(context.WithValue(ctx, attachedKey{}, &attached))
			result.Content = append(result.Content, attached.content...)
			return result, err
		}
		return call, err
	}
}

// CallForContent is [Call] for a tool with no output schema, whose point is a picture, a sound or a file.
func CallForContent[P any](ctx context.Context, c *Client, op Operation, in P, encode func(*codec.Encoder, *P)) (content []runtime.Content, err error) {
	r, err := exchange(ctx, c, &op, &in, encode)
	if err != nil {
		return nil, err
	}
	if r.file != nil {
		content = append(content, r.file)
	}
	err = r.deliver(func(result []byte) error {
		content = append(content, runtime.Text(result))
		return nil
	})
	return content, err
}

func exchange[P any](ctx context.Context, c *Client, op *Operation, in *P, encode func(*codec.Encoder, *P)) (*response, error) {
	input, err := codec.Marshal(in, encode)
	if err != nil {
		return nil, err
	}
	return c.do(ctx, op, input)
}
