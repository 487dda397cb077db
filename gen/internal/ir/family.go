package ir

import (
	"cmp"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/load"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// family declares each member's schema, and makes the family's own file read as the enum of their names.
func (d declarer) family(family load.Family) {
	names := tree.NewArray()
	for _, member := range family.Members {
		names.Items = append(names.Items, tree.NewString(member.Name))
		d.inline(member.Schema, d.goName(member, member.GoName, member.Name), "Config")
	}
	enum := (&tree.Node{Kind: tree.Object, Pos: d.places.Of(family.Manifest)}).Set("type", tree.NewString("string")).
		Set("description", tree.NewString(family.Manifest.Description)).Set("enum", names)
	d.enums[family.Manifest] = enum
	d.resolver.AddFile(enum.Pos.File, enum)
	d.root(schema.Root{Node: enum, Name: cmp.Or(family.Manifest.GoName, goname.Exported(family.Name)), Standalone: true})
}

func (b *builder) family(family load.Family) {
	names := b.value(b.enums[family.Manifest]).Type
	if names.Kind != Enum || len(names.Constants) != len(family.Members) {
		b.findings.Add(b.places.Of(family.Manifest), "invalid-family", "a family needs one or more members, each in a file beside this one and with a name of its own")
		return
	}
	union := &Type{Kind: Union, Schema: names.Schema, Name: names.Name + "Config", Package: names.Package, Family: names}
	union.Package.Types = append(union.Package.Types, union)
	b.families[b.places.Of(family.Manifest).File] = union
	for i, member := range family.Members {
		s := b.schemas[member.Schema]
		if s == nil {
			continue
		}
		variant := b.variant(union, s.Name, s.Flat())
		variant.Member, variant.Tag, variant.Label = member, names.Constants[i].Value, b.goName(member, member.GoName, member.Name)
		names.Constants[i].Description = text(member.Description)
		union.Registry = append(union.Registry, catalog.Variant{
			Name: variant.Tag, Title: member.Title, Description: text(member.Description),
			Attributes: member.Attributes, Schema: catalog.JSON(s.Advertised().JSON()),
			Examples: jsonList(member.Examples), Fields: FieldTable(s, ""),
		})
		b.examples = append(b.examples, exampleSet{schema: s, values: member.Examples})
	}
}
