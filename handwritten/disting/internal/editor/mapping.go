package editor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Mapped is a parameter and what controls it. Whatever the firmware, channel pressure is a MIDI type.
type Mapped struct {
	Slot      int
	Parameter *Parameter
	sysex.Mapping
	// Bus is the label of the CV's bus.
	Bus string
}

func (e *Editor) mapped(s *slot, p *Parameter, mapping sysex.Mapping) Mapped {
	if mapping.MIDI.Aftertouch && mapping.Version < sysex.MappingWithPitchBend {
		mapping.MIDI.Type = sysex.ChannelPressure
	}
	return Mapped{Slot: s.index, Parameter: p, Mapping: mapping, Bus: e.buses.Label(mapping.CV.Bus)}
}

// CVChange is the fields of a CV mapping to change. Delta is in display units.
type CVChange struct {
	Bus            *string
	Delta          *float64
	Volts, Source  *int
	Unipolar, Gate *bool
}

// MIDIChange is the fields of a MIDI mapping to change. Channel counts from 0.
type MIDIChange struct {
	Enabled             bool
	Type, Channel, CC   *int
	Min, Max            *Input
	Symmetric, Relative *bool
}

func update[T any](field, change *T) {
	if change != nil {
		*field = *change
	}
}

// Map changes a parameter's CV mapping, its MIDI mapping or both.
func (e *Editor) Map(ctx context.Context, index int, sel Selector, controls Controls) (Mapped, error) {
	s, seen, edit, err := e.openToWrite(ctx, index, sel)
	if err != nil {
		return Mapped{}, err
	}
	p, err := e.chooseToWrite(ctx, s, seen, sel)
	if err != nil {
		return Mapped{}, err
	}
	before, wanted, err := e.planMapping(ctx, s, p, controls)
	if err != nil {
		return Mapped{}, err
	}
	after, err := e.writeMapping(ctx, s, p, before, wanted)
	if unsure := errors.Is(err, errUnconfirmed); err == nil || unsure || after != before {
		change := &MappingChange{Number: p.Number, Name: p.Name, Before: before, After: after, Unsure: unsure}
		if unsure {
			change.After = wanted
		}
		edit.Summary, edit.Mapping = fmt.Sprintf("map %s in slot %d (%s)", p.Name, index, s), change
		e.record(edit)
	}
	if err == nil && controls.CV != nil {
		e.reviewBuses(ctx, before.CV.Bus, after.CV.Bus)
	}
	return e.mapped(s, p, after), err
}

// planMapping returns a parameter's mappings as they are, and as controls would have them.
func (e *Editor) planMapping(ctx context.Context, s *slot, p *Parameter, controls Controls) (now, wanted sysex.Mapping, err error) {
	now, err = e.writableMapping(ctx, s, p)
	if wanted = now; err == nil && controls.CV != nil {
		err = e.changeCV(ctx, p, &wanted, controls.CV)
	}
	if err == nil && controls.MIDI != nil {
		err = e.changeMIDI(p, &wanted, controls.MIDI)
	}
	return now, wanted, err
}

func (e *Editor) writableMapping(ctx context.Context, s *slot, p *Parameter) (sysex.Mapping, error) {
	mapping, err := ask[sysex.Mapping](ctx, e, sysex.AskMapping, s.index, p.Number)
	if err == nil && (mapping.Version < 1 || mapping.Version > sysex.NewestMapping) {
		return mapping, fmt.Errorf("firmware %s has version %d of mappings, and only 1 to %d can be written safely; set it on the module",
			e.Firmware(), mapping.Version, sysex.NewestMapping)
	}
	return mapping, e.explain(ctx, s.index, err)
}

