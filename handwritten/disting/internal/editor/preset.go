package editor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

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

// PathOf returns the file that a module saves a preset of that name to.
func PathOf(name string) string {
	return "/presets/" + strings.TrimSuffix(strings.TrimSpace(name), ".json") + ".json"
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
	e.recordWithTwins(ctx, Edit{
		Summary: fmt.Sprintf("rename slot %d from %q to %q", index, before, name),
		Preset:  edit.Preset, Slot: index, Holds: layout[index], SlotWas: &before,
	}, layout)
	e.shown(layout)
	return Outline{Name: edit.Preset, Slots: layout}, nil
}

// Clear starts an empty preset, and names it unless name is empty.
func (e *Editor) Clear(ctx context.Context, name string) (o Outline, err error) {
	if name != "" {
		if name, err = cleanName(name, e.limits.PresetName); err != nil {
			return o, err
		}
	}
	before, err := e.outline(ctx)
	if err != nil {
		return o, err
	}
	removed, err := e.snapshots(ctx, 0, len(before.Slots))
	if err != nil {
		return o, err
	}
	cleared, err := e.command(ctx, &sysex.NewPreset{}, slotPatience, func(ctx context.Context) (bool, error) {
		count, err := e.slotCount(ctx)
		if err == nil {
			o.Name, err = e.presetName(ctx)
		}
		// An empty preset shows that it is new only by its name.
		return err == nil && count == 0 && (len(removed) > 0 || o.Name != before.Name || o.Name == sysex.NewPresetName), err
	})
	if err == nil && !cleared {
		return o, errors.New("the module did not start a new preset; " + lookFirst)
	}
	if err != nil && !errors.Is(err, errUnconfirmed) {
		return o, err
	}
	clear(e.slots)
	if err != nil {
		o.Name = sysex.NewPresetName
	} else if name != "" {
		if err = e.namePreset(context.WithoutCancel(ctx), name); err == nil {
			o.Name = name
		} else {
			err = fmt.Errorf("the preset was emptied but not named: %w", err)
		}
	}
	e.record(Edit{
		Summary: fmt.Sprintf("replace the preset %q with a new one", before.Name),
		Preset:  o.Name, PresetWas: &before.Name, Splice: &Splice{Removed: removed},
	})
	return o, err
}

// Load replaces the preset with a file's, or appends the file's slots to it.
func (e *Editor) Load(ctx context.Context, file string, appended bool) (Outline, error) {
	if err := checkText("the path", file, math.MaxUint8); err != nil {
		return Outline{}, err
	}
	before, err := e.outline(ctx)
	if err != nil {
		return before, err
	}
	edit := Edit{Summary: "append " + file, Slot: len(before.Slots), Splice: &Splice{}}
	if !appended {
		edit.Summary, edit.Slot = fmt.Sprintf("replace the preset %q with %s", before.Name, file), 0
		if edit.Splice.Removed, err = e.snapshots(ctx, 0, len(before.Slots)); err != nil {
			return before, err
		}
	}
	after, err := e.load(ctx, before, &sysex.LoadPreset{Path: file, Append: appended})
	if err != nil {
		return after, err
	}
	e.renumber(func(index int) int {
		if index >= edit.Slot {
			return -1
		}
		return index
	})
	if edit.Splice.Added, err = e.snapshots(context.WithoutCancel(ctx), edit.Slot, len(after.Slots)); err != nil {
		e.Warn("It was loaded, but its parameters could not be read: %v.", err)
		edit.Splice.Added = nil
		for _, id := range after.Slots[min(edit.Slot, len(after.Slots)):] {
			edit.Splice.Added = append(edit.Splice.Added, Snapshot{Identity: id})
		}
	}
	if e.call.Card == nil && after.same(before) && slices.EqualFunc(edit.Splice.Added, edit.Splice.Removed, Snapshot.sameSettings) {
		e.Warn("Nothing changed: either the preset already matched %s, or the module did not load it.", file)
	}
	edit.Preset, edit.PresetWas, edit.Layout = after.Name, &before.Name, after.Slots
	e.record(edit)
	after.Path = file
	return after, nil
}

