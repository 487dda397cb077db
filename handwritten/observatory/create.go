package observatory

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/fit"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/exoplanet"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
)

func (h handler) CreateUniverse(ctx context.Context, in observatory.CreateUniverseInput) (out observatory.CreateUniverseOutput, err error) {
	state, isReal := codec.Or(in.State, shared.PartialState{}), in.Catalogue != nil || in.Path != nil
	switch {
	case (isReal && in.State != nil) || (in.Catalogue != nil && in.Path != nil):
		return out, runtime.CodeInvalidArguments.Errorf("a universe starts from one of state, catalogue and path; send only one")
	case in.Encoding != nil && in.Path == nil:
		return out, runtime.CodeInvalidArguments.Errorf("/encoding: this is for the file at path; leave it out")
	case in.UnitsPerAu != nil && !isReal:
		return out, runtime.CodeInvalidArguments.Errorf("/unitsPerAU: this is for a system from the catalogue; send its XML too, or leave this out")
	case isReal:
		system, err := loadSystem(ctx, in)
		if err != nil {
			return out, err
		}
		state, out = system.State, report(system)
	}
	info, err := h.universes.Create(ctx, in.Name, state, codec.Or(in.RequestID, ""))
	s := summary(info)
	out.ID, out.Name, out.Version, out.Bodies, out.CreatedAt, out.UpdatedAt = s.ID, s.Name, s.Version, s.Bodies, s.CreatedAt, s.UpdatedAt
	out.Warnings = append(out.Warnings, reducer.Dropped(&state)...)
	return out, err
}

func loadSystem(ctx context.Context, in observatory.CreateUniverseInput) (*exoplanet.System, error) {
	pointer, document, readAs := "/catalogue", codec.Or(in.Catalogue, ""), ""
	if in.Path != nil {
		pointer = "/path"
		data, err := files.Read(ctx, *in.Path, observatory.LimitCatalogueBytes)
		if err != nil {
			return nil, fmt.Errorf("/path: %w", err)
		}
		if document, readAs, err = files.Text(data, codec.Or(in.Encoding, "")); err != nil {
			return nil, fmt.Errorf("/encoding: %w", err)
		}
	}
	system, err := exoplanet.Load(document, codec.Or(in.UnitsPerAu, 0))
	if err != nil {
		return nil, runtime.CodeInvalidArguments.Errorf("%s: %w", pointer, err)
	}
	if readAs != "" {
		system.Warnings = append(system.Warnings, fmt.Sprintf("the file is not Unicode, and was read as %s; give its encoding if the names look wrong", readAs))
	}
	return system, nil
}

// report tells how a system was scaled and completed, as far as that fits in a result.
func report(system *exoplanet.System) observatory.CreateUniverseOutput {
	const exceptionBytes = 4_000
	out := observatory.CreateUniverseOutput{Scale: &system.Scale, Warnings: system.Warnings}
	derived := fit.Count(system.Derived, observatory.LimitPageBytes, observatory.EncodeDerivedValue)
	exceptions := fit.Count(system.Scale.Exceptions, exceptionBytes, observatory.EncodeScaleException)
	if derived < len(system.Derived) || exceptions < len(system.Scale.Exceptions) {
		out.Warnings = append(out.Warnings, fmt.Sprintf("only %d of the %d derived values, and %d of the %d exceptions to the scale, are listed",
			derived, len(system.Derived), exceptions, len(system.Scale.Exceptions)))
	}
	out.Derived, out.Scale.Exceptions = system.Derived[:derived], system.Scale.Exceptions[:exceptions]
	return out
}

func (h handler) GenerateUniverse(ctx context.Context, in observatory.GenerateUniverseInput) (observatory.GenerateUniverseOutput, error) {
	if len(in.Seed) > observatory.LimitSeedBytes {
		return observatory.GenerateUniverseOutput{}, runtime.CodeTooLarge.Errorf("/seed: this is over the limit of %d bytes (seed-bytes); send a shorter one", observatory.LimitSeedBytes)
	}
	done, err := h.universes.Generate(ctx, in)
	s := summary(done.Info)
	out := observatory.GenerateUniverseOutput{
		ID: s.ID, Name: s.Name, Version: s.Version, Bodies: s.Bodies, CreatedAt: s.CreatedAt, UpdatedAt: s.UpdatedAt,
		Seed: done.Seed, Added: done.Added, SystemIDs: done.SystemIDs,
	}
	if in.Name != nil && strings.TrimSpace(*in.Name) != s.Name {
		out.Warnings = []string{"/name: this names only a new universe, so the one added to keeps its own"}
	}
	return out, err
}
