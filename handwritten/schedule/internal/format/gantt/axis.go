package gantt

import (
	"image/color"
	"math"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// hoursWidth is the width of a day, in pixels, from which its hours are shown.
const hoursWidth = 170

// axis maps time to x. With dates it counts days, and gives each day's width
// to the hours in which anyone works, so that a day of work fills its column.
type axis struct {
	// project is nil if the plan has no dates.
	project  *outline.Days
	from, to float64
	// opens and closes are times of day.
	opens, closes calendar.Time
	left, right   float64
	layout        string
}

func newAxis(plan *outline.Outline, rows []*outline.Row) axis {
	a := axis{project: plan.ProjectDays}
	if a.project != nil {
		a.opens, a.closes = openingHours(plan, rows)
	}
	extent := plan.Extent()
	for i, row := range rows {
		if extent = extent.Union(row.Period); i == 0 {
			extent = row.Period
		}
		if row.Baseline != nil {
			extent = extent.Union(row.Baseline.Period)
		}
		for _, setup := range row.Setups {
			extent = extent.Union(setup.Period)
		}
	}
	a.from, a.to = a.values(extent)
	if a.to <= a.from {
		a.to = a.from + 1
	}
	switch span := a.to - a.from; {
	case span <= 5 && plan.Clock != nil && plan.Clock.Unit != plan.Clock.Day:
		a.layout = "Mon 15:04"
	case span > 330:
		a.layout = "2 Jan 06"
	default:
		a.layout = "2 Jan"
	}
	room := (a.to - a.from) / 55
	a.from, a.to = a.from-room, a.to+room
	return a
}

// openingHours returns the times of day between which anyone works on the rows.
func openingHours(plan *outline.Outline, rows []*outline.Row) (opens, closes calendar.Time) {
	calendars := map[*outline.Days]bool{plan.ProjectDays: true}
	for _, row := range rows {
		// Elapsed work shorter than a day could vanish in the night.
		if row.Pace.IsElapsed() && row.Dates.To-row.Dates.From < calendar.Day {
			return 0, calendar.Day
		}
		// The first few hundred calendars of a large plan show its hours.
		if !row.Pace.IsElapsed() && len(calendars) <= 300 {
			calendars[row.Days] = true
		}
	}
	opens = calendar.Day
	for days := range calendars {
		for _, span := range days.Spans(calendar.Span{From: plan.Clock.Start.Midnight(), To: plan.Clock.Start + 60*calendar.Day}) {
			opens, closes = min(opens, span.From-span.From.Midnight()), max(closes, span.To-span.From.Midnight())
		}
	}
	if closes <= opens || closes > calendar.Day {
		return 0, calendar.Day
	}
	return opens, closes
}

func (a *axis) value(t calendar.Time) float64 {
	within := min(max(t-t.Midnight(), a.opens), a.closes) - a.opens
	return float64(t.Midnight()/calendar.Day) + float64(within)/float64(a.closes-a.opens)
}

func (a *axis) values(p outline.Period) (from, to float64) {
	if a.project == nil {
		return p.Start, p.End
	}
	return a.value(p.Dates.From), a.value(p.Dates.To)
}

// x keeps to the chart's area.
func (a *axis) x(value float64) float64 {
	return a.left + min(max((value-a.from)/(a.to-a.from), 0), 1)*(a.right-a.left)
}

func (a *axis) at(t calendar.Time) float64 { return a.x(a.value(t)) }

// extent is at least two pixels.
func (a *axis) extent(p outline.Period) (left, right float64) {
	from, to := a.values(p)
	left = math.Round(a.x(from))
	return left, max(math.Round(a.x(to)), left+2)
}

// dayWidth is in pixels; without dates it is that of a time unit.
func (a *axis) dayWidth() float64 { return (a.right - a.left) / (a.to - a.from) }

func (a *axis) showsDaysOff() bool { return a.project != nil && a.dayWidth() >= 1 }

func (a *axis) window() calendar.Span {
	return calendar.Span{From: calendar.Time(math.Floor(a.from)) * calendar.Day, To: calendar.Time(math.Ceil(a.to)) * calendar.Day}
}

func (a *axis) labels(row *outline.Row) (start, end string) {
	if a.project == nil {
		return number(row.Start), number(row.End)
	}
	last := row.Dates.To
	if a.layout != "Mon 15:04" {
		last = max(last-1, row.Dates.From)
	}
	return row.Dates.From.Clock().Format(a.layout), last.Clock().Format(a.layout)
}

// shadeDaysOff covers the runs of whole days without work or, where days are wide, every pause.
func (c *chart) shadeDaysOff(paint color.NRGBA, days *outline.Days, window calendar.Span, top, bottom float64) {
	gaps := days.Gaps(window)
	if c.axis.dayWidth() < hoursWidth {
		gaps = wholeDays(gaps)
	}
	for _, off := range gaps {
		c.rectangle(paint, math.Round(c.axis.at(off.From)), top, math.Round(c.axis.at(off.To)), bottom)
	}
}

func wholeDays(gaps []calendar.Span) (days []calendar.Span) {
	for _, gap := range gaps {
		if whole := (calendar.Span{From: (gap.From + calendar.Day - 1).Midnight(), To: gap.To.Midnight()}); whole.From < whole.To {
			days = append(days, whole)
		}
	}
	return days
}

// tier is a row of the axis' heading. Its periods last so many months and so much more time. It has ways to name one, the longest first.
type tier struct {
	months  int
	length  time.Duration
	layouts []string
}

// first returns when the period begins that a midnight is in. Go counts time from a Monday, so weeks begin on one.
func (t tier) first(midnight time.Time) time.Time {
	if t.months == 0 {
		return midnight.Truncate(t.length)
	}
	month := midnight.Year()*12 + int(midnight.Month()) - 1
	return time.Date(0, time.Month(month-month%t.months+1), 1, 0, 0, 0, 0, time.UTC)
}

func (t tier) next(start time.Time) time.Time { return start.AddDate(0, t.months, 0).Add(t.length) }

func (a *axis) tiers() (upper, lower tier) {
	const day = 24 * time.Hour
	months, years := tier{1, 0, []string{"January 2006", "Jan 2006", "Jan"}}, tier{12, 0, []string{"2006"}}
	switch width := a.dayWidth(); {
	case width >= hoursWidth:
		step := time.Hour
		for _, longer := range []time.Duration{2, 3, 4, 6} {
			if width*step.Seconds()/float64(a.closes-a.opens) < 20 {
				step = longer * time.Hour
			}
		}
		return tier{0, day, []string{"Monday 2 January 2006", "Mon 2 Jan"}}, tier{0, step, []string{"15:04", "15"}}
	case width >= 16:
		return months, tier{0, day, []string{"Mon 2", "2"}}
	case width >= 2.6:
		return months, tier{0, 7 * day, []string{"2 Jan", "2"}}
	case width >= 0.8:
		return years, tier{1, 0, []string{"Jan"}}
	case width >= 0.1:
		return years, tier{3, 0, []string{"Jan"}}
	}
	return tier{120, 0, []string{"2006"}}, tier{12, 0, []string{"06"}}
}

func (c *chart) drawAxis() {
	a := &c.axis
	if a.project == nil {
		c.drawNumbers()
	} else {
		upper, lower := a.tiers()
		style := textStyle{size: 11}
		// Hours and weeks are named after their start, so their labels stand there.
		if first := lower.layouts[0]; first != "15:04" && first != "2 Jan" {
			style.anchor = 0.5
		}
		c.drawTier(lower, style, axisTop+axisTier)
		c.drawTier(upper, textStyle{size: 12, bold: true}, axisTop)
	}
	if a.showsDaysOff() {
		c.shadeDaysOff(dayOff, a.project, a.window(), rowsTop, c.bottom)
	}
	c.line(rule, 1, point{margin, crisp(rowsTop)}, point{c.right, crisp(rowsTop)})
	c.line(rule, 1, point{crisp(c.left), axisTop}, point{crisp(c.left), c.bottom})
}

func (c *chart) drawTier(t tier, style textStyle, top float64) {
	window, stroke, text := c.axis.window(), grid, muted
	if style.bold {
		stroke, text = rule, ink
	}
	type period struct {
		start       time.Time
		left, right float64
	}
	var periods []period
	widest := 0.0
	for start := t.first(window.From.Clock()); start.Before(window.To.Clock()); start = t.next(start) {
		p := period{start, c.axis.at(calendar.FromClock(start)), c.axis.at(calendar.FromClock(t.next(start)))}
		if p.right > p.left {
			periods, widest = append(periods, p), max(widest, p.right-p.left)
		}
	}
	layouts := t.layouts
	// The lower tier names all its periods alike. The sample is a date with a long name.
	for sample := time.Date(2026, 5, 20, 20, 0, 0, 0, time.UTC); !style.bold && len(layouts) > 1 && c.measure(style, sample.Format(layouts[0]))+8 > widest; {
		layouts = layouts[1:]
	}
	if !style.bold {
		layouts = layouts[:1]
	}
	for _, p := range periods {
		if p.left > c.left {
			c.line(stroke, 1, point{crisp(p.left), top + 3}, point{crisp(p.left), c.bottom})
		}
		for _, layout := range layouts {
			if name := p.start.Format(layout); c.measure(style, name)+3 <= p.right-p.left {
				c.write(text, style, p.left+3+style.anchor*(p.right-p.left-6), top+axisTier/2, name)
				break
			}
		}
	}
}

// drawNumbers marks time units in steps of 1, 2 or 5 times a power of ten.
func (c *chart) drawNumbers() {
	a, style := &c.axis, textStyle{size: 11, anchor: 0.5}
	least := (c.measure(style, number(math.Round(a.to))) + 26) / a.dayWidth()
	if a.to-a.from >= 4 {
		least = max(least, 1)
	}
	power := math.Pow(10, math.Floor(math.Log10(least)))
	step := power
	for _, factor := range []float64{2, 5, 10} {
		if step < least {
			step = factor * power
		}
	}
	for k := range 100 {
		if value := (math.Ceil(a.from/step) + float64(k)) * step; value <= a.to {
			x := crisp(a.x(value))
			c.line(grid, 1, point{x, rowsTop - 3}, point{x, c.bottom})
			c.write(muted, style, x, rowsTop-axisTier/2-2, number(value+0))
		}
	}
	c.write(ink, textStyle{size: 12, bold: true}, c.left+6, axisTop+axisTier/2, "Time in "+string(c.plan.Constraints.TimeUnitOrDefault())+"s")
}
