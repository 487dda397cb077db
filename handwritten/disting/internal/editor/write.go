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
	// Pressed is a write to what may be a button: sent once, and read back as it was.
	Pressed
	// RolledBack is a write that was taken back because a later one failed.
	RolledBack
)

// Write is the outcome of an [Assignment].
type Write struct {
	Status Status
	Err    error
	// Reading is the value read back. Its Parameter is nil if none was found.
	Reading
	Before Setting
	wanted Setting
	// sought is the text to search for, in place of wanted.
	sought string
	// insistent is a value that the parameter has held, so it is no button.
	insistent bool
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

// Set checks what it can of every assignment, then writes them in order. If one fails, the earlier ones are
// put back. It always returns a [Write] for each. If the error is theirs, it is the first of theirs.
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
		w := &writes[i]
		if i > 0 {
			err = e.recheck(ctx, s, assignments[i], w)
		}
		if err == nil {
			err = e.write(ctx, s, w)
		}
		if w.Err = err; errors.As(err, new(refusal)) {
			w.Status = Invalid
		} else if w.Status == Applied && w.Disabled {
			e.Warn("%s is greyed out on the module, so it has no effect until another setting enables it.", w.Name)
		}
		if w.Parameter != nil && w.leads() {
			edit.ValuesWere = edit.Duplicates[index]
		}
	}
	if edit.Values = valueChanges(writes); len(edit.Values) > 0 {
		e.settleWrites(context.WithoutCancel(ctx), s, edit, writes, err)
	}
	if err == nil {
		e.reviewBuses(ctx, e.busesMoved(writes)...)
	}
	return writes, err
}

// settleWrites takes back the writes of a call that failed, and records those that stand.
func (e *Editor) settleWrites(ctx context.Context, s *slot, edit Edit, writes []Write, failure error) {
	if failure != nil && !linkFailed(failure) && !errors.Is(failure, errChanged) {
		if e.revertValues(ctx, s, &edit) == nil {
			edit.Values = nil
		}
		for i, w := range writes {
			if w.Status == Applied && !slices.ContainsFunc(edit.Values, func(c ValueChange) bool { return c.Number == w.Number }) {
				writes[i].Status = RolledBack
			}
		}
	}
	if edit.ValuesWere != nil && !linkFailed(failure) {
		e.noteFollowers(ctx, s, edit.Values)
	}
	var names []string
	for _, change := range edit.Values {
		names = append(names, change.Name)
	}
	if len(names) > 0 {
		edit.Summary = fmt.Sprintf("set %s in slot %d (%s)", List(names), s.index, s)
		edit.Duplicates[s.index] = slices.Clone(s.values)
		e.record(edit)
	}
}

