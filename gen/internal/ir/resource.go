package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// variables returns the names in a URI template's path and in its query.
func (b *builder) variables(uri *tree.Node) (inPath, inQuery []string) {
	if strings.ContainsAny(variable.ReplaceAllString(uri.Str(), ""), "{}") {
		b.findings.Add(uri.Pos, "invalid-uri", "the braces in this URI do not pair up")
	}
	for _, match := range variable.FindAllStringSubmatch(uri.Str(), -1) {
		names, isQuery := strings.CutPrefix(match[1], "?")
		switch {
		case strings.ContainsAny(names, "+#./;?&*: ") || names == "" || (isQuery && !strings.HasSuffix(uri.Text, match[0])) || (!isQuery && strings.Contains(names, ",")):
			b.findings.Add(uri.Pos, "invalid-uri", "%s is not supported; write {name}, or {?a,b} at the end", match[0])
		case isQuery:
			inQuery = strings.Split(names, ",")
		default:
			inPath = append(inPath, names)
		}
	}
	return inPath, inQuery
}

// parameterSchema makes one object schema of a template's variables; one with no schema is a string. It is nil for a fixed URI.
func (b *builder) parameterSchema(resource *tree.Node) *tree.Node {
	uri, declared := resource.Get("uri"), resource.Get("parameters")
	inPath, inQuery := b.variables(uri)
	names := slices.Concat(inPath, inQuery)
	for _, parameter := range declared.Fields() {
		if !slices.Contains(names, parameter.Key) {
			b.findings.Add(parameter.Pos, "invalid-uri", "the URI has no variable {%s}%s", parameter.Key, diag.Hint(parameter.Key, names))
		}
	}
	if len(names) == 0 {
		return nil
	}
	object := func() *tree.Node { return &tree.Node{Kind: tree.Object, Pos: uri.Pos} }
	properties := object()
	for _, name := range names {
		if properties.Get(name) != nil {
			b.findings.Add(uri.Pos, "invalid-uri", "the variable {%s} is there twice", name)
			return nil
		}
		properties.Set(name, cmp.Or(declared.Get(name), object().Set("type", tree.NewString("string"))))
	}
	return object().Set("type", tree.NewString("object")).Set("required", tree.NewStrings(inPath...)).
		Set("properties", properties).Set("additionalProperties", tree.NewBool(false))
}

func (b *builder) resource(toolset *Toolset, node *tree.Node) *Resource {
	r := &Resource{
		Resource: catalog.Resource{
			Name: node.Get("name").Str(), Title: node.Get("title").Str(), Description: text(node.Get("description")),
			URI: node.Get("uri").Str(), Subscribable: node.Get("subscribable").True(), Scopes: node.Get("scopes").Strings(), Meta: catalog.JSON(node.Get("meta").JSON()),
		},
		Source: node, GoName: goNameOf(node), Params: b.value(b.params[node]), Output: b.value(node.Get("output")),
		Documentation: node.Get("documentation").Str(),
	}
	mimeType := "text/plain"
	if r.Output.Type != nil || r.Documentation == "json" {
		mimeType = "application/json"
	} else if r.Documentation != "" {
		mimeType = "text/markdown"
	}
	r.MIMEType = cmp.Or(node.Get("mimeType").Str(), mimeType)
	r.Parameters, r.Complete = b.parameters(r.Params, node)
	if r.Documentation == "" {
		r.State = b.state(toolset, node, r.Params.Type)
	} else if r.Output.Type != nil || r.Subscribable || len(r.Complete) > 0 {
		b.findings.Add(node.Get("documentation").Pos, "invalid-value", "documentation has no handler, so it cannot have output, complete or subscribable")
	}
	if section := node.Get("section"); section != nil {
		b.section(r, section, toolset.Catalog.Documentation)
	}
	return r
}

func (b *builder) section(r *Resource, section *tree.Node, manual catalog.Documentation) {
	var ids []string
	for _, s := range manual.Sections {
		ids = append(ids, s.ID)
	}
	name := strings.Trim(section.Text, "{}")
	parameter := slices.IndexFunc(r.Parameters, func(p catalog.Parameter) bool { return p.Name == name })
	switch {
	case r.Documentation == "":
		b.findings.Add(section.Pos, "invalid-value", "section needs documentation: markdown or json beside it")
	case name != section.Text && parameter >= 0:
		r.SectionParam, r.Parameters[parameter].Values = name, ids
	case slices.Contains(ids, section.Text):
		r.Section = section.Text
	default:
		b.findings.Add(section.Pos, "invalid-value", "%q is neither a section nor a variable of the URI%s", section.Text, diag.Hint(section.Text, ids))
	}
}

// parameters lists a template's variables or a prompt's arguments, and those that a handler completes.
func (b *builder) parameters(params Value, node *tree.Node) (parameters []catalog.Parameter, complete []*Field) {
	var names []string
	t := cmp.Or(params.Type, &Type{})
	for _, field := range t.Fields {
		parameter := catalog.Parameter{Name: field.Name, Description: field.Schema.Text("description"), Required: field.Required}
		values, _ := field.Schema.Values()
		for _, value := range values {
			parameter.Values = append(parameter.Values, value.Text)
		}
		if field.Schema.Kinds() == schema.Boolean && values == nil {
			parameter.Values = []string{"true", "false"}
		}
		parameters, names = append(parameters, parameter), append(names, field.Name)
	}
	for _, name := range node.Get("complete").Elements() {
		if field := t.Field(name.Text); field != nil {
			complete = append(complete, field)
		} else {
			b.findings.Add(name.Pos, "invalid-value", "there is no parameter %q to complete%s", name.Text, diag.Hint(name.Text, names))
		}
	}
	return parameters, complete
}

func (b *builder) prompt(toolset *Toolset, node *tree.Node) *Prompt {
	p := &Prompt{
		Prompt: catalog.Prompt{Scopes: node.Get("scopes").Strings(), Name: node.Get("name").Str(), Title: node.Get("title").Str(), Description: text(node.Get("description"))},
		Source: node, GoName: goNameOf(node), Params: b.value(node.Get("arguments")), Template: node.Get("template").Str(),
	}
	if p.Params.Type != nil && p.Params.Type.Kind != Struct {
		b.findings.Add(p.Params.Schema.Pos, "not-an-object", "a prompt's arguments must have type: object and properties")
	}
	p.Arguments, p.Complete = b.parameters(p.Params, node)
	if p.Template == "" {
		p.State = b.state(toolset, node, p.Params.Type)
	}
	return p
}
