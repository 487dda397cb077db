package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

func (s Server) program() service.Program {
	return service.Program{Catalog: s.Catalog, Open: s.open, Intercept: mapSlice(s.Intercept, Interceptor.bind)}
}

// open makes the toolsets' modules, each after the services that it first asked
// for. With an error it returns those made so far, to be closed.
func (s Server) open(toolsets []*catalog.Toolset, settings service.Host) ([]engine.Module, error) {
	host := &Host{DataDir: settings.DataDir, Logger: settings.Logger, Flags: settings.Flags, Strict: settings.Strict}
	var modules []engine.Module
	for _, toolset := range toolsets {
		construct := s.Modules[toolset.Name]
		if construct == nil {
			return modules, fmt.Errorf("toolset %s has no constructor; run go generate", toolset.Name)
		}
		module, err := construct(host)
		for _, shared := range host.takeOpened() {
			modules = append(modules, shared.module.bind(shared.name, nil))
		}
		if err != nil {
			return modules, fmt.Errorf("toolset %s: %w", toolset.Name, err)
		}
		modules = append(modules, module.bind(toolset.Name, toolset))
	}
	return modules, nil
}

// bind puts a module in the engine's terms, which are the protocol's.
func (m Module) bind(name string, toolset *catalog.Toolset) engine.Module {
	bound := engine.Module{
		Name: name, Toolset: toolset,
		Tools: mapValues(m.Table.Tools, Tool.bind), Resources: mapValues(m.Table.Resources, Resource.bind), Prompts: mapValues(m.Table.Prompts, Prompt.bind),
		Routes: m.Routes, Origins: m.Origins, Ready: m.Ready, Backup: m.Backup, Restore: m.Restore, IsEmpty: m.IsEmpty, Close: m.Close,
		Identity: m.Identity, Elsewhere: m.Elsewhere, Environment: m.Environment,
	}
	if toolset != nil {
		bound.Environment = slices.Concat(m.Environment, toolset.Environment)
	}
	if m.Table.Fail != nil {
		bound.Fail = func(ctx context.Context, tool string, arguments []byte, message string, err error) (json.RawMessage, error) {
			return m.Table.Fail(ctx, Failure{Tool: tool, Arguments: arguments, Message: message, Err: err})
		}
	}
	if m.Check != nil {
		bound.Check = func(ctx context.Context) []engine.Finding {
			return mapSlice(m.Check(ctx), func(finding Finding) engine.Finding { return engine.Finding(finding) })
		}
	}
	return bound
}

func (t Tool) bind() engine.ToolFunc {
	return func(arguments []byte, opts codec.Options) (engine.Job, error) {
		call, err := t(arguments, opts)
		return job(call, func(r Result) engine.Result {
			return engine.Result{Structured: r.Structured, Content: mapSlice(r.Content, Content.block)}
		}), err
	}
}

func (r Resource) bind() engine.Resource {
	bound := engine.Resource{Watch: r.Watch, Complete: mapValues(r.Complete, Completer.bind)}
	bound.Read = func(parameters []byte) (engine.Job, error) {
		call, err := r.Read(parameters)
		return job(call, func(c Contents) engine.Result { return engine.Result{Contents: c.bind()} }), err
	}
	if r.List != nil {
		bound.List = func(ctx context.Context) ([]*mcp.ResourceLink, error) {
			links, err := r.List(ctx)
			return mapSlice(links, Link.bind), err
		}
	}
	return bound
}

func (p Prompt) bind() engine.Prompt {
	return engine.Prompt{
		Get: func(arguments []byte) (engine.Job, error) {
			call, err := p.Get(arguments)
			return job(call, func(messages []Message) engine.Result {
				return engine.Result{Messages: mapSlice(messages, Message.bind)}
			}), err
		},
		Complete: mapValues(p.Complete, Completer.bind),
	}
}

func (c Completer) bind() engine.Completer { return engine.Completer(c) }

func (m Message) bind() *mcp.PromptMessage {
	return &mcp.PromptMessage{Role: mcp.Role(m.Role), Content: m.Content.block()}
}

func job[R any](call Call[R], bind func(R) engine.Result) engine.Job {
	run := call.Run
	return engine.Job{
		State: call.State, Warnings: call.Warnings, WarningsListed: call.WarningsListed, Secrets: call.Secrets,
		Run: func(ctx context.Context) (engine.Result, error) {
			result, err := run(ctx)
			if err != nil {
				return engine.Result{}, err
			}
			return bind(result), nil
		},
	}
}

func mapValues[A, B any](from map[string]A, convert func(A) B) map[string]B {
	to := make(map[string]B, len(from))
	for key, value := range from {
		to[key] = convert(value)
	}
	return to
}

func mapSlice[A, B any](from []A, convert func(A) B) []B {
	var to []B
	for _, value := range from {
		to = append(to, convert(value))
	}
	return to
}
