// Package geometry says where things are, as the web editor draws them. Y is
// up, and motion is uniform in angle about the centre of an ellipse. Start at [Space].
package geometry

import (
	"math"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
)

// Point is a position or an offset, in scene units.
type Point struct{ X, Y, Z float64 }

// PointOf returns the point of a stored vector.
func PointOf(v shared.Vector) Point { return Point{v.X, v.Y, v.Z} }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y, p.Z + q.Z} }

// Distance returns how far apart two points are.
func (p Point) Distance(q Point) float64 { return math.Hypot(math.Hypot(p.X-q.X, p.Y-q.Y), p.Z-q.Z) }

// Finite reports whether no coordinate has overflowed.
func (p Point) Finite() bool {
	return math.Abs(p.X) <= math.MaxFloat64 && math.Abs(p.Y) <= math.MaxFloat64 && math.Abs(p.Z) <= math.MaxFloat64
}

// Orbit is an ellipse and a motion along it. Angles are in degrees.
type Orbit struct {
	A, Eccentricity float64
	Speed, Phase    float64
	Rotation        Point
	// Centre is the offset of the ellipse from the parent.
	Centre Point
}

func pointOrZero(x, y, z *float64) Point {
	return Point{codec.Or(x, 0), codec.Or(y, 0), codec.Or(z, 0)}
}

// OwnOrbit returns the orbit that a body's fields describe, whether or not it follows it.
func OwnOrbit(b *shared.Body) Orbit {
	return Orbit{
		A: codec.Or(b.SemiMajorAxis, b.OrbitalDistance), Eccentricity: codec.Or(b.Eccentricity, 0),
		Speed: b.OrbitalSpeed, Phase: b.OrbitalPhase,
		Rotation: pointOrZero(b.OrbitRotX, b.OrbitRotY, b.OrbitRotZ),
		Centre:   pointOrZero(b.OrbitOffsetX, b.OrbitOffsetY, b.OrbitOffsetZ),
	}
}

// IsRogue reports whether a body follows a rogue's path in place of its orbit.
func IsRogue(b *shared.Body) bool { return codec.Or(b.IsRoguePlanet, false) && b.RoguePlanet != nil }

// Path returns the ellipse that a body follows. It has none if it is pinned, or drifts in a line.
func Path(b *shared.Body) (Orbit, bool) {
	if !IsRogue(b) {
		return OwnOrbit(b), b.OrbitalDistance != 0
	}
	rogue := b.RoguePlanet
	a := codec.Or(rogue.SemiMajorAxis, 100)
	orbit := Orbit{
		A: a, Eccentricity: codec.Or(rogue.Eccentricity, 0),
		Rotation: pointOrZero(rogue.OrbitRotX, rogue.OrbitRotY, rogue.OrbitRotZ),
		Centre:   PointOf(rogue.InitialPosition).Add(pointOrZero(rogue.PathOffsetX, rogue.PathOffsetY, rogue.PathOffsetZ)),
	}
	if period := codec.Or(rogue.PathPeriod, 5*a); period != 0 {
		orbit.Speed = 360 / period
	}
	return orbit, codec.Or(rogue.PathCurvature, 0) != 0
}

// Offset returns where a body is, relative to its parent, at a time.
func Offset(b *shared.Body, time float64) Point {
	if orbit, ok := Path(b); ok {
		return orbit.At(orbit.Speed*time + orbit.Phase)
	}
	if !IsRogue(b) {
		return Point{}
	}
	velocity := b.RoguePlanet.Velocity
	return PointOf(b.RoguePlanet.InitialPosition).Add(Point{velocity.X * time, velocity.Y * time, velocity.Z * time})
}

// At returns the point of the orbit at an angle.
func (o Orbit) At(degrees float64) Point {
	sin, cos := sincos(degrees)
	p := Point{X: o.A * cos, Z: o.A * math.Sqrt(1-o.Eccentricity*o.Eccentricity) * sin}
	sin, cos = sincos(o.Rotation.Z)
	p.X, p.Y = p.X*cos-p.Y*sin, p.X*sin+p.Y*cos
	sin, cos = sincos(o.Rotation.Y)
	p.X, p.Z = p.X*cos+p.Z*sin, -p.X*sin+p.Z*cos
	sin, cos = sincos(o.Rotation.X)
	p.Y, p.Z = p.Y*cos-p.Z*sin, p.Y*sin+p.Z*cos
	return p.Add(o.Centre)
}

// Reach bounds how far from the parent the orbit goes.
func (o Orbit) Reach() float64 {
	return math.Abs(o.A) + o.Centre.Distance(Point{})
}

func sincos(degrees float64) (sin, cos float64) {
	return math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
}
