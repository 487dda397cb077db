package acceptance_test

import (
	"encoding/json"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
)

// BenchmarkCommandBySize times commands on 10 bodies and on 50,000, in turn, so that both meet the same
// noise. Each universe has a store of its own, and all its bodies go round one sun.
func BenchmarkCommandBySize(b *testing.B) {
	binary = runtimetest.Build(b, program)
	type subject struct {
		id           string
		first, other client
	}
	var subjects []subject
	for _, bodies := range []int{10, 50_000} {
		loader := serve(b)
		id := loader.create(crowd(bodies, ""))
		loader.Close()
		subjects = append(subjects, subject{id, serve(b, "--data", loader.DataDir), serve(b, "--data", loader.DataDir)})
	}
	n := 0
	update := func() object {
		n++
		return object{"type": "updateStar", "id": "sun", "payload": object{"mass": n}}
	}
	timed := func(s subject, command object) time.Duration {
		params := object{"name": "send_universe_command", "arguments": object{"universeId": s.id, "command": command}}
		start := time.Now()
		reply, err := s.first.Request(b.Context(), "tools/call", params)
		elapsed := time.Since(start)
		if err != nil || cosmostest.As[object](b, reply)["isError"] == true {
			b.Fatalf("%s %v", reply, err)
		}
		return elapsed
	}
	add := func(s subject) (adding, removing time.Duration) {
		return timed(s, addStar("new", "sun")), timed(s, object{"type": "removeStar", "id": "new"})
	}
	compare := func(name string, measure func(s subject) time.Duration) {
		b.Run(name, func(b *testing.B) {
			times := make([][]time.Duration, len(subjects))
			for b.Loop() {
				for i, s := range subjects {
					times[i] = append(times[i], measure(s))
				}
			}
			small, large := median(times[0]), median(times[1])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small, "µs/10-bodies")
			b.ReportMetric(large, "µs/50000-bodies")
			b.ReportMetric(large/small, "ratio")
		})
	}

	compare("addStar", func(s subject) time.Duration { adding, _ := add(s); return adding })
	compare("removeStar", func(s subject) time.Duration { _, removing := add(s); return removing })
	compare("updateStar", func(s subject) time.Duration { return timed(s, update()) })
	compare("attachStar", func(s subject) time.Duration {
		timed(s, object{"type": "attachStar", "childId": "planet-2", "parentId": "sun"})
		return timed(s, object{"type": "attachStar", "childId": "planet-1", "parentId": "sun"})
	})
	compare("after-another-process", func(s subject) time.Duration {
		s.other.send(s.id, update())
		return timed(s, update())
	})
	for _, s := range subjects {
		s.first.Close()
		s.other.Close()
	}
	compare("cold-process", func(s subject) time.Duration {
		arguments := cosmostest.As[json.RawMessage](b, object{"universeId": s.id, "command": update()})
		start := time.Now()
		if output, err := exec.Command(binary, "call", "send_universe_command", string(arguments), "--data", s.first.DataDir).CombinedOutput(); err != nil {
			b.Fatalf("%s: %v", output, err)
		}
		return time.Since(start)
	})
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}
