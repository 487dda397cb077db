// Package engine runs the calls of a server's modules, whatever brought them:
// stdio, HTTP or the command line. Start at [New], and then at [Call].
package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/profile"
	"github.com/tenon/tenon/gen/runtime/internal/redact"
	"github.com/tenon/tenon/gen/runtime/internal/route"
)

// Config holds for every call of a server.
type Config struct {
	// Logger masks what Redactor does.
	Logger   *slog.Logger
	Redactor *redact.Redactor
	// Strict turns argument repair off.
	Strict    bool
	Profiles  profile.Choice
	Intercept []Interceptor
}

// Transport is what brought a call.
type Transport string

// The transports.
const (
	Stdio       Transport = "stdio"
	HTTP        Transport = "http"
	CommandLine Transport = "cli"
)

// Options hold for the calls of one transport.
type Options struct {
	Transport Transport
	// Paths is nil unless callers are on this machine.
	Paths *Paths
	// MaxResult bounds a reply's bytes, and Timeout a call's time. Zero is no bound.
	MaxResult int
	Timeout   time.Duration
	// MaxHeavy is how many heavy calls run at once, and MaxHeavyWaiting how many more may wait.
	MaxHeavy        int
	MaxHeavyWaiting int
}

// Engine holds a server's modules. It is safe for concurrent use.
type Engine struct {
	Catalog *catalog.Server
	// Modules are in the order in which they were made.
	Modules []Module
	Config
	Options

	// tools are by name and by alias.
	tools     map[string]*tool
	resources *route.Router[*resource]
	templates map[string]*resource
	prompts   map[string]*prompt
	listed    *listings
	heavy     *gate
}

// New indexes the modules. It fails if one lacks a handler that its toolset declares.
func New(server *catalog.Server, modules []Module, config Config) (*Engine, error) {
	e := &Engine{
		Catalog: server, Modules: modules, Config: config, resources: new(route.Router[*resource]), listed: new(listings),
		tools: map[string]*tool{}, templates: map[string]*resource{}, prompts: map[string]*prompt{},
	}
	for i := range modules {
		if module := &modules[i]; module.Toolset != nil {
			if err := errors.Join(e.addTools(module), e.addResources(module), e.addPrompts(module)); err != nil {
				return nil, fmt.Errorf("toolset %s: %w; its constructor must set Table to what the generated Bind returns", module.Name, err)
			}
		}
	}
	return e.With(Options{}), nil
}

// With returns an engine of the same modules, for one transport.
func (e *Engine) With(opts Options) *Engine {
	with := *e
	with.Options = opts
	with.heavy = &gate{slots: make(chan struct{}, max(opts.MaxHeavy, 1)), maxWaiting: int64(opts.MaxHeavyWaiting)}
	return &with
}

// Toolsets returns the toolsets that are on, in spec order.
func (e *Engine) Toolsets() []*catalog.Toolset {
	var toolsets []*catalog.Toolset
	for _, module := range e.Modules {
		if module.Toolset != nil {
			toolsets = append(toolsets, module.Toolset)
		}
	}
	return toolsets
}

// Instructions returns a line that names every job, which is all that some
// clients show a model at first, then the server's instructions and each toolset's.
func (e *Engine) Instructions() string {
	var jobs []string
	parts, described := []string{"", strings.TrimSpace(e.Catalog.Instructions)}, false
	for _, toolset := range e.Toolsets() {
		job := toolset.Name
		if summary := strings.TrimSuffix(FirstSentence(toolset.Description), "."); summary != "" {
			job, described = job+" ("+summary+")", true
		}
		jobs, parts = append(jobs, job), append(parts, strings.TrimSpace(toolset.Instructions))
	}
	if described {
		parts[0] = "Tools for: " + strings.Join(jobs, "; ") + "."
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// FirstSentence returns the start of a description, on one line.
func FirstSentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if end := strings.Index(text, ". "); end >= 0 {
		return text[:end+1]
	}
	return text
}

// Close closes modules, last made first.
func Close(modules []Module) error {
	var errs []error
	for _, module := range slices.Backward(modules) {
		if module.Close == nil {
			continue
		}
		if err := module.Close(); err != nil {
			errs = append(errs, fmt.Errorf("closing %s: %w", module.Name, err))
		}
	}
	return errors.Join(errs...)
}
