package ir

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/load"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

type builder struct {
	findings *diag.List
	spec     *load.Spec
	resolver *schema.Resolver
	model    *Model
	packages map[string]*Package
	// roots are the declared schemas in order, and schemas what each was parsed into.
	roots   []*tree.Node
	schemas map[*tree.Node]*schema.Schema
	// params holds the object schema made for each resource's parameters, and enums that for each family's names.
	params, enums map[*tree.Node]*tree.Node
	// families holds each family's union by the path of its file.
	families map[string]*Type

	types    map[*schema.Schema]*Type
	order    []*Type
	atPlace  map[diag.Pos][]*Type
	defaults []*Field
	examples []exampleSet
}

// Load reads the spec at the root of fsys; label is that folder's path as
// messages are to show it. It reports all the problems that it finds, as a
// [diag.List] in file order, and returns a model only if there are none.
func Load(fsys fs.FS, label string) (*Model, error) {
	var findings diag.List
	spec := load.Load(fsys, label, &findings)
	if spec.Server == nil {
		return nil, findings.Err()
	}
	b := builder{
		findings: &findings, spec: spec, resolver: schema.NewResolver(&findings), packages: map[string]*Package{},
		schemas: map[*tree.Node]*schema.Schema{}, params: map[*tree.Node]*tree.Node{}, enums: map[*tree.Node]*tree.Node{},
		families: map[string]*Type{}, types: map[*schema.Schema]*Type{}, atPlace: map[diag.Pos][]*Type{},
	}
	b.server()
	b.declare()
	b.resolve()
	b.checkNames()
	b.checkExamples()
	if err := findings.Err(); err != nil {
		return nil, err
	}
	return b.model, nil
}

func (b *builder) server() {
	node := b.spec.Server
	name := node.Get("name").Str()
	b.model = &Model{
		Catalog: catalog.Server{
			Name: name, Title: node.Get("title").Str(), Version: cmp.Or(node.Get("version").Str(), "0.0.0"),
			Instructions: text(node.Get("instructions")), Flags: b.flags(node),
		},
		Source:   node,
		Output:   path.Clean(cmp.Or(node.Get("output").Str(), "generated")),
		Handlers: path.Clean(cmp.Or(node.Get("handlers").Str(), "handwritten")),
		Main:     path.Clean(cmp.Or(node.Get("main").Str(), "cmd/"+name)),
		Shared:   &Package{Folder: schema.SharedFolder, Name: schema.SharedFolder},
	}
	b.packages[schema.SharedFolder] = b.model.Shared
	for _, toolset := range b.spec.Toolsets {
		b.packages[toolset.Name] = &Package{Folder: toolset.Name, Name: goname.Package(toolset.Name)}
	}
}

// text drops the line end that a YAML block leaves.
func text(node *tree.Node) string { return strings.TrimRight(node.Str(), "\n") }

func (b *builder) flags(manifest *tree.Node) []catalog.Flag {
	var flags []catalog.Flag
	for _, node := range manifest.Get("flags").Elements() {
		flag := catalog.Flag{
			Name: node.Get("name").Str(), Description: text(node.Get("description")), Type: cmp.Or(node.Get("type").Str(), "string"),
			Default: node.Get("default").Str(), Placeholder: node.Get("placeholder").Str(), Required: node.Get("required").True(), Secret: node.Get("secret").True(),
		}
		_, notInteger := strconv.ParseInt(flag.Default, 10, 64)
		if value := node.Get("default"); value != nil && ((flag.Type == "integer" && notInteger != nil) || (flag.Type == "boolean" && value.Kind != tree.Bool)) {
			b.findings.Add(value.Pos, "invalid-value", "the default %s is not of the flag's type, %s", value.JSON(), flag.Type)
		}
		flags = append(flags, flag)
	}
	return flags
}

var orderPrefix = regexp.MustCompile(`^\d+[-_]`)

// stem is a file's name less its extension and any number that orders it.
func stem(file string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".schema")
	return cmp.Or(orderPrefix.ReplaceAllString(name, ""), name)
}

func goNameOf(node *tree.Node) string {
	return cmp.Or(node.Get("goName").Str(), goname.Exported(cmp.Or(node.Get("name").Str(), stem(node.Pos.File))))
}

// declare makes every schema known before any reference is followed.
func (b *builder) declare() {
	for file, node := range b.spec.Files {
		b.resolver.AddFile(file, node)
	}
	shared := declarer{b, schema.SharedFolder, b.spec.Server.Get("formats").Str() != "annotate"}
	shared.files(b.spec.Shared)
	for _, toolset := range b.spec.Toolsets {
		d := declarer{b, toolset.Name, cmp.Or(toolset.Manifest.Get("formats").Str(), b.spec.Server.Get("formats").Str()) != "annotate"}
		d.files(toolset.Schemas)
		d.inline(toolset.Manifest.Get("failure"), "", "Failure")
		for _, tool := range toolset.Tools {
			d.inline(withProperties(tool.Get("input")), goNameOf(tool), "Input")
			d.inline(tool.Get("output"), goNameOf(tool), "Output")
		}
		for _, resource := range toolset.Resources {
			b.params[resource] = b.parameterSchema(resource)
			d.inline(b.params[resource], goNameOf(resource), "Params")
			d.inline(resource.Get("output"), goNameOf(resource), "Contents")
		}
		for _, prompt := range toolset.Prompts {
			d.inline(withProperties(prompt.Get("arguments")), goNameOf(prompt), "Arguments")
		}
		for _, family := range toolset.Families {
			d.family(family)
		}
	}
	for _, root := range b.roots {
		b.schemas[root] = b.resolver.Parse(root)
	}
	b.resolver.CutUnbounded()
}

