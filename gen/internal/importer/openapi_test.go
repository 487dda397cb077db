package importer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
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

// TestDocuments holds parts of what is imported against their right values. Each archive's first file is the
// document; "want" has a line for each part: the file, a JSON Pointer and the JSON, or "note" and a note's text.
func TestDocuments(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			var settings Settings
			for _, file := range archive.Files {
				if err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o755), os.WriteFile(file.Name, file.Data, 0o644)); err != nil {
					t.Fatal(err)
				}
				if file.Name == "overlay.yaml" {
					settings.Overlays = []string{file.Name}
				}
			}
			toolset, settled, err := importText(archive.Files[0].Name, archive.Files[0].Data, settings)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(archive.Files[len(archive.Files)-1].Data)) {
				file, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
				if notes := strings.Join(toolset.Notes(9), "\n"); file == "note" {
					if !strings.Contains(notes, rest) {
						t.Errorf("no note says %q:\n%s", rest, notes)
					}
					continue
				}
				pointer, want, _ := strings.Cut(rest, " ")
				root, _ := specfile.Parse(file, settled.Files["spec/api/"+file+".yaml"])
				got, _, found := root.Follow(pointer)
				if found != (want != "") || found && got.JSON() != want {
					t.Errorf("%s %s\n got %s\nwant %s", file, pointer, got.JSON(), want)
				}
			}
		})
	}
}

