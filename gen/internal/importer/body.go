package importer

import (
	"cmp"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/rest"
)

const fileSchema = `
description: "A file: its bytes in base64, or an object with one of base64, text and path."
anyOf:
  - {type: string}
  - type: object
    additionalProperties: false
    properties:
      base64: {type: string}
      text: {type: string}
      path: {type: string, description: A file on the server's machine.}
      filename: {type: string}
      contentType: {type: string}
`

// content is one media type of a request's body.
type content struct {
	*v3.MediaType
	mediaType string
	format    rest.Format
	// schema is in the standard dialect, and files names its properties that hold files.
	schema *tree.Node
	files  []string
}

// rank puts first the forms that can say most.
func (c content) rank() int {
	if c.files != nil {
		return -1
	}
	return slices.Index([]rest.Format{rest.JSON, rest.Form, rest.Multipart, rest.JSONLines, rest.Raw}, c.format)
}

func (r *request) contents() (all []content) {
	for mediaType, media := range r.operation.RequestBody.Content.FromOldest() {
		c := content{MediaType: media, mediaType: mediaType, schema: cmp.Or(r.schemaOf(r.tool, media.Schema), tree.NewObject())}
		if mediaType == "application/*+json" || strings.HasSuffix(mediaType, "/*") && r.keyword(c.schema, "properties") != nil ||
			mediaType == "*/*" && !r.isFile(c.schema) {
			c.mediaType = "application/json"
		}
		if c.format = rest.FormatOf(c.mediaType); c.format == rest.Multipart {
			c.files = r.fileParts(c)
		}
		all = append(all, c)
	}
	return all
}

// body adds the body's argument, and returns the spec's entry for it, or nil.
func (r *request) body() *tree.Node {
	body := r.operation.RequestBody
	if body == nil {
		return nil
	}
	all := r.contents()
	if len(all) == 0 {
		return nil
	}
	c := slices.MinFunc(all, func(a, b content) int { return cmp.Compare(a.rank(), b.rank()) })
	if slices.ContainsFunc(all, func(other content) bool {
		return other.format != c.format || c.format == rest.Raw && other.mediaType != c.mediaType
	}) {
		r.note(r.tool, "a body that can have several media types is sent in one")
	}
	entry := object("contentType", c.mediaType)
	named := func(s *tree.Node, required bool) *tree.Node {
		name := r.argument("body", "content", s, body.Description, required)
		entry.Members = slices.Insert(entry.Members, 0, tree.Member{Key: "argument", Value: tree.NewString(name)})
		return entry
	}
	if c.format == rest.Raw || c.format == rest.JSONLines || c.format != rest.JSON && hasType(c.schema, "string") {
		s, isFile := r.rawSchema(c)
		if named(s, isSet(body.Required)); isFile {
			entry.Set("files", tree.NewArray(entry.Get("argument")))
		}
		return entry
	}
	replaced := map[string]*tree.Node{}
	fields := r.fields(c, replaced)
	entry.Set("files", strs(c.files)).Set("fields", list(fields)).Set("omit", strs(r.omitted(c.schema, "", nil)))
	s := r.convert(r.tool, "../schemas/", c.schema, inputView, edits{replaced: replaced})
	filled := slices.ContainsFunc(fields, func(field *tree.Node) bool { return field.Get("value") != nil || field.Get("credential") != nil })
	// Some documents give every read an empty form.
	empty := s.Get("properties").Is(tree.Object) && len(s.Get("properties").Members) == 0 && s.Get("required") == nil && len(alternatives(s)) == 0 && s.Get("$ref") == nil && s.Get("allOf") == nil
	switch {
	case empty && c.format == rest.Form && !filled && isClosed(s) && (r.operation.method == "GET" || r.operation.method == "HEAD"):
		return nil
	case empty && (c.format == rest.Form && (isClosed(s) || len(replaced) > 0) || c.format == rest.Multipart && filled):
		return entry
	}
	if s.Kind == tree.Object {
		s.Set("x-advertise", r.shortened(c.schema, edits{replaced: replaced}))
	}
	stillRequired := slices.ContainsFunc(r.forms(c.schema), func(form *tree.Node) bool {
		return slices.ContainsFunc(form.Get("required").Strings(), func(name string) bool { return !(edits{replaced: replaced}).removes(name) })
	})
	return named(s, isSet(body.Required) && !filled || filled && stillRequired)
}

