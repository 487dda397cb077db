package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/rest"
)

// request gathers an operation's arguments, and how each goes into its HTTP request.
type request struct {
	*api
	operation   operation
	tool        string
	properties  *tree.Node
	required    []string
	credentials []string
}

// ownHeaders are set by the client. OpenAPI says to ignore parameters of the first three names.
var ownHeaders = []string{"accept", "content-type", "authorization", "content-length", "host"}

var pathVariable = regexp.MustCompile(`\{([^{}]*)\}`)

// declared returns the operation's parameters and its path's, with one for each variable of the path.
func (r *request) declared() (parameters []*v3.Parameter) {
	index := func(name, in string) int {
		return slices.IndexFunc(parameters, func(p *v3.Parameter) bool {
			return p.In == in && (p.Name == name || in == "header" && strings.EqualFold(p.Name, name))
		})
	}
	for _, p := range slices.Concat(r.operation.item.Parameters, r.operation.Parameters) {
		switch i := index(p.Name, p.In); {
		case p.Name == "" || !slices.Contains([]string{"path", "query", "header", "cookie"}, p.In):
			r.note(r.tool, "a parameter with no name, or no place in a request, was left out")
		case p.In == "path" && !strings.Contains(r.operation.route, "{"+p.Name+"}"):
			r.note(r.tool, "a path parameter that its path does not have was left out")
		case i >= 0:
			parameters[i] = p // the operation's own overrides its path's
		default:
			parameters = append(parameters, p)
		}
	}
	for _, match := range pathVariable.FindAllStringSubmatch(r.operation.route, -1) {
		if index(match[1], "path") < 0 {
			parameters = append(parameters, &v3.Parameter{Name: match[1], In: "path"})
		}
	}
	return parameters
}

func (r *request) parameters() (*tree.Node, error) {
	var entries []*tree.Node
	for _, p := range r.declared() {
		entry, err := r.parameter(p)
		if err != nil {
			return nil, fmt.Errorf("the parameter %s %w", p.Name, err)
		} else if entry != nil {
			entries = append(entries, entry)
		}
	}
	return list(entries), nil
}

// parameter returns the spec's entry for a parameter, or nil if it needs none.
func (r *request) parameter(p *v3.Parameter) (*tree.Node, error) {
	entry, required := object("name", p.Name, "in", p.In), p.In == "path" || isSet(p.Required)
	source := r.schemaOf(r.tool, p.Schema)
	r.style(entry, p.In, p.Style, p.Explode, p.AllowReserved)
	for mediaType, media := range p.Content.FromOldest() {
		if source = typed("string"); rest.FormatOf(mediaType) == rest.JSON {
			source = cmp.Or(r.schemaOf(r.tool, media.Schema), tree.NewObject())
			entry.Set("style", tree.NewString("json"))
		}
		break
	}
	said := func(key string) *tree.Node { return cmp.Or(extension(p.Extensions, key), r.keyword(source, key)) }
	if said(multiSegmentKey).True() && p.In == "path" {
		entry.Set("multiSegment", tree.NewBool(true))
	}
	source = cmp.Or(source, typed("string"))
	if fixed := said(valueKey); fixed != nil {
		return entry.Set("value", fixed), nil
	}
	chosen := said(credentialKey)
	if c := r.credentialFor(p.Name, p.In, p.Description, chosen); c != nil {
		if !r.fill(entry, c, p.In, required || chosen != nil) {
			return nil, nil
		}
		return entry, nil
	}
	switch hidden, own := said(hideKey).True(), p.In == "header" && slices.Contains(ownHeaders, strings.ToLower(p.Name)); {
	case hidden && required && r.keyword(source, "default") != nil:
		return entry.Set("value", r.keyword(source, "default")), nil
	case hidden && required:
		return nil, fmt.Errorf("is required and has no default, so it cannot only be hidden; give it an %s", valueKey)
	case own && strings.EqualFold(p.Name, "authorization") && len(r.credentials) == 0:
		r.fill(entry, r.parameterCredential("authorization"), p.In, true)
		return entry, nil
	case own:
		r.note(r.tool, "a header that the server sets itself is not an argument")
		return nil, nil
	case hidden:
		return nil, nil
	}
	name := argumentName(p.Name)
	if given := said(nameKey); given != nil {
		if name = given.Str(); !legalArgumentName.MatchString(name) {
			return nil, fmt.Errorf("has the %s %s; give 1 to 64 letters, digits, _, . or -", nameKey, given.JSON())
		}
	} else if name != p.Name {
		r.note(p.Name, "an argument was renamed, since model APIs refuse its parameter's name")
	}
	s := r.convert(r.tool, "../schemas/", source, inputView, edits{})
	if required && entry.Get("style").Str() != "json" {
		r.needAnItem(s, source)
	}
	if p.Deprecated && s.Kind == tree.Object {
		s.Set("deprecated", tree.NewBool(true))
	}
	if name = r.argument(cmp.Or(name, p.In), p.In, s, p.Description, required); name != p.Name {
		entry.Set("argument", tree.NewString(name))
	}
	return entry, nil
}

