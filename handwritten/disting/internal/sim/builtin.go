package sim

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"path"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const (
	unitNone      = 0
	unitPercent   = 4
	unitHertz     = 5
	unitSemitones = 6
	unitCents     = 7
	unitMillis    = 8
	unitVolts     = 13
	unitBPM       = 14
	unitDegrees   = 15

	noBus   = 0
	input1  = 1
	output1 = 13
	aux1    = 21
)

func standardUnits() []string {
	return []string{"", "dB", "dB", "%", "Hz", " semitones", " cents", "ms", "s", " frames", "", "mV", "V", " BPM", " degrees", "", "", ""}
}

// Builtin returns the simulator's own small catalogue. Its algorithms are not a real module's.
// Stored presets hold values by number, so add parameters only at the end of an algorithm.
func Builtin() *Catalogue {
	c := &Catalogue{Firmware: sysex.Version{Text: "v1.19.0"}, units: standardUnits()}
	define := func(guid, name string, build func(*builder, []int), specifications ...sysex.Specification) {
		c.algorithms = append(c.algorithms, c.define(guid, name, build, specifications...))
	}
	define("clok", "Clock", clock, sysex.Specification{Name: "Outputs", Min: 1, Max: 4, Default: 1})
	define("dely", "Delay", delay, sysex.Specification{Name: "Max delay time", Min: 1, Max: 30, Default: 2, Type: sysex.Seconds})
	define("envl", "Envelope", envelope)
	define("filt", "Filter", filter)
	define("lfo ", "LFO", lfo, sysex.Specification{Name: "Channels", Min: 1, Max: 4, Default: 1})
	define("mixr", "Mixer", mixer, sysex.Specification{Name: "Channels", Min: 1, Max: 12, Default: 4})
	define("note", "Notes", notes)
	define("osc ", "Oscillator", oscillator)
	define("rvrb", "Reverb", reverb)
	define("vca ", "VCA", vca)
	define("Fold", "Wavefolder", wavefolder)
	define("lua ", "Lua Script", script)
	define("samp", "Sample Player", samplePlayer)
	define("spsq", "Step Sequencer", sequencer)
	define("vcot", "Wavetable", wavetable)
	plugin := find(c.algorithms, "Fold")
	plugin.Plugin, plugin.File = true, "wavefolder.o"
	c.demo = c.demoPreset
	return c
}

func (c *Catalogue) define(guid, name string, build func(*builder, []int), specifications ...sysex.Specification) algorithm {
	return algorithm{
		Algorithm: sysex.Algorithm{GUID: guid, Name: name, Specifications: specifications},
		layout: func(values []int) layout {
			b := &builder{buses: sysex.BusesOf(c.Firmware).Labels()}
			b.page("Algorithm", "")
			b.enum("Bypass", 0, fmt.Sprintf("%-15s", "Off"), fmt.Sprintf("%-15s", "On"))
			build(b, values)
			return b.layout
		},
	}
}

// demoPreset is an oscillator through a filter into a mixer, with an LFO on the filter's resonance.
func (c *Catalogue) demoPreset() Preset {
	slot := func(guid string, values map[string]int, mappings map[string]sysex.CV) Slot {
		a := find(c.algorithms, guid)
		s := a.newSlot(nil)
		s.Mappings = map[int]sysex.Mapping{}
		for number, p := range a.layout(s.Specifications).parameters {
			if value, ok := values[p.Name]; ok {
				s.Values[number] = value
			}
			if cv, ok := mappings[p.Name]; ok {
				s.Mappings[number] = sysex.Mapping{CV: cv, MIDI: sysex.MIDI{Min: p.Min, Max: p.Max}}
			}
		}
		return s
	}
	return Preset{Name: "Demo", Slots: []Slot{
		slot("osc ", map[string]int{"Output": aux1}, nil),
		slot("lfo ", map[string]int{"1:Output": aux1 + 1}, nil),
		slot("filt", map[string]int{"Input": aux1, "Lowpass output": aux1 + 2},
			map[string]sysex.CV{"Resonance": {Bus: aux1 + 1, Volts: 5, Delta: 200}}),
		slot("mixr", map[string]int{"1:Input": aux1 + 2}, nil),
	}}
}

func clock(b *builder, specifications []int) {
	b.page("Clock", "")
	source := b.enum("Source", 0, "Internal", "External", "MIDI")
	b.at(b.number("Tempo", 300, 2400, 1200, unitBPM, 1)).disabled = unless(source, 0)
	b.number("Beats in a bar", 1, 32, 4, unitNone, 0)
	b.enum("Beat length", 2, "1", "2", "4", "8", "16")
	b.at(b.input("Clock input", noBus, 0)).disabled = unless(source, 1)
	for i := range specifications[0] {
		b.channel(i)
		b.enum("Division", 2, "1/16", "1/8", "1/4", "1/2", "1/1")
		b.output("Output", output1+4+i, 0)
	}
}

