package geometry

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// Space gives world positions at one time. It reads only the entities that they depend on.
type Space struct {
	draft *graph.Draft
	time  float64
	// found holds the positions of bodies and groups, and the origins of grouped systems.
	found map[graph.Key]Point
	// Once all groups are read, members has those of each group, and memberships that of each grouped system.
	members     map[string][]*graph.Node
	memberships map[string]*graph.Node
}

// NewSpace returns the space of a universe at a time.
func NewSpace(draft *graph.Draft, time float64) *Space {
	return &Space{draft: draft, time: time, found: map[graph.Key]Point{}}
}

// readGroups reads all groups at once, which is quicker where most will be needed.
func (s *Space) readGroups() {
	memberships := s.draft.All(graph.Membership)
	s.members, s.memberships = graph.Lists(append(s.draft.All(graph.Group), memberships...)), map[string]*graph.Node{}
	for _, node := range memberships {
		s.memberships[node.ID] = node
	}
}

// origin returns the point that a system's centre goes round.
func (s *Space) origin(system string) Point {
	if s.memberships != nil {
		return s.member(s.memberships[system])
	}
	return s.member(s.draft.Node(graph.Membership, system))
}

// Members returns the groups and memberships in a group, in list order.
func (s *Space) Members(group string) []*graph.Node {
	if s.members != nil {
		return s.members[group]
	}
	return s.draft.Members(group)
}

// Position returns where an entity is. A field, disk or belt is where its body is.
func (s *Space) Position(node *graph.Node) Point {
	switch node.Kind {
	case graph.Body:
		return s.body(node)
	case graph.Group, graph.Membership:
		return s.member(node)
	case graph.Nebula:
		return PointOf(graph.Nebulae.Of(s.draft, node).Position)
	}
	return s.body(s.draft.Node(graph.Body, node.Parent))
}

func (s *Space) body(node *graph.Node) Point {
	if node == nil {
		return Point{}
	}
	if position, ok := s.found[node.Key]; ok {
		return position
	}
	body := graph.Bodies.Of(s.draft, node)
	var origin Point
	if node.Parent != "" {
		origin = s.body(s.draft.Node(graph.Body, node.Parent))
	} else if !IsRogue(body) {
		origin = s.origin(node.ID)
	}
	s.found[node.Key] = origin.Add(Offset(body, s.time))
	return s.found[node.Key]
}

func (s *Space) member(node *graph.Node) Point {
	if node == nil {
		return Point{}
	}
	if _, ok := s.found[node.Key]; !ok && node.Parent == "" {
		s.layOutRoots()
	} else if !ok {
		s.layOut(node.Parent)
	}
	return s.found[node.Key]
}

// layOutRoots puts each root group at its position, or else in rows of five after the ungrouped systems.
func (s *Space) layOutRoots() {
	systems := slices.DeleteFunc(s.draft.Under(graph.Body, ""), func(n *graph.Node) bool { return !n.IsSystem() })
	ungrouped := len(systems) - len(s.draft.All(graph.Membership))
	for index, node := range s.draft.Under(graph.Group, "") {
		i := ungrouped + index
		s.found[node.Key] = Point{X: float64(20*(i%5) - 40), Z: float64(20 * (i / 5))}
		if position := graph.Groups.Of(s.draft, node).Position; position != nil {
			s.found[node.Key] = PointOf(*position)
		}
	}
}

// layOut puts a group's members on a square grid round it.
func (s *Space) layOut(group string) {
	centre := s.member(s.draft.Node(graph.Group, group))
	members := s.Members(group)
	root := math.Sqrt(float64(len(members)))
	size, columns := 8+2*root, int(math.Ceil(root))
	step := 0.7 * size / float64(columns)
	for k, member := range members {
		s.found[member.Key] = centre.Add(Point{X: float64(k%columns)*step - 0.35*size, Z: float64(k/columns)*step - 0.35*size})
	}
}
