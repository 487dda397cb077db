package geometry

import (
	"math"

	"github.com/tenon/tenon/generated/shared"
)

// Elements are an orbit in Kepler's terms, with the parent at a focus. Angles are in degrees. The
// reference plane is XZ, longitudes count from X, and north is Y, from where a low inclination is anticlockwise.
type Elements struct {
	A, E                  float64
	I, Node, ArgPeriapsis float64
	// MeanAnomaly is at time 0.
	MeanAnomaly float64
	// Period is 0 for a body that stands still.
	Period float64
}

// Periapsis returns the least distance from the parent.
func (el Elements) Periapsis() float64 { return el.A * (1 - el.E) }

// Apoapsis returns the greatest distance from the parent.
func (el Elements) Apoapsis() float64 { return el.A * (1 + el.E) }

// matrix is a rotation, indexed by row and then column.
type matrix [3][3]float64

func aboutX(degrees float64) matrix {
	sin, cos := sincos(degrees)
	return matrix{{1, 0, 0}, {0, cos, -sin}, {0, sin, cos}}
}

func aboutY(degrees float64) matrix {
	sin, cos := sincos(degrees)
	return matrix{{cos, 0, sin}, {0, 1, 0}, {-sin, 0, cos}}
}

func aboutZ(degrees float64) matrix {
	sin, cos := sincos(degrees)
	return matrix{{cos, -sin, 0}, {sin, cos, 0}, {0, 0, 1}}
}

func (m matrix) times(n matrix) (product matrix) {
	for i := range 3 {
		for j := range 3 {
			product[i][j] = m[i][0]*n[0][j] + m[i][1]*n[1][j] + m[i][2]*n[2][j]
		}
	}
	return product
}

// longAxis returns where the rotation takes a point on X.
func (m matrix) longAxis(x float64) Point { return Point{x * m[0][0], x * m[1][0], x * m[2][0]} }

func angle(y, x float64) float64 { return math.Atan2(y, x) * 180 / math.Pi }

// turn brings an angle into [0, 360), and what is a rounding error short of a whole turn to 0.
func turn(degrees float64) float64 {
	if degrees = math.Mod(math.Mod(degrees, 360)+360, 360); degrees > 360-1e-9 {
		return 0
	}
	return degrees
}

func (el Elements) rotation() matrix {
	return aboutY(el.Node).times(aboutX(el.I)).times(aboutY(el.ArgPeriapsis))
}

// setRotation sets the three angles. An orbit in the reference plane has no node, so that is 0.
func (el *Elements) setRotation(q matrix) {
	tilt := math.Hypot(q[0][1], q[2][1])
	el.I, el.Node = angle(tilt, q[1][1]), 0
	if tilt > 1e-11 {
		el.Node = turn(angle(q[0][1], q[2][1]))
	}
	inPlane := aboutX(-el.I).times(aboutY(-el.Node)).times(q)
	el.ArgPeriapsis = turn(angle(inPlane[0][2], inPlane[0][0]))
}

// From returns the same orbit, measured from the plane of another.
func (el Elements) From(plane Elements) Elements {
	el.setRotation(aboutX(-plane.I).times(aboutY(-plane.Node)).times(el.rotation()))
	return el
}

// Orbit returns the editor's form of the orbit. The path, the period and the place at
// time 0 are true. The pace along the path is not: the editor advances the eccentric anomaly evenly.
func (el Elements) Orbit() Orbit {
	q := el.rotation()
	o := Orbit{A: el.A, Eccentricity: el.E, Phase: -eccentricAnomaly(el.MeanAnomaly, el.E), Centre: q.longAxis(-el.A * el.E)}
	if el.Period != 0 {
		o.Speed = -360 / el.Period
	}
	// Taking Z out first keeps X right where the two axes nearly coincide.
	o.Rotation.Z = angle(-q[0][1], q[0][0])
	rest := q.times(aboutZ(-o.Rotation.Z))
	o.Rotation.X, o.Rotation.Y = angle(rest[2][1], rest[1][1]), angle(rest[0][2], rest[0][0])
	return o
}

// eccentricAnomaly solves Kepler's equation by bisection, which holds however near 1 the eccentricity is.
func eccentricAnomaly(meanAnomaly, e float64) float64 {
	mean := math.Remainder(meanAnomaly, 360) * math.Pi / 180
	low, high := 0.0, math.Pi
	for range 64 {
		if middle := (low + high) / 2; middle-e*math.Sin(middle) <= math.Abs(mean) {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Copysign(low, mean) * 180 / math.Pi
}

// Elements returns the orbit's elements, and whether the parent is at a focus, as they imply.
func (o Orbit) Elements() (el Elements, atFocus bool) {
	q, anomaly := aboutX(o.Rotation.X).times(aboutY(o.Rotation.Y)).times(aboutZ(o.Rotation.Z)), -o.Phase
	if o.Speed > 0 {
		q, anomaly = q.times(aboutX(180)), -anomaly
	}
	if o.A < 0 {
		q = q.times(aboutY(180))
	}
	el = Elements{A: math.Abs(o.A), E: o.Eccentricity}
	// Stored offsets may have been rounded.
	isFocus := func(side float64) bool { return o.Centre.Distance(q.longAxis(side*el.A*el.E)) <= 1e-4*el.A }
	if atFocus = isFocus(-1); !atFocus && isFocus(1) {
		q, anomaly, atFocus = q.times(aboutY(180)), anomaly+180, true
	}
	el.setRotation(q)
	sin, _ := sincos(anomaly)
	el.MeanAnomaly = turn(anomaly - el.E*sin*180/math.Pi)
	if o.Speed != 0 {
		el.Period = 360 / math.Abs(o.Speed)
	}
	return el, atFocus
}

// Nearest returns about how close the orbit comes to the parent.
func (o Orbit) Nearest() float64 {
	if el, atFocus := o.Elements(); atFocus {
		return el.Periapsis()
	}
	nearest := math.Inf(1)
	for degrees := 0.0; degrees < 360; degrees += 5 {
		nearest = min(nearest, o.At(degrees).Distance(Point{}))
	}
	return nearest
}

// Assign sets a body's fields to the orbit.
func (o Orbit) Assign(b *shared.Body) {
	// What trigonometry leaves of a zero is stored as one.
	clean := func(x, scale float64) *float64 {
		if math.Abs(x) < 1e-14*scale {
			x = 0
		}
		return &x
	}
	b.OrbitalDistance, b.Eccentricity, b.OrbitalSpeed, b.OrbitalPhase = o.A, &o.Eccentricity, o.Speed, *clean(o.Phase, 180)
	b.OrbitRotX, b.OrbitRotY, b.OrbitRotZ = clean(o.Rotation.X, 180), clean(o.Rotation.Y, 180), clean(o.Rotation.Z, 180)
	b.OrbitOffsetX, b.OrbitOffsetY, b.OrbitOffsetZ = clean(o.Centre.X, o.A), clean(o.Centre.Y, o.A), clean(o.Centre.Z, o.A)
	if b.SemiMajorAxis != nil {
		b.SemiMajorAxis = &o.A
	}
}
