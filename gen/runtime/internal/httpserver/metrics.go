package httpserver

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"runtime/metrics"
	"strconv"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// serveMetrics writes Prometheus's text format. Labels come from the spec, never from a caller.
func (s *server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodGet) {
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	out := bufio.NewWriter(w)
	defer out.Flush()
	s.writeByTool(out, "mcp_tool_calls_total", "counter", "Tool calls that have ended, by outcome.", writeOutcomes)
	s.writeByTool(out, "mcp_tool_call_duration_seconds", "histogram", "Time from reading a call's arguments to its result.", writeDurations)
	s.writeByTool(out, "mcp_tool_calls_running", "gauge", "Tool calls that have begun and not ended.",
		func(out io.Writer, name, tool string, stats *engine.Stats) {
			fmt.Fprintf(out, "%s{tool=%q} %d\n", name, tool, stats.Running())
		})

	samples := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/total:bytes"}}
	metrics.Read(samples)
	writeGauge(out, "mcp_sessions", "Sessions held for clients older than 2026-07-28.", int64(s.sessions.count()))
	writeGauge(out, "mcp_streams", "Open event streams that a GET began.", s.streams.Load())
	writeGauge(out, "go_goroutines", "Goroutines that exist.", int64(samples[0].Value.Uint64()))
	writeGauge(out, "go_memstats_heap_alloc_bytes", "Bytes of heap objects.", int64(samples[1].Value.Uint64()))
	writeGauge(out, "go_memstats_sys_bytes", "Bytes obtained from the system.", int64(samples[2].Value.Uint64()))
	writeGauge(out, "process_start_time_seconds", "When the server started, in Unix time.", s.started.Unix())
}

func writeHeading(out io.Writer, name, kind, help string) {
	fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func writeGauge(out io.Writer, name, help string, value int64) {
	writeHeading(out, name, "gauge", help)
	fmt.Fprintln(out, name, value)
}

func (s *server) writeByTool(out io.Writer, name, kind, help string, write func(out io.Writer, name, tool string, stats *engine.Stats)) {
	writeHeading(out, name, kind, help)
	for _, toolset := range s.protocol.Engine.Toolsets() {
		for _, tool := range toolset.Tools {
			write(out, name, tool.Name, s.protocol.Engine.Stats(tool.Name))
		}
	}
}

func writeOutcomes(out io.Writer, name, tool string, stats *engine.Stats) {
	for outcome := range engine.Outcomes {
		fmt.Fprintf(out, "%s{tool=%q,outcome=%q} %d\n", name, tool, outcome, stats.Count(outcome))
	}
}

func writeDurations(out io.Writer, name, tool string, stats *engine.Stats) {
	var count int64
	for i := range len(engine.Buckets) + 1 {
		bound := "+Inf"
		if i < len(engine.Buckets) {
			bound = strconv.FormatFloat(engine.Buckets[i].Seconds(), 'g', -1, 64)
		}
		count += stats.Bucket(i)
		fmt.Fprintf(out, "%s_bucket{tool=%q,le=%q} %d\n", name, tool, bound, count)
	}
	fmt.Fprintf(out, "%s_sum{tool=%q} %g\n%[1]s_count{tool=%[2]q} %[4]d\n", name, tool, stats.Total().Seconds(), count)
}
