// Package example is the small server that the runtime's examples run. A real one is generated from a spec.
package example

import (
	"context"
	"encoding/json"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Server has the toolset "tickets", whose list_tickets and create_ticket both say who called.
func Server() runtime.Server {
	const object = `{"type":"object"}`
	tickets := &catalog.Toolset{Name: "tickets", Tools: []catalog.Tool{
		{Name: "list_tickets", InputSchema: object, OutputSchema: object, Annotations: catalog.Annotations{ReadOnlyHint: true}},
		{Name: "create_ticket", InputSchema: object, OutputSchema: object},
	}}
	open := func(*runtime.Host) (runtime.Module, error) {
		return runtime.Module{Table: runtime.Table{Tools: map[string]runtime.Tool{"list_tickets": sayWho, "create_ticket": sayWho}}}, nil
	}
	return runtime.Server{
		Catalog: &catalog.Server{Name: "tickets", Flags: []catalog.Flag{{Name: "db", Type: "string"}}, Toolsets: []*catalog.Toolset{tickets}},
		Modules: map[string]runtime.Constructor{"tickets": open},
	}
}

func sayWho([]byte, codec.Options) (runtime.Call[runtime.Result], error) {
	return runtime.Call[runtime.Result]{Run: func(ctx context.Context) (runtime.Result, error) {
		structured, err := json.Marshal(map[string]string{"author": runtime.PrincipalOf(ctx).Subject})
		return runtime.Result{Structured: structured}, err
	}}, nil
}
