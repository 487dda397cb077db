package gantt

import (
	"image/color"
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// maxLinks bounds the arrows of each colour, so that a dense network costs no more than it can show.
const maxLinks = 20_000

func (c *chart) drawLinks() {
	shown := make(map[*outline.Row]int, len(c.rows))
	for i := range c.rows {
		shown[c.rows[i]] = i
	}
	strokes := map[bool]color.NRGBA{false: arrow, true: critical}
	if len(c.rows) > 60 {
		strokes[false] = faintArrow
	}
	// Critical links come last, to lie on top.
	for _, wanted := range []bool{false, true} {
		drawn := 0
		for to := range c.rows {
			for _, l := range c.rows[to].Links {
				if from, visible := shown[l.Source]; visible && from != to && c.plan.IsCriticalLink(c.rows[to], l) == wanted && drawn < maxLinks {
					drawn++
					c.drawArrow(strokes[wanted], c.route(from, to, l)...)
				}
			}
		}
	}
}

// route returns the corners of a link's arrow.
func (c *chart) route(from, to int, l outline.Link) []point {
	const stub = 7
	fromLeft, fromRight := c.ends(c.rows[from])
	toLeft, toRight := c.ends(c.rows[to])
	source, target := point{fromLeft, c.middle(from)}, point{toLeft, c.middle(to)}
	out, in := crisp(fromLeft-stub), crisp(toLeft-stub-1)
	if l.Type.FromEnd() {
		source.x, out = fromRight, crisp(fromRight+stub-2)
	}
	if l.Type.ToEnd() {
		target.x, in = toRight, crisp(toRight+stub)
	}
	down := math.Copysign(1, target.y-source.y)
	// The usual link drops onto the start of its successor.
	drop, reach := crisp(toLeft+min(5, (toRight-toLeft)/2)), c.barHeight()/2
	if c.rows[to].IsMilestone() {
		drop, reach = crisp((toLeft+toRight)/2), (toRight-toLeft)/2
	}
	if c.rows[from].IsMilestone() && l.Type.FromEnd() {
		source.x = (fromLeft + fromRight) / 2
	}
	switch {
	case l.Type.FromEnd() && !l.Type.ToEnd() && drop >= source.x-1:
		return []point{source, {drop, source.y}, {drop, target.y - down*reach}}
	case l.Type.FromEnd() && l.Type.ToEnd():
		out, in = max(out, in), max(out, in)
	case !l.Type.FromEnd() && !l.Type.ToEnd():
		out, in = min(out, in), min(out, in)
	}
	between := crisp(target.y - down*c.rowHeight/2)
	return []point{source, {out, source.y}, {out, between}, {in, between}, {in, target.y}, target}
}

func (c *chart) drawArrow(stroke color.NRGBA, points ...point) {
	tip, before := points[len(points)-1], points[len(points)-2]
	size, distance := min(5, c.rowHeight/4), max(math.Hypot(tip.x-before.x, tip.y-before.y), 1e-9)
	dx, dy := (tip.x-before.x)/distance*size, (tip.y-before.y)/distance*size
	base := point{tip.x - dx, tip.y - dy}
	points[len(points)-1] = base
	c.line(stroke, 1, points...)
	c.polygon(stroke, tip, point{base.x - 0.7*dy, base.y + 0.7*dx}, point{base.x + 0.7*dy, base.y - 0.7*dx})
}
