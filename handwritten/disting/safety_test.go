package disting

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// randomise is the sequencer's button.
const randomise = 4

func onFirmware(t *testing.T, versions []string, test func(user, *rig.Rig)) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			catalogue := sim.Builtin()
			catalogue.Firmware.Text = version
			onModule(t, catalogue, test)
		})
	}
}

var oldAndNew = []string{"1.12.1", "1.19.0"}

// saved returns all that a module would save, without leaving a file.
func saved(module *rig.Rig) string {
	var name sysex.Text
	module.Peek(sysex.Query{Op: sysex.AskPresetName}, &name)
	module.Panel(&sysex.NamePreset{Name: "peek"}, &sysex.SavePreset{Option: sysex.NeverOverwrite}, &sysex.NamePreset{Name: string(name)})
	for file, content := range contents(module) {
		if strings.HasSuffix(file, "/peek.json") {
			module.Card(sysex.CardRequest{Action: sysex.DeleteFile, Path: file})
			return string(name) + content
		}
	}
	panic("the module did not save")
}

func TestUndoBringsBackSequences(t *testing.T) {
	for _, edit := range [][2]string{
		{"remove_algorithm", `{"slot_index": 1}`},
		{"manage_preset", `{"action": "new"}`},
		{"manage_preset", `{"action": "load", "path": "/presets/Demo.json"}`},
		{"build_preset", `{"name": "Other", "slots": [{"algorithm": "VCA"}]}`},
	} {
		for _, folder := range []string{"/presets", "/mine"} {
			onFirmware(t, oldAndNew, func(u user, module *rig.Rig) {
				module.SetSaveFolder(folder)
				module.Panel(&sysex.Add{GUID: "spsq"}, &sysex.SetValue{Slot: 4, Number: randomise, Value: 1}, &sysex.Move{From: 4, To: 1})
				before, files := saved(module), contents(module)
				if !strings.Contains(before, "sequences") {
					u.Fatal("the sequencer has no steps")
				}
				u.ok(edit[0], edit[1])
				u.ok("undo_edit", `{}`)
				if after := saved(module); after != before {
					u.Errorf("%v: got  %s\nwant %s", edit, after, before)
				}
				if !maps.Equal(contents(module), files) {
					u.Errorf("%v: the card now has %v", edit, slices.Sorted(maps.Keys(contents(module))))
				}
			})
		}
	}
}

func TestUndoOfARemovalKeepsLaterWorkOnOtherSlots(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		u.ok("remove_algorithm", `{"slot_index": 0}`)
		module.Panel(&sysex.SetValue{Slot: 1, Number: 1, Value: 777})
		u.ok("undo_edit", `{}`)
		u.ok("get_parameter_value", getFrequency, `{"data": {"value": 777}}`)
	})
}

func TestUndoOfAnAddRescuesSteps(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		u.ok("add_algorithm", `{"algorithm_name": "sequencer"}`)
		module.Panel(&sysex.SetValue{Slot: 4, Number: randomise, Value: 1})
		u.ok("undo_edit", `{}`, `{"warnings": ["…/tenon/before-undo.json"]}`)
		if !strings.Contains(contents(module)["/tenon/before-undo.json"], "sequences") {
			u.Error("the steps were lost")
		}
	})
}

func TestWithoutACopyLossNeedsConfirming(t *testing.T) {
	onFirmware(t, []string{"1.9.0", "1.19.0"}, func(u user, module *rig.Rig) {
		module.SetEjected(true)
		module.Panel(&sysex.Add{GUID: "spsq"})
		u.fails("remove_algorithm", `{"slot_index": 4}`, "confirm: true")
		u.fails("manage_preset", `{"action": "new"}`, "Step Sequencer may hold")
		u.fails("build_preset", `{"name": "A", "slots": []}`, "confirm: true")
		expectCommands(u, module)
		u.ok("remove_algorithm", `{"slot_index": 0}`)
		u.ok("remove_algorithm", `{"slot_index": 3, "confirm": true}`)
		u.ok("undo_edit", `{"steps": 2}`, `{"warnings": ["…no sequences"]}`)
	})
}

func TestLinkFailsWhileACopyIsKept(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(dyingAfter(1, is[*sysex.SavePreset]))
		u.fails("manage_preset", `{"action": "new"}`, "undo_edit takes back")
		module.SetFault(nil)
		u.ok("undo_edit", `{}`)
		u.ok("get_current_preset", `{}`, `{"preset_name": "Demo", "slot_count": 4}`)
	})
}

