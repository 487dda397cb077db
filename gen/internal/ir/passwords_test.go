package ir

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlyAPasswordThatWasSentIsLeftOutOfTheResult(t *testing.T) {
	const password = "{$ref: ../schemas/password.yaml}"
	model, err := Load(fstest.MapFS{
		"tenon.yaml":              {Data: []byte("{name: x, toolsets: [a]}")},
		"a/schemas/password.yaml": {Data: []byte("{type: string, format: password}")},
		"a/tools/reset.yaml": {Data: []byte(`{name: reset, description: x, annotations: {},
			input: {type: object, properties: {old: ` + password + `}},
			output: {type: object, properties: {old: ` + password + `, fresh: ` + password + `}}}`)},
	}, "spec")
	if err != nil {
		t.Fatal(err)
	}
	if sent := model.Toolsets[0].Tools[0].AdvertisedOutput.Get("properties").Keys(); !slices.Equal(sent, []string{"fresh"}) {
		t.Errorf("the result has %q", sent)
	}
}
