package disting

import (
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

func TestNameMeantForAMovedAlgorithmIsRefused(t *testing.T) {
	for tool, arguments := range map[string]string{
		"set_parameter_value":     `{"slot_index": 0, "parameter_name": "Level", "value": 1}`,
		"set_multiple_parameters": `{"slot_index": 0, "parameters": [{"parameter_number": 4, "value": 1}]}`,
		"set_parameter_mapping":   `{"slot_index": 0, "parameter_name": "Level", "midi": {"cc": 7}}`,
	} {
		t.Run(tool, func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				u.ok("get_current_preset", `{}`)
				module.Panel(&sysex.Move{From: 0, To: 1})
				u.fails(tool, arguments, "it now holds LFO, and Oscillator is in slot 1")
				expectCommands(u, module)
				u.ok(tool, arguments)
			})
		})
	}
}

// These calls refresh the cache, but do not tell the caller what number 4 of slot 1 has become.
func TestNumberIsRefusedUntilTheCallerIsTold(t *testing.T) {
	for tool, arguments := range map[string]string{
		"set_parameter_mapping":     `{"slot_index": 2, "parameter_number": 1, "cv": {"bus": "Input 2"}}`,
		"set_parameter_value":       `{"slot_index": 2, "parameter_name": "Input", "value": "Input 2"}`,
		"get_parameter_enum_values": `{"slot_index": 1, "parameter_name": "Level"}`,
		"get_current_preset":        `{"detail": "summary"}`,
	} {
		t.Run(tool, func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				u.ok("get_current_preset", `{}`)
				module.Panel(&sysex.Move{From: 0, To: 1})
				u.call(tool, arguments)
				module.Requests()
				u.fails("set_parameter_value", `{"slot_index": 1, "parameter_number": 4, "value": 1}`, "Slot 1 has changed on the module")
				expectCommands(u, module)
			})
		})
	}
}
