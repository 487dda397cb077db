package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Assignment asks for a parameter to have a value.
type Assignment struct {
	Selector
	Value Input
}

// Status is what became of an [Assignment].
type Status int

// The statuses.
const (
	NotSent Status = iota
	Invalid
	Applied
	// Refused is a write after which the module still had the old value.
	Refused
	// Unconfirmed is a write that was sent and not read back.
	Unconfirmed
)

// Write is the outcome of an [Assignment].
type Write struct {
	Status Status
	Err    error
	// Reading is the value read back. Its Parameter is nil if none was found.
	Reading
	Before Setting
	wanted Setting
}

// Setting is a raw value, or the text of a text parameter. Its JSON form is stored.
type Setting struct {
	Raw  int    `json:"raw,omitzero"`
	Text string `json:"text,omitzero"`
}

func (r Reading) setting() Setting {
	if r.kind == freeText {
		return Setting{Text: r.Text}
	}
	return Setting{Raw: r.Raw}
}

func (p *Parameter) holding(setting Setting) Reading {
	return Reading{Parameter: p, Value: sysex.Value{Raw: setting.Raw}, Text: setting.Text}
}

// Set checks every assignment, then writes them in order until one fails. It
// always returns a [Write] for each. If the error is theirs, it is the first of theirs.
func (e *Editor) Set(ctx context.Context, index int, assignments []Assignment) ([]Write, error) {
	writes := make([]Write, len(assignments))
	selectors := make([]Selector, len(assignments))
	for i, a := range assignments {
		selectors[i] = a.Selector
	}
	s, seen, edit, err := e.openToWrite(ctx, index, selectors...)
	if err != nil {
		return writes, err
	}
	if err := e.plan(ctx, s, seen, assignments, writes); err != nil {
		return writes, err
	}
	for i := 0; i < len(writes) && err == nil; i++ {
		err = e.write(ctx, s, &writes[i])
		if w := writes[i]; w.Status == Applied && w.Disabled {
			e.Warn("%s is greyed out on the module, so it has no effect until another setting enables it.", w.Name)
		}
	}
	e.recordWrites(edit, s, writes)
	if err == nil {
		e.reviewBuses(ctx, e.busesMoved(writes)...)
	}
	return writes, err
}

// busesMoved returns the buses that writes to bus parameters left or joined.
func (e *Editor) busesMoved(writes []Write) []int {
	var buses []int
	for _, w := range writes {
		// Older firmware does not flag inputs and outputs.
		if w.IsEnum() && w.Label(1) == e.buses.Label(1) && w.Max >= e.buses.Count() && w.Raw != w.Before.Raw {
			buses = append(buses, w.Before.Raw, w.Raw)
		}
	}
	return buses
}

func (e *Editor) plan(ctx context.Context, s, seen *slot, assignments []Assignment, writes []Write) error {
	var first error
	for i, a := range assignments {
		w := &writes[i]
		if w.Parameter, w.Err = e.chooseToWrite(ctx, s, seen, a.Selector); w.Err == nil {
			w.wanted, w.Err = e.parseSetting(w.Parameter, a.Value)
		}
		if w.Err == nil {
			continue
		}
		if !errors.As(w.Err, new(refusal)) {
			return w.Err
		}
		if w.Status = Invalid; first == nil {
			first = w.Err
		}
	}
	return first
}

func (e *Editor) parseSetting(p *Parameter, in Input) (Setting, error) {
	if p.kind != freeText {
		raw, err := e.parse(p, in)
		return Setting{Raw: raw}, err
	}
	text := strings.TrimSpace(in.Text)
	if !in.IsText {
		text = formatNumber(in.Number)
	}
	if err := checkText("The text", text, e.limits.Text); err != nil {
		return Setting{}, refusal(err.Error())
	}
	return Setting{Text: text}, nil
}

func (e *Editor) parse(p *Parameter, in Input) (int, error) {
	raw, warning, err := p.parse(in)
	if warning != "" {
		e.Warn("%s", warning)
	}
	return raw, err
}

