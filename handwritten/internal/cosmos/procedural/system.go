package procedural

import (
	"math"
	"strconv"

	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
)

// body is one that is being built.
type body struct {
	shared.Body
	// reach is how far from it its ring, belts and satellites go so far.
	reach milli
}

// builder makes one system.
type builder struct {
	*generator
	dice
	root *body
}

func newBody(name string, bodyType shared.BodyType, color string, mass, radius milli) *body {
	return &body{shared.Body{ID: idOf(name), Name: name, BodyType: &bodyType, Color: color, Mass: mass.float(), Radius: radius.float()}, radius}
}

// system adds the system of an index, which is the same however many there are.
func (g *generator) system(index int) *body {
	b := &builder{generator: g, dice: newDice(g.seed, "system", index)}
	name := g.word(newDice(g.seed, "name", index))
	// The editor draws no belt or disk round a black hole.
	shines := !b.chance(g.blackHoles)
	if shines {
		b.root = b.star(name, 1)
	} else {
		b.root = b.blackHole(name)
	}
	if g.mostStars > 1 && b.chance(g.multiple) {
		for i := range b.count(span{1, int(g.mostStars) - 1}, 0.3) {
			b.orbit(b.star(name+" "+string(rune('B'+i)), b.number(0.5, 0.8)), b.shape(0.3))
		}
	}
	if shines && b.chance(g.disks) {
		b.disk()
	}
	planets := b.count(g.planets, g.planetDensity)
	beltAfter := -1
	if shines && b.chance(g.asteroidBelts) {
		beltAfter = planets / 2
	}
	for i := 0; i <= planets; i++ {
		if i == beltAfter {
			b.belt(shared.BeltTypeMain)
		}
		if i < planets {
			b.planet(name+" "+numeral(i), i >= (planets+1)/2)
		}
	}
	if shines && b.chance(g.kuiperBelts) {
		b.belt(shared.BeltTypeKuiper)
	}
	if b.chance(g.comets) {
		b.comet(name + " Comet")
	}
	g.state.Stars[b.root.ID], g.state.RootIDs = b.root.Body, append(g.state.RootIDs, b.root.ID)
	return b.root
}

// star makes one of about the primary's size, times a factor.
func (b *builder) star(name string, factor float64) *body {
	type class struct {
		color        string
		mass, radius float64
	}
	red, orange, yellow := class{"#FF9A6B", 350, 2}, class{"#FFC382", 700, 2.5}, class{"#FFE9A8", 1000, 3}
	c := pick(b.dice, red, red, red, orange, orange, yellow, yellow, class{"#FFF8F0", 1600, 3.4}, class{"#CAD7FF", 2600, 3.9}, class{"#9BB0FF", 6000, 4.6})
	size := b.between(0.9, 1.1)
	star := newBody(name, shared.BodyTypeStar, c.color, size.times(c.mass), size.times(c.radius))
	if factor < 1 {
		// A companion is the lighter of the two.
		star.reach = of(b.root.Radius).times(factor)
		star.Radius, star.Mass, star.Color = star.reach.float(), of(b.root.Mass).times(factor*factor).float(), pick(b.dice, red, orange, yellow).color
	}
	return star
}

// shape returns an eccentricity in the request's style, times a factor.
func (b *builder) shape(factor float64) milli {
	switch b.eccentricity {
	case observatory.EccentricityStyleMixed:
		return max(0, b.between(-0.05, 0.15)).times(factor)
	case observatory.EccentricityStyleEccentric:
		return b.between(0.08, 0.28).times(factor)
	case observatory.EccentricityStyleCircular:
	}
	return 0
}

// clearance returns the gap to leave outside all that the system has so far.
func (b *builder) clearance() milli {
	return (b.gap + b.root.reach.times(b.spread)).times(b.number(0.7, 1.3))
}

// orbit sends a finished body round the system's centre.
func (b *builder) orbit(satellite *body, e milli) {
	b.attach(b.root, satellite, b.clearance(), e, b.pace)
}

