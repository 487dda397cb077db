package geometry

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

func loosely[T any](t *testing.T, text string, decode func(*codec.Decoder, *T)) *T {
	t.Helper()
	value := new(T)
	if _, err := codec.Unmarshal(json.RawMessage(text), value, decode, codec.Options{Trusted: true}); err != nil {
		t.Fatal(err)
	}
	return value
}

func near(p, q Point) bool { return math.Abs(p.X-q.X)+math.Abs(p.Y-q.Y)+math.Abs(p.Z-q.Z) < 2e-6 }

// The first seven offsets were measured from the web editor.
func TestOffset(t *testing.T) {
	const rogue = `"isRoguePlanet":true,"roguePlanet":{"initialPosition":{"x":120,"y":-15,"z":64},"velocity":{"x":-0.02,"y":0,"z":0.045}`
	const ellipse = `"orbitalDistance":30,"eccentricity":0.6,"orbitalPhase":5`
	for _, c := range []struct {
		time   float64
		fields string
		want   Point
	}{
		{0, `"orbitalDistance":20,"orbitalSpeed":20,"orbitalPhase":90`, Point{0, 0, 20}},
		{3, `"orbitalDistance":20,"orbitalSpeed":20`, Point{10, 0, 17.320508}},
		{10, `"orbitalDistance":5,"semiMajorAxis":30,"eccentricity":0.6,"orbitalSpeed":4,"orbitalPhase":5`, Point{21.213203, 0, 16.970563}},
		{10, ellipse + `,"orbitalSpeed":4,"orbitRotX":30`, Point{21.213203, -8.485281, 14.696938}},
		{
			10, ellipse + `,"orbitalSpeed":-4,"orbitRotX":10,"orbitRotY":20,"orbitRotZ":30,"orbitOffsetX":1,"orbitOffsetY":-2,"orbitOffsetZ":3`,
			Point{16.290528, 13.610836, -14.773823},
		},
		{100, rogue + `}`, Point{118, -15, 68.5}},
		{100, rogue + `,"pathCurvature":0.4,"semiMajorAxis":150,"eccentricity":0.3,"pathPeriod":600,"orbitRotX":15}`, Point{195, -47.072943, 183.697854}},
		{125, rogue + `,"pathCurvature":1}`, Point{120, -15, 164}},
		{5, `"orbitalDistance":0,"semiMajorAxis":9,"orbitOffsetX":1`, Point{}},
	} {
		if got := Offset(loosely(t, "{"+c.fields+"}", shared.DecodeBody), c.time); !near(got, c.want) {
			t.Errorf("%s at %g is at %v, want %v", c.fields, c.time, got, c.want)
		}
	}
}

func TestPosition(t *testing.T) {
	draft := graph.NewDraft(graph.Empty{}, 0, 0)
	draft.Replace(loosely(t, `{
		"stars": {
			"free": {"id":"free"},
			"sun": {"id":"sun","children":["earth"]},
			"earth": {"id":"earth","parentId":"sun","children":["moon"],"orbitalDistance":20,"orbitRotY":90},
			"moon": {"id":"moon","parentId":"earth","orbitalDistance":2},
			"rogue": {"id":"rogue","isRoguePlanet":true,"roguePlanet":{"seed":1,"initialPosition":{"x":1,"y":2,"z":3}}}},
		"rootIds": ["free","sun","rogue"],
		"groups": {
			"placed": {"id":"placed","position":{"x":100,"y":5,"z":0},"children":[{"id":"nested","type":"group"}]},
			"nested": {"id":"nested","parentGroupId":"placed","position":{"x":9,"y":9,"z":9},
				"children":[{"id":"rogue","type":"system"},{"id":"sun","type":"system"}]},
			"unplaced": {"id":"unplaced"}},
		"rootGroupIds": ["placed","unplaced"],
		"smallBodyFields": {"belt": {"id":"belt","hostStarId":"earth","seed":1}}}`, shared.DecodePartialState))

	if err := draft.Err(); err != nil {
		t.Fatal(err)
	}

	sun := Point{96.5, 5, -3.5 - 0.35*(8+2*math.Sqrt2)}
	space := NewSpace(draft, 0)
	for key, want := range map[graph.Key]Point{
		{Kind: graph.Body, ID: "free"}:      {},
		{Kind: graph.Body, ID: "rogue"}:     {1, 2, 3},
		{Kind: graph.Group, ID: "unplaced"}: {0, 0, 0},
		{Kind: graph.Group, ID: "nested"}:   {96.5, 5, -3.5},
		{Kind: graph.Body, ID: "sun"}:       sun,
		{Kind: graph.Body, ID: "moon"}:      sun.Add(Point{2, 0, -20}),
		{Kind: graph.Field, ID: "belt"}:     sun.Add(Point{0, 0, -20}),
	} {
		if got := space.Position(draft.Node(key.Kind, key.ID)); !near(got, want) {
			t.Errorf("%v is at %v, want %v", key, got, want)
		}
	}
}
