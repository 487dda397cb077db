package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// scope binds each dynamic anchor to the outermost schema that has declared it
// on the way here. A schema is parsed once for each scope that it is reached
// in, which settles every $dynamicRef at generation time.
type scope map[string]*tree.Node

type parseKey struct {
	node  *tree.Node
	scope string
}

func (s scope) entering(res *resource) scope {
	if len(res.dynamic) == 0 {
		return s
	}
	inner := maps.Clone(res.dynamic)
	maps.Copy(inner, s)
	return inner
}

func (s scope) key() string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(&key, "%s=%p,", name, s[name])
	}
	return key.String()
}

// Parse returns the schema of a declared root. What is wrong with it is
// reported and left out, so that the rest can still be checked.
func (r *Resolver) Parse(root *tree.Node) *Schema { return r.parse(root, nil) }

func (r *Resolver) newSchema(s Schema) *Schema {
	r.created++
	s.resolver, s.id = r, r.created
	return &s
}

func (r *Resolver) parse(node *tree.Node, outer scope) *Schema {
	at := r.sites[node]
	in := outer.entering(at.resource)
	key := parseKey{node, in.key()}
	if s := r.parsed[key]; s != nil {
		return s
	}
	s := r.newSchema(Schema{Pos: node.Pos, Name: at.name, Folder: at.document.Folder, Standalone: at.standalone})
	r.parsed[key], r.All = s, append(r.All, s)
	switch node.Kind {
	case tree.Bool:
		s.Never = !node.True()
	case tree.Object:
		for _, member := range modernize(node) {
			r.parseKeyword(s, member, at, in)
		}
	default:
		r.findings.Add(node.Pos, "invalid-schema", "found %s; a schema is an object, such as {type: string}", describeValue(node))
	}
	return s
}

// modernize respells draft-07's keywords.
func modernize(node *tree.Node) []tree.Member {
	tuple := node.Get("items").Is(tree.Array)
	var members []tree.Member
	for _, member := range node.Members {
		switch {
		case member.Key == "definitions":
			member.Key = "$defs"
		case member.Key == "items" && tuple:
			member.Key = "prefixItems"
		case member.Key == "additionalItems" && tuple:
			member.Key = "items"
		case member.Key == "additionalItems":
			continue // draft-07 gives it no effect without a list of items
		case member.Key == "dependencies" && member.Value.Kind == tree.Object:
			names, schemas := tree.NewObject(), tree.NewObject()
			for _, dependency := range member.Value.Members {
				if dependency.Value.Kind == tree.Array {
					names.Members = append(names.Members, dependency)
				} else {
					schemas.Members = append(schemas.Members, dependency)
				}
			}
			if len(names.Members) > 0 {
				members = append(members, tree.Member{Key: "dependentRequired", Value: names, Pos: member.Pos})
			}
			if member.Key, member.Value = "dependentSchemas", schemas; len(schemas.Members) == 0 {
				continue
			}
		}
		members = append(members, member)
	}
	return members
}

func (r *Resolver) parseKeyword(s *Schema, member tree.Member, at *site, in scope) {
	keyword := Keyword{Name: member.Key, Value: member.Value, Pos: member.Pos}
	rule, known := keywords[member.Key]
	if !known {
		r.unknownKeyword(s, keyword)
		return
	}
	if want := rule.check(member.Value); want != "" {
		r.findings.Add(member.Value.Pos, "invalid-keyword", "%s is %s; it must be %s", member.Key, describeValue(member.Value), want)
		return
	}
	switch rule.holds {
	case HoldsOne:
		keyword.Sub = r.parse(member.Value, in)
	case HoldsList:
		for _, item := range member.Value.Items {
			keyword.List = append(keyword.List, r.parse(item, in))
		}
	case HoldsNamed:
		for _, named := range member.Value.Members {
			if want := wantPattern(tree.NewString(named.Key)); member.Key == "patternProperties" && want != "" {
				r.findings.Add(named.Pos, "invalid-keyword", "%q must be %s", named.Key, want)
				continue
			}
			keyword.Named = append(keyword.Named, Named{Name: named.Key, Schema: r.parse(named.Value, in), Pos: named.Pos})
		}
	}
	switch member.Key {
	case "$ref", "$dynamicRef":
		r.parseReference(s, keyword, at, in)
	case "format":
		r.parseFormat(s, keyword, at)
	default:
		s.add(keyword)
	}
}

