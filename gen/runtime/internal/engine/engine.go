// Package engine runs the calls of a server's modules, whatever brought them:
// stdio, HTTP or the command line. Start at [New].
package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/route"
)

// Options are the settings that hold for every call.
type Options struct {
	Logger *slog.Logger
	// Strict turns argument repair off.
	Strict bool
	// Paths is nil unless callers are on this machine.
	Paths *Paths
	// MaxResult bounds a reply's bytes, and Timeout a call's time. Zero is no bound.
	MaxResult int
	Timeout   time.Duration
	// MaxHeavy is how many heavy calls run at once, and MaxHeavyWaiting how many more may wait.
	MaxHeavy        int
	MaxHeavyWaiting int
	// Advertise, if set, rewrites the tool list for a client of that name.
	Advertise func(clientName string, tools []catalog.Tool) []catalog.Tool
}

// Engine holds a server's modules. It is safe for concurrent use.
type Engine struct {
	Catalog *catalog.Server
	// Modules are in the order in which they were made.
	Modules []Module
	Options

	tools     map[string]*tool
	resources route.Router[*resource]
	templates map[string]*resource
	prompts   map[string]*prompt
	heavy     gate
}

// New indexes the modules. It fails if one lacks a handler that its toolset declares.
func New(server *catalog.Server, modules []Module, opts Options) (*Engine, error) {
	e := &Engine{
		Catalog: server, Modules: modules, Options: opts,
		tools: map[string]*tool{}, templates: map[string]*resource{}, prompts: map[string]*prompt{},
		heavy: gate{slots: make(chan struct{}, max(opts.MaxHeavy, 1)), maxWaiting: int64(opts.MaxHeavyWaiting)},
	}
	for i := range modules {
		if module := &modules[i]; module.Toolset != nil {
			if err := errors.Join(e.addTools(module), e.addResources(module), e.addPrompts(module)); err != nil {
				return nil, fmt.Errorf("toolset %s: %w; its constructor must set Table to what the generated Bind returns", module.Name, err)
			}
		}
	}
	return e, nil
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

// Tools returns the tool list that a client of that name is shown.
func (e *Engine) Tools(clientName string) []catalog.Tool {
	var tools []catalog.Tool
	for _, toolset := range e.Toolsets() {
		tools = append(tools, toolset.Tools...)
	}
	if e.Advertise != nil {
		return e.Advertise(clientName, tools)
	}
	return tools
}

// Instructions returns the server's instructions, then each toolset's.
func (e *Engine) Instructions() string {
	parts := []string{strings.TrimSpace(e.Catalog.Instructions)}
	for _, toolset := range e.Toolsets() {
		parts = append(parts, strings.TrimSpace(toolset.Instructions))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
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

var errPanic = errors.New("internal error")

// Recover, when deferred, turns a panic into *err and logs its stack.
func (e *Engine) Recover(subject string, err *error) {
	if value := recover(); value != nil {
		e.Logger.Error("handler panicked", "in", subject, "panic", value, "stack", string(debug.Stack()))
		*err = fmt.Errorf("%w: %s panicked (%v). This is a bug in the server, not in the request; its log has the details", errPanic, subject, value)
	}
}
