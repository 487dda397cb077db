package query

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// The fields that are not stored.
const (
	allFields     = "*"
	worldPosition = "worldPosition"
	childCount    = "childCount"
	elements      = "elements"
)

// items returns the chosen fields of as many nodes as fit in a page, and of one at least.
func (s *search) items(nodes []*graph.Node) []json.RawMessage {
	fields := s.fields()
	seen := map[string]bool{}
	items := []json.RawMessage{}
	room := s.MaxBytes
	for _, node := range nodes {
		object := s.item(node, fields)
		for _, member := range object {
			seen[member.Name] = true
		}
		item := s.shrink(node, object)
		if room -= len(item) + 1; room < 0 && len(items) > 0 {
			break
		}
		items = append(items, item)
	}
	if len(s.offFocus) > 0 {
		s.warn("the parent is not at a focus of the orbit of %s, so those elements give only its size, shape and plane; set_orbit with them puts it there", graph.QuoteAll(s.offFocus, 5))
	}
	for i, field := range s.Fields {
		if seen[field] || slices.Contains(s.kind.known, field) {
			continue
		}
		if nearest := codec.Nearest(field, s.kind.known); nearest != "" {
			s.warn("/fields/%d: a %s has no field %s; did you mean %q?", i, s.Kind, words.Quote(field), nearest)
		} else {
			s.warn("/fields/%d: a %s has no field %s; %q gives all that it has", i, s.Kind, words.Quote(field), allFields)
		}
	}
	return items
}

func (s *search) fields() []string {
	chosen := s.Fields
	if len(chosen) == 0 {
		chosen = s.kind.usual
	}
	fields := append([]string{"id"}, chosen...)
	if s.Query.Time != nil {
		fields = append(fields, worldPosition)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(fields, func(field string) bool {
		repeated := seen[field]
		seen[field] = true
		return repeated
	})
}

func (s *search) item(node *graph.Node, fields []string) graph.Object {
	stored := s.Split(s.kind.doc(s.Draft, node))
	wantsChildren := slices.ContainsFunc(fields, func(f string) bool { return f == allFields || f == "children" || f == childCount })
	count := -1
	if wantsChildren && (node.Kind == graph.Body || node.Kind == graph.Group) {
		var list json.RawMessage
		list, count = s.children(node)
		stored = stored.Merge(graph.Object{{Name: "children", Value: list}})
	}

	var item graph.Object
	for _, field := range fields {
		value := stored.Get(field)
		switch {
		case field == allFields:
			item = item.Merge(stored)
			continue
		case field == worldPosition:
			value = s.position(node)
		case field == elements && node.Kind == graph.Body:
			value = s.elements(node)
		case field == childCount && count >= 0:
			value = strconv.AppendInt(nil, int64(count), 10)
		}
		if value != nil {
			item = item.Merge(graph.Object{{Name: field, Value: value}})
		}
	}
	return item
}

func (s *search) children(node *graph.Node) (list json.RawMessage, count int) {
	if node.Kind == graph.Group {
		members := s.Children(node.ID)
		list, _ = json.Marshal(members) // They were decoded from JSON.
		return list, len(members)
	}
	ids := graph.IDs(s.Under(graph.Body, node.ID))
	list, _ = json.Marshal(ids) // Strings always encode.
	return list, len(ids)
}

func (s *search) position(node *graph.Node) json.RawMessage {
	p := s.space.Position(node)
	if !p.Finite() {
		s.warn("the position of %s overflows at this time, so it is left out", words.Quote(node.ID))
		return nil
	}
	return graph.Encode(s.Draft, &shared.Vector{X: tidy(p.X), Y: tidy(p.Y), Z: tidy(p.Z)}, shared.EncodeVector)
}

// elements returns nothing for a body that has no orbit round its parent.
func (s *search) elements(node *graph.Node) json.RawMessage {
	body := graph.Bodies.Of(s.Draft, node)
	orbit, ok := geometry.Path(body)
	if !ok || geometry.IsRogue(body) || orbit.A == 0 {
		return nil
	}
	el, atFocus := orbit.Elements()
	if !atFocus {
		s.offFocus = append(s.offFocus, node.ID)
	}
	out := observatory.Elements{
		A: el.A, E: &el.E, I: new(tidy(el.I)), Node: new(tidy(el.Node)), ArgPeriapsis: new(tidy(el.ArgPeriapsis)), MeanAnomaly: new(tidy(el.MeanAnomaly)),
	}
	if el.Period > 0 && el.Period <= math.MaxFloat64 {
		out.Period = new(cmp.Or(tidy(el.Period), el.Period))
	}
	return graph.Encode(s.Draft, &out, observatory.EncodeElements)
}

// tidy rounds away the noise of trigonometry, such as 1.2e-15 for 0.
func tidy(x float64) float64 {
	const scale = 1e9
	if math.Abs(x) >= 1e6 {
		return x
	}
	if x = math.Round(x*scale) / scale; x == 0 {
		return 0 // Never -0.
	}
	return x
}

// shrink encodes an item. One that is too long for a page by itself loses the fields that do not fit.
func (s *search) shrink(node *graph.Node, item graph.Object) json.RawMessage {
	if encoded := item.JSON(); len(encoded) <= s.MaxBytes {
		return encoded
	}
	var dropped []string
	room := s.MaxBytes / 2
	item = slices.DeleteFunc(item, func(member codec.Member) bool {
		size := len(member.Name) + len(member.Value) + len(`"":,`)
		if size > room {
			dropped = append(dropped, member.Name)
			return true
		}
		room -= size
		return false
	})
	s.warn("left out %s of %s, too long for a page; find children with parentId or groupId, and anything else with get_universe_state",
		graph.QuoteAll(dropped, 3), words.Quote(node.ID))
	return item.JSON()
}
