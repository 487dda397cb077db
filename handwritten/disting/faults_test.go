package disting

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const setFrequency = `{"slot_index": 2, "parameter_name": "Frequency", "value": 440}`

func is[C sysex.Request](request sysex.Request) bool {
	_, ok := request.(C)
	return ok
}

func expectCommands(u user, module *rig.Rig, want ...sysex.Request) {
	u.Helper()
	if got := module.Commands(); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		u.Fatalf("the module was sent %d commands, want %d: %#v", len(got), len(want), got)
	}
}

// losing drops the first n requests that match.
func losing(n int, match func(sysex.Request) bool) rig.Fault {
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		if match(request) && n > 0 {
			n--
			return nil
		}
		return [][]byte{deliver()}
	}
}

// dyingAfter delivers up to the nth request that matches, and then nothing.
func dyingAfter(n int, match func(sysex.Request) bool) rig.Fault {
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		if n == 0 {
			return nil
		} else if match(request) {
			n--
		}
		return [][]byte{deliver()}
	}
}

func TestPanelChangesNeverMisdirectAWrite(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		u.ok("get_current_preset", `{}`)
		module.Panel(&sysex.SetValue{Slot: 2, Number: 1, Value: 123})
		u.ok("get_current_preset", `{"slot_index": 2}`, `{"slots": [{"parameters": [{}, {"value": 123}, "…"]}]}`)

		// Level is parameter 4 of both, but only the oscillator has a Waveform.
		module.Panel(&sysex.Move{From: 0, To: 1})
		u.fails("set_parameter_value", `{"slot_index": 0, "parameter_number": 4, "value": 1}`, "it now holds LFO, and Oscillator is in slot 1")
		expectCommands(u, module)
		u.ok("set_parameter_value", `{"slot_index": 0, "parameter_number": 4, "value": 1}`)
		u.ok("set_parameter_value", `{"slot_index": 1, "parameter_name": "Waveform", "value": "Square"}`, `{"warnings": ["…it held LFO, and now holds Oscillator"]}`)
		expectCommands(u, module, &sysex.SetValue{Slot: 0, Number: 4, Value: 100}, &sysex.SetValue{Slot: 1, Number: 1, Value: 3})

		module.Panel(&sysex.Remove{Slot: 1})
		u.fails("remove_algorithm", `{"slot_index": 2}`, "it held Filter, and now holds Mixer")
		expectCommands(u, module)
	})
}

// A script keeps its guid and its number of parameters, but swaps two of them.
func TestScriptChangesItsParameters(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.Panel(&sysex.LoadPlugin{GUID: "Fold"}, &sysex.Add{GUID: "Fold"})
		var folds, symmetry sysex.Parameter
		module.Peek(sysex.Query{Op: sysex.AskParameter, Slot: 4, Number: 1}, &folds)
		module.Peek(sysex.Query{Op: sysex.AskParameter, Slot: 4, Number: 2}, &symmetry)
		swapped := func(request sysex.Request, deliver func() []byte) [][]byte {
			if q, ok := request.(*sysex.Query); ok && q.Op == sysex.AskParameter && (q.Number == 1 || q.Number == 2) {
				return [][]byte{module.Reply(*q, []*sysex.Parameter{1: &symmetry, 2: &folds}[q.Number])}
			}
			return [][]byte{deliver()}
		}
		u.ok("get_current_preset", `{"slot_index": 4}`)
		module.SetFault(swapped)
		u.ok("set_parameter_value", `{"slot_index": 4, "parameter_name": "Symmetry", "value": 7}`)
		expectCommands(u, module, &sysex.SetValue{Slot: 4, Number: 1, Value: 7})
		module.SetFault(nil)
		u.fails("set_parameter_value", `{"slot_index": 4, "parameter_number": 1, "value": 7}`, "parameter 1 is now Folds")
		module.SetFault(swapped)
		u.ok("get_current_preset", `{"slot_index": 4}`, `{"slots": [{"parameters": [{}, {"name": "Symmetry"}, "…"]}]}`)
	})
}

const threeWrites = `{"slot_index": 2, "parameters": [
	{"parameter_name": "Frequency", "value": 440}, {"parameter_name": "Resonance", "value": 5}, {"parameter_name": "Drive", "value": 9}]}`

func TestPanelChangeStopsABatch(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			reply := deliver()
			if rig.IsQuery(request, sysex.AskText) {
				module.Panel(&sysex.Remove{Slot: 0})
			}
			return [][]byte{reply}
		})
		u.fails("set_multiple_parameters", threeWrites, "slot 2 was changed on the module",
			`{"data": {"results": [{"status": "applied"}, {"status": "not_sent"}, {"status": "not_sent"}]}}`)
		expectCommands(u, module, &sysex.SetValue{Slot: 2, Number: 1, Value: 440})
	})
}

