package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// lookFirst ends the error of a command that must not be repeated blindly.
const lookFirst = "check with get_current_preset before trying again"

// Placed is an algorithm that was added, moved or removed.
type Placed struct {
	Identity
	Index, SlotCount int
	// Names are an added algorithm's parameters, by number.
	Names []string
}

// Add adds an algorithm at a place, or at the end if that is nil.
func (e *Editor) Add(ctx context.Context, choice Choice, place *int, specifications []int) (Placed, error) {
	entry, err := e.pick(ctx, choice)
	if err != nil {
		return Placed{}, err
	}
	if specifications, err = specify(e.library[entry], specifications); err != nil {
		return Placed{}, err
	}
	edit, err := e.beginEdit(ctx)
	if err != nil {
		return Placed{}, err
	}
	count := len(edit.Layout)
	if place == nil {
		place = &count
	} else if *place > count {
		return Placed{}, fmt.Errorf("slot_index %d would leave a gap: the preset has %s, so give 0 to %d, or leave it out", *place, words.Count(count, "slot"), count)
	}
	s, err := e.append(ctx, entry, specifications)
	if err != nil {
		return Placed{}, err
	}
	ctx = context.WithoutCancel(ctx)
	edit.Slot, err = e.move(ctx, s.index, *place)
	edit.Summary = fmt.Sprintf("add %s in slot %d", s, edit.Slot)
	edit.Layout = slices.Insert(edit.Layout, min(edit.Slot, count), s.Identity)
	edit.Splice = &Splice{Added: []Snapshot{{Identity: s.Identity}}}
	placed := Placed{Identity: s.Identity, Index: edit.Slot, SlotCount: count + 1}
	if err != nil {
		err = fmt.Errorf("%s was added, so do not add it again, but it got only as far as slot %d: %w", s, edit.Slot, err)
	} else if snapshot, err := e.snapshot(ctx, edit.Slot, false); err != nil {
		e.Warn("It was added, but its parameters could not be read: %v.", err)
	} else {
		edit.Splice.Added[0] = snapshot
		for _, p := range e.slots[edit.Slot].parameters {
			e.slots[edit.Slot].tell(p)
			placed.Names = append(placed.Names, p.Name)
		}
	}
	e.record(edit)
	return placed, err
}

