//go:build linux

package deployment

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

var soak = flag.Duration("soak", 0, "how long TestMemoryStaysFlat runs its load; 0 skips it")

// TestMemoryStaysFlat compares a server's resident memory early and late in a steady, mixed load.
func TestMemoryStaysFlat(t *testing.T) {
	if *soak == 0 {
		t.Skip("run with -soak 10m")
	}
	bin := build(t)
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		t.Parallel()
		server := bin.serve(t, db)
		ctx, stop := context.WithCancel(t.Context())
		var load sync.WaitGroup
		done := steadyLoad(ctx, t, &load, server.Client)

		// Ten periods, each the median of its samples, which smooths out the collector's cycles.
		var medians []float64
		for period := range 10 {
			var samples []float64
			for range 21 {
				time.Sleep(*soak / 210)
				samples = append(samples, residentMiB(t, server.PID()))
			}
			slices.Sort(samples)
			medians = append(medians, samples[10])
			t.Logf("period %2d: %.1f MiB after %d operations", period+1, samples[10], done.Load())
		}
		stop()
		load.Wait()
		// The first periods fill the database's page caches.
		if early, late := medians[2], medians[9]; late > 1.1*early {
			t.Errorf("memory grew from %.1f to %.1f MiB", early, late)
		}
	})
}

// steadyLoad runs until ctx ends, with 100 subscribers throughout, and counts its operations.
func steadyLoad(ctx context.Context, t *testing.T, load *sync.WaitGroup, c livetest.Client) *atomic.Int64 {
	const sol = "/universes/sol"
	for range 100 {
		stream, err := c.TrySubscribe(ctx, sol, "")
		must(t, err)
		load.Go(func() {
			if _, err := io.Copy(io.Discard, stream); ctx.Err() == nil {
				t.Errorf("a stream ended: %v", err)
			}
		})
	}
	request := func(method, path, body string) string {
		reply, err := c.Try(ctx, method, path, body)
		if ctx.Err() == nil && (err != nil || reply.Status >= 300 || strings.Contains(reply.Body, `"isError":true`)) {
			t.Errorf("%s %s: %v %s", method, path, err, reply.Body)
		}
		return reply.Body
	}
	call := func(tool, arguments string) {
		request("POST", "/rpc", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments))
	}
	var done atomic.Int64
	repeat := func(perSecond time.Duration, operation func(n int64)) {
		load.Go(func() {
			for tick := time.Tick(time.Second / perSecond); ctx.Err() == nil && !t.Failed(); <-tick {
				operation(done.Add(1))
			}
		})
	}
	repeat(20, func(n int64) {
		call("send_universe_command", fmt.Sprintf(`{"universeId":"sol","requestId":"%d","command":{"type":"updateStar","id":"mars","payload":{"mass":%[1]d}}}`, n))
	})
	repeat(20, func(int64) { call("query_universe", `{"universeId":"sol"}`) })
	repeat(10, func(int64) { request("GET", sol, "") })
	repeat(5, func(int64) {
		var created struct{ ID string }
		if json.Unmarshal([]byte(request("POST", "/universes", `{"name":"Brief","state":{}}`)), &created) != nil {
			return
		}
		path := "/universes/" + created.ID
		if stream, err := c.TrySubscribe(ctx, path, "0"); err == nil {
			request("POST", path+"/commands", livetest.AddStar("a"))
			_, _ = stream.TryNext()
			_ = stream.Close()
		}
		request("DELETE", path, "")
	})
	return &done
}

func residentMiB(t *testing.T, pid int) float64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	must(t, err)
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	must(t, err)
	return float64(resident*os.Getpagesize()) / (1 << 20)
}
