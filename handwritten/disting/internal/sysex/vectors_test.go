package sysex_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(strings.ReplaceAll(string(text), " ", ""))
	return err
}

type fields = map[string]any

type message struct {
	Name                          string
	SysexID                       byte
	Request, Response             hexBytes
	RequestFields, ResponseFields fields
	ResponseParts                 []struct {
		Hex    hexBytes
		Repeat int
	}
}

type vectors struct {
	Int16 []struct {
		Value int
		Hex   hexBytes
	}
	Messages []message
	Streams  []struct {
		Name           string
		Chunks, Frames []hexBytes
	}
}

func readVectors(t *testing.T) vectors {
	data := shareddata.Read(t, "disting/wire-vectors.json")
	var v vectors
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	if len(v.Int16) == 0 || len(v.Messages) == 0 || len(v.Streams) == 0 {
		t.Fatal("a kind of vector is missing")
	}
	return v
}

func TestIntegerVectors(t *testing.T) {
	for _, v := range readVectors(t).Int16 {
		frame, err := sysex.EncodeReply(0, sysex.Query{Op: sysex.AskLibrarySize}, new(sysex.Count(v.Value)))
		if err != nil || !bytes.Equal(frame.Payload, v.Hex) {
			t.Errorf("%d is encoded as % X (%v), want % X", v.Value, frame.Payload, err, v.Hex)
		}
		var got sysex.Count
		if err := sysex.DecodeReply(v.Hex, &got); err != nil || int(got) != v.Value {
			t.Errorf("% X is decoded as %d (%v), want %d", v.Hex, got, err, v.Value)
		}
	}
}

func TestStreamVectors(t *testing.T) {
	for _, v := range readVectors(t).Streams {
		var scanner sysex.Scanner
		var got []hexBytes
		for _, chunk := range v.Chunks {
			for _, frame := range scanner.Feed(chunk) {
				got = append(got, frame.Bytes())
			}
		}
		if !reflect.DeepEqual(got, v.Frames) {
			t.Errorf("%s: got % X, want % X", v.Name, got, v.Frames)
		}
	}
}

func TestMessageVectors(t *testing.T) {
	for _, m := range readVectors(t).Messages {
		t.Run(m.Name, func(t *testing.T) {
			for _, part := range m.ResponseParts {
				m.Response = append(m.Response, bytes.Repeat(part.Hex, part.Repeat)...)
			}
			if m.Request == nil && m.Response == nil {
				t.Fatal("nothing to check")
			}
			if m.Request != nil {
				checkRequest(t, m)
			}
			if m.Response != nil {
				checkResponse(t, m)
			}
		})
	}
}

func onlyFrame(t *testing.T, id byte, data []byte) sysex.Frame {
	scanner := sysex.Scanner{ID: id}
	frames := scanner.Feed(data)
	if len(frames) != 1 {
		t.Fatalf("found %d frames", len(frames))
	}
	return frames[0]
}

func checkRequest(t *testing.T, m message) {
	request, err := sysex.DecodeRequest(onlyFrame(t, m.SysexID, m.Request))
	if err != nil {
		t.Fatal(err)
	}
	checkFields(t, requestFields(request), m.RequestFields)
	if frame, err := sysex.Encode(m.SysexID, request); err != nil || !bytes.Equal(frame.Bytes(), m.Request) {
		t.Errorf("encoded as % X (%v), want % X", frame.Bytes(), err, m.Request)
	}
}

