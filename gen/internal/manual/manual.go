// Package manual writes the pieces of Markdown that manuals and reference pages share.
package manual

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

var cellEscapes = strings.NewReplacer("|", `\|`, "\r", "", "\n", " ")

// Table returns a table, or nothing if it has no rows.
func Table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var table strings.Builder
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		for _, cell := range row {
			table.WriteString("| " + cellEscapes.Replace(Text(cell)) + " ")
		}
		table.WriteString("|\n")
	}
	return table.String() + "\n"
}

// Text keeps a spec's text from being read as HTML. Markdown in it is meant, and code is left as it is.
func Text(s string) string {
	spans := strings.Split(strings.TrimSpace(s), "`")
	for i := range spans {
		if i%2 == 0 || i == len(spans)-1 {
			spans[i] = strings.ReplaceAll(spans[i], "<", "&lt;")
		}
	}
	return strings.Join(spans, "`")
}

// Paragraph returns text as a paragraph, or nothing if it is empty.
func Paragraph(s string) string {
	if s == "" {
		return ""
	}
	return Text(s) + "\n\n"
}

// Code returns text as inline code.
func Code(s string) string { return "`" + strings.ReplaceAll(s, "`", "'") + "`" }

// JSON returns a code block.
func JSON(text catalog.JSON) string {
	if node, err := tree.ParseJSON("example.json", []byte(text)); err == nil {
		text = catalog.JSON(node.Pretty())
	}
	return "```json\n" + string(text) + "\n```\n\n"
}

// Fields returns a field table.
func Fields(fields []catalog.Field) string {
	var rows [][]string
	for _, f := range fields {
		required, description := "", f.Description
		if f.Required {
			required = "yes"
		}
		if f.Default != "" {
			description += " Default: " + Code(string(f.Default)) + "."
		}
		rows = append(rows, []string{Code(f.Name), f.Type, required, description})
	}
	return Table([]string{"Field", "Type", "Required", "Description"}, rows)
}

// Limits returns a table of limits.
func Limits(limits []catalog.Limit) string {
	var rows [][]string
	for _, limit := range limits {
		rows = append(rows, []string{limit.Name, fmt.Sprint(limit.Value), limit.Description})
	}
	return Table([]string{"Limit", "Value", "Of"}, rows)
}

// Variants describes each variant. With an attribute, they are grouped by its values, in the order first met.
func Variants(variants []catalog.Variant, attribute string) string {
	var groups []string
	for _, v := range variants {
		if !slices.Contains(groups, v.Attributes[attribute]) {
			groups = append(groups, v.Attributes[attribute])
		}
	}
	var out strings.Builder
	for _, group := range groups {
		heading := "## "
		if attribute != "" {
			out.WriteString(heading + Paragraph(cmp.Or(group, "other")))
			heading = "### "
		}
		for _, v := range variants {
			if v.Attributes[attribute] != group {
				continue
			}
			out.WriteString(heading + Code(v.Name) + "\n\n" + Paragraph(v.Description) + Fields(v.Fields))
			for _, example := range v.Examples {
				out.WriteString(JSON(example))
			}
		}
	}
	return out.String()
}

// Examples prints values. One that has a name and a description is set under them, as a worked example.
func Examples(examples []*tree.Node) string {
	var out strings.Builder
	for _, example := range examples {
		if example.Get("name").Is(tree.String) && example.Get("description").Is(tree.String) {
			example = example.Clone()
			out.WriteString("### " + Paragraph(example.Delete("name").Text) + Paragraph(example.Delete("description").Text))
		}
		out.WriteString(JSON(catalog.JSON(example.JSON())))
	}
	return out.String()
}
