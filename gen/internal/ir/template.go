package ir

import (
	"cmp"
	"slices"
	"strings"

	stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
)

// templateVariable is one variable of an RFC 6570 template.
type templateVariable struct {
	name string
	// optional is set where the URI reads well without the value, as in {?page} or {/path}.
	optional, exploded bool
}

// variables lists those of a resource's template. Sound is false if the template has been refused.
func (b *builder) variables(resource *specformat.Resource) (variables []templateVariable, sound bool) {
	pos := b.places.Of(&resource.URI)
	if strings.ContainsAny(variable.ReplaceAllString(resource.URI, ""), "{}") {
		b.findings.Add(pos, "invalid-uri", "the braces in this URI do not pair up")
		return nil, false
	}
	for _, match := range variable.FindAllStringSubmatch(resource.URI, -1) {
		// The library also refuses a hyphen in a name, which templates in use do have.
		if _, err := stduritemplate.Expand(strings.ReplaceAll(match[0], "-", "_"), nil); err != nil || strings.Trim(match[1], "+#./;?&") == "" {
			b.findings.Add(pos, "invalid-uri", "%s is not an RFC 6570 expression, such as {name}, {+path}, {/path*} or {?a,b}", match[0])
			return nil, false
		}
		for item := range strings.SplitSeq(strings.TrimLeft(match[1], "+#./;?&"), ",") {
			name, _, _ := strings.Cut(strings.TrimSuffix(item, "*"), ":")
			if slices.ContainsFunc(variables, func(v templateVariable) bool { return v.name == name }) {
				b.findings.Add(pos, "invalid-uri", "the variable {%s} is there twice", name)
				return nil, false
			}
			variables = append(variables, templateVariable{name, strings.ContainsAny(match[1][:1], "#./;?&"), strings.HasSuffix(item, "*")})
		}
	}
	return variables, true
}

// parameterSchema makes one object schema of a template's variables. It is nil for a fixed URI.
// A variable with no schema is a string, or a list of strings if it is exploded.
func (b *builder) parameterSchema(resource *specformat.Resource) *tree.Node {
	variables, sound := b.variables(resource)
	if !sound {
		return nil
	}
	typed := func(name string) *tree.Node {
		return (&tree.Node{Kind: tree.Object, Pos: b.places.Of(&resource.URI)}).Set("type", tree.NewString(name))
	}
	properties := &tree.Node{Kind: tree.Object, Pos: b.places.Of(&resource.URI)}
	var required []string
	for _, v := range variables {
		fallback := typed("string")
		if v.exploded {
			fallback = typed("array").Set("items", fallback)
		}
		declared := resource.Parameters.Get(v.name)
		if v.exploded && declared.Get("type").Str() == "object" {
			b.findings.Add(declared.Pos, "invalid-uri", "{%s*} must be a list or a string; give each of an object's keys a variable of its own", v.name)
		}
		if properties.Set(v.name, cmp.Or(declared, fallback)); !v.optional {
			required = append(required, v.name)
		}
	}
	for _, parameter := range resource.Parameters.Fields() {
		if properties.Get(parameter.Key) == nil {
			b.findings.Add(parameter.Pos, "invalid-uri", "the URI has no variable {%s}%s", parameter.Key, diag.Hint(parameter.Key, properties.Keys()))
		}
	}
	if len(variables) == 0 {
		return nil
	}
	return typed("object").Set("required", tree.NewStrings(required...)).Set("properties", properties).Set("additionalProperties", tree.NewBool(false))
}
