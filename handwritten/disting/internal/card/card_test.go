package card_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const demo = "/presets/Demo.json"

func onCard(t *testing.T, test func(*testing.T, *card.Card, *rig.Rig)) {
	synctest.Test(t, func(t *testing.T) {
		module := rig.New(t, sim.Builtin())
		link := client.New(module.Connect(), 0)
		defer link.Close()
		test(t, &card.Card{Link: link}, module)
	})
}

func read(module *rig.Rig, name string) []byte {
	return module.Card(sysex.CardRequest{Action: sysex.ReadFile, Path: name}).Data
}

// Whichever step goes wrong, and however, the file is the old one or the new one, and success means the new.
func TestFailedWriteLeavesAWholeFile(t *testing.T) {
	fresh := bytes.Repeat([]byte{0, 0xF7, 0xFF}, 500)
	refusal, _ := sysex.EncodeCardReply(0, sysex.CardReply{Failed: true, Reason: "disk full"})
	for _, trouble := range []string{"refused", "request lost", "reply lost", "cancelled", "done twice"} {
		for step := range 12 {
			onCard(t, func(t *testing.T, c *card.Card, module *rig.Rig) {
				old, left := read(module, demo), step+1
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				module.SetFault(func(request sysex.Request, deliver func() []byte) [][]byte {
					if _, isCard := request.(*sysex.CardRequest); !isCard {
						return [][]byte{deliver()}
					} else if left--; left != 0 {
						return [][]byte{deliver()}
					}
					switch trouble {
					case "refused":
						return [][]byte{refusal.Bytes()}
					case "request lost":
						return nil
					case "reply lost":
						deliver()
						return nil
					case "cancelled":
						cancel()
						return [][]byte{deliver()}
					}
					defer deliver()
					return [][]byte{deliver()}
				})
				err := c.Write(ctx, []card.Upload{{Path: demo, Data: fresh}}, nil)
				if now := read(module, demo); !bytes.Equal(now, fresh) && (err == nil || !bytes.Equal(now, old)) {
					t.Errorf("%s at step %d: %v, and the file has %d bytes", trouble, step, err, len(now))
				}
			})
		}
	}
}

func TestLateReplyIsNotTakenForTheNext(t *testing.T) {
	onCard(t, func(t *testing.T, c *card.Card, module *rig.Rig) {
		module.Pace = func(int) time.Duration { return 2 * time.Second }
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.List(ctx, "/samples"); err == nil {
			t.Fatal("it did not time out")
		}
		if files, err := c.List(t.Context(), "/presets"); err != nil || len(files) != 1 {
			t.Errorf("got %v, %v", files, err)
		}
	})
}

func TestUnexpectedAnswersStopARead(t *testing.T) {
	for want, payload := range map[string]string{
		"listing says": "\x00\x02\x01\x02", "pairs of nibbles": "\x00\x02\x11\x02", "answers operation 03": "\x00\x03", "status is 05": "\x05", `says "busy"`: "\x01busy\x00",
	} {
		onCard(t, func(t *testing.T, c *card.Card, module *rig.Rig) {
			file, _ := c.Stat(t.Context(), demo)
			module.SetFault(func(sysex.Request, func() []byte) [][]byte {
				return [][]byte{sysex.Frame{Op: sysex.OpCard, Payload: []byte(payload)}.Bytes()}
			})
			if _, err := c.Read(t.Context(), file, nil); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

// Over DIN this file takes a minute each way, which no timeout may cut short.
func TestLongTransfersReportProgress(t *testing.T) {
	onCard(t, func(t *testing.T, c *card.Card, module *rig.Rig) {
		module.Pace = rig.DINPace
		module.SetFault(func(_ sysex.Request, deliver func() []byte) (parts [][]byte) {
			for reply := deliver(); len(reply) > 0; reply = reply[min(len(reply), 256):] {
				parts = append(parts, reply[:min(len(reply), 256)])
			}
			return parts
		})
		data, reports := bytes.Repeat([]byte("wave"), 25_000), 0
		c.Progress = func(int, int, string) { reports++ }
		err := c.Write(t.Context(), []card.Upload{{Path: "/long.wav", Data: data}}, &card.Meter{Total: len(data)})
		file, _ := c.Stat(t.Context(), "/long.wav")
		up := reports
		back, readErr := c.Read(t.Context(), file, &card.Meter{Total: len(data)})
		if err != nil || readErr != nil || !bytes.Equal(back, data) || up < 100 || reports-up < 100 {
			t.Errorf("%v, %v, %d bytes, %d and %d reports", err, readErr, len(back), up, reports-up)
		}
	})
}
