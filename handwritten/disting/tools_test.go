package disting

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

var scripts = []string{"parameters", "patch", "slots", "values", "build"}

func TestScriptsOnAModule(t *testing.T) {
	for _, script := range scripts {
		t.Run(script, func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) { u.play(script, `{"simulated": null}`) })
		})
	}
}

func TestEditsNeverSave(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		u.play("parameters")
		u.ok("manage_preset", `{"action": "rename", "name": "Other"}`)
		u.ok("manage_preset", `{"action": "save"}`)
		u.fails("manage_preset", `{"action": "save"}`, "already exists")
		u.fails("manage_preset", `{"action": "save", "name": "Demo"}`, "already exists")
		u.ok("manage_preset", `{"action": "save", "overwrite": true}`)
		var options []int
		for _, command := range module.Commands() {
			if save, ok := command.(*sysex.SavePreset); ok {
				options = append(options, save.Option)
			}
		}
		if got := fmt.Sprint(options); got != "[1 2]" {
			u.Errorf("saves were sent with options %s", got)
		}
	})
}

func TestScreenshot(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		var screen sysex.Screen
		screen[0], screen[len(screen)-1] = 15, 7
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			if rig.IsQuery(request, sysex.AskScreen) {
				return [][]byte{module.Reply(sysex.Query{Op: sysex.AskScreen}, &screen)}
			}
			return [][]byte{deliver()}
		})
		out, err := u.CallTool(u.Context(), "get_module_screenshot", json.RawMessage(`{"scale": 2}`))
		if err != nil {
			u.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(out.Content[1].(runtime.Image).Data))
		if err != nil {
			u.Fatal(err)
		}
		got := fmt.Sprint(picture.Bounds().Max, picture.At(1, 1), picture.At(2, 0), picture.At(510, 126))
		if want := "(512,128) {255} {0} {181}"; got != want {
			u.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestDetailIsTheFullestThatFits(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		var seen []string
		for range 12 {
			module.Panel(&sysex.Add{GUID: "lfo ", Specifications: [3]int{4}})
			got := u.ok("get_current_preset", `{}`)
			detail := decode[struct{ Detail string }](u, got).Detail
			if len(got) >= api.LimitPresetBytes {
				u.Errorf("%s is %d bytes", detail, len(got))
			}
			if fuller := map[string]string{"compact": "full", "summary": "compact"}[detail]; fuller != "" {
				if size := len(u.ok("get_current_preset", `{"detail": "`+fuller+`"}`)); size < api.LimitPresetBytes-200 {
					u.Errorf("got %s, though %s is %d bytes", detail, fuller, size)
				}
			}
			if len(seen) == 0 || seen[len(seen)-1] != detail {
				seen = append(seen, detail)
			}
		}
		if got := strings.Join(seen, " "); got != "full compact summary" {
			u.Errorf("as the preset grew it was %s", got)
		}
	})
}

func TestOlderFirmware(t *testing.T) {
	catalogue := sim.Builtin()
	catalogue.Firmware.Text = "v1.14.0"
	onModule(t, catalogue, func(u user, module *rig.Rig) {
		u.ok("get_routing", `{}`, `{"data": {"slots": [{"writes": ["Aux 1"]}, "…"]}}`)
		u.fails("set_parameter_mapping", `{"slot_index": 2, "parameter_number": 1, "cv": {"bus": "Aux 9"}}`, "Aux 1 to Aux 8")
		u.fails("set_parameter_mapping", `{"slot_index": 2, "parameter_number": 1, "midi": {"type": "pitch_bend"}}`, "needs firmware 1.17")
		u.ok("set_parameter_mapping", `{"slot_index": 2, "parameter_number": 1, "midi": {"type": "channel_pressure"}}`,
			`{"data": {"midi": {"type": "channel_pressure"}}}`)
		if sent := module.Commands()[0].(*sysex.MapMIDI); sent.Version != 5 || !sent.MIDI.Aftertouch || sent.MIDI.Type != 0 {
			u.Errorf("sent %+v", sent)
		}
		// It does not report specifications, which matters when there is no copy.
		module.SetEjected(true)
		module.Panel(&sysex.Add{GUID: "lfo ", Specifications: [3]int{3}}, &sysex.SetValue{Slot: 4, Number: 18, Value: 250})
		u.ok("remove_algorithm", `{"slot_index": 4}`)
		u.ok("undo_edit", `{}`, `{"warnings": ["…put back with [3]"]}`)
		u.ok("get_parameter_value", `{"slot_index": 4, "parameter_name": "3:Speed"}`, `{"data": {"value": 2.5}}`)
	})
}

