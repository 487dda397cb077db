package runtimetest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// RunExamples calls every example of every tool, in spec order, on one server
// with an empty data directory. The test fails if an example's arguments are
// refused or need repair, if a handler panics, or if a result breaks its output
// schema. A handler's own error is allowed: an example may name what is not there.
func RunExamples(t testing.TB, server runtime.Server) {
	t.Helper()
	watched := runtime.Server{Catalog: server.Catalog, Modules: map[string]runtime.Constructor{}}
	for name, construct := range server.Modules {
		watched.Modules[name] = func(host *runtime.Host) (runtime.Module, error) {
			module, err := construct(host)
			module.Table.Tools = maps.Clone(module.Table.Tools)
			for name, tool := range module.Table.Tools {
				module.Table.Tools[name] = watch(t, name, tool)
			}
			return module, err
		}
	}
	session := Start(t, watched, "--strict")
	for _, toolset := range server.Catalog.Toolsets {
		if server.Modules[toolset.Name] == nil {
			continue
		}
		for _, tool := range toolset.Tools {
			for i, example := range tool.Examples {
				_, err := session.CallTool(t.Context(), tool.Name, json.RawMessage(example.Input))
				if failure, ok := errors.AsType[*runtime.ToolError](err); ok {
					t.Logf("example %d of %s gave the error: %.300s", i+1, tool.Name, failure.Text)
				} else if err != nil {
					t.Errorf("example %d of %s: %v", i+1, tool.Name, err)
				}
			}
		}
	}
	if code := session.Close(); code != 0 {
		t.Errorf("the server exited with code %d", code)
	}
}

// watch reports what a client cannot tell from a handler's own error.
func watch(t testing.TB, name string, tool runtime.Tool) runtime.Tool {
	reportPanic := func() {
		if value := recover(); value != nil {
			t.Errorf("an example of %s panicked: %v", name, value)
			panic(value) // the runtime logs the stack
		}
	}
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		defer reportPanic()
		call, err := tool(arguments, opts)
		if err != nil {
			t.Errorf("an example of %s was refused: %v\n%.500s", name, err, arguments)
		}
		run := call.Run
		call.Run = func(ctx context.Context) (runtime.Result, error) {
			defer reportPanic()
			return run(ctx)
		}
		return call, err
	}
}
