// Package schedule plans projects: it serves the schedule toolset. Start at [New].
package schedule

import (
	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

// New returns the toolset's module.
func New(host *runtime.Host) (runtime.Module, error) {
	h := &handler{shelf: storage.NewShelf(store.For(host, storage.Schema))}
	return runtime.Module{Table: gen.Bind(h), Routes: h.routes}, nil
}
