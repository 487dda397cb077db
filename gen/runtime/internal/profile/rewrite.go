package profile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// rewriter makes one form of one schema. What it cannot say in keywords, it says in descriptions.
type rewriter struct {
	*Profile
	detail
	source *tree.Node
	defs   *tree.Node
	// inlining holds the definitions being written out, for a client that takes no $ref.
	inlining []string
}

func newRewriter(p *Profile, d detail, source *tree.Node) *rewriter {
	return &rewriter{Profile: p, detail: d, source: source, defs: tree.NewObject()}
}

// rootRefused are the keywords for which model APIs refuse a whole request.
var rootRefused = []string{"$defs", "oneOf", "anyOf", "allOf", "not", "if", "then", "else", "enum", "const"}

func (r *rewriter) root() *tree.Node {
	source := r.source.Clone()
	if len(branches(source)) > 0 {
		source = r.merged(source)
	}
	for _, keyword := range rootRefused {
		source.Delete(keyword)
	}
	root := r.keywords(source, 0)
	if len(r.defs.Members) > 0 {
		root.Set("$defs", r.defs)
	}
	return root
}

func branches(s *tree.Node) []*tree.Node { return cmp.Or(s.Get("oneOf"), s.Get("anyOf")).Elements() }

func typed(name string) *tree.Node { return tree.NewObject().Set("type", tree.NewString(name)) }

func types(s *tree.Node) []string {
	if name := s.Get("type").Str(); name != "" {
		return []string{name}
	}
	return s.Get("type").Strings()
}

// resolved follows a reference, keeping the description that stands beside it.
func (r *rewriter) resolved(s *tree.Node) *tree.Node {
	if target := r.source.Get("$defs").Get(path.Base(s.Get("$ref").Str())); target != nil {
		return target.Clone().Set("description", s.Get("description"))
	}
	return s
}

// schema rewrites the schema of a value that is within depth objects.
func (r *rewriter) schema(s *tree.Node, depth int) *tree.Node {
	if s.Kind == tree.Bool {
		s = tree.NewObject()
	}
	if ref := s.Get("$ref"); ref != nil {
		return r.reference(s, path.Base(ref.Text), depth)
	}
	s = r.distributed(withType(s.Clone()))
	switch kinds := types(s); {
	case len(kinds) > 1 && (!r.TypeLists || r.StrictObjects && slices.Contains(kinds, "object")):
		s = splitTypes(s, kinds)
	case len(kinds) == 0 && len(branches(s)) == 0:
		s.Set("anyOf", r.anyValue())
	case len(branches(s)) > 0 && r.allObjects(s) && !r.StrictObjects && (r.mergeUnions || depth >= r.depth):
		s = r.merged(s)
	}
	if slices.Contains(types(s), "object") && (len(branches(s)) == 0 || s.Get("properties") != nil) && (depth >= r.depth || r.StrictObjects && !r.canBeStrict(s)) {
		return r.summary(s)
	}
	return r.keywords(s, depth)
}

func (r *rewriter) reference(s *tree.Node, name string, depth int) *tree.Node {
	target := r.resolved(s)
	if target == s {
		return r.schema(tree.NewObject().Set("description", s.Get("description")), depth)
	}
	if r.reads("$ref") && r.depth >= cmp.Or(r.MaxDepth, unlimited) && (!r.StrictObjects || r.canBeStrict(target)) {
		if r.defs.Get(name) == nil {
			r.defs.Set(name, tree.NewObject())
			r.defs.Set(name, r.schema(r.source.Get("$defs").Get(name), 1))
		}
		return tree.NewObject().Set("$ref", s.Get("$ref"))
	}
	if slices.Contains(r.inlining, name) {
		return r.stub(target, depth)
	}
	r.inlining = append(r.inlining, name)
	defer func() { r.inlining = r.inlining[:len(r.inlining)-1] }()
	return r.schema(target, depth)
}

