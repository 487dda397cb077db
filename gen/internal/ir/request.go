package ir

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/specformat"
)

// checkRequest checks that a tool's HTTP request and its schemas fit each other.
func (b *builder) checkRequest(toolset *Toolset, t *Tool, request *specformat.Request) {
	input := t.Input.Schema.Flat()
	var arguments []*string
	var inPath, credentials []string
	for i := range request.Parameters {
		parameter := &request.Parameters[i]
		if b.places.Has(&parameter.Argument) {
			arguments = append(arguments, &parameter.Argument)
		} else {
			arguments = append(arguments, &parameter.Name)
		}
		if parameter.In == specformat.RequestParameterInPath {
			inPath = append(inPath, parameter.Name)
		}
	}
	if request.Body != nil {
		arguments = append(arguments, &request.Body.Argument)
	}
	for _, argument := range arguments {
		if b.places.Has(argument) && input.Property(*argument) == nil {
			b.findings.Add(b.places.Of(argument), "invalid-request", "the input has no property %q", *argument)
		}
	}
	for _, match := range variable.FindAllStringSubmatch(request.Path, -1) {
		if !slices.Contains(inPath, match[1]) {
			b.findings.Add(b.places.Of(&request.Path), "invalid-request", "%s needs a parameter with in: path", match[0])
		}
	}
	for _, credential := range cmp.Or(toolset.Source.API, &specformat.API{}).Credentials {
		credentials = append(credentials, credential.Name)
	}
	for i, name := range request.Credentials {
		if !slices.Contains(credentials, name) {
			b.findings.Add(b.places.Of(&request.Credentials[i]), "invalid-request", "toolset.yaml has no credential %q%s", name, diag.Hint(name, credentials))
		}
	}
	if t.Output.Type == nil || t.Output.Type.Field("status") == nil || t.Output.Type.Field("text") == nil || t.Output.Type.Field("warnings") == nil {
		b.findings.Add(b.places.Of(request), "invalid-request", "a tool with http needs an output with the properties status, text and warnings, and optionally body")
	}
}