// Firmware 1.12.0 numbers its text units differently, and breaks on one query.
func TestFirmwareWithOldUnits(t *testing.T) {
	catalogue, err := sim.ParseCatalogue([]byte(`{"firmware": "1.12.0", "algorithms": [{"guid": "maco", "name": "Macro", "parameters": [
		{"name": "Speed", "max": 9, "unit": 13}, {"name": "Model", "max": 1, "unit": 1, "enumStrings": ["A", "B"]}, {"name": "Line", "unit": 17}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	onModule(t, catalogue, func(u user, module *rig.Rig) {
		u.ok("add_algorithm", `{"algorithm_guid": "maco"}`)
		u.ok("set_parameter_value", `{"slot_index": 0, "parameter_name": "Line", "value": "Hello"}`)
		u.ok("get_current_preset", `{}`, `{"slots": [{"parameters": [{"suffix": null, "text": "…0"}, {"enum_values": []}, {"text": "Hello"}]}]}`)
		if slices.ContainsFunc(module.Requests(), func(r sysex.Request) bool { return rig.IsQuery(r, sysex.AskLabels) }) {
			u.Error("the labels were asked for")
		}
	})
}

func TestNewerMappingsAreReadButNotWritten(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			if q, ok := request.(*sysex.Query); ok && q.Op == sysex.AskMapping {
				return [][]byte{module.Reply(*q, &sysex.Mapping{Version: 8, CV: sysex.CV{Bus: 1}})}
			}
			return [][]byte{deliver()}
		})
		u.ok("get_parameter_value", getFrequency, `{"data": {"cv": {"bus": "Input 1"}}}`)
		u.fails("set_parameter_mapping", `{"slot_index": 2, "parameter_number": 1, "cv": {"bus": "Aux 1"}}`, "version 8 of mappings")
		expectCommands(u, module)
	})
}

// Every algorithm exported from a module is added, read, and has its last enum set by label.
func TestDeviceCatalogue(t *testing.T) {
	type parameter struct {
		Number, Min, Max, Default, Unit, PowerOfTen int
		Name                                        string
		EnumStrings                                 []string
	}
	data := shareddata.Read(t, "disting/algorithms.json")
	file := decode[struct {
		Algorithms []struct {
			GUID, Name string
			Parameters []parameter
		}
	}](t, data)
	onModule(t, deviceCatalogue(t), func(u user, module *rig.Rig) {
		for _, a := range file.Algorithms {
			module.Panel(&sysex.NewPreset{})
			u.ok("add_algorithm", fmt.Sprintf(`{"algorithm_name": %q}`, a.Name), fmt.Sprintf(`{"data": {"algorithm": {"guid": %q}}}`, a.GUID))
			var patterns []string
			var last parameter
			for _, p := range a.Parameters {
				patterns = append(patterns, fmt.Sprintf(`{"name": %q, "value": %de-%d}`, p.Name, p.Default, p.PowerOfTen))
				if p.EnumStrings != nil {
					last = p
				}
			}
			u.ok("get_current_preset", `{}`, `{"slots": [{"parameters": [`+strings.Join(patterns, ",")+`]}]}`)
			if last.EnumStrings != nil {
				u.ok("set_parameter_value", fmt.Sprintf(`{"slot_index": 0, "parameter_number": %d, "value": %q}`, last.Number, last.EnumStrings[last.Max]))
				if got := module.Raw(0, last.Number); got != last.Max {
					u.Errorf("%s of %s is %d, want %d", last.Name, a.Name, got, last.Max)
				}
			}
		}
	})
}

func TestReroutingWarnsOfWhatItBreaks(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) {
		u.ok("set_parameter_value", `{"slot_index": 2, "parameter_name": "Lowpass output", "value": "Output 3"}`,
			`{"warnings": ["Slot 3 (Mixer) reads Aux 3 before anything writes it: no other slot writes it."]}`)
		u.ok("set_parameter_value", `{"slot_index": 2, "parameter_name": "Highpass output", "value": "Output 4"}`, `{"warnings": null}`)
	})
}

func TestSearchKnowsAbbreviations(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) {
		u.ok("search_algorithms", `{"query": "VCF"}`, `{"data": {"algorithms": [{"name": "Filter"}]}}`)
		u.ok("search_algorithms", `{"query": "amplifier"}`, `{"data": {"algorithms": [{"name": "VCA"}]}}`)
	})
}

func TestAlgorithmsAreNamedByWords(t *testing.T) {
	onModule(t, deviceCatalogue(t), func(u user, _ *rig.Rig) {
		for name, want := range map[string]string{"EQ": "EQ Parametric", "tape delay": "Delay (Tape)", "arp": "Arpeggiator"} {
			u.ok("add_algorithm", fmt.Sprintf(`{"algorithm_name": %q}`, name), fmt.Sprintf(`{"data": {"algorithm": {"name": %q}}}`, want))
		}
		u.fails("add_algorithm", `{"algorithm_name": "low"}`, "has no algorithm")
		u.fails("add_algorithm", `{"algorithm_name": "bitcrusher"}`, "did you mean Bit Crusher")
		u.fails("add_algorithm", `{"algorithm_name": "ADSR"}`, "is ambiguous")
		u.ok("search_algorithms", `{"query": "scope"}`, `{"data": {"algorithms": [{"name": "Oscilloscope"}, "…"]}}`)
	})
}

func TestPresetShowsASilentGain(t *testing.T) {
	catalogue, err := sim.ParseCatalogue([]byte(`{"algorithms": [{"guid": "gain", "name": "Gain",
		"parameters": [{"name": "Gain", "min": -70, "max": 6, "default": -70, "unit": 3}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	onModule(t, catalogue, func(u user, _ *rig.Rig) {
		u.ok("add_algorithm", `{"algorithm_name": "Gain"}`)
		u.ok("get_current_preset", `{}`, `{"slots": [{"parameters": [{"value": -70, "text": "-inf dB"}]}]}`)
	})
}
