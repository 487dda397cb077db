package procedural

import (
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
)

// style is what a preset sets.
type style struct {
	systems, clusters, mostStars int64
	planetDensity, moonDensity   float64
	scale                        observatory.ScaleMode
	eccentricity                 observatory.EccentricityStyle
	mostTilt                     float64
	extras
}

// extras are how common each thing is, from 0 to 1.
type extras struct {
	asteroidBelts, kuiperBelts, rings, comets, lagrangePoints, disks, nebulae, rogues, blackHoles float64
}

func styleOf(preset observatory.Preset) style {
	switch preset {
	case observatory.PresetSparse:
		return style{
			systems: 3, clusters: 1, mostStars: 1, planetDensity: 0.2, moonDensity: 0.1,
			scale: observatory.ScaleModeRealistic, eccentricity: observatory.EccentricityStyleCircular, mostTilt: 5,
		}
	case observatory.PresetCrowded:
		return style{
			systems: 15, clusters: 2, mostStars: 3, planetDensity: 0.5, moonDensity: 0.3,
			scale: observatory.ScaleModeCompressed, eccentricity: observatory.EccentricityStyleMixed, mostTilt: 25,
			extras: extras{asteroidBelts: 0.6, kuiperBelts: 0.4, rings: 0.3, comets: 0.4, lagrangePoints: 0.06, disks: 0.2, nebulae: 0.6, rogues: 0.5},
		}
	case observatory.PresetSuperDenseExperimental:
		return style{
			systems: 50, clusters: 4, mostStars: 3, planetDensity: 0.55, moonDensity: 0.35,
			scale: observatory.ScaleModeToy, eccentricity: observatory.EccentricityStyleEccentric, mostTilt: 45,
			extras: extras{asteroidBelts: 0.7, kuiperBelts: 0.5, rings: 0.4, comets: 0.5, lagrangePoints: 0.08, disks: 0.3, nebulae: 0.9, rogues: 0.7},
		}
	}
	return style{
		systems: 5, clusters: 1, mostStars: 2, planetDensity: 0.55, moonDensity: 0.3,
		scale: observatory.ScaleModeRealistic, eccentricity: observatory.EccentricityStyleCircular, mostTilt: 10,
		extras: extras{asteroidBelts: 0.6, kuiperBelts: 0.5, rings: 0.25, comets: 0.4, lagrangePoints: 0.08, nebulae: 0.4, rogues: 0.4},
	}
}

// topology is the shape of a system's tree.
type topology struct {
	// multiple is the share of systems with several stars, and submoons that of moons with moons.
	multiple, submoons float64
	planets, moons     span
}

func topologyOf(name observatory.Topology) topology {
	switch name {
	case observatory.TopologyCompact:
		return topology{multiple: 0.1, planets: span{1, 2}, moons: span{5, 18}}
	case observatory.TopologyMultiStarHeavy:
		return topology{multiple: 0.95, planets: span{0, 6}, moons: span{0, 4}}
	case observatory.TopologyMoonRich:
		return topology{multiple: 0.2, planets: span{2, 6}, moons: span{4, 25}}
	case observatory.TopologySparseOutpost:
		return topology{planets: span{0, 2}, moons: span{0, 1}}
	case observatory.TopologyDeepHierarchy:
		return topology{multiple: 0.2, submoons: 0.5, planets: span{2, 5}, moons: span{1, 5}}
	}
	return topology{multiple: 0.35, planets: span{0, 9}, moons: span{0, 4}}
}

// settings are a request with nothing left open.
type settings struct {
	style
	topology
	seed string
	// An orbit clears the one inside it by gap, and by spread times its distance.
	gap    milli
	spread float64
	// pace over the root of its distance is a planet's speed.
	pace float64
	// particles is how many a belt has.
	particles float64
}

func settingsOf(in *observatory.GenerateUniverseInput) settings {
	s := settings{style: styleOf(in.PresetOrDefault()), topology: topologyOf(in.TopologyOrDefault()), seed: seedText(in.Seed)}
	if in.TopologyOrDefault() == observatory.TopologyMultiStarHeavy {
		s.mostStars = 3
	}
	override(&s.systems, in.Systems)
	override(&s.clusters, in.Clusters)
	override(&s.mostStars, in.MaxStarsPerSystem)
	override(&s.planetDensity, in.PlanetDensity)
	override(&s.moonDensity, in.MoonDensity)
	override(&s.scale, in.ScaleMode)
	override(&s.eccentricity, in.OrbitEccentricityStyle)
	override(&s.mostTilt, in.OrbitInclinationMax)
	e := codec.Or(in.Extras, observatory.Extras{})
	override(&s.asteroidBelts, e.AsteroidBelts)
	override(&s.kuiperBelts, e.KuiperBelts)
	override(&s.rings, e.Rings)
	override(&s.comets, e.Comets)
	override(&s.lagrangePoints, e.LagrangePoints)
	override(&s.disks, e.Disks)
	override(&s.nebulae, e.Nebulae)
	override(&s.rogues, e.Rogues)
	override(&s.blackHoles, e.BlackHoles)

	s.clusters = min(s.clusters, s.systems)
	switch s.scale {
	case observatory.ScaleModeToy:
		s.gap, s.spread, s.pace = of(0.6), 0.02, 45
	case observatory.ScaleModeCompressed:
		s.gap, s.spread, s.pace = of(1.2), 0.06, 54
	case observatory.ScaleModeRealistic:
		s.gap, s.spread, s.pace = of(2), 0.14, 60
	}
	s.particles = map[observatory.Detail]float64{
		observatory.DetailLow: 400, observatory.DetailMedium: 1200, observatory.DetailHigh: 3000, observatory.DetailUltra: 8000,
	}[in.SmallBodyDetailOrDefault()]
	return s
}

func override[T any](setting, given *T) { *setting = codec.Or(given, *setting) }
