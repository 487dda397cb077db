package disting

import (
	"fmt"
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// withDuplicates runs a test on a preset whose slots 2 and 3 are filters of one name, and differ in their frequency.
func withDuplicates(t *testing.T, test func(user, *rig.Rig)) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.Panel(&sysex.Remove{Slot: 3}, &sysex.Remove{Slot: 2}, &sysex.Add{GUID: "filt"}, &sysex.Add{GUID: "filt"},
			&sysex.SetValue{Slot: 2, Number: 1, Value: 300})
		test(u, module)
	})
}

// usurpers are the ways in which the panel can put another filter in slot 2.
var usurpers = map[string][]sysex.Command{
	"swapped":           {&sysex.Move{From: 2, To: 3}},
	"swapped and tuned": {&sysex.Move{From: 2, To: 3}, &sysex.SetValue{Slot: 2, Number: 2, Value: 1}, &sysex.SetValue{Slot: 3, Number: 3, Value: 1}},
	"removed":           {&sysex.Remove{Slot: 2}},
	"pushed down":       {&sysex.Add{GUID: "filt"}, &sysex.Move{From: 4, To: 2}},
}

func TestEditMeantForADuplicateIsRefusedOnce(t *testing.T) {
	for tool, arguments := range map[string]string{
		"set_parameter_value":   setFrequency,
		"set_parameter_mapping": `{"slot_index": 2, "parameter_number": 1, "midi": {"cc": 7}}`,
		"remove_algorithm":      `{"slot_index": 2}`,
		"move_algorithm":        `{"slot_index": 2, "to_slot_index": 0}`,
		"manage_preset":         `{"action": "rename", "slot_index": 2, "name": "Low"}`,
	} {
		for name, panel := range usurpers {
			t.Run(tool+"/"+name, func(t *testing.T) {
				withDuplicates(t, func(u user, module *rig.Rig) {
					u.ok("get_current_preset", `{}`)
					module.Panel(panel...)
					u.ok("get_current_preset", `{"detail": "summary"}`)
					u.fails(tool, arguments, "going by their values, the Filter that")
					expectCommands(u, module)
					u.ok(tool, arguments)
				})
			})
		}
	}
}

// Each edit leaves what it touched as the other filter has it, so that alone cannot show a swap.
func TestUndoDoesNotReachADuplicate(t *testing.T) {
	for tool, c := range map[string]struct {
		before    sysex.Command
		arguments string
	}{
		"set_parameter_value":   {&sysex.SetValue{Slot: 2, Number: 4, Value: 50}, `{"slot_index": 2, "parameter_name": "Drive", "value": 0}`},
		"set_parameter_mapping": {&sysex.MapCV{Slot: 2, Number: 1, Version: 7, CV: sysex.CV{Bus: 1}}, `{"slot_index": 2, "parameter_number": 1, "cv": {"bus": "None"}}`},
		"manage_preset":         {&sysex.NameSlot{Slot: 2, Name: "Low"}, `{"action": "rename", "slot_index": 2, "name": "Filter"}`},
		"move_algorithm":        {&sysex.Move{From: 2, To: 3}, `{"slot_index": 3, "to_slot_index": 2}`},
	} {
		for name, panel := range usurpers {
			t.Run(tool+"/"+name, func(t *testing.T) {
				withDuplicates(t, func(u user, module *rig.Rig) {
					module.Panel(c.before)
					system, dir := &computer{module: module}, u.TempDir()
					first, _ := start(u.TB, system, dir)
					first.ok(tool, c.arguments)
					module.Panel(panel...)
					module.Requests()
					second, _ := start(u.TB, system, dir)
					second.fails("undo_edit", `{}`, "the slots have been changed on the module")
					expectCommands(u, module)
				})
			})
		}
	}
}

func TestTurnedKnobsAreNotTakenForASwap(t *testing.T) {
	withDuplicates(t, func(u user, module *rig.Rig) {
		u.ok("get_current_preset", `{}`)
		// Slot 3 is now more like the old slot 2 than slot 2 is.
		module.Panel(&sysex.SetValue{Slot: 2, Number: 2, Value: 1}, &sysex.SetValue{Slot: 2, Number: 4, Value: 1})
		u.ok("set_parameter_value", setFrequency)
		module.Panel(&sysex.SetValue{Slot: 2, Number: 2, Value: 200}, &sysex.SetValue{Slot: 2, Number: 4, Value: 0})
		u.ok("undo_edit", `{}`)
		if module.Raw(2, 1) != 300 {
			u.Error("the frequency was not put back")
		}
	})
}

func TestOwnEditsAreNotTakenForASwap(t *testing.T) {
	withDuplicates(t, func(u user, module *rig.Rig) {
		const tune = `{"slot_index": %d, "parameter_name": "Frequency", "value": %d}`
		u.ok("get_current_preset", `{}`)
		for range 2 {
			u.ok("set_parameter_value", fmt.Sprintf(tune, 2, 1000))
			u.ok("set_parameter_value", fmt.Sprintf(tune, 3, 300))
			u.ok("move_algorithm", `{"slot_index": 2, "to_slot_index": 3}`)
			u.ok("remove_algorithm", `{"slot_index": 2}`)
			u.ok("undo_edit", `{"steps": 4}`)
		}
		// Reading them again is being told.
		module.Panel(&sysex.Move{From: 2, To: 3})
		u.ok("get_current_preset", `{}`)
		u.ok("set_parameter_value", setFrequency)
	})
}

// The caller has never read slot 3, which ends up more like the old slot 2 than slot 2 is.
func TestUnreadDuplicateIsNotTakenForASwap(t *testing.T) {
	withDuplicates(t, func(u user, module *rig.Rig) {
		u.ok("set_parameter_value", setFrequency)
		module.Panel(&sysex.SetValue{Slot: 2, Number: 1, Value: 320}, &sysex.SetValue{Slot: 2, Number: 2, Value: 1})
		u.ok("set_parameter_value", setFrequency)
		module.Panel(&sysex.Move{From: 2, To: 3})
		u.fails("set_parameter_value", setFrequency, "going by their values, the Filter that")
	})
}
