package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/words"
)

// Undo takes back the latest edits, or with forget only drops them, and returns them.
func (e *Editor) Undo(ctx context.Context, steps int, forget bool) ([]Edit, error) {
	history := e.call.History
	if len(*history) == 0 {
		return nil, errors.New("there is nothing to undo")
	}
	if steps > len(*history) {
		return nil, fmt.Errorf("the history has only %s, so steps can be at most %d", words.Count(len(*history), "edit"), len(*history))
	}
	var undone []Edit
	for range steps {
		edit := &(*history)[len(*history)-1]
		if !forget {
			sent := e.call.Link.Commands()
			if err := e.undo(ctx, edit); err != nil {
				return undone, undoError(edit, undone, e.call.Link.Commands() > sent, err)
			}
		}
		undone, *history = append(undone, *edit), (*history)[:len(*history)-1]
	}
	return undone, nil
}

func undoError(edit *Edit, undone []Edit, started bool, err error) error {
	switch {
	case started:
		err = fmt.Errorf("the edit (%s) may be partly undone: %w", edit.Summary, err)
	case errors.Is(err, errChanged):
		err = fmt.Errorf("cannot undo the edit (%s): since then %w. It was left as it is; forget: true drops this edit from the history", edit.Summary, err)
	default:
		err = fmt.Errorf("cannot undo the edit (%s): %w", edit.Summary, err)
	}
	var summaries []string
	for _, edit := range undone {
		summaries = append(summaries, edit.Summary)
	}
	if len(undone) > 0 {
		return fmt.Errorf("undid %s (%s), then stopped: %w", words.Count(len(undone), "edit"), strings.Join(summaries, "; "), err)
	}
	return err
}

func (e *Editor) undo(ctx context.Context, edit *Edit) error {
	name, err := e.presetName(ctx)
	if err != nil {
		return err
	}
	if name != edit.Preset && !edit.Unsure {
		return fmt.Errorf("the preset has been %w, from %q to %q", errChanged, edit.Preset, name)
	}
	switch {
	case edit.MovedFrom != nil || edit.Splice != nil:
		return e.undoLayout(ctx, edit)
	case edit.Holds.GUID != "":
		return e.undoWithin(ctx, edit)
	case edit.PresetWas != nil && *edit.PresetWas != name:
		return e.namePreset(ctx, *edit.PresetWas)
	}
	return nil
}

func (e *Editor) undoLayout(ctx context.Context, edit *Edit) error {
	now, err := e.outline(ctx)
	if err != nil {
		return err
	}
	dropped := edit.Splice.dropping(edit, now.Slots)
	if !sameLayout(now.Slots, edit.Layout) && !edit.Unsure {
		return fmt.Errorf("the slots have been %w", errChanged)
	}
	if edit.MovedFrom != nil {
		if err := e.expectNoSwap(ctx, now.Slots, edit); err != nil {
			return err
		}
		_, err := e.move(ctx, edit.Slot, *edit.MovedFrom)
		return err
	}
	for i, added := range dropped {
		if err := e.expectSnapshot(ctx, edit.Slot+i, added); err != nil {
			return err
		}
	}
	for i := 0; i < len(edit.Splice.Removed) && edit.Splice.Copy == nil; i++ {
		if _, err := e.pick(ctx, Choice{GUID: edit.Splice.Removed[i].GUID}); err != nil {
			return err
		}
	}
	if err := e.rescue(ctx, now, edit, dropped); err != nil {
		return err
	}
	// From here on, stopping would leave half a preset. If it fails all the same, a whole one can be put back again.
	sent := e.call.Link.Commands()
	err = e.reverse(context.WithoutCancel(ctx), edit)
	edit.Unsure = edit.Unsure || edit.Splice.Whole && e.call.Link.Commands() > sent
	return err
}

// dropping returns the slots that undoing an edit removes.
func (s *Splice) dropping(edit *Edit, layout []Identity) (dropped []Snapshot) {
	if s == nil {
		return nil
	} else if !edit.Unsure {
		return s.Added
	}
	for _, id := range layout[min(edit.Slot, len(layout)):] {
		dropped = append(dropped, Snapshot{Identity: id})
	}
	return dropped
}

// reverse puts back the slots and the name that an edit replaced.
func (e *Editor) reverse(ctx context.Context, edit *Edit) error {
	splice := *edit.Splice
	if edit.Unsure && !splice.Whole {
		layout, err := e.layout(ctx)
		if err != nil {
			return err
		}
		splice.Added = splice.dropping(edit, layout)
	}
	if err := e.putBack(ctx, edit.Slot, &splice); err != nil {
		return err
	}
	for _, link := range splice.Sources {
		e.point(ctx, link)
	}
	wanted := edit.Preset
	update(&wanted, edit.PresetWas)
	if name, err := e.presetName(ctx); err != nil || name == wanted {
		return err
	}
	return e.namePreset(ctx, wanted)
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

// undoValues checks all the values before it writes any.
func (e *Editor) undoValues(ctx context.Context, s *slot, edit *Edit) error {
	for _, change := range edit.Values {
		p, err := e.still(ctx, s, change.Number, change.Name)
		if err != nil {
			return err
		}
		now, err := e.current(ctx, s, p)
		if err != nil {
			return err
		}
		if now.setting() != change.After && (!change.Unsure || now.setting() != change.Before && !p.hasText()) {
			return fmt.Errorf("%s has been %w, from %s to %s", p.Name, errChanged, p.holding(change.After), now)
		}
	}
	return e.revertValues(ctx, s, edit)
}

// revertValues keeps the edit up to date as it goes, so that one that is cut short can be taken up again.
func (e *Editor) revertValues(ctx context.Context, s *slot, edit *Edit) error {
	for i, change := range slices.Backward(edit.Values) {
		p, err := e.still(ctx, s, change.Number, change.Name)
		if err != nil {
			return err
		}
		// A value that is out of range now comes back with the chooser that it follows.
		if w := (Write{Reading: Reading{Parameter: p}, wanted: change.Before, insistent: true}); p.kind == freeText || change.Before.Raw >= p.Min && change.Before.Raw <= p.Max {
			err = e.write(ctx, s, &w)
			edit.Values[i].Unsure = change.Unsure || w.Status == Unconfirmed
		}
		if err == nil && p.leads() && edit.ValuesWere != nil {
			err = e.restoreFollowers(ctx, s, p.Number, edit.ValuesWere)
		}
		if err != nil {
			return err
		} else if i > 0 {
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
