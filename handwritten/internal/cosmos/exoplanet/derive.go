package exoplanet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

const (
	daysInYear    = 365.25
	jupitersInSun = 1047.57
	// Jupiter's mass and radius, in the Earth's.
	jupiterMass, jupiterRadius = 317.83, 10.973
	// goldenAngle spreads any number of bodies evenly round a circle.
	goldenAngle = 137.508
)

// deriver fills in the values that the catalogue lacks, and lists them.
type deriver struct {
	system  *object
	derived []observatory.DerivedValue
	// plane is that of the first orbit with an inclination, a planet's if any has one.
	plane geometry.Elements
	// phases counts the orbits that were given an arbitrary starting point.
	phases int
}

func isPossible(tag string, value float64) bool {
	switch tag {
	case eccentricity:
		return value >= 0 && value < 1
	case inclination, ascendingNode, periastron, longitude, meanAnomaly:
		return true
	}
	// Nothing real is outside this range, and nothing within it overflows.
	return value > 1e-20 && value < 1e20
}

// known returns a value that the catalogue gives and that can be true.
func (o *object) known(tag string) (float64, bool) {
	value, ok := o.values[tag]
	return value, ok && isPossible(tag, value)
}

// derive sets and lists a value.
func (d *deriver) derive(o *object, tag string, value float64, from string) float64 {
	if given, ok := o.values[tag]; ok {
		from += fmt.Sprintf("; the catalogue's %g is impossible", given)
	}
	o.values[tag] = value
	d.derived = append(d.derived, observatory.DerivedValue{ID: o.id, Field: tag, Value: significant(value, 4), From: from})
	return value
}

// need returns a value, deriving it if it is not known.
func (d *deriver) need(o *object, tag string, otherwise float64, from string) float64 {
	if value, ok := o.known(tag); ok {
		return value
	}
	return d.derive(o, tag, otherwise, from)
}

// useLimit takes a value from its bounds, and reports whether it is then known.
func (d *deriver) useLimit(o *object, tag string) bool {
	_, known := o.known(tag)
	if limit, ok := o.limits[tag]; !known && ok && isPossible(tag, limit) {
		d.derive(o, tag, limit, "its limits")
		return true
	}
	return known
}

func significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // It reads what it has written.
	return x
}

// suns returns the mass that pulls on what goes round an object, in Suns.
func (o *object) suns() float64 {
	switch o.tag {
	case binary:
		pair := o.pair()
		return pair[0].suns() + pair[1].suns()
	case star:
		return o.values[mass]
	}
	return o.values[mass] / jupitersInSun
}

// each visits an object and all within it, parents first.
func (o *object) each(visit func(*object)) {
	visit(o)
	for _, child := range o.children {
		child.each(visit)
	}
}

func (d *deriver) complete() {
	var inclined []*object
	d.system.each(func(o *object) {
		if _, ok := o.known(inclination); ok && o.tag != satellite && o.tag != star && o != d.system {
			inclined = append(inclined, o)
		}
		d.bulk(o)
	})
	if len(inclined) > 0 {
		first := inclined[max(0, slices.IndexFunc(inclined, func(o *object) bool { return o.tag == planet }))]
		d.plane = geometry.Elements{I: first.values[inclination], Node: first.values[ascendingNode]}
	}
	d.orbits(d.system.children[0], d.plane)
}

// bulk completes a body's mass and radius, by rough relations that are good for a picture.
func (d *deriver) bulk(o *object) {
	if o.tag == systemTag || o.tag == binary {
		return
	}
	_, hasRadius := o.known(radius)
	if o.tag == star {
		if suns, ok := massByOrbit(o); ok {
			d.need(o, mass, suns, "a planet's period and semi-major axis")
		}
	}
	// A limit is a worse guide than the other measure.
	if _, hasMass := o.known(mass); !hasMass && !hasRadius {
		d.useLimit(o, mass)
		hasRadius = d.useLimit(o, radius)
	}
	switch {
	case o.tag == star && hasRadius:
		d.need(o, mass, math.Pow(min(o.values[radius], 2), 1.25), "its radius")
	case o.tag == star:
		d.need(o, radius, math.Pow(d.need(o, mass, 1, "assumed: the Sun's"), 0.8), "its mass")
	case hasRadius:
		d.need(o, mass, planetMass(o.values[radius]), "its radius")
	default:
		assumed := map[string]float64{planet: 0.05, satellite: 4e-5, asteroid: 1e-10}[o.tag]
		d.need(o, radius, planetRadius(d.need(o, mass, assumed, "assumed")), "its mass")
	}
}

