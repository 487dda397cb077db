// Package repair reads a state that the web editor saved. The editor's own
// reducer leaves links dangling and its forms take any number, and it does not
// tell its user of a refused save, so whatever has a sensible reading is repaired.
package repair

import (
	"fmt"
	"sync"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
)

// maxWarnings is how many repairs are spelt out; the rest are counted.
const maxWarnings = 20

// State decodes and repairs a saved state, and says what it repaired. If that needs
// the state that is being replaced it calls previous, once; nil means there is none.
//
// The error is a [*codec.Error]. A cycle is left for the store to refuse.
func State(saved []byte, previous func() shared.State) (shared.PartialState, []string, error) {
	if previous == nil {
		previous = func() shared.State { return shared.State{} }
	}
	r := &repairer{saved: saved, previous: sync.OnceValue(previous)}
	warnings, err := r.decode(saved)
	if err != nil {
		if repaired, ok := r.repairValues(); r.irreparable != nil {
			err = r.irreparable
		} else if ok {
			warnings, err = r.decode(repaired)
		}
	}
	if err != nil {
		return shared.PartialState{}, nil, err
	}
	r.repairLinks()
	if r.unlisted > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("and %d more repairs", r.unlisted))
	}
	return r.state, append(warnings, r.warnings...), nil
}

type repairer struct {
	saved    []byte
	previous func() shared.State
	state    shared.PartialState
	warnings []string
	unlisted int
	// irreparable is the faults of the first entity that could not be repaired.
	irreparable *codec.Error
}

func (r *repairer) decode(data []byte) ([]string, error) {
	return codec.Unmarshal(data, &r.state, shared.DecodePartialState, codec.Options{Repair: true})
}

func (r *repairer) warn(format string, args ...any) {
	if len(r.warnings) == maxWarnings {
		r.unlisted++
		return
	}
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}
