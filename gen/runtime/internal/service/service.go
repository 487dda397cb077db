// Package service opens a server's modules and serves them on any transport.
// The command line and runtime.Open are both thin over it. Start at [Open].
package service

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/httpserver"
	"github.com/tenon/tenon/gen/runtime/internal/issuer"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/redact"
	"github.com/tenon/tenon/gen/runtime/internal/stdio"
)

// Program is a server, ready to be given its settings.
type Program struct {
	Catalog *catalog.Server
	// Open makes the modules of some toolsets, and of the services that they share.
	Open      func(toolsets []*catalog.Toolset, host Host) ([]engine.Module, error)
	Intercept []engine.Interceptor
}

// Host is what modules are told of their settings.
type Host struct {
	DataDir string
	Logger  *slog.Logger
	Flags   map[string]string
	Strict  bool
}

// Settings are runtime.Options, and are documented there.
type Settings struct {
	Environment Environment
	Toolsets    []*catalog.Toolset
	DataDir     string
	AllowDirs   []string
	// Flags has a checked value for every flag of the spec.
	Flags     map[string]string
	Logger    *slog.Logger
	Strict    bool
	Profiles  profile.Choice
	Intercept []engine.Interceptor
	MaxResult int
	MaxHeavy  int
	// Timeout is 0 for none.
	Timeout time.Duration
	HTTP    httpserver.Options
}

// DefaultTimeout bounds a call over HTTP.
const DefaultTimeout = 10 * time.Minute

// SetAccess checks the settings that say who may call over HTTP, and puts them in their usual form.
func (s *Settings) SetAccess(publicURL string, audiences []string) (err error) {
	access := &s.HTTP
	if err := access.Normalize(); err != nil {
		return err
	}
	if publicURL != "" {
		if access.PublicURL, err = httpserver.ParsePublicURL(publicURL); err != nil {
			return err
		}
	}
	if access.Issuer == "" {
		return nil
	}
	if publicURL == "" {
		return errors.New("an issuer needs the server's public URL too: its tokens must name that as their audience")
	}
	verifier, err := issuer.New(access.Issuer, publicURL, audiences, nil)
	if err == nil && access.Authenticate == nil {
		access.Authenticate = verifier.Authenticate
	}
	return err
}

// Redactor masks the flags that the spec marks secret, and those that hold a password.
func Redactor(server *catalog.Server, values map[string]string) *redact.Redactor {
	var secrets []string
	for _, flag := range Flags(server, server.Toolsets) {
		if value := values[flag.Name]; value != "" && (flag.Secret || redact.HasPassword(value)) {
			secrets = append(secrets, value)
		}
	}
	return redact.New(secrets...)
}

// Service is a server whose modules are open.
type Service struct {
	// Engine has no transport's limits.
	Engine   *engine.Engine
	settings Settings

	// stopping ends when shutdown begins.
	stopping context.Context
	stop     context.CancelFunc
	mu       sync.Mutex
	pipes    sync.WaitGroup
	// The handler is made at first use, so that a server on stdio pays nothing for it.
	makeHandler sync.Once
	handler     *httpserver.Handler
	closeOnce   sync.Once
	closeErr    error
}

// SettingError is a mistake in the settings, which a module may have found.
type SettingError struct{ error }

func (s SettingError) Unwrap() error { return s.error }

// Open makes the modules. The caller must shut the service down.
func Open(program Program, settings Settings) (_ *Service, err error) {
	redactor := Redactor(program.Catalog, settings.Flags)
	defer func() { err = redactor.Error(err) }()
	if settings.DataDir, err = settings.Environment.DataDir(program.Catalog.Name, settings.DataDir); err != nil {
		return nil, err
	}
	config := engine.Config{
		Logger: redactor.Logger(settings.Logger), Redactor: redactor, Strict: settings.Strict, Profiles: settings.Profiles,
		Intercept: append(append([]engine.Interceptor(nil), program.Intercept...), settings.Intercept...),
	}
	s := &Service{settings: settings}
	modules, err := program.Open(settings.Toolsets, Host{DataDir: settings.DataDir, Logger: config.Logger, Flags: settings.Flags, Strict: settings.Strict})
	if err != nil {
		err = SettingError{err}
	} else {
		s.Engine, err = engine.New(program.Catalog, modules, config)
	}
	if err != nil {
		return nil, errors.Join(err, engine.Close(modules))
	}
	s.stopping, s.stop = context.WithCancel(context.Background())
	return s, nil
}

// CommandLine returns the engine for the person's own command, which may name any path.
func (s *Service) CommandLine() *engine.Engine {
	paths := s.paths(nil)
	paths.Any = true
	return s.Engine.With(engine.Options{Transport: engine.CommandLine, Paths: paths, MaxResult: s.settings.MaxResult})
}

// ServeStdio serves one client until its input ends, ctx ends or shutdown begins.
func (s *Service) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	folders, err := s.settings.Environment.stdioFolders(s.settings.AllowDirs)
	if err != nil {
		return err
	}
	s.mu.Lock()
	if s.stopping.Err() != nil {
		s.mu.Unlock()
		return errors.New("the server has been shut down")
	}
	s.pipes.Add(1)
	s.mu.Unlock()
	defer s.pipes.Done()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	return stdio.Serve(ctx, protocol.New(s.Engine.With(engine.Options{
		Transport: engine.Stdio, Paths: s.paths(folders), MaxResult: cmp.Or(s.settings.MaxResult, protocol.MaxLine),
		// The connection bounds the calls that wait.
		MaxHeavy: cmp.Or(s.settings.MaxHeavy, max(4, runtime.GOMAXPROCS(0))), MaxHeavyWaiting: 1 << 20,
	})), in, out)
}

func (s *Service) paths(folders []string) *engine.Paths {
	home, _ := s.settings.Environment.Home() // without one, "~" is a name like any other
	return &engine.Paths{Folders: folders, Home: home, DataDir: s.settings.DataDir}
}

// Handler returns the HTTP routes, or nil if shutdown came before they were first asked for.
func (s *Service) Handler() *httpserver.Handler {
	s.makeHandler.Do(func() {
		s.handler = httpserver.New(s.Engine.With(engine.Options{
			Transport: engine.HTTP, MaxResult: s.settings.MaxResult, Timeout: s.settings.Timeout,
			// Half the processors are left to cheap calls, but one long call never holds up all heavy ones.
			MaxHeavy: cmp.Or(s.settings.MaxHeavy, max(2, runtime.GOMAXPROCS(0)/2)), MaxHeavyWaiting: 256,
		}), s.settings.HTTP)
	})
	return s.handler
}

// Shutdown ends every transport, and closes the modules. Calls over HTTP have until ctx ends to finish.
func (s *Service) Shutdown(ctx context.Context) error {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.stop()
		s.mu.Unlock()
		if s.makeHandler.Do(func() {}); s.handler != nil {
			s.closeErr = s.handler.Shutdown(ctx)
		}
		s.pipes.Wait()
		s.closeErr = s.Engine.Redactor.Error(errors.Join(s.closeErr, engine.Close(s.Engine.Modules)))
	})
	return s.closeErr
}
