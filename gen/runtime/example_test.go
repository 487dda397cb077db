package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/example"
)

// server stands for the function that go generate writes in a project's main package.
var server = example.Server

// post sends an app a call of one of its tools, and prints the status and the reply.
func post(app http.Handler, path, tool, user string) {
	r := httptest.NewRequest("POST", path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`"}}`))
	r.Header.Set("X-User", user)
	w := httptest.NewRecorder()
	app.ServeHTTP(w, r)
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if _ = json.Unmarshal(w.Body.Bytes(), &reply); reply.Result.Content == nil {
		fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
		return
	}
	fmt.Println(w.Code, reply.Result.Content[0].Text)
}

// The server runs inside a program's own, under a prefix, and stops with it.
func Example_service() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	app, err := runtime.Open(ctx, server(), &runtime.Options{
		Flags:  map[string]string{"db": os.Getenv("DATABASE_URL")},
		Logger: slog.New(slog.NewJSONHandler(os.Stderr, nil)),
	})
	if err != nil {
		log.Print(err)
		return
	}
	mux := http.NewServeMux()
	mux.Handle("/tickets/", http.StripPrefix("/tickets", app))
	web := &http.Server{Addr: "localhost:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() {
		log.Print(web.ListenAndServe())
		stop()
	}()

	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	if err := errors.Join(app.Shutdown(grace), web.Shutdown(grace)); err != nil {
		log.Print(err)
	}
}

func ExampleMain() {
	s := server()
	s.Intercept = []runtime.Interceptor{runtime.RateLimit(600, time.Minute)}
	runtime.Main(s)
}

func ExampleOpen() {
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	mux := http.NewServeMux()
	mux.Handle("/tickets/", http.StripPrefix("/tickets", app))
	post(mux, "/tickets/rpc", "create_ticket", "")
	// Output: 200 {"author":""}
}

func ExampleApp_ServeStdio() {
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	var in io.Reader = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	fmt.Println(app.ServeStdio(ctx, in, os.Stdout))
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{}}
	// <nil>
}

func ExampleOptions_issuer() {
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), &runtime.Options{
		Issuer:    "https://login.example.com",
		PublicURL: "https://example.com/tickets/mcp",
	})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	mux := http.NewServeMux()
	mux.Handle("/tickets/", http.StripPrefix("/tickets", app))
	mux.Handle("/.well-known/oauth-protected-resource/tickets/mcp", app)
	post(mux, "/tickets/rpc", "list_tickets", "")
	// Output: 401 Bearer scope="tickets:read", resource_metadata="https://example.com/tickets/.well-known/oauth-protected-resource/mcp"
}

// account is what a program's own sign-in knows of a user.
type account struct {
	ID      string
	IsStaff bool
}

func currentUser(r *http.Request) (account, bool) {
	name := r.Header.Get("X-User")
	return account{ID: name, IsStaff: name == "ann"}, name != ""
}

func ExampleOptions_authenticate() {
	authenticate := func(r *http.Request) (*runtime.Principal, error) {
		user, ok := currentUser(r)
		if !ok {
			return nil, errors.New("sign in at https://example.com/login")
		}
		scopes := []string{"tickets:read"}
		if user.IsStaff {
			scopes = []string{"tickets:write"}
		}
		return &runtime.Principal{Subject: user.ID, Scopes: scopes}, nil
	}
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), &runtime.Options{Authenticate: authenticate})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	post(app, "/rpc", "create_ticket", "ann")
	post(app, "/rpc", "create_ticket", "bob")
	post(app, "/rpc", "create_ticket", "")
	// Output:
	// 200 {"author":"ann"}
	// 403 Bearer error="insufficient_scope", scope="tickets:write"
	// 401 Bearer
}

func ExampleInterceptor() {
	audit := func(ctx context.Context, r *runtime.Request, next func(context.Context) error) error {
		err := next(ctx)
		if !r.ReadOnly {
			runtime.Logger(ctx).Info("audit", "ok", err == nil, "code", string(runtime.CodeOf(err)))
		}
		return err
	}
	withoutTime := func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return attr
	}
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), &runtime.Options{
		Intercept: []runtime.Interceptor{audit},
		Logger:    slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime})),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	post(app, "/rpc", "create_ticket", "")
	// Output:
	// level=INFO msg=audit call=create_ticket ok=true code=""
	// 200 {"author":""}
}

func ExampleRateLimit() {
	ctx := context.Background()
	app, err := runtime.Open(ctx, server(), &runtime.Options{Intercept: []runtime.Interceptor{runtime.RateLimit(1, time.Hour)}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = app.Shutdown(ctx) }()

	post(app, "/rpc", "list_tickets", "")
	post(app, "/rpc", "list_tickets", "")
	// Output:
	// 200 {"author":""}
	// 200 over the limit of 1 calls in 1h0m0s; this one was not run, so send it again in 1h0m0s
}

func ExampleCode() {
	const ErrClosed runtime.Code = "ticket_closed"
	err := ErrClosed.Errorf("ticket %d is closed; reopen it first", 7)

	fmt.Println(err, errors.Is(err, ErrClosed))
	fmt.Println(string(runtime.CodeOf(runtime.Internal(err))))
	// Output:
	// ticket 7 is closed; reopen it first true
	// internal_error
}

func ExamplePrincipalOf() {
	ctx := runtime.WithPrincipal(context.Background(), &runtime.Principal{Subject: "ann", Scopes: []string{"tickets:write"}})

	caller := runtime.PrincipalOf(ctx)
	fmt.Println(caller.Subject, caller.Allows("tickets:read"), caller.Allows("tickets:admin"))
	// Output: ann true false
}
