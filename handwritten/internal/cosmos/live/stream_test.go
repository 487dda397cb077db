package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func wantText(t *testing.T, stream *livetest.Stream, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(stream, got); err != nil || string(got) != want {
		t.Fatalf("the stream has %q, %v; want %q", got, err, want)
	}
}

// snapshotOf returns a record's state, less its time.
func snapshotOf(t *testing.T, record string) string {
	t.Helper()
	state := livetest.Decode[map[string]any](t, field(t, record, "state"))
	delete(state, "time")
	return text(t, state)
}

func TestStreamOnTheWire(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	path := c.Create(t, "Wire", `{}`)
	stream := c.Subscribe(t, path, "")
	if got := stream.Header.Get("Content-Type") + " " + stream.Header.Get("Cache-Control"); got != "text/event-stream no-cache" {
		t.Errorf("the headers say %s", got)
	}
	wantText(t, stream, ":connected\n\nid: 0\n\n")

	// None of these changes the state.
	c.Do(t, 422, "POST", path+"/commands", `{"type":"removeStar","id":"nibiru"}`)
	c.Do(t, 200, "PUT", path, `{"name":"Renamed","state":{}}`)
	c.Command(t, "/universes/sol", `{"type":"tick","dt":1}`)

	c.Command(t, path, "{\n\"type\": \"tick\",\n\"dt\": \"2\"\n}")
	wantText(t, stream, "event: command\ndata: {\"type\":\"tick\",\"dt\":2}\nid: 1\n\n")

	saved := c.Do(t, 200, "PUT", path, `{"state":{"groups":{"g":{"name":"two\nlines","parentGroupId":null}}}}`).Body
	wantJSON(t, stream.Next(t).Data, `{"type":"replaceSnapshot","snapshot":`+snapshotOf(t, saved)+`}`)

	c.Do(t, 204, "DELETE", path, "")
	if event, err := stream.TryNext(); !errors.Is(err, io.EOF) {
		t.Errorf("after the deletion came %v, %v", event, err)
	}
}

func TestAChangeOfTimeAloneIsHeard(t *testing.T) {
	var server *Server
	c := start(t, storetest.SQLite(t), func(s *Server) { server = s })
	path := c.Create(t, "Clock", `{}`)
	stream := c.Subscribe(t, path, "")
	c.Do(t, 200, "PUT", path, `{"state":{"time":7}}`)
	wantJSON(t, stream.Next(t).Data, `{"type":"tick","dt":7}`)
	if _, err := server.universes.Revert(t.Context(), strings.TrimPrefix(path, "/universes/"), new(int64(0)), nil, ""); err != nil {
		t.Fatal(err)
	}
	wantJSON(t, stream.Next(t).Data, `{"type":"tick","dt":-7}`)

	// No tick is that long.
	c.Command(t, path, `{"type":"tick","dt":-1e308}`)
	stream.Next(t)
	c.Do(t, 200, "PUT", path, `{"state":{"time":1e308}}`)
	wantJSON(t, field(t, stream.Next(t).Data, "type"), `"replaceSnapshot"`)
}

// The other tests shorten these.
func TestStreamTimesAreAsDocumented(t *testing.T) {
	if s := New(storetest.SQLite(t).Host(t)); s.patience != 5*time.Second || s.heartbeat != 15*time.Second {
		t.Errorf("a subscriber is dropped after %v, and a heartbeat comes every %v", s.patience, s.heartbeat)
	}
}

func TestIdleStreamHasAHeartbeat(t *testing.T) {
	c := start(t, storetest.SQLite(t), func(s *Server) { s.heartbeat = time.Millisecond })
	wantText(t, c.Subscribe(t, "/universes/sol", "0"), ":connected\n\n:heartbeat\n\n:heartbeat\n\n")
}