func TestLinkFailsDuringABatch(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(dyingAfter(2, is[*sysex.SetValue]))
		u.fails("set_multiple_parameters", threeWrites, "Applied 1 of 3 (Frequency). Not sent: Drive. Stopped because Resonance may or may not have been set",
			`{"data": {"applied_count": 1, "results": [{"status": "applied", "value": 440}, {"status": "unconfirmed", "value": null}, {"status": "not_sent"}]}}`)
		module.SetFault(nil)
		u.ok("undo_edit", `{}`)
		if module.Raw(2, 1) != 1000 || module.Raw(2, 2) != 200 {
			u.Error("undo left a value changed")
		}
	})
}

func TestWritesAreReadBack(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(losing(99, is[*sysex.SetValue]))
		u.fails("set_parameter_value", setFrequency, "the module kept Frequency at 1000 Hz when it was set to 440 Hz")
		u.fails("undo_edit", `{}`, "nothing to undo")
		module.SetFault(losing(1, is[*sysex.SetValue]))
		u.ok("set_parameter_value", setFrequency, `{"data": {"value": 440, "previous_value": 1000}}`)
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			if is[*sysex.SetValue](request) {
				defer module.Panel(&sysex.SetValue{Slot: 2, Number: 1, Value: 500})
			}
			return [][]byte{deliver()}
		})
		u.ok("set_parameter_value", `{"slot_index": 2, "parameter_number": 1, "value": 501}`, `{"data": {"value": 500}, "warnings": ["…made it 500 Hz"]}`)
	})
}

func TestModuleWithoutLabelsOrText(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(rig.Silent(sysex.AskLabels, sysex.AskText, sysex.AskMapping, sysex.AskPages, sysex.AskLoad, sysex.AskPaths))
		const missing = `{"error": "Could not retrieve enum values for parameter Waveform"}`
		u.fails("set_parameter_value", `{"slot_index": 0, "parameter_number": 1, "value": "Saw"}`, "", missing)
		u.fails("get_parameter_enum_values", `{"slot_index": 0, "parameter_number": 1}`, "", missing)
		u.ok("set_parameter_value", `{"slot_index": 0, "parameter_number": 1, "value": 3}`, `{"data": {"is_enum": true, "enum_values": [], "enum_value": "3"}}`)
		u.ok("set_parameter_value", `{"slot_index": 0, "parameter_number": 1, "value": "1"}`, `{"data": {"value": 1}}`)
		u.ok("set_parameter_value", setFrequency, `{"data": {"text": "440 Hz"}}`)
		u.fails("get_parameter_value", `{"slot_index": 3, "parameter_name": "Pan"}`, "1:Pan (parameter_number 8, on no page)")
		u.ok("get_routing", `{}`, `{"data": {"cpu": null}}`)
		u.ok("get_current_preset", `{}`)
		module.SetEjected(true)
		u.ok("manage_preset", `{"action": "new"}`, `{"warnings": ["…did not report all the mappings", "…"]}`)
		module.SetEjected(false)
		u.ok("manage_preset", `{"action": "load", "name": "Demo"}`)
		module.SetFault(nil)
		u.ok("get_current_preset", `{"slot_index": 0}`, `{"slots": [{"parameters": [{}, {"enum_value": "Saw"}, "…"]}]}`)
	})
}

func TestSlotCommandsAreSentOnce(t *testing.T) {
	isCommand := func(r sysex.Request) bool { return is[*sysex.Add](r) || is[*sysex.Remove](r) || is[*sysex.Move](r) }
	for tool, c := range map[string]struct {
		arguments string
		command   sysex.Command
	}{
		"add_algorithm":    {`{"algorithm_name": "VCA", "requestId": "r"}`, &sysex.Add{GUID: "vca "}},
		"remove_algorithm": {`{"slot_index": 1, "requestId": "r"}`, &sysex.Remove{Slot: 1}},
		"move_algorithm":   {`{"slot_index": 1, "to_slot_index": 2, "requestId": "r"}`, &sysex.Move{From: 1, To: 2}},
	} {
		for want, fault := range map[string]rig.Fault{"the module did not": losing(1, isCommand), "may or may not": dyingAfter(1, isCommand)} {
			t.Run(tool+"/"+want, func(t *testing.T) {
				onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
					module.SetEjected(true) // so that no copy is kept
					module.SetFault(fault)
					u.fails(tool, c.arguments, want)
					module.SetFault(nil)
					u.fails(tool, c.arguments, "the first result of this requestId")
					expectCommands(u, module, c.command)
				})
			})
		}
		t.Run(tool+"/slow", func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				// The module answers nothing for three seconds, and acts after four.
				module.SetEjected(true)
				var busyUntil time.Time
				module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
					if isCommand(request) {
						busyUntil = time.Now().Add(3 * time.Second)
						time.AfterFunc(4*time.Second, func() { deliver() })
					}
					if time.Now().Before(busyUntil) {
						return nil
					}
					return [][]byte{deliver()}
				})
				u.ok(tool, c.arguments)
				expectCommands(u, module, c.command)
			})
		})
	}
}

