package storage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// Manage sets a baseline, or copies, renames, reverts or deletes a plan, whole or not at all.
func (s *Shelf) Manage(ctx context.Context, in gen.ManageScheduleInput) (out gen.ManageScheduleOutput, err error) {
	err = s.db.Write(ctx, topic, func(tx *store.Tx) (err error) {
		out, err = store.Once(tx, "manage_schedule", codec.Or(in.RequestID, ""), &in, func() (gen.ManageScheduleOutput, error) {
			return (&manager{Shelf: s, ctx: ctx, tx: tx, version: codec.Or(in.Version, 0)}).do(&in)
		})
		return err
	})
	return out, err
}

// manager carries out one action. Each leaves in head the plan that results, and says what it did.
type manager struct {
	*Shelf
	ctx     context.Context
	tx      *store.Tx
	head    head
	version int64
}

func (m *manager) do(in *gen.ManageScheduleInput) (out gen.ManageScheduleOutput, err error) {
	require := requireLive
	if in.Action == gen.ManageActionRevert || in.Action == gen.ManageActionDelete {
		require = requireHead
	}
	if m.head, err = require(m.tx, in.ScheduleName); err != nil {
		return out, err
	}
	switch in.Action {
	case gen.ManageActionSetBaseline:
		out.Reason, err = m.setBaseline()
	case gen.ManageActionCopy:
		out.Reason, err = m.copy(*in.NewName)
	case gen.ManageActionRename:
		out.Reason, err = m.rename(*in.NewName)
	case gen.ManageActionRevert:
		out.Reason, err = m.revert()
	case gen.ManageActionDelete:
		out.Reason, err = m.delete(in.PurgeOrDefault())
	}
	if out.Status, out.ScheduleName = gen.StatusSuccess, m.head.name; err != nil || m.head.version == 0 {
		return out, err
	}
	if err := m.head.write(m.tx); err != nil {
		return out, err
	}
	info, err := m.head.info(m.tx)
	out.Plan = &info
	return out, err
}

func (m *manager) setBaseline() (reason string, err error) {
	old := m.head.baseline
	m.head.baseline, err = m.head.pick(m.version)
	if reason = fmt.Sprintf("Version %d of %q is its baseline", m.head.baseline, m.head.name); old > 0 && old != m.head.baseline {
		reason += fmt.Sprintf(", in place of version %d, which is kept", old)
	}
	return reason, err
}

// unused returns the head of a name that must be free.
func (m *manager) unused(name string) (head, error) {
	h, err := findHead(m.tx, name)
	if err == nil && h.version > 0 {
		holder := "another plan"
		if h.deleted {
			holder = "a deleted plan that can still be brought back"
		}
		err = runtime.CodeInvalidArguments.Errorf("/new_name: %q is the name of %s; choose another, or rename that plan, or delete it with purge", name, holder)
	}
	return h, err
}

// repeat stores a version of the plan again, as the next version of target.
func (m *manager) repeat(version int64, target *head, madeBy string, undo meta) error {
	v, err := m.load(m.tx, m.head, version)
	if err != nil {
		return err
	}
	stored, err := encode(v.Scheduled)
	if err != nil {
		return err
	}
	return m.add(m.ctx, m.tx, target, stored, madeBy, undo)
}

func (m *manager) copy(name string) (string, error) {
	target, err := m.unused(name)
	if err != nil {
		return "", err
	}
	version, err := m.head.pick(m.version)
	if m.head.baseline > 0 {
		target.baseline = 1
	}
	if err == nil && m.head.baseline > 0 && m.head.baseline != version {
		err = m.repeat(m.head.baseline, &target, "baseline", meta{})
	}
	if err == nil {
		err = m.repeat(version, &target, "copy", meta{})
	}
	reason := fmt.Sprintf("Copied version %d of %q to %q", version, m.head.name, name)
	m.head = target
	return reason, err
}

func (m *manager) rename(name string) (string, error) {
	_, err := m.unused(name)
	for i := 0; i < len(tables) && err == nil; i++ {
		_, err = m.tx.Exec(`UPDATE `+tables[i]+` SET name = ? WHERE name = ?`, name, m.head.name)
	}
	reason := fmt.Sprintf("Renamed %q to %q", m.head.name, name)
	m.head.name = name
	return reason, err
}

// revert adds a version that equals an earlier one, so that it can be taken back too.
func (m *manager) revert() (string, error) {
	h := &m.head
	if h.deleted && cmp.Or(m.version, h.version) == h.version {
		h.deleted = false
		return fmt.Sprintf("Brought back %q, as it was when it was deleted", h.name), nil
	}
	latest, err := readMeta(m.tx, h.name, h.version)
	if err != nil {
		return "", err
	}
	if m.version == 0 && latest.Previous == 0 {
		return "", runtime.CodeInvalidArguments.Errorf("plan %q has no earlier change to undo; give a version, from 1 to %d, to go back to", h.name, h.version)
	}
	version, err := h.pick(cmp.Or(m.version, latest.Previous))
	if err != nil {
		return "", err
	}
	// Undoing again goes further back, while a jump to a version is itself what is undone next.
	undo := meta{Previous: h.version}
	if m.version == 0 {
		if undo, err = readMeta(m.tx, h.name, version); err != nil {
			return "", err
		}
	}
	if version == latest.Previous && latest.BaselineReplaced {
		h.baseline = latest.PreviousBaseline
	}
	reason := fmt.Sprintf("Plan %q is as in version %d again; reverting to version %d takes this back", h.name, version, h.version)
	return reason, m.repeat(version, h, "revert", undo)
}

func (m *manager) delete(purge bool) (reason string, err error) {
	if !purge {
		m.head.deleted = true
		return fmt.Sprintf("Deleted %q; the action revert brings it back", m.head.name), nil
	}
	for i := 0; i < len(tables) && err == nil; i++ {
		_, err = m.tx.Exec(`DELETE FROM `+tables[i]+` WHERE name = ?`, m.head.name)
	}
	m.tx.Notify(topic)
	m.head.version = 0
	return fmt.Sprintf("Erased every version of %q", m.head.name), err
}
