package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

// mostClouds bounds the nebulae, and the groups, on a map.
const mostClouds = 300

// chart draws an atlas, at one scale.
type chart struct {
	*panel
	middle xy
	scale  float64
}

// crowded reports whether far nebulae would shrink the systems to a speck, so that they need a map of their own.
func (a *atlas) crowded() bool {
	low, high := a.bounds(true)
	innerLow, innerHigh := a.bounds(false)
	return len(a.systems) > 1 && high.minus(low).length() > 4*innerHigh.minus(innerLow).length()
}

// drawAtlas draws the map in a part of the picture, and returns how many labels there was no room for.
func drawAtlas(c canvas, r image.Rectangle, f faces, a *atlas) int {
	if !a.crowded() {
		return drawNebulae(newPanel(c, r, f), a, true).places(a).finish()
	}
	left, right := r, r
	left.Max.X, right.Min.X = r.Dx()/2, r.Dx()/2
	whole, closer := drawNebulae(newPanel(c, left, f), a, true), drawNebulae(newPanel(c, right, f), a, false)
	whole.frameOf(closer)
	return whole.finish() + closer.places(a).finish()
}

func (c chart) finish() (unlabelled int) {
	c.ruler(c.scale, "")
	return c.writeLabels()
}

// drawNebulae begins a map that fits everything, or all but the nebulae.
func drawNebulae(p *panel, a *atlas, withNebulae bool) chart {
	c := newChart(p, a, withNebulae)
	nebulae := slices.SortedStableFunc(slices.Values(a.nebulae), func(m, n *shared.Nebula) int { return cmp.Compare(n.Radius, m.Radius) })
	for _, nebula := range nebulae[:min(len(nebulae), mostClouds)] {
		c.nebula(nebula, clamp(3/math.Sqrt(float64(len(nebulae))), 0.5, 1))
	}
	return c
}

// frameOf outlines the part of the map that another shows.
func (c chart) frameOf(closer chart) {
	half := xy{float64(closer.Rect.Dx()), float64(closer.Rect.Dy())}.times(c.scale / closer.scale / 2)
	centre := c.locate(geometry.Point{X: closer.middle.x, Z: closer.middle.y})
	corners := []xy{centre.minus(half), centre.plus(xy{half.x, -half.y}), centre.plus(half), centre.plus(xy{-half.x, half.y})}
	for i, corner := range corners {
		c.line(corner, corners[(i+1)%len(corners)], muted, 0.8)
	}
	c.glow(centre, half.x, white, 0.6)
	c.labels = append(c.labels, label{name: "the systems", at: centre, radius: half.y, face: c.normal, ink: white, away: xy{0, -1}, optional: true})
}

// drawnGroups leaves out each group of one system, whose star stands for it.
func (a *atlas) drawnGroups() []cluster {
	return slices.DeleteFunc(slices.Clone(a.groups), func(g cluster) bool { return g.lone })
}

// places draws the groups, the rogue planets and the systems.
func (c chart) places(a *atlas) chart {
	groups := a.drawnGroups()
	for _, group := range groups[:min(len(groups), mostClouds)] {
		c.group(group)
	}
	for _, rogue := range a.rogues {
		c.marker(rogue, 1.8, 2)
	}
	for _, system := range a.systems {
		if len(a.systems) <= mostClouds {
			c.glow(c.locate(system.at), 12, parseColor(system.color).visible(), 0.7)
		}
		c.marker(system, 2.8, 1)
	}
	return c
}

// bounds returns half the corners of all that has a finite position. Halves keep the distance between them from overflowing.
func (a *atlas) bounds(withNebulae bool) (low, high xy) {
	low, high = xy{math.Inf(1), math.Inf(1)}, xy{math.Inf(-1), math.Inf(-1)}
	include := func(at geometry.Point, radius float64) {
		if x, z, r := at.X/2, at.Z/2, math.Abs(radius)/2; at.Finite() && r < 1e300 {
			low, high = xy{min(low.x, x-r), min(low.y, z-r)}, xy{max(high.x, x+r), max(high.y, z+r)}
		}
	}
	const elbowRoom = 8
	for _, m := range slices.Concat(a.systems, a.rogues) {
		include(m.at, elbowRoom)
	}
	for _, group := range a.groups {
		include(group.at, elbowRoom)
	}
	for _, nebula := range a.nebulae {
		if withNebulae {
			include(geometry.PointOf(nebula.Position), nebula.Radius)
		}
	}
	return low, high
}

func newChart(p *panel, a *atlas, withNebulae bool) chart {
	low, high := a.bounds(withNebulae)
	if low.x > high.x {
		return chart{panel: p, scale: 1}
	}
	half := high.minus(low)
	scale := min(0.44*float64(p.Rect.Dx())/half.x, 0.41*float64(p.Rect.Dy())/half.y)
	return chart{panel: p, middle: low.plus(high), scale: clamp(scale, 1e-308, 1e3)}
}

func (c chart) locate(at geometry.Point) xy {
	return c.centre().plus(xy{at.X, at.Z}.minus(c.middle).times(c.scale))
}

func (c chart) nebula(n *shared.Nebula, strength float64) {
	at, radius := c.locate(geometry.PointOf(n.Position)), max(math.Abs(n.Radius)*c.scale, 4)
	if !c.holds(at) {
		return
	}
	base, accent, random := parseColor(n.BaseColor).visible(), parseColor(n.AccentColor), scatter(n.ID)
	alpha := strength * clamp(n.Density*n.Brightness, 0.35, 0.8)
	c.glow(at, 1.5*radius, base, alpha)
	for range int(6 * strength) {
		c.glow(at.plus(polar(0.55*radius*random.Float64(), 2*math.Pi*random.Float64())), 0.75*radius, base.mix(accent, random.Float64()), 0.7*alpha)
	}
	c.labels = append(c.labels, label{
		name: n.Name, id: n.ID, at: at, radius: 0.7 * radius, face: c.small, ink: base.mix(muted, 0.55), rank: 3 + 1/radius, away: xy{0, 1}, hollow: true,
	})
}

func (c chart) group(g cluster) {
	at, radius, ink := c.locate(g.at), 0.0, parseColor(g.color).visible()
	if !c.holds(at) {
		return
	}
	for _, member := range g.members {
		radius = max(radius, c.locate(member).minus(at).length())
	}
	radius += 10
	c.curve(ink, 0.6, func(turn float64) xy { return at.plus(polar(radius, 2*math.Pi*turn)) })
	c.labels = append(c.labels, label{name: g.name, at: at, radius: radius, face: c.normal, ink: ink.mix(white, 0.35), rank: 1 / radius, away: xy{0, -1}, hollow: true})
}

func (c chart) marker(m marker, radius, rank float64) {
	at, ink := c.locate(m.at), parseColor(m.color).visible()
	if !c.holds(at) {
		return
	}
	c.disc(at, radius, ink, 1)
	c.labels = append(c.labels, label{
		name: m.name, at: at, radius: radius, face: c.small, ink: ink.mix(white, 0.6/rank), rank: rank + 0.9/float64(m.bodies), away: xy{1, 0},
	})
}
