package sim

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// State is all that a simulated module remembers. Its JSON form is stored.
type State struct {
	Preset Preset `json:"preset"`
	// Path is the file that Preset was loaded from or saved to.
	Path string `json:"path,omitzero"`
	SD   *Card  `json:"sd,omitempty"`
	// Saved is the first stored format's card, which held only presets. [State.Open] moves them to SD.
	Saved map[string]Preset `json:"card,omitempty"`
	// Plugins are the guids of those that have been loaded.
	Plugins []string `json:"plugins,omitempty"`
	// Scripts and Installed are what the module found when it last looked through the card.
	Scripts   []string `json:"scripts,omitempty"`
	Installed []Plugin `json:"installed,omitempty"`
}

// Plugin is a plug-in on the card. An empty file makes a Silent one, whose library entry is never answered.
type Plugin struct {
	File   string `json:"file"`
	Silent bool   `json:"silent,omitzero"`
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
	// Data is what only a preset file shows, by its key there: sequences, and the names of chosen files.
	Data map[string]json.RawMessage `json:"data,omitempty"`
}

// NewState returns a module as it comes: with the demo preset and its card, if the catalogue has one.
func (c *Catalogue) NewState() *State {
	state := &State{Preset: Preset{Name: sysex.NewPresetName}, SD: newCard()}
	_ = state.SD.makeFolder(card.Presets) // The card is empty.
	if c.demo != nil {
		state.Preset = c.demo()
		state.SD.stock()
		state.Scripts = state.SD.names(card.Scripts, ".lua")
		state.save(card.Presets, sysex.NeverOverwrite)
	}
	return state
}

// Open readies a state that was stored.
func (s *State) Open(blobs Blobs) error {
	if s.SD == nil {
		s.SD = newCard()
	}
	s.SD.Attach(blobs)
	for _, name := range slices.Sorted(maps.Keys(s.Saved)) {
		if err := s.SD.put(name, s.Saved[name].encode()); err != nil {
			return err
		}
	}
	s.Saved = nil
	return nil
}

func (s *State) save(folder string, option int) {
	name := path.Join(folder, s.Preset.Name+".json")
	if (option == sysex.AlwaysOverwrite || s.SD.find(name, false) == nil) && s.SD.put(name, s.Preset.encode()) == nil {
		s.Path = name
	}
}

func (s *State) load(name string, appended bool) {
	file := s.SD.find(name, false)
	if file == nil || file.Folder {
		return
	}
	switch loaded, err := decodePreset(s.SD.content(file)); {
	case err != nil || len(loaded.Slots) > maxSlots:
	case !appended:
		s.Preset, s.Path = loaded, path.Join(path.Dir(name), file.Name)
	case len(s.Preset.Slots)+len(loaded.Slots) <= maxSlots:
		for _, slot := range loaded.Slots {
			for number, mapping := range slot.Mappings {
				if mapping.CV.Source >= sysex.FirstSlotSource {
					mapping.CV.Source = min(mapping.CV.Source+len(s.Preset.Slots), sysex.FirstSlotSource+maxSlots-1)
					slot.Mappings[number] = mapping
				}
			}
		}
		s.Preset.Slots = append(s.Preset.Slots, loaded.Slots...)
	}
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
