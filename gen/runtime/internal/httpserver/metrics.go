package httpserver

import (
	"bufio"
	"context"
	"fmt"
	"net/http"

	"github.com/VictoriaMetrics/metrics"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

var durationBounds = []float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60}

// meter counts tool calls for Prometheus. Labels come from the spec, never from a caller.
type meter struct {
	set   *metrics.Set
	tools map[string]toolMeter
}

type toolMeter struct {
	outcomes map[string]*metrics.Counter
	duration *metrics.PrometheusHistogram
	running  *metrics.Gauge
}

func newMeter(e *engine.Engine, h *Handler) *meter {
	metrics.ExposeMetadata(true)
	m := &meter{set: metrics.NewSet(), tools: map[string]toolMeter{}}
	for _, toolset := range e.Toolsets() {
		for _, tool := range toolset.Tools {
			own := toolMeter{
				outcomes: map[string]*metrics.Counter{},
				duration: m.set.NewPrometheusHistogramExt(fmt.Sprintf("mcp_tool_call_duration_seconds{tool=%q}", tool.Name), durationBounds),
				running:  m.set.NewGauge(fmt.Sprintf("mcp_tool_calls_running{tool=%q}", tool.Name), nil),
			}
			for _, outcome := range engine.Outcomes {
				own.outcomes[outcome] = m.set.NewCounter(fmt.Sprintf("mcp_tool_calls_total{tool=%q,outcome=%q}", tool.Name, outcome))
			}
			m.tools[tool.Name] = own
		}
	}
	m.set.NewGauge("mcp_sessions", func() float64 { return float64(h.sessions.count()) })
	m.set.NewGauge("mcp_streams", func() float64 { return float64(h.streams.Load()) })
	return m
}

func (m *meter) intercept(ctx context.Context, info *engine.Info, next func(context.Context) error) error {
	if info.Method != engine.CallTool || info.Toolset == "" {
		return next(ctx)
	}
	own := m.tools[info.Name]
	own.running.Inc()
	defer own.running.Dec()
	err := next(ctx)
	own.outcomes[engine.Outcome(err)].Inc()
	own.duration.UpdateDuration(info.Received)
	return err
}

func (m *meter) serve(w http.ResponseWriter, r *http.Request) {
	if !allow(w, r, http.MethodGet) {
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	out := bufio.NewWriter(w)
	defer out.Flush()
	m.set.WritePrometheus(out)
	metrics.WriteProcessMetrics(out)
}