// append adds a library entry after the last slot.
func (e *Editor) append(ctx context.Context, entry int, specifications []int) (*slot, error) {
	a := e.library[entry]
	if err := e.loadPlugin(ctx, entry); err != nil {
		return nil, err
	}
	count, err := e.slotCount(ctx)
	if err != nil {
		return nil, err
	}
	if count >= e.limits.Slots {
		return nil, fmt.Errorf("the preset is full, at the limit of %d slots; remove an algorithm first", e.limits.Slots)
	}
	command := &sysex.Add{GUID: a.GUID}
	copy(command.Specifications[:], specifications)
	var id Identity
	added, err := e.command(ctx, command, addPatience, func(ctx context.Context) (bool, error) {
		now, err := e.slotCount(ctx)
		if err != nil || now <= count {
			return false, err
		}
		// A module may count the slot before it can say what is in it.
		id, err = e.askSlot(ctx, count)
		return id.GUID == a.GUID, err
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s may or may not have been added; %s: %w", a.Name, lookFirst, err)
	case !added:
		return nil, fmt.Errorf("the module did not add %s. It gives no reason, but may be out of memory or of slots; %s", a.Name, lookFirst)
	}
	if len(id.Specifications) == 0 {
		id.Specifications = specifications
	}
	delete(e.slots, count)
	return e.see(count, id), nil
}

func (e *Editor) loadPlugin(ctx context.Context, entry int) error {
	a := e.library[entry]
	if !a.Unloaded {
		return nil
	}
	loaded, err := e.command(ctx, &sysex.LoadPlugin{GUID: a.GUID}, addPatience, func(ctx context.Context) (bool, error) {
		now, err := ask[sysex.Algorithm](ctx, e, sysex.AskAlgorithm, 0, entry)
		return err == nil && !now.Unloaded, err
	})
	if err == nil && !loaded {
		err = fmt.Errorf("the module did not load the plug-in %s, so it was not added; it may be out of memory", a.Name)
	}
	return err
}

// beginEdit starts the record of an edit to the order of the slots.
func (e *Editor) beginEdit(ctx context.Context) (edit Edit, err error) {
	if edit.Preset, err = e.presetName(ctx); err == nil {
		edit.Layout, err = e.layout(ctx)
	}
	return edit, err
}

// beginSlotEdit also refuses a slot that does not hold what the caller last saw there.
func (e *Editor) beginSlotEdit(ctx context.Context, index int) (Edit, error) {
	edit, err := e.beginEdit(ctx)
	if err != nil {
		return edit, err
	}
	if err := checkIndex(index, len(edit.Layout)); err != nil {
		return edit, err
	}
	edit.Slot = index
	seen := e.slots[index]
	if now := e.see(index, edit.Layout[index]); seen != nil && seen != now {
		return edit, fmt.Errorf("slot %d has %w since it was last read: it held %s, and now holds %s. "+
			"Nothing was done. If that is the one you mean, repeat the call", index, errChanged, seen, now)
	}
	_, err = e.checkDuplicates(ctx, edit.Layout, e.slots[index])
	return edit, err
}

// Remove deletes a slot, keeping a copy in the history. If it cannot, what may be lost must be confirmed.
func (e *Editor) Remove(ctx context.Context, index int, confirmed bool) (Placed, error) {
	edit, err := e.beginSlotEdit(ctx, index)
	if err != nil {
		return Placed{}, err
	}
	id := edit.Layout[index]
	if edit.Splice, err = e.keep(ctx, Outline{Name: edit.Preset, Slots: edit.Layout}, &index, confirmed); err != nil {
		return Placed{}, err
	}
	if edit.Splice.Sources, err = e.remove(ctx, index, id); err == nil || errors.Is(err, errUnconfirmed) {
		edit.Summary = fmt.Sprintf("remove %s from slot %d", id, index)
		edit.Layout = slices.Delete(edit.Layout, index, index+1)
		e.record(edit)
	}
	return Placed{Identity: id, Index: index, SlotCount: len(edit.Layout)}, err
}

// remove returns the links between slots as they were.
func (e *Editor) remove(ctx context.Context, index int, id Identity) ([]SourceLink, error) {
	links, err := e.sourceLinks(ctx)
	if err != nil {
		return nil, err
	}
	count, err := e.slotCount(ctx)
	if err != nil {
		return nil, err
	}
	if err := e.expect(ctx, index, id); err != nil {
		return nil, err
	}
	removed, err := e.command(ctx, &sysex.Remove{Slot: index}, slotPatience, func(ctx context.Context) (bool, error) {
		now, err := e.slotCount(ctx)
		return err == nil && now < count, err
	})
	switch {
	case err != nil:
		return links, fmt.Errorf("%s may or may not have been removed; %s: %w", id, lookFirst, err)
	case !removed:
		return nil, fmt.Errorf("the module did not remove %s; %s", id, lookFirst)
	}
	delete(e.slots, index)
	e.renumber(func(at int) int {
		if at > index {
			return at - 1
		}
		return at
	})
	e.followRemoval(ctx, links, index)
	return links, nil
}

// Move takes a slot to another place.
func (e *Editor) Move(ctx context.Context, from, to int) (Placed, error) {
	edit, err := e.beginSlotEdit(ctx, from)
	if err != nil {
		return Placed{}, err
	}
	count, id := len(edit.Layout), edit.Layout[from]
	if to >= count {
		return Placed{}, fmt.Errorf("there is no slot %d to move to: the preset has %s, so to_slot_index is 0 to %d", to, words.Count(count, "slot"), count-1)
	}
	if edit.Slot, err = e.move(ctx, from, to); err == nil || edit.Slot != from {
		edit.Summary = fmt.Sprintf("move %s from slot %d to %d", id, from, edit.Slot)
		edit.Layout = slices.Insert(slices.Delete(edit.Layout, from, from+1), edit.Slot, id)
		edit.MovedFrom = &from
		e.recordWithDuplicates(ctx, edit, edit.Layout)
	}
	if err != nil {
		err = fmt.Errorf("%s was last seen in slot %d: %w", id, edit.Slot, err)
	}
	return Placed{Identity: id, Index: edit.Slot, SlotCount: count}, err
}

// move goes one place at a time, as the maker's editor does, and returns the place that it reached.
func (e *Editor) move(ctx context.Context, from, to int) (int, error) {
	id, err := e.identify(ctx, from)
	if err != nil || from == to {
		return from, err
	}
	links, err := e.sourceLinks(ctx)
	defer func(start int) { e.followMove(ctx, links, start, from) }(from)
	for err == nil && from != to {
		next := from + 1
		if to < from {
			next = from - 1
		}
		if err = e.swap(ctx, id, from, next); err == nil {
			from, ctx = next, context.WithoutCancel(ctx)
		}
	}
	return from, err
}

func (e *Editor) swap(ctx context.Context, id Identity, from, to int) error {
	arrived, err := e.arrival(ctx, id, from, to)
	if err != nil {
		return err
	}
	if err := e.expect(ctx, from, id); err != nil {
		return err
	}
	moved, err := e.command(ctx, &sysex.Move{From: from, To: to}, slotPatience, arrived)
	switch {
	case err != nil:
		return fmt.Errorf("it may or may not have moved on to slot %d; %s: %w", to, lookFirst, err)
	case !moved:
		return fmt.Errorf("the module did not move it to slot %d; %s", to, lookFirst)
	}
	e.renumber(func(at int) int {
		if at == from || at == to {
			return from + to - at
		}
		return at
	})
	return nil
}

// arrival returns a check that the slot at from has changed places with its neighbour.
// Two of the same algorithm and name are told apart by their values.
func (e *Editor) arrival(ctx context.Context, id Identity, from, to int) (check, error) {
	neighbour, err := e.identify(ctx, to)
	if err != nil || !neighbour.same(id) {
		return func(ctx context.Context) (bool, error) {
			now, err := e.askSlot(ctx, to)
			return err == nil && id.same(now), err
		}, err
	}
	own, err := ask[sysex.Values](ctx, e, sysex.AskValues, from, 0)
	if err != nil {
		return nil, err
	}
	others, err := ask[sysex.Values](ctx, e, sysex.AskValues, to, 0)
	return func(ctx context.Context) (bool, error) {
		now, err := ask[sysex.Values](ctx, e, sysex.AskValues, to, 0)
		return err == nil && differences(now, own) <= differences(now, others), err
	}, err
}
