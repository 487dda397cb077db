// Package tracing records each call as an OpenTelemetry span. Start at [Interceptor].
//
// It is a package of its own, so that a server that does not trace links none of OpenTelemetry.
package tracing

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const scopeName = "github.com/tenon/tenon/gen/runtime/tracing"

// Interceptor returns one that runs each call in a server span, named as in
// "tools/call create_ticket". A nil provider is OpenTelemetry's global one.
//
// The span continues the trace in the request's _meta (traceparent, tracestate
// and baggage), and links to the span of the HTTP request, if the program has
// one. With no trace in _meta it is that span's child. The call's log lines get
// its trace_id and span_id. No argument, result or error text is recorded.
func Interceptor(provider trace.TracerProvider) runtime.Interceptor {
	if provider == nil {
		provider = otel.GetTracerProvider()
	}
	tracer := provider.Tracer(scopeName)
	propagator := propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	return func(ctx context.Context, r *runtime.Request, next func(context.Context) error) error {
		opts := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(r.Received), trace.WithAttributes(attributes(ctx, r)...)}
		transport := trace.SpanContextFromContext(ctx)
		ctx = propagator.Extract(ctx, carrier(r.Meta))
		if transport.IsValid() && !trace.SpanContextFromContext(ctx).Equal(transport) {
			opts = append(opts, trace.WithLinks(trace.Link{SpanContext: transport}))
		}
		name := r.Method
		if r.Toolset != "" { // any other name is the caller's invention
			name += " " + r.Name
		}
		ctx, span := tracer.Start(ctx, name, opts...)
		defer span.End()
		if own := span.SpanContext(); own.IsValid() {
			runtime.AddLogAttrs(ctx, slog.String("trace_id", own.TraceID().String()), slog.String("span_id", own.SpanID().String()))
		}

		err := next(ctx)
		if code := runtime.CodeOf(err); err != nil && code != runtime.CodeInputRequired {
			if code == "" {
				code = "tool_error"
			}
			span.SetAttributes(attribute.String("error.type", string(code)))
			span.SetStatus(codes.Error, code.Error())
		}
		return err
	}
}

// attributes are named as in OpenTelemetry's conventions for MCP.
func attributes(ctx context.Context, r *runtime.Request) []attribute.KeyValue {
	all := []attribute.KeyValue{attribute.String("mcp.method.name", r.Method)}
	add := func(key, value string) {
		if value != "" {
			all = append(all, attribute.String(key, value))
		}
	}
	switch r.Method {
	case "tools/call":
		add("gen_ai.operation.name", "execute_tool")
		add("gen_ai.tool.name", r.Name)
	case "prompts/get":
		add("gen_ai.prompt.name", r.Name)
	}
	add("mcp.resource.uri", r.URI)
	add("network.transport", map[string]string{"stdio": "pipe", "http": "tcp"}[r.Transport])
	add("enduser.id", runtime.PrincipalOf(ctx).Subject)
	return all
}

func carrier(meta []byte) propagation.MapCarrier {
	found := propagation.MapCarrier{}
	wire.Members(meta, func(key, value []byte) { found[string(key)] = string(wire.Unquote(value)) })
	return found
}
