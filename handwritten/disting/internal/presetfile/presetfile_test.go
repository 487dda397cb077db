package presetfile

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

const sample = `{"kind": "disting NT preset", "name": "A  ", "slots": [
	{"guid": "samp", "triggers": [{"folder": "Kit", "sample": "a.wav"}, {"folder": "../Up"}], "saveFolder": "Out"},
	{"guid": "lua ", "program": "sub/b.lua", "wavetable": 3}], "ui": {}}`

func TestNeeds(t *testing.T) {
	file, err := Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := file.Needs(), []string{"/programs/lua/sub/b.lua", "/samples/Kit/a.wav", "/samples/Up"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("\ufeff" + sample)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Decode([]byte(text))
		if err != nil {
			return
		}
		for _, need := range file.Needs() {
			if strings.Contains(need+"/", "/../") {
				t.Errorf("it needs %s", need)
			}
		}
		for index, slot := range file.Slots {
			if only, err := Parse(file.Only(index)); err != nil || len(only.Slots) != 1 || !bytes.Equal(only.Slots[0].JSON, slot.JSON) {
				t.Errorf("slot %d alone is %s: %v", index, file.Only(index), err)
			}
		}
	})
}
