package importer

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi"
	"github.com/pb33f/libopenapi/datamodel"
	"github.com/pb33f/libopenapi/datamodel/high/base"
	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"
	"github.com/pb33f/libopenapi/orderedmap"

	"github.com/tenon/tenon/gen/internal/tree"
)

// read makes one OpenAPI 3 model of a document, its other files and its overlays.
func (a *api) read(overlays []string) (err error) {
	version := a.document.Get("openapi").Str() + a.document.Get("swagger").Str()
	if strings.HasPrefix(version, "2") != isSwagger(a.document) || !isSwagger(a.document) && !strings.HasPrefix(version, "3") {
		return fmt.Errorf("%s: the version is %q; Swagger 2.0 and OpenAPI 3 can be imported", a.document.Pos, version)
	}
	if err := join(a.document); err != nil {
		return err
	}
	for _, file := range overlays {
		if a.document, err = applyOverlay(a.document, file); err != nil {
			return err
		}
	}
	if err := checkExtensions(a.document, structure, nil); err != nil {
		return fmt.Errorf("%s: %w", a.document.Pos, err)
	}
	source := a.document
	if isSwagger(source) {
		source = a.upgrade()
	}
	if source.Get("webhooks") != nil || source.Get("x-webhooks") != nil {
		a.note("the document", "webhooks were left out")
	}
	skeleton := tree.NewObject().Set("openapi", tree.NewString("3.1.0"))
	for _, key := range []string{"info", "servers", "security", "paths"} {
		skeleton.Set(key, a.shaped(key, a.skeleton(source.Get(key), structure.of(key), 0)))
	}
	const schemes = "securitySchemes"
	skeleton.Set("components", tree.NewObject().Set(schemes, a.shaped(schemes, a.skeleton(source.Get("components").Get(schemes), named, 0))))
	if a.copied > maxCopied {
		return fmt.Errorf("%s: the document's references expand past the limit of %d values", a.document.Pos, maxCopied)
	}
	if a.model, err = buildModel(skeleton); err != nil {
		return fmt.Errorf("%s: %w", a.document.Pos, err)
	}
	return nil
}

func buildModel(skeleton *tree.Node) (model *v3.Document, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("this is not a valid OpenAPI document (%v)", failure)
		}
	}()
	document, err := libopenapi.NewDocumentWithConfiguration([]byte(skeleton.Pretty()), &datamodel.DocumentConfiguration{Logger: slog.New(slog.DiscardHandler), SkipJSONConversion: true})
	if err != nil {
		return nil, err
	}
	built, err := document.BuildV3Model()
	if err != nil {
		return nil, err
	}
	if built.Model.Paths == nil {
		return nil, errors.New("the document has no paths")
	}
	return &built.Model, nil
}

// maxNesting is far more than OpenAPI's own structure has, outside schemas.
const maxNesting = 30

// skeleton copies what the model is to hold. Each schema stays in a.schemas, with its
// key order and its numbers' digits, and leaves its index there as a title.
func (a *api) skeleton(node *tree.Node, r role, depth int) *tree.Node {
	switch a.copied++; {
	case node == nil || r == unread || depth > maxNesting || a.copied > maxCopied:
		return nil
	case r == isSchema:
		a.schemas = append(a.schemas, node)
		return object("title", strconv.Itoa(len(a.schemas)-1))
	case r == literal:
		return node
	}
	if node = a.resolve(node); node == nil || node.Kind == tree.Null {
		return nil
	}
	copied := &tree.Node{Kind: node.Kind, Text: node.Text}
	for _, item := range node.Items {
		if item = a.skeleton(item, structure, depth+1); item != nil {
			copied.Items = append(copied.Items, item)
		}
	}
	for _, member := range node.Members {
		value := member.Value
		if member.Key == "callbacks" && r == structure && len(value.Members) > 0 {
			value = tree.NewObject().Set("some", tree.NewObject())
		}
		if value = a.skeleton(value, r.of(member.Key), depth+1); r == structure {
			value = a.shaped(member.Key, value)
		} else if value != nil && value.Kind != tree.Object && !strings.HasPrefix(member.Key, "x-") {
			value = a.misshapen(member.Key)
		}
		if value != nil {
			copied.Members = append(copied.Members, tree.Member{Key: member.Key, Value: value})
		}
	}
	return copied
}

// shapes are the kinds of the values that the library would pass over in silence if they were of another.
var shapes = map[string]tree.Kind{
	"$ref": tree.String, "parameters": tree.Array, "servers": tree.Array, "security": tree.Array, "tags": tree.Array,
	"required": tree.Bool, "explode": tree.Bool, "allowReserved": tree.Bool, "deprecated": tree.Bool,
	"requestBody": tree.Object, "responses": tree.Object, "content": tree.Object, "encoding": tree.Object, "paths": tree.Object, "securitySchemes": tree.Object,
}

// shaped returns a value if it is of the kind that its key takes.
func (a *api) shaped(key string, value *tree.Node) *tree.Node {
	kind, known := shapes[key]
	if slices.Contains(methods, strings.ToUpper(key)) {
		kind, known = tree.Object, true
	}
	switch text := strings.ToLower(value.Str()); {
	case !known || value == nil || value.Kind == kind:
		return value
	case kind == tree.Bool && (text == "true" || text == "false"):
		return tree.NewBool(text == "true")
	}
	return a.misshapen(key)
}

func (a *api) misshapen(key string) *tree.Node {
	a.note(key, "a value that is not of the kind that OpenAPI has there was left out")
	return nil
}

// resolve follows references to a path item, operation, parameter, body or response. It is nil if one leads nowhere.
func (a *api) resolve(node *tree.Node) *tree.Node {
	var seen []string
	for node.Get("$ref").Is(tree.String) {
		ref := node.Get("$ref").Text
		target := follow(a.document, ref)
		if target == nil || slices.Contains(seen, ref) {
			a.note(ref, "a reference that leads to a URL, or nowhere, was left out")
			return nil
		}
		if seen = append(seen, ref); len(node.Members) > 1 {
			target = overlaid(target, node)
		}
		node = target
	}
	return node
}

// schemaOf returns one of the model's schemas in JSON Schema's dialect, or nil.
func (a *api) schemaOf(place string, proxy *base.SchemaProxy) *tree.Node {
	if proxy == nil || proxy.Schema() == nil {
		return nil
	}
	index, err := strconv.Atoi(proxy.Schema().Title)
	if err != nil {
		return nil
	}
	return a.standard(place, a.schemas[index])
}

type extensions = *orderedmap.Map[string, *yaml.Node]

func extension(all extensions, key string) *tree.Node {
	if all == nil {
		return nil
	}
	return fromYAML(all.GetOrZero(key))
}

func isSet(flag *bool) bool { return flag != nil && *flag }
