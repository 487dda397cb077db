package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Undo takes back the latest edits, or with forget only drops them, and returns their summaries.
func (e *Editor) Undo(ctx context.Context, steps int, forget bool) ([]string, error) {
	history := e.call.History
	if len(*history) == 0 {
		return nil, errors.New("there is nothing to undo")
	}
	if steps > len(*history) {
		return nil, fmt.Errorf("the history has only %s, so steps can be at most %d", Plural(len(*history), "edit"), len(*history))
	}
	var undone []string
	for range steps {
		edit := &(*history)[len(*history)-1]
		if !forget {
			sent := e.call.Link.Commands()
			if err := e.undo(ctx, edit); err != nil {
				return undone, undoError(edit, undone, e.call.Link.Commands() > sent, err)
			}
		}
		undone, *history = append(undone, edit.Summary), (*history)[:len(*history)-1]
	}
	return undone, nil
}

func undoError(edit *Edit, undone []string, started bool, err error) error {
	switch {
	case started:
		err = fmt.Errorf("the edit (%s) may be partly undone: %w", edit.Summary, err)
	case errors.Is(err, errChanged):
		err = fmt.Errorf("cannot undo the edit (%s): since then %w. It was left as it is; forget: true drops this edit from the history", edit.Summary, err)
	default:
		err = fmt.Errorf("cannot undo the edit (%s): %w", edit.Summary, err)
	}
	if len(undone) > 0 {
		return fmt.Errorf("undid %s (%s), then stopped: %w", Plural(len(undone), "edit"), strings.Join(undone, "; "), err)
	}
	return err
}

func (e *Editor) undo(ctx context.Context, edit *Edit) error {
	name, err := e.presetName(ctx)
	if err != nil {
		return err
	}
	if name != edit.Preset {
		return fmt.Errorf("the preset has been %w, from %q to %q", errChanged, edit.Preset, name)
	}
	switch {
	case edit.MovedFrom != nil || edit.Splice != nil:
		err = e.undoLayout(ctx, edit)
		ctx = context.WithoutCancel(ctx)
	case edit.Holds.GUID != "":
		err = e.undoWithin(ctx, edit)
	}
	if err == nil && edit.PresetWas != nil && *edit.PresetWas != name {
		err = e.namePreset(ctx, *edit.PresetWas)
	}
	return err
}

func (e *Editor) undoLayout(ctx context.Context, edit *Edit) error {
	layout, err := e.layout(ctx)
	if err != nil {
		return err
	}
	if !sameLayout(layout, edit.Layout) {
		return fmt.Errorf("the slots have been %w", errChanged)
	}
	if edit.MovedFrom != nil {
		if err := e.expectNoSwap(ctx, layout, edit); err != nil {
			return err
		}
		_, err := e.move(ctx, edit.Slot, *edit.MovedFrom)
		return err
	}
	for i, added := range edit.Splice.Added {
		if err := e.expectSnapshot(ctx, edit.Slot+i, added); err != nil {
			return err
		}
	}
	for _, removed := range edit.Splice.Removed {
		if _, err := e.pick(ctx, Choice{GUID: removed.GUID}); err != nil {
			return err
		}
	}
	// From here on, stopping would leave half a preset.
	ctx = context.WithoutCancel(ctx)
	for i, added := range slices.Backward(edit.Splice.Added) {
		if err := e.remove(ctx, edit.Slot+i, added.Identity); err != nil {
			return err
		}
	}
	for i, removed := range edit.Splice.Removed {
		e.progress(i, len(edit.Splice.Removed))
		if err := e.restore(ctx, edit.Slot+i, removed); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) undoWithin(ctx context.Context, edit *Edit) error {
	layout, err := e.layout(ctx)
	if err != nil {
		return err
	}
	if edit.Slot >= len(layout) {
		return fmt.Errorf("the slots have been %w, and slot %d is gone", errChanged, edit.Slot)
	}
	if err := e.expect(ctx, edit.Slot, edit.Holds); err != nil {
		return err
	}
	if err := e.expectNoSwap(ctx, layout, edit); err != nil {
		return err
	}
	if edit.SlotWas != nil {
		return e.nameSlot(ctx, edit.Slot, edit.Holds, *edit.SlotWas)
	}
	s, _, err := e.open(ctx, edit.Slot)
	if err != nil {
		return err
	}
	if edit.Mapping != nil {
		return e.undoMapping(ctx, s, edit.Mapping)
	}
	return e.undoValues(ctx, s, edit)
}

// still returns a parameter, provided that it has the name that it had.
func (e *Editor) still(ctx context.Context, s *slot, number int, name string) (*Parameter, error) {
	p, err := e.choose(ctx, s, Selector{Number: &number})
	if errors.As(err, new(refusal)) || err == nil && p.Name != name {
		return nil, fmt.Errorf("the parameters of slot %d have been %w", s.index, errChanged)
	}
	return p, err
}

// undoValues checks all the values before it writes any. It keeps the edit up to
// date as it goes, so that an undo that is cut short can be taken up again.
func (e *Editor) undoValues(ctx context.Context, s *slot, edit *Edit) error {
	writes := make([]Write, len(edit.Values))
	for i, change := range edit.Values {
		p, err := e.still(ctx, s, change.Number, change.Name)
		if err != nil {
			return err
		}
		now, err := e.current(ctx, s, p)
		if err != nil {
			return err
		}
		if now.setting() != change.After && (!change.Unsure || now.setting() != change.Before) {
			return fmt.Errorf("%s has been %w, from %s to %s", p.Name, errChanged, p.holding(change.After), now)
		}
		writes[i] = Write{Reading: now, wanted: change.Before}
	}
	for i := len(writes) - 1; i >= 0; i-- {
		if err := e.write(ctx, s, &writes[i]); err != nil {
			edit.Values[i].Unsure = edit.Values[i].Unsure || writes[i].Status == Unconfirmed
			return err
		}
		if i > 0 {
			edit.Values = edit.Values[:i]
		}
	}
	return nil
}

func (e *Editor) undoMapping(ctx context.Context, s *slot, change *MappingChange) error {
	p, err := e.still(ctx, s, change.Number, change.Name)
	if err != nil {
		return err
	}
	now, err := e.writableMapping(ctx, s, p)
	if err != nil {
		return err
	}
	// Only the blocks that the edit changed are checked, and put back. They are
	// compared as far as they are in use, since that is all that a removed slot comes back with.
	wanted, used, before, after := now, now.InUse(), change.Before.InUse(), change.After.InUse()
	stands := true
	if change.Before.CV != change.After.CV {
		wanted.CV, stands = change.Before.CV, used.CV == after.CV || change.Unsure && used.CV == before.CV
	}
	if change.Before.MIDI != change.After.MIDI {
		wanted.MIDI, stands = change.Before.MIDI, stands && (used.MIDI == after.MIDI || change.Unsure && used.MIDI == before.MIDI)
	}
	if !stands {
		return fmt.Errorf("the mapping of %s has been %w", p.Name, errChanged)
	}
	if _, err = e.writeMapping(ctx, s, p, now, wanted); err != nil {
		change.Unsure = true
	}
	return err
}
