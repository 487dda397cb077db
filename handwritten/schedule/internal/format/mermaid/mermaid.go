// Package mermaid writes a plan as a Gantt chart for Markdown. Start at [Write].
package mermaid

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// epoch is where a plan without dates starts: a 1 January, so that the axis can count days.
const epoch calendar.Time = 11323 * calendar.Day

// Write gives every task both its dates, as Mermaid's own scheduling knows no lags or calendars.
func Write(out io.Writer, o *outline.Outline) error {
	size, lines := 0, fmt.Appendf(nil, "gantt\n    title %s\n    dateFormat YYYY-MM-DD HH:mm:ss\n    axisFormat %s\n    todayMarker off\n", text(o.Name), axis(o))
	o.WarnIf(o.Clock == nil, "the plan has no dates, so the chart counts from "+epoch.Date()+" and its axis shows only days and hours")
	section := ""
	var above []string
	for i, row := range o.Rows {
		if above = above[:row.Depth]; row.Summary {
			above = append(above, row.Name)
			continue
		}
		if name := cmp.Or(strings.Join(above, " / "), row.Project); name != section {
			section, lines = name, fmt.Appendf(lines, "    section %s\n", text(cmp.Or(name, o.Name)))
		}
		dates := dates(o, row)
		o.WarnIf(len(row.Segments) > 1, "work that pauses or changes pace is drawn as one bar", row.ID)
		if dates.To.Clock().Year() > 9999 {
			return errors.New("the plan is too long for Mermaid's dates; export it as csv or svg")
		}
		lines = fmt.Appendf(lines, "    %s :%st%d, %s, %s\n", text(row.Name), tags(row), i+1, dates.From.Clock().Format(time.DateTime), dates.To.Clock().Format(time.DateTime))
		if _, err := out.Write(lines); err != nil {
			return err
		}
		size, lines = size+len(lines), lines[:0]
	}
	o.WarnIf(size > 50_000, "the chart is over the 50,000 characters that Mermaid draws by default; raise its maxTextSize, or export svg")
	_, err := out.Write(lines) // the heading, if there was no task
	return err
}

func dates(o *outline.Outline, row *outline.Row) calendar.Span {
	if o.Clock != nil {
		return row.Dates
	}
	unit := o.UnitSeconds(outline.Working)
	if o.Constraints.TimeUnitOrDefault() == gen.TimeUnitDay {
		unit = calendar.Day
	}
	at := func(units float64) calendar.Time { return epoch + calendar.Time(min(units*unit+0.5, 1e12)) }
	return calendar.Span{From: at(row.Start), To: at(row.End)}
}

func axis(o *outline.Outline) string {
	switch extent := o.Extent().Dates; {
	case o.Clock == nil && o.Constraints.TimeUnitOrDefault() == gen.TimeUnitDay:
		return "day %-j"
	case o.Clock == nil:
		return "day %-j %H:%M"
	case extent.To-extent.From < 4*calendar.Day:
		return "%a %H:%M"
	}
	return "%Y-%m-%d"
}

func tags(row *outline.Row) (tags string) {
	if row.Critical {
		tags += "crit, "
	}
	if row.Done {
		tags += "done, "
	} else if row.Begun {
		tags += "active, "
	}
	if row.IsMilestone() {
		tags += "milestone, "
	}
	return tags
}

// keyword matches the start of a line that Mermaid would not take for a task.
var keyword = outline.Pattern(`(?i)^(\d{4}-|(gantt|dateformat|inclusiveenddates|topaxis|axisformat|tickinterval|includes|excludes|todaymarker|` +
	`weekday|weekend|title|acctitle|accdescr\w*|section|click|href|call)\b)`)

// text writes as entity codes whatever could be syntax or markup.
func text(text string) string {
	text = cmp.Or(strings.TrimSpace(outline.OneLine(text)), "-")
	var out strings.Builder
	for at, r := range text {
		plain := unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII || strings.ContainsRune(" .,-_()/+'?!=@", r)
		if plain && (at > 0 || !keyword().MatchString(text)) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
