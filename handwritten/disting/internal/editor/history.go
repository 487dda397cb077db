package editor

import (
	"slices"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// History is the edits that can be undone, oldest first. Its JSON form is stored.
type History []Edit

// Edit is what one call changed: enough to tell whether that still stands, and to take it back.
type Edit struct {
	Summary string `json:"summary"`
	Author  string `json:"author,omitempty"`
	// Preset is the preset's name after the edit, and PresetWas the one to go back to.
	Preset    string  `json:"preset"`
	PresetWas *string `json:"presetWas,omitempty"`
	Slot      int     `json:"slot"`
	// Duplicates are Slot and those like it, as the edit left them. A Splice has its snapshots instead.
	Duplicates Duplicates `json:"twins,omitempty"`

	// An edit within a slot has Holds, and one of the three after it.
	Holds   Identity       `json:"holds,omitzero"`
	Values  []ValueChange  `json:"values,omitempty"`
	Mapping *MappingChange `json:"mapping,omitempty"`
	SlotWas *string        `json:"slotWas,omitempty"`
	// ValuesWere are all the slot's raw values before an edit that moved a chooser, which may have dragged others along.
	ValuesWere []int `json:"valuesWere,omitempty"`

	// An edit of the slots themselves has the Layout that it left, and one of the two after it.
	Layout    []Identity `json:"layout,omitempty"`
	MovedFrom *int       `json:"movedFrom,omitempty"`
	Splice    *Splice    `json:"splice,omitempty"`
	// Unsure is a Splice that was cut short, so that what it left is not known.
	Unsure bool `json:"unsure,omitzero"`
}

// ValueChange is a write to one parameter. If it is Unsure, it was not read back.
type ValueChange struct {
	Number int     `json:"number"`
	Name   string  `json:"name"`
	Before Setting `json:"before"`
	After  Setting `json:"after"`
	Unsure bool    `json:"unsure,omitzero"`
}

// MappingChange is a write to one parameter's mappings.
type MappingChange struct {
	Number int           `json:"number"`
	Name   string        `json:"name"`
	Before sysex.Mapping `json:"before"`
	After  sysex.Mapping `json:"after"`
	Unsure bool          `json:"unsure,omitzero"`
}

// Splice is slots that were put in the place of others, starting at the edit's Slot.
type Splice struct {
	Removed []Snapshot `json:"removed,omitempty"`
	Added   []Snapshot `json:"added,omitempty"`
	// Whole says that the whole preset was replaced.
	Whole bool `json:"whole,omitzero"`
	// Copy is the module's own file of the Removed slots, compressed. Without it, only what MIDI can read comes back.
	Copy []byte `json:"copy,omitempty"`
	// Sources are the links between slots as they were before a removal.
	Sources []SourceLink `json:"sources,omitempty"`
}

func (e *Editor) record(edit Edit) {
	if edit.Author = e.call.Author; e.call.Unstored != nil {
		e.Warn("This edit can be undone only until the process ends: %v.", e.call.Unstored)
	}
	history := append(*e.call.History, edit)
	*e.call.History = slices.Delete(history, 0, max(len(history)-e.limits.Edits, 0))
}

// Remaining returns how many edits can be undone, and the next one, which is zero if there is none.
func (e *Editor) Remaining() (count int, next Edit) {
	history := *e.call.History
	if len(history) == 0 {
		return 0, Edit{}
	}
	return len(history), history[len(history)-1]
}
