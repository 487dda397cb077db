package editor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Duplicates holds the raw values, by slot, of all the slots that share an [Identity].
// A module gives a slot no id, so only their values tell them apart. Its JSON form is stored.
type Duplicates map[int][]int

func rawValues(values sysex.Values) []int {
	raw := make([]int, len(values))
	for number, value := range values {
		raw[number] = value.Raw
	}
	return raw
}

func differences[T comparable](a, b []T) int {
	n := max(len(a), len(b))
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			n--
		}
	}
	return n
}

// trace returns the slot of later whose values are most like those that t has at index.
// It passes over a slot that is as well explained by having stayed, so a turned knob is not taken for a move.
func (t Duplicates) trace(index int, later Duplicates) int {
	best, fewest := index, differences(t[index], later[index])
	for _, at := range slices.Sorted(maps.Keys(later)) {
		n := differences(t[index], later[at])
		if own, known := t[at]; n < fewest && (!known || n < differences(own, later[at])) {
			best, fewest = at, n
		}
	}
	return best
}

// change says in words how a duplicate has taken the place of the slot at index, or is empty if none has.
func (t Duplicates) change(index int, id Identity, now Duplicates) string {
	if t[index] == nil {
		return ""
	}
	if to := t.trace(index, now); to != index {
		return fmt.Sprintf("going by their values, the %s that was in slot %d is now in slot %d", id, index, to)
	}
	if from := now.trace(index, t); from != index {
		return fmt.Sprintf("going by their values, the %s that is now in slot %d is the one that was in slot %d", id, index, from)
	}
	return ""
}

// duplicates reads the values of the slots that hold id.
func (e *Editor) duplicates(ctx context.Context, layout []Identity, id Identity) (Duplicates, error) {
	duplicates := Duplicates{}
	for index, other := range layout {
		if !other.same(id) {
			continue
		}
		values, err := ask[sysex.Values](ctx, e, sysex.AskValues, index, 0)
		if err != nil {
			return nil, e.explain(ctx, index, err)
		}
		duplicates[index] = rawValues(values)
	}
	return duplicates, nil
}

// checkDuplicates refuses, once, an edit to a slot whose duplicate has taken its place since the caller last saw it.
func (e *Editor) checkDuplicates(ctx context.Context, layout []Identity, s *slot) (Duplicates, error) {
	now, err := e.duplicates(ctx, layout, s.Identity)
	if err != nil {
		return nil, err
	}
	// A duplicate that the caller has not seen counts from now, so that later it is known to have stayed.
	defer e.noteUnseen(layout, now)
	seen := Duplicates{}
	for index, other := range e.slots {
		if other.values != nil && other.same(s.Identity) {
			seen[index] = other.values
		}
	}
	change := seen.change(s.index, s.Identity, now)
	if change == "" {
		s.values = slices.Clone(now[s.index])
		return now, nil
	}
	for index := range seen {
		e.slots[index].values = now[index]
	}
	return nil, refuse("The slots have changed on the module since they were last read: %s. Nothing was done. "+
		"If slot %d is the one you mean, repeat the call", change, s.index)
}

func (e *Editor) noteUnseen(layout []Identity, duplicates Duplicates) {
	for index, values := range duplicates {
		if e.slots[index] == nil {
			e.see(index, layout[index])
		}
		if s := e.slots[index]; s.values == nil && s.same(layout[index]) {
			s.values = slices.Clone(values)
		}
	}
}

// recordWithDuplicates records an edit that changed the slots' order or names.
func (e *Editor) recordWithDuplicates(ctx context.Context, edit Edit, layout []Identity) {
	// The edit stands without them. A dead link fails whatever is tried next.
	edit.Duplicates, _ = e.duplicates(context.WithoutCancel(ctx), layout, layout[edit.Slot])
	e.record(edit)
}

// expectNoSwap fails if a duplicate has taken the place of the slot that an edit changed.
func (e *Editor) expectNoSwap(ctx context.Context, layout []Identity, edit *Edit) error {
	id := layout[edit.Slot]
	now, err := e.duplicates(ctx, layout, id)
	if err != nil {
		return err
	}
	if change := edit.Duplicates.change(edit.Slot, id, now); change != "" {
		return fmt.Errorf("the slots have been %w: %s", errChanged, change)
	}
	return nil
}