func checkResponse(t *testing.T, m message) {
	q, body, ok := sysex.Answered(onlyFrame(t, m.SysexID, m.Response))
	if !ok {
		t.Fatal("it answers no query")
	}
	if frame, _ := sysex.Encode(m.SysexID, &q); m.Request != nil && !bytes.Equal(frame.Bytes(), m.Request) {
		t.Errorf("it is matched to % X, want % X", frame.Bytes(), m.Request)
	}
	reply := replies()[q.Op]
	if err := sysex.DecodeReply(body, reply); err != nil {
		t.Fatal(err)
	}
	got := requestFields(&q)
	for name, value := range replyFields(reply, body) {
		got[name] = value
	}
	got["frameBytes"] = len(m.Response)
	checkFields(t, got, m.ResponseFields)

	// These carry padding, unknown flags or a missing ending, which decoding drops.
	lossy := []string{
		"algorithm-info-guid-with-space-no-tail", "slot-padded-name", "preset-name-padded", "info-no-flags-byte",
		"all-values-flags", "value-other-flag", "pages-cut-short",
	}
	frame, err := sysex.EncodeReply(m.SysexID, q, reply)
	if err != nil || bytes.Equal(frame.Bytes(), m.Response) == slices.Contains(lossy, m.Name) {
		t.Errorf("encoded as % X (%v), from % X", frame.Bytes(), err, m.Response)
	}
}

func checkFields(t *testing.T, got, want fields) {
	t.Helper()
	data, err := json.Marshal(got)
	if err != nil {
		t.Fatal(err)
	}
	got = nil
	if err := json.Unmarshal(bytes.ReplaceAll(data, []byte("null"), []byte("[]")), &got); err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if !reflect.DeepEqual(got[name], value) {
			t.Errorf("%s is %v, want %v", name, got[name], value)
		}
	}
}

func replies() map[sysex.Op]sysex.Reply {
	return map[sysex.Op]sysex.Reply{
		sysex.AskScreen: new(sysex.Screen), sysex.AskVersion: new(sysex.Version), sysex.AskLibrarySize: new(sysex.Count),
		sysex.AskAlgorithm: new(sysex.Algorithm), sysex.AskSlot: new(sysex.Slot), sysex.AskPresetName: new(sysex.Text),
		sysex.AskParameterCount: new(sysex.Count), sysex.AskParameter: new(sysex.Parameter), sysex.AskValues: new(sysex.Values),
		sysex.AskValue: new(sysex.Value), sysex.AskUnits: new(sysex.Strings), sysex.AskLabels: new(sysex.Strings),
		sysex.AskMapping: new(sysex.Mapping), sysex.AskText: new(sysex.Text), sysex.AskPages: new(sysex.Pages),
		sysex.AskGoverned: new(sysex.Numbers), sysex.AskPaths: new(sysex.Paths), sysex.AskSlotCount: new(sysex.SlotCount),
		sysex.AskRouting: new(sysex.Routing), sysex.AskLoad: new(sysex.Load),
	}
}

// requestFields spells a request as the vectors do.
func requestFields(request sysex.Request) fields {
	switch r := request.(type) {
	case *sysex.Query:
		return fields{"slot": r.Slot, "parameter": r.Number, "index": r.Number}
	case *sysex.Add:
		return fields{"guid": r.GUID, "specifications": r.Specifications}
	case *sysex.Remove:
		return fields{"slot": r.Slot}
	case *sysex.LoadPreset:
		return fields{"append": r.Append, "path": r.Path}
	case *sysex.SavePreset:
		return fields{"option": r.Option}
	case *sysex.Move:
		return fields{"from": r.From, "to": r.To}
	case *sysex.LoadPlugin:
		return fields{"guid": r.GUID}
	case *sysex.ShowView:
		return fields{"mode": r.View}
	case *sysex.SetValue:
		return fields{"slot": r.Slot, "parameter": r.Number, "value": r.Value}
	case *sysex.NamePreset:
		return fields{"name": r.Name}
	case *sysex.NameSlot:
		return fields{"slot": r.Slot, "name": r.Name}
	case *sysex.SetText:
		return fields{"slot": r.Slot, "parameter": r.Number, "text": r.Text}
	case *sysex.Focus:
		return fields{"slot": r.Slot, "parameter": r.Number}
	case *sysex.MapCV:
		return fields{"slot": r.Slot, "parameter": r.Number, "version": r.Version, "cv": cvFields(r.CV)}
	case *sysex.MapMIDI:
		return fields{"slot": r.Slot, "parameter": r.Number, "version": r.Version, "midi": midiFields(r.MIDI)}
	case *sysex.MapI2C:
		return fields{"slot": r.Slot, "parameter": r.Number, "version": r.Version, "i2c": i2cFields(r.I2C)}
	}
	return fields{}
}

