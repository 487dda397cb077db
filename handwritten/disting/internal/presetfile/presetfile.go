// Package presetfile reads the JSON in which a module saves a preset.
//
// The format has no published schema and grows with the firmware, so only a
// file's outline is read. What goes back to a module is the module's own bytes.
package presetfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/handwritten/disting/internal/card"
)

const (
	// Kind is what every preset file says that it is.
	Kind = "disting NT preset"
	// MaxBytes is 70 times the largest of the maker's presets.
	MaxBytes = 1 << 20
)

// File is a preset file.
type File struct {
	Name    string
	Version int
	Slots   []Slot
	// Recoded is set if the bytes are not those that were given to [Decode].
	Recoded bool

	data []byte
	// list is the JSON of all the slots, as it stands in data.
	list json.RawMessage
}

// Slot is one algorithm of a [File].
type Slot struct {
	GUID, Name string
	Specs      []int
	// JSON is all that the file says about it.
	JSON json.RawMessage `json:"-"`
}

// HasData reports whether the slot has more than its parameters and its display settings.
func (s Slot) HasData() bool {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(s.JSON, &fields) // It has been parsed.
	for _, key := range []string{"guid", "name", "specs", "ui", "parameters"} {
		delete(fields, key)
	}
	return len(fields) > 0
}

// Decode is [Parse] for a file that a text editor may have saved, with a byte-order mark.
func Decode(data []byte) (*File, error) {
	text, guessed, err := files.Text(data, "")
	if err != nil || guessed != "" {
		return Parse(data) // A module's own bytes are not touched.
	}
	f, err := Parse([]byte(text))
	if err == nil {
		f.Recoded = text != string(data)
	}
	return f, err
}

// Parse reads a preset file as a module writes it.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is over the limit of %d bytes for a preset", MaxBytes)
	}
	var top struct {
		Kind, Name string
		Version    int
		Slots      json.RawMessage
	}
	var slots []json.RawMessage
	err := json.Unmarshal(data, &top)
	if err == nil && top.Kind != Kind {
		err = fmt.Errorf(`its "kind" is not %q. A patch from get_current_preset goes to build_preset`, Kind)
	} else if err == nil && json.Unmarshal(top.Slots, &slots) != nil {
		err = errors.New(`it has no list of "slots"`)
	}
	f := &File{Name: strings.TrimSpace(top.Name), Version: top.Version, data: data, list: top.Slots}
	for i := 0; i < len(slots) && err == nil; i++ {
		f.Slots = append(f.Slots, Slot{JSON: slots[i]})
		err = json.Unmarshal(slots[i], &f.Slots[i])
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a preset as a module saves one: %w", err)
	}
	return f, nil
}

// Bytes returns the file as it was read.
func (f *File) Bytes() []byte { return f.data }

// SameSlots reports whether two files say the same about their slots, to the byte.
func (f *File) SameSlots(other *File) bool { return bytes.Equal(f.list, other.list) }

// Only returns the file without its other slots.
func (f *File) Only(index int) []byte {
	return bytes.Replace(f.data, f.list, slices.Concat([]byte("["), f.Slots[index].JSON, []byte("]")), 1)
}

// Needs returns the paths of the samples, wavetables, scripts and sound banks that the preset names.
// One may be a folder, or lack its extension.
func (f *File) Needs() []string {
	var needs []string
	for _, slot := range f.Slots {
		// A player with several voices has a list of these.
		type named struct{ Folder, Sample, Wavetable, Program, Bank json.RawMessage }
		var fields struct {
			named
			Timbres, Triggers []named
		}
		_ = json.Unmarshal(slot.JSON, &fields) // A key of another shape names no file.
		samples, programs := card.Samples, card.Scripts
		switch slot.GUID {
		case "midp":
			samples = card.MIDI
		case "spin":
			programs = card.ThreePot
		}
		need := func(folder string, name json.RawMessage) {
			if text(name) != "" {
				needs = append(needs, path.Join(folder, path.Clean("/"+strings.TrimPrefix(text(name), folder))))
			}
		}
		for _, n := range slices.Concat([]named{fields.named}, fields.Timbres, fields.Triggers) {
			if text(n.Sample) == "" {
				need(samples, n.Folder)
			}
			need(path.Join(samples, path.Clean("/"+text(n.Folder))), n.Sample)
			need(card.Wavetables, n.Wavetable)
			need(programs, n.Program)
			need(card.FMBanks, n.Bank)
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// text is empty for what is not a string.
func text(value json.RawMessage) (s string) {
	_ = json.Unmarshal(value, &s)
	return strings.TrimSpace(s)
}
