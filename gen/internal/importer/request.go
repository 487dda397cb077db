package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// request gathers an operation's arguments, and how each goes into its HTTP request.
type request struct {
	api
	tool       string
	properties *tree.Node
	required   []string
	http       *tree.Node
}

// ownHeaders are set by the client, and OpenAPI says to ignore parameters of these names.
var ownHeaders = []string{"accept", "content-type", "authorization"}

var pathVariable = regexp.MustCompile(`\{([^{}]*)\}`)

func (r *request) parameters(route string, declared []*tree.Node) {
	var parameters []*tree.Node
	index := func(name, in string) int {
		return slices.IndexFunc(parameters, func(p *tree.Node) bool { return p.Get("name").Str() == name && p.Get("in").Str() == in })
	}
	for _, node := range declared {
		p := r.resolve(node)
		name, in := p.Get("name").Str(), p.Get("in").Str()
		switch i := index(name, in); {
		case p == nil || (in == "header" && slices.Contains(ownHeaders, strings.ToLower(name))):
		case name == "" || !slices.Contains([]string{"path", "query", "header", "cookie"}, in):
			r.note(r.tool, "a parameter with no name, or in %q, was left out", in)
		case i >= 0:
			parameters[i] = p // the operation's own overrides its path's
		default:
			parameters = append(parameters, p)
		}
	}
	for _, match := range pathVariable.FindAllStringSubmatch(route, -1) {
		if index(match[1], "path") < 0 {
			parameters = append(parameters, tree.NewObject().Set("name", tree.NewString(match[1])).Set("in", tree.NewString("path")))
		}
	}
	list := tree.NewArray()
	for _, p := range parameters {
		list.Items = append(list.Items, r.parameter(p))
	}
	if len(list.Items) > 0 {
		r.http.Set("parameters", list)
	}
}

func (r *request) parameter(p *tree.Node) *tree.Node {
	name, in := p.Get("name").Str(), p.Get("in").Str()
	entry := tree.NewObject().Set("name", tree.NewString(name)).Set("in", tree.NewString(in))
	source := p.Get("schema")
	if p.Get("content") != nil {
		source = typed("string")
		r.note(r.tool, "the parameter %s has a media type, and is taken as text", name)
	}
	if argument := r.argument(name, in, cmp.Or(source, typed("string")), p, in == "path" || p.Get("required").True()); argument != name {
		entry.Set("argument", tree.NewString(argument))
	}
	exploded := p.Get("explode").True() || (p.Get("explode") == nil && cmp.Or(p.Get("style").Str(), "form") == "form")
	switch style := p.Get("style").Str(); {
	case style == "deepObject":
		entry.Set("style", tree.NewString(style))
	case style == "matrix" || style == "label":
		r.note(r.tool, "the parameter %s is sent plainly, not in the %s style", name, style)
	case in == "query" && !exploded:
		entry.Set("style", tree.NewString(cmp.Or(map[string]string{"spaceDelimited": "space", "pipeDelimited": "pipe"}[style], "comma")))
	}
	return entry
}

// argument adds a property to the input, and returns the name that it got.
func (r *request) argument(name, qualifier string, source, owner *tree.Node, required bool) string {
	for original := name; r.properties.Get(name) != nil; {
		name += "_" + qualifier
		r.note(r.tool, "two arguments are called %s, so one became %s", original, name)
	}
	s := r.schema(r.tool, source, "../schemas/")
	if s.Kind == tree.Object {
		s.Set("description", nonEmpty(owner.Get("description")))
	}
	r.properties.Set(name, s)
	if required {
		r.required = append(r.required, name)
	}
	return name
}

func (r *request) body(body *tree.Node) {
	contentType, media := mediaType(body.Get("content"), "json", "x-www-form-urlencoded", "multipart/", "")
	if media == nil {
		return
	}
	source := cmp.Or(media.Get("schema"), tree.NewObject())
	structured := strings.Contains(contentType, "json") || strings.Contains(contentType, "form-urlencoded") || strings.HasPrefix(contentType, "multipart/")
	binary := !structured && (isBinary(r.resolve(source)) || !strings.HasPrefix(contentType, "text/") && !strings.Contains(contentType, "xml"))
	if !structured && r.resolve(source).Get("type").Str() != "string" {
		source = typed("string")
		r.note(r.tool, "a body of the type %s is taken as one string", contentType)
	}
	argument := r.argument("body", "content", source, body, body.Get("required").True())
	entry := tree.NewObject().Set("argument", tree.NewString(argument)).Set("contentType", tree.NewString(contentType))
	var files []string
	if strings.HasPrefix(contentType, "multipart/") {
		files = r.fileParts(r.properties.Get(argument))
	} else if binary {
		files = []string{argument}
	}
	if s := r.properties.Get(argument); len(files) > 0 && s.Kind == tree.Object {
		entry.Set("files", tree.NewStrings(files...))
		s.Set("description", tree.NewString(strings.TrimSpace(s.Get("description").Str()+" Give "+strings.Join(files, ", ")+" in base64.")))
	}
	r.http.Set("body", entry)
}

// fileParts names the properties of a converted schema that hold a file, or a list of them.
func (r *request) fileParts(body *tree.Node) (names []string) {
	isFile := func(s *tree.Node) bool { return isBinary(s) || slices.ContainsFunc(r.parts(s.Get("items")), isBinary) }
	for _, part := range r.parts(body) {
		for _, property := range part.Get("properties").Fields() {
			if slices.ContainsFunc(r.parts(property.Value), isFile) {
				names = append(names, property.Key)
			}
		}
	}
	return distinct(names)
}

func isBinary(s *tree.Node) bool {
	return s.Get("format").Str() == "binary" || s.Get("contentMediaType") != nil
}

// input is closed, since an argument that the request has no place for would otherwise be lost in silence.
func (r *request) input() *tree.Node {
	input := typed("object").Set("additionalProperties", tree.NewBool(false))
	if len(r.required) > 0 {
		input.Set("required", tree.NewStrings(r.required...))
	}
	return input.Set("properties", r.properties)
}
