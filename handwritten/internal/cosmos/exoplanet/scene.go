package exoplanet

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

// System is a real system as a universe.
type System struct {
	State    shared.PartialState
	Scale    observatory.CatalogueScale
	Derived  []observatory.DerivedValue
	Warnings []string
}

// What it takes to be seen, in scene units and simulated seconds.
const (
	nearestPass  = 6
	shortestYear = 8
	// shortestMonth is the least period of a moon.
	shortestMonth = 3
	// widestBinary is the separation beyond which a pair is drawn in, if their own systems leave room.
	widestBinary = 1000
	// steepest is the most inclination, in degrees, that still shows an orbit well from above.
	steepest = 30
)

// Load reads the XML of one system. A unitsPerAU above 0 is the scale of every orbit.
func Load(document string, unitsPerAU float64) (*System, error) {
	root, warnings, err := read(document)
	if err != nil {
		return nil, err
	}
	d := &deriver{system: root, derived: []observatory.DerivedValue{}}
	d.complete()
	centre := root.children[0]
	s := &stager{System: &System{Derived: d.derived, Warnings: warnings}, oneScale: unitsPerAU > 0}
	s.State = shared.PartialState{Stars: map[string]shared.Body{}, RootIDs: []string{centre.id}}
	s.chooseScale(centre, unitsPerAU)
	s.Scale.Notes = []string{
		"Radii are enlarged to be seen. Masses are in tenths of the Earth's.",
		"Paths, periods and places at time 0 are to scale; the pace along an eccentric path is even, as the editor has it.",
	}
	if sin := math.Abs(math.Sin(d.plane.I * math.Pi / 180)); sin > math.Sin(steepest*math.Pi/180) {
		s.plane = &d.plane
		s.Scale.Notes = append(s.Scale.Notes, fmt.Sprintf(
			"The whole system is turned to be seen from above: its plane of inclination %g and node %g is the scene's.", d.plane.I, d.plane.Node))
	}
	s.stage(centre, nil)
	return s.System, nil
}

// stager puts a system whose values are complete into the scene.
type stager struct {
	*System
	oneScale bool
	// plane, if set, is the one to lay flat.
	plane *geometry.Elements
}

// roundUp returns the least of 1, 2, 5, 10 and so on that is at least x.
func roundUp(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, step := range []float64{1, 2, 5} {
		if step*power >= x {
			return significant(step*power, 1)
		}
	}
	return significant(10*power, 1)
}

// closest returns how near a binary's pair come to each other, in AU.
func (o *object) closest() float64 {
	pair := o.pair()
	return pair[0].orbit.Periapsis() + pair[1].orbit.Periapsis()
}

// chooseScale makes the tightest and quickest orbit round any star large and slow enough to see.
func (s *stager) chooseScale(centre *object, unitsPerAU float64) {
	nearest, shortest := math.Inf(1), math.Inf(1)
	centre.each(func(o *object) {
		if o.tag == binary {
			nearest, shortest = min(nearest, o.closest()/2), min(shortest, o.values[period])
		}
		for _, child := range o.orbiters() {
			if o.isStellar() || o == centre {
				nearest, shortest = min(nearest, child.orbit.Periapsis()), min(shortest, child.orbit.Period)
			}
		}
	})
	if math.IsInf(nearest, 1) {
		nearest, shortest = nearestPass, shortestYear
	}
	s.Scale = observatory.CatalogueScale{UnitsPerAu: cmp.Or(unitsPerAU, roundUp(nearestPass/nearest)), SecondsPerDay: roundUp(shortestYear / shortest)}
	s.measure(centre, math.Inf(1))
}

// measure sizes an object and all within it, turns their orbits into scene units and seconds, and returns its reach.
// The object's radius is at most room.
func (s *stager) measure(o *object, room float64) (reach float64) {
	orbiters := o.orbiters()
	slices.SortStableFunc(orbiters, func(a, b *object) int { return cmp.Compare(a.orbit.A, b.orbit.A) })
	nearest, shortest := math.Inf(1), math.Inf(1)
	for _, child := range orbiters {
		nearest, shortest = min(nearest, child.orbit.Periapsis()), min(shortest, child.orbit.Period)
	}
	units, seconds := s.Scale.UnitsPerAu, s.Scale.SecondsPerDay
	switch {
	case o.tag == binary:
		reach = s.measurePair(o)
	case o.tag == star:
		o.size = min(max(3*math.Sqrt(o.values[radius]), 0.5), room, nearest*units/2)
	case s.oneScale:
		o.size = min(2.1*math.Cbrt(o.values[radius]), room, nearest*units/2)
	default:
		// At the planets' scale, moons would be inside their planet, and too quick to follow.
		o.size = min(2.1*math.Cbrt(o.values[radius]), room)
		if len(orbiters) > 0 {
			units, seconds = max(units, significant(2*o.size/nearest, 2)), max(seconds, roundUp(shortestMonth/shortest))
			s.except(o, units, seconds)
		}
	}
	reach = max(reach, o.size)
	for i, child := range orbiters {
		// A body leaves room for its neighbours, unless they all but share its orbit.
		room := child.orbit.Periapsis() * units / 5
		for _, neighbour := range orbiters[max(0, i-1):min(len(orbiters), i+2)] {
			if neighbour != child {
				room = min(room, max(0.4*math.Abs(neighbour.orbit.A-child.orbit.A)*units, room/10))
			}
		}
		if !o.isStellar() {
			room = min(room, 0.6*o.size*math.Sqrt(child.values[radius]/o.values[radius]))
		}
		reach = max(reach, child.orbit.Apoapsis()*units+s.measure(child, room))
	}
	for _, child := range orbiters {
		child.orbit.A, child.orbit.Period = child.orbit.A*units, child.orbit.Period*seconds
	}
	return reach
}

