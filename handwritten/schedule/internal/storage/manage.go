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
	err = s.write(ctx, func(t *txn) {
		out, t.err = store.Once(t.tx, "manage_schedule", codec.Or(in.RequestID, ""), &in, func() (gen.ManageScheduleOutput, error) {
			out := t.manage(&in)
			return out, t.err
		})
	})
	return out, err
}

// manage carries out one action. Each leaves in a head the plan that results, and says what it did.
func (t *txn) manage(in *gen.ManageScheduleInput) (out gen.ManageScheduleOutput) {
	find, version := t.live, codec.Or(in.Version, 0)
	if in.Action == gen.ManageActionRevert || in.Action == gen.ManageActionDelete {
		find = t.used
	}
	h := find(in.ScheduleName)
	switch in.Action {
	case gen.ManageActionSetBaseline:
		out.Reason = t.setBaseline(&h, version)
	case gen.ManageActionCopy:
		out.Reason = t.copy(&h, t.unused(*in.NewName), t.pick(h, version))
	case gen.ManageActionRename:
		out.Reason = t.rename(&h, t.unused(*in.NewName).name)
	case gen.ManageActionRevert:
		out.Reason = t.revert(&h, version)
	case gen.ManageActionDelete:
		out.Reason = t.delete(&h, in.PurgeOrDefault())
	}
	if out.Status, out.ScheduleName = gen.StatusSuccess, h.name; h.version > 0 {
		t.putHead(h)
		out.Plan = new(t.info(h))
	}
	return out
}

func (t *txn) setBaseline(h *head, version int64) (reason string) {
	old := h.baseline
	h.baseline = t.pick(*h, version)
	if reason = fmt.Sprintf("Version %d of %q is its baseline", h.baseline, h.name); old > 0 && old != h.baseline {
		reason += fmt.Sprintf(", in place of version %d, which is kept", old)
	}
	return reason
}

// unused returns the head of a name that must be free.
func (t *txn) unused(name string) head {
	h, holder := t.head(name), "another plan"
	if h.deleted {
		holder = "a deleted plan that can still be brought back"
	}
	if h.version > 0 {
		t.fail(runtime.CodeInvalidArguments.Errorf("/new_name: %q is the name of %s; choose another, or rename that plan, or delete it with purge", name, holder))
	}
	return h
}

// repeat stores a version of a plan again, as the next version of target.
func (t *txn) repeat(h head, version int64, target *head, madeBy string, undo meta) {
	if v := t.load(h, version); t.err == nil {
		t.add(target, encode(v.Scheduled), madeBy, undo)
	}
}

func (t *txn) copy(h *head, target head, version int64) string {
	if target.baseline = min(h.baseline, 1); h.baseline > 0 && h.baseline != version {
		t.repeat(*h, h.baseline, &target, "baseline", meta{})
	}
	t.repeat(*h, version, &target, "copy", meta{})
	reason := fmt.Sprintf("Copied version %d of %q to %q", version, h.name, target.name)
	*h = target
	return reason
}

func (t *txn) rename(h *head, name string) string {
	for _, table := range tables {
		t.exec(`UPDATE `+table+` SET name = ? WHERE name = ?`, name, h.name)
	}
	reason := fmt.Sprintf("Renamed %q to %q", h.name, name)
	h.name = name
	return reason
}

// revert adds a version that equals an earlier one, so that it can be taken back too. With 0 it undoes the last change.
func (t *txn) revert(h *head, version int64) string {
	if h.deleted && cmp.Or(version, h.version) == h.version {
		h.deleted = false
		return fmt.Sprintf("Brought back %q, as it was when it was deleted", h.name)
	}
	// Undoing again goes further back, while a jump to a version is itself what is undone next.
	latest, undo := t.meta(h.name, h.version), meta{Previous: h.version}
	if version == 0 {
		if version = latest.Previous; version == 0 {
			t.fail(runtime.CodeInvalidArguments.Errorf("plan %q has no earlier change to undo; give a version, from 1 to %d, to go back to", h.name, h.version))
		}
		undo = t.meta(h.name, version)
	}
	if version == latest.Previous && latest.BaselineReplaced {
		h.baseline = latest.PreviousBaseline
	}
	reason := fmt.Sprintf("Plan %q is as in version %d again; reverting to version %d takes this back", h.name, version, h.version)
	t.repeat(*h, version, h, "revert", undo)
	return reason
}

func (t *txn) delete(h *head, purge bool) string {
	if !purge {
		h.deleted = true
		return fmt.Sprintf("Deleted %q; the action revert brings it back", h.name)
	}
	for _, table := range tables {
		t.exec(`DELETE FROM `+table+` WHERE name = ?`, h.name)
	}
	t.tx.Notify(topic)
	h.version = 0
	return fmt.Sprintf("Erased every version of %q", h.name)
}
