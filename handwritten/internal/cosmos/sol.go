package cosmos

import (
	"encoding/json"
	"strings"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// seed gives a new store its first universe.
func seed(tx *store.Tx) error {
	state := sol()
	if err := validate(nil, state); err != nil {
		return err
	}
	_, err := emptyView(tx, "sol", "Solar System").fill(state)
	return err
}

// sol is the Solar System in the editor's proportions: sizes and distances keep
// their order but not their ratios, and no planet's moons reach another's.
// Masses are in tenths of the Earth's. Tilts are real inclinations, roughly.
func sol() *shared.PartialState {
	state := &shared.PartialState{Stars: map[string]shared.Body{}, RootIDs: []string{"sun"}}
	for _, b := range []struct {
		name, parent, color                             string
		mass, radius, distance, speed, phase, tilt, ecc float64
	}{
		{"Sun", "", "#FDB813", 3_330_000, 3, 0, 0, 0, 0, 0},
		{"Mercury", "sun", "#A39B92", 0.55, 0.5, 6, 41, 250, 7, 0.206},
		{"Venus", "sun", "#E6C88E", 8.15, 0.95, 9.5, 26, 150, 3.4, 0.007},
		{"Earth", "sun", "#4A90E2", 10, 1, 14.5, 18, 40, 0, 0.017},
		{"Moon", "earth", "#C8C8C8", 0.123, 0.3, 1.9, 75, 320, 5.1, 0.055},
		{"Mars", "sun", "#C1440E", 1.07, 0.65, 20, 13, 305, 1.9, 0.093},
		{"Phobos", "mars", "#8C8177", 1.8e-8, 0.12, 1.1, 140, 60, 1.1, 0.015},
		{"Deimos", "mars", "#B3A594", 2.5e-9, 0.1, 1.7, 85, 215, 1.8, 0},
		{"Jupiter", "sun", "#D9A66C", 3178, 2.1, 35, 7, 110, 1.3, 0.049},
		{"Io", "jupiter", "#E8D95A", 0.15, 0.3, 3, 100, 10, 0, 0.004},
		{"Europa", "jupiter", "#DCCDB0", 0.08, 0.27, 3.8, 75, 110, 0.5, 0.009},
		{"Ganymede", "jupiter", "#A09482", 0.25, 0.4, 4.7, 55, 195, 0.2, 0.001},
		{"Callisto", "jupiter", "#7A7065", 0.18, 0.37, 5.7, 38, 290, 0.2, 0.007},
		{"Saturn", "sun", "#E3C88F", 952, 1.8, 49, 4.8, 205, 2.5, 0.057},
		{"Enceladus", "saturn", "#F0F6FA", 0.00018, 0.15, 4.6, 80, 150, 0, 0.005},
		{"Rhea", "saturn", "#C4C0B8", 0.0039, 0.2, 5.3, 58, 280, 0.3, 0.001},
		{"Titan", "saturn", "#E0A040", 0.225, 0.39, 6.2, 40, 40, 0.3, 0.029},
		{"Uranus", "sun", "#9FE3E8", 145, 1.4, 61, 3.2, 335, 0.8, 0.046},
		{"Titania", "uranus", "#BDB3AA", 0.0057, 0.21, 3.2, 60, 70, 98, 0.001},
		{"Oberon", "uranus", "#9C8F88", 0.0051, 0.2, 3.9, 44, 235, 98, 0.001},
		{"Neptune", "sun", "#4166F5", 171, 1.35, 70, 2.4, 60, 1.8, 0.009},
		{"Triton", "neptune", "#D8C7C0", 0.036, 0.26, 3.2, -52, 180, 23, 0},
	} {
		body := shared.Body{
			ID: strings.ToLower(b.name), Name: b.name, BodyType: new(shared.BodyTypeStar), Color: b.color, Mass: b.mass, Radius: b.radius,
			OrbitalDistance: b.distance, OrbitalSpeed: b.speed, OrbitalPhase: b.phase,
		}
		if parent, ok := state.Stars[b.parent]; ok {
			body.ParentID, body.Eccentricity, body.OrbitRotX, body.BodyType = &b.parent, &b.ecc, &b.tilt, new(shared.BodyTypeMoon)
			if parent.ParentID == nil {
				body.BodyType = new(shared.BodyTypePlanet)
			}
			parent.Children = append(parent.Children, body.ID)
			state.Stars[b.parent] = parent
		}
		body.Ring = solRing(body.ID)
		state.Stars[body.ID] = body
	}
	state.SmallBodyFields = solBelts()
	return state
}

func solRing(planet string) *shared.Ring {
	ring := func(inner, outer, opacity float64, color string) *shared.Ring {
		return &shared.Ring{
			InnerRadiusMultiplier: inner, OuterRadiusMultiplier: outer, Thickness: 0.04, Opacity: opacity, Albedo: 0.8, Density: opacity, Color: color,
		}
	}
	return map[string]*shared.Ring{
		"jupiter": ring(1.15, 1.25, 0.15, "#A08A70"),
		"saturn":  ring(1.25, 2.3, 0.75, "#D8C9A3"),
		"uranus":  ring(1.6, 1.9, 0.35, "#A9C4C9"),
		"neptune": ring(1.7, 1.85, 0.2, "#8A9BC4"),
	}[planet]
}

func solBelts() map[string]shared.Field {
	return map[string]shared.Field{
		"main-belt": {
			ID: "main-belt", Name: new("Asteroid Belt"), SystemID: "sun", HostStarID: "sun", BeltType: shared.BeltTypeMain, RegionLabel: "Main Belt",
			InnerRadius: 23.5, OuterRadius: 27.5, Thickness: 0.7, ParticleCount: 1800, BaseColor: "#8B7355", HighlightColor: "#C4A882",
			Opacity: 0.8, Brightness: 1, Clumpiness: 0.3, RotationSpeedMultiplier: 1, Seed: json.RawMessage("1801"), Style: shared.FieldStyleModerate,
		},
		"kuiper-belt": {
			ID: "kuiper-belt", Name: new("Kuiper Belt"), SystemID: "sun", HostStarID: "sun", BeltType: shared.BeltTypeKuiper, RegionLabel: "Kuiper Belt",
			InnerRadius: 76, OuterRadius: 88, Thickness: 2.5, ParticleCount: 3000, BaseColor: "#8FA9C0", HighlightColor: "#D0E0F0", IsIcy: true,
			Opacity: 0.7, Brightness: 1, Clumpiness: 0.3, RotationSpeedMultiplier: 0.5, Seed: json.RawMessage("1992"), Style: shared.FieldStyleScattered,
		},
	}
}
