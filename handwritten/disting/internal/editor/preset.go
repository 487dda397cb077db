package editor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Outline is a preset without its parameters.
type Outline struct {
	Name  string
	Slots []Identity
	// Path is the preset's file, if the module says.
	Path string
}

func (o Outline) same(other Outline) bool {
	return o.Name == other.Name && o.Path == other.Path && sameLayout(o.Slots, other.Slots)
}

func (e *Editor) outline(ctx context.Context) (o Outline, err error) {
	if o.Name, err = e.presetName(ctx); err != nil {
		return o, err
	}
	if o.Slots, err = e.layout(ctx); err != nil {
		return o, err
	}
	o.Path, err = e.presetPath(ctx)
	return o, err
}

func (e *Editor) presetPath(ctx context.Context) (string, error) {
	if e.firmware.Before(1, 13, 0) {
		return "", nil
	}
	paths, _, err := askOptional[sysex.Paths](ctx, e, sysex.AskPaths, 0, 0)
	if len(paths) == 0 {
		return "", err
	}
	return strings.TrimSpace(paths[0]), err
}

// shown notes that the caller is about to be told what each slot holds.
func (e *Editor) shown(layout []Identity) {
	for index, id := range layout {
		e.see(index, id)
	}
}

func cleanName(name string, limit int) (string, error) {
	if name = strings.TrimSpace(name); name == "" {
		return "", errors.New("the name is blank")
	}
	return name, checkText("the name", name, limit)
}

func always(context.Context) error { return nil }

func (e *Editor) namePreset(ctx context.Context, name string) error {
	named, err := e.insist(ctx, &sysex.NamePreset{Name: name}, always, func(ctx context.Context) (bool, error) {
		now, err := e.presetName(ctx)
		return err == nil && now == name, err
	})
	if err == nil && !named {
		err = fmt.Errorf("the module did not name the preset %q", name)
	}
	return err
}

func (e *Editor) nameSlot(ctx context.Context, index int, id Identity, name string) error {
	safe := func(ctx context.Context) error { return e.expect(ctx, index, id) }
	named, err := e.insist(ctx, &sysex.NameSlot{Slot: index, Name: name}, safe, func(ctx context.Context) (bool, error) {
		now, err := e.identify(ctx, index)
		return err == nil && now.Name == name, err
	})
	if err == nil && !named {
		err = fmt.Errorf("the module did not name slot %d %q", index, name)
	}
	if s := e.slots[index]; err == nil && s != nil && s.same(id) {
		s.Name = name
	}
	return err
}

// Rename names the preset.
func (e *Editor) Rename(ctx context.Context, name string) (Outline, error) {
	name, err := cleanName(name, e.limits.PresetName)
	if err != nil {
		return Outline{}, err
	}
	o, err := e.outline(ctx)
	if err != nil {
		return o, err
	}
	if err := e.namePreset(ctx, name); err != nil {
		return o, err
	}
	e.recordRename(o.Name, name)
	e.shown(o.Slots)
	return Outline{Name: name, Slots: o.Slots}, nil
}

func (e *Editor) recordRename(before, after string) {
	e.record(Edit{Summary: fmt.Sprintf("rename the preset from %q to %q", before, after), Preset: after, PresetWas: &before})
}

// RenameSlot names a slot.
func (e *Editor) RenameSlot(ctx context.Context, index int, name string) (Outline, error) {
	name, err := cleanName(name, e.limits.SlotName)
	if err != nil {
		return Outline{}, err
	}
	edit, err := e.beginSlotEdit(ctx, index)
	if err != nil {
		return Outline{}, err
	}
	layout, before := edit.Layout, edit.Layout[index].Name
	if err := e.nameSlot(ctx, index, layout[index], name); err != nil {
		return Outline{}, err
	}
	layout[index].Name = name
	e.recordWithDuplicates(ctx, Edit{
		Summary: fmt.Sprintf("rename slot %d from %q to %q", index, before, name),
		Preset:  edit.Preset, Slot: index, Holds: layout[index], SlotWas: &before,
	}, layout)
	e.shown(layout)
	return Outline{Name: edit.Preset, Slots: layout}, nil
}

// Clear starts an empty preset, and names it unless name is empty.
func (e *Editor) Clear(ctx context.Context, name string, confirmed bool) (o Outline, err error) {
	if name != "" {
		if name, err = cleanName(name, e.limits.PresetName); err != nil {
			return o, err
		}
	}
	before, err := e.outline(ctx)
	if err != nil {
		return o, err
	}
	edit := Edit{Summary: fmt.Sprintf("replace the preset %q with a new one", before.Name), PresetWas: &before.Name}
	if edit.Splice, err = e.keep(ctx, before, nil, confirmed); err != nil {
		return o, err
	}
	o.Name, err = e.clear(ctx)
	if edit.Unsure = errors.Is(err, errUnconfirmed); err != nil && !edit.Unsure {
		return o, err
	} else if err == nil && name != "" {
		if err = e.namePreset(context.WithoutCancel(ctx), name); err == nil {
			o.Name = name
		} else {
			err = fmt.Errorf("the preset was emptied but not named: %w", err)
		}
	}
	edit.Preset = o.Name
	e.record(edit)
	return o, err
}

// clear returns the name that the module gives the new preset.
func (e *Editor) clear(ctx context.Context) (name string, err error) {
	had, err := e.slotCount(ctx)
	if err != nil {
		return "", err
	}
	was, err := e.presetName(ctx)
	if err != nil {
		return "", err
	}
	cleared, err := e.command(ctx, &sysex.NewPreset{}, slotPatience, func(ctx context.Context) (bool, error) {
		count, err := e.slotCount(ctx)
		if err == nil {
			name, err = e.presetName(ctx)
		}
		// An empty preset shows that it is new only by its name.
		return err == nil && count == 0 && (had > 0 || name != was || name == sysex.NewPresetName), err
	})
	if err == nil && !cleared {
		return "", errors.New("the module did not start a new preset; " + lookFirst)
	}
	clear(e.slots)
	return name, err
}
