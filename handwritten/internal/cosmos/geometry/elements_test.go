package geometry_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func TestElementsGiveTheKnownFields(t *testing.T) {
	var known struct {
		Cases []struct {
			Name         string
			Elements     geometry.Elements
			WantFields   map[string]float64
			WantPosition [3]float64
		}
	}
	if err := json.Unmarshal(shareddata.Read(t, "universe/orbit-elements.json"), &known); err != nil || len(known.Cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, c := range known.Cases {
		var b shared.Body
		c.Elements.Orbit().Assign(&b)
		for name, got := range map[string]float64{
			"orbitalDistance": b.OrbitalDistance, "orbitalPhase": b.OrbitalPhase, "orbitRotX": *b.OrbitRotX, "orbitRotY": *b.OrbitRotY, "orbitRotZ": *b.OrbitRotZ,
			"orbitOffsetX": *b.OrbitOffsetX, "orbitOffsetY": *b.OrbitOffsetY, "orbitOffsetZ": *b.OrbitOffsetZ,
		} {
			if math.Abs(got-c.WantFields[name]) > 1e-5 {
				t.Errorf("%s: %s is %g, not %g", c.Name, name, got, c.WantFields[name])
			}
		}
		if got := geometry.Offset(&b, 0); got.Distance(geometry.Point{X: c.WantPosition[0], Y: c.WantPosition[1], Z: c.WantPosition[2]}) > 1e-5 {
			t.Errorf("%s is at %v, not %v", c.Name, got, c.WantPosition)
		}
	}
}

// Right angles are where Euler's angles, and the node, stop being unique.
func TestElementsSurviveTheEditorsFields(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	angle := func() float64 {
		if random.IntN(2) == 0 {
			return float64(90 * (random.IntN(9) - 4))
		}
		return random.Float64()*720 - 360
	}
	for range 5000 {
		el := geometry.Elements{A: 50, E: []float64{0, random.Float64(), 0.9999}[random.IntN(3)], I: angle(), Node: angle(), ArgPeriapsis: angle(), MeanAnomaly: angle(), Period: 40}
		orbit := el.Orbit()
		// The periapsis is where the textbook has it, with the ecliptic's (x, y, z) as the scene's (X, -Z, Y).
		sinI, cosI := math.Sincos(el.I * math.Pi / 180)
		sinN, cosN := math.Sincos(el.Node * math.Pi / 180)
		sinW, cosW := math.Sincos(el.ArgPeriapsis * math.Pi / 180)
		q := el.Periapsis()
		if want := (geometry.Point{X: q * (cosN*cosW - sinN*sinW*cosI), Y: q * sinW * sinI, Z: -q * (sinN*cosW + cosN*sinW*cosI)}); orbit.At(0).Distance(want) > 1e-9 {
			t.Fatalf("%+v has its periapsis at %v, not %v", el, orbit.At(0), want)
		}

		// The same path can be run backwards, or have its parent at the other focus.
		if random.IntN(2) == 0 {
			orbit.Speed = -orbit.Speed
		}
		if random.IntN(2) == 0 {
			orbit.A = -orbit.A
		}
		back, atFocus := orbit.Elements()
		again := back.Orbit()
		for _, time := range []float64{0, 7} {
			if apart := orbit.At(orbit.Phase + orbit.Speed*time).Distance(again.At(again.Phase + again.Speed*time)); !atFocus || apart > 0.1 || (apart > 1e-6 && el.E > 1e-3) {
				t.Fatalf("%+v comes back as %+v, which is %g away", orbit, back, apart)
			}
		}
	}
}
