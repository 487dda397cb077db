package sysex

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestCardRequests(t *testing.T) {
	for want, request := range map[string]*CardRequest{
		"01 2F 50": {Action: ListFolder, Path: "/"},
		"08 78":    {Action: Rescan},
		"06 00 7A": {Action: Remount},
		"04 2F 61 00 01" + strings.Repeat(" 00", 19) + " 01 04 01 65": {Action: WriteFile, Path: "/a", Create: true, Data: []byte("A")},
		"05 2F 61 00 2F 62 00 5A":                                     {Action: RenameFile, Path: "/a", To: "/b"},
	} {
		frame, err := Encode(0, request)
		back, backErr := DecodeRequest(frame)
		if got := fmt.Sprintf("% X", frame.Payload); got != want || err != nil || backErr != nil || !reflect.DeepEqual(back, request) {
			t.Errorf("got %s (%v) and back %+v (%v), want %s", got, err, back, backErr, want)
		}
	}
}

// A folder of 300 bytes from 2025-12-15 13:45:58, worked out by hand from the protocol's description.
const listing = "\x00\x01" + "\x50" + "\x01\x37\x0F" + "\x01\x5B\x3D" + "\x00\x00\x00\x00\x00\x00\x00\x00\x02\x2C" + "a\x00"

func TestCardListing(t *testing.T) {
	want := []Entry{{Name: "a", Folder: true, Size: 300, Modified: time.Date(2025, 12, 15, 13, 45, 58, 0, time.UTC)}}
	for _, end := range []string{"", "\x00", strings.Repeat("\x00", 20)} {
		if reply, err := DecodeCardReply([]byte(listing + end)); err != nil || !reflect.DeepEqual(reply.Entries, want) {
			t.Errorf("got %+v, %v", reply, err)
		}
	}
}

func FuzzCardReply(f *testing.F) {
	f.Add([]byte(listing))
	f.Add([]byte("\x00\x02\x04\x01"))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if reply, err := DecodeCardReply(payload); err == nil && 2*len(reply.Data)+18*len(reply.Entries) > len(payload) {
			t.Errorf("%d bytes became %+v", len(payload), reply)
		}
	})
}
