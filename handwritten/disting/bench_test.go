package disting

import (
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const readEverything = `{"detail": "full"}`

// loadVoice fills a module with a synthesizer voice of ten of its own algorithms.
func loadVoice(module *rig.Rig) {
	for _, guid := range []string{"clck", "eucp", "lfo ", "envq", "vcow", "djfi", "vcam", "delt", "revb", "mix2"} {
		module.Panel(&sysex.Add{GUID: guid})
	}
}

// readOneByOne is the way to compare with: it knows every parameter already, and asks for each value.
func readOneByOne(tb testing.TB, link *client.Client, counts []int) {
	ask := func(_ any, err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	ask(client.Ask[sysex.Text](tb.Context(), link, sysex.Query{Op: sysex.AskPresetName}))
	ask(client.Ask[sysex.SlotCount](tb.Context(), link, sysex.Query{Op: sysex.AskSlotCount}))
	for slot, count := range counts {
		ask(client.Ask[sysex.Slot](tb.Context(), link, sysex.Query{Op: sysex.AskSlot, Slot: slot}))
		for number := range count {
			ask(client.Ask[sysex.Value](tb.Context(), link, sysex.Query{Op: sysex.AskValue, Slot: slot, Number: number}))
		}
	}
}

func parameterCounts(module *rig.Rig) []int {
	var slots sysex.SlotCount
	module.Peek(sysex.Query{Op: sysex.AskSlotCount}, &slots)
	counts := make([]int, slots.Slots)
	for slot := range counts {
		module.Peek(sysex.Query{Op: sysex.AskParameterCount, Slot: slot}, (*sysex.Count)(&counts[slot]))
	}
	return counts
}

func TestWarmReadTakesAFifthOfTheMessages(t *testing.T) {
	onModule(t, deviceCatalogue(t), func(u user, module *rig.Rig) {
		loadVoice(module)
		cold := u.ok("get_current_preset", readEverything)
		module.Requests()
		if warm := u.ok("get_current_preset", readEverything); string(warm) != string(cold) {
			u.Error("the warm reading differs from the cold one")
		}
		warm := len(module.Requests())
		link := client.New(module.Connect(), 0)
		defer link.Close()
		readOneByOne(u, link, parameterCounts(module))
		if oneByOne := len(module.Requests()); warm*5 > oneByOne {
			u.Errorf("%d messages warm, %d one by one", warm, oneByOne)
		}
		u.ok("get_current_preset", `{}`, `{"detail": "compact"}`)
	})
}

// BenchmarkReadPreset reads ten slots over a paced cable. A USB message takes one 1 ms frame, and a microsecond a byte.
func BenchmarkReadPreset(b *testing.B) {
	usbPace := func(bytes int) time.Duration { return time.Millisecond + time.Duration(bytes)*time.Microsecond }
	for _, cable := range []struct {
		name string
		pace func(int) time.Duration
	}{{"USB", usbPace}, {"DIN", rig.DINPace}} {
		measure := func(name string, prepare func(*testing.B, *rig.Rig) (read func())) {
			b.Run(cable.name+"/"+name, func(b *testing.B) {
				module := rig.New(b, deviceCatalogue(b))
				module.Pace = cable.pace
				loadVoice(module)
				read := prepare(b, module)
				module.Requests()
				for b.Loop() {
					read()
				}
				b.ReportMetric(float64(len(module.Requests()))/float64(b.N), "messages/op")
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
			})
		}
		measure("cold", func(b *testing.B, module *rig.Rig) func() {
			return func() {
				u, _ := start(b, &computer{module: module}, b.TempDir())
				u.call("get_current_preset", readEverything)
			}
		})
		measure("warm", func(b *testing.B, module *rig.Rig) func() {
			u, _ := start(b, &computer{module: module}, b.TempDir())
			u.ok("get_current_preset", readEverything)
			return func() { u.call("get_current_preset", readEverything) }
		})
		measure("one-by-one", func(b *testing.B, module *rig.Rig) func() {
			link, counts := client.New(module.Connect(), 0), parameterCounts(module)
			b.Cleanup(func() { _ = link.Close() })
			return func() { readOneByOne(b, link, counts) }
		})
	}
}