// isFile reports whether file is the preset's own. Where the module gives no path, the name has to tell.
func (o Outline) isFile(file string) bool {
	if o.Path != "" {
		return strings.EqualFold(o.Path, file)
	}
	return strings.EqualFold(path.Base(file), o.Name+".json")
}

// load waits until the preset has changed and then holds still, since a module may fill its slots one by one.
func (e *Editor) load(ctx context.Context, before Outline, command *sysex.LoadPreset) (Outline, error) {
	// Loading the current file again may show no change at all.
	again := !command.Append && before.isFile(command.Path)
	if e.call.Card != nil {
		again = again && slices.ContainsFunc(e.call.Card(), before.isFile)
	}
	now, since := before, time.Now()
	settled, err := e.command(ctx, command, loadPatience, func(ctx context.Context) (bool, error) {
		asked := time.Now()
		latest, err := e.outline(ctx)
		if err != nil || !latest.same(now) {
			since = time.Now()
		}
		if errors.Is(err, errChanged) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		now = latest
		return (again || !now.same(before)) && (e.call.Card != nil || asked.Sub(since) >= cardPatience), nil
	})
	switch {
	case err != nil:
		return now, fmt.Errorf("%s may or may not have been loaded; %s: %w", command.Path, lookFirst, err)
	case settled:
		return now, nil
	case again || !now.same(before):
		e.Warn("The module may still be loading %s; read the preset again.", command.Path)
		return now, nil
	}
	reason := "check that the SD card has that file"
	if e.call.Card != nil {
		reason = "the simulator's card has " + list(e.call.Card())
		if len(e.call.Card()) == 0 {
			reason = "the simulator's card is empty"
		}
	}
	if command.Append {
		reason += fmt.Sprintf(", and a preset holds at most %d slots", e.limits.Slots)
	}
	return now, fmt.Errorf("the module did not load %s: nothing changed; %s", command.Path, reason)
}

// Save writes the preset to the SD card, under a new name if one is given.
// No message acknowledges a save: it is confirmed only if the preset's path shows it.
func (e *Editor) Save(ctx context.Context, name string, overwrite bool) (o Outline, confirmed bool, err error) {
	if o, err = e.outline(ctx); err != nil {
		return o, false, err
	}
	before := o
	if name != "" {
		if o.Name, err = cleanName(name, e.limits.PresetName); err != nil {
			return o, false, err
		}
	}
	if err := e.checkFile(o, overwrite); err != nil {
		return o, false, err
	}
	if o.Name != before.Name {
		if err := e.namePreset(ctx, o.Name); err != nil {
			return o, false, err
		}
		e.recordRename(before.Name, o.Name)
	}
	command := &sysex.SavePreset{Option: sysex.NeverOverwrite}
	if overwrite {
		command.Option = sysex.AlwaysOverwrite
	}
	confirmed, err = e.command(ctx, command, cardPatience, func(ctx context.Context) (ok bool, err error) {
		o.Path, err = e.presetPath(ctx)
		return o.Path != "" && (o.Path != before.Path || e.call.Card != nil), err
	})
	if !confirmed {
		o.Path = ""
	}
	e.shown(o.Slots)
	return o, confirmed, err
}

// checkFile refuses a name that cannot be a file's, and one that is known to be taken.
func (e *Editor) checkFile(o Outline, overwrite bool) error {
	const reserved = `/\:*?"<>|`
	if o.Name == "" || strings.ContainsAny(o.Name, reserved) {
		return fmt.Errorf("%q cannot be a file's name on the SD card; give a name without any of %s", o.Name, reserved)
	}
	known := []string{o.Path}
	if e.call.Card != nil {
		known = e.call.Card()
	}
	at := slices.IndexFunc(known, func(file string) bool { return strings.EqualFold(path.Base(file), o.Name+".json") })
	if at >= 0 && !overwrite {
		return fmt.Errorf("%s already exists, and nothing was saved; give another name, or overwrite: true to replace it", known[at])
	}
	return nil
}
