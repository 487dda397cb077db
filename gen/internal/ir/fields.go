package ir

import (
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// FieldTable lists a schema's properties, less the one to skip. Those of objects
// that are written in the same file follow, as in "rules[].tag" and "tags.*.weight".
func FieldTable(s *schema.Schema, skip string) []catalog.Field {
	table := fieldTable{file: s.Flat().Identity.Pos.File, open: map[*schema.Schema]bool{}}
	table.add(s.Flat(), "", skip)
	return table.rows
}

type fieldTable struct {
	file string
	open map[*schema.Schema]bool
	rows []catalog.Field
}

func (t *fieldTable) add(s *schema.Schema, prefix, skip string) {
	if t.open[s.Identity] || (prefix != "" && s.Identity.Pos.File != t.file) {
		return
	}
	t.open[s.Identity] = true
	defer delete(t.open, s.Identity)
	dotted := prefix
	if prefix != "" {
		dotted += "."
	}
	for _, property := range s.Properties() {
		if flat := property.Schema.Flat(); property.Name != skip {
			description := flat.Text("description")
			if flat.Value("deprecated").True() {
				description = schema.Deprecate(description)
			}
			t.rows = append(t.rows, catalog.Field{
				Name: dotted + property.Name, Type: flat.Describe(), Required: s.Requires(property.Name),
				Default: catalog.JSON(flat.Value("default").JSON()), Description: description,
			})
			t.add(flat, dotted+property.Name, "")
		}
	}
	if items := s.Get("items").Sub; items != nil {
		t.add(items.Flat(), prefix+"[]", "")
	}
	if values := s.Get("additionalProperties").Sub; values != nil {
		t.add(values.Flat(), dotted+"*", "")
	}
}

func describeVariant(name string, s *schema.Schema, tag string) catalog.Variant {
	return catalog.Variant{
		Name: name, Title: s.Text("title"), Description: s.Text("description"),
		Attributes: attributes(s.Value("x-attributes")), Examples: jsonList(s.Value("examples").Elements()), Fields: FieldTable(s, tag),
		Schema: catalog.JSON(s.Advertised().JSON()),
	}
}

func attributes(node *tree.Node) map[string]string {
	var values map[string]string
	for _, member := range node.Fields() {
		if values == nil {
			values = map[string]string{}
		}
		values[member.Key] = member.Value.Text
	}
	return values
}

func jsonList(values []*tree.Node) []catalog.JSON {
	var list []catalog.JSON
	for _, item := range values {
		list = append(list, catalog.JSON(item.JSON()))
	}
	return list
}