// current reads the value that a write would replace.
func (e *Editor) current(ctx context.Context, s *slot, p *Parameter) (Reading, error) {
	if p.kind != freeText {
		return e.value(ctx, s, p)
	}
	text, err := ask[sysex.Text](ctx, e, sysex.AskText, s.index, p.Number)
	return Reading{Parameter: p, Text: string(text)}, e.explain(ctx, s.index, err)
}

// write makes one write and reads it back. It sends it again only while the module still has the old value.
func (e *Editor) write(ctx context.Context, s *slot, w *Write) (err error) {
	defer func() { w.Err = err }()
	p := w.Parameter
	if w.Reading, err = e.current(ctx, s, p); err != nil {
		return err
	}
	w.Before = w.setting()
	var command sysex.Command = &sysex.SetValue{Slot: s.index, Number: p.Number, Value: w.wanted.Raw}
	if p.kind == freeText {
		command = &sysex.SetText{Slot: s.index, Number: p.Number, Text: w.wanted.Text}
	}
	safe := func(ctx context.Context) error { return e.expectParameter(ctx, s, p) }
	readBack := func(ctx context.Context) (bool, error) {
		r, err := e.current(ctx, s, p)
		if err != nil {
			return false, err
		}
		w.Reading = r
		return r.setting() == w.wanted || r.setting() != w.Before, nil
	}
	moved, err := e.insist(ctx, command, safe, readBack)
	ctx = context.WithoutCancel(ctx)
	if moved && w.setting() != w.wanted {
		err = e.acceptOther(ctx, s, w, readBack)
	}
	switch {
	case errors.Is(err, errUnconfirmed):
		w.Status = Unconfirmed
		return fmt.Errorf("%s may or may not have been set: %w", p.Name, err)
	case err != nil:
		return err
	case !moved:
		w.Status = Refused
		return fmt.Errorf("the module kept %s at %s when it was set to %s", p.Name, w.Reading, p.holding(w.wanted))
	}
	w.Status = Applied
	if p.Number < len(s.values) {
		s.values[p.Number] = w.Raw
	}
	if p.kind != freeText {
		// The write stands without its wording. A dead link fails whatever is tried next.
		_ = e.word(ctx, s, &w.Reading)
	}
	return nil
}

// acceptOther deals with a value that moved, but not to what was written:
// it may be on its way there, the module may have adjusted it, or it may be another parameter's.
func (e *Editor) acceptOther(ctx context.Context, s *slot, w *Write, readBack check) error {
	arrived, err := e.poll(ctx, valuePatience, func(ctx context.Context) (bool, error) {
		_, err := readBack(ctx)
		return w.setting() == w.wanted, err
	})
	if err == nil && !arrived {
		if err = e.expectParameter(ctx, s, w.Parameter); err == nil {
			e.Warn("%s was set to %s, but the module made it %s.", w.Name, w.holding(w.wanted), w.Reading)
		}
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errUnconfirmed, err)
	}
	return nil
}

func (e *Editor) recordWrites(edit Edit, s *slot, writes []Write) {
	var changes []ValueChange
	var names []string
	at := map[int]int{}
	for _, w := range writes {
		if w.Status != Applied && w.Status != Unconfirmed {
			continue
		}
		if _, repeated := at[w.Number]; !repeated {
			at[w.Number] = len(changes)
			changes = append(changes, ValueChange{Number: w.Number, Name: w.Name, Before: w.Before})
			names = append(names, w.Name)
		}
		change := &changes[at[w.Number]]
		if change.After, change.Unsure = w.setting(), w.Status == Unconfirmed; change.Unsure {
			change.After = w.wanted
		}
	}
	if len(changes) > 0 {
		edit.Summary, edit.Values = fmt.Sprintf("set %s in slot %d (%s)", list(names), s.index, s), changes
		edit.Twins[s.index] = slices.Clone(s.values)
		e.record(edit)
	}
}
