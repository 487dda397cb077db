package cosmos

import (
	"cmp"
	"encoding/json"
	"math"
	"time"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// Action is what made a version. Its values are stored.
type Action string

// The actions.
const (
	Created   Action = "create"
	Commanded Action = "command"
	Saved     Action = "save"
	Reverted  Action = "revert"
	Generated Action = "generate"
)

// What became of a node in one version. The values are stored.
const (
	added   = "added"
	updated = "updated"
	removed = "removed"
	// relisted is an update of only a list of children, which undoes itself with the children.
	relisted = "relisted"
)

// version is one row of history, with its changes.
type version struct {
	action                  Action
	commandType             string
	command, events, editor json.RawMessage
	snapshot                bool
	revertedTo              *int64
	clock                   float64
	changes                 []graph.Change
}

func (v *version) entityChanges() int {
	count := len(v.changes)
	for count > 0 && v.changes[count-1].Kind == graph.Membership {
		count--
	}
	return count
}

// wholesale returns the version that a save or a revert has made of the draft. The stream
// follows it by a snapshot, which has no time, or else by a tick if only the time changed.
func (v *View) wholesale(action Action) (entry version, err error) {
	entry = version{action: action, clock: v.Draft.Time, changes: v.Draft.Checkpoint()}
	switch dt := v.Draft.Time - v.Info.Time; {
	case len(entry.changes) > 0 || math.IsInf(dt, 0):
		entry.snapshot = true
		err = v.newSurvey().keepUp()
	case dt != 0:
		entry.editor, err = commandList{&shared.Tick{Dt: dt}}.MarshalJSON()
	}
	return entry, err
}

func topic(id string) string { return "universe/" + id }

// now is the time of a write. It never runs back, whatever the clocks of other writers said.
func (v *View) now() time.Time {
	now := time.UnixMicro(time.Now().UnixMicro()).UTC()
	if now.Before(v.Info.UpdatedAt) {
		return v.Info.UpdatedAt
	}
	return now
}

// begin stores the draft as version 0 of a new universe. That replaces nothing, so it lists no changes.
func (v *View) begin(entry version) error {
	if err := v.Draft.Err(); err != nil {
		return err
	}
	v.Info.CreatedAt = v.now()
	v.Info.UpdatedAt, entry.changes = v.Info.CreatedAt, nil
	if err := v.log(0, []version{entry}); err != nil {
		return err
	}
	return v.store()
}

// commit stores the draft, as the outcome of the next versions.
func (v *View) commit(versions ...version) error {
	if err := v.record(versions); err != nil {
		return err
	}
	return v.store()
}

// record adds the next versions to the history.
func (v *View) record(versions []version) error {
	if err := v.Draft.Err(); err != nil {
		return err
	}
	v.Info.UpdatedAt = v.now()
	if err := v.log(v.Info.Version+1, versions); err != nil {
		return err
	}
	v.Info.Version += int64(len(versions))
	if len(versions) > 0 {
		v.rows.tx.Notify(topic(v.Info.ID))
	}
	return nil
}

// store writes the draft's entities and the universe's own row.
func (v *View) store() error {
	changes := v.Draft.Pending()
	for _, change := range changes {
		if change.Kind == graph.Body && change.Before == nil {
			v.Info.Bodies++
		} else if change.Kind == graph.Body && change.After == nil {
			v.Info.Bodies--
		}
	}
	if err := v.rows.write(changes); err != nil {
		return err
	}
	info := &v.Info
	info.Time, info.lastRank = v.Draft.Time, v.Draft.LastRank
	var deleted int64
	if !info.DeletedAt.IsZero() {
		deleted = info.DeletedAt.UnixMicro()
	}
	_, err := v.rows.tx.Exec(`INSERT INTO universe (id, name, version, bodies, clock, last_rank, created_at, updated_at, deleted_at, deleted_by)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name, version = excluded.version,
		bodies = excluded.bodies, clock = excluded.clock, last_rank = excluded.last_rank, updated_at = excluded.updated_at,
		deleted_at = excluded.deleted_at, deleted_by = excluded.deleted_by`,
		info.ID, info.Name, info.Version, info.Bodies, info.Time, info.lastRank, info.CreatedAt.UnixMicro(), info.UpdatedAt.UnixMicro(), deleted, info.DeletedBy)
	return err
}

// log adds versions to the history, numbered from first.
func (v *View) log(first int64, versions []version) error {
	history := v.rows.tx.Batch(`INSERT INTO universe_history (universe, version, made_at, action, command_type, clock, change_count,
		reverted_to, snapshot, events, editor, command, made_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	changes := v.rows.tx.Batch(`INSERT INTO universe_changes (universe, version, seq, outcome, kind, id, parent, ordinal, doc, entry)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	for i, entry := range versions {
		number := first + int64(i)
		history.Add(v.Info.ID, number, v.Info.UpdatedAt.UnixMicro(), string(entry.action), entry.commandType, entry.clock, entry.entityChanges(),
			entry.revertedTo, entry.snapshot, []byte(entry.events), []byte(entry.editor), []byte(entry.command), v.author)
		for seq, change := range entry.changes {
			before := cmp.Or(change.Before, &graph.Node{})
			changes.Add(v.Info.ID, number, seq, outcome(change), string(change.Kind), change.ID, before.Parent, before.Rank, before.Doc, before.Entry)
		}
	}
	return cmp.Or(history.Flush(), changes.Flush())
}

func outcome(change graph.Change) string {
	switch {
	case change.ListOnly:
		return relisted
	case change.Before == nil:
		return added
	case change.After == nil:
		return removed
	}
	return updated
}
