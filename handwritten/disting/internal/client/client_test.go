package client_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

var frequency = sysex.Query{Op: sysex.AskValue, Slot: 2, Number: 1}

// connected runs a test on a fake clock, which also fails it if a goroutine is left over.
func connected(t *testing.T, pace func(int) time.Duration, test func(*testing.T, *rig.Rig, *client.Client)) {
	synctest.Test(t, func(t *testing.T) {
		module := rig.New(t, sim.Builtin())
		module.Pace = pace
		c := client.New(module.Connect(), 0)
		defer c.Close()
		test(t, module, c)
	})
}

func TestOldReplyIsNotTakenForFresh(t *testing.T) {
	for name, oldFirst := range map[string]bool{"before the fresh one": true, "after it": false} {
		t.Run(name, func(t *testing.T) {
			connected(t, nil, func(t *testing.T, module *rig.Rig, c *client.Client) {
				var held []byte
				asked := 0
				module.SetFault(func(_ sysex.Request, deliver func() []byte) [][]byte {
					switch asked++; {
					case asked == 1:
						held = deliver()
						return nil
					case asked == 3 && oldFirst:
						return [][]byte{held, deliver()}
					case asked == 3:
						return [][]byte{deliver(), held}
					}
					return [][]byte{deliver()}
				})
				for _, want := range []int{1000, 440} {
					if got, err := client.Ask[sysex.Value](t.Context(), c, frequency); err != nil || got.Raw != want {
						t.Errorf("got %d (%v), want %d", got.Raw, err, want)
					}
					module.Panel(&sysex.SetValue{Slot: 2, Number: 1, Value: 440})
				}
			})
		})
	}
}

func TestSlowModuleStillGivesFreshValues(t *testing.T) {
	connected(t, func(int) time.Duration { return 150 * time.Millisecond }, func(t *testing.T, _ *rig.Rig, c *client.Client) {
		for want := 100; want < 130; want++ {
			if err := c.Send(&sysex.SetValue{Slot: 2, Number: 1, Value: want}); err != nil {
				t.Fatal(err)
			}
			if got, err := client.Ask[sysex.Value](t.Context(), c, frequency); err != nil || got.Raw != want {
				t.Fatalf("got %d (%v), want %d", got.Raw, err, want)
			}
		}
	})
}

func TestScreenshotOverDINIsAskedForOnce(t *testing.T) {
	connected(t, rig.DINPace, func(t *testing.T, module *rig.Rig, c *client.Client) {
		module.Panel(&sysex.Wake{})
		module.SetFault(func(_ sysex.Request, deliver func() []byte) [][]byte {
			return slices.Collect(slices.Chunk(deliver(), 64))
		})
		screen, err := client.Ask[sysex.Screen](t.Context(), c, sysex.Query{Op: sysex.AskScreen})
		if requests := module.Requests(); err != nil || len(requests) != 1 || slices.Max(screen[:]) != sysex.ScreenWhite {
			t.Errorf("%d requests: %v", len(requests), err)
		}
	})
}

func TestClockBytesDoNotKeepADeadLinkAlive(t *testing.T) {
	connected(t, rig.DINPace, func(t *testing.T, module *rig.Rig, c *client.Client) {
		module.SetFault(func(_ sysex.Request, deliver func() []byte) [][]byte {
			return append([][]byte{deliver()[:9]}, slices.Repeat([][]byte{{0xF8}}, 3000)...)
		})
		start := time.Now()
		if _, err := client.Ask[sysex.Value](t.Context(), c, frequency); !errors.Is(err, client.ErrNoReply) || time.Since(start) > 6*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestWaitingForAReplyEnds(t *testing.T) {
	for name, c := range map[string]struct {
		pace        func(int) time.Duration
		fault       rig.Fault
		least, most time.Duration
	}{
		"silence": {nil, rig.Dead, 2700 * time.Millisecond, 2700 * time.Millisecond},
		"a frame without end": {func(int) time.Duration { return 100 * time.Millisecond }, func(_ sysex.Request, deliver func() []byte) [][]byte {
			return append([][]byte{deliver()[:9]}, slices.Repeat([][]byte{{0}}, 1000)...)
		}, 30 * time.Second, 35 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			connected(t, c.pace, func(t *testing.T, module *rig.Rig, link *client.Client) {
				module.SetFault(c.fault)
				start := time.Now()
				_, err := client.Ask[sysex.Value](t.Context(), link, frequency)
				if took := time.Since(start); !errors.Is(err, client.ErrNoReply) || took < c.least || took > c.most {
					t.Errorf("got %v after %v of the fake clock", err, took)
				}
				if tries := len(module.Requests()); c.pace == nil && tries != 6 {
					t.Errorf("it tried %d times", tries)
				}
			})
		})
	}
}

func TestSilenceIsToldFromADeadLink(t *testing.T) {
	connected(t, nil, func(t *testing.T, module *rig.Rig, c *client.Client) {
		module.SetFault(rig.Silent(sysex.AskLabels))
		start := time.Now()
		for number := range 100 {
			if _, ok, err := client.AskOptional[sysex.Strings](t.Context(), c, sysex.Query{Op: sysex.AskLabels, Number: number}); ok || err != nil {
				t.Fatalf("got %t, %v", ok, err)
			}
		}
		if took := time.Since(start); took > 5*time.Second {
			t.Errorf("100 silences took %v of the fake clock", took)
		}
		module.SetFault(nil)
		if labels, ok, err := client.AskOptional[sysex.Strings](t.Context(), c, sysex.Query{Op: sysex.AskLabels, Number: 1}); !ok || len(labels) != 4 {
			t.Errorf("once it answers: got %q (%v)", labels, err)
		}
		module.SetFault(rig.Dead)
		if _, _, err := client.AskOptional[sysex.Strings](t.Context(), c, sysex.Query{Op: sysex.AskLabels}); !errors.Is(err, client.ErrNoReply) {
			t.Errorf("on a dead link: got %v", err)
		}
	})
}

func TestCancellingStopsAQuery(t *testing.T) {
	connected(t, nil, func(t *testing.T, module *rig.Rig, c *client.Client) {
		module.SetFault(rig.Dead)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := client.Ask[sysex.Value](ctx, c, frequency); !errors.Is(err, context.DeadlineExceeded) || len(module.Requests()) != 1 {
			t.Errorf("got %v", err)
		}
	})
}

// stuck is a port that nobody reads or writes.
type stuck struct {
	*io.PipeReader
	*io.PipeWriter
}

func (s stuck) Close() error { return errors.Join(s.PipeReader.Close(), s.PipeWriter.Close()) }

func TestStuckPortFailsTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, _ := io.Pipe()
		_, out := io.Pipe()
		c := client.New(stuck{in, out}, 0)
		defer c.Close()
		if _, err := client.Ask[sysex.Value](t.Context(), c, frequency); !errors.Is(err, client.ErrGone) {
			t.Errorf("got %v", err)
		}
	})
}
