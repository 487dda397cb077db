package query

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// byLinks returns the nodes that pass the filters which need no entity decoded, if any is set.
func (s *search) byLinks() (nodes []*graph.Node, narrowed bool, err error) {
	for _, filter := range []struct {
		set  bool
		find func() ([]*graph.Node, error)
	}{
		{len(s.IDs) > 0, s.byID},
		{s.ParentID != "", s.byParent},
		{s.Roots, s.roots},
		{s.SystemID != "", s.bySystem},
		{s.GroupID != "", s.byGroup},
	} {
		if !filter.set {
			continue
		}
		found, err := filter.find()
		if err != nil {
			return nil, false, err
		}
		if narrowed {
			found = intersect(nodes, found)
		}
		nodes, narrowed = found, true
	}
	return nodes, narrowed, nil
}

func intersect(ordered, others []*graph.Node) []*graph.Node {
	in := make(map[string]bool, len(others))
	for _, node := range others {
		in[node.ID] = true
	}
	return slices.DeleteFunc(ordered, func(node *graph.Node) bool { return !in[node.ID] })
}

func (s *search) need(filter string, kind graph.Kind, id string) (*graph.Node, error) {
	node := s.Node(kind, id)
	if node == nil {
		return nil, runtime.CodeNotFound.Errorf("/%s: %s", filter, s.Missing(kind, id))
	}
	return node, nil
}

func (s *search) byID() ([]*graph.Node, error) {
	const explained = 5
	s.Prefetch(s.Kind, s.IDs)
	var nodes []*graph.Node
	missing := 0
	for i, id := range s.IDs {
		if node := s.Node(s.Kind, id); node == nil {
			if missing++; missing <= explained {
				s.warn("/ids/%d: %s", i, s.Missing(s.Kind, id))
			}
		} else if !slices.Contains(s.IDs[:i], id) {
			nodes = append(nodes, node)
		}
	}
	if missing > explained {
		s.warn("%d more of the ids do not exist", missing-explained)
	}
	return nodes, nil
}

func (s *search) byParent() ([]*graph.Node, error) {
	parentKind := graph.Body
	switch s.Kind {
	case graph.Nebula:
		return nil, s.inapplicable("parentId")
	case graph.Group:
		parentKind = graph.Group
	}
	if s.ParentID == "null" && s.Node(parentKind, s.ParentID) == nil {
		return nil, runtime.CodeInvalidArguments.Errorf(`/parentId: there is no %s with the id "null"; for those without a parent, send "roots": true`, parentKind)
	}
	_, err := s.need("parentId", parentKind, s.ParentID)
	return s.Under(s.Kind, s.ParentID), err
}

func (s *search) roots() ([]*graph.Node, error) {
	if s.Kind != graph.Body && s.Kind != graph.Group {
		return nil, s.inapplicable("roots")
	}
	return s.Under(s.Kind, ""), nil
}

func (s *search) bySystem() ([]*graph.Node, error) {
	if s.Kind == graph.Group || s.Kind == graph.Nebula {
		return nil, s.inapplicable("systemId")
	}
	root, err := s.need("systemId", graph.Body, s.SystemID)
	if err != nil {
		return nil, err
	}
	return s.on(s.Subtree(root)), nil
}

// on returns the bodies themselves, or what is centred on them if that is the kind asked for.
func (s *search) on(bodies []*graph.Node) []*graph.Node {
	if s.Kind == graph.Body {
		return bodies
	}
	return s.Under(s.Kind, graph.IDs(bodies)...)
}

func (s *search) byGroup() ([]*graph.Node, error) {
	root, err := s.need("groupId", graph.Group, s.GroupID)
	if err != nil {
		return nil, err
	}
	groups := s.Subtree(root)
	switch s.Kind {
	case graph.Group:
		return groups[1:], nil
	case graph.Nebula:
		return s.associatedWith(groups), nil
	}
	ids := graph.IDs(s.Under(graph.Membership, graph.IDs(groups)...))
	s.Prefetch(graph.Body, ids)
	var systems []*graph.Node
	for _, id := range ids {
		if system := s.Node(graph.Body, id); system != nil {
			systems = append(systems, system)
		}
	}
	return s.on(s.Subtree(systems...)), nil
}

func (s *search) associatedWith(groups []*graph.Node) []*graph.Node {
	in := map[string]bool{}
	for _, group := range groups {
		in[group.ID] = true
	}
	return slices.DeleteFunc(s.All(graph.Nebula), func(node *graph.Node) bool {
		return !slices.ContainsFunc(graph.Nebulae.Of(s.Draft, node).AssociatedGroupIDs, func(id string) bool { return in[id] })
	})
}
