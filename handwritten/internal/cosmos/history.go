package cosmos

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// Entry is one version of a universe.
type Entry struct {
	Version int64
	At      time.Time
	By      string
	Action  Action
	// CommandType and Command are set if Action is [Commanded], and RevertedTo if it is [Reverted].
	// If it is [Generated], Command holds the arguments.
	CommandType string
	Command     json.RawMessage
	RevertedTo  *int64
	Events      []shared.Event
	ChangeCount int64
}

// Changed is an entity that a version "added", "updated" or "removed".
type Changed struct {
	graph.Key
	How string
}

// NeedVersion refuses a version that the universe has not reached.
func (v *View) NeedVersion(number int64) error {
	if number < 0 || number > v.Info.Version {
		return runtime.CodeInvalidArguments.Errorf("/version: there is no version %d; this universe has 0 to %d", number, v.Info.Version)
	}
	return nil
}

// Entry returns a version that exists, without its command if that is over longest bytes.
func (v *View) Entry(number int64, longest int) (Entry, error) {
	entry := Entry{Version: number}
	var at int64
	var events, command []byte
	err := v.rows.tx.QueryRow(`SELECT made_at, made_by, action, command_type, change_count, reverted_to, events,
		CASE WHEN octet_length(command) <= ? THEN command END
		FROM universe_history WHERE universe = ? AND version = ?`, longest, v.Info.ID, number).
		Scan(&at, &entry.By, (*string)(&entry.Action), &entry.CommandType, &entry.ChangeCount, &entry.RevertedTo, &events, &command)
	if err == nil && len(events) > 0 {
		err = json.Unmarshal(events, &entry.Events)
	}
	entry.At, entry.Command = time.UnixMicro(at).UTC(), command
	return entry, err
}

// Changes returns a page of the entities that a version changed.
func (v *View) Changes(entry Entry, offset, limit int64) ([]Changed, error) {
	offset = min(offset, entry.ChangeCount)
	return store.Collect(v.rows.tx, func(row store.Row) (Changed, error) {
		var change Changed
		err := row.Scan((*string)(&change.Kind), &change.ID, &change.How)
		if change.How == relisted {
			change.How = updated
		}
		return change, err
	}, "SELECT kind, id, outcome FROM universe_changes WHERE universe = ? AND version = ? AND seq >= ? AND seq < ? ORDER BY seq",
		v.Info.ID, entry.Version, offset, min(offset+limit, entry.ChangeCount))
}

// eachReplaced calls fn with what each change since a version replaced, oldest first.
func (v *View) eachReplaced(number int64, fn func(graph.Change) error) error {
	return v.rows.tx.Each(`SELECT outcome, kind, id, parent, ordinal, doc, entry FROM universe_changes
		WHERE universe = ? AND version > ? ORDER BY version, seq`, []any{v.Info.ID, number}, func(row store.Row) error {
		var how string
		var node graph.Node
		err := row.Scan(&how, (*string)(&node.Kind), &node.ID, &node.Parent, &node.Rank, &node.Doc, &node.Entry)
		switch {
		case err != nil || how == relisted:
		case how == added:
			return fn(graph.Change{Key: node.Key})
		default:
			return fn(graph.Change{Key: node.Key, Before: &node})
		}
		return err
	})
}

// rewind takes the draft back to a version, by putting back what later ones replaced.
func (v *View) rewind(number int64) error {
	if err := v.NeedVersion(number); err != nil {
		return err
	}
	var earliest []graph.Change
	var held tally
	err := v.eachReplaced(number, func(change graph.Change) error {
		isFirst, err := held.add(cmp.Or(change.Before, &graph.Node{Key: change.Key}))
		if isFirst {
			earliest = append(earliest, change)
		}
		return err
	})
	if err != nil {
		return err
	}
	v.Draft.Undo(earliest)
	return v.rows.tx.QueryRow("SELECT clock FROM universe_history WHERE universe = ? AND version = ?", v.Info.ID, number).Scan(&v.Draft.Time)
}

// StateAt returns a universe's state as it was at a version.
func (s *Service) StateAt(ctx context.Context, id string, number int64) (state shared.State, err error) {
	err = s.Read(ctx, id, func(v *View) error {
		if err := v.rewind(number); err != nil {
			return err
		}
		state = v.Draft.State()
		return nil
	})
	return state, err
}

// Reversion is what a revert did. It is stored for a repeated request.
type Reversion struct {
	Version     int64 `json:"version"`
	ChangeCount int64 `json:"changeCount"`
	// Restored is set if the universe had been deleted.
	Restored bool `json:"restored"`
}

// Revert makes a new version that is the same as an earlier one. It restores a deleted
// universe first, and then needs no number: without one it adds no version.
func (s *Service) Revert(ctx context.Context, id string, number, expectedVersion *int64, requestID string) (Reversion, error) {
	r := request{id: id, evenDeleted: true, action: "revert", requestID: requestID, arguments: []any{number, expectedVersion}}
	return write(ctx, s, r, func(v *View) (Reversion, error) {
		if err := v.expect(expectedVersion); err != nil {
			return Reversion{}, err
		}
		restored := !v.Info.DeletedAt.IsZero()
		v.Info.DeletedAt, v.Info.DeletedBy = time.Time{}, ""
		switch {
		case number == nil && restored:
			v.rows.tx.Notify(topic(id))
			return Reversion{Version: v.Info.Version, Restored: true}, v.store()
		case number == nil:
			return Reversion{}, runtime.CodeInvalidArguments.Errorf("/version: this universe is not deleted, so name the version to go back to; it has 0 to %d", v.Info.Version)
		}
		if err := v.rewind(*number); err != nil {
			return Reversion{}, err
		}
		entry, err := v.wholesale(Reverted)
		if err != nil {
			return Reversion{}, err
		}
		entry.revertedTo = number
		err = v.commit(entry)
		return Reversion{v.Info.Version, int64(entry.entityChanges()), restored}, err
	})
}

// Step is what brings the web editor's own reducer from the version before to this one.
type Step struct {
	Version int64
	// Commands is empty if Snapshot is set, or if a revert changed nothing.
	Commands []json.RawMessage
	// Snapshot calls for a replaceSnapshot of [Service.StateAt] this version.
	Snapshot bool
}

// logBytes is the size of commands at which [Service.Log] stops early.
const logBytes = 1 << 20

// Log returns up to limit steps after a version, in order, and the universe as it is now.
func (s *Service) Log(ctx context.Context, id string, after int64, limit int) (steps []Step, info Info, err error) {
	err = s.Read(ctx, id, func(v *View) error {
		info, steps = v.Info, nil
		const query = "SELECT version, snapshot, editor, command FROM universe_history WHERE universe = ? AND version > ? ORDER BY version LIMIT ?"
		bytes := 0
		return v.rows.tx.Each(query, []any{id, after, limit}, func(row store.Row) error {
			step, err := scanStep(row)
			steps = append(steps, step)
			for _, command := range step.Commands {
				bytes += len(command)
			}
			if err == nil && bytes >= logBytes {
				return store.Stop
			}
			return err
		})
	})
	return steps, info, err
}

func scanStep(row store.Row) (Step, error) {
	var step Step
	var editor, command []byte
	err := row.Scan(&step.Version, &step.Snapshot, &editor, &command)
	switch {
	case err != nil || step.Snapshot:
	case len(editor) > 0:
		err = json.Unmarshal(editor, &step.Commands)
	case len(command) > 0:
		step.Commands = []json.RawMessage{command}
	}
	return step, err
}
