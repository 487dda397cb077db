package runtime

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/httpserver"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// Options are the settings of an [App]. Each is optional, and most have a flag of the serve command.
type Options struct {
	// Toolsets names those to offer. By default, all.
	Toolsets []string
	// Flags holds values for the flags that the spec declares, by name. The environment is not read for them.
	Flags map[string]string
	// DataDir is where modules keep data. By default it has the server's name, in the user's data directory.
	DataDir string
	// Logger is the operator's log. By default, [slog.Default].
	Logger *slog.Logger
	// Intercept wraps every call, the first outermost, inside the server's own interceptors.
	Intercept []Interceptor

	// Authenticate says who sent an HTTP request. If it returns an error or no
	// principal, the request gets 401 and the error's text; with an [Internal] error, 503.
	// It guards every route but /health, /ready and the OAuth metadata.
	//
	// With neither Authenticate nor Issuer, whoever reaches the App may do
	// everything, unless the program's own middleware has called [WithPrincipal].
	Authenticate func(*http.Request) (*Principal, error)
	// Issuer is the URL of the OAuth server that callers get their tokens from.
	// The App tells clients of it and, unless Authenticate is set, checks its JWTs. It needs PublicURL.
	Issuer string
	// PublicURL is where clients reach the App, such as https://example.com/tickets/mcp. Tokens must have it as their audience.
	PublicURL string
	// SigningKey signs the links that browsers use, so that every replica knows them. By default, they work in one process.
	SigningKey string
	// Origins are those whose pages may call every route, beside the App's own.
	Origins []string
	// Hosts are the names that the App answers to, beside localhost and PublicURL's. With none it answers to
	// any, except on loopback with nobody signing in, where a page of another site could otherwise reach it.
	Hosts []string

	// Strict refuses garbled arguments, such as "5" for a number, instead of repairing them.
	Strict bool
	// Profile names the form in which schemas are advertised. By default it follows each client's name.
	Profile string
	// AllowDirs are folders whose files a client on stdio may name, beside its roots and the working folder.
	AllowDirs []string
	// MaxResult bounds a reply's bytes. By default that is 8 MiB on stdio, and there is no bound over HTTP.
	MaxResult int
	// MaxHeavy is how many calls of heavy tools run at once. By default it follows the number of processors.
	MaxHeavy int
	// Timeout bounds a call over HTTP: 10 minutes by default, and no bound if negative.
	Timeout time.Duration
}

// App is a server inside another program. It is an [http.Handler], and can serve stdio too.
type App struct{ service *service.Service }

// Open makes the server's modules, which touch no file, device or network until
// they are first called. The caller must shut the App down. Opts may be nil.
// An App outlives ctx.
func Open(ctx context.Context, server Server, opts *Options) (*App, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	settings, err := cmp.Or(opts, new(Options)).settings(server)
	if err != nil {
		return nil, err
	}
	opened, err := service.Open(server.program(), settings)
	if err != nil {
		return nil, err
	}
	return &App{opened}, nil
}

func (o *Options) settings(server Server) (s service.Settings, err error) {
	s = service.Settings{
		Environment: os.Getenv, DataDir: o.DataDir, AllowDirs: o.AllowDirs, Logger: cmp.Or(o.Logger, slog.Default()), Strict: o.Strict,
		Intercept: mapSlice(o.Intercept, Interceptor.bind), MaxResult: o.MaxResult, MaxHeavy: o.MaxHeavy,
		Timeout: max(cmp.Or(o.Timeout, service.DefaultTimeout), 0),
		HTTP:    httpserver.Options{Issuer: o.Issuer, SigningKey: o.SigningKey, Origins: o.Origins, Hosts: o.Hosts},
	}
	if authenticate := o.Authenticate; authenticate != nil {
		s.HTTP.Authenticate = func(r *http.Request) (*engine.Principal, error) {
			caller, err := authenticate(r)
			return (*engine.Principal)(caller), err
		}
	}
	if s.Toolsets, err = service.ChooseToolsets(server.Catalog, o.Toolsets); err != nil {
		return s, err
	}
	if s.Flags, err = service.FlagValues(server.Catalog, o.Flags); err != nil {
		return s, err
	}
	if missing := service.MissingFlag(server.Catalog, s.Toolsets, s.Flags); missing != nil {
		return s, fmt.Errorf("the flag %s is required; put it in Options.Flags", missing.Name)
	}
	if s.Profiles, err = profile.Choose(o.Profile); err != nil {
		return s, err
	}
	err = s.SetAccess(o.PublicURL, nil)
	return s, err
}

// ServeHTTP serves /mcp, /rpc, /health, /ready, /metrics and the modules' own
// routes. To mount them under a prefix, use [http.StripPrefix]. Handlers see the values of each request's context.
func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := a.service.Handler()
	if handler == nil {
		http.Error(w, "the server has been shut down", http.StatusServiceUnavailable)
		return
	}
	handler.ServeHTTP(w, r)
}

// ServeStdio serves one client, a message a line, until its input ends and all
// is answered. The end of ctx cancels its calls, and so does [App.Shutdown].
// Handlers see the values of ctx, and may use this machine's files.
func (a *App) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return a.service.ServeStdio(ctx, in, out)
}

// Shutdown fails /ready, refuses new requests and ends streams. It lets HTTP
// calls finish until ctx ends, cancels the rest, and then closes the modules.
// Call it before [http.Server.Shutdown], which would wait for the streams.
func (a *App) Shutdown(ctx context.Context) error { return a.service.Shutdown(ctx) }