func delay(b *builder, specifications []int) {
	b.page("Delay", "")
	b.number("Time", 1, specifications[0]*1000, 375, unitMillis, 0)
	b.number("Feedback", 0, 100, 35, unitPercent, 0)
	b.number("Mix", 0, 100, 50, unitPercent, 0)
	b.monoRouting()
}

func envelope(b *builder, _ []int) {
	b.page("Envelope", "")
	duration := func(raw int) string { return fmt.Sprintf("%.1fms", math.Pow(10, float64(raw)/250)) }
	b.at(b.number("Attack", 0, 1000, 250, sysex.UnitOwnText, 0)).text = duration
	b.at(b.number("Decay", 0, 1000, 500, sysex.UnitOwnText, 0)).text = duration
	b.number("Sustain", 0, 100, 70, unitPercent, 0)
	b.at(b.number("Release", 0, 1000, 625, sysex.UnitOwnText, 0)).text = duration
	b.number("Level", -1000, 1000, 800, unitVolts, 2)
	b.page("Routing", "")
	b.input("Gate input", input1+1, 0)
	b.output("Output", output1+3, 0)
}

func filter(b *builder, _ []int) {
	b.page("Filter", "")
	b.number("Frequency", 20, 20000, 1000, unitHertz, 0)
	b.number("Resonance", 0, 1000, 200, unitPercent, 1)
	b.enum("Slope", 0, "12 dB/octave", "24 dB/octave")
	b.number("Drive", 0, 100, 0, unitPercent, 0)
	b.page("Routing", "")
	b.input("Input", input1, sysex.IOAudio)
	b.output("Lowpass output", output1, sysex.IOAudio)
	b.output("Bandpass output", noBus, sysex.IOAudio)
	b.output("Highpass output", noBus, sysex.IOAudio)
}

func lfo(b *builder, specifications []int) {
	b.page("Globals", "")
	b.input("Reset input", noBus, 0)
	for i := range specifications[0] {
		b.channel(i)
		b.number("Speed", 1, 10000, 100, unitHertz, 2)
		shape := b.enum("Shape", 0, "Sine", "Triangle", "Saw", "Square", "Random")
		b.number("Level", -1000, 1000, 500, unitVolts, 2)
		b.number("Offset", -1000, 1000, 0, unitVolts, 2)
		b.number("Phase", 0, 360, 0, unitDegrees, 0)
		b.at(b.number("Pulse width", 10, 990, 500, unitPercent, 1)).disabled = unless(shape, 3)
		b.output("Output", output1+2+i, 0)
	}
}

func mixer(b *builder, specifications []int) {
	b.page("Master", "")
	b.number("Master gain", -700, 60, 0, sysex.UnitGain, 1)
	b.output("Left output", output1, sysex.IOAudio)
	b.output("Right output", output1+1, sysex.IOAudio)
	for i := range specifications[0] {
		b.channel(i)
		b.input("Input", noBus, sysex.IOAudio)
		b.number("Gain", -700, 60, 0, sysex.UnitGain, 1)
		b.number("Pan", -100, 100, 0, unitPercent, 0)
		b.enum("Mute", 0, "Off", "On")
	}
}

func notes(b *builder, _ []int) {
	b.page("Notes", "")
	for line := range 4 {
		b.number("Line "+strconv.Itoa(line+1), 0, 0, 0, sysex.UnitFreeText, 0)
	}
}

func oscillator(b *builder, _ []int) {
	b.page("Oscillator", "")
	b.enum("Waveform", 2, "Sine", "Triangle", "Saw", "Square")
	b.number("Transpose", -48, 48, 0, unitSemitones, 0)
	b.number("Fine tune", -100, 100, 0, unitCents, 0)
	b.number("Level", 0, 1000, 500, unitVolts, 2)
	b.page("Routing", "")
	b.input("Pitch input", input1, 0)
	b.output("Output", output1, sysex.IOAudio)
}

func reverb(b *builder, _ []int) {
	b.page("Reverb", "")
	b.enum("Room", 1, "Chamber", "Hall", "Plate")
	b.number("Time", 100, 30000, 2500, unitMillis, 0)
	b.number("Mix", 0, 100, 30, unitPercent, 0)
	b.page("Routing", "")
	b.at(b.input("Input", input1, sysex.IOAudio)).Min = input1
	b.output("Left output", output1, sysex.IOAudio)
	b.output("Right output", output1+1, sysex.IOAudio)
}

func vca(b *builder, _ []int) {
	b.page("VCA", "")
	b.number("Gain", -700, 120, 0, sysex.UnitGain, 1)
	b.enum("Response", 0, "Linear", "Exponential")
	b.monoRouting()
	b.input("CV input", noBus, 0)
}

func wavefolder(b *builder, _ []int) {
	b.page("Wavefolder", "")
	b.number("Folds", 0, 800, 100, unitNone, 2)
	b.number("Symmetry", -100, 100, 0, unitPercent, 0)
	b.monoRouting()
}

func effect(b *builder, _ []int) {
	b.page("Effect", "")
	b.number("Amount", 0, 100, 50, unitPercent, 0)
	b.monoRouting()
}