// distributed copies the properties beside a union into each variant, if the variants add
// some of their own. Otherwise the one or the other would be lost with the union's keyword.
func (r *rewriter) distributed(s *tree.Node) *tree.Node {
	common := s.Get("properties")
	addsProperty := func(branch *tree.Node) bool {
		return slices.ContainsFunc(r.resolved(branch).Get("properties").Keys(), func(name string) bool { return common.Get(name) == nil })
	}
	if common == nil || !slices.ContainsFunc(branches(s), addsProperty) || slices.ContainsFunc(branches(s), func(b *tree.Node) bool { return b.Get("$ref") != nil }) {
		return s
	}
	variants := tree.NewArray()
	for _, branch := range branches(s) {
		if branch.Kind != tree.Object {
			continue
		}
		properties := common.Clone()
		for _, own := range branch.Get("properties").Fields() {
			joined := cmp.Or(properties.Get(own.Key), own.Value)
			for _, keyword := range own.Value.Fields() {
				joined.Set(keyword.Key, keyword.Value)
			}
			properties.Set(own.Key, joined)
		}
		required := slices.Concat(s.Get("required").Strings(), branch.Get("required").Strings())
		branch.Set("type", tree.NewString("object")).Set("properties", properties)
		if len(required) > 0 {
			branch.Set("required", tree.NewStrings(slices.Compact(slices.Sorted(slices.Values(required)))...))
		}
		variants.Items = append(variants.Items, branch)
	}
	if slices.Contains(types(s), "null") {
		variants.Items = append(variants.Items, typed("null"))
	}
	return tree.NewObject().Set("description", s.Get("description")).Set("anyOf", variants)
}

// withType spells const as enum, and gives a schema the type that its values or keywords imply.
func withType(s *tree.Node) *tree.Node {
	if value := s.Delete("const"); value != nil {
		s.Set("enum", tree.NewArray(value))
	}
	if s.Get("type") != nil {
		return s
	}
	var kinds []string
	for _, value := range s.Get("enum").Elements() {
		if !slices.Contains(kinds, value.Kind.String()) {
			kinds = append(kinds, value.Kind.String())
		}
	}
	switch {
	case len(kinds) > 1:
		s.Set("type", tree.NewStrings(kinds...))
	case len(kinds) == 1:
		s.Set("type", tree.NewString(kinds[0]))
	case s.Get("properties") != nil:
		s.Set("type", tree.NewString("object"))
	}
	return s
}

// anyValue spells "anything" for clients that read a schema with no type as a string.
func (r *rewriter) anyValue() *tree.Node {
	values := tree.NewArray(typed("string"), typed("number"), typed("boolean"), typed("null"))
	if !r.StrictObjects {
		values.Items = append(values.Items, typed("object"))
		values.Items = append(values.Items, typed("array").Set("items", tree.NewObject().Set("anyOf", values.Clone())))
	}
	return values
}

var keywordsByType = map[string][]string{
	"string": {"minLength", "maxLength", "pattern", "format"},
	"number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	"array":  {"items", "prefixItems", "minItems", "maxItems", "uniqueItems"},
	"object": {"properties", "required", "additionalProperties", "minProperties", "maxProperties"},
}

// splitTypes turns a list of types into alternatives of one type each.
func splitTypes(s *tree.Node, kinds []string) *tree.Node {
	alternatives := tree.NewArray()
	for _, kind := range kinds {
		branch, family := typed(kind), strings.Replace(kind, "integer", "number", 1)
		for _, keyword := range keywordsByType[family] {
			branch.Set(keyword, s.Get(keyword))
		}
		if values := s.Get("enum"); values != nil && kind != "null" {
			branch.Set("enum", tree.NewArray(slices.DeleteFunc(slices.Clone(values.Items), func(v *tree.Node) bool { return v.Kind.String() != family })...))
		}
		alternatives.Items = append(alternatives.Items, branch)
	}
	return tree.NewObject().Set("description", s.Get("description")).Set("default", s.Get("default")).Set("anyOf", alternatives)
}

// spoken are the keywords worth telling a model of in words, where its client would delete them.
var spoken = []string{
	"enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
	"pattern", "format", "minItems", "maxItems", "uniqueItems", "default",
}

