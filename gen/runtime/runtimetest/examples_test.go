package runtimetest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

func TestExampleOutputsAreCompared(t *testing.T) {
	example := &Example{Example: catalog.Example{Output: `{"n":1.0,"rows":[{"id":"a","tag":null}]}`}, Varies: []string{"/rows/*/id"}}
	for got, want := range map[string]string{
		`{"more":0,"rows":[{"tag":null,"id":"b"}],"n":1}`: "<nil>",
		`{"n":2,"rows":[]}`:                    "/n is 2; want 1.0",
		`{"n":1,"rows":[]}`:                    "/rows is []",
		`{"n":1,"rows":[{"tag":null}]}`:        "/rows/0/id is missing",
		`{"n":1,"rows":[{"id":"a","tag":{}}]}`: "/rows/0/tag is {}; want null",
	} {
		if err := example.judge(runtime.Result{Structured: []byte(got)}, nil, false); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", got, err, want)
		}
	}
}

func TestWhichErrorsFailAnExample(t *testing.T) {
	for _, c := range []struct {
		code            runtime.Code
		output          catalog.JSON
		prepared, fails bool
	}{
		{code: runtime.CodeNotFound}, {code: ""},
		{code: runtime.CodeNotFound, output: "{}", fails: true}, {code: runtime.CodeNotFound, prepared: true, fails: true},
		{code: runtime.CodeNotImplemented, fails: true}, {code: runtime.CodeInternal, fails: true}, {code: runtime.CodeInvalidArguments, fails: true},
	} {
		example := &Example{Example: catalog.Example{Output: c.output}}
		if err := example.judge(runtime.Result{}, &runtime.ToolError{Code: c.code}, c.prepared); (err != nil) != c.fails {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestWritesRunOnlyWhereTheyAreSetUp(t *testing.T) {
	var ran []string
	toolset := &catalog.Toolset{Name: "a"}
	table := runtime.Table{Tools: map[string]runtime.Tool{}}
	for _, name := range []string{"read", "write"} {
		toolset.Tools = append(toolset.Tools, catalog.Tool{
			Name: name, InputSchema: `{"type":"object"}`, Annotations: catalog.Annotations{ReadOnlyHint: name == "read"}, Examples: []catalog.Example{{Input: "{}"}},
		})
		table.Tools[name] = func([]byte, codec.Options) (runtime.Call[runtime.Result], error) {
			return runtime.Call[runtime.Result]{Run: func(context.Context) (runtime.Result, error) {
				ran = append(ran, name)
				return runtime.Result{}, nil
			}}, nil
		}
	}
	locked := &catalog.Toolset{Name: "b", Flags: []catalog.Flag{{Name: "key", Type: "string", Required: true}}}
	construct := func(*runtime.Host) (runtime.Module, error) { return runtime.Module{Table: table}, nil }
	server := runtime.Server{
		Catalog: &catalog.Server{Name: "try", Toolsets: []*catalog.Toolset{toolset, locked}},
		Modules: map[string]runtime.Constructor{"a": construct, "b": construct},
	}
	RunExamples(t, server, nil)
	RunExamples(t, server, func(t *testing.T, _ *Example) runtime.Caller { return Start(t, server, "--toolsets", "a") })
	if got := strings.Join(ran, " "); got != "read read write" {
		t.Errorf("ran %s", got)
	}
}