func script(b *builder, specifications []int) {
	b.page("Program", "")
	b.chooser("Program", func(state *State, _ *Slot) []string { return state.Scripts })
	effect(b, specifications)
}

func samplePlayer(b *builder, _ []int) {
	b.page("Sample", "1:")
	b.chooser("Folder", func(state *State, _ *Slot) []string { return state.SD.names(card.Samples, "") })
	b.chooser("Sample", func(state *State, s *Slot) []string {
		return state.SD.names(path.Join(card.Samples, s.chosen("folder")), ".wav")
	})
	b.number("Gain", -700, 60, 0, sysex.UnitGain, 1)
	b.input("Trigger input", input1, 0)
	b.output("Output", output1, sysex.IOAudio)
}

// sequencer keeps its steps outside its parameters. Randomise is the only way to change them over MIDI.
func sequencer(b *builder, _ []int) {
	const steps, lowest, span = 16, 48, 24
	b.page("Sequencer", "")
	b.number("Length", 1, steps, steps, unitNone, 0)
	b.enum("Direction", 0, "Forward", "Reverse", "Ping-pong", "Random")
	b.at(b.number("Root", 0, 127, lowest, sysex.UnitNote, 0)).text = func(raw int) string {
		return strings.Fields("C C# D D# E F F# G G# A A# B")[raw%12] + strconv.Itoa(raw/12-1)
	}
	b.at(b.number("Randomise", 0, 1, 0, unitNone, 0)).press = func(s *Slot) {
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(s.Data["sequences"])), 0))
		notes := make([]int, steps)
		for i := range notes {
			notes[i] = lowest + random.IntN(span)
		}
		put(&s.Data, "sequences", marshal([][]int{notes}))
	}
	b.page("Routing", "")
	b.input("Clock input", input1, 0)
	b.output("Pitch output", output1+2, 0)
	b.output("Gate output", output1+3, 0)
}

func wavetable(b *builder, _ []int) {
	const slowest, ratio, steps = 0.05, 300, 16383
	b.page("Wavetable", "")
	b.chooser("Wavetable", func(state *State, _ *Slot) (names []string) {
		for _, name := range state.SD.names(card.Wavetables, ".wav") {
			names = append(names, strings.TrimSuffix(name, path.Ext(name)))
		}
		return names
	})
	b.number("Position", 0, 1000, 0, unitPercent, 1)
	b.at(b.number("Scan speed", 0, steps, 8605, sysex.UnitOwnText, 0)).text = func(raw int) string {
		return fmt.Sprintf("%.3f Hz", slowest*math.Pow(ratio, float64(raw)/steps))
	}
	b.page("Routing", "")
	b.input("Pitch input", input1, 0)
	b.output("Output", output1, sysex.IOAudio)
}

func unless(number, value int) func([]int) bool {
	return func(values []int) bool { return values[number] != value }
}

// builder lays parameters out in order. Its methods return the new parameter's number.
type builder struct {
	layout
	buses  []string
	prefix string
}

func (b *builder) page(name, prefix string) {
	b.pages, b.prefix = append(b.pages, sysex.Page{Name: name}), prefix
}

func (b *builder) channel(index int) {
	b.page("Channel "+strconv.Itoa(index+1), strconv.Itoa(index+1)+":")
}

func (b *builder) at(number int) *parameter { return &b.parameters[number] }

func (b *builder) number(name string, low, high, standard, unit, powerOfTen int) int {
	number, page := len(b.parameters), &b.pages[len(b.pages)-1]
	page.Numbers = append(page.Numbers, number)
	b.parameters = append(b.parameters, parameter{Parameter: sysex.Parameter{
		Name: b.prefix + name, Min: low, Max: high, Default: standard, Unit: unit, PowerOfTen: powerOfTen,
	}})
	return number
}

func (b *builder) enum(name string, standard int, labels ...string) int {
	number := b.number(name, 0, len(labels)-1, standard, sysex.UnitEnum, 0)
	b.at(number).labels = labels
	return number
}

func (b *builder) chooser(name string, files func(*State, *Slot) []string) {
	p := b.at(b.number(name, 0, 0, 0, sysex.UnitChooser, 0))
	p.files, p.key = files, strings.ToLower(name)
}

func (b *builder) input(name string, bus, flags int) int {
	number := b.enum(name, bus, b.buses...)
	b.at(number).IO = sysex.IOInput | flags
	return number
}

func (b *builder) output(name string, bus, flags int) {
	number := b.enum(name, bus, b.buses...)
	mode := b.enum(name+" mode", 0, "Add", "Replace")
	b.at(mode).IO = sysex.IOMode
	b.at(number).IO, b.at(number).mode = sysex.IOOutput|flags, mode
}

func (b *builder) monoRouting() {
	b.page("Routing", "")
	b.at(b.input("Input", input1, sysex.IOAudio)).Min = input1
	b.output("Output", output1, sysex.IOAudio)
}
