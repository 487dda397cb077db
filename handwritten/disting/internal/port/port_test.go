package port

import (
	"reflect"
	"strings"
	"testing"
	"unsafe"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]Target{
		"auto":                      {Kind: Auto},
		"sim":                       {Kind: Simulator},
		"midi:hw:1,0@home":          {Kind: USB, Name: "hw:1,0@home"},
		"serial:COM3":               {Kind: Serial, Name: "COM3", Baud: 31250},
		"serial:/dev/ttyUSB0@38400": {Kind: Serial, Name: "/dev/ttyUSB0", Baud: 38400},
	} {
		if got, err := ParseTarget(text); err != nil || got != want {
			t.Errorf("%s: got %+v (%v), want %+v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"usb": "is not auto, sim", "midi:": "is not auto, sim", "sim:x": "is not auto, sim", "serial:@9600": "is not auto, sim",
		"serial:COM3@fast": "serial:COM3@31250", "serial:COM3@0": "is not a speed",
	} {
		if _, err := ParseTarget(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestFind(t *testing.T) {
	ports := []MIDI{{"disting NT", "a"}, {"disting NT", "b"}, {"Keystep", "c"}, {"Keystep Pro", "d"}}
	for name, want := range map[string]string{
		"keystep": "Keystep (c)", "PRO": "Keystep Pro (d)", "b": "disting NT (b)", "disting NT (a)": "disting NT (a)",
		"/dev/midi9": "/dev/midi9",
		"disting":    `"disting" could be any of disting NT (a), disting NT (b)`,
		"moog":       `no MIDI port is called "moog"; those connected are disting NT (a)`,
	} {
		found, err := Find(ports, name)
		if err == nil && found.String() != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v (%v), want %s", name, found, err, want)
		}
	}
}

func TestPairJoinsDirectionsByName(t *testing.T) {
	inputs := []endpoint{{"Keys", 0}, {"disting NT", 1}, {"disting NT", 2}, {"MIDIIN2 (Hub)", 3}, {"disting NT MIDI IN", 4}}
	outputs := []endpoint{{"Synth", 0}, {"MIDIOUT2 (Hub)", 1}, {"disting NT MIDI OUT", 2}, {"disting NT", 3}, {"disting NT", 4}}
	want := []duplex{
		{MIDI{Name: "disting NT"}, 1, 3}, {MIDI{Name: "disting NT #2"}, 2, 4},
		{MIDI{Name: "MIDIIN2 (Hub)"}, 3, 1}, {MIDI{Name: "disting NT MIDI IN"}, 4, 2},
	}
	pairs := pair(inputs, outputs)
	if !reflect.DeepEqual(pairs, want) {
		t.Errorf("got %v, want %v", pairs, want)
	}
	if found, err := findPair(pairs, portsOf(pairs)[1]); err != nil || found != want[1] {
		t.Errorf("found %v (%v)", found, err)
	}
}

func TestPacketLists(t *testing.T) {
	const time = "\x00\x00\x00\x00\x00\x00\x00\x00"
	if got, want := string(packetList([]byte("abc"))), "\x01\x00\x00\x00"+time+"\x03\x00abc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for aligned, padding := range map[bool]string{false: "", true: "..."} {
		list := []byte("\x02\x00\x00\x00" + time + "\x03\x00abc" + padding + time + "\x02\x00de")
		var got []string
		eachPacket(unsafe.Pointer(&list[0]), aligned, func(data []byte) { got = append(got, string(data)) })
		if !reflect.DeepEqual(got, []string{"abc", "de"}) {
			t.Errorf("aligned %t: got %q", aligned, got)
		}
	}
}
