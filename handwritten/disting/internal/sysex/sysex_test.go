package sysex_test

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

func addFrames(f *testing.F) {
	catalogue := sim.Builtin()
	module := sim.New(catalogue, catalogue.NewState())
	for op := range replies() {
		if frame, _ := sysex.Encode(0, &sysex.Query{Op: op, Slot: 2, Number: 1}); op != sysex.AskScreen {
			f.Add(append(frame.Bytes(), module.Handle(frame)...), uint8(op))
		}
	}
	for _, command := range []sysex.Command{
		&sysex.Add{GUID: "lfo "}, &sysex.Move{From: 3}, &sysex.SetValue{Number: 1, Value: -1},
		&sysex.MapMIDI{Version: 7}, &sysex.LoadPreset{Path: "/presets/Demo.json", Append: true},
	} {
		frame, _ := sysex.Encode(0, command)
		f.Add(append(frame.Bytes(), "\xF0\x00\x21\xF8\x27\x6D\x00\x60\x90\x03\xF7"...), uint8(1))
	}
}

// FuzzScanner compares the scanner, fed in pieces, with a regular expression over the whole stream.
func FuzzScanner(f *testing.F) {
	addFrames(f)
	frame := regexp.MustCompile(`\x{F0}\x00\x21\x27\x6D\x00[\x00-\x7F]+\x{F7}`)
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		if len(stream) > 32<<10 {
			t.Skip("a frame this long is dropped")
		}
		var runes, got []rune
		for _, b := range stream {
			if b < 0xF8 {
				runes = append(runes, rune(b))
			}
		}
		var scanner sysex.Scanner
		for chunk := range slices.Chunk(stream, int(piece)+1) {
			for _, found := range scanner.Feed(chunk) {
				for _, b := range found.Bytes() {
					got = append(got, rune(b))
				}
			}
		}
		if want := strings.Join(frame.FindAllString(string(runes), -1), ""); string(got) != want {
			t.Errorf("got %q, want %q", string(got), want)
		}
	})
}

// FuzzMessages gives any frames to both ends: what decodes must encode and decode to the same, and the simulator must survive.
func FuzzMessages(f *testing.F) {
	addFrames(f)
	catalogue := sim.Builtin()
	f.Fuzz(func(t *testing.T, stream []byte, _ uint8) {
		module := sim.New(catalogue, catalogue.NewState())
		var scanner sysex.Scanner
		for _, frame := range scanner.Feed(stream) {
			module.Handle(frame)
			q, body, ok := sysex.Answered(frame)
			if !ok {
				continue
			}
			first, second := replies()[q.Op], replies()[q.Op]
			if sysex.DecodeReply(body, first) != nil {
				continue
			}
			again, err := sysex.EncodeReply(0, q, first)
			if err != nil {
				t.Fatalf("%+v does not encode: %v", first, err)
			}
			if _, body, _ = sysex.Answered(again); sysex.DecodeReply(body, second) != nil || !reflect.DeepEqual(first, second) {
				t.Errorf("%+v became %+v", first, second)
			}
		}
	})
}

func TestOverlongFrameIsDropped(t *testing.T) {
	var scanner sysex.Scanner
	const room = 32<<10 - 6 // the header, the id and the command take the rest
	long := sysex.Frame{Op: sysex.AskLabels, Payload: make([]byte, room+1)}.Bytes()
	longest := sysex.Frame{Op: sysex.AskLabels, Payload: make([]byte, room)}
	if got := scanner.Feed(append(long, longest.Bytes()...)); !reflect.DeepEqual(got, []sysex.Frame{longest}) {
		t.Errorf("got %d frames, want only the one of 32 KiB", len(got))
	}
}

func TestWhatDoesNotFitIsNotSent(t *testing.T) {
	for want, request := range map[string]sysex.Request{
		"128 does not fit":   &sysex.Remove{Slot: 128},
		"32768 does not fit": &sysex.SetValue{Value: 32768},
		"16 does not fit":    &sysex.MapMIDI{MIDI: sysex.MIDI{Channel: 16}},
		`"é" is not plain`:   &sysex.NamePreset{Name: "é"},
		`"a\x00" is not`:     &sysex.NamePreset{Name: "a\x00"},
		`"\xf7" is not`:      &sysex.SetText{Text: "\xF7"},
		"not 4 characters":   &sysex.Add{GUID: "lfo"},
	} {
		if _, err := sysex.Encode(0, request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", request, err, want)
		}
	}
}

func TestEchoedQueryAnswersNothing(t *testing.T) {
	for op := range replies() {
		frame, _ := sysex.Encode(0, &sysex.Query{Op: op, Slot: 1, Number: 2})
		if q, _, ok := sysex.Answered(frame); ok {
			t.Errorf("% X is taken to answer %+v", frame.Bytes(), q)
		}
	}
}

func TestSlotEndings(t *testing.T) {
	full, style := strings.Repeat("n", 24), "\x01\x00\x00\x00\x00\x00"
	for body, want := range map[string]sysex.Slot{
		"dely" + "Echo":             {GUID: "dely", Name: "Echo"},
		"dely" + "Echo\x00" + style: {GUID: "dely", Name: "Echo"},
		"dely" + "Echo\x00" + style + "\x01\x00\x00\x05\x09": {GUID: "dely", Name: "Echo"},
		"dely" + full + style + "\x01\x00\x00\x05":           {GUID: "dely", Name: full, Specifications: []int{5}},
	} {
		var got sysex.Slot
		if err := sysex.DecodeReply([]byte(body), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v (%v), want %+v", body, got, err, want)
		}
	}
}

func TestAddTakesFewerSpecifications(t *testing.T) {
	full, _ := sysex.Encode(0, &sysex.Add{GUID: "lfo ", Specifications: [3]int{4}})
	short := sysex.Frame{Op: full.Op, Payload: bytes.Clone(full.Payload[:7])}
	if got, err := sysex.DecodeRequest(short); err != nil || !reflect.DeepEqual(got, &sysex.Add{GUID: "lfo ", Specifications: [3]int{4}}) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestVersionOrder(t *testing.T) {
	for text, want := range map[string]bool{
		"v1.9.0": true, "1.12": true, "1.12.9beta2": true, "1.13.0beta": false, "v1.13": false, "v1.100.0": false, "2": false, "dev": false,
	} {
		if got := (sysex.Version{Text: text}).Before(1, 13, 0); got != want {
			t.Errorf("%s before 1.13.0: got %t", text, got)
		}
	}
}
