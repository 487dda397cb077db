package query

import (
	"reflect"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// kind is what a query knows of one kind of entity.
type kind struct {
	// usual are the fields returned by default, and known are all that the spec names.
	usual, known []string
	// types are the values of the type filter.
	types []string
	facts func(d *graph.Draft, node *graph.Node) (name, entityType string)
	// doc is the entity's JSON, with its parent but without its children.
	doc func(d *graph.Draft, node *graph.Node) []byte
}

func describe(k graph.Kind) kind {
	switch k {
	case graph.Group:
		return kindOf(graph.Groups, "name parentGroupId position childCount", []string(nil),
			func(g *shared.Group) (string, string) { return g.Name, "" })
	case graph.Field:
		return kindOf(graph.Fields, "name regionLabel beltType hostStarId innerRadius outerRadius", shared.BeltTypeValues,
			func(f *shared.Field) (string, shared.BeltType) { return codec.Or(f.Name, f.RegionLabel), f.BeltType })
	case graph.Disk:
		return kindOf(graph.Disks, "name style centralStarId innerRadius outerRadius", shared.DiskStyleValues,
			func(d *shared.Disk) (string, shared.DiskStyle) { return codec.Or(d.Name, ""), d.Style })
	case graph.Nebula:
		return kindOf(graph.Nebulae, "name position radius", []string(nil),
			func(n *shared.Nebula) (string, string) { return n.Name, "" })
	case graph.Belt:
		return kindOf(graph.Belts, "name beltType parentId innerRadius outerRadius", shared.BeltTypeValues,
			func(b *shared.Belt) (string, shared.BeltType) { return b.Name, codec.Or(b.BeltType, "") })
	}
	return kindOf(graph.Bodies, "name bodyType parentId radius orbitalDistance semiMajorAxis orbitalSpeed childCount", shared.BodyTypeValues,
		func(b *shared.Body) (string, shared.BodyType) { return b.Name, codec.Or(b.BodyType, "") })
}

func kindOf[T any, E ~string](t graph.Type[T], usual string, types []E, facts func(*T) (string, E)) kind {
	k := kind{
		usual: strings.Fields(usual),
		known: []string{allFields, worldPosition, childCount},
		facts: func(d *graph.Draft, node *graph.Node) (string, string) {
			name, entityType := facts(t.Of(d, node))
			return name, string(entityType)
		},
		doc: func(d *graph.Draft, node *graph.Node) []byte { return t.Encode(d, t.Of(d, node)) },
	}
	if t.Kind == graph.Body {
		k.known = append(k.known, elements)
	}
	for _, entityType := range types {
		k.types = append(k.types, string(entityType))
	}
	for field := range reflect.TypeFor[T]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			k.known = append(k.known, name)
		}
	}
	return k
}