// rawSchema returns the argument's schema for a body that is sent as it is given.
func (r *request) rawSchema(c content) (s *tree.Node, isFile bool) {
	kind := r.keyword(c.schema, "type").Str()
	encoded := r.keyword(c.schema, "contentEncoding") != nil || slices.Contains([]string{"byte", "base64"}, r.keyword(c.schema, "format").Str())
	unknown := strings.Contains(c.mediaType, "octet-stream") || strings.Contains(c.mediaType, "*")
	if !rest.IsText(c.mediaType) && !encoded && (r.isFile(c.schema) || rest.IsFile(c.mediaType) || unknown || kind == "") || c.mediaType == "text/*" {
		return r.ownSchema("file upload", fileSchema), true
	}
	if kind == "string" && !r.isFile(c.schema) {
		return r.convert(r.tool, "../schemas/", c.schema, inputView, edits{}), false
	}
	text := object("type", "string", "description", "The body as "+c.mediaType+" text.")
	if c.format == rest.JSONLines && kind != "string" {
		lines := r.convert(r.tool, "../schemas/", c.schema, inputView, edits{})
		if kind != "array" {
			lines = typed("array").Set("items", lines)
		}
		return object("description", "The lines of JSON, as one text or as a list.").Set("anyOf", tree.NewArray(typed("string"), lines)), false
	}
	if kind != "" && kind != "string" {
		r.note(r.tool, "a body that is neither JSON nor a form is taken as text, and its schema is not checked")
	}
	return text, false
}

// fields returns the spec's entries for the body's own properties, and says in replaced which the caller sees otherwise.
func (r *request) fields(c content, replaced map[string]*tree.Node) (entries []*tree.Node) {
	var seen []string
	declared := properties(r.forms(c.schema))
	for i, property := range declared {
		name := property.Key
		if slices.Contains(seen, name) {
			continue
		}
		seen = append(seen, name)
		entry := object("name", name)
		if slices.Contains(c.files, name) {
			replaced[name] = r.uploadSchema(property.Value)
		}
		chosen, credential := r.keyword(property.Value, credentialKey), (*credential)(nil)
		if c.format != rest.JSON || chosen != nil {
			credential = r.credentialFor(name, "", r.keyword(property.Value, "description").Str(), chosen)
		}
		fixed, shown := r.keyword(property.Value, valueKey), !r.hidden(property.Value, inputView)
		if shown && fixed == nil && credential == nil && chosen == nil && keyName.MatchString(goname.File(name, "_")) {
			r.note(r.tool+" ("+name+")", "a body's property that may be a credential is an argument; if it is one, give it an %s", credentialKey)
		}
		required := slices.ContainsFunc(r.forms(c.schema), func(form *tree.Node) bool { return slices.Contains(form.Get("required").Strings(), name) })
		if fixed == nil && required && r.keyword(property.Value, hideKey).True() {
			if fixed = r.keyword(property.Value, "default"); fixed == nil {
				r.note(r.tool+" ("+name+")", "a required property is hidden, and has no %s", valueKey)
			}
		}
		if fixed != nil {
			replaced[name] = nil
			entry.Set("value", fixed)
		} else if credential != nil {
			if replaced[name] = nil; !r.fill(entry, credential, "", required || chosen != nil) {
				continue
			}
		}
		if r.encode(entry, c); len(entry.Members) > 1 {
			entries = append(entries, entry)
		}
		// A property that variants declare in several ways cannot be replaced by one schema.
		once := !slices.ContainsFunc(declared[i+1:], func(other tree.Member) bool { return other.Key == name })
		if required && once && shown && fixed == nil && credential == nil && c.format != rest.JSON && rest.FormatOf(entry.Get("contentType").Str()) != rest.JSON {
			s := replaced[name]
			if s == nil {
				s = r.convert(r.tool, "../schemas/", property.Value, inputView, edits{})
			}
			if r.needAnItem(s, property.Value) {
				replaced[name] = s
			}
		}
	}
	return entries
}

