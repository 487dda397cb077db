package runtimetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/offline"
)

// Example is one of a tool's examples, as a [SetUp] is shown it.
type Example struct {
	catalog.Example
	Tool string
	// Number counts the tool's examples from 1.
	Number int
	// Varies lists the JSON Pointers of the output's values that differ from run to run. A * stands for any key or index.
	Varies []string
}

// SetUp prepares what an example needs, and returns the connection to call it on, such as one from [Start].
// If it returns nil, the example is treated as if there were no SetUp.
type SetUp func(t *testing.T, example *Example) runtime.Caller

// onlyDecoded ends a call that would have touched something real.
const onlyDecoded runtime.Code = "only_decoded"

// RunExamples holds every tool's examples against its handler, each in a subtest. SetUp may be nil.
//
// An example that setUp takes must succeed. The others go to one server with
// default flags and an empty data directory, where reads run and writes are only
// decoded. There a handler's own error is allowed, unless the example has an output.
func RunExamples(t *testing.T, server runtime.Server, setUp SetUp) {
	fallback := sync.OnceValue(func() *Session { return Start(t, harmless(server), "--strict") })
	for _, toolset := range server.Catalog.Toolsets {
		if server.Modules[toolset.Name] == nil {
			continue
		}
		for _, tool := range toolset.Tools {
			for i, source := range tool.Examples {
				example := &Example{Example: source, Tool: tool.Name, Number: i + 1}
				t.Run(tool.Name+"/"+strconv.Itoa(example.Number), func(t *testing.T) {
					var caller runtime.Caller
					if setUp != nil {
						caller = setUp(t, example)
					}
					prepared := caller != nil
					if !prepared && !startsByDefault(server, toolset) {
						t.Skip("its toolset needs flags, which only setUpExample can give")
					} else if !prepared {
						caller = fallback()
					}
					result, err := caller.CallTool(t.Context(), tool.Name, json.RawMessage(source.Input))
					if errors.Is(err, onlyDecoded) {
						t.Skip("only decoded; set setUpExample to run it")
					} else if err := example.judge(result, err, prepared); err != nil {
						t.Error(err)
					}
				})
			}
		}
	}
}

func startsByDefault(server runtime.Server, toolset *catalog.Toolset) bool {
	required := func(flag catalog.Flag) bool { return flag.Required }
	return server.Modules[toolset.Name] != nil && !slices.ContainsFunc(slices.Concat(server.Catalog.Flags, toolset.Flags), required)
}

// harmless returns a server whose writes stop once they are decoded, and which sends no request to an API.
func harmless(server runtime.Server) runtime.Server {
	constructors := map[string]runtime.Constructor{}
	for _, toolset := range server.Catalog.Toolsets {
		if !startsByDefault(server, toolset) {
			continue
		}
		constructors[toolset.Name] = func(host *runtime.Host) (runtime.Module, error) {
			module, err := server.Modules[toolset.Name](host)
			module.Table.Tools = maps.Clone(module.Table.Tools)
			for _, tool := range toolset.Tools {
				if bound := module.Table.Tools[tool.Name]; bound != nil {
					module.Table.Tools[tool.Name] = guard(bound, tool.Annotations.ReadOnlyHint)
				}
			}
			return module, err
		}
	}
	guarded := server
	guarded.Modules = constructors
	return guarded
}

func guard(tool runtime.Tool, readOnly bool) runtime.Tool {
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		call, err := tool(arguments, opts)
		run := call.Run
		call.Run = func(ctx context.Context) (runtime.Result, error) {
			if !readOnly {
				return runtime.Result{}, onlyDecoded
			}
			result, err := run(offline.With(ctx))
			if errors.Is(err, offline.Err) {
				err = onlyDecoded
			}
			return result, err
		}
		return call, err
	}
}

// judge says what is wrong with the outcome of an example's call.
func (e *Example) judge(result runtime.Result, err error, prepared bool) error {
	_, failed := errors.AsType[*runtime.ToolError](err)
	faulty := []error{runtime.CodeInvalidArguments, runtime.CodeNotImplemented, runtime.CodeInternal}
	switch {
	case err != nil && (prepared || !failed || slices.ContainsFunc(faulty, func(code error) bool { return errors.Is(err, code) })):
		return fmt.Errorf("%.500s gave: %w", e.Input, err)
	case e.Output == "":
		return nil
	case err != nil:
		return fmt.Errorf("%.500s has an output, but on a server with no data it gave: %w\nset setUpExample to prepare what it needs", e.Input, err)
	}
	if difference := e.compare([]byte(e.Output), result.Structured, ""); difference != "" {
		return fmt.Errorf("%.500s gave another output than the example's: %s", e.Input, difference)
	}
	return nil
}

// compare words the first place where got lacks something of want, or returns "".
func (e *Example) compare(want, got json.RawMessage, pointer string) string {
	if got == nil {
		return fmt.Sprintf("%s is missing; want %.300s", pointer, want)
	}
	if slices.ContainsFunc(e.Varies, func(pattern string) bool { matched, _ := path.Match(pattern, pointer); return matched }) {
		return ""
	}
	wanted, given := children(want), children(got)
	if wanted == nil || want[0] != got[0] || (want[0] == '[' && len(wanted) != len(given)) {
		if codec.Equal(want, got) {
			return ""
		}
		return fmt.Sprintf("%s is %.300s; want %.300s", pointer, got, want)
	}
	for _, step := range slices.Sorted(maps.Keys(wanted)) {
		if difference := e.compare(wanted[step], given[step], pointer+"/"+codec.PointerToken(step)); difference != "" {
			return difference
		}
	}
	return ""
}

// children returns an object's members or an array's items, and nil for any other value.
func children(value json.RawMessage) (members map[string]json.RawMessage) {
	var items []json.RawMessage
	if !bytes.HasPrefix(value, []byte("[")) || json.Unmarshal(value, &items) != nil {
		_ = json.Unmarshal(value, &members)
		return members
	}
	members = map[string]json.RawMessage{}
	for i, item := range items {
		members[strconv.Itoa(i)] = item
	}
	return members
}
