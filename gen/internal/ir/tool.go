package ir

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

func (b *builder) tool(toolset *Toolset, node *tree.Node, failure Value) *Tool {
	if node.Get("input") == nil {
		return nil
	}
	t := &Tool{
		Tool: catalog.Tool{
			Name: node.Get("name").Str(), Title: node.Get("title").Str(), Description: text(node.Get("description")),
			Annotations: annotations(node.Get("annotations")), Meta: catalog.JSON(node.Get("meta").JSON()),
			Heavy: node.Get("heavy").True(), Overflow: text(node.Get("overflow")),
		},
		Source: node, GoName: goNameOf(node), Input: b.value(node.Get("input")), Output: b.value(node.Get("output")),
	}
	t.Scopes, t.Aliases, t.View = node.Get("scopes").Strings(), node.Get("aliases").Strings(), node.Get("view").Str()
	timeout, _ := time.ParseDuration(node.Get("timeout").Str())
	t.TimeoutMillis = timeout.Milliseconds()
	if t.View != "" {
		t.Meta = catalog.JSON(cmp.Or(node.Get("meta").Clone(), tree.NewObject()).Set("ui", tree.NewObject().Set("resourceUri", node.Get("view"))).JSON())
	}
	b.requireObject(t.Input, "an input")
	t.AdvertisedInput = objectRoot(t.Input.Schema.Advertised())
	t.InputSchema = catalog.JSON(t.AdvertisedInput.JSON())
	t.State = b.state(toolset, node, t.Input.Type)
	if t.Output.Type != nil {
		b.requireObject(t.Output, "an output")
		shown := t.Output.Schema
		if failure.Schema != nil {
			shown = schema.Either(shown, failure.Schema)
		}
		t.AdvertisedOutput = objectRoot(shown.Advertised())
		t.OutputSchema = catalog.JSON(t.AdvertisedOutput.JSON())
		t.Warnings = warningsPath(t.Output.Type, cmp.Or(toolset.Source.Get("warnings").Str(), "/warnings"))
	}
	b.toolExamples(t)
	if request := node.Get("http"); request != nil {
		b.checkRequest(toolset, t, request)
	}
	return t
}

// annotations fills in the protocol's defaults for the hints that are left out.
func annotations(node *tree.Node) catalog.Annotations {
	readOnly := node.Get("readOnlyHint").True()
	hint := func(name string, absent bool) bool { return node.Get(name).True() || (node.Get(name) == nil && absent) }
	return catalog.Annotations{
		ReadOnlyHint: readOnly, DestructiveHint: hint("destructiveHint", !readOnly),
		IdempotentHint: hint("idempotentHint", false), OpenWorldHint: hint("openWorldHint", true),
	}
}

func (b *builder) requireObject(v Value, what string) {
	// A reference that did not resolve has been reported already.
	broken := slices.ContainsFunc(*b.findings, func(f diag.Finding) bool { return f.File == v.Schema.Pos.File })
	if v.Schema.Kinds() != schema.Object && !broken {
		b.findings.Add(v.Schema.Pos, "not-an-object", "%s must have type: object, or clients drop every tool; put any other value under a property", what)
	}
}

// objectRoot adds what clients demand of a root schema.
func objectRoot(root *tree.Node) *tree.Node {
	if root.Get("type") == nil {
		root.Members = slices.Insert(root.Members, 0, tree.Member{Key: "type", Pos: root.Pos})
	}
	root.Set("type", tree.NewString("object"))
	if root.Get("properties") == nil {
		root.Set("properties", tree.NewObject())
	}
	return root
}

func (b *builder) toolExamples(t *Tool) {
	inputs, outputs := exampleSet{schema: t.Input.Schema}, exampleSet{schema: t.Output.Schema}
	for _, node := range t.Source.Get("examples").Elements() {
		input, output := node.Get("input"), node.Get("output")
		if input == nil {
			continue
		}
		inputs.values = append(inputs.values, input)
		if output != nil && outputs.schema == nil {
			b.findings.Add(output.Pos, "invalid-example", "the example has an output, but the tool has no output schema")
		} else if output != nil {
			outputs.values = append(outputs.values, output)
		}
		t.Examples = append(t.Examples, catalog.Example{
			Description: cmp.Or(text(node.Get("description")), node.Get("title").Str()), Input: catalog.JSON(input.JSON()), Output: catalog.JSON(output.JSON()),
		})
	}
	b.examples = append(b.examples, inputs, outputs)
}

