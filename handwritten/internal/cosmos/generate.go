package cosmos

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/procedural"
)

// Generation is what [Service.Generate] did. It is stored for a repeated request.
type Generation struct {
	Info Info            `json:"info"`
	Seed json.RawMessage `json:"seed"`
	// Added counts the systems, and the entities of each kind.
	Added map[string]int64 `json:"added"`
	// SystemIDs are the first few.
	SystemIDs []string `json:"systemIds"`
}

// Generate makes systems, in a new universe or as one version of an existing one.
func (s *Service) Generate(ctx context.Context, in observatory.GenerateUniverseInput) (Generation, error) {
	r := request{action: "generate", requestID: codec.Or(in.RequestID, ""), arguments: &in}
	if in.UniverseID != nil {
		r.id = *in.UniverseID
		return write(ctx, s, r, func(v *View) (Generation, error) {
			if err := v.expect(in.ExpectedVersion); err != nil {
				return Generation{}, err
			}
			return v.generate(in, func(entry version) error { return v.commit(entry) })
		})
	}
	switch {
	case in.Name == nil:
		return Generation{}, runtime.CodeInvalidArguments.Errorf("/name: give a name for the new universe, or the universeId of one to add to")
	case strings.TrimSpace(*in.Name) == "":
		return Generation{}, ErrBlankName
	case in.ExpectedVersion != nil:
		return Generation{}, runtime.CodeInvalidArguments.Errorf("/expectedVersion: a new universe has no version yet; give the universeId to add to, or leave this out")
	}
	r.id = uuid.NewString()
	return create(ctx, s, r, *in.Name, func(v *View) (Generation, error) { return v.generate(in, v.begin) })
}

func (v *View) generate(in observatory.GenerateUniverseInput, commit func(version) error) (Generation, error) {
	if in.Seed == nil {
		in.Seed = strconv.AppendInt(nil, 1+rand.Int64N(999_999_999), 10)
	}
	existing := procedural.Existing{Bodies: int(v.Info.Bodies)}
	if existing.Bodies >= observatory.LimitGeneratedBodies {
		return Generation{}, procedural.TooMany(existing.Bodies, 0)
	}
	for _, kind := range graph.Entities {
		for _, node := range v.Draft.All(kind) {
			existing.Names = append(existing.Names, node.ID, node.Name())
		}
	}
	survey := v.newSurvey()
	var err error
	if existing.Systems, err = survey.systems(); err != nil {
		return Generation{}, err
	}
	state, err := procedural.Generate(&in, existing)
	if err != nil {
		return Generation{}, err
	}
	v.Draft.Add(state)

	in.UniverseID, in.ExpectedVersion, in.RequestID = nil, nil, nil
	entry := version{
		action: Generated, clock: v.Draft.Time, snapshot: true, changes: v.Draft.Checkpoint(),
		command: graph.Encode(v.Draft, &in, observatory.EncodeGenerateUniverseInput),
	}
	if err := commit(entry); err != nil {
		return Generation{}, err
	}
	const named = 50
	return Generation{v.Info, in.Seed, map[string]int64{
		"systems": int64(len(state.RootIDs)), string(graph.Body): int64(len(state.Stars)), string(graph.Group): int64(len(state.Groups)),
		string(graph.Field): int64(len(state.SmallBodyFields)), string(graph.Disk): int64(len(state.ProtoplanetaryDisks)), string(graph.Nebula): int64(len(state.Nebulae)),
	}, state.RootIDs[:min(len(state.RootIDs), named)]}, survey.store()
}