// withProperties makes a bare object a struct, which can gain fields without changing its handler's signature.
func withProperties(node *tree.Node) *tree.Node {
	if node.Get("type").Str() == "object" && !slices.ContainsFunc(node.Keys(), func(key string) bool {
		return slices.Contains([]string{"properties", "$ref", "allOf", "oneOf", "anyOf"}, key)
	}) {
		node.Set("properties", &tree.Node{Kind: tree.Object, Pos: node.Pos})
	}
	return node
}

type declarer struct {
	*builder
	folder  string
	formats bool
}

func (d declarer) root(root schema.Root) {
	root.Folder, root.Formats = d.folder, d.formats
	d.resolver.Declare(root)
	d.roots = append(d.roots, root.Node)
}

var gatheringKeys = []string{"$schema", "$comment", "$defs", "definitions", "title", "description"}

func (d declarer) files(nodes []*tree.Node) {
	for _, node := range nodes {
		root := schema.Root{Node: node, Name: goname.Exported(stem(node.Pos.File)), Standalone: true}
		// A file that only gathers definitions lends them no name.
		if slices.ContainsFunc(node.Keys(), func(key string) bool { return !slices.Contains(gatheringKeys, key) }) {
			root.Prefix = root.Name
		}
		d.root(root)
	}
}

func (d declarer) inline(node *tree.Node, owner, role string) {
	if node == nil {
		return
	}
	// An input and an output may each define the same name.
	prefix := owner
	if role == "Output" {
		prefix += role
	}
	d.root(schema.Root{Node: node, Name: owner + role, Prefix: prefix})
}

func (b *builder) resolve() {
	b.standalone(b.spec.Shared)
	for _, source := range b.spec.Toolsets {
		toolset := b.toolset(source)
		b.model.Toolsets = append(b.model.Toolsets, toolset)
		b.model.Catalog.Toolsets = append(b.model.Catalog.Toolsets, toolset.Catalog)
	}
	b.settleRecursion()
	b.settleDefaults()
	for _, pkg := range b.packages {
		slices.SortStableFunc(pkg.Types, func(x, y *Type) int { return cmp.Compare(x.Name, y.Name) })
	}
}

// standalone gives each schema file its type, whether or not a tool uses it.
func (b *builder) standalone(files []*tree.Node) {
	for _, node := range files {
		s := b.schemas[node]
		b.typeOf(s)
		if !s.Asserts() {
			for _, definition := range s.Get("$defs").Named {
				b.typeOf(definition.Schema)
			}
		}
	}
}

func (b *builder) value(node *tree.Node) Value {
	if node == nil {
		return Value{}
	}
	return Value{Schema: b.schemas[node], Type: b.typeOf(b.schemas[node])}
}

func (b *builder) toolset(source *load.Toolset) *Toolset {
	node := source.Manifest
	if name := node.Get("name"); name != nil && name.Text != source.Name {
		b.findings.Add(name.Pos, "invalid-value", "the name %q is not the folder's, %q; change one, or leave this out", name.Text, source.Name)
	}
	version := cmp.Or(node.Get("version").Str(), b.model.Catalog.Version)
	t := &Toolset{
		Package: b.packages[source.Name], Source: node, GoName: goname.Exported(source.Name),
		Catalog: &catalog.Toolset{
			Name: source.Name, Title: node.Get("title").Str(), Description: text(node.Get("description")), Version: version,
			Instructions: text(node.Get("instructions")), Flags: b.flags(node), Tools: []catalog.Tool{},
		},
	}
	if t.GoName == "Server" || t.GoName == "Version" {
		t.GoName += "Toolset"
	}
	for _, limit := range node.Get("limits").Elements() {
		t.Catalog.Limits = append(t.Catalog.Limits, catalog.Limit{
			Name: limit.Get("name").Str(), Description: text(limit.Get("description")), Value: schema.Rat(limit.Get("value")).Num().Int64(),
		})
	}
	b.standalone(source.Schemas)
	for _, family := range source.Families {
		b.family(family)
	}
	failure := b.value(node.Get("failure"))
	if t.Failure = failure.Type; t.Failure != nil {
		b.requireObject(failure, "a failure")
	}
	t.Catalog.Documentation = b.documentation(t, source)
	for _, file := range source.Tools {
		if tool := b.tool(t, file, failure); tool != nil {
			t.Tools, t.Catalog.Tools = append(t.Tools, tool), append(t.Catalog.Tools, tool.Tool)
		}
	}
	for _, file := range source.Resources {
		resource := b.resource(t, file)
		t.Resources, t.Catalog.Resources = append(t.Resources, resource), append(t.Catalog.Resources, resource.Resource)
	}
	for _, file := range source.Prompts {
		prompt := b.prompt(t, file)
		t.Prompts, t.Catalog.Prompts = append(t.Prompts, prompt), append(t.Catalog.Prompts, prompt.Prompt)
	}
	return t
}
