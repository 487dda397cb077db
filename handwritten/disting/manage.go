package disting

import (
	"context"
	"errors"
	"fmt"
	"strings"

	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h handler) ManagePreset(ctx context.Context, in api.ManagePresetInput) (api.PresetResult, error) {
	if err := checkAction(in); err != nil {
		return api.PresetResult{}, err
	}
	return runOnce(ctx, h, in.RequestID, in, func(c session.Call) (result api.PresetResult, err error) {
		var o editor.Outline
		switch name := text(in.Name); {
		case in.Action == api.PresetActionNew:
			o, err = c.Clear(ctx, name, in.ConfirmOrDefault())
			result.Message = fmt.Sprintf("Started the empty preset %q.", o.Name)
		case in.Action == api.PresetActionLoad:
			o, err = c.Load(ctx, strings.TrimSpace(text(in.Path)+name), in.AppendOrDefault(), in.ConfirmOrDefault())
			result.Message = fmt.Sprintf("Loaded %s. %q has %s.", o.Path, o.Name, words.Count(len(o.Slots), "slot"))
		case in.Action == api.PresetActionSave:
			var confirmed bool
			o, confirmed, err = c.Save(ctx, name, in.OverwriteOrDefault())
			result.Message, result.Data.Confirmed = saveMessage(o, confirmed), &confirmed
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

func saveMessage(o editor.Outline, confirmed bool) string {
	if confirmed {
		return "Saved as " + o.Path + "."
	}
	return fmt.Sprintf("Told the module to save %q. Its firmware cannot list the SD card, so nothing shows whether it did.", o.Name)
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
		data := api.Undone{Remaining: wide(remaining), Next: ifAny(next.Summary), NextAuthor: ifAny(next.Author)}
		data.Edits = each(edits, func(e editor.Edit) string { return e.Summary })
		if authors := each(edits, func(e editor.Edit) string { return e.Author }); strings.Join(authors, "") != "" {
			data.Authors = authors
		}
		return api.UndoResult{
			Message:   fmt.Sprintf("%s: %s.", verb, strings.Join(data.Edits, "; ")),
			Data:      data,
			Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}
