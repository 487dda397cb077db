package diff

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

func modelTaking(t *testing.T, argument *tree.Node) *ir.Model {
	t.Helper()
	model, err := ir.Load(fstest.MapFS{
		"tenon.yaml":     {Data: []byte("{name: x, toolsets: [a]}")},
		"a/tools/t.yaml": {Data: fmt.Appendf(nil, "{name: t, description: x, annotations: {}, input: {type: object, properties: {v: %s}}}", argument.JSON())},
	}, "spec")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestVerdictsOnInputs(t *testing.T) {
	const file = "testdata/inputs.yaml"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := specfile.Parse(file, text)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases.Items {
		findings := Compare(modelTaking(t, c.Items[1]), modelTaking(t, c.Items[2])).Findings()
		breaking := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error && !strings.HasPrefix(f.Rule, "go-") })
		if want := c.Items[0].Text; breaking != (want == "breaking") {
			t.Errorf("%s: want %s, got %v", c.Pos, want, findings)
		}
	}
}