// encode says in a field's entry what its encoding does.
func (r *request) encode(entry *tree.Node, c content) {
	if c.Encoding == nil || c.format == rest.JSON {
		return
	}
	encoding := c.Encoding.GetOrZero(entry.Get("name").Text)
	if encoding == nil {
		return
	}
	if encoding.Style != "" || encoding.Explode != nil || encoding.AllowReserved {
		r.style(entry, "", encoding.Style, encoding.Explode, encoding.AllowReserved)
	}
	if encoding.ContentType != "" {
		entry.Set("contentType", tree.NewString(encoding.ContentType))
	}
	headers := tree.NewObject()
	for name, header := range encoding.Headers.FromOldest() {
		s := r.schemaOf(r.tool, header.Schema)
		value := cmp.Or(extension(header.Extensions, valueKey), r.keyword(s, "const"), r.keyword(s, "default"))
		if values := r.keyword(s, "enum").Elements(); value == nil && len(values) == 1 {
			value = values[0]
		}
		if value == nil {
			r.note(r.tool+" ("+name+")", "a part's header that has no one value is not sent; an %s can give it one", valueKey)
		} else {
			headers.Set(name, tree.NewString(value.Str()))
		}
	}
	if headers.Members != nil {
		entry.Set("headers", headers)
	}
}

func isBinary(s *tree.Node) bool {
	mediaType := s.Get("contentMediaType").Str()
	return s.Get("format").Str() == "binary" || mediaType != "" && rest.FormatOf(mediaType) != rest.JSON && s.Get("contentEncoding") == nil
}

func (a *api) isFile(s *tree.Node) bool { return slices.ContainsFunc(a.forms(s), isBinary) }

func (a *api) isFileList(s *tree.Node) bool {
	return slices.ContainsFunc(a.forms(s), func(form *tree.Node) bool { return a.isFile(form.Get("items")) })
}

// fileParts names the properties that hold a file, or a list of them.
func (r *request) fileParts(c content) (names []string) {
	for _, property := range properties(r.forms(c.schema)) {
		s := cmp.Or(r.keyword(property.Value, "items"), property.Value)
		// OpenAPI 3.1 writes a file as a schema that says nothing.
		untyped := !slices.ContainsFunc(r.forms(s), func(form *tree.Node) bool {
			return slices.ContainsFunc([]string{"type", "properties", "enum", "const"}, func(key string) bool { return form.Get(key) != nil })
		})
		if c.Encoding != nil && c.Encoding.GetOrZero(property.Key) != nil {
			untyped = untyped && rest.FormatOf(c.Encoding.GetOrZero(property.Key).ContentType) != rest.JSON
		}
		if untyped || r.isFile(property.Value) || r.isFileList(property.Value) {
			names = append(names, property.Key)
		}
	}
	return distinct(names)
}

// uploadSchema returns the schema of a property that holds files, with those of its alternatives that are objects.
func (r *request) uploadSchema(s *tree.Node) *tree.Node {
	var options []*tree.Node
	isList := r.isFileList(s) || r.keyword(s, "items") != nil
	if r.isFile(s) || !isList {
		options = append(options, r.ownSchema("file upload", fileSchema))
	}
	if isList {
		options = append(options, typed("array").Set("items", r.ownSchema("file upload", fileSchema)).
			Set("minItems", r.keyword(s, "minItems")).Set("maxItems", r.keyword(s, "maxItems")))
	}
	for _, form := range r.forms(s) {
		if form.Get("properties") != nil {
			options = append(options, r.convert(r.tool, "../schemas/", form, inputView, edits{}))
		}
	}
	out := options[0]
	if len(options) > 1 {
		out = tree.NewObject().Set("anyOf", tree.NewArray(options...))
	}
	if about := strings.TrimSpace(r.keyword(s, "description").Str()); about != "" {
		out.Set("description", tree.NewString(about+"\n\nGive a file as base64, or as an object with one of base64, text and path."))
	}
	return out
}

// maxOmitDepth bounds the search for read-only properties, whose paths can multiply.
const maxOmitDepth = 4

// omitted returns pointers to the properties that no form of a body lets the caller set.
func (r *request) omitted(s *tree.Node, at string, within []*tree.Node) (pointers []string) {
	if s == nil || strings.Count(at, "/") >= maxOmitDepth || slices.Contains(within, s) {
		return nil
	}
	forms := r.forms(s)
	within = append(slices.Clip(within), s)
	declared := properties(forms)
	for _, property := range declared {
		pointer := at + "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(property.Key)
		if !r.hidden(property.Value, inputView) {
			pointers = append(pointers, r.omitted(property.Value, pointer, within)...)
		} else if !slices.ContainsFunc(declared, func(other tree.Member) bool {
			return strings.EqualFold(other.Key, property.Key) && !r.hidden(other.Value, inputView)
		}) {
			pointers = append(pointers, pointer)
		}
	}
	for _, form := range forms {
		pointers = append(pointers, r.omitted(form.Get("items"), at+"/*", within)...)
	}
	return distinct(pointers)
}