func TestSavesAreCheckedAgainstTheCard(t *testing.T) {
	for _, folder := range []string{"/presets", "/mine"} {
		onFirmware(t, oldAndNew, func(u user, module *rig.Rig) {
			module.SetSaveFolder(folder)
			store(module, folder+"/other.json", "theirs")
			u.fails("manage_preset", `{"action": "save", "name": "Other"}`, "already exists")
			u.ok("get_current_preset", `{"detail": "summary"}`, `{"preset_name": "Demo"}`)
			confirmed := fmt.Sprintf(`{"data": {"confirmed": true, "path": "%s/Live.json"}}`, folder)
			u.ok("manage_preset", `{"action": "save", "name": "Live"}`, confirmed)
			u.ok("manage_preset", `{"action": "save", "overwrite": true}`, confirmed)

			files := contents(module)
			module.SetFault(losing(99, is[*sysex.SavePreset]))
			u.fails("manage_preset", `{"action": "save", "name": "Other", "overwrite": true}`, "did not save")
			u.ok("get_current_preset", `{"detail": "summary"}`, `{"preset_name": "Live"}`)
			if !maps.Equal(contents(module), files) || files[folder+"/other.json"] != "theirs" {
				u.Errorf("the card now has %v", slices.Sorted(maps.Keys(contents(module))))
			}
		})
	}
}

func TestFirstSaveFindsTheFolder(t *testing.T) {
	onFirmware(t, oldAndNew, func(u user, module *rig.Rig) {
		module.SetSaveFolder("/mine")
		u.ok("manage_preset", `{"action": "save", "name": "Live"}`, `{"data": {"path": "/mine/Live.json"}}`)
		u.ok("get_current_preset", `{"detail": "summary"}`, `{"preset_name": "Live"}`)
	})
}

func TestLoadsAreCheckedAgainstTheCard(t *testing.T) {
	onFirmware(t, oldAndNew, func(u user, module *rig.Rig) {
		demo := contents(module)["/presets/Demo.json"]
		module.Card(sysex.CardRequest{Action: sysex.RenameFile, Path: "/presets/Demo.json", To: "/presets/De_mo.json"})
		store(module, "/presets/Broken.json", demo[:50])
		start := time.Now()
		u.fails("manage_preset", `{"action": "load", "name": "Demo"}`, "did you mean /presets/De_mo.json?")
		u.fails("manage_preset", `{"action": "load", "name": "Broken"}`, "is not a preset")
		if expectCommands(u, module); time.Since(start) > 0 {
			u.Error("they did not fail at once")
		}
		// Only a value shows this load on old firmware.
		module.Panel(&sysex.SetValue{Slot: 2, Number: 1, Value: 100})
		u.ok("manage_preset", `{"action": "load", "name": "De_mo"}`, `{"warnings": null}`)
		u.ok("undo_edit", `{}`)
		u.ok("get_parameter_value", getFrequency, `{"data": {"value": 100}}`)
	})
}

func TestSourcesFollowTheirSlots(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) {
		source := func(slot, want int) {
			u.Helper()
			u.ok("get_parameter_value", fmt.Sprintf(`{"slot_index": %d, "parameter_name": "Frequency"}`, slot), fmt.Sprintf(`{"data": {"cv": {"source_slot_index": %d}}}`, want))
		}
		u.ok("set_parameter_mapping", `{"slot_index": 2, "parameter_name": "Frequency", "cv": {"bus": "aux2", "delta": 800, "source_slot_index": 1}}`)
		u.ok("add_algorithm", `{"algorithm_name": "Notes", "slot_index": 0}`)
		source(3, 2)
		u.ok("move_algorithm", `{"slot_index": 2, "to_slot_index": 1}`)
		source(3, 1)
		u.ok("remove_algorithm", `{"slot_index": 1}`, `{"warnings": ["…from the slot that was removed", "…"]}`)
		u.ok("undo_edit", `{}`)
		source(3, 1)
		u.ok("remove_algorithm", `{"slot_index": 3}`)
		u.ok("undo_edit", `{"steps": 3}`)
		source(2, 1)
	})
}

func TestButtonIsPressedOnce(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.Panel(&sysex.Add{GUID: "spsq"})
		u.ok("set_parameter_value", `{"slot_index": 4, "parameter_name": "Randomise", "value": 1}`, `{"message": "…sent once, and Randomise was read back as 0"}`)
		expectCommands(u, module, &sysex.SetValue{Slot: 4, Number: randomise, Value: 1})
	})
}

