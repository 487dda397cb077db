// Package gantt draws a plan as a Gantt chart, with its critical path, dependencies,
// progress, baseline, days off and resource load. [SVG] and [PNG] paint the same scene.
package gantt

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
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

// chart lays a plan's rows out on a scene.
type chart struct {
	scene
	plan *outline.Outline
	rows []*outline.Row
	axis axis
	// ownFont is set if text is drawn with the embedded font, not the viewer's.
	ownFont   bool
	rowHeight float64
	label     textStyle
	// The table's columns start at margin and dates, and the bars at left.
	dates, dateWidth, left, right float64
}

// SVG draws a plan, up to the limit on its rows.
func SVG(out io.Writer, plan *outline.Outline) error {
	if len(plan.Rows) > gen.LimitChartRows {
		plan.Warnings.Add(fmt.Sprintf("the chart has the first %d of %d rows; render_schedule draws any part", gen.LimitChartRows, len(plan.Rows)))
	}
	_, err := out.Write(draw(plan, 0, gen.LimitChartRows, false).svg())
	return err
}

// maxPNGBytes keeps a result under 1 MB in base64, past which clients refuse it.
const maxPNGBytes = 700_000

// PNG draws count rows of a plan from the first, or fewer if the picture would be too large, and says how many.
func PNG(plan *outline.Outline, first, count int) (picture []byte, drawn int, err error) {
	for {
		c := draw(plan, first, count, true)
		if picture, err = c.png(); err != nil || len(picture) <= maxPNGBytes || count == 1 {
			return picture, len(c.rows), err
		}
		count = max(len(c.rows)/2, 1)
	}
}

func draw(plan *outline.Outline, first, count int, ownFont bool) *chart {
	first = min(first, len(plan.Rows))
	c := &chart{plan: plan, rows: plan.Rows[first:min(first+count, len(plan.Rows))], ownFont: ownFont}
	c.title = plan.Name
	c.layOut()
	loads := c.loads()
	rowsBottom := c.top(max(len(c.rows), 1))
	bottom := rowsBottom + loadsHeight(len(loads))
	c.height = math.Ceil(bottom + legendRoom)

	c.rectangle(paper, 0, 0, c.width, c.height)
	c.write(ink, textStyle{size: 19, bold: true}, margin, 26, c.shorten(textStyle{size: 19, bold: true}, plan.Name, c.width-2*margin))
	c.write(muted, textStyle{size: 12}, margin, 48, c.subtitle(first))
	for i := 1; i < len(c.rows); i += 2 {
		c.rectangle(stripe, margin, c.top(i), c.right, c.top(i+1))
	}
	c.drawAxis(bottom)
	c.drawTable()
	c.drawLinks()
	for i := range c.rows {
		c.drawBar(i)
	}
	c.line(rule, 1, point{margin, crisp(rowsBottom)}, point{c.right, crisp(rowsBottom)})
	c.drawLoads(loads, rowsBottom)
	c.drawNow(bottom)
	c.drawLegend(bottom+legendRoom/2, loads)
	return c
}

// crisp puts a line one pixel wide in the middle of a pixel.
func crisp(v float64) float64 { return math.Floor(v) + 0.5 }

func (c *chart) top(row int) float64 { return rowsTop + float64(row)*c.rowHeight }

func (c *chart) middle(row int) float64 { return crisp(c.top(row) + c.rowHeight/2) }

func (c *chart) barHeight() float64 { return 2*math.Round(c.rowHeight*0.27) + 1 }

