package planfile

import (
	"fmt"
	"strings"

	ics "github.com/arran4/golang-ical"
	"github.com/google/uuid"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

// ics writes an event for each activity. Its UID outlasts replanning, so that a calendar updates it.
func (w *writer) ics() string {
	file := ics.NewCalendarFor("Tenon")
	file.SetXWRCalName(oneLine(w.Name))
	for i := range w.Rows {
		row := &w.Rows[i]
		if row.IsSummary {
			continue
		}
		event := file.AddEvent(uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "schedule://%q/%q", w.Name, row.ID)).String())
		event.SetDtStampTime(w.now)
		event.SetSummary(icsText(row.Name))
		event.SetProperty(ics.ComponentPropertyDtStart, w.icsStamp(row.Dates.From))
		if row.Dates.To > row.Dates.From {
			event.SetProperty(ics.ComponentPropertyDtEnd, w.icsStamp(row.Dates.To))
		}
		event.SetDescription(w.icsDescription(row))
	}
	return file.Serialize(ics.WithNewLineWindows)
}

// icsStamp is in UTC if the project has a zone, and otherwise in whatever zone the reader is.
func (w *writer) icsStamp(t calendar.Time) string {
	const layout = "20060102T150405"
	if w.Clock.Zone == nil {
		return t.Clock().Format(layout)
	}
	return t.In(w.Clock.Zone).UTC().Format(layout) + "Z"
}

// icsText keeps line breaks, which the library escapes, and no other control character.
func icsText(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := range lines {
		lines[i] = oneLine(lines[i])
	}
	return strings.Join(lines, "\n")
}

func (w *writer) icsDescription(row *planview.Row) string {
	lines := []string{"Activity " + row.ID + " of " + w.Name}
	if row.Critical {
		lines = append(lines, "On the critical path")
	} else if !row.IsDone() {
		lines = append(lines, fmt.Sprintf("Float in %ss: %.4g", w.Options.TimeUnitOrDefault(), row.TotalFloat))
	}
	var predecessors []string
	for _, l := range row.Links {
		predecessors = append(predecessors, l.From.Name)
	}
	if len(predecessors) > 0 {
		lines = append(lines, "Depends on: "+some(predecessors))
	}
	if len(row.Resources) > 0 {
		lines = append(lines, "Resources: "+strings.Join(row.ResourceNames(), ", "))
	}
	return icsText(strings.Join(lines, "\n"))
}
