// Package procedural makes universes from a seed. Start at [Generate].
//
// Nothing overlaps, by construction: a system grows outwards, each orbit clearing all that
// is inside it, and is then set down where it touches no other.
package procedural

import (
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
)

// Existing is what a universe already holds.
type Existing struct {
	Bodies int
	// Names are the names and ids of its entities.
	Names   []string
	Systems []*geometry.System
}

// TooMany is the error for a universe that would pass the limit on bodies, with room for only so many new systems.
func TooMany(existing, room int) error {
	return runtime.CodeTooLarge.Errorf("/systems: that would bring the universe from %d bodies to over the limit of %d (generated-bodies); there is room for %d such systems",
		existing, observatory.LimitGeneratedBodies, room)
}

type generator struct {
	settings
	namer
	state shared.PartialState
}

// Generate returns what a request adds to a universe. The request must have a seed.
func Generate(in *observatory.GenerateUniverseInput, existing Existing) (*shared.PartialState, error) {
	g := &generator{settings: settingsOf(in), namer: newNamer(existing.Names), state: shared.PartialState{
		Stars: map[string]shared.Body{}, Groups: map[string]shared.Group{}, SmallBodyFields: map[string]shared.Field{},
		ProtoplanetaryDisks: map[string]shared.Disk{}, Nebulae: map[string]shared.Nebula{},
	}}
	d := newDice(g.seed, "layout", 0)
	clusters := make([][]plot, g.clusters)
	var reaches []milli
	for i := range int(g.systems) {
		root, cluster := g.system(i), i%len(clusters)
		if existing.Bodies+len(g.state.Stars)+g.rogueCount(i+1) > observatory.LimitGeneratedBodies {
			return nil, TooMany(existing.Bodies, i)
		}
		// The only system of a universe needs no group to set it apart.
		place := func(spot) {}
		if g.systems > 1 || existing.Bodies > 0 {
			place = func(at spot) { g.group(root, cluster, at) }
		}
		clusters[cluster], reaches = append(clusters[cluster], plot{root.reach, place}), append(reaches, root.reach)
	}
	slices.Sort(reaches)
	usual := max(reaches[len(reaches)/2], of(20))
	for i := range g.rogueCount(int(g.systems)) {
		cluster := d.below(g.clusters)
		clusters[cluster] = append(clusters[cluster], g.rogue(i, usual))
	}
	for i := range share(g.nebulae, 1+int(math.Sqrt(float64(g.systems)))) {
		cluster := d.below(g.clusters)
		clusters[cluster] = append(clusters[cluster], g.nebula(i, usual))
	}

	plots := make([]plot, len(clusters))
	for i, members := range clusters {
		plots[i] = scatter(d, members)
	}
	whole := scatter(d, plots)
	at, err := beside(d, whole.radius, existing.Systems)
	if err != nil {
		return nil, err
	}
	whole.place(at)
	return &g.state, nil
}

// share returns a part of n, rounded up.
func share(part float64, n int) int { return (int(of(part))*n + 999) / 1000 }

func (g *generator) rogueCount(systems int) int { return share(g.rogues, 1+systems/5) }

// group sets a system down. Only a top-level group has a position in the editor, so each system gets its own.
func (g *generator) group(root *body, cluster int, at spot) {
	// The editor puts the only member of a group this far before it, in X and Z.
	inset := of(3.5)
	id := root.ID + "-system"
	colors := [...]string{"#7FA6D9", "#D9A67F", "#8FD1A8", "#C99BD9", "#D9CF7F", "#7FD0D9"}
	g.state.RootGroupIDs = append(g.state.RootGroupIDs, id)
	g.state.Groups[id] = shared.Group{
		ID: id, Name: root.Name + " system", Color: &colors[cluster%len(colors)], Position: new(at.plus(spot{x: inset, z: inset}).vector()),
		Children: []shared.Member{{ID: root.ID, Type: shared.MemberTypeSystem}},
	}
}
