package ir

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/load"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

type builder struct {
	findings *diag.List
	spec     *load.Spec
	places   specformat.Places
	resolver *schema.Resolver
	model    *Model
	packages map[string]*Package
	// roots are the declared schemas in order, and schemas what each was parsed into.
	roots   []*tree.Node
	schemas map[*tree.Node]*schema.Schema
	// params holds the object schema made for each resource's parameters, and enums that for each family's names.
	params map[*specformat.Resource]*tree.Node
	enums  map[*specformat.Family]*tree.Node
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
		findings: &findings, spec: spec, places: spec.Places, resolver: schema.NewResolver(&findings), packages: map[string]*Package{},
		schemas: map[*tree.Node]*schema.Schema{}, params: map[*specformat.Resource]*tree.Node{}, enums: map[*specformat.Family]*tree.Node{},
		families: map[string]*Type{}, types: map[*schema.Schema]*Type{}, atPlace: map[diag.Pos][]*Type{},
	}
	b.server()
	b.overrides()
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
	source := b.spec.Server
	b.model = &Model{
		Catalog: catalog.Server{
			Name: source.Name, Title: source.Title, Version: cmp.Or(source.Version, "0.0.0"),
			Instructions: text(source.Instructions), Icons: icons(source.Icons), Flags: b.flags(source.Flags),
		},
		Source: source, Places: b.places,
		Output:   path.Clean(cmp.Or(source.Output, "generated")),
		Handlers: path.Clean(cmp.Or(source.Handlers, "handwritten")),
		Main:     path.Clean(cmp.Or(source.Main, "cmd/"+source.Name)),
		Shared:   &Package{Folder: schema.SharedFolder, Name: schema.SharedFolder},
	}
	b.packages[schema.SharedFolder] = b.model.Shared
	for _, toolset := range b.spec.Toolsets {
		b.packages[toolset.Name] = &Package{Folder: toolset.Name, Name: goname.Package(toolset.Name)}
	}
}

// text drops the line end that a YAML block leaves.
func text(s string) string { return strings.TrimRight(s, "\n") }

func icons(sources []specformat.Icon) (list []catalog.Icon) {
	for _, icon := range sources {
		list = append(list, catalog.Icon{Source: icon.Src, MIMEType: icon.MIMEType, Sizes: icon.Sizes, Theme: string(icon.Theme)})
	}
	return list
}

var orderPrefix = regexp.MustCompile(`^\d+[-_]`)

// stem is a file's name less its extension and any number that orders it.
func stem(file string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".schema")
	return cmp.Or(orderPrefix.ReplaceAllString(name, ""), name)
}

// goName is a file's goName, or else made from its name, or from its path if it lacks that too.
func (b *builder) goName(file any, given, name string) string {
	return cmp.Or(given, goname.Exported(cmp.Or(name, stem(b.places.Of(file).File))))
}

// declare makes every schema known before any reference is followed.
func (b *builder) declare() {
	for file, node := range b.spec.Files {
		b.resolver.AddFile(file, node)
	}
	shared := declarer{b, schema.SharedFolder, b.spec.Server.Formats != specformat.FormatsAnnotate}
	shared.files(b.spec.Shared)
	for _, toolset := range b.spec.Toolsets {
		d := declarer{b, toolset.Name, cmp.Or(toolset.Manifest.Formats, b.spec.Server.Formats) != specformat.FormatsAnnotate}
		d.files(toolset.Schemas)
		d.inline(toolset.Manifest.Failure, "", "Failure")
		for _, tool := range toolset.Tools {
			name := b.goName(tool, tool.GoName, tool.Name)
			d.inline(withProperties(tool.Input), name, "Input")
			d.inline(tool.Output, name, "Output")
		}
		for _, resource := range toolset.Resources {
			b.params[resource] = b.parameterSchema(resource)
			name := b.goName(resource, resource.GoName, resource.Name)
			d.inline(b.params[resource], name, "Params")
			d.inline(resource.Output, name, "Contents")
		}
		for _, prompt := range toolset.Prompts {
			d.inline(withProperties(prompt.Arguments), b.goName(prompt, prompt.GoName, prompt.Name), "Arguments")
		}
		for _, form := range toolset.Forms {
			d.inline(withProperties(form.Schema), b.goName(form, form.GoName, form.Name), "Form")
		}
		for _, family := range toolset.Families {
			d.family(family)
		}
	}
	for _, root := range b.roots {
		b.schemas[root] = b.resolver.Parse(root)
	}
	b.resolver.CutUnbounded()
	for _, toolset := range b.spec.Toolsets {
		for _, tool := range toolset.Tools {
			schema.WithholdPasswords(b.schemas[tool.Input], b.schemas[tool.Output])
		}
	}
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
