package importer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// wholeDepth is the depth of a schema that is not cut.
const wholeDepth = -1

// view is the way in which a tool sees the document's schemas.
type view struct {
	output bool
	// depth is how many more levels of properties are described.
	depth int
}

var inputView = view{depth: wholeDepth}

func (v view) inner() view {
	if v.depth > 0 {
		v.depth--
	}
	return v
}

// viewed is one of the document's schemas in one view.
type viewed struct {
	ref string
	view
}

// edits are what a schema imposes on the others that hold of the same value.
type edits struct {
	// replaced gives properties another schema, or with nil removes them.
	replaced map[string]*tree.Node
	// open drops additionalProperties: false.
	open bool
	// within holds the references that are being written out in place.
	within []string
}

// uncheckedInOutputs are the rules that an API's responses break too often to be worth losing a typed result for.
var uncheckedInOutputs = strings.Fields(`format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
	minItems maxItems uniqueItems minProperties maxProperties propertyNames unevaluatedProperties examples default`)

// convert returns a standard schema as the spec is to have it. Those that it refers to become files, reached through prefix.
func (a *api) convert(place, prefix string, s *tree.Node, v view, outer edits) *tree.Node {
	switch {
	case s.Kind != tree.Object:
		return s.Clone()
	case v.depth == 0 && a.deeper(s, 0):
		return withItems(a.outline(s), !v.output)
	}
	own, out := a.editsOf(place, s, v, outer), tree.NewObject()
	var inlined []*tree.Node
	for _, member := range s.Members {
		key, value := member.Key, member.Value
		switch {
		case strings.HasPrefix(key, "x-") || v.output && slices.Contains(uncheckedInOutputs, key):
		case key == "additionalProperties" && value.Is(tree.Bool) && (v.output || own.open):
		case key == "$ref" && a.affects(own, s, v):
			within := own
			within.within = append(slices.Clip(own.within), value.Text)
			inlined = append(inlined, a.convert(place, prefix, a.referent(s), v, within))
		case key == "$ref":
			out.Set(key, tree.NewString(prefix+path.Base(a.schemaFile(s, v))))
		case key == "required" && value.Is(tree.Array):
			// What only the API sets is often missing from what is nested in a response.
			out.Set(key, strs(slices.DeleteFunc(value.Strings(), func(name string) bool {
				return own.removes(name) || v.output && a.keyword(s.Get("properties").Get(name), "readOnly").True()
			})))
		case key == "properties" && value.Is(tree.Object):
			out.Set(key, a.convertProperties(place, prefix, value, v, own))
		case key == "oneOf" && (v.output || v.depth != wholeDepth) && s.Get("anyOf") == nil:
			out.Set("anyOf", a.convertKeyword(place, prefix, member, v, own))
		default:
			out.Set(key, a.convertKeyword(place, prefix, member, v, own))
		}
	}
	if len(inlined) == 1 && !slices.ContainsFunc(out.Keys(), func(key string) bool { return !slices.Contains(ownKeywords, key) }) {
		return overlaid(inlined[0], out)
	} else if inlined != nil {
		out.Set("allOf", tree.NewArray(append(inlined, out.Get("allOf").Elements()...)...))
	}
	if hasType(out, "number") {
		out.Set("x-go-type", tree.NewString("json.Number"))
	}
	return withItems(out, !v.output && a.keyword(s, "items") == nil)
}

// withItems gives a list's schema items if they are wanted, as some model APIs do in an input.
func withItems(s *tree.Node, wanted bool) *tree.Node {
	if wanted && hasType(s, "array") && !s.Get("items").Is(tree.Object) {
		s.Set("items", tree.NewObject())
	}
	return s
}

func hasType(s *tree.Node, name string) bool {
	return s.Get("type").Str() == name || slices.Contains(s.Get("type").Strings(), name)
}

func (e edits) removes(name string) bool {
	replacement, replaced := e.replaced[name]
	return replaced && replacement == nil
}

func (a *api) convertProperties(place, prefix string, source *tree.Node, v view, own edits) *tree.Node {
	out := tree.NewObject()
	for _, property := range source.Members {
		converted, replaced := own.replaced[property.Key]
		if !replaced {
			converted = a.convert(place, prefix, property.Value, v.inner(), edits{})
			if fixed := a.keyword(property.Value, valueKey); fixed != nil && !v.output {
				converted = tree.NewObject().Set("const", fixed)
				a.note(place, "%s below a body's own properties is a constant that the caller gives", valueKey)
			}
			if a.keyword(property.Value, credentialKey).Is(tree.String) && !v.output {
				a.note(place, "%s fills only a body's own properties, so one below them is still an argument", credentialKey)
			}
			if a.keyword(property.Value, nameKey) != nil {
				a.note(place, "%s renames tools and parameters, not a body's properties", nameKey)
			}
		}
		if converted != nil {
			out.Members = append(out.Members, tree.Member{Key: property.Key, Value: converted.Clone()})
		}
	}
	return out
}

// sameValue lists the keywords whose schemas hold of the value itself, and whose properties are at its level.
var sameValue = []string{"allOf", "anyOf", "oneOf", "if", "then", "else", "dependentSchemas"}

