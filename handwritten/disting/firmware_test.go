package disting

import (
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

func TestSlowLoadIsWaitedFor(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		store(module, "/presets/Slow.json", `{"kind": "disting NT preset", "name": "Slow", "slots": [{"guid": "vca "}, {"guid": "vca "}, {"guid": "vca "}]}`)
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			if load, ok := request.(*sysex.LoadPreset); !ok || load.Path != "/presets/Slow.json" {
				return [][]byte{deliver()}
			}
			module.Panel(&sysex.NewPreset{}, &sysex.NamePreset{Name: "Slow"})
			for i := range 3 {
				time.AfterFunc(time.Duration(i+1)*time.Second, func() { module.Panel(&sysex.Add{GUID: "vca "}) })
			}
			return nil
		})
		u.ok("manage_preset", `{"action": "load", "name": "Slow"}`, `{"message": "…has 3 slots", "warnings": null}`)
		u.ok("undo_edit", `{}`)
		u.ok("get_current_preset", `{}`, `{"preset_name": "Demo", "slot_count": 4}`)
	})
}

func TestLoadingTheSameFileWithoutAPath(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		const load = `{"action": "load", "name": "Demo"}`
		module.SetFault(rig.Silent(sysex.AskPaths))
		u.ok("set_parameter_value", setFrequency)
		u.ok("manage_preset", load, `{"warnings": null}`)
		u.ok("manage_preset", load, `{"warnings": ["…Nothing changed"]}`)
		u.fails("manage_preset", `{"action": "load", "name": "Absent"}`, "did not load")
		u.fails("manage_preset", `{"action": "save"}`, "already exists")
	})
}

// terse reports a slot's guid, but not its name or specifications.
func terse(module *rig.Rig) rig.Fault {
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		if q, ok := request.(*sysex.Query); ok && q.Op == sysex.AskSlot {
			var slot sysex.Slot
			module.Peek(*q, &slot)
			return [][]byte{module.Reply(*q, &sysex.Slot{GUID: slot.GUID})}
		}
		return [][]byte{deliver()}
	}
}

func TestRememberedSpecificationsDoNotOutliveTheSlot(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(terse(module))
		u.ok("add_algorithm", `{"algorithm_name": "LFO", "specifications": [2]}`)
		u.ok("get_current_preset", `{"slot_index": 4}`, `{"slots": [{"specifications": [2]}]}`)
		module.Panel(&sysex.Remove{Slot: 4}, &sysex.Add{GUID: "lfo ", Specifications: [3]int{3}})
		u.ok("get_current_preset", `{"slot_index": 4}`, `{"slots": [{"specifications": null}]}`)
	})
}

func TestUnnamedSlotTakesItsAlgorithmsName(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(terse(module))
		u.ok("get_current_preset", `{"slot_index": 2}`, `{"slots": [{"algorithm": {"name": "Filter"}}]}`)
		u.ok("add_algorithm", `{"algorithm_name": "VCA", "slot_index": 3}`, `{"message": "Added VCA in slot 3."}`)
		u.ok("undo_edit", `{}`)
	})
}
