// Package gantt draws a plan as a Gantt chart, with its critical path, dependencies,
// progress, baseline, days off and resource load. [SVG] and [PNG] paint the same chart,
// and [Data] gives the page what it needs to draw its own.
package gantt

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"golang.org/x/image/font"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	paper, ink, muted = rgb(0xffffff), rgb(0x1f2937), rgb(0x667085)
	rule, grid        = rgb(0xcbd2dc), rgb(0xe9ecf1)
	dayOff            = color.NRGBA{0x64, 0x74, 0x8b, 0x1e}
	stripe, pause     = rgb(0xf8fafc), color.NRGBA{255, 255, 255, 0x96}
	normal, critical  = rgb(0x4a86d9), rgb(0xdc4437)
	done, heading     = rgb(0x9aa7b8), rgb(0x334155)
	arrow             = color.NRGBA{0x64, 0x74, 0x8b, 0xb4}
	faintArrow        = color.NRGBA{0x64, 0x74, 0x8b, 0x6e}
	agreed, setup     = rgb(0xb9a7e0), rgb(0xeab54e)
	progress          = color.NRGBA{0x10, 0x18, 0x28, 0xa0}
	load, overload    = rgb(0x62b5a5), rgb(0xe8833a)
)

const (
	margin     = 24
	indent     = 12
	axisTop    = 66
	axisTier   = 20
	rowsTop    = axisTop + 2*axisTier
	legendRoom = 44
)

// chart is some of a plan's rows, laid out.
type chart struct {
	painter
	*typeface
	plan *outline.Outline
	// rows are the plan's from first on.
	rows  []*outline.Row
	first int
	axis  axis
	loads []usage
	// ownFont is set if text is drawn with the embedded font, not the viewer's.
	ownFont bool
	label   textStyle
	// The rows end at rowsBottom, and the loads under them at bottom.
	height, rowHeight, rowsBottom, bottom float64
	// The table's columns start at margin and dates, and the bars at left.
	width, dates, dateWidth, left, right float64
}

func (c *chart) draw(p painter) {
	c.painter = p
	c.rectangle(paper, 0, 0, c.width, c.height)
	c.write(ink, textStyle{size: 19, bold: true}, margin, 26, c.shorten(textStyle{size: 19, bold: true}, c.plan.Name, c.width-2*margin))
	c.write(muted, textStyle{size: 12}, margin, 48, c.subtitle())
	for i := 1; i < len(c.rows); i += 2 {
		c.rectangle(stripe, margin, c.top(i), c.right, c.top(i+1))
	}
	c.drawAxis()
	c.drawTable()
	c.drawLinks()
	for i := range c.rows {
		c.drawBar(i)
	}
	c.line(rule, 1, point{margin, crisp(c.rowsBottom)}, point{c.right, crisp(c.rowsBottom)})
	c.drawLoads()
	c.drawLegend(c.drawNow())
}

// crisp puts a line one pixel wide in the middle of a pixel.
func crisp(v float64) float64 { return math.Floor(v) + 0.5 }

func (c *chart) top(row int) float64 { return rowsTop + float64(row)*c.rowHeight }

func (c *chart) middle(row int) float64 { return crisp(c.top(row) + c.rowHeight/2) }

func (c *chart) barHeight() float64 { return 2*math.Round(c.rowHeight*0.27) + 1 }

func layOut(plan *outline.Outline, first, count int, ownFont bool) *chart {
	c := &chart{plan: plan, rows: plan.Rows[first:min(first+count, len(plan.Rows))], first: first, ownFont: ownFont}
	c.typeface = &typeface{map[textStyle]font.Face{}, map[glyphKey]*glyph{}}
	switch count := len(c.rows); {
	case count <= 20:
		c.width, c.rowHeight, c.label.size = 1100, 29, 13
	case count <= 60:
		c.width, c.rowHeight, c.label.size = 1300, 21, 12
	default:
		c.width, c.rowHeight, c.label.size = 1500, 15, 11
	}
	c.axis = newAxis(c.plan, c.rows)
	names := 130.0
	for _, row := range c.rows {
		names = max(names, c.indentOf(row)+c.measure(c.styleOf(row), c.shorten(c.styleOf(row), c.nameOf(row), 300)))
		start, end := c.axis.labels(row)
		c.dateWidth = max(c.dateWidth, c.measure(c.label, start), c.measure(c.label, end))
	}
	c.dates, c.dateWidth = margin+math.Ceil(min(names, 300))+8, math.Ceil(max(c.dateWidth, 30))+14
	c.left, c.right = c.dates+2*c.dateWidth+12, c.width-margin
	c.axis.left, c.axis.right = c.left, c.right
	c.loads, c.rowsBottom = c.busiest(), c.top(max(len(c.rows), 1))
	if c.bottom = c.rowsBottom; len(c.loads) > 0 {
		c.bottom += loadHeading + loadHeight*float64(min(len(c.loads), maxLoads))
	}
	c.height = math.Ceil(c.bottom + legendRoom)
	return c
}

