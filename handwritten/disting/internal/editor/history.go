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
	// Preset is the preset's name after the edit, and PresetWas the one to go back to.
	Preset    string  `json:"preset"`
	PresetWas *string `json:"presetWas,omitempty"`
	Slot      int     `json:"slot"`
	// Twins are Slot and those like it, as the edit left them. A Splice has its snapshots instead.
	Twins Twins `json:"twins,omitempty"`

	// An edit within a slot has Holds, and one of the three after it.
	Holds   Identity       `json:"holds,omitzero"`
	Values  []ValueChange  `json:"values,omitempty"`
	Mapping *MappingChange `json:"mapping,omitempty"`
	SlotWas *string        `json:"slotWas,omitempty"`

	// An edit of the slots themselves has the Layout that it left, and one of the two after it.
	Layout    []Identity `json:"layout,omitempty"`
	MovedFrom *int       `json:"movedFrom,omitempty"`
	Splice    *Splice    `json:"splice,omitempty"`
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
}

func (e *Editor) record(edit Edit) {
	history := append(*e.call.History, edit)
	*e.call.History = slices.Delete(history, 0, max(len(history)-e.limits.Edits, 0))
}

// Remaining returns how many edits can be undone, and what the next one was.
func (e *Editor) Remaining() (count int, next string) {
	history := *e.call.History
	if len(history) == 0 {
		return 0, ""
	}
	return len(history), history[len(history)-1].Summary
}
