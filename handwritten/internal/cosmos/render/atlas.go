package render

import (
	"cmp"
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

func drawAtlas(p *panel, a *atlas) {
	c := newChart(p, a)
	nebulae := slices.SortedStableFunc(slices.Values(a.nebulae), func(m, n *shared.Nebula) int { return cmp.Compare(n.Radius, m.Radius) })
	for _, nebula := range nebulae[:min(len(nebulae), mostClouds)] {
		c.nebula(nebula, clamp(3/math.Sqrt(float64(len(nebulae))), 0.3, 1))
	}
	for _, group := range a.groups[:min(len(a.groups), mostClouds)] {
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
	p.ruler(c.scale, "")
}

// newChart fits everything that has a finite position into the panel.
func newChart(p *panel, a *atlas) chart {
	low, high := xy{math.Inf(1), math.Inf(1)}, xy{math.Inf(-1), math.Inf(-1)}
	include := func(at geometry.Point, radius float64) {
		// Halves keep the distance between any two from overflowing.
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
		include(geometry.PointOf(nebula.Position), nebula.Radius)
	}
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
		name: n.Name, id: n.ID, at: at, face: c.small, ink: base.mix(muted, 0.55), rank: 3 + 1/radius, away: xy{0, 1}, hollow: true,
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