func TestAnExtensionThatDoesNothingIsRefused(t *testing.T) {
	for operation, want := range map[string]string{
		`x-tenon-hide: "yes"`:               `x-tenon-hide, at paths./a.post, is "yes"; give true or false`,
		`x-tenon-hidden: true`:              "is not one of x-tenon-name, ",
		`x-tenon-value: 1`:                  "does nothing there; put it on a parameter or a property",
		`requestBody: {x-tenon-hide: true}`: "at paths./a.post.requestBody, does nothing there",
		`parameters: [{name: k, in: query, schema: {x-tenon-credential: true}}]`: "give the credential's name, or false",
	} {
		if _, _, err := importText("api.yaml", []byte(`{openapi: 3.1.0, paths: {/a: {post: {`+operation+`}}}}`), Settings{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", operation, err)
		}
	}
}

func importText(file string, text []byte, settings Settings) (*Toolset, Settled, error) {
	document, err := specfile.Parse(file, text)
	if err != nil {
		return nil, Settled{}, err
	}
	toolset, err := Import("try", "api", document, settings)
	if err != nil {
		return nil, Settled{}, err
	}
	settled, err := toolset.Settle("spec", func(files map[string][]byte) (*ir.Model, error) {
		spec := fstest.MapFS{"tenon.yaml": {Data: []byte("{name: try, toolsets: [api]}")}}
		for name, data := range files {
			spec[strings.TrimPrefix(name, "spec/")] = &fstest.MapFile{Data: data}
		}
		return ir.Load(spec, "spec")
	})
	return toolset, settled, err
}

// tangledAPI has Stripe's shape: many operations with deep forms, and responses that all lead to one another.
func tangledAPI(operations int) []byte {
	fields := func(n int, value func(i int) string) string {
		members := make([]string, n)
		for i := range members {
			members[i] = fmt.Sprintf(`"field_%d":%s`, i, value(i))
		}
		return `{"type":"object","properties":{` + strings.Join(members, ",") + `}}`
	}
	leaf := func(seed int) func(int) string {
		return func(i int) string {
			return fmt.Sprintf(`{"type":"string","description":"Field %d of %d, %s"}`, i, seed, strings.Repeat("word ", 20))
		}
	}
	var paths, schemas []string
	for n := range operations {
		schemas = append(schemas, fmt.Sprintf(`"thing_%d":`, n)+fields(20, func(i int) string {
			if i%4 == 0 {
				return fmt.Sprintf(`{"$ref":"#/components/schemas/thing_%d"}`, (n*7+i+1)%operations)
			}
			return leaf(n)(i)
		}))
		paths = append(paths, fmt.Sprintf(`"/things%d":{"post":{"requestBody":{"content":{"application/x-www-form-urlencoded":{"schema":%s}}},`+
			`"responses":{"200":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/thing_%[1]d"}}}}}}}`,
			n, fields(6, func(i int) string { return fields(6, leaf(n*6+i)) })))
	}
	return []byte(`{"openapi":"3.0.0","paths":{` + strings.Join(paths, ",") + `},"components":{"schemas":{` + strings.Join(schemas, ",") + `}}}`)
}

func TestOutputSchemasAreCutToSuitAClient(t *testing.T) {
	for depth, limits := range map[string][2]int{"": {2000, 16_500}, "0": {0, 500}, "1": {2000, 4000}, "2": {10_000, 20_000}} {
		_, settled, err := importText("api.json", tangledAPI(12), Settings{OutputDepth: depth})
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range settled.Model.Toolsets[0].Tools {
			if size := len(tool.OutputSchema); size < limits[0] || size > limits[1] {
				t.Fatalf("at the depth %q, an output schema has %d bytes", depth, size)
			}
		}
	}
}

func TestABodyCanBeShownToADepth(t *testing.T) {
	fields := `"field_0":{"type":"string","description":"` + strings.Repeat("word ", schemaLimit/5) + `"}`
	document := `{"openapi":"3.0.0","paths":{"/a":{"post":{"requestBody":{"description":"The thing.","content":{"application/json":{"schema":{"properties":{
		"org":{"x-tenon-value":"ours"},"list":{"type":"array","items":{"type":"object","properties":{` + fields + `}}}}}}}}}}}}`
	const cut = `{"properties":{"list":{"type":"array","items":{}}},"description":"The thing."}`
	for depth, note := range map[string]string{"": "(see --input-depth)", "2": "", AutoDepth: "only to a depth", "1": "only to a depth"} {
		toolset, settled, err := importText("api.json", []byte(document), Settings{InputDepth: depth})
		if err != nil {
			t.Fatal(err)
		}
		want, _ := tree.ParseJSON("want", []byte(cut))
		shown, notes := settled.Model.Toolsets[0].Tools[0].AdvertisedInput.Get("properties").Get("body"), strings.Join(toolset.Notes(1), "\n")
		if tree.Equal(shown, want) != strings.HasPrefix(note, "only") || !strings.Contains(notes, note) || !strings.Contains(string(settled.Files["spec/api/tools/post_a.yaml"]), "field_0") {
			t.Errorf("at the depth %q, a model sees %.200s, and the notes are %s", depth, shown.JSON(), notes)
		}
	}
}

func TestPatternsAreRespeltForClients(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[a-z\:\-]+\-\_$`: `^[a-z:\-]+-_$`, `[\w-.]{2,3}`: `[\w\-.]{2,3}`, `\A{id}(?P<n>\p{L}\.)\z`: `^\{id\}(?<n>\p{L}\.)$`, `^[\w-]\\:\/$`: `^[\w-]\\:\/$`,
	} {
		if got := portablePattern(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

// Any document is imported or refused, without a crash.
func FuzzImport(f *testing.F) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range cases {
		if archive, err := txtar.ParseFile(name); err == nil {
			f.Add(archive.Files[0].Data)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if toolset, settled, err := importText(filepath.Join(t.TempDir(), "api.yaml"), text, Settings{}); err == nil && len(settled.Model.Toolsets[0].Tools) != toolset.Tools() {
			t.Error("a tool was lost")
		}
	})
}

// BenchmarkImport takes the document that TENON_TEST_OPENAPI names, or else one of the size and shape of Stripe's.
func BenchmarkImport(b *testing.B) {
	file, text := "api.json", tangledAPI(600)
	if named := os.Getenv("TENON_TEST_OPENAPI"); named != "" {
		var err error
		if text, err = os.ReadFile(named); err != nil {
			b.Fatal(err)
		}
		file = named
	}
	for b.Loop() {
		if _, _, err := importText(file, text, Settings{}); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
}