func cvFields(m sysex.CV) fields {
	return fields{"source": m.Source, "input": m.Bus, "unipolar": m.Unipolar, "gate": m.Gate, "volts": m.Volts, "delta": m.Delta}
}

func midiFields(m sysex.MIDI) fields {
	return fields{
		"cc": m.CC, "enabled": m.Enabled, "symmetric": m.Symmetric, "aftertouch": m.Aftertouch,
		"channel": m.Channel, "relative": m.Relative, "type": m.Type, "min": m.Min, "max": m.Max,
	}
}

func i2cFields(m sysex.I2C) fields {
	return fields{"cc": m.CC, "enabled": m.Enabled, "symmetric": m.Symmetric, "min": m.Min, "max": m.Max}
}

// replyFields spells a reply as the vectors do.
func replyFields(reply sysex.Reply, body []byte) fields {
	var items []fields
	switch r := reply.(type) {
	case *sysex.Version:
		return fields{"version": r.Text, "date": r.Date}
	case *sysex.Count:
		return fields{"count": r}
	case *sysex.Text:
		return fields{"name": r, "text": r}
	case *sysex.Strings, *sysex.Paths:
		return fields{"strings": r}
	case *sysex.Numbers:
		return fields{"affected": r}
	case *sysex.Algorithm:
		for _, s := range r.Specifications {
			items = append(items, fields{"name": s.Name, "min": s.Min, "max": s.Max, "default": s.Default, "type": s.Type})
		}
		return fields{"guid": r.GUID, "name": r.Name, "specifications": items, "isPlugin": r.Plugin, "isLoaded": !r.Unloaded, "filename": r.File}
	case *sysex.Slot:
		return fields{"guid": r.GUID, "name": r.Name, "specifications": r.Specifications}
	case *sysex.Parameter:
		return fields{"min": r.Min, "max": r.Max, "default": r.Default, "unit": r.Unit, "name": r.Name, "powerOfTen": r.PowerOfTen, "ioFlags": r.IO}
	case *sysex.Value:
		return fields{"value": r.Raw, "disabled": r.Disabled}
	case *sysex.Values:
		var values, disabled []int
		for number, value := range *r {
			if values = append(values, value.Raw); value.Disabled {
				disabled = append(disabled, number)
			}
		}
		return fields{"values": values, "disabled": disabled}
	case *sysex.Pages:
		for _, page := range *r {
			items = append(items, fields{"name": page.Name, "parameters": page.Numbers})
		}
		return fields{"pages": items, "declaredPages": body[0], "truncated": len(items) < int(body[0])}
	case *sysex.Mapping:
		return fields{"version": r.Version, "cv": cvFields(r.CV), "midi": midiFields(r.MIDI), "i2c": i2cFields(r.I2C), "performancePage": r.PerformancePage}
	case *sysex.SlotCount:
		return fields{"count": r.Slots, "inputs": r.Buses.Inputs, "outputs": r.Buses.Outputs, "aux": r.Buses.Aux}
	case *sysex.Routing:
		// Masks 3 and 4 have no known meaning, and are not kept. Encoding the reply again shows that they were empty.
		return fields{"inputBuses": r.Reads, "outputBuses": r.Writes, "replaceBuses": r.Replaces, "mappingBuses": r.MappingReads, "mask3": nil, "mask4": nil}
	case *sysex.Load:
		return fields{"audioPercent": r.Audio, "overallPercent": r.Overall, "slotPercent": r.Slots}
	case *sysex.Screen:
		for at, level := range r {
			if level > 0 {
				items = append(items, fields{"x": at % sysex.ScreenWidth, "y": at / sysex.ScreenWidth, "level": level})
			}
		}
		return fields{"width": sysex.ScreenWidth, "height": sysex.ScreenHeight, "litPixels": items}
	}
	return nil
}
