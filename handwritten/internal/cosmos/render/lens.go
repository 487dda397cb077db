package render

import (
	"cmp"
	"math"

	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

// lens maps distances from one centre to pixels, and keeps directions.
type lens struct {
	// A distance of reach maps to radius.
	reach, radius float64
	// Distances beyond knee grow logarithmically. It is 0 in a linear lens.
	knee float64
	// inset is added to every distance but 0, to clear the body at the centre.
	inset float64
}

func linear(scale float64) lens { return lens{reach: 1, radius: scale} }

func (l lens) pixels(distance float64) float64 {
	distance = math.Abs(distance)
	if l.knee == 0 {
		return distance / l.reach * l.radius
	}
	return l.inset + math.Log1p(distance/l.knee)/math.Log1p(l.reach/l.knee)*l.radius
}

// scaleAt returns the pixels to a unit at a distance from the centre.
func (l lens) scaleAt(distance float64) float64 {
	if l.knee == 0 {
		return l.radius / l.reach
	}
	return l.radius / math.Log1p(l.reach/l.knee) / (l.knee + distance)
}

// project looks down the Y axis, with X to the right and Z downwards.
func (l lens) project(offset geometry.Point) xy {
	flat := xy{offset.X, offset.Z}
	if distance := flat.length(); distance != 0 {
		return xy{flat.x / distance, flat.y / distance}.times(l.pixels(distance))
	}
	return xy{}
}

// view shows what goes round one body.
type view struct {
	lens
	// origin is where the lens is centred, and shift how far from there the body is.
	origin xy
	shift  geometry.Point
}

// locate returns the place of an offset from the body.
func (v view) locate(offset geometry.Point) xy { return v.origin.plus(v.project(v.shift.Add(offset))) }

// centreAt returns the centre of a circle round the body, which compression pulls towards the origin.
func (v view) centreAt(radius float64) xy {
	return v.origin.plus(xy{v.shift.X, v.shift.Z}.times(v.scaleAt(radius)))
}

// extent is how near to a centre, and how far from it, things go round.
type extent struct {
	near, far float64
	// whole is far with the satellites of satellites.
	whole float64
}

// include ignores a distance that has overflowed.
func (e *extent) include(other extent) {
	if !(other.whole > 0 && other.whole <= math.MaxFloat64) {
		return
	}
	e.far, e.whole = max(e.far, other.far), max(e.whole, other.whole)
	if other.near > 0 && (e.near == 0 || other.near < e.near) {
		e.near = other.near
	}
}

// compressed returns a lens that gives the nearest and the furthest orbits room.
func (e extent) compressed(radius float64) lens {
	if e.far == 0 {
		e.far = e.whole
	}
	return lens{reach: e.far, radius: radius, knee: max(cmp.Or(e.near, e.far)/2, e.far*1e-12, math.SmallestNonzeroFloat64)}
}
