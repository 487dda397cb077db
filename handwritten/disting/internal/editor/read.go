package editor

import (
	"context"
	"fmt"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Preset is the current preset, or one slot of it.
type Preset struct {
	Name      string
	SlotCount int
	Slots     []SlotView
}

// SlotView is one slot. Readings is filled in by [Editor.Describe].
type SlotView struct {
	Identity
	Index    int
	Values   sysex.Values
	Readings []Reading
}

// Preset reads the slots and their raw values: all of them, or only that one.
func (e *Editor) Preset(ctx context.Context, only *int) (Preset, error) {
	name, err := e.presetName(ctx)
	if err != nil {
		return Preset{}, err
	}
	count, err := e.slotCount(ctx)
	if err != nil {
		return Preset{}, err
	}
	first, end := 0, count
	if only != nil {
		if err := checkIndex(*only, count); err != nil {
			return Preset{}, err
		}
		first, end = *only, *only+1
	}
	preset := Preset{Name: name, SlotCount: count}
	for index := first; index < end; index++ {
		view, err := e.view(ctx, index)
		if err != nil {
			return Preset{}, err
		}
		preset.Slots = append(preset.Slots, view)
	}
	return preset, nil
}

func (e *Editor) presetName(ctx context.Context) (string, error) {
	name, err := ask[sysex.Text](ctx, e, sysex.AskPresetName, 0, 0)
	return string(name), err
}

// view takes two messages when the slot is as it was, since the number of values shows a change of size.
func (e *Editor) view(ctx context.Context, index int) (SlotView, error) {
	id, err := e.identify(ctx, index)
	if err != nil {
		return SlotView{}, err
	}
	s := e.see(index, id)
	for range sends {
		values, err := ask[sysex.Values](ctx, e, sysex.AskValues, index, 0)
		if err == nil && len(values) != len(s.parameters) {
			err = e.recount(ctx, s, id)
		}
		if err != nil {
			return SlotView{}, e.explain(ctx, index, err)
		}
		if len(values) >= len(s.parameters) {
			if s.values == nil {
				s.values = rawValues(values)
			}
			return SlotView{Identity: s.Identity, Index: index, Values: values[:len(s.parameters)]}, nil
		}
	}
	return SlotView{}, fmt.Errorf("the module sends fewer values for slot %d than it has parameters; check the cable and try again", index)
}

// Describe fills in the readings of a preset that was just read. Unused parameters are left out.
func (e *Editor) Describe(ctx context.Context, preset *Preset) error {
	for i := range preset.Slots {
		e.progress(i, len(preset.Slots))
		view := &preset.Slots[i]
		if err := e.read(ctx, view); err != nil {
			return err
		}
		e.slots[view.Index].values = rawValues(view.Values)
		for _, r := range view.Readings {
			if e.slots[view.Index].tell(r.Parameter); r.Labels != nil {
				continue
			}
			if err := e.label(ctx, e.slots[view.Index], r.Parameter); err != nil {
				return err
			}
		}
	}
	return nil
}

// read fills in a view's readings, but not their labels.
func (e *Editor) read(ctx context.Context, view *SlotView) error {
	s := e.slots[view.Index]
	if err := e.dropIfStale(ctx, s, view.Values); err != nil {
		return err
	}
	if err := e.describeAll(ctx, s); err != nil {
		return err
	}
	s.choices = map[int]int{}
	for number, p := range s.parameters {
		if p.Name == "" {
			continue
		}
		r := Reading{Parameter: p, Value: view.Values[number]}
		if p.kind == chooser {
			s.choices[number] = r.Raw
		}
		if p.hasText() {
			if err := e.word(ctx, s, &r); err != nil {
				return err
			}
		} else if p.silentAt(r.Raw) {
			r.Text = r.Shown()
		}
		view.Readings = append(view.Readings, r)
	}
	return nil
}

// dropIfStale looks for signs that a slot's parameters have changed while their number has not:
// a value out of range, another file chosen, or in a script a sample of them that differs.
func (e *Editor) dropIfStale(ctx context.Context, s *slot, values sysex.Values) error {
	const samples = 4
	if s.emptied == e.calls {
		return nil
	}
	for number, p := range s.parameters {
		raw := values[number].Raw
		if was, chosen := s.choices[number]; chosen && was != raw || p != nil && p.Name != "" && (raw < p.Min || raw > p.Max) {
			e.empty(s, len(s.parameters))
			return nil
		}
	}
	if !s.scripted() {
		return nil
	}
	for number := len(s.parameters) - 1; number > 0; number -= max(len(s.parameters)/samples, 1) {
		if _, changed, err := e.describe(ctx, s, number); err != nil || changed {
			return err
		}
	}
	return nil
}

// word asks for the module's own text for a value.
func (e *Editor) word(ctx context.Context, s *slot, r *Reading) error {
	if r.IsEnum() && r.Labels != nil {
		return nil
	}
	request := client.Glance[sysex.Text]
	if r.hasText() {
		request = client.AskOptional[sysex.Text]
	}
	text, _, err := request(ctx, e.call.Link, sysex.Query{Op: sysex.AskText, Slot: s.index, Number: r.Number})
	r.Text = string(text)
	return err
}

func (e *Editor) value(ctx context.Context, s *slot, p *Parameter) (Reading, error) {
	value, err := ask[sysex.Value](ctx, e, sysex.AskValue, s.index, p.Number)
	return Reading{Parameter: p, Value: value}, e.explain(ctx, s.index, err)
}

func (e *Editor) get(ctx context.Context, index int, sel Selector) (*slot, Reading, error) {
	if err := sel.Check(); err != nil {
		return nil, Reading{}, err
	}
	s, _, err := e.openNoting(ctx, index)
	if err != nil {
		return nil, Reading{}, err
	}
	p, err := e.choose(ctx, s, sel)
	if err != nil {
		return nil, Reading{}, err
	}
	r, err := e.value(ctx, s, p)
	return s, r, err
}

// Get reads one parameter, and what is mapped to it.
func (e *Editor) Get(ctx context.Context, index int, sel Selector) (Reading, Mapped, error) {
	s, r, err := e.get(ctx, index, sel)
	if err != nil {
		return r, Mapped{}, err
	}
	if err := e.word(ctx, s, &r); err != nil {
		return r, Mapped{}, err
	}
	s.tell(r.Parameter)
	mapping, _, err := askOptional[sysex.Mapping](ctx, e, sysex.AskMapping, index, r.Number)
	return r, e.mapped(s, r.Parameter, mapping), err
}

// GetEnum reads one parameter, which must be an enum that has labels.
func (e *Editor) GetEnum(ctx context.Context, index int, sel Selector) (Reading, error) {
	s, r, err := e.get(ctx, index, sel)
	switch {
	case err != nil:
		return r, err
	case r.kind == chooser:
		return r, refuse("Parameter %s is not an enum type. It chooses a file: set it by name, and see the names with manage_files", r.Name)
	case !r.IsEnum():
		return r, refuse("Parameter %s is not an enum type", r.Name)
	case r.Labels == nil:
		return r, r.noLabels()
	}
	s.tell(r.Parameter)
	return r, nil
}