func TestAddThatWorkedIsNotAFailure(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.SetFault(rig.Silent(sysex.AskValues, sysex.AskRouting))
		u.ok("add_algorithm", `{"algorithm_name": "VCA"}`, `{"data": {"slot_index": 4}, "warnings": ["…It was added", "…routing could not be read"]}`)
	})
}

func TestCancelledAddIsFinishedAndCanBeUndone(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		ctx, cancel := context.WithCancel(u.Context())
		defer cancel()
		module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
			if is[*sysex.Add](request) {
				cancel()
			}
			return [][]byte{deliver()}
		})
		if _, err := u.CallTool(ctx, "add_algorithm", []byte(`{"algorithm_name": "VCA", "slot_index": 1}`)); err != nil {
			u.Fatal(err)
		}
		u.ok("undo_edit", `{}`, `{"data": {"edits": ["add VCA in slot 1"]}}`)
	})
}

func TestDuplicatesAreToldApartWhenMoved(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		module.Panel(&sysex.Add{GUID: "vca "}, &sysex.Add{GUID: "vca "}, &sysex.SetValue{Slot: 5, Number: 1, Value: 60})
		module.SetFault(losing(1, is[*sysex.Move]))
		u.fails("move_algorithm", `{"slot_index": 5, "to_slot_index": 4}`, "did not move")
		u.ok("move_algorithm", `{"slot_index": 5, "to_slot_index": 4}`)
		if module.Raw(4, 1) != 60 {
			u.Error("it was not moved")
		}
	})
}

func TestUndoIsRefusedAfterThePanel(t *testing.T) {
	for name, c := range map[string]struct {
		tool, arguments string
		panel           sysex.Command
	}{
		"value":        {"set_multiple_parameters", threeWrites, &sysex.SetValue{Slot: 2, Number: 1, Value: 441}},
		"slot moved":   {"set_parameter_value", setFrequency, &sysex.Move{From: 2, To: 1}},
		"other preset": {"set_parameter_value", setFrequency, &sysex.NewPreset{}},
		"mapping":      {"set_parameter_mapping", `{"slot_index": 2, "parameter_number": 1, "midi": {"cc": 3}}`, &sysex.MapMIDI{Slot: 2, Number: 1, Version: 7, MIDI: sysex.MIDI{Enabled: true}}},
		"added value":  {"add_algorithm", `{"algorithm_name": "VCA"}`, &sysex.SetValue{Slot: 4, Number: 1, Value: 1}},
		"added CV":     {"add_algorithm", `{"algorithm_name": "VCA"}`, &sysex.MapCV{Slot: 4, Number: 1, Version: 7, CV: sysex.CV{Bus: 1}}},
		"removal":      {"remove_algorithm", `{"slot_index": 0}`, &sysex.Add{GUID: "vca "}},
		"move":         {"move_algorithm", `{"slot_index": 0, "to_slot_index": 2}`, &sysex.Move{From: 2, To: 3}},
		"slot name":    {"manage_preset", `{"action": "rename", "slot_index": 0, "name": "A"}`, &sysex.NameSlot{Name: "B"}},
		"load":         {"manage_preset", `{"action": "load", "name": "Demo"}`, &sysex.SetValue{Slot: 3, Number: 1, Value: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				u.ok(c.tool, c.arguments)
				module.Panel(c.panel)
				module.Requests()
				u.fails("undo_edit", `{}`, "changed on the module")
				u.ok("undo_edit", `{"forget": true}`, `{"data": {"remaining": 0}}`)
				expectCommands(u, module)
			})
		})
	}
}

