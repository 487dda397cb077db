package sim

import (
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Catalogue is what a simulated module can do.
type Catalogue struct {
	// Firmware decides the layout of the replies, as it does on a module.
	Firmware   sysex.Version
	units      []string
	algorithms []algorithm
	// demo is the preset that a new simulator starts with, if there is one.
	demo func() Preset
}

type algorithm struct {
	sysex.Algorithm
	// layout returns the parameters for specifications that are within range.
	layout func(specifications []int) layout
	// silent is an entry of the library that is never answered.
	silent bool
}

type layout struct {
	parameters []parameter
	pages      sysex.Pages
}

type parameter struct {
	sysex.Parameter
	labels []string
	// text is the module's own wording of a value.
	text func(raw int) string
	// disabled says whether the slot's other values grey this one out.
	disabled func(values []int) bool
	// mode is the parameter that says whether this output replaces its bus, or 0.
	mode int
	// files lists what a file chooser offers, and key is where a preset file names its choice.
	files func(*State, *Slot) []string
	key   string
	// press makes this a button, which acts and stays at 0.
	press func(*Slot)
}

func find(library []algorithm, guid string) *algorithm {
	at := slices.IndexFunc(library, func(a algorithm) bool { return a.GUID == guid })
	if at < 0 {
		return nil
	}
	return &library[at]
}

// fit returns one specification for each that the algorithm has, within its range.
func (a *algorithm) fit(given []int) []int {
	fitted := make([]int, len(a.Specifications))
	for i, s := range a.Specifications {
		fitted[i] = s.Default
		if i < len(given) {
			fitted[i] = min(max(given[i], s.Min), s.Max)
		}
	}
	return fitted
}

func (a *algorithm) newSlot(specifications []int) Slot {
	slot := Slot{GUID: a.GUID, Name: a.Name, Specifications: a.fit(specifications)}
	for _, p := range a.layout(slot.Specifications).parameters {
		slot.Values = append(slot.Values, p.Default)
	}
	return slot
}