func (c *chart) layOut() {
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
	for i := range c.rows {
		row := c.rows[i]
		names = max(names, c.indentOf(row)+c.measure(c.styleOf(row), c.shorten(c.styleOf(row), c.nameOf(row), 300)))
		start, end := c.axis.labels(row)
		c.dateWidth = max(c.dateWidth, c.measure(c.label, start), c.measure(c.label, end))
	}
	c.dates, c.dateWidth = margin+math.Ceil(min(names, 300))+8, math.Ceil(max(c.dateWidth, 30))+14
	c.left, c.right = c.dates+2*c.dateWidth+12, c.width-margin
	c.axis.left, c.axis.right = c.left, c.right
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

func (c *chart) subtitle(first int) string {
	count, end := 0, 0.0
	for _, row := range c.plan.Rows {
		if end = max(end, row.End); !row.Summary {
			count++
		}
	}
	unit, activities := string(c.plan.Constraints.TimeUnitOrDefault()), "activities"
	if end != 1 {
		unit += "s"
	}
	if count == 1 {
		activities = "activity"
	}
	text := fmt.Sprintf("%d %s  ·  %s %s", count, activities, number(end), unit)
	if c.plan.Clock != nil && count > 0 {
		const layout = "Mon 2 Jan 2006"
		extent := c.plan.Extent().Dates
		text = fmt.Sprintf("%d %s  ·  %s working %s  ·  %s to %s", count, activities, number(end), unit,
			extent.From.Clock().Format(layout), max(extent.To-1, extent.From).Clock().Format(layout))
	}
	if c.plan.Agreed != nil {
		text += fmt.Sprintf("  ·  slip against the baseline %+g", math.Round(c.plan.Slip(*c.plan.Agreed, c.plan.Extent())*100)/100)
	}
	if len(c.rows) < len(c.plan.Rows) {
		text += fmt.Sprintf("  ·  rows %d to %d of %d", first+1, first+len(c.rows), len(c.plan.Rows))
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
	switch left, right := c.ends(row); {
	case row.Summary:
		tip := min(half, (right-left)/2)
		c.polygon(heading, point{left, y - half + 1}, point{right, y - half + 1}, point{right, y + half}, point{right - tip, y + 0.5},
			point{left + tip, y + 0.5}, point{left, y + half})
	case row.IsMilestone():
		c.diamond(colorOf(row), (left+right)/2, y, (right-left)/2)
	default:
		c.line(colorOf(row), 1, point{left, y}, point{right, y})
		for _, s := range row.Segments {
			from, to := c.axis.extent(s.Period)
			c.rounded(colorOf(row), from, y-half, to, y+half)
		}
	}
	start, end := c.axis.labels(row)
	c.shapes[len(c.shapes)-1].tip = fmt.Sprintf("%s: %s to %s, float %s", row.Name, start, end, number(row.TotalFloat))
	if !row.Summary && row.Days != nil && c.axis.dayWidth() >= 3 {
		for _, off := range c.axis.daysOff(row.Days, row.Dates) {
			c.rectangle(pause, math.Round(c.axis.at(off.From)), y-half, math.Round(c.axis.at(off.To)), y+half)
		}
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

// drawNow marks the time up to which progress is known.
func (c *chart) drawNow(bottom float64) {
	if c.showsNow() {
		x, _ := c.axis.extent(*c.plan.Now)
		c.line(ink, 1, point{crisp(x), rowsTop}, point{crisp(x), bottom})
		c.polygon(ink, point{crisp(x) - 4, rowsTop - 5}, point{crisp(x) + 4, rowsTop - 5}, point{crisp(x), rowsTop + 1})
	}
}

func (c *chart) showsNow() bool {
	if c.plan.Now == nil {
		return false
	}
	now, _ := c.axis.values(*c.plan.Now)
	return now >= c.axis.from && now <= c.axis.to
}

func (c *chart) drawLegend(y float64, loads []usage) {
	x, style := float64(margin), textStyle{size: 11}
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
	entry(c.showsNow(), "Status date", func() { c.line(ink, 1, point{crisp(x + 16), y - 6}, point{crisp(x + 16), y + 6}) })
	entry(c.axis.showsDaysOff(), "Time off", bar(dayOff))
	entry(len(loads) > 0, "Load", bar(load))
	entry(len(loads) > 0, "Capacity", line(heading, 1))
	entry(slices.ContainsFunc(loads, func(u usage) bool { return u.over }), "Overload", bar(overload))
}
