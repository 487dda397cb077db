package render

import (
	"fmt"
	"math"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

// A panel draws every body, but only so many of the costlier things.
const (
	mostOrbits = 200
	mostBands  = 40
)

// satelliteRoom is the most of a panel's radius that a planet's satellites get when they are not to scale.
const satelliteRoom = 0.16

// system draws one site on a panel.
type system struct {
	*panel
	time  float64
	scale Scale
	// radius is the panel's, and largest the most that a body's may be, in pixels.
	radius, largest float64
	// enlarged is set once some satellites are drawn further out than they are.
	enlarged bool
	// central is the body at the centre of the panel, whose own orbit is not shown.
	central *body
	placed  []placed
}

// placed is a body with its place in the picture.
type placed struct {
	*body
	depth int
	// parent is the centre of its orbit, which is seen through outer. What goes round it is seen through inner.
	at, parent   xy
	outer, inner view
	size         float64
	// light is the nearest star above it, if there is one.
	light *xy
}

// drawSite adds to t what it does not show as it is.
func drawSite(p *panel, s *site, time float64, scale Scale, t *tally) {
	radius := 0.46 * float64(min(p.Rect.Dx(), p.Rect.Dy()-2*p.headings))
	d := &system{panel: p, time: time, scale: scale, radius: radius, largest: radius * clamp(1.5/math.Sqrt(float64(s.bodies)), 0.006, 0.3)}

	// The roots go round the origin, unless one is alone there.
	centre := &body{Body: &shared.Body{}, satellites: s.roots}
	if only := s.roots[0]; len(s.roots) == 1 && (s.focused || only.OrbitalDistance == 0) {
		centre = only
	}
	d.central = centre
	whole := view{lens: d.lens(centre), origin: p.centre()}
	top := placed{body: centre, at: p.centre(), parent: p.centre(), outer: whole, inner: whole, depth: -1}
	if centre.ID != "" {
		top.depth = 0
		top.size = d.size(top, 0)
		d.placed = append(d.placed, top)
	}
	d.placeSatellites(top)
	t.lost += s.bodies - len(d.placed)

	d.grid(whole.lens)
	t.bands += d.bands()
	t.orbits += d.orbits()
	for _, b := range d.placed {
		d.draw(b)
	}
	switch {
	case whole.knee != 0:
		p.footnote(0, "distances compressed")
	case d.enlarged:
		p.ruler(whole.scaleAt(0), "; small orbits enlarged")
	default:
		p.ruler(whole.scaleAt(0), "")
	}
	t.compressed = t.compressed || whole.knee != 0 || d.enlarged
}

// lens chooses the lens of the whole panel.
func (d *system) lens(centre *body) lens {
	e, own := d.extent(centre), 1.15*geometry.Girth(centre.Body)
	if e.whole == 0 {
		own *= 2.5
	}
	if e.include(extent{far: own, whole: own}); e.whole == 0 {
		return linear(d.radius / 10)
	}
	const widestLinear = 20
	if d.scale == Compressed || (d.scale == Auto && e.near > 0 && e.whole/e.near > widestLinear) {
		// The rim is left for the satellites of the furthest body.
		return e.compressed(d.radius * (1 - satelliteRoom/2))
	}
	return lens{reach: e.whole, radius: d.radius}
}

// extent measures what goes round a body, satellites of satellites included.
func (d *system) extent(b *body) extent {
	var e extent
	for _, band := range b.bands {
		outer := max(band.inner, band.outer)
		e.include(extent{min(band.inner, band.outer), outer, outer})
	}
	for _, satellite := range b.satellites {
		offset := geometry.Offset(satellite.Body, d.time)
		distance := math.Hypot(offset.X, offset.Z)
		if orbit, ok := geometry.Path(satellite.Body); ok {
			distance = orbit.Reach()
		}
		satellite.extent = new(d.extent(satellite))
		own := geometry.Girth(satellite.Body)
		reach := extent{distance, distance + own, distance + max(satellite.extent.whole, own)}
		if satellite.encircles = distance < satellite.extent.far && (distance == 0 || isStar(satellite)); satellite.encircles {
			reach.near, reach.far = max(distance, satellite.extent.near), distance+max(satellite.extent.far, own)
		}
		e.include(reach)
	}
	return e
}

func (d *system) placeSatellites(parent placed) {
	for _, satellite := range parent.satellites {
		offset := geometry.Offset(satellite.Body, d.time)
		b := placed{
			body: satellite, depth: parent.depth + 1, at: parent.inner.locate(offset),
			parent: parent.at, outer: parent.inner, inner: parent.inner, light: parent.light,
		}
		if !offset.Finite() || !d.holds(b.at) {
			continue
		}
		if isStar(parent.body) && parent.depth >= 0 {
			b.light = &parent.at
		}
		b.inner.shift = b.inner.shift.Add(offset)
		b.size = d.size(b, math.Hypot(b.inner.shift.X, b.inner.shift.Z))
		if !satellite.encircles {
			b.inner = view{lens: d.makeRoom(b), origin: b.at}
		}
		d.placed = append(d.placed, b)
		d.placeSatellites(b)
	}
}

// size returns the radius in pixels of a body at a distance: true to scale if that can be seen.
func (d *system) size(b placed, distance float64) float64 {
	least := 1.6
	switch zoom := math.Sqrt(d.radius / 550); {
	case isStar(b.body) || is(b.body, shared.BodyTypeBlackHole):
		least = 7 * zoom
	case b.depth <= 1 && (b.BodyType == nil || is(b.body, shared.BodyTypePlanet) || is(b.body, shared.BodyTypeMoon)):
		least = 3.6 * zoom
	}
	radius := math.Abs(b.Radius)
	// Compression swells what is near the centre, so there a body is measured further out.
	return min(clamp(radius*b.outer.scaleAt(distance+2*radius), least, math.Inf(1)), max(d.largest, 1))
}

// makeRoom returns the lens of a body's satellites: true to scale if the body's own
// orbit is and they clear it, and otherwise one that gathers them just outside it.
func (d *system) makeRoom(b placed) lens {
	e := *b.extent
	if e.whole == 0 || d.scale == Linear || (b.outer.knee == 0 && b.outer.pixels(e.near) >= b.size+1) {
		return b.outer.lens
	}
	d.enlarged = true
	room := d.radius * satelliteRoom / float64(max(1, b.depth*b.depth))
	gathered := e.compressed(room * clamp(math.Sqrt(float64(len(b.satellites)))/5, 0.25, 1))
	gathered.inset = b.size
	return gathered
}

// grid marks each power of ten where distances are compressed.
func (d *system) grid(l lens) {
	if l.knee == 0 {
		return
	}
	for distance := math.Pow(10, math.Ceil(math.Log10(l.knee))); distance <= l.reach; distance *= 10 {
		radius := l.pixels(distance)
		d.curve(frame, 0.7, func(turn float64) xy { return d.centre().plus(polar(radius, 2*math.Pi*turn)) })
		d.labels = append(d.labels, label{
			name: fmt.Sprintf("%.6g", distance), at: d.centre().plus(xy{0, radius}), face: d.small, ink: frame.mix(muted, 0.55),
			rank: 1.95, away: xy{0, 1}, hollow: true, optional: true,
		})
	}
}

func (d *system) orbits() (undrawn int) {
	drawn, crowding := 0, clamp(math.Sqrt(d.radius/12/float64(len(d.placed))), 0.3, 1)
	for depth := 0; depth <= 3; depth++ {
		for _, b := range d.placed {
			orbit, ok := geometry.Path(b.Body)
			if b.depth != depth || !ok || b.body == d.central || is(b.body, shared.BodyTypeLagrangePoint) || is(b.body, shared.BodyTypeAsteroid) {
				continue
			}
			if drawn++; drawn > mostOrbits {
				continue
			}
			ink, alpha := parseColor(b.Color).visible().mix(muted, 0.45), 0.45*crowding
			if depth > 1 {
				alpha *= crowding
			}
			d.curve(ink, alpha, func(turn float64) xy { return b.outer.locate(orbit.At(360 * turn)) })
		}
	}
	return max(0, drawn-mostOrbits)
}

func (d *system) bands() (undrawn int) {
	drawn := 0
	for _, host := range d.placed {
		for _, b := range host.bands {
			if drawn++; drawn <= mostBands {
				d.band(host, b)
			}
		}
	}
	return max(0, drawn-mostBands)
}

func (d *system) band(host placed, b band) {
	inner, outer := host.inner.pixels(min(b.inner, b.outer)), host.inner.pixels(max(b.inner, b.outer))
	centre := host.inner.centreAt(max(b.inner, b.outer))
	base, accent, opacity := parseColor(b.base).visible(), parseColor(b.accent), clamp(b.opacity, 0.2, 1)
	d.shade(centre, outer, func(_ xy, distance float64) (rgb, float64) {
		across := (distance - inner) / max(outer-inner, 1)
		soft := math.Sqrt(clamp(4*across*(1-across), 0, 1))
		if b.smooth {
			return accent.mix(base, clamp(across, 0, 1)), 0.45 * opacity * soft * (0.85 + 0.15*math.Sin(across*25))
		}
		return base, 0.09 * soft
	})
	random := scatter(b.id)
	for range int(clamp(min(b.particles*2, (outer*outer-inner*inner)/6), 0, 6000)) {
		across := (random.Float64() + random.Float64()) / 2
		at := centre.plus(polar(inner+(outer-inner)*across, 2*math.Pi*random.Float64()))
		d.dot(at, base.mix(accent, random.Float64()), opacity*(0.4+0.8*random.Float64()))
	}
	if at := centre.plus(polar((inner+outer)/2, -0.3*math.Pi)); b.name != "" && outer > d.radius/8 && d.holds(at) {
		d.labels = append(d.labels, label{
			name: b.name, id: b.id, at: at, face: d.small, ink: base.mix(white, 0.5), rank: 1.8, away: xy{0, -1}, hollow: true, optional: true,
		})
	}
}

func is(b *body, bodyType shared.BodyType) bool { return codec.Or(b.BodyType, "") == bodyType }

func isStar(b *body) bool {
	return is(b, shared.BodyTypeStar) || (b.BodyType == nil && b.ParentID == nil)
}

func hasRing(b *body) bool { return b.Ring != nil && is(b, shared.BodyTypePlanet) }

func hasAccretionDisk(b *body) bool {
	return b.BlackHole != nil && b.BlackHole.HasAccretionDisk && is(b, shared.BodyTypeBlackHole)
}