func (c *chart) indentOf(row *outline.Row) float64 { return indent * float64(min(row.Depth, 8)) }

func (c *chart) styleOf(row *outline.Row) textStyle {
	return textStyle{size: c.label.size, bold: row.Summary}
}

func (c *chart) nameOf(row *outline.Row) string {
	if c.ownFont && !c.canDraw(row.Name) {
		return row.ID
	}
	return row.Name
}

func number(v float64) string {
	if math.Abs(v) >= 1e9 || math.Abs(v) < 0.01 {
		return strconv.FormatFloat(v, 'g', 4, 64)
	}
	return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64)
}

func (c *chart) subtitle() string {
	count, extent := 0, c.plan.Extent()
	for _, row := range c.plan.Rows {
		if !row.Summary {
			count++
		}
	}
	length := string(c.plan.Constraints.TimeUnitOrDefault())
	if extent.End != 1 {
		length += "s"
	}
	if c.plan.Clock != nil && count > 0 {
		const layout = "Mon 2 Jan 2006"
		length = fmt.Sprintf("working %s  ·  %s to %s", length, extent.Dates.From.Clock().Format(layout), max(extent.Dates.To-1, extent.Dates.From).Clock().Format(layout))
	}
	text := fmt.Sprintf("%s  ·  %s %s", words.Count(count, "activity"), number(max(extent.End, 0)), length)
	if c.plan.Agreed != nil {
		text += fmt.Sprintf("  ·  slip against the baseline %+g", math.Round(c.plan.Slip(*c.plan.Agreed, extent)*100)/100)
	}
	if len(c.rows) < len(c.plan.Rows) {
		text += fmt.Sprintf("  ·  rows %d to %d of %d", c.first+1, c.first+len(c.rows), len(c.plan.Rows))
	}
	return text
}

func (c *chart) drawTable() {
	head, column := textStyle{size: 11, bold: true}, textStyle{size: c.label.size, anchor: 1}
	c.write(muted, head, margin, rowsTop-axisTier/2, "Activity")
	head.anchor = 1
	c.write(muted, head, c.dates+c.dateWidth, rowsTop-axisTier/2, "Start")
	c.write(muted, head, c.dates+2*c.dateWidth, rowsTop-axisTier/2, "End")
	for i := range c.rows {
		row, y := c.rows[i], c.middle(i)
		x := margin + c.indentOf(row)
		c.write(ink, c.styleOf(row), x, y, c.shorten(c.styleOf(row), c.nameOf(row), c.dates-x))
		start, end := c.axis.labels(row)
		c.write(muted, column, c.dates+c.dateWidth, y, start)
		c.write(muted, column, c.dates+2*c.dateWidth, y, end)
	}
}

func colorOf(row *outline.Row) color.NRGBA {
	switch {
	case row.Done:
		return done
	case row.Critical:
		return critical
	}
	return normal
}

// ends returns where a row's bar or diamond starts and stops.
func (c *chart) ends(row *outline.Row) (left, right float64) {
	if left, right = c.axis.extent(row.Period); row.IsMilestone() {
		return left - c.barHeight()*0.6, left + c.barHeight()*0.6
	}
	return left, right
}

