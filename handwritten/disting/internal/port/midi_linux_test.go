package port

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unsafe"
)

func TestListALSA(t *testing.T) {
	got, err := listALSA(fstest.MapFS{
		"cards": {Data: []byte(` 0 [PCH            ]: HDA-Intel - HDA Intel PCH
                      HDA Intel PCH at 0xf7f10000 irq 32
 1 [NT             ]: USB-Audio - disting NT
                      Expert Sleepers disting NT at usb-0000:00:14.0-2, high speed
12 [UM             ]: USB-Audio - UM - ONE
                      UM-ONE at usb-0000:00:14.0-3, full speed
`)},
		"card0/pcm0p/info": {}, "card1/midi0": {}, "card12/midi0": {}, "card12/midi1": {},
	})
	want := []MIDI{{"disting NT", "/dev/snd/midiC1D0"}, {"UM - ONE", "/dev/snd/midiC12D0"}, {"UM - ONE", "/dev/snd/midiC12D1"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
	if got, err := listALSA(fstest.MapFS{}); got != nil || err != nil {
		t.Errorf("without sound: got %v (%v)", got, err)
	}
}

func TestOrdinaryFileIsNotAPort(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (Native{}).OpenMIDI(MIDI{Name: path}); err == nil || !strings.Contains(err.Error(), "is not a MIDI device") {
		t.Errorf("got %v", err)
	}
}

// The size is part of the ioctl's number.
func TestRawMIDIParamsSize(t *testing.T) {
	want := map[uintptr]uintptr{4: 32, 8: 48}[unsafe.Sizeof(uintptr(0))]
	if got := unsafe.Sizeof(rawMIDIParams{}); got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}
