package emit

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
)

// FuzzSpec holds that any spec is either refused with places, or generates Go that parses.
func FuzzSpec(f *testing.F) {
	const sample = "../sample/spec/kitchen/"
	read := func(name string) []byte {
		data, err := os.ReadFile(sample + name)
		if err != nil {
			f.Fatal(err)
		}
		return data
	}
	tool := []byte("name: a\ndescription: b\nannotations: {}\nstate: x/{v}\ninput: {type: object, properties: {v: {type: string}}}\noutput: {type: object, properties: {s: {$ref: ../schemas/step.yaml}}}\nexamples: [{input: {}}]")
	f.Add(tool, read("schemas/step.yaml"), read("resources/table.yaml"))
	f.Add(tool, []byte("{type: [object, array, integer], items: {$ref: '#'}, maximum: 1e3, patternProperties: {a: false}, allOf: [{enum: [1, {}]}], default: 1}"), read("resources/table.yaml"))
	f.Fuzz(func(t *testing.T, tool, schema, resource []byte) {
		model, err := ir.Load(fstest.MapFS{
			"tenon.yaml": {Data: []byte("{name: x, toolsets: [a]}")}, "a/tools/a.yaml": {Data: tool},
			"a/schemas/step.yaml": {Data: schema}, "a/resources/r.yaml": {Data: resource},
		}, "spec")
		findings, refused := errors.AsType[diag.List](err)
		for _, finding := range findings {
			if finding.File == "" || finding.Line < 1 {
				t.Fatalf("no place: %s", finding)
			}
		}
		if !refused {
			if _, err := Generate(Project{Model: model, ImportPath: "example.com/x"}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
