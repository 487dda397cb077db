package planfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

// mermaidEpoch is where a plan without dates starts: a 1 January, so that the axis can count days.
const mermaidEpoch calendar.Time = 11323 * calendar.Day

// mermaid gives every task both its dates, as Mermaid's own scheduling knows no lags or calendars.
func (w *writer) mermaid() (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "gantt\n    title %s\n    dateFormat YYYY-MM-DD HH:mm:ss\n    axisFormat %s\n    todayMarker off\n", mermaidText(w.Name), w.mermaidAxis())
	if w.Clock == nil {
		w.notes.add("the plan has no dates, so the chart counts from " + mermaidEpoch.Date() + " and its axis shows only days and hours")
	}
	section := ""
	var above []string
	for i := range w.Rows {
		row := &w.Rows[i]
		if above = above[:row.Depth]; row.IsSummary {
			above = append(above, row.Name)
			continue
		}
		if name := cmp.Or(strings.Join(above, " / "), *cmp.Or(row.Project, new(""))); name != section {
			section = name
			fmt.Fprintf(&out, "    section %s\n", mermaidText(cmp.Or(name, w.Name)))
		}
		dates := w.mermaidDates(row)
		if dates.To.Clock().Year() > 9999 {
			return "", errors.New("the plan is too long for Mermaid's dates; export it as csv or svg")
		}
		fmt.Fprintf(&out, "    %s :%st%d, %s, %s\n", mermaidText(row.Name), mermaidTags(row), i+1,
			dates.From.Clock().Format(time.DateTime), dates.To.Clock().Format(time.DateTime))
	}
	if out.Len() > 50_000 {
		w.notes.add("the chart is over the 50,000 characters that Mermaid draws by default; raise its maxTextSize, or export svg")
	}
	return out.String(), nil
}

func (w *writer) mermaidDates(row *planview.Row) calendar.Span {
	if w.Clock != nil {
		return row.Dates
	}
	unit := map[gen.TimeUnit]float64{gen.TimeUnitDay: calendar.Day, gen.TimeUnitHour: calendar.Hour, gen.TimeUnitMinute: calendar.Minute}[w.Options.TimeUnitOrDefault()]
	at := func(units float64) calendar.Time { return mermaidEpoch + calendar.Time(min(units*unit+0.5, 1e12)) }
	return calendar.Span{From: at(row.Start), To: at(row.End)}
}

func (w *writer) mermaidAxis() string {
	switch {
	case w.Clock == nil && w.Options.TimeUnitOrDefault() == gen.TimeUnitDay:
		return "day %-j"
	case w.Clock == nil:
		return "day %-j %H:%M"
	case w.Extent().To-w.Extent().From < 4*calendar.Day:
		return "%a %H:%M"
	}
	return "%Y-%m-%d"
}

func mermaidTags(row *planview.Row) (tags string) {
	if row.Critical {
		tags += "crit, "
	}
	if row.IsDone() {
		tags += "done, "
	} else if row.IsBegun() {
		tags += "active, "
	}
	if row.IsMilestone() {
		tags += "milestone, "
	}
	return tags
}

// mermaidKeyword matches the start of a line that Mermaid would not take for a task.
var mermaidKeyword = pattern(`(?i)^(\d{4}-|(gantt|dateformat|inclusiveenddates|topaxis|axisformat|tickinterval|includes|excludes|todaymarker|` +
	`weekday|weekend|title|acctitle|accdescr\w*|section|click|href|call)\b)`)

// mermaidText writes as entity codes whatever could be syntax or markup.
func mermaidText(text string) string {
	text = cmp.Or(strings.TrimSpace(oneLine(text)), "-")
	var out strings.Builder
	for at, r := range text {
		plain := unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII || strings.ContainsRune(" .,-_()/+'?!=@", r)
		if plain && (at > 0 || !mermaidKeyword().MatchString(text)) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
