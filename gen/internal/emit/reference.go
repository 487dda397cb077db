package emit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/manual"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// page is one Markdown file of the reference.
type page struct {
	strings.Builder
	// types are the named types that the page has linked to, and so must describe.
	types []*ir.Type
}

func (p *page) add(pieces ...string) { p.WriteString(strings.Join(pieces, "")) }

func (p *page) save(files Files, file, source string) {
	files[file] = fmt.Appendf(nil, "<!-- %s from %s. DO NOT EDIT. -->\n\n%s\n", Marker, source, strings.TrimSpace(p.String()))
}

// reference writes an index, and a page for each toolset.
func reference(m *ir.Model, files Files) {
	dir, spec := path.Join(m.Output, "docs"), path.Dir(m.File())
	var rows [][]string
	for _, t := range m.Toolsets {
		var p page
		p.toolset(t)
		p.save(files, path.Join(dir, t.Folder+".md"), path.Join(spec, t.Folder))
		rows = append(rows, []string{fmt.Sprintf("[%s](%[1]s.md)", t.Folder), fmt.Sprint(len(t.Tools)), t.Catalog.Description})
	}
	var index page
	index.add("# ", manual.Paragraph(cmp.Or(m.Catalog.Title, m.Catalog.Name)+" "+m.Catalog.Version), manual.Table([]string{"Toolset", "Tools", "Description"}, rows), flagTable(m.Catalog.Flags))
	index.save(files, path.Join(dir, "README.md"), m.File())
}

func flagTable(flags []catalog.Flag) string {
	var rows [][]string
	for _, flag := range flags {
		if flag.Required {
			flag.Default = "required"
		}
		rows = append(rows, []string{manual.Code(strings.TrimSpace("--" + flag.Name + " " + flag.Placeholder)), flag.Default, flag.Description})
	}
	return manual.Table([]string{"Flag", "Default", "Description"}, rows)
}

var heading = regexp.MustCompile(`(?m)^(#{2,4} )`)

func (p *page) toolset(t *ir.Toolset) {
	p.add("# ", manual.Paragraph(cmp.Or(t.Catalog.Title, t.Folder)), manual.Paragraph(t.Catalog.Description), flagTable(t.Catalog.Flags), manual.Limits(t.Catalog.Limits))
	for _, variable := range t.Environment {
		p.add("- ", manual.Paragraph(variable.Name+": "+variable.Description))
	}
	p.add("## Tools\n\n")
	for _, tool := range t.Tools {
		p.tool(tool)
	}
	if t.Failure != nil {
		p.add("### Failures\n\nEvery failed call returns this.\n\n")
		p.value(t.Failure)
	}
	var codes, resources, prompts [][]string
	for _, code := range t.Source.Errors {
		codes = append(codes, []string{manual.Code(code.Code), code.Description})
	}
	p.section("Error codes", manual.Table([]string{"Code", "Description"}, codes))
	for _, r := range t.Resources {
		holds := r.MIMEType
		if r.Output.Type != nil {
			holds = p.link(r.Output.Type)
		}
		resources = append(resources, []string{manual.Code(r.URI), holds, r.Description})
	}
	for _, prompt := range t.Prompts {
		var arguments []string
		for _, argument := range prompt.Arguments {
			arguments = append(arguments, manual.Code(argument.Name))
		}
		prompts = append(prompts, []string{manual.Code(prompt.Name), strings.Join(arguments, ", "), prompt.Description})
	}
	p.section("Resources", manual.Table([]string{"URI", "Holds", "Description"}, resources))
	p.section("Prompts", manual.Table([]string{"Prompt", "Arguments", "Description"}, prompts))
	for _, section := range t.Catalog.Documentation.Sections {
		p.section(section.Heading, heading.ReplaceAllString(section.Body, "#$1")+"\n\n")
	}
	p.namedTypes()
}

func (p *page) section(title, body string) {
	if body != "" {
		p.add("## ", title, "\n\n", body)
	}
}

func (p *page) tool(tool *ir.Tool) {
	var hints []string
	for i, set := range ir.HintValues(tool.Annotations) {
		if set {
			hints = append(hints, []string{"read-only", "destructive", "idempotent", "open-world"}[i])
		}
	}
	p.add("### ", manual.Code(tool.Name), "\n\n", manual.Paragraph(tool.Description))
	if len(hints) > 0 {
		p.add("Hints: ", strings.Join(hints, ", "), ".\n\n")
	}
	if len(tool.Scopes) > 0 {
		p.add("Scopes: ", manual.Code(strings.Join(tool.Scopes, " ")), ".\n\n")
	}
	if tool.TimeoutMillis > 0 {
		p.add("Timeout: ", tool.Source.Timeout, ".\n\n")
	}
	p.add("**Input**\n\n")
	p.value(tool.Input.Type)
	if tool.Output.Type != nil {
		p.add("**Output**\n\n")
		p.value(tool.Output.Type)
	}
	for _, example := range tool.Examples {
		p.add(manual.Paragraph("**Example.** "+example.Description), manual.JSON(example.Input))
		if example.Output != "" {
			p.add("returns\n\n", manual.JSON(example.Output))
		}
	}
}

// value describes a type: a struct by its fields, a union by its variants.
func (p *page) value(t *ir.Type) {
	var fields []catalog.Field
	for _, f := range t.Fields {
		row := catalog.Field{Name: f.Name, Type: f.Schema.Describe(), Required: f.Required, Default: catalog.JSON(f.Default.JSON()), Description: f.Schema.Text("description")}
		if f.Deprecated() {
			row.Description = schema.Deprecate(row.Description)
		}
		if f.Const == nil {
			row.Type = p.link(f.Type)
		}
		fields = append(fields, row)
	}
	if t.Kind == ir.Struct && t.Elem != nil {
		fields = append(fields, catalog.Field{Name: "*", Type: p.link(t.Elem), Description: "Any other key."})
	}
	switch {
	case len(fields) > 0:
		p.add(manual.Fields(fields))
	case t.Kind == ir.Struct:
		p.add("No fields.\n\n")
	case t.Kind == ir.Union:
		for _, v := range t.Variants {
			p.add("- ", manual.Text(p.link(v.Type)), "\n")
		}
		p.add("\n")
	default:
		p.add(manual.Paragraph(p.link(t)))
	}
}

// link words a type, linking to the structs and unions in it.
func (p *page) link(t *ir.Type) string {
	switch {
	case t.Kind == ir.Struct || t.Kind == ir.Union:
		if !slices.Contains(p.types, t) {
			p.types = append(p.types, t)
		}
		return fmt.Sprintf("[%s](#%s)", t.Name, strings.ToLower(t.Name))
	case t.Kind == ir.Nullable:
		return p.link(t.Elem) + ", or null"
	case t.Kind == ir.Array && t.Elem.Kind > ir.Number:
		return t.Schema.Without("items").Describe() + ": " + p.link(t.Elem)
	case t.Kind == ir.Map && t.Elem.Kind > ir.Number:
		return "a map: " + p.link(t.Elem)
	case t.Schema == nil:
		return "any value"
	}
	return t.Schema.Describe()
}

func (p *page) namedTypes() {
	// Describing a type can link to more, which join the list.
	for i := 0; i < len(p.types); i++ {
		if i == 0 {
			p.add("## Types\n\n")
		}
		p.add("### ", p.types[i].Name, "\n\n", manual.Paragraph(p.types[i].Schema.Text("description")))
		p.value(p.types[i])
	}
}
