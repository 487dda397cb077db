// Package kitchen implements the kitchen toolset.
package kitchen

import (
	"context"
	"slices"

	api "github.com/tenon/tenon/gen/internal/sample/generated/kitchen"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type handler struct{ ovens int64 }

// New returns the toolset's module.
func New(host *runtime.Host) (runtime.Module, error) {
	return runtime.Module{Table: api.Bind(handler{ovens: api.ReadFlags(host).Ovens})}, nil
}

func (h handler) PlaceOrder(_ context.Context, order api.Order) (api.PlaceOrderOutput, error) {
	out := api.PlaceOrderOutput{Order: order}
	if int64(len(order.Dishes)) > h.ovens {
		out.Warnings = []string{"there are more dishes than ovens"}
	}
	return out, nil
}

func (handler) ReadTable(_ context.Context, params api.TableParams) ([]string, error) {
	return slices.Repeat([]string{params.Name}, int(min(codec.Or(params.Seats, 0), 10))), nil
}

func (handler) CompleteTableName(context.Context, string) ([]string, error) {
	return []string{"a1", "b2"}, nil
}

func (handler) Failure(_ context.Context, failure runtime.Failure) api.Failure {
	return api.Failure{Error: failure.Message}
}
