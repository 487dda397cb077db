// Package disting is the toolset that builds, edits and backs up patches on an Expert Sleepers
// disting NT, or on a simulator of one. docs/disting/README.md is its guide.
package disting

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// idle is how long the port stays open after a call, before other editors can have it.
const idle = 2 * time.Second

// New returns the toolset. It opens no port or file until a tool is called.
func New(host *runtime.Host) (runtime.Module, error) { return newModule(host, port.Native{}) }

func newModule(host *runtime.Host, system port.System) (runtime.Module, error) {
	flags := api.ReadFlags(host)
	target, err := port.ParseTarget(flags.Disting)
	if err != nil {
		return runtime.Module{}, fmt.Errorf("--disting: %w", err)
	}
	if flags.DistingID < 0 || flags.DistingID > sysex.MaxID {
		return runtime.Module{}, fmt.Errorf("--disting-id: %d is not a SysEx ID; give 0 to %d", flags.DistingID, sysex.MaxID)
	}
	s := session.New(session.Config{
		Target: target, ID: byte(flags.DistingID), System: system, Catalogue: flags.DistingCatalogue,
		DataDir: host.DataDir, Logger: host.Logger, Idle: idle,
		Limits: editor.Limits{
			Slots: api.LimitSlots, PresetName: api.LimitPresetName, SlotName: api.LimitSlotName,
			Text: api.LimitParameterText, Edits: api.LimitUndoEdits,
		},
		Requests: api.LimitRequestIDs, CatalogueBytes: api.LimitCatalogueBytes,
	})
	return runtime.Module{
		Table: api.Bind(handler{s}), Check: s.Check, Close: s.Close,
		Backup: s.Backup, Restore: s.Restore, IsEmpty: s.IsEmpty,
		Elsewhere: "a real disting NT's preset and SD card (manage_files copies the card's files)",
	}, nil
}

// handler turns the tools' arguments into calls on an editor, and what comes back into results.
type handler struct{ session *session.Session }

func run[T any](ctx context.Context, h handler, work func(session.Call) (T, error)) (T, error) {
	return runOnce(ctx, h, nil, nil, work)
}

// runOnce is run for an edit that a request id keeps from being made twice.
func runOnce[T any](ctx context.Context, h handler, id *string, in any, work func(session.Call) (T, error)) (T, error) {
	return session.Run(ctx, h.session, once(id, in), work)
}

func once(id *string, in any) session.Request {
	return session.Request{ID: text(id), Arguments: []any{fmt.Sprintf("%T", in), in}}
}

// Failure gives every failed call the toolset's shape.
func (h handler) Failure(_ context.Context, failure runtime.Failure) api.Failure {
	simulated, notes := h.session.Status()
	result := api.Failure{Error: failure.Message, Simulated: ifTrue(simulated), Warnings: notes}
	if batch, ok := errors.AsType[*batchError](failure.Err); ok {
		result.Data = &batch.data
	}
	return result
}
