// Package sim is a disting NT in software. It speaks the module's bytes and
// keeps its preset, but makes no sound. Like a module, it says nothing about a
// request that it cannot carry out.
package sim

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const maxSlots = 40

var errSilence = errors.New("there is no reply")

// Module is a simulated module. It is safe for concurrent use.
type Module struct {
	mu        sync.Mutex
	catalogue *Catalogue
	state     *State
	layouts   map[layoutKey]layout
	// entries caches the library.
	entries    []algorithm
	saveFolder string
	// Until it is woken, the module shows its screensaver.
	awake, ejected bool
}

type layoutKey struct {
	guid           string
	specifications [sysex.MaxSpecifications]int
}

// New returns a module that works on state in place.
func New(catalogue *Catalogue, state *State) *Module {
	return &Module{catalogue: catalogue, state: state, layouts: map[layoutKey]layout{}, saveFolder: card.Presets}
}

// Handle takes one frame, and returns the bytes of the reply, or nil.
func (m *Module) Handle(frame sysex.Frame) []byte {
	request, err := sysex.DecodeRequest(frame)
	if err != nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	frame, err = sysex.Frame{ID: frame.ID}, errSilence
	switch request := request.(type) {
	case *sysex.Query:
		if reply := m.answer(*request); reply != nil {
			frame, err = sysex.EncodeReply(frame.ID, *request, reply)
		}
	case *sysex.CardRequest:
		if reply := m.answerCard(request); reply != nil {
			frame, err = sysex.EncodeCardReply(frame.ID, *reply)
		}
	default:
		m.obey(request)
	}
	if err != nil {
		return nil
	}
	return frame.Bytes()
}

// Connect returns a cable to the module, which answers to that SysEx ID.
func (m *Module) Connect(id byte) io.ReadWriteCloser {
	return &cable{Inbox: port.NewInbox(), module: m, scanner: sysex.Scanner{ID: id}}
}

type cable struct {
	*port.Inbox
	module  *Module
	scanner sysex.Scanner
}

func (c *cable) Write(data []byte) (int, error) {
	for _, frame := range c.scanner.Feed(data) {
		c.Push(c.module.Handle(frame))
	}
	return len(data), nil
}

// running is a slot together with its algorithm's parameters.
type running struct {
	*Slot
	layout
}

// slot fits what is stored to the catalogue, which may have been edited since.
// An algorithm that has left the catalogue keeps its settings, and shows only Bypass.
func (m *Module) slot(index int) (running, bool) {
	if index >= len(m.state.Preset.Slots) {
		return running{}, false
	}
	s := running{Slot: &m.state.Preset.Slots[index]}
	key := layoutKey{guid: s.GUID}
	copy(key.specifications[:], s.Specifications)
	var known bool
	if s.layout, known = m.layouts[key]; !known {
		s.parameters = []parameter{{Parameter: sysex.Parameter{Name: "Bypass", Max: 1}}}
		if a := find(m.library(), s.GUID); a != nil {
			s.layout = a.layout(a.fit(s.Specifications))
		}
		m.layouts[key] = s.layout
	}
	for len(s.Values) < len(s.parameters) {
		s.Values = append(s.Values, s.parameters[len(s.Values)].Default)
	}
	m.choose(&s)
	return s, true
}

func (m *Module) parameter(slot, number int) (running, *parameter) {
	s, ok := m.slot(slot)
	if !ok || number < 0 || number >= len(s.parameters) {
		return s, nil
	}
	return s, &s.parameters[number]
}

func (m *Module) obey(request sysex.Request) {
	state, slots := m.state, &m.state.Preset.Slots
	switch c := request.(type) {
	case *sysex.Add:
		if a := find(m.library(), c.GUID); a != nil && !m.unloaded(a) && len(*slots) < maxSlots {
			*slots = append(*slots, a.newSlot(c.Specifications[:]))
		}
	case *sysex.LoadPlugin:
		if a := find(m.library(), c.GUID); a != nil && m.unloaded(a) {
			state.Plugins = append(state.Plugins, c.GUID)
		}
	case *sysex.Remove:
		if c.Slot < len(*slots) {
			*slots = slices.Delete(*slots, c.Slot, c.Slot+1)
		}
	case *sysex.Move:
		if c.From < len(*slots) && c.To < len(*slots) {
			moved := (*slots)[c.From]
			*slots = slices.Insert(slices.Delete(*slots, c.From, c.From+1), c.To, moved)
		}
	case *sysex.NameSlot:
		if c.Slot < len(*slots) {
			(*slots)[c.Slot].Name = c.Name
		}
	case *sysex.NamePreset:
		state.Preset.Name = c.Name
	case *sysex.NewPreset:
		state.Preset, state.Path = Preset{Name: sysex.NewPresetName}, ""
	case *sysex.Wake:
		m.awake = true
	case *sysex.SavePreset:
		if !m.ejected {
			for index := range *slots {
				m.slot(index) // names the files that it has chosen
			}
			state.save(m.saveFolder, c.Option)
		}
	case *sysex.LoadPreset:
		if !m.ejected {
			state.load(c.Path, c.Append)
		}
	default:
		m.adjust(request)
	}
}

// adjust obeys the commands that address one parameter.
func (m *Module) adjust(request sysex.Request) {
	switch c := request.(type) {
	case *sysex.SetValue:
		if s, p := m.parameter(c.Slot, c.Number); p != nil && p.press == nil {
			s.Values[c.Number] = min(max(c.Value, p.Min), p.Max)
			delete(s.Data, p.key)
			m.slot(c.Slot) // fits the choosers that follow this one
		} else if p != nil && c.Value != 0 {
			p.press(s.Slot)
		}
	case *sysex.SetText:
		if s, p := m.parameter(c.Slot, c.Number); p != nil && p.holdsText() {
			put(&s.Texts, c.Number, c.Text)
		}
	case *sysex.MapCV:
		m.remap(c.Slot, c.Number, c.Version, func(mapping *sysex.Mapping) { mapping.CV = c.CV })
	case *sysex.MapMIDI:
		m.remap(c.Slot, c.Number, c.Version, func(mapping *sysex.Mapping) { mapping.MIDI = c.MIDI })
	case *sysex.MapI2C:
		m.remap(c.Slot, c.Number, c.Version, func(mapping *sysex.Mapping) { mapping.I2C = c.I2C })
	}
}

func (m *Module) remap(slot, number, version int, change func(*sysex.Mapping)) {
	if s, p := m.parameter(slot, number); p != nil && version == m.mappingVersion() {
		mapping := s.mapping(number)
		change(&mapping)
		put(&s.Mappings, number, mapping)
	}
}

func (m *Module) unloaded(a *algorithm) bool {
	return a.Plugin && !slices.Contains(m.state.Plugins, a.GUID)
}

func (m *Module) mappingVersion() int {
	switch firmware := m.catalogue.Firmware; {
	case firmware.Before(1, 16, 0):
		return 5
	case firmware.Before(1, 17, 0):
		return 6
	default:
		return 7
	}
}
