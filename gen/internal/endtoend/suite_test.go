package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// suiteTool takes the schema as it is under "any". Most of the suite's schemas name no type, and so decode to
// raw JSON; joined to a type under the other properties, they go through typed decoders as well.
const suiteTool = `name: %s
description: One group.
annotations: {}
input:
  type: object
  properties:
    any: {$ref: ../schemas/%[1]s.json}
`

func needsRemote(t *testing.T, schema string) bool {
	_, err := ir.Load(fstest.MapFS{
		"tenon.yaml": {Data: []byte("{name: x, formats: annotate}")}, "shared/group.json": {Data: []byte(schema)},
	}, "spec")
	if err != nil && !strings.Contains(schema, "localhost:1234") {
		t.Errorf("%s\nis refused: %v", schema, err)
	}
	return err != nil
}

func TestJSONSchemaTestSuite(t *testing.T) {
	files, _ := filepath.Glob(sharedData(t, "json-schema-test-suite") + "/tests/draft2020-12/*.json")
	p := newProject(t)
	p.write("spec/tenon.yaml", "{name: try, toolsets: [suite], formats: annotate}")
	groups, remote := map[string]*tree.Node{}, 0
	for _, file := range files {
		data, _ := os.ReadFile(file)
		parsed, err := tree.ParseJSON(filepath.Base(file), data)
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range parsed.Items {
			if needsRemote(t, group.Get("schema").JSON()) {
				remote += len(group.Get("tests").Items)
				continue
			}
			name := fmt.Sprintf("g%03d", len(groups))
			tool := fmt.Sprintf(suiteTool, name)
			for _, kind := range typedKinds(group) {
				tool += fmt.Sprintf("    %s: {$ref: ../schemas/%s.json, type: %[1]s}\n", kind, name)
			}
			groups[name] = group
			p.write("spec/suite/schemas/"+name+".json", group.Get("schema").JSON())
			p.write("spec/suite/tools/"+name+".yaml", tool)
		}
	}
	p.tenongen("generate")
	server := runtimetest.Spawn(t, p.build(), "--strict")
	judged := 0
	for name, group := range groups {
		for _, c := range group.Get("tests").Items {
			judged++
			for _, property := range []string{"any", c.Get("data").Kind.String()} {
				if property != "any" && !slices.Contains(typedKinds(group), property) {
					continue
				}
				_, err := server.CallTool(t.Context(), name, []byte(tree.NewObject().Set(property, c.Get("data")).JSON()))
				if reached := strings.Contains(fmt.Sprint(err), "not implemented"); reached != c.Get("valid").True() {
					t.Errorf("%s %s, as %s: %s: got %v", c.Pos, group.Get("description").Str(), property, c.Get("description").Str(), err)
				}
			}
		}
	}
	if judged != 1250 || remote != 49 {
		t.Errorf("%d cases were judged, and %d need a remote document", judged, remote)
	}
}

// typedKinds lists the types of a group's cases, less those that its schema is held as already.
func typedKinds(group *tree.Node) []string {
	var kinds []string
	for _, c := range group.Get("tests").Items {
		if kind := c.Get("data").Kind; kind > tree.Bool && group.Get("schema").Get("type") == nil && group.Get("schema").Get("format") == nil && !slices.Contains(kinds, kind.String()) {
			kinds = append(kinds, kind.String())
		}
	}
	return kinds
}
