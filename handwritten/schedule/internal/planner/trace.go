package planner

import (
	"fmt"
	"log/slog"
)

// traceLines bounds a trace, apart from a last line that says so.
const traceLines = 500

// Trace follows one run of the planner. It keeps its notes, which hold no timings and so
// repeat with the request, and sends each to a logger as well.
type Trace struct {
	Logger *slog.Logger
	// Report may be nil.
	Report func(fraction float64, phase string)

	lines    []string
	omitted  int
	reported float64
	phase    string
}

// note records what a part did.
func (t *Trace) note(part, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	t.Logger.Debug(text, "part", part)
	if len(t.lines) == traceLines {
		t.omitted++
		return
	}
	t.lines = append(t.lines, part+": "+text)
}

// progress logs each new phase, and passes on a fraction if it is further than the last.
func (t *Trace) progress(fraction float64, phase string) {
	if phase != t.phase {
		t.phase = phase
		t.Logger.Debug("phase", "name", phase)
	}
	if t.Report != nil && fraction > t.reported {
		t.reported = fraction
		t.Report(fraction, phase)
	}
}

// Lines returns the notes.
func (t *Trace) Lines() []string {
	if t.omitted > 0 {
		return append(t.lines, fmt.Sprintf("logging: %d more lines left out", t.omitted))
	}
	return t.lines
}
