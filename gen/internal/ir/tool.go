package ir

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

func (b *builder) tool(toolset *Toolset, source *specformat.Tool, failure Value) *Tool {
	if source.Input == nil {
		return nil
	}
	t := &Tool{
		Tool: catalog.Tool{
			Name: source.Name, Title: source.Title, Description: text(source.Description), Annotations: b.annotations(&source.Annotations),
			Meta: catalog.JSON(source.Meta.JSON()), Heavy: source.Heavy, Overflow: text(source.Overflow), TimeoutMillis: b.timeout(&source.Timeout),
			Aliases: source.Aliases, Deprecated: source.Deprecated, View: source.View, Scopes: source.Scopes, Icons: icons(source.Icons),
		},
		Source: source, GoName: b.goName(source, source.GoName, source.Name), Input: b.value(source.Input), Output: b.value(source.Output),
	}
	if t.Deprecated {
		t.Description = schema.Deprecate(t.Description)
	}
	writes := !t.Annotations.ReadOnlyHint
	t.RefuseBlanks = source.Blanks == specformat.ToolBlanksRefuse || (source.Blanks == "" && writes && t.Annotations.DestructiveHint)
	t.RefuseNearMisses = source.NearMisses == specformat.ToolNearMissesRefuse || (source.NearMisses == "" && writes)
	b.requireObject(t.Input, "an input")
	t.AdvertisedInput = objectRoot(t.Input.Schema.Advertised())
	t.InputSchema = catalog.JSON(t.AdvertisedInput.JSON())
	t.State = b.state(toolset, &source.State, t.Name, t.Input.Type)
	if t.Output.Type != nil {
		b.requireObject(t.Output, "an output")
		shown := t.Output.Schema
		if failure.Schema != nil {
			shown = schema.Either(shown, failure.Schema)
		}
		t.AdvertisedOutput = objectRoot(shown.AdvertisedResult())
		t.OutputSchema = catalog.JSON(t.AdvertisedOutput.JSON())
		t.Warnings = warningsPath(t.Output.Type, toolset.Source.Warnings)
	}
	if source.Attachments && (source.Output == nil || source.HTTP != nil) {
		b.findings.Add(b.places.Of(&source.Attachments), "invalid-value", "attachments go beside an output, and need a handler; without output, a handler returns content blocks anyway")
	}
	b.checkView(source)
	b.toolExamples(t)
	if source.HTTP != nil {
		t.Request = b.request(toolset, t, source.HTTP)
	}
	return t
}

func (b *builder) timeout(value *string) (millis int64) {
	timeout, err := time.ParseDuration(*value)
	if b.places.Has(value) && (err != nil || timeout < time.Millisecond) {
		b.findings.Add(b.places.Of(value), "invalid-value", "the timeout %q is not a length of time such as 500ms, 30s or 5m", *value)
	}
	return timeout.Milliseconds()
}

// checkView holds a tool's view against the server's resources, since a client shows nothing for one that is missing.
func (b *builder) checkView(tool *specformat.Tool) {
	var views []string
	for _, toolset := range b.spec.Toolsets {
		for _, resource := range toolset.Resources {
			if isView(resource.URI) {
				views = append(views, resource.URI)
			}
		}
	}
	if tool.View != "" && !slices.Contains(views, tool.View) {
		b.findings.Add(b.places.Of(&tool.View), "invalid-value", "no resource has the fixed URI %s%s", tool.View, diag.Hint(tool.View, views))
	}
}

// Hints names a tool's annotations, in the order of [catalog.Annotations].
var Hints = []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// HintValues returns the value of each of the [Hints].
func HintValues(a catalog.Annotations) []bool {
	return []bool{a.ReadOnlyHint, a.DestructiveHint, a.IdempotentHint, a.OpenWorldHint}
}

// annotations fills in the protocol's defaults for the hints that are left out.
func (b *builder) annotations(source *specformat.Annotations) catalog.Annotations {
	hint := func(value *bool, absent bool) bool { return *value || (absent && !b.places.Has(value)) }
	return catalog.Annotations{
		ReadOnlyHint: source.ReadOnlyHint, DestructiveHint: hint(&source.DestructiveHint, !source.ReadOnlyHint),
		IdempotentHint: source.IdempotentHint, OpenWorldHint: hint(&source.OpenWorldHint, true),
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
	inputs, outputs := exampleSet{schema: t.Input.Schema}, exampleSet{schema: t.Output.Schema, results: true}
	for _, example := range t.Source.Examples {
		input, output := example.Input, example.Output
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
			Description: cmp.Or(text(example.Description), example.Title), Input: catalog.JSON(input.JSON()), Output: catalog.JSON(output.JSON()),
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
	// A list with bounds is left to the handler, since the decoder's warnings could make a good result invalid.
	list := path[len(path)-1].Type
	if list.Kind != Array || list.Elem.Kind != String || list.Schema.Without("type", "items").Asserts() || list.Elem.Schema.Without("type").Asserts() {
		return nil
	}
	return path
}

var variable = regexp.MustCompile(`\{([^{}]*)\}`)

// state splits the name of a call's state, its own or else its toolset's, at its arguments. Params may be nil.
func (b *builder) state(toolset *Toolset, own *string, owner string, params *Type) []StatePart {
	if *own == "" {
		own = &toolset.Source.State
	}
	state := cmp.Or(*own, toolset.Folder)
	if state == "none" {
		return nil
	}
	var parts []StatePart
	from := 0
	for _, match := range variable.FindAllStringSubmatchIndex(state, -1) {
		name := state[match[2]:match[3]]
		path := follow(cmp.Or(params, &Type{}), strings.Split(name, "."))
		if path == nil || !slices.Contains([]Kind{String, Enum, Int, Uint, Custom}, path[len(path)-1].Type.Kind) {
			b.findings.Add(b.places.Of(own), "invalid-state", "{%s} is not a string or integer argument of %s", name, owner)
			return nil
		}
		parts, from = append(parts, StatePart{Text: state[from:match[0]]}, StatePart{Path: path}), match[1]
	}
	return slices.DeleteFunc(append(parts, StatePart{Text: state[from:]}), func(p StatePart) bool { return p.Text == "" && p.Path == nil })
}
