package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/rest"
)

// Variable is an environment variable that a toolset's HTTP requests read.
type Variable struct {
	Name, Description string
	Required, Secret  bool
}

// api fills in how a toolset reaches its API.
func (b *builder) api(t *Toolset) {
	api := cmp.Or(t.Source.API, &specformat.API{})
	declare := func(v Variable, words ...string) string {
		v.Name = strings.ToUpper(goname.File(t.Folder+" "+strings.Join(words, " "), "_"))
		if !slices.Contains(t.Catalog.Environment, v.Name) {
			t.Environment, t.Catalog.Environment = append(t.Environment, v), append(t.Catalog.Environment, v.Name)
		}
		return v.Name
	}
	for _, source := range append([]specformat.APIServer{{URL: api.BaseURL, Variables: api.Variables}}, api.Servers...) {
		about := Variable{Description: "the API's base URL (default: " + cmp.Or(source.URL, "none") + ")"}
		if source.Name != "" {
			about.Description = "the base URL of some operations (default: " + source.URL + ")"
		} else if about.Required = !strings.Contains(source.URL, "://") && !strings.HasPrefix(source.URL, "{"); about.Required && source.URL != "" {
			about.Description = "the API's base URL (needed, since " + source.URL + " is not a whole URL)"
		}
		server := rest.Server{Name: source.Name, URL: source.URL, Variable: declare(about, cmp.Or(source.Name, "base"), "url")}
		for _, v := range source.Variables {
			about := Variable{Description: "{" + v.Name + "} in a URL (default: " + v.Default + ")"}
			server.Placeholders = append(server.Placeholders, rest.Placeholder{Name: v.Name, Variable: declare(about, v.Name), Default: v.Default, Values: v.Enum})
		}
		t.API.Servers = append(t.API.Servers, server)
	}
	for _, c := range api.Credentials {
		about := Variable{Description: "a credential (" + strings.TrimSpace(string(c.In)+" "+c.Key) + ")", Secret: true}
		if c.In == "basic" {
			about.Description = "a credential (basic), as user:password"
		} else if strings.EqualFold(c.Key, "Authorization") {
			about.Description = "a credential (the whole Authorization header, with any word such as Bearer)"
		}
		t.API.Credentials = append(t.API.Credentials, rest.Credential{Name: c.Name, Variable: declare(about, c.Name), In: string(c.In), Key: c.Key, TokenURL: c.TokenURL, Scopes: c.Scopes})
		if c.TokenURL != "" {
			declare(Variable{Description: "the id of an OAuth client that gets the credential " + c.Name + " itself"}, c.Name, rest.ClientIDSuffix)
			declare(Variable{Description: "that OAuth client's secret", Secret: true}, c.Name, rest.ClientSecretSuffix)
			declare(Variable{Description: "where the OAuth client gets tokens (default: " + c.TokenURL + ")"}, c.Name, rest.TokenURLSuffix)
			declare(Variable{Description: "the scopes that the OAuth client asks for (default: those of the tools)"}, c.Name, rest.ScopesSuffix)
		}
	}
}

// requestBuilder checks that a tool's HTTP request, its schemas and its toolset fit each other.
type requestBuilder struct {
	*builder
	api  *rest.Config
	tool *Tool
}

func (b *builder) request(toolset *Toolset, t *Tool, source *specformat.Request) *rest.Operation {
	if toolset.API.Servers == nil {
		b.api(toolset)
	}
	r := requestBuilder{b, &toolset.API, t}
	op := &rest.Operation{Method: string(source.Method), Path: source.Path, Server: source.Server, Credentials: source.Credentials}
	for i := range source.Parameters {
		op.Parameters = append(op.Parameters, r.parameter(&source.Parameters[i]))
	}
	for _, match := range variable.FindAllStringSubmatch(source.Path, -1) {
		if !slices.ContainsFunc(op.Parameters, func(p rest.Parameter) bool { return p.In == "path" && p.Name == match[1] }) {
			r.fault(&source.Path, "%s needs a parameter with in: path", match[0])
		}
	}
	if source.Body != nil {
		op.Body = r.body(source.Body)
	}
	if response := source.Response; response != nil {
		op.Accept, op.Headers, op.Offset = response.Accept, response.Headers, r.argument(&response.Offset)
	}
	for i := range source.Credentials {
		r.credential(&source.Credentials[i])
	}
	var servers []string
	for _, server := range r.api.Servers {
		servers = append(servers, server.Name)
	}
	if !slices.Contains(servers, source.Server) {
		r.fault(&source.Server, "toolset.yaml has no server %q%s", source.Server, diag.Hint(source.Server, servers[1:]))
	}
	if out := t.Output.Type; out != nil && (out.Field("status") == nil || out.Field("text") == nil || out.Field("warnings") == nil) {
		r.fault(source, "the output of a tool with http needs the properties status, text and warnings, and optionally headers and body")
	}
	return op
}

func (r requestBuilder) fault(address any, format string, args ...any) {
	r.findings.Add(r.places.Of(address), "invalid-request", format, args...)
}

func (r requestBuilder) argument(name *string) string {
	if r.places.Has(name) && r.tool.Input.Schema.Flat().Property(*name) == nil {
		r.fault(name, "the input has no property %q", *name)
	}
	return *name
}

func (r requestBuilder) credential(name *string) string {
	var known []string
	for _, credential := range r.api.Credentials {
		known = append(known, credential.Name)
	}
	if r.places.Has(name) && !slices.Contains(known, *name) {
		r.fault(name, "toolset.yaml has no credential %q%s", *name, diag.Hint(*name, known))
	}
	return *name
}

func (r requestBuilder) parameter(source *specformat.RequestParameter) rest.Parameter {
	p := rest.Parameter{
		Name: source.Name, In: string(source.In), Argument: r.argument(&source.Argument), Value: source.Value.JSON(), Credential: r.credential(&source.Credential),
		Style: string(source.Style), Explode: source.Explode, AllowReserved: source.AllowReserved, MultiSegment: source.MultiSegment,
	}
	switch given := slices.DeleteFunc([]string{p.Argument, p.Value, p.Credential}, func(s string) bool { return s == "" }); {
	case len(given) == 0:
		p.Argument = r.argument(&source.Name)
	case len(given) > 1:
		r.fault(source, "give %s only one of argument, value and credential", p.Name)
	}
	return p
}

func (r requestBuilder) body(source *specformat.RequestBody) rest.Body {
	body := rest.Body{Argument: r.argument(&source.Argument), ContentType: source.ContentType, Files: source.Files, Omit: source.Omit}
	for i := range source.Fields {
		field := &source.Fields[i]
		body.Fields = append(body.Fields, rest.Parameter{
			Name: field.Name, Value: field.Value.JSON(), Credential: r.credential(&field.Credential),
			Style: string(field.Style), AllowReserved: field.AllowReserved, ContentType: field.ContentType, Headers: field.Headers,
		})
	}
	if body.Argument == "" && body.Fields == nil && rest.FormatOf(body.ContentType) != rest.Form {
		r.fault(source, "a body needs an argument, or fields")
	}
	return body
}
