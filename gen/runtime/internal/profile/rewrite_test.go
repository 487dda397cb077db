package profile

import (
	"testing"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/dynamic"
)

func TestAValidValueCanStillBeSent(t *testing.T) {
	for _, c := range []struct{ name, schema, value, strict string }{
		{
			"keys by pattern", `{"type":"object","patternProperties":{"^a":{"type":"string"}},"additionalProperties":false}`,
			`{"ab":"x"}`, `"{\"ab\":\"x\"}"`,
		},
		{
			"properties beside a union", `{"type":"object","required":["k"],"properties":{"k":{"type":"string"}},"unevaluatedProperties":false,
			"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"},"n":{"type":"integer"}}}]}`,
			`{"k":"b","n":1}`, `{"k":"b","n":1}`,
		},
		{
			"recursion that is not an object's", `{"anyOf":[{"type":"number"},{"type":"array","items":{"$ref":"#/$defs/V"}}]}`,
			`[1,[2]]`, `[1,[2]]`,
		},
	} {
		tool := catalog.Tool{InputSchema: catalog.JSON(`{"type":"object","properties":{"v":{"$ref":"#/$defs/V"}},"$defs":{"V":` + c.schema + `}}`)}
		for _, p := range profiles() {
			value := c.value
			if p.StrictObjects {
				value = c.strict
			}
			shown := dynamic.Schema{Source: string(p.Rewrite([]catalog.Tool{tool})[0].InputSchema)}
			if faults := shown.Validate([]byte(`{"v":` + value + `}`)); len(faults) > 0 {
				t.Errorf("%s, %s: %v\n%s", c.name, p.Name, faults, shown.Source)
			}
		}
	}
}