func (e *Editor) changeCV(ctx context.Context, p *Parameter, mapping *sysex.Mapping, change *CVChange) (err error) {
	cv := &mapping.CV
	if change.Bus != nil {
		if cv.Bus, err = parseBus(e.buses, *change.Bus); err != nil {
			return err
		}
	} else if cv.Bus == 0 {
		return fmt.Errorf(`/cv/bus: %s has no CV mapping yet, so give a bus, such as "Input 1"`, p.Name)
	}
	update(&cv.Volts, change.Volts)
	update(&cv.Unipolar, change.Unipolar)
	update(&cv.Gate, change.Gate)
	if err := e.changeSource(ctx, mapping, change.Source); err != nil {
		return err
	}
	if change.Delta != nil {
		raw := math.Round(*change.Delta * p.scale())
		if raw < math.MinInt16 || raw > math.MaxInt16 {
			return fmt.Errorf("/cv/delta: %s is out of range for %s: %s to %s", formatNumber(*change.Delta), p.Name,
				formatNumber(p.Display(math.MinInt16)), p.withSuffix(formatNumber(p.Display(math.MaxInt16))))
		}
		cv.Delta = int(raw)
	}
	if cv.Bus == 0 {
		return nil
	}
	if cv.Volts == 0 {
		const usualVolts = 5
		cv.Volts = usualVolts
	}
	if cv.Delta == 0 && change.Delta == nil {
		cv.Delta = min(p.Max-p.Min, math.MaxInt16)
		e.Warn("No delta was given, so %d V moves %s by its whole range, %s.", cv.Volts, p.Name, p.withSuffix(formatNumber(p.Display(cv.Delta))))
	}
	return nil
}

func (e *Editor) changeSource(ctx context.Context, mapping *sysex.Mapping, source *int) error {
	if source == nil {
		return nil
	}
	if *source != sysex.OwnInputs && mapping.Version < sysex.MappingWithSource {
		return fmt.Errorf("/cv/source: firmware %s has no choice of source; leave it out", e.Firmware())
	}
	mapping.CV.Source = *source
	count, err := e.slotCount(ctx)
	if slot := *source - sysex.FirstSlotSource; err == nil && slot >= count {
		return fmt.Errorf("/cv/source_slot_index: there is no slot %d; the preset has 0 to %d", slot, count-1)
	}
	return err
}

// parseBus takes a label in any case and spacing, or a bus's number.
func parseBus(buses sysex.Buses, text string) (int, error) {
	if bus := slices.IndexFunc(buses.Labels(), func(label string) bool { return squash(label) == squash(text) }); bus >= 0 {
		return bus, nil
	}
	if bus, err := strconv.Atoi(squash(text)); err == nil && bus >= 0 && bus <= buses.Count() {
		return bus, nil
	}
	return 0, fmt.Errorf("/cv/bus: there is no bus %q; give None, Input 1 to Input %d, Output 1 to Output %d, or Aux 1 to Aux %d",
		text, buses.Inputs, buses.Outputs, buses.Aux)
}

func (e *Editor) changeMIDI(p *Parameter, mapping *sysex.Mapping, change *MIDIChange) (err error) {
	midi := &mapping.MIDI
	wasEnabled := midi.Enabled
	midi.Enabled = change.Enabled
	update(&midi.Channel, change.Channel)
	update(&midi.CC, change.CC)
	update(&midi.Symmetric, change.Symmetric)
	update(&midi.Relative, change.Relative)
	if midi.Enabled && !wasEnabled && midi.Min == midi.Max {
		midi.Min, midi.Max = p.Min, p.Max
	}
	if change.Min != nil {
		if midi.Min, err = e.parse(p, *change.Min); err != nil {
			return fmt.Errorf("/midi/min: %w", err)
		}
	}
	if change.Max != nil {
		if midi.Max, err = e.parse(p, *change.Max); err != nil {
			return fmt.Errorf("/midi/max: %w", err)
		}
	}
	if err := e.changeMIDIType(mapping, change); err != nil {
		return err
	}
	const lastPair = 31
	if wide := midi.Type == sysex.WideLowFirst || midi.Type == sysex.WideHighFirst; wide && midi.Enabled && midi.CC > lastPair {
		return fmt.Errorf("/midi/cc: a 14-bit pair is given by its lower controller, 0 to %d, and %d is not one", lastPair, midi.CC)
	}
	if numbered := !midi.Aftertouch && midi.Type < sysex.PitchBend; numbered && midi.Enabled && !wasEnabled && change.CC == nil && midi.CC == 0 {
		return fmt.Errorf("/midi/cc: %s has no MIDI mapping yet, so give a controller or note number", p.Name)
	}
	return nil
}

