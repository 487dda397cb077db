package cosmos

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
)

// SendOptions adjust [Service.Send].
type SendOptions struct {
	// IncludeState asks for the state that the commands led to.
	IncludeState bool
	// DryRun stores nothing, not even RequestID.
	DryRun          bool
	ExpectedVersion *int64
	RequestID       string
	// Brief cuts the outcome's events and warnings to what a model can take in.
	Brief bool
	// Pointer returns the JSON Pointer of a command within the request. If nil, the command is the request.
	Pointer func(index int) string
}

// Outcome is what commands did. Less its state, it is stored for a repeated request.
type Outcome struct {
	Events          []shared.Event `json:"events"`
	OmittedEvents   int64          `json:"omittedEvents"`
	Warnings        []string       `json:"warnings"`
	Version         int64          `json:"version"`
	PreviousVersion int64          `json:"previousVersion"`
	State           *shared.State  `json:"-"`
}

// Send applies commands in order, all or none. Each that changes something makes a version.
func (s *Service) Send(ctx context.Context, id string, commands []shared.Command, opts SendOptions) (outcome Outcome, err error) {
	if opts.DryRun {
		err = s.Read(ctx, id, func(v *View) error {
			outcome, err = v.send(commands, opts)
			return err
		})
		return outcome, err
	}
	r := request{id: id, action: "send", requestID: opts.RequestID, arguments: []any{commandList(commands), opts.ExpectedVersion}}
	outcome, err = write(ctx, s, r, func(v *View) (Outcome, error) { return v.send(commands, opts) })
	if err == nil && opts.IncludeState && outcome.State == nil {
		var state shared.State
		state, err = s.StateAt(ctx, id, outcome.Version)
		outcome.State = &state
	}
	return outcome, err
}

// send applies commands, and stores the outcome unless it is a dry run.
func (v *View) send(commands []shared.Command, opts SendOptions) (Outcome, error) {
	outcome, versions, err := v.apply(commands, opts)
	if err != nil {
		return Outcome{}, err
	}
	stores := !opts.DryRun && len(versions) > 0
	if stores {
		if err := v.record(versions); err != nil {
			return Outcome{}, err
		}
		outcome.Version = v.Info.Version
	}
	survey := v.newSurvey()
	overlaps, err := survey.overlaps()
	if err != nil {
		return Outcome{}, err
	}
	if len(overlaps) > 0 {
		outcome.Warnings = slices.Insert(outcome.Warnings, 0, geometry.Describe(overlaps))
	}
	if opts.Brief {
		outcome.abridge()
	}
	if opts.IncludeState {
		outcome.State = new(v.Draft.State())
	}
	if !stores {
		return outcome, nil
	}
	if err := v.store(); err != nil {
		return Outcome{}, err
	}
	return outcome, survey.store()
}

// apply runs commands on the draft, and returns the versions that they would make.
func (v *View) apply(commands []shared.Command, opts SendOptions) (Outcome, []version, error) {
	if err := v.expect(opts.ExpectedVersion); err != nil {
		return Outcome{}, nil, err
	}
	if opts.Pointer == nil {
		opts.Pointer = func(int) string { return "" }
	}
	outcome := Outcome{Events: []shared.Event{}, Version: v.Info.Version, PreviousVersion: v.Info.Version}
	var versions []version
	var warnings reducer.Warnings
	reducer.Prefetch(v.Draft, commands)
	for i, command := range commands {
		if v.Draft.Work > observatory.LimitBatchBytes {
			return Outcome{}, nil, runtime.CodeTooLarge.Errorf("%s: the %d commands before this one read and write more than the limit of %d MiB in one call (batch-bytes), "+
				"so nothing was changed; send fewer at a time, or join the edits of one entity into one command", opts.Pointer(i), i, observatory.LimitBatchBytes>>20)
		}
		clock := v.Draft.Time
		effect, err := reducer.Apply(v.Draft, command)
		if rejection, ok := errors.AsType[*reducer.Rejection](err); ok {
			return Outcome{}, nil, rejection.At(opts.Pointer(i))
		} else if err != nil {
			return Outcome{}, nil, err
		}
		if changes := v.Draft.Checkpoint(); len(changes) > 0 || v.Draft.Time != clock {
			entry, err := commandVersion(v.Draft, command, effect, changes)
			if err != nil {
				return Outcome{}, nil, err
			}
			versions = append(versions, entry)
			warnings.Add(effect)
		} else {
			warnings.Add(effect, "the command changed nothing, so it made no version")
		}
		outcome.Events = append(outcome.Events, effect.Events...)
	}
	warnings.Each(v.Draft, func(i int, warning string) {
		outcome.Warnings = append(outcome.Warnings, codec.Fault{Pointer: opts.Pointer(i), Message: warning}.String())
	})
	return outcome, versions, v.Draft.Err()
}

func commandVersion(draft *graph.Draft, command shared.Command, effect reducer.Effect, changes []graph.Change) (entry version, err error) {
	entry = version{
		action: Commanded, commandType: command.CommandType(), clock: draft.Time, changes: changes, snapshot: effect.NeedsSnapshot,
		command: bytes.Clone(graph.Encode(draft, &command, shared.EncodeCommand)),
	}
	if effect.Editor != nil && !effect.NeedsSnapshot {
		if entry.editor, err = commandList(effect.Editor).MarshalJSON(); err != nil {
			return version{}, err
		}
	}
	if len(effect.Events) > 0 {
		entry.events, err = json.Marshal(effect.Events)
	}
	return entry, err
}

type commandList []shared.Command

func (list commandList) MarshalJSON() ([]byte, error) {
	encoded := make([]json.RawMessage, len(list))
	for i := range list {
		var err error
		if encoded[i], err = codec.Marshal(&list[i], shared.EncodeCommand); err != nil {
			return nil, err
		}
	}
	return json.Marshal(encoded)
}