// add appends a keyword; a second of the same name, which two spellings can give, joins through allOf.
func (s *Schema) add(keyword Keyword) {
	switch first := s.Get(keyword.Name); {
	case first.Name == "":
		s.Keywords = append(s.Keywords, keyword)
	case keyword.Name == "allOf" || keyword.Name == "$defs":
		first.List, first.Named = append(first.List, keyword.List...), append(first.Named, keyword.Named...)
		s.Keywords = set(s.Keywords, first)
	default:
		s.addPart(keyword)
	}
}

func (s *Schema) addPart(keywords ...Keyword) {
	part := s.resolver.newSchema(Schema{Pos: keywords[0].Pos, Name: s.Name, Folder: s.Folder, Keywords: keywords})
	s.add(Keyword{Name: "allOf", Pos: part.Pos, List: []*Schema{part}})
}

func (rule rule) check(value *tree.Node) string {
	switch {
	case rule.want != nil:
		return rule.want(value)
	case rule.holds == HoldsList:
		return unless(len(value.Items) > 0, "a list of one or more schemas")
	case rule.holds == HoldsNamed:
		return unless(value.Kind == tree.Object, "an object of schemas")
	}
	return ""
}

// foreignKeywords are other dialects' keywords, with what to write instead.
var foreignKeywords = map[string]string{
	"nullable":         `; write type: [string, "null"] or the like`,
	"example":          "; write examples, a list",
	"discriminator":    "; give each variant a required const property instead",
	"x-go-type-import": "; write the import path in x-go-type, as in github.com/google/uuid.UUID",
	"$recursiveRef":    "; write $dynamicRef",
}

func (r *Resolver) unknownKeyword(s *Schema, keyword Keyword) {
	near := codec.Nearest(keyword.Name, keywordNames)
	// Other tools' extensions are annotations, unless one looks like a slip of ours.
	if strings.HasPrefix(keyword.Name, "x-") && !strings.HasPrefix(near, "x-") && !strings.HasPrefix(keyword.Name, "x-go-") {
		s.Keywords = append(s.Keywords, keyword)
		return
	}
	hint, foreign := foreignKeywords[keyword.Name]
	switch {
	case foreign:
	case near != "":
		hint = fmt.Sprintf("; did you mean %q?", near)
	case strings.HasPrefix(keyword.Name, "x-go-"):
		hint = "; the keywords for Go are x-go-name, x-go-field, x-go-type and x-go-tags"
	case keyword.Value.Kind == tree.Null:
		hint = "; if it is part of a text with a comma in it, put the text in quotes"
	default:
		hint = "; a property belongs under properties, and an annotation's name starts with x-"
	}
	r.findings.Add(keyword.Pos, "unknown-keyword", "unknown keyword %q%s", keyword.Name, hint)
}

func (r *Resolver) parseReference(s *Schema, keyword Keyword, at *site, in scope) {
	ref := keyword.Value
	if dialect.MatchString(ref.Text) {
		keyword.Name = "$ref" // a meta-schema, which the library has built in
		s.add(keyword)
		return
	}
	target := r.target(at, ref)
	if target == nil {
		return
	}
	if _, anchor, _ := strings.Cut(ref.Text, "#"); keyword.Name == "$dynamicRef" && in[anchor] != nil && target.Get("$dynamicAnchor").Str() == anchor {
		target = in[anchor]
	}
	if folder := r.sites[target].document.Folder; folder != s.Folder && folder != SharedFolder {
		r.findings.Add(ref.Pos, "foreign-ref", "%q belongs to the toolset %s; move it to %s/ to use it here", ref.Text, folder, SharedFolder)
		return
	}
	keyword.Name, keyword.Sub = "$ref", r.parse(target, in)
	s.add(keyword)
}

func (r *Resolver) parseFormat(s *Schema, keyword Keyword, at *site) {
	name := keyword.Value.Text
	enforced := at.document.Formats
	// A format that only an override knows is enforced by its type.
	if _, overridden := r.Overrides[name]; enforced && !overridden && !slices.Contains(Formats(), name) {
		r.findings.Add(keyword.Value.Pos, "unknown-format", "the format %q cannot be enforced%s; to leave formats unchecked, set formats: annotate in toolset.yaml",
			name, strings.TrimSuffix(diag.Hint(name, Formats()), "?"))
		return
	}
	keyword.Inert = !enforced || !slices.Contains(codec.Formats(), name)
	s.add(keyword)
	for i, bound := range integerFormats[name] {
		if enforced && bound != "" {
			s.addPart(Keyword{Name: []string{"minimum", "maximum"}[i], Value: tree.NewNumber(bound), Pos: keyword.Pos, Implied: true})
		}
	}
}

func describeValue(node *tree.Node) string {
	if node.Kind >= tree.Array {
		return article(node.Kind.String())
	}
	return node.JSON()
}
