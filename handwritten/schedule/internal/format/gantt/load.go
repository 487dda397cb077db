package gantt

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

const (
	// maxLoads is how many resources are shown: the busiest.
	maxLoads    = 8
	loadHeight  = 36
	loadHeading = 28
)

// usage is how much of a resource the whole plan uses over the chart's time.
type usage struct {
	name       string
	peak, busy float64
	over       bool
	// columns has the most in use within each pixel, and the capacity there.
	columns []column
}

type column struct{ amount, capacity float64 }

func (c column) isOver() bool { return c.amount > c.capacity*(1+1e-9)+1e-9 }

// busiest returns the renewable resources in use; if they are many, overloaded and busy ones first.
func (c *chart) busiest() (loads []usage) {
	all := c.plan.Loads(func(*outline.Row) bool { return true })
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if u := c.usageOf(name, all[name]); u.peak > 0 {
			loads = append(loads, u)
		}
	}
	if len(loads) > maxLoads {
		slices.SortStableFunc(loads, func(a, b usage) int { return cmp.Compare(b.busy, a.busy) })
	}
	return loads
}

func (c *chart) usageOf(name string, loads []outline.Level) usage {
	u, steps := usage{name: name, columns: make([]column, int(c.right-c.left)+1)}, c.plan.CapacitySteps(name)
	pixels := func(p outline.Period) (left, right float64) {
		from, to := c.axis.values(p)
		return c.axis.x(from) - c.left, c.axis.x(to) - c.left
	}
	for i, x := len(steps)-1, len(u.columns)-1; i >= 0; i-- {
		for left, _ := pixels(steps[i].Period); x >= int(math.Round(left)); x-- {
			u.columns[x].capacity = steps[i].Amount
		}
	}
	for _, load := range loads {
		left, right := pixels(load.Period)
		first := int(math.Round(left))
		for x := first; right > left && x < max(int(math.Round(right)), first+1); x++ {
			u.columns[x].amount, u.peak = max(u.columns[x].amount, load.Amount), max(u.peak, load.Amount)
			u.over, u.busy = u.over || u.columns[x].isOver(), u.busy+min(right-left, 1)*load.Amount/max(u.columns[x].capacity, load.Amount)
		}
	}
	if u.over {
		u.busy += float64(len(u.columns))
	}
	return u
}

func (c *chart) drawLoads() {
	if len(c.loads) == 0 {
		return
	}
	title := "Resource load"
	if len(c.loads) > maxLoads {
		title = fmt.Sprintf("Resource load: the busiest %d of %d", maxLoads, len(c.loads))
	}
	c.write(muted, textStyle{size: 11, bold: true}, margin, c.rowsBottom+loadHeading-10, title)
	for i, u := range c.loads[:min(len(c.loads), maxLoads)] {
		base := math.Round(c.rowsBottom + loadHeading + loadHeight*float64(i+1))
		capacity := c.plan.Capacity(u.name)
		height := func(amount float64) float64 { return base - math.Round(amount/max(u.peak, capacity)*(loadHeight-9)) }
		summary := "peak " + number(u.peak) + " of " + number(capacity)
		style := textStyle{size: c.label.size, anchor: 1}
		c.write(map[bool]color.NRGBA{false: muted, true: overload}[u.over], style, c.left-12, base-loadHeight/2+4, summary)
		c.write(ink, c.label, margin, base-loadHeight/2+4, c.shorten(c.label, u.name, c.left-margin-24-c.measure(style, summary)))
		c.drawColumns(u, base, height)
		c.line(grid, 1, point{margin, crisp(base)}, point{c.right, crisp(base)})
	}
}

func (c *chart) drawColumns(u usage, base float64, height func(float64) float64) {
	for from, to := 0, 0; from < len(u.columns); from = to {
		one := u.columns[from]
		for to < len(u.columns) && u.columns[to] == one {
			to++
		}
		left, right, limit := c.left+float64(from), c.left+float64(to), height(one.capacity)
		if c.rectangle(load, left, height(min(one.amount, one.capacity)), right, base); one.isOver() {
			c.rectangle(overload, left, min(height(one.amount), limit-1), right, limit)
		}
		c.line(muted, 1, point{left, crisp(limit)}, point{right - 1, crisp(limit)})
	}
	if c.axis.project != nil && c.axis.dayWidth() >= 3 {
		c.shadeDaysOff(pause, c.plan.ResourceDays(u.name), c.axis.window(), base-loadHeight+8, base)
	}
}
