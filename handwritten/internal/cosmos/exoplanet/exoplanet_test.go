package exoplanet

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// storable refuses a system that breaks an invariant, or has a number that JSON cannot hold.
func storable(system *System) error {
	if rejection := reducer.Check(&system.State); rejection != nil {
		return rejection
	}
	if _, err := codec.Marshal(&system.State, shared.EncodePartialState); err != nil {
		return err
	}
	_, err := codec.Marshal(&observatory.CreateUniverseOutput{Scale: &system.Scale, Derived: system.Derived}, observatory.EncodeCreateUniverseOutput)
	return err
}

func elements(system *System, id string) geometry.Elements {
	body := system.State.Stars[id]
	el, _ := geometry.OwnOrbit(&body).Elements()
	return el
}

// TENON_TEST_CATALOGUE may name the systems folder of the whole catalogue.
func TestRealSystemsCanBeSeen(t *testing.T) {
	paths := shareddata.Glob(t, "universe/catalogue/*.xml")
	if folder := os.Getenv("TENON_TEST_CATALOGUE"); folder != "" {
		paths, _ = filepath.Glob(filepath.Join(folder, "*.xml"))
	}
	tags := regexp.MustCompile(`<(star|planet|satellite|asteroid|binary)>`)
	for _, path := range paths {
		document, _ := os.ReadFile(path)
		system, err := Load(string(document), 0)
		if err == nil {
			err = storable(system)
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		if want := len(tags.FindAll(document, -1)); len(system.State.Stars) != want || len(system.Warnings) > 0 {
			t.Errorf("%s: %d bodies, not %d; warnings %q", path, len(system.State.Stars), want, system.Warnings)
		}
		for id, body := range system.State.Stars {
			if body.BodyType != nil && (body.Radius < 0.02 || !strings.Contains(string(document), ">"+body.Name)) {
				t.Errorf("%s: %s is named %q and has a radius of %g", path, id, body.Name, body.Radius)
			}
			if body.ParentID == nil || body.BodyType == nil || *body.BodyType == shared.BodyTypeStar {
				continue
			}
			if el := elements(system, id); el.Periapsis() <= system.State.Stars[*body.ParentID].Radius+body.Radius || el.Period < shortestMonth-1e-9 {
				t.Errorf("%s: %s touches its parent, or is a blur: %+v", path, id, el)
			}
		}
	}
	t.Log(len(paths), "systems")
}

func load(t *testing.T, name string, unitsPerAU float64) *System {
	t.Helper()
	system, err := Load(string(shareddata.Read(t, "universe/catalogue/"+name+".xml")), unitsPerAU)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-5*max(1, math.Abs(want)) {
		t.Errorf("%s is %g, not %g", what, got, want)
	}
}

func TestTheSunIsTrue(t *testing.T) {
	sun := load(t, "Sun", 0)
	mercury := sun.State.Stars["mercury"]
	near(t, "the scale", sun.Scale.UnitsPerAu, 20)
	near(t, "Mercury's distance from its Kepler position", geometry.Offset(&mercury, 0).Distance(geometry.Point{X: -2.601631, Y: -0.491876, Z: 8.94588}), 0)
	near(t, "Earth's year", elements(sun, "earth").Period/sun.Scale.SecondsPerDay, 365.2422)
	for _, exception := range sun.Scale.Exceptions {
		if exception.ParentID == "jupiter" {
			near(t, "Io's distance", elements(sun, "io").A/exception.UnitsPerAu, 0.00282)
		}
	}
	near(t, "the planets with moons", float64(len(sun.Scale.Exceptions)), 6)

	exact := load(t, "Sun", 1000)
	near(t, "the Moon's distance at one scale", elements(exact, "moon").A, 2.57)
	near(t, "the exceptions to one scale", float64(len(exact.Scale.Exceptions)), 0)
}

func TestBinariesGoRoundTheirBarycentre(t *testing.T) {
	system := load(t, "Alpha Centauri", 1)
	a, b := system.State.Stars["alpha-centauri-a"], system.State.Stars["alpha-centauri-b"]
	near(t, "the separation", a.OrbitalDistance+b.OrbitalDistance, 23.518)
	for _, time := range []float64{0, 1234} {
		p, q := geometry.Offset(&a, time), geometry.Offset(&b, time)
		near(t, "the centre of mass", geometry.Point{X: 1.1*p.X + 0.907*q.X, Y: 1.1*p.Y + 0.907*q.Y, Z: 1.1*p.Z + 0.907*q.Z}.Distance(geometry.Point{}), 0)
	}
	if pair := system.State.Stars[*a.ParentID]; *pair.ParentID != system.State.RootIDs[0] || pair.Radius != 0 {
		t.Errorf("the inner pair's centre is %+v", pair)
	}
}

func TestLimits(t *testing.T) {
	for want, document := range map[string]string{
		"catalogue-bodies": "<system>" + strings.Repeat("<binary>", 5000),
		"catalogue-bytes":  "<system>" + strings.Repeat("<a/>", 300_000),
		"second <system>":  "<systems>" + strings.Repeat("<system><star/></system>", 2),
	} {
		if _, err := Load(document, 0); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`<system><distance>3</distance><binary><separation unit="arcsec">2</separation><star><radius>1e19</radius><planet><period upperlimit="3"/>
		<eccentricity>0.999999</eccentricity><satellite><mass>1e-19</mass></satellite></planet></star><star/><planet><inclination>80</inclination></planet></binary></system>`)
	f.Add("<system>" + strings.Repeat("<binary><star/>", 400) + "<star/>" + strings.Repeat("</binary>", 400) + "</system>")
	f.Add("<system><planet>" + strings.Repeat("<satellite>", 900) + strings.Repeat("</satellite>", 900) + "</planet></system>")
	f.Add("<system><star>" + strings.Repeat("<planet><name>-</name></planet>", 900) + "</star></system>")
	f.Fuzz(func(t *testing.T, document string) {
		if system, err := Load(document, 0); err == nil {
			if err := storable(system); err != nil {
				t.Error(err)
			}
		}
	})
}
