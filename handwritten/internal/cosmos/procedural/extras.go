package procedural

import (
	"fmt"

	"github.com/tenon/tenon/generated/shared"
)

func (b *builder) ring(planet *body) {
	inner := b.between(1.25, 1.5)
	outer := inner + b.between(0.3, 0.9)
	planet.Ring = &shared.Ring{
		InnerRadiusMultiplier: inner.float(), OuterRadiusMultiplier: outer.float(), Thickness: 0.04, Opacity: b.number(0.35, 0.8),
		Albedo: 0.8, Density: b.number(0.4, 0.8), Color: pick(b.dice, "#D8C9A3", "#A9C4C9", "#BFA98F", "#E4E0D5"), Seed: b.particleSeed(),
	}
	planet.reach = planet.reach.times(outer.float()) + 1
}

// annulus takes the next band of the system, about so wide.
func (b *builder) annulus(width milli) (inner, outer float64) {
	start := b.root.reach + b.clearance()
	b.root.reach = start + width.times(b.number(0.7, 1.3))
	return start.float(), b.root.reach.float()
}

func (b *builder) belt(beltType shared.BeltType) {
	field := shared.Field{
		SystemID: b.root.ID, HostStarID: b.root.ID, BeltType: beltType, RegionLabel: "Main Belt", Style: shared.FieldStyleModerate,
		Thickness: b.number(0.4, 0.9), ParticleCount: b.particles, BaseColor: "#8B7355", HighlightColor: "#C4A882",
		Opacity: 0.8, Brightness: 1, Clumpiness: b.number(0.1, 0.5), RotationSpeedMultiplier: 1, Seed: b.particleSeed(),
	}
	if beltType == shared.BeltTypeKuiper {
		field.RegionLabel, field.Style, field.IsIcy, field.BaseColor, field.HighlightColor = "Kuiper Belt", shared.FieldStyleScattered, true, "#8FA9C0", "#D0E0F0"
		field.Thickness, field.RotationSpeedMultiplier = b.number(1.5, 3), 0.5
	}
	field.InnerRadius, field.OuterRadius = b.annulus(of(2) + b.root.reach/10)
	field.Name = new(b.root.Name + " " + field.RegionLabel)
	field.ID = idOf(*field.Name)
	b.state.SmallBodyFields[field.ID] = field
}

func (b *builder) disk() {
	name := b.root.Name + " Disk"
	colors := pick(b.dice, [2]string{"#C8783C", "#FFD9A0"}, [2]string{"#A85A4A", "#FFC090"}, [2]string{"#8A7AB0", "#F0DCFF"})
	disk := shared.Disk{
		ID: idOf(name), Name: &name, SystemID: b.root.ID, CentralStarID: b.root.ID, Style: pick(b.dice, shared.DiskStyleThin, shared.DiskStyleModerate, shared.DiskStyleThick),
		Thickness: b.number(0.2, 0.6), ParticleCount: 4 * b.particles, BaseColor: colors[0], HighlightColor: colors[1],
		Opacity: b.number(0.4, 0.7), Brightness: b.number(0.5, 0.9), Clumpiness: b.number(0.2, 0.6), RotationSpeedMultiplier: 0.6, Seed: b.particleSeed(),
	}
	disk.InnerRadius, disk.OuterRadius = b.annulus(of(8))
	b.state.ProtoplanetaryDisks[disk.ID] = disk
}

// comet adds one that comes in no further than the edge of the system.
func (b *builder) comet(name string) {
	comet := newBody(name, shared.BodyTypeComet, "#CFE8FF", 1, b.between(0.12, 0.25))
	e := b.between(0.25, 0.45)
	b.orbit(comet, e)
	a := of(comet.OrbitalDistance)
	focus := a * e / 1000
	comet.Comet = &shared.Comet{
		IsPeriodic: true, PerihelionDistance: (a - focus).float(), AphelionDistance: (a + focus).float(), HasTail: true,
		TailLengthBase: b.number(4, 9), TailWidthBase: b.number(0.3, 0.6), TailColor: pick(b.dice, "#BFE3FF", "#C8FFE6", "#FFF0C8"),
		TailOpacityBase: b.number(0.5, 0.8), ActivityFalloffDistance: a.float(), Seed: b.particleSeed(),
	}
	b.state.Stars[comet.ID] = comet.Body
}

