package disting

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

const fiveSlots = `{"name": "Wobble", "slots": [
	{"algorithm": "LFO", "parameters": {"Speed": "7.5 Hz", "Shape": "Triangle"}},
	{"algorithm": "Oscillator", "parameters": {"Waveform": "Square", "Transpose": -12}},
	{"algorithm": "Filter", "parameters": {"Frequency": "1.2 kHz", "Resonance": 40}, "mappings": {"Frequency": {"cv": {"delta": 800}}}},
	{"algorithm": "Delay", "parameters": {"Time": "0.5 s", "Feedback": 60}},
	{"algorithm": "Reverb", "parameters": {"Room": "Plate", "Time": "4 s"}}],
	"connections": ["LFO output to Filter frequency", "Oscillator to Filter", "Filter to Delay", "Delay to Reverb"]}`

// fiveSlotsByHand makes the same preset in as few single calls as there can be.
func fiveSlotsByHand(u user) {
	u.ok("manage_preset", `{"action": "new", "name": "Wobble"}`)
	for index, slot := range [][]string{
		{"LFO", "Speed", "7.5 Hz", "Shape", "Triangle", "Output", "Aux 1"},
		{"Oscillator", "Waveform", "Square", "Transpose", "-12", "Output", "Aux 2"},
		{"Filter", "Frequency", "1.2 kHz", "Resonance", "40", "Input", "Aux 2", "Lowpass output", "Aux 3"},
		{"Delay", "Time", "0.5 s", "Feedback", "60", "Input", "Aux 3", "Output", "Aux 4"},
		{"Reverb", "Room", "Plate", "Time", "4 s", "Input", "Aux 4"},
	} {
		u.ok("add_algorithm", fmt.Sprintf(`{"algorithm_name": %q}`, slot[0]))
		var values []string
		for i := 1; i < len(slot); i += 2 {
			values = append(values, fmt.Sprintf(`{"parameter_name": %q, "value": %q}`, slot[i], slot[i+1]))
		}
		u.ok("set_multiple_parameters", fmt.Sprintf(`{"slot_index": %d, "parameters": [%s]}`, index, strings.Join(values, ",")))
	}
	u.ok("set_parameter_mapping", `{"slot_index": 2, "parameter_name": "Frequency", "cv": {"bus": "Aux 1", "delta": 800}}`)
}

func fiveSlotsInOneCall(u user) { u.ok("build_preset", fiveSlots, `{"warnings": null}`) }

func TestOneCallMakesWhatTwelveDo(t *testing.T) {
	var presets []string
	var messages []int
	for _, build := range []func(user){fiveSlotsInOneCall, fiveSlotsByHand} {
		onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
			build(u)
			presets, messages = append(presets, saved(module)), append(messages, len(module.Requests()))
		})
	}
	if presets[0] != presets[1] || messages[0] >= messages[1] {
		t.Errorf("in %v messages they made\n%s", messages, strings.Join(presets, "\n"))
	}
}

func BenchmarkBuildPreset(b *testing.B) {
	for name, build := range map[string]func(user){"one-call": fiveSlotsInOneCall, "single-calls": fiveSlotsByHand} {
		b.Run(name, func(b *testing.B) {
			messages := 0
			for b.Loop() {
				module := rig.New(b, sim.Builtin())
				u, _ := start(b, &computer{module: module}, b.TempDir())
				build(u)
				messages += len(module.Requests())
			}
			b.ReportMetric(float64(messages)/float64(b.N), "messages/op")
		})
	}
}

func TestDryRunWritesNothing(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		u.ok("build_preset", `{"dry_run": true,`+fiveSlots[1:], `{"data": {"unchecked": ["Delay", "Reverb"]}}`)
		expectCommands(u, module)
	})
}

// Whichever command the build is cancelled at, or the link dies at, the old preset comes back.
func TestInterruptedBuild(t *testing.T) {
	for n := 1; n < 36; n += 2 {
		for _, dies := range []bool{false, true} {
			onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
				module.Panel(&sysex.Add{GUID: "spsq"}, &sysex.SetValue{Slot: 4, Number: randomise, Value: 1})
				before, left := saved(module), n
				ctx, cancel := context.WithCancel(u.Context())
				defer cancel()
				if module.SetFault(dyingAfter(n, rig.Changes)); !dies {
					module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
						if rig.Changes(request) {
							if left--; left == 0 {
								cancel()
							}
						}
						return [][]byte{deliver()}
					})
				}
				_, err := u.CallTool(ctx, "build_preset", []byte(fiveSlots))
				if module.SetFault(nil); dies || err == nil {
					u.call("undo_edit", `{}`)
				}
				if after := saved(module); after != before {
					u.Errorf("at command %d (dies: %t): %v\ngot  %s\nwant %s", n, dies, err, after, before)
				}
			})
		}
	}
}