// Putting a slot back keeps nothing of a mapping that is switched off. Older edits can be undone all the same.
func TestUndoPassesThroughARemovedSlot(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, _ *rig.Rig) {
		u.ok("manage_preset", `{"action": "load", "name": "Demo"}`)
		for _, change := range []string{`"midi": {"cc": 9}`, `"midi": {"enabled": false}`, `"cv": {"bus": "None"}`} {
			u.ok("set_parameter_mapping", `{"slot_index": 2, "parameter_name": "Resonance", `+change+`}`)
		}
		u.ok("remove_algorithm", `{"slot_index": 2}`)
		u.ok("undo_edit", `{"steps": 5}`)

		u.ok("manage_preset", `{"action": "load", "name": "Demo"}`)
		u.ok("set_parameter_mapping", `{"slot_index": 2, "parameter_name": "Resonance", "cv": {"bus": "None"}}`)
		u.ok("remove_algorithm", `{"slot_index": 2}`)
		u.ok("undo_edit", `{"steps": 3}`)
		u.ok("get_parameter_value", `{"slot_index": 2, "parameter_name": "Resonance"}`, `{"data": {"cv": {"bus": "Aux 2"}, "midi": null}}`)
	})
}

func randomEdit(random *rand.Rand) (tool, arguments string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	slot, number := random.IntN(5), random.IntN(8)
	switch random.IntN(12) {
	case 0, 1:
		return "add_algorithm", fmt.Sprintf(`{"algorithm_guid": %q, "slot_index": %d}`, pick("lfo ", "note", "Fold", "envl", "vca "), slot)
	case 2:
		return "remove_algorithm", fmt.Sprintf(`{"slot_index": %d}`, slot)
	case 3:
		return "move_algorithm", fmt.Sprintf(`{"slot_index": %d, "to_slot_index": %d}`, slot, random.IntN(5))
	case 4:
		return "manage_preset", "{" + pick(`"action": "new"`, `"action": "load", "name": "Demo"`, `"action": "load", "name": "Demo", "append": true`,
			`"action": "rename", "name": "Other"`, `"action": "rename", "slot_index": 1, "name": "Mine"`) + "}"
	case 5, 6, 7, 8:
		return "set_parameter_mapping", fmt.Sprintf(`{"slot_index": %d, "parameter_number": 2, %s}`, slot,
			pick(`"cv": {"bus": "Input 3", "delta": 2}`, `"cv": {"bus": "None"}`, `"midi": {"cc": 9}`, `"midi": {"enabled": false}`))
	default:
		return "set_parameter_value", fmt.Sprintf(`{"slot_index": %d, "parameter_number": %d, "value": %d}`, slot, number, random.IntN(3))
	}
}

// On a cable that loses and delays replies, each undo gives back exactly the preset before its edit.
func TestRandomEditsAreUndoneExactly(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				random := rand.New(rand.NewPCG(seed, 1))
				module.SetFault(unreliable(seed, 40))
				look := func() string {
					return string(u.ok("get_current_preset", `{"detail": "compact"}`)) + string(u.ok("get_routing", `{"include_mappings": true}`))
				}
				states := []string{look()}
				for len(states) < 25 {
					if decode[struct{ Success bool }](u, u.call(randomEdit(random))).Success {
						states = append(states, look())
					}
				}
				for i := len(states) - 2; i >= 0; i-- {
					undone := u.ok("undo_edit", `{}`)
					if got := look(); got != states[i] {
						u.Fatalf("after %s:\ngot  %s\nwant %s", undone, got, states[i])
					}
				}
			})
		})
	}
}

// unreliable loses one reply in every so many, and holds another back until the same query has been answered twice more.
// It spares a query that has just lost two: one that loses every try is reported as unanswered.
// Nor does it hold back a reply while an earlier one to that query is owed, since no client could tell the two apart.
func unreliable(seed uint64, every int) rig.Fault {
	random := rand.New(rand.NewPCG(seed, 2))
	type late struct {
		reply []byte
		since time.Time
		turns int
	}
	held, lost, troubled := map[sysex.Query]*late{}, map[sysex.Query]int{}, map[sysex.Query]time.Time{}
	return func(request sysex.Request, deliver func() []byte) [][]byte {
		reply := deliver()
		q, isQuery := request.(*sysex.Query)
		if !isQuery {
			return [][]byte{reply}
		}
		if old := held[*q]; old != nil {
			if old.turns++; old.turns < 2 {
				return [][]byte{reply}
			}
			if delete(held, *q); time.Since(old.since) > 4*time.Second {
				return [][]byte{reply}
			}
			return [][]byte{old.reply, reply}
		}
		switch chance := random.IntN(every); {
		case lost[*q] == 2:
		case chance == 0:
			lost[*q], troubled[*q] = lost[*q]+1, time.Now()
			return nil
		case chance == 1 && time.Since(troubled[*q]) > 10*time.Second:
			held[*q], troubled[*q] = &late{reply: reply, since: time.Now()}, time.Now()
			return nil
		}
		delete(lost, *q)
		return [][]byte{reply}
	}
}