// attach sends a finished body round a parent, which is at the focus. At its nearest, it and all its own satellites clear the parent's by gap.
func (b *builder) attach(parent, satellite *body, gap, e milli, pace float64) {
	a := (parent.reach+gap+satellite.reach)*1000/(1000-e) + 1
	focus := a * e / 1000
	parent.reach = a + focus + satellite.reach
	// A negative speed is anticlockwise from above, as an inclination under 90 degrees implies.
	satellite.OrbitalDistance, satellite.OrbitalSpeed, satellite.OrbitalPhase = a.float(), -max(1, of(pace/math.Sqrt(a.float()))).float(), b.angle().degrees()

	// The turns about X and Z tilt the orbit by no more than their sum. Small tilts are the commoner.
	most := int64(math.Floor(b.mostTilt*10)) + 1
	tilt := min(b.below(most), b.below(most))
	x := tenths(b.below(tilt + 1))
	x, y, z := x*pick[tenths](b.dice, 1, -1), b.angle(), (tenths(tilt)-x)*pick[tenths](b.dice, 1, -1)
	satellite.OrbitRotX, satellite.OrbitRotY, satellite.OrbitRotZ = new(x.degrees()), new(y.degrees()), new(z.degrees())
	if e > 0 {
		// This is in millionths, as a moon's offset is tiny.
		flat, up := z.cos(-a*e), z.sin(-a*e)
		across := -y.sin(flat)
		offset := func(millionths milli) *float64 { return new(float64(millionths) / 1e6) }
		satellite.Eccentricity, satellite.OrbitOffsetX = new(e.float()), offset(y.cos(flat))
		satellite.OrbitOffsetY, satellite.OrbitOffsetZ = offset(x.cos(up)-x.sin(across)), offset(x.sin(up)+x.cos(across))
	}
	b.add(parent, satellite)
}

func (b *builder) add(parent, satellite *body) {
	satellite.ParentID, parent.Children = &parent.ID, append(parent.Children, satellite.ID)
	b.state.Stars[satellite.ID] = satellite.Body
}

// planet adds one with its ring, moons and Lagrange points. Giants are commoner in the outer half of a system.
func (b *builder) planet(name string, outer bool) {
	var planet *body
	if b.chance(0.75) == outer {
		radius := b.between(1.2, 1.9)
		color := pick(b.dice, "#D9A66C", "#E3C88F", "#9FE3E8", "#5C7CF0", "#C98F6B", "#B7A5D9", "#7FC4B0")
		planet = newBody(name, shared.BodyTypePlanet, color, (radius - of(1)).times(200), radius)
	} else {
		radius := b.between(0.45, 1.1)
		color := pick(b.dice, "#A39B92", "#E6C88E", "#4A90E2", "#C1440E", "#6FAF7A", "#B5835A", "#D8E4EC")
		planet = newBody(name, shared.BodyTypePlanet, color, radius.times(radius.float()).times(9), radius)
	}
	if b.chance(b.rings) {
		b.ring(planet)
	}
	moons := b.count(b.moons, b.moonDensity)
	for i := range moons {
		moon := b.moon(name+" "+string(rune('a'+i)), planet)
		if b.chance(b.submoons) {
			for j := range b.count(span{1, 3}, b.moonDensity) {
				b.attach(moon, b.moon(moon.Name+strconv.Itoa(j+1), moon), b.between(0.08, 0.15), 0, 70)
			}
		}
		// Each eccentric orbit pushes the next further out, so many moons have rounder ones.
		b.attach(planet, moon, b.between(0.2, 0.45), b.shape(1/float64(max(2, moons))), 90)
	}
	b.orbit(planet, b.shape(1))
	if b.chance(b.lagrangePoints) {
		b.lagrange(planet)
	}
}

func (b *builder) moon(name string, parent *body) *body {
	size := b.number(0.14, 0.3)
	color := pick(b.dice, "#C8C8C8", "#A09482", "#DCCDB0", "#8C8177", "#F0F6FA", "#E0B060")
	return newBody(name, shared.BodyTypeMoon, color, max(1, of(parent.Mass).times(size/20)), of(parent.Radius).times(size))
}
