// Package ics writes a plan as iCalendar. Start at [Write].
package ics

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"
	"github.com/google/uuid"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// Write gives each activity of a plan that has dates an event. Its UID is the plan's own and outlasts replanning, so that a calendar updates it.
func Write(out io.Writer, o *outline.Outline) error {
	file := ical.NewCalendarFor("Tenon")
	file.SetXWRCalName(outline.OneLine(o.Name))
	file.Components = append(file.Components, events{plan: o})
	return file.SerializeTo(out, ical.WithNewLineWindows)
}

// events makes each event as it is written, since one takes ten times the memory of its text.
type events struct {
	ical.Component
	plan *outline.Outline
}

func (e events) SerializeTo(out io.Writer, layout *ical.SerializationConfiguration) error {
	o, now := e.plan, time.Now()
	for _, row := range o.Rows {
		if row.Summary {
			continue
		}
		event := ical.NewEvent(uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "schedule://%q/%q", cmp.Or(o.UID, o.Name), row.ID)).String())
		event.SetDtStampTime(now)
		event.SetSequence(int(o.Version))
		event.SetSummary(text(row.Name))
		if event.SetProperty(ical.ComponentPropertyDtStart, stamp(row.Dates.From, o.Clock.Zone)); row.Dates.To > row.Dates.From {
			event.SetProperty(ical.ComponentPropertyDtEnd, stamp(row.Dates.To, o.Clock.Zone))
		}
		event.SetDescription(text(description(o, row)))
		if err := event.SerializeTo(out, layout); err != nil {
			return err
		}
	}
	return nil
}

// stamp is in UTC if the project has a zone, and otherwise in whatever zone the reader is.
func stamp(t calendar.Time, zone *time.Location) string {
	const layout = "20060102T150405"
	if zone == nil {
		return t.Clock().Format(layout)
	}
	return t.In(zone).UTC().Format(layout) + "Z"
}

// text keeps line breaks, which the library escapes, and no other control character.
func text(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := range lines {
		lines[i] = outline.OneLine(lines[i])
	}
	return strings.Join(lines, "\n")
}

func description(o *outline.Outline, row *outline.Row) string {
	lines := []string{"Activity " + row.ID + " of " + o.Name}
	if row.Critical {
		lines = append(lines, "On the critical path")
	} else if !row.Done {
		lines = append(lines, fmt.Sprintf("Float in %ss: %.4g", o.Constraints.TimeUnitOrDefault(), row.TotalFloat))
	}
	var predecessors []string
	for _, l := range row.Links {
		predecessors = append(predecessors, l.Source.Name)
	}
	if len(predecessors) > 0 {
		lines = append(lines, "Depends on: "+outline.Some(predecessors))
	}
	if len(row.Demands) > 0 {
		lines = append(lines, "Resources: "+strings.Join(row.ResourceNames(), ", "))
	}
	for i := 1; i < len(row.Segments); i++ {
		if from, to := row.Segments[i-1].Dates.To, row.Segments[i].Dates.From; row.Days.Work(from, to) > 0 {
			lines = append(lines, fmt.Sprintf("Paused from %s to %s", from, to))
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, row.Notes), "\n"))
}
