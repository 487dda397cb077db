package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/rest"
)

func isSwagger(document *tree.Node) bool { return document.Get("swagger") != nil }

// upgrade restates a Swagger 2.0 document as OpenAPI 3, but for its schemas, whose references stay good.
// libopenapi reads both but does not convert, and the converters that exist lose required form fields or the order of properties.
func (a *api) upgrade() *tree.Node {
	old := a.document
	upgraded := tree.NewObject().Set("openapi", tree.NewString("3.0.3")).Set("info", old.Get("info")).Set("security", old.Get("security"))
	address := old.Get("basePath").Str()
	if host, schemes := old.Get("host").Str(), old.Get("schemes").Strings(); host != "" {
		scheme := "https"
		if slices.Contains(schemes, "http") && !slices.Contains(schemes, scheme) {
			scheme = "http"
		}
		address = scheme + "://" + host + address
	}
	if address != "" {
		upgraded.Set("servers", tree.NewArray(object("url", address)))
	}
	schemes, paths := tree.NewObject(), tree.NewObject()
	for _, member := range old.Get("securityDefinitions").Fields() {
		schemes.Set(member.Key, upgradeScheme(member.Value))
	}
	for _, route := range old.Get("paths").Fields() {
		item := a.resolve(route.Value)
		operations := tree.NewObject().Set(hideKey, item.Get(hideKey))
		for _, member := range item.Fields() {
			if slices.Contains(methods, strings.ToUpper(member.Key)) {
				operations.Set(member.Key, a.upgradeOperation(item, a.resolve(member.Value)))
			}
		}
		paths.Members = append(paths.Members, tree.Member{Key: route.Key, Value: operations})
	}
	return upgraded.Set("components", tree.NewObject().Set("securitySchemes", schemes)).Set("paths", paths)
}

func upgradeScheme(scheme *tree.Node) *tree.Node {
	switch scheme.Get("type").Str() {
	case "basic":
		return object("type", "http", "scheme", "basic")
	case "oauth2":
		flows := tree.NewObject()
		if scheme.Get("flow").Str() == "application" {
			flows.Set("clientCredentials", tree.NewObject().Set("tokenUrl", scheme.Get("tokenUrl")))
		}
		return object("type", "oauth2").Set("flows", flows)
	}
	return scheme
}

func (a *api) upgradeOperation(item, old *tree.Node) *tree.Node {
	if !old.Is(tree.Object) {
		return nil
	}
	operation, parameters := &tree.Node{Kind: tree.Object, Members: slices.Clone(old.Members)}, tree.NewArray()
	mediaTypes := func(key string) []string { return cmp.Or(old.Get(key), a.document.Get(key)).Strings() }
	var form []*tree.Node
	for _, node := range slices.Concat(item.Get("parameters").Elements(), old.Get("parameters").Elements()) {
		p := a.resolve(node)
		if !p.Is(tree.Object) {
			continue
		}
		switch p.Get("in").Str() {
		case "body":
			operation.Set("requestBody", tree.NewObject().Set("description", p.Get("description")).Set("required", p.Get("required")).
				Set("content", contentOf(cmp.Or(p.Get("schema"), tree.NewObject()), mediaTypes("consumes"))))
		case "formData":
			form = append(slices.DeleteFunc(form, func(other *tree.Node) bool { return other.Get("name").Str() == p.Get("name").Str() }), p)
		default:
			upgraded := collectionStyle(p).Set("schema", cmp.Or(p.Get("schema"), schemaOfParameter(p, "description")))
			for _, key := range append([]string{"name", "in", "description", "required", multiSegmentKey}, ownKeys...) {
				upgraded.Set(key, p.Get(key))
			}
			parameters.Items = append(parameters.Items, upgraded)
		}
	}
	if form != nil {
		operation.Set("requestBody", upgradeForm(form, mediaTypes("consumes")))
	}
	responses := tree.NewObject()
	for _, member := range old.Get("responses").Fields() {
		response, headers := a.resolve(member.Value), tree.NewObject()
		for _, name := range response.Get("headers").Keys() {
			headers.Set(name, tree.NewObject())
		}
		responses.Set(member.Key, tree.NewObject().Set("headers", headers).Set("content", contentOf(response.Get("schema"), mediaTypes("produces"))))
	}
	return operation.Set("parameters", parameters).Set("responses", responses)
}

func contentOf(s *tree.Node, mediaTypes []string) *tree.Node {
	if s == nil {
		return nil
	}
	if len(mediaTypes) == 0 && s.Get("type").Str() == "file" {
		mediaTypes = []string{"application/octet-stream"}
	} else if len(mediaTypes) == 0 {
		mediaTypes = []string{"application/json"}
	}
	content := tree.NewObject()
	for _, mediaType := range mediaTypes {
		content.Set(mediaType, tree.NewObject().Set("schema", s))
	}
	return content
}

// schemaOfParameter returns the keywords of JSON Schema that a parameter holds itself, less one.
func schemaOfParameter(p *tree.Node, without string) *tree.Node {
	s := tree.NewObject()
	for _, member := range p.Members {
		own := without == "" && slices.Contains(ownKeys, member.Key)
		if own || schema.Known(member.Key) && member.Key != "required" && member.Key != without && !strings.HasPrefix(member.Key, "x-") {
			s.Set(member.Key, member.Value)
		}
	}
	return s
}

// collectionStyle returns the style and explode that a list's collectionFormat stands for.
func collectionStyle(p *tree.Node) *tree.Node {
	if p.Get("type").Str() != "array" {
		return tree.NewObject()
	}
	format := p.Get("collectionFormat").Str()
	style := map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}[format]
	if in := p.Get("in").Str(); style == "" && in != "query" && in != "formData" {
		return tree.NewObject()
	}
	return object("style", cmp.Or(style, "form")).Set("explode", tree.NewBool(format == "multi"))
}

func upgradeForm(fields []*tree.Node, consumes []string) *tree.Node {
	takes := func(format rest.Format) bool {
		return slices.ContainsFunc(consumes, func(mediaType string) bool { return rest.FormatOf(mediaType) == format })
	}
	multipart := takes(rest.Multipart) && !takes(rest.Form)
	properties, encoding := tree.NewObject(), tree.NewObject()
	var required []string
	for _, field := range fields {
		name := field.Get("name").Str()
		properties.Set(name, schemaOfParameter(field, ""))
		if style := collectionStyle(field); style.Members != nil {
			encoding.Set(name, style)
		}
		if field.Get("required").True() {
			required = append(required, name)
		}
		multipart = multipart || field.Get("type").Str() == "file" || field.Get("items").Get("type").Str() == "file"
	}
	mediaType := "application/x-www-form-urlencoded"
	if multipart {
		mediaType = "multipart/form-data"
	}
	s := typed("object").Set("required", tree.NewStrings(required...)).Set("properties", properties)
	return tree.NewObject().Set("required", tree.NewBool(required != nil)).
		Set("content", tree.NewObject().Set(mediaType, tree.NewObject().Set("schema", s).Set("encoding", encoding)))
}
