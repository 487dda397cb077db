package importer

import (
	"os"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/internal/specfile"
)

func TestOpenAPIAsPeopleWriteIt(t *testing.T) {
	text, err := os.ReadFile("testdata/pets.yaml")
	if err != nil {
		t.Fatal(err)
	}
	document, err := specfile.Parse("pets.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	toolset, err := Import("try", "pets", document, Settings{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ what, file, pointer, want string }{
		{"a server's variables", manifestFile, "/api/variables/1", `{"name":"port","default":"18765"}`},
		{"two paths that give one name", "tools/get_pets_id_2.yaml", "/http/path", `"/pets/id"`},
		{"a file behind allOf", "tools/post_up.yaml", "/http/body/files", `["file"]`},
		{"only a default response", "tools/post_pets.yaml", "/output/properties/body/$ref", `"../schemas/node.yaml"`},
		{"a variant that extends its union", "schemas/cat.yaml", "/allOf/0", `{"type":"object","required":["kind"],"properties":{"kind":{"type":"string"}}}`},
	} {
		if got, _, _ := toolset.files[c.file].Follow(c.pointer); got.JSON() != c.want {
			t.Errorf("%s: got %s, want %s", c.what, got.JSON(), c.want)
		}
	}
	if required := toolset.files["schemas/node.yaml"].Get("required"); required != nil {
		t.Errorf("a property that is read-only behind a reference is still required: %s", required.JSON())
	}
}

func TestDerivedNamesFitModelAPIs(t *testing.T) {
	name := snakeName("get " + strings.Repeat("/organizations/{organization}", 4) + "/members")
	if len(name) > 64 || !strings.HasPrefix(name, "get_") || !strings.HasSuffix(name, "_members") {
		t.Errorf("got %s", name)
	}
}

func TestOperationsThatShareAnIDAreAllKept(t *testing.T) {
	document, err := specfile.Parse("api.yaml", []byte(`{openapi: 3.1.0, paths: {/a: {get: {operationId: read}}, /b: {get: {operationId: read}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	toolset, err := Import("try", "api", document, Settings{})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(toolset.tools, " "); got != "tools/read.yaml tools/get_b.yaml" {
		t.Errorf("got %s", got)
	}
}
