// Package universe implements the universe toolset: three tools that read and edit one universe.
package universe

import (
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live"
)

// New returns the toolset's module.
func New(host *runtime.Host) (runtime.Module, error) {
	universes := cosmos.For(host)
	return runtime.Module{
		Table:   universe.Bind(handler{universes}),
		Routes:  live.New(host).Routes,
		Origins: live.EditorOrigins(),
	}, nil
}
