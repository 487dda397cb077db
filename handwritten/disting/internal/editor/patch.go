package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// Patch is a preset by names and display values.
type Patch struct {
	Name  string
	Slots []PatchSlot
	// Connections are such as "LFO output to Filter frequency".
	Connections []string
}

// PatchSlot is one slot of a [Patch]. A key is a parameter's name, with " #number" if that is not enough.
type PatchSlot struct {
	// Algorithm is a name or a guid.
	Algorithm, Name string
	Specifications  []int
	Parameters      map[string]Input
	Mappings        map[string]Controls
}

// Controls are the changes to one parameter's mappings. Either may be nil.
type Controls struct {
	CV   *CVChange
	MIDI *MIDIChange
}

// Patch describes a preset that was just read by what differs from the defaults, such that [Editor.Build] makes it again.
func (e *Editor) Patch(ctx context.Context, preset Preset) (Patch, error) {
	patch := Patch{Name: preset.Name}
	if _, err := e.loadLibrary(ctx); err != nil {
		return patch, err
	}
	var hiding []Snapshot
	for i, view := range preset.Slots {
		e.progress(i, len(preset.Slots))
		slot, err := e.patchSlot(ctx, view)
		if err != nil {
			return patch, err
		}
		patch.Slots, hiding = append(patch.Slots, slot), append(hiding, Snapshot{Identity: view.Identity})
	}
	if names := hidingData(hiding); names != "" {
		e.Warn("A patch has only parameters and mappings. To keep any sequences or other data of %s, save the preset and download it.", names)
	}
	return patch, nil
}

func (e *Editor) patchSlot(ctx context.Context, view SlotView) (PatchSlot, error) {
	s := e.slots[view.Index]
	result := PatchSlot{Algorithm: s.GUID, Name: s.Name, Specifications: s.Specifications, Parameters: map[string]Input{}, Mappings: map[string]Controls{}}
	if err := e.read(ctx, &view); err != nil {
		return result, err
	}
	mappings, err := e.activeMappings(ctx, s)
	if err != nil {
		return result, err
	}
	var names Snapshot
	for _, r := range view.Readings {
		names.Parameters = append(names.Parameters, Saved{Name: r.Name})
		mapping, mapped := mappings[r.Number]
		stated := r.Raw != r.Default || r.Text != "" && (r.kind == chooser || r.kind == freeText)
		if !stated && !mapped {
			continue
		}
		key := r.Name
		if _, _, numbered := cutNumber(key); numbered || len(matchName(s.parameters, key)) > 1 {
			key = fmt.Sprintf("%s #%d", r.Name, r.Number)
		}
		if stated && r.Labels == nil {
			if err := e.label(ctx, s, r.Parameter); err != nil {
				return result, err
			}
		}
		if stated {
			result.Parameters[key] = r.input()
		}
		if controls := e.mapped(s, r.Parameter, mapping).controls(); controls != (Controls{}) {
			result.Mappings[key] = controls
		}
		if mapping.I2C.Enabled {
			e.Warn("A patch has no I2C mappings, and %s has some.", s)
		}
	}
	if at := indexOfGUID(e.library, s.GUID); at >= 0 {
		a := e.library[at]
		if found, err := anyName(a.Name, e.library).find(e.library); err == nil && found == at {
			result.Algorithm = a.Name
		}
		if len(result.Specifications) == 0 && len(a.Specifications) > 0 {
			result.Specifications = names.guessSpecifications(a)
			e.Warn("This firmware does not report specifications, so those of %s are a guess.", s)
		}
		if result.Specifications = result.Specifications[:min(len(result.Specifications), len(a.Specifications))]; s.Name == a.Name {
			result.Name = ""
		}
	}
	return result, nil
}

// anyName takes text as a guid if one is spelt so, and otherwise as a name.
func anyName(text string, library []sysex.Algorithm) Choice {
	if strings.TrimSpace(text) != "" && indexOfGUID(library, fmt.Sprintf("%-*s", sysex.GUIDLength, text)) >= 0 {
		return Choice{GUID: text}
	}
	return Choice{Name: text}
}

// input words a value so that it is read back as exactly this one.
func (r Reading) input() Input {
	text := r.Shown()
	switch {
	case r.kind == freeText, r.kind == chooser && r.Text != "":
	case r.kind == ownText && r.Text != "":
		text = fmt.Sprintf("%s #%d", r.Text, r.Raw) // Several values may share a text.
	case r.IsEnum() && slices.Index(r.Labels, text) == r.Raw, r.Suffix != "":
	default:
		return Input{Number: r.Display(r.Raw)}
	}
	return Input{Text: text, IsText: true}
}

func (m Mapped) controls() (c Controls) {
	ifSet := func(flag bool) *bool {
		if flag {
			return &flag
		}
		return nil
	}
	if cv := m.CV; cv.Bus != 0 {
		c.CV = &CVChange{Bus: &m.Bus, Delta: new(m.Parameter.Display(cv.Delta)), Unipolar: ifSet(cv.Unipolar), Gate: ifSet(cv.Gate)}
		if cv.Volts != 0 {
			c.CV.Volts = &cv.Volts
		}
		if cv.Source != sysex.OwnInputs {
			c.CV.Source = &cv.Source
		}
	}
	if midi := m.MIDI; midi.Enabled {
		c.MIDI = &MIDIChange{
			Enabled: true, Type: &midi.Type, Channel: &midi.Channel, CC: &midi.CC, Symmetric: ifSet(midi.Symmetric), Relative: ifSet(midi.Relative),
			Min: &Input{Number: m.Parameter.Display(midi.Min)}, Max: &Input{Number: m.Parameter.Display(midi.Max)},
		}
	}
	return c
}
