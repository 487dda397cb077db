// Package editor edits a module's preset by name, in display units, safely.
//
// Everything is learnt from the module. Descriptions of parameters are cached
// and values never are. The front panel may change anything at any time, so
// each write first checks that its target is what it was, and is then read back.
package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// How long a module is given to show that it has obeyed.
const (
	valuePatience = 400 * time.Millisecond
	cardPatience  = 1500 * time.Millisecond
	slotPatience  = 5 * time.Second
	addPatience   = 10 * time.Second
	loadPatience  = 10 * time.Second
	redrawDelay   = 100 * time.Millisecond

	// sends is how often a command that is safe to repeat is sent before giving up.
	sends = 3
)

// Limits are the toolset's stated limits.
type Limits struct {
	Slots, PresetName, SlotName, Text, Edits int
}

// Call is what one use of an [Editor] works with.
type Call struct {
	Link *client.Client
	// History gains each edit.
	History *History
	// Author is who is calling, where callers sign in.
	Author string
	// Instant is set for the simulator, which obeys at once and so is never waited for.
	Instant bool
	// Unstored is why the history lasts only as long as the process, if it does.
	Unstored error
	// Progress, if set, is told how far a long job has come.
	Progress func(done, total int, what string)
}

// Editor holds what has been learnt about one module, across connections.
// Only one goroutine may use it at a time.
type Editor struct {
	limits   Limits
	call     Call
	warnings []string
	// calls counts calls, to tell what was read during this one.
	calls int

	firmware sysex.Version
	buses    sysex.Buses
	units    sysex.Strings
	library  []sysex.Algorithm
	card     *card.Card
	// saveFolder is where the module was last seen to save.
	saveFolder string
	// slots holds each slot as the caller was last told of it.
	slots map[int]*slot
	// busLabels holds the label lists of bus parameters, by their highest value.
	busLabels map[int][]string
}

// New returns an editor that knows nothing yet.
func New(limits Limits) *Editor {
	return &Editor{limits: limits, saveFolder: card.Presets, slots: map[int]*slot{}, busLabels: map[int][]string{}}
}

// Begin starts a call. On a new connection it greets the module.
func (e *Editor) Begin(ctx context.Context, call Call) error {
	greeted := call.Link == e.call.Link
	e.call, e.warnings = call, nil
	e.calls++
	defer func() { e.card = &card.Card{Link: call.Link, Firmware: e.firmware, Progress: call.Progress} }()
	if greeted {
		return nil
	}
	firmware, err := ask[sysex.Version](ctx, e, sysex.AskVersion, 0, 0)
	if err != nil {
		e.call.Link = nil
		return err
	}
	if firmware != e.firmware {
		e.firmware, e.units, e.library = firmware, nil, nil
		clear(e.busLabels)
		for _, s := range e.slots {
			s.forget(len(s.parameters))
		}
	}
	return nil
}

// Firmware returns the module's version.
func (e *Editor) Firmware() string { return e.firmware.Text }

// Warnings returns what the caller should know about this call, though it did not fail.
func (e *Editor) Warnings() []string { return e.warnings }

// Warn adds to the warnings.
func (e *Editor) Warn(format string, arguments ...any) {
	if warning := fmt.Sprintf(format, arguments...); !slices.Contains(e.warnings, warning) {
		e.warnings = append(e.warnings, warning)
	}
}

// Screen dismisses the screensaver, and returns the display's pixels.
func (e *Editor) Screen(ctx context.Context) (*sysex.Screen, error) {
	if err := e.call.Link.Notify(&sysex.Wake{}); err != nil {
		return nil, err
	}
	if !e.call.Instant {
		if err := client.Pause(ctx, redrawDelay); err != nil {
			return nil, err
		}
	}
	screen, err := ask[sysex.Screen](ctx, e, sysex.AskScreen, 0, 0)
	return &screen, err
}

func (e *Editor) progress(done, total int) {
	if e.call.Progress != nil {
		e.call.Progress(done, total, fmt.Sprintf("slot %d of %d", done+1, total))
	}
}

func ask[R any, P client.Reply[R]](ctx context.Context, e *Editor, op sysex.Op, slot, number int) (R, error) {
	return client.Ask[R, P](ctx, e.call.Link, sysex.Query{Op: op, Slot: slot, Number: number})
}

func askOptional[R any, P client.Reply[R]](ctx context.Context, e *Editor, op sysex.Op, slot, number int) (R, bool, error) {
	return client.AskOptional[R, P](ctx, e.call.Link, sysex.Query{Op: op, Slot: slot, Number: number})
}

// check looks at the module, to see whether a command has acted.
type check func(context.Context) (bool, error)

// errUnconfirmed marks a failure that came after a command had been sent.
var errUnconfirmed = errors.New("the command was sent but not confirmed")

// command sends a command once, and polls until the module shows it or patience
// runs out. Once it is sent, cancelling does not stop the polling: the history has to know.
func (e *Editor) command(ctx context.Context, command sysex.Command, patience time.Duration, obeyed check) (bool, error) {
	if err := errors.Join(ctx.Err(), e.call.Link.Err()); err != nil {
		return false, err
	}
	ok, err := false, e.call.Link.Send(command)
	if err == nil {
		ok, err = e.poll(context.WithoutCancel(ctx), patience, obeyed)
	}
	if err != nil {
		return false, fmt.Errorf("%w: %w", errUnconfirmed, err)
	}
	return ok, nil
}

// poll repeats a check until it holds. A module that is busy may answer nothing for a while.
func (e *Editor) poll(ctx context.Context, patience time.Duration, holds check) (bool, error) {
	const firstPause, longestPause = 5 * time.Millisecond, 250 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		last := e.call.Instant || time.Now().After(deadline)
		ok, err := holds(ctx)
		if err != nil && (!errors.Is(err, client.ErrNoReply) || time.Now().After(deadline)) {
			return false, err
		}
		if ok || last {
			return ok, err
		}
		if err := client.Pause(ctx, pause); err != nil {
			return false, err
		}
	}
}

// insist is command for one that is safe to repeat. Before each sending, safe must pass.
func (e *Editor) insist(ctx context.Context, command sysex.Command, safe func(context.Context) error, obeyed check) (bool, error) {
	for sent := range sends {
		ok, err := false, safe(ctx)
		if err == nil {
			ok, err = e.command(ctx, command, valuePatience, obeyed)
		}
		if err != nil && sent > 0 && !errors.Is(err, errUnconfirmed) {
			err = fmt.Errorf("%w: %w", errUnconfirmed, err)
		}
		if ok || err != nil {
			return ok, err
		}
	}
	return false, nil
}
