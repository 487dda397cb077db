package tracing_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/example"
	"github.com/tenon/tenon/gen/runtime/tracing"
)

var server = example.Server

const traceparent = `"_meta":{"traceparent":"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"}`

func call(ctx context.Context, app *runtime.App, params string) {
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + params + `}}`
	app.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "POST", "/rpc", strings.NewReader(body)))
}

func ExampleInterceptor() {
	ctx, exporter := context.Background(), tracetest.NewInMemoryExporter()

	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	defer func() { _ = provider.Shutdown(ctx) }()
	app, err := runtime.Open(ctx, server(), &runtime.Options{
		Intercept: []runtime.Interceptor{tracing.Interceptor(provider), runtime.RateLimit(600, time.Minute)},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer func() { _ = app.Shutdown(ctx) }()

	call(ctx, app, `"name":"create_ticket",`+traceparent)
	_ = provider.ForceFlush(ctx)
	span := exporter.GetSpans()[0]
	fmt.Println(span.Name, span.Parent.TraceID(), span.Parent.SpanID())
	// Output: tools/call create_ticket 4bf92f3577b34da6a3ce929d0e0e4736 00f067aa0ba902b7
}

func TestSpansJoinTheRequestsAndTheLog(t *testing.T) {
	var logged strings.Builder
	recorder := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))
	app, err := runtime.Open(t.Context(), server(), &runtime.Options{
		Intercept: []runtime.Interceptor{tracing.Interceptor(provider)},
		Logger:    slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = app.Shutdown(t.Context()) }()
	ctx, outer := provider.Tracer("http").Start(runtime.WithPrincipal(t.Context(), &runtime.Principal{Subject: "ann", Scopes: []string{"tickets:read"}}), "POST")
	for _, params := range []string{`"name":"list_tickets","_meta":{"traceparent":"broken"}`, `"name":"create_ticket",` + traceparent, `"name":"invented"`} {
		call(ctx, app, params)
	}

	for i, want := range []string{
		"tools/call list_tickets child=true links=0 {Unset }", "tools/call create_ticket child=false links=1 {Error forbidden}", "tools/call child=true links=0 {Error not found}",
	} {
		span := recorder.Ended()[i]
		if got := fmt.Sprintf("%s child=%v links=%d %v", span.Name(), span.Parent().Equal(outer.SpanContext()), len(span.Links()), span.Status()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if line := fmt.Sprintf("caller=ann trace_id=%s span_id=%s", span.SpanContext().TraceID(), span.SpanContext().SpanID()); !strings.Contains(logged.String(), line) {
			t.Errorf("no %s in:\n%s", line, &logged)
		}
	}
}
