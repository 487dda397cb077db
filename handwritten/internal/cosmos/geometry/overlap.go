package geometry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// System is the sphere that a system fills.
type System struct {
	*graph.Node
	At    Point
	Reach float64
	// Range is that of its central body, which takes the sphere with it.
	Range float64
}

// Overlaps reports whether two systems lie partly inside one another.
func (s *System) Overlaps(other *System) bool {
	both := s.Reach + other.Reach
	return s.Reach > 0 && other.Reach > 0 && math.Abs(s.At.X-other.At.X) < both && math.Abs(s.At.Z-other.At.Z) < both && s.At.Distance(other.At) < both
}

// System returns a system, with the reach of its central body alone. It is nil for a rogue planet or a satellite.
func (s *Space) System(node *graph.Node) *System {
	if !node.IsSystem() {
		return nil
	}
	body := graph.Bodies.Of(s.draft, node)
	if IsRogue(body) {
		return nil
	}
	return &System{node, s.origin(node.ID).Add(Offset(body, s.time)), Girth(body), Range(body)}
}

// Systems returns every [Space.System] whose position is finite, in order.
func (s *Space) Systems() []*System {
	s.readGroups()
	var systems []*System
	for _, node := range s.draft.Under(graph.Body, "") {
		if system := s.System(node); system != nil && system.At.Finite() {
			systems = append(systems, system)
		}
	}
	return systems
}

// Measure gives systems their whole reach.
func Measure(d *graph.Draft, systems []*System) {
	centres := make([]*graph.Node, len(systems))
	for i, system := range systems {
		centres[i] = system.Node
	}
	reaches := Reaches(d, centres...)
	for _, system := range systems {
		system.Reach = reaches[system.ID]
	}
}

// Overlap is two systems that lie partly inside one another.
type Overlap [2]*System

// namedOverlaps is how many overlaps a warning spells out.
const namedOverlaps = 3

// Overlaps returns enough overlaps for [Describe], each with a suspect first.
func Overlaps(systems []*System, suspect func(*System) bool) []Overlap {
	const most = namedOverlaps + 1
	// A sweep along an axis that no row or column of systems is likely to be square to.
	along := func(s *System) float64 { return 0.8*s.At.X + 0.2*s.At.Y + 0.55*s.At.Z }
	systems = slices.SortedStableFunc(slices.Values(systems), func(a, b *System) int { return cmp.Compare(along(a)-a.Reach, along(b)-b.Reach) })
	var found []Overlap
	var suspects, others []*System
	for _, s := range systems {
		start := along(s) - s.Reach
		// meet checks the systems that the sweep is within, and returns them less those that it has left.
		meet := func(open []*System, pair func(*System) Overlap) []*System {
			return slices.DeleteFunc(open, func(other *System) bool {
				if len(found) < most && s.Overlaps(other) {
					found = append(found, pair(other))
				}
				return other.Reach == 0 || along(other)+other.Reach < start
			})
		}
		if suspects = meet(suspects, func(other *System) Overlap { return Overlap{other, s} }); suspect(s) {
			others, suspects = meet(others, func(other *System) Overlap { return Overlap{s, other} }), append(suspects, s)
		} else {
			others = append(others, s)
		}
		if len(found) == most {
			break
		}
	}
	return found
}

// Describe returns a warning of one or more overlaps, with the remedy.
func Describe(overlaps []Overlap) string {
	var parts []string
	for _, o := range overlaps[:min(len(overlaps), namedOverlaps)] {
		pair := words.Quote(o[0].ID) + " and " + words.Quote(o[1].ID)
		if o[0].At == (Point{}) && o[1].At == (Point{}) {
			parts = append(parts, pair+" are both at the origin")
		} else {
			parts = append(parts, fmt.Sprintf("%s are %.4g apart, and need %.4g", pair, o[0].At.Distance(o[1].At), o[0].Reach+o[1].Reach))
		}
	}
	if len(overlaps) > namedOverlaps {
		parts = append(parts, "and there are more")
	}
	return "systems overlap (" + strings.Join(parts, "; ") + "): give each system a top-level group of its own, with a position, " +
		"as the editor packs the members of one group, and all ungrouped systems, round one point"
}
