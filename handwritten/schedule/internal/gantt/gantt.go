// Package gantt draws a plan as a Gantt chart, with its critical path,
// dependencies, days off and resource load. [SVG] and [PNG] paint the same scene.
package gantt

import (
	"fmt"
	"image/color"
	"math"
	"strconv"

	"golang.org/x/image/font"

	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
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
	plan *planview.Plan
	rows []planview.Row
	axis axis
	// ownFont is set if text is drawn with the embedded font, not the viewer's.
	ownFont   bool
	rowHeight float64
	label     textStyle
	// The table's columns start at margin and dates, and the bars at left.
	dates, dateWidth, left, right float64
}

// Window picks Count rows from Offset.
type Window struct{ Offset, Count int }

// SVG draws some rows of a plan.
func SVG(plan *planview.Plan, window Window) string { return draw(plan, window, false).svg() }

// PNG is [SVG] as pixels.
func PNG(plan *planview.Plan, window Window) ([]byte, error) { return draw(plan, window, true).png() }

func draw(plan *planview.Plan, window Window, ownFont bool) *chart {
	first := min(window.Offset, len(plan.Rows))
	c := &chart{plan: plan, rows: plan.Rows[first:min(first+window.Count, len(plan.Rows))], ownFont: ownFont}
	c.title, c.faces = plan.Name, map[textStyle]font.Face{}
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
		row := &c.rows[i]
		names = max(names, c.indentOf(row)+c.measure(c.styleOf(row), c.shorten(c.styleOf(row), c.nameOf(row), 300)))
		start, end := c.axis.labels(row)
		c.dateWidth = max(c.dateWidth, c.measure(c.label, start), c.measure(c.label, end))
	}
	c.dates, c.dateWidth = margin+math.Ceil(min(names, 300))+8, math.Ceil(max(c.dateWidth, 30))+14
	c.left, c.right = c.dates+2*c.dateWidth+12, c.width-margin
	c.axis.left, c.axis.right = c.left, c.right
}

func (c *chart) indentOf(row *planview.Row) float64 { return indent * float64(min(row.Depth, 8)) }

func (c *chart) styleOf(row *planview.Row) textStyle {
	return textStyle{size: c.label.size, bold: row.IsSummary}
}

func (c *chart) nameOf(row *planview.Row) string {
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
		if end = max(end, row.End); !row.IsSummary {
			count++
		}
	}
	unit, activities := string(c.plan.Options.TimeUnitOrDefault()), "activities"
	if end != 1 {
		unit += "s"
	}
	if count == 1 {
		activities = "activity"
	}
	text := fmt.Sprintf("%d %s  ·  %s %s", count, activities, number(end), unit)
	if c.plan.Clock != nil && count > 0 {
		const layout = "Mon 2 Jan 2006"
		extent := c.plan.Extent()
		text = fmt.Sprintf("%d %s  ·  %s working %s  ·  %s to %s", count, activities, number(end), unit,
			extent.From.Clock().Format(layout), max(extent.To-1, extent.From).Clock().Format(layout))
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
		row, y := &c.rows[i], c.middle(i)
		x := margin + c.indentOf(row)
		c.write(ink, c.styleOf(row), x, y, c.shorten(c.styleOf(row), c.nameOf(row), c.dates-x))
		start, end := c.axis.labels(row)
		c.write(muted, column, c.dates+c.dateWidth, y, start)
		c.write(muted, column, c.dates+2*c.dateWidth, y, end)
	}
}

func colorOf(row *planview.Row) color.NRGBA {
	switch {
	case row.IsDone():
		return done
	case row.Critical:
		return critical
	}
	return normal
}

// ends returns where a row's bar or diamond starts and stops.
func (c *chart) ends(row *planview.Row) (left, right float64) {
	left, right = c.axis.extent(row)
	if row.IsMilestone() {
		return left - c.barHeight()*0.6, left + c.barHeight()*0.6
	}
	return math.Round(left), max(math.Round(right), math.Round(left)+2)
}

func (c *chart) drawBar(i int) {
	row, y, half := &c.rows[i], c.middle(i), c.barHeight()/2
	left, right := c.ends(row)
	switch {
	case row.IsSummary:
		tip := min(half, (right-left)/2)
		c.polygon(heading, point{left, y - half + 1}, point{right, y - half + 1}, point{right, y + half}, point{right - tip, y + 0.5},
			point{left + tip, y + 0.5}, point{left, y + half})
	case row.IsMilestone():
		c.diamond(colorOf(row), (left+right)/2, y, (right-left)/2)
	default:
		c.rounded(colorOf(row), left, y-half, right, y+half)
	}
	start, end := c.axis.labels(row)
	c.shapes[len(c.shapes)-1].tip = fmt.Sprintf("%s: %s to %s, float %s", row.Name, start, end, number(row.TotalFloat))
	if !row.IsSummary && row.Calendar != nil && c.axis.dayWidth() >= 3 {
		for _, off := range c.axis.daysOff(row.Calendar, row.Dates) {
			c.rectangle(pause, max(math.Round(c.axis.at(off.From)), left), y-half, min(math.Round(c.axis.at(off.To)), right), y+half)
		}
	}
}

func (c *chart) drawLegend(y float64, loads []usage) {
	x, style := float64(margin), textStyle{size: 11}
	entry := func(show bool, text string, symbol func()) {
		if show {
			symbol()
			c.write(muted, style, x+26, y, text)
			x += 26 + c.measure(style, text) + 22
		}
	}
	bar := func(fill color.NRGBA) func() { return func() { c.rounded(fill, x, y-5, x+20, y+5) } }
	var milestones, finished, links, over bool
	for i := range c.rows {
		milestones, finished, links = milestones || c.rows[i].IsMilestone(), finished || c.rows[i].IsDone(), links || len(c.rows[i].Links) > 0
	}
	for _, u := range loads {
		over = over || u.isOver(u.peak)
	}
	entry(true, "Critical", bar(critical))
	entry(true, "Has float", bar(normal))
	entry(finished, "Done", bar(done))
	entry(milestones, "Milestone", func() { c.diamond(heading, x+12, y, 6) })
	entry(links, "Dependency", func() { c.drawArrow(arrow, point{x, crisp(y)}, point{x + 20, crisp(y)}) })
	entry(c.axis.showsDaysOff(), "Time off", bar(dayOff))
	entry(len(loads) > 0, "Load", bar(load))
	entry(len(loads) > 0, "Capacity", func() { c.line(heading, 1, point{x, crisp(y)}, point{x + 20, crisp(y)}) })
	entry(over, "Over capacity", bar(overload))
}