func (s *stager) measurePair(o *object) (reach float64) {
	pair, closest, units := o.pair(), o.closest(), s.Scale.UnitsPerAu
	reaches := []float64{s.measure(pair[0], 0.35*closest*units), s.measure(pair[1], 0.35*closest*units)}
	// Thousands of times as far apart as their planets, two stars would be specks in any view of both.
	if enough := max(3*(reaches[0]+reaches[1]), widestBinary/10); !s.oneScale && closest*units > max(widestBinary, 2*enough) && len(o.orbiters()) == 0 {
		units = significant(enough/closest, 2)
		s.except(o, units, s.Scale.SecondsPerDay)
	}
	for i, member := range pair {
		member.orbit.A, member.orbit.Period = member.orbit.A*units, member.orbit.Period*s.Scale.SecondsPerDay
		reach = max(reach, member.orbit.Apoapsis()+reaches[i])
	}
	return reach
}

func (s *stager) except(parent *object, units, seconds float64) {
	if units != s.Scale.UnitsPerAu || seconds != s.Scale.SecondsPerDay {
		s.Scale.Exceptions = append(s.Scale.Exceptions, observatory.ScaleException{ParentID: parent.id, UnitsPerAu: units, SecondsPerDay: seconds})
	}
}

// stage adds the bodies of an object and all within it. A binary is a body of no size, at its barycentre.
func (s *stager) stage(o *object, parentID *string) {
	body := shared.Body{
		ID: o.id, Name: o.name, ParentID: parentID, Color: o.color(), Radius: significant(o.size, 3), Mass: significant(o.suns()*jupitersInSun*jupiterMass*10, 4),
		BodyType: map[string]*shared.BodyType{
			star: new(shared.BodyTypeStar), planet: new(shared.BodyTypePlanet), satellite: new(shared.BodyTypeMoon), asteroid: new(shared.BodyTypeAsteroid),
		}[o.tag],
	}
	if parentID != nil {
		if s.plane != nil {
			o.orbit = o.orbit.From(*s.plane)
		}
		o.orbit.Orbit().Assign(&body)
	}
	for _, child := range o.children {
		body.Children = append(body.Children, child.id)
		s.stage(child, &o.id)
	}
	s.State.Stars[o.id] = body
}

// color is a star's by its temperature or class, and only a guess for anything else.
func (o *object) color() string {
	kelvin, hasTemperature := o.known(temperature)
	switch size := o.values[radius]; {
	case o.tag == star:
		return starColor(kelvin, hasTemperature, o.spectralType)
	case o.tag != planet:
		return "#B8B4AC"
	case kelvin > 1000:
		return "#E0703C"
	case size > 0.6:
		return "#D9B07C"
	case size > 0.18:
		return "#7FB8E8"
	case kelvin > 240 && kelvin < 320:
		return "#4A90E2"
	}
	return "#C09A7A"
}

func starColor(kelvin float64, hasTemperature bool, spectralType string) string {
	for _, class := range []struct {
		letter  byte
		coolest float64
		color   string
	}{
		{'O', 30000, "#9BB0FF"}, {'B', 10000, "#AABFFF"}, {'A', 7500, "#D5E0FF"}, {'F', 6000, "#FFF8F0"},
		{'G', 5200, "#FFE9A8"}, {'K', 3700, "#FFC382"}, {'M', 2400, "#FF9A6B"}, {'L', 0, "#D9604A"},
	} {
		if (hasTemperature && kelvin >= class.coolest) || (!hasTemperature && spectralType != "" && spectralType[0] == class.letter) {
			return class.color
		}
	}
	return "#FFE9A8"
}
