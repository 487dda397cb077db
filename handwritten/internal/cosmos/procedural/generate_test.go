package procedural

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
)

func generate(t *testing.T, arguments string) (*shared.PartialState, settings) {
	t.Helper()
	in := codec.MustUnmarshal(arguments, observatory.DecodeGenerateUniverseInput)
	state, err := Generate(&in, Existing{})
	if err != nil {
		t.Fatal(err)
	}
	return state, settingsOf(&in)
}

const everything = `"extras":{"asteroidBelts":1,"kuiperBelts":1,"rings":1,"comets":1,"lagrangePoints":1,"disks":1,"nebulae":1,"rogues":1,"blackHoles":0.3}`

func TestEveryPresetKeepsThePromises(t *testing.T) {
	for _, preset := range observatory.PresetValues {
		for i, topology := range observatory.TopologyValues {
			for _, more := range []string{`"systems":8`, `"systems":5,"planetDensity":1,"moonDensity":1,"orbitInclinationMax":3.33,` + everything} {
				arguments := fmt.Sprintf(`{"seed":%d,"preset":%q,"topology":%q,%s}`, i, preset, topology, more)
				state, settings := generate(t, arguments)
				if fault := check(state, settings); fault != nil {
					t.Errorf("%s: %v", arguments, fault)
				}
			}
		}
	}
	if state, settings := generate(t, `{"seed":"many","systems":600,"clusters":7,"preset":"crowded"}`); check(state, settings) != nil {
		t.Error(check(state, settings))
	}
}

// check judges a state by the geometry that queries and pictures use.
func check(state *shared.PartialState, s settings) error {
	if rejection := reducer.Check(state); rejection != nil {
		return rejection
	}
	draft := graph.NewDraft(graph.Empty{}, 0, 0)
	draft.Add(state)
	names := map[string]bool{}
	for _, kind := range graph.Entities {
		for _, node := range draft.All(kind) {
			if name := strings.ToLower(node.Name()); names[name] {
				return fmt.Errorf("two are named %q", name)
			} else {
				names[name] = true
			}
		}
	}
	systems := geometry.NewSpace(draft, 0).Systems()
	if len(systems) != int(s.systems) {
		return fmt.Errorf("%d systems", len(systems))
	}
	reaches := geometry.Reaches(draft, draft.Under(graph.Body, "")...)
	for i, system := range systems {
		if system.Reach = reaches[system.ID]; slices.ContainsFunc(systems[:i], system.Overlaps) {
			return fmt.Errorf("%s overlaps another system", system.ID)
		}
	}
	for id, parent := range state.Stars {
		// Each band is the distances from the parent that one thing sweeps.
		bands := [][2]float64{{0, geometry.Girth(&parent)}}
		for _, child := range parent.Children {
			body := state.Stars[child]
			el, atFocus := geometry.OwnOrbit(&body).Elements()
			if !atFocus || el.I > s.mostTilt+1e-9 {
				return fmt.Errorf("%s has the elements %+v; its parent is at the focus: %t", child, el, atFocus)
			}
			if body.LagrangePoint == nil && body.LagrangeHostID == nil {
				bands = append(bands, [2]float64{el.Periapsis() - reaches[child], el.Apoapsis() + reaches[child]})
			}
		}
		for _, node := range draft.Under(graph.Field, id) {
			bands = append(bands, [2]float64{state.SmallBodyFields[node.ID].InnerRadius, state.SmallBodyFields[node.ID].OuterRadius})
		}
		for _, node := range draft.Under(graph.Disk, id) {
			bands = append(bands, [2]float64{state.ProtoplanetaryDisks[node.ID].InnerRadius, state.ProtoplanetaryDisks[node.ID].OuterRadius})
		}
		slices.SortFunc(bands, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
		for i := 1; i < len(bands); i++ {
			if bands[i][0] <= bands[i-1][1] {
				return fmt.Errorf("orbits round %s overlap: %v", id, bands)
			}
		}
	}
	return draft.Err()
}

// Users share seeds, so a change that alters this digest breaks them.
func TestASeedAlwaysGivesTheSameState(t *testing.T) {
	for _, seed := range []string{`42`, `"42"`, `4.2e1`} {
		state, _ := generate(t, `{"seed":`+seed+`,"preset":"superDenseExperimental","topology":"deepHierarchy",`+everything+`}`)
		encoded, err := json.Marshal(state)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(encoded)); err != nil || got != "ee5964464919653d" {
			t.Errorf("the seed %s gives a state with the digest %s: %v", seed, got, err)
		}
	}
}

// The last bit of a sine differs between machines, and must not decide its sixth decimal.
func TestNoSineIsNearATie(t *testing.T) {
	for angle := range fullTurn {
		if _, fraction := math.Modf(math.Abs(math.Sin(float64(angle)*math.Pi/1800)) * 1e6); math.Abs(fraction-0.5) < 1e-6 {
			t.Errorf("the sine of %g degrees is %g millionths past a whole one", angle.degrees(), fraction)
		}
	}
}

func TestExtrasCanBeTurnedOff(t *testing.T) {
	state, _ := generate(t, `{"seed":1,"preset":"crowded","maxStarsPerSystem":1,"planetDensity":0,`+strings.NewReplacer(":1", ":0", "0.3", "0").Replace(everything)+`}`)
	if rest := len(state.SmallBodyFields) + len(state.ProtoplanetaryDisks) + len(state.Nebulae); len(state.Stars) != 15 || rest != 0 {
		t.Errorf("%d bodies and %d other things, for 15 bare stars", len(state.Stars), rest)
	}
}