func massByOrbit(host *object) (float64, bool) {
	for _, o := range host.children {
		a, hasAxis := o.known(semiMajorAxis)
		days, hasPeriod := o.known(period)
		if suns := a * a * a / (days * days) * daysInYear * daysInYear; hasAxis && hasPeriod && isPossible(mass, suns) {
			return suns, true
		}
	}
	return 0, false
}

// A planet is rock up to about two Earth masses, then swells with gas, and stops swelling at about Jupiter's size.
func planetRadius(jupiters float64) float64 {
	earths := jupiters * jupiterMass
	return min(max(math.Pow(earths, 0.28), 0.81*math.Pow(earths, 0.59))/jupiterRadius, 1.1)
}

func planetMass(jupiters float64) float64 {
	earths := jupiters * jupiterRadius
	if jupiters > 0.9 {
		return 1
	}
	return min(math.Pow(earths, 1/0.28), math.Pow(earths/0.81, 1/0.59)) / jupiterMass
}

// orbits completes the orbit of all within an object, innermost first, and returns how far they go from it, in AU.
// An orbit with no inclination lies in the given plane.
func (d *deriver) orbits(o *object, plane geometry.Elements) (reach float64) {
	if o.tag == binary {
		pair := o.pair()
		inner := d.orbits(pair[0], plane) + d.orbits(pair[1], plane)
		relative := d.elements(o, o.suns(), max(5*inner, 1), plane)
		for i, member := range pair {
			member.orbit = relative
			member.orbit.A *= pair[1-i].suns() / o.suns()
			member.orbit.ArgPeriapsis += float64(180 * (1 - i))
		}
		reach = relative.Apoapsis() + inner
	}
	orbiters := o.orbiters()
	// Those with no clue to their distance come last, and go outside the rest.
	unplaced := func(child *object) bool {
		return !slices.ContainsFunc([]string{semiMajorAxis, period, separation}, func(tag string) bool {
			_, ok := child.known(tag)
			return ok
		})
	}
	for _, last := range []bool{false, true} {
		for _, child := range orbiters {
			if child.orbit.A == 0 && unplaced(child) == last {
				beyond := cmp.Or(1.6*reach, math.Cbrt(o.suns())/10)
				child.orbit = d.elements(child, o.suns()+child.suns(), beyond, plane)
				reach = max(reach, child.orbit.Apoapsis()+d.orbits(child, child.orbit))
			}
		}
	}
	return reach
}

// elements completes one orbit, where suns is the mass of both partners. With no clue to its size, it is put at beyond.
func (d *deriver) elements(o *object, suns, beyond float64, plane geometry.Elements) (el geometry.Elements) {
	byPeriod := func() float64 {
		years := o.values[period] / daysInYear
		return math.Cbrt(suns * years * years)
	}
	_, hasAxis := o.known(semiMajorAxis)
	_, hasPeriod := o.known(period)
	projected, hasSeparation := o.known(separation)
	arc, hasArc := o.known(arcSeconds)
	parsecs, hasDistance := d.system.known(distance)
	switch {
	case hasAxis:
	case hasPeriod:
		d.derive(o, semiMajorAxis, byPeriod(), "its period and the masses")
	case hasSeparation:
		d.derive(o, semiMajorAxis, projected, "its projected separation")
	case hasArc && hasDistance:
		d.derive(o, semiMajorAxis, arc*parsecs, "its angular separation and the system's distance")
	case d.useLimit(o, semiMajorAxis):
	case d.useLimit(o, period):
		d.derive(o, semiMajorAxis, byPeriod(), "its period and the masses")
	case isPossible(separation, o.limits[separation]):
		d.derive(o, semiMajorAxis, o.limits[separation], "the limits of its projected separation")
	default:
		d.derive(o, semiMajorAxis, min(beyond, 1e20), "assumed: clear of the other orbits")
	}
	el.A = o.values[semiMajorAxis]
	el.Period = d.need(o, period, daysInYear*math.Sqrt(el.A*el.A*el.A/suns), "its semi-major axis and the masses")
	el.E = d.need(o, eccentricity, 0, "assumed: a circle")
	el.I = d.need(o, inclination, plane.I, "assumed: the system's plane")
	el.Node = d.need(o, ascendingNode, plane.Node, "assumed: the system's plane")
	// The catalogue's periastron and longitude both count from the reference direction.
	closest := el.Node
	if _, ok := o.known(periastron); ok || el.E > 0 {
		closest = d.need(o, periastron, el.Node, "assumed: at the node")
	}
	el.ArgPeriapsis = closest - el.Node
	if mean, ok := o.known(longitude); ok {
		el.MeanAnomaly = mean - closest
	} else {
		d.phases++
		el.MeanAnomaly = d.need(o, meanAnomaly, math.Mod(float64(d.phases)*goldenAngle, 360), "assumed")
	}
	return el
}
