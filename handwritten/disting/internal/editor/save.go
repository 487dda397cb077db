package editor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

var errNotSaved = errors.New("the module did not save the preset: the SD card's listing does not show it. The card may be full or locked")

// Save writes the preset to the SD card, under a new name if one is given. If it fails, the preset and
// the files are as they were. Only firmware that cannot list the card leaves a save unconfirmed.
func (e *Editor) Save(ctx context.Context, name string, overwrite bool) (o Outline, confirmed bool, err error) {
	before, err := e.outline(ctx)
	if err != nil {
		return o, false, err
	}
	if o = (Outline{Name: before.Name, Slots: before.Slots}); name != "" {
		if o.Name, err = cleanName(name, e.limits.PresetName); err != nil {
			return o, false, err
		}
	}
	if o.Name == "" || strings.ContainsAny(o.Name, card.Reserved) {
		return o, false, fmt.Errorf("%q cannot be a file's name on the SD card; give a name without any of %s", o.Name, card.Reserved)
	}
	if !e.card.Supported() {
		if !overwrite {
			return o, false, fmt.Errorf("firmware %s cannot say whether %q is taken, so nothing was saved; give overwrite: true to replace any such file", e.Firmware(), o.Name)
		}
		err = e.saveAs(ctx, before.Name, o.Name, overwrite, func(context.Context) (bool, error) { return true, nil })
	} else if o.Path, err = e.saveListed(ctx, before.Name, o.Name, overwrite); errors.Is(err, errNotSaved) {
		o.Path, err = e.saveElsewhere(ctx, before, o.Name, overwrite)
	}
	if err != nil {
		return o, false, err
	}
	if o.Name != before.Name {
		e.recordRename(before.Name, o.Name)
	}
	e.shown(o.Slots)
	return o, o.Path != "", nil
}

// saveElsewhere follows a save that did not show. The folder is a setting on the module, and a save under a free name finds it.
func (e *Editor) saveElsewhere(ctx context.Context, before Outline, name string, overwrite bool) (string, error) {
	tried := e.saveFolder
	copied, err := e.copyPreset(ctx, before)
	if linkFailed(err) || errors.Is(err, errMisnamed) {
		return "", errors.Join(errNotSaved, err)
	} else if err != nil || strings.EqualFold(tried, e.saveFolder) {
		return "", errNotSaved
	}
	// The first save may have worked, out of sight.
	target := path.Join(e.saveFolder, name+".json")
	if there, err := e.findPreset(ctx, target); err == nil && there.Name == name && there.SameSlots(copied) {
		return target, e.namePreset(ctx, name)
	}
	return e.saveListed(ctx, before.Name, name, overwrite)
}

// saveListed sets an old file aside, since a new version of it could look the same in a listing.
func (e *Editor) saveListed(ctx context.Context, oldName, name string, overwrite bool) (string, error) {
	target := path.Join(e.saveFolder, name+".json")
	old, taken, err := e.card.Find(ctx, target)
	if err != nil {
		return "", fmt.Errorf("nothing was saved: %w", err)
	} else if taken && !overwrite {
		return "", fmt.Errorf("%s already exists, and nothing was saved; give another name, or overwrite: true to replace it", old.Path)
	}
	was, err := e.presetPath(ctx)
	if err != nil {
		return "", err
	}
	saved := target
	err = e.card.Replace(ctx, target, func() error {
		err := e.saveAs(ctx, oldName, name, overwrite, func(ctx context.Context) (bool, error) {
			if now, err := e.presetPath(ctx); err != nil {
				return false, err
			} else if now != was && strings.EqualFold(path.Base(now), path.Base(target)) {
				saved, e.saveFolder = now, path.Dir(now)
			}
			file, found, err := e.card.Find(ctx, saved)
			return found && file.Size > 0, err
		})
		if err == nil && !strings.EqualFold(saved, target) {
			return errElsewhere
		}
		return err
	})
	if errors.Is(err, errElsewhere) {
		if errors.Unwrap(err) != nil {
			e.Warn("%v.", err)
		}
		err = nil
	}
	return saved, err
}

// errElsewhere has a file that was set aside put back, because the save went to another folder.
var errElsewhere = errors.New("the preset was saved in another folder")

// saveAs gives the preset its old name back unless the save shows.
func (e *Editor) saveAs(ctx context.Context, oldName, name string, overwrite bool, shows check) error {
	if err := e.card.Prepare(true); err != nil {
		return err
	}
	if name != oldName {
		if err := e.namePreset(ctx, name); err != nil {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx)
	command := &sysex.SavePreset{Option: sysex.NeverOverwrite}
	if overwrite {
		command.Option = sysex.AlwaysOverwrite
	}
	saved, err := e.command(ctx, command, slotPatience, shows)
	if err != nil {
		err = fmt.Errorf("the preset may or may not have been saved: %w", err)
	} else if !saved {
		err = errNotSaved
	}
	if err != nil && name != oldName && (linkFailed(err) || e.namePreset(ctx, oldName) != nil) {
		e.recordRename(oldName, name)
		return fmt.Errorf("the preset is now called %q, which undo_edit takes back: %w", name, err)
	}
	return err
}