func TestEverySubscriberGetsEveryCommandOnceInOrder(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		const writers, each = 4, 80 // More than a feed keeps.
		servers := []livetest.Client{start(t, db), start(t, db)}
		path := servers[0].Create(t, "Busy", `{}`)
		streams := []*livetest.Stream{servers[0].Subscribe(t, path, ""), servers[0].Subscribe(t, path, ""), servers[1].Subscribe(t, path, "")}
		var wg sync.WaitGroup
		for writer := range writers {
			wg.Go(func() {
				for i := range each {
					reply, err := servers[writer%2].Try(t.Context(), "POST", path+"/commands?state=false", livetest.AddStar(fmt.Sprint(writer, "-", i)))
					if reply.Status != 200 {
						t.Error(reply.Body, err)
					}
				}
			})
		}
		wg.Wait()

		streams = append(streams, servers[1].Subscribe(t, path, "0"))
		servers[1].Command(t, path, livetest.AddStar("last"))
		committed := livetest.Decode[[]string](t, field(t, servers[0].Do(t, 200, "GET", path, "").Body, "state", "rootIds"))
		if len(committed) != writers*each+1 {
			t.Fatalf("%d commands survived", len(committed))
		}
		for _, stream := range streams {
			for i, id := range committed {
				if event := stream.Next(t); event.ID != strconv.Itoa(i+1) || field(t, event.Data, "id") != strconv.Quote(id) {
					t.Fatalf("event %d is %v, want %s", i+1, event, id)
				}
			}
		}
	})
}

func TestStreamResumesFromAnyEvent(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	const sol = "/universes/sol"
	whole := c.Subscribe(t, sol, "")
	c.Command(t, sol, `{"type":"tick","dt":1}`)
	c.Command(t, sol, `{"type":"removeStar","id":"sun"}`) // Its belts go too, by commands of their own.
	c.Do(t, 200, "PUT", sol, `{"state":{"groups":{"g":{"name":"G","parentGroupId":null}}}}`)
	c.Command(t, sol, livetest.AddStar("last"))
	events := []livetest.Event{{ID: "0"}}
	for whole.LastID != "4" {
		events = append(events, whole.Next(t))
	}
	if !slices.ContainsFunc(events, func(e livetest.Event) bool { return e.ID == "1.1" }) {
		t.Fatalf("no version took several commands: %v", events)
	}
	for i, from := range events {
		resumed := c.Subscribe(t, sol, from.ID)
		for _, want := range events[i+1:] {
			if got := resumed.Next(t); got != want {
				t.Fatalf("after %s came %v, want %v", from.ID, got, want)
			}
		}
	}

	state := snapshotOf(t, c.Do(t, 200, "GET", sol, "").Body)
	for _, foreign := range []string{"5", "4.1", "0.1", "1.99", "2.1", "99.1", "-1", "1.-1", "yesterday"} {
		if event := c.Subscribe(t, sol, foreign).Next(t); event.ID != "4" {
			t.Errorf("after %s came %v", foreign, event)
		} else {
			wantJSON(t, field(t, event.Data, "snapshot"), state)
		}
	}
}

// alarm is a log that rings when anything is written to it.
type alarm func()

func (ring alarm) Write(line []byte) (int, error) {
	ring()
	return len(line), nil
}

func TestStalledSubscriberIsDroppedAndCanResume(t *testing.T) {
	t.Parallel()
	// Enough to fill the sockets' buffers, which grow to a few MiB.
	const commands, size = 24, 512 << 10
	db := storetest.SQLite(t)
	dropped, ring := context.WithCancel(t.Context())
	defer ring()
	c := start(t, db, func(s *Server) {
		s.patience, s.logger = 3*time.Second, slog.New(slog.NewTextHandler(alarm(ring), nil))
	})
	path := c.Create(t, "Slow", `{}`)
	c.Command(t, path, livetest.AddStar("a"))
	stalled, eager := c.Subscribe(t, path, ""), c.Subscribe(t, path, "")
	// The eager one reads all the time, so that a slow write cannot make it look stalled too.
	heard := make(chan error, commands)
	go func() {
		for range commands {
			_, err := eager.TryNext()
			heard <- err
		}
	}()
	for i := range commands {
		c.Command(t, path, fmt.Sprintf(`{"type":"updateStar","id":"a","payload":{"name":"%d%s"}}`, i, strings.Repeat("x", size)))
		if err := <-heard; err != nil {
			t.Fatal(err)
		}
	}
	select {
	case <-dropped.Done():
	case <-time.After(time.Minute):
		t.Fatal("the stalled subscriber was kept")
	}
	for version, resumes := 2, 0; version <= commands+1 || resumes == 0; {
		if event, err := stalled.TryNext(); err != nil {
			stalled = c.Subscribe(t, path, stalled.LastID)
			resumes++
		} else if event.ID != strconv.Itoa(version) {
			t.Fatalf("got event %s, want %d", event.ID, version)
		} else {
			version++
		}
	}
}
