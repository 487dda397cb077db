package importer

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// toolList finds the tools in a result, in a whole JSON-RPC reply, or as a bare list.
func toolList(document *tree.Node) *tree.Node {
	if list := cmp.Or(document.Get("tools"), document.Get("result").Get("tools"), document); list.Is(tree.Array) {
		return list
	}
	return nil
}

var (
	carriedKeys = []string{"name", "title", "description", "annotations", "_meta", "inputSchema", "outputSchema"}
	hints       = []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
)

func (t *Toolset) fromToolList(list *tree.Node, settings Settings) error {
	// In the protocol's schemas a format is only an annotation, so enforcing it would refuse calls that used to work.
	t.files[manifestFile] = tree.NewObject().Set("title", tree.NewString(t.name)).
		Set("description", tree.NewString("Tools imported from an MCP server.")).Set("formats", tree.NewString("annotate"))
	choice, hoisted := newChooser(settings), map[string]string{}
	for _, source := range list.Items {
		name := nonEmpty(source.Get("name"))
		if name == nil {
			return fmt.Errorf("the tool at line %d has no name", source.Pos.Line)
		}
		if choice.picks(candidate{names: []string{name.Text}}) {
			t.addTool(t.listedTool(name.Text, source, hoisted))
		}
	}
	return choice.unmatched()
}

func (t *Toolset) listedTool(name string, source *tree.Node, hoisted map[string]string) *tree.Node {
	for _, key := range source.Keys() {
		if !slices.Contains(carriedKeys, key) {
			t.note(name, "the spec has no place for a tool's %s", key)
		}
	}
	annotations := tree.NewObject()
	for _, member := range source.Get("annotations").Fields() {
		if slices.Contains(hints, member.Key) && member.Value.Kind == tree.Bool {
			annotations.Set(member.Key, member.Value)
		} else if member.Key != "title" {
			t.note(name, "the spec has no place for the annotation %s", member.Key)
		}
	}
	title, description := nonEmpty(source.Get("title"), source.Get("annotations").Get("title")), nonEmpty(source.Get("description"))
	if description == nil {
		t.note(name, "there is no description, so the title or the name stands in until you write one")
	}
	tool := object("name", name).Set("title", title).Set("description", cmp.Or(description, title, tree.NewString(name))).Set("annotations", annotations)
	if meta := source.Get("_meta"); meta.Is(tree.Object) {
		tool.Set("meta", meta)
	}
	tool.Set("input", t.listedSchema(name, cmp.Or(source.Get("inputSchema"), typed("object")), hoisted))
	if output := source.Get("outputSchema"); output.Is(tree.Object) && (output.Get("type") == nil || output.Get("type").Str() == "object") {
		tool.Set("output", t.listedSchema(name, output, hoisted))
	} else if output != nil && output.Kind != tree.Null {
		t.note(name, "an output schema that is not an object's was left out")
	}
	return tool
}

func (t *Toolset) listedSchema(tool string, root *tree.Node, hoisted map[string]string) *tree.Node {
	if root.Kind != tree.Object {
		root = tree.NewObject()
	}
	if root.Get("type").Str() != "object" {
		t.note(tool, "type: object was set at a schema's root, as clients need")
		root.Set("type", tree.NewString("object"))
	}
	t.clean(tool, root)
	if movable(root) {
		t.hoistDefinitions(root, hoisted)
	}
	return root
}

// eachSchema visits a schema and all that are written within it, parents first.
func eachSchema(node *tree.Node, visit func(*tree.Node)) {
	visit(node)
	schema.EachSubschema(node, func(_, _ string, sub *tree.Node) { eachSchema(sub, visit) })
}

// definitionName returns the name in a reference to one of the root's own definitions, or "".
func definitionName(ref *tree.Node) string {
	pointer, err := url.PathUnescape(strings.TrimPrefix(ref.Str(), "#"))
	if steps := tree.Steps(pointer); err == nil && strings.HasPrefix(ref.Str(), "#/") && len(steps) == 2 && (steps[0] == "$defs" || steps[0] == "definitions") {
		return steps[0] + "/" + steps[1]
	}
	return ""
}

// movable reports whether parts of a schema can move to other files with no change of meaning.
func movable(root *tree.Node) bool {
	ok := true
	eachSchema(root, func(s *tree.Node) {
		ref := s.Get("$ref")
		local := strings.HasPrefix(ref.Str(), "#") && definitionName(ref) == ""
		ok = ok && !local && !slices.ContainsFunc(s.Keys(), func(key string) bool {
			return key == "$id" || key == "$anchor" || strings.HasPrefix(key, "$dynamic")
		})
	})
	return ok
}

// hoistDefinitions moves a root's definitions to files. Hoisted holds the files by what
// is in them and all that they refer to, so that tools share one only if it means the same.
func (t *Toolset) hoistDefinitions(root *tree.Node, hoisted map[string]string) {
	definitions := map[string]*tree.Node{}
	for _, keyword := range []string{"$defs", "definitions"} {
		for _, member := range root.Delete(keyword).Fields() {
			definitions[keyword+"/"+member.Key] = member.Value
		}
	}
	var relink func(node *tree.Node, prefix string)
	relink = func(node *tree.Node, prefix string) {
		var refs []*tree.Node
		eachSchema(node, func(s *tree.Node) { refs = append(refs, s.Get("$ref")) })
		for _, ref := range refs {
			name := definitionName(ref)
			if definitions[name] == nil {
				continue
			}
			meaning := name + closure(name, definitions)
			if hoisted[meaning] == "" {
				_, key, _ := strings.Cut(name, "/")
				file := t.freeFile("schemas", key, "-")
				hoisted[meaning], t.files[file] = file, definitions[name].Clone()
				relink(t.files[file], "")
			}
			ref.Text = prefix + strings.TrimPrefix(hoisted[meaning], "schemas/")
		}
	}
	relink(root, "../schemas/")
}

func closure(name string, definitions map[string]*tree.Node) string {
	reached := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if definitions[name] != nil && !reached[name] {
			reached[name] = true
			eachSchema(definitions[name], func(s *tree.Node) { reach(definitionName(s.Get("$ref"))) })
		}
	}
	reach(name)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		text.WriteString(name + definitions[name].JSON())
	}
	return text.String()
}
