package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// viewType is what MCP Apps demands of a ui:// resource.
const viewType = "text/html;profile=mcp-app"

func isView(uri string) bool { return strings.HasPrefix(uri, "ui://") && !strings.Contains(uri, "{") }

func (b *builder) resource(toolset *Toolset, source *specformat.Resource) *Resource {
	r := &Resource{
		Resource: catalog.Resource{
			Name: source.Name, Title: source.Title, Description: text(source.Description), URI: source.URI, Subscribable: source.Subscribable,
			Meta: catalog.JSON(source.Meta.JSON()), Scopes: source.Scopes, Icons: icons(source.Icons),
		},
		Source: source, GoName: b.goName(source, source.GoName, source.Name), Params: b.value(b.params[source]), Output: b.value(source.Output),
		Documentation: string(source.Documentation),
	}
	mimeType := "text/plain"
	switch {
	case r.Output.Type != nil || source.Documentation == specformat.ResourceDocumentationJSON:
		mimeType = "application/json"
	case r.Documentation != "":
		mimeType = "text/markdown"
	case isView(r.URI):
		mimeType = viewType
	}
	r.MIMEType = cmp.Or(source.MIMEType, mimeType)
	r.Parameters, r.Complete = b.parameters(r.Params, source.Complete)
	if r.Documentation == "" {
		r.State = b.state(toolset, &source.State, r.Name, r.Params.Type)
	} else if r.Output.Type != nil || r.Subscribable || len(r.Complete) > 0 || source.List {
		b.findings.Add(b.places.Of(&source.Documentation), "invalid-value", "documentation has no handler, so it cannot have output, complete, list or subscribable")
	}
	if source.List && !strings.Contains(r.URI, "{") {
		b.findings.Add(b.places.Of(&source.List), "invalid-value", "list is for a template; a fixed URI is listed anyway")
	}
	if b.places.Has(&source.Section) {
		b.section(r, toolset.Catalog.Documentation)
	}
	return r
}

func (b *builder) section(r *Resource, manual catalog.Documentation) {
	section, pos := r.Source.Section, b.places.Of(&r.Source.Section)
	var ids []string
	for _, s := range manual.Sections {
		ids = append(ids, s.ID)
	}
	name := strings.Trim(section, "{}")
	parameter := slices.IndexFunc(r.Parameters, func(p catalog.Parameter) bool { return p.Name == name })
	switch {
	case r.Documentation == "":
		b.findings.Add(pos, "invalid-value", "section needs documentation: markdown or json beside it")
	case name != section && parameter >= 0:
		r.SectionParam, r.Parameters[parameter].Values = name, ids
	case slices.Contains(ids, section):
		r.Section = section
	default:
		b.findings.Add(pos, "invalid-value", "%q is neither a section nor a variable of the URI%s", section, diag.Hint(section, ids))
	}
}

// parameters lists a template's variables or a prompt's arguments, and those that a handler completes.
func (b *builder) parameters(params Value, completed []string) (parameters []catalog.Parameter, complete []*Field) {
	var names []string
	t := cmp.Or(params.Type, &Type{})
	for _, field := range t.Fields {
		parameter := catalog.Parameter{Name: field.Name, Description: field.Schema.Text("description"), Required: field.Required, List: field.Schema.Kinds() == schema.Array}
		values, _ := field.Schema.Values()
		for _, value := range values {
			parameter.Values = append(parameter.Values, value.Text)
		}
		if field.Schema.Kinds() == schema.Boolean && values == nil {
			parameter.Values = []string{"true", "false"}
		}
		parameters, names = append(parameters, parameter), append(names, field.Name)
	}
	for i, name := range completed {
		if field := t.Field(name); field != nil {
			complete = append(complete, field)
		} else {
			b.findings.Add(b.places.Of(&completed[i]), "invalid-value", "there is no parameter %q to complete%s", name, diag.Hint(name, names))
		}
	}
	return parameters, complete
}

func (b *builder) prompt(toolset *Toolset, source *specformat.Prompt) *Prompt {
	p := &Prompt{
		Prompt: catalog.Prompt{Name: source.Name, Title: source.Title, Description: text(source.Description), Scopes: source.Scopes, Icons: icons(source.Icons)},
		Source: source, GoName: b.goName(source, source.GoName, source.Name), Params: b.value(source.Arguments), Template: source.Template,
	}
	if p.Params.Type != nil && p.Params.Type.Kind != Struct {
		b.findings.Add(p.Params.Schema.Pos, "not-an-object", "a prompt's arguments must have type: object and properties")
	}
	p.Arguments, p.Complete = b.parameters(p.Params, source.Complete)
	if p.Template == "" {
		p.State = b.state(toolset, &source.State, p.Name, p.Params.Type)
	}
	return p
}
