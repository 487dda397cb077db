package editor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Snapshot is all of a slot that MIDI can read. Its JSON form is stored.
type Snapshot struct {
	Identity
	// Parameters is nil if they could not be read.
	Parameters []Saved `json:"parameters,omitempty"`
}

// Saved is one parameter of a [Snapshot].
type Saved struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	Setting
	// Mapping is zero unless it is active, or on a performance page.
	Mapping sysex.Mapping `json:"mapping,omitzero"`
}

func (s Saved) same(other Saved) bool {
	s.Mapping, other.Mapping = s.Mapping.InUse(), other.Mapping.InUse()
	return s == other
}

func (e *Editor) snapshot(ctx context.Context, index int, withMappings bool) (Snapshot, error) {
	view, err := e.view(ctx, index)
	if err != nil {
		return Snapshot{}, err
	}
	if err := e.read(ctx, &view); err != nil {
		return Snapshot{}, err
	}
	var mappings map[int]sysex.Mapping
	if withMappings {
		if mappings, err = e.activeMappings(ctx, e.slots[index]); err != nil {
			return Snapshot{}, err
		}
	}
	snapshot := Snapshot{Identity: view.Identity}
	for _, r := range view.Readings {
		snapshot.Parameters = append(snapshot.Parameters, Saved{Number: r.Number, Name: r.Name, Setting: r.setting(), Mapping: mappings[r.Number]})
	}
	return snapshot, nil
}

func (e *Editor) snapshots(ctx context.Context, first, end int) ([]Snapshot, error) {
	var snapshots []Snapshot
	for index := first; index < end; index++ {
		e.progress(index-first, end-first)
		snapshot, err := e.snapshot(ctx, index, true)
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots, nil
}

// expectSnapshot fails unless a slot's settings are as they were.
func (e *Editor) expectSnapshot(ctx context.Context, index int, was Snapshot) error {
	if was.Parameters == nil {
		return nil
	}
	now, err := e.snapshot(ctx, index, true)
	if err != nil {
		return err
	}
	for i, saved := range now.Parameters {
		if i >= len(was.Parameters) || !saved.same(was.Parameters[i]) {
			return fmt.Errorf("%s in slot %d has been %w", saved.Name, index, errChanged)
		}
	}
	return nil
}

// restore adds a slot as it was, at a place.
func (e *Editor) restore(ctx context.Context, place int, snapshot Snapshot) error {
	entry, err := e.pick(ctx, Choice{GUID: snapshot.GUID})
	if err != nil {
		return err
	}
	specifications := snapshot.Specifications
	if a := e.library[entry]; len(specifications) == 0 && len(a.Specifications) > 0 {
		specifications = snapshot.guessSpecifications(a)
		e.Warn("This firmware does not report specifications, so %s was put back with %v; check that they are right.", snapshot, specifications)
	}
	s, err := e.append(ctx, entry, specifications)
	if err != nil {
		return err
	}
	if _, err := e.move(ctx, s.index, place); err != nil {
		return err
	}
	if s.Name != snapshot.Name {
		if err := e.nameSlot(ctx, place, s.Identity, snapshot.Name); err != nil {
			return err
		}
	}
	return e.restoreSettings(ctx, place, snapshot.Parameters)
}

// guessSpecifications takes the defaults, but counts channels from the parameters' prefixes.
func (s Snapshot) guessSpecifications(a sysex.Algorithm) []int {
	channels := 0
	for _, saved := range s.Parameters {
		prefix, _, _ := strings.Cut(saved.Name, ":")
		if n, err := strconv.Atoi(prefix); err == nil {
			channels = max(channels, n)
		}
	}
	values := make([]int, min(len(a.Specifications), sysex.MaxSpecifications))
	for i := range values {
		spec := a.Specifications[i]
		if values[i] = spec.Default; i == 0 && spec.Type == 0 && channels >= max(spec.Min, 1) && channels <= spec.Max {
			values[i] = channels
		}
	}
	return values
}

func (e *Editor) restoreSettings(ctx context.Context, index int, settings []Saved) error {
	var view SlotView
	var missed []string
	for _, saved := range settings {
		if view.Readings == nil {
			var err error
			if view, err = e.view(ctx, index); err == nil {
				err = e.read(ctx, &view)
			}
			if err != nil {
				return err
			}
		}
		r, found := saved.find(view.Readings)
		if !found || saved.Raw < r.Min || saved.Raw > r.Max {
			missed = append(missed, saved.Name)
			continue
		}
		switch status, err := e.restoreOne(ctx, e.slots[index], r, saved); {
		case status == Refused:
			missed = append(missed, saved.Name)
		case err != nil:
			return err
		case status == Applied && (r.kind == chooser || view.scripted()):
			// Another file or script may bring other parameters.
			e.empty(e.slots[index], len(view.Values))
			view = SlotView{}
		}
	}
	if len(missed) > 0 {
		e.Warn("In slot %d these could not be put back: %s.", index, List(missed))
	}
	return nil
}

// find returns the parameter of the same name: at the same number, or else the only one.
func (s Saved) find(readings []Reading) (Reading, bool) {
	named := slices.DeleteFunc(slices.Clone(readings), func(r Reading) bool { return r.Name != s.Name })
	for _, r := range named {
		if r.Number == s.Number || len(named) == 1 {
			return r, true
		}
	}
	return Reading{}, false
}

func (e *Editor) restoreOne(ctx context.Context, s *slot, r Reading, saved Saved) (Status, error) {
	if saved.Mapping.Active() {
		now, err := e.writableMapping(ctx, s, r.Parameter)
		if err == nil {
			_, err = e.writeMapping(ctx, s, r.Parameter, now, saved.Mapping)
		}
		if err != nil {
			return NotSent, err
		}
	}
	if r.setting() == saved.Setting {
		return NotSent, nil
	}
	w := Write{Reading: r, wanted: saved.Setting, insistent: true}
	err := e.write(ctx, s, &w)
	return w.Status, err
}