// follow returns the fields along a path through structs, or nil if it leads nowhere.
func follow(t *Type, names []string) []*Field {
	var path []*Field
	for _, name := range names {
		field := t.Field(name)
		if field == nil || field.Const != nil {
			return nil
		}
		path, t = append(path, field), field.Type
	}
	return path
}

func warningsPath(output *Type, pointer string) []*Field {
	path := follow(output, tree.Steps(pointer))
	if path == nil {
		return nil
	}
	if list := path[len(path)-1].Type; list.Kind != Array || list.Elem.Kind != String {
		return nil
	}
	return path
}

var variable = regexp.MustCompile(`\{([^{}]*)\}`)

// state splits the name of a call's state at its arguments. Params may be nil.
func (b *builder) state(toolset *Toolset, node *tree.Node, params *Type) []StatePart {
	source := cmp.Or(node.Get("state"), toolset.Source.Get("state"), tree.NewString(toolset.Folder))
	if source.Text == "none" {
		return nil
	}
	var parts []StatePart
	from := 0
	for _, match := range variable.FindAllStringSubmatchIndex(source.Text, -1) {
		name := source.Text[match[2]:match[3]]
		path := follow(cmp.Or(params, &Type{}), strings.Split(name, "."))
		if path == nil || (path[len(path)-1].Type.Kind != String && path[len(path)-1].Type.Kind != Enum) {
			b.findings.Add(source.Pos, "invalid-state", "{%s} is not a string argument of %s", name, node.Get("name").Str())
			return nil
		}
		parts, from = append(parts, StatePart{Text: source.Text[from:match[0]]}, StatePart{Path: path}), match[1]
	}
	return slices.DeleteFunc(append(parts, StatePart{Text: source.Text[from:]}), func(p StatePart) bool { return p.Text == "" && p.Path == nil })
}

// checkRequest checks that a tool's HTTP request and its schemas fit each other.
func (b *builder) checkRequest(toolset *Toolset, t *Tool, request *tree.Node) {
	input := t.Input.Schema.Flat()
	var arguments []*tree.Node
	var inPath, credentials []string
	for _, parameter := range request.Get("parameters").Elements() {
		arguments = append(arguments, cmp.Or(parameter.Get("argument"), parameter.Get("name")))
		if parameter.Get("in").Str() == "path" {
			inPath = append(inPath, parameter.Get("name").Str())
		}
	}
	for _, argument := range append(arguments, request.Get("body").Get("argument")) {
		if argument != nil && input.Property(argument.Text) == nil {
			b.findings.Add(argument.Pos, "invalid-request", "the input has no property %q", argument.Text)
		}
	}
	for _, match := range variable.FindAllStringSubmatch(request.Get("path").Str(), -1) {
		if !slices.Contains(inPath, match[1]) {
			b.findings.Add(request.Get("path").Pos, "invalid-request", "%s needs a parameter with in: path", match[0])
		}
	}
	for _, credential := range toolset.Source.Get("api").Get("credentials").Elements() {
		credentials = append(credentials, credential.Get("name").Str())
	}
	for _, name := range request.Get("credentials").Elements() {
		if !slices.Contains(credentials, name.Text) {
			b.findings.Add(name.Pos, "invalid-request", "toolset.yaml has no credential %q%s", name.Text, diag.Hint(name.Text, credentials))
		}
	}
	if t.Output.Type == nil || t.Output.Type.Field("status") == nil || t.Output.Type.Field("text") == nil || t.Output.Type.Field("warnings") == nil {
		b.findings.Add(request.Pos, "invalid-request", "a tool with http needs an output with the properties status, text and warnings, and optionally body")
	}
}