// needAnItem has s, which was made of source, refuse an empty list where one is required, and reports whether that changed it.
// Only JSON can say one, and without a filter that it requires, a request may reach everything.
func (r *request) needAnItem(s, source *tree.Node) (changed bool) {
	for _, form := range append(alternatives(s), s) {
		if (hasType(form, "array") || form == s && r.keyword(source, "type").Str() == "array") && form.Get("minItems") == nil && r.keyword(source, "minItems") == nil {
			form.Set("minItems", tree.NewNumber("1"))
			changed = true
		}
	}
	return changed
}

// joinedStyles are the spec's names for the styles of queries, when they are not exploded.
var joinedStyles = map[string]string{"form": "comma", "simple": "comma", "spaceDelimited": "space", "pipeDelimited": "pipe", "tabDelimited": "tab"}

// style says in an entry how a value is written, where that is not the default for its place. A form's field has no place.
func (r *request) style(entry *tree.Node, in, style string, explode *bool, allowReserved bool) {
	inPairs := in != "path" && in != "header"
	if style == "" && inPairs {
		style = "form"
	}
	exploded := isSet(explode) || explode == nil && style == "form"
	switch {
	case inPairs && style == "deepObject", in == "path" && (style == "label" || style == "matrix"):
	case inPairs && exploded && joinedStyles[style] != "":
		if style = "form"; in == "query" {
			style = ""
		}
	case joinedStyles[style] != "":
		if style = joinedStyles[style]; style == "comma" && !inPairs {
			style = ""
		}
	case style != "":
		r.note(r.tool, "a style that its parameter's place does not have was passed over")
		style = ""
	}
	if style != "" {
		entry.Set("style", tree.NewString(style))
	}
	if isSet(explode) && !inPairs {
		entry.Set("explode", tree.NewBool(true))
	}
	if allowReserved && in != "header" && in != "cookie" {
		entry.Set("allowReserved", tree.NewBool(true))
	}
}

// argument adds a property to the input, and returns the name that it got.
func (r *request) argument(name, qualifier string, s *tree.Node, description string, required bool) string {
	if r.properties.Get(name) != nil {
		name = freeName(name[:min(len(name), maxStem-len("_content"))]+"_"+qualifier, func(name string) bool { return r.properties.Get(name) != nil })
		r.note(r.tool+" ("+name+")", "two arguments have one name, so the second was renamed")
	}
	if s.Kind != tree.Object {
		s = tree.NewObject()
	}
	if description = strings.TrimSpace(description); description != "" {
		s.Set("description", tree.NewString(description))
	}
	r.properties.Set(name, s)
	if required {
		r.required = append(r.required, name)
	}
	return name
}

// response says what is asked for and reported, and gives a read the argument by which to go on with a long response.
func (r *request) response(replies responses) *tree.Node {
	response := object("accept", replies.accept()).Set("headers", strs(replies.headers))
	if r.operation.method == "GET" && !replies.areFiles() {
		offset := typed("integer").Set("minimum", tree.NewNumber("0"))
		response.Set("offset", tree.NewString(r.argument("response_offset", "bytes", offset, "Only to go on with a response that was cut.", false)))
	}
	if response.Members == nil {
		return nil
	}
	return response
}

// input is closed, since an argument that the request has no place for would otherwise be lost in silence.
func (r *request) input() *tree.Node {
	return typed("object").Set("additionalProperties", tree.NewBool(false)).Set("required", strs(r.required)).Set("properties", r.properties)
}