func (e *Editor) changeMIDIType(mapping *sysex.Mapping, change *MIDIChange) error {
	midi, old := &mapping.MIDI, mapping.Version < sysex.MappingWithPitchBend
	if change.Type != nil {
		midi.Type, midi.Aftertouch = *change.Type, false
	}
	if midi.Type == sysex.PitchBend || midi.Type == sysex.ChannelPressure || midi.Aftertouch {
		if change.CC != nil && *change.CC != 0 || change.Relative != nil && *change.Relative {
			return errors.New("/midi: pitch_bend and channel_pressure have no cc and cannot be relative; leave those out, or give another type")
		}
		midi.CC, midi.Relative = 0, false
	}
	switch {
	case old && midi.Type == sysex.ChannelPressure:
		midi.Type, midi.Aftertouch = sysex.ControlChange, true
	case old && midi.Type == sysex.PitchBend:
		return fmt.Errorf("/midi/type: pitch_bend needs firmware 1.17, and the module has %s", e.Firmware())
	}
	if mapping.Version < sysex.MappingWithTypes && (midi.Type != sysex.ControlChange || midi.Relative) {
		return fmt.Errorf("/midi: firmware %s maps only plain controllers and channel pressure", e.Firmware())
	}
	return nil
}

// writeMapping sends the blocks that differ, and returns the mapping as it was last read.
func (e *Editor) writeMapping(ctx context.Context, s *slot, p *Parameter, now, wanted sysex.Mapping) (sysex.Mapping, error) {
	blocks := []struct {
		name    string
		command sysex.Command
		done    func() bool
	}{
		{"CV", &sysex.MapCV{Slot: s.index, Number: p.Number, Version: now.Version, CV: wanted.CV}, func() bool { return now.CV == wanted.CV }},
		{"MIDI", &sysex.MapMIDI{Slot: s.index, Number: p.Number, Version: now.Version, MIDI: wanted.MIDI}, func() bool { return now.MIDI == wanted.MIDI }},
		{"I2C", &sysex.MapI2C{Slot: s.index, Number: p.Number, Version: now.Version, I2C: wanted.I2C}, func() bool { return now.I2C == wanted.I2C }},
	}
	safe := func(ctx context.Context) error { return e.expectParameter(ctx, s, p) }
	written := ""
	for _, block := range blocks {
		if block.done() {
			continue
		}
		took, err := e.insist(ctx, block.command, safe, func(ctx context.Context) (bool, error) {
			read, err := ask[sysex.Mapping](ctx, e, sysex.AskMapping, s.index, p.Number)
			if err == nil {
				now = read
			}
			return block.done(), err
		})
		if err == nil && !took {
			err = errors.New("the module did not keep it as it was sent")
		}
		if err != nil {
			return now, fmt.Errorf("%ssetting the %s mapping of %s: %w", written, block.name, p.Name, err)
		}
		written += "the " + block.name + " mapping was set; "
	}
	return now, nil
}

// Mappings returns every CV and MIDI mapping of the preset.
func (e *Editor) Mappings(ctx context.Context) ([]Mapped, error) {
	count, err := e.slotCount(ctx)
	if err != nil {
		return nil, err
	}
	var all []Mapped
	for index := range count {
		e.progress(index, count)
		s, _, err := e.open(ctx, index)
		if err != nil {
			return nil, err
		}
		mappings, err := e.activeMappings(ctx, s)
		if err != nil {
			return nil, err
		}
		for number := range s.parameters {
			if mapping := mappings[number]; mapping.CV.Bus != 0 || mapping.MIDI.Enabled {
				p, _, err := e.describe(ctx, s, number)
				if err != nil {
					return nil, err
				}
				all = append(all, e.mapped(s, p, mapping))
			}
		}
	}
	return all, nil
}

// activeMappings asks about each parameter, since no message lists a slot's mappings.
func (e *Editor) activeMappings(ctx context.Context, s *slot) (map[int]sysex.Mapping, error) {
	active, silent := map[int]sysex.Mapping{}, 0
	for number := range s.parameters {
		mapping, ok, err := askOptional[sysex.Mapping](ctx, e, sysex.AskMapping, s.index, number)
		if err != nil {
			return nil, err
		}
		if mapping.Active() || mapping.PerformancePage != 0 {
			active[number] = mapping
		}
		if !ok {
			e.Warn("The module did not report all the mappings of slot %d (%s).", s.index, s)
			if silent++; silent > number && silent == sends {
				break
			}
		}
	}
	return active, nil
}
