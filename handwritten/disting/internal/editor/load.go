package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/presetfile"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Load replaces the preset with a file's, or appends the file's slots to it.
// A name without a slash is a preset in the folder that the module saves to.
func (e *Editor) Load(ctx context.Context, name string, appended, confirmed bool) (Outline, error) {
	if !strings.Contains(name, "/") {
		name = e.saveFolder + "/" + strings.TrimSuffix(name, ".json") + ".json"
	}
	name, err := card.Clean(name)
	if err != nil {
		return Outline{}, err
	}
	before, err := e.outline(ctx)
	if err != nil {
		return before, err
	}
	content, err := e.findPreset(ctx, name)
	if err != nil {
		return before, fmt.Errorf("did not load %s: %w", name, err)
	}
	edit := Edit{Summary: "append " + name, Slot: len(before.Slots), PresetWas: new(before.Name), Splice: &Splice{}}
	if !appended {
		edit.Summary, edit.Slot = fmt.Sprintf("replace the preset %q with %s", before.Name, name), 0
	}
	if content != nil && edit.Slot+len(content.Slots) > e.limits.Slots {
		return before, fmt.Errorf("did not load %s: its %s would pass the limit of %d", name, words.Count(len(content.Slots), "slot"), e.limits.Slots)
	}
	if !appended {
		if edit.Splice, err = e.keep(ctx, before, nil, confirmed); err != nil {
			return before, err
		}
		if before.Path, err = e.presetPath(ctx); err != nil {
			return before, err
		}
	}
	var after Outline
	if content != nil && content.Recoded { // A module is known to read only plain JSON.
		after, err = e.loadTemporary(ctx, before, content, appended)
	} else {
		after, err = e.load(ctx, before, &sysex.LoadPreset{Path: name, Append: appended}, content)
	}
	if edit.Unsure = errors.Is(err, errUnconfirmed) && !appended; edit.Unsure {
		e.record(edit)
	}
	if err != nil {
		return after, err
	}
	loaded := after.Slots[min(edit.Slot, len(after.Slots)):]
	if content != nil && !holds(content, loaded) {
		e.Warn("The file has %s, but the module has %d, or others: it may lack a plug-in, or memory.", words.Count(len(content.Slots), "slot"), len(loaded))
	}
	if edit.Splice.Added, err = e.snapshots(context.WithoutCancel(ctx), edit.Slot, len(after.Slots)); err != nil {
		e.Warn("It was loaded, but its parameters could not be read: %v.", err)
		for _, id := range loaded {
			edit.Splice.Added = append(edit.Splice.Added, Snapshot{Identity: id})
		}
	}
	edit.Preset, edit.Layout = after.Name, after.Slots
	e.record(edit)
	after.Path = name
	return after, nil
}

// loadTemporary loads a preset that is not on the card, through a file that it then deletes.
func (e *Editor) loadTemporary(ctx context.Context, before Outline, content *presetfile.File, appended bool) (Outline, error) {
	file := card.File{Path: "/" + temporaryName() + ".json"}
	if err := e.card.Write(ctx, []card.Upload{{Path: file.Path, Data: content.Bytes()}}, nil); err != nil {
		return before, fmt.Errorf("the copy has to go through the SD card: %w", err)
	}
	after, err := e.load(ctx, before, &sysex.LoadPreset{Path: file.Path, Append: appended}, content)
	if !linkFailed(err) {
		e.deleteTemporary(ctx, file)
	}
	return after, err
}

// findPreset returns what a load should bring, or nil if the firmware cannot say.
func (e *Editor) findPreset(ctx context.Context, name string) (*presetfile.File, error) {
	if !e.card.Supported() {
		return nil, nil
	}
	file, err := e.card.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	return e.readPreset(ctx, file)
}

func (e *Editor) allValues(ctx context.Context, slots int) (all []int, err error) {
	for index := range slots {
		values, err := ask[sysex.Values](ctx, e, sysex.AskValues, index, 0)
		if err != nil {
			return nil, e.explain(ctx, index, err)
		}
		all = append(all, rawValues(values)...)
	}
	return all, nil
}

// load waits until the preset has changed and then holds still, since a module may fill its slots one by one.
func (e *Editor) load(ctx context.Context, before Outline, command *sysex.LoadPreset, content *presetfile.File) (Outline, error) {
	// Loading a file like the current preset may change only values, or nothing at all.
	again := !command.Append && (before.Path == "" || strings.EqualFold(before.Path, command.Path))
	if content != nil {
		again = again && content.Name == before.Name && holds(content, before.Slots) || command.Append && len(content.Slots) == 0
	} else {
		again = again && strings.HasSuffix(strings.ToLower(command.Path), strings.ToLower("/"+before.Name+".json"))
	}
	var values []int
	compare := !command.Append && (again || content == nil)
	if compare {
		var err error
		if values, err = e.allValues(ctx, len(before.Slots)); err != nil {
			return before, err
		}
	}
	now, since, changed := before, time.Now(), false
	settled, err := e.command(ctx, command, loadPatience, func(ctx context.Context) (bool, error) {
		asked := time.Now()
		latest, err := e.outline(ctx)
		if err != nil || !latest.same(now) {
			since = time.Now()
		}
		if err == nil {
			now, changed = latest, changed || !latest.same(before)
		}
		if err == nil && !changed && compare {
			var current []int
			current, err = e.allValues(ctx, len(now.Slots))
			changed = err == nil && !slices.Equal(current, values)
		}
		if errors.Is(err, errChanged) {
			return false, nil
		}
		return err == nil && (again || changed) && (e.call.Instant || asked.Sub(since) >= cardPatience), err
	})
	switch {
	case err != nil:
		return now, fmt.Errorf("%s may or may not have been loaded; %s: %w", command.Path, lookFirst, err)
	case !again && !changed:
		return now, fmt.Errorf("the module did not load %s: nothing changed, and it gives no reason", command.Path)
	case !settled:
		e.Warn("The module may still be loading %s; read the preset again.", command.Path)
	case !changed && !e.call.Instant:
		e.Warn("Nothing changed that MIDI can see: either the preset already matched %s, or the module did not load it.", command.Path)
	}
	e.renumber(func(index int) int {
		if command.Append && index < len(before.Slots) {
			return index
		}
		return -1
	})
	return now, nil
}