func (r *rewriter) keeps(member tree.Member) bool {
	switch {
	case !r.reads(member.Key):
		return false
	case member.Key == "format":
		return len(r.Keywords) == 0 || slices.Contains(r.Formats, member.Value.Text)
	case member.Key == "enum" && r.OnlyStringEnums:
		return !slices.ContainsFunc(member.Value.Items, func(v *tree.Node) bool { return v.Kind != tree.String })
	}
	return true
}

// keywords rewrites a schema's own keywords, and goes into its subschemas.
func (r *rewriter) keywords(s *tree.Node, depth int) *tree.Node {
	out := tree.NewObject()
	var notes []string
	for _, member := range s.Members {
		switch key, value := member.Key, member.Value; {
		case key == "description" || key == summaryKey:
		// These would refuse what a keyword that is left out allowed.
		case strings.HasPrefix(key, "unevaluated"), key == "additionalProperties" && r.dropsPatterns(s):
		case key == "patternProperties" && r.dropsPatterns(s):
			notes = append(notes, "keys that match "+strings.Join(value.Keys(), " or "))
		case key == "oneOf" || key == "anyOf":
			r.alternatives(out, s, key, depth)
		case key == "additionalProperties" && value.Kind == tree.Object && !r.reads(key):
			notes = append(notes, "any keys, each value "+r.signature(value))
		case !r.keeps(member):
			if slices.Contains(spoken, key) {
				notes = append(notes, key+" "+value.JSON())
			}
		case key == "properties":
			out.Set(key, tree.NewObject())
			for _, property := range value.Members {
				out.Get(key).Set(property.Key, r.schema(property.Value, depth+1))
			}
		case key == "items" && s.Get("prefixItems") == nil:
			out.Set(key, r.schema(value, depth))
		case key == "additionalProperties" && value.Kind == tree.Object:
			out.Set(key, r.schema(value, depth+1))
		case key != "items" && !strings.Contains(value.JSON(), `"$ref":`):
			out.Set(key, value)
		}
	}
	if r.StrictObjects && out.Get("anyOf") != nil {
		out.Delete("type") // each alternative has its own
	}
	if slices.Contains(types(out), "array") && out.Get("items") == nil {
		out.Set("items", r.schema(tree.NewObject(), depth))
	}
	if r.StrictObjects && slices.Contains(types(out), "object") {
		requireAll(out)
	}
	return r.described(out, s, notes)
}

func (r *rewriter) dropsPatterns(s *tree.Node) bool {
	patterns := s.Get("patternProperties")
	return patterns != nil && (!r.reads("patternProperties") || strings.Contains(patterns.JSON(), `"$ref":`))
}

func (r *rewriter) alternatives(out, s *tree.Node, keyword string, depth int) {
	list := tree.NewArray()
	for _, branch := range s.Get(keyword).Items {
		// A branch such as {required: [a]} is a rule, not a shape, and means nothing to these clients.
		if branch.Get("type") == nil && branch.Get("$ref") == nil && (s.Get("properties") != nil || len(branches(branch)) == 0 && types(withType(branch.Clone())) == nil) {
			if s.Get("type") == nil {
				out.Set("anyOf", r.anyValue())
			}
			return
		}
		list.Items = append(list.Items, r.schema(branch, depth))
	}
	if r.StrictObjects && s.Get("properties") != nil {
		return
	}
	// A simpler form of one branch may overlap another, which oneOf would refuse.
	out.Set("anyOf", list)
}

func (r *rewriter) described(out, s *tree.Node, notes []string) *tree.Node {
	text := s.Get("description").Str()
	if len(notes) > 0 {
		text += " (" + strings.Join(notes, ", ") + ")"
	}
	if runes := []rune(strings.TrimSpace(text)); len(runes) > r.text {
		text = string(runes[:r.text])
		if end := strings.LastIndex(text, ". "); end > 0 {
			text = text[:end+1]
		} else if text != "" {
			text += "…"
		}
	}
	if text = strings.TrimSpace(text + " " + s.Get(summaryKey).Str()); text != "" {
		out.Set("description", tree.NewString(text))
	}
	return out
}