// noteFollowers reads what a chooser has dragged along, so that it is not taken for a change on the panel.
func (e *Editor) noteFollowers(ctx context.Context, s *slot, changes []ValueChange) {
	values, err := ask[sysex.Values](ctx, e, sysex.AskValues, s.index, 0)
	if err != nil {
		return // The edit stands without them.
	}
	s.values = rawValues(values)
	for i, change := range changes {
		if change.Number < len(values) && change.Before.Text == "" && change.After.Text == "" {
			changes[i].After.Raw = s.values[change.Number]
		}
	}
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

// plan leaves an assignment unchecked, with no parameter, if an earlier one may change what it can be.
func (e *Editor) plan(ctx context.Context, s, seen *slot, assignments []Assignment, writes []Write) error {
	var first error
	led := false
	for i, a := range assignments {
		w := &writes[i]
		if w.Parameter, w.Err = e.chooseToWrite(ctx, s, seen, a.Selector); w.Err == nil {
			w.Err = e.parseInto(w, a.Value)
		}
		if w.Err == nil {
			led = led || w.leads()
			continue
		}
		if !errors.As(w.Err, new(refusal)) {
			return w.Err
		}
		if led && (w.Parameter != nil && w.follows(s) || s.scripted() && a.Number == nil && a.Check() == nil) {
			*w = Write{}
		} else if w.Status = Invalid; first == nil {
			first = w.Err
		}
	}
	return first
}

// recheck looks at a parameter again, since an earlier write may have changed its range or, in a script, its number.
func (e *Editor) recheck(ctx context.Context, s *slot, a Assignment, w *Write) error {
	if w.Parameter != nil && !s.scripted() {
		now, _, err := e.describe(ctx, s, w.Number)
		if err != nil || now.Parameter == w.Parameter.Parameter || now.Name != w.Name {
			return err // The write refuses a parameter that has become another.
		}
	} else if err := e.recount(ctx, s, s.Identity); err != nil {
		return err
	} else if s.scripted() {
		s.emptied = 0 // A name that is not found is looked for afresh.
	}
	p, err := e.choose(ctx, s, a.Selector)
	if err != nil {
		return err
	}
	w.Parameter = p
	return e.parseInto(w, a.Value)
}

// parseInto sets what a write is to write, or to search for.
func (e *Editor) parseInto(w *Write, in Input) (err error) {
	switch text := strings.TrimSpace(in.Text); {
	case w.needsSearch(in):
		w.sought = text
	case w.kind != freeText:
		w.wanted.Raw, err = e.parse(w.Parameter, in)
	default:
		if !in.IsText {
			text = formatNumber(in.Number)
		}
		w.wanted.Text, err = text, asRefusal(checkText("The text", text, e.limits.Text))
	}
	return err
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

// write carries out a [Write], and reads it back with the module's text for it.
func (e *Editor) write(ctx context.Context, s *slot, w *Write) (err error) {
	if w.sought != "" {
		err = e.seek(ctx, s, w)
	} else if err = e.send(ctx, s, w); err == nil && w.kind != freeText {
		// The write stands without its wording. A dead link fails whatever is tried next.
		_ = e.word(context.WithoutCancel(ctx), s, &w.Reading)
	}
	if w.Status == Applied && w.Number < len(s.values) {
		s.values[w.Number] = w.Raw
	}
	return err
}

// put is send for a raw value that is only a step on the way.
func (e *Editor) put(ctx context.Context, s *slot, p *Parameter, raw int) error {
	if now, err := e.value(ctx, s, p); err != nil || now.Raw == raw {
		return err
	}
	return e.send(ctx, s, &Write{Reading: Reading{Parameter: p}, wanted: Setting{Raw: raw}, insistent: true})
}

// send writes a setting, and again while the module still has the old one, unless that could press a button twice.
func (e *Editor) send(ctx context.Context, s *slot, w *Write) (err error) {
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
	var moved bool
	button := !w.insistent && p.mayBeButton(s) && w.Raw == p.Min
	if !button {
		moved, err = e.insist(ctx, command, safe, readBack)
	} else if err = safe(ctx); err == nil {
		moved, err = e.command(ctx, command, valuePatience, readBack)
	}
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
	case !moved && button:
		w.Status = Pressed
		e.Warn("%s was sent %s once, and read back as %s. A button does that; if it is a switch, the write was lost, so repeat it.", p.Name, p.holding(w.wanted), w.Reading)
		return nil
	case !moved:
		w.Status = Refused
		return fmt.Errorf("the module kept %s at %s when it was set to %s", p.Name, w.Reading, p.holding(w.wanted))
	}
	w.Status = Applied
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

func valueChanges(writes []Write) (changes []ValueChange) {
	at := map[int]int{}
	for _, w := range writes {
		if w.Status != Applied && w.Status != Unconfirmed {
			continue
		}
		if _, repeated := at[w.Number]; !repeated {
			at[w.Number] = len(changes)
			changes = append(changes, ValueChange{Number: w.Number, Name: w.Name, Before: w.Before})
		}
		change := &changes[at[w.Number]]
		if change.After, change.Unsure = w.setting(), w.Status == Unconfirmed; change.Unsure {
			change.After = w.wanted
		}
	}
	return changes
}
