package geometry

import (
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// Girth returns the radius of a body with its ring or accretion disk, where the editor draws one.
func Girth(b *shared.Body) float64 {
	girth := math.Abs(b.Radius)
	switch bodyType := codec.Or(b.BodyType, ""); {
	case bodyType == shared.BodyTypePlanet && b.Ring != nil:
		return girth * max(1, b.Ring.OuterRadiusMultiplier)
	case bodyType == shared.BodyTypeBlackHole && b.BlackHole != nil && b.BlackHole.HasAccretionDisk:
		return max(girth, b.BlackHole.AccretionOuterRadius)
	}
	return girth
}

// Range bounds how far a body goes from its parent. One that drifts away in a line counts as staying.
func Range(b *shared.Body) float64 {
	if orbit, ok := Path(b); ok {
		return orbit.Reach()
	}
	return 0
}

// OuterRadius returns that of a field, disk or belt.
func OuterRadius(d *graph.Draft, node *graph.Node) float64 {
	switch node.Kind {
	case graph.Field:
		return graph.Fields.Of(d, node).OuterRadius
	case graph.Disk:
		return graph.Disks.Of(d, node).OuterRadius
	}
	return graph.Belts.Of(d, node).OuterRadius
}

// Reaches returns, by id, how far all that goes round a body can be from it. No body may descend from another.
func Reaches(d *graph.Draft, bodies ...*graph.Node) map[string]float64 {
	all := d.Subtree(bodies...)
	ids, reaches := graph.IDs(all), make(map[string]float64, len(all))
	for _, kind := range graph.Hosted {
		const many = 5000
		var hosted []*graph.Node
		if len(ids) > many {
			hosted = d.All(kind)
		} else {
			hosted = d.Under(kind, ids...)
		}
		for _, node := range hosted {
			reaches[node.Parent] = max(reaches[node.Parent], OuterRadius(d, node))
		}
	}
	for _, node := range slices.Backward(all) {
		body := graph.Bodies.Of(d, node)
		reaches[node.ID] = min(max(reaches[node.ID], Girth(body)), math.MaxFloat64)
		reaches[node.Parent] = max(reaches[node.Parent], Range(body)+reaches[node.ID])
	}
	return reaches
}

// Extents returns, by the id of a system's centre, how far from it some bodies, fields, disks and
// belts go. A satellite counts with all that goes round it, and a centre alone. It reads no more than those and their ancestors.
func Extents(d *graph.Draft, nodes []*graph.Node) map[string]float64 {
	listed := map[graph.Key]bool{}
	for _, node := range nodes {
		listed[node.Key] = node.Parent != ""
	}
	// place is how far a body can be from the centre of its system, and whether it is, or goes round, a listed satellite.
	type place struct {
		centre   string
		distance float64
		covered  bool
	}
	places := map[string]place{}
	var placeOf func(id string) place
	placeOf = func(id string) place {
		p, known := places[id]
		if node := d.Node(graph.Body, id); !known && node != nil {
			if p = (place{centre: id}); node.Parent != "" {
				p = placeOf(node.Parent)
				p.distance += Range(graph.Bodies.Of(d, node))
			}
			p.covered = p.covered || listed[node.Key]
			places[id] = p
		}
		return p
	}

	extents := map[string]float64{}
	extend := func(p place, reach float64) {
		extents[p.centre] = min(max(extents[p.centre], p.distance+reach), math.MaxFloat64)
	}
	var topmost []*graph.Node
	for _, node := range nodes {
		switch {
		case node.Kind != graph.Body:
			extend(placeOf(node.Parent), OuterRadius(d, node))
		case node.Parent == "":
			extend(place{centre: node.ID}, Girth(graph.Bodies.Of(d, node)))
		case !placeOf(node.Parent).covered:
			topmost = append(topmost, node)
		}
	}
	reaches := Reaches(d, topmost...)
	for _, node := range topmost {
		extend(placeOf(node.ID), reaches[node.ID])
	}
	return extents
}
