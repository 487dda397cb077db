package render

import (
	"math"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
)

// draw paints one body, and asks for its label.
func (d *system) draw(b placed) {
	ink := parseColor(b.Color).visible()
	toLight := xy{-0.6, -0.8}
	if towards := codec.Or(b.light, b.at).minus(b.at); towards.length() > 1 {
		toLight = towards.times(1 / towards.length())
	}
	outline := b.size
	switch {
	case is(b.body, shared.BodyTypeLagrangePoint) || (b.Radius == 0 && !is(b.body, shared.BodyTypeBlackHole)):
		// A mere place, such as the centre of a binary star.
		d.line(b.at.plus(xy{-3, 0}), b.at.plus(xy{3.5, 0}), ink, 0.7)
		d.line(b.at.plus(xy{0, -3}), b.at.plus(xy{0, 3.5}), ink, 0.7)
	case isStar(b.body):
		d.glow(b.at, 4*b.size, ink, 0.9)
		d.shade(b.at, b.size, func(_ xy, distance float64) (rgb, float64) {
			return ink.mix(white, 0.75*math.Sqrt(max(0, 1-distance/b.size))), inside(b.size, distance)
		})
	case is(b.body, shared.BodyTypeBlackHole):
		d.blackHole(b)
	case b.size < 3:
		d.tail(b, toLight)
		outline = d.ring(b)
		d.disc(b.at, b.size, ink, 1)
	default:
		d.tail(b, toLight)
		outline = d.ring(b)
		d.sphere(b.at, b.size, ink, toLight)
	}
	d.labels = append(d.labels, d.labelOf(b, outline, ink))
}

func (d *system) labelOf(b placed, outline float64, ink rgb) label {
	l := label{name: b.Name, id: b.ID, at: b.at, radius: outline, face: d.small, ink: ink.mix(muted, 0.5).mix(white, 0.2), away: b.at.minus(b.parent)}
	// Within a rank, the larger body comes first.
	l.rank = float64(b.depth) + 0.4/(1+b.size)
	switch {
	case is(b.body, shared.BodyTypeLagrangePoint) || is(b.body, shared.BodyTypeAsteroid):
		l.rank += 3
	case b.Radius == 0 && b.BodyType == nil:
		l.rank, l.optional = l.rank+3, true
	case is(b.body, shared.BodyTypeComet):
		l.rank += 0.9
	case b.depth <= 1 || isStar(b.body):
		l.ink = ink.mix(white, 0.7)
		if d.radius > 200 {
			l.face = d.normal
		}
	}
	if l.away.length() < 1 {
		l.away = xy{0, 1}
	}
	return l
}

// ring draws a planet's ring, if it has one, and returns the radius of the two together.
func (d *system) ring(b placed) float64 {
	if !hasRing(b.body) {
		return b.size
	}
	radius := func(multiplier float64) float64 { return clamp(b.size*multiplier, 0, 4*d.largest) }
	inner, outer := radius(b.Ring.InnerRadiusMultiplier), radius(b.Ring.OuterRadiusMultiplier)
	inner, outer = min(inner, outer), max(inner, outer)
	ink, opacity := parseColor(b.Ring.Color).visible(), clamp(0.85*b.Ring.Opacity, 0.3, 0.85)
	// Grooves show only on a ring that is wide enough for them.
	depth := clamp((outer-inner)/100, 0, 0.3)
	d.shade(b.at, outer, func(_ xy, distance float64) (rgb, float64) {
		across := (distance - inner) / max(outer-inner, 1)
		grooves := 1 + depth*(math.Sin(9*across)+0.5*math.Sin(31*across)+0.4*math.Sin(83*across)-0.5)
		return ink, opacity * grooves * (inside(outer, distance) - inside(inner, distance))
	})
	return max(b.size, outer)
}

// tail draws a comet's tail, which points away from the light.
func (d *system) tail(b placed, toLight xy) {
	if b.Comet == nil || !b.Comet.HasTail || !is(b.body, shared.BodyTypeComet) {
		return
	}
	const puffs = 14
	length := min(d.radius/20, 3*d.largest)
	for i := 1.0; i <= puffs; i++ {
		d.disc(b.at.minus(toLight.times(length*i/puffs)), 1+2*i/puffs, parseColor(b.Comet.TailColor), 0.25*(1-i/(puffs+1)))
	}
}

func (d *system) blackHole(b placed) {
	hot := parseColor("#FFB25E")
	if hasAccretionDisk(b.body) {
		hot = parseColor(codec.Or(b.BlackHole.DiskOuterColor, "#FFB25E")).visible()
		d.glow(b.at, 4*b.size, hot, 2)
	}
	d.disc(b.at, b.size+1.2, hot.mix(white, 0.6), 1)
	d.disc(b.at, b.size, rgb{}, 1)
}
