//go:build unix

package deployment

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func (bin tenon) testTwoReplicas(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		l := startLoad(t, bin.serve(t, db), bin.serve(t, db))
		l.finish()
		if failures := l.failures.Load(); failures > 0 {
			t.Errorf("%d requests failed", failures)
		}
	})
}

func (bin tenon) testReplicaKilled(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		replicas := []replica{bin.serve(t, db), bin.serve(t, db), bin.serve(t, db)}
		l := startLoad(t, replicas...)
		for _, victim := range replicas[:2] {
			l.awaitMore()
			victim.Kill()
		}
		l.finish()
		if l.failures.Load() == 0 {
			t.Error("no request was interrupted")
		}
	})
}

func (bin tenon) testDatabaseRestarted(t *testing.T) {
	server := storetest.StartServer(t)
	replicas := []replica{bin.serve(t, server.Database), bin.serve(t, server.Database)}
	l := startLoad(t, replicas...)
	for range 2 {
		l.awaitMore()
		server.Crash()
		said := replicas[0].Do(t, 503, "GET", l.path, "").Body
		if !strings.Contains(said, "cannot be reached") || strings.Contains(said, "hunter2") {
			t.Errorf("while the database is down: %s", said)
		}
		server.Start()
	}
	l.finish()
	if resumes := l.resumes.Load(); resumes > 0 {
		t.Errorf("streams broke %d times, though their replicas ran on", resumes)
	}
	for _, r := range replicas {
		if strings.Contains(r.Stderr(), "hunter2") {
			t.Errorf("the password is in the log:\n%s", r.Stderr())
		}
	}
}

// load writes to one universe through every replica, as careful clients would:
// a request that fails goes to the next replica with the same id. Write n is a
// tick of n seconds, which unlike most commands would succeed if applied twice.
type load struct {
	t        *testing.T
	ctx      context.Context
	replicas []replica
	path     string

	issued, acknowledged, failures, resumes atomic.Int64

	stopping atomic.Bool
	writers  sync.WaitGroup
	readers  sync.WaitGroup
	// heard has, for each subscriber, the ticks in the order that they came.
	heard [][]int64
}

func startLoad(t *testing.T, replicas ...replica) *load {
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	l := &load{t: t, ctx: ctx, replicas: replicas, path: replicas[0].Create(t, "Shared", `{}`), heard: make([][]int64, len(replicas))}
	t.Cleanup(func() {
		cancel()
		l.writers.Wait()
		l.readers.Wait()
	})
	for i, r := range replicas {
		stream := r.Subscribe(t, l.path, "0")
		l.readers.Go(func() { l.listen(i, stream) })
	}
	for range 8 {
		l.writers.Go(func() {
			for !l.stopping.Load() && ctx.Err() == nil {
				l.write(l.issued.Add(1))
			}
		})
	}
	return l
}

// write sends a tick until it is acknowledged, by REST or by MCP.
func (l *load) write(n int64) {
	command := fmt.Sprintf(`{"type":"tick","dt":%d}`, n)
	path, body := l.path+"/commands", command
	if n/3%2 == 0 {
		path, body = "/rpc", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"send_universe_command",`+
			`"arguments":{"universeId":%q,"requestId":"%d","command":%s}}}`, strings.TrimPrefix(l.path, "/universes/"), n, command)
	}
	for attempt := int(n); l.ctx.Err() == nil; attempt++ {
		reply, err := l.replicas[attempt%len(l.replicas)].Try(l.ctx, "POST", path, body, "Idempotency-Key", fmt.Sprint(n))
		if err == nil && reply.Status == 200 && strings.Contains(reply.Body, `"events":[]`) {
			l.acknowledged.Add(1)
			return
		}
		l.failures.Add(1)
		time.Sleep(10 * time.Millisecond)
	}
}

// listen records ticks until one of no number, moving to another replica when its stream breaks.
func (l *load) listen(i int, stream *livetest.Stream) {
	for attempt := i; l.ctx.Err() == nil; {
		event, err := stream.TryNext()
		if err != nil {
			attempt++
			if next, err := l.replicas[attempt%len(l.replicas)].TrySubscribe(l.ctx, l.path, stream.LastID); err == nil {
				stream = next
				l.resumes.Add(1)
			}
			continue
		}
		var n int64
		if _, err := fmt.Sscanf(event.Data, `{"type":"tick","dt":%d}`, &n); err != nil {
			return
		}
		if l.heard[i] = append(l.heard[i], n); event.ID != strconv.Itoa(len(l.heard[i])) {
			l.t.Errorf("subscriber %d got %v as event %d", i, event, len(l.heard[i]))
			return
		}
	}
}

// awaitMore returns once writes are flowing.
func (l *load) awaitMore() {
	for target := l.acknowledged.Load() + 80; l.acknowledged.Load() < target; time.Sleep(time.Millisecond) {
		if l.ctx.Err() != nil {
			l.t.Fatal("writes have stopped")
		}
	}
}

// finish checks, through the last replica, that each write was applied once and heard once by all, in one order.
func (l *load) finish() {
	t, survivor := l.t, l.replicas[len(l.replicas)-1]
	l.awaitMore()
	l.stopping.Store(true)
	l.writers.Wait()
	survivor.Command(t, l.path, livetest.AddStar("end"))
	l.readers.Wait()

	n := l.issued.Load()
	record := livetest.Decode[struct{ State struct{ Time int64 } }](t, survivor.Do(t, 200, "GET", l.path, "").Body)
	if want := n * (n + 1) / 2; record.State.Time != want {
		t.Errorf("%d ticks came to %d, want %d", n, record.State.Time, want)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(l.heard[0]))); len(distinct) != int(n) || len(l.heard[0]) != int(n) {
		t.Errorf("of %d ticks, %d were heard, %d of them distinct", n, len(l.heard[0]), len(distinct))
	}
	for i, heard := range l.heard {
		if !slices.Equal(heard, l.heard[0]) {
			t.Errorf("subscriber %d heard other ticks than the first, or in another order", i)
		}
	}
}
