package editor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Card returns the module's SD card. After changing its files, call [Editor.Adopt].
func (e *Editor) Card() *card.Card { return e.card }

// PluginFile returns the path of the plug-in that has a guid, or nothing if the module lists none.
func (e *Editor) PluginFile(ctx context.Context, guid string) (string, error) {
	if _, err := e.loadLibrary(ctx); err != nil {
		return "", err
	}
	at := indexOfGUID(e.library, guid)
	if at < 0 || e.library[at].File == "" {
		return "", nil
	}
	file := "/" + strings.TrimPrefix(e.library[at].File, "/")
	if !card.Within(file, card.Plugins) {
		file = card.Plugins + file
	}
	return file, nil
}

// Adopt has the module take up files that have changed, and keeps the preset.
// Code that is running is reloaded only if they are new. It returns the algorithms of the plug-ins among them.
func (e *Editor) Adopt(ctx context.Context, paths []string, uploaded bool) ([]sysex.Algorithm, error) {
	touches := func(folders ...string) bool {
		return slices.ContainsFunc(paths, func(p string) bool {
			return slices.ContainsFunc(folders, func(folder string) bool { return card.Within(p, folder) || card.Within(folder, p) })
		})
	}
	plugins, scripts := touches(card.Plugins), touches(card.Scripts, card.ThreePot)
	others := scripts || touches(card.Samples, card.Wavetables, card.MIDI, card.FMBanks, card.Scales, card.KeyboardMaps, card.Tunings)
	if !plugins && !others {
		return nil, nil
	}
	ctx = context.WithoutCancel(ctx)
	o, err := e.outline(ctx)
	if err != nil {
		return nil, err
	}
	refresh := func() (err error) {
		for _, s := range e.slots {
			s.forget(len(s.parameters))
		}
		if others {
			err = e.card.Refresh(ctx, false)
		}
		if plugins && err == nil {
			e.library, err = nil, e.card.Refresh(ctx, true)
		}
		return err
	}
	// Code that is running is not read again, and a script is chosen by a number that a new one can shift.
	switch running := slices.ContainsFunc(o.Slots, func(id Identity) bool {
		return plugins && id.IsPlugin() || scripts && (id.GUID == "lua " || id.GUID == "spin")
	}); {
	case !running:
		err = refresh()
	case uploaded:
		err = e.withoutPreset(ctx, o, refresh)
	default:
		e.Warn("The preset runs a script or a plug-in, so the module was left to find this change at its next start or upload.")
		return nil, nil
	}
	if err != nil || !plugins {
		return nil, err
	}
	return e.findPlugins(ctx, paths)
}

// withoutPreset empties the preset for the length of a job. If it cannot be put back, undo can.
func (e *Editor) withoutPreset(ctx context.Context, o Outline, job func() error) error {
	copied, err := e.copyPreset(ctx, o)
	if err != nil {
		return fmt.Errorf("the preset has to be reloaded, and no copy of it could be kept: %w", err)
	}
	edit := Edit{Summary: "empty the preset to reload its code", PresetWas: &o.Name, Unsure: true, Splice: &Splice{Whole: true, Copy: compress(copied.Bytes())}}
	if _, err = e.clear(ctx); err == nil {
		err = job()
	}
	return errors.Join(err, e.rollBack(ctx, edit, err))
}

// rollBack takes back an edit that is not in the history. If it cannot, it leaves it there.
func (e *Editor) rollBack(ctx context.Context, edit Edit, cause error) (err error) {
	if err = cause; !linkFailed(cause) {
		err = e.reverse(context.WithoutCancel(ctx), &edit)
	}
	if err != nil {
		e.record(edit)
		return fmt.Errorf("the old preset is not back yet, and undo_edit restores it: %w", err)
	}
	return nil
}

// findPlugins waits for the scan, which the module does not acknowledge.
func (e *Editor) findPlugins(ctx context.Context, paths []string) (found []sysex.Algorithm, err error) {
	var files []string
	for _, p := range paths {
		if card.Within(p, card.Plugins) && strings.EqualFold(path.Ext(p), ".o") {
			if _, exists, err := e.card.Find(ctx, p); err != nil {
				return nil, err
			} else if exists {
				files = append(files, strings.ToLower(path.Base(p)))
			}
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	var missing []string
	_, err = e.poll(ctx, slotPatience, func(ctx context.Context) (bool, error) {
		_, err := e.loadLibrary(ctx)
		found, missing = nil, slices.Clone(files)
		for _, a := range e.library {
			if name := strings.ToLower(path.Base(a.File)); slices.Contains(files, name) {
				found, missing = append(found, a), slices.DeleteFunc(missing, func(file string) bool { return file == name })
			}
		}
		return err == nil && len(missing) == 0, err
	})
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("the module lists no algorithm from %s, which may be built for other firmware", List(missing))
	}
	return found, err
}
