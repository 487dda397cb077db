package disting

import (
	"context"
	"errors"
	"fmt"
	"strings"

	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
)

func (h handler) ManagePreset(ctx context.Context, in api.ManagePresetInput) (api.PresetResult, error) {
	if err := checkAction(in); err != nil {
		return api.PresetResult{}, err
	}
	return runOnce(ctx, h, in.RequestID, in, func(c session.Call) (result api.PresetResult, err error) {
		var o editor.Outline
		switch name := text(in.Name); {
		case in.Action == api.PresetActionNew:
			o, err = c.Clear(ctx, name)
			result.Message = fmt.Sprintf("Started the empty preset %q.", o.Name)
		case in.Action == api.PresetActionLoad:
			o, err = c.Load(ctx, presetFile(in), in.AppendOrDefault())
			result.Message = fmt.Sprintf("Loaded %s. %q has %s.", o.Path, o.Name, editor.Plural(len(o.Slots), "slot"))
		case in.Action == api.PresetActionSave:
			var confirmed bool
			o, confirmed, err = c.Save(ctx, name, in.OverwriteOrDefault())
			result.Message, result.Data.Confirmed = saveMessage(o, confirmed, in.OverwriteOrDefault()), &confirmed
		case in.SlotIndex != nil:
			o, err = c.RenameSlot(ctx, int(*in.SlotIndex), name)
			result.Message = fmt.Sprintf("Slot %d is now called %q.", *in.SlotIndex, strings.TrimSpace(name))
		default:
			o, err = c.Rename(ctx, name)
			result.Message = fmt.Sprintf("The preset is now called %q. It has not been saved.", o.Name)
		}
		result.Data.PresetName, result.Data.Algorithms, result.Data.Path = o.Name, each(o.Slots, algorithm), ifAny(o.Path)
		result.Simulated, result.Warnings = ifTrue(c.Simulated), c.Warnings()
		return result, err
	})
}

// checkAction refuses an argument that the action would ignore.
func checkAction(in api.ManagePresetInput) error {
	named := strings.TrimSpace(text(in.Name)) != ""
	for _, argument := range []struct {
		name   string
		given  bool
		action api.PresetAction
	}{
		{"slot_index", in.SlotIndex != nil, api.PresetActionRename},
		{"path", text(in.Path) != "", api.PresetActionLoad},
		{"append", in.AppendOrDefault(), api.PresetActionLoad},
		{"overwrite", in.OverwriteOrDefault(), api.PresetActionSave},
	} {
		if argument.given && in.Action != argument.action {
			return fmt.Errorf("/%s: only the action %q takes it; leave it out", argument.name, argument.action)
		}
	}
	switch {
	case in.Action == api.PresetActionRename && !named:
		return errors.New(`/name: the action "rename" needs a name`)
	case in.Action == api.PresetActionLoad && named == (text(in.Path) != ""):
		return errors.New(`the action "load" needs exactly one of name and path`)
	}
	return nil
}

func presetFile(in api.ManagePresetInput) string {
	file := strings.TrimSpace(text(in.Path) + text(in.Name))
	if !strings.Contains(file, "/") {
		return editor.PathOf(file)
	}
	return "/" + strings.TrimPrefix(file, "/")
}

func saveMessage(o editor.Outline, confirmed, overwrite bool) string {
	switch {
	case confirmed:
		return "Saved as " + o.Path + "."
	case overwrite:
		return fmt.Sprintf("Told the module to save %q, replacing any file of that name. It does not acknowledge a save.", o.Name)
	default:
		return fmt.Sprintf("Told the module to save %q, but nothing shows that it did. "+
			"If the SD card already had a file of that name, the preset is not saved: give another name, or overwrite: true.", o.Name)
	}
}

func (h handler) UndoEdit(ctx context.Context, in api.UndoEditInput) (api.UndoResult, error) {
	return runOnce(ctx, h, in.RequestID, in, func(c session.Call) (api.UndoResult, error) {
		edits, err := c.Undo(ctx, int(in.StepsOrDefault()), in.ForgetOrDefault())
		if err != nil {
			return api.UndoResult{}, err
		}
		verb := "Undid"
		if in.ForgetOrDefault() {
			verb = "Forgot"
		}
		remaining, next := c.Remaining()
		return api.UndoResult{
			Message:   fmt.Sprintf("%s: %s.", verb, strings.Join(edits, "; ")),
			Data:      api.Undone{Edits: edits, Remaining: wide(remaining), Next: ifAny(next)},
			Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}