func (a *api) convertKeyword(place, prefix string, keyword tree.Member, v view, own edits) *tree.Node {
	if !slices.Contains(sameValue, keyword.Key) {
		own = edits{}
	}
	switch keyword.Key {
	case "additionalProperties", "patternProperties":
		v = v.inner()
	case "not", "if":
		v = inputView // loosening these would tighten the whole
	}
	out := &tree.Node{Kind: keyword.Value.Kind}
	switch schema.Holding(keyword.Key, keyword.Value) {
	case schema.HoldsNone:
		return keyword.Value
	case schema.HoldsOne:
		return a.convert(place, prefix, keyword.Value, v, own)
	}
	for _, item := range keyword.Value.Items {
		converted := a.convert(place, prefix, item, v, own)
		if !v.output || keyword.Key == "items" || keyword.Key == "prefixItems" || !slices.ContainsFunc(out.Items, func(other *tree.Node) bool { return sameJSON(other, converted) }) {
			out.Items = append(out.Items, converted)
		}
	}
	for _, member := range keyword.Value.Members {
		out.Members = append(out.Members, tree.Member{Key: member.Key, Value: a.convert(place, prefix, member.Value, v, own)})
	}
	return out
}

func sameJSON(a, b *tree.Node) bool { return len(a.Members) == len(b.Members) && a.JSON() == b.JSON() }

// hidden reports whether a property is never sent in a view's direction.
func (a *api) hidden(property *tree.Node, v view) bool {
	parts := a.parts(property)
	// A nullable property has been wrapped.
	if list := property.Get("anyOf").Elements(); len(list) == 2 && list[1].Get("type").Str() == "null" {
		parts = append(parts, a.parts(list[0])...)
	}
	return slices.ContainsFunc(parts, func(s *tree.Node) bool {
		return v.output && s.Get("writeOnly").True() || !v.output && (s.Get("readOnly").True() || s.Get(hideKey).True())
	})
}

// editsOf adds what s imposes to what it inherits.
func (a *api) editsOf(place string, s *tree.Node, v view, outer edits) edits {
	own, parts := outer, a.parts(s)
	declared := properties(parts)
	for _, property := range declared {
		if a.hidden(property.Value, v) && !own.removes(property.Key) {
			replaced := map[string]*tree.Node{}
			maps.Copy(replaced, own.replaced)
			own.replaced, replaced[property.Key] = replaced, nil
		}
	}
	for _, part := range parts {
		lacks := func(property tree.Member) bool { return part.Get("properties").Get(property.Key) == nil }
		if isClosed(part) && !v.output && len(parts) > 1 && slices.ContainsFunc(declared, lacks) {
			own.open = true
			a.note(place, "a closed object that another extends was opened")
		}
	}
	return own
}

func isClosed(s *tree.Node) bool {
	return s.Get("additionalProperties").Is(tree.Bool) && !s.Get("additionalProperties").True()
}

// affects reports whether edits change what s refers to, which then cannot be the shared file.
func (a *api) affects(e edits, s *tree.Node, v view) bool {
	if len(e.replaced) == 0 && !e.open || slices.Contains(e.within, s.Get("$ref").Text) {
		return false
	}
	target := a.referent(s)
	already := a.editsOf(refName(s.Get("$ref").Text), target, v, edits{})
	return slices.ContainsFunc(a.forms(target), func(form *tree.Node) bool {
		return e.open && !already.open && isClosed(form) ||
			slices.ContainsFunc(slices.Concat(form.Get("required").Strings(), form.Get("properties").Keys()), func(name string) bool {
				_, replaced := e.replaced[name]
				return replaced && !already.removes(name)
			})
	})
}

// schemaFile returns the file of the schema that s refers to.
func (a *api) schemaFile(s *tree.Node, v view) string {
	ref, target := s.Get("$ref").Text, a.referent(s)
	if v.depth != wholeDepth && !a.deeper(s, v.depth) {
		v.depth = wholeDepth
	}
	key := viewed{ref, v}
	if a.schemaFiles[key] != "" {
		return a.schemaFiles[key]
	}
	name := refName(ref)
	if v.depth != wholeDepth {
		name += " depth " + strconv.Itoa(v.depth)
	} else if !v.output && a.files["schemas/"+goname.File(name, "-")+".yaml"] != nil {
		name += " input"
	}
	file := a.freeFile("schemas", name, "-")
	a.schemaFiles[key], a.files[file] = file, tree.NewObject()
	a.files[file] = a.convert(refName(ref), "", target, v, edits{})
	return file
}

// deeper reports whether a schema has more levels of properties than depth.
func (a *api) deeper(s *tree.Node, depth int) (found bool) {
	if ref := s.Get("$ref").Str(); ref != "" {
		key := viewed{ref, view{depth: depth}}
		if _, known := a.deep[key]; !known {
			a.deep[key] = false // for a schema that holds itself with no property between
			a.deep[key] = a.deeper(a.referent(s), depth)
		}
		found = a.deep[key]
	}
	schema.EachSubschema(s, func(keyword, _ string, sub *tree.Node) {
		if isProperty(keyword) && sub.Kind == tree.Object {
			found = found || depth == 0 || a.deeper(sub, depth-1)
		} else {
			found = found || a.deeper(sub, depth)
		}
	})
	return found
}

func isProperty(keyword string) bool {
	return keyword == "properties" || keyword == "additionalProperties" || keyword == "patternProperties"
}

// outline says only what kind of value a schema is for.
func (a *api) outline(s *tree.Node) *tree.Node {
	return tree.NewObject().Set("type", a.keyword(s, "type")).Set("description", cmp.Or(s.Get("description"), a.keyword(s, "title")))
}