func (c *chart) drawBar(i int) {
	row, y, half := c.rows[i], c.middle(i), c.barHeight()/2
	if row.Baseline != nil {
		left, right := c.axis.extent(row.Baseline.Period)
		c.rectangle(agreed, min(left, right-4), y+half, max(right, left+4), y+half+math.Round(half/2)+1)
	}
	for _, s := range row.Setups {
		left, right := c.axis.extent(s.Period)
		c.rectangle(setup, left, y-half+2, right, y+half-2)
	}
	start, end := c.axis.labels(row)
	c.setTip(fmt.Sprintf("%s: %s to %s, float %s", row.Name, start, end, number(row.TotalFloat)))
	switch left, right := c.ends(row); {
	case row.Summary:
		tip := min(half, (right-left)/2)
		c.polygon(heading, point{left, y - half + 1}, point{right, y - half + 1}, point{right, y + half}, point{right - tip, y + 0.5},
			point{left + tip, y + 0.5}, point{left, y + half})
	case row.IsMilestone():
		c.diamond(colorOf(row), (left+right)/2, y, (right-left)/2)
	default:
		c.rectangle(colorOf(row), left, y-0.5, right, y+0.5)
		for _, s := range row.Segments {
			from, to := c.axis.extent(s.Period)
			c.rounded(colorOf(row), from, y-half, to, y+half)
		}
	}
	c.setTip("")
	for i := 0; i < len(row.Segments) && row.Days != nil && c.axis.dayWidth() >= 3; i++ {
		c.shadeDaysOff(pause, row.Days, row.Segments[i].Dates, y-half, y+half)
	}
	c.drawProgress(row, y)
}

// drawProgress runs a dark line along the share of a row's bars that is done.
func (c *chart) drawProgress(row *outline.Row, y float64) {
	if row.Summary || row.Done || row.Percent <= 0 {
		return
	}
	width := 0.0
	for _, s := range row.Segments {
		left, right := c.axis.extent(s.Period)
		width += (right - left) * row.Percent / 100
	}
	for _, s := range row.Segments {
		left, right := c.axis.extent(s.Period)
		c.rectangle(progress, left, y-1.5, math.Round(min(right, left+width)), y+1.5)
		width -= right - left
	}
}

// drawNow marks the time up to which progress is known, if the chart has it.
func (c *chart) drawNow() (shown bool) {
	now := codec.Or(c.plan.Now, outline.Period{})
	if value, _ := c.axis.values(now); c.plan.Now == nil || value < c.axis.from || value > c.axis.to {
		return false
	}
	x, _ := c.axis.extent(now)
	c.line(ink, 1, point{crisp(x), rowsTop}, point{crisp(x), c.bottom})
	c.polygon(ink, point{crisp(x) - 4, rowsTop - 5}, point{crisp(x) + 4, rowsTop - 5}, point{crisp(x), rowsTop + 1})
	return true
}

func (c *chart) drawLegend(showsNow bool) {
	x, y, style := float64(margin), c.bottom+legendRoom/2, textStyle{size: 11}
	entry := func(show bool, text string, symbol func()) {
		if show {
			symbol()
			c.write(muted, style, x+26, y, text)
			x += 26 + c.measure(style, text) + 16
		}
	}
	bar := func(fill color.NRGBA) func() { return func() { c.rounded(fill, x, y-5, x+20, y+5) } }
	line := func(stroke color.NRGBA, width float64) func() {
		return func() { c.line(stroke, width, point{x, crisp(y)}, point{x + 20, crisp(y)}) }
	}
	some := func(has func(*outline.Row) bool) bool { return slices.ContainsFunc(c.rows, has) }
	entry(true, "Critical", bar(critical))
	entry(true, "Has float", bar(normal))
	entry(some(func(r *outline.Row) bool { return r.Done }), "Done", bar(done))
	entry(some(func(r *outline.Row) bool { return r.Begun && !r.Done }), "Progress", line(progress, 3))
	entry(some(func(r *outline.Row) bool { return r.Baseline != nil }), "Baseline", line(agreed, 5))
	entry(some(func(r *outline.Row) bool { return r.Setups != nil }), "Setup", bar(setup))
	entry(some((*outline.Row).IsMilestone), "Milestone", func() { c.diamond(heading, x+12, y, 6) })
	entry(showsNow, "Status date", func() { c.line(ink, 1, point{crisp(x + 16), y - 6}, point{crisp(x + 16), y + 6}) })
	entry(c.axis.showsDaysOff(), "Time off", bar(dayOff))
	entry(len(c.loads) > 0, "Load", bar(load))
	entry(len(c.loads) > 0, "Capacity", line(heading, 1))
	entry(slices.ContainsFunc(c.loads, func(u usage) bool { return u.over }), "Overload", bar(overload))
}
