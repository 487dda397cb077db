package sim

import (
	"fmt"
	"math"
	"strconv"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// answer returns nil for a query about something that is not there.
func (m *Module) answer(q sysex.Query) sysex.Reply {
	preset, catalogue := &m.state.Preset, m.catalogue
	switch q.Op {
	case sysex.AskVersion:
		return new(catalogue.Firmware)
	case sysex.AskUnits:
		return new(sysex.Strings(catalogue.units))
	case sysex.AskLibrarySize:
		return new(sysex.Count(len(m.library())))
	case sysex.AskAlgorithm:
		if q.Number < 0 || q.Number >= len(m.library()) || m.library()[q.Number].silent {
			return nil
		}
		entry := m.library()[q.Number]
		entry.Unloaded = m.unloaded(&entry)
		return &entry.Algorithm
	case sysex.AskPresetName:
		return new(sysex.Text(fmt.Sprintf("%-20s", preset.Name)))
	case sysex.AskPaths:
		if catalogue.Firmware.Before(1, 13, 0) {
			return nil
		}
		return &sysex.Paths{m.state.Path}
	case sysex.AskSlotCount:
		count := sysex.SlotCount{Slots: len(preset.Slots)}
		if m.hasTails() {
			count.Buses = sysex.BusesOf(catalogue.Firmware)
		}
		return &count
	case sysex.AskLoad:
		return m.load()
	case sysex.AskScreen:
		return m.screen()
	default:
		return m.answerSlot(q)
	}
}

func (m *Module) hasTails() bool { return !m.catalogue.Firmware.Before(1, 18, 0) }

func (m *Module) answerSlot(q sysex.Query) sysex.Reply {
	s, ok := m.slot(q.Slot)
	if !ok {
		return nil
	}
	switch q.Op {
	case sysex.AskSlot:
		slot := sysex.Slot{GUID: s.GUID, Name: fmt.Sprintf("%-23s", s.Name)}
		if m.hasTails() {
			slot.Specifications = append([]int{}, s.Specifications...)
		}
		return &slot
	case sysex.AskParameterCount:
		return new(sysex.Count(len(s.parameters)))
	case sysex.AskValues:
		values := make(sysex.Values, len(s.parameters))
		for number := range values {
			values[number] = s.value(number)
		}
		return &values
	case sysex.AskPages:
		return &s.pages
	case sysex.AskRouting:
		return s.routing(!m.catalogue.Firmware.Before(1, 15, 0))
	default:
		return m.answerParameter(q)
	}
}

func (m *Module) answerParameter(q sysex.Query) sysex.Reply {
	s, p := m.parameter(q.Slot, q.Number)
	if p == nil {
		return nil
	}
	switch q.Op {
	case sysex.AskParameter:
		return m.describe(p)
	case sysex.AskValue:
		return new(s.value(q.Number))
	case sysex.AskLabels:
		return new(sysex.Strings(p.labels))
	case sysex.AskText:
		return new(sysex.Text(m.text(s, q.Number)))
	case sysex.AskMapping:
		mapping := s.mapping(q.Number)
		mapping.Version = m.mappingVersion()
		return &mapping
	case sysex.AskGoverned:
		var outputs sysex.Numbers
		for number, output := range s.parameters {
			if output.mode != 0 && output.mode == q.Number {
				outputs = append(outputs, number)
			}
		}
		return &outputs
	default:
		return nil
	}
}

// describe numbers the text units as the firmware does. A catalogue file already has its own firmware's numbers.
func (m *Module) describe(p *parameter) *sysex.Parameter {
	described := p.Parameter
	if m.catalogue.demo != nil && m.catalogue.Firmware.Before(1, 13, 0) {
		old := map[int]int{unitVolts: unitNone, unitBPM: unitNone, sysex.UnitOwnText: 13, sysex.UnitChooser: 14, sysex.UnitFreeText: 17}
		if unit, renumbered := old[p.Unit]; renumbered {
			described.Unit = unit
		}
	}
	return &described
}

func (s running) value(number int) sysex.Value {
	p := s.parameters[number]
	return sysex.Value{Raw: min(max(s.Values[number], p.Min), p.Max), Disabled: p.disabled != nil && p.disabled(s.Values)}
}

func (s running) mapping(number int) sysex.Mapping {
	if mapping, ok := s.Mappings[number]; ok {
		return mapping
	}
	p := s.parameters[number]
	return sysex.Mapping{CV: sysex.CV{Volts: 5}, MIDI: sysex.MIDI{Min: p.Min, Max: p.Max}, I2C: sysex.I2C{Min: p.Min, Max: p.Max}}
}

// holdsText covers both numberings of the free-text unit.
func (p *parameter) holdsText() bool {
	return p.Unit == sysex.UnitFreeText || p.Unit == sysex.UnitChooser && p.Min == p.Max && p.files == nil
}

func (m *Module) text(s running, number int) string {
	p, raw := s.parameters[number], s.value(number).Raw
	switch {
	case p.holdsText():
		return s.Texts[number]
	case p.text != nil:
		return p.text(raw)
	case raw >= 0 && raw < len(p.labels):
		return p.labels[raw]
	case p.Unit == sysex.UnitGain && raw == p.Min:
		return "-inf dB"
	}
	text := strconv.FormatFloat(float64(raw)/math.Pow10(p.PowerOfTen), 'f', p.PowerOfTen, 64)
	if units := m.catalogue.units; p.Unit > sysex.UnitEnum && p.Unit <= len(units) {
		text += units[p.Unit-1]
	}
	return text
}

func (s running) routing(wide bool) *sysex.Routing {
	r := &sysex.Routing{Wide: wide}
	for number, p := range s.parameters {
		if bus := s.Mappings[number].CV.Bus; bus != 0 {
			r.MappingReads = append(r.MappingReads, bus)
		}
		switch bus := s.value(number).Raw; {
		case bus == 0:
		case p.IO&sysex.IOInput != 0:
			r.Reads = append(r.Reads, bus)
		case p.IO&sysex.IOOutput != 0:
			r.Writes = append(r.Writes, bus)
			if p.mode != 0 && s.Values[p.mode] != 0 {
				r.Replaces = append(r.Replaces, bus)
			}
		}
	}
	return r
}

// load is invented: it grows with each slot's parameter count.
func (m *Module) load() *sysex.Load {
	const idle, parametersPerPercent = 6, 8
	load := &sysex.Load{Slots: make([]int, len(m.state.Preset.Slots))}
	for index := range load.Slots {
		s, _ := m.slot(index)
		load.Slots[index] = 1 + len(s.parameters)/parametersPerPercent
		load.Audio = min(load.Audio+load.Slots[index], 100)
	}
	load.Overall = min(load.Audio+idle, 100)
	return load
}