func TestSilentPluginIsSkipped(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		store(module, "/programs/plug-ins/broken.o", "")
		store(module, "/programs/plug-ins/good.o", "code")
		u.ok("manage_files", `{"action": "move", "path": "/programs/plug-ins/good.o", "to": "shimmer.o"}`, `{"data": {"plugins": [{"name": "shimmer"}]}}`)
		u.ok("search_algorithms", `{"query": "lfo"}`, `{"data": {"total": 1}, "warnings": ["…skipped: 15"]}`)
		u.ok("add_algorithm", `{"algorithm_name": "shimmer"}`)
	})
}

func TestScreenshotWakesTheScreen(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		var asleep, awake sysex.Screen
		module.Peek(sysex.Query{Op: sysex.AskScreen}, &asleep)
		u.ok("get_module_screenshot", `{}`)
		module.Peek(sysex.Query{Op: sysex.AskScreen}, &awake)
		if requests := module.Requests(); asleep == awake || !is[*sysex.Wake](requests[len(requests)-2]) {
			u.Errorf("sent %#v", requests)
		}
	})
}

func TestSearchIsShortAndSilent(t *testing.T) {
	onFirmware(t, oldAndNew, func(u user, module *rig.Rig) {
		module.Panel(&sysex.Add{GUID: "vcot"}, &sysex.Add{GUID: "samp"})
		for _, c := range []struct {
			slot         int
			name, value  string
			raw, atMost  int
			number       int
			failureHolds string
		}{
			{4, "Scan speed", "2 Hz", 10596, 3, 3, ""},
			{4, "Scan speed", "7.5hz", 14392, 3, 3, ""},
			{4, "Scan speed", "40 Hz", 14392, 3, 3, "0.050 Hz to 15.000 Hz"},
			{5, "Folder", "breaks", 2, 2, 1, ""},
			{5, "Sample", "Breaks 21", 20, 5, 2, ""},
			{5, "Folder", "Pianos", 2, 4, 1, "Ambient, Bass, Breaks, Drums"},
		} {
			arguments := fmt.Sprintf(`{"slot_index": %d, "parameter_name": %q, "value": %q}`, c.slot, c.name, c.value)
			if c.failureHolds == "" {
				u.ok("set_parameter_value", arguments)
			} else {
				u.fails("set_parameter_value", arguments, c.failureHolds)
			}
			bypassed, writes := false, 0
			for _, command := range module.Commands() {
				if set := command.(*sysex.SetValue); set.Number == 0 {
					bypassed = set.Value == 1
				} else if !bypassed {
					u.Errorf("%s: %+v could be heard", c.value, set)
				} else if set.Number == c.number {
					writes++
				}
			}
			if raw := module.Raw(c.slot, c.number); raw != c.raw || writes > c.atMost || bypassed {
				u.Errorf("%s: %d after %d writes, bypassed %t", c.value, raw, writes, bypassed)
			}
		}
		if module.Raw(5, 2) != 20 {
			u.Error("looking through the folders lost the sample")
		}
	})
}

// Whatever the curve, a text that the module shows is found in a few writes.
func TestSearchOnAnyCurve(t *testing.T) {
	for name, curve := range map[string]func(x float64) string{
		"linear":  func(x float64) string { return fmt.Sprintf("%.1f dB", 80*x-70) },
		"falling": func(x float64) string { return fmt.Sprintf("%.0f ms", 5000-4990*x) },
		"cubic": func(x float64) string {
			if hz := 20 + 19980*x*x*x; hz < 1000 {
				return fmt.Sprintf("%.1fHz", hz)
			} else {
				return fmt.Sprintf("%.2fkHz", hz/1000)
			}
		},
	} {
		onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
			module.Panel(&sysex.Add{GUID: "vcot"})
			module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
				if q, ok := request.(*sysex.Query); ok && q.Op == sysex.AskText {
					return [][]byte{module.Reply(*q, new(sysex.Text(curve(float64(module.Raw(4, 3))/16383))))}
				}
				return [][]byte{deliver()}
			})
			for raw := 0; raw <= 16383; raw += 1489 {
				text := curve(float64(raw) / 16383)
				u.ok("set_parameter_value", fmt.Sprintf(`{"slot_index": 4, "parameter_number": 3, "value": %q}`, text), fmt.Sprintf(`{"data": {"text": %q}, "warnings": null}`, text))
				if writes := len(module.Commands()); writes > 16 {
					u.Errorf("%s: %s took %d writes", name, text, writes)
				}
			}
		})
	}
}
