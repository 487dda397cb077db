package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// State is all that a simulated module remembers. Its JSON form is stored.
type State struct {
	Preset Preset `json:"preset"`
	// Path is the file that Preset was loaded from or saved to.
	Path string `json:"path,omitzero"`
	// Card is the SD card's presets, by path.
	Card map[string]Preset `json:"card,omitempty"`
	// Plugins are the guids of those that have been loaded.
	Plugins []string `json:"plugins,omitempty"`
}

// Preset is a name and some slots.
type Preset struct {
	Name  string `json:"name"`
	Slots []Slot `json:"slots,omitempty"`
}

// Slot is an algorithm and its settings, by parameter number.
type Slot struct {
	GUID           string                `json:"guid"`
	Name           string                `json:"name"`
	Specifications []int                 `json:"specifications,omitempty"`
	Values         []int                 `json:"values"`
	Texts          map[int]string        `json:"texts,omitempty"`
	Mappings       map[int]sysex.Mapping `json:"mappings,omitempty"`
}

// NewState returns a module as it comes: with the demo preset loaded, if the catalogue has one.
func (c *Catalogue) NewState() *State {
	state := &State{Preset: Preset{Name: sysex.NewPresetName}}
	if c.demo != nil {
		state.Preset = c.demo()
		state.save(sysex.NeverOverwrite)
	}
	return state
}

// Files returns the paths of the presets on the card, in order.
func (s *State) Files() []string { return slices.Sorted(maps.Keys(s.Card)) }

// file finds a path in any case, as the card's file system does.
func (s *State) file(path string) (string, bool) {
	for stored := range s.Card {
		if strings.EqualFold(stored, path) {
			return stored, true
		}
	}
	return path, false
}

func (s *State) save(option int) {
	path, exists := s.file("/presets/" + s.Preset.Name + ".json")
	if exists && option != sysex.AlwaysOverwrite {
		return
	}
	put(&s.Card, path, s.Preset.clone())
	s.Path = path
}

func (s *State) load(path string, appended bool) {
	path, exists := s.file(path)
	loaded := s.Card[path].clone()
	switch {
	case !exists:
	case !appended:
		s.Preset, s.Path = loaded, path
	case len(s.Preset.Slots)+len(loaded.Slots) <= maxSlots:
		s.Preset.Slots = append(s.Preset.Slots, loaded.Slots...)
	}
}

func (p Preset) clone() Preset {
	p.Slots = slices.Clone(p.Slots)
	for i := range p.Slots {
		s := &p.Slots[i]
		s.Values, s.Texts, s.Mappings = slices.Clone(s.Values), maps.Clone(s.Texts), maps.Clone(s.Mappings)
	}
	return p
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
