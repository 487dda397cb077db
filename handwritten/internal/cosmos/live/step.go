package live

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
)

// One read of the log stops at this many steps, or once it has this many bytes.
const (
	pageSteps = 64
	pageBytes = 1 << 20
)

// position is a place in a universe's stream, and an event's id. "12" is the end
// of version 12. A version can take several commands; "12.2" is two commands into the next.
type position struct {
	version  int64
	commands int
}

func (p position) String() string {
	if p.commands == 0 {
		return strconv.FormatInt(p.version, 10)
	}
	return fmt.Sprintf("%d.%d", p.version, p.commands)
}

func parsePosition(id string) (p position, ok bool) {
	version, commands, partial := strings.Cut(id, ".")
	var err error
	if p.version, err = strconv.ParseInt(version, 10, 64); err == nil && partial {
		p.commands, err = strconv.Atoi(commands)
	}
	return p, err == nil && p.version >= 0 && p.commands >= 0
}

// step is one version as the stream carries it: an event for each command, ready to write.
type step struct {
	version int64
	events  [][]byte
}

func newStep(version int64, commands []json.RawMessage) step {
	s := step{version: version}
	for i, command := range commands {
		id := position{version - 1, i + 1}
		if i == len(commands)-1 {
			id = position{version: version}
		}
		s.events = append(s.events, fmt.Appendf(nil, "event: command\ndata: %s\nid: %s\n\n", []byte(command), id))
	}
	return s
}

func (s step) size() (bytes int) {
	for _, event := range s.events {
		bytes += len(event)
	}
	return bytes
}

// loadSteps reads a page of the steps after a version, and the universe's latest version.
func loadSteps(ctx context.Context, universes *cosmos.Service, id string, after int64) ([]step, int64, error) {
	logged, info, err := universes.Log(ctx, id, after, pageSteps)
	if err != nil {
		return nil, 0, err
	}
	var steps []step
	for i, bytes := 0, 0; i < len(logged) && bytes < pageBytes; i++ {
		next := newStep(logged[i].Version, logged[i].Commands)
		if logged[i].Snapshot {
			if next, err = loadSnapshot(ctx, universes, id, logged[i].Version); err != nil {
				return nil, 0, err
			}
		}
		steps, bytes = append(steps, next), bytes+next.size()
	}
	return steps, info.Version, nil
}

// loadSnapshot returns a step that brings an editor from any state to that of a version.
func loadSnapshot(ctx context.Context, universes *cosmos.Service, id string, version int64) (step, error) {
	state, err := universes.StateAt(ctx, id, version)
	if err != nil {
		return step{}, err
	}
	// The editor keeps its own clock, so a snapshot has no time. It needs the lists even if they are empty.
	snapshot, err := codec.Marshal(&shared.PartialState{
		Stars: state.Stars, RootIDs: append([]string{}, state.RootIDs...),
		Groups: state.Groups, RootGroupIDs: append([]string{}, state.RootGroupIDs...),
		Belts: state.Belts, SmallBodyFields: state.SmallBodyFields, ProtoplanetaryDisks: state.ProtoplanetaryDisks, Nebulae: state.Nebulae,
	}, shared.EncodePartialState)
	if err != nil {
		return step{}, err
	}
	return newStep(version, []json.RawMessage{fmt.Appendf(nil, `{"type":"replaceSnapshot","snapshot":%s}`, snapshot)}), nil
}
