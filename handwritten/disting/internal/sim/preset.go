package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/presetfile"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// savedSlot is the keys of a preset file's slot that the simulator understands. The others are a [Slot]'s Data.
type savedSlot struct {
	GUID       string            `json:"guid"`
	Specs      []int             `json:"specs"`
	Name       string            `json:"name"`
	Parameters []json.RawMessage `json:"parameters"`
	// Texts and Mappings are the simulator's own: no published preset shows how a module saves a MIDI mapping.
	Texts    map[int]string        `json:"texts,omitempty"`
	Mappings map[int]sysex.Mapping `json:"mappings,omitempty"`
}

// encode returns the preset as a file of version 2.
func (p Preset) encode() []byte {
	file := struct {
		Kind    string                       `json:"kind"`
		Version int                          `json:"version"`
		Name    string                       `json:"name"`
		Slots   []map[string]json.RawMessage `json:"slots"`
	}{presetfile.Kind, 2, fmt.Sprintf("%-20s", p.Name), make([]map[string]json.RawMessage, len(p.Slots))}
	for i, s := range p.Slots {
		saved := savedSlot{GUID: s.GUID, Specs: append([]int{}, s.Specifications...), Name: s.Name, Texts: s.Texts, Mappings: s.Mappings}
		for _, value := range s.Values {
			saved.Parameters = append(saved.Parameters, marshal(value))
		}
		file.Slots[i] = maps.Clone(s.Data)
		_ = json.Unmarshal(marshal(saved), &file.Slots[i]) // It was just encoded.
	}
	return marshal(file)
}

// marshal is for values that always encode.
func marshal(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

func decodePreset(data []byte) (Preset, error) {
	file, err := presetfile.Parse(data)
	if err != nil {
		return Preset{}, err
	}
	preset := Preset{Name: ascii(file.Name)}
	for _, slot := range file.Slots {
		var saved savedSlot
		if err := json.Unmarshal(slot.JSON, &saved); err != nil {
			return Preset{}, err
		}
		s := Slot{GUID: saved.GUID, Name: ascii(saved.Name), Specifications: saved.Specs, Mappings: saved.Mappings}
		for number, text := range saved.Texts {
			put(&s.Texts, number, ascii(text))
		}
		if file.Version < 2 {
			s.Values = []int{0} // It has no Bypass.
		}
		if err := s.flatten(saved.Parameters, 0); err != nil {
			return Preset{}, err
		}
		replies := []sysex.Reply{&sysex.Slot{GUID: s.GUID, Specifications: s.Specifications}}
		for _, mapping := range s.Mappings {
			mapping.Version = sysex.NewestMapping
			replies = append(replies, &mapping)
		}
		if err := fitsWire(replies...); err != nil {
			return Preset{}, err
		}
		_ = json.Unmarshal(slot.JSON, &s.Data) // It was just read as an object.
		for _, key := range []string{"guid", "specs", "name", "parameters", "texts", "mappings"} {
			delete(s.Data, key)
		}
		preset.Slots = append(preset.Slots, s)
	}
	return preset, nil
}

// isSet reads a flag, which a module writes as a number.
func isSet(flag json.RawMessage) bool { return string(flag) == "1" || string(flag) == "true" }

func ascii(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, text))
}

// flatten reads values, which a module nests by channel, and wraps in an object if they are mapped.
func (s *Slot) flatten(values []json.RawMessage, depth int) error {
	const deepest = 4
	for _, raw := range values {
		var group []json.RawMessage
		var value struct {
			V  int
			CV *struct {
				Input, Volts, Delta, Slot int
				Unipolar, IsGate          json.RawMessage
			}
		}
		switch {
		case depth < deepest && json.Unmarshal(raw, &group) == nil:
			if err := s.flatten(group, depth+1); err != nil {
				return err
			}
			continue
		case json.Unmarshal(raw, &value.V) != nil && json.Unmarshal(raw, &value) != nil:
			return fmt.Errorf("%s is not a value", raw)
		case value.CV != nil:
			cv := value.CV
			put(&s.Mappings, len(s.Values), sysex.Mapping{CV: sysex.CV{Source: cv.Slot, Bus: cv.Input, Unipolar: isSet(cv.Unipolar), Gate: isSet(cv.IsGate), Volts: cv.Volts, Delta: cv.Delta}})
		}
		s.Values = append(s.Values, value.V)
	}
	return nil
}
