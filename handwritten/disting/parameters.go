package disting

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h handler) GetParameterValue(ctx context.Context, in api.GetParameterValueInput) (api.ReadingResult, error) {
	return run(ctx, h, func(c session.Call) (api.ReadingResult, error) {
		r, mapped, err := c.Get(ctx, int(in.SlotIndex), selector(in.ParameterNumber, in.ParameterName))
		if err != nil {
			return api.ReadingResult{}, err
		}
		data := reading(in.SlotIndex, r)
		data.CV, data.MIDI = cvMapping(mapped), midiMapping(mapped)
		return api.ReadingResult{
			Message: fmt.Sprintf("%s is %s.", r.Name, r),
			Data:    data, Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}

func (h handler) GetParameterEnumValues(ctx context.Context, in api.GetParameterEnumValuesInput) (api.LabelsResult, error) {
	return run(ctx, h, func(c session.Call) (api.LabelsResult, error) {
		r, err := c.GetEnum(ctx, int(in.SlotIndex), selector(in.ParameterNumber, in.ParameterName))
		if err != nil {
			return api.LabelsResult{}, err
		}
		return api.LabelsResult{
			Message: fmt.Sprintf("%s is %s. It can be set to indexes %d to %d.", r.Name, r, r.Min, r.Max),
			Data: api.Labels{
				SlotIndex: in.SlotIndex, ParameterNumber: wide(r.Number), ParameterName: r.Name,
				EnumValues: r.Labels, EnumValue: r.Shown(), CurrentValueIndex: wide(r.Raw),
				MinValue: wide(r.Min), MaxValue: wide(r.Max),
			},
			Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}

func (h handler) SetParameterValue(ctx context.Context, in api.SetParameterValueInput) (api.ReadingResult, error) {
	assignment := editor.Assignment{Selector: selector(in.ParameterNumber, in.ParameterName), Value: input(in.Value)}
	if err := assignment.Check(); err != nil {
		return api.ReadingResult{}, err
	}
	return run(ctx, h, func(c session.Call) (api.ReadingResult, error) {
		writes, err := c.Set(ctx, int(in.SlotIndex), []editor.Assignment{assignment})
		if err != nil {
			return api.ReadingResult{}, err
		}
		w := writes[0]
		data := reading(in.SlotIndex, w.Reading)
		data.PreviousValue = new(w.Display(w.Before.Raw))
		message := fmt.Sprintf("%s is now %s.", w.Name, w.Reading)
		if w.Status == editor.Pressed {
			message = fmt.Sprintf("The value was sent once, and %s was read back as %s.", w.Name, w.Reading)
		}
		return api.ReadingResult{
			Message: message,
			Data:    data, Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}

func reading(slot int64, r editor.Reading) api.Reading {
	w := wordingOf(r)
	return api.Reading{
		SlotIndex: slot, ParameterNumber: wide(r.Number), ParameterName: r.Name,
		Value: r.Display(r.Raw), MinValue: new(r.Display(r.Min)), MaxValue: new(r.Display(r.Max)),
		Suffix: w.suffix, Text: w.text, IsEnum: w.isEnum, EnumValues: w.labels, EnumValue: w.label,
		IsDisabled: ifTrue(r.Disabled),
	}
}

// batchError is a failure that says what became of each entry.
type batchError struct {
	error
	cause error
	data  api.Batch
}

func (b *batchError) Unwrap() error { return b.cause }

func (h handler) SetMultipleParameters(ctx context.Context, in api.SetMultipleParametersInput) (api.BatchResult, error) {
	assignments := each(in.Parameters, func(a api.Assignment) editor.Assignment {
		return editor.Assignment{Selector: selector(a.ParameterNumber, a.ParameterName), Value: input(a.Value)}
	})
	writes := make([]editor.Write, len(assignments))
	result, err := run(ctx, h, func(c session.Call) (result api.BatchResult, err error) {
		writes, err = c.Set(ctx, int(in.SlotIndex), assignments)
		return api.BatchResult{Simulated: ifTrue(c.Simulated), Warnings: c.Warnings()}, err
	})
	if errors.Is(err, session.ErrNotStored) {
		return result, err
	}
	result.Data = batch(in, writes)
	if err != nil {
		return result, &batchError{error: errors.New(batchFailure(writes, err)), cause: err, data: result.Data}
	}
	result.Message = fmt.Sprintf("Set %s.", words.Count(len(writes), "parameter"))
	return result, nil
}

func batch(in api.SetMultipleParametersInput, writes []editor.Write) api.Batch {
	// Bus lists are long and all alike. Those that would make the result too big are left out.
	const entryBytes = 200
	labelBudget := runtime.ResultBudget - entryBytes*(len(writes)+10)
	statuses := [...]api.WriteStatus{
		editor.NotSent: api.WriteStatusNotSent, editor.Invalid: api.WriteStatusInvalid, editor.Applied: api.WriteStatusApplied,
		editor.Refused: api.WriteStatusRefused, editor.Unconfirmed: api.WriteStatusUnconfirmed,
		editor.Pressed: api.WriteStatusSent, editor.RolledBack: api.WriteStatusRolledBack,
	}
	data, spent := api.Batch{SlotIndex: in.SlotIndex}, 0
	for i, w := range writes {
		asked := in.Parameters[i]
		entry := api.BatchEntry{Status: statuses[w.Status], ParameterNumber: asked.ParameterNumber, ParameterName: asked.ParameterName}
		if w.Parameter != nil {
			entry.ParameterNumber, entry.ParameterName = new(wide(w.Number)), &w.Name
		}
		if w.Err != nil {
			if entry.Error = new(w.Err.Error()); spent > labelBudget {
				entry.Error = new(firstSentence(*entry.Error))
			}
			spent += len(*entry.Error)
		}
		if w.Status == editor.Applied {
			data.AppliedCount++
			entry.PreviousValue = new(w.Display(w.Before.Raw))
		}
		if w.Status == editor.Applied || w.Status == editor.Refused || w.Status == editor.Pressed {
			words := wordingOf(w.Reading)
			entry.Value, entry.Suffix, entry.Text = new(w.Display(w.Raw)), words.suffix, words.text
			entry.IsEnum, entry.EnumValue = words.isEnum, words.label
			if spent += len(strings.Join(words.labels, `","`)); spent <= labelBudget {
				entry.EnumValues = words.labels
			}
		}
		data.Results = append(data.Results, entry)
	}
	return data
}

func firstSentence(s string) string {
	first, _, _ := strings.Cut(s, ". ")
	return first
}

// batchFailure says in words what the entries say one by one.
func batchFailure(writes []editor.Write, err error) string {
	const spelt = 5
	var faults []string
	names := map[editor.Status][]string{}
	for i, w := range writes {
		if w.Status == editor.Invalid {
			faults = append(faults, fmt.Sprintf("/parameters/%d: %v", i, w.Err))
		} else if w.Parameter != nil {
			names[w.Status] = append(names[w.Status], w.Name)
		}
	}
	if len(names[editor.RolledBack])+len(names[editor.Pressed]) > 0 && len(names[editor.Applied]) == 0 {
		report := "Stopped"
		if len(faults) > 0 {
			err = errors.New(faults[0])
		}
		if back := names[editor.RolledBack]; len(back) > 0 {
			report += ", and put back " + editor.List(back)
		}
		if pressed := names[editor.Pressed]; len(pressed) > 0 {
			report += ", with " + editor.List(pressed) + " already sent"
		}
		return fmt.Sprintf("%s: %v", report, err)
	}
	switch applied := names[editor.Applied]; {
	case len(applied) > 0 && len(faults) > 0:
		return fmt.Sprintf("Applied %d of %d (%s), which could not be put back.\n%s", len(applied), len(writes), editor.List(applied), faults[0])
	case len(faults) > spelt:
		return fmt.Sprintf("Nothing was written.\n%s\nand %d more in data.results", strings.Join(faults[:spelt], "\n"), len(faults)-spelt)
	case len(faults) > 0:
		return "Nothing was written.\n" + strings.Join(faults, "\n")
	case len(applied) == 0 && len(names[editor.Unconfirmed]) == 0:
		return fmt.Sprintf("Nothing was written: %v", err)
	default:
		report := fmt.Sprintf("Applied %d of %d", len(applied), len(writes))
		if len(applied) > 0 {
			report += " (" + strings.Join(applied, ", ") + ")"
		}
		if unsent := names[editor.NotSent]; len(unsent) > 0 {
			report += ". Not sent: " + strings.Join(unsent, ", ")
		}
		return fmt.Sprintf("%s. Stopped because %v", report, err)
	}
}
