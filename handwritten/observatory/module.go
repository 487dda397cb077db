// Package observatory implements the observatory toolset, which generates, searches, draws and rewinds universes.
package observatory

import (
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live"
)

// New returns the toolset's module.
func New(host *runtime.Host) (runtime.Module, error) {
	return runtime.Module{Table: observatory.Bind(handler{cosmos.For(host), live.Viewer()})}, nil
}
