//go:build unix

package deployment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// BenchmarkDelivery times a command from just before it is sent, through its
// durable commit, until each of 1,000 subscribers has parsed it. ns/op is until the last has.
func BenchmarkDelivery(b *testing.B) {
	bin := build(b)
	for _, database := range []struct {
		name string
		open func(testing.TB) storetest.Database
	}{{"sqlite", storetest.SQLite}, {"postgres", storetest.Postgres}} {
		b.Run(database.name+"/same-process", func(b *testing.B) {
			server := bin.serve(b, database.open(b))
			benchmarkDelivery(b, server, server)
		})
		b.Run(database.name+"/other-process", func(b *testing.B) {
			db := database.open(b)
			benchmarkDelivery(b, bin.serve(b, db), bin.serve(b, db))
		})
	}
}

func benchmarkDelivery(b *testing.B, writer, reader replica) {
	const subscribers = 1000
	arrivals := make(chan time.Time, subscribers)
	for range subscribers {
		stream := reader.Subscribe(b, "/universes/sol", "")
		go func() {
			for _, err := stream.TryNext(); err == nil; _, err = stream.TryNext() {
				arrivals <- time.Now()
			}
		}()
	}
	var delays []time.Duration
	for i := 0; b.Loop(); i++ {
		// A pause of any length, so that sends do not fall into step with SQLite's polling.
		b.StopTimer()
		time.Sleep(rand.N(20 * time.Millisecond))
		b.StartTimer()
		sent := time.Now()
		writer.Command(b, "/universes/sol", fmt.Sprintf(`{"type":"updateStar","id":"mars","payload":{"name":"Mars %d"}}`, i))
		for range subscribers {
			delays = append(delays, (<-arrivals).Sub(sent))
		}
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
}
