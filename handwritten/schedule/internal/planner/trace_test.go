package planner

import (
	"log/slog"
	"testing"
)

func TestALongTraceIsCutAndSaysSo(t *testing.T) {
	trace := &Trace{Logger: slog.New(slog.DiscardHandler)}
	for i := range 503 {
		trace.note("planning", "note %d", i)
	}
	if lines := trace.Lines(); len(lines) != 501 || lines[499] != "planning: note 499" || lines[500] != "logging: 3 more lines left out" {
		t.Errorf("%d lines, ending %q", len(lines), lines[len(lines)-2:])
	}
}
