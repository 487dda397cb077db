package emit

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/gen/internal/ir"
)

func TestAlternativesAreDescribedApart(t *testing.T) {
	model, err := ir.Load(fstest.MapFS{
		"tenon.yaml": {Data: []byte("{name: x}")},
		"shared/step.yaml": {Data: []byte(`oneOf:
  - {type: object, required: [k], properties: {k: {const: 1}}}
  - {type: object, required: [k], properties: {k: {enum: [2, 3]}}}`)},
	}, "spec")
	if err != nil {
		t.Fatal(err)
	}
	files, err := Generate(Project{Model: model, ImportPath: "example.com/x"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"an object with k whose k is 1", "an object with k whose k is one of 2, 3"} {
		if !bytes.Contains(files["generated/shared/decode_gen.go"], []byte(want)) {
			t.Errorf("no alternative is described as %q", want)
		}
	}
}
