package gantt

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

const (
	// maxLoads is how many resources are shown: the busiest.
	maxLoads    = 8
	loadHeight  = 36
	loadHeading = 28
)

// usage is how much of a resource the whole plan uses over the chart's time.
type usage struct {
	name                 string
	capacity, peak, busy float64
	// columns has the most in use within each pixel.
	columns []float64
}

func (u usage) isOver(amount float64) bool { return amount > u.capacity*(1+1e-9)+1e-9 }

func loadsHeight(count int) float64 {
	if count == 0 {
		return 0
	}
	return loadHeading + loadHeight*float64(min(count, maxLoads))
}

type change struct{ at, amount float64 }

// loads returns the renewable resources in use, overloaded and busy ones first.
func (c *chart) loads() (loads []usage) {
	changes := map[string][]change{}
	for i := range c.plan.Rows {
		row := &c.plan.Rows[i]
		from, to := c.axis.values(row)
		for name, amount := range row.Resources {
			if resource := c.plan.Resources[name]; resource.RenewableOrDefault() && !row.IsSummary && from < to {
				changes[name] = append(changes[name], change{from, amount}, change{to, -amount})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if u := c.usageOf(name, changes[name]); u.peak > 0 {
			loads = append(loads, u)
		}
	}
	if len(loads) > maxLoads {
		weight := func(u usage) float64 {
			if u.isOver(u.peak) {
				return u.busy + float64(len(u.columns))
			}
			return u.busy
		}
		slices.SortStableFunc(loads, func(a, b usage) int { return cmp.Compare(weight(b), weight(a)) })
	}
	return loads
}

func (c *chart) usageOf(name string, changes []change) usage {
	resource := c.plan.Resources[name]
	u := usage{name: name, capacity: request.PeakCapacity(resource), columns: make([]float64, int(c.right-c.left)+1)}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.amount, b.amount)) })
	used := 0.0
	for i, one := range changes[:len(changes)-1] {
		used += one.amount
		left, right := c.axis.x(one.at)-c.left, c.axis.x(changes[i+1].at)-c.left
		if right <= left || used < 1e-9 {
			continue
		}
		u.peak, u.busy = max(u.peak, used), u.busy+(right-left)*used/max(u.capacity, used)
		first := int(math.Round(left))
		for x := first; x < max(int(math.Round(right)), first+1); x++ {
			u.columns[x] = max(u.columns[x], used)
		}
	}
	return u
}

func (c *chart) drawLoads(loads []usage, top float64) {
	if len(loads) == 0 {
		return
	}
	title := "Resource load"
	if len(loads) > maxLoads {
		title = fmt.Sprintf("Resource load: the busiest %d of %d", maxLoads, len(loads))
	}
	c.write(muted, textStyle{size: 11, bold: true}, margin, top+loadHeading-10, title)
	for i, u := range loads[:min(len(loads), maxLoads)] {
		base := math.Round(top + loadHeading + loadHeight*float64(i+1))
		height := func(amount float64) float64 { return base - math.Round(amount/max(u.peak, u.capacity)*(loadHeight-9)) }
		summary := "peak " + number(u.peak) + " of " + number(u.capacity)
		style := textStyle{size: c.label.size, anchor: 1}
		c.write(map[bool]color.NRGBA{false: muted, true: overload}[u.isOver(u.peak)], style, c.left-12, base-loadHeight/2+4, summary)
		c.write(ink, c.label, margin, base-loadHeight/2+4, c.shorten(c.label, u.name, c.left-margin-24-c.measure(style, summary)))
		c.drawColumns(u, base, height)
		c.line(heading, 0.6, point{c.left, crisp(height(u.capacity))}, point{c.right, crisp(height(u.capacity))})
		c.line(grid, 1, point{margin, crisp(base)}, point{c.right, crisp(base)})
	}
}

func (c *chart) drawColumns(u usage, base float64, height func(float64) float64) {
	for from, to := 0, 0; from < len(u.columns); from = to {
		amount := u.columns[from]
		for to < len(u.columns) && u.columns[to] == amount {
			to++
		}
		left, right := c.left+float64(from), c.left+float64(to)
		if c.rectangle(load, left, height(min(amount, u.capacity)), right, base); u.isOver(amount) {
			c.rectangle(overload, left, min(height(amount), height(u.capacity)-1), right, height(u.capacity))
		}
	}
	if c.axis.project == nil || c.axis.dayWidth() < 3 {
		return
	}
	for _, off := range c.axis.daysOff(cmp.Or(c.plan.Clock.ResourceCalendar(u.name), c.axis.project), c.axis.window()) {
		left, right := math.Round(c.axis.at(off.From)), math.Round(c.axis.at(off.To))
		if right > left {
			c.rectangle(pause, left, height(slices.Max(u.columns[int(left-c.left):int(right-c.left)])), right, base)
		}
	}
}