func TestConnectionsAmongAModulesAlgorithms(t *testing.T) {
	onModule(t, deviceCatalogue(t), func(u user, _ *rig.Rig) {
		patch := func(connection string, algorithms ...string) string {
			return fmt.Sprintf(`{"name": "A", "slots": [{"algorithm": "%s"}], "connections": ["%s"]}`, strings.Join(algorithms, `"}, {"algorithm": "`), connection)
		}
		u.ok("build_preset", patch("Noise generator to Compressor to Saturation to Phaser", "Noise generator", "Compressor", "Saturation", "Phaser"),
			`{"data": {"connections": [{"bus": "Aux 1"}, {"from": "Compressor 1:Left/mono input", "bus": "Aux 1"}, {"to": "Phaser Input", "bus": "Aux 1"}]}}`)
		u.ok("build_preset", patch("Reverb to Compressor to Output 3", "Reverb", "Compressor"),
			`{"data": {"connections": [{"bus": "Output 3"}, {"bus": "Output 4"}, {"bus": "Output 3"}, {"bus": "Output 4"}]}}`)
		u.fails("build_preset", patch("Compressor to Phaser", "Compressor", "Phaser"), "connect something to it first")
		u.fails("build_preset", patch("Reverb to Compressor to Phaser", "Reverb", "Compressor", "Phaser"), "is mono")
		u.ok("build_preset", patch("Phase Shifter to Output 3", "Phase Shifter"), `{"data": {"connections": [{"from": "Phase Shifter +ve shift output"}]}}`)
		u.ok("build_preset", patch("Arpeggiator to VCO", "Arpeggiator", "VCO - Pulsar"), `{"data": {"connections": [{"from": "Arpeggiator Pitch output"}]}}`)
	})
}

// expectRoundTrip builds the current preset from its own patch.
func expectRoundTrip(u user) {
	u.Helper()
	look := func() string {
		return string(u.ok("get_current_preset", `{"detail": "compact"}`)) + string(u.ok("get_routing", `{"include_mappings": true}`))
	}
	before := look()
	patch := decode[struct{ Patch json.RawMessage }](u, u.ok("get_current_preset", `{"detail": "patch"}`)).Patch
	u.ok("build_preset", string(patch))
	if after := look(); after != before {
		u.Fatalf("%s\ngot  %s\nwant %s", patch, after, before)
	}
}

func scramble(module *rig.Rig, random *rand.Rand) {
	for slot, count := range parameterCounts(module) {
		for number := range count {
			var p sysex.Parameter
			module.Peek(sysex.Query{Op: sysex.AskParameter, Slot: slot, Number: number}, &p)
			module.Panel(&sysex.SetValue{Slot: slot, Number: number, Value: p.Min + random.IntN(p.Max-p.Min+1)}, &sysex.SetText{Slot: slot, Number: number, Text: "Take #2"})
			for version := 5; version <= 7 && number%7 == 3; version++ {
				module.Panel(&sysex.MapCV{Slot: slot, Number: number, Version: version, CV: sysex.CV{Bus: 3, Volts: 2, Delta: -7, Gate: true, Source: slot + 1}},
					&sysex.MapMIDI{Slot: slot, Number: number, Version: version, MIDI: sysex.MIDI{Enabled: true, Type: sysex.NoteToggle, Channel: 15, Min: p.Max, Max: p.Min}})
			}
		}
	}
}

func TestPatchIsBuiltAgainExactly(t *testing.T) {
	onModule(t, sim.Builtin(), func(u user, module *rig.Rig) {
		for _, guid := range []string{"clok", "dely", "envl", "note", "rvrb", "lua ", "samp", "spsq", "vcot"} {
			module.Panel(&sysex.Add{GUID: guid, Specifications: [3]int{2}})
		}
		for seed := range uint64(3) {
			scramble(module, rand.New(rand.NewPCG(seed, 3)))
			expectRoundTrip(u)
		}
	})
}

func TestPatchesOfAModulesOwnAlgorithms(t *testing.T) {
	all := decode[struct{ Algorithms []struct{ GUID string } }](t, shareddata.Read(t, "disting/algorithms.json")).Algorithms
	catalogue := deviceCatalogue(t)
	catalogue.Firmware.Text = "1.19"
	onModule(t, catalogue, func(u user, module *rig.Rig) {
		random := rand.New(rand.NewPCG(1, 4))
		for i, a := range all {
			if module.Panel(&sysex.Add{GUID: a.GUID}); i%36 == 35 || i == len(all)-1 {
				scramble(module, random)
				expectRoundTrip(u)
				module.Panel(&sysex.NewPreset{})
			}
		}
		u.ok("build_preset", `{"name": "Voice", "slots": [{"algorithm": "LFO"}, {"algorithm": "vcow"}, {"algorithm": "Delay (Stereo)"}, {"algorithm": "Reverb"}],
			"connections": ["LFO to Reverb mix", "VCO to Delay", "Delay to Reverb", "Reverb to Output 3"]}`,
			`{"data": {"connections": [{"from": "LFO 1:Output"}, "…"]}}`)
		u.ok("build_preset", `{"name": "Mono", "slots": [{"algorithm": "Reverb"}, {"algorithm": "DJ Filter"}, {"algorithm": "Mixer Stereo"}],
			"connections": ["Reverb to filter", "filter to Mixer"]}`,
			`{"data": {"connections": [{"bus": "Aux 1"}, {"from": "Reverb Right output", "bus": "Aux 1"}, {"to": "Mixer Stereo 1:Input left/mono"}]}}`)
		u.ok("search_algorithms", `{"query": "echo"}`, `{"data": {"algorithms": [{"name": "Augustus Loop"}, {"name": "Delay (Mono)"}, "…"]}}`)
	})
}