// lagrange marks the two stable points of a planet's orbit, a sixth of a turn before and behind it, each perhaps with Trojans.
func (b *builder) lagrange(planet *body) {
	// rider returns a body on the planet's own orbit.
	rider := func(name string, bodyType shared.BodyType, color string, radius, behind milli) *body {
		r := &body{Body: planet.Body}
		r.ID, r.Name, r.BodyType, r.Color, r.Mass, r.Radius, r.Children, r.Ring = idOf(name), name, &bodyType, color, 0.001, radius.float(), nil, nil
		r.OrbitalPhase = ((of(planet.OrbitalPhase) + behind + of(360)) % of(360)).float()
		return r
	}
	for i, behind := range []milli{of(-60), of(60)} {
		label := fmt.Sprint("L", 4+i)
		marker := rider(planet.Name+" "+label, shared.BodyTypeLagrangePoint, "#7FD9A6", of(0.15), behind)
		marker.LagrangePoint = &shared.LagrangePoint{
			PrimaryID: b.root.ID, SecondaryID: planet.ID, PointIndex: int64(4 + i), Stable: true, PairType: shared.LagrangePointPairTypeStarPlanet, Label: &label,
		}
		b.add(b.root, marker)
		for j := range b.count(span{0, 2}, 0.4) {
			trojan := rider(fmt.Sprint(marker.Name, " Trojan ", j+1), shared.BodyTypeAsteroid, "#9A8B78", b.between(0.06, 0.12), behind+b.between(5, 10)*milli(1-2*j))
			trojan.LagrangeHostID, trojan.AsteroidSubType = &marker.ID, new(shared.AsteroidSubTypeGeneric)
			b.add(b.root, trojan)
		}
	}
}

func (b *builder) blackHole(name string) *body {
	shadow := b.between(1.2, 2.4)
	hole := newBody(name, shared.BodyTypeBlackHole, "#FFB066", shadow.times(8000), shadow)
	hole.reach = shadow.times(b.number(4, 6))
	hole.BlackHole = &shared.BlackHole{
		HasAccretionDisk: true, HasRelativisticJet: b.chance(0.5), HasPhotonRing: true, Spin: b.number(0.2, 0.95),
		ShadowRadius: shadow.float(), AccretionInnerRadius: shadow.times(1.8).float(), AccretionOuterRadius: hole.reach.float(),
		DiskThickness: b.number(0.1, 0.3), DiskBrightness: b.number(0.6, 1), DiskOpacity: b.number(0.7, 0.95), DiskTemperature: float64(6000 + b.below(14000)),
		DiskClumpiness: b.number(0.2, 0.6), JetLength: hole.reach.float(), JetOpeningAngle: b.number(3, 8), JetBrightness: b.number(0.5, 0.9),
		DopplerBeamingStrength: b.number(0.3, 0.8), LensingStrength: b.number(0.4, 0.8), RotationSpeedMultiplier: 1, Seed: b.particleSeed(),
	}
	return hole
}

// rogue returns a starless planet. It wanders round a plot of its own, where one on a straight path would in time cross a system.
func (g *generator) rogue(index int, usualReach milli) plot {
	d := newDice(g.seed, "rogue", index)
	radius, path := d.between(0.6, 1.8), usualReach.times(d.number(0.2, 0.4))
	rogue := newBody(g.word(newDice(g.seed, "rogue name", index)), shared.BodyTypePlanet, pick(d, "#5A6478", "#6B5B73", "#4F6B70"), radius.times(40), radius)
	rogue.IsRoguePlanet = new(true)
	return plot{path + radius, func(at spot) {
		rogue.RoguePlanet = &shared.RoguePlanet{
			Seed: d.particleSeed(), InitialPosition: at.vector(), PathCurvature: new(1.0), SemiMajorAxis: new(path.float()), Eccentricity: new(d.number(0.3, 0.8)),
			OrbitRotY: new(d.angle().degrees()), PathPeriod: new(d.number(300, 900)),
		}
		g.state.Stars[rogue.ID] = rogue.Body
	}}
}

func (g *generator) nebula(index int, usualReach milli) plot {
	d := newDice(g.seed, "nebula", index)
	name, radius := g.word(newDice(g.seed, "nebula name", index))+" Nebula", usualReach.times(d.number(0.9, 1.8))
	colors := pick(d, [2]string{"#FF6B9D", "#6BC5FF"}, [2]string{"#6B8CFF", "#C86BFF"}, [2]string{"#3FC9A8", "#6B9DFF"}, [2]string{"#FF8A5C", "#FFD36B"})
	return plot{radius, func(at spot) {
		g.state.Nebulae[idOf(name)] = shared.Nebula{
			ID: idOf(name), Name: name, Position: at.vector(), Radius: radius.float(), Density: d.number(0.4, 0.8), Brightness: d.number(0.6, 1),
			BaseColor: colors[0], AccentColor: colors[1], NoiseScale: d.number(1, 2.2), NoiseDetail: float64(3 + d.below(3)), Seed: d.particleSeed(),
		}
	}}
}
